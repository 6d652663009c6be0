//! Solving from the position that some moves reach.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::Duration;

use fewest::request::{Arrival, Report, Request, Session};
use fewest::rules::Rules;
use fewest::{Cancel, Limits, Notation, Random};
use serde_json::{Value, json};

use crate::levels::gallery_text;
use crate::oracle::{edges, least_cost};
use crate::requests::{ask_each, session};

const ROOM: &str = "######/#----#/#@$-.#/#----#/######";

fn game(name: &str, level: Option<&str>) -> Session {
    session(json!({"puzzle": "rules", "text": gallery_text(name), "level": level}))
}

fn request(mut options: Value) -> Request {
    options["verb"] = "solve".into();
    serde_json::from_value(options).unwrap()
}

fn solve_within(session: &Session, options: Value, limits: &Limits) -> Value {
    json!(session.ask(&request(options), limits).unwrap().next().unwrap())
}

fn solve(session: &Session, options: Value) -> Value {
    solve_within(session, options, &Limits::new())
}

#[test]
fn random_play_has_the_distance_and_the_loss_that_plain_search_finds() {
    let (mut random, mut losses) = (Random::new(25, 0), Vec::new());
    let levels = [
        ("sokoban", ROOM),
        ("sokoban", "#####/#$-@#/#--.#/#####"),
        ("klotski", ".AA./.AA./.BC./...."),
    ];
    for (name, level) in levels {
        let session = game(name, Some(level));
        let rules = Rules::parse(gallery_text(name), &[]).unwrap().with_level(level).unwrap();
        for length in 0..30 {
            let (mut states, mut moves) = (vec![rules.start().unwrap()], Vec::new());
            for played in 0..length {
                let mut legal = edges(&rules, &states[played]);
                let (step, next) = legal.swap_remove(random.below(legal.len() as u64) as usize);
                moves.push(rules.move_text(&step));
                states.push(next);
            }
            let found = solve(&session, json!({"after": moves.join(" ")}));
            let distance = least_cost(&rules, &states[length]);
            let is_lost = |state| least_cost(&rules, state).is_none();
            let loss = distance.is_none().then(|| states.iter().position(is_lost)).flatten();
            assert_eq!(found.get("cost").unwrap_or(&found["length"]), &json!(distance), "{found}");
            assert_eq!([&found["lost_at"], &found["after"]], [&json!(loss), &json!(moves)]);
            losses.extend(loss.map(|loss| (loss, length)));
        }
    }
    assert!(losses.iter().any(|&(loss, length)| loss == 0 && length > 0));
    assert!(losses.iter().any(|&(loss, length)| loss > 0 && loss + 3 < length));
}

#[test]
fn a_search_that_was_stopped_blames_no_move() {
    // A broken counter is lost at once, and the search from a sound one does not fit.
    let text = "rules 1\nstate n: 0..1000000 = 0\nstate broken: bool = false\n\
        move add when not broken { n += 1 }\nmove drop { broken = true }\ngoal n == 1000000";
    let session = session(json!({"puzzle": "rules", "text": text}));
    let limits = Limits::new().with_memory(1_000_000);
    let found = solve_within(&session, json!({"after": "add drop drop"}), &limits);
    assert_eq!(found["status"], "unsolvable", "{found}");
    assert_eq!([&found["lost_by"], &found["lost_at"]], [&json!(2), &Value::Null], "{found}");

    let cancel = Cancel::new();
    cancel.cancel();
    let found = solve_within(&session, json!({"after": "add"}), &Limits::new().with_cancel(cancel));
    assert_eq!([&found["status"], &found["lost_by"]], [&json!("stopped"), &Value::Null]);
}

#[test]
fn an_error_in_an_earlier_position_keeps_the_proof() {
    // Only a sound counter gets to the division by zero.
    let text = "rules 1\nstate n: 0..3 = 0\nstate broken: bool = false\n\
        move add when not broken and 6 / (2 - n) > 0 { n += 1 }\n\
        move drop { broken = true }\ngoal n == 3";
    let session = session(json!({"puzzle": "rules", "text": text}));
    let found = solve(&session, json!({"after": "drop drop"}));
    assert_eq!([&found["status"], &found["lost_by"]], [&json!("unsolvable"), &json!(1)], "{found}");
}

