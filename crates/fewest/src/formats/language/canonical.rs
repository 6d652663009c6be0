//! A file's canonical text: the part that decides its puzzle. Checkpoints store its hash, so for a
//! file that loads today it must never change.

use super::lexer::{BLOCK, tokens, unindented};
use super::parser::{Purpose, parse};
use crate::Error;
use crate::model::source::Source;

/// The rest only show the puzzle (`picture`, `written`, `cost`), make new levels (`design`), or count where these use them.
const ROOTS: [&str; 9] =
    ["param", "level", "require", "state", "move", "moves", "always", "goal", "estimate"];

/// The version and the tokens of each declaration that the puzzle needs, with a space after each.
/// Comments and layout are left out. Two files with the same result are the same puzzle.
pub(crate) fn canonical_text(file: &str, settings: &[(&str, &str)]) -> Result<String, Error> {
    let source = Source::new(file)?;
    let (file, uses, _) = parse(&source, settings, None, Purpose::Uses)?;
    let mut text = format!("rules {} ", file.version);
    for (declaration, is_needed) in uses.declarations.iter().zip(uses.needed_by(&ROOTS, |_| false))
    {
        if is_needed {
            let own = tokens(&source.0[declaration.span.start..declaration.span.end]);
            // The first of the tokens is the end.
            let own = own.map_err(|fault| Error::internal(&fault.message))?;
            // No statement could take the beginning of the next for its own, so `;` decides nothing.
            for token in own[1..].iter().rev().filter(|token| token.text != ";") {
                match token.text.strip_prefix(BLOCK).and_then(|rest| rest.strip_suffix(BLOCK)) {
                    Some(rows) if declaration.word == "level" => {
                        text.extend([BLOCK, &unindented(rows), BLOCK, " "]);
                    }
                    _ => text.extend([token.text, " "]),
                }
            }
        }
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::level::{Kind, Reach};

    #[test]
    fn a_design_is_no_part_of_the_puzzle() {
        let file = r#"rules 2 level row: list of 0..1 = "0 1" state lit[1..2]: 0..1 = row"#;
        let with_design = format!("{file} let first = 1 design {{ require row[first] == 0 }}");
        assert_eq!(canonical_text(&with_design, &[]), canonical_text(file, &[]));
        let (parsed, ..) =
            parse(&Source::new(&with_design).unwrap(), &[("", ""); 0], None, Purpose::Rules)
                .map(|it| (it.0,))
                .unwrap();
        assert!(matches!(parsed.level.unwrap().kind, Kind::Cells { reach: Reach::State, .. }));
    }

    #[test]
    fn indentation_counts_only_where_it_makes_cells() {
        let of = |rows: &str, joint: &str| {
            let text = format!(
                r#"rules 2 level map: grid of spot {{ open = " ", wall = "x" }} = """{rows}"""
                state n: 0..3 = 0 move up {{ n += 1{joint} n += 1 }}"#
            );
            canonical_text(&text, &[]).unwrap()
        };
        assert_eq!(of("\n  xx\n   x\n", ";"), of("\nxx\n x\n", "\n"));
        assert_ne!(of("\n  xx\n   x\n", ";"), of("\n  xx\n  x\n", ";"));
    }
}
