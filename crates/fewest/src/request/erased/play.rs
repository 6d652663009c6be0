//! Moves from a state, and answers that are made of them.

use std::sync::Arc;

use super::{TypedState, position};
use crate::input::answer::{Attempt, read_answer};
use crate::outcome::Halt;
use crate::request::Position;
use crate::request::position::{AnyAttempt, AnyPlay};
use crate::request::presentation::{Erasable, Presentation};
use crate::request::units::Units;
use crate::rules::Level;
use crate::{Error, Hint, Limits, MoveOf, Notation, Puzzle, Verdict, check, check_legal};

impl<S: Erasable> AnyPlay for TypedState<S> {
    fn numbers(&self) -> Vec<i64> {
        self.puzzle().numbers(&self.state)
    }

    fn cells(&self, like: &Level) -> Result<Vec<i64>, Error> {
        self.puzzle().cells(&self.state, like)
    }

    fn is_goal(&self) -> Result<bool, Error> {
        self.puzzle().try_is_goal(&self.state)
    }

    fn goal(&self) -> Option<Position> {
        Some(position(&self.solver, self.puzzle().goal(&self.state)?))
    }

    fn is_written_as(&self, text: &str) -> Result<bool, Error> {
        let as_level = |_| self.puzzle().read_start(text).map(|(state, _)| state);
        Ok(self.puzzle().read_state(text).or_else(as_level)? == self.state)
    }

    fn has_argument(&self, name: &str, text: &str) -> bool {
        let puzzle = self.puzzle();
        let is_goal = |goal| puzzle.read_state(text).is_ok_and(|state| state == goal);
        (name == "goal" && puzzle.goal(&self.state).is_some_and(is_goal))
            || puzzle.has_argument(&self.state, name, text.trim())
    }

    fn legal_moves(&self) -> Result<Vec<String>, Error> {
        let puzzle = self.puzzle();
        let mut moves = Vec::new();
        puzzle.successors(&self.state, |step, _| moves.push(puzzle.move_text(&step)))?;
        Ok(moves)
    }

    fn successors(&self) -> Result<Vec<(String, Position)>, Error> {
        let puzzle = self.puzzle();
        let mut found = Vec::new();
        puzzle.successors(&self.state, |step, next| {
            found.push((puzzle.move_text(&puzzle.as_listed(&step)), position(&self.solver, next)));
        })?;
        Ok(found)
    }

    fn play(&self, text: &str) -> Result<Position, Error> {
        let puzzle = self.puzzle();
        // A move's own name is that move, even where an answer would let the position choose another.
        let attempt = match puzzle.read_moves(text) {
            Ok(moves) if moves.len() == 1 && puzzle.move_text(&moves[0]) == text => {
                Attempt::of(moves)
            }
            _ => read_answer(puzzle, &self.state, text)?,
        };
        Ok(position(&self.solver, attempt.end(puzzle, &self.state)?))
    }

    fn read_answer(self: Arc<Self>, text: &str) -> Result<Box<dyn AnyAttempt>, Error> {
        let attempt = read_answer(self.puzzle(), &self.state, text)?;
        Ok(Box::new(TypedAttempt { start: self, attempt }))
    }
}

struct TypedAttempt<S: Erasable> {
    start: Arc<TypedState<S>>,
    attempt: Attempt<MoveOf<S>>,
}

impl<S: Erasable> AnyAttempt for TypedAttempt<S> {
    fn length(&self) -> usize {
        self.attempt.length
    }

    fn note(&self) -> Option<&str> {
        self.attempt.note.as_deref()
    }

    fn rotation_back(&self) -> Option<&str> {
        self.attempt.rotation_back.as_deref()
    }

    fn move_text(&self, index: usize) -> String {
        match (self.attempt.moves.get(index), &self.attempt.flaw) {
            (Some(step), _) => self.start.puzzle().move_text(step),
            (None, flaw) => flaw.as_ref().map(|flaw| flaw.text.clone()).unwrap_or_default(),
        }
    }

    fn named(&self, number: usize) -> String {
        let step = Units::of(self.start.puzzle()).step();
        format!("{step} {number} ({})", self.move_text(number - 1))
    }

    fn check_legal(&self) -> Result<Verdict, Error> {
        let (TypedState { solver, state }, Attempt { moves, flaw, .. }) =
            (&*self.start, &self.attempt);
        Ok(match (check_legal(solver.puzzle(), state, moves)?, flaw) {
            (verdict @ Verdict::Illegal { .. }, _) | (verdict, None) => verdict,
            (_, Some(flaw)) => {
                Verdict::Illegal { at: moves.len() + 1, reason: flaw.reason.clone() }
            }
        })
    }

    fn check(&self, limits: &Limits) -> Result<Verdict, Halt> {
        if self.attempt.flaw.is_some() {
            return Ok(self.check_legal()?);
        }
        check(&*self.start.solver, &self.start.state, &self.attempt.moves, limits)?.proved()
    }

    fn after(&self, count: usize) -> Result<Position, Error> {
        let TypedState { solver, state } = &*self.start;
        let first = Attempt::of(self.attempt.moves.iter().take(count).cloned().collect());
        Ok(position(solver, first.end(solver.puzzle(), state)?))
    }

    fn end(&self) -> Result<Position, Error> {
        let TypedState { solver, state } = &*self.start;
        Ok(position(solver, self.attempt.end(solver.puzzle(), state)?))
    }

    fn advice(&self) -> Option<Hint> {
        let advice = self.start.puzzle().advice(&self.start.state, &self.attempt.moves);
        advice.filter(|_| self.attempt.flaw.is_none())
    }
}
