//! Climbs the tiers by need.
//!
//! Search starts with no table. A tier is made once the search so far, over the whole batch, has
//! cost about as much as making it will. So nobody waits much longer than twice the least possible.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::thread;
use std::time::Duration;

use super::Board;
use super::tier::{Plan, Tier, plans};
use crate::runtime::{Watch, lock};
use crate::store::Cache;
use crate::{Limit, Stopped};

/// About what one expanded node costs. Counting nodes, not time, makes runs repeatable.
pub(super) const SECONDS_PER_NODE: f64 = 5e-8;
/// A node without tables costs this many times more.
const COST_WITHOUT_TABLES: u64 = 2;
/// Below this much search, it is not worth even looking at what tables would cost.
const TRIVIAL_NODES: u64 = 30_000;

const MOMENT_SECONDS: f64 = 0.5;

pub(super) struct Ladder {
    plans: Vec<Plan>,
    cache: Option<Cache>,
    /// How many tiers have been climbed, and the highest.
    reached: Mutex<(usize, Option<Arc<Tier>>)>,
    /// Held by the one thread that is making a tier.
    climbing: Mutex<()>,
    nodes: AtomicU64,
    /// No tier is worth a look until there have been this many nodes.
    next_look: AtomicU64,
}

impl Ladder {
    pub(super) fn new(goal: &Board, cache: Option<Cache>) -> Self {
        let (reached, climbing) = (Mutex::new((0, None)), Mutex::new(()));
        Self {
            plans: plans(goal),
            cache,
            reached,
            climbing,
            nodes: 0.into(),
            next_look: TRIVIAL_NODES.into(),
        }
    }

    /// The strongest tier at hand.
    pub(super) fn tier(&self) -> Option<Arc<Tier>> {
        lock(&self.reached).1.clone()
    }

    pub(super) fn is_at_top(&self) -> bool {
        lock(&self.reached).0 == self.plans.len()
    }

    pub(super) fn record(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// The tier to use for an iteration that is expected to take `expected` nodes with the one
    /// at hand. A tier that does not fit the limits is passed over.
    pub(super) fn tier_for(
        &self,
        expected: u64,
        watch: &Watch<'_>,
    ) -> Result<Option<Arc<Tier>>, Stopped> {
        let nodes = self.nodes.load(Relaxed).saturating_add(expected);
        if nodes >= self.next_look.load(Relaxed) {
            let level = lock(&self.reached).0;
            let Some(_turn) = self.take_turn(watch)? else { return Ok(self.tier()) };
            // If another thread has just climbed, `expected` is for a tier that is gone.
            if lock(&self.reached).0 == level {
                self.climb_if_repaid(nodes, watch)?;
            }
        }
        Ok(self.tier())
    }

    fn climb_if_repaid(&self, nodes: u64, watch: &Watch<'_>) -> Result<(), Stopped> {
        let (level, lower) = lock(&self.reached).clone();
        let price = |plan: &Plan| {
            (plan.seconds(lower.as_deref(), self.cache.as_ref()) / SECONDS_PER_NODE) as u64
                / if level == 0 { COST_WITHOUT_TABLES } else { 1 }
        };
        let prices: Vec<u64> = self.plans[level..].iter().map(price).collect();
        // Only one step at a time, unless a higher tier is cheaper still because it is stored.
        let cheapest = prices.iter().enumerate().rev().min_by_key(|&(_, price)| price);
        let Some((step, &price)) = cheapest else {
            self.next_look.store(u64::MAX, Relaxed);
            return Ok(());
        };
        if nodes < price {
            self.next_look.store(price, Relaxed);
        } else if self.climb_to(level + step, watch).is_err() {
            watch.poll()?;
            self.next_look.store(self.nodes.load(Relaxed).saturating_mul(2), Relaxed);
        }
        Ok(())
    }

    /// Climbs to the strongest tier that is stored or takes only a moment to build, if one fits.
    pub(super) fn climb_cheaply(&self, watch: &Watch<'_>) -> Result<(), Stopped> {
        if let Some(_turn) = self.take_turn(watch)? {
            let (level, cache) = (lock(&self.reached).0, self.cache.as_ref());
            let is_cheap =
                |plan: &Plan| plan.is_stored(cache) || plan.seconds(None, cache) < MOMENT_SECONDS;
            let mut cheap =
                (level..self.plans.len()).rev().filter(|&index| is_cheap(&self.plans[index]));
            cheap.any(|index| self.climb_to(index, watch).is_ok());
        }
        watch.poll()
    }

    /// Makes every tier, whatever the need, and returns the names of their tables.
    pub(super) fn climb_all(&self, watch: &Watch<'_>) -> Result<Vec<String>, Stopped> {
        let _turn = self.take_turn(watch)?.ok_or_else(|| watch.stopped(Limit::Time))?;
        let level = lock(&self.reached).0;
        (level..self.plans.len()).try_for_each(|index| self.climb_to(index, watch))?;
        let names = self
            .plans
            .iter()
            .flat_map(|plan| plan.recipes(None))
            .map(|recipe| recipe.identity.clone());
        Ok(Vec::from_iter(names.collect::<BTreeSet<_>>()))
    }

    fn climb_to(&self, index: usize, watch: &Watch<'_>) -> Result<(), Stopped> {
        let tier = self.plans[index].make(self.tier().as_deref(), self.cache.as_ref(), watch)?;
        *lock(&self.reached) = (index + 1, Some(Arc::new(tier)));
        Ok(())
    }

    /// Waits for any other thread's climb, lending it this thread's core. Under a time limit it
    /// waits for a third of the time left, and then goes on with the tier at hand.
    fn take_turn(&self, watch: &Watch<'_>) -> Result<Option<MutexGuard<'_, ()>>, Stopped> {
        let (mut rest, reserve) = (None, watch.time_left().map(|left| left / 3 * 2));
        loop {
            match self.climbing.try_lock() {
                Ok(turn) => return Ok(Some(turn)),
                Err(TryLockError::Poisoned(poisoned)) => return Ok(Some(poisoned.into_inner())),
                Err(TryLockError::WouldBlock) => watch.poll()?,
            }
            if watch.time_left() < reserve {
                return Ok(None);
            }
            rest.get_or_insert_with(|| watch.crew().rest());
            thread::sleep(Duration::from_micros(500));
        }
    }
}
