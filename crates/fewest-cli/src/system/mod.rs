//! What the operating system allows the process, and how it interrupts it.

pub(crate) mod signals;
