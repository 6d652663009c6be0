//! The anytime search gives only legal plans, and its guides measure what they say.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::families::Family;
use super::oracle::Oracle;
use super::{for_samples, parse, state};
use crate::engine::derivation::Engine;
use crate::engine::heuristics::guides::{Guide, GuideKind, Guides};
use crate::engine::portfolio::Anytime;
use crate::engine::tuning::Tuning;
use crate::outcome::Halt;
use crate::rules::{RuleSolver, Rules};
use crate::runtime::Watch;
use crate::{Limits, Outcome, Random, Solution, Solver, batch};

/// The cost of a plan by the plain rules. It must lead to a goal.
pub(super) fn cost_of(plan: &[usize], mut state: usize, oracle: &Oracle) -> u64 {
    let mut cost = 0;
    for &rule in plan {
        let edge = oracle.edges[state].iter().find(|edge| edge.rule == rule).expect("a legal move");
        (state, cost) = (edge.target, cost + edge.cost);
    }
    assert_eq!(oracle.distances[state], Some((0, 0)));
    cost
}

/// One that has derived nothing, or else tables and some exact distances.
fn engine_for(rules: &Rules, start: &[u64], random: &mut Random) -> Engine {
    let tuning = Tuning { forced_tiers: 1, forced_exact: 200, ..Tuning::default() };
    let engine = Engine::new(rules.model(), None, tuning, Arc::default());
    if random.one_in(2) {
        engine.facts(start, Watch::unlimited()).unwrap();
    }
    engine
}

#[test]
fn plans_are_legal_never_get_worse_and_are_shortest_once_all_is_searched() {
    let mut endings = BTreeSet::new();
    for_samples(&Family::ALL, 3, |sample, random| {
        let (oracle, limits) = (sample.oracle(), Limits::new());
        let number = random.index(oracle.len());
        let (start, watch) = (&oracle.state(number).0, &Watch::start(&limits));
        let engine = engine_for(&sample.rules, start, random);
        let (mut anytime, mut cost) = (Anytime::new(&engine, start), None);
        for seconds in [0.001, 0.01, 0.05] {
            let ending = anytime.run(seconds, watch);
            let before = cost;
            cost = anytime.best().map(|plan| cost_of(plan, number, &oracle));
            assert!(before.is_none() || (cost.is_some() && cost <= before));
            endings.insert(match ending {
                Ok(true) => "going on",
                Ok(false) => {
                    assert_eq!(cost, oracle.cost(number));
                    "all searched"
                }
                Err(halt) => {
                    assert!(matches!(halt, Halt::Unsolvable(_)) && oracle.cost(number).is_none());
                    "unsolvable"
                }
            });
        }
    });
    assert_eq!(endings.len(), 3, "{endings:?}");
}

/// The threads share one engine, so each anytime search reads what the other's proof is deriving.
#[test]
fn a_quick_batch_on_two_threads_gives_true_answers() {
    let mut solutions = 0;
    for_samples(&Family::ALL, 2, |sample, random| {
        let oracle = sample.oracle();
        let numbers = (0..6).map(|_| random.index(oracle.len()));
        let numbers = Vec::from_iter(numbers.filter(|&number| !oracle.reaches_an_error(number)));
        if numbers.is_empty() {
            return;
        }
        let tuning = Tuning { begins_blind: false, ..Tuning::default() };
        let solver = RuleSolver::tuned(sample.rules.clone(), None, tuning);
        let answers = |limits: Limits| {
            let mut all = Vec::new();
            let starts = Vec::from_iter(numbers.iter().map(|&number| oracle.state(number)));
            let work = |start: &&_| solver.solve_quickly(start, &limits);
            let deliver = |answers: Vec<_>| {
                all.extend(answers.into_iter().map(|(_, answer)| answer));
                Ok::<(), ()>(())
            };
            batch([starts].into_iter(), &limits, work, deliver).unwrap();
            all.into_iter().map(Result::unwrap).collect::<Vec<_>>()
        };
        let two = || Limits::new().with_threads(2);
        let timed = answers(two().with_time(Duration::from_millis(50)));
        let (alone, together) = (answers(Limits::new()), answers(two()));
        for (one, other) in alone.iter().zip(&together) {
            let moves = |it: &Outcome<Solution<_>>| it.best().map(|it| Vec::from_iter(it.moves()));
            assert_eq!(moves(one), moves(other));
        }
        for (outcome, &number) in timed.iter().chain(&together).zip(numbers.iter().cycle()) {
            let cost = oracle.cost(number);
            solutions += usize::from(outcome.best().is_some());
            match outcome {
                Outcome::Solved(best) => assert_eq!(best.distance().to_u64(), cost),
                Outcome::Unproved { lower_bound, .. } => assert!(lower_bound.to_u64() <= cost),
                Outcome::Unsolvable(_) => assert_eq!(cost, None),
                Outcome::Stopped(stop) => {
                    assert!(cost.is_none() || stop.lower_bound().to_u64() <= cost);
                }
            }
        }
    });
    assert!(solutions > 0);
}

#[test]
fn the_guides_of_a_goal_are_zero_exactly_at_the_goals() {
    let mut graded = 0;
    for_samples(&Family::ALL, 3, |sample, _| {
        let (model, oracle) = (sample.rules.model(), sample.oracle());
        let guides = Guides::new(model);
        let kinds = [GuideKind::GoalCount, GuideKind::BranchDistance];
        graded += usize::from(guides.get(kinds[1]).is_some());
        for guide in kinds.into_iter().filter_map(|kind| guides.get(kind)) {
            for state in oracle.states.iter().take(2000) {
                if let Ok(is_goal) = model.is_goal(&state.0) {
                    assert_eq!(guide.estimate(&state.0) == 0, is_goal);
                }
            }
        }
    });
    assert!(graded > 0);
}

#[test]
fn guides_add_up_over_and_and_take_the_least_over_or() {
    let with_goal = |more: &str| {
        parse(&format!(
            "state a[1..4]: 0..9 = 0
            move up(i: 1..4) {{ a[i] += 1 }}
            goal all(i in 1..2: a[i] == 5) and (a[3] > 6 or (a[3] == 9 and a[4] == 9)) {more}"
        ))
    };
    let rules = with_goal("");
    let (guides, start) = (Guides::new(rules.model()), state(&rules, "1 8 4 0"));
    let estimate = |kind| guides.get(kind).unwrap().estimate(&start.0);
    assert_eq!([GuideKind::GoalCount, GuideKind::BranchDistance].map(estimate), [3, 4 + 3 + 3]);

    let too_long = with_goal("and sum(i in 1..60000: (a[3] * i + a[4]) % 1000) < 1");
    let guides = Guides::new(too_long.model());
    let guide = guides.get(GuideKind::GoalCount).unwrap();
    assert!(matches!(guide, Guide::Interpreted(_)));
    assert_eq!(guide.estimate(&start.0), 4);
}
