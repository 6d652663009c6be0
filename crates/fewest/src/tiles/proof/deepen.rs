//! Raises the bound until a solution appears, with the tables that the work so far has earned.

use std::sync::Arc;

use super::Problem;
use super::guide::{Guide, guide};
use super::outlook::Outlook;
use super::pieces::Iteration;
use crate::Event;
use crate::cpu::with_best_instructions;
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::tiles::Direction;
use crate::tiles::ladder::Ladder;
use crate::tiles::pattern::MOST_CELLS;
use crate::tiles::tier::Tier;

/// Which shortest solution will do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::tiles) enum Wanted {
    /// The first in move order.
    First,
    /// Any, because only its length is asked for.
    Any,
}

type Moves = Vec<Direction>;

/// About how many times fewer nodes an iteration has after a climb.
const GAIN_OF_FIRST_TIER: u64 = 50;
const GAIN_OF_NEXT_TIER: u64 = 2;
/// A smaller iteration is not worth cutting into pieces.
const SMALL_NODES: u64 = 50_000;
/// An iteration of this many nodes is worth a look at the most promising subtrees first,
const NODES_FOR_SCOUTING: u64 = 1_000_000;
/// with a beam this many times smaller.
const SCOUTING_SHARE: u64 = 30;
/// An iteration of this many nodes raises the question of whether the proof can ever end.
const NODES_FOR_FORECAST: u64 = 20_000_000;

/// The search for a shortest solution of one solvable problem.
pub(in crate::tiles) struct Deepening<'a> {
    problem: &'a Problem,
    ladder: &'a Ladder,
    wanted: Wanted,
    watch: &'a Watch<'a>,
    /// No solution is shorter than this.
    bound: u32,
    outlook: Outlook,
    has_forecast: bool,
}

impl<'a> Deepening<'a> {
    pub(in crate::tiles) fn new(
        problem: &'a Problem,
        ladder: &'a Ladder,
        wanted: Wanted,
        watch: &'a Watch<'a>,
    ) -> Self {
        Self {
            problem,
            ladder,
            wanted,
            watch,
            bound: 0,
            outlook: Outlook::default(),
            has_forecast: false,
        }
    }

    pub(in crate::tiles) fn shortest(mut self) -> Result<Moves, Halt> {
        let mut tier = self.ladder.tier_for(0, self.watch)?;
        loop {
            if let Some(moves) = self.read_off(tier.as_deref())? {
                return Ok(moves);
            }
            let mut guide = self.guide(tier.as_deref())?;
            let stronger = loop {
                let strongest = self.ladder.tier_for(self.outlook.expected(), self.watch)?;
                if strongest.as_ref().map(Arc::as_ptr) != tier.as_ref().map(Arc::as_ptr) {
                    break strongest;
                }
                self.forecast(&*guide)?;
                let found = match self.outlook.expected() {
                    ..SMALL_NODES => self.step_within(&mut *guide, 4 * SMALL_NODES)?,
                    _ => self.step(&mut *guide)?,
                };
                if let Some(moves) = found {
                    return Ok(moves);
                }
            };
            drop(guide);
            self.outlook.restart(if tier.is_some() {
                GAIN_OF_NEXT_TIER
            } else {
                GAIN_OF_FIRST_TIER
            });
            tier = stronger;
        }
    }

    /// The solution, if the tier has every board's exact distance.
    pub(in crate::tiles) fn read_off(&self, tier: Option<&Tier>) -> Result<Option<Moves>, Halt> {
        let Some(view) = tier.map(|tier| &tier.views[0]).filter(|view| view.is_exact()) else {
            return Ok(None);
        };
        let moves = with_best_instructions(
            #[inline(always)]
            || view.walk_home(&self.problem.tiles, self.problem.blank),
        );
        self.watch.count_nodes(moves.len() as u64);
        self.watch.prove(moves.len() as u64)?;
        Ok(Some(moves))
    }

