//! Chooses among starts that can all be listed.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::spread::EvenOrder;
use super::{Distances, Generator, Made};
use crate::outcome::Halt;
use crate::runtime::Booking;
use crate::search::starts::Listing;
use crate::{Error, Puzzle, Random, StartSource, StateOf};

/// Listing is given up beyond this many states, or beyond a multiple of the starts asked for.
const STATES_WORTH_LISTING: u64 = 1_000_000;
const STATES_LISTED_PER_START: u64 = 8;
/// Each distance of a range takes a search of its own, unless the whole space can be listed.
const MOST_DISTANCES_LISTED: u64 = 64;
/// Telling whether a start is excluded may mean writing it as a level, which takes microseconds.
const PICKS_PER_POLL: usize = 256;
/// For its place in a list that may have just doubled, its allocation, and its place in the queue.
const BYTES_PER_LAYER: u64 = 80;

/// Starts with their distances, from which one is taken in each pass.
pub(super) type Layer<State> = Vec<(State, u64)>;

impl<S: StartSource> Generator<'_, S> {
    pub(super) fn most(&self) -> u64 {
        STATES_WORTH_LISTING.max(STATES_LISTED_PER_START * self.sample.number as u64)
    }

    pub(super) fn start_bytes(&self) -> u64 {
        (size_of::<Made<S>>() + self.solver.puzzle().heap_bytes(self.like)) as u64
    }

    pub(super) fn list(
        &self,
        distance: Option<u64>,
        most: u64,
    ) -> Result<Listing<StateOf<S>>, Halt> {
        self.solver.list_starts(self.like, distance, most, self.limits)?.proved()
    }

    /// The starts at each distance of the range that has any, nearest first.
    pub(super) fn layers_within(
        &self,
        mut all: Layer<StateOf<S>>,
        range: &RangeInclusive<u64>,
        booking: &mut Booking,
    ) -> Result<Vec<Layer<StateOf<S>>>, Halt> {
        all.retain(|(_, distance)| range.contains(distance));
        // The list keeps its room while it is copied, first by the sort and then into the layers.
        let bytes =
            (all.capacity() * size_of::<Made<S>>()) as u64 + all.len() as u64 * self.start_bytes();
        self.watch.rebook(booking, bytes)?;
        all.sort_by_key(|&(_, distance)| distance);
        let mut layers = Vec::new();
        while let Some(&(_, last)) = all.last() {
            self.watch.rebook(booking, bytes + (layers.len() as u64 + 1) * BYTES_PER_LAYER)?;
            layers.push(all.split_off(all.partition_point(|&(_, distance)| distance < last)));
        }
        layers.reverse();
        Ok(layers)
    }

    /// A layer for each of the first distances of a range, as long as all can be listed.
    pub(super) fn list_nearest(
        &self,
        range: &RangeInclusive<u64>,
        booking: &mut Booking,
    ) -> Result<Vec<Layer<StateOf<S>>>, Halt> {
        let (mut layers, mut starts) = (Vec::new(), 0);
        if range.end() - range.start() >= MOST_DISTANCES_LISTED {
            return Ok(layers);
        }
        for distance in range.clone() {
            let listed = self.list(Some(distance), self.most())?;
            let fits = |layer: &Layer<_>| starts + layer.len() as u64 <= self.most();
            let Some(layer) = listed.filter(fits) else { break };
            starts += layer.len() as u64;
            self.watch.rebook(booking, 2 * starts * self.start_bytes())?;
            layers.push(layer);
        }
        Ok(layers)
    }

    /// Takes a start from each layer in each pass. They hold all starts at these `distances`.
    pub(super) fn choose(
        &self,
        mut layers: Vec<Layer<StateOf<S>>>,
        distances: Option<Distances>,
        made: &mut Vec<Made<S>>,
    ) -> Result<(), Halt> {
        let listed = layers.iter().map(Vec::len).sum();
        // A listing's order is fixed by the move order, and owes nothing to hashes or threads.
        let random = &mut Random::new(self.sample.seed, 0);
        let order = EvenOrder::up_to(layers.len().saturating_sub(1) as u64, random);
        let mut queue =
            VecDeque::from_iter((0..layers.len() as u64).filter_map(|it| order.get(it)));
        while made.len() < self.sample.number
            && let Some(index) = queue.pop_front()
        {
            if let Some(start) = self.pick(&mut layers[index as usize], random)? {
                made.push(start);
                queue.push_back(index);
            }
        }
        Ok(self.require_enough(made.len() as u64, distances, made.len() < listed)?)
    }

    /// Removes a random start that is not excluded, and any excluded ones that it meets first.
    pub(super) fn pick(
        &self,
        layer: &mut Layer<StateOf<S>>,
        random: &mut Random,
    ) -> Result<Option<Made<S>>, Halt> {
        while !layer.is_empty() {
            let (start, distance) = layer.swap_remove(random.index(layer.len()));
            if layer.len() % PICKS_PER_POLL == PICKS_PER_POLL - 1 {
                self.watch.poll()?;
            }
            if !(self.is_excluded)(&start) {
                return Ok(Some((start, Some(distance))));
            }
        }
        Ok(None)
    }

    pub(super) fn require_enough(
        &self,
        count: u64,
        distances: Option<Distances>,
        has_excluded: bool,
    ) -> Result<(), Error> {
        let number = self.sample.number;
        if count >= number as u64 {
            return Ok(());
        }
        let noun = if count > 1 { "starts" } else { "start" };
        let kind = distances.map_or(format!("solvable {noun}"), |distances| {
            format!("{noun} at distance {distances}")
        });
        let scope = self.solver.scope_of_starts(self.like);
        let scope = scope.map(|scope| format!(" among {scope}")).unwrap_or_default();
        let scope = scope + if has_excluded { " apart from those excluded" } else { "" };
        Err(Error::input(match count {
            0 => format!("there is no {kind}{scope}"),
            1 => format!("there is only 1 {kind}{scope}, fewer than the {number} asked for"),
            _ => format!("there are only {count} {kind}{scope}, fewer than the {number} asked for"),
        }))
    }
}
