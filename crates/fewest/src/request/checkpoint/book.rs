//! The findings about each start, with moves numbered as they are stored.

use std::sync::Arc;

use super::format::{self, Entries, LARGEST};
use super::identity::{Key, Subject};
use crate::Error;
use crate::search::deepening::Findings;

/// Leaves room for the proofs under way to grow.
const FULL: usize = LARGEST - 10_000_000;
/// What a line has beside its findings.
const LINE_BYTES: usize = 34;

/// Gives the findings of a proof that is under way.
pub(super) type Probe = Arc<dyn Fn() -> Result<Findings, Error> + Send + Sync>;

pub(super) struct Book {
    subject: Subject,
    /// As text, because nearly all of a large batch is written again unchanged.
    entries: Entries,
    bytes: usize,
    running: Vec<(Key, Probe)>,
    /// Rises with every change.
    edition: u64,
    was_full: bool,
}

impl Book {
    pub(super) fn new(subject: Subject) -> Self {
        let entries = Entries::new();
        Self { subject, entries, bytes: 0, running: Vec::new(), edition: 0, was_full: false }
    }

    pub(super) fn read(bytes: &[u8], subject: Subject) -> Result<Self, Error> {
        let entries = format::read(bytes, subject)?;
        Ok(Self { entries, bytes: bytes.len(), ..Self::new(subject) })
    }

    pub(super) fn text(&self) -> String {
        format::write(self.subject, &self.entries)
    }

    pub(super) fn edition(&self) -> u64 {
        self.edition
    }

    pub(super) fn has_just_filled(&mut self) -> bool {
        self.bytes > FULL && !std::mem::replace(&mut self.was_full, true)
    }

    pub(super) fn findings(&self, key: Key) -> Findings {
        self.entries.get(&key).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    }

    pub(super) fn merge(&mut self, key: Key, more: Findings) {
        let known = self.findings(key);
        let mut findings = known.clone();
        findings.merge(more);
        if findings == known || (self.bytes > FULL && !self.entries.contains_key(&key)) {
            return;
        }
        let Ok(text) = serde_json::to_string(&findings) else { return };
        self.bytes += LINE_BYTES + text.len();
        self.bytes -= self.entries.insert(key, text).map_or(0, |old| LINE_BYTES + old.len());
        self.edition += 1;
    }

    pub(super) fn follow(&mut self, key: Key, probe: &Probe) {
        self.running.push((key, Arc::clone(probe)));
    }

    pub(super) fn forget(&mut self, probe: &Probe) {
        self.running.retain(|(_, known)| !Arc::ptr_eq(known, probe));
    }

    /// Enters what the proofs under way have found so far.
    pub(super) fn catch_up(&mut self) -> Result<(), Error> {
        for (key, probe) in self.running.clone() {
            self.merge(key, probe()?);
        }
        Ok(())
    }
}
