//! Makes distinct solvable starts.
//!
//! Where all the starts in question can be listed, they are, and the choice among them is uniform.
//! Elsewhere they are drawn.

mod distances;
mod drawn;
mod listed;

pub use distances::Distances;

use crate::outcome::{Halt, settle};
use crate::runtime::Watch;
use crate::{Answer, Error, Limits, StartSource, StateOf};

const MOST_STARTS: usize = 1_000_000;

/// Which starts to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sample {
    /// How many, by default one.
    pub number: usize,
    /// The same seed gives the same starts.
    pub seed: u64,
    /// Only starts that are this far from the goal.
    pub distance: Option<Distances>,
}

impl Default for Sample {
    fn default() -> Self {
        Self::new(1, 0)
    }
}

impl Sample {
    /// Up to a million starts. The same seed gives the same ones on every platform.
    pub fn new(number: usize, seed: u64) -> Self {
        Self { number, seed, distance: None }
    }

    /// Only starts at exactly this distance from the goal.
    pub fn with_distance(self, distance: u64) -> Self {
        self.with_distances(Distances::Exactly(distance))
    }

    /// Only starts at these distances from the goal.
    pub fn with_distances(self, distances: Distances) -> Self {
        Self { distance: Some(distances), ..self }
    }
}

/// Distinct solvable starts of the same size as `like`, each with its distance if that is known.
/// It is an error to ask for more than exist. The time limit is for the whole sample.
///
/// ```
/// use fewest::tiles::{TileSolver, Tiles};
/// use fewest::{Limits, Sample, generate};
///
/// let solver = TileSolver::new(Tiles::default());
/// let like = "1 2 3/4 5 6/7 8 0".parse()?;
/// let hardest = generate(&solver, &like, Sample::new(2, 7).with_distance(31), &Limits::new())?;
/// assert_eq!(hardest.solved().unwrap().len(), 2);
/// assert!(generate(&solver, &like, Sample::new(3, 7).with_distance(31), &Limits::new()).is_err());
/// # Ok::<(), fewest::Error>(())
/// ```
pub fn generate<S: StartSource>(
    solver: &S,
    like: &StateOf<S>,
    sample: Sample,
    limits: &Limits,
) -> Answer<Vec<(StateOf<S>, Option<u64>)>> {
    if sample.number > MOST_STARTS {
        return Err(Error::input(format!(
            "at most {MOST_STARTS} starts can be made at once; use several seeds"
        )));
    }
    let limits = limits.started().for_proofs_only();
    let watch = Watch::start(&limits);
    let generator = Generator { solver, like, sample, limits: &limits, watch };
    settle(generator.make().map_err(|halt| halt.with_bound(0)))
}

type Made<S> = (StateOf<S>, Option<u64>);

struct Generator<'a, S: StartSource> {
    solver: &'a S,
    like: &'a StateOf<S>,
    sample: Sample,
    limits: &'a Limits,
    watch: Watch<'a>,
}

impl<S: StartSource> Generator<'_, S> {
    fn make(&self) -> Result<Vec<Made<S>>, Halt> {
        let (chosen, range) = match self.sample.distance.map(Distances::checked).transpose()? {
            None => (self.choose_at(None)?, None),
            Some(Distances::Exactly(only)) => (self.choose_at(Some(only))?, Some(only..=only)),
            Some(Distances::Between(least, most)) => {
                (self.choose_between(least..=most)?, Some(least..=most))
            }
            Some(Distances::Greatest) => return self.make_hardest(),
        };
        chosen.map_or_else(|| self.draw_all(range), Ok)
    }
}
