//! Quick solutions of permutation puzzles that are far too large for a proof.

use fewest::rules::{RuleSolver, Rules, Values};
use fewest::{Limits, Notation, Outcome, Puzzle, Random, Solver, gallery};

use crate::oracle::{assert_sound, edges, methods, spelled};

fn scrambled(rules: &Rules, seed: u64) -> Values {
    let (mut state, mut random) = (rules.some_goal().unwrap(), Random::new(seed, 0));
    for _ in 0..1001 {
        let mut edges = edges(rules, &state);
        state = edges.swap_remove(random.below(edges.len() as u64) as usize).1;
    }
    assert!(!rules.is_goal(&state));
    state
}

/// The length of a legal solution, its moves, and the method.
fn quick(solver: &RuleSolver, start: &Values) -> (u64, String, String) {
    let (limits, methods) = methods(Limits::new());
    let Ok(Outcome::Unproved { best, lower_bound, .. }) = solver.solve_quickly(start, &limits)
    else {
        panic!("an unproved solution was expected");
    };
    assert_sound(solver.puzzle(), start, &best);
    assert!(lower_bound < *best.length());
    let method = methods.lock().unwrap().pop().unwrap();
    (best.length().to_u64().unwrap(), spelled(solver.puzzle(), &best), method)
}

#[test]
fn a_random_cube_gets_a_short_solution_that_does_not_depend_on_earlier_starts() {
    let rules = Rules::parse(gallery::find("cube").unwrap().text(), &[]).unwrap();
    let (solver, starts) =
        (RuleSolver::new(rules.clone()), [1, 2, 3].map(|it| scrambled(&rules, it)));
    let answers = starts.each_ref().map(|start| quick(&solver, start));
    for (length, _, method) in &answers {
        assert!((16..=22).contains(length) && method.contains("chain of subgroups"), "{length}");
    }

    // This solver has first had too little memory for the stages.
    let solver = RuleSolver::new(rules);
    let cramped = solver.solve_quickly(&starts[0], &Limits::new().with_memory(6 << 20)).unwrap();
    assert!(cramped.best().is_none_or(|best| best.length().to_u64() > Some(22)));
    assert_eq!(quick(&solver, &starts[2]), answers[2]);
}

/// Rows and columns of a 5x5 torus slide. Each move is an even permutation.
fn loopover(colour: &str) -> Rules {
    let text = format!(
        "rules 2
        state at[r: 1..5, c: 1..5]: 1..25 = {colour}
        move row(r: 1..5, n: 1..4) {{ repeat n {{ cycle at[r, 1], at[r, 2], at[r, 3], at[r, 4], at[r, 5] }} }}
        move column(c: 1..5, n: 1..4) {{ repeat n {{ cycle at[1, c], at[2, c], at[3, c], at[4, c], at[5, c] }} }}
        goal all(r in 1..5, c in 1..5: at[r, c] == {colour})"
    );
    Rules::parse(&text, &[]).unwrap()
}

#[test]
fn a_swap_is_unsolvable_unless_two_pieces_look_the_same() {
    let swapped = |rules: &Rules, last: u8| {
        let middle = Vec::from_iter((3..25).map(|tile| tile.to_string())).join(" ");
        rules.read_state(&format!("2 1 {middle} {last}")).unwrap()
    };
    let rules = loopover("5 * r + c - 5");
    let outcome =
        RuleSolver::new(rules.clone()).solve_quickly(&swapped(&rules, 25), &Limits::new());
    assert!(matches!(outcome, Ok(Outcome::Unsolvable(_))));

    let rules = loopover("min(5 * r + c - 5, 24)");
    let start = swapped(&rules, 24);
    let outcome = RuleSolver::new(rules.clone()).solve_quickly(&start, &Limits::new()).unwrap();
    assert_sound(&rules, &start, outcome.best().unwrap());
}

#[test]
fn a_puzzle_with_no_useful_subgroups_is_solved_through_a_stabiliser_chain() {
    let rules = Rules::parse(
        "rules 2
        state at[i: 0..23]: 0..23 = i
        move turn(n: 1..23) { repeat n { for i in 0..22 { swap at[i], at[i + 1] } } }
        move flip { for i in 0..1 { swap at[i], at[3 - i] } }
        goal all(i in 0..23: at[i] == i)",
        &[],
    );
    let rules = rules.unwrap();
    let (length, _, method) = quick(&RuleSolver::new(rules.clone()), &scrambled(&rules, 4));
    assert!(length < 120 && method.contains("stabiliser chain"), "{length}: {method}");
}
