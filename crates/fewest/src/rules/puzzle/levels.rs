//! The puzzle of a level, and its start.

use std::sync::Arc;

use super::{Format, Rules};
use crate::formats::language::Declarations;
use crate::formats::level::{CellForm, Declared, Editing, Kind, Level, Reach};
use crate::model::Values;
use crate::{Error, Notation};

impl Rules {
    /// The puzzle of another level, written in the form that the file declares. It has the file's
    /// own goal and all its moves.
    ///
    /// ```
    /// use fewest::Notation;
    /// use fewest::rules::Rules;
    ///
    /// let text = r#"
    ///     rules 2
    ///     level dials: list of 0..9 = "1 2"
    ///     state total: 0..100 = sum(i in 1..len(dials): dials[i])
    /// "#;
    /// let puzzle = Rules::parse(text, &[])?.with_level("4 5 6")?;
    /// assert_eq!(puzzle.state_text(&puzzle.start().unwrap()), "15");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn with_level(&self, text: &str) -> Result<Self, Error> {
        self.at_level(&self.read_level(text)?)
    }

    pub(super) fn level(&self) -> Option<&Declared> {
        self.declarations()?.level.as_deref()
    }

    pub(super) fn declared(&self) -> Result<(&Declarations, &Declared), Error> {
        let declared = self.declarations().zip(self.level());
        declared.ok_or_else(|| Error::input("the file declares no `level`"))
    }

    /// The level that it was loaded with, if the file declares levels.
    pub(crate) fn own_level(&self) -> Option<&Level> {
        self.level().map(|declared| &declared.own)
    }

    pub(crate) fn has_scrambles(&self) -> bool {
        self.level().is_some_and(|declared| matches!(declared.kind, Kind::Scramble { .. }))
    }

    pub(crate) fn read_level(&self, text: &str) -> Result<Level, Error> {
        match &self.declared()?.1.kind {
            Kind::Cells { form, .. } => form.read(text),
            Kind::Scramble { .. } => {
                let moves = self.read_scramble(text)?;
                let names = moves.iter().map(|step| self.model().labels[step.label].as_str());
                Ok(Level { text: Vec::from_iter(names).join(" "), ..Level::default() })
            }
        }
    }

    pub(crate) fn at_level(&self, level: &Level) -> Result<Self, Error> {
        let (file, Declared { kind, .. }) = self.declared()?;
        if let Kind::Cells { .. } = kind {
            let rules = Self::of_language(file.load_level(&self.model().source, level)?);
            let (description, record) = (self.description.clone(), Arc::clone(&self.record));
            return Ok(Self { description, record, ..rules });
        }
        let mut rules = self.clone();
        rules.plain.set_start(&self.start_of(level)?);
        if let Format::Language(declarations) = &mut rules.format {
            declarations.level = Some(Arc::new(Declared::new(kind.clone(), level.clone())));
        }
        Ok(rules)
    }

    /// What the file's `design` says about a level.
    pub(crate) fn editing(&self, level: &Level) -> Result<Editing, Error> {
        self.declared()?.0.editing(&self.model().source, level)
    }

    /// The puzzle with its default level played, where that is a scramble. Only a puzzle that is
    /// whole can read moves.
    pub(super) fn with_default_scramble(self) -> Result<Self, Error> {
        let Some(Declared { kind: Kind::Scramble { span, .. }, own, .. }) = self.level() else {
            return Ok(self);
        };
        self.with_level(&own.text)
            .map_err(|error| self.model().source.error(span.fault(error.to_string())))
    }

    /// Whether its levels give nothing but sizes, sets and the start.
    pub(crate) fn has_levels_for_start(&self) -> bool {
        let is_for_rules =
            |it: &Declared| matches!(it.kind, Kind::Cells { reach: Reach::Rules, .. });
        !self.level().is_some_and(is_for_rules)
    }

    /// Whether the puzzles of two levels differ at most in their starts.
    pub(crate) fn has_same_rules_for(&self, one: &Level, other: &Level) -> bool {
        one.shape == other.shape && (self.has_levels_for_start() || one.cells == other.cells)
    }

    /// The start of a level that has the same rules as this puzzle's own. No move is expanded for it.
    pub(crate) fn start_of(&self, level: &Level) -> Result<Values, Error> {
        let (file, declared) = self.declared()?;
        let pack = |stored| self.model().variables.state(stored);
        match (&declared.kind, &self.model().start) {
            (Kind::Scramble { solved, .. }, _) => {
                self.played(pack(solved), &self.read_moves(&level.text)?)
            }
            (_, Some(start)) if declared.own == *level => Ok(pack(start)),
            (Kind::Cells { .. }, _) => {
                let start = file.start(&self.model().source, level)?;
                let start = self.model().allowed_state(start.into_iter())?;
                if let Some(checks) = &declared.start_checks {
                    let raised = checks.unmet(&self.model().variables, &start.0);
                    raised.map_err(|fault| self.model().source.error(fault.clone()))?;
                }
                Ok(start)
            }
        }
    }

    /// The form of levels and the puzzle's own, if a state is nothing but a level of that shape.
    fn state_form(&self) -> Option<(&CellForm, &Level)> {
        let declared = self.level()?;
        let Kind::Cells { form, reach: Reach::State, .. } = &declared.kind else { return None };
        Some((form, &declared.own))
    }

    pub(crate) fn has_levels_as_states(&self) -> bool {
        self.state_form().is_some()
    }

    /// Where a scramble begins, if the file's levels are scrambles.
    pub(crate) fn solved(&self) -> Option<Values> {
        let Kind::Scramble { solved, .. } = &self.level()?.kind else { return None };
        Some(self.model().variables.state(solved))
    }

    /// A state as the level that starts from it, if there is one with this puzzle's rules.
    pub(super) fn state_as_level(&self, state: &Values) -> Option<String> {
        let (form, own) = self.state_form()?;
        let cells = self.numbers_of_state(state);
        form.can_hold(&own.shape, &cells).then(|| form.write(&own.shape, &cells))
    }

    /// The state that `text` gives as a level of this very puzzle, if states are written so.
    pub(super) fn level_as_state(&self, text: &str) -> Option<Values> {
        let Some((form, own)) = self.state_form() else {
            let level = self.writes_levels().then(|| self.read_level(text).ok())??;
            return self.state_written_as(&level);
        };
        let level = form.read(text).ok().filter(|level| level.shape == own.shape)?;
        let variables = &self.model().variables;
        let stored =
            level.cells.iter().zip(&variables.list).map(|(&value, it)| it.domain.stored(value));
        self.model().allowed_state(stored.collect::<Option<Vec<_>>>()?.into_iter()).ok()
    }

    /// What a headline says of a level's start, whose values may be hundreds.
    pub(crate) fn level_caption(&self) -> Option<String> {
        Some(match self.own_level()?.shape.sizes[..] {
            [height, width] => format!("level of {width}x{height}"),
            [length] => format!("level of {length}"),
            _ => "from a scrambled position".to_owned(),
        })
    }
}
