//! Generated starts against plain search, and against the puzzle's own reader.

mod pieces;
mod positions;
mod ranges;
mod stars;

use std::collections::HashSet;
use std::fmt::Debug;

use fewest::hanoi::{Hanoi, HanoiSolver, Towers};
use fewest::jugs::JugSolver;
use fewest::tiles::{Goal, TileSolver, Tiles};
use fewest::{
    Answer, ErrorKind, Limit, Limits, MoveOf, Notation, Outcome, Random, Sample, Solution, Solver,
    StartSource, StateOf, generate,
};
use proptest::prelude::*;

use crate::hanoi::small_hanoi;
use crate::jugs::small_jugs;
use crate::oracle::{example, least_cost, proved, seeded};

/// A solver that lists nothing, so that a small space is sampled as a large one would be.
struct Unlisted<S>(S);

impl<S: Solver> Solver for Unlisted<S> {
    type Puzzle = S::Puzzle;

    fn puzzle(&self) -> &S::Puzzle {
        self.0.puzzle()
    }

    fn solve(&self, start: &StateOf<S>, limits: &Limits) -> Answer<Solution<MoveOf<S>>> {
        self.0.solve(start, limits)
    }
}

impl<S: StartSource> StartSource for Unlisted<S> {
    fn list_starts(
        &self,
        like: &StateOf<S>,
        distance: Option<u64>,
        most: u64,
        limits: &Limits,
    ) -> Answer<Option<Vec<(StateOf<S>, u64)>>> {
        // Where there are hardly any, drawing would only give up, slowly.
        Ok(self
            .0
            .list_starts(like, distance, most, limits)?
            .map(|all| all.filter(|all| all.len() < 6)))
    }

    fn draw(
        &self,
        like: &StateOf<S>,
        distance: Option<u64>,
        random: &mut Random,
        limits: &Limits,
    ) -> Answer<StateOf<S>> {
        self.0.draw(like, distance, random, limits)
    }

    fn solves_any_start(&self, _like: &StateOf<S>) -> bool {
        true
    }
}

fn assert_sample<S: StartSource<Puzzle: Notation<State: Debug>>>(
    solver: &S,
    like: &StateOf<S>,
    distance: Option<u64>,
    seed: u64,
) {
    let sample = distance
        .map_or(Sample::new(2, seed), |distance| Sample::new(2, seed).with_distance(distance));
    let made = match generate(solver, like, sample, &Limits::new()) {
        Ok(Outcome::Solved(made)) => made,
        Ok(Outcome::Stopped(stopped)) => return assert_eq!(stopped.reason(), Limit::Effort),
        other => return assert_eq!(other.unwrap_err().kind(), ErrorKind::Input),
    };
    let puzzle = solver.puzzle();
    assert_eq!(HashSet::<_>::from_iter(made.iter().map(|(start, _)| start)).len(), 2);
    for (start, claimed) in &made {
        let least = least_cost(puzzle, start);
        assert!(least.is_some(), "{start:?}");
        assert!(
            [distance, *claimed].into_iter().flatten().all(|distance| Some(distance) == least),
            "{start:?}"
        );
        assert_eq!(puzzle.read_state(&puzzle.state_text(start)).as_ref(), Ok(start));
    }
}

fn assert_listed_and_drawn<S: StartSource<Puzzle: Notation<State: Debug>>>(
    solver: S,
    like: &StateOf<S>,
    distance: Option<u64>,
    seed: u64,
) {
    assert_sample(&solver, like, distance, seed);
    assert_sample(&Unlisted(solver), like, distance, seed);
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn starts_are_readable_distinct_and_at_their_distance(
        (hanoi, towers) in small_hanoi(4),
        (jugs, amounts) in small_jugs(),
        shape in prop::sample::select(vec!["3x2", "2x3", "2x2", "4x1", "1x3"]),
        distance in prop::option::of(0..9_u64),
        seed in 0..1000_u64,
    ) {
        assert_listed_and_drawn(HanoiSolver::new(hanoi), &towers, distance, seed);
        assert_listed_and_drawn(JugSolver::new(jugs), &amounts, distance, seed);
        let like = Goal::Snail.board(shape.parse().unwrap()).unwrap();
        assert_listed_and_drawn(TileSolver::new(Tiles::new(Goal::Snail).with_shape(like.shape())), &like, distance, seed);
    }
}

/// The second sample is drawn with the tables that the first has earned.
fn assert_repeats<S: StartSource<Puzzle: Notation<State: Debug>>>(
    solver: S,
    like: &StateOf<S>,
    distance: u64,
) {
    let solver = Unlisted(solver);
    let make = |number, threads| {
        let sample = Sample::new(number, 5).with_distance(distance);
        proved(generate(&solver, like, sample, &Limits::new().with_threads(threads))).unwrap()
    };
    let few = make(3, 1);
    assert_eq!(make(12, 3)[..3], few);
}

#[test]
fn a_seed_gives_the_same_starts_whatever_the_tables_and_threads() {
    assert_repeats(HanoiSolver::new(Hanoi::default()), &Towers::full(6, 4, 0).unwrap(), 8);
    let pancakes = example("pancakes", &[]);
    let start = pancakes.puzzle().start().unwrap();
    assert_repeats(pancakes, &start, 3);
}

#[test]
fn a_limit_on_memory_stops_a_sample_and_does_not_change_it() {
    let (solver, like) = (HanoiSolver::new(Hanoi::default()), Towers::full(20, 3, 0).unwrap());
    // There are 2^14 starts at this distance.
    let sample = Sample::new(3, 1).with_distance((1 << 14) - 1);
    let expected = proved(generate(&solver, &like, sample, &Limits::new())).unwrap();
    let is_stopped = |bytes| {
        match generate(&solver, &like, sample, &Limits::new().with_memory(bytes)).unwrap() {
            Outcome::Solved(made) => assert_eq!(made, expected),
            Outcome::Stopped(stopped) => return stopped.reason() == Limit::Memory,
            other => panic!("{other:?}"),
        }
        false
    };
    assert_eq!([100_000, 100_000_000].map(is_stopped), [true, false]);
}