#[test]
fn a_limit_on_moves_does_not_hide_the_loss() {
    let limits = Limits::new().with_max_moves(1);
    let found = solve_within(&game("sokoban", Some(ROOM)), json!({"after": "urD"}), &limits);
    assert_eq!(found["lost_at"], 3, "{found}");
}

#[test]
fn moves_do_not_settle_whose_goal_it_is_nor_a_goal_whose_moves() {
    let tiles = session(json!({"puzzle": "tiles"}));
    let are_errors = |one, other| {
        let file = format!("1234x6758\n{one}\n1234x6758\n{other}\n");
        let found = ask_each(&tiles, json!({"verb": "solve"}), &file);
        Vec::from_iter(found.iter().map(|it| it["status"] == "error"))
    };
    assert_eq!(are_errors("goal: 12345678x", "after: u"), [false, true]);
    assert_eq!(are_errors("after: u", "goal: 12345678x"), [false, true]);
    assert_eq!(are_errors("after: u", "after: d"), [false, false]);
}

#[test]
fn a_bad_move_is_named_with_its_number() {
    let session = game("sokoban", Some(ROOM));
    let error = |moves| {
        session.ask(&request(json!({"after": moves})), &Limits::new()).err().unwrap().to_string()
    };
    assert!(error("uu").starts_with("after: move 2 (u): "), "{}", error("uu"));
    let unreadable = error("u d jump");
    assert!(unreadable.contains("move 3") && unreadable.contains("jump"), "{unreadable}");
}

#[test]
fn an_empty_list_of_moves_overrides_the_command_and_null_does_not() {
    let tiles = session(json!({"puzzle": "tiles"}));
    for (after, moves, length) in
        [(json!([]), json!([]), 2), (json!(""), json!([]), 2), (Value::Null, json!(["d"]), 1)]
    {
        let record = json!({"start": "1234x6758", "after": after}).to_string();
        let found = &ask_each(&tiles, json!({"verb": "solve", "after": "d"}), &record)[0];
        assert_eq!([&found["after"], &found["length"]], [&moves, &json!(length)], "{found}");
    }
}

#[test]
fn each_format_has_the_field_and_a_record_s_own_comes_first() {
    let tiles = session(json!({"puzzle": "tiles"}));
    let files = [
        "start,after\n1234x6758,u\n1234x6758,\n",
        "{\"start\": \"1234x6758\", \"after\": [\"u\"]}\n{\"start\": \"1234x6758\"}\n",
        "start: 1234x6758\nafter: u\nstart: 1234x6758\n",
        "start: 1234x6758, after: u\nstart: 1234x6758\n",
    ];
    for file in files {
        let found = ask_each(&tiles, json!({"verb": "solve", "after": "d"}), file);
        assert_eq!(Vec::from_iter(found.iter().map(|it| &it["length"])), [3, 1], "{file}");
    }
    let pack = "######\n#@$-.#\n######\nafter: R\n\n######\n#@$-.#\n######\n";
    let found = ask_each(&game("sokoban", None), json!({"verb": "solve"}), pack);
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it["length"])), [1, 2]);
    // Its own start has been answered by then.
    let late = "start: 1234x6758\ngoal: 12345678x\n\nafter: u\nstart: 1234x6758\n";
    assert_eq!(ask_each(&tiles, json!({"verb": "solve"}), late)[1]["status"], "error");
}

