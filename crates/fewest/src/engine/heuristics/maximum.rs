//! The maximum of several admissible heuristics, which is what every proof reads.

use std::sync::Arc;

use super::matching::MatchingHeuristic;
use super::{Batch, Edge, Guarantee, Heuristics, IncrementalHeuristic, NEVER, Scratch, of_kind};
use crate::Error;
use crate::engine::Task;
use crate::rank::AnyWords;
use crate::runtime::Phrase;

pub(crate) struct MaxHeuristic {
    task: Arc<Task>,
    components: Heuristics,
    /// The components that estimate a successor from its parent, those without tables first.
    incremental: Vec<Arc<dyn IncrementalHeuristic>>,
    /// The others, which have to see each state itself.
    direct: Heuristics,
    /// One for each technique.
    phrases: Vec<Phrase>,
}

/// The buffers of one thread.
#[derive(Default)]
pub(crate) struct EvaluationContext {
    pub(crate) scratch: Scratch,
    edges: Vec<Edge>,
    memo: Vec<u16>,
    estimates: Vec<u64>,
    maxima: Vec<u64>,
}

impl MaxHeuristic {
    /// The components must be derived from `task`. It leaves out any that is not admissible.
    pub(crate) fn new(task: &Arc<Task>, mut components: Heuristics) -> Self {
        components.retain(|component| component.guarantee() >= Guarantee::Admissible);
        let (mut incremental, mut direct) = (Vec::new(), Vec::new());
        for component in &components {
            match Arc::clone(component).incremental() {
                Some(component) => incremental.push(component),
                None => direct.push(Arc::clone(component)),
            }
        }
        incremental.sort_by_key(|component| component.table_lookups() > 0);
        let mut phrases = Vec::from_iter(components.iter().map(|one| one.phrase(&components)));
        phrases.sort_by_key(|phrase| phrase.techniques[0]);
        phrases.dedup_by_key(|phrase| phrase.techniques[0]);
        Self { task: Arc::clone(task), components, incremental, direct, phrases }
    }

    /// The one for the same task that has no components.
    pub(crate) fn emptied(&self) -> Self {
        Self::new(&self.task, Vec::new())
    }

    pub(crate) fn task(&self) -> &Task {
        &self.task
    }

    pub(crate) fn phrases(&self) -> &[Phrase] {
        &self.phrases
    }

    pub(crate) fn components(&self) -> &Heuristics {
        &self.components
    }

    pub(crate) fn has_matching(&self) -> bool {
        of_kind::<MatchingHeuristic>(&self.components).next().is_some()
    }

    pub(crate) fn incremental(&self) -> &[Arc<dyn IncrementalHeuristic>] {
        &self.incremental
    }

    #[inline]
    pub(crate) fn estimate(&self, state: &[u64], scratch: &mut Scratch) -> u64 {
        maximum(&self.components, 0, state, scratch)
    }

    /// Fails if an estimate along a shortest solution, given as indexes of rules, exceeds what is left.
    pub(crate) fn check_along(&self, start: &[u64], plan: &[usize]) -> Result<(), Error> {
        let generator = &self.task.generator;
        let mut left = generator.model.cost_of(plan);
        let (mut state, mut scratch) = (AnyWords::from(start), Scratch::default());
        for &rule in plan {
            if self.estimate(&state, &mut scratch) > left {
                return Err(Error::internal("an estimate exceeds the distance left"));
            }
            generator.play(rule, &state.clone(), &mut state);
            left -= generator.model.moves[rule].cost;
        }
        Ok(())
    }

    /// The maximum of the components that are not incremental.
    #[inline]
    pub(crate) fn estimate_directly(&self, state: &[u64], scratch: &mut Scratch) -> u64 {
        maximum(&self.direct, 0, state, scratch)
    }

    /// The estimates of `successors`, which these operators make of `parent`. A successor may be given
    /// in canonical form, which is as far from a goal.
    #[inline]
    pub(crate) fn estimate_successors<'c>(
        &self,
        parent: &[u64],
        operators: impl ExactSizeIterator<Item = u32>,
        successors: &[u64],
        context: &'c mut EvaluationContext,
    ) -> &'c [u64] {
        context.maxima.clear();
        context.maxima.resize(operators.len(), 0);
        if !self.incremental.is_empty() {
            context.edges.clear();
            context.edges.extend(operators.map(|operator| Edge { parent: 0, operator }));
            self.raise_incrementally(parent, context);
        }
        if !self.direct.is_empty() {
            for (most, state) in context.maxima.iter_mut().zip(successors.chunks(parent.len())) {
                *most = maximum(&self.direct, *most, state, &mut context.scratch);
            }
        }
        &context.maxima
    }

    fn raise_incrementally(&self, parent: &[u64], context: &mut EvaluationContext) {
        let EvaluationContext { scratch, edges, memo, estimates, maxima } = context;
        estimates.resize(edges.len(), 0);
        for component in &self.incremental {
            memo.clear();
            if component.write_memo(parent, memo, scratch) {
                let batch = Batch { states: parent, memos: memo, edges };
                component.estimate_batch(batch, estimates, scratch);
                for (most, &estimate) in maxima.iter_mut().zip(&*estimates) {
                    *most = estimate.max(*most);
                }
            }
        }
    }
}

#[inline(always)]
fn maximum(components: &Heuristics, mut most: u64, state: &[u64], scratch: &mut Scratch) -> u64 {
    for component in components {
        if most == NEVER {
            break;
        }
        most = most.max(component.estimate(state, scratch));
    }
    most
}
