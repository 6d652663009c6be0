//! A batch against each of its records alone, in several orders.

use fewest::request::{Request, Session};
use fewest::{Limits, Random};
use serde_json::{Value, json};

use super::{file, solve};
use crate::requests::ask_each_within;

/// What a session that is opened for nothing else says.
fn alone(text: &str, record: &Value) -> Value {
    let set = Vec::from_iter(record["set"].as_object().into_iter().flatten());
    let spec = json!({"puzzle": "rules", "text": text, "level": record["level"], "goal": record["goal"], "set": set});
    let request = Request::Solve(Default::default());
    let reports = Session::open(serde_json::from_value(spec).unwrap(), Default::default())
        .and_then(|session| session.ask(&request, &Limits::new()));
    reports.map_or(json!({"status": "error"}), |mut reports| json!(reports.next()))
}

#[test]
fn a_record_gives_what_it_gives_alone() {
    let uses = [
        "",
        "let width(narrow: bool) = if narrow then 1 else 2 move on { x += width(a == [1, 2]) }",
        "let height(narrow: bool) = if narrow then 1 else 2 move on { x += height(a != [1, 2]) }",
        "let steps[1..len(a)] = a move on { x += steps[2] }",
        "procedure hop() { x += a[2] } move on { hop() }",
        "move on(i: 1..a[2]) { x += i }",
        "move on(i: 1..3 if i == a[2]) written \"{a[1]}\" { x += 2 }",
        "require a[2] != 2 always x != 3",
        "estimate 0 * (6 / (x - 2))",
        "cost called \"hop\" when a[2] == 1",
        "written a[i] = if i == 1 then x else 3",
        "written a[i] = if i == 1 then x else a[i]",
    ];
    let records = [
        json!({"level": "1 2"}),
        json!({"level": "2 1"}),
        json!({"level": "1 3"}),
        json!({"level": "3 3 1"}),
        json!({"level": "4 in 2 2"}),
        json!({"level": "4 in 1 2 1"}),
        json!({"level": "1 2", "goal": "5"}),
        json!({"level": "1 3", "goal": "5"}),
        json!({"level": "1 3", "goal": "7"}),
        json!({"level": "1 2", "set": {"by": "2"}}),
        json!({"level": "1 1", "set": {"by": "a[2]"}}),
        json!({"level": "1 2", "set": {"by": "a[2]"}, "goal": "5"}),
        json!({"level": "1 3", "set": {"by": "a[2]"}, "goal": "5"}),
    ];
    for rest in uses {
        let text = format!(
            "rules 2 level a: list of 1..3 = \"1 1\" param by = 1 state x: 0..9 = a[1]
            move up {{ x += by }} goal x == 9 {rest}"
        );
        let mut cases = Vec::from_iter(records.iter().map(|record| (record, alone(&text, record))));
        for round in 0..4 {
            let mut random = Random::new(7, round);
            (1..cases.len())
                .for_each(|last| cases.swap(last, random.below(last as u64 + 1) as usize));
            let input = String::from_iter(cases.iter().map(|case| format!("{}\n", case.0)));
            let limits = Limits::new().with_threads(1 + round as usize % 2);
            let together = ask_each_within(&file(&text), solve(), &input, &limits);
            assert_eq!(together.len(), cases.len());
            for (found, (record, expected)) in together.iter().zip(&cases) {
                for name in ["status", "start", "as_level", "unit", "moves"] {
                    assert_eq!(found[name], expected[name], "{name} of {record} with {rest}");
                }
            }
        }
    }
}

/// A picture that reads cells belongs to its level, also in a session that was opened with another.
#[test]
fn a_level_has_its_own_picture() {
    let text = r#"rules 2 level a: list of 1..3 = "1 1" state x: 0..9 = a[1]
        goal x == 1 picture { cell at 1, 1 label a[2] }"#;
    let open =
        |level| crate::requests::session(json!({"puzzle": "rules", "text": text, "level": level}));
    let page = |session: Session| {
        let request = Request::Solve(Default::default());
        session.ask_from("1 3", &request, &Limits::new()).unwrap().next().unwrap().page().unwrap()
    };
    assert!(page(open("1 3")).is_some() && page(open("1 2")) == page(open("1 3")));
}
