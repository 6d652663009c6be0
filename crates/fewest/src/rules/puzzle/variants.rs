//! What a user may change about a loaded puzzle: its goal, its moves, and where it starts.

use std::collections::{BTreeMap, BTreeSet};

use super::Rules;
use crate::formats::powers::{Metric, Turn, turns};
use crate::formats::spelling::unknown_move;
use crate::formats::values::names_value;
use crate::input::text::quoted;
use crate::model::{BackwardRules, RuleMove, Values};
use crate::{Argument, Error, Hint, Notation, Place, Puzzle};

impl Rules {
    /// The same puzzle with this state as its goal. A `?` stands for any value. The goal may also be
    /// a scramble, if the puzzle is a twisty one or its levels are scrambles. With the notation of cubes
    /// it may be facelets, or a stage such as `cross`.
    pub fn with_goal(mut self, text: &str) -> Result<Self, Error> {
        self.description.goal = Some(text.to_owned());
        if let Some([first, others @ ..]) = self.read_cube_goal(text).transpose()?.as_deref() {
            self.plain.set_goals(first, others);
            return Ok(self);
        }
        let Some(twisty) = self.twisty().cloned() else {
            self.plain.set_goal(&self.read_goal(text)?, None);
            return Ok(self);
        };
        match (self.read_state(text), self.read_values(text, true)) {
            (Ok(state), _) => {
                let goal = self.model().variables.assignment(&state);
                self.plain.set_goal(&twisty.without_ignored(goal.clone()), Some(&goal));
            }
            (_, Ok(goal)) if goal.contains(&None) => {
                // An orientation that is tested might now belong to a piece whose own is ignored. And
                // the states that match the goal are not all positions, so none may be counted from.
                self.plain.set_goal(&twisty.without_ignored(goal), None);
                self.backward = BackwardRules::default();
            }
            (Err(error), _) => return Err(error),
        }
        Ok(self)
    }

    /// The stored values of a goal, with none for any value.
    fn read_goal(&self, text: &str) -> Result<Vec<Option<u64>>, Error> {
        if let Some(flaw) = self.community().and_then(|it| it.flaw_as_goal(text))
            && self.read_values(text, true).is_err()
            && self.read_level(text).is_ok()
        {
            return Err(flaw);
        }
        match (self.read_goal_of_level(text), self.read_values(text, true)) {
            (Some(goal), _) => Ok(goal),
            (None, Err(_)) if self.is_scramble(text) => {
                Ok(self.model().variables.assignment(&self.scrambled_goal(text)?))
            }
            (None, Err(error)) => Err(self.foreign_goal(text).unwrap_or(error)),
            (None, values) => values,
        }
    }

    /// Where the file takes any orientation as solved, a scramble stands for as many goal states,
    /// and nothing tells which those are.
    fn scrambled_goal(&self, moves: &str) -> Result<Values, Error> {
        let state = self.scrambled(moves)?;
        if !self.model().goals.is_empty() && self.model().only_goal().is_none() {
            return Err(Error::input(
                "this puzzle has several solved states, so a scramble does not name one goal; give a state",
            ));
        }
        Ok(state)
    }

    /// Whether the puzzle's levels are scrambles, and a text begins as one.
    pub(crate) fn is_scramble(&self, text: &str) -> bool {
        let first = text.split_whitespace().next();
        if let Some(cube) = &self.cube {
            let is_state =
                |word: &str| word.starts_with('?') || names_value(&self.model().variables, word);
            return first.is_some_and(|word| !is_state(word)) && !cube.is_like_facelets(text);
        }
        self.has_scrambles()
            && first.is_some_and(|word| self.read_moves(word).is_ok_and(|moves| !moves.is_empty()))
    }

    /// The state that these moves lead to. A twisty puzzle, or one whose levels are scrambles, begins
    /// at its solved position whatever the goal is. Any other begins at its goal, which must be one state.
    ///
    /// A twisty puzzle's scramble may use rotations, and the moves that
    /// [`with_moves`](Self::with_moves) left out. Any other puzzle must be scrambled before that.
    pub fn scrambled(&self, moves: &str) -> Result<Values, Error> {
        if let Some(twisty) = self.twisty() {
            self.refuse_list_of_scrambles(moves)?;
            return twisty.scrambled(self.model(), &twisty.read_turns(moves)?);
        }
        let goal =
            self.solved().or_else(|| self.model().only_goal()).or_else(|| self.goal_position());
        let goal = goal.ok_or_else(|| {
            Error::input("a scramble begins at the goal, which is not known to be one state")
                .with_hint(Hint::new("give {} STATE", [Argument::Goal]))
        })?;
        self.played(goal, &self.read_scramble(moves)?)
    }

