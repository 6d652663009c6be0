//! What runs when, to prove one start's distance. Read it from top to bottom.
//!
//! | Step | Runs | Until |
//! |---|---|---|
//! | 1 | [`blind`] search: breadth-first, or A* where there are costs or macro moves. Long moves are first interpreted, and then unrolled | the batch has searched as long as an analysis takes, or far longer with a matching heuristic. With a cost of 2^32 or more it is the only step |
//! | 2 | the analysis, which gives the start's [`DerivedFacts`] | it is done, once for each scope |
//! | 3 | linear algebra, if the moves only add constants | it has the answer, or too many to compare |
//! | 4 | A*, a slice at a time | it ends, or there is an incremental heuristic and the probe finds that few paths meet |
//! | 5 | IDA*, an iteration at a time, with A* beside it on a share of the time, and towards a perimeter where its heuristic is weak | it ends, or A* gets ahead and step 4 goes on |
//!
//! Between slices, search *earns* derivations: each is made once the search so far, over the whole
//! batch, has cost about as much as it will. That holds for invariants, pattern databases, cost
//! partitionings, exact distances, and splitting the rules further, which restarts from step 2.
//!
//! Work is in seconds, but they are modelled from node counts and never read from a clock, so a run
//! repeats. The thresholds below are estimates unless they say otherwise, and no answer depends on them.
//! [`quick`], [`unproved_estimate`] and [`on_shortest_path`] ask other questions with the same steps.
//! The [`anytime`] search finds solutions without a proof, for [`quick`] and beside a long proof.

mod anytime;
mod blind;
mod on_shortest_path;
mod perimeter_for_ida_star;
mod quick;
mod unproved_estimate;

use std::cell::Cell;

pub(crate) use anytime::Anytime;
pub(crate) use on_shortest_path::Oracle;

use super::Task;
use super::compile::successors::OnError;
use super::derivation::Engine;
use super::facts::{DerivedFacts, Held};
use super::heuristics::pdb::arrangements;
use super::method::{self, Refusal};
use super::strategies::a_star::{AStar, SECONDS_PER_SUCCESSOR};
use super::strategies::ida_star::{IdaStar, TreeShape};
use super::strategies::uniform_cost::UniformCost;
use super::strategies::{Plan, Status, Strategy};
use crate::Limit;
use crate::outcome::Halt;
use crate::runtime::{Method, Technique, Watch};
use crate::search::deepening::{Deepening, ProofLog, Wanted};

/// The question of one start.
#[derive(Clone, Copy)]
pub(crate) struct Portfolio<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) start: &'a [u64],
    pub(crate) wanted: Wanted,
    /// IDA* goes on from it, and adds to it.
    pub(crate) log: Option<&'a ProofLog>,
    pub(crate) watch: &'a Watch<'a>,
    /// The cost of a solution that is good enough, so that an attempt may end once it has proved as much.
    pub(crate) upper_bound: Option<u64>,
}

impl<'a> Portfolio<'a> {
    pub(crate) fn new(
        engine: &'a Engine,
        start: &'a [u64],
        wanted: Wanted,
        watch: &'a Watch<'a>,
    ) -> Self {
        Self { engine, start, wanted, log: None, watch, upper_bound: None }
    }

    /// A shortest solution. Its cost is left in the watch as the bound.
    pub(crate) fn shortest(self) -> Result<Plan, Halt> {
        self.blind()?.map_or_else(|| self.informed(), Ok)
    }

    /// The same, unless one step takes more than about this long. Moves that raise an error count as illegal.
    pub(crate) fn shortest_within(self, seconds: f64) -> Result<Option<Plan>, Halt> {
        self.each_blind_within(seconds)?
            .map_or_else(|| self.informed_within(seconds), |plan| Ok(Some(plan)))
    }

    /// Steps 2 to 5 for about this long, if step 1 has earned them.
    fn informed_within(self, seconds: f64) -> Result<Option<Plan>, Halt> {
        if self.is_still_blind() {
            return Ok(None);
        }
        let facts = self.engine.facts_after(seconds, self.start, self.watch)?;
        // A proof's own model of its work leaves this out.
        let slowdown = 1.0 + facts.task.seconds_beyond_operator() / (2.0 * SECONDS_PER_SUCCESSOR);
        self.attempt(&facts, Until::Seconds(seconds / slowdown))
    }

    /// Steps 2 to 5, again whenever more rules are split.
    fn informed(self) -> Result<Plan, Halt> {
        loop {
            let facts = self.engine.facts(self.start, self.watch)?;
            if let Some(plan) = self.attempt(&facts, Until::Restart)? {
                return Ok(plan);
            }
        }
    }

