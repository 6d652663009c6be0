//! A state as the level that starts from it, and back.

use super::Rules;
use crate::formats::level::{Level, Subject};
use crate::input::text::quoted;
use crate::model::Values;
use crate::{Error, Notation};

impl Rules {
    /// Whether some states differ only in what later moves cost, and are one position.
    pub(crate) fn has_unshown_variables(&self) -> bool {
        !self.unshown().is_empty()
    }

    /// The state with the variables that no level shows at their start values.
    pub(super) fn position_of(&self, state: &Values) -> Values {
        let mut position = self.fitted(state);
        if let Some(start) = &self.model().start {
            for &variable in self.unshown() {
                self.model().variables.field(variable).set(&mut position, start[variable]);
            }
        }
        Values(position)
    }

    /// Those variables, in order.
    pub(crate) fn unshown(&self) -> &[usize] {
        self.level().map_or(&[], |declared| &declared.unshown)
    }

    /// The one position that a given goal stands for, though it leaves those variables open.
    pub(super) fn goal_position(&self) -> Option<Values> {
        let ([goal], Some(start)) = (&self.model().goals[..], &self.model().start) else {
            return None;
        };
        let stored = |variable: usize| {
            goal.tested(variable).or(self.unshown().contains(&variable).then_some(start[variable]))
        };
        let stored: Vec<_> = (0..start.len()).map(stored).collect::<Option<_>>()?;
        (goal.checks.is_empty() && !goal.is_interpreted())
            .then(|| Values(self.model().variables.pack(stored)))
    }

    /// Whether the file says how to write its states as levels, or they are levels anyway.
    pub(crate) fn writes_levels(&self) -> bool {
        self.has_levels_as_states() || self.level().is_some_and(|it| it.is_written)
    }

    /// The level, on one line, that has this puzzle's rules and starts from the position of `state`.
    /// The error says why there is none.
    ///
    /// ```
    /// use fewest::Notation;
    /// use fewest::rules::Rules;
    ///
    /// let text = r#"
    ///     rules 2
    ///     level lane: grid of square { road = ".", car = "C" } = "C../"
    ///     state at: 1..width(lane) = min(x in 1..width(lane) if lane[1, x] == car: x)
    ///     written lane[y, x] = if x == at then car else road
    /// "#;
    /// let puzzle = Rules::parse(text, &[])?;
    /// assert_eq!(puzzle.to_level(&puzzle.read_state("3")?)?, "..C/");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn to_level(&self, state: &Values) -> Result<String, Error> {
        self.require_own(state)?;
        // A game would take the level with the goal that it shows.
        if self.plain.has_given_goal && self.writes_levels() && !self.has_levels_as_states() {
            return Err(Error::input("a level cannot show the goal that was given"));
        }
        let position = self.position_of(state);
        let level = self.level_starting_from(&position)?;
        // Where a state is expected, values come before a level.
        let is_other = |values| self.model().variables.assignment(&position) != values;
        if !self.has_levels_as_states() && self.read_values(&level, true).is_ok_and(is_other) {
            return Err(Error::input(format!(
                "the level that is written, {}, would be read as the values of another state",
                quoted(&level)
            )));
        }
        Ok(level)
    }

    /// The same, unless the level would lose something of the state.
    pub(crate) fn exact_level(&self, state: &Values) -> Option<String> {
        let is_position = self.writes_levels() && self.position_of(state) == *state;
        is_position.then(|| self.to_level(state).ok())?
    }

    /// `STATE in LEVEL`, or the state alone where it means the same in every level.
    pub(crate) fn state_in_level(&self, state: &Values) -> String {
        let text = self.state_text(state);
        match self.own_level().filter(|_| !self.has_scrambles()) {
            Some(level) => Subject::entry(&text, level.text()),
            None => text,
        }
    }

    /// A state's position as a level if it can be one, even where that would not show the goal.
    pub(crate) fn position_text(&self, state: &Values) -> String {
        let position = self.position_of(state);
        let level = self.writes_levels().then(|| self.level_starting_from(&position).ok());
        level.flatten().unwrap_or_else(|| self.state_in_level(&position))
    }

    /// Why not even the puzzle's own start can be written, if the file declares how to.
    pub(crate) fn flaw_in_writing(&self) -> Option<Error> {
        self.level().filter(|declared| declared.is_written)?;
        self.written(&self.start()?).err()
    }

    /// The start of a level that has this puzzle's rules because it is written for that state.
    pub(super) fn state_written_as(&self, level: &Level) -> Option<Values> {
        let (file, declared) = self.declared().ok()?;
        if !declared.is_written || level.shape != declared.own.shape {
            return None;
        }
        let (start, variables) =
            (file.start(&self.model().source, level).ok()?, &self.model().variables);
        let fits = start.len() == variables.list.len() && variables.admit(start.iter().copied());
        let state = fits.then(|| self.model().allowed_state(start.into_iter()).ok())??;
        (self.level_starting_from(&state).ok()? == level.text).then_some(state)
    }

    fn level_starting_from(&self, state: &Values) -> Result<String, Error> {
        // Each level of a pack is then a puzzle of its own, and nothing is compiled for its start.
        if self.writes_levels()
            && !self.has_levels_for_start()
            && self.start().as_ref() == Some(state)
        {
            return Ok(self.declared()?.1.own.text.clone());
        }
        self.written(state)
    }

    fn written(&self, state: &Values) -> Result<String, Error> {
        let cells = self.written_cells(state)?;
        let (form, own) =
            self.own_cells().ok_or_else(|| Error::internal("a level has no cells"))?;
        form.checked_text(own, &cells)
    }

    pub(super) fn written_cells(&self, state: &Values) -> Result<Vec<i64>, Error> {
        let (file, declared) = self.declared()?;
        if !self.writes_levels() || self.has_scrambles() {
            return Err(Error::input(
                "the file does not declare how a state is `written` as a level",
            ));
        }
        let compile = || file.writer(self.model(), &declared.own);
        let writer = declared.writer.get_or_init(compile).as_ref().map_err(Error::clone)?;
        writer.cells(self.model(), &state.0)
    }
}