    /// Measures the start with a tier, or with none, and raises the bound to that estimate.
    pub(in crate::tiles) fn guide<'t>(
        &mut self,
        tier: Option<&'t Tier>,
    ) -> Result<Box<dyn Guide + 't>, Halt>
    where
        'a: 't,
    {
        let guide = guide(self.problem, tier)?;
        self.bound = self.bound.max(guide.estimate());
        self.watch.prove(self.bound.into())?;
        Ok(guide)
    }

    /// About how many nodes the next [`step`](Self::step) takes.
    pub(in crate::tiles) fn expected(&self) -> u64 {
        self.outlook.expected()
    }

    /// Finds a solution as long as the bound, or raises the bound.
    fn step(&mut self, guide: &mut dyn Guide) -> Result<Option<Moves>, Halt> {
        self.watch.poll()?;
        let expected = self.outlook.expected();
        if self.wanted == Wanted::Any && expected >= NODES_FOR_SCOUTING {
            // A narrow beam is often enough, and all the narrow ones together cost little.
            let widest = (expected / SCOUTING_SHARE / u64::from(self.bound)).min(1 << 20) as usize;
            for width in [widest / 36, widest / 6, widest] {
                if let Some(moves) = guide.scout(self.bound, width, self.watch)? {
                    return Ok(Some(moves));
                }
            }
        }
        guide.adapt(&self.outlook, self.bound, self.watch)?;
        let iteration = guide.iterate(self.bound, expected, self.wanted, self.watch)?;
        self.conclude(iteration)
    }

    /// [`step`](Self::step), unless the iteration turns out to have more than `most` nodes. The first
    /// iteration of a large board can be endless, so a forecast is not enough.
    pub(in crate::tiles) fn step_within(
        &mut self,
        guide: &mut dyn Guide,
        most: u64,
    ) -> Result<Option<Moves>, Halt> {
        self.watch.poll()?;
        let Iteration { solution, nodes } = guide.iterate_within(self.bound, most, self.watch)?;
        if nodes > most && solution.is_none() {
            self.outlook.overran(nodes);
            return Ok(None);
        }
        self.conclude(Iteration { solution, nodes })
    }

    fn conclude(
        &mut self,
        Iteration { solution, nodes }: Iteration,
    ) -> Result<Option<Moves>, Halt> {
        self.ladder.record(nodes);
        if solution.is_none() {
            self.outlook.record(nodes);
            self.bound += 2;
            self.watch.prove(self.bound.into())?;
        }
        Ok(solution)
    }

    /// Tells the observer, once, if the proof looks out of reach. A beam's solution gives an idea
    /// of how far the bound has yet to rise.
    fn forecast(&mut self, guide: &dyn Guide) -> Result<(), Halt> {
        const MOST_EXCESS: u32 = 40;
        const MOST_BEAM_NODES: u64 = 1_000_000;
        /// About how much longer than the shortest such a beam's solution is.
        const USUAL_EXCESS: u32 = 8;
        let (cells, expected) = (self.problem.tiles.len(), self.outlook.expected());
        // Without tables, the very next iteration may never end.
        let is_due = match cells {
            ..=16 => false,
            17..=MOST_CELLS => expected >= NODES_FOR_FORECAST && self.ladder.is_at_top(),
            _ => expected >= 4 * SMALL_NODES,
        };
        if is_due && !std::mem::replace(&mut self.has_forecast, true) {
            let width =
                expected.min(MOST_BEAM_NODES) as usize / self.bound as usize / cells.div_ceil(64);
            let found = guide.scout(self.bound + MOST_EXCESS, width, self.watch)?;
            let excess = found.map_or(MOST_EXCESS, |moves| moves.len() as u32 - self.bound);
            if self
                .outlook
                .is_hopeless(excess.saturating_sub(USUAL_EXCESS), self.watch.crew().size())
            {
                self.watch.tell(Event::Hopeless);
            }
        }
        Ok(())
    }
}