    /// Steps 3 to 5. It gives none once `until` has come.
    fn attempt(self, facts: &DerivedFacts, until: Until) -> Result<Option<Plan>, Halt> {
        facts.count_start();
        if let Some(plan) = self.algebra(facts)? {
            return Ok(Some(plan));
        }
        let mut attempt = Attempt { portfolio: self, facts, until, next_invariants: 0.0 };
        let Some(plan) = attempt.a_star()? else { return Ok(None) };
        let held = facts.schedule.held();
        facts.with_space(&held, |space| space.heuristic().check_along(self.start, &plan))?;
        Ok(Some(plan))
    }

    /// Step 3.
    fn algebra(self, facts: &DerivedFacts) -> Result<Option<Plan>, Halt> {
        let Some(linear) = facts.linear(self.watch)? else { return Ok(None) };
        let Some(solved) = linear.solve(self.start, self.watch).transpose() else {
            facts.refusals.note(Refusal::ALGEBRA, Some("the equations have too many solutions"));
            return Ok(None);
        };
        let description = "linear algebra, which needs no search";
        self.watch.tell_techniques(&Method::only(Technique::LinearAlgebra, description));
        let plan = solved?;
        self.watch.prove(facts.task.generator.model.cost_of(&plan))?;
        Ok(Some(plan))
    }

    /// The solution of an A* search that has ended. Totals that are too large for it are left to
    /// uniform-cost search, which keeps cost and length apart.
    fn extract<'s>(
        self,
        search: AStar<'s>,
        task: &Task,
        solve: impl FnOnce(AStar<'s>) -> Result<Plan, Halt>,
    ) -> Result<Plan, Halt> {
        if !search.has_overflowed() {
            return solve(search);
        }
        drop(search);
        let description =
            "cheapest-first search, because the total cost is too large for any other";
        self.watch.tell_techniques(&Method::only(Technique::UniformCost, description));
        UniformCost::new(&task.generator, self.start, OnError::Skip, self.watch)?.solve()
    }

    /// The choice between A* and IDA*. IDA* keeps no states, and with an incremental heuristic it is
    /// many times faster for each node. But it expands a state once for each path to it.
    fn shape_for_ida_star<'f>(self, facts: &'f DerivedFacts, held: &Held) -> Option<&'f TreeShape> {
        /// About what learning the move pruning and probing take.
        const SECONDS_FOR_PROBE: f64 = 8e-3;
        let is_earned = !facts.heuristic(held.tier()).incremental().is_empty()
            && facts.work.seconds() >= SECONDS_FOR_PROBE;
        let is_wanted = self.engine.tuning.is_tree.unwrap_or(is_earned);
        is_wanted.then(|| facts.tree_shape(self.start, self.watch)).flatten()
    }

    /// One slice of A*, and the pattern databases, cost partitionings and exact distances that it earns.
    fn slice(
        self,
        facts: &DerivedFacts,
        search: &mut AStar<'_>,
        held: &Held,
    ) -> Result<Status, Halt> {
        /// From this many starts on, they are a batch that may repay every distance.
        const BATCH: u64 = 4;
        /// Tables and exact distances seldom improve on a matching, unless a batch ends as lookups.
        const SHARE_BESIDE_MATCHING: f64 = 1.0 / 16.0;
        /// Exact distances for this many states are worth a try for any batch.
        const SMALL_SPACE: usize = 1 << 21;
        /// Even a start that needs no search counts as this many generated states.
        const LEAST_WORK: u64 = 50;
        /// Where exact distances do not matter, they get one part in so many.
        const LAG: u64 = 8;
        /// Time in moves that are run whole earns no cost partitioning, which sees little of them.
        const MOST_SECONDS_PER_SUCCESSOR: f64 = 2e-7;
        let is_batch = facts.starts() >= BATCH;
        let has_matching = facts.heuristic(None).has_matching();
        let share = if has_matching && !is_batch { SHARE_BESIDE_MATCHING } else { 1.0 };

        let (seconds, generated) = (search.seconds(), search.generated());
        let status = facts.with_space(held, |space| search.advance(space));
        let (seconds, generated) = (search.seconds() - seconds, search.generated() - generated);
        facts.work.add(seconds);
        facts.schedule.record(seconds * share);
        let status = status?;
        if status == Status::Yield {
            let (others, sample) = (facts.heuristic(held.tier()).components(), || search.sample());
            let seconds = seconds.min(generated as f64 * MOST_SECONDS_PER_SUCCESSOR);
            facts.partitionings.record(seconds * share, &facts.task, others, sample, self.watch)?;
        }

        let work = (generated as f64 * share) as u64 + LEAST_WORK;
        let earned = match &*facts.exact_distances() {
            None => work,
            Some(exact) if !exact.can_grow() || (exact.radius().is_none() && !is_batch) => 0,
            Some(exact) if is_batch && exact.states() < SMALL_SPACE => 2 * work,
            Some(exact) if exact.radius() >= Some(search.start_estimate.div_ceil(2)) => work,
            Some(_) => work / LAG,
        };
        facts.grow_exact_distances(self.start, earned, self.watch)?;
        Ok(status)
    }
}

