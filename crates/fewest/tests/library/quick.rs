//! Quick solutions, what limits do to them, and the best solution of a proof that is stopped.

use std::fmt::Debug;
use std::time::Duration;

use fewest::hanoi::{Hanoi, HanoiSolver, Towers};
use fewest::jugs::{JugSolver, Jugs, Target};
use fewest::rules::{RuleSolver, Rules};
use fewest::tiles::{TileSolver, Tiles};
use fewest::{
    Cache, Cancel, Event, Limit, Limits, MoveOf, Outcome, Puzzle, Random, Solver, StateOf, Stopped,
};
use proptest::prelude::*;

use crate::hanoi::{random_towers, small_hanoi};
use crate::jugs::small_jugs;
use crate::oracle::{assert_sound, edges, least_cost, proved, seeded, stopped};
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

/// Forty counters must each climb to 3, so the distance is 120. The goal hides that from every bound.
const COUNTERS: &str = "
    rules 2
    state n[1..40]: 0..3 = 0
    move up(i: 1..40) { n[i] += 1 }
    move down(i: 1..40) { n[i] -= 1 }
    goal sum(i in 1..40: n[i] * n[i % 40 + 1]) == 360";

/// Thirty dials are each three turns from home. The `while` hides the move from every derivation.
const DIALS: &str = "
    rules 2
    state dial[1..30]: 0..6 = 0
    move turn(i: 1..30, by: {1, 6}) {
        var is_due = true
        while is_due { dial[i] = (dial[i] + by) % 7  is_due = false }
    }
    goal all(i in 1..30: dial[i] == 3)";

const TILES: &str = "
    rules 2
    state tile[r: 1..5, c: 1..5]: 0..24 = (5 * (r - 1) + c) % 25
    move slide(r: 1..5, c: 1..5, down: -1..1, right: -1..1)
        when abs(down) + abs(right) == 1 and r + down in 1..5 and c + right in 1..5 and tile[r, c] == 0
    { swap tile[r, c], tile[r + down, c + right] }
    goal all(r in 1..5, c in 1..5: tile[r, c] == (5 * (r - 1) + c) % 25)";

fn loaded(text: &str) -> (RuleSolver, StateOf<RuleSolver>) {
    let rules = Rules::parse(text, &[]).unwrap();
    (RuleSolver::new(rules.clone()), rules.start().unwrap())
}

#[test]
fn a_loaded_puzzle_beyond_proof_gets_a_short_solution() {
    for (text, distance) in [(COUNTERS, 120_u64), (DIALS, 90)] {
        let (solver, start) = loaded(text);
        let outcome = solver.solve_quickly(&start, &Limits::new()).unwrap();
        let Outcome::Unproved { best, lower_bound, .. } = outcome else { panic!("{outcome:?}") };
        assert_sound(solver.puzzle(), &start, &best);
        assert!(
            lower_bound < distance.into() && *best.length() <= (distance * 3 / 2).into(),
            "{best:?}"
        );
    }
}

#[test]
fn a_quick_answer_depends_on_no_thread_table_or_earlier_start() {
    let rules = Rules::parse(TILES, &[]).unwrap();
    let (mut start, mut random) = (rules.start().unwrap(), Random::new(1, 0));
    for _ in 0..2000 {
        let mut edges = edges(&rules, &start);
        start = edges.swap_remove(random.below(edges.len() as u64) as usize).1;
    }
    let answer = |solver: &RuleSolver, threads| {
        let limits = Limits::new().with_threads(threads);
        let outcome = solver.solve_quickly(&start, &limits).unwrap();
        let Outcome::Unproved { best, lower_bound, .. } = outcome else { panic!("{outcome:?}") };
        (Vec::from_iter(best.moves()), lower_bound)
    };
    let folder = tempfile::tempdir().unwrap();
    let solver = RuleSolver::new(rules.clone()).with_cache(Cache::new(folder.path()));
    let cold = answer(&solver, 1);
    let bound = cold.1.to_u64().unwrap() + 4;
    stopped(solver.solve(&start, &Limits::new().with_max_moves(bound)));
    assert_eq!(answer(&solver, 2), cold);
}

/// Limits that interrupt a proof as soon as its progress has both bounds.
fn until_a_solution() -> Limits {
    let cancel = Cancel::new();
    Limits::new().with_cancel(cancel.clone()).with_observer(move |event| {
        if let Event::Searching { upper_bound: Some(_), .. } = event {
            cancel.cancel();
        }
    })
}

fn assert_stops_with_a_solution<S: Solver<Puzzle: Puzzle<State: Debug, Move: Debug>>>(
    solver: &S,
    start: &StateOf<S>,
    limits: impl Fn() -> Limits,
    reason: Limit,
) {
    let check = |stop: Stopped| {
        let best = stop.best::<MoveOf<S>>().unwrap();
        assert_sound(solver.puzzle(), start, best);
        assert_eq!((stop.reason(), stop.upper_bound()), (reason, Some(best.distance())));
        assert!(stop.lower_bound() <= best.distance());
    };
    check(stopped(solver.solve(start, &limits())));
    check(stopped(solver.distance(start, &limits())));
    check(stopped(solver.solutions(start, &limits())));
}

#[test]
fn an_interrupted_proof_has_the_solution_that_its_progress_showed() {
    let tiles = TileSolver::new(Tiles::default());
    assert_stops_with_a_solution(
        &tiles,
        &random_board("7x7", 1),
        until_a_solution,
        Limit::Interrupt,
    );
    let (solver, start) = loaded(COUNTERS);
    assert_stops_with_a_solution(&solver, &start, until_a_solution, Limit::Interrupt);
}

#[test]
fn a_proof_that_runs_out_of_memory_has_a_solution_unless_that_is_too_long() {
    let limits = || Limits::new().with_memory(2_000_000);
    let hanoi = HanoiSolver::new(Hanoi::default());
    let towers = random_towers(24, 4, &mut Random::new(1, 0));
    assert_stops_with_a_solution(&hanoi, &towers, limits, Limit::Memory);
    let jugs = Jugs::new(&[9973, 10_007, 10_009, 10_037], Target::AnyJug(5000)).unwrap();
    let amounts = jugs.amounts(&[1, 2, 3, 4]).unwrap();
    assert_stops_with_a_solution(&JugSolver::new(jugs), &amounts, limits, Limit::Memory);
    let (solver, start) = loaded(COUNTERS);
    assert_stops_with_a_solution(&solver, &start, limits, Limit::Memory);
    let stop = stopped(solver.solve(&start, &limits().with_max_moves(119)));
    assert_eq!((stop.reason(), stop.upper_bound()), (Limit::Memory, None));
}
