//! Water jugs in a request.

use super::in_argument;
use crate::jugs::{Amounts, JugSolver, Jugs, Target};
use crate::request::opened::{Opened, Start};
use crate::request::present::Present;
use crate::request::{JugSpec, Layout, Scene};
use crate::{Argument, Error, Hint, Notation};

pub(super) fn open(spec: &JugSpec) -> Result<Opened<JugSolver>, Error> {
    let target = target(spec)?;
    let no_goal = target.is_none().then(|| {
        Error::usage(Hint::new("give {} N or {} STATE", [Argument::Target, Argument::Goal]))
    });
    // A census needs no target, so any will do.
    let mut puzzle = Jugs::new(&spec.capacities, target.unwrap_or(Target::Total(0)))?;
    if spec.no_tap {
        puzzle = puzzle.without_tap();
    }
    let start = match &spec.start {
        Some(text) => Start::Given(puzzle.read_state(text).map_err(in_argument(Argument::Start))?),
        None => Start::Usual(puzzle.usual_start()),
    };
    Ok(Opened { no_goal, ..Opened::new(JugSolver::new(puzzle), start) })
}

fn target(spec: &JugSpec) -> Result<Option<Target>, Error> {
    let Some(amount) = spec.target else {
        let levels = spec.goal.as_deref().map(Target::read_levels).transpose();
        return levels.map_err(in_argument(Argument::Goal));
    };
    if spec.goal.is_some() {
        let hint = Hint::new("give either {} or {}, not both", [Argument::Target, Argument::Goal]);
        return Err(Error::usage(hint));
    }
    match (spec.in_jug, spec.total) {
        (None, false) => Ok(Some(Target::AnyJug(amount))),
        (None, true) => Ok(Some(Target::Total(amount))),
        (Some(0), false) => Err(Error::input("there is no jug 0: the jugs count from 1")),
        (Some(jug), false) => Ok(Some(Target::InJug { jug: jug - 1, amount })),
        (Some(_), true) => Err(Error::input("a target is in one jug or is the total, not both")),
    }
}

impl Present for Jugs {
    fn layout(&self) -> Layout {
        Layout::MoveAndStatePerLine
    }

    fn scene(&self, amounts: &Amounts) -> Scene {
        Scene::Jugs { capacities: self.capacities().to_vec(), levels: amounts.levels().to_vec() }
    }
}
