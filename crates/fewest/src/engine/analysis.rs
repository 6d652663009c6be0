//! What holds for every start of a puzzle whose rules are split to some degree, and the facts for each
//! scope that a start has had.

use std::sync::{Arc, Mutex};

use super::compile::successors::SuccessorGenerator;
use super::facts::DerivedFacts;
use super::method::Refusal;
use super::scope::{CanonicalForm, Scope};
use super::symmetry::objects::ObjectSymmetry;
use super::task::TaskFamily;
use super::tuning::Tuning;
use crate::Cache;
use crate::outcome::Halt;
use crate::runtime::{Watch, lock};

/// Starts with more scopes than this make the solver forget the one that it used longest ago.
const MOST_SCOPES: usize = 8;

pub(super) struct Analysis {
    general: TaskFamily,
    narrowed: Option<TaskFamily>,
    pub(super) object_symmetry: Option<Arc<ObjectSymmetry>>,
    /// Under all of that symmetry, for the search for errors, which reads no derived fact.
    pub(super) canonical_form: Option<CanonicalForm>,
    /// Those that were used last come last.
    facts: Mutex<Vec<Arc<DerivedFacts>>>,
}

impl Analysis {
    /// `start` is one that is to be solved.
    pub(super) fn new(
        generator: Arc<SuccessorGenerator>,
        object_symmetry: Option<Arc<ObjectSymmetry>>,
        start: &[u64],
        watch: &Watch<'_>,
    ) -> Result<Self, Halt> {
        watch.poll()?;
        let general = TaskFamily::general(generator, watch);
        let narrowed = general.narrowed(start, watch);
        let model = &general.generator.model;
        let canonical_form =
            (object_symmetry.as_ref().filter(|_| model.can_fail())).and_then(|symmetry| {
                Scope::EVERY_STATE.canonical_form(symmetry, &model.variables, watch)
            });
        watch.poll()?;
        Ok(Self { general, narrowed, object_symmetry, canonical_form, facts: Mutex::default() })
    }

    pub(super) fn generator(&self) -> &Arc<SuccessorGenerator> {
        &self.general.generator
    }

    pub(super) fn unsplit_size(&self) -> usize {
        self.general.generator.operators.unsplit_size
    }

    fn family(&self, start: &[u64]) -> &TaskFamily {
        self.narrowed.as_ref().filter(|narrowed| narrowed.contains(start)).unwrap_or(&self.general)
    }

    /// What has been derived for the scope of this start, unless some facts are being derived now.
    pub(super) fn facts_at_hand(&self, start: &[u64]) -> Option<Arc<DerivedFacts>> {
        let scope = self.family(start).scope_of(start);
        self.facts.try_lock().ok()?.iter().rfind(|facts| *facts.task.scope() == scope).cloned()
    }

    /// All that is derived for the scope of this start.
    pub(super) fn facts(
        &self,
        start: &[u64],
        cache: Option<&Cache>,
        tuning: Tuning,
        watch: &Watch<'_>,
    ) -> Result<Arc<DerivedFacts>, Halt> {
        let family = self.family(start);
        let scope = family.scope_of(start);
        let mut known = lock(&self.facts);
        if let Some(index) = known.iter().rposition(|facts| *facts.task.scope() == scope) {
            known[index..].rotate_left(1);
            return Ok(Arc::clone(&known[known.len() - 1]));
        }
        watch.poll()?;
        if known.len() == MOST_SCOPES {
            known.remove(0);
        }
        let task = family.task(scope, start, self.object_symmetry.as_deref(), watch);
        let is_refused = self.object_symmetry.is_some() && task.canonical_form().is_none();
        let facts = Arc::new(DerivedFacts::new(task, start, cache.cloned(), tuning, watch)?);
        let reason = is_refused
            .then_some("they differ in their pieces or in the values that they can reach");
        facts.refusals.note(Refusal::OBJECT_SYMMETRY, reason);
        known.push(Arc::clone(&facts));
        Ok(facts)
    }
}
