//! The gallery on the command line.

use crate::shell::Shell;

#[test]
fn each_puzzle_of_the_gallery_is_in_every_listing() {
    let shell = Shell::new();
    for command in ["puzzles", "census --help", "completions bash", "man"] {
        let printed = shell.run(&format!("fewest {command}")).out.to_lowercase();
        for puzzle in fewest::gallery::all() {
            assert!(printed.contains(puzzle.name()), "{command}: {}", puzzle.name());
        }
    }
    for command in ["solve sokobn", "puzzles sokobn"] {
        assert!(
            shell.run(&format!("fewest {command} 2>&1")).out.contains("'sokoban'"),
            "{command}"
        );
    }
}
