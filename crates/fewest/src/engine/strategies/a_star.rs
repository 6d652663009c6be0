//! A* (Hart, Nilsson and Raphael 1968) from one start, in slices, so that its heuristic can grow in
//! between. It proves the distance, and the first solution in move order is extracted afterwards.

use super::beam::Beam;
use super::best_first::{BestFirst, Step};
use super::extraction::{Extraction, FAILED};
use super::forward::{Forward, Scale};
use super::ranking::{Allowance, Promise};
use super::registry::StateId;
use super::{Plan, Status, Strategy};
use crate::engine::Task;
use crate::engine::heuristics::Scratch;
use crate::outcome::Halt;
use crate::rank::AnyWords;
use crate::runtime::Watch;
use crate::search::deepening::Wanted;
use crate::{Error, Limit, Random, Unsolvable};

/// About what each successor and each expansion costs.
pub(crate) const SECONDS_PER_SUCCESSOR: f64 = 6e-8;
const SECONDS_PER_EXPANSION: f64 = 1e-7;
/// Beginning a slice costs as much as this many expansions.
const EXPANSIONS_PER_SLICE: usize = 20;
/// A search that has outgrown the processor's caches is this many times slower.
const PRICE_OF_SIZE: f64 = 2.5;
const CACHED_BYTES: u64 = 2_000_000;
/// A slice makes an eighth as many successors as all before it, but at least and at most so many.
const SLICE: [u64; 2] = [500, 200_000];
/// After this many successors under one bound, a beam looks for a solution that meets it.
const WORK_BEFORE_BEAM: u64 = 200_000;
/// A beam gets this many times less work than the search has done under the bound.
const SHARE_OF_BEAM: u64 = 2;

/// How the search ended.
enum End {
    Goal(StateId),
    FoundByBeam(Plan),
    /// The distance was given, and all that is nearer has been searched.
    Given,
    /// The weights have outgrown their bits.
    Overflow,
}

pub(crate) struct AStar<'a> {
    start: &'a [u64],
    scale: Scale,
    /// Whether it takes whole runs of free moves. Only an extraction can then spell a solution out.
    has_runs: bool,
    watch: &'a Watch<'a>,
    search: BestFirst,
    /// No solution weighs less.
    total: u64,
    given_distance: Option<u64>,
    /// The successors that were made before the bound last rose, and those that earn the next beam.
    work_before_bound: u64,
    work_before_beam: u64,
    /// That of the space in the last slice.
    epoch: Option<u32>,
    /// What the heuristic of the last slice says of the start, without the exact distances.
    pub(crate) start_estimate: u64,
    end: Option<End>,
    seconds: f64,
}

impl Strategy for AStar<'_> {
    fn advance(&mut self, space: Forward<'_>) -> Result<Status, Halt> {
        let (generated, expanded) = (self.search.generated, self.search.expanded);
        let result = self.slice(&space.weighed(self.scale).with_runs(self.has_runs));
        let expansions = (self.search.expanded - expanded + EXPANSIONS_PER_SLICE) as f64;
        let size = if self.bytes() > CACHED_BYTES { PRICE_OF_SIZE } else { 1.0 };
        self.seconds += (self.search.generated - generated) as f64 * SECONDS_PER_SUCCESSOR * size
            + expansions * (SECONDS_PER_EXPANSION + space.generator().seconds_beyond_operators());
        result.map(|()| if self.end.is_some() { Status::Ended } else { Status::Yield })
    }

    fn seconds(&self) -> f64 {
        self.seconds
    }
}

impl<'a> AStar<'a> {
    pub(crate) fn new(
        task: &Task,
        start: &'a [u64],
        wanted: Wanted,
        watch: &'a Watch<'a>,
    ) -> Result<Self, Halt> {
        let has_runs = task.free_runs().is_some();
        let search =
            Self::of_moves(task, start, if has_runs { Wanted::First } else { wanted }, watch)?;
        Ok(Self { has_runs, ..search })
    }

    fn of_moves(
        task: &Task,
        start: &'a [u64],
        wanted: Wanted,
        watch: &'a Watch<'a>,
    ) -> Result<Self, Halt> {
        let has_lengths = wanted == Wanted::First && task.generator.has_costs;
        Ok(Self {
            start,
            scale: if has_lengths { Scale::CostThenLength } else { Scale::Cost },
            has_runs: false,
            watch,
            search: BestFirst::new(start.len(), watch)?.keeping_ties(wanted == Wanted::First),
            total: 0,
            given_distance: None,
            work_before_bound: 0,
            work_before_beam: WORK_BEFORE_BEAM,
            epoch: None,
            start_estimate: 0,
            end: None,
            seconds: 0.0,
        })
    }