/// When an attempt gives up.
#[derive(Clone, Copy)]
enum Until {
    /// After this much more search.
    Seconds(f64),
    /// Once the search has earned rules that are split further.
    Restart,
}

/// Steps 4 and 5 with one set of facts.
struct Attempt<'a> {
    portfolio: Portfolio<'a>,
    facts: &'a DerivedFacts,
    until: Until,
    /// When the searches with these facts have taken this long, more invariants are derived.
    next_invariants: f64,
}

enum AfterIdaStar<'a> {
    Ended(Option<Plan>),
    /// This search has ended, or has proved a higher bound.
    Overtaken(Box<AStar<'a>>),
}

impl<'a> Attempt<'a> {
    /// Step 4.
    fn a_star(&mut self) -> Result<Option<Plan>, Halt> {
        let (facts, portfolio @ Portfolio { start, wanted, watch, .. }) =
            (self.facts, self.portfolio);
        let new_search = || AStar::new(&facts.task, start, wanted, watch);
        let (mut search, mut has_overtaken) = (new_search()?, false);
        while self.goes_on()? {
            let held = facts.schedule.first_tier(watch)?;
            if let Some(shape) = portfolio.shape_for_ida_star(facts, &held)
                && !has_overtaken
                && facts.exact_distance(start).is_none()
            {
                drop(held);
                match self.ida_star(shape, search)? {
                    AfterIdaStar::Ended(plan) => return Ok(plan),
                    AfterIdaStar::Overtaken(ahead) => (search, has_overtaken) = (*ahead, true),
                }
                continue;
            }
            self.warn_unless_resumable(has_overtaken, search.seconds());
            let before = search.seconds();
            let status = portfolio.slice(facts, &mut search, &held);
            self.spend(search.seconds() - before);
            if !matches!(status, Ok(Status::Yield)) {
                let method =
                    facts.with_space(&held, |space| method::of_a_star(space, &facts.refusals));
                watch.tell_techniques(&method);
            }
            match status {
                Ok(Status::Yield) => {}
                Ok(Status::Ended) => {
                    let solve = |search: AStar<'_>| {
                        facts.with_space(&held, |space| search.solution(space, wanted))
                    };
                    return portfolio.extract(search, &facts.task, solve).map(Some);
                }
                Err(halt) if halt.is(Limit::Memory) => {
                    (search, has_overtaken) = (new_search().map_err(|_| halt)?, false);
                    self.make_do_with_less_memory(held)?;
                }
                Err(halt) => return Err(halt),
            }
        }
        Ok(None)
    }

    /// Step 5.
    fn ida_star(&mut self, shape: &TreeShape, a_star: AStar<'a>) -> Result<AfterIdaStar<'a>, Halt> {
        let (facts, Portfolio { start, wanted, log, watch, .. }) = (self.facts, self.portfolio);
        let (without_tables, seconds) = (facts.heuristic(None), &Cell::new(0.0));
        let describe = &|heuristic: &_, has_perimeter| {
            method::of_ida_star(heuristic, shape, has_perimeter, &facts.refusals)
        };
        let search =
            IdaStar { without_tables, exact: &facts.exact, shape, start, describe, seconds };
        let deepening = Deepening::new(&search, &facts.schedule, wanted, watch).keeping(log);
        let (mut a_star, mut is_overtaken, mut charged) = (Some(a_star), false, 0.0);
        let plan = deepening.run(self.seconds_left(), |bound| {
            let spent = seconds.get() - std::mem::replace(&mut charged, seconds.get());
            facts.work.add(spent);
            self.spend(spent);
            let goes_on = self.goes_on()?;
            is_overtaken = goes_on && self.overtakes(&mut a_star, seconds.get(), bound)?;
            if !goes_on || is_overtaken {
                return Ok(None);
            }
            let seconds = spent.min(self.seconds_left() / shape.branching);
            self.portfolio.widen_perimeter(facts, shape.branching, seconds)?;
            Ok(Some(self.seconds_left()))
        })?;
        facts.work.add(seconds.get() - charged);
        let ahead = a_star.filter(|_| is_overtaken).map(Box::new);
        Ok(ahead.map_or(AfterIdaStar::Ended(plan), AfterIdaStar::Overtaken))
    }

    /// IDA* never notices that a small space is used up, and the probe may have been wrong. So A* gets
    /// a share of the `seconds` that IDA* has taken, for as long as it needs little memory.
    fn overtakes(
        &self,
        a_star: &mut Option<AStar<'a>>,
        seconds: f64,
        bound: u64,
    ) -> Result<bool, Halt> {
        /// It gets nothing of this much, and then one part in so many.
        const SECONDS_ALONE: f64 = 0.5;
        const PARTS: f64 = 32.0;
        /// Where it may well use the space up, it gets half as much as IDA*, and sooner.
        const SMALL_SPACE: f64 = 1e8;
        const SECONDS_ALONE_IN_SMALL_SPACE: f64 = 0.02;
        /// Beyond one part in so many of the memory that is left, that is better spent on tables.
        const PARTS_OF_MEMORY: u64 = 16;
        let (facts, watch) = (self.facts, self.portfolio.watch);
        let pieces = facts.task.pieces.as_ref();
        let is_small =
            || pieces.is_none_or(|pieces| arrangements(pieces, &pieces.home) <= SMALL_SPACE);
        let share = match seconds {
            ..SECONDS_ALONE_IN_SMALL_SPACE => 0.0,
            _ if is_small() => seconds / 2.0,
            _ => (seconds - SECONDS_ALONE) / PARTS,
        };
        while let Some(search) = a_star.as_mut().filter(|search| search.seconds() < share) {
            match self.portfolio.slice(facts, search, &facts.schedule.held()) {
                Ok(status) if status == Status::Ended || search.bound() > bound => return Ok(true),
                Ok(_) if PARTS_OF_MEMORY * search.bytes() > watch.memory_left() => *a_star = None,
                Ok(_) => {}
                Err(halt) if halt.is(Limit::Memory) => *a_star = None,
                Err(halt) => return Err(halt),
            }
        }
        Ok(false)
    }

    /// Between slices: whether the attempt goes on. Each time that the search has doubled, it also
    /// looks for an invariant that proves the start unsolvable.
    fn goes_on(&mut self) -> Result<bool, Halt> {
        const SECONDS_BETWEEN_INVARIANTS: f64 = 5e-3;
        /// Deriving them may take this long before any search, and one part in so many of the search.
        const SECONDS_FOR_INVARIANTS: f64 = 2e-3;
        const PARTS: f64 = 4.0;
        let (facts, Portfolio { engine, start, watch, upper_bound, .. }) =
            (self.facts, self.portfolio);
        let has_come = match self.until {
            Until::Seconds(left) => left < 0.0 || upper_bound == Some(watch.lower_bound()),
            Until::Restart => engine.splits_further(facts, start, watch)?,
        };
        let seconds = facts.work.seconds();
        if !has_come && seconds >= self.next_invariants {
            self.next_invariants = 2.0 * seconds + SECONDS_BETWEEN_INVARIANTS;
            facts.require_no_obstacle(start, SECONDS_FOR_INVARIANTS + seconds / PARTS, watch)?;
        }
        Ok(!has_come)
    }

    /// After A* has run out of memory: takes a stronger tier before it is earned, or leaves the start
    /// to IDA*. It fails if neither can be had.
    fn make_do_with_less_memory(&self, held: Held) -> Result<(), Halt> {
        /// The tier may take this many times as long as the search so far, and at most this long.
        const CREDIT: f64 = 8.0;
        const MOST_SECONDS: f64 = 20.0;
        let (facts, watch) = (self.facts, self.portfolio.watch);
        let (version, strength) = (held.version(), held.tier().map_or(0.0, |tier| tier.strength));
        let next = facts.schedule.next_tier(
            held,
            MOST_SECONDS.min(CREDIT * facts.work.seconds()),
            watch,
        )?;
        let is_stronger =
            next.version() != version && next.tier().is_some_and(|tier| tier.strength > strength);
        let is_tree = self.portfolio.shape_for_ida_star(facts, &next).is_some();
        if is_stronger || is_tree { Ok(()) } else { Err(watch.stopped(Limit::Memory).into()) }
    }

    /// A* enters nothing in a proof log. That is worth a word as soon as it is known that IDA* will
    /// not take over, or once it has not for too long.
    fn warn_unless_resumable(&self, has_overtaken: bool, seconds: f64) {
        const SECONDS_BEFORE_WARNING: f64 = 1.0;
        let Portfolio { start, log, watch, .. } = self.portfolio;
        if let Some(log) = log
            && (has_overtaken
                || seconds > SECONDS_BEFORE_WARNING
                || self.facts.tree_shape(start, watch).is_none())
        {
            log.warn_of_no_use(watch);
        }
    }

    fn seconds_left(&self) -> f64 {
        if let Until::Seconds(left) = self.until { left } else { f64::INFINITY }
    }

    fn spend(&mut self, seconds: f64) {
        if let Until::Seconds(left) = &mut self.until {
            *left -= seconds;
        }
    }
}
