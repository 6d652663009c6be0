//! Finds out how much of a file depends on its level's cells, from where the level's name occurs.
//!
//! Cells are read only through that name. If it stands only in the starts of variables, in
//! requirements, and where its sizes are asked for, then levels of one shape expand to the same rules.

use super::lexer::{Kind, Token, tokens};
use super::parser::Parser;
use crate::rules::level::{self, Reach};
use crate::rules::source::Span;

const SIZES: [&str; 3] = ["len", "height", "width"];

impl Parser<'_> {
    /// Completes the level's declaration once the file is read.
    pub(super) fn finish_level(&mut self, given: &[(&str, &str)]) {
        let found = self.levels.name.map(|name| {
            let is_in_setting = given.iter().any(|(_, value)| value.contains(name.text));
            if is_in_setting {
                Reach::Rules
            } else {
                reach(&self.source.0, name, &self.levels.declarations)
            }
        });
        match self.file.level.as_mut().map(|declared| &mut declared.kind) {
            Some(level::Kind::Cells { reach, settings, .. }) => {
                *reach = found.unwrap_or(Reach::Rules);
                settings.extend(given.iter().map(|&(name, value)| (name.into(), value.into())));
            }
            Some(level::Kind::Scramble { solved, .. }) => solved.clone_from(&self.file.start),
            None => {}
        }
    }
}

fn reach(text: &str, name: Token<'_>, declarations: &[Span]) -> Reach {
    let Ok(mut all) = tokens(text) else { return Reach::Rules };
    all.reverse();
    let mut harmless = 0;
    let mut starts = Vec::new();
    for span in declarations {
        let place = |at: usize| all.partition_point(|token| token.span.start < at);
        let declaration = &all[place(span.start)..place(span.end)];
        match declaration.first().map(|keyword| keyword.text) {
            Some("level" | "require") => harmless += reads(declaration, name),
            Some("state") => {
                let start = declaration.splitn(2, |token| token.text == "=").nth(1);
                harmless += reads(start.unwrap_or_default(), name);
                starts.extend(start);
            }
            _ => {}
        }
    }
    match starts[..] {
        _ if reads(&all, name) > harmless => Reach::Rules,
        [[only]] if only.text == name.text => Reach::State,
        _ => Reach::Start,
    }
}

/// How many of the tokens may read cells. The fields of a text may hold expressions.
fn reads(tokens: &[Token<'_>], name: Token<'_>) -> usize {
    let is_read = |(place, token): &(usize, &Token<'_>)| match (token.kind, &tokens[..*place]) {
        (Kind::Text, _) => token.text.split_once('{').is_some_and(|it| it.1.contains(name.text)),
        (_, [.., function, bracket]) if bracket.text == "(" && SIZES.contains(&function.text) => {
            tokens.get(place + 1).is_some_and(|next| next.text == "[") && token.text == name.text
        }
        _ => token.text == name.text,
    };
    tokens.iter().enumerate().filter(is_read).count()
}
