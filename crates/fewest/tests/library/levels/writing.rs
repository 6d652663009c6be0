//! States written as levels, against the puzzles that those levels load as.

use std::collections::{BTreeMap, BTreeSet};

use fewest::request::Stated;
use fewest::rules::{Rules, Values};
use fewest::{Limits, Notation, Puzzle, Random};
use serde_json::json;

use super::{column, file, gallery_text, refusal, solve};
use crate::requests::{ask, ask_each, session};

/// For each state that can be reached: whether it is a goal, and each move with its cost and result.
type Graph = BTreeMap<String, (bool, Vec<(String, u64, String)>)>;

fn graph(rules: &Rules, root: Values) -> Graph {
    let (mut graph, mut open) = (Graph::new(), vec![root]);
    while let Some(state) = open.pop() {
        graph.entry(rules.state_text(&state)).or_insert_with(|| {
            let mut moves = Vec::new();
            let visit = |step, next: Values| {
                let cost = rules.cost(&state, &step);
                moves.push((rules.move_text(&step), cost, rules.state_text(&next)));
                open.push(next);
            };
            rules.successors(&state, visit).unwrap();
            (rules.is_goal(&state), moves)
        });
    }
    graph
}

/// Fails unless the level starts from the state, and plays on from there as `rules` does.
fn assert_same_game(rules: &Rules, state: &str, level: &str) {
    let other = rules.with_level(level).unwrap();
    let start = other.start().unwrap();
    assert_eq!(other.state_text(&start), state, "{level}");
    assert_eq!(graph(&other, start), graph(rules, rules.read_state(state).unwrap()), "{level}");
}

#[test]
fn each_state_of_the_gallerys_grid_games_is_a_level_of_the_same_game() {
    let games = [
        ("sokoban", " ####\n# .  #\n# $@ #\n #  #", vec![]),
        ("sokoban", "@$ ./", vec![("measure", "pushes")]),
        ("rush-hour", "ooBooo/ooBoxo/AAoooC/oooooC/ooxoox/xoxooo", vec![]),
        ("klotski", "AA./B../...", vec![("measure", "steps")]),
        ("peg-solitaire", "-oo./oo*o/-o.", vec![]),
        ("peg-solitaire", "oo.o.o", vec![]),
        ("lights-out", "10/01", vec![]),
        ("water-sort", "red blue/blue red/-", vec![]),
    ];
    for (name, level, settings) in games {
        let rules = Rules::parse(gallery_text(name), &settings).unwrap().with_level(level).unwrap();
        let states = graph(&rules, rules.start().unwrap());
        assert!(states.len() > 3, "{name}");
        for (text, number) in states.keys().zip(0..) {
            let state = rules.read_state(text).unwrap();
            let written = rules.to_level(&state).unwrap();
            assert_eq!(rules.read_state(&written).unwrap(), state, "{written}");
            if number % (1 + states.len() / 8) == 0 {
                assert_same_game(&rules, text, &written);
            }
        }
    }
}

/// The ways in which rules may read a level: by a test, a table, a folded formula, a range, or whole.
const USES: [&str; 9] = [
    "when map[x + 1] != rock { x += 1 } goal x == 3",
    "when map[x + 1] in {road, car} { x += 1 } goal x == 3",
    "when is_open[x + 1] { x += 1 } goal x == 3",
    "cost rocks { x += 1 } goal x == 3",
    "cost count(i in 1..first_rock: true) { x += 1 } goal x == 3",
    "cost ahead { x += 1 } goal x == 3",
    "{ x += 1 } goal map[x] == map[4]",
    "{ x += 1 } goal map == [road, road, car, rock]",
    "{ x += 1 } state y: 0..rocks = 0 move on { y = 2 } goal x == 3",
];

#[test]
fn a_random_declaration_gives_the_same_game_or_nothing() {
    let (mut written, mut refused) = (BTreeSet::new(), BTreeSet::new());
    for (round, rest) in (0..180).zip(USES.into_iter().cycle()) {
        let mut random = Random::new(19, round);
        let mut cell = |usual: &'static str| {
            if random.below(3) == 0 {
                ["road", "rock", "flag", "car"][random.below(4) as usize]
            } else {
                usual
            }
        };
        let ground = ["road", "road", "road", "rock"].map(&mut cell).join(", ");
        let text = format!(
            r##"rules 2
            level map: list of square {{ road = ".", rock = "#", flag = "F", car = "C" }} = "C..#"
            require count(i in 1..4: map[i] == car) == 1
            let is_open[i: 1..4] = map[i] != rock
            let rocks = count(i in 1..4: map[i] == rock)
            let first_rock = min(i in 1..5 if i == 5 or map[i] == rock: i)
            let ahead = count(i in first_rock..4: map[i] != flag)
            state x: 1..3 = min(i in 1..4 if map[i] == car: i)
            move go {rest}
            let ground = [{ground}]
            written map[i] = if i == x then {} else ground[i]"##,
            cell("car")
        );
        let rules = Rules::parse(&text, &[]).unwrap();
        for state in graph(&rules, rules.start().unwrap()).keys().skip(1) {
            match rules.to_level(&rules.read_state(state).unwrap()) {
                Ok(level) => {
                    assert_same_game(&rules, state, &level);
                    written.insert(rest);
                }
                Err(error) => {
                    assert!(error.to_string().contains("would not read back"), "{error}");
                    refused.insert(rest);
                }
            }
        }
    }
    // Rules that see all of a cell have no other level.
    assert_eq!((written.len(), refused.len()), (USES.len() - 2, USES.len()));
}

