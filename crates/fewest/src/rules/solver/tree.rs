//! One iteration of IDA*, a batch of nodes at a time, in move order.
//!
//! A node carries its number in each factor, so a move is a few lookups in small tables. The moves of
//! many nodes are listed first. Each gauge then works out all their places in its table, asks for them
//! early, and strikes out the moves that go too far. Only the few that are left are really played.

use crate::Error;
use crate::cpu::with_best_instructions;
use crate::outcome::Halt;
use crate::rules::derive::Basis;
use crate::rules::derive::estimator::{Estimator, Lookup, NEVER, Survey};
use crate::rules::derive::redundant::Pruning;
use crate::rules::derive::tables::DEAD;
use crate::search::deepening::{Meter, Tree};

/// Enough for the reads of a table to overlap, and few enough to stay in the nearest cache.
const MOVES_PER_BATCH: usize = 384;
const NODES_PER_LEVEL: usize = 192;
/// Stands for a dead end in a sum of entries.
const DEAD_UNITS: u32 = 1 << 24;

/// What a depth-first search knows about the moves.
pub(super) struct MoveFacts {
    pub(super) pruning: Option<Pruning>,
    /// Whether every move is legal everywhere, so that the pruning alone lists them.
    is_free: bool,
    /// For each case.
    costs: Vec<u64>,
    most_cost: u64,
}

impl MoveFacts {
    pub(super) fn new(basis: &Basis) -> Self {
        let (cases, model) = (basis.cases(), &basis.machine.model);
        let is_free =
            !model.can_fail() && cases.iter().all(|case| case.is_exact && case.guards.is_empty());
        let costs: Vec<_> = cases.iter().map(|case| case.cost).collect();
        Self {
            pruning: Pruning::new(basis),
            is_free,
            most_cost: costs.iter().copied().max().unwrap_or(1),
            costs,
        }
    }

    /// Whether fewer than `length` moves can cost this much.
    pub(super) fn might_be_shorter(&self, cost: u64, length: usize) -> bool {
        cost.div_ceil(self.most_cost) < length as u64
    }

    #[inline(always)]
    pub(super) fn after(&self, pruning: u32, case: u32) -> Option<u32> {
        self.pruning
            .as_ref()
            .map_or(Some(Pruning::START), |automaton| automaton.after(pruning, case))
    }
}

pub(super) struct BoundedTree<'a> {
    pub(super) basis: &'a Basis,
    pub(super) moves: &'a MoveFacts,
    pub(super) estimator: &'a Estimator,
    pub(super) start: &'a [u64],
    /// No solution costs less, so only those that cost exactly this are looked for.
    pub(super) bound: u64,
    pub(super) most_moves: usize,
}

#[derive(Clone, Copy)]
struct TreeNode {
    /// Its parent's place in the level before.
    parent: u32,
    case: u32,
    pruning: u32,
    /// What it may still cost.
    left: u64,
}

/// Some nodes of one depth, in move order.
#[derive(Default)]
struct Level {
    nodes: Vec<TreeNode>,
    words: Vec<u64>,
    numbers: Vec<u16>,
    /// How many have been expanded.
    done: usize,
}

/// A move from a node, which no gauge has struck out yet.
#[derive(Clone, Copy)]
struct OpenMove {
    parent: u32,
    case: u32,
    left: u64,
}

#[derive(Default)]
pub(super) struct TreeScratch {
    levels: Vec<Level>,
    batch: MoveBatch,
}

#[derive(Default)]
struct MoveBatch {
    candidates: Vec<OpenMove>,
    places: Vec<usize>,
    units: Vec<u32>,
    survey: Survey,
    next: Vec<u64>,
    /// By how little the nearest miss was over the bound, less one.
    least_excess: u64,
}

/// One track's numbers for a level, and its moves.
struct TrackSteps<'a> {
    numbers: &'a [u16],
    columns: &'a [u16],
    next: &'a [u16],
    stride: usize,
}

