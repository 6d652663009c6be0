//! Keeps what is derived from one model, from one start to the next.
//!
//! At first long moves are interpreted. Once a search has earned it they are unrolled, and the rules are
//! split into operators as far as unrolling repays. Those that are hard to split are tried again, with more
//! effort, each time that the search has doubled.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock};

use once_cell::sync::OnceCell;

use super::Task;
use super::analysis::Analysis;
use super::compile::operators::Effort;
use super::compile::successors::{OnError, SuccessorGenerator};
use super::errors::ErrorSearch;
use super::facts::DerivedFacts;
use super::heuristics::guides::Guides;
use super::heuristics::matching;
use super::heuristics::maximum::MaxHeuristic;
use super::interpreting::InterpretingRecord;
use super::method;
use super::scope::{CanonicalForm, Scope};
use super::strategies::Plan;
use super::strategies::factorisation::Factorisers;
use super::strategies::forward::Forward;
use super::symmetry::objects::ObjectSymmetry;
use super::tuning::Tuning;
use crate::model::{Model, Rule};
use crate::outcome::Halt;
use crate::rank::AnyWords;
use crate::runtime::{Booking, Watch, lock};
use crate::search::schedule::WorkAccount;
use crate::{Cache, Event, Limit};

/// With a move that costs this much, sums of estimates could overflow, so nothing is derived.
const HUGE_COST: u64 = 1 << 32;
/// A try at splitting ends at the first rule that is too hard, so it may be allowed several times
/// as long as the search has taken.
const SPLITTING_PER_SECOND: f64 = 5e8;
const SECONDS_PER_SPLITTING: f64 = 1e-8;
/// Where many rules are too hard, each in its own way, a try may lose this long and this share of the
/// search's time. On flood fills, tries that failed took as long as the search without it.
const SECONDS_AT_RISK: f64 = 0.02;
const SHARE_AT_RISK: f64 = 1.0 / 8.0;
/// Rules whose guards are in tables run no faster when they are split, so only a long search earns that.
const SHARE_BESIDE_GUARD_TABLES: f64 = 1.0 / 32.0;
/// For an operator and its code.
const BYTES_PER_OPERATOR: u64 = 1000;
/// Before the rules are split further to rule errors out, this many times the search's nodes are tried.
const NODES_FOR_ERRORS: u64 = 8;
/// A space that its start exhausts in this many operations is not worth splitting for.
const OPERATIONS_OF_SMALL_SPACE: usize = 40_000_000;

const ERRORS_NOT_RULED_OUT: &str =
    "no legal moves reach a goal, but it is not proved that the rules raise no error on the way";

pub(crate) struct Engine {
    pub(super) model: Arc<Model>,
    cache: Option<Cache>,
    pub(super) tuning: Tuning,
    pub(super) has_huge_costs: bool,
    /// None if the rules have no operation that could raise an error.
    errors: Option<ErrorSearch>,
    record: Arc<InterpretingRecord>,
    compiled: Arc<Compiled>,
    /// Whether the model as it was loaded has interpreted moves and is worth a search.
    interprets: OnceLock<bool>,
    has_unrolled: OnceLock<()>,
    /// What all searches in each of the two spaces have taken.
    pub(super) interpreted_work: WorkAccount,
    pub(super) blind_work: WorkAccount,
    split: OnceCell<Option<SuccessorGenerator>>,
    progress: Mutex<Analysed>,
}

/// What depends on the model alone, and so on no start, limit or earlier search.
#[derive(Default)]
struct Compiled {
    /// The space of the model as it was loaded.
    interpreted: OnceLock<MaxHeuristic>,
    /// The model with as many of its moves unrolled as can be, and the space of that.
    unrolled: OnceLock<Arc<Model>>,
    blind: OnceLock<MaxHeuristic>,
    guides: OnceLock<Guides>,
    factorisers: Factorisers,
    like_parts: OnceCell<Option<CanonicalForm>>,
}