#[test]
fn a_variable_named_like_a_printed_field_is_part_of_the_start() {
    for name in ["reached", "distinct", "lost_at", "lost_by", "length", "status", "line"] {
        let text = format!(
            "rules 1\nstate b: 0..3 = 0\nstate {name}: 0..3 = 0\nmove up {{ {name} += 1 }}\ngoal {name} == 3"
        );
        let session = session(json!({"puzzle": "rules", "text": text}));
        let request = json!({"verb": "solve", "after": "up", "count": true, "distinct": true});
        let ask = |file: &str| crate::requests::ask_each_noting(&session, request.clone(), file);
        let (first, _) = ask(&format!("id,{name},b\nx,1,0\n"));
        assert_eq!(first[0]["length"], 1, "{first:?}");
        for table in [format!(",{name},b\n0,1,0\n"), format!("{name},b,weight\n1,0,3\n")] {
            assert_eq!(ask(&table).0[0]["length"], 1, "{table}");
        }
        let (again, notes) = ask(&first[0].to_string());
        assert_eq!((&again[0]["moves"], notes), (&first[0]["moves"], Vec::new()));
        for other in
            [format!(r#"{{"puzzle":"0 1","{name}":7}}"#), format!("start: 0 1\n{name}: 7\n")]
        {
            let lengths = Vec::from_iter(ask(&other).0.iter().map(|it| it["length"].clone()));
            assert_eq!(lengths, [1], "{other}");
        }
        let (failed, _) = ask(r#"{"status":"error","message":"unreadable","line":1}"#);
        assert!(failed[0]["message"].as_str().unwrap().contains("no `start`"), "{failed:?}");
    }
}

#[test]
fn no_other_column_is_taken_for_a_lone_variable_with_a_printed_name() {
    let text = "rules 1\nstate length: 0..3 = 0\nmove up { length += 1 }\ngoal length == 3";
    let session = session(json!({"puzzle": "rules", "text": text}));
    assert_eq!(
        ask_each(&session, json!({"verb": "solve"}), "length,weight\n1,3\n")[0]["length"],
        2
    );
}

#[test]
fn a_variable_called_after_is_part_of_the_start() {
    let text = "rules 1\nstate after: 0..3 = 0\nstate b: 0..3 = 0\nmove up { after += 1 }\ngoal after == 3";
    let session = session(json!({"puzzle": "rules", "text": text}));
    assert_eq!(ask_each(&session, json!({"verb": "solve"}), "after,b\n1,0\n")[0]["length"], 2);
    let printed = solve(&session, json!({"after": "up"}));
    let again = &ask_each(&session, json!({"verb": "solve"}), &printed.to_string())[0];
    assert_eq!([&again["after"], &again["length"]], [&json!(["up"]), &json!(2)], "{again}");
}

#[test]
fn a_result_is_read_back_as_the_same_question() {
    let cases = [
        (game("sokoban", None), ROOM, "urDl"),
        (game("sokoban", None), ROOM, "u"),
        (game("klotski", None), ".AA./.AA./.BC./....", "Bd"),
        (game("water-sort", None), "ab/ba/-/-", "1->3"),
        (game("pancakes", None), "3 1 4 2", "2 3 4"),
        (game("pocket-cube", None), "R U", "F"),
        (session(json!({"puzzle": "hanoi", "discs": 3})), "3 2 1//", "A->B"),
    ];
    for (session, start, after) in cases {
        let record = json!({"start": start, "after": after}).to_string();
        let first = ask_each(&session, json!({"verb": "solve"}), &record);
        assert!(first[0]["after"].is_array(), "{first:?}");
        let printed = first[0].to_string();
        assert_eq!(ask_each(&session, json!({"verb": "solve"}), &printed), first);
        let verdict = &ask_each(&session, json!({"verb": "check"}), &printed)[0];
        assert!(matches!(verdict["status"].as_str(), Some("shortest" | "unsolvable")), "{verdict}");
        let reached = json!({"start": first[0]["reached"]}).to_string();
        let again = &ask_each(&session, json!({"verb": "solve"}), &reached)[0];
        assert_eq!([&again["moves"], &again["cost"]], [&first[0]["moves"], &first[0]["cost"]]);
    }
}

#[test]
fn moves_that_leave_a_cube_rotated_are_refused() {
    let cases = [
        ("cube", "y R", "y'", "B'"),
        ("cube", "M", "x", "L R'"),
        ("pocket-cube", "y R", "y'", "B'"),
    ];
    for (name, moves, back, undo) in cases {
        let session = game(name, Some("U U'"));
        let refused = session.ask(&request(json!({"after": moves})), &Limits::new());
        let error = refused.err().unwrap().to_string();
        assert!(error.contains(&format!("rotate it back by `{back}`")), "{error}");
        let found = solve(&session, json!({"after": format!("{moves} {back}"), "hint": true}));
        let first_moves = found["first_moves"].as_array().unwrap();
        assert!(undo.split(' ').all(|step| first_moves.contains(&json!(step))), "{found}");
    }
}

#[test]
fn a_checkpoint_tells_positions_and_the_block_that_moved_last_apart() {
    let folder = tempfile::tempdir().unwrap();
    let options = json!({"verb": "solve", "checkpoint": folder.path().join("proofs")});
    // Both moves are undone, so only the block that moved last differs.
    let file = ["", "Ad Au", "Bl Br"].map(|after| json!({"after": after}).to_string()).join("\n");
    let session = game("klotski", Some("..AA/..AA/..../.B.."));
    let expected = ask_each(&session, json!({"verb": "solve"}), &file);
    assert_eq!(Vec::from_iter(expected.iter().map(|it| &it["cost"])), [2, 2, 1]);
    for _ in 0..2 {
        assert_eq!(ask_each(&session, options.clone(), &file), expected);
    }
}

/// A pipe whose writer sends its text, and then waits for a report.
struct Waiting(&'static [u8], mpsc::Receiver<()>);

impl Read for Waiting {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.0.is_empty() {
            self.1.recv_timeout(Duration::from_secs(120)).expect("no report came");
        }
        self.0.read(buffer)
    }
}

#[test]
fn a_pipe_gives_no_start_an_argument_that_a_file_gives_to_another() {
    let tiles = session(json!({"puzzle": "tiles"}));
    let starts = |text: &str, arrival| crate::requests::starts_of(&tiles, text, arrival);
    for fields in
        ["after: u\ngoal: x12345678", "after: u\n\nsize: 3x3", "goal: x12345678\nsize: 3x3"]
    {
        let text = format!("start: 1234x6758\n{fields}\nstart: 1234567x8\nstart: 123456x78\n");
        let (stored, live) = (starts(&text, Arrival::Stored), starts(&text, Arrival::Live));
        assert!(!stored.concat().contains("error"), "{stored:?}");
        assert!(live[1].contains("was answered already"), "{live:?}");
        assert_eq!([&live[0], &live[2]], [&stored[0], &stored[2]]);
    }
    // In a file too, these belong to the start below.
    for text in [
        "goal: x12345678\nstart: 1234x6758\ngoal: 12345678x\nstart: 1234567x8\n",
        "start: 1234x6758\ngoal: x12345678\n\nsize: 3x3\nstart: 1234567x8\n",
        "start: 1234x6758\nafter: u\ngoal: x12345678, start: 1234567x8\n",
    ] {
        assert_eq!(
            starts(text, Arrival::Live),
            ["1 2 3/4 0 6/7 5 8", "1 2 3/4 5 6/7 0 8"],
            "{text}"
        );
        let mut live = Vec::new();
        let deliver = |reports: Vec<Report>| {
            live.extend(reports.iter().map(|report| json!(report)));
            ControlFlow::Continue(())
        };
        tiles
            .ask_each(text.as_bytes(), Arrival::Live, &request(json!({})), &Limits::new(), deliver)
            .unwrap();
        assert_eq!(live, ask_each(&tiles, json!({"verb": "solve"}), text));
    }
}

#[test]
fn a_pipe_is_answered_once_the_moves_have_come() {
    let (sender, receiver) = mpsc::channel();
    let pipe = Waiting(b"start: 1234x6758\nafter: d\n", receiver);
    let mut lengths = Vec::new();
    let deliver = |reports: Vec<Report>| {
        lengths.extend(reports.iter().map(|report| json!(report)["length"].clone()));
        reports.iter().for_each(|_| sender.send(()).unwrap());
        ControlFlow::Continue(())
    };
    let tiles = session(json!({"puzzle": "tiles"}));
    tiles.ask_each(pipe, Arrival::Live, &request(json!({})), &Limits::new(), deliver).unwrap();
    assert_eq!(lengths, [1]);
}
