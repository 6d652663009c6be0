//! All that is derived for the starts in one scope. The [portfolio](super::portfolio) says when each
//! part is made.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use once_cell::sync::OnceCell;

use super::Task;
use super::heuristics::maximum::MaxHeuristic;
use super::heuristics::pdb::{Planner, Tier};
use super::heuristics::saturated::Partitionings;
use super::heuristics::selection::Samples;
use super::heuristics::stated::StatedEstimate;
use super::heuristics::{self, of_kind};
use super::invariants::Invariants;
use super::method::{Refusal, Refusals};
use super::strategies::algebra::Linear;
use super::strategies::exact_distances::ExactDistances;
use super::strategies::forward::Forward;
use super::strategies::ida_star::TreeShape;
use super::strategies::registry::hash;
use super::tuning::Tuning;
use crate::Cache;
use crate::outcome::Halt;
use crate::rank::AnyWords;
use crate::runtime::{Method, Technique, Watch};
use crate::search::schedule::{HeldTier, TableSchedule, WorkAccount};

/// The pattern databases that a search has at hand, if any.
pub(super) type Held = HeldTier<Tier>;

pub(crate) struct DerivedFacts {
    pub(super) task: Arc<Task>,
    without_tables: MaxHeuristic,
    pub(super) schedule: TableSchedule<Planner>,
    pub(super) partitionings: Partitionings,
    /// The file's estimate, if it has one, proved or not.
    pub(super) stated: Option<Arc<StatedEstimate>>,
    pub(super) exact: RwLock<Option<ExactDistances>>,
    /// How many states the exact distances have earned the right to generate.
    exact_credit: AtomicU64,
    tree_shape: OnceCell<Option<TreeShape>>,
    linear: OnceCell<Option<Linear>>,
    invariants: Invariants,
    pub(super) refusals: Refusals,
    /// What all searches with these facts have taken.
    pub(super) work: WorkAccount,
    starts: AtomicU64,
    tuning: Tuning,
}

impl DerivedFacts {
    /// Derives the heuristics that need no table. `start` is in the task's scope.
    pub(super) fn new(
        task: Task,
        start: &[u64],
        cache: Option<Cache>,
        tuning: Tuning,
        watch: &Watch<'_>,
    ) -> Result<Self, Halt> {
        let task = Arc::new(task);
        let samples = Samples::new(&task, start, watch)?;
        let candidates = heuristics::derive(&task, start, watch);
        let stated = of_kind::<StatedEstimate>(&candidates).next();
        let selection = samples.select(candidates, watch)?;
        watch.poll()?;
        let refusals = Refusals::default();
        if let Some(stated) = &stated
            && of_kind::<StatedEstimate>(&selection.chosen).next().is_none()
        {
            let reason = stated.doubt.as_deref().unwrap_or("it adds nothing to the derived bounds");
            refusals.note(Refusal::STATED_ESTIMATE, Some(reason));
        }
        let partitionings = Partitionings::default();
        if tuning.forces_partitioning {
            partitionings.force(&task, samples.states(), watch);
        }
        let facts = Self {
            without_tables: MaxHeuristic::new(&task, selection.chosen.clone()),
            schedule: TableSchedule::new(Planner::new(
                &task,
                samples,
                selection,
                cache,
                tuning.first_budget,
            )),
            partitionings,
            task,
            stated,
            exact: RwLock::new(None),
            exact_credit: AtomicU64::new(0),
            tree_shape: OnceCell::new(),
            linear: OnceCell::new(),
            invariants: Invariants::default(),
            refusals,
            work: WorkAccount::default(),
            starts: AtomicU64::new(0),
            tuning,
        };
        for _ in 0..tuning.forced_tiers {
            facts.schedule.next_tier(facts.schedule.held(), f64::INFINITY, watch)?;
        }
        facts.grow_exact_distances(start, tuning.forced_exact, watch)?;
        Ok(facts)
    }

    pub(super) fn count_start(&self) {
        self.starts.fetch_add(1, Relaxed);
    }

    pub(super) fn starts(&self) -> u64 {
        self.starts.load(Relaxed)
    }

    pub(super) fn heuristic<'a>(&'a self, tier: Option<&'a Tier>) -> &'a MaxHeuristic {
        tier.map_or(&self.without_tables, |tier| &tier.heuristic)
    }