const LANE: &str = r#"rules 2
    level map: list of piece { road = ".", car: "AB" } = "A.B"
    state x: 1..3 = min(i in 1..3 if map[i] == A: i)
    state is_warm: bool = false
    move go cost if is_warm then 1 else 2 { x += 1; is_warm = true }
    goal x == 3
"#;

#[test]
fn a_level_that_would_lose_a_symbol_is_not_written() {
    let text = format!("{LANE} written map[i] = if i == x then A else if i == 3 then B else road");
    let rules = Rules::parse(&text, &[]).unwrap();
    let level = |state| rules.to_level(&rules.read_state(state).unwrap());
    assert_eq!(level("2 true").unwrap(), ". A B");
    assert!(level("3 true").unwrap_err().to_string().contains("other sizes or symbols"));
}

#[test]
fn only_costs_may_read_what_a_level_does_not_show() {
    let written = "written map[i] = if i == x then A else road";
    for rest in [
        "move back when is_warm { x -= 1 }",
        "move back { x -= if is_warm then 1 else 2 }",
        "always is_warm or x == 1",
    ] {
        let message = refusal(&format!("{LANE} {rest} {written}"), json!({}));
        assert!(message.contains("does not show `is_warm`"), "{message}");
    }
}

#[test]
fn a_bad_declaration_names_its_fix() {
    let cases = [
        ("written map[i, j] = road", "name each index of `map`; it has 1"),
        ("written x[i] = road", "a grid or a list that `level` declares"),
        ("written map[i] = 1", "but this is a number"),
        ("written map[i] = road written map[i] = A", "already says how"),
    ];
    for (rest, expected) in cases {
        let message = refusal(&format!("{LANE} {rest}"), json!({}));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_new_words_are_still_names() {
    let text = "rules 2 let written = 1 let called = 2 state n: 0..3 = written goal n == called";
    assert!(Rules::parse(text, &[]).is_ok());
}

#[test]
fn a_state_that_remembers_a_block_travels_as_a_state() {
    let own =
        session(json!({"puzzle": "rules", "text": gallery_text("klotski"), "level": "A.B/..."}));
    let moved = own.position(None, &Limits::new()).unwrap().play("Ar").unwrap();
    assert_eq!(moved.to_level().unwrap(), ".AB/.");
    assert_eq!(moved.entry(), "1 1 2 3 true false in A.B/.");
    let reports = ask_each(&file(gallery_text("klotski")), solve(), &(moved.entry() + "\n.AB/."));
    assert_eq!(column(&reports, "cost"), json!([0, 1]));
    assert_eq!(column(&reports, "as_level"), json!([null, ".AB/."]));
    for levels in [
        "A.B/...\n.AB/...\n..B/.A.",
        r#"["A.B/.", ".AB\n...", "..B/.A"]"#,
        "['A.B/.', '.AB/.', '..B/.A']",
    ] {
        let answer = json!({"verb": "check", "moves": levels});
        assert_eq!(json!(ask(&own, answer)[0])["status"], "shortest", "{levels}");
    }
}

#[test]
fn a_level_as_the_goal_is_a_position_and_no_level_is_written_for_it() {
    let text = gallery_text("klotski");
    let own =
        session(json!({"puzzle": "rules", "text": text, "level": "A.B/...", "goal": "B.A/..."}));
    assert_eq!(json!(ask(&own, solve())[0])["cost"], 3);
    let made = ask(&own, json!({"verb": "generate", "distance": 1})).remove(0);
    let entry = made.entry().unwrap();
    assert!(made.as_level.is_none() && entry.ends_with(" false false in A.B/."), "{entry}");
    assert_eq!(ask_each(&file(text), solve(), &json!(made).to_string())[0]["cost"], 1);
}

#[test]
fn a_goal_in_any_form_is_a_position() {
    let open = |goal: &str, scramble: Option<&str>| {
        let text = gallery_text("klotski");
        session(
            json!({"puzzle": "rules", "text": text, "level": "A.B/...", "goal": goal, "scramble": scramble}),
        )
    };
    for goal in [".AB/.", "1 1 2 3 false false", "1 1 2 3 false true in A.B/."] {
        assert_eq!(json!(ask(&open(goal, None), solve())[0])["moves"], json!(["Ar"]), "{goal}");
        assert_eq!(json!(ask(&open(goal, None), json!({"verb": "census"}))[0])["states"], 30);
        assert_eq!(json!(ask(&open(goal, Some("Bd")), solve())[0])["moves"], json!(["Bu"]));
    }
}

#[test]
fn a_goal_of_another_puzzle_is_called_that() {
    for (name, level, goal) in
        [("sokoban", "#@$-.#/", "#-@.$#/"), ("water-sort", "rb/br/-", "gg/bb/-")]
    {
        let message = refusal(gallery_text(name), json!({"level": level, "goal": goal}));
        assert!(message.contains("it is another puzzle"), "{message}");
    }
}

#[test]
fn a_level_of_numbers_is_never_taken_for_values() {
    let text = r#"rules 2 level pair: list of 1..9 = "2 1 9"
        state x: 1..3 = pair[2] state y: 1..3 = pair[1] state z: 1..9 = pair[3]
        move right when pair[3] == 9 { x += 1 } move up { y += 1 }
        goal x == 3"#;
    let text = format!("{text} written pair[i] = if i == 1 then y else if i == 2 then x else z");
    let own = file(&text);
    let position = |entry| own.position(Some(Stated::Text(entry)), &Limits::new()).unwrap();
    assert_eq!(position("2 1 9").numbers(), [1, 2, 9]);
    assert_eq!(position("2 1 9").play("right").unwrap().entry(), "2 2 9");
    let moved = position("2 1 9").play("up").unwrap();
    assert_eq!(moved.entry(), "1 3 9 in 2 1 9");
    assert!(moved.to_level().unwrap_err().to_string().contains("values of another state"));
    let aimed = session(json!({"puzzle": "rules", "text": text, "goal": "3 2 9"}));
    assert_eq!(json!(ask(&aimed, solve())[0])["moves"], json!(["right", "right"]));
}

#[test]
fn numbers_are_given_only_for_the_level_that_reads_them() {
    let cases = [
        ("sokoban", "#@$ .#", "#-@$.#/", true),
        ("sokoban", "#@$ .#", "#@$. #", false),
        ("water-sort", "rb/br/-", "r/br/b", true),
        ("water-sort", "rb/br/-", "gb/bg/-", false),
        ("lights-out", "10/01", "101/010/101", true),
        ("lights-out", "10/01", "1001/", false),
    ];
    for (name, level, other, is_given) in cases {
        let own = session(json!({"puzzle": "rules", "text": gallery_text(name), "level": level}));
        let position = own.position(Some(Stated::Text(other)), &Limits::new()).unwrap();
        assert_eq!(own.numbers(&position).is_ok(), is_given, "{other}");
    }
}

#[test]
fn listed_states_and_pages_keep_their_level() {
    let plain = gallery_text("sokoban").split("written map").next().unwrap();
    for (text, last) in [
        (gallery_text("sokoban"), "#--@*#/"),
        (plain, "1 4 false false false false true false in #@$-.#/"),
    ] {
        let own = session(json!({"puzzle": "rules", "text": text, "level": "#@$ .#"}));
        assert!(ask(&own, solve())[0].page().unwrap().unwrap().contains(last));
        let mut listed = ask(&own, json!({"verb": "census", "to_goal": true, "states": true}));
        listed.pop();
        let objects = Vec::from_iter(listed.iter().map(|report| json!(report)));
        let lines = String::from_iter(listed.iter().map(|report| report.entry().unwrap() + "\n"));
        assert!(lines.contains(last), "{lines}");
        for input in [lines, String::from_iter(objects.iter().map(|it| format!("{it}\n")))] {
            let solved = ask_each(&file(text), solve(), &input);
            assert_eq!(column(&solved, "length"), column(&objects, "distance"), "{input}");
        }
    }
}

#[test]
fn for_as_a_value_takes_the_first_choice_that_passes() {
    let text = "rules 2 state a[1..3]: 0..2 = 0 state found: 0..99 = 0
        move look { found = for i in 1..3, j in i + 1..3 if a[i] == a[j] then 10 * i + j else 99 }";
    let rules = Rules::parse(text, &[]).unwrap();
    for a in (0..27).map(|number| [number / 9, number / 3 % 3, number % 3]) {
        let pair = [(1, 2), (1, 3), (2, 3)].into_iter().find(|&(i, j)| a[i - 1] == a[j - 1]);
        let before = format!("{} {} {}", a[0], a[1], a[2]);
        let mut state = rules.read_state(&format!("{before} 0")).unwrap();
        rules.play(&mut state, &rules.read_moves("look").unwrap()[0]).unwrap();
        let expected = pair.map_or(99, |(i, j)| 10 * i + j);
        assert_eq!(rules.state_text(&state), format!("{before} {expected}"));
    }
}
