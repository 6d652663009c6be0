//! Where a loaded puzzle's starts begin and end in plain text.

use std::collections::BTreeSet;

use super::Rules;
use crate::formats::community::{Community, sokoban};
use crate::formats::level::WITHIN;
use crate::formats::values::names_value;
use crate::input::framing::{Context, Framing, Line, line_of_list};
use crate::input::records::OpenReader;
use crate::input::text::{is_small_number, is_title};
use crate::{Error, Notation};

impl Rules {
    fn has_sokoban_levels(&self) -> bool {
        self.cell_form().is_some_and(|form| form.community == Some(Community::Sokoban))
    }

    /// The reader of its players' own collections.
    pub(crate) fn collection_reader(&self) -> Option<OpenReader> {
        self.has_sokoban_levels().then_some(sokoban::collection_reader)
    }

    /// How the level with a number and an entry on one line is written in a file of levels.
    pub(crate) fn collection_writer(&self) -> fn(usize, &str) -> String {
        match self.has_sokoban_levels() {
            true => |number, entry| sokoban::written(&format!("Level {number}"), entry),
            false => |number, entry| format!("Title: Level {number}\n{entry}\n"),
        }
    }

    /// A collection file of these levels, with a title for each. It is in the game's own format if there is one.
    pub fn pack_text<'a>(&self, levels: impl IntoIterator<Item = &'a str>) -> String {
        let write = self.collection_writer();
        levels.into_iter().zip(1..).map(|(level, number)| write(number, level) + "\n").collect()
    }
}

pub(super) struct RuleFraming<'a>(pub(super) &'a Rules);

impl RuleFraming<'_> {
    fn line_of_pack(&self, line: &str, context: Context) -> Line {
        let rules = self.0;
        if let Some(kind) = rules.community().and_then(|community| community.line(line)) {
            return kind;
        }
        let is_heading = || is_title(&line.replace(',', " "));
        // A number that can be no row counts the levels, or names one.
        let is_number = || {
            context != Context::List
                && is_small_number(line.trim_matches([',', ';']))
                && !self.is_start(&format!("{line}/"))
        };
        match rules.cell_form() {
            _ if line.contains(WITHIN) && self.is_start(line) => Line::Whole,
            _ if rules.read_values(line, false).is_ok() => Line::Whole,
            _ if context != Context::Block && is_number() => Line::Prose,
            _ if !rules.is_like_level(line) && is_heading() && !rules.may_be_state(line) => {
                Line::Prose
            }
            Some(form) if context != Context::List => form.line(line),
            _ => Line::Whole,
        }
    }
}

impl Framing for RuleFraming<'_> {
    fn is_start(&self, text: &str) -> bool {
        // No moves are a scramble too, but no line of a file is.
        !text.trim().is_empty()
            && !self.0.is_comment_of_alg(text)
            && if self.has_levels() {
                self.0.read_entry(text).is_ok()
            } else {
                self.0.read_state(text).is_ok()
            }
    }

    fn line(&self, text: &str, context: Context) -> Line {
        if self.0.is_comment_of_alg(text) {
            return Line::Rule;
        }
        if self.0.cube.as_ref().is_some_and(|cube| cube.may_be_row(text, context)) {
            return Line::Row;
        }
        if self.has_levels() {
            return self.line_of_pack(text, context);
        }
        match (self.0.twisty(), line_of_list(self, text, context)) {
            (Some(twisty), kind) => twisty.line(text).unwrap_or_else(|| match kind {
                Line::Prose if !self.0.is_title_among_scrambles(text) => Line::Whole,
                kind => kind,
            }),
            (None, Line::Prose) if names_value(&self.0.model().variables, text) => Line::Whole,
            (None, kind) => kind,
        }
    }

    fn rows_in_start(&self, rows: &[String], is_ended: bool) -> Result<Option<usize>, Error> {
        match (self.0.cell_form(), &self.0.cube) {
            (Some(form), _) => form.rows_in_level(rows, is_ended),
            (None, Some(cube))
                if rows.first().is_some_and(|row| cube.may_be_row(row, Context::Block)) =>
            {
                cube.rows_in_start(rows, is_ended)
            }
            _ => Ok(is_ended.then_some(rows.len())),
        }
    }

    fn split_id<'a>(&self, text: &'a str, _others_have_ids: bool) -> Option<(&'a str, &'a str)> {
        let id = match self.0.twisty() {
            Some(twisty) => twisty.block_name(text),
            None => self.0.cell_form()?.framed(text)?.id,
        };
        Some((id?, text))
    }

    fn is_symbol(&self, mark: char) -> bool {
        self.0.cell_form().is_some_and(|form| form.alphabet.lists(mark))
    }

    fn has_levels(&self) -> bool {
        self.0.own_level().is_some()
    }

    fn reads_scrambles(&self) -> bool {
        self.0.has_scrambles() || self.0.is_twisty()
    }

    fn has_fixed_length(&self) -> bool {
        !self.has_levels() && !self.0.is_twisty()
    }

    fn part(&self, name: &str) -> Option<usize> {
        let names = || self.0.model().variables.list.iter().map(|variable| &variable.name);
        names()
            .position(|known| known == name)
            .or_else(|| names().position(|known| known.eq_ignore_ascii_case(name)))
    }

    fn names_every_variable(&self, names: &[String]) -> bool {
        let variables = self.0.model().variables.list.len();
        let parts = || BTreeSet::from_iter(names.iter().filter_map(|name| self.part(name.trim())));
        names.len() >= variables && parts().len() == variables
    }

    fn is_parameter(&self, name: &str) -> bool {
        self.0.has_parameter(name)
    }
}
