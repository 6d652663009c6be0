//! Searches from many states at once, for array libraries: their distances, and verdicts on answers.

use std::collections::HashMap;
use std::iter::once;

use super::{CheckRequest, Position, Report, Request, Session, SolveRequest, Stated, Status};
use crate::input::records::Header;
use crate::runtime::Watch;
use crate::verbs::batch::{MemoryLock, in_order, is_out_of_memory};
use crate::{Error, ErrorKind, Event, Limit, Limits, Outcome, Place};

/// Rows are handed to the threads in blocks, so that a long batch needs no list of them all.
const ROWS_PER_BLOCK: usize = 1 << 14;

/// Many states, which any thread may read in any order.
pub trait Rows: Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// The state in a row, counted from 0. It may keep its numbers in `buffer`, which is empty.
    fn row<'a>(&'a self, row: usize, buffer: &'a mut Vec<i64>) -> Result<Stated<'a>, Error>;
}

impl Rows for Vec<String> {
    fn count(&self) -> usize {
        self.len()
    }

    fn row<'a>(&'a self, row: usize, _buffer: &'a mut Vec<i64>) -> Result<Stated<'a>, Error> {
        Ok(Stated::Text(&self[row]))
    }
}

impl Session {
    /// The proved distance of each row, on all threads: infinity where there is no solution, and
    /// NaN where a limit came first. A distance of 2^53 or more is an error, as it may be rounded.
    ///
    /// A bad row is an error that names it, and is found before any search begins.
    ///
    /// ```
    /// use fewest::Limits;
    /// use fewest::request::{PuzzleSpec, Session, Setup, TileSpec};
    ///
    /// let session = Session::open(PuzzleSpec::Tiles(TileSpec::default()), Setup::new())?;
    /// let boards = vec!["1 2/0 3".to_owned(), "2 1/0 3".to_owned()];
    /// assert_eq!(session.distances(&boards, &Limits::new())?, [1.0, f64::INFINITY]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn distances(&self, rows: &dyn Rows, limits: &Limits) -> Result<Vec<f64>, Error> {
        let limits = &limits.clone().for_proofs_only();
        let mut all = Vec::with_capacity(rows.count());
        let work =
            |start: Position, memory_lock: &MemoryLock| distance(&start, memory_lock, limits);
        self.each_row(rows, limits, work, |distance| all.push(distance))?;
        all.resize(rows.count(), f64::NAN);
        Ok(all)
    }

    /// For each row in turn, the [distance](Self::distances) after each of the puzzle's
    /// [moves](Self::moves), or infinity where that is illegal. The move's own cost is not included.
    /// A move with several successors has the least of their distances.
    pub fn move_distances(&self, rows: &dyn Rows, limits: &Limits) -> Result<Vec<f64>, Error> {
        let limits = &limits.clone().for_proofs_only();
        let columns = MoveColumns::of(self);
        let mut all = columns.table(rows)?;
        let work = |start: Position, memory_lock: &MemoryLock| {
            let mut row = vec![f64::INFINITY; columns.count()];
            for (step, next) in start.0.successors()? {
                let least = &mut row[columns.index(&step)?];
                let found = distance(&next, memory_lock, limits)?;
                if found.is_nan() || found < *least {
                    *least = found;
                }
            }
            Ok(row)
        };
        self.each_row(rows, limits, work, |row| all.extend(row))?;
        all.resize(rows.count() * columns.count(), f64::NAN);
        Ok(all)
    }

    /// Judges each answer for its start, on all threads. `keep` gets one report for each, in order.
    /// A start or an answer that cannot be read is a report of an error, and the rest go on.
    /// That report has its start unless the start is at fault.
    pub fn check_each(
        &self,
        answers: Vec<(Option<Stated<'_>>, &str)>,
        options: &CheckRequest,
        limits: &Limits,
        keep: impl FnMut(Report) + Send,
    ) -> Result<(), Error> {
        let request = Request::Check(options.clone());
        let context = self.context(&request, limits);
        self.puzzle.own.admit(context)?;
        let check = |start, moves: &str| {
            let request = Request::Check(CheckRequest { moves: moves.to_owned(), ..*options });
            let report = self.ask_at(start, &request, limits).and_then(|mut reports| {
                reports.next().ok_or_else(|| Error::internal("a check has no report"))
            });
            match report {
                Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::IllegalMove) => {
                    let start = self.position(start, limits).ok();
                    Ok(Report { start, ..Report::error(&error, context.naming) })
                }
                report => report,
            }
        };
        let is_out_of_memory = |report: &Result<Report, Error>| {
            report.as_ref().is_ok_and(|report| report.status == Status::Stopped(Limit::Memory))
        };
        let work = |(start, moves), memory_lock: &MemoryLock| {
            memory_lock.retry_alone(|| check(start, moves), is_out_of_memory)
        };
        let deliver = delivery(answers.len(), limits, keep);
        in_order(once(answers), limits, work, deliver)
    }

    /// Which of a table's columns hold the start, row by row of the state, by the names that a CSV
    /// file may give them. It fails for a column that may change the question, such as a goal.
    pub fn start_columns(
        &self,
        names: &[String],
        limits: &Limits,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let framing = self.puzzle.framing();
        let vocabulary = self.puzzle.own.vocabulary(&*framing, false);
        let header = Header::new(names.iter().map(String::as_str), &vocabulary);
        let columns = header.start_columns()?;
        if let Some(note) = header.note() {
            Watch::start(limits).tell(Event::Note(&note));
        }
        Ok(columns)
    }

    /// Fails for the first row that is no state of the puzzle, as [`distances`](Self::distances) would.
    pub fn check_rows(&self, rows: &dyn Rows, limits: &Limits) -> Result<(), Error> {
        let request = Request::Solve(SolveRequest::default());
        self.puzzle.own.admit(self.context(&request, limits))?;
        let mut buffer = Vec::new();
        (0..rows.count())
            .take_while(|_| !limits.is_cancelled())
            .try_for_each(|row| self.read_row(rows, row, &mut buffer, limits).map(drop))
    }

    /// Keeps what `work` makes of each row, in order, until the work is cancelled.
    fn each_row<T: Send>(
        &self,
        rows: &dyn Rows,
        limits: &Limits,
        work: impl Fn(Position, &MemoryLock) -> Result<T, Error> + Sync,
        keep: impl FnMut(T) + Send,
    ) -> Result<(), Error> {
        self.check_rows(rows, limits)?;
        let count = rows.count();
        let block = |first: usize| Vec::from_iter(first..count.min(first + ROWS_PER_BLOCK));
        let answer = |row: usize, memory_lock: &MemoryLock| {
            let start = self.read_row(rows, row, &mut Vec::new(), limits)?;
            work(start, memory_lock).map_err(|error| error.at(Place::Row(row)))
        };
        let blocks = (0..count).step_by(ROWS_PER_BLOCK).map(block);
        in_order(blocks, limits, answer, delivery(count, limits, keep))
    }

    fn read_row(
        &self,
        rows: &dyn Rows,
        row: usize,
        buffer: &mut Vec<i64>,
        limits: &Limits,
    ) -> Result<Position, Error> {
        buffer.clear();
        let position = rows.row(row, buffer).and_then(|state| self.position(Some(state), limits));
        position.map_err(|error| error.at(Place::Row(row)))
    }
}

