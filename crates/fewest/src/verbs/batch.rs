//! Answers many starts on all threads, and hands the answers over in input order.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use crate::runtime::lock;
use crate::{Answer, Limit, Limits, Outcome};

/// A thread takes about this much work at a time: enough to hide the locking when starts are
/// easy, and a single start when they are hard.
const TURN: Duration = Duration::from_micros(500);
const MOST_JOBS_PER_TURN: usize = 256;
/// How many finished turns may wait behind a slow one. This keeps memory flat.
const MOST_WAITING_TURNS: usize = 64;

/// Runs `work` on each job, on up to [`Limits::threads`] threads, and gives the answers to
/// `deliver` in the jobs' order, a few at a time.
///
/// All jobs of one block are answered without waiting for the next block, so a program at the
/// other end of a pipe gets each answer as soon as it exists. A job that runs out of memory beside
/// others is tried again alone. Cancellation, or an error from `deliver`, ends the batch early.
///
/// ```
/// use fewest::jugs::{JugSolver, Jugs, Target};
/// use fewest::{Limits, Notation, Solver, batch};
///
/// let solver = JugSolver::new(Jugs::new(&[3, 5], Target::AnyJug(4))?);
/// let starts = ["0,0", "3,5", "3,4"].map(|text| solver.puzzle().read_state(text).unwrap());
/// let (limits, mut lengths) = (Limits::new().with_threads(2), Vec::new());
/// batch([starts.to_vec()].into_iter(), &limits, |start| solver.distance(start, &limits), |answers| {
///     for (_, answer) in answers {
///         lengths.push(answer?.solved().unwrap().to_string());
///     }
///     Ok::<(), fewest::Error>(())
/// })?;
/// assert_eq!(lengths, ["6", "6", "0"]);
/// # Ok::<(), fewest::Error>(())
/// ```
pub fn batch<Job: Send, T: Send, Failure: Send>(
    blocks: impl Iterator<Item = Vec<Job>> + Send,
    limits: &Limits,
    work: impl Fn(&Job) -> Answer<T> + Sync,
    deliver: impl FnMut(Vec<(Job, Answer<T>)>) -> Result<(), Failure> + Send,
) -> Result<(), Failure> {
    let intake = Mutex::new(Intake { blocks: blocks.fuse(), ready: VecDeque::new(), turns: 0 });
    let outlet = Mutex::new(Outlet { deliver, waiting: BTreeMap::new(), next: 0, result: Ok(()) });
    let (delivered, solitude) = (Condvar::new(), RwLock::new(()));
    let worker = || {
        let mut wanted = 1;
        loop {
            let turn = if limits.is_cancelled() { None } else { lock(&intake).take(wanted) };
            let Some((turn, jobs)) = turn else { return };
            let began = Instant::now();
            let answers = answer_all(jobs, limits, &solitude, &work);
            wanted = if began.elapsed() < TURN { (2 * wanted).min(MOST_JOBS_PER_TURN) } else { 1 };
            let mut outlet = lock(&outlet);
            outlet.accept(turn, answers);
            delivered.notify_all();
            let is_backed_up = |outlet: &mut Outlet<_, _, Failure>| {
                outlet.result.is_ok() && outlet.waiting.len() > MOST_WAITING_TURNS
            };
            let outlet = delivered.wait_while(outlet, is_backed_up);
            if outlet.unwrap_or_else(PoisonError::into_inner).result.is_err() {
                return;
            }
        }
    };
    let _batch = limits.crew().batch();
    thread::scope(|scope| {
        for _ in 1..limits.threads() {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    outlet.into_inner().unwrap_or_else(PoisonError::into_inner).result
}

fn answer_all<Job, T>(
    jobs: Vec<Job>,
    limits: &Limits,
    solitude: &RwLock<()>,
    work: impl Fn(&Job) -> Answer<T>,
) -> Vec<(Job, Answer<T>)> {
    let _busy = limits.crew().work();
    let answer = |job: Job| {
        let company = solitude.read();
        let mut answer = work(&job);
        drop(company);
        if limits.threads() > 1
            && matches!(&answer, Ok(Outcome::Stopped(stopped)) if stopped.reason() == Limit::Memory)
        {
            let _alone = solitude.write();
            answer = work(&job);
        }
        (job, answer)
    };
    jobs.into_iter().map(answer).collect()
}

struct Intake<Blocks, Job> {
    blocks: Blocks,
    ready: VecDeque<Job>,
    turns: u64,
}

impl<Job, Blocks: Iterator<Item = Vec<Job>>> Intake<Blocks, Job> {
    fn take(&mut self, wanted: usize) -> Option<(u64, Vec<Job>)> {
        while self.ready.is_empty() {
            self.ready = self.blocks.next()?.into();
        }
        self.turns += 1;
        // Leaving most of a short queue to others spreads its hard starts over the threads.
        let jobs = wanted.min(self.ready.len().div_ceil(8));
        Some((self.turns - 1, self.ready.drain(..jobs).collect()))
    }
}

struct Outlet<Deliver, Answers, Failure> {
    deliver: Deliver,
    waiting: BTreeMap<u64, Answers>,
    next: u64,
    result: Result<(), Failure>,
}

impl<Answers, Failure, Deliver> Outlet<Deliver, Answers, Failure>
where
    Deliver: FnMut(Answers) -> Result<(), Failure>,
{
    fn accept(&mut self, turn: u64, answers: Answers) {
        self.waiting.insert(turn, answers);
        while self.result.is_ok()
            && let Some(answers) = self.waiting.remove(&self.next)
        {
            self.next += 1;
            self.result = (self.deliver)(answers);
        }
    }
}
