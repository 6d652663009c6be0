//! A puzzle from a file in a request.

use super::in_argument;
use crate::request::opened::{Opened, Start};
use crate::request::present::Present;
use crate::request::{Layout, RuleSpec, Scene, Setup};
use crate::rules::{RuleSolver, Rules, Values};
use crate::{Argument, Error, Hint, Notation, Place};

pub(super) fn open(spec: &RuleSpec, _setup: &Setup) -> Result<Opened<RuleSolver>, Error> {
    let mut puzzle = load(spec)?;
    let notes = puzzle.warnings().iter().map(|warning| format!("{}: {warning}", spec.name));
    let notes = notes.collect();
    if let Some(goal) = &spec.goal {
        puzzle = puzzle.with_goal(goal).map_err(in_argument(Argument::Goal))?;
    }
    let start = match &spec.start {
        Some(text) => Start::Given(puzzle.read_state(text).map_err(in_argument(Argument::Start))?),
        None => own_start(&puzzle),
    };
    Ok(Opened { notes, ..Opened::new(RuleSolver::new(puzzle), start) })
}

/// Reads the file in the format that its name tells.
fn load(spec: &RuleSpec) -> Result<Rules, Error> {
    let name = spec.name.to_lowercase();
    // Windows editors like to add `.txt`.
    let loaded = match name.trim_end_matches(".txt").rsplit_once('.') {
        Some((_, "psvn")) if !spec.set.is_empty() => {
            let hint = Hint::new("{} needs a .rules file: PSVN has no parameters", [Argument::Set]);
            return Err(Error::usage(hint));
        }
        Some((_, "psvn")) => Rules::parse_psvn(&spec.text),
        _ => {
            let settings = spec.set.iter().map(|(name, value)| (name.as_str(), value.as_str()));
            Rules::parse(&spec.text, &Vec::from_iter(settings))
        }
    };
    match loaded {
        Err(error) if !spec.name.is_empty() => Err(error.at(Place::File(spec.name.clone()))),
        loaded => loaded,
    }
}

fn own_start(puzzle: &Rules) -> Start<Values> {
    if let Some(start) = puzzle.start() {
        return Start::Usual(start);
    }
    let no_start = Error::usage(Hint::new(
        "the file has no start: give {} STATE, or {} FILE",
        [Argument::Start, Argument::Input],
    ));
    let no_size = Error::usage(Hint::new(
        "the file has no goal: give {} STATE or {} STATE",
        [Argument::Start, Argument::Goal],
    ));
    match puzzle.some_goal() {
        Some(goal) => Start::OnlyGoal { goal, no_start },
        None => Start::Missing { no_start, no_size },
    }
}

impl Present for Rules {
    const LAYOUT: Layout = Layout::MoveAndStatePerLine;

    fn scene(&self, values: &Values) -> Scene {
        Scene::Variables(self.describe(values))
    }
}
