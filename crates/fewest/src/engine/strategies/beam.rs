//! Beam search: only the most promising states of each depth go on. It proves nothing.

use foldhash::fast::FixedState;
use hashbrown::HashSet;

use super::forward::Forward;
use super::ranking::{Allowance, Promise, Ranking, SearchResult};
use super::registry::{NodeInfo, StateId, StateRegistry};
use super::space::{SearchSpace, Successor, Successors};
use crate::engine::heuristics::maximum::EvaluationContext;
use crate::outcome::Halt;
use crate::runtime::{Ticker, Watch};

/// The candidates are cut down to the width whenever they are so many times that, and this many more.
const CANDIDATES_PER_PLACE: usize = 2;
const SPARE_CANDIDATES: usize = 256;
/// Memory is booked after this many expansions.
const PARENTS_PER_PIECE: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Beam<'a> {
    pub(crate) width: usize,
    /// The most states of one rank in a layer. Less than the width leaves room for worse ranks.
    pub(crate) most_ties: usize,
    /// No path may weigh more than this.
    pub(crate) bound: u64,
    pub(crate) ranking: &'a Ranking<'a>,
    pub(crate) allowance: Allowance,
    /// It gives up half as deep again as where its best promise last improved, and this much more.
    pub(crate) patience: usize,
}

/// In the order of promise: the lightest total, the deepest, and then the one with most moves left,
/// which is the least likely to be a dead end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    total: u64,
    promise: Promise,
    /// Counting moves is slow, so it waits until the candidate has a chance.
    immobility: Option<u32>,
    /// Breaks ties by the low bits of the hash. Choosing by its top bits would crowd the table's first slots.
    lot: u32,
    hash: u64,
    parent: StateId,
    cost: u64,
    /// Where its state begins among the words.
    first: usize,
}

/// The candidates for the next layer.
#[derive(Default)]
struct Children {
    candidates: Vec<Candidate>,
    words: Vec<u64>,
    /// Once the width is reached, the total and the promise of the worst that was kept.
    cutoff: Option<(u64, Promise)>,
    has_left_out: bool,
    work: u64,
}

