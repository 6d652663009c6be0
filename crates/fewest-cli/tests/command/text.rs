//! Users' text stays text in a spreadsheet and in a terminal.

use crate::shell::Shell;

/// Its states are levels, in which a space is a cell.
const LAMPS: &str = r#"rules 2
    level board: grid of lamp { off = "- ", on = "o" } = "-o-/ooo"
    state lit[1..height(board), 1..width(board)]: lamp = board
    move light(c: 1..width(board)) { lit[1, c] = if lit[1, c] == on then off else on }
    goal lit[1, 2] == on"#;

#[test]
fn a_listed_state_opens_as_no_formula_and_is_read_again() {
    let shell = Shell::new();
    shell.write("marks.psvn", "DOMAIN d 3 =1+1 @a +b 1 d  =1+1 => @a  @a => +b  GOAL +b");
    shell.write("lamps.rules", LAMPS);
    for puzzle in ["rules marks.psvn", "rules lamps.rules", "water-sort rb/br/-", "sokoban '@$-.'"]
    {
        let census = shell.run(&format!("fewest census {puzzle} --to-goal --states")).out;
        let rows = Vec::from_iter(census.lines().filter_map(|line| line.split_once('\t')));
        assert!(rows.len() > 2, "{census}");
        assert!(rows.iter().all(|(_, cell)| !cell.starts_with(['=', '+', '-', '@'])), "{census}");

        let solvable = rows.into_iter().filter(|&(distance, _)| distance != "dead end");
        let (distances, cells): (Vec<_>, Vec<_>) = solvable.unzip();
        shell.write("cells.txt", &cells.join("\n"));
        let run = shell.run(&format!("fewest solve {puzzle} --input cells.txt --length-only"));
        assert_eq!(Vec::from_iter(run.out.lines()), distances, "{}", run.err);
    }
}

#[test]
fn an_id_neither_breaks_its_line_nor_reverses_it() {
    let shell = Shell::new();
    shell.write("boards.jsonl", r#"{"id": "a\u202eb\u2028c", "start": "1 2 3/4 5 6/7 0 8"}"#);
    let run = shell.run("fewest solve tiles --input boards.jsonl");
    assert!(run.out.starts_with("a b c: "), "{}", run.out);
}
