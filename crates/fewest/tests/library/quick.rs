//! Quick solutions of Hanoi and jugs, and what limits do to those of every puzzle.

use std::fmt::Debug;
use std::time::Duration;

use fewest::hanoi::{Hanoi, HanoiSolver, Towers};
use fewest::jugs::{JugSolver, Jugs, Target};
use fewest::tiles::{TileSolver, Tiles};
use fewest::{Cancel, Limit, Limits, Outcome, Puzzle, Random, Solver, StateOf};
use proptest::prelude::*;

use crate::hanoi::{random_towers, small_hanoi};
use crate::jugs::small_jugs;
use crate::oracle::{assert_sound, least_cost, proved, seeded, stopped};
use crate::tiles::random_board;

/// With room, a small start is solved as usual. With none, any fallback is legal and its bound true.
fn assert_quick<S: Solver<Puzzle: Puzzle<State: Debug, Move: Debug>>>(
    solver: &S,
    start: &StateOf<S>,
) {
    let least = least_cost(solver.puzzle(), start);
    match solver.solve_quickly(start, &Limits::new().with_memory(0)).unwrap() {
        Outcome::Solved(best) => {
            assert_eq!(best.length().to_u64(), least);
            assert_sound(solver.puzzle(), start, &best);
        }
        Outcome::Unproved { best, lower_bound, .. } => {
            assert!(lower_bound.to_u64() <= least);
            assert_sound(solver.puzzle(), start, &best);
        }
        Outcome::Stopped(stopped) => assert_eq!(stopped.reason(), Limit::Memory),
        _ => assert_eq!(least, None),
    }
    let [quick, usual] = [S::solve_quickly, S::solve].map(|solve| {
        proved(solve(solver, start, &Limits::new()))
            .map(|solution| Vec::from_iter(solution.moves()))
    });
    assert_eq!(quick, usual);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn quick_answers_are_legal_and_their_bounds_true((hanoi, towers) in small_hanoi(6), (jugs, amounts) in small_jugs()) {
        assert_quick(&HanoiSolver::new(hanoi), &towers);
        assert_quick(&JugSolver::new(jugs), &amounts);
    }
}

/// For a start that no search finishes.
fn assert_best_survives<S: Solver<Puzzle: Puzzle<State: Debug, Move: Debug>>>(
    solver: &S,
    start: &StateOf<S>,
) {
    let cancel = Cancel::new();
    cancel.cancel();
    let cancelled = Limits::new().with_cancel(cancel);
    for limits in [Limits::new().with_time(Duration::from_millis(20)), cancelled.clone()] {
        let Outcome::Unproved { best, .. } = solver.solve_quickly(start, &limits).unwrap() else {
            panic!("not unproved")
        };
        assert_sound(solver.puzzle(), start, &best);
    }
    let Outcome::Unproved { best, .. } = solver.solve_quickly(start, &cancelled).unwrap() else {
        panic!("not unproved")
    };
    let too_few = cancelled.with_max_moves(best.length().to_u64().unwrap() - 1);
    assert_eq!(stopped(solver.solve_quickly(start, &too_few)).reason(), Limit::Interrupt);
}

#[test]
fn a_stopped_quick_search_keeps_its_best_solution_unless_that_is_too_long() {
    assert_best_survives(&TileSolver::new(Tiles::default()), &random_board("7x7", 1));
    let hanoi = HanoiSolver::new(Hanoi::default());
    assert_best_survives(&hanoi, &Towers::full(20, 5, 0).unwrap());
    for (discs, pegs) in [(24, 4), (60, 6)] {
        assert_best_survives(&hanoi, &random_towers(discs, pegs, &mut Random::new(1, 0)));
    }
    let jugs = Jugs::new(&[9973, 10_007, 10_009, 10_037], Target::AnyJug(5000)).unwrap();
    assert_best_survives(&JugSolver::new(jugs.clone()), &jugs.amounts(&[1, 2, 3, 4]).unwrap());
}

#[test]
fn a_conjectured_solution_blames_no_limit_that_was_not_reached() {
    let solver = HanoiSolver::new(Hanoi::default());
    let start = Towers::full(40, 5, 0).unwrap();
    assert_eq!(stopped(solver.first_moves(&start, &Limits::new())).reason(), Limit::Effort);
    let within =
        |moves| stopped(solver.solve(&start, &Limits::new().with_max_moves(moves))).reason();
    assert_eq!([within(100), within(300)], [Limit::Moves, Limit::Effort]);
}
