//! Beam search through one stage, from many states to many.
//!
//! States are ranked by the sum of their squared distances in the databases. Where all of those are 0, the
//! next subgroup decides whether the state is a goal. The states around a false goal rank best of all, so
//! each coset may have only a few of them in the beam.

use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashSet};

use super::coordinate::Value;
use super::stage::Stage;
use crate::engine::group::Colour;
use crate::engine::strategies::factorisation::alphabet::{Alphabet, Letter, Word};
use crate::engine::strategies::factorisation::hash;
use crate::engine::strategies::factorisation::selection::Least;
use crate::runtime::{Budget, Cut};

/// A candidate has 8 bits for its letter, and one value means that it is a start.
pub(super) const MOST_LETTERS: usize = 255;
/// It has 24 bits for its parent.
const MOST_WIDTH: usize = 1 << 22;
const COPIES_OF_COSET: u8 = 8;
/// So many more than the width are ranked, since some are dropped as copies.
const CANDIDATES_PER_STATE: usize = 3;

/// A state between two stages, and how it was reached.
pub(super) struct Path {
    pub(super) word: Word,
    pub(super) colours: Vec<Colour>,
}

#[derive(Clone, Copy)]
pub(super) struct Beam<'a> {
    pub(super) alphabet: &'a Alphabet,
    pub(super) stage: &'a Stage,
    pub(super) width: usize,
    /// It goes on for so many moves after the first goal, to give the next stage a choice.
    pub(super) slack: usize,
    /// It breaks ties. If it is odd, the copies of a coset are counted in each layer and not in all
    /// together. Each way stalls on states that the other solves.
    pub(super) seed: u32,
}

/// How a state was reached.
#[derive(Clone, Copy)]
enum Origin {
    Start(u32),
    Move(u32, Letter),
}

/// One number, so that it sorts fast: the score, a random tie-break, the index of the parent, and that of the letter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

#[derive(Default)]
struct Layer {
    /// The index of its first state among the origins.
    first: usize,
    len: usize,
    values: Vec<[Value; 2]>,
    colours: Vec<Colour>,
}

struct Search<'a> {
    beam: Beam<'a>,
    starts: &'a [Path],
    origins: Vec<Origin>,
    seen: HashSet<u64, FixedState>,
    copies: HashMap<u64, u8, FixedState>,
    goals: Vec<Path>,
}

impl Beam<'_> {
    /// The goals that it reaches, the nearest first. `starts` are in the same order. After a stall it runs
    /// once more, wider and with the next seed.
    pub(super) fn search(self, starts: &[Path], budget: &mut Budget<'_>) -> Result<Vec<Path>, Cut> {
        let width = ((self.width as f64 * self.stage.effort) as usize).clamp(1, MOST_WIDTH / 2);
        let goals = budget.apart(|budget| Self { width, ..self }.run(starts, budget))?;
        if !goals.is_empty() {
            return Ok(goals);
        }
        budget.apart(|budget| {
            Self { width: 2 * width, seed: self.seed + 1, ..self }.run(starts, budget)
        })
    }

    fn run(self, starts: &[Path], budget: &mut Budget<'_>) -> Result<Vec<Path>, Cut> {
        /// It has stalled after this many times the stage's depth, and so many moves more.
        const STALL: (f64, usize) = (2.0, 8);
        let Some(first) = starts.first() else { return Ok(Vec::new()) };
        let (origins, seen, copies, goals) = Default::default();
        let mut search = Search { beam: self, starts, origins, seen, copies, goals };
        let (mut layer, mut depth) = (Layer::default(), first.word.len());
        let mut last = depth + (STALL.0 * self.stage.depth) as usize + STALL.1;
        budget.allocate(self.width * bytes_per_state(self.stage, first))?;
        while depth <= last && search.goals.len() < self.width {
            budget.allocate(self.width * BYTES_PER_NODE)?;
            if self.seed % 2 == 1 {
                search.copies.clear();
            }
            let mut candidates = Least::new(CANDIDATES_PER_STATE * self.width);
            search.offer_starts(depth, &mut candidates, budget)?;
            search.expand(&layer, &mut candidates, budget)?;
            let had_goals = !search.goals.is_empty();
            let room = if depth == last { 0 } else { self.width };
            layer = search.admit(&layer, candidates, room, budget)?;
            if !had_goals && !search.goals.is_empty() {
                last = depth + self.slack;
            }
            depth += 1;
        }
        Ok(search.goals)
    }
}

/// What stays of a state when its layer is gone, in lists that may have just doubled.
const BYTES_PER_NODE: usize = 64;

/// For two layers, the candidates, a start and a goal.
fn bytes_per_state(stage: &Stage, start: &Path) -> usize {
    10 * start.colours.len() + 12 * stage.databases.len() + 4 * start.word.len() + 300
}

/// About the memory of [`Beam::search`] for each unit of width, if it does not stall.
pub(super) fn bytes_per_width(stage: &Stage, start: &Path) -> f64 {
    stage.effort
        * (bytes_per_state(stage, start) as f64 + 2.0 * stage.depth * BYTES_PER_NODE as f64)
}

/// About the work of [`Beam::search`] for each unit of width, if it does not stall.
pub(super) fn work_per_width(stage: &Stage, degree: usize) -> f64 {
    stage.effort
        * (stage.depth + 2.0)
        * (work_to_expand(stage) + 2 * work_to_admit(stage, degree)) as f64
}

fn work_to_expand(Stage { letters, databases, .. }: &Stage) -> usize {
    letters.len() * (2 * databases.len() + 3) + 20 * databases.len()
}

fn work_to_admit(stage: &Stage, degree: usize) -> usize {
    4 * degree + 8 * stage.databases.len() + 200
}

