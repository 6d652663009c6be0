//! The line that sums up a solution or a census, in text and on a page.

use super::{Finding, Layers, Position, Report, Shortest, Status, counted};

impl Report {
    /// One line that sums up a solution or a census. Other reports have none.
    pub fn headline(&self) -> Option<String> {
        match &self.finding {
            Finding::Shortest(found) => Some(self.solution_headline(found, self.start.as_ref()?)),
            Finding::Layers(census) => Some(self.census_headline(census)),
            _ => None,
        }
    }

    /// The words for a solution that is not proved shortest, with its lower bound.
    pub fn doubt(&self) -> Option<String> {
        let bound = self.lower_bound.as_ref().filter(|_| self.status == Status::Unproved)?;
        Some(format!("not proved shortest; lower bound {bound}"))
    }

    /// `check` reads past this line, so it must know its form.
    fn solution_headline(&self, found: &Shortest, start: &Position) -> String {
        format!("{} ({})", self.solution_summary(found), start.caption())
    }

    /// The size of a solution, and whether it is proved.
    pub(super) fn solution_summary(&self, found: &Shortest) -> String {
        let mut size = counted(&found.length, "move");
        if let Some(cost) = &found.cost {
            size = format!("cost {cost} in {size}");
        }
        let standing = self.doubt().unwrap_or_else(|| "proved shortest".to_owned());
        format!("{size}, {standing}")
    }

    fn census_headline(&self, census: &Layers) -> String {
        let origin = self.start.as_ref().map_or("the goals, backwards".to_owned(), Position::text);
        let states = counted(census.states, "state");
        match &self.message {
            Some(cause) if census.layers.is_empty() => format!("stopped: {cause}"),
            Some(cause) if census.is_to_goal => {
                format!("stopped: {cause}; the finished layers around the goal hold {states}")
            }
            Some(cause) => {
                format!("stopped: {cause}; the finished layers hold {states}, from {origin}")
            }
            None if census.is_to_goal => format!("{states}, {}, from {origin}", census.prospects()),
            None => format!("{states}, radius {}, from {origin}", census.radius.unwrap_or(0)),
        }
    }
}

impl Layers {
    /// The dead ends and the hardest start of a complete census towards the goals.
    fn prospects(&self) -> String {
        let Some(radius) = self.radius else { return "none of which reaches a goal".to_owned() };
        let dead_ends = counted(self.dead_ends.unwrap_or(0), "dead end");
        format!("{dead_ends}, the hardest at {} {radius} to the goal", self.measure())
    }

    /// What the layers are numbered by: `distance` or `cost`.
    pub fn measure(&self) -> &'static str {
        if self.has_costs { "cost" } else { "distance" }
    }
}
