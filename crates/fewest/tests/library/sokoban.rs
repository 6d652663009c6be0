//! Sokoban's collections, levels and moves, as its players write them.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::Duration;

use fewest::request::{Arrival, Session};
use fewest::rules::Rules;
use fewest::{Limits, Random};
use serde_json::{Value, json};

use crate::fuzz::{mutated, rounds};
use crate::levels::gallery_text;
use crate::requests::{ask, ask_each, ask_each_noting, session};

const A: &str = "#####\n#@$.#\n#####";
const B: &str = "######\n#@ $.#\n######";

fn game() -> Session {
    session(json!({"puzzle": "rules", "text": gallery_text("sokoban")}))
}

/// It takes the same levels, and has no rules that would cost time.
fn levels_only() -> Session {
    let levels = gallery_text("sokoban").split("state row").next().unwrap();
    session(json!({"puzzle": "rules", "text": format!("{levels} state n: 0..1 = 0 goal n == 0")}))
}

/// Each result as its id and this field, or as `error`.
fn results(session: &Session, verb: &str, field: &str, file: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let describe = |report: &Value| match &report["id"] {
        _ if report["status"] == "error" => "error".to_owned(),
        Value::Null => text(&report[field]),
        id => format!("{}={}", text(id), text(&report[field])),
    };
    ask_each(session, json!({"verb": verb}), file).iter().map(describe).collect()
}

/// In a file, `<A>` and `<B>` stand for those boards.
fn assert_results(verb: &str, field: &str, cases: &[(&str, &str)]) {
    let game = game();
    for (file, expected) in cases {
        let file = file.replace("<A>", A).replace("<B>", B);
        assert_eq!(results(&game, verb, field, &file).join(", "), *expected, "{file}");
    }
}

#[test]
fn a_name_goes_to_the_level_that_it_belongs_to() {
    let cases = [
        ("; about\n\n<A>\n; a\n\n<B>\n; b", "a=1, b=2"),
        ("; about\n\n; a\n\n<A>\n\n; b\n'Motto'\n\n<B>", "a=1, b=2"),
        ("Title: all\nAuthor: me\n\n<A>\nID: 7\nTitle: a\n\n<B>\nID: 8", "a=1, 8=2"),
        (
            "<A>\n\nAuthor: me\nTitle: a\n\n<B>\n\nTitle: b: the goal: none",
            "a=1, b: the goal: none=2",
        ),
        ("Title: a\n<A>\nTitle: b\n<B>", "a=1, b=2"),
        ("<A>\n\nTitle: b\n<B>", "1, b=2"),
        ("Title: a\n<A>\nTitle: b\n\n<B>", "a=1, 2"),
        ("Title: all\n\n<A>\nTitle: a\n\n<B>\n\nTitle: b", "a=1, b=2"),
        ("Title: a\n\n<A>\n\nTitle: b\n\n<B>", "1, 2"),
        ("<A>\nTitle: a\n\nTitle: part 2\n\n<B>\nTitle: b", "a=1, b=2"),
        ("#1\n------\n<A>\nLevel 2: Hall\n<B>\nThe end.", "#1=1, Level 2: Hall=2"),
        ("Two lines\nof prose\n\n<A>\nAuthor: me\nnice\n\n<B>", "1, 2"),
        ("a\n\n<A>\n\nBest 1/1\nR\n\n<B>\n\nL3\n\n<A>", "a=1, 2, L3=1"),
        ("Level: easy\n<A>\n\nLevel: 2\n<B>", "easy=1, 2=2"),
        ("One\n\n<A>\n\nLevel: 2\n\n<B>", "One=1, 2=2"),
        ("<A>\nLevel: 1\n\n<B>\nLevel: 2", "1=1, 2=2"),
        ("<A>\nEasy\n\n<B>\nHard", "Easy=1, Hard=2"),
        ("My\nrooms\n\n<A>\nEasy\n\n<B>\nHard", "1, 2"),
        ("<A>\n; a\n<B>\n; b", "a=1, b=2"),
        ("; a\n<A>\n; b\n<B>", "a=1, b=2"),
    ];
    assert_results("solve", "length", &cases);
}

