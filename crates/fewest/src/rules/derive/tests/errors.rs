//! What a start gets from rules that raise an error does not depend on what is derived.

use std::sync::{Arc, Mutex};

use super::families::Family;
use super::oracle::Oracle;
use super::searches::with_tables;
use super::{for_samples, parse, state};
use crate::rules::solver::Tuning;
use crate::rules::{RuleSolver, Rules, Values};
use crate::{Event, Limits, Outcome, Solver};

/// The distance, none if there is no solution, or the error.
fn result(solver: &RuleSolver, start: &Values, limits: &Limits) -> Result<Option<u64>, String> {
    match solver.distance(start, limits).map_err(|error| error.to_string())? {
        Outcome::Solved(distance) => Ok(distance.to_u64()),
        Outcome::Unsolvable(_) => Ok(None),
        other => panic!("{other:?}"),
    }
}

fn derived(rules: &Rules) -> RuleSolver {
    let tuning = Tuning { begins_blind: false, forced_tiers: 1, ..Tuning::default() };
    RuleSolver::tuned(rules.clone(), None, tuning)
}

#[test]
fn a_start_has_one_result_alone_and_in_any_batch() {
    let (mut errors, mut solved_despite_errors) = (0, 0);
    for_samples(&Family::ALL, 30, |sample, random| {
        if !sample.rules.model.can_fail() {
            return;
        }
        let oracle = Oracle::new(&sample.rules, &sample.starts);
        let batch = RuleSolver::tuned(sample.rules.clone(), None, with_tables(false, random));
        for _ in 0..6 {
            let number = random.index(oracle.len());
            let (start, limits) = (oracle.state(number), &Limits::new());
            let alone = result(&RuleSolver::new(sample.rules.clone()), start, limits);
            assert_eq!(result(&batch, start, limits), alone);
            if oracle.reaches_an_error(number) {
                assert_ne!(alone, Ok(None));
                errors += usize::from(alone.is_err());
                solved_despite_errors += usize::from(alone.is_ok());
            }
            assert!(
                alone.map_or(oracle.reaches_an_error(number), |cost| cost == oracle.cost(number))
            );
        }
    });
    assert!(errors > 10 && solved_despite_errors > 0, "{errors} {solved_despite_errors}");
}

/// The error is raised 60,000 moves from the start, where the first look for errors never gets.
fn far_error(goal: &str) -> Rules {
    parse(&format!(
        "state x: 0..70000 = 0  state fixed: 0..1 = 0
        move step {{ x += 1 }}
        move broken when 1 / (x - 60000) > 1 {{ x = 0 }}
        goal {goal}"
    ))
}

#[test]
fn a_far_error_is_reported_in_place_of_unsolvable() {
    let rules = far_error("fixed == 1");
    for solver in [RuleSolver::new(rules.clone()), derived(&rules)] {
        let error = result(&solver, &state(&rules, "0 0"), &Limits::new()).unwrap_err();
        assert!(error.contains("in the state 60000 0"), "{error}");
        assert_eq!(result(&solver, &state(&rules, "60001 0"), &Limits::new()), Ok(None));
    }
}

#[test]
fn a_far_error_beside_a_solution_is_a_note() {
    let rules = far_error("x == 70000");
    let notes = Arc::new(Mutex::new(String::new()));
    let told = Arc::clone(&notes);
    let limits = Limits::new().with_observer(move |event| {
        if let Event::Note(note) = event {
            told.lock().unwrap().push_str(note);
        }
    });
    let solver = RuleSolver::new(rules.clone());
    assert!(solver.solve(&state(&rules, "0 0"), &limits).unwrap().solved().is_some());
    assert!(notes.lock().unwrap().contains("in the state 60000 0"));
}

/// Only the first tank is tested before it divides, so the two are not alike.
#[test]
fn parts_that_raise_different_errors_are_not_interchangeable() {
    let rules = parse(
        "state tank[1..2]: 0..3 = 1
        move one when tank[1] > 0 and 6 / tank[1] > 2 { tank[1] -= 1 }
        move two when 6 / tank[2] > 2 and tank[2] > 0 { tank[2] -= 1 }
        goal tank[1] + tank[2] == 5",
    );
    assert!(result(&derived(&rules), &state(&rules, "1 1"), &Limits::new()).is_err());
}
