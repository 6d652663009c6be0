//! The plain rules of the Tower of Hanoi.

use super::Towers;
use super::towers::{peg_letter, peg_pairs};
use crate::{Error, Puzzle, Reversible};

/// Between which pegs a disc may move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Variant {
    /// Between any two.
    #[default]
    Classic,
    /// Only between neighbours in the row.
    Adjacent,
    /// Only to the next peg, and from the last to the first.
    Cyclic,
}

impl Variant {
    pub(super) fn allows(self, from: usize, to: usize, pegs: usize) -> bool {
        match self {
            Self::Classic => from != to,
            Self::Adjacent => from.abs_diff(to) == 1,
            Self::Cyclic => (from + 1) % pegs == to,
        }
    }
}

/// The move of a peg's top disc to another peg. Pegs are counted from 0 here, and from A in text.
#[derive(Clone, Copy, Debug)]
pub struct DiscMove {
    from: u8,
    to: u8,
    /// The disc that the writer of the move says is on top, or 0.
    claimed: u16,
}

impl DiscMove {
    /// The move from one peg to another.
    pub fn new(from: u8, to: u8) -> Self {
        Self { from, to, claimed: 0 }
    }

    /// The peg that the disc leaves.
    pub fn from(self) -> u8 {
        self.from
    }

    /// The peg where the disc lands.
    pub fn to(self) -> u8 {
        self.to
    }

    pub(super) fn claiming(self, disc: u16) -> Self {
        Self { claimed: disc, ..self }
    }
}

impl PartialEq for DiscMove {
    fn eq(&self, other: &Self) -> bool {
        (self.from, self.to) == (other.from, other.to)
    }
}

impl Eq for DiscMove {}

/// The Tower of Hanoi. Unless a goal is set, it is to bring all discs to the last peg.
#[derive(Clone, Debug, Default)]
pub struct Hanoi {
    pub(super) variant: Variant,
    goal: Option<Towers>,
}

impl Hanoi {
    /// The puzzle under these rules.
    pub fn new(variant: Variant) -> Self {
        Self { variant, goal: None }
    }

    /// The puzzle of reaching `goal`, whose discs and pegs every start must then share.
    pub fn with_goal(self, goal: Towers) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Between which pegs a disc may move.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Every move that the variant allows on this many pegs, in move order.
    pub(crate) fn moves(&self, pegs: usize) -> impl Iterator<Item = DiscMove> {
        let allowed =
            peg_pairs(pegs).filter(move |&(from, to)| self.variant.allows(from, to, pegs));
        allowed.map(|(from, to)| DiscMove::new(from as u8, to as u8))
    }

    pub(crate) fn goal_for(&self, start: &Towers) -> Result<Towers, Error> {
        let size = |towers: &Towers| format!("{} discs on {} pegs", towers.discs(), towers.pegs());
        match &self.goal {
            None => Towers::full(start.discs(), start.pegs(), start.pegs() - 1),
            Some(goal) if (goal.discs(), goal.pegs()) == (start.discs(), start.pegs()) => {
                Ok(goal.clone())
            }
            Some(goal) => Err(Error::input(format!(
                "the start has {}, but the goal has {}",
                size(start),
                size(goal)
            ))),
        }
    }

    /// The pegs that may trade places: under the classic rules, those that the goal leaves empty.
    pub(super) fn like_pegs(&self, start: &Towers) -> Result<Vec<usize>, Error> {
        let goal = self.goal_for(start)?;
        let is_spare =
            |&peg: &usize| self.variant == Variant::Classic && goal.stack(peg).is_empty();
        Ok((0..goal.pegs()).filter(is_spare).collect())
    }

    /// Why a move is illegal, if it is.
    fn objection(&self, towers: &Towers, step: DiscMove) -> Option<String> {
        let (from, to) = (usize::from(step.from), usize::from(step.to));
        let [source, target] = [step.from, step.to].map(peg_letter);
        Some(match (towers.stack(from).last(), towers.stack(to).last()) {
            _ if from.max(to) >= towers.pegs() => format!("there is no peg {}", source.max(target)),
            _ if !self.variant.allows(from, to, towers.pegs()) => {
                format!("no disc may go from {source} to {target}")
            }
            (None, _) => format!("peg {source} is empty"),
            (Some(&disc), _) if ![0, disc].contains(&step.claimed) => {
                format!("the top disc of peg {source} is {disc}, not {}", step.claimed)
            }
            (Some(disc), Some(below)) if disc > below => {
                format!("disc {disc} cannot lie on disc {below}")
            }
            _ => return None,
        })
    }
}

impl Puzzle for Hanoi {
    type State = Towers;
    type Move = DiscMove;

    fn successors(
        &self,
        towers: &Towers,
        visit: impl FnMut(DiscMove, Towers),
    ) -> Result<(), Error> {
        each_move(towers, |from, to| self.variant.allows(from, to, towers.pegs()), visit);
        Ok(())
    }

    fn is_goal(&self, towers: &Towers) -> bool {
        match &self.goal {
            Some(goal) => towers == goal,
            None => towers.stack(towers.pegs() - 1).len() == towers.discs(),
        }
    }

    fn goal(&self, start: &Towers) -> Option<Towers> {
        self.goal_for(start).ok()
    }

    fn play(&self, towers: &mut Towers, step: &DiscMove) -> Result<(), Error> {
        if let Some(objection) = self.objection(towers, *step) {
            return Err(Error::illegal_move(objection));
        }
        towers.shift(step.from.into(), step.to.into());
        Ok(())
    }

    fn heap_bytes(&self, towers: &Towers) -> usize {
        towers.heap_bytes()
    }
}

impl Reversible for Hanoi {
    fn goals(&self, start: &Towers) -> Vec<Towers> {
        Vec::from_iter(self.goal(start))
    }

    fn predecessors(
        &self,
        towers: &Towers,
        mut visit: impl FnMut(DiscMove, Towers),
    ) -> Result<(), Error> {
        let allows = |from, to| self.variant.allows(to, from, towers.pegs());
        each_move(towers, allows, |step, earlier| {
            visit(DiscMove::new(step.to, step.from), earlier)
        });
        Ok(())
    }
}

fn each_move(
    towers: &Towers,
    allows: impl Fn(usize, usize) -> bool,
    mut visit: impl FnMut(DiscMove, Towers),
) {
    for (from, to) in peg_pairs(towers.pegs()) {
        let fits = |disc| towers.stack(to).last().is_none_or(|below| disc < below);
        if allows(from, to) && towers.stack(from).last().is_some_and(fits) {
            let mut next = towers.clone();
            next.shift(from, to);
            visit(DiscMove::new(from as u8, to as u8), next);
        }
    }
}