#[test]
fn other_text_is_no_level_and_no_other_format() {
    let headers = [
        ":::::::::\n:: #@$.# ::\n:::::::::",
        "Level, by Someone Else",
        "Easy,Hard",
        "Rooms have an id, level, solution, and notes",
        "Try these: 3, 14, 15, 92, 65, 35, 89, 79, 32, 38.",
        "Author: #2 cook @ work for $9",
        "My rooms\nmoves, pushes",
        "Author: me, name: none",
        "{my rooms}",
        "[2024] 1/2 - a@b.org",
        "##########\n# My set #\n##########",
        "; #####\n; #@$.#\n; #####",
        "Comment:\n\n#####\n#@$.#\n#####\ncomment-end:",
        "*****\n\n...\n\n# - a wall\n@ - the player",
    ];
    for header in headers {
        assert_eq!(results(&game(), "solve", "length", &format!("{header}\n\nb\n{B}")), ["b=2"]);
    }
    let cases = [
        ("My rooms\n\nid,level\na,#@$.#", "a=1"),
        ("My rooms\nid, level\na, #@$.#", "a=1"),
        ("id, level, short note\na, #@$.#, easy", "a=1"),
        ("{\"id\": \"a\", \"level\": [\"5#\", \"#pb.#\", \"5#\"]}", "a=1"),
        ("<A>\n\n7,#####/#@$.#/#####,easy", "1, error"),
        ("<A>\nComment:\n\n<B>\nComment:\nComment-End:\n\n<B>", "1, 2, 2"),
        ("<A>\nComment: a sketch\n\n<B>\nComment-End:", "1, error"),
    ];
    assert_results("solve", "length", &cases);
}

#[test]
fn a_collection_may_have_all_that_a_general_pack_has() {
    let state = "1 2 false false true false false in #@$.#/";
    let cases = [
        (
            "#####/#@$.#/#####\nb: #@ $.#\n@$--./\n5#|#@$.#|5#\n['#@ $.#', '######']",
            "1, b=2, 3, 1, 2",
        ),
        (&format!("{state}\n{}", state.replace("true", "ture")), "1, error"),
        ("<B>\ngoal: ######/# @$.#/######\n\n<B>", "1, 2"),
        ("Initial state:\n<B>\n\nFinal state:\n######\n# @$.#\n######", "1"),
        ("id: b start: #@ $.# goal: #-@$.#/\nid: a start: #@$.#", "b=1, a=1"),
        ("<B>\nmeasure: pushes\n\n<A>", "error, 1"),
        ("Status: new\nLength:\n<A>\nCost:\n\n<B>", "1, 2"),
        ("Level 5\n#@$.#\nLevel 6\n#@ $.#", "Level 5=1, Level 6=2"),
    ];
    assert_results("solve", "length", &cases);
    let cases = [
        ("<B>\nset.measure: pushes\n\n<B>", "1, null"),
        ("set.measure: pushes\n\n<B>\n\n<B>", "1, 1"),
    ];
    assert_results("solve", "cost", &cases);
}

#[test]
fn each_saved_solution_is_marked() {
    let cases = [
        (
            "b\n\n<B>\n\nSolution 2/1\nr\nR\n\nOther\nrlrR\nTime: 0\n\nSaved game\nr\n\na\n<A>\nSolution: R",
            "b=shortest, b=longer, b=incomplete, a=shortest",
        ),
        (
            "<B>\nMoves: 2\nSolution:\nrR\n\n<A>\n\n<A>\nSolution: unsolvable",
            "shortest, error, solvable",
        ),
        ("<B>\n\nSolution\nrlrlrlrlrlrlrlrlrlrl1\n0(rl)rR", "longer"),
        ("<B>\n\nSolution\nrxl\nrR\n\nBackwards\n[]L[r]l", "error, error"),
        ("Level:\n<B>\n\nrR\n\nrlrR", "shortest, longer"),
        ("moves: R\nstart: #@$.#\nmoves: rR\nstart: #@ $.#", "shortest, shortest"),
        ("Solution: rR\n<B>\n\nSolution: R\n<A>", "error, error, error"),
    ];
    assert_results("check", "status", &cases);
}

