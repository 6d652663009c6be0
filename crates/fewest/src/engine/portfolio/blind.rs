//! Step 1. Most puzzles are over before anything could be derived, or even unrolled.

use super::Portfolio;
use crate::Limit;
use crate::engine::method;
use crate::engine::strategies::a_star::AStar;
use crate::engine::strategies::breadth_first::BreadthFirst;
use crate::engine::strategies::forward::Forward;
use crate::engine::strategies::{Plan, Status, Strategy};
use crate::model::{LARGEST_TOTAL_SIZE, Rule};
use crate::outcome::Halt;
use crate::search::schedule::WorkAccount;

/// The price of unrolling or of an analysis: this long, and this much for each operation of the rules.
const LEAST_SECONDS: f64 = 5e-3;
const SECONDS_PER_OPERATION: f64 = 3e-7;
/// Tables seldom improve on a matching, so a search that has begun with one goes on this long.
const SECONDS_WITH_A_MATCHING: f64 = 10.0;

/// The space of a blind search.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub(super) space: Forward<'a>,
    is_before_unrolling: bool,
    /// How long this search may take, even if it has not earned the next step.
    most_seconds: f64,
}

impl<'a> Portfolio<'a> {
    pub(super) fn blind(self) -> Result<Option<Plan>, Halt> {
        if let Some(log) = self.log.filter(|_| self.engine.has_huge_costs) {
            log.warn_of_no_use(self.watch);
        }
        self.blind_stages().find_map(|stage| self.solve_blind(stage).transpose()).transpose()
    }

    /// A search of at most this length in the first space that has not yet earned the next step.
    pub(super) fn blind_within(self, most_seconds: f64) -> Result<Option<Plan>, Halt> {
        let stage = self.blind_stages().find(|&stage| !self.has_earned_next_step(stage));
        stage.map_or(Ok(None), |stage| self.solve_blind(Stage { most_seconds, ..stage }))
    }

    /// A search of at most this length in each space in turn, for as long as it earns the next.
    pub(super) fn each_blind_within(self, most_seconds: f64) -> Result<Option<Plan>, Halt> {
        for stage in self.blind_stages() {
            let plan = self.solve_blind(Stage { most_seconds, ..stage })?;
            if plan.is_some() || !self.has_earned_next_step(stage) {
                return Ok(plan);
            }
        }
        Ok(None)
    }

    pub(super) fn is_still_blind(self) -> bool {
        self.blind_stages().any(|stage| !self.has_earned_next_step(stage))
    }

    fn has_earned_next_step(self, stage: Stage<'_>) -> bool {
        self.work_in(stage).seconds() >= self.price_of_next_step(stage)
    }

    fn work_in(self, stage: Stage<'_>) -> &'a WorkAccount {
        let engine = self.engine;
        if stage.is_before_unrolling { &engine.interpreted_work } else { &engine.blind_work }
    }

    /// Each is made only when the one before has failed.
    pub(super) fn blind_stages(self) -> impl Iterator<Item = Stage<'a>> {
        let engine = self.engine;
        [true, false].into_iter().filter(|_| engine.is_blind()).filter_map(|is_before_unrolling| {
            let space = if is_before_unrolling {
                engine.interpreted_space()?
            } else {
                engine.blind_space()
            };
            Some(Stage { space, is_before_unrolling, most_seconds: f64::INFINITY })
        })
    }

    fn solve_blind(self, stage: Stage<'_>) -> Result<Option<Plan>, Halt> {
        let (space, task) = (stage.space, stage.space.task());
        if task.generator.has_costs || task.generator.agent.is_some() {
            let search = AStar::new(task, self.start, self.wanted, self.watch)?;
            let Some(search) = self.run_blind(stage, search)? else { return Ok(None) };
            let plan = self.extract(search, task, |search| search.solution(space, self.wanted))?;
            space.heuristic().check_along(self.start, &plan)?;
            return Ok(Some(plan));
        }
        let ended =
            self.run_blind(stage, BreadthFirst::new(&task.generator, self.start, self.watch)?);
        if matches!(ended, Err(Halt::Unsolvable(_))) {
            self.engine.note_exhausted(&task.generator, self.start, self.watch);
        }
        Ok(ended?.map(|search| search.solution()))
    }

    /// The search, if it ends before the next step is earned.
    pub(super) fn run_blind<S: Strategy>(
        self,
        stage: Stage<'_>,
        mut search: S,
    ) -> Result<Option<S>, Halt> {
        let (engine, price) = (self.engine, self.price_of_next_step(stage));
        let work = self.work_in(stage);
        // A search counts some time before its first slice, so that trivial starts earn an analysis too.
        let mut charged = 0.0;
        while work.seconds() < price && charged < stage.most_seconds {
            let status = search.advance(stage.space);
            work.add(search.seconds() - charged);
            charged = search.seconds();
            match status {
                Ok(Status::Yield) => {}
                // What is derived may need far less room.
                Err(halt) if halt.is(Limit::Memory) && price.is_finite() => break,
                ended => {
                    let method = method::of_blind_search(stage.space, engine.has_huge_costs);
                    self.watch.tell_techniques(&method);
                    return ended.map(|_| Some(search));
                }
            }
        }
        Ok(None)
    }

    fn price_of_next_step(self, Stage { space, is_before_unrolling, .. }: Stage<'_>) -> f64 {
        let size = if is_before_unrolling { Rule::size_once_unrolled } else { Rule::unrolled_size };
        let operations: usize = space.task().generator.model.moves.iter().map(size).sum();
        let price =
            LEAST_SECONDS + operations.min(LARGEST_TOTAL_SIZE) as f64 * SECONDS_PER_OPERATION;
        if self.engine.has_huge_costs {
            f64::INFINITY
        } else if self.engine.blind_work.seconds() < price && space.heuristic().has_matching() {
            SECONDS_WITH_A_MATCHING
        } else {
            price
        }
    }
}
