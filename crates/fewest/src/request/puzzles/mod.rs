//! The one match over puzzles. Each file turns a puzzle's arguments into a solver and a start, and
//! says how its results are shown.

mod hanoi;
mod jugs;
mod rules;
mod tiles;

use std::sync::Arc;

use super::opened::AnyPuzzle;
use super::{PuzzleSpec, Setup};
use crate::{Argument, Error, Place};

pub(super) fn open(spec: &PuzzleSpec, setup: &Setup) -> Result<Arc<dyn AnyPuzzle>, Error> {
    Ok(match spec {
        PuzzleSpec::Tiles(spec) => Arc::new(tiles::open(spec, setup)?),
        PuzzleSpec::Jugs(spec) => Arc::new(jugs::open(spec)?),
        PuzzleSpec::Hanoi(spec) => Arc::new(hanoi::open(spec)?),
        PuzzleSpec::Rules(spec) => Arc::new(rules::open(spec, setup)?),
    })
}

fn in_argument(argument: Argument) -> impl Fn(Error) -> Error {
    move |error| error.at(Place::Argument(argument))
}
