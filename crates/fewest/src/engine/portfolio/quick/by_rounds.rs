//! A quick search of fixed effort: the anytime search and tries at a proof take ever longer turns.

use crate::Limit;
use crate::engine::portfolio::{Anytime, Portfolio};
use crate::engine::strategies::Plan;
use crate::outcome::Halt;

/// What the anytime search gets in the first round.
const SECONDS_OF_FIRST_ROUND: f64 = 0.02;
const GROWTH: f64 = 3.0;
/// A try at a proof gets this part of the next round's time, and takes a few times as long with all that
/// it derives.
const SHARE_OF_PROOF: f64 = 0.3;

/// These take a second or two together. There are more while there is no solution.
const USUAL_ROUNDS: i32 = 4;
const MOST_ROUNDS: i32 = 5;

impl Portfolio<'_> {
    /// Gives the solution if a try at a proof has found it.
    pub(super) fn share_by_rounds(self, anytime: &mut Anytime<'_>) -> Result<Option<Plan>, Halt> {
        let mut lack_of_memory = None;
        for round in 0..MOST_ROUNDS {
            let seconds = SECONDS_OF_FIRST_ROUND * GROWTH.powi(round);
            if round > 0 && !anytime.is_proof_hopeless() {
                let portfolio = Self { upper_bound: anytime.upper_bound(), ..self };
                match portfolio.try_proof(SHARE_OF_PROOF * seconds) {
                    Ok(None) => {}
                    Err(halt) if halt.is(Limit::Memory) => lack_of_memory = Some(halt),
                    ended => return ended,
                }
            }
            self.run_anytime(anytime, seconds)?;
            let is_allowed =
                anytime.upper_bound().is_some_and(|cost| cost <= self.watch.max_moves());
            let is_enough = round + 1 >= USUAL_ROUNDS || anytime.is_proof_hopeless();
            if anytime.meets_bound(self.watch) || (is_allowed && is_enough) {
                break;
            }
        }
        lack_of_memory.map_or(Ok(None), Err)
    }

    fn try_proof(self, seconds: f64) -> Result<Option<Plan>, Halt> {
        self.blind_within(seconds)?
            .map_or_else(|| self.informed_within(seconds), |plan| Ok(Some(plan)))
    }
}