#[test]
fn an_answer_is_marked_whole_and_against_its_own_level_or_refused() {
    let cases = [
        ("<B>\n\nr\nlrR", "error"),
        ("<B>\n\nSolution\nr\n; now push\nR", "error"),
        ("<B>\nSolution\nr\nR\n; Solution 2\nrlrR", "shortest, longer"),
        ("; b\n<B>\nSolution\nr\nR\n; a\n<A>\nSolution: R", "b=shortest, a=shortest"),
        ("<B>\nrR\n\nSaved by Ann\nDull\n<A>\nSolution: R", "shortest, shortest"),
        ("Solution\nrR\n\n<B>\n\nSolution\nR\n\n<A>", "error, error, error"),
        ("rR\n\n<B>\n\nrlrR\n\n<B>", "error, error"),
        ("<A>\nSolution: R\n\nSolution: rR\nTitle: b\n<B>\nrR", "shortest, error, b=shortest"),
        ("<A>\nSolution: R\n\nTitle: b\nSolution: rR\n<B>\nrR", "shortest, error, b=shortest"),
        ("<A>\nSolution: R\nSolution 2: L\nSolution by: Rudd", "shortest, illegal"),
        ("<B>\nSolution (2 moves, 1 push): rR\nBest solution: rlrR", "shortest, longer"),
        ("<A>\nSolution: R\n\n####\n#  #\n####\nSolution: rR", "shortest, error"),
    ];
    assert_results("check", "status", &cases);
}

#[test]
fn a_comment_with_no_end_is_ordinary_text() {
    let long = format!("<A>\nComment:\n{}\n<B>", format!("{}\n", "word ".repeat(200)).repeat(1100));
    let cases = [
        ("<A>\nComment:\nnice\n\n<B>", "1, 2"),
        ("<A>\nComment:\n\n<B>\nComment: good\nComment-End:", "1, 2"),
        (&long, "1, 2"),
    ];
    assert_results("solve", "length", &cases);
}

#[test]
fn words_that_touch_an_open_board_get_a_note() {
    for (file, line) in [("yyy-\n@.$-", 1), ("@.$-\nyyy-", 2)] {
        let notes = ask_each_noting(&levels_only(), json!({"verb": "solve"}), file).1;
        assert!(notes[0].contains(&format!("line {line} is taken for words")), "{notes:?}");
    }
}

#[test]
fn moves_may_have_runs_or_one_letter_case() {
    let cases = [
        ("2r2R", "shortest"),
        ("2(2(rl))2r 2R", "longer"),
        ("rrrr", "shortest"),
        ("4R", "shortest"),
        ("4\nrrRR", "shortest"),
        ("['r', 'r', 'r', 'r']", "shortest"),
        ("rrrR", "illegal"),
        ("RRRRR", "illegal"),
        ("walk(r) walk(r) walk(r) walk(r)", "illegal"),
        ("r2 R2", "error"),
        ("rrR2", "error"),
        ("0r", "error"),
        ("2(rR", "error"),
        ("99999999999999999999999r", "error"),
        ("999(999(999(rl)))", "error"),
        ("600000( )\n600000( )\nrrRR", "error"),
        (&format!("2{}r{}", "(".repeat(40), ")".repeat(40)), "error"),
    ];
    let game = game();
    for (moves, status) in cases {
        let record = json!({"level": "#@  $ .#", "moves": moves}).to_string();
        assert_eq!(results(&game, "check", "status", &record), [status], "{moves}");
    }
}

#[test]
fn a_level_is_read_in_each_spelling_or_refused() {
    let cases = [
        (json!("3#|#P2(bB)#|-2(#-)#.|"), "###/#+$*$*#/-#-#-#."),
        (json!(["5#", "#pb.#", "5#"]), "#####/#@$.#/#####"),
        (json!("  #\n # #\n# @ #\n # #\n  #"), "--#/-#-#/#-@-#/-#-#/--#"),
        (json!("# # # # #\n# @ $ . #\n# # # # #"), "error"),
        (json!("# # ## #\n# @ $ . #\n# # # # #"), "error"),
        (json!("#####\n#@$.3#\n#####"), "error"),
        (json!("999(999#)@$."), "error"),
        (json!("5#||#@$.#"), "error"),
    ];
    let session = levels_only();
    for (level, expected) in cases {
        let record = json!({"level": level}).to_string();
        assert_eq!(results(&session, "solve", "level", &record), [expected], "{level}");
    }
    let other = gallery_text("sokoban").replace("box = \"$\"", "box = \"$p\"");
    assert!(Rules::parse(&other, &[]).unwrap_err().to_string().contains("`sokoban` needs"));
}

