//! Keeps the findings of a proof whose pieces are searched elsewhere.
//!
//! It has no tables and never sees the search tree. Workers say where to cut, and any cut is sound,
//! because only what a result reports as searched ever counts as searched.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};
use std::time::Duration;

use super::piece::ProofId;
use super::{Piece, PieceResult};
use crate::request::checkpoint::{Checkpoint, KeptProof, Subject};
use crate::request::context::RequestContext;
use crate::request::instance::Instance;
use crate::request::label::LevelLabel;
use crate::request::question::{Aim, Extent};
use crate::request::solve::finish;
use crate::request::{Report, Request, SolveRequest};
use crate::runtime::Watch;
use crate::search::deepening::{Findings, Mark, Span};
use crate::{Argument, Error, Hint, Limits, Naming};

/// How long a worker searches one piece: long enough to hide the cost of sending it, and short
/// enough that others never wait long for its rest.
const PIECE_TIME: Duration = Duration::from_millis(250);
/// With more pieces out than this the time grows, so that results do not swamp the coordinator.
const FEW_PIECES: u32 = 125;
const MOST_TIME: Duration = Duration::from_secs(2);
/// So many cuts serve again under the next bound, so that all workers can begin it at once.
const LASTING_CUTS: usize = 256;
const MOST_JOINED: usize = 64;

/// Hands out the pieces of one proof in order, and takes their results in any order. Its report is
/// the one that a single machine would give. How pieces travel is up to the caller.
///
/// ```
/// use fewest::Limits;
/// use fewest::request::{PuzzleSpec, Session, Setup, SolveRequest, Status};
///
/// let spec: PuzzleSpec =
///     serde_json::from_str(r#"{"puzzle": "tiles", "start": "8 6 7/2 5 4/3 0 1"}"#)?;
/// let limits = Limits::new();
/// let here = Session::open(spec.clone(), Setup::new())?;
/// let mut coordinator = here.coordinator(None, &SolveRequest::default(), &limits)?;
/// let mut worker = Session::open(spec, Setup::new())?.worker(None)?;
/// let report = loop {
///     if let Some(report) = coordinator.report()? {
///         break report;
///     }
///     if let Some(piece) = coordinator.take() {
///         coordinator.record(worker.search(&piece, &limits)?)?;
///     }
/// };
/// assert_eq!(report.status, Status::Solved);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Coordinator {
    proof: KeptProof,
    label: Option<LevelLabel>,
    pub(in crate::request) piece_time: Duration,
    proof_id: ProofId,
    options: SolveRequest,
    limits: Limits,
    naming: Naming,
    checkpoint: Checkpoint,
    findings: Findings,
    /// The pieces of this bound that are out, with their numbers.
    lent: Vec<(u64, Span)>,
    pieces_made: u64,
    cuts: BTreeSet<Mark>,
    lasting_cuts: Vec<Mark>,
    /// How many stretches between cuts make one piece.
    joined: usize,
    /// The rest cannot be done by workers.
    is_stuck: bool,
}

impl Coordinator {
    pub(super) fn new(
        instance: Instance,
        options: &SolveRequest,
        context: RequestContext<'_>,
    ) -> Result<Self, Error> {
        let proof = instance.kept_proof(instance.start.required()?)?;
        if options.aim == Aim::Quick || options.explain {
            let argument = if options.explain { Argument::Explain } else { Argument::Quick };
            return Err(Error::usage(Hint::new("{} has no proof to share out", [argument])));
        }
        if options.after.is_some() {
            let hint = "workers know only a start, so give the position in place of {}";
            return Err(Error::usage(Hint::new(hint, [Argument::After])));
        }
        let checkpoint = Checkpoint::open(options, Subject::Start(proof.key), context.limits)?;
        // The report meets the same stop again, and tells it.
        let findings = proof.findings(&checkpoint, context.limits).ok();
        Ok(Self {
            proof_id: ProofId::new(proof.key),
            is_stuck: findings.is_none() || !proof.start.0.can_resume(),
            proof,
            label: instance.label,
            piece_time: PIECE_TIME,
            options: options.clone(),
            limits: context.limits.started(),
            naming: context.naming,
            checkpoint,
            findings: findings.unwrap_or_default(),
            lent: Vec::new(),
            pieces_made: 0,
            cuts: BTreeSet::new(),
            lasting_cuts: Vec::new(),
            joined: 1,
        })
    }

    /// No solution is shorter than this.
    pub fn lower_bound(&self) -> u64 {
        self.findings.bound
    }

