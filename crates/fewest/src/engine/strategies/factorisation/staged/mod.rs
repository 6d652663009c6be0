//! Solves in stages, through a chain of subgroups that ever fewer moves generate (Thistlethwaite 1981).
//! Its solutions are short, and it may stall.
//!
//! | Modules | Job |
//! |---|---|
//! | [`subgroup`], [`planner`], [`set_up`] | choosing the chain, from the moves alone |
//! | [`features`], [`patterns`] | choosing what a stage's databases look at |
//! | [`locator`], [`coordinate`], [`database`], [`coset_key`], [`stage`] | the tables of a stage |
//! | [`beam`], [`ida_star`] | the two searches |

mod beam;
mod coordinate;
mod coset_key;
mod database;
mod features;
mod ida_star;
mod locator;
mod patterns;
mod planner;
mod set_up;
mod stage;
mod subgroup;

use std::sync::Arc;

pub(super) use set_up::SetUp;

use super::alphabet::{Alphabet, Word};
use crate::engine::group::{Colour, RandomMembers};
use crate::runtime::{Budget, Cut};
use beam::{Beam, Path};
use ida_star::NestedIdaStar;
use stage::Stage;

/// Each stage but the last goes on for so many moves after its first goal.
const SLACK: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct StagedAttempt {
    /// About how much it should take.
    pub(crate) work: u64,
    /// A word with so many letters or more is of no interest.
    pub(crate) bound: usize,
    /// One with so many is worth some more work.
    pub(crate) wanted: usize,
    pub(crate) seed: u32,
}

pub(crate) struct Chain {
    stages: Vec<Arc<Stage>>,
    work_per_width: f64,
    /// It is far better than a beam where it ends at all.
    suits_ida_star: bool,
}

impl Chain {
    fn new(
        alphabet: &Alphabet,
        stages: Vec<Arc<Stage>>,
        home: &[Colour],
        budget: &mut Budget<'_>,
    ) -> Result<Self, Cut> {
        const MOST_STAGES: usize = 2;
        const TRIALS: usize = 3;
        const WORK_PER_TRIAL: u64 = 60_000_000;
        let work_per_width =
            stages.iter().map(|stage| beam::work_per_width(stage, home.len())).sum();
        let mut members = RandomMembers::new(home.len(), &alphabet.all_generators(), budget)?;
        let mut suits_ida_star = false;
        for _ in (0..TRIALS).filter(|_| stages.len() <= MOST_STAGES) {
            let (search, start) =
                (NestedIdaStar::new(alphabet, &stages, usize::MAX), members.next());
            let before = budget.spent();
            let word = search.search(&start.permuted(home), (0, usize::MAX - 1), budget)?;
            // A search that has a word gives it even after a stop.
            budget.spend(0)?;
            suits_ida_star = word.is_some() && budget.spent() - before < WORK_PER_TRIAL;
            if suits_ida_star || word.is_none() {
                break;
            }
        }
        Ok(Self { stages, work_per_width, suits_ida_star })
    }

    /// No fewer letters solve a state, since the first stage has them all.
    pub(super) fn lower_bound(&self, colours: &[Colour]) -> u64 {
        let of = |stage: &Arc<Stage>| stage.distances(&stage.values(colours)?).max();
        self.stages.first().and_then(of).map_or(0, u64::from)
    }

    pub(super) fn search(
        &self,
        alphabet: &Alphabet,
        colours: &[Colour],
        StagedAttempt { work, bound, wanted, seed }: StagedAttempt,
        budget: &mut Budget<'_>,
    ) -> Result<Option<Word>, Cut> {
        if self.suits_ida_star {
            return NestedIdaStar::new(alphabet, &self.stages, bound).search(
                colours,
                (work, wanted),
                budget,
            );
        }
        let mut paths = vec![Path { word: Word::new(), colours: colours.to_vec() }];
        let bytes = self.stages.iter().map(|stage| beam::bytes_per_width(stage, &paths[0]));
        // Half of the memory is left for a second try, which is twice as wide.
        let widest = budget.watch().memory_left() as f64 / 2.0 / bytes.fold(1.0, f64::max);
        let width = (work as f64 / self.work_per_width).min(widest) as usize;
        for (number, stage) in self.stages.iter().enumerate() {
            let slack = if number + 1 == self.stages.len() { 0 } else { SLACK };
            paths = Beam { alphabet, stage, width, slack, seed }.search(&paths, budget)?;
        }
        Ok(paths.first().map(|path| alphabet.simplified(&path.word)))
    }
}
