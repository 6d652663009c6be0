//! One question about the towers, reduced to the discs that must move.

use num_bigint::BigUint;

use super::itinerary::Itinerary;
use super::packed::PackedTowers;
use super::transfer::Transfer;
use super::{DiscMove, Hanoi, Towers, Variant, three_pegs};
use crate::{Error, Solution};

/// A start and its goal, less the largest discs that are already home and so need never move.
pub(super) struct Task<'a> {
    start: &'a Towers,
    variant: Variant,
    /// Each disc's peg at the start and in the goal.
    pub(super) from: Vec<u8>,
    to: Vec<u8>,
}

impl<'a> Task<'a> {
    pub(super) fn new(puzzle: &Hanoi, start: &'a Towers) -> Result<Self, Error> {
        let mut from = start.places();
        let mut to = puzzle.goal_for(start)?.places();
        while !from.is_empty() && from.last() == to.last() {
            from.pop();
            to.pop();
        }
        Ok(Self { start, variant: puzzle.variant, from, to })
    }

    /// The task as the move of one whole tower, if it is that.
    fn as_transfer(&self) -> Option<Transfer> {
        let only_peg = |places: &[u8]| {
            places.first().copied().filter(|first| places.iter().all(|peg| peg == first))
        };
        Some(Transfer::tower(
            self.from.len(),
            only_peg(&self.from)?,
            only_peg(&self.to)?,
            self.start.pegs(),
        ))
    }

    pub(super) fn solution(&self, transfers: Vec<Transfer>) -> Solution<DiscMove> {
        Itinerary { variant: self.variant, start: self.start.clone(), transfers }.into_solution()
    }

    /// The task for search, and its start, if a state fits a word.
    pub(super) fn packed(&self) -> Option<(PackedTowers, u64)> {
        let packed = PackedTowers::new(
            self.to.iter().map(|peg| 1 << peg).collect(),
            self.start.pegs(),
            self.variant,
        )?;
        let start = packed.pack(&self.from);
        Some((packed, start))
    }

    /// Shortest solutions that need no search. On three pegs they are all that there are.
    pub(super) fn closed_forms(&self) -> Vec<Solution<DiscMove>> {
        self.shortest_routes().into_iter().map(|route| self.solution(route)).collect()
    }

    /// The transfers of the solver's answer, unless that comes from a search.
    pub(super) fn recursion(&self) -> Option<Vec<Transfer>> {
        self.shortest_routes().into_iter().next().or_else(|| self.frame_stewart())
    }

    /// The route of one whole tower by classic moves, which on five or more pegs is only conjectured
    /// to be shortest.
    pub(super) fn frame_stewart(&self) -> Option<Vec<Transfer>> {
        self.as_transfer()
            .filter(|_| self.variant == Variant::Classic)
            .map(|transfer| vec![transfer])
    }

    fn shortest_routes(&self) -> Vec<Vec<Transfer>> {
        let routes = match (self.start.pegs(), self.variant, self.as_transfer()) {
            _ if self.from.is_empty() => return vec![Vec::new()],
            // On four pegs, Bousch proved the Frame-Stewart solution shortest.
            (3, _, Some(transfer)) | (4, Variant::Classic, Some(transfer)) => {
                return vec![vec![transfer]];
            }
            (3, Variant::Classic, _) => three_pegs::routes(&self.from, &self.to),
            _ => return Vec::new(),
        };
        let lengths = routes.each_ref().map(|route| {
            route.iter().map(|transfer| transfer.length(self.variant)).sum::<BigUint>()
        });
        routes
            .into_iter()
            .zip(&lengths)
            .filter(|(_, length)| Some(*length) == lengths.iter().min())
            .map(|(route, _)| route)
            .collect()
    }
}
