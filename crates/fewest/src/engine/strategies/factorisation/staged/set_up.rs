//! Makes a chain of stages a step at a time, so that a stop loses only the step in hand.
//!
//! The planner cannot tell whether a beam will stall in a stage. So each stage of the best chain is built
//! and tried on random states, and if one stalls, the best chain without that stage is chosen.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Chain;
use super::beam::{Beam, MOST_LETTERS, Path};
use super::planner::{Link, SubgroupPool};
use super::stage::Stage;
use crate::engine::group::{Colour, RandomMembers};
use crate::engine::strategies::factorisation::alphabet::{Alphabet, Word};
use crate::runtime::{Booking, Budget, Cut, Watch};

/// Work is in about nanoseconds.
const WORK_FOR_PLANNING: u64 = 600_000_000;
const MOST_WORK: u64 = 3_500_000_000;
/// With more points than this, planning gets too few subgroups done to be of use.
const MOST_POINTS: usize = 200;
/// A chain whose cost is this many times the counting bound has stages that no beam gets through, or is no
/// better than a stabiliser chain.
const MOST_COST: f64 = 2.5;
const SLACK_OF_COST: f64 = 10.0;
const TRIALS: usize = 3;
/// The width of a trial's beam, for a stage of the usual effort and at most.
const WIDTHS_OF_TRIAL: [f64; 2] = [1000.0, 2500.0];
/// In moves. It is added to stages that look like one that has stalled.
const COST_OF_STALL: f64 = 10.0;
/// A stage that has passed counts this much less, so that chains which are nearly as good are not all built.
const BONUS_FOR_PASSING: f64 = 2.0;

#[derive(Default)]
pub(crate) struct SetUp {
    pool: Option<(SubgroupPool, Booking)>,
    /// None for a stage in which a trial has stalled.
    tried: BTreeMap<Link, Option<Arc<Stage>>>,
    work: u64,
    /// Once it has ended.
    chain: Option<Option<Arc<Chain>>>,
}

impl SetUp {
    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    /// About what all steps take, from the sizes alone.
    pub(in super::super) fn forecast(alphabet: &Alphabet, points: usize) -> u64 {
        /// A rough guess, which only decides when a set-up beside a proof begins.
        const WORK_PER_LETTER_AND_PAIR: u64 = 6000;
        (alphabet.len() as u64) * (points as u64).pow(2) * WORK_PER_LETTER_AND_PAIR
    }

    /// None while there are steps left. After those, the chain, if one was found.
    pub(crate) fn chain(&self) -> Option<Option<Arc<Chain>>> {
        self.chain.clone()
    }

    pub(in super::super) fn step(
        &mut self,
        alphabet: &Alphabet,
        home: &[Colour],
        watch: &Watch<'_>,
    ) -> Result<(), Cut> {
        if alphabet.len() >= MOST_LETTERS || home.len() > MOST_POINTS {
            self.end(None);
            return Ok(());
        }
        let mut budget = Budget::of_any_work(watch);
        let Some((pool, _)) = &mut self.pool else {
            let pool = SubgroupPool::explore(alphabet, home, WORK_FOR_PLANNING, &mut budget)?;
            self.work += budget.spent();
            self.pool = Some((pool, budget.into_booking()));
            return Ok(());
        };
        let is_late = self.work > MOST_WORK;
        let allows = |link| self.tried.get(&link).map_or(!is_late, Option::is_some);
        let (links, cost) = pool.best_chain(allows);
        let whole = pool.whole();
        let counting_bound = whole.log_size / whole.branching.max(2.0).ln();
        let is_too_long =
            self.tried.is_empty() && cost > MOST_COST * counting_bound + SLACK_OF_COST;
        if is_too_long || cost.is_infinite() {
            self.end(None);
        } else if let Some(&link) = links.iter().find(|link| !self.tried.contains_key(*link)) {
            let tried = try_stage(alphabet, pool, link, home, &mut budget)?;
            match tried {
                Some(_) => pool.favour(link, BONUS_FOR_PASSING),
                None => pool.penalise(link, COST_OF_STALL),
            }
            self.tried.insert(link, tried);
            self.work += budget.spent();
        } else {
            let stages = Vec::from_iter(links.iter().filter_map(|link| self.tried[link].clone()));
            let chain = Chain::new(alphabet, stages, home, &mut budget)?;
            self.work += budget.spent();
            self.end(Some(Arc::new(chain)));
        }
        Ok(())
    }

    fn end(&mut self, chain: Option<Arc<Chain>>) {
        *self = Self { chain: Some(chain), work: self.work, ..Self::default() };
    }
}

/// None if a trial stalls.
fn try_stage(
    alphabet: &Alphabet,
    pool: &SubgroupPool,
    link: Link,
    home: &[Colour],
    budget: &mut Budget<'_>,
) -> Result<Option<Arc<Stage>>, Cut> {
    let subgroups @ [upper, _] = pool.subgroups(link);
    let stage = Arc::new(Stage::new(alphabet, subgroups, home, budget)?);
    let mut members = RandomMembers::new(home.len(), &alphabet.generators(&upper.letters), budget)?;
    let width = WIDTHS_OF_TRIAL[0].min(WIDTHS_OF_TRIAL[1] / stage.effort).max(1.0) as usize;
    for _ in 0..TRIALS {
        let start = Path { word: Word::new(), colours: members.next().permuted(home) };
        let beam = Beam { alphabet, stage: &stage, width, slack: 0, seed: 1 };

        if beam.search(&[start], budget)?.is_empty() {
            return Ok(None);
        }
    }
    Ok(Some(stage))
}
