//! One run of simulated annealing (Kirkpatrick 1983) over solvable boards, towards the hardest par that is missing.
//!
//! It finishes any board on its way whose par is wanted, once it has moved far enough from the last.

use std::collections::BTreeSet;

use super::board::Board;
use super::evaluator::{Evaluator, Loaded, Par};
use super::finishing::{Finished, Finisher, Terms};
use super::likeness::{Likeness, are_close};
use super::quota::Quota;
use super::thinning::Thinning;
use crate::formats::level::MemberId;
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::{Random, Solver};

/// The temperature, in moves, is this and this part of the par. Half or twice that part filled the ranges of Sokoban
/// and Rush Hour a little more slowly.
const LEAST_TEMPERATURE: f64 = 0.2;
const TEMPERATURE_PER_PAR: f64 = 0.04;
/// So many edits are taken whatever their par, to get away from a board that others have too.
const FREE_EDITS: usize = 8;

/// One board in so many comes from a walk back from the goal, which has at most so many moves.
const BOARDS_PER_WALK: usize = 32;
const LONGEST_WALK: u64 = 30;
/// A walk goes on for about a thousand steps, and at each may look at a move for every cell.
const SECONDS_PER_WALK_AND_CELL: f64 = 5e-5;
/// So many positions are tried as a better start.
const MOST_STARTS_TRIED: usize = 16;

/// What all annealers read during one round.
pub(super) struct Round<'a> {
    pub(super) quota: &'a Quota,
    /// The given level, and those that are finished.
    pub(super) taken: &'a [Likeness],
    pub(super) terms: Terms,
}

#[derive(Clone)]
pub(super) struct Solvable {
    pub(super) board: Board,
    pub(super) par: u64,
}

pub(super) struct Annealer<'a> {
    pub(super) evaluator: Evaluator<'a>,
    random: Random,
    pub(super) current: Option<Solvable>,
    /// The greatest par that it has met.
    pub(super) best_par: Option<u64>,
    /// How many more edits it takes whatever their par.
    pub(super) free_edits: usize,
    /// The sorts of piece that it has seen play a part.
    pub(super) useful: BTreeSet<MemberId>,
    start_choices: StartChoices,
    thinning: Thinning,
    /// The last board that it has finished, with its idle pieces.
    last: Option<Board>,
    pub(super) finished: Option<Finished>,
}

/// How often choosing another start has been tried, and has helped.
#[derive(Default)]
struct StartChoices {
    tries: u32,
    successes: u32,
    seconds: f64,
}

impl StartChoices {
    /// Its share of all the time so far grows with its rate of success.
    fn is_due(&self, all_seconds: f64) -> bool {
        const LEAST_SHARE: f64 = 0.03;
        let rate = f64::from(self.successes) / f64::from(self.tries + 1);
        self.seconds <= (LEAST_SHARE + rate) * all_seconds
    }
}

impl<'a> Annealer<'a> {
    pub(super) fn new(evaluator: Evaluator<'a>, random: Random) -> Self {
        Self {
            evaluator,
            random,
            current: None,
            best_par: None,
            free_edits: 0,
            useful: BTreeSet::new(),
            start_choices: StartChoices::default(),
            thinning: Thinning::default(),
            last: None,
            finished: None,
        }
    }

    /// Goes on from a board that another annealer may have too.
    pub(super) fn begin_at(&mut self, solvable: Solvable) {
        self.current = Some(solvable);
        self.free_edits = FREE_EDITS;
    }

    /// Works until its evaluator has taken so many seconds in all, or it has finished a level.
    pub(super) fn run(&mut self, until: f64, round: &Round<'_>) -> Result<(), Halt> {
        while self.evaluator.seconds < until && self.finished.is_none() {
            let board = self.next_board(round.quota)?;
            let Some(loaded) = self.evaluator.load(board) else { continue };
            match self.evaluator.par(&loaded, round.terms.seconds_per_proof)? {
                Par::Proved(par @ 1..) => self.consider(loaded, par, round)?,
                Par::Unknown => self.thinning.note_too_hard(),
                _ => {}
            }
        }
        Ok(())
    }

    fn next_board(&mut self, quota: &Quota) -> Result<Option<Board>, Halt> {
        let (editor, watch) = (self.evaluator.editor, Watch::start(&self.evaluator.limits));
        watch.poll()?;
        if self.random.index(if self.current.is_some() { BOARDS_PER_WALK } else { 2 }) == 0
            && editor.can_walk_back
        {
            self.evaluator.seconds += SECONDS_PER_WALK_AND_CELL * editor.example.cells.len() as f64;
            let longer = self.current.as_ref().map_or(1, |current| current.par + 1);
            let distance =
                quota.missing_par(self.random.index(usize::from(u16::MAX))).unwrap_or(longer);
            if let Some(board) =
                editor.walked_back(distance.min(LONGEST_WALK), &mut self.random, &watch)?
            {
                return Ok(Some(board));
            }
        }
        Ok(match &self.current {
            Some(current) => editor.edited(&current.board, &mut self.random),
            None => {
                let share = self.thinning.share(self.evaluator.seconds, &mut self.random);
                // Only an edit adds a piece that the given level lacks.
                let board = editor.scattered(share, &mut self.random);
                if self.random.index(4) == 0 {
                    board.and_then(|board| editor.edited(&board, &mut self.random))
                } else {
                    board
                }
            }
        })
    }

