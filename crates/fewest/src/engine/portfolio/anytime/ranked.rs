//! The contestants that follow a guide: for each, ever wider beams and a best-first width search.

use super::contestant::{Attempt, Contestant, Price, Prospect, Situation};
use crate::Unsolvable;
use crate::engine::heuristics::guides::GuideKind;
use crate::engine::strategies::beam::Beam;
use crate::engine::strategies::best_first_width;
use crate::engine::strategies::forward::Forward;
use crate::engine::strategies::ranking::{Promise, Ranking, SearchResult};
use crate::outcome::Halt;
use crate::runtime::{Method, Technique};

/// What is left counts this many times as much as what is spent. It matters only where the paths of one
/// depth differ in cost.
const WEIGHT: u64 = 2;
/// A beam is sized to take its allowance, and is given up after this many times as long.
const MOST_OVERRUN: f64 = 3.0;
/// How long a beam takes is known only roughly from a much narrower one.
const MOST_WIDENING: f64 = 8.0;
/// Sorting the candidates of a wider beam would keep it from its limits for too long.
const MOST_WIDTH: usize = 1 << 19;
/// A beam may go this many layers without progress, and as many more as the root of its width over the
/// second number. So a narrow one that is lost ends soon, and a wide one crosses a plateau.
const LEAST_PATIENCE: usize = 8;
const WIDTH_FOR_PATIENCE: usize = 16;
/// A layer holds states of at least so many ranks, so that one local minimum cannot fill it. On ten hard
/// starts of five puzzles, 4 did a little better than 1 and 12.
const LEAST_RANKS: usize = 4;
/// The shares while there is no plan, beside 1 for the beams that follow the goal count. Any other guide
/// either succeeds with a narrow beam or is of little use.
const SHARE_OF_INFORMED_BEAM: f64 = 0.5;
const SHARE_OF_WIDTH_SEARCH: f64 = 0.3;

const ORDERS: [Order; 5] = [
    Order::Bounds,
    Order::Guide(GuideKind::Stated),
    Order::Guide(GuideKind::GoalCount),
    Order::Guide(GuideKind::BranchDistance),
    Order::BoundsPlusGoalCount,
];

pub(super) fn all() -> impl Iterator<Item = Box<dyn Contestant>> {
    let beams = ORDERS.map(|order| Box::new(Beams::new(order)) as Box<dyn Contestant>);
    let greedy = ORDERS.map(|order| Box::new(WidthSearch { order, is_done: false }) as _);
    beams.into_iter().chain(greedy)
}

/// What states are ranked by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    /// The admissible heuristics, with the goal count for ties.
    Bounds,
    BoundsPlusGoalCount,
    Guide(GuideKind),
}

impl Order {
    fn kind(self) -> GuideKind {
        if let Self::Guide(kind) = self { kind } else { GuideKind::GoalCount }
    }

    fn applies(self, situation: &Situation<'_>) -> bool {
        match self {
            Self::Guide(kind) => situation.engine.guides().get(kind).is_some(),
            _ => !situation.space.heuristic().components().is_empty(),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Bounds => "the derived bounds",
            Self::BoundsPlusGoalCount => "the derived bounds and the unmet goal conditions",
            Self::Guide(GuideKind::GoalCount) => "the unmet goal conditions",
            Self::Guide(GuideKind::BranchDistance) => "how far the goal's numbers are off",
            Self::Guide(GuideKind::Stated) => "the file's estimate",
        }
    }

    /// Runs a search in this order, and gives the seconds that it took.
    fn search(
        self,
        situation: &Situation<'_>,
        search: impl FnOnce(&Forward<'_>, &Ranking<'_>, Price) -> Result<SearchResult, Halt>,
    ) -> Result<(SearchResult, f64), Halt> {
        let &Situation { engine, start, space, .. } = situation;
        let no_bounds = space.heuristic().emptied();
        let space =
            if let Self::Guide(_) = self { space.with_heuristic(&no_bounds) } else { space };
        let guide = engine.guides().get(self.kind());
        let unit = if self.kind() == GuideKind::Stated { 1 } else { space.mean_weight(start) };

        let radius = space.radius().unwrap_or(0);
        let ranking = |state: &[u64], bound: u64| {
            // Inside the perimeter the bound is the distance, and nothing else is as promising.
            if bound < radius {
                return Promise { remaining: bound, tie_break: 0 };
            }
            let guess = guide.map_or(0, |guide| guide.estimate(state)).saturating_mul(unit);
            let (remaining, tie_break) = match self {
                Self::Bounds => (bound, guess),
                _ => (bound.saturating_add(guess), 0),
            };
            Promise { remaining: remaining.saturating_mul(WEIGHT), tie_break }
        };
        let price = Price::new(space, guide.map_or(0, |guide| guide.work(start)));
        let found = search(&space, &ranking, price)?;
        let seconds = price.seconds(found.work);
        Ok((found, seconds))
    }
}

