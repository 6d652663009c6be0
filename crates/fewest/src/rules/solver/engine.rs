//! Decides how much is derived, and keeps it for the next start.
//!
//! Search begins blind, because most puzzles are over before anything could be derived. Once the
//! blind searches of a batch have cost about what an analysis will, the model is analysed. What holds
//! only for one inventory of pieces is kept in a study of its own.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::graph::GraphSearch;
use super::study::Study;
use super::tuning::Tuning;
use crate::Cache;
use crate::outcome::Halt;
use crate::rules::cases::{Alternative, Effort, goal_alternatives};
use crate::rules::derive::Basis;
use crate::rules::derive::interchange::Interchange;
use crate::rules::derive::pieces::{Inventory, Layout, Pieces, layouts};
use crate::rules::machine::Machine;
use crate::rules::model::{Model, Rule};
use crate::runtime::{Watch, lock};

/// About what an analysis takes: at least, for each operation, and for each that is yet to be split.
const LEAST_SECONDS: f64 = 5e-4;
const SECONDS_PER_OPERATION: f64 = 3e-7;
const SECONDS_PER_UNSPLIT_OPERATION: f64 = 1.5e-6;
/// Starts with more inventories than this make the solver forget the one that it used longest ago.
const MOST_STUDIES: usize = 8;

pub(super) struct Engine {
    model: Arc<Model>,
    cache: Option<Cache>,
    tuning: Tuning,
    blind: OnceLock<Arc<Study>>,
    blind_nanoseconds: AtomicU64,
    analysis: OnceLock<Analysis>,
    /// The one that was used last comes last.
    studies: Mutex<Vec<(Key, Arc<Study>)>>,
}

/// What holds for every start.
struct Analysis {
    machine: Arc<Machine>,
    goals: Arc<[Alternative]>,
    layouts: Vec<Arc<Layout>>,
    interchange: Option<Arc<Interchange>>,
}

/// The place of the first layout that fits a start, and the start's inventory in it.
type Key = Option<(usize, Inventory)>;

impl Engine {
    pub(super) fn new(model: &Arc<Model>, cache: Option<Cache>, tuning: Tuning) -> Self {
        Self {
            model: Arc::clone(model),
            cache,
            tuning,
            blind: OnceLock::new(),
            blind_nanoseconds: AtomicU64::new(0),
            analysis: OnceLock::new(),
            studies: Mutex::default(),
        }
    }

    fn blind(&self) -> &Arc<Study> {
        self.blind.get_or_init(|| Arc::new(Study::blind(Machine::new(&self.model, Effort::Light))))
    }

    /// The machine with every rule split as far as it goes.
    pub(super) fn machine(&self) -> &Machine {
        let light = &self.blind().basis.machine;
        if light.cases.unsplit_size == 0 { light } else { &self.analysis().machine }
    }

    fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| {
            let light = &self.blind().basis.machine;
            let machine = match light.cases.unsplit_size {
                0 => Arc::clone(light),
                _ => Arc::new(Machine::new(&self.model, Effort::Full)),
            };
            Analysis {
                goals: goal_alternatives(&self.model).into(),
                layouts: layouts(&self.model.variables, &machine.cases.list),
                interchange: Interchange::new(&self.model).map(Arc::new),
                machine,
            }
        })
    }

    pub(super) fn has_analysed(&self) -> bool {
        self.analysis.get().is_some()
    }

    /// Runs `search` blind, while that is still cheaper than an analysis. Gives none once it is not.
    pub(super) fn try_blind<'a>(
        &'a self,
        search: impl FnOnce(&'a Study) -> Result<GraphSearch<'a>, Halt>,
    ) -> Result<Option<GraphSearch<'a>>, Halt> {
        if !self.tuning.begins_blind || self.has_analysed() {
            return Ok(None);
        }
        let study = self.blind();
        let operations: usize = self.model.moves.iter().map(Rule::size).sum();
        let price = LEAST_SECONDS
            + operations as f64 * SECONDS_PER_OPERATION
            + study.basis.machine.cases.unsplit_size as f64 * SECONDS_PER_UNSPLIT_OPERATION;
        let mut search = search(study)?;
        while self.blind_nanoseconds.load(Relaxed) as f64 / 1e9 < price {
            let before = search.seconds;
            let advanced = search.advance(&study.bounds, 0);
            self.blind_nanoseconds.fetch_add(((search.seconds - before) * 1e9) as u64, Relaxed);
            if !matches!(advanced, Ok(false)) {
                search.tell_method(&study.bounds);
            }
            if advanced? {
                return Ok(Some(search));
            }
        }
        Ok(None)
    }

    /// All that is derived for starts like this one.
    pub(super) fn study(&self, start: &[u64], watch: &Watch<'_>) -> Result<Arc<Study>, Halt> {
        let Analysis { machine, goals, layouts, interchange } = self.analysis();
        let key = layouts
            .iter()
            .enumerate()
            .find_map(|(place, layout)| Some((place, layout.inventory(start)?)));
        let mut studies = lock(&self.studies);
        if let Some(place) = studies.iter().rposition(|(known, _)| *known == key) {
            studies[place..].rotate_left(1);
            return Ok(Arc::clone(&studies[studies.len() - 1].1));
        }
        let pieces = key.as_ref().and_then(|(place, _)| {
            Pieces::new(&layouts[*place], &machine.cases.list, goals, start)
        });
        let basis = Basis { machine: Arc::clone(machine), goals: Arc::clone(goals), pieces };
        if studies.len() == MOST_STUDIES {
            studies.remove(0);
        }
        let study = Arc::new(Study::derived(
            basis,
            interchange.clone(),
            start,
            self.cache.clone(),
            self.tuning,
        ));
        study.force(start, watch)?;
        studies.push((key, Arc::clone(&study)));
        Ok(study)
    }
}
