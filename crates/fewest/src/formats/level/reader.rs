//! Reads a grid or a list, and says what is wrong with one.

use std::borrow::Cow;

use super::entry::WITHIN;
use super::form::{CellForm, Level, MOST_CELLS, Outline, Shape};
use super::rows::Row;
use crate::Error;
use crate::input::text::{plain, quoted};

/// It makes one emoji of two. Anywhere else it is invisible, and is dropped.
const JOINER: char = '\u{200d}';

impl CellForm {
    pub(crate) fn read(&self, text: &str) -> Result<Level, Error> {
        let text = self.plain(text);
        if let Some(items) = self.items(&text) {
            return self.read_list(&items);
        }
        self.refuse_broken_list(&text)?;
        let text = self.framed(&text).map_or(&*text, |framed| framed.level);
        self.read_cells(&self.rows(text)?)
    }

    /// The text with its look-alikes replaced, unless it uses symbols that are not ASCII.
    pub(super) fn plain<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let has_own_look = text.chars().any(|mark| !mark.is_ascii() && self.alphabet.lists(mark));
        if has_own_look {
            return text.into();
        }
        if !text.contains(JOINER) {
            return plain(text);
        }
        let is_joined = |character: &str| character.trim_matches(JOINER).contains(JOINER);
        let characters = self.alphabet.characters(text).into_iter();
        characters
            .map(|it| if is_joined(it) { it.into() } else { plain(it) })
            .collect::<String>()
            .into()
    }

    /// The level with these rows of cells. Every way to give a level ends here.
    pub(super) fn read_cells(&self, rows: &[Row<'_>]) -> Result<Level, Error> {
        let Some(rows) = self.community.map_or(Ok(None), |it| it.level_cells(rows))? else {
            return self.read_own_cells(rows);
        };
        let rows = rows.iter().map(|row| row.iter().map(String::as_str).collect());
        self.read_own_cells(&Vec::from_iter(rows))
    }

    /// The level with these symbols, row by row, if its text is read as the same level.
    pub(crate) fn of_symbols(&self, symbols: &[&str], width: usize) -> Option<Level> {
        let rows = Vec::from_iter(symbols.chunks(width).map(<[_]>::to_vec));
        let level = self.read_own_cells(&rows).ok().filter(|level| !level.text.contains(WITHIN))?;
        self.read(&level.text).ok().filter(|read| *read == level)
    }

    fn read_own_cells(&self, rows: &[Row<'_>]) -> Result<Level, Error> {
        self.require_symbols(rows)?;
        let width = self.width(rows)?;
        let palette = self.alphabet.palette(rows.iter().flatten().copied());
        let mut cells = Vec::with_capacity(rows.len() * width);
        for row in rows {
            cells.extend(row.iter().filter_map(|cell| self.alphabet.value(cell, palette.as_ref())));
            cells.resize(cells.len() + width - row.len(), 0);
        }
        let sizes = match self.outline {
            Outline::Grid(_) => vec![rows.len(), width],
            Outline::List(_) => vec![width],
        };
        let shape = Shape { sizes, palette };
        Ok(Level { text: self.write(&shape, &cells), shape, cells })
    }

    fn require_symbols(&self, rows: &[Row<'_>]) -> Result<(), Error> {
        for (row, cells) in rows.iter().enumerate() {
            let Some(column) = cells.iter().position(|cell| !self.alphabet.has(cell)) else {
                continue;
            };
            let place = match self.outline {
                Outline::Grid(_) => format!("row {}, column {}", row + 1, column + 1),
                Outline::List(_) => format!("item {}", column + 1),
            };
            return Err(Error::input(format!(
                "{place} of the level is {}; use {}",
                quoted(cells[column]),
                self.alphabet.description()
            )));
        }
        Ok(())
    }

    /// The length of the rows once the short ones are filled up.
    fn width(&self, rows: &[Row<'_>]) -> Result<usize, Error> {
        let longest = rows.iter().map(Vec::len).max().unwrap_or_default();
        if longest == 0 {
            return Err(Error::input("the level is empty"));
        }
        let (width, may_fill) = match self.outline {
            Outline::List(_) if rows.len() > 1 => {
                return Err(Error::input(format!(
                    "a level is one flat list, but this is {} lists; give one level at a time",
                    rows.len()
                )));
            }
            Outline::List(Some(length)) if length != longest => {
                return Err(Error::input(format!(
                    "the level has {longest} items, but needs {length}"
                )));
            }
            Outline::Grid(Some([height, _])) if height != rows.len() => {
                let found = rows.len();
                return Err(Error::input(format!(
                    "the level has {found} rows, but needs {height}"
                )));
            }
            Outline::Grid(Some([_, width])) => (width, self.alphabet.is_filled_by_spaces()),
            _ => (longest, self.alphabet.has_filler()),
        };
        for (row, number) in rows.iter().zip(1..) {
            if row.is_empty() && may_fill {
                let filler = self.alphabet.filler();
                return Err(Error::input(format!(
                    "row {number} of the level is missing; write `{filler}` for an empty one"
                )));
            }
            if row.len() > width || (row.len() < width && !may_fill) {
                let found = row.len();
                return Err(Error::input(format!(
                    "row {number} of the level has {found} cells, but needs {width}"
                )));
            }
        }
        if rows.len().saturating_mul(width) > MOST_CELLS {
            return Err(Error::input("the level is over the limit of 65,536 cells"));
        }
        Ok(width)
    }

    /// The text of the level with these cells, if it is read as those cells in the shape of `like`.
    pub(crate) fn checked_text(&self, like: &Level, cells: &[i64]) -> Result<String, Error> {
        let text = self.write(&like.shape, cells);
        let is_same = |read: Level| read.shape == like.shape && read.cells == cells;
        if text.contains(WITHIN) || !self.read(&text).is_ok_and(is_same) {
            return Err(Error::input(format!(
                "the level that is written, {}, would be read with other sizes or symbols",
                quoted(&text)
            )));
        }
        Ok(text)
    }
}
