//! `generate --exclude`, and what a stopped run prints.

use std::collections::HashSet;

use crate::shell::Shell;

const FAR: &str = "rules 1
    state n: 0..2000000 = 0
    move up { n += 1 }
    move down { n -= 1 }
    goal n == 0";

#[test]
fn each_form_of_output_can_be_excluded() {
    let shell = Shell::new();
    let puzzles = [
        ("sokoban '  ####/###-.#/#@$--#/#----#/######'", true),
        ("klotski AA../B.../...C --goal ..../.B../AA.C", true),
        ("water-sort ab/ba/-/-", true),
        ("rush-hour ....B./....B./AA..../....../....../......", true),
        ("pancakes '3 1 4 2'", false),
        ("tiles --size 3x2 --goal blank-first", false),
        ("hanoi 3", false),
        ("jugs 3 5 --target 4", false),
    ];
    for (puzzle, has_pack) in puzzles {
        let generate = format!("fewest generate {puzzle} --number 4 --seed 1");
        let first = shell.run(&generate).out;
        for form in ["", "--json"].into_iter().chain(has_pack.then_some("--pack")) {
            let run = shell.run(&format!("{generate} {form} > a; {generate} --exclude a"));
            let all = HashSet::<_>::from_iter(first.lines().chain(run.out.lines()));
            assert_eq!(all.len(), 8, "{puzzle} {form}: {}", run.err);
        }
    }
}

#[test]
fn the_seed_of_the_excluded_starts_serves_again() {
    let generate = "fewest generate tiles --size 5x5 --number 500 --seed 1";
    let run = Shell::new().run(&format!("{generate} > a; {generate} --exclude a | sort -u - a"));
    assert_eq!(run.out.lines().count(), 1000, "{}", run.err);
}

#[test]
fn several_files_are_excluded_and_a_bad_one_is_an_error() {
    let shell = Shell::new();
    shell.write("a.csv", "id,start\n1,1 2/0 3\n");
    shell.write("b.jsonl", "{\"start\":\"1 0/3 2\"}\n{\"status\":\"stopped\",\"lower_bound\":0}\n");
    shell.write("bad.txt", "1 2/0 3\n1 2/2 7\n");
    let run = |rest| shell.run(&format!("fewest generate tiles --size 2x2 --distance 1 {rest}"));
    assert_eq!(run("--exclude a.csv").out, "1 0/3 2\n");
    assert!(run("--exclude a.csv --exclude b.jsonl").err.contains("apart from those excluded"));
    assert!(run("--exclude bad.txt").err.starts_with("error: --exclude: bad.txt: line 2"));
    assert!(run("--exclude a.csv >> a.csv").err.contains("the same file"));
}

#[test]
fn an_error_in_an_excluded_file_names_no_option_that_generate_lacks() {
    let shell = Shell::new();
    shell.write("refused.csv", "start,goal_cells\n1 2/0 3,4\n");
    shell.write("unordered.csv", "id,north,south\n1,1 2,0 3\n");
    let error = |file| shell.run(&format!("fewest generate tiles --size 2x2 --exclude {file}")).err;
    let (refused, unordered) = (error("refused.csv"), error("unordered.csv"));
    assert!(
        refused.contains("remove it from the file") && !refused.contains("--ignore"),
        "{refused}"
    );
    assert!(
        unordered.contains("a column `start`") && !unordered.contains("--format"),
        "{unordered}"
    );
}

#[test]
fn a_stopped_run_prints_its_starts_and_then_the_stop() {
    // There are too many states to list, and only three starts in the range, so it gives up.
    let shell = Shell::new();
    shell.write("far.rules", FAR);
    let generate = "fewest generate rules far.rules --distance 0..2 --number 4 --seed 1";
    let text = shell.run(&format!("{generate}; echo $?"));
    assert_eq!(text.out.lines().count(), 4, "{}", text.out);
    assert!(text.out.ends_with("\n3\n") && text.err.starts_with("stopped: "), "{}", text.err);
    let json = shell.run(&format!("{generate} --json")).out;
    let is_stop = json.lines().map(|line| line.contains(r#""status":"stopped""#));
    assert_eq!(Vec::from_iter(is_stop), [false, false, false, true], "{json}");
}
