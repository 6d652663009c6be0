//! What the process contributes to a run: its memory, cores, cache folder and signals.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;
use std::{env, thread};

use etcetera::BaseStrategy;
use fewest::tiles::{TileSolver, Tiles};
use fewest::{Cache, Cancel, Limits};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::arguments::Common;
use crate::exit::tell;
use crate::output::Output;
use crate::progress::Progress;
use crate::system::signals;

/// What the program, its buffers and each thread take besides searches and tables.
const OWN_BYTES: u64 = 6_000_000;
const BYTES_PER_THREAD: u64 = 1_000_000;
/// The allocator keeps some of what a search has freed.
const BOOKABLE_SHARE: f64 = 0.92;
const DEFAULT_MEMORY_SHARE: f64 = 0.7;

pub(crate) struct Context {
    pub(crate) limits: Limits,
    pub(crate) cache: Option<Cache>,
    pub(crate) json: bool,
    pub(crate) progress: Arc<Progress>,
    cancel: Cancel,
    began: Option<Instant>,
}

impl Context {
    pub(crate) fn new(options: &Common) -> Self {
        let cancel = signals::cancel_on_signal();
        let progress = Arc::new(Progress::new(options.stats));
        let threads =
            options.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
        let memory = options.memory_limit.unwrap_or_else(default_memory);
        // Under a tight limit, threads give way before the search does.
        let threads =
            threads.min((memory / 8 / BYTES_PER_THREAD).try_into().unwrap_or(usize::MAX)).max(1);
        let bookable = memory.saturating_sub(OWN_BYTES + threads as u64 * BYTES_PER_THREAD) as f64
            * BOOKABLE_SHARE;
        let observer = Arc::clone(&progress);
        let mut limits = Limits::new()
            .with_threads(threads)
            .with_memory(bookable as u64)
            .with_max_moves(options.max_moves.unwrap_or(u64::MAX))
            .with_cancel(cancel.clone())
            .with_observer(move |event| observer.observe(event));
        if let Some(time) = options.time_limit {
            limits = limits.with_time(time);
        }
        let cache = if options.no_cache { None } else { cache_folder().map(Cache::new) };
        let began = options.stats.then(Instant::now);
        Self { limits, cache, json: options.json, progress, cancel, began }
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
        if let Some(began) = self.began {
            let (nodes, seconds, threads) =
                (self.limits.nodes(), began.elapsed().as_secs_f64(), self.limits.threads());
            tell(format_args!(
                "nodes: {nodes}\ntime: {seconds:.3} s\nthreads: {threads}\ntables: {}",
                self.progress.tables()
            ));
        }
    }
}

fn cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("FEWEST_CACHE_DIR").filter(|folder| !folder.is_empty());
    let usual =
        || Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("fewest"));
    chosen.map(PathBuf::from).or_else(usual)
}

/// A share of the memory that is available, or of the process's own control group if that is less.
fn default_memory() -> u64 {
    const IF_UNKNOWN: u64 = 2_000_000_000;
    let Ok(mut system) = System::new() else { return IF_UNKNOWN };
    system.refresh_memory();
    let of_group = sysinfo::get_current_pid().ok().and_then(|process| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), false, nothing);
        system.process(process)?.cgroup_limits()
    });
    let available =
        Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(IF_UNKNOWN);
    let usable = of_group
        .map_or(available, |group| available.min(group.total_memory.saturating_sub(group.rss)));
    (usable as f64 * DEFAULT_MEMORY_SHARE) as u64
}
