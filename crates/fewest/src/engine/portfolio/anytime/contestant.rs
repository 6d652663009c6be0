//! What a method must offer to take part in the anytime search, and what it is given.

use crate::engine::derivation::Engine;
use crate::engine::strategies::Plan;
use crate::engine::strategies::a_star::SECONDS_PER_SUCCESSOR;
use crate::engine::strategies::forward::Forward;
use crate::engine::strategies::ranking::Allowance;
use crate::outcome::Halt;
use crate::runtime::{Method, Watch};

/// One method of finding plans for one start. Between attempts it should keep little memory, since a
/// proof may need it.
///
/// An attempt may run inside a poll of a proof on the same engine. So it must not ask that engine to
/// derive anything, which would wait for the proof's own locks.
pub(super) trait Contestant: Send {
    fn prospect(&self, situation: &Situation<'_>) -> Prospect;

    /// Works for about this many modelled seconds. An overrun counts against its share.
    fn attempt(&mut self, situation: &Situation<'_>, seconds: f64) -> Result<Attempt, Halt>;

    fn method(&self) -> Method;

    /// Whether its plans are made from the best one so far, and are always cheaper.
    fn is_improver(&self) -> bool {
        false
    }

    /// Whether it has seen that the start is far beyond any proof, so that a quick search of fixed effort ends.
    fn finds_proof_hopeless(&self) -> bool {
        false
    }
}

/// How much time a contestant should get.
pub(super) enum Prospect {
    /// It does not apply now, or has done all that it can.
    Nothing,
    /// As much as the cost of its own best plan earns, or this share while nobody has one.
    ByRecord { at_first: f64 },
    /// This many times as much as the contestant with the best record.
    Share(f64),
}

pub(super) enum Attempt {
    /// Its seconds are modelled from its work.
    Made { plan: Option<Plan>, seconds: f64 },
    /// The contestant is waiting for its tables. It is not asked again in the same run.
    Idle,
}

pub(super) struct Situation<'a> {
    pub(super) engine: &'a Engine,
    pub(super) start: &'a [u64],
    pub(super) best: Option<&'a Plan>,
    /// With all bounds that have been derived so far.
    pub(super) space: Forward<'a>,
    /// Beside a proof, the seconds that it has given to the anytime search so far.
    pub(super) granted: Option<f64>,
    pub(super) watch: &'a Watch<'a>,
}

/// What the work of a search in some space takes. The figures are estimates. On a dozen puzzles they
/// were mostly right within a factor of two.
#[derive(Clone, Copy)]
pub(super) struct Price {
    per_successor: f64,
    per_expansion: f64,
}

impl Price {
    /// `operations` are those that the search itself spends on each successor.
    pub(super) fn new(space: Forward<'_>, operations: usize) -> Self {
        const PER_OPERATION: f64 = 2e-9;
        const PER_WORD: f64 = 5e-9;
        const PER_HEURISTIC: f64 = 5e-8;
        const PER_MATCHING: f64 = 3e-7;

        const PER_RULE: f64 = 1e-9;
        let (generator, heuristic) = (space.generator(), space.heuristic());

        let per_successor = 2.0 * SECONDS_PER_SUCCESSOR
            + operations as f64 * PER_OPERATION
            + generator.words() as f64 * PER_WORD
            + heuristic.components().len() as f64 * PER_HEURISTIC
            + f64::from(heuristic.has_matching()) * PER_MATCHING
            + space.task().seconds_beyond_operator();
        let per_expansion = per_successor
            + generator.model.moves.len() as f64 * PER_RULE
            + generator.seconds_beyond_operators();
        Self { per_successor, per_expansion }
    }

    pub(super) fn allowance(self, seconds: f64) -> Allowance {
        Allowance {
            work: (seconds / self.per_successor) as u64,
            per_expansion: (self.per_expansion / self.per_successor) as u64,
        }
    }

    pub(super) fn seconds(self, work: u64) -> f64 {
        work as f64 * self.per_successor
    }
}