    pub(in crate::rules) fn played(
        &self,
        mut state: Values,
        moves: &[RuleMove],
    ) -> Result<Values, Error> {
        for (step, number) in moves.iter().zip(1..) {
            self.play(&mut state, step).map_err(|reason| {
                let name = quoted(&self.move_text(step));
                Error::input(format!("{name} is illegal here: {reason}")).at(Place::Move(number))
            })?;
        }
        Ok(state)
    }

    /// The same puzzle with fewer moves: those named in `only`, or all if it is empty.
    ///
    /// A name without parameters stands for the move with any. In a twisty puzzle a name brings its
    /// powers, as far as `metric` counts them as one move. So it does where levels are scrambles and
    /// each move is a turn with its powers; other puzzles take only the default metric.
    pub fn with_moves(mut self, only: &[&str], metric: Metric) -> Result<Self, Error> {
        if only.is_empty() && metric == Metric::default() && self.twisty().is_none() {
            return Ok(self);
        }
        let chosen = self.chosen_labels(only, metric)?;
        self.backward.retain(|rule| chosen.contains(&rule.label));
        self.plain
            .retain(|label| chosen.contains(&label), "it is not among the moves that were chosen");
        Ok(self)
    }

    /// Whether it has another goal than its file, or fewer moves.
    pub(crate) fn is_variant(&self) -> bool {
        self.plain.has_given_goal || !self.plain.excluded.is_empty()
    }

    fn chosen_labels(&self, only: &[&str], metric: Metric) -> Result<BTreeSet<usize>, Error> {
        if let Some(twisty) = self.twisty() {
            return twisty.chosen_moves(only, metric);
        }
        match self.has_scrambles().then(|| turns(self.model(), &self.spelling)).flatten() {
            Some(turns) => self.chosen_turns(&turns, only, metric),
            None if metric == Metric::default() => self.labels_named(only),
            None => Err(Error::usage(Hint::new(
                "{} needs a twisty puzzle from a .tws, .def or KPuzzle file, or one whose levels are scrambles of turns",
                [Argument::Metric],
            ))),
        }
    }

    /// The powers of the turns named in `only`, or of every turn if it is empty.
    fn chosen_turns(
        &self,
        turns: &BTreeMap<usize, Turn<'_>>,
        only: &[&str],
        metric: Metric,
    ) -> Result<BTreeSet<usize>, Error> {
        let mut generators: Vec<&Turn<'_>> = Vec::new();
        if only.is_empty() {
            generators.extend(turns.values().filter(|turn| turn.power == 1));
        }
        for &name in only {
            let labels = self.labels_named(&[name])?;
            let named = labels.iter().filter_map(|label| turns.get(label));
            generators.extend(named.min_by_key(|turn| turn.power));
        }
        let is_chosen = |turn: &Turn<'_>| {
            let mut own = generators.iter().filter(|generator| generator.name == turn.name);
            own.any(|generator| metric.brings(generator.power, turn.power, turn.order))
        };
        Ok(turns.iter().filter(|(_, turn)| is_chosen(turn)).map(|(&label, _)| label).collect())
    }

    /// Whether release 0.2, whose checkpoints are still read, kept other moves for this choice. Of
    /// the turns of a `.rules` file it kept only those that were named, and in a twisty file a power
    /// that was spelled out was a quarter turn.
    pub(crate) fn differs_from_former_choice(&self, only: &[&str], metric: Metric) -> bool {
        if let Some(twisty) = self.twisty() {
            return only.is_empty() && metric == Metric::Quarter && twisty.spells_out_a_power();
        }
        let differs = || {
            let turns = (!only.is_empty() && self.has_scrambles())
                .then(|| turns(self.model(), &self.spelling))??;
            let is_basic = |turn: &Turn<'_>| metric.brings(1, turn.power, turn.order);
            let mut former = self.labels_named(only).ok()?;
            former.retain(|label| turns.get(label).is_some_and(is_basic));
            Some(former != self.chosen_turns(&turns, only, metric).ok()?)
        };
        differs() == Some(true)
    }

    fn labels_named(&self, names: &[&str]) -> Result<BTreeSet<usize>, Error> {
        let labels = &self.model().labels;
        let families = || (0..labels.len()).map(|label| self.spelling.family(labels, label));
        let mut chosen = BTreeSet::new();
        for &name in names {
            let members = families().zip(0..).filter(|&(family, _)| family == name);
            let mut found: Vec<_> = members.map(|(_, label)| label).collect();
            // A wide turn is read as the face turn opposite, but does not name it.
            let is_own = self.cube.is_none() || !name.contains(char::is_lowercase);
            if is_own && let Ok([RuleMove { label, choice: 0 }]) = self.read_moves(name).as_deref()
            {
                found.push(*label);
            }
            if found.is_empty() {
                return Err(unknown_move(
                    name,
                    families().chain(labels.iter().map(String::as_str)),
                ));
            }
            chosen.extend(found);
        }
        Ok(chosen)
    }
}
