//! Searches the pieces of a proof that is coordinated elsewhere.
//!
//! The ordinary solver runs on a thread of its own, and waits inside its iteration for each next
//! piece. So all that it has prepared for a bound stays at hand, whatever that is.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::piece::ProofId;
use super::{Piece, PieceResult};
use crate::request::Position;
use crate::request::checkpoint::KeptProof;
use crate::runtime::{Watch, lock};
use crate::search::deepening::{Findings, Prefix, ProofLog, Wanted, WorkUnit};
use crate::{Cancel, Error, Limit, Limits, Outcome};

const BETWEEN_POLLS: Duration = Duration::from_millis(20);
/// As much as a main thread has, on which the solver usually runs.
const STACK_BYTES: usize = 8 << 20;

/// Searches [`Piece`]s of one proof. See [`Coordinator`](super::Coordinator) for an example.
///
/// It uses its session's tables, and keeps what it has prepared for a bound from piece to piece.
pub struct Worker {
    proof: Arc<KeptProof>,
    proof_id: ProofId,
    search: Option<RunningSearch>,
}

impl Worker {
    pub(super) fn new(proof: KeptProof) -> Self {
        Self { proof_id: ProofId::new(proof.key), proof: Arc::new(proof), search: None }
    }

    /// Searches a piece for a fraction of a second, after loading or building the tables that the
    /// proof has earned. A limit only makes the result smaller. Give the same limits each time.
    ///
    /// It refuses a piece of another puzzle, start or version.
    pub fn search(&mut self, piece: &Piece, limits: &Limits) -> Result<PieceResult, Error> {
        self.proof_id.admit(&piece.proof_id, "piece")?;
        let began = Instant::now();
        let search = match self.search.take() {
            Some(search) => search,
            None => RunningSearch::start(Arc::clone(&self.proof), limits)?,
        };
        let nodes_before = search.limits.nodes();
        let unit =
            WorkUnit { known: piece.known.clone(), span: piece.span.clone(), time: piece.time };
        let Reply { findings, cuts, is_stuck, is_last } = search.run(unit, limits)?;
        let nodes = search.limits.nodes() - nodes_before;
        self.search = (!is_last && !search.cancel.is_cancelled()).then_some(search);
        let (proof_id, number) = (self.proof_id.clone(), piece.number);
        Ok(PieceResult { proof_id, number, findings, cuts, is_stuck, nodes, time: began.elapsed() })
    }
}

/// What the search says after a work unit.
#[derive(Default)]
struct Reply {
    findings: Findings,
    cuts: Vec<Prefix>,
    is_stuck: bool,
    /// The search has ended, and takes no more work units.
    is_last: bool,
}

/// The search's end of its connection with the worker. `None` in place of a work unit dismisses it.
struct Channel {
    units: Mutex<Receiver<Option<WorkUnit>>>,
    replies: Sender<Result<Reply, Error>>,
}

impl Channel {
    fn receive(&self) -> Option<WorkUnit> {
        lock(&self.units).recv().ok()?
    }

    fn send(&self, reply: Result<Reply, Error>) {
        // A worker that has gone has no use for it.
        let _ = self.replies.send(reply);
    }
}

struct RunningSearch {
    units: Sender<Option<WorkUnit>>,
    /// In a mutex only so that a worker may be shared between threads.
    replies: Mutex<Receiver<Result<Reply, Error>>>,
    limits: Limits,
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl RunningSearch {
    fn start(proof: Arc<KeptProof>, limits: &Limits) -> Result<Self, Error> {
        let cancel = Cancel::new();
        let limits = limits.clone().with_cancel(cancel.clone()).for_proofs_only();
        let (units, units_received) = mpsc::channel();
        let (replies_sent, replies) = mpsc::channel();
        let channel = Arc::new(Channel { units: units_received.into(), replies: replies_sent });
        let own_limits = limits.clone();
        let thread = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || channel.send(run_units(&proof, Arc::clone(&channel), &own_limits)))
            .map_err(|error| Error::internal(&format!("cannot start a thread: {error}")))?;
        Ok(Self { units, replies: replies.into(), limits, cancel, thread: Some(thread) })
    }

    fn run(&self, unit: WorkUnit, limits: &Limits) -> Result<Reply, Error> {
        let ended = || Error::internal("a worker's search ended without a word");
        self.units.send(Some(unit)).map_err(|_| ended())?;
        let watch = Watch::start(limits);
        loop {
            if watch.poll().is_err() {
                self.cancel.cancel();
            }
            match lock(&self.replies).recv_timeout(BETWEEN_POLLS) {
                Ok(reply) => return reply,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(ended()),
            }
        }
    }
}

impl Drop for RunningSearch {
    fn drop(&mut self) {
        self.cancel.cancel();
        let _ = self.units.send(None);
        if let Some(thread) = self.thread.take() {
            // A panic has already been reported as an error.
            let _ = thread.join();
        }
    }
}

/// Runs the work units that come down the channel, until it closes or the search ends.
fn run_units(proof: &KeptProof, channel: Arc<Channel>, limits: &Limits) -> Result<Reply, Error> {
    let Some(first) = next_unit(&proof.start, &channel) else { return Ok(Reply::default()) };
    let start = proof.start.clone();
    let work_source = move |findings: Findings, cuts: Vec<Prefix>| {
        let store = |numbers: &[u32]| start.0.store_prefix(numbers);
        let cuts = cuts.iter().map(|cut| store(cut)).collect::<Result<_, _>>();
        let reply = |findings| Ok(Reply { findings, cuts: cuts?, ..Reply::default() });
        channel.send(findings.renumbered(store).and_then(reply));
        next_unit(&start, &channel)
    };
    let log = ProofLog::under(Box::new(work_source), first);
    let answer = proof.search(Wanted::First, &log, limits);
    let findings = proof.findings_after(&answer, &log)?;
    let may_go_on = matches!(&answer, Ok(Outcome::Stopped(stopped))
            if matches!(stopped.reason(), Limit::Time | Limit::Interrupt));
    let is_stuck = !may_go_on && !findings.is_complete();
    Ok(Reply { findings, is_stuck, is_last: true, ..Reply::default() })
}

/// Waits for a work unit, and gives it in the proof log's numbering. A bad one is answered with its
/// error.
fn next_unit(start: &Position, channel: &Channel) -> Option<WorkUnit> {
    loop {
        match channel.receive()?.renumbered(|indexes| start.0.load_prefix(indexes)) {
            Ok(unit) => return Some(unit),
            Err(error) => channel.send(Err(error)),
        }
    }
}
