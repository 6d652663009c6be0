//! Makes a finished level of a board whose par is wanted.
//!
//! A piece is idle if, without it, the par is the same and the same solution still works. Each is taken away.

use std::collections::BTreeSet;

use super::evaluator::{Evaluator, Loaded, Par};
use super::likeness::Likeness;
use super::pack::{DesignedLevel, Difficulty, distinct_solutions};
use crate::formats::level::MemberId;
use crate::outcome::Halt;
use crate::rules::RuleMove;
use crate::{Error, Notation, Outcome, Puzzle, Solution, Solver};

/// A level with a piece fewer may have many more states, so its proof gets this many times the usual work.
const EXTRA_EFFORT: f64 = 8.0;

pub(super) struct Finished {
    pub(super) level: DesignedLevel,
    pub(super) likeness: Likeness,
    pub(super) loaded: Loaded,
}

pub(super) struct Finisher<'a, 'b> {
    pub(super) evaluator: &'a mut Evaluator<'b>,
    pub(super) par: u64,
    pub(super) terms: &'a Terms,
    /// It adds each sort of piece that it sees play a part, even on a board that it then drops.
    pub(super) useful: &'a mut BTreeSet<MemberId>,
}

/// What is asked of a level, and what its proofs may take.
pub(super) struct Terms {
    pub(super) must_be_unique: bool,
    /// The sorts of piece that must play a part.
    pub(super) members: BTreeSet<MemberId>,
    pub(super) seconds_per_proof: f64,
}

impl Finisher<'_, '_> {
    /// None if it does not meet the terms, or if it stays open whether some piece is idle.
    pub(super) fn finish(&mut self, mut loaded: Loaded) -> Result<Option<Finished>, Halt> {
        if !self.has_allowed_pieces(&loaded) || self.has_allowed_solutions(&loaded)? != Some(true) {
            return Ok(None);
        }
        loop {
            let Some(solution) = self.solve(&loaded)? else { return Ok(None) };
            let Some(rest) = self.without_idle_pieces(&loaded, &solution)? else { return Ok(None) };
            if rest.board == loaded.board {
                let likeness = Likeness::of_solved(self.evaluator.editor, &loaded, &solution);
                let level = DesignedLevel {
                    text: loaded.level.text.clone(),
                    solution,
                    difficulty: Difficulty::default(),
                };
                return Ok(Some(Finished { level, likeness, loaded }));
            }
            // It may have another first solution, to which other pieces are idle.
            loaded = rest;
        }
    }

    /// The answer that `solve` gives, which is replayed through the plain rules and reports their errors.
    pub(super) fn solve(&mut self, loaded: &Loaded) -> Result<Option<Solution<RuleMove>>, Halt> {
        let solution = self.evaluator.charged(loaded, |watch| {
            match loaded.solver.solve(&loaded.start, &watch.limits())? {
                Outcome::Unproved { .. } => Ok(None),
                outcome => outcome.proved().map(Some),
            }
        })?;
        if solution.as_ref().is_some_and(|solution| *solution.distance() != self.par) {
            return Err(Error::internal("two proofs give one level different pars").into());
        }
        Ok(solution)
    }

    fn without_idle_pieces(
        &mut self,
        loaded: &Loaded,
        solution: &Solution<RuleMove>,
    ) -> Result<Option<Loaded>, Halt> {
        let editor = self.evaluator.editor;
        let moves =
            Vec::from_iter(solution.moves().map(|step| loaded.solver.puzzle().move_text(&step)));
        let mut rest = loaded.clone();
        for piece in editor.pieces(&loaded.board) {
            let fewer = self.evaluator.load(editor.without(&piece, &rest.board));
            let is_idle =
                fewer.as_ref().map_or(Ok(Some(false)), |it| self.is_as_good(it, &moves))?;
            match (is_idle, fewer) {
                (Some(true), Some(fewer)) if self.has_allowed_pieces(&fewer) => rest = fewer,
                (Some(false), _) => drop(self.useful.insert(editor.symbols[piece.symbol].member)),
                _ => return Ok(None),
            }
        }
        Ok(Some(rest))
    }

    /// Whether a board with a piece fewer has this solution and the same par. None if that stays open.
    fn is_as_good(&mut self, fewer: &Loaded, moves: &[String]) -> Result<Option<bool>, Halt> {
        if !is_solved_by(fewer, moves) {
            return Ok(Some(false));
        }
        match self.evaluator.par(fewer, EXTRA_EFFORT * self.terms.seconds_per_proof)? {
            Par::Proved(par) if par == self.par => self.has_allowed_solutions(fewer),
            Par::Unknown => Ok(None),
            _ => Ok(Some(false)),
        }
    }

    fn has_allowed_pieces(&self, loaded: &Loaded) -> bool {
        self.terms.members.is_subset(&self.evaluator.editor.members(&loaded.board))
    }

    /// None if they are too many to count.
    fn has_allowed_solutions(&mut self, loaded: &Loaded) -> Result<Option<bool>, Halt> {
        if !self.terms.must_be_unique {
            return Ok(Some(true));
        }
        let par = self.par;
        let count = self.evaluator.charged(loaded, |watch| {
            distinct_solutions(&loaded.solver, &loaded.start, par, &watch.limits())
        })?;
        Ok(count.map(|count| count == 1))
    }
}

/// Moves go by their names, since another level numbers them differently.
fn is_solved_by(loaded: &Loaded, moves: &[String]) -> bool {
    let rules = loaded.solver.puzzle();
    let end = rules
        .read_moves(&moves.join(" "))
        .and_then(|steps| rules.played(loaded.start.clone(), &steps));
    end.is_ok_and(|end| rules.is_goal(&end))
}