struct Beams {
    order: Order,
    /// The width of the last, and the seconds that it took if it came to its end.
    width: usize,
    seconds: Option<f64>,
    /// Each looks only for a plan that is cheaper than those before.
    bound: u64,
    is_done: bool,
}

impl Beams {
    fn new(order: Order) -> Self {
        Self { order, width: 1, seconds: None, bound: u64::MAX - 1, is_done: false }
    }

    /// It always grows, since the same beam would find the same plan.
    fn next_width(&self, allowance: f64) -> usize {
        let Some(seconds) = self.seconds else { return self.width };
        let widening = (allowance / seconds).min(MOST_WIDENING);
        ((self.width as f64 * widening) as usize)
            .max(self.width + 1 + self.width / 4)
            .min(MOST_WIDTH)
    }
}

impl Contestant for Beams {
    fn prospect(&self, situation: &Situation<'_>) -> Prospect {
        let is_of_use = !self.is_done && self.order.applies(situation);
        let is_plain = self.order == Order::Guide(GuideKind::GoalCount);
        let at_first = if is_plain { 1.0 } else { SHARE_OF_INFORMED_BEAM };
        if is_of_use { Prospect::ByRecord { at_first } } else { Prospect::Nothing }
    }

    fn attempt(&mut self, situation: &Situation<'_>, allowance: f64) -> Result<Attempt, Halt> {
        let (width, bound) = (self.next_width(allowance), self.bound);
        let most_seconds = MOST_OVERRUN * allowance;
        let (found, seconds) = self.order.search(situation, |space, ranking, price| {
            let (allowance, patience) = (
                price.allowance(most_seconds),
                LEAST_PATIENCE + (width / WIDTH_FOR_PATIENCE).isqrt(),
            );
            Beam {
                width,
                most_ties: width.div_ceil(LEAST_RANKS),
                bound,
                ranking,
                allowance,
                patience,
            }
            .search(space, situation.start, situation.watch)
        })?;
        let has_ended = found.plan.is_some() || seconds < most_seconds - allowance;
        (self.width, self.seconds) = (width, has_ended.then_some(seconds));
        self.is_done = found.is_exhaustive || (has_ended && width == MOST_WIDTH);
        if let Some(plan) = &found.plan {
            self.bound = situation.engine.model.cost_of(plan).saturating_sub(1);
        }
        Ok(Attempt::Made { plan: found.plan, seconds })
    }

    fn method(&self) -> Method {
        let words = format!("a beam of width {} guided by {}", self.width, self.order.words());
        Method::only(Technique::Beam, &words)
    }
}

/// It ends with its first plan, as more time would only give the same one.
struct WidthSearch {
    order: Order,
    is_done: bool,
}

impl Contestant for WidthSearch {
    fn prospect(&self, situation: &Situation<'_>) -> Prospect {
        let is_of_use = !self.is_done && self.order.applies(situation);
        if is_of_use {
            Prospect::ByRecord { at_first: SHARE_OF_WIDTH_SEARCH }
        } else {
            Prospect::Nothing
        }
    }

    fn attempt(&mut self, situation: &Situation<'_>, seconds: f64) -> Result<Attempt, Halt> {
        let &Situation { start, watch, .. } = situation;
        let (found, seconds) = self.order.search(situation, |space, ranking, price| {
            best_first_width::search(space, ranking, start, price.allowance(seconds), watch)
        })?;
        // Every heuristic is safe, so only dead ends were left out.
        if found.is_exhaustive {
            return Err(Unsolvable::exhausted().into());
        }
        self.is_done = found.plan.is_some();
        Ok(Attempt::Made { plan: found.plan, seconds })
    }

    fn method(&self) -> Method {
        let words = format!("greedy search guided by novelty and {}", self.order.words());
        Method::only(Technique::BestFirstWidth, &words)
    }
}
