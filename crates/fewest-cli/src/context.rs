//! What the process contributes to a run: its memory, cores, cache folder and signals.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;
use std::{env, thread};

use etcetera::BaseStrategy;
use fewest::tiles::{TileSolver, Tiles};
use fewest::{Cache, Cancel, Error, Limits};

use crate::arguments::{Common, units};
use crate::exit::tell;
use crate::output::Output;
use crate::progress::Progress;
use crate::system::{address_space, memory, signals};

pub(crate) struct Context {
    pub(crate) limits: Limits,
    pub(crate) cache: Option<Cache>,
    pub(crate) json: bool,
    pub(crate) progress: Arc<Progress>,
    cancel: Cancel,
    began: Option<Instant>,
}

impl Context {
    pub(crate) fn new(options: &Common) -> Result<Self, Error> {
        address_space::economise();
        let limits = machine_limits(options.threads, options.memory_limit);
        let cancel = signals::cancel_on_signal();
        let progress = Arc::new(Progress::new(options.stats));
        let observer = Arc::clone(&progress);
        let mut limits = limits
            .with_max_moves(options.max_moves.unwrap_or(u64::MAX))
            .with_cancel(cancel.clone())
            .with_observer(move |event| observer.observe(event));
        if let Some(time) = options.time_limit {
            limits = limits.with_time(time);
        }
        let cache = if options.no_cache { None } else { user_cache()? };
        let began = options.stats.then(Instant::now);
        Ok(Self { limits, cache, json: options.json, progress, cancel, began })
    }

    pub(crate) fn output(&self) -> Output<'_> {
        Output::new(&self.progress, &self.cancel)
    }

    /// A solver that keeps its tables in the cache, for the commands that ask for no report.
    pub(crate) fn tile_solver(&self, puzzle: Tiles) -> TileSolver {
        match &self.cache {
            Some(cache) => TileSolver::new(puzzle).with_cache(cache.clone()),
            None => TileSolver::new(puzzle),
        }
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Clears the progress bar, and prints the figures that `--stats` asked for.
    pub(crate) fn finish(&self) {
        self.progress.clear();
        let Some(began) = self.began else { return };
        tell(format_args!("nodes: {}", self.limits.nodes()));
        tell(format_args!("time: {:.3} s", began.elapsed().as_secs_f64()));
        tell(format_args!("threads: {}", self.limits.threads()));
        tell(format_args!("tables: {}", self.progress.tables()));
        for method in self.progress.methods() {
            tell(format_args!("method: {method}"));
        }
    }
}

/// Limits on threads and memory: those given, or by default all cores and most of the free memory.
pub fn machine_limits(threads: Option<NonZeroUsize>, memory: Option<u64>) -> Limits {
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    let allowance = memory::allowance(memory, threads);
    Limits::new().with_threads(allowance.threads).with_memory(allowance.bytes)
}

/// The cache that the environment asks for, unless there is no folder for one.
pub fn user_cache() -> Result<Option<Cache>, Error> {
    let cache = cache_folder().map(Cache::new);
    let Some(limit) = env::var_os("FEWEST_CACHE_LIMIT").filter(|limit| !limit.is_empty()) else {
        return Ok(cache);
    };
    let limit = units::size(limit.to_string_lossy().trim())
        .map_err(|fault| Error::input(format!("FEWEST_CACHE_LIMIT: {fault}")))?;
    Ok(cache.map(|cache| cache.with_limit(limit)))
}

/// Where tables are kept: `FEWEST_CACHE_DIR`, or else `fewest` in the user's cache folder.
fn cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("FEWEST_CACHE_DIR").filter(|folder| !folder.is_empty());
    let usual =
        || Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("fewest"));
    chosen.map(PathBuf::from).or_else(usual)
}
