//! What the operating system allows the process, and how it interrupts it.

pub(crate) mod address_space;
#[cfg(unix)]
pub(crate) mod allocator;
mod control_group;
pub(crate) mod memory;
pub(crate) mod signals;
