//! Makes distinct solvable starts.
//!
//! Where all the starts in question can be listed, they are, and the choice among them is uniform.
//! Elsewhere they are drawn. The distances of a range are served in round-robin order.

mod distances;
mod drawn;
mod listed;
mod spread;

pub use distances::Distances;

use std::ops::RangeInclusive;

use crate::outcome::{Halt, settle};
use crate::runtime::Watch;
use crate::{Answer, Census, Error, Limit, Limits, Outcome, StartSource, StateOf};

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
/// It is an error to ask for more than exist. The time limit is for the whole sample. A range of
/// distances is covered evenly. [`generate_excluding`] also gives the starts of a sample that was stopped.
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
    let Generated { starts, end } = generate_excluding(solver, like, sample, |_| false, limits)?;
    Ok(end.map(|()| starts))
}

/// The starts that were made, and how the work ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated<State> {
    /// Each with its distance, if that is known.
    pub starts: Vec<(State, Option<u64>)>,
    /// It is solved if they are as many as were asked for.
    pub end: Outcome<()>,
}

/// [`generate`], which leaves out the starts that are excluded, and keeps what it has when it is stopped.
///
/// To leave out an earlier sample, give another seed than it had. In a large space, the same seed draws
/// the same starts first, and 200 excluded ones in a row end the work.
///
/// ```
/// use fewest::tiles::{TileSolver, Tiles};
/// use fewest::{Limits, Sample, generate, generate_excluding};
///
/// let (solver, limits) = (TileSolver::new(Tiles::default()), Limits::new());
/// let (like, sample) = ("1 2 3/4 5 6/7 8 0".parse()?, Sample::new(1, 7).with_distance(1));
/// let first = generate(&solver, &like, sample, &limits)?.solved().unwrap();
/// let sample = Sample::new(1, 8).with_distance(1);
/// let second = generate_excluding(&solver, &like, sample, |board| *board == first[0].0, &limits)?;
/// assert_ne!(second.starts, first);
/// # Ok::<(), fewest::Error>(())
/// ```
pub fn generate_excluding<S: StartSource>(
    solver: &S,
    like: &StateOf<S>,
    sample: Sample,
    is_excluded: impl Fn(&StateOf<S>) -> bool + Sync,
    limits: &Limits,
) -> Result<Generated<StateOf<S>>, Error> {
    if sample.number > MOST_STARTS {
        return Err(Error::input(format!(
            "at most {MOST_STARTS} starts can be made at once; use several seeds"
        )));
    }
    let limits = &limits.started().for_proofs_only();
    let watch = Watch::start(limits);
    let generator = Generator { solver, like, sample, is_excluded: &is_excluded, limits, watch };
    let mut starts = Vec::new();
    let end = settle(generator.make(&mut starts).map_err(|halt| halt.with_bound(0)))?;
    Ok(Generated { starts, end })
}

type Made<S> = (StateOf<S>, Option<u64>);

struct Generator<'a, S: StartSource> {
    solver: &'a S,
    like: &'a StateOf<S>,
    sample: Sample,
    is_excluded: &'a (dyn Fn(&StateOf<S>) -> bool + Sync),
    limits: &'a Limits,
    watch: Watch<'a>,
}

impl<S: StartSource> Generator<'_, S> {
    /// Adds each start to `made` as it is found, so that a stop loses none.
    fn make(&self, made: &mut Vec<Made<S>>) -> Result<(), Halt> {
        match self.sample.distance.map(Distances::checked).transpose()? {
            None => self.make_at(None, made),
            Some(Distances::Exactly(only)) => self.make_at(Some(only), made),
            Some(Distances::Between(least, most)) => self.make_between(least..=most, made),
            Some(Distances::Greatest) => self.make_hardest(made),
        }
    }

    /// Starts at one distance, or at any.
    fn make_at(&self, distance: Option<u64>, made: &mut Vec<Made<S>>) -> Result<(), Halt> {
        match self.list(distance, self.most())? {
            Some(all) => self.choose(vec![all], distance.map(Distances::Exactly), made),
            None => self.draw_all(distance.map(|only| only..=only), Vec::new(), made),
        }
    }

    fn make_between(
        &self,
        range: RangeInclusive<u64>,
        made: &mut Vec<Made<S>>,
    ) -> Result<(), Halt> {
        let distances = Some(Distances::Between(*range.start(), *range.end()));
        let mut booking = self.watch.empty_booking();
        if let Some(all) = self.list(None, self.most())? {
            return self.choose(self.layers_within(all, &range, &mut booking)?, distances, made);
        }
        let nearest = self.list_nearest(&range, &mut booking)?;
        if nearest.len() as u64 > range.end() - range.start() {
            return self.choose(nearest, distances, made);
        }
        self.draw_all(Some(range), nearest, made)
    }

    /// Starts at the greatest distance, which only a search of the whole space can prove.
    fn make_hardest(&self, made: &mut Vec<Made<S>>) -> Result<(), Halt> {
        if let Some(census) = self.solver.census_of_starts(self.like, self.limits)? {
            return self.make_farthest(&census, made);
        }
        let listed_bytes = 3 * self.start_bytes();
        let Some(mut all) = self.list(None, self.watch.memory_left() / listed_bytes)? else {
            let detail = "the greatest distance is known only once every start is listed";
            return Err(self.watch.stopped(Limit::Memory).because(detail).into());
        };
        let greatest = all.iter().map(|&(_, distance)| distance).max();
        all.retain(|&(_, distance)| Some(distance) == greatest);
        self.choose(vec![all], greatest.map(Distances::Exactly), made)
    }

    /// A census holds far more states than a list, but names only a few of the farthest.
    fn make_farthest(
        &self,
        census: &Census<StateOf<S>>,
        made: &mut Vec<Made<S>>,
    ) -> Result<(), Halt> {
        if let Some(stopped) = census.stopped() {
            return Err(stopped.clone().into());
        }
        let last = census.layers().last().ok_or_else(|| Error::internal("a goal is a dead end"))?;
        let distances = Some(Distances::Exactly(last.distance));
        self.require_enough(last.states, distances, false)?;
        let known =
            Vec::from_iter(census.farthest().iter().map(|far| (far.clone(), last.distance)));
        let is_whole = known.len() as u64 == last.states;
        if !is_whole && let Some(all) = self.list(Some(last.distance), self.most())? {
            return self.choose(vec![all], distances, made);
        }
        let allowed = known.iter().filter(|(start, _)| !(self.is_excluded)(start));
        if is_whole || allowed.count() >= self.sample.number {
            return self.choose(vec![known], distances, made);
        }
        self.draw_all(Some(last.distance..=last.distance), Vec::new(), made)
    }
}