#[test]
fn a_collection_that_another_program_has_saved_is_read_or_refused() {
    let (session, file) = (levels_only(), format!("a\n{A}\n\nb\n{B}\n"));
    let each = |change: &dyn Fn(&str) -> String| String::from_iter(file.lines().map(change));
    let clean = results(&session, "solve", "level", &file);
    for same in [
        each(&|line| format!("{line}\r\n")),
        each(&|line| format!("{line}\t\t\n")),
        format!("\u{feff}{}", file.replace(' ', "\u{a0}")),
    ] {
        assert_eq!(results(&session, "solve", "level", &same), clean, "{same}");
    }
    for spoilt in [
        each(&|line| format!("{line},,\n")),
        each(&|line| format!("\"{line}\"\n")),
        each(&|line| format!("{line}\r\r\n")),
        each(&|line| Vec::from_iter(line.chars().map(String::from)).join(";") + "\n"),
        file.replacen("#####", "#NAME?", 1).replace("######\n#@", "#NAME?\n#@"),
    ] {
        assert_eq!(results(&session, "solve", "level", &spoilt), ["error"; 2], "{spoilt}");
    }
    let notes = ask_each_noting(&session, json!({"verb": "solve"}), "###\n#@$.#\n#####").1;
    assert!(notes[0].contains("walls do not close the level on line 1"), "{notes:?}");
}

#[test]
fn a_title_that_is_a_word_of_moves_is_not_marked() {
    let cases = [
        ("<B>\nSolution: rR\n\nDull\n\n<A>\nSolution: R", "shortest, Dull=shortest"),
        ("<B>\nSolution: rR\n\n3D\n<A>\nSolution:\n\nR", "shortest, 3D=shortest"),
        ("<B>\nSolution: rR\nLull\n<A>\nSolution: R", "error, Lull=shortest"),
        ("<B>\nSolution\nr\nR\n-----\n\n<A>\nSolution\nR\n<B>\nrR", "shortest, shortest, shortest"),
    ];
    assert_results("check", "status", &cases);
    let notes = ask_each_noting(&game(), json!({"verb": "check"}), &format!("{A}\n\nR")).1;
    assert!(notes[0].contains("line 5 is taken for a title"), "{notes:?}");
}

#[test]
fn a_level_with_no_walls_keeps_its_title_and_all_its_rows() {
    let cases = [
        ("Yard\n@--\n-$-\n--.", "Yard=5"),
        ("a: @$.\nb: @-$.", "a=1, b=2"),
        ("Yard\n----\n\n@$.", "Yard=1"),
        ("@.$-\n---x", "error"),
        ("-x--\n@.$-", "error"),
        ("@.$-\n    \n----", "error"),
        ("----\n    \n@.$-", "error"),
    ];
    assert_results("solve", "length", &cases);
}

#[test]
fn a_level_in_other_symbols_is_an_error() {
    let cases = [
        ("<A>\n\nWWWWW\nWsogW\nWWWWW\n\n<B>", "1, error, 2"),
        ("<A>\n\n1 1 1 1 1\n1 4 2 3 1\n1 1 1 1 1\n\n<B>", "1, error, 2"),
        ("=====\n= a =\n=====\n\n111\n<A>", "111=1"),
    ];
    assert_results("solve", "length", &cases);
}

#[test]
fn xml_loses_no_level_and_no_row() {
    let file = |levels: &str| format!("<SokobanLevels>{levels}</SokobanLevels>\n");
    let cases = [
        (&file("<level><l>@$.</l></level><Level><L>@-$.</L></Level>")[..], "1, 2"),
        (&file("<Level><L>@.$-</L><Row>----</Row></Level>"), "error"),
        (&(file("<Level><L>@$.</L></Level>") + B), "1, error"),
        (&file(&format!("<!--{}--><Level><L>@$.</L></Level>", ">\n".repeat(30_000))), "1"),
        ("<Level 1>\n<A>", "<Level 1>=1"),
    ];
    assert_results("solve", "length", &cases);
    let spaces = file("<Level><L>   </L><L>@$.</L></Level>");
    assert_eq!(results(&levels_only(), "solve", "level", &spaces), ["-/@$."]);
}

