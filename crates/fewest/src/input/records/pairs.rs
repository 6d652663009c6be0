//! Files whose states alternate between a start and its goal.

use super::{Entry, Found, Record};
use crate::Error;

#[derive(Default)]
pub(super) struct Pairs {
    /// The start whose goal has not come yet.
    start: Option<Entry>,
}

impl Pairs {
    /// Replaces every two entries with one.
    pub(super) fn join(&mut self, found: &mut Found, is_last: bool) {
        for entry in std::mem::take(&mut found.entries) {
            match self.start.take() {
                Some(start) => {
                    let record = start.record.and_then(|it| Ok((it, entry.record?)));
                    match record {
                        Ok((own, goal)) => found.record(start.line, start.id, paired(own, goal)),
                        Err(error) => found.entries.push(Entry { record: Err(error), ..start }),
                    }
                }
                None => self.start = Some(entry),
            }
        }
        if let Some(Entry { line, id, record }) = self.start.take_if(|_| is_last) {
            match record {
                Ok(_) => {
                    found.record(line, id, Err(Error::input("this start has no goal below it")))
                }
                record => found.entries.push(Entry { line, id, record }),
            }
        }
    }
}

fn paired(mut start: Record, goal: Record) -> Result<Record, Error> {
    let is_bare = goal.arguments == start.arguments
        && goal.set == start.set
        && goal.after.as_deref().is_none_or(str::is_empty);
    let has_two = start.argument("goal").is_some() || start.moves.is_some() && goal.moves.is_some();
    let Some(state) = goal.start.filter(|_| is_bare && !has_two) else {
        return Err(Error::input(
            "the two records of a pair must be a start and its goal, with no other goal or settings",
        ));
    };
    start.arguments.push(("goal", state));
    Ok(Record { moves: start.moves.or(goal.moves), ..start })
}
