//! What `design` prints, and what it refuses.

use crate::shell::Shell;

const ROOM: &str = "sokoban '######/#@$.-#/#----#/#----#/######'";

#[test]
fn each_form_of_output_is_read_back() {
    let shell = Shell::new();
    for (puzzle, name) in
        [(ROOM, "sokoban"), ("pancakes '1 2 3 4 5'", "pancakes"), ("pocket-cube", "pocket-cube")]
    {
        for form in ["", "--pack", "--json"] {
            let run = shell.run(&format!(
                "fewest design {puzzle} --distance 3..5 --number 3 --seed 1 {form} | fewest solve {name} --input - --length-only"
            ));
            assert_eq!((&*run.out, &*run.err), ("3\n4\n5\n", ""), "{puzzle} {form}");
        }
    }
}

#[test]
fn what_a_level_cannot_show_is_refused() {
    for (line, words) in [
        ("tiles --size 3x3", "needs a puzzle with levels"),
        ("pancakes --only 'flip(2)'", "only a level and settings"),
        ("pancakes '1 2 3' --goal '3 2 1'", "only a level and settings"),
        ("pocket-cube --scramble R", "only a level and settings"),
        ("pancakes --distance max", "give a distance"),
        ("pancakes --distance 0..3", "begin the range at 1"),
        ("pancakes --number 10001", "at most 10000 levels"),
        ("pancakes --max-moves 3", "use --distance"),
    ] {
        let run = Shell::new().run(&format!("fewest design {line}"));
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(words), "{line}: {run:?}");
    }
}

#[test]
fn a_page_that_cannot_be_written_loses_no_level() {
    let run =
        Shell::new().run(&format!("fewest design {ROOM} --distance 3 --html missing/page.html"));
    assert!(run.code == 4 && run.out.starts_with("######/"), "{run:?}");
}
