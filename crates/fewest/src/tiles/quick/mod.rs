//! A short solution now, with a proved lower bound, for boards too hard to prove.
//!
//! Placing the tiles line by line always gives a solution. Rounds of doubling effort then raise
//! the bound by exact search, and shorten the solution by beam search.

mod corner;
mod lines;
mod shorten;

use super::ida_star::{Problem, TileIterations};
use super::pdb::MOST_CELLS;
use super::schedule::TileSchedule;
use super::{Board, Direction};
use crate::Random;
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::search::deepening::{Deepening, Iterations, Wanted};

/// The nodes that the first round may spend on each of its two tasks. Each round has four times more.
const FIRST_EFFORT: u64 = 60_000;
/// The rounds without a time limit. They take about a second together.
const USUAL_ROUNDS: u32 = 4;
/// A beam over the whole board loses its way on larger ones.
const MOST_CELLS_FOR_WHOLE_BEAM: usize = 64;

/// A solution of a solvable board. The lower bound is left in `watch`.
pub(super) fn quick(
    board: &Board,
    goal: &Board,
    schedule: &TileSchedule,
    watch: &Watch<'_>,
) -> Result<Vec<Direction>, Halt> {
    watch.tell_method("placing line by line, shortened by beam search");
    let problem = Problem::new(board, goal);
    let mut attempt = Attempt {
        board,
        problem: &problem,
        best: lines::place_all(&problem, &mut Random::new(0, 0))?,
        watch,
    };
    match attempt.improve(schedule) {
        // A limit only ends the improving. Whether the best so far will do is for the caller to say.
        Err(halt @ (Halt::Failed(_) | Halt::Unsolvable(_))) => Err(halt),
        _ => Ok(attempt.best),
    }
}

struct Attempt<'a> {
    board: &'a Board,
    problem: &'a Problem,
    best: Vec<Direction>,
    watch: &'a Watch<'a>,
}

impl Attempt<'_> {
    fn improve(&mut self, schedule: &TileSchedule) -> Result<(), Halt> {
        let mut proof = Deepening::new(self.problem, schedule, Wanted::First, self.watch);
        let mut seconds_per_node = proof.iterations(None)?.seconds_per_node();
        let rounds = if self.watch.time_left().is_some() { u32::MAX } else { USUAL_ROUNDS };
        for round in 0..rounds {
            let effort = FIRST_EFFORT << (2 * round).min(32);
            // Easy boards end in the first round, without waiting for tables.
            let held = match round {
                0 => None,
                1..USUAL_ROUNDS => {
                    Some(schedule.upgrade_cheaply(self.watch).map(|()| schedule.held())?)
                }
                _ => Some(schedule.next_tier(
                    schedule.held(),
                    effort as f64 * seconds_per_node,
                    self.watch,
                )?),
            };
            let tier = held.as_ref().and_then(|held| held.tier());
            if let Some(moves) = proof.read_off(tier)? {
                self.best = moves;
                break;
            }
            let mut iterations = proof.iterations(tier)?;
            seconds_per_node = iterations.seconds_per_node();
            self.shorten(&iterations, round, effort / if tier.is_some() { 1 } else { 2 })?;
            self.watch.note_solution(self.best.len() as u64);
            self.watch.tell_searching(0.0);
            while !self.is_proved() && proof.expected() <= effort / 2 {
                if let Some(moves) = proof.step_within(&mut iterations, effort)? {
                    self.best = moves;
                }
            }
            if self.is_proved() {
                break;
            }
        }
        Ok(())
    }

    fn is_proved(&self) -> bool {
        self.best.len() as u64 == self.watch.lower_bound()
    }

    fn shorten(
        &mut self,
        iterations: &TileIterations<'_>,
        round: u32,
        effort: u64,
    ) -> Result<(), Halt> {
        if self.is_proved() {
            return Ok(());
        }
        if round == 0 {
            for seed in 1..8 {
                self.watch.poll()?;
                self.offer(Some(lines::place_all(self.problem, &mut Random::new(seed, 0))?));
            }
        }
        if self.problem.tiles.len() <= MOST_CELLS_FOR_WHOLE_BEAM && !self.is_proved() {
            // A beam that has gone three times the estimate will not arrive.
            let bound = (self.best.len() as u64 - 2).min(3 * iterations.estimate() + 30);
            let found = iterations.search.beam_search(bound, effort / (bound + 1), self.watch)?;
            if self.offer(found) || self.problem.tiles.len() <= MOST_CELLS {
                return Ok(());
            }
        }
        shorten::by_stretches(self.board, &mut self.best, round, effort, self.watch)
    }

    fn offer(&mut self, moves: Option<Vec<Direction>>) -> bool {
        let Some(shorter) = moves.filter(|moves| moves.len() < self.best.len()) else {
            return false;
        };
        self.best = shorter;
        true
    }
}
