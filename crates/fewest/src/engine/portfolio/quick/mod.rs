//! What runs when a short solution is wanted soon. The [`Anytime`] search and a proof each get about half
//! of the time, until the bounds are seen to be far apart.
//! The proof raises the lower bound, and earns the heuristics that the other then follows.
//!
//! With a time limit they share it [by the clock](by_clock). With none they take a few
//! [rounds](by_rounds) of modelled work, so that the answer repeats.

mod by_clock;
mod by_rounds;

use super::{Anytime, Portfolio};
use crate::Limit;
use crate::engine::strategies::Plan;
use crate::outcome::Halt;
use crate::search::deepening::Wanted;

/// Easy starts end in a blind search of this length, with the solution that a proof gives.
const SECONDS_OF_BLIND_SEARCH: f64 = 0.01;

impl Portfolio<'_> {
    /// The best solution found. The bound that was proved is in the watch.
    pub(crate) fn quick(self) -> Result<Plan, Halt> {
        if let Some(plan) = self.blind_within(SECONDS_OF_BLIND_SEARCH)? {
            return Ok(plan);
        }
        let mut anytime = Anytime::new(self.engine, self.start);
        // Finding the first of the shortest solutions can take far longer than finding one.
        let portfolio = Self { wanted: Wanted::Any, ..self };
        let proved = match self.watch.time_left() {
            Some(_) => portfolio.share_by_clock(&mut anytime),
            None => portfolio.share_by_rounds(&mut anytime),
        };
        let stop = match proved {
            Ok(Some(plan)) => return Ok(plan),
            Ok(None) => self.watch.stopped(Limit::Effort).because("no solution turned up quickly"),
            Err(Halt::Stopped(stopped)) => stopped,
            Err(halt) => return Err(halt),
        };
        anytime.method().inspect(|method| self.watch.tell_techniques(method));
        anytime.best().cloned().ok_or(stop.into())
    }

    /// Its search counts towards unrolling the moves, which may give it macro moves and a heuristic.
    fn run_anytime(self, anytime: &mut Anytime<'_>, seconds: f64) -> Result<bool, Halt> {
        let can_go_on = anytime.run(seconds, self.watch)?;
        self.engine.interpreted_work.add(seconds);
        Ok(can_go_on)
    }
}
