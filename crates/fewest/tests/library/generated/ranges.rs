//! Even ranges, excluded starts, and what a stop keeps.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fewest::hanoi::{Hanoi, HanoiSolver, Towers};
use fewest::rules::{RuleSolver, Rules};
use fewest::tiles::{Board, TileSolver, Tiles};
use fewest::{
    Answer, Cancel, Limit, Limits, MoveOf, Outcome, Random, Sample, Solution, Solver, StartSource,
    StateOf, generate, generate_excluding,
};

use super::Unlisted;
use crate::oracle::proved;

fn sample(number: usize, distances: &str) -> Sample {
    Sample::new(number, 3).with_distances(distances.parse().unwrap())
}

/// The number of starts at each distance. They are distinct, and the same on any threads.
fn histogram<S: StartSource>(
    solver: &S,
    like: &StateOf<S>,
    sample: Sample,
) -> BTreeMap<u64, usize> {
    let [starts, shared] = [1, 3].map(|threads| {
        let limits = Limits::new().with_threads(threads);
        generate(solver, like, sample, &limits).unwrap().solved().unwrap()
    });
    assert!(starts == shared);
    assert_eq!(HashSet::<_>::from_iter(starts.iter().map(|it| &it.0)).len(), sample.number);
    let mut counts = BTreeMap::new();
    for (start, distance) in starts {
        assert_eq!(proved(solver.distance(&start, &Limits::new())).unwrap().to_u64(), distance);
        *counts.entry(distance.unwrap()).or_default() += 1;
    }
    counts
}

fn tiles() -> (TileSolver, Board) {
    (TileSolver::new(Tiles::default()), "1 2 3/4 5 0".parse().unwrap())
}

#[test]
fn each_distance_gets_an_equal_share_or_all_that_it_has() {
    // From the goal on, the layers have 1, 2, 3, 5, 6, 7 and 10 boards.
    let (solver, like) = tiles();
    let expected = BTreeMap::from_iter((0..).zip([1, 2, 3, 5, 6, 6, 6, 6, 6]));
    assert_eq!(histogram(&solver, &like, sample(41, "0..8")), expected);
    // The first four layers are listed, and the others are drawn.
    let expected = BTreeMap::from_iter((0..).zip([1, 2, 3, 5, 5, 5, 5, 5, 5]));
    assert_eq!(histogram(&Unlisted(solver), &like, sample(36, "0..8")), expected);
}

