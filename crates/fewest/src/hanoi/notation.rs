//! Towers and moves as text.

use std::str::FromStr;

use super::towers::{MOST_DISCS, peg_letter};
use super::{DiscMove, Hanoi, Towers};
use crate::input::text::{
    is_list_mark, is_title, list_items, move_lines, plain, quoted, whole_number,
    without_step_number,
};
use crate::input::{Arrival, LinePerStart, StartReader};
use crate::{Error, Notation, Place};

impl FromStr for Towers {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = plain(text);
        let pegs =
            split_pegs(text.trim_end_matches([',', '\t', ' ', '\n']).trim().trim_matches('"'));
        Self::new(
            pegs.into_iter()
                .zip(0..=u8::MAX)
                .map(|(text, peg)| read_peg(text, peg))
                .collect::<Result<_, _>>()?,
        )
    }
}

/// Cuts `3 2//1`, `3 2||1` or `[[3,2],[],[1]]` into pegs.
fn split_pegs(text: &str) -> Vec<&str> {
    let innermost =
        text.split(['[', '(', '{']).skip(1).filter_map(|part| part.split_once([']', ')', '}']));
    let lists: Vec<_> = innermost.map(|(list, _)| list).collect();
    // A disc outside every inner list must not be dropped silently, so then the text is no nested list.
    let digits = |text: &&str| text.bytes().filter(u8::is_ascii_digit).count();
    if lists.len() > 1 && lists.iter().map(digits).sum::<usize>() == digits(&text) {
        return lists;
    }
    match ['/', '|', ';', '\n'].into_iter().find(|&mark| text.contains(mark)) {
        Some(mark) => text.split(mark).collect(),
        None => vec![text],
    }
}

fn read_peg(text: &str, peg: u8) -> Result<Vec<u16>, Error> {
    let is_own_label =
        |label: &str| label.trim().eq_ignore_ascii_case(peg_letter(peg).encode_utf8(&mut [0; 4]));
    let text = text
        .split_once([':', '='])
        .filter(|(label, _)| is_own_label(label))
        .map_or(text, |(_, discs)| discs);
    let disc = |item| {
        let disc =
            whole_number(item).filter(|&disc| disc <= MOST_DISCS as u64).map(|disc| disc as u16);
        disc.ok_or_else(|| {
            Error::input(format!(
                "{} is not a disc; write numbers from 1 to {MOST_DISCS}, as in `3 2//1`",
                quoted(item)
            ))
        })
    };
    list_items(text).filter(|item| !["-", "_"].contains(item)).map(disc).collect()
}

impl Notation for Hanoi {
    fn read_state(&self, text: &str) -> Result<Towers, Error> {
        let towers = text.parse()?;
        self.goal_for(&towers).map(|_| towers)
    }

    fn write_state(&self, towers: &Towers, out: &mut String) {
        towers.write(out);
    }

    fn read_moves(&self, text: &str) -> Result<Vec<DiscMove>, Error> {
        let (text, mut moves, mut words) = (plain(text), Vec::new(), Vec::new());
        for line in move_lines(&text).map(without_step_number) {
            words.clear();
            words.extend(
                line.split(|mark| is_list_mark(mark) || "->=:.".contains(mark))
                    .filter(|word| !word.is_empty()),
            );
            // Judges print the number of moves on a line of its own.
            if !matches!(words[..], [count] if whole_number(count).is_some()) {
                read_line(&words, &mut moves)
                    .map_err(|error| error.at(Place::Move(moves.len() + 1)))?;
            }
        }
        Ok(moves)
    }

    #[inline]
    fn write_move(&self, step: &DiscMove, out: &mut String) {
        // One copy of known length is several times faster than four pushes.
        const TEXTS: &str = {
            const BYTES: [u8; 4096] = {
                let (mut bytes, mut pair) = ([0; 4096], 0);
                while pair < 1024 {
                    let text = [b'A' + (pair / 32) as u8, b'-', b'>', b'A' + (pair % 32) as u8];
                    bytes.split_at_mut(4 * pair).1.split_at_mut(4).0.copy_from_slice(&text);
                    pair += 1;
                }
                bytes
            };
            let Ok(texts) = str::from_utf8(&BYTES) else { panic!("the letters are ASCII") };
            texts
        };
        let pair = usize::from(step.from() % 32) * 32 + usize::from(step.to() % 32);
        out.push_str(&TEXTS[4 * pair..4 * pair + 4]);
    }

    fn start_reader(&self, _arrival: Arrival) -> Box<dyn StartReader<Towers> + Send + '_> {
        Box::new(LinePerStart::new(self, |_, line| is_title(line)))
    }
}

/// Reads moves such as `A->C`, `AC`, `1 3` and `move disc 1 from A to C`.
fn read_line(words: &[&str], moves: &mut Vec<DiscMove>) -> Result<(), Error> {
    let is_any = |word: &str, options: &[&str]| {
        options.iter().any(|option| option.eq_ignore_ascii_case(word))
    };
    let (mut claimed, mut from) = (0, None);
    for (index, &word) in words.iter().enumerate() {
        if word.len() > 1
            && is_any(
                word,
                &["move", "the", "top", "disc", "disk", "from", "to", "peg", "rod", "tower"],
            )
        {
            continue;
        }
        let names_disc = words.get(index + 1).is_some_and(|next| is_any(next, &["from"]))
            || (index > 0 && is_any(words[index - 1], &["disc", "disk"]));
        let pegs = match (word.parse::<u16>(), word.as_bytes()) {
            (Ok(disc @ 1..), _) if names_disc => {
                claimed = disc;
                continue;
            }
            (Ok(peg @ 1..=26), _) => [Some(peg as u8 - 1), None],
            (_, letters @ ([_] | [_, _])) if letters.iter().all(u8::is_ascii_alphabetic) => {
                [0, 1].map(|place| Some(letters.get(place)?.to_ascii_uppercase() - b'A'))
            }
            _ => {
                return Err(Error::input(format!(
                    "{} is not a peg; write moves as in A->C",
                    quoted(word)
                )));
            }
        };
        for peg in pegs.into_iter().flatten() {
            match from.take() {
                Some(from) => {
                    moves.push(DiscMove::new(from, peg).claiming(std::mem::take(&mut claimed)))
                }
                None => from = Some(peg),
            }
        }
    }
    from.map_or(Ok(()), |_| Err(Error::input("it names only one peg; write moves as in A->C")))
}