    fn consider(&mut self, loaded: Loaded, par: u64, round: &Round<'_>) -> Result<(), Halt> {
        if self.free_edits > 0 {
            self.free_edits -= 1;
            self.best_par = self.best_par.max(Some(par));
            self.current = Some(Solvable { board: loaded.board, par });
            return Ok(());
        }
        let found = self
            .better_start(&loaded, par, round)?
            .unwrap_or(Solvable { board: loaded.board, par });
        self.best_par = self.best_par.max(Some(found.par));
        if self.accepts(found.par, round.quota) {
            self.current = Some(found.clone());
        }
        if round.quota.wants(found.par) { self.finish(found, round) } else { Ok(()) }
    }

    /// The Metropolis rule, at a temperature that grows with the par.
    fn accepts(&mut self, par: u64, quota: &Quota) -> bool {
        const STEPS: u64 = 1 << 20;
        let Some(current) = &self.current else { return true };
        let loss = gap(par, quota).saturating_sub(gap(current.par, quota));
        let temperature = LEAST_TEMPERATURE + TEMPERATURE_PER_PAR * current.par as f64;
        // This is close to the exponential, whose last digits would differ between platforms.
        let chance = (0..4).fold(1.0 / (1.0 + loss as f64 / temperature / 16.0), |it, _| it * it);
        (self.random.below(STEPS) as f64) < chance * STEPS as f64
    }

    /// A board whose par has fallen by half is seldom saved by another start.
    fn may_have_better_start(&self, loaded: &Loaded, par: u64, quota: &Quota) -> bool {
        let usual =
            self.current.as_ref().map_or(0, |current| current.par.min(*quota.hardest().end()));
        par >= usual / 2
            && gap(par, quota) > 0
            && loaded.solver.puzzle().writes_levels()
            && self.start_choices.is_due(self.evaluator.seconds)
    }

    /// The same level from another of its positions: one whose par is wanted, or else one that is nearer to that. One
    /// retrograde analysis often does what many edits would.
    fn better_start(
        &mut self,
        loaded: &Loaded,
        par: u64,
        round: &Round<'_>,
    ) -> Result<Option<Solvable>, Halt> {
        if !self.may_have_better_start(loaded, par, round.quota) {
            return Ok(None);
        }
        let before = self.evaluator.seconds;
        let roll = self.evaluator.roll(loaded, round.terms.seconds_per_proof)?.unwrap_or_default();
        self.start_choices.seconds += self.evaluator.seconds - before;
        self.start_choices.tries += 1;
        let rank = |par: u64| (!round.quota.wants(par), gap(par, round.quota));
        let mut starts =
            Vec::from_iter(roll.iter().filter_map(|(state, far)| Some((state, (*far)?))));
        starts.retain(|&(_, other)| other > 0 && rank(other) < rank(par));
        self.random.shuffle(&mut starts);
        starts.sort_by_key(|&(_, par)| rank(par));
        let editor = self.evaluator.editor;
        for (state, par) in starts.into_iter().take(MOST_STARTS_TRIED) {
            let is_allowed = |board: &Board| editor.admits(board) && editor.level(board).is_some();
            if let Some(board) = editor.board_of(loaded.solver.puzzle(), state).filter(is_allowed) {
                self.start_choices.successes += 1;
                return Ok(Some(Solvable { board, par }));
            }
        }
        Ok(None)
    }

    fn finish(&mut self, Solvable { board, par }: Solvable, round: &Round<'_>) -> Result<(), Halt> {
        if self.last.as_ref().is_some_and(|last| are_close(self.evaluator.editor, last, &board)) {
            return Ok(());
        }
        let Some(loaded) = self.evaluator.load(Some(board.clone())) else { return Ok(()) };
        let mut finisher = Finisher {
            evaluator: &mut self.evaluator,
            par,
            terms: &round.terms,
            useful: &mut self.useful,
        };
        if let Some(finished) = finisher.finish(loaded)? {
            let images = finished.likeness.images();
            let is_new =
                !round.taken.iter().any(|other| images.is_like(other, self.evaluator.editor));
            self.finished = is_new.then_some(finished);
            self.last = Some(board);
        }
        Ok(())
    }
}

/// How far a par is from those of the hardest level that is missing.
pub(super) fn gap(par: u64, quota: &Quota) -> u64 {
    let hardest = quota.hardest();
    hardest.start().saturating_sub(par).max(par.saturating_sub(*hardest.end()))
}