impl Beam<'_> {
    pub(crate) fn search(
        self,
        forward: &Forward<'_>,
        start: &[u64],
        watch: &Watch<'_>,
    ) -> Result<SearchResult, Halt> {
        let mut states = StateRegistry::new(start.len(), watch)?;
        let mut canonical = start.to_vec();
        forward.canonicalise(&mut canonical);
        let mut layer = Vec::from_iter(states.add_root(&canonical, watch)?);
        let (mut work, mut is_exhaustive) = (0, true);
        let (mut depth, mut record, mut last_depth) = (0, None, self.patience);
        while !layer.is_empty() {
            if let Some(&goal) = layer.iter().find(|&&id| forward.is_goal(states.state(id))) {
                let plan = forward.follow(start, &states.path_to(goal))?;
                return Ok(SearchResult { plan: Some(plan), work, is_exhaustive: false });
            }
            if work >= self.allowance.work || depth > last_depth {
                return Ok(SearchResult { plan: None, work, is_exhaustive: false });
            }
            let children = self.children(forward, &states, &layer, watch)?;
            (work, depth) = (work + children.work, depth + 1);
            is_exhaustive &= !children.has_left_out;
            let best = children.candidates.iter().map(|candidate| candidate.promise).min();
            if record.is_none() || best < record {
                (record, last_depth) = (best, self.patience.saturating_add(depth + depth / 2));
            }
            states.reserve(children.candidates.len(), watch)?;
            let admit = |&Candidate { cost, parent, hash, first, .. }: &Candidate| {
                let state = &children.words[first..][..start.len()];
                states.improve(state, hash, NodeInfo { cost, parent, mark: 0 }).ok()
            };
            layer = children.candidates.iter().filter_map(admit).collect();
        }
        Ok(SearchResult { plan: None, work, is_exhaustive })
    }

    /// The best successors of a layer, by rank.
    fn children(
        self,
        forward: &Forward<'_>,
        states: &StateRegistry,
        layer: &[StateId],
        watch: &Watch<'_>,
    ) -> Result<Children, Halt> {
        let (mut children, mut booking) = (Children::default(), watch.book(0)?);
        for piece in layer.chunks(PARENTS_PER_PIECE) {
            let bytes = size_of_val(&children.candidates[..]) + size_of_val(&children.words[..]);
            watch.rebook(&mut booking, 3 * bytes as u64)?;
            self.expand(forward, states, piece, &mut children, watch)?;
            if children.candidates.len() / CANDIDATES_PER_PLACE > self.width + SPARE_CANDIDATES {
                children.keep_best(self, forward, states);
            }
        }
        children.keep_best(self, forward, states);
        Ok(children)
    }

    fn expand(
        self,
        forward: &Forward<'_>,
        states: &StateRegistry,
        parents: &[StateId],
        children: &mut Children,
        watch: &Watch<'_>,
    ) -> Result<(), Halt> {
        let Children { candidates, words, cutoff, work, .. } = children;
        let (mut context, mut ticker) = (EvaluationContext::default(), Ticker::new(watch));
        let mut scratch = vec![0; 2 * forward.generator().words()];
        let mut successors = Successors::default();
        for &parent in parents {
            let (state, cost) = (states.state(parent), states.node(parent).cost);
            successors.clear();
            forward.neighbours(state, &mut scratch, |operator, weight, next| {
                let cost = cost.saturating_add(weight);
                forward.prefetch(successors.push(forward, (parent, operator), cost, next));
            });
            let Successors { list, states } = &mut successors;
            forward.estimate_successors(state, list, states, &mut context);
            for (&Successor { hash, cost, estimate, .. }, next) in
                list.iter().zip(states.chunks(state.len()))
            {
                if cost.saturating_add(estimate) > self.bound {
                    continue;
                }
                let promise = (self.ranking)(next, estimate);
                let total = cost.saturating_add(promise.remaining);
                if cutoff.is_some_and(|cutoff| (total, promise) > cutoff) {
                    continue;
                }
                let (immobility, lot, first) = (None, hash as u32, words.len());
                candidates.push(Candidate {
                    total,
                    promise,
                    immobility,
                    lot,
                    hash,
                    parent,
                    cost,
                    first,
                });
                words.extend_from_slice(next);
            }
            *work += self.allowance.work_of(list.len());
            ticker.tick(self.allowance.work_of(list.len()) as usize)?;
            forward.is_slow().then(|| watch.poll()).transpose()?;
        }
        watch.tell_searching(0.0);
        Ok(watch.poll()?)
    }
}

impl Candidate {
    fn rank(&self) -> (u64, Promise) {
        (self.total, self.promise)
    }
}

impl Children {
    /// Keeps the best that the beam has room for, among the distinct states to which no path as cheap is known.
    fn keep_best(&mut self, beam: Beam<'_>, forward: &Forward<'_>, states: &StateRegistry) {
        let (words, generator) = (std::mem::take(&mut self.words), forward.generator());
        let state_of = |candidate: &Candidate| &words[candidate.first..][..generator.words()];
        let mut seen = HashSet::with_hasher(FixedState::default());
        let mut is_new = |candidate: &Candidate| {
            let is_as_cheap = |id| states.node(id).cost <= candidate.cost;
            seen.insert(candidate.hash)
                && !states.find(state_of(candidate), candidate.hash).is_some_and(is_as_cheap)
        };
        self.candidates.sort_unstable_by_key(|candidate| (candidate.rank(), candidate.parent));
        let mut kept = Vec::new();
        for ties in self.candidates.chunk_by(|one, other| one.rank() == other.rank()) {
            let before = kept.len();
            kept.extend(ties.iter().copied().filter(&mut is_new));
            let room = beam.most_ties.min(beam.width - before);
            if kept.len() - before <= room {
                continue;
            }
            if room > 0 {
                for tied in &mut kept[before..] {
                    let immobility = || u32::MAX - generator.moves.mobility(state_of(tied));
                    tied.immobility = Some(tied.immobility.unwrap_or_else(immobility));
                }
                kept[before..].select_nth_unstable(room);
            }
            kept.truncate(before + room);
            self.has_left_out = true;
            if kept.len() == beam.width {
                self.cutoff = kept.last().map(Candidate::rank);
                break;
            }
        }
        for candidate in &mut kept {
            let state = state_of(candidate);
            candidate.first = self.words.len();
            self.words.extend_from_slice(state);
        }
        self.candidates = kept;
    }
}
