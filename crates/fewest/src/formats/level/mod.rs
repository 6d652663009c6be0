//! Levels: the part of a puzzle that players write, in a form that the puzzle's file declares.
//!
//! | File | Job |
//! |---|---|
//! | `form`, `reader`, `rows`, `list`, `alphabet`, `frame` | a grid's or a list's text, to its cells and back |
//! | `declared` | what a file says about its levels |
//! | `editing` | what it says about designing new ones |
//! | `writer` | a state as the level that starts from it |
//! | `entry` | what the lines of a pack are |
//!
//! A level may set sizes and walls, so in general each is a puzzle of its own.

mod alphabet;
mod declared;
mod editing;
mod entry;
mod form;
mod frame;
mod list;
mod reader;
mod rows;
mod writer;

pub(crate) use alphabet::{Alphabet, Member, Symbols};
pub(crate) use declared::{Declared, Kind, Reach};
pub(crate) use editing::{Editing, MemberId};
pub(crate) use entry::{Subject, WITHIN};
pub(crate) use form::{CellForm, Level, MOST_CELLS, Outline};
pub(crate) use frame::Frame;
pub(crate) use writer::Writer;