impl TrackSteps<'_> {
    #[inline(always)]
    fn after(&self, parent: usize, case: u32) -> u16 {
        self.next[usize::from(self.numbers[parent]) * self.stride
            + usize::from(self.columns[case as usize])]
    }
}

impl Tree for BoundedTree<'_> {
    type Move = usize;
    /// The cases that lead to a node.
    type Piece = Vec<u32>;
    type Scratch = TreeScratch;

    fn scratch(&self) -> TreeScratch {
        TreeScratch::default()
    }

    fn split(&self, wanted: usize, meter: &mut Meter<'_>) -> Result<Vec<Vec<u32>>, Halt> {
        let mut levels = vec![self.root(&[])];
        let mut batch = MoveBatch::default();
        while let Some(last) = levels.last().filter(|last| (1..wanted).contains(&last.nodes.len()))
        {
            if let Some(goal) = self.first_goal(last) {
                return Ok(vec![path(&levels, goal)]);
            }
            levels.push(Level::default());
            self.fill(&mut levels, 0, usize::MAX, &mut batch, meter)?;
        }
        let nodes = levels[levels.len() - 1].nodes.len();
        Ok((0..nodes).map(|node| path(&levels, node)).collect())
    }

    fn explore(
        &self,
        scratch: &mut TreeScratch,
        piece: &Vec<u32>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<usize>>, Halt> {
        let TreeScratch { levels, batch } = scratch;
        levels.resize_with(levels.len().max(1), Level::default);
        levels[0] = self.root(piece);
        let mut depth = 0;
        loop {
            let level = &levels[depth];
            if level.done == 0
                && let Some(goal) = self.first_goal(level)
            {
                let cases = piece.iter().copied().chain(path(&levels[..=depth], goal));
                return Ok(Some(
                    cases.map(|case| self.basis.cases()[case as usize].rule).collect(),
                ));
            }
            if level.done == level.nodes.len() {
                let Some(shallower) = depth.checked_sub(1) else { return Ok(None) };
                depth = shallower;
                continue;
            }
            depth += 1;
            levels.resize_with(levels.len().max(depth + 1), Level::default);
            if !self.fill(&mut levels[..=depth], piece.len(), NODES_PER_LEVEL, batch, meter)? {
                return Ok(None);
            }
        }
    }
}

/// The cases that lead from the first level to a node of the last.
fn path(levels: &[Level], mut place: usize) -> Vec<u32> {
    let mut cases = Vec::new();
    for level in levels[1..].iter().rev() {
        cases.push(level.nodes[place].case);
        place = level.nodes[place].parent as usize;
    }
    cases.reverse();
    cases
}

