//! PSVN's corners.

use fewest::rules::{RuleSolver, Rules};
use fewest::{Limits, Notation, Solver};

use crate::oracle::{edges, proved};

fn successors(text: &str, state: &str) -> Vec<String> {
    let rules = Rules::parse_psvn(text).unwrap();
    let found = edges(&rules, &rules.read_state(state).unwrap());
    found
        .iter()
        .map(|(step, next)| format!("{} {}", rules.move_text(step), rules.state_text(next)))
        .collect()
}

fn backwards(text: &str) -> Vec<(u64, u64)> {
    let census = RuleSolver::new(Rules::parse_psvn(text).unwrap())
        .census_from_goals(&Limits::new())
        .unwrap();
    census.layers().iter().map(|layer| (layer.distance, layer.states)).collect()
}

#[test]
fn variables_bind_test_and_branch() {
    let text = "3 3N 3N 2 ; a comment\r\n X x - => - - 1 label Same\r\n A b 0 => B a - # swap\r\n - - 1 => - new - LABEL any";
    assert_eq!(successors(text, "2 2 0"), ["Same 2 2 1", "rule_2 2 2 0"]);
    assert_eq!(successors(text, "1 3 1"), ["any#1 1 1 1", "any#2 1 2 1", "any#3 1 3 1"]);
    // A name in another domain is another variable.
    assert_eq!(successors("2 2 3 X X => - -", "0 2"), ["rule_1 0 2"]);
}

#[test]
fn a_star_is_not_tested_and_does_not_mislead_the_search() {
    let text = "2 2 2  1 *0 => *0 1  GOAL 0 1";
    assert_eq!(successors(text, "1 1"), ["rule_1 0 1"]);
    let solver = RuleSolver::new(Rules::parse_psvn(text).unwrap());
    assert_eq!(
        proved(solver.distance(&solver.puzzle().read_state("1 1").unwrap(), &Limits::new()))
            .unwrap(),
        1
    );
    assert_eq!(backwards(text), [(0, 1), (1, 1)]);
}

#[test]
fn backward_rules_follow_the_reference() {
    assert_eq!(backwards("2 2 3  1 - => 0 2  GOAL 0 2"), [(0, 1), (1, 3)]);
    assert_eq!(backwards("2 2 2  GOAL 0 -  GOAL - 0  GOAL X X"), [(0, 4)]);
    assert_eq!(
        backwards("DOMAIN d 3 a b c 1 d  a => b COST 0  B => C COST 5  GOAL c"),
        [(0, 1), (5, 2)]
    );
}

#[test]
fn slips_get_a_warning_and_faults_an_error() {
    let rules =
        Rules::parse_psvn("DOMAIN colour 2 red green\n2 colour 4\ngren 4 => red X").unwrap();
    assert!(
        matches!(rules.warnings(), [first, second] if first.contains("did you mean `green`?") && second.contains("`4` is not in 0..3"))
    );
    let cases = [
        ("", "file ends"),
        ("2 2 2\n0 => 1 1", "line 2"),
        ("1 colour", "neither"),
        ("1 2 0 => 1 COST -1", "a cost"),
        ("9000 2", "8192"),
        ("3 99 99 99 - - - => a b c", "limit"),
    ];
    for (text, cause) in cases {
        assert!(Rules::parse_psvn(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}
