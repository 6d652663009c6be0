//! `fewest generate`

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};

use fewest::request::{Excluded, Session};
use fewest::{Error, Sample};

use super::printer::{PackWriter, Printer};
use super::puzzle;
use crate::arguments::Generate;
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::files;
use crate::render::Form;

pub(crate) fn generate(arguments: &Generate, context: &Context) -> Result<Exit, Failure> {
    let session = puzzle::open(&arguments.puzzle, context)?;
    let write = arguments.pack.then(|| pack_writer(&session, context)).transpose()?;
    // Nothing is answered before the whole file is read, so a pipe is read as a file is.
    let open = |path| files::open(path).map(|(source, _)| Excluded::file(path, source));
    let excluded = arguments.exclude.iter().map(|path| open(path.as_path()));
    let excluded = excluded.collect::<Result<_, _>>()?;
    with_seed(arguments.seed, context, |seed| {
        let mut request = Sample::new(arguments.number, seed);
        request.distance = arguments.distance;
        let reports = session.generate_excluding(request, excluded, &context.limits)?;
        Printer::new(Form::Starts, context).packing(write).outlasting_interrupt().all(reports)
    })
}

/// Runs `work` with the given seed, or with a new one that a terminal is then told.
pub(crate) fn with_seed(
    given: Option<u64>,
    context: &Context,
    work: impl FnOnce(u64) -> Result<Exit, Failure>,
) -> Result<Exit, Failure> {
    let seed = given.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
    let exit = work(seed)?;
    if given.is_none() && io::stdout().is_terminal() {
        context.progress.note(&format!("--seed {seed} repeats this"));
    }
    Ok(exit)
}

pub(super) fn pack_writer(session: &Session, context: &Context) -> Result<PackWriter, Error> {
    if context.json {
        return Err(Error::input("--pack cannot be used with --json"));
    }
    session.collection_writer().ok_or_else(|| Error::input("--pack needs a puzzle with levels"))
}
