//! Best-first width search (Lipovetzky and Geffner 2017): greedy search that prefers novel states.
//!
//! A state is novel if it is the first, among those of its promise, to have some value or some pair of
//! values. That leads across the wide plateaus on which a beam is lost, as where a long walk lies
//! between one goal condition and the next. It proves no bound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::forward::Forward;
use super::ranking::{Allowance, Ranking, SearchResult};
use super::registry::{NodeInfo, StateRegistry, hash};
use super::space::{SearchSpace, Successors};
use crate::Stopped;
use crate::engine::heuristics::NEVER;
use crate::engine::heuristics::maximum::EvaluationContext;
use crate::model::Variables;
use crate::outcome::Halt;
use crate::runtime::{Booking, Ticker, Watch};

/// Pairs are left out for a move that makes more new ones than this, which take about a microsecond.
const MOST_PAIRS: usize = 512;
/// The table of what has been seen has this many bits for each unit of work, within these sizes.
const BITS_PER_WORK: u64 = 64;
const TABLE_BITS: [u64; 2] = [1 << 16, 1 << 26];
/// Reading a variable, or looking up a value or a pair, is one part in so many of a successor's work.
const LOOKUPS_PER_WORK: u64 = 40;

pub(crate) fn search(
    forward: &Forward<'_>,
    ranking: &Ranking<'_>,
    start: &[u64],
    allowance: Allowance,
    watch: &Watch<'_>,
) -> Result<SearchResult, Halt> {
    let mut states = StateRegistry::new(start.len(), watch)?;
    let mut novelty = NoveltyTable::new(forward.task().variables(), allowance.work, watch)?;
    let (mut parent, mut scratch) = (start.to_vec(), vec![0; 2 * start.len()]);
    forward.canonicalise(&mut parent);
    let (mut next_id, mut open) = (states.add_root(&parent, watch)?, BinaryHeap::new());
    let (mut successors, mut context) = (Successors::default(), EvaluationContext::default());
    let (mut work, mut ticker, mut booking) = (0, Ticker::new(watch), watch.book(0)?);
    while let Some(id) = next_id.filter(|_| work < allowance.work) {
        parent.copy_from_slice(states.state(id));
        if forward.is_goal(&parent) {
            let plan = forward.follow(start, &states.path_to(id))?;
            return Ok(SearchResult { plan: Some(plan), work, is_exhaustive: false });
        }
        let cost = states.node(id).cost;
        successors.clear();
        forward.neighbours(&parent, &mut scratch, |operator, weight, next| {
            successors.push(forward, (id, operator), cost.saturating_add(weight), next);
        });
        let Successors { list, states: nexts } = &mut successors;
        forward.estimate_successors(&parent, list, nexts, &mut context);
        states.reserve(list.len(), watch)?;
        for (successor, next) in list.iter().zip(nexts.chunks(start.len())) {
            let node = NodeInfo { cost: successor.cost, parent: id, mark: 0 };
            if successor.estimate != NEVER
                && let Some(child) = states.add_new(next, successor.hash, node)
            {
                let promise = ranking(next, successor.estimate);
                let novelty = novelty.enter(&parent, next, promise.remaining);
                open.push(Reverse((novelty, promise, successor.cost, child)));
            }
        }
        watch
            .rebook(&mut booking, (2 * size_of_val(open.as_slice())).next_power_of_two() as u64)?;
        let more = allowance.work_of(list.len()) + novelty.take_work();
        work += more;
        ticker.tick(more as usize)?;
        forward.is_slow().then(|| watch.poll()).transpose()?;
        next_id = open.pop().map(|Reverse((.., child))| child);
    }
    Ok(SearchResult { plan: None, work, is_exhaustive: next_id.is_none() })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Novelty {
    Value,
    Pair,
    None,
}

/// A bit for each hash of what has been seen. A collision only makes a state seem less novel.
struct NoveltyTable<'a> {
    variables: &'a Variables,
    bits: Vec<u64>,
    /// The variables that the move in hand has changed.
    changed: Vec<usize>,
    lookups: u64,
    _booking: Booking,
}

impl<'a> NoveltyTable<'a> {
    fn new(variables: &'a Variables, work: u64, watch: &Watch<'_>) -> Result<Self, Stopped> {
        let bits = work.saturating_mul(BITS_PER_WORK).clamp(TABLE_BITS[0], TABLE_BITS[1]);
        let words = bits.next_power_of_two() / 64;
        let _booking = watch.book(8 * words)?;
        let bits = vec![0; words as usize];
        Ok(Self { variables, bits, changed: Vec::new(), lookups: 0, _booking })
    }

    /// Only what a move has changed can be new.
    fn enter(&mut self, parent: &[u64], state: &[u64], partition: u64) -> Novelty {
        let Self { variables, bits, changed, lookups, .. } = self;
        let all = 0..variables.list.len();
        let value = |variable, state| variables.field(variable).get(state);
        changed.clear();
        changed.extend(all.clone().filter(|&one| value(one, parent) != value(one, state)));
        let partners = if changed.len() * all.len() <= MOST_PAIRS { all.clone() } else { 0..0 };
        *lookups += (all.len() + changed.len() * (1 + partners.len())) as u64;

        let atom = |variable: usize| hash(&[partition, variable as u64, value(variable, state)]);
        let mut is_new = |key: u64| {
            let (word, bit) = ((key >> 6) as usize & (bits.len() - 1), 1 << (key % 64));
            let was_set = bits[word] & bit != 0;
            bits[word] |= bit;
            !was_set
        };
        let mut novelty = Novelty::None;
        for &variable in &*changed {
            let one = atom(variable);
            if is_new(one) {
                novelty = Novelty::Value;
            }
            for other in partners.clone().filter(|&other| other != variable) {
                if is_new(one.wrapping_add(atom(other))) {
                    novelty = novelty.min(Novelty::Pair);
                }
            }
        }
        novelty
    }

    fn take_work(&mut self) -> u64 {
        let work = self.lookups / LOOKUPS_PER_WORK;
        self.lookups %= LOOKUPS_PER_WORK;
        work
    }
}