/// What a search has before any analysis. An agent is found while the generator is made, and the
/// matching heuristic costs little more.
fn blind_heuristic(model: &Arc<Model>) -> MaxHeuristic {
    matching_heuristic(&Arc::new(SuccessorGenerator::new(model, Effort::Light)))
}

fn matching_heuristic(generator: &Arc<SuccessorGenerator>) -> MaxHeuristic {
    let task = Arc::new(Task::blind(generator));
    let start = generator.model.start_state();
    let matching = start.map(|start| matching::derive(&task, &start.0, Watch::unlimited()));
    MaxHeuristic::new(&task, matching.unwrap_or_default())
}

#[derive(Default)]
struct Analysed {
    analysis: Option<Arc<Analysis>>,
    /// The most work that splitting has been allowed.
    splitting: u64,
    /// For the model and the light successor generator, which derivations and searches must leave
    /// room for.
    loaded: Option<Booking>,
}

impl Engine {
    pub(crate) fn new(
        model: &Arc<Model>,
        cache: Option<Cache>,
        tuning: Tuning,
        record: Arc<InterpretingRecord>,
    ) -> Self {
        Self {
            model: Arc::clone(model),
            cache,
            tuning,
            has_huge_costs: model.moves.iter().any(|rule| rule.cost >= HUGE_COST),
            errors: model.can_fail().then(ErrorSearch::default),
            record,
            compiled: Arc::default(),
            interprets: OnceLock::new(),
            has_unrolled: OnceLock::new(),
            interpreted_work: WorkAccount::default(),
            blind_work: WorkAccount::default(),
            split: OnceCell::new(),
            progress: Mutex::default(),
        }
    }

    /// An engine that has seen no start and has no stored table, so that its searches repeat. It shares
    /// only what is [`Compiled`], such as the tables of a factoriser.
    pub(crate) fn afresh(&self) -> Self {
        let compiled = Arc::clone(&self.compiled);
        Self { compiled, ..Self::new(&self.model, None, self.tuning, Arc::default()) }
    }

    pub(crate) fn forget_tables(&self) {
        *lock(&self.progress) = Analysed::default();
        self.compiled.factorisers.clear();
    }

