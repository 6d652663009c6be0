//! Helpers that every reader of users' text shares.

mod characters;
mod items;
mod lists;
mod numbers;
mod remarks;

pub(crate) use characters::{harmless, is_list_mark, plain, quoted};
pub(crate) use items::{has_cells, list_text, number_grid, rows_text};
pub(crate) use lists::{
    CLOSERS, OPENERS, flat_items, list_items, move_items, unquoted, without_name,
};
pub use numbers::counted;
pub(crate) use numbers::{is_small_number, push_number, whole_number};
pub(crate) use remarks::{is_blank, is_fence, is_title, without_comment, without_marker};