const XML: &str = r##"<?xml version="1.0"?>
<!DOCTYPE SokobanLevels [
  <!ENTITY wall "#">
]>
<SokobanLevels><Title>Rooms & halls</Title>
<!-- <Level Id="old"><L>#@$.#</L>
</Level> -->
<LevelCollection><Level
  Id="a &amp; b"><L>####&#35;</L><L><![CDATA[#@$.#]]></L><L/></Level>
<Level Id="own entity"><L>&wall;@$.#</L></Level>
<Level Id="no end"><L>#@$.#</L>
<Level><L>#@ $.#</L></Level>
</LevelCollection></SokobanLevels>
"##;

#[test]
fn xml_is_read_in_any_layout_but_with_no_entities_of_its_own() {
    let cut = &XML[..XML.find("<Level Id=\"own").unwrap()];
    let endless = format!("<?xml version=\"1.0\"?>\n<!-- {}", "more text\n".repeat(10_000));
    let cases = [(XML, "a & b=1, error, error, 2"), (cut, "a & b=1, error"), (&endless, "error")];
    assert_results("solve", "length", &cases);
}

#[test]
fn a_pipe_is_answered_before_its_next_level_comes() {
    let (source, mut sink) = std::io::pipe().unwrap();
    let (sender, answers) = mpsc::channel();
    let request = serde_json::from_value(json!({"verb": "solve"})).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            levels_only().ask_each(source, Arrival::Live, &request, &Limits::new(), |reports| {
                reports.into_iter().for_each(|report| sender.send(report.id).unwrap());
                ControlFlow::Continue(())
            })
        });
        let block = format!("{A}\nTitle: d\n\n");
        let texts = ["a: #@$.#/\n", "Title: b\n5#|#@$.#|5#\n", "Title: c\n#@$.#/\n", &block];
        for (text, id) in texts.into_iter().zip(["a", "b", "c", "d"]) {
            sink.write_all(text.as_bytes()).unwrap();
            assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap().unwrap(), id);
        }
        drop(sink);
    });
}

#[test]
fn a_written_collection_reads_back_the_same() {
    let levels = [
        ("sokoban", " #####\n##   #\n#@$ .#\n#    #\n######"),
        ("sokoban", "----/@$-./----"),
        ("lights-out", "00/00"),
        ("water-sort", "rb/br/-"),
        ("pancakes", "3 1 4 2"),
    ];
    for (name, level) in levels {
        let spec = json!({"puzzle": "rules", "text": gallery_text(name)});
        let own = session(json!({"puzzle": "rules", "text": gallery_text(name), "level": level}));
        let made = ask(&own, json!({"verb": "generate", "number": 4, "seed": 1}));
        let entries = made.iter().map(|report| report.entry().unwrap()).enumerate();
        let write = own.collection_writer().unwrap();
        let (file, expected): (String, Vec<_>) =
            entries.map(|(n, it)| (write(n, &it) + "\n", format!("Level {n}={it}"))).unzip();
        assert_eq!(results(&session(spec), "solve", "as_level", &file), expected, "{file}");
    }
}

fn index_below(random: &mut Random, length: usize) -> usize {
    random.below(length as u64) as usize
}

/// A walled room with one box and two rows of walls above it, the first of which only adorns it.
fn room(random: &mut Random) -> Vec<String> {
    let (height, width) = (1 + index_below(random, 3), 3 + index_below(random, 4));
    let mut cells = vec![' '; height * width];
    cells[..3].copy_from_slice(&['@', '$', '.']);
    cells.sort_by_cached_key(|_| random.below(1000));
    let mut rows = vec!["#".repeat(width + 2); height + 2];
    for (row, cells) in rows[1..].iter_mut().zip(cells.chunks(width)) {
        *row = format!("#{}#", String::from_iter(cells));
    }
    rows.insert(0, "  ###".to_owned());
    rows
}