    /// The space for a first search, until the moves are unrolled.
    pub(super) fn interpreted_space(&self) -> Option<Forward<'_>> {
        let is_wanted = || {
            self.model.has_interpreted_moves()
                && self.tuning.begins_blind
                && self.record.begin_level()
        };
        let make = || blind_heuristic(&self.model);
        (self.has_unrolled.get().is_none() && *self.interprets.get_or_init(is_wanted))
            .then(|| Forward::new(self.compiled.interpreted.get_or_init(make), 0, None))
    }

    fn blind_heuristic(&self) -> &MaxHeuristic {
        self.compiled.blind.get_or_init(|| blind_heuristic(self.unrolled_model()))
    }

    pub(super) fn blind_space(&self) -> Forward<'_> {
        let heuristic = self.blind_heuristic();
        self.has_unrolled.get_or_init(|| {
            if self.interprets.get() == Some(&true) {
                self.record.note_failure();
            }
        });
        Forward::new(heuristic, 0, None)
    }

    /// Runs `work` on the best informed space that there is for this start. It derives nothing, and
    /// waits for no lock that a proof may hold.
    pub(super) fn with_space_at_hand<T>(
        &self,
        start: &[u64],
        work: impl FnOnce(Forward<'_>) -> T,
    ) -> T {
        let analysis = self.progress.try_lock().ok().and_then(|known| known.analysis.clone());
        match analysis.and_then(|analysis| analysis.facts_at_hand(start)) {
            Some(facts) => facts.with_space_at_hand(work),
            None => work(self.interpreted_space().unwrap_or_else(|| self.blind_space())),
        }
    }

    pub(super) fn factorisers(&self) -> &Factorisers {
        &self.compiled.factorisers
    }

    pub(super) fn guides(&self) -> &Guides {
        self.compiled.guides.get_or_init(|| Guides::new(&self.model))
    }

    /// A lower bound on the distance of any state, which needs no analysis and no table.
    pub(crate) fn blind_bound(&self) -> impl FnMut(&[u64]) -> u64 {
        let (heuristic, mut scratch) = (self.blind_heuristic(), Default::default());
        move |state| heuristic.estimate(state, &mut scratch)
    }

    /// The canonical form under all object symmetry, for telling solutions apart. No derived fact may
    /// read it. A limit stops the work and never weakens the result, on which a count depends.
    /// Levels of one shape share it, so it must not depend on the model's start, as a heuristic may.
    pub(crate) fn like_parts(&self, watch: &Watch<'_>) -> Result<Option<&CanonicalForm>, Halt> {
        let form = self.compiled.like_parts.get_or_try_init(|| {
            let model = self.unrolled_model();
            let form = ObjectSymmetry::unless_out_of_memory(model, watch)?.and_then(|symmetry| {
                Scope::EVERY_STATE.canonical_form(&symmetry, &model.variables, watch)
            });
            watch.poll().map(|()| form)
        });
        Ok(form?.as_ref())
    }

    /// Whether a search begins with no analysis.
    pub(super) fn is_blind(&self) -> bool {
        self.has_huge_costs || (self.tuning.begins_blind && !self.has_analysed())
    }

    /// The successor generator whose rules are split only as far as unrolling them repays.
    fn light_generator(&self) -> &Arc<SuccessorGenerator> {
        &self.blind_space().task().generator
    }

    pub(crate) fn unrolled_model(&self) -> &Arc<Model> {
        self.compiled.unrolled.get_or_init(|| self.model.unrolled())
    }

    /// The one of the first two successor generators that is at hand.
    pub(crate) fn first_generator(&self) -> &Arc<SuccessorGenerator> {
        self.interpreted_space()
            .map_or_else(|| self.light_generator(), |space| &space.task().generator)
    }

    /// The successor generator for going through a whole space.
    pub(crate) fn generator(&self, watch: &Watch<'_>) -> &SuccessorGenerator {
        let light = self.first_generator();
        let split = self.split.get_or_try_init(|| {
            let may_gain = light.operators.unsplit_size > 0 || self.model.has_interpreted_moves();
            let split = (may_gain && !has_small_space(light))
                .then(|| SuccessorGenerator::within(self.unrolled_model(), Effort::Full, watch));
            watch.poll().map(|()| split)
        });
        // After a stop, the caller notices it at its own first poll.
        split.ok().and_then(Option::as_ref).unwrap_or(light)
    }

    pub(crate) fn has_analysed(&self) -> bool {
        !self.has_huge_costs && lock(&self.progress).analysis.is_some()
    }

    /// Runs a search that skips errors in the rules, and looks for those before and after it. If looking
    /// for them has found the first shortest solution, `of_plan` makes the result instead.
    pub(crate) fn reporting_errors<T>(
        &self,
        start: &[u64],
        watch: &Watch<'_>,
        of_plan: impl FnOnce(Plan) -> T,
        search: impl FnOnce() -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let Some(errors) = &self.errors else { return search() };
        let generator = self.latest_generator();
        let ended = errors.nearby(&self.model, &generator, start, watch)?;
        let result = match ended.filter(|_| self.is_blind()) {
            Some(ended) => {
                watch.tell_techniques(&method::of_search_for_errors(generator.has_costs));
                watch.count_nodes(ended.expanded());
                Ok(of_plan(ended.solve()?))
            }
            None => search(),
        };
        if matches!(result, Err(Halt::Unsolvable(_))) {
            self.rule_out_errors(start, watch)?;
        } else if let Some(error) = [&generator, self.first_generator(), &self.latest_generator()]
            .into_iter()
            .find_map(|it| it.skipped_error())
        {
            watch.tell(Event::Note(&format!(
                "the search took a move for illegal, or the goal for not met, where it raises an error: {error}"
            )));
        }
        result
    }

    /// Notes that a generator has expanded every state that `start` reaches.
    pub(super) fn note_exhausted(
        &self,
        generator: &SuccessorGenerator,
        start: &[u64],
        watch: &Watch<'_>,
    ) {
        if let Some(errors) = self.errors.as_ref().filter(|_| generator.skipped_error().is_none()) {
            errors.note_clear(start, watch);
        }
    }

    /// Fails unless `start` reaches no state in which the rules raise an error.
    pub(crate) fn rule_out_errors(&self, start: &[u64], watch: &Watch<'_>) -> Result<(), Halt> {
        let Some(errors) = &self.errors else { return Ok(()) };
        let search = |most| {
            let analysis = lock(&self.progress).analysis.clone();
            let form = analysis.as_ref().and_then(|known| known.canonical_form.as_ref());
            errors.anywhere(&self.latest_generator(), form, start, most, watch)
        };
        let search_all =
            || self.analysis(f64::INFINITY, start, watch).and_then(|_| search(u64::MAX)).map(drop);
        let result = match search(NODES_FOR_ERRORS * watch.nodes()) {
            Ok(true) => Ok(()),
            Err(halt) if !halt.is(Limit::Memory) => Err(halt),
            _ => search_all(),
        };
        result.map_err(|halt| match halt {
            Halt::Stopped(stopped) => stopped.because(ERRORS_NOT_RULED_OUT).into(),
            other => other,
        })
    }

    /// The successor generator whose rules are split furthest.
    fn latest_generator(&self) -> Arc<SuccessorGenerator> {
        let analysis = lock(&self.progress).analysis.clone();
        Arc::clone(
            analysis.as_ref().map_or_else(|| self.first_generator(), |known| known.generator()),
        )
    }

    /// All that is derived for the scope of this start.
    pub(crate) fn facts(
        &self,
        start: &[u64],
        watch: &Watch<'_>,
    ) -> Result<Arc<DerivedFacts>, Halt> {
        let seconds =
            if self.tuning.begins_blind { self.blind_work.seconds() } else { f64::INFINITY };
        self.facts_after(seconds, start, watch)
    }

    /// The same, with the rules split as far as this much search repays.
    pub(crate) fn facts_after(
        &self,
        seconds: f64,
        start: &[u64],
        watch: &Watch<'_>,
    ) -> Result<Arc<DerivedFacts>, Halt> {
        self.analysis(seconds, start, watch)?.facts(start, self.cache.as_ref(), self.tuning, watch)
    }

    /// Whether every swap of like parts keeps the scope of what is derived for this start.
    pub(crate) fn keeps_all_object_symmetry(
        &self,
        start: &[u64],
        watch: &Watch<'_>,
    ) -> Result<bool, Halt> {
        // Splitting every rule is slow, and most puzzles have no like parts.
        if self.analysis(0.0, start, watch)?.object_symmetry.is_none() {
            return Ok(true);
        }
        let analysis = self.analysis(f64::INFINITY, start, watch)?;
        let facts = analysis.facts(start, self.cache.as_ref(), self.tuning, watch)?;
        let kept = facts.task.canonical_form().map(CanonicalForm::symmetry);
        Ok(kept == analysis.object_symmetry.as_deref())
    }

    /// Whether the search with these facts has earned an analysis whose rules are split further.
    pub(super) fn splits_further(
        &self,
        facts: &DerivedFacts,
        start: &[u64],
        watch: &Watch<'_>,
    ) -> Result<bool, Halt> {
        let unsplit = facts.task.generator.operators.unsplit_size;
        Ok(unsplit > 0
            && self.analysis(facts.work.seconds(), start, watch)?.unsplit_size() < unsplit)
    }

    fn analysis(
        &self,
        seconds: f64,
        start: &[u64],
        watch: &Watch<'_>,
    ) -> Result<Arc<Analysis>, Halt> {
        let mut progress = lock(&self.progress);
        let (light, model) = (self.light_generator(), self.unrolled_model());
        if progress.loaded.is_none() {
            // They are there already, so what does not fit is no reason to stop.
            progress.loaded = watch.book(light.bytes().min(watch.memory_left() / 2)).ok();
        }
        let latest = progress.analysis.as_ref().map_or(light, |known| known.generator());
        let unsplit = latest.operators.unsplit_size;
        let work = if unsplit > 0 { affordable_splitting(seconds, latest, watch) } else { 0 };
        let mut better = None;
        let mut splitting = progress.splitting;
        if work > 2 * splitting {
            splitting = work;
            let generator = SuccessorGenerator::within(model, Effort::Work(work), watch);
            watch.poll()?;
            better =
                (4 * generator.operators.unsplit_size < 3 * unsplit).then(|| Arc::new(generator));
        }
        if let Some(known) = progress.analysis.as_ref().filter(|_| better.is_none()) {
            let known = Arc::clone(known);
            progress.splitting = splitting;
            return Ok(known);
        }
        let generator = better.unwrap_or_else(|| Arc::clone(light));
        let object_symmetry = match &progress.analysis {
            Some(earlier) => earlier.object_symmetry.clone(),
            // Like pieces in the cells of an array need no sorting, and trying all cells is slow.
            None if matching_heuristic(&generator).has_matching() => None,
            None => ObjectSymmetry::new(model, watch).map(Arc::new),
        };
        let analysis = Analysis::new(generator, object_symmetry, start, watch)?;
        progress.splitting = splitting;
        Ok(Arc::clone(progress.analysis.insert(Arc::new(analysis))))
    }
}