    /// The earliest piece that is neither searched nor out, or none until another result comes.
    ///
    /// Until a result has said where to cut, everyone gets the same piece. So all workers make
    /// their tables at the same time.
    pub fn take(&mut self) -> Option<Piece> {
        let mut taken = self.findings.searched.clone();
        taken.extend(self.lent.iter().map(|(_, span)| span.clone()));
        let Some(mut span) = taken.complement().into_iter().next().filter(|_| !self.is_settled())
        else {
            self.joined = 1;
            return None;
        };
        if let Some(cut) = self.cuts.range((Excluded(&span.from), Unbounded)).nth(self.joined - 1) {
            span.to = span.to.min(cut.clone());
        }
        self.pieces_made += 1;
        if !self.lasting_cuts.is_empty() {
            self.lent.push((self.pieces_made, span.clone()));
        }
        let time =
            (self.piece_time * FEW_PIECES.max(self.lent.len() as u32) / FEW_PIECES).min(MOST_TIME);
        let (proof_id, known) = (self.proof_id.clone(), self.findings.summary());
        Some(Piece { proof_id, number: self.pieces_made, known, span, time })
    }

    /// Opens a piece again whose result will not come.
    pub fn release(&mut self, piece: &Piece) {
        if piece.proof_id == self.proof_id {
            self.lent.retain(|(number, _)| *number != piece.number);
        }
    }

    /// Enters what a worker has proved, and opens the rest of its piece again. A result that comes
    /// late or twice does no harm. One of another puzzle, start or version is refused.
    pub fn record(&mut self, result: PieceResult) -> Result<(), Error> {
        self.proof_id.admit(&result.proof_id, "result")?;
        let bound = self.findings.bound;
        if let Some(index) = self.lent.iter().position(|(number, _)| *number == result.number) {
            self.lent.remove(index);
            self.adjust_size(&result);
        }
        self.is_stuck |= result.is_stuck;
        self.findings.merge(result.findings);
        if self.findings.bound > bound {
            self.lent.clear();
            self.cuts = self.lasting_cuts.iter().cloned().collect();
            self.joined = 1;
        }
        self.add_cuts(result.cuts.into_iter().map(Mark::Before).collect());
        Ok(())
    }

    /// The report, once the proof is finished or a limit is reached. Call it often, because it also
    /// saves the checkpoint and tells the observer of progress.
    ///
    /// It does on this machine whatever workers cannot do, such as a proof for Hanoi or the counting
    /// of solutions, and then takes as long as that does.
    pub fn report(&mut self) -> Result<Option<Report>, Error> {
        self.enter_findings();
        let watch = Watch::start(&self.limits);
        if !self.is_settled() && watch.prove(self.findings.bound).and(watch.poll()).is_ok() {
            watch.tell_searching(0.0);
            self.checkpoint.save_if_due(&self.limits);
            return Ok(None);
        }
        let request = Request::Solve(self.options.clone());
        let context = RequestContext {
            request: &request,
            limits: &self.limits,
            naming: self.naming,
            wants_method: false,
            checkpoint: None,
        };
        let report = finish(&self.proof, &self.checkpoint, &self.options, context)?;
        Ok(Some(self.label.iter().fold(report, |report, label| label.apply(report))))
    }

    fn is_settled(&self) -> bool {
        let is_enough =
            self.options.extent == Extent::Length && !self.proof.start.0.units().has_costs;
        self.is_stuck || self.findings.is_complete() || (is_enough && self.findings.has_distance())
    }

    fn enter_findings(&self) {
        self.checkpoint.enter(self.proof.key, self.findings.clone(), &self.limits);
    }

    fn adjust_size(&mut self, result: &PieceResult) {
        if !result.cuts.is_empty() {
            self.joined = self.joined.div_ceil(2);
        } else if result.time < self.piece_time / 4 {
            self.joined = (2 * self.joined).min(MOST_JOINED);
        }
    }

    fn add_cuts(&mut self, cuts: Vec<Mark>) {
        let room = LASTING_CUTS - self.lasting_cuts.len();
        self.lasting_cuts.extend(cuts.iter().take(room).cloned());
        self.cuts.extend(cuts);
        if let Some(open) = self.findings.searched.complement().iter().next() {
            self.cuts = self.cuts.split_off(&open.from);
        }
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        self.enter_findings();
        // The observer is told of a failure.
        let _ = self.checkpoint.save(&self.limits);
    }
}
