//! Judges someone's moves.

use crate::outcome::{Halt, settle};
use crate::puzzle::{add_costs, declared_cost};
use crate::solver::{is_within, proved_distance};
use crate::{Answer, Error, ErrorKind, Limits, MoveOf, Puzzle, Solver, StateOf};

/// What a list of moves amounts to. Moves are counted from 1. Where they have costs, `distance`
/// and `shortest` are costs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// A solution, and none is shorter.
    #[non_exhaustive]
    Shortest {
        /// Its length or cost.
        distance: u64,
    },
    /// A solution, which was not compared with the shortest.
    #[non_exhaustive]
    Legal {
        /// Its length or cost.
        distance: u64,
    },
    /// A solution, but not a shortest one.
    #[non_exhaustive]
    Longer {
        /// Its length or cost.
        distance: u64,
        /// That of a shortest solution.
        shortest: u64,
        /// The first move after which no shortest solution is possible.
        first_waste: usize,
    },
    /// Legal moves that do not end at a goal.
    Incomplete,
    /// A move cannot be played.
    #[non_exhaustive]
    Illegal {
        /// Which move.
        at: usize,
        /// Why not.
        reason: String,
    },
}

/// Replays `moves` without any search. The verdict is legal, incomplete or illegal.
pub fn check_legal<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    moves: &[P::Move],
) -> Result<Verdict, Error> {
    let mut state = start.clone();
    // Too large a sum is an error only where it is reported.
    let mut distance = Ok(0);
    for (step, at) in moves.iter().zip(1..) {
        let cost = puzzle.cost(&state, step);
        match puzzle.play(&mut state, step) {
            Err(error) if error.kind() == ErrorKind::IllegalMove => {
                return Ok(Verdict::Illegal { at, reason: error.to_string() });
            }
            played => played?,
        }
        let cost = declared_cost(puzzle, cost)?;
        distance = distance.and_then(|distance| add_costs(distance, cost));
    }
    Ok(if puzzle.try_is_goal(&state)? {
        Verdict::Legal { distance: distance? }
    } else {
        Verdict::Incomplete
    })
}

/// Replays `moves`, and compares a solution with the shortest.
///
/// ```
/// use fewest::tiles::{TileSolver, Tiles};
/// use fewest::{Limits, Notation, Verdict, check};
///
/// let tiles = Tiles::default();
/// let board = "1 2 3/4 0 6/7 5 8".parse()?;
/// let moves = tiles.read_moves("uddr")?;
/// let verdict = check(&TileSolver::new(tiles), &board, &moves, &Limits::new())?.solved().unwrap();
/// assert!(matches!(verdict, Verdict::Longer { shortest: 2, first_waste: 1, .. }));
/// # Ok::<(), fewest::Error>(())
/// ```
pub fn check<S: Solver>(
    solver: &S,
    start: &StateOf<S>,
    moves: &[MoveOf<S>],
    limits: &Limits,
) -> Answer<Verdict> {
    let verdict = check_legal(solver.puzzle(), start, moves)?;
    let limits = limits.started().for_proofs_only();
    let Verdict::Legal { distance } = verdict else { return settle(Ok(verdict)) };
    let compare = || {
        let shortest = shortest_distance(solver, start, distance, &limits)?;
        if shortest == distance {
            return Ok(Verdict::Shortest { distance });
        }
        let first_waste = first_waste(solver, start, moves, shortest, &limits).map_err(|halt| {
            match halt.with_bound(shortest) {
                Halt::Stopped(stopped) => stopped
                    .because(format!(
                        "the answer is {} too long, but its first waste was not found",
                        distance - shortest
                    ))
                    .into(),
                other => other,
            }
        })?;
        Ok(Verdict::Longer { distance, shortest, first_waste })
    };
    settle(compare())
}

/// The distance of a start that has a solution of cost `known`, which no proof may contradict.
fn shortest_distance<S: Solver>(
    solver: &S,
    start: &StateOf<S>,
    known: u64,
    limits: &Limits,
) -> Result<u64, Halt> {
    let contradiction = |claim: String| {
        Halt::from(Error::internal(&format!(
            "the answer is a solution of {known}, but the solver claims {claim}"
        )))
    };
    match proved_distance(solver, start, limits) {
        Ok(shortest) if shortest > known.into() => {
            Err(contradiction(format!("that the shortest is {shortest}")))
        }
        Err(Halt::Stopped(stopped)) if *stopped.lower_bound() > known.into() => {
            Err(contradiction(format!("a lower bound of {}", stopped.lower_bound())))
        }
        Err(Halt::Unsolvable(_)) => Err(contradiction("that there is none".to_owned())),
        result => result.map(|shortest| shortest.saturating_u64()),
    }
}

/// A move that is wasted stays wasted, so the first one can be found by bisection.
fn first_waste<S: Solver>(
    solver: &S,
    start: &StateOf<S>,
    moves: &[MoveOf<S>],
    shortest: u64,
    limits: &Limits,
) -> Result<usize, Halt> {
    let mut good = 0;
    let mut wasted = moves.len();
    let mut state = start.clone();
    let mut left = shortest;
    while good + 1 < wasted {
        let middle = good.midpoint(wasted);
        let mut probe = state.clone();
        let mut probe_left = Some(left);
        for step in &moves[good..middle] {
            probe_left =
                probe_left.and_then(|left| left.checked_sub(solver.puzzle().cost(&probe, step)));
            solver.puzzle().play(&mut probe, step)?;
        }
        match probe_left {
            Some(rest) if is_within(solver, &probe, &rest.into(), limits)? => {
                (good, state, left) = (middle, probe, rest)
            }
            _ => wasted = middle,
        }
    }
    Ok(wasted)
}
