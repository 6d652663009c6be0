//! The line that sums up a solution or a census, in text and on a page.

use super::words::counted;
use super::{Finding, Layers, Position, Report, Shortest, Status};

impl Report {
    /// One line that sums up a solution or a census. Other reports have none.
    pub fn headline(&self) -> Option<String> {
        match &self.finding {
            Finding::Shortest(found) => Some(self.solution_headline(found, self.position()?)),
            Finding::Layers(census) => Some(self.census_headline(census)),
            _ => None,
        }
    }

    /// The lower bound, with the name of what it counts if the puzzle's file gives one.
    pub fn bound(&self) -> Option<String> {
        self.lower_bound.as_ref().map(|bound| self.units().amount(bound))
    }

    /// What a stopped search has to show: its best solution, if it has one, and its lower bound.
    pub fn bounds(&self) -> Option<String> {
        let size = self.best.as_ref().map(|best| self.units().size(best.distance(), &best.length));
        let best = size.map(|size| format!("best solution found: {size}; ")).unwrap_or_default();
        Some(format!("{best}proved lower bound {}", self.bound()?))
    }

    /// The words for a solution that is not proved shortest, with its lower bound.
    pub fn doubt(&self) -> Option<String> {
        let bound = self.bound().filter(|_| self.status == Status::Unproved)?;
        Some(format!("not proved shortest; lower bound {bound}"))
    }

    /// `check` reads past this line, so it must know its form.
    fn solution_headline(&self, found: &Shortest, start: &Position) -> String {
        format!("{} ({})", self.solution_summary(found), start.0.caption())
    }

    /// The size of a solution, and whether it is proved.
    pub(super) fn solution_summary(&self, found: &Shortest) -> String {
        let size = self.units().size(found.distance(), &found.length);
        let standing = self.doubt().unwrap_or_else(|| "proved shortest".to_owned());
        format!("{size}, {standing}")
    }

    fn census_headline(&self, census: &Layers) -> String {
        let summary = self.census_summary(census);
        let origin = self.entry().unwrap_or_else(|| "the goals, backwards".to_owned());
        match &self.message {
            Some(_) if census.layers.is_empty() || census.is_to_goal => summary,
            None if census.is_to_goal => {
                let hardest = census.farthest.first().map(|state| format!(", such as {state}"));
                format!("{summary}{}; the start is {origin}", hardest.unwrap_or_default())
            }
            _ => format!("{summary}, from {origin}"),
        }
    }

    /// What a census found, with no state in it.
    pub(super) fn census_summary(&self, census: &Layers) -> String {
        let states = counted(census.states, "state");
        match &self.message {
            Some(cause) if census.layers.is_empty() => format!("stopped: {cause}"),
            Some(cause) if census.is_to_goal => {
                format!("stopped: {cause}; the finished layers around the goal hold {states}")
            }
            Some(cause) => format!("stopped: {cause}; the finished layers hold {states}"),
            None if census.is_to_goal => format!("{states}, {}", self.prospects(census)),
            None => format!("{states}, radius {}", self.units().amount(census.radius.unwrap_or(0))),
        }
    }

    /// The dead ends and the hardest start of a complete census towards the goals.
    fn prospects(&self, census: &Layers) -> String {
        let Some(radius) = census.radius else { return "none of which reaches a goal".to_owned() };
        let dead_ends = counted(census.dead_ends.unwrap_or(0), "dead end");
        format!("{dead_ends}, the hardest at {} to the goal", self.layer_name(radius))
    }

    /// What the layers of a census are numbered by: `distance`, `cost`, or the cost's own name.
    pub fn measure(&self) -> &str {
        match (self.units().name, &self.finding) {
            (Some(name), _) => &name.plural,
            (None, Finding::Layers(Layers { has_costs: true, .. })) => "cost",
            (None, _) => "distance",
        }
    }

    /// `distance 9`, `cost 9` or `9 pushes`.
    pub(super) fn layer_name(&self, distance: u64) -> String {
        match self.units() {
            units if units.name.is_some() => units.amount(distance),
            _ => format!("{} {distance}", self.measure()),
        }
    }
}
