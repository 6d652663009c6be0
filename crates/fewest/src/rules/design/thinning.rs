//! How many of the given level's pieces a random first board has.
//!
//! It has all of them at first, so that new levels are like the given one. But with fewer, a board is more often solvable
//! and its proof is shorter.

use crate::Random;

/// One step keeps this share of the pieces.
const SHARE_PER_STEP: f64 = 0.7;
const MOST_STEPS: usize = 9;
/// One more step is allowed after each so many seconds without a solvable board.
const SECONDS_PER_STEP: f64 = 0.05;

#[derive(Default)]
pub(super) struct Thinning {
    least_steps: usize,
    last_steps: usize,
}

impl Thinning {
    pub(super) fn share(&mut self, seconds: f64, random: &mut Random) -> f64 {
        let most_steps =
            ((seconds / SECONDS_PER_STEP) as usize).clamp(self.least_steps, MOST_STEPS);
        self.last_steps = self.least_steps + random.index(most_steps - self.least_steps + 1);
        (0..self.last_steps).map(|_| SHARE_PER_STEP).product()
    }

    /// The last board's proof was given up, so the next ones are smaller. Some choice of sizes always remains.
    pub(super) fn note_too_hard(&mut self) {
        self.least_steps = (self.last_steps + 1).min(MOST_STEPS - 2);
    }
}
