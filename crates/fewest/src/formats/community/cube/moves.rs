//! The turns of WCA and SiGN notation as face turns. A wide turn or a slice is face turns and a
//! rotation, and a rotation only changes which face each later letter means.

use super::Cube;
use super::geometry::{FACES, face_after, opposite};
use crate::formats::alg::TurnNames;
use crate::input::text::quoted;

/// All that occur in the names of turns.
pub(crate) const LETTERS: &str = "URFDLBurfdlbwMESxyz";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layers {
    Face,
    Wide,
    Slice,
    All,
}

/// So many clockwise quarter turns, as seen from a face.
#[derive(Clone, Copy)]
struct Turn {
    layers: Layers,
    face: usize,
    quarters: usize,
}

impl Turn {
    fn named(name: &str) -> Option<Self> {
        let mut marks = name.chars();
        let (letter, rest) = (marks.next()?, marks.as_str());
        let (layers, face, amount) = match (letter, rest.strip_prefix('w')) {
            ('M', _) => (Layers::Slice, 'L', rest),
            ('E', _) => (Layers::Slice, 'D', rest),
            ('S', _) => (Layers::Slice, 'F', rest),
            ('x', _) => (Layers::All, 'R', rest),
            ('y', _) => (Layers::All, 'U', rest),
            ('z', _) => (Layers::All, 'F', rest),
            ('a'..='z', _) => (Layers::Wide, letter.to_ascii_uppercase(), rest),
            (_, Some(amount)) => (Layers::Wide, letter, amount),
            (_, None) => (Layers::Face, letter, rest),
        };
        let quarters = match amount {
            // After a group, this would more likely mean three times.
            "3" if letter == 'x' => return None,
            "" | "1" | "3'" | "(1)" => 1,
            "2" | "2'" | "(2)" => 2,
            "'" | "3" | "1'" | "(3)" => 3,
            _ => return None,
        };
        Some(Self { layers, face: FACES.iter().position(|&known| known == face)?, quarters })
    }

    fn number(self) -> usize {
        (self.layers as usize * 6 + self.face) * 4 + self.quarters
    }

    fn of(number: usize) -> Self {
        let layers = [Layers::Face, Layers::Wide, Layers::Slice, Layers::All][number / 24];
        Self { layers, face: number / 4 % 6, quarters: number % 4 }
    }

    /// Each face with its quarter turns, as seen from the centres.
    fn face_turns(self) -> Vec<(usize, usize)> {
        let Self { face, quarters, .. } = self;
        match self.layers {
            Layers::Face => vec![(face, quarters)],
            Layers::Wide => vec![(opposite(face), quarters)],
            Layers::Slice => vec![(opposite(face), quarters), (face, 4 - quarters)],
            Layers::All => Vec::new(),
        }
    }
}

impl TurnNames for Cube {
    fn find(&self, name: &str) -> Option<usize> {
        let fits =
            |turn: &Turn| self.has_centres() || matches!(turn.layers, Layers::Face | Layers::All);
        Turn::named(name).filter(fits).map(Turn::number)
    }

    fn inverse(&self, turn: usize) -> usize {
        let turn = Turn::of(turn);
        Turn { quarters: 4 - turn.quarters, ..turn }.number()
    }

    fn unknown(&self, name: &str) -> String {
        let known = if self.has_centres() { "R, R2, R', Rw, r, M or x" } else { "R, R2, R' or x" };
        format!("this puzzle has no move {}; moves are written like {known}", quoted(name))
    }

    fn length(&self, turn: usize) -> usize {
        Turn::of(turn).face_turns().len()
    }
}

/// Which way up the cube is: for each direction, the model's face that points there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Holding(pub(super) [usize; 6]);

impl Holding {
    pub(crate) const HOME: Self = Self([0, 1, 2, 3, 4, 5]);

    fn rotate(&mut self, turn: Turn) {
        for _ in 0..turn.quarters {
            let before = self.0;
            (0..6).for_each(|face| self.0[face_after(face, turn.face)] = before[face]);
        }
    }

    /// All 24 from `HOME` on, each with the rotations that lead to it.
    pub(crate) fn all() -> impl Iterator<Item = (String, Self)> {
        let tops = ["", "x", "x2", "x'", "z", "z'"].into_iter();
        tops.flat_map(|top| ["", "y", "y2", "y'"].map(|spin| [top, spin])).map(|names| {
            let mut holding = Self::HOME;
            names.into_iter().filter_map(Turn::named).for_each(|turn| holding.rotate(turn));
            (names.join(" ").trim().to_owned(), holding)
        })
    }
}

impl Cube {
    pub(crate) fn are_face_turns(turns: &[usize]) -> bool {
        turns.iter().all(|&turn| Turn::of(turn).layers == Layers::Face)
    }

    /// The rotations that bring the cube back to how it was held before `turns`, if it needs any.
    pub(crate) fn rotation_back(turns: &[usize]) -> Option<String> {
        let is_rotating = |turn: &Turn| turn.layers != Layers::Face;
        let mut end = Holding::HOME;
        turns
            .iter()
            .map(|&turn| Turn::of(turn))
            .filter(is_rotating)
            .for_each(|turn| end.rotate(turn));
        let leads_home = |names: &String| {
            let mut holding = end;
            names.split(' ').filter_map(Turn::named).for_each(|turn| holding.rotate(turn));
            holding == Holding::HOME
        };
        Holding::all().map(|(names, _)| names).find(leads_home).filter(|names| !names.is_empty())
    }

    /// The labels of the face turns that do the same as `turns`, on a cube that is held so.
    pub(crate) fn labels(&self, turns: &[usize], mut holding: Holding) -> Vec<usize> {
        let mut labels = Vec::new();
        for turn in turns.iter().map(|&turn| Turn::of(turn)) {
            let label =
                |(face, quarters): (usize, usize)| self.labels[holding.0[face]][quarters - 1];
            labels.extend(turn.face_turns().into_iter().map(label));
            if turn.layers != Layers::Face {
                holding.rotate(turn);
            }
        }
        labels
    }

    /// The labels for a scramble. A cube with no centres has nothing to be turned back by, so there a
    /// rotation is played, as a turn of both layers.
    pub(crate) fn scramble_labels(&self, turns: &[usize]) -> Vec<usize> {
        if self.has_centres() {
            return self.labels(turns, Holding::HOME);
        }
        let labels = |&turn: &usize| {
            let Turn { layers, face, quarters } = Turn::of(turn);
            let behind = (layers == Layers::All).then(|| self.labels[opposite(face)][3 - quarters]);
            [self.labels[face][quarters - 1]].into_iter().chain(behind)
        };
        turns.iter().flat_map(labels).collect()
    }
}
