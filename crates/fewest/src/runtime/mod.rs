//! What all long work runs within: its limits, its clock, its threads and its memory.

mod budget;
mod large_array;
mod limits;
mod memory;
mod method;
mod threads;
mod watch;

pub use limits::{Cancel, Event, Limits};
pub use memory::Booking;
pub use watch::Watch;

pub(crate) use budget::{Budget, Cut};
pub(crate) use large_array::LargeArray;
pub(crate) use memory::size_text;
pub(crate) use method::{Method, MethodRecord, Phrase, Technique};
pub(crate) use threads::{lock, try_lock};
pub(crate) use watch::{SideSearch, Ticker};