/// Distances beyond 40 count no more, so that the sum fits a candidate.
#[inline(always)]
fn penalty(distance: u8) -> u32 {
    u32::from(distance.min(40)).pow(2)
}

impl Candidate {
    #[inline(always)]
    fn new(score: u32, parent: usize, letter: Option<usize>, seed: u32) -> Self {
        let name = (parent as u32) << 8 | letter.unwrap_or(MOST_LETTERS) as u32;
        let tie_break = (name ^ seed).wrapping_mul(0x9e37_79b1) >> 20;
        Self(u64::from(score) << 44 | u64::from(tie_break) << 32 | u64::from(name))
    }

    fn may_be_goal(self) -> bool {
        self.0 >> 44 == 0
    }

    /// In the last layer, or among the starts if there is no letter.
    fn parent(self) -> usize {
        (self.0 as u32 >> 8) as usize
    }

    fn letter(self) -> Option<usize> {
        Some(usize::from(self.0 as u8)).filter(|&index| index != MOST_LETTERS)
    }
}

impl Search<'_> {
    fn offer_starts(
        &self,
        depth: usize,
        candidates: &mut Least<Candidate>,
        budget: &mut Budget<'_>,
    ) -> Result<(), Cut> {
        let Beam { stage, seed, .. } = self.beam;
        for (index, start) in self.starts.iter().enumerate().filter(|it| it.1.word.len() == depth) {
            budget.spend(stage.work_for_values())?;
            if let Some(values) = stage.values(&start.colours) {
                let score = stage.distances(&values).map(penalty).sum();
                candidates.offer(Candidate::new(score, index, None, seed));
            }
        }
        Ok(())
    }

    fn expand(
        &self,
        layer: &Layer,
        candidates: &mut Least<Candidate>,
        budget: &mut Budget<'_>,
    ) -> Result<(), Cut> {
        let Beam { alphabet, stage: Stage { letters, databases, .. }, seed, .. } = self.beam;
        let mut scores = vec![0; letters.len()];
        let families = Vec::from_iter(letters.iter().map(|&letter| Some(alphabet.family(letter))));
        for parent in 0..layer.len {
            budget.spend(work_to_expand(self.beam.stage))?;
            scores.fill(0);
            for (database, &values) in
                databases.iter().zip(&layer.values[parent * databases.len()..])
            {
                database
                    .successors(values, &mut scores, |score, distance| *score += penalty(distance));
            }
            let last = match self.origins[layer.first + parent] {
                Origin::Move(_, letter) => Some(alphabet.family(letter)),
                Origin::Start(_) => None,
            };
            for (index, &score) in scores.iter().enumerate().filter(|it| families[it.0] != last) {
                candidates.offer(Candidate::new(score, parent, Some(index), seed));
            }
        }
        Ok(())
    }

    /// Notes the goals among the candidates, and makes the next layer of the best others.
    fn admit(
        &mut self,
        parents: &Layer,
        candidates: Least<Candidate>,
        room: usize,
        budget: &mut Budget<'_>,
    ) -> Result<Layer, Cut> {
        let Beam { stage, width, .. } = self.beam;
        let mut layer = Layer { first: self.origins.len(), ..Layer::default() };
        let (mut values, mut colours) = (Vec::new(), self.starts[0].colours.clone());
        for candidate in candidates.into_sorted() {
            if self.goals.len() == width || (layer.len >= room && !candidate.may_be_goal()) {
                break;
            }
            budget.spend(work_to_admit(stage, colours.len()))?;
            let origin = self.state_of(candidate, parents, &mut values, &mut colours);
            // A move that changes no coordinate only makes a copy.
            let is_idle = candidate.letter().is_some()
                && parents.values[candidate.parent() * values.len()..].starts_with(&values);
            if (is_idle && !candidate.may_be_goal()) || !self.seen.insert(hash(&colours)) {
                continue;
            }
            if candidate.may_be_goal() && stage.is_goal(&colours, budget)? {
                self.goals.push(Path { word: self.word(origin), colours: colours.clone() });
                continue;
            }
            let copies = self.copies.entry(stage.coset_key(&colours)).or_default();
            if *copies < COPIES_OF_COSET && layer.len < room {
                *copies += 1;
                self.origins.push(origin);
                layer.values.extend_from_slice(&values);
                layer.colours.extend_from_slice(&colours);
                layer.len += 1;
            }
        }
        Ok(layer)
    }

    fn state_of(
        &self,
        candidate: Candidate,
        parents: &Layer,
        values: &mut Vec<[Value; 2]>,
        colours: &mut [Colour],
    ) -> Origin {
        let (Beam { alphabet, stage, .. }, parent) = (self.beam, candidate.parent());
        values.clear();
        let Some(index) = candidate.letter() else {
            colours.copy_from_slice(&self.starts[parent].colours);
            values.extend(stage.values(colours).into_iter().flatten());
            return Origin::Start(parent as u32);
        };
        let before = stage.databases.iter().zip(&parents.values[parent * stage.databases.len()..]);
        values
            .extend(before.map(|(database, &values)| database.images(values).map(|it| it[index])));
        let (letter, before) = (stage.letters[index], &parents.colours[parent * colours.len()..]);
        alphabet.permutation(letter).permute_into(before, colours);
        Origin::Move((parents.first + parent) as u32, letter)
    }

    fn word(&self, mut origin: Origin) -> Word {
        let mut letters = Word::new();
        loop {
            match origin {
                Origin::Start(start) => {
                    letters.reverse();
                    return [&self.starts[start as usize].word[..], &letters].concat();
                }
                Origin::Move(parent, letter) => {
                    letters.push(letter);
                    origin = self.origins[parent as usize];
                }
            }
        }
    }
}