    /// A search that only prepares an [`Extraction`], for a start whose distance is proved.
    pub(crate) fn up_to(
        task: &Task,
        start: &'a [u64],
        distance: u64,
        watch: &'a Watch<'a>,
    ) -> Result<Self, Halt> {
        Ok(Self {
            given_distance: Some(distance),
            ..Self::of_moves(task, start, Wanted::Any, watch)?
        })
    }

    /// No solution costs less.
    pub(crate) fn bound(&self) -> u64 {
        self.scale.cost(self.total)
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.search.states.bytes()
    }

    pub(crate) fn generated(&self) -> u64 {
        self.search.generated
    }

    /// Some of the states that it has expanded lately. It must have run a slice.
    pub(crate) fn sample(&self) -> Vec<AnyWords> {
        const SAMPLES: usize = 192;
        let (states, mut random) = (&self.search.states, Random::new(0, 0));
        let parent = |_| {
            let child = states.len() - 1 - random.index(states.len().div_ceil(2));
            states.state(states.node(child as StateId).parent).into()
        };
        (0..SAMPLES).map(parent).collect()
    }

    fn slice(&mut self, space: &Forward<'_>) -> Result<(), Halt> {
        if self.epoch.replace(space.epoch) != Some(space.epoch) {
            self.start_estimate = space.heuristic().estimate(self.start, &mut Scratch::default());
            self.search.add_root(space, self.start, self.watch)?;
        }
        let enough = self.search.generated + (self.search.generated / 8).clamp(SLICE[0], SLICE[1]);
        while self.end.is_none() && self.search.generated < enough {
            let least = self.raise_bound()?;
            self.end = match self.given_distance.filter(|&distance| self.total >= distance) {
                Some(_) => Some(End::Given),
                None if !self.scale.is_exact(least) => Some(End::Overflow),
                None => match self.search.step(space, self.watch)? {
                    Step::Goal(goal) => Some(End::Goal(goal)),
                    Step::Going | Step::Exhausted => None,
                },
            };
        }
        self.watch.tell_searching(0.0);
        if self.end.is_none() && self.scale == Scale::Cost {
            self.end = self.beam_at_bound(space)?.map(End::FoundByBeam);
        }
        Ok(())
    }

    /// Gives the least weight of an open state.
    fn raise_bound(&mut self) -> Result<u64, Halt> {
        let least = self.search.least_total().ok_or_else(Unsolvable::exhausted)?;
        if least > self.total {
            (self.total, self.work_before_bound) = (least, self.search.generated);
            self.work_before_beam = WORK_BEFORE_BEAM;
        }
        self.watch.prove(self.bound())?;
        Ok(least)
    }

    /// Where very many states share the bound, a beam often gets through that plateau sooner.
    fn beam_at_bound(&mut self, space: &Forward<'_>) -> Result<Option<Plan>, Halt> {
        let work = self.search.generated - self.work_before_bound;
        if work < self.work_before_beam || 2 * work < self.search.generated {
            return Ok(None);
        }
        self.work_before_beam = 2 * work;
        let branching = self.search.generated / (self.search.expanded as u64 + 1) + 1;
        let layers = self.total / space.task().least_cost.max(1) + 1;
        let width = (work / SHARE_OF_BEAM / branching / layers) as usize;
        let beam = Beam {
            width,
            most_ties: width,
            bound: self.total,
            ranking: &|_, estimate| Promise { remaining: estimate, tie_break: 0 },
            allowance: Allowance { work: 4 * work, per_expansion: 0 },
            patience: usize::MAX,
        };
        match beam.search(space, self.start, self.watch) {
            Err(halt) if halt.is(Limit::Memory) => Ok(None),
            result => Ok(result?.plan),
        }
    }

    /// Whether it has ended because its totals are too large for it.
    pub(crate) fn has_overflowed(&self) -> bool {
        matches!(self.end, Some(End::Overflow))
    }

    /// A shortest solution, once the search has ended in any other way.
    pub(crate) fn solution(self, space: Forward<'_>, wanted: Wanted) -> Result<Plan, Halt> {
        let Self { start, scale, has_runs, watch, search, total, end, .. } = self;
        let space = space.weighed(scale).with_runs(has_runs);
        match (end, wanted) {
            (Some(End::FoundByBeam(plan)), Wanted::Any) => Ok(plan),
            (Some(End::Goal(goal)), Wanted::Any) if !has_runs => {
                Ok(space.follow(start, &search.states.path_to(goal))?)
            }
            (Some(End::Overflow), _) => {
                Err(Error::internal("a search that overflowed has no solution").into())
            }
            _ => Extraction { states: search.into_states(total, FAILED), total }
                .first(&space, start, watch),
        }
    }

    /// The way to all shortest solutions, once a search made by [`up_to`](Self::up_to) has ended.
    pub(crate) fn into_extraction(self) -> Extraction {
        Extraction { states: self.search.states, total: self.given_distance.unwrap_or(self.total) }
    }
}
