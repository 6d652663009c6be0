//! The methods for permutation puzzles, against the true distances.

use std::collections::BTreeSet;

use super::anytime::cost_of;
use super::families::Family;
use super::{for_samples, state};
use crate::engine::Task;
use crate::engine::pieces::Pieces;
use crate::engine::strategies::factorisation::{
    Factorisers, Problem, Readiness, StagedAttempt, has_free_moves,
};
use crate::outcome::Halt;
use crate::rules::Rules;
use crate::runtime::Watch;

const FAMILIES: [Family; 5] =
    [Family::Cells, Family::Holders, Family::Stickers, Family::Twisty, Family::Reversals];

fn problem(known: &Factorisers, task: &Task, start: &[u64]) -> Result<Option<Problem>, Halt> {
    match known.get(&task.generator, start, None, Watch::unlimited())? {
        Readiness::Ready(factoriser) => factoriser.problem(start, Watch::unlimited()),
        _ => Ok(None),
    }
}

#[test]
fn verdicts_plans_and_bounds_are_true() {
    let (watch, mut seen) = (Watch::unlimited(), BTreeSet::new());
    for_samples(&FAMILIES, 12, |sample, random| {
        let (task, known) = (sample.task(), Factorisers::default());
        if !has_free_moves(&task.generator) {
            return;
        }
        let oracle = sample.oracle();
        for number in (0..sample.starts.len().min(oracle.len()))
            .chain([0; 6].map(|_| random.index(oracle.len())))
        {
            let (start, least) = (&oracle.state(number).0, oracle.cost(number));
            let own = Task::of(&sample.rules, start);
            let is_whole = own.is_only_stickers();
            // The stickers show less than the goal asks for where a piece has a choice of cells.
            let mut guards = own.goals.iter().flat_map(|goal| &goal.guards);
            let has_choice = guards.any(|guard| guard.1.only().is_none());
            let is_shown =
                |it: &Pieces| it.is_home_the_goal && (it.layout.has_cells() || !has_choice);
            let has_one_goal = is_whole && own.pieces.as_ref().is_some_and(is_shown);
            let problem = match problem(&known, &task, start) {
                Err(halt) => {
                    assert!(matches!(halt, Halt::Unsolvable(_)) && least.is_none());
                    seen.insert("unsolvable");
                    continue;
                }
                Ok(None) => {
                    assert!(!is_whole);
                    continue;
                }
                Ok(Some(problem)) => problem,
            };
            for (work, is_second) in [(0, false), (200_000, true)] {
                let plan = problem.by_transversals(work, is_second, watch).unwrap().plan;
                assert!(plan.is_some() || !has_one_goal);
                seen.extend(has_one_goal.then_some("one goal"));
                seen.extend(plan.map(|plan| cost_of(&plan, number, &oracle)).map(|_| "sifted"));
            }
            let Readiness::Ready(chain) = problem.chain(None, watch).unwrap() else { continue };
            let bound = problem.lower_bound(&chain);
            assert!(least.is_none_or(|least| bound <= least));
            seen.extend((bound > 0).then_some("bounded"));
            let attempt =
                StagedAttempt { work: 1_000_000, bound: usize::MAX, wanted: 1000, seed: 1 };
            let plan = problem.by_stages(&chain, attempt, watch).unwrap().plan;
            seen.extend(plan.map(|plan| cost_of(&plan, number, &oracle)).map(|_| "staged"));
        }
    });
    assert_eq!(seen.len(), 5, "{seen:?}");
}

#[test]
fn huge_free_and_idle_moves_and_moves_without_an_inverse_make_legal_plans() {
    let text = "rules 2
        state a[i: 1..7]: 1..7 = i
        move turn cost 4000000000000000000 { cycle a[1], a[2], a[3], a[4], a[5], a[6], a[7] }
        move exchange cost 0 { swap a[1], a[2] }
        move wait cost 4000000000000000001 { swap a[1], a[1] }
        goal all(i in 1..7: a[i] == i)";
    let rules = Rules::parse(text, &[]).unwrap();
    let start = state(&rules, "7 3 2 5 1 4 6").0;
    let found = problem(&Factorisers::default(), &Task::of(&rules, &start), &start);
    let plan =
        found.unwrap().unwrap().by_transversals(100_000, true, Watch::unlimited()).unwrap().plan;
    let (model, mut state) = (rules.model(), start);
    for rule in plan.unwrap() {
        assert_eq!(model.apply(&model.moves[rule], &state.clone(), &mut state), Ok(true));
    }
    assert_eq!(model.is_goal(&state), Ok(true));
}