    /// Runs `work` on the search space with these tables and the cost partitionings. The exact
    /// distances cannot grow meanwhile.
    pub(super) fn with_space<T>(&self, held: &Held, work: impl FnOnce(Forward<'_>) -> T) -> T {
        self.with_space_of(held, self.exact_distances().as_ref(), work)
    }

    /// The same with the tables at hand, and without the exact distances if they are growing.
    pub(super) fn with_space_at_hand<T>(&self, work: impl FnOnce(Forward<'_>) -> T) -> T {
        let exact = self.exact.try_read().ok();
        self.with_space_of(&self.schedule.held(), exact.as_deref().and_then(Option::as_ref), work)
    }

    fn with_space_of<T>(
        &self,
        held: &Held,
        exact: Option<&ExactDistances>,
        work: impl FnOnce(Forward<'_>) -> T,
    ) -> T {
        let heuristic = self.heuristic(held.tier());
        let (partitionings, changes) = self.partitionings.kept();
        let joined = (!partitionings.is_empty()).then(|| {
            MaxHeuristic::new(&self.task, [&heuristic.components()[..], &partitionings].concat())
        });
        let heuristic = joined.as_ref().unwrap_or(heuristic);
        work(Forward::new(heuristic, held.version() + changes, exact))
    }

    pub(super) fn linear(&self, watch: &Watch<'_>) -> Result<Option<&Linear>, Halt> {
        let linear = self.linear.get_or_try_init(|| {
            let linear = Linear::new(&self.task, watch);
            watch.poll()?;
            let refuse = |&reason: &_| self.refusals.note(Refusal::ALGEBRA, reason);
            Ok::<_, Halt>(linear.inspect_err(refuse).ok())
        })?;
        Ok(linear.as_ref())
    }

    /// What IDA* needs, if the puzzle is enough like a tree.
    pub(super) fn tree_shape(&self, start: &[u64], watch: &Watch<'_>) -> Option<&TreeShape> {
        let probe = || {
            let shape = TreeShape::probe(&self.task, start, self.tuning.is_tree.is_some(), watch)?;
            let refuse = |&reason: &_| self.refusals.note(Refusal::IDA_STAR, Some(reason));
            Ok::<_, Halt>(shape.inspect_err(refuse).ok())
        };
        // The search goes on as it is, and notices by itself if the time is up.
        self.tree_shape.get_or_try_init(probe).ok()?.as_ref()
    }

    /// Fails if an invariant that is derived within `seconds` parts a start from the goal.
    pub(super) fn require_no_obstacle(
        &self,
        start: &[u64],
        seconds: f64,
        watch: &Watch<'_>,
    ) -> Result<(), Halt> {
        let Some(proof) = self.invariants.obstacle(&self.task, start, seconds, watch)? else {
            return Ok(());
        };
        let description = "an invariant, which needs no search";
        watch.tell_techniques(&Method::only(Technique::Invariant, description));
        Err(proof.into())
    }

    pub(super) fn exact_distances(&self) -> RwLockReadGuard<'_, Option<ExactDistances>> {
        self.exact.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The distance of a state, or [`NEVER`](heuristics::NEVER), if it is known.
    pub(crate) fn exact_distance(&self, state: &[u64]) -> Option<u64> {
        let (distance, is_exact) = self.exact_bound(state);
        is_exact.then_some(distance)
    }

    /// What the exact distances say of a state, and whether that is its distance.
    pub(super) fn exact_bound(&self, state: &[u64]) -> (u64, bool) {
        let mut state = AnyWords::from(state);
        self.task.canonicalise(&mut state);
        self.exact_distances()
            .as_ref()
            .map_or((0, false), |exact| exact.bound(&state, hash(&state)))
    }

    /// Lets the exact distances generate this many more states.
    pub(super) fn grow_exact_distances(
        &self,
        start: &[u64],
        earned: u64,
        watch: &Watch<'_>,
    ) -> Result<(), Halt> {
        if earned == 0 {
            return Ok(());
        }
        let credit = self.exact_credit.fetch_add(earned, Relaxed) + earned;
        let mut exact = self.exact.write().unwrap_or_else(PoisonError::into_inner);
        if exact.is_none() {
            let (made, refusal) = ExactDistances::new(&self.task, watch)?;
            self.refusals.note(Refusal::PERIMETER, refusal);
            *exact = Some(made);
        }
        match exact.as_mut().filter(|exact| exact.can_grow() && exact.work() < credit) {
            Some(exact) => exact.grow(start, credit, watch),
            None => Ok(()),
        }
    }
}
