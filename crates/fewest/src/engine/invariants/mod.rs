//! Invariants, which prove without a search that a start has no solution.
//!
//! Each submodule finds something that no move changes, and so rules out some alternatives of the
//! goal. Every goal state meets some alternative, so a start for which all are ruled out has no
//! solution. All of them take an operator to be legal wherever its guards are met, or more often still,
//! and more moves can only make fewer things invariant.

mod attempts;
mod group;
mod inventory;
mod projection;
mod sign;
mod sums;
mod weights;

use attempts::Attempts;
use group::Group;
use inventory::shortages;
use sign::Parity;
use sums::Sums;

use super::Task;
use super::pieces::{Class, Pieces};
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::{Obstacle, Unsolvable};

/// What has been derived so far from one [`Task`].
#[derive(Debug, Default)]
pub(crate) struct Invariants {
    /// For each variable, whether some operator changes it.
    changed: Attempts<Vec<bool>>,
    /// For each alternative of the goal, whether the stickers are too few for it.
    shortages: Attempts<Vec<bool>>,
    group: Attempts<Group>,
    signs: Attempts<Parity>,
    sums: Attempts<Sums>,
}

/// Why a start cannot reach one alternative of the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    /// No move changes this variable.
    Fixed(usize),
    Inventory,
    Group,
    Sign,
    /// A sum differs modulo this prime.
    Sum(u8),
}

impl Invariants {
    /// A proof that `start` has no solution, if one is found. What takes more than about `seconds` to
    /// derive is left for a later call that allows more.
    pub(crate) fn obstacle(
        &self,
        task: &Task,
        start: &[u64],
        seconds: f64,
        watch: &Watch<'_>,
    ) -> Result<Option<Unsolvable>, Halt> {
        let reasons = self.reasons(task, start, seconds, watch)?;
        Ok(reasons.map(|reasons| Unsolvable::new(Obstacle::Invariant, sentence(task, &reasons))))
    }

    /// The distinct reasons that together rule out every alternative.
    pub(crate) fn reasons(
        &self,
        task: &Task,
        start: &[u64],
        seconds: f64,
        watch: &Watch<'_>,
    ) -> Result<Option<Vec<Reason>>, Halt> {
        // Only the group and the sums are ever costly, and seldom both.
        let seconds = seconds / 2.0;
        let mut verdicts = Verdicts(vec![None; task.goals.len()]);
        if let Some(is_changed) =
            self.changed.get(seconds, watch, |_| Ok(Some(task.changed_variables())))?
        {
            // A variable that no operator changes keeps the value that it has at the start.
            verdicts.add(|goal| {
                let mut fixed = task.goals[goal].guards.iter().filter(|guard| !is_changed[guard.0]);
                let value = |variable| task.variables().field(variable).get(start);
                let (variable, _) =
                    fixed.find(|(variable, set)| !set.contains(value(*variable)))?;
                Some(Reason::Fixed(*variable))
            });
        }
        if let Some(pieces) = &task.pieces
            && let Some(classes) = classes_of(pieces, start)
        {
            let view = StickerView { task, pieces, start, classes: &classes };
            self.judge_pieces(&view, &mut verdicts, seconds, watch)?;
        }
        if verdicts.is_open()
            && !is_only_a_group(task)
            && let Some(sums) = self.sums.get(seconds, watch, |budget| Sums::new(task, budget))?
        {
            let totals = sums.totals(task, start);
            verdicts.add(|goal| sums.rules_out(&totals, goal));
        }
        Ok(verdicts.into_reasons())
    }

