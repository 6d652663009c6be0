//! A limit may cut any derivation short, and the answers that follow are still right.

use std::sync::Arc;
use std::time::Duration;

use super::families::Family;
use super::searches::with_tables;
use super::{for_samples, parse};
use crate::engine::Task;
use crate::engine::derivation::Engine;
use crate::engine::portfolio::Portfolio;
use crate::engine::pruning::MovePruning;
use crate::engine::strategies::algebra::Linear;
use crate::engine::symmetry::objects::ObjectSymmetry;
use crate::engine::symmetry::points::symmetries;
use crate::engine::tuning::Tuning;
use crate::rules::RuleSolver;
use crate::runtime::Watch;
use crate::search::deepening::Wanted;
use crate::{Cancel, Limit, Limits, Outcome, Solver};

/// Where a time limit strikes is left to chance, and nothing here depends on it.
#[test]
fn a_solver_that_was_stopped_anywhere_gives_true_answers() {
    let (mut stopped, mut solved) = (0, 0);
    for_samples(&[&Family::ALL[..], &Family::LIKE_PARTS].concat(), 3, |sample, random| {
        let oracle = sample.oracle();
        let solver = RuleSolver::tuned(sample.rules.clone(), None, with_tables(false, random));
        for round in 0..8 {
            let limits = match random.one_in(2) {
                true => Limits::new().with_memory(4000 << round),
                false => Limits::new().with_time(Duration::from_micros(30 << round)),
            };
            let number = random.index(oracle.len());
            let cost = oracle.cost(number);
            match solver.distance(oracle.state(number), &limits) {
                Ok(Outcome::Solved(distance)) => {
                    assert_eq!(distance.to_u64(), cost);
                    solved += 1;
                }
                Ok(Outcome::Stopped(stop)) => {
                    assert!(cost.is_none() || stop.lower_bound().to_u64() <= cost);
                    stopped += 1;
                }
                Ok(Outcome::Unsolvable(_)) => assert_eq!(cost, None),
                other => assert!(other.is_err() && oracle.reaches_an_error(number)),
            }
        }
    });
    assert!(stopped > 20 && solved > 20, "{stopped} {solved}");
}

/// How much each of four derivations finds, in a puzzle that suits it.
fn found(limits: &Limits) -> [usize; 4] {
    let lights = parse(
        "state lit[0..199]: 0..1 = 1
        move press(i: 0..199) { for k in 0..2 { lit[(i + k) % 200] = 1 - lit[(i + k) % 200] } }
        goal all(i in 0..199: lit[i] == 0)",
    );
    let heaps = parse(
        "state heap[1..30]: 0..3 = 1
        move shift(a: 1..30, b: 1..30) when a != b { heap[a] -= 1; heap[b] += 1 }
        goal any(i in 1..30: heap[i] == 3)",
    );
    let ring = Task::of_file(&parse(
        "state piece[i: 0..59]: 0..59 = i
        move trade(i: 0..59) { swap piece[i], piece[(i + 1) % 60] }
        goal all(i in 0..59: piece[i] == i)",
    ));
    let watch = &Watch::start(limits);
    [
        Linear::new(&Task::of_file(&lights), watch).is_ok().into(),
        ObjectSymmetry::new(heaps.model(), watch)
            .map_or(0, |object_symmetry| object_symmetry.parts()),
        symmetries(ring.pieces.as_ref().unwrap(), ring.operators(), watch).len(),
        MovePruning::new(&ring, watch).map_or(0, |pruning| pruning.learned),
    ]
}

#[test]
fn derivations_end_early_on_a_signal_and_without_memory() {
    let cancel = Cancel::new();
    cancel.cancel();
    let whole = found(&Limits::new());
    for limits in [Limits::new().with_cancel(cancel), Limits::new().with_memory(20_000)] {
        let cut = found(&limits);
        assert!(cut.iter().zip(whole).all(|(&cut, whole)| cut < whole), "{cut:?} of {whole:?}");
    }
}

#[test]
fn algebra_follows_a_blind_search_that_ran_out_of_memory() {
    let rules = parse(
        "state lit[0..98]: 0..1 = 1
        move press(i: 0..98) { for k in 0..2 { lit[(i + k) % 99] = 1 - lit[(i + k) % 99] } }
        goal all(i in 0..98: lit[i] == 0)",
    );
    let limits = Limits::new().with_memory(600_000);
    let distance = RuleSolver::new(rules.clone()).distance(&rules.start().unwrap(), &limits);
    assert_eq!(distance.unwrap().solved().unwrap().to_u64(), Some(33));
}

/// Growth that meets a limit returns as if it had finished, so waiting for a wider radius would spin.
#[test]
fn widening_the_perimeter_ends_at_a_limit() {
    let rules = parse(
        "state dial[1..12]: 0..6 = 0
        move turn(i: 1..12) { dial[i] = (dial[i] + 1) % 7 }
        goal all(i in 1..12: dial[i] == 1)",
    );
    let start = &rules.start().unwrap().0;
    let tuning = Tuning { forced_exact: 200, ..Tuning::default() };
    let engine = Engine::new(rules.model(), None, tuning, Arc::default());
    let facts = engine.facts(start, Watch::unlimited()).unwrap();
    let limits = Limits::new().with_time(Duration::ZERO);
    let watch = Watch::start(&limits);
    let portfolio = Portfolio::new(&engine, start, Wanted::Any, &watch);
    assert!(portfolio.widen_perimeter(&facts, 2.0, 1000.0).is_err_and(|halt| halt.is(Limit::Time)));
}
