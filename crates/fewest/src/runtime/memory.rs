//! The account behind the memory limit. Large allocations are booked here before they are made.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Debug)]
pub(super) struct Memory {
    limit: u64,
    booked: AtomicU64,
}

impl Memory {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, booked: AtomicU64::new(0) }
    }

    pub(super) fn available(&self) -> u64 {
        self.limit.saturating_sub(self.booked.load(Relaxed))
    }
}

/// Bytes that [`Watch::book`](crate::Watch::book) took from the memory limit. Dropping it gives them back.
#[derive(Debug)]
pub struct Booking {
    memory: Arc<Memory>,
    bytes: u64,
}

impl Booking {
    pub(super) fn empty(memory: &Arc<Memory>) -> Self {
        Self { memory: Arc::clone(memory), bytes: 0 }
    }

    /// Makes the booking `bytes` large. Returns false, and changes nothing, if that does not fit.
    #[must_use]
    pub(super) fn resize(&mut self, bytes: u64) -> bool {
        let rebook = |booked: u64| {
            (booked - self.bytes).checked_add(bytes).filter(|&total| total <= self.memory.limit)
        };
        let fits = self.memory.booked.fetch_update(Relaxed, Relaxed, rebook).is_ok();
        if fits {
            self.bytes = bytes;
        }
        fits
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl Drop for Booking {
    fn drop(&mut self) {
        self.memory.booked.fetch_sub(self.bytes, Relaxed);
    }
}

/// A size for a message, such as `1.5 GB`.
pub(crate) fn size_text(bytes: f64) -> String {
    let units = [(1e15, "PB"), (1e12, "TB"), (1e9, "GB"), (1e6, "MB")];
    match units.into_iter().find(|&(unit, _)| bytes >= unit) {
        _ if !bytes.is_finite() => "more than 1e308 bytes".to_owned(),
        _ if bytes >= 1e18 => format!("{bytes:.1e} bytes"),
        Some((unit, name)) => format!("{:.1} {name}", bytes / unit),
        None => format!("{:.0} kB", (bytes / 1e3).ceil()),
    }
}