fn encoded(row: &str) -> String {
    let row = row.replace(' ', "-").replace('@', "p").replace('$', "b");
    let run = |run: &[u8]| match run.len() {
        1 => char::from(run[0]).to_string(),
        length => format!("{length}{}", char::from(run[0])),
    };
    row.as_bytes().chunk_by(u8::eq).map(run).collect()
}

const LAYOUTS: u64 = 8;
const ENCODED: u64 = 6;

fn laid_out(name: &str, rows: &[String], layout: u64) -> String {
    let board = rows.join("\n");
    match layout {
        0 => format!("{name}\n{board}\n"),
        1 => format!("; {name}\n\n{board}\n\n"),
        2 => format!("{board}\r\n; {name}\r\n\r\n"),
        3 => format!("{board}\nTitle: {name}\nComment:\n\n{A}\nComment-End:\n\n"),
        4 => format!("{name}\n\n{board}\n\nSolution 3/1\nlu\nR\nDate: 2024-01-02\n\n"),
        5 => format!("<Level Id='{name}'>\n<L>{}</L>\n</Level>\n", rows.join("</L>\n<L>")),
        ENCODED => format!("{name}\n\n{board}\n\n"),
        _ => format!("{name}\n{}\n", rows.join("|")),
    }
}

#[test]
fn a_slip_in_any_row_spoils_just_its_own_level() {
    let session = levels_only();
    for round in 0..rounds() / 4 {
        let (mut random, layout) = (Random::new(9, round), round % LAYOUTS);
        let (mut file, mut expected, spoilt) =
            (String::new(), Vec::new(), index_below(&mut random, 4));
        for index in 0..3 {
            let (name, mut rows) = (format!("Room {index}"), room(&mut random));
            expected.push(format!("{name}={}", rows.join("/").replace(' ', "-")));
            if layout >= ENCODED {
                rows.iter_mut().for_each(|row| *row = encoded(row));
            }
            if index == spoilt {
                // Nothing tells words in place of a row that only adorns from a title.
                let slips = ["x", "%", "é", ":", ",", "7", "|", "/", ";", "<", "hello"];
                let slip = slips
                    [index_below(&mut random, if layout >= ENCODED { 3 } else { slips.len() })];
                let first = usize::from(layout >= ENCODED || matches!(slip, "hello" | ";"));
                let row = first + index_below(&mut random, rows.len() - first);
                let (at, is_inserted) =
                    (index_below(&mut random, rows[row].len()), random.below(2) == 0);
                let is_lost = slip == "hello" && !rows[row].contains(['@', '$', '.']);
                let range =
                    if is_lost { 0..rows[row].len() } else { at..at + usize::from(!is_inserted) };
                rows[row].replace_range(range, slip);
                expected[index] = "error".to_owned();
            }
            file += &laid_out(&name, &rows, layout);
        }
        assert_eq!(results(&session, "solve", "level", &file), expected, "{file}");
    }
}

#[test]
fn mutated_collections_are_answered_or_refused_cleanly() {
    let session = levels_only();
    let rows = room(&mut Random::new(1, 0));
    let sok = String::from_iter([0, 2, 3, 4].map(|layout| laid_out("a", &rows, layout)));
    let runs = "b: 2(3#)|#p2-b.#|6#\nSolution: 2(r2(lr))\n1\n0R\n\n#@$.#\ngoal:\n#-@*#\nset.measure: moves";
    let (game, mut read) = (game(), 0);
    for mut random in (0..rounds()).map(|round| Random::new(10, round)) {
        let bytes = mutated([&sok, runs, XML][index_below(&mut random, 3)], &mut random);
        let file = String::from_utf8_lossy(&bytes);
        // Only the game itself has the moves, and it is slow to load a level.
        let reports = match random.below(30) {
            0 => ask_each(&game, json!({"verb": "check", "any_length": true}), &file),
            _ => ask_each(&session, json!({"verb": "solve"}), &file),
        };
        assert!(!reports.is_empty() && !json!(reports).to_string().contains("internal"), "{file}");
        read += reports.iter().filter(|report| report["status"] != "error").count() as u64;
    }
    assert!(read > rounds());
}