impl BoundedTree<'_> {
    /// The level of the one node that these cases lead to.
    fn root(&self, cases: &[u32]) -> Level {
        let mut node = TreeNode { parent: 0, case: 0, pruning: Pruning::START, left: self.bound };
        let mut words = self.start.to_vec();
        for &case in cases {
            self.basis.machine.play(
                self.basis.cases()[case as usize].rule,
                &words.clone(),
                &mut words,
            );
            node.left -= self.moves.costs[case as usize];
            node.pruning = self.moves.after(node.pruning, case).unwrap_or(Pruning::START);
        }
        let mut survey = Survey::default();
        self.estimator.survey(&words, &mut survey);
        Level { nodes: vec![node], words, numbers: survey.numbers, done: 0 }
    }

    fn state<'l>(&self, level: &'l Level, place: usize) -> &'l [u64] {
        &level.words[place * self.start.len()..][..self.start.len()]
    }

    fn first_goal(&self, level: &Level) -> Option<usize> {
        let is_goal = |&place: &usize| {
            level.nodes[place].left == 0 && self.basis.machine.is_goal(self.state(level, place))
        };
        (0..level.nodes.len()).find(is_goal)
    }

    /// Replaces the last level with the children of the next nodes of the one before, until it has
    /// `wanted`. Returns whether the search should go on.
    fn fill(
        &self,
        levels: &mut [Level],
        moves_before: usize,
        wanted: usize,
        batch: &mut MoveBatch,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Halt> {
        let depth = moves_before + levels.len() - 1;
        let [earlier @ .., parents, children] = levels else { return Ok(false) };
        children.nodes.clear();
        children.words.clear();
        children.numbers.clear();
        children.done = 0;
        batch.least_excess = u64::MAX;
        let first = parents.done;
        with_best_instructions(
            #[inline(always)]
            || {
                while parents.done < parents.nodes.len() && children.nodes.len() < wanted {
                    self.list_moves(earlier.last(), parents, batch)?;
                    for sum in self.estimator.sums.iter().filter(|_| !parents.numbers.is_empty()) {
                        self.strike_out(sum, parents, batch);
                    }
                    self.play(parents, children, depth, batch);
                }
                Ok::<(), Error>(())
            },
        )?;
        if batch.least_excess < u64::from(DEAD_UNITS / 2) * self.estimator.unit {
            meter.exceed(self.bound + batch.least_excess + 1);
        }
        Ok(meter.count(parents.done - first)?)
    }

    /// Lists the moves of the next few nodes, but for those that are redundant, cost more than is
    /// left, or leave too many gaps.
    #[inline(always)]
    fn list_moves(
        &self,
        grandparents: Option<&Level>,
        parents: &mut Level,
        batch: &mut MoveBatch,
    ) -> Result<(), Error> {
        let MoveBatch { candidates, survey, next, least_excess, .. } = batch;
        candidates.clear();
        next.resize(self.start.len(), 0);
        let counts_gaps = self.estimator.neighbours.is_some();
        while parents.done < parents.nodes.len() && candidates.len() < MOVES_PER_BATCH {
            let (node, parent) = (parents.nodes[parents.done], parents.done as u32);
            let state = self.state(parents, parents.done);
            if counts_gaps {
                self.estimator.survey_stickers(state, survey);
            }
            let mut offer = |case: u32| {
                let cost = self.moves.costs[case as usize];
                let rest = if counts_gaps {
                    self.estimator.by_gaps_after(survey, case as usize)
                } else {
                    0
                };
                if cost + rest <= node.left {
                    candidates.push(OpenMove { parent, case, left: node.left - cost });
                } else {
                    *least_excess = (cost + rest - node.left - 1).min(*least_excess);
                }
            };
            match self.moves.pruning.as_ref().filter(|_| self.moves.is_free) {
                Some(pruning) if !counts_gaps && node.left >= self.moves.most_cost => {
                    let candidate = |&case: &u32| OpenMove {
                        parent,
                        case,
                        left: node.left - self.moves.costs[case as usize],
                    };
                    candidates.extend(pruning.allowed(node.pruning).iter().map(candidate));
                }
                Some(pruning) => {
                    for &case in pruning.allowed(node.pruning) {
                        offer(case);
                    }
                }
                None => {
                    let back = grandparents
                        .map_or(&[][..], |level| self.state(level, node.parent as usize));
                    self.basis.machine.successors(state, next, |taken, next| {
                        if self.moves.after(node.pruning, taken.case).is_some()
                            && !next.iter().eq(back)
                        {
                            offer(taken.case);
                        }
                    })?;
                }
            }
            parents.done += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn strike_out(&self, sum: &[Lookup], parents: &Level, batch: &mut MoveBatch) {
        batch.units.clear();
        batch.units.resize(batch.candidates.len(), 0);
        for lookup in sum {
            match lookup.tracks.len() {
                1 => self.add_entries::<1>(lookup, parents, batch),
                2 => self.add_entries::<2>(lookup, parents, batch),
                3 => self.add_entries::<3>(lookup, parents, batch),
                _ => self.add_entries::<4>(lookup, parents, batch),
            }
        }
        // Whether a move stays cannot be predicted, so this has no branch on it.
        let (candidates, mut kept) = (&mut batch.candidates[..], 0);
        let mut least_excess = batch.least_excess;
        for (place, &units) in batch.units.iter().enumerate() {
            let (candidate, estimate) = (candidates[place], u64::from(units) * self.estimator.unit);
            least_excess =
                least_excess.min(estimate.saturating_sub(candidate.left).wrapping_sub(1));
            candidates[kept] = candidate;
            kept += usize::from(estimate <= candidate.left);
        }
        batch.least_excess = least_excess;
        batch.candidates.truncate(kept);
    }

    /// Each pass asks for the memory that the next one reads.
    #[inline(always)]
    fn add_entries<const FACTORS: usize>(
        &self,
        lookup: &Lookup,
        parents: &Level,
        batch: &mut MoveBatch,
    ) {
        let (reader, width) = (lookup.table.reader(), self.estimator.tracks.len());
        let steps: [TrackSteps<'_>; FACTORS] = std::array::from_fn(|factor| {
            let track = &self.estimator.tracks[lookup.tracks[factor]];
            TrackSteps {
                numbers: &parents.numbers[lookup.tracks[factor]..],
                columns: &track.columns,
                next: &track.factor.next,
                stride: track.factor.columns,
            }
        });
        let count = batch.candidates.len();
        batch.places.resize(batch.places.len().max(count), 0);
        let (candidates, places) = (&batch.candidates[..count], &mut batch.places[..count]);
        for place in 0..count {
            let (parent, case) =
                (candidates[place].parent as usize * width, candidates[place].case);
            let mut row = 0;
            for (factor, steps) in steps[..FACTORS - 1].iter().enumerate() {
                row = reader.row_with(row, factor, steps.after(parent, case));
            }
            reader.prefetch_row(row);
            places[place] = row << u16::BITS | usize::from(steps[FACTORS - 1].after(parent, case));
        }
        for place in &mut *places {
            *place = reader.place_in(*place >> u16::BITS, *place as u16);
            reader.prefetch(*place);
        }
        for (units, &place) in batch.units.iter_mut().zip(&*places) {
            let entry = reader.entry(place);
            *units += if entry == DEAD { DEAD_UNITS } else { entry.into() };
        }
    }

    /// Adds the nodes that the candidates lead to, at `depth`.
    #[inline(always)]
    fn play(&self, parents: &Level, children: &mut Level, depth: usize, batch: &mut MoveBatch) {
        let (tracks, reads_states) = (&self.estimator.tracks, self.estimator.reads_states());
        for &OpenMove { parent, case, left } in &batch.candidates {
            if self.most_moves != usize::MAX
                && depth + left.div_ceil(self.moves.most_cost) as usize > self.most_moves
            {
                continue;
            }
            let rule = self.basis.cases()[case as usize].rule;
            self.basis.machine.play(rule, self.state(parents, parent as usize), &mut batch.next);
            let estimate = if reads_states {
                self.estimator.by_state(&batch.next, &mut batch.survey)
            } else {
                0
            };
            if estimate > left {
                batch.least_excess = batch.least_excess.min(if estimate == NEVER {
                    NEVER
                } else {
                    estimate - left - 1
                });
                continue;
            }
            let pruning = self
                .moves
                .after(parents.nodes[parent as usize].pruning, case)
                .unwrap_or(Pruning::START);
            children.nodes.push(TreeNode { parent, case, pruning, left });
            children.words.extend(batch.next.iter().copied());
            let numbers = parents.numbers.get(parent as usize * tracks.len()..).unwrap_or_default();
            children.numbers.extend(
                tracks
                    .iter()
                    .zip(numbers)
                    .map(|(track, &number)| track.step(number, case as usize)),
            );
        }
    }
}