/// The work of splitting that this much search repays, and that the limits leave room for.
fn affordable_splitting(seconds: f64, generator: &SuccessorGenerator, watch: &Watch<'_>) -> u64 {
    let seconds = if generator.moves.has_guard_tables() {
        seconds * SHARE_BESIDE_GUARD_TABLES
    } else {
        seconds
    };
    let share_at_risk = generator.operators.share_at_risk;
    let at_risk =
        (SECONDS_AT_RISK + seconds * SHARE_AT_RISK) / share_at_risk / SECONDS_PER_SPLITTING;
    let in_time = watch
        .time_left()
        .map_or(f64::INFINITY, |left| left.as_secs_f64() / 2.0 / SECONDS_PER_SPLITTING);
    let in_memory =
        (watch.memory_left() / (4 * BYTES_PER_OPERATOR)).saturating_mul(Effort::WORK_PER_OPERATOR);
    ((seconds * SPLITTING_PER_SECOND).min(at_risk).min(in_time) as u64)
        .min(in_memory)
        .min(Effort::MOST_WORK)
}

fn has_small_space(generator: &SuccessorGenerator) -> bool {
    let Some(start) = generator.model.start_state() else { return false };
    let mut waiting = vec![start.0];
    let mut seen = HashSet::new();
    for _ in 0..OPERATIONS_OF_SMALL_SPACE / (generator.whole_work + 5000) {
        let Some(state) = waiting.pop() else { return true };
        let add = |_, next: &[u64]| {
            waiting.extend(seen.insert(AnyWords::from(next)).then(|| next.into()))
        };
        let result =
            generator.expand_without_goal(OnError::Report, &state, &mut state.clone(), add);
        // Splitting speeds up no long `while`, and the caller must get to look at its limits.
        if generator.is_slow()
            || (result.is_err() && generator.model.moves.iter().any(Rule::has_while))
        {
            return true;
        }
    }
    false
}
