//! Runs the examples in the README and the manual.
//!
//! In a `console` block, a line after `$` is a command and the lines below are what it prints, with
//! `...` for any text. A block marked `text NAME` is saved as that file first.

use std::fs;

use crate::shell::{Shell, repository};

fn matches(pattern: &str, text: &str) -> bool {
    let Some((literal, rest)) = pattern.split_once("...") else { return pattern == text };
    text.strip_prefix(literal).is_some_and(|tail| {
        (0..=tail.len()).filter_map(|skip| tail.get(skip..)).any(|tail| matches(rest, tail))
    })
}

#[test]
fn every_example_prints_what_the_docs_say() {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let (mut commands, mut failures) = (0, String::new());
    for page in pages
        .filter(|page| page.extension().is_some_and(|ending| ending == "md"))
        .chain([repository().join("README.md")])
    {
        let (text, shell) = (fs::read_to_string(&page).unwrap(), Shell::new());
        for (kind, body) in
            text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
        {
            kind.strip_prefix("text ").inspect(|name| shell.write(name, body));
            for example in format!("\n{body}").split("\n$ ").skip(1).filter(|_| kind == "console") {
                let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
                let printed = shell.run(&format!("exec 2>&1; {command}")).out;
                if !matches(expected.trim_end(), printed.trim_end()) {
                    failures += &format!("{}\n$ {command}\n{printed}\n", page.display());
                }
                commands += 1;
            }
        }
    }
    assert!(failures.is_empty() && commands > 40, "{commands} commands\n{failures}");
}
