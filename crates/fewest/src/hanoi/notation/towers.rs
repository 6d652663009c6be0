//! Reads a state: `3 2//1`, `[[3,2],[],[1]]` or `A: 3 2 | B: | C: 1`.

use std::str::FromStr;

use super::SIDES;
use crate::Error;
use crate::hanoi::Towers;
use crate::hanoi::towers::{MOST_DISCS, peg_letter};
use crate::input::text::{
    CLOSERS, OPENERS, is_list_mark, list_items, plain, quoted, unquoted, whole_number, without_name,
};

impl FromStr for Towers {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = plain(text);
        let text = unquoted(&text);
        let text = text.trim_end_matches([',', '\t', ' ', '\n']).trim().trim_matches('"');
        let pegs = nested_lists(text).unwrap_or_else(|| delimited(text));
        let stacks = pegs.into_iter().zip(0..=u8::MAX).map(|(text, peg)| text.read(peg));
        Self::new(stacks.collect::<Result<_, _>>()?)
    }
}

/// The text of one peg.
struct PegText<'a> {
    /// What stands before its discs. It must be empty, or this peg's label.
    before: &'a str,
    discs: &'a str,
}

/// The innermost lists, if there are several and only a label stands before each.
fn nested_lists(text: &str) -> Option<Vec<PegText<'_>>> {
    let unnamed = without_name(text);
    let is_outer_list = unnamed.strip_prefix(OPENERS).is_some_and(|rest| {
        rest.split(CLOSERS).next().is_some_and(|first| first.contains(OPENERS))
    });
    let mut pegs = Vec::new();
    for part in if is_outer_list { unnamed } else { text }.split_inclusive(CLOSERS) {
        match part.strip_suffix(CLOSERS).and_then(|part| part.rsplit_once(OPENERS)) {
            Some((before, discs)) => pegs.push(PegText { before, discs }),
            None if part.chars().all(is_list_mark) => {}
            None => return None,
        }
    }
    (pegs.len() > 1).then_some(pegs)
}

fn delimited(text: &str) -> Vec<PegText<'_>> {
    let mark = ['/', '|', ';', '\n'].into_iter().find(|&mark| text.contains(mark));
    let peg = |text| {
        let (before, discs) =
            str::split_at(text, text.find([':', '=']).map_or(0, |colon| colon + 1));
        PegText { before, discs }
    };
    text.split(mark.unwrap_or('/')).map(peg).collect()
}

impl PegText<'_> {
    fn read(&self, peg: u8) -> Result<Vec<u16>, Error> {
        let before = self.before.trim_matches(|mark| is_list_mark(mark) || mark == '/');
        if !before.is_empty() && !is_label(before, peg) {
            let letter = peg_letter(peg);
            return Err(Error::input(format!(
                "{} is not the label of peg {letter}; write the pegs in order, as in `3 2//1`",
                quoted(before)
            )));
        }
        let items: Vec<_> = list_items(self.discs).collect();
        match items[..] {
            ["-" | "_"] => Ok(Vec::new()),
            _ => items.into_iter().map(read_disc).collect(),
        }
    }
}

/// Whether a text names this peg: by its letter, its number from 0 or 1, its side or its part.
fn is_label(text: &str, peg: u8) -> bool {
    const PARTS: [&[&str]; 3] = [
        &["source", "src", "from"],
        &["auxiliary", "aux", "spare", "via"],
        &["target", "destination", "dest", "dst", "to"],
    ];
    let text = text.trim_end_matches([':', '=', '"', ' ']).to_lowercase();
    let kind = ["peg", "rod", "tower"].iter().find_map(|kind| text.strip_prefix(kind));
    let name = kind.map_or(&text[..], |name| name.trim_start_matches([' ', '_']));
    let place = usize::from(peg);
    let is_numbered =
        kind.is_some() && name.parse().is_ok_and(|number| [place, place + 1].contains(&number));
    name.chars().eq([peg_letter(peg).to_ascii_lowercase()])
        || is_numbered
        || SIDES.get(place) == Some(&name)
        || PARTS.get(place).is_some_and(|names| names.contains(&name))
}

fn read_disc(item: &str) -> Result<u16, Error> {
    let disc = whole_number(item).filter(|&disc| disc <= MOST_DISCS as u64);
    disc.map(|disc| disc as u16).ok_or_else(|| {
        Error::input(format!(
            "{} is not a disc; write numbers from 1 to {MOST_DISCS}, as in `3 2//1`",
            quoted(item)
        ))
    })
}
