//! Costs that have a name.

use fewest::Limits;
use fewest::request::{Report, Session};
use serde_json::json;

use super::{gallery_text, refusal, solve};
use crate::requests::{ask, session};

fn game(name: &str, level: &str, measure: &str) -> Session {
    let text = gallery_text(name);
    session(json!({"puzzle": "rules", "text": text, "level": level, "set": [["measure", measure]]}))
}

fn verdict(game: &Session, moves: &str) -> String {
    let request = json!({"verb": "check", "moves": moves, "remaining": true});
    ask(game, request).remove(0).message.unwrap()
}

#[test]
fn a_headline_names_the_count_and_is_read_past() {
    let cases = [
        ("sokoban", "#@ $ .#", "pushes", "2 pushes", "rRR"),
        ("sokoban", "#@ $.#", "pushes", "1 push", "rR"),
        ("sokoban", "#@ $.#", "moves", "2 moves", "rR"),
        ("klotski", "A.B/...", "moves", "1 move", "Ar Ad"),
        ("klotski", "A.B/...", "steps", "2 steps", "Ar Ad"),
    ];
    for (name, level, measure, size, moves) in cases {
        let game = game(name, level, measure);
        let headline = ask(&game, solve())[0].headline().unwrap();
        assert!(headline.starts_with(&format!("{size}, proved shortest (")), "{headline}");
        let unproved = format!("{size}, not proved shortest; lower bound {size} (level of 1x1)");
        for first in [headline, unproved] {
            let expected = format!("{size}, and no solution does better");
            assert_eq!(verdict(&game, &format!("{first}\n{moves}")), expected);
        }
    }
}

#[test]
fn a_verdict_tells_moves_from_steps() {
    let klotski = game("klotski", "A.B/...", "moves");
    assert_eq!(
        verdict(&klotski, "Bd Ar Ad"),
        "2 moves, 1 too many (the shortest is 1); the first waste is step 1 (Bd)"
    );
    assert_eq!(
        verdict(&klotski, "Bd Bu"),
        "the goal is not reached after 2 steps; the distance left is 1 move"
    );
}

#[test]
fn a_census_and_a_bound_name_the_count() {
    let sokoban = game("sokoban", "#@$ .#", "pushes");
    let census = ask(&sokoban, json!({"verb": "census", "to_goal": true})).remove(0);
    assert!(census.headline().unwrap().contains("the hardest at 2 pushes to the goal"));
    assert_eq!((census.measure(), &json!(census)["unit"]), ("pushes", &json!("pushes")));
    assert!(census.page().unwrap().unwrap().contains("\"1 push\""));
    let request = serde_json::from_value(solve()).unwrap();
    let mut reports =
        game("klotski", "A.B/...", "steps").ask(&request, &Limits::new().with_max_moves(1));
    let stopped: Report = reports.as_mut().unwrap().next().unwrap();
    assert_eq!(stopped.bound().unwrap(), "2 steps");
}

#[test]
fn a_name_is_one_word() {
    for name in ["", "two words", "<b>", "a1"] {
        let text = format!("rules 2 state n: 0..1 = 0 cost called \"{name}\"");
        assert!(refusal(&text, json!({})).contains("one word of 1 to 32 letters"));
    }
}
