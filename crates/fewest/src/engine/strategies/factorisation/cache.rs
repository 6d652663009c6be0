//! Keeps the factorisers of one model, one for each inventory of pieces that a start has had.

use std::sync::{Arc, Mutex, MutexGuard};

use super::{Factoriser, MOST_WORK, Readiness};
use crate::Stopped;
use crate::engine::compile::successors::SuccessorGenerator;
use crate::engine::scope::Scope;
use crate::engine::task::TaskFamily;
use crate::runtime::{Cut, Watch, try_lock};

/// Starts with more inventories than this make it forget the oldest.
const MOST_SCOPES: usize = 4;
/// With less memory than this, a puzzle might seem to have no pieces, and that must not be kept. It is
/// enough for the layouts of all but the largest puzzles.
const BYTES_FOR_PIECES: u64 = 4 << 20;

#[derive(Default)]
pub(crate) struct Factorisers(Mutex<Known>);

#[derive(Default)]
struct Known {
    family: Option<TaskFamily>,
    /// Each with its factoriser, or else the most work with which there was none.
    scopes: Vec<(Scope, Result<Arc<Factoriser>, u64>)>,
}

impl Factorisers {
    /// The one for this start, if it has pieces. The generator has [free moves](super::has_free_moves).
    /// `earned` is the most work that may go into it, where a proof is waiting.
    pub(crate) fn get(
        &self,
        generator: &Arc<SuccessorGenerator>,
        start: &[u64],
        earned: Option<u64>,
        watch: &Watch<'_>,
    ) -> Result<Readiness<Arc<Factoriser>>, Stopped> {
        let Some(mut known) = lock_if_free(&self.0, earned.is_none(), watch)? else {
            return Ok(Readiness::NotYet);
        };
        let Known { family, scopes } = &mut *known;
        let family = match family {
            Some(family) => family,
            None if earned == Some(0) => return Ok(Readiness::NotYet),
            None if watch.memory_left() < BYTES_FOR_PIECES => return Ok(Readiness::Never),
            None => {
                let made = TaskFamily::general(Arc::clone(generator), watch);
                watch.poll()?;
                family.insert(made)
            }
        };
        let (scope, work) = (family.scope_of(start), earned.unwrap_or(MOST_WORK).min(MOST_WORK));
        match scopes.iter().find(|known| known.0 == scope).map(|known| &known.1) {
            Some(Ok(known)) => return Ok(Readiness::Ready(Arc::clone(known))),
            Some(Err(MOST_WORK)) => return Ok(Readiness::Never),
            Some(&Err(tried)) if work < MOST_WORK.min(2 * tried + 1) => {
                return Ok(Readiness::NotYet);
            }
            _ if watch.memory_left() < BYTES_FOR_PIECES => return Ok(Readiness::Never),
            _ => {}
        }
        let made =
            Factoriser::new(family.task(family.scope_of(start), start, None, watch), work, watch);
        watch.poll()?;
        let made = match made {
            Ok(Some(made)) => Ok(Arc::new(made)),
            Err(Cut::Spent) => Err(work),
            // A later start may have the memory.
            Err(Cut::NoMemory) => return Ok(Readiness::Never),
            Ok(None) if scope.layout().is_some() => return Ok(Readiness::Never),
            _ => Err(MOST_WORK),
        };
        scopes.retain(|known| known.0 != scope);
        scopes.drain(..scopes.len().saturating_sub(MOST_SCOPES - 1));
        scopes.push((scope, made.clone()));
        Ok(match made {
            Ok(made) => Readiness::Ready(made),
            Err(MOST_WORK) => Readiness::Never,
            Err(_) => Readiness::NotYet,
        })
    }

    /// It does nothing while another start is making tables.
    pub(crate) fn clear(&self) {
        if let Some(mut known) = try_lock(&self.0) {
            *known = Known::default();
        }
    }
}

/// Locks, unless another start is making tables and this one is not to wait for those.
pub(super) fn lock_if_free<'a, T>(
    mutex: &'a Mutex<T>,
    waits: bool,
    watch: &Watch<'_>,
) -> Result<Option<MutexGuard<'a, T>>, Stopped> {
    if waits { watch.lock(mutex).map(Some) } else { Ok(try_lock(mutex)) }
}
