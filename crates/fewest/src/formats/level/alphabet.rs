//! The symbols that a level's cells are written in, and the values that they stand for.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use crate::input::text::is_list_mark;
use crate::model::Domain;

#[derive(Debug)]
pub(crate) enum Alphabet {
    Numbers(Domain),
    /// In the order of their values.
    Symbols(Vec<Member>),
}

/// One item of a level's set.
#[derive(Debug)]
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) symbols: Symbols,
}

#[derive(Debug)]
pub(crate) enum Symbols {
    /// One value, written as any of these characters or as its name.
    Value(String),
    /// A value for each of these characters that occurs.
    Part(Vec<RangeInclusive<char>>),
    /// A value for each other character or word that occurs.
    Any,
}

/// The set of values that one level has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Palette {
    pub(crate) names: Arc<[String]>,
    /// For each member, the index of its first value, and then the number of values.
    pub(crate) firsts: Vec<usize>,
}

impl Symbols {
    /// Whether the character is listed. `any` lists none.
    pub(crate) fn lists(&self, mark: char) -> bool {
        match self {
            Self::Value(marks) => marks.contains(mark),
            Self::Part(ranges) => ranges.iter().any(|range| range.contains(&mark)),
            Self::Any => false,
        }
    }

    /// A value's first symbol. A space comes last, because it is easily lost.
    fn usual(&self) -> Option<char> {
        let Self::Value(marks) = self else { return None };
        marks.chars().min_by_key(|&mark| mark == ' ')
    }
}

/// What `any` takes: nothing that separates cells or begins a comment, and no letter that was lost
/// in decoding, since two of those would be one value.
fn may_be_in_word(mark: char) -> bool {
    let is_other = mark.is_ascii() || mark.is_whitespace() || mark == char::REPLACEMENT_CHARACTER;
    mark.is_alphanumeric() || mark == '_' || !is_other
}

fn only_character(cell: &str) -> Option<char> {
    let mut marks = cell.chars();
    marks.next().filter(|_| marks.next().is_none())
}

impl Alphabet {
    pub(crate) fn members(&self) -> &[Member] {
        match self {
            Self::Numbers(_) => &[],
            Self::Symbols(members) => members,
        }
    }

    pub(crate) fn lists(&self, mark: char) -> bool {
        self.members().iter().any(|member| member.symbols.lists(mark))
    }

    pub(super) fn takes_any(&self) -> bool {
        self.members().iter().any(|member| matches!(member.symbols, Symbols::Any))
    }

    /// The cells of a text with no separators. What `any` takes may be an emoji of several code points.
    pub(super) fn characters<'a>(&self, text: &'a str) -> Vec<&'a str> {
        if !text.is_ascii() && self.takes_any() {
            text.graphemes(true).collect()
        } else {
            text.split_inclusive(|_| true).collect()
        }
    }

    /// Whether a character may be a cell or a part of one.
    pub(super) fn uses(&self, mark: char) -> bool {
        match self {
            Self::Numbers(_) => mark.is_ascii_digit(),
            Self::Symbols(_) => self.lists(mark) || (self.takes_any() && may_be_in_word(mark)),
        }
    }

    /// Whether a character stands between cells. Where a space is a cell, none does.
    pub(super) fn separates(&self, mark: char) -> bool {
        is_list_mark(mark) && !self.lists(mark) && !self.lists(' ')
    }

    pub(crate) fn has(&self, cell: &str) -> bool {
        match self {
            Self::Numbers(domain) => domain.read_number(cell).is_some(),
            Self::Symbols(_) => self.member_of(cell).is_some(),
        }
    }

    /// The index of the member that a cell belongs to.
    pub(crate) fn member_of(&self, cell: &str) -> Option<usize> {
        let members = self.members();
        let listed = only_character(cell)
            .and_then(|mark| members.iter().position(|member| member.symbols.lists(mark)));
        let named = || {
            let is_value = |member: &Member| matches!(member.symbols, Symbols::Value(_));
            members.iter().position(|member| is_value(member) && member.name == cell)
        };
        let other = || {
            let any = members.iter().position(|member| matches!(member.symbols, Symbols::Any));
            any.filter(|_| cell.chars().all(may_be_in_word))
        };
        listed.or_else(named).or_else(other)
    }

    /// The named values, and the symbols of each part that occur among the cells, in sorted order.
    pub(super) fn palette<'a>(&self, cells: impl Iterator<Item = &'a str>) -> Option<Palette> {
        let Self::Symbols(members) = self else { return None };
        let mut found = vec![BTreeSet::new(); members.len()];
        for cell in cells {
            if let Some(member) = self.member_of(cell) {
                found[member].insert(cell);
            }
        }
        let mut names = Vec::new();
        let mut firsts = vec![0];
        for (member, found) in members.iter().zip(found) {
            match member.symbols {
                Symbols::Value(_) => names.push(member.name.clone()),
                _ => names.extend(found.into_iter().map(str::to_owned)),
            }
            firsts.push(names.len());
        }
        Some(Palette { names: names.into(), firsts })
    }

    /// The value of a cell that `palette` was made from.
    pub(super) fn value(&self, cell: &str, palette: Option<&Palette>) -> Option<i64> {
        if let Self::Numbers(domain) = self {
            return domain.read_number(cell).map(|stored| domain.value(stored));
        }
        let Palette { names, firsts } = palette?;
        let member = self.member_of(cell)?;
        let own = &names[firsts[member]..firsts[member + 1]];
        let offset = own.binary_search_by(|name| name.as_str().cmp(cell)).unwrap_or(0);
        Some((firsts[member] + offset) as i64)
    }

    /// How a value is written: by its usual symbol, or else by its name.
    pub(crate) fn symbol(&self, value: i64, palette: Option<&Palette>) -> String {
        let Some(Palette { names, firsts }) = palette else { return value.to_string() };
        let member = firsts.partition_point(|&first| first as i64 <= value) - 1;
        let mark = self.members()[member].symbols.usual();
        mark.map_or_else(|| names[value as usize].clone(), String::from)
    }

    /// How the value that fills up short rows is written.
    pub(super) fn filler(&self) -> String {
        let written =
            |first: &Member| first.symbols.usual().map_or(first.name.clone(), String::from);
        self.members().first().map(written).unwrap_or_default()
    }

    /// Whether short rows are filled up, which they are with the first value.
    pub(crate) fn has_filler(&self) -> bool {
        self.members().first().is_some_and(|member| matches!(member.symbols, Symbols::Value(_)))
    }

    /// Whether spaces at the end of a row mean the same as none.
    pub(super) fn is_filled_by_spaces(&self) -> bool {
        self.has_filler() && self.members()[0].symbols.lists(' ')
    }

    /// What a cell may be, for a message.
    pub(super) fn description(&self) -> String {
        let describe = |Member { name, symbols }: &Member| match symbols {
            Symbols::Value(marks) if marks.is_empty() => format!("`{name}`"),
            Symbols::Value(marks) => format!("`{marks}` for {name}"),
            Symbols::Part(ranges) => {
                let ends = ranges.iter().map(|range| match (range.start(), range.end()) {
                    (first, last) if first == last => format!("`{first}`"),
                    (first, last) => format!("`{first}` to `{last}`"),
                });
                format!("{} for {name}", Vec::from_iter(ends).join(" "))
            }
            Symbols::Any => format!("letters or digits for {name}"),
        };
        match self {
            Self::Numbers(domain) => format!("the numbers {}", domain.description()),
            Self::Symbols(members) => Vec::from_iter(members.iter().map(describe)).join(", "),
        }
    }
}
