//! The starts that `generate` must leave out.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use twox_hash::XxHash3_128;

use super::context::RequestContext;
use super::instance::Instance;
use super::puzzle_cache::PuzzleCache;
use super::puzzles::OpenPuzzle;
use super::{Position, Stated};
use crate::input::records::{Entry, Record, Vocabulary, read_records, result_without_start};
use crate::input::{Format, InputOptions};
use crate::outcome::Halt;
use crate::runtime::{Booking, Watch};
use crate::{Argument, Error, Hint, Place};

/// A hash in a table that is being doubled.
const BYTES_PER_START: u64 = 64;

/// Starts for [`Session::generate_excluding`](super::Session::generate_excluding) to leave out.
#[non_exhaustive]
pub enum Excluded<'a> {
    /// One start.
    Start(Stated<'a>),
    /// The start of each record of a file. Its goal and its other fields do not matter.
    File {
        /// What errors call it.
        name: String,
        /// Its bytes.
        source: Box<dyn Read + Send + 'a>,
        /// How it is read.
        options: InputOptions,
    },
}

impl<'a> Excluded<'a> {
    /// The file at `path`, whose bytes `source` gives. Its extension may tell its format.
    pub fn file(path: &Path, source: Box<dyn Read + Send + 'a>) -> Self {
        let options = InputOptions { format: Format::of_file(path), ..InputOptions::default() };
        Self::File { name: path.display().to_string(), source, options }
    }
}

/// The hashes of their keys. Two that collide would only leave out one start too many.
pub(super) struct Exclusion {
    hashes: HashSet<u128>,
    booking: Booking,
}

impl Exclusion {
    pub(super) fn read(
        excluded: Vec<Excluded<'_>>,
        puzzle: &OpenPuzzle,
        others: &PuzzleCache,
        context: RequestContext<'_>,
    ) -> Result<Self, Halt> {
        let watch = &Watch::start(context.limits);
        let reader = Reader { puzzle, others, context };
        let mut exclusion = Self { hashes: HashSet::new(), booking: watch.empty_booking() };
        let mut add = |start: Result<Position, Error>| {
            let start = start.map_err(|error| error.at(Place::Argument(Argument::Exclude)))?;
            exclusion.add(&start, watch)
        };
        for item in excluded {
            match item {
                Excluded::Start(start) => add(puzzle.position(start, context))?,
                Excluded::File { name, source, options } => {
                    reader.each_start(source, &options, &mut |start| {
                        let in_file = |error: Error| error.at(Place::File(name.clone()));
                        add(start.map_err(without_input_options).map_err(in_file))
                    })?;
                }
            }
        }
        Ok(exclusion)
    }

    fn add(&mut self, start: &Position, watch: &Watch<'_>) -> Result<(), Halt> {
        watch.rebook(&mut self.booking, (self.hashes.len() as u64 + 1) * BYTES_PER_START)?;
        self.hashes.insert(hash(start));
        Ok(watch.poll()?)
    }

    /// A seed for this exclusion. The one that made the excluded starts would draw only those again.
    pub(super) fn varied(&self, seed: u64) -> u64 {
        self.hashes.iter().fold(seed, |seed, &hash| seed ^ hash as u64)
    }

    pub(super) fn contains(&self, start: &Position) -> bool {
        self.hashes.contains(&hash(start))
    }
}

/// The front ends have no options for reading an excluded file, so no advice may name one.
fn without_input_options(error: Error) -> Error {
    match error.hint().map(Hint::arguments) {
        Some([Argument::Ignore]) => {
            error.with_hint(Hint::new("to leave a field out, remove it from the file", Vec::new()))
        }
        Some([Argument::Format | Argument::Pairs, ..]) => error.without_hint(),
        _ => error,
    }
}

fn hash(start: &Position) -> u128 {
    XxHash3_128::oneshot(start.0.key().as_bytes())
}

struct Reader<'a> {
    puzzle: &'a OpenPuzzle,
    others: &'a PuzzleCache,
    context: RequestContext<'a>,
}

impl Reader<'_> {
    fn each_start(
        &self,
        source: Box<dyn Read + Send + '_>,
        options: &InputOptions,
        visit: &mut dyn FnMut(Result<Position, Error>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let OpenPuzzle { own, levels } = self.puzzle;
        let framing = self.puzzle.framing();
        let vocabulary = Vocabulary {
            collections: levels.as_ref().and_then(|levels| levels.rules().collection_reader()),
            ignored: &options.ignore,
            ..own.vocabulary(&*framing, false)
        };
        for found in read_records(source, options, vocabulary) {
            found.notes.iter().for_each(|note| self.context.note(note));
            for Entry { line, record, .. } in found.entries {
                let at_line = |error: Error| error.at(Place::Line(line));
                match record {
                    Ok(record) => visit(self.start_of(&record).map_err(at_line))?,
                    // The JSON of a run that was stopped ends with one.
                    Err(error) if error == at_line(result_without_start()) => {}
                    Err(error) => visit(Err(error))?,
                }
            }
        }
        Ok(())
    }

    fn start_of(&self, record: &Record) -> Result<Position, Error> {
        let OpenPuzzle { own, levels } = self.puzzle;
        record.require_no_other_start(&*self.puzzle.framing())?;
        let start_in = |instance: &Instance| match &record.start {
            Some(text) => instance.read_start(text, self.context),
            None => instance.start.required().cloned(),
        };
        match levels {
            Some(levels) => levels.start_of(record),
            None if own.puzzle.is_subject_of(record) => start_in(own),
            None => start_in(&self.others.open(record, self.context.limits)?.own),
        }
    }
}