/// Passes on the results of a batch up to the first error, and tells how far the batch is.
fn delivery<T>(
    total: usize,
    limits: &Limits,
    mut keep: impl FnMut(T) + Send,
) -> impl FnMut(Vec<Result<T, Error>>) -> Result<(), Error> + Send {
    let mut done = 0;
    move |results| {
        done += results.len();
        Watch::start(limits).tell(Event::Answered { done, total });
        results.into_iter().try_for_each(|result| result.map(&mut keep))
    }
}

/// The column of each of a session's moves, by its name.
pub(super) struct MoveColumns(HashMap<String, usize>);

impl MoveColumns {
    pub(super) fn of(session: &Session) -> Self {
        Self(session.moves().into_iter().zip(0..).collect())
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn index(&self, step: &str) -> Result<usize, Error> {
        self.0.get(step).copied().ok_or_else(|| {
            Error::input(format!("its move {step} has no column; open the puzzle with this level"))
        })
    }

    /// Room for a value for each row and move.
    pub(super) fn table<T>(&self, rows: &dyn Rows) -> Result<Vec<T>, Error> {
        let size = rows.count().saturating_mul(self.count());
        let mut table = Vec::new();
        table.try_reserve_exact(size).map_err(|_| {
            Error::input(format!("{size} results do not fit in memory; give fewer rows at a time"))
        })?;
        Ok(table)
    }
}

fn distance(start: &Position, memory_lock: &MemoryLock, limits: &Limits) -> Result<f64, Error> {
    match memory_lock.retry_alone(|| start.0.distance(limits), is_out_of_memory)? {
        Outcome::Solved(distance) => match distance.to_u64() {
            Some(exact) if exact < 1 << f64::MANTISSA_DIGITS => Ok(exact as f64),
            _ => Err(Error::input(
                "the distance is too large for a floating-point number; solve it alone",
            )),
        },
        Outcome::Unsolvable(_) => Ok(f64::INFINITY),
        Outcome::Unproved { .. } | Outcome::Stopped(_) => Ok(f64::NAN),
    }
}
