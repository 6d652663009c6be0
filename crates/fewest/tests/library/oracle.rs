//! Plain searches that share no code with the engine, and other helpers.

use std::collections::{HashMap, VecDeque};
use std::fmt::Debug;

use fewest::{Answer, Notation, Outcome, Puzzle, Solution, Stopped};
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

pub(crate) fn edges<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<(P::Move, P::State)> {
    let mut edges = Vec::new();
    puzzle.successors(state, |step, next| edges.push((step, next))).unwrap();
    edges
}

/// The number of moves from `root` to each state that it reaches.
pub(crate) fn distances<P: Puzzle>(puzzle: &P, root: &P::State) -> HashMap<P::State, u64> {
    let mut distances = HashMap::from([(root.clone(), 0)]);
    let mut waiting = VecDeque::from([(root.clone(), 0)]);
    while let Some((state, distance)) = waiting.pop_front() {
        for (_, next) in edges(puzzle, &state) {
            distances.entry(next.clone()).or_insert_with(|| {
                waiting.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    distances
}

/// The least cost, by the `pathfinding` crate.
pub(crate) fn least_cost<P: Puzzle>(puzzle: &P, start: &P::State) -> Option<u64> {
    let weighted = |state: &P::State| {
        Vec::from_iter(
            edges(puzzle, state).into_iter().map(|(step, next)| (next, puzzle.cost(state, &step))),
        )
    };
    pathfinding::prelude::dijkstra(start, weighted, |state| puzzle.is_goal(state))
        .map(|(_, cost)| cost)
}

/// The answer, or `None` if it is proved that there is none.
pub(crate) fn proved<T: Debug>(answer: Answer<T>) -> Option<T> {
    match answer.unwrap() {
        Outcome::Solved(answer) => Some(answer),
        Outcome::Unsolvable(_) => None,
        other => panic!("not proved: {other:?}"),
    }
}

pub(crate) fn stopped<T: Debug>(answer: Answer<T>) -> Stopped {
    match answer.unwrap() {
        Outcome::Stopped(stopped) => stopped,
        other => panic!("not stopped: {other:?}"),
    }
}

/// Checks that a solution is legal, as long as it says, and can be entered at any move.
pub(crate) fn assert_sound<P: Puzzle<State: Debug, Move: Debug>>(
    puzzle: &P,
    start: &P::State,
    solution: &Solution<P::Move>,
) {
    let (moves, mut state) = (Vec::from_iter(solution.moves()), start.clone());
    assert_eq!(*solution.length(), moves.len() as u64);
    for (played, step) in moves.iter().enumerate() {
        if played < 8 || played.is_multiple_of(1 + moves.len() / 8) {
            let count = (played as u64).into();
            assert_eq!(solution.state_after(puzzle, start, &count).unwrap(), state);
            assert_eq!(Vec::from_iter(solution.moves_after(&count)), moves[played..]);
        }
        puzzle.play(&mut state, step).unwrap();
    }
    assert!(puzzle.is_goal(&state));
    assert_eq!(solution.state_after(puzzle, start, &u64::MAX.into()).unwrap(), state);
}

pub(crate) fn spelled<P: Notation>(puzzle: &P, solution: &Solution<P::Move>) -> String {
    solution.moves().map(|step| puzzle.move_text(&step)).collect()
}
