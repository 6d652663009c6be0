//! Runs the examples in the README and the manual.
//!
//! In a `console` block, a line after `$` is a command and the lines below are what it prints, with
//! `...` for any text. A block marked `text NAME` is saved as that file first.

use std::fs;

use crate::shell::{Shell, repository};
use crate::transcript::examples;

#[test]
fn every_example_prints_what_the_docs_say() {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let (mut commands, mut failures) = (0, String::new());
    for page in pages
        .filter(|page| page.extension().is_some_and(|ending| ending == "md"))
        .chain(["README.md", "crates/fewest-cli/README.md"].map(|page| repository().join(page)))
    {
        let (text, shell) = (fs::read_to_string(&page).unwrap(), Shell::new());
        for (kind, body) in
            text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
        {
            if let Some(name) = kind.strip_prefix("text ") {
                shell.write(name, body);
            } else if kind == "console" {
                commands += examples(body).count();
                for mismatch in shell.mismatches(body) {
                    failures += &format!("{}\n{mismatch}\n", page.display());
                }
            }
        }
    }
    assert!(failures.is_empty() && commands > 40, "{commands} commands\n{failures}");
}
