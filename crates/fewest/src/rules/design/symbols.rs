//! The symbols that new levels may use.

use crate::formats::level::{Alphabet, Editing, Level, MemberId, Symbols};

/// An index into a [`SymbolTable`].
pub(super) type Symbol = usize;

/// A rigid part gets so many of its unused symbols, to name new pieces.
const MOST_NEW_NAMES: usize = 64;

pub(super) struct SymbolTable {
    entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub(super) text: String,
    pub(super) member: MemberId,
    /// Whether it is one value of a part, such as a colour, for which another would do as well.
    pub(super) is_name: bool,
    /// Whether all cells that hold it are one piece.
    pub(super) is_rigid: bool,
}

impl SymbolTable {
    /// Every value that `level` has or could have, and those that the file's `design` names.
    pub(super) fn new(alphabet: &Alphabet, level: &Level, editing: &Editing) -> Self {
        let named = editing.varied.iter().flatten().chain(&editing.empty);
        let mut values = match &level.shape.palette {
            Some(own) => Vec::from_iter(0..own.names.len() as i64),
            None => level.cells.iter().chain(named).copied().collect(),
        };
        values.sort_unstable();
        values.dedup();
        let entry = |value| {
            let text = alphabet.symbol(value, level.shape.palette.as_ref());
            let member = alphabet.member_of(&text);
            let is_name = member
                .is_some_and(|it| !matches!(alphabet.members()[it].symbols, Symbols::Value(_)));
            Entry {
                text,
                member: member.map_or(value, |it| it as MemberId),
                is_name,
                is_rigid: false,
            }
        };
        Self { entries: values.into_iter().map(entry).collect() }
    }

    /// Also adds the part's unused symbols. Those before the first in use come last, since a game may give
    /// its first letter a meaning.
    pub(super) fn make_rigid(&mut self, part: MemberId, alphabet: &Alphabet) {
        let marks: Vec<char> = match &alphabet.members()[part as usize].symbols {
            Symbols::Part(ranges) => {
                ranges.iter().cloned().flatten().take(MOST_NEW_NAMES).collect()
            }
            _ => ('A'..='Z').chain('a'..='z').collect(),
        };
        let mut texts = Vec::from_iter(marks.into_iter().map(String::from));
        texts.retain(|text| alphabet.member_of(text) == Some(part as usize));
        let first_in_use = texts.iter().position(|text| self.find(text).is_some());
        texts.rotate_left(first_in_use.unwrap_or(0));
        texts.retain(|text| self.find(text).is_none());
        let unused = |text| Entry { text, member: part, is_name: true, is_rigid: true };
        self.entries.iter_mut().for_each(|entry| entry.is_rigid |= entry.member == part);
        self.entries.extend(texts.into_iter().map(unused));
    }

    pub(super) fn find(&self, text: &str) -> Option<Symbol> {
        self.entries.iter().position(|entry| entry.text == text)
    }

    pub(super) fn of_member(&self, member: MemberId) -> impl Iterator<Item = Symbol> {
        (0..self.len()).filter(move |&symbol| self[symbol].member == member)
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }
}

impl std::ops::Index<Symbol> for SymbolTable {
    type Output = Entry;

    fn index(&self, symbol: Symbol) -> &Entry {
        &self.entries[symbol]
    }
}
