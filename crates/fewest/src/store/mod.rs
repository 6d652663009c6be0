//! Table files. They are only a cache: any fault in one leads to a rebuild, never to a misreading.

mod cache;
mod file;
mod obtain;

pub use cache::{Cache, Condition, TableFile};

pub(crate) use obtain::{Recipe, obtain};
