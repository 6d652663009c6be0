//! Which levels to make.

use std::ops::RangeInclusive;

use crate::{Distances, Error};

/// Each is compared with all the others, so the time grows with the square of their number.
const MOST_LEVELS: usize = 10_000;

/// Which levels to [`design`](super::design()).
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Design {
    /// How many, by default one.
    pub number: usize,
    /// The same seed gives the same levels.
    pub seed: u64,
    /// The pars to spread them over. By default a short search chooses a range that it can fill.
    pub distance: Option<Distances>,
    /// Only levels with exactly one [distinct](crate::Solver::distinct_count) shortest solution.
    pub unique: bool,
    /// Whether to measure each level's [`Difficulty`](super::Difficulty), as by default. The levels are the same
    /// either way.
    pub measure: bool,
}

impl Default for Design {
    fn default() -> Self {
        Self::new(1, 0)
    }
}

impl Design {
    /// Up to 10,000 levels.
    pub fn new(number: usize, seed: u64) -> Self {
        Self { number, seed, distance: None, unique: false, measure: true }
    }

    /// Spreads the pars evenly over these distances.
    pub fn with_distances(self, distances: Distances) -> Self {
        Self { distance: Some(distances), ..self }
    }

    /// Only levels with exactly one distinct shortest solution.
    pub fn unique(self) -> Self {
        Self { unique: true, ..self }
    }

    pub(super) fn checked_pars(self) -> Result<Option<RangeInclusive<u64>>, Error> {
        if self.number > MOST_LEVELS {
            return Err(Error::input(format!(
                "at most {MOST_LEVELS} levels can be designed at once; use several seeds"
            )));
        }
        let pars = match self.distance.map(Distances::checked).transpose()? {
            None => return Ok(None),
            Some(Distances::Exactly(only)) => only..=only,
            Some(Distances::Between(least, most)) => least..=most,
            Some(Distances::Greatest) => {
                return Err(Error::input(
                    "no search can prove which level is the hardest; give a distance, or a range such as 5..20",
                ));
            }
        };
        if *pars.start() == 0 {
            return Err(Error::input(
                "a level at distance 0 is solved already; begin the range at 1",
            ));
        }
        Ok(Some(pars))
    }

    pub(crate) fn lack_of_levels() -> Error {
        Error::input(
            "`design` needs a puzzle with levels: one of the gallery, or a file that declares a `level`; for new starts of any other, use `generate`",
        )
    }

    pub(crate) fn variant() -> Error {
        Error::input(
            "a new level is solved from its own start, with the file's goal and all its moves; give `design` only a level and settings",
        )
    }
}
