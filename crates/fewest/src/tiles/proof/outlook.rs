//! Forecasts the iterations to come from those so far.

use crate::tiles::ladder::SECONDS_PER_NODE;

/// How many times more nodes an iteration has than the one before, at least and at most.
const GROWTH: [u64; 2] = [2, 10];
const HOPELESS_SECONDS: f64 = 3600.0;

/// The size of each iteration with the present estimate.
#[derive(Default)]
pub(in crate::tiles) struct Outlook {
    iterations: Vec<u64>,
    /// What to expect before there has been one.
    inherited: u64,
}

impl Outlook {
    pub(super) fn record(&mut self, nodes: u64) {
        self.iterations.push(nodes);
    }

    /// Starts afresh, because an estimate that is `gain` times better has taken over.
    pub(super) fn restart(&mut self, gain: u64) {
        *self = Self { iterations: Vec::new(), inherited: self.expected() / gain };
    }

    /// Notes that an iteration was given up after this many nodes.
    pub(super) fn overran(&mut self, nodes: u64) {
        *self = Self { iterations: Vec::new(), inherited: nodes.saturating_mul(2) };
    }

    fn growth(&self) -> u64 {
        match self.iterations[..] {
            [.., earlier, later] => (later / earlier.max(1)).clamp(GROWTH[0], GROWTH[1]),
            _ => GROWTH[1] / 2,
        }
    }

    /// About how many nodes the next iteration will have.
    pub(super) fn expected(&self) -> u64 {
        self.iterations.last().map_or(self.inherited, |nodes| nodes.saturating_mul(self.growth()))
    }

    /// Whether raising the bound by `moves` more looks like hours of work on these threads.
    pub(super) fn is_hopeless(&self, moves: u32, threads: usize) -> bool {
        let nodes = self.expected() as f64 * (self.growth() as f64).powf(f64::from(moves) / 2.0);
        nodes * SECONDS_PER_NODE / threads as f64 > HOPELESS_SECONDS
    }
}
