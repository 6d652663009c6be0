//! Reads a problem's input, and hands each case to a visitor with its solver.

use fewest::hanoi::{Hanoi, HanoiSolver, Towers};
use fewest::jugs::{JugSolver, Jugs, Target};
use fewest::tiles::TileSolver;
use fewest::{Error, Notation, Solver, StateOf};

use super::spelling::Spell;
use super::tokens::{Tokens, shown};
use crate::problems::{Case, Problem};

pub(super) trait Visitor {
    type Failure: From<Error>;
    /// Whether a target that a statement wants in the second jug may also end in the first.
    const ACCEPTS_EITHER_JUG: bool = false;

    fn case<S: Solver<Puzzle: Spell>>(
        &mut self,
        solver: &S,
        start: &StateOf<S>,
    ) -> Result<(), Self::Failure>;
}

/// `tiles` is kept across the cases, because its tables are.
pub(super) fn visit<V: Visitor>(
    problem: &Problem,
    input: &str,
    tiles: &TileSolver,
    visitor: &mut V,
) -> Result<(), V::Failure> {
    let mut tokens = Tokens::new(input);
    if tokens.peek().is_none() {
        return Err(Error::input("the input is empty").into());
    }
    let count = if problem.is_counted { Some(tokens.number("the number of cases")?) } else { None };
    let mut done = 0;
    while count.map_or(tokens.peek().is_some(), |count| done < count) {
        match problem.case {
            Case::Jugs { in_second } => {
                let solver = read_jugs(&mut tokens, in_second && !V::ACCEPTS_EITHER_JUG)?;
                visitor.case(&solver, &solver.puzzle().usual_start())?;
            }
            Case::Tiles { side } => {
                let cells = (0..side * side)
                    .map(|_| tokens.expect("a tile"))
                    .collect::<Result<Vec<_>, _>>()?;
                visitor.case(
                    tiles,
                    &tiles
                        .puzzle()
                        .read_state(&cells.join(" "))
                        .map_err(|error| tokens.error(error))?,
                )?;
            }
            Case::Tower | Case::TowerPair => {
                let (solver, start) = read_towers(&mut tokens, problem.case)?;
                visitor.case(&solver, &start)?;
            }
        }
        done += 1;
    }
    match tokens.next() {
        Some(extra) => Err(tokens
            .error(format_args!("{} comes after the last case; check the count", shown(extra)))
            .into()),
        None => Ok(()),
    }
}

fn read_jugs(tokens: &mut Tokens<'_>, in_second: bool) -> Result<JugSolver, Error> {
    let capacities = [tokens.number("a capacity")?, tokens.number("a capacity")?];
    let amount = tokens.number("the target")?;
    let target = if in_second && amount <= capacities[1] {
        Target::InJug { jug: 1, amount }
    } else {
        Target::AnyJug(amount)
    };
    Jugs::new(&capacities, target).map(JugSolver::new).map_err(|error| tokens.error(error))
}

fn read_towers(tokens: &mut Tokens<'_>, case: Case) -> Result<(HanoiSolver, Towers), Error> {
    let discs = usize::try_from(tokens.number("the number of discs")?).unwrap_or(usize::MAX);
    let tower = Towers::full(discs, 3, 0).map_err(|error| tokens.error(error))?;
    if matches!(case, Case::Tower) {
        return Ok((HanoiSolver::new(Hanoi::default()), tower));
    }
    let (start, goal) = (read_pegs(tokens, discs)?, read_pegs(tokens, discs)?);
    Ok((HanoiSolver::new(Hanoi::default().with_goal(goal)), start))
}

fn read_pegs(tokens: &mut Tokens<'_>, discs: usize) -> Result<Towers, Error> {
    let peg = |_| {
        let count = tokens.number("a peg's number of discs")?;
        (0..count)
            .map(|_| Ok(u16::try_from(tokens.number("a disc")?).unwrap_or(u16::MAX)))
            .collect()
    };
    let pegs = (0..3).map(peg).collect::<Result<_, Error>>()?;
    match Towers::new(pegs) {
        Ok(towers) if towers.discs() == discs => Ok(towers),
        Ok(towers) => {
            Err(tokens.error(format_args!("the pegs hold {} discs, not {discs}", towers.discs())))
        }
        Err(error) => Err(tokens.error(error)),
    }
}