#[test]
fn a_note_is_given_just_if_the_shares_end_up_uneven() {
    // The layers have 6, 7, 10 and 12 boards, and the last of them are found only after many misses.
    let (solver, like) = (Unlisted(tiles().0), tiles().1);
    let mut outcomes = HashSet::new();
    for (number, seed) in
        [24, 26, 35].into_iter().flat_map(|it| (0..12).map(move |seed| (it, seed)))
    {
        let (sender, notes) = std::sync::mpsc::channel();
        let limits = Limits::new().with_observer(move |event| {
            if matches!(event, fewest::Event::Note(note) if note.contains("evenly")) {
                sender.send(()).unwrap();
            }
        });
        let sample = Sample::new(number, seed).with_distances("4..7".parse().unwrap());
        let Some(starts) = generate(&solver, &like, sample, &limits).unwrap().solved() else {
            continue;
        };
        let shares = [4, 5, 6, 7].map(|far| starts.iter().filter(|it| it.1 == Some(far)).count());
        let is_uneven = shares.iter().any(|one| shares.iter().any(|other| one + 1 < *other));
        assert_eq!(notes.try_recv().is_ok(), is_uneven, "{shares:?} with seed {seed}");
        outcomes.insert(is_uneven);
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn few_starts_are_spread_over_a_wide_range() {
    let (solver, tower) = (HanoiSolver::new(Hanoi::default()), Towers::full(40, 3, 0).unwrap());
    let counts = histogram(&solver, &tower, sample(8, "0..999999"));
    assert_eq!(HashSet::<_>::from_iter(counts.keys().map(|far| far / 250_000)).len(), 4);
}

#[test]
fn a_range_beyond_the_hardest_start_is_covered_as_far_as_it_goes() {
    let (solver, like) = tiles();
    let counts = histogram(&Unlisted(solver), &like, sample(12, "8..300"));
    assert!(counts.len() >= 10 && counts.keys().all(|far| (8..=21).contains(far)), "{counts:?}");
}

#[test]
fn gaps_between_costs_do_not_stop_a_range() {
    let text = "rules 1\nstate x: 0..30 = 30\nstate y: 0..30 = 30\ngoal x == 0 and y == 0\n\
        move left cost 1000 { x -= 1 }\nmove right cost 1000 { x += 1 }\n\
        move up cost 1000 { y -= 1 }\nmove down cost 1000 { y += 1 }";
    let solver = Unlisted(RuleSolver::new(Rules::parse(text, &[]).unwrap()));
    let counts = histogram(&solver, &solver.puzzle().start().unwrap(), sample(6, "8000..20000"));
    assert!(counts.len() >= 5, "{counts:?}");
}

#[test]
fn excluded_starts_are_neither_listed_nor_drawn() {
    fn assert_disjoint<S: StartSource>(solver: &S, like: &StateOf<S>, sample: Sample) {
        let first = generate(solver, like, sample, &Limits::new()).unwrap().solved().unwrap();
        let is_excluded = |start: &_| first.iter().any(|(known, _)| known == start);
        let second = generate_excluding(solver, like, sample, is_excluded, &Limits::new()).unwrap();
        assert_eq!(second.starts.len(), sample.number);
        assert!(!second.starts.iter().any(|(start, _)| is_excluded(start)));
    }
    let (solver, like) = tiles();
    for sample in [Sample::new(20, 1), sample(4, "7"), sample(12, "6..9")] {
        assert_disjoint(&solver, &like, sample);
        assert_disjoint(&Unlisted(tiles().0), &like, sample);
    }
    assert_disjoint(&solver, &"1 2 3/4 5 6/7 8 0".parse().unwrap(), sample(1, "max"));
    let error = generate_excluding(&solver, &like, sample(1, "1..2"), |_| true, &Limits::new());
    assert!(error.unwrap_err().to_string().ends_with("apart from those excluded"));
}

#[test]
fn a_stop_keeps_the_starts_that_were_finished() {
    let (solver, like) = (Unlisted(tiles().0), tiles().1);
    let (cancel, asked) = (Cancel::new(), AtomicUsize::new(0));
    let limits = Limits::new().with_cancel(cancel.clone()).with_threads(1);
    let cancel_at_fifth = |_: &_| {
        if asked.fetch_add(1, Relaxed) == 4 {
            cancel.cancel();
        }
        false
    };
    let made = generate_excluding(&solver, &like, sample(10, "8..17"), cancel_at_fifth, &limits);
    let made = made.unwrap();
    assert!(matches!(made.end, Outcome::Stopped(stop) if stop.reason() == Limit::Interrupt));
    assert_eq!(made.starts.len(), 5);

    // Only 3 + 5 + 6 + 7 exist, which drawing cannot know.
    let made = generate_excluding(&solver, &like, sample(30, "2..5"), |_| false, &Limits::new());
    let made = made.unwrap();
    assert!(matches!(made.end, Outcome::Stopped(stop) if stop.reason() == Limit::Effort));
    assert_eq!(made.starts.len(), 21);
}

/// A solver whose listing obeys no limit, so that only the work on the list can reach one.
struct Unlimited(TileSolver);

impl Solver for Unlimited {
    type Puzzle = Tiles;

    fn puzzle(&self) -> &Tiles {
        self.0.puzzle()
    }

    fn solve(&self, start: &Board, limits: &Limits) -> Answer<Solution<MoveOf<Self>>> {
        self.0.solve(start, limits)
    }
}

impl StartSource for Unlimited {
    fn list_starts(
        &self,
        like: &Board,
        distance: Option<u64>,
        most: u64,
        _: &Limits,
    ) -> Answer<Option<Vec<(Board, u64)>>> {
        self.0.list_starts(like, distance, most, &Limits::new())
    }

    fn draw(
        &self,
        like: &Board,
        distance: Option<u64>,
        random: &mut Random,
        limits: &Limits,
    ) -> Answer<Board> {
        self.0.draw(like, distance, random, limits)
    }
}

#[test]
fn the_layers_of_a_listed_range_count_towards_the_memory_limit() {
    let (solver, like) = (Unlimited(tiles().0), "1 2 3 4/5 6 7 0".parse().unwrap());
    let is_stopped = |bytes| {
        let made = generate(&solver, &like, sample(1, "0..36"), &Limits::new().with_memory(bytes));
        matches!(made.unwrap(), Outcome::Stopped(stop) if stop.reason() == Limit::Memory)
    };
    assert_eq!([200_000, 100_000_000].map(is_stopped), [true, false]);
}