    fn judge_pieces(
        &self,
        view: &StickerView<'_>,
        verdicts: &mut Verdicts,
        seconds: f64,
        watch: &Watch<'_>,
    ) -> Result<(), Halt> {
        if verdicts.is_open()
            && let Some(is_short) =
                self.shortages.get(seconds, watch, |budget| shortages(view.pieces, budget))?
        {
            verdicts.add(|goal| is_short[goal].then_some(Reason::Inventory));
        }
        if verdicts.is_open()
            && let Some(group) =
                self.group.get(seconds, watch, |budget| Group::new(view, budget))?
        {
            group.judge(view, verdicts);
        }
        if verdicts.is_open()
            && let Some(signs) =
                self.signs.get(seconds, watch, |budget| Parity::new(view, budget))?
        {
            signs.judge(view, verdicts);
        }
        Ok(())
    }
}

/// A start, seen as stickers.
struct StickerView<'a> {
    task: &'a Task,
    pieces: &'a Pieces,
    start: &'a [u64],
    /// For each point.
    classes: &'a [Class],
}

/// Whether distinct stickers that move freely are the whole puzzle. Sums then add nothing to the
/// group, and would take longer.
fn is_only_a_group(task: &Task) -> bool {
    task.pieces.as_ref().is_some_and(|pieces| {
        pieces.counts.len() == pieces.points()
            && !pieces.layout.is_shown.contains(&false)
            && pieces.is_unguarded()
    })
}

/// The class on each point, if the start has the inventory that the pieces were made for.
fn classes_of(pieces: &Pieces, start: &[u64]) -> Option<Vec<Class>> {
    let classes = pieces.read(start)?;
    let mut counts = vec![0; pieces.counts.len()];
    for &class in &classes {
        counts[usize::from(class)] += 1;
    }
    (counts == pieces.counts).then_some(classes)
}

/// For each alternative of the goal, why it is out of reach, if that is known.
struct Verdicts(Vec<Option<Reason>>);

impl Verdicts {
    fn is_open(&self) -> bool {
        self.0.contains(&None)
    }

    /// Asks about each alternative that is not ruled out yet.
    fn add(&mut self, mut rules_out: impl FnMut(usize) -> Option<Reason>) {
        for (goal, verdict) in self.0.iter_mut().enumerate().filter(|pair| pair.1.is_none()) {
            *verdict = rules_out(goal);
        }
    }

    fn into_reasons(self) -> Option<Vec<Reason>> {
        let mut reasons = self.0.into_iter().collect::<Option<Vec<_>>>()?;
        reasons.sort_unstable();
        reasons.dedup();
        Some(reasons)
    }
}

fn sentence(task: &Task, reasons: &[Reason]) -> String {
    const MOST_NAMED: usize = 3;
    let clauses = Vec::from_iter(reasons.iter().take(MOST_NAMED).map(|one| one.clause(task)));
    match &clauses[..] {
        [] => "no state meets the goal".to_owned(),
        [only] => only.clone(),
        _ => format!(
            "each way to meet the goal is ruled out: for one, {}",
            clauses.join("; for another, ")
        ),
    }
}

impl Reason {
    pub(crate) fn clause(self, task: &Task) -> String {
        match self {
            Self::Fixed(variable) => format!(
                "no move changes {}, and the goal needs another value there",
                task.variables().list[variable].name
            ),
            Self::Inventory => {
                "moves only rearrange the pieces, and the start lacks some that the \
                                goal needs, or has them where they cannot get there"
                    .to_owned()
            }
            Self::Group => "no sequence of moves rearranges the pieces as the goal needs, as when \
                            one piece is twisted or two are swapped by hand"
                .to_owned(),
            Self::Sign => "moves keep the parity of the pieces in step with the rest of the \
                           position, and the start is out of step with the goal, as when two \
                           tiles are swapped by hand"
                .to_owned(),
            Self::Sum(2) => "there is a count that no move changes from odd to even or back, and \
                             it is odd in only one of the start and the goal"
                .to_owned(),
            Self::Sum(prime) => format!(
                "there is a count that moves change only by multiples of {prime}, and the start \
                 and the goal do not differ in it by such a multiple"
            ),
        }
    }
}
