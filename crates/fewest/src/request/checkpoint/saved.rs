//! The entries that are on disk, behind a sparse index, so that a batch's memory stays flat.
//!
//! A file is a sorted run, as in a log-structured merge tree: a look-up reads one block, and a save
//! merges the run with the entries that have changed.

use std::cmp::Ordering;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use twox_hash::XxHash3_64;

use super::format::{self, Writer};
use super::identity::{Key, Subject};
use crate::Error;
use crate::runtime::lock;
use crate::search::deepening::Findings;

/// A block is read in microseconds, and the index of the largest file takes a megabyte.
const BLOCK_BYTES: usize = 1 << 13;

/// A start's key, and its line of the file.
pub(super) type Entry = (Key, Arc<str>);

pub(super) struct Saved {
    /// Keeping it open keeps its lock.
    file: Mutex<File>,
    blocks: Vec<Block>,
}

/// Consecutive entries.
struct Block {
    first: Key,
    offset: u64,
    bytes: u32,
    /// Another program may write into the file after its checksum was verified.
    hash: u32,
}

impl Saved {
    /// Checks and indexes a file that is about `subject`.
    pub(super) fn read(file: File, subject: Subject) -> Result<Self, Error> {
        let mut index = Indexer::default();
        format::read(&file, subject, |key, offset, entry| index.add(key, offset, entry))?;
        Ok(Self { file: file.into(), blocks: index.finish() })
    }

    /// Fills an empty file with the `earlier` entries and with `changes`, which are in order and
    /// take the place of earlier ones.
    pub(super) fn write(
        file: File,
        subject: Subject,
        earlier: Option<&Self>,
        changes: &[Entry],
    ) -> io::Result<Self> {
        let mut writer = Writer::begin(&file, subject)?;
        let mut index = Indexer::default();
        let mut put =
            |key, entry: &str| writer.write(entry).map(|offset| index.add(key, offset, entry));
        let mut changes = changes.iter().peekable();
        for text in earlier.into_iter().flat_map(Self::texts) {
            for (key, mut entry) in entries(&text?) {
                while let Some((changed, change)) = changes.next_if(|change| change.0 <= key) {
                    if *changed == key { entry = change } else { put(*changed, change)? }
                }
                put(key, entry)?;
            }
        }
        changes.try_for_each(|(key, change)| put(*key, change))?;
        writer.finish()?;
        Ok(Self { file: file.into(), blocks: index.finish() })
    }

    /// About how large the file is.
    pub(super) fn bytes(&self) -> u64 {
        self.blocks.last().map_or(0, |last| last.offset + u64::from(last.bytes))
    }

    /// What cannot be read is left to be proved again.
    pub(super) fn findings(&self, key: Key) -> Option<Findings> {
        let block =
            self.blocks[..self.blocks.partition_point(|block| block.first <= key)].last()?;
        format::findings_of(find(&self.text(block).ok()?, key)?)
    }

    fn texts(&self) -> impl Iterator<Item = io::Result<String>> {
        self.blocks.iter().map(|block| self.text(block))
    }

    /// A block that was overwritten proves nothing, and so counts as empty.
    fn text(&self, block: &Block) -> io::Result<String> {
        let mut bytes = vec![0; block.bytes as usize];
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(block.offset))?;
        match file.read_exact(&mut bytes) {
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(error),
            _ if hash(&bytes) == block.hash => Ok(String::from_utf8(bytes).unwrap_or_default()),
            _ => Ok(String::new()),
        }
    }
}

fn entries(text: &str) -> impl Iterator<Item = (Key, &str)> {
    text.split_inclusive('\n').filter_map(|entry| Some((format::key_of(entry)?, entry)))
}

/// Binary search, since a batch looks up several keys for each start.
fn find(mut text: &str, key: Key) -> Option<&str> {
    loop {
        let line_feed = text.as_bytes()[..text.len() / 2].iter().rposition(|&byte| byte == b'\n');
        let (before, rest) = text.split_at(line_feed.map_or(0, |at| at + 1));
        let (entry, after) = rest.split_once('\n')?;
        text = match key.cmp(&format::key_of(entry)?) {
            Ordering::Less => before,
            Ordering::Equal => return Some(entry),
            Ordering::Greater => after,
        };
    }
}

fn hash(bytes: &[u8]) -> u32 {
    XxHash3_64::oneshot(bytes) as u32
}

/// Cuts entries into blocks as they pass.
#[derive(Default)]
struct Indexer {
    blocks: Vec<Block>,
    /// The text of the last block, until it is closed.
    open: String,
}

impl Indexer {
    fn add(&mut self, key: Key, offset: u64, entry: &str) {
        if self.open.is_empty() {
            self.blocks.push(Block { first: key, offset, bytes: 0, hash: 0 });
        }
        self.open.push_str(entry);
        if self.open.len() >= BLOCK_BYTES {
            self.close();
        }
    }

    fn close(&mut self) {
        if let Some(last) = self.blocks.last_mut().filter(|_| !self.open.is_empty()) {
            (last.bytes, last.hash) = (self.open.len() as u32, hash(self.open.as_bytes()));
            self.open.clear();
        }
    }

    fn finish(mut self) -> Vec<Block> {
        self.close();
        self.blocks
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::fs;

    use super::super::identity::Keys;
    use super::*;
    use crate::Random;

    const SUBJECT: Subject = Subject::Batch(Keys::only(7));

    fn save(earlier: Option<&Saved>, bounds: &BTreeMap<Key, u64>, file: File) -> Saved {
        let entry =
            |(&key, &bound)| (key, format::entry(key, &Findings::at(bound)).unwrap().into());
        Saved::write(file, SUBJECT, earlier, &Vec::from_iter(bounds.iter().map(entry))).unwrap()
    }

    #[test]
    fn saves_add_up_as_in_a_map() {
        let mut random = Random::new(1, 0);
        let (mut expected, mut saved) = (BTreeMap::new(), None);
        let file = tempfile::NamedTempFile::new().unwrap();
        for round in 1..=6 {
            let changes = BTreeMap::from_iter((0..400).map(|_| (random.index(1500) as Key, round)));
            saved = Some(save(saved.as_ref(), &changes, tempfile::tempfile().unwrap()));
            expected.extend(changes);
        }
        let written = save(saved.as_ref(), &BTreeMap::new(), file.reopen().unwrap());
        let read = Saved::read(file.reopen().unwrap(), SUBJECT).unwrap();
        assert!(read.blocks.len() > 2);
        for key in 0..=1500 {
            let findings = expected.get(&key).map(|&bound| Findings::at(bound));
            assert_eq!((&written.findings(key), &read.findings(key)), (&findings, &findings));
        }
    }

    #[test]
    fn an_entry_that_is_overwritten_on_disk_is_neither_believed_nor_saved() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let saved = save(None, &BTreeMap::from([(1, 20)]), file.reopen().unwrap());
        assert_eq!(saved.findings(1), Some(Findings::at(20)));
        let text = fs::read_to_string(&file).unwrap();
        fs::write(&file, text.replace(":20", ":90")).unwrap();
        let next = save(Some(&saved), &BTreeMap::new(), tempfile::tempfile().unwrap());
        assert_eq!((saved.findings(1), next.findings(1)), (None, None));
    }
}
