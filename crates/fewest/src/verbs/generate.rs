//! Makes distinct solvable starts.
//!
//! Where all the starts in question can be listed, they are, and the choice among them is uniform.
//! Elsewhere start number `i` is drawn from its own stream of random numbers, so the result does
//! not depend on the threads.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::outcome::{Halt, settle};
use crate::runtime::Watch;
use crate::search::wander_forwards;
use crate::{Answer, Error, Event, Limit, Limits, Outcome, Puzzle, Random, Solver, StateOf};

const MOST_STARTS: usize = 1_000_000;
/// Listing is given up beyond this many states, or beyond a multiple of the starts asked for.
const STATES_WORTH_LISTING: u64 = 1_000_000;
const STATES_LISTED_PER_START: u64 = 8;
/// Drawing is given up after this many tries in a row have brought nothing new.
const MOST_MISSES: usize = 200;
/// One try at an exact distance solves this many drawn starts, and then this many nearby ones.
const DRAWS_PER_TRY: usize = 12;
const WALKS_PER_TRY: usize = 60;

/// Which starts to make.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    number: usize,
    seed: u64,
    distance: Option<u64>,
}

impl Sample {
    /// Up to a million starts. The same seed gives the same ones on every platform.
    pub fn new(number: usize, seed: u64) -> Self {
        Self { number, seed, distance: None }
    }

    /// Only starts at exactly this distance from the goal.
    pub fn with_distance(self, distance: u64) -> Self {
        Self { distance: Some(distance), ..self }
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
pub fn generate<S: Solver>(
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
    let limits = limits.started();
    let maker = Maker { solver, like, sample, limits: &limits, watch: Watch::start(&limits) };
    settle(maker.make().map_err(|halt| halt.with_bound(0)))
}

type Made<S> = (StateOf<S>, Option<u64>);

struct Maker<'a, S: Solver> {
    solver: &'a S,
    like: &'a StateOf<S>,
    sample: Sample,
    limits: &'a Limits,
    watch: Watch<'a>,
}

impl<S: Solver> Maker<'_, S> {
    fn make(&self) -> Result<Vec<Made<S>>, Halt> {
        let most = STATES_WORTH_LISTING.max(STATES_LISTED_PER_START * self.sample.number as u64);
        let distance = self.sample.distance;
        let choose = |all| self.choose(all);
        let mut chosen =
            self.solver.choose_starts(distance, most, &choose, self.limits)?.proved()?;
        if chosen.is_none() {
            let all = self.solver.list_starts(self.like, distance, most, self.limits)?.proved()?;
            chosen = all.map(choose).transpose()?;
        }
        let Some(chosen) = chosen else { return self.draw_all() };
        Ok(chosen.into_iter().map(|(state, distance)| (state, Some(distance))).collect())
    }

    fn choose(&self, all: Vec<(StateOf<S>, u64)>) -> Result<Vec<(StateOf<S>, u64)>, Error> {
        let Sample { number, seed, distance } = self.sample;
        if all.len() < number {
            let kind = distance.map_or("solvable starts".to_owned(), |distance| {
                format!("starts at distance {distance}")
            });
            return Err(Error::input(format!(
                "there are only {} {kind}, fewer than the {number} asked for",
                all.len()
            )));
        }
        // A listing's order is fixed by the move order, and owes nothing to hashes or threads.
        let mut all = all;
        let mut random = Random::new(seed, 0);
        let pick = |_| all.swap_remove(random.index(all.len()));
        Ok((0..number).map(pick).collect())
    }

    fn draw_all(&self) -> Result<Vec<Made<S>>, Halt> {
        let state_bytes = size_of::<Made<S>>() + self.solver.puzzle().heap_bytes(self.like);
        let _starts = self.watch.book((5 * self.sample.number * state_bytes) as u64)?;
        let mut made = Vec::new();
        let mut seen = HashSet::new();
        let mut tries = 0;
        let mut misses = 0;
        while made.len() < self.sample.number {
            let round: Vec<OnceLock<_>> =
                (made.len()..self.sample.number).take(64).map(|_| OnceLock::new()).collect();
            self.watch.crew().share(
                round.iter().enumerate(),
                || (),
                |(), (index, slot)| {
                    let drawn =
                        self.try_once(&mut Random::new(self.sample.seed, tries + index as u64))?;
                    slot.get_or_init(|| drawn);
                    Ok::<(), Halt>(self.watch.poll()?)
                },
            )?;
            tries += round.len() as u64;
            for drawn in round.into_iter().filter_map(OnceLock::into_inner) {
                let fresh = drawn.filter(|state| seen.insert(state.clone()));
                misses = if fresh.is_some() { 0 } else { misses + 1 };
                made.extend(fresh.map(|state| (state, self.sample.distance)));
            }
            if misses >= MOST_MISSES {
                let detail = format!(
                    "found only {}; such starts are rare, or there are no more",
                    made.len()
                );
                return Err(self.watch.stopped(Limit::Effort).because(detail).into());
            }
            self.watch.tell(Event::Working {
                task: "making starts",
                fraction: made.len() as f64 / self.sample.number as f64,
            });
        }
        Ok(made)
    }

    fn try_once(&self, random: &mut Random) -> Result<Option<StateOf<S>>, Halt> {
        let Some(wanted) = self.sample.distance else { return self.draw(random) };
        let puzzle = self.solver.puzzle();
        let draws = if self.solver.solves_any_start(self.like) { DRAWS_PER_TRY } else { 0 };
        let mut farthest = (0, puzzle.goal(self.like).unwrap_or_else(|| self.like.clone()));
        for attempt in 0..draws + WALKS_PER_TRY {
            // A walk this short cannot lead to a start much harder than the one wanted.
            let steps = (wanted - farthest.0).clamp(2, 100_000) + 2 * random.below(2);
            let candidate = if attempt < draws {
                self.draw(random)?
            } else {
                Some(wander_forwards(puzzle, farthest.1.clone(), steps, random, &self.watch)?)
            };
            let Some(candidate) = candidate else { continue };
            match self.approach(candidate, wanted)? {
                Some((distance, state)) if distance == wanted => return Ok(Some(state)),
                Some(nearer) if nearer.0 >= farthest.0 => farthest = nearer,
                _ => {}
            }
        }
        Ok(None)
    }

    fn draw(&self, random: &mut Random) -> Result<Option<StateOf<S>>, Halt> {
        if_solvable(self.solver.draw(self.like, self.sample.distance, random, self.limits)?)
    }

    /// The first state of a shortest solution that is no farther than `wanted`, with its distance.
    /// Every part of a shortest solution is shortest, so that distance is proved.
    fn approach(
        &self,
        mut state: StateOf<S>,
        wanted: u64,
    ) -> Result<Option<(u64, StateOf<S>)>, Halt> {
        let Some(solution) =
            if_solvable(self.solver.solve_for_sampling(&state, wanted, self.limits)?)?
        else {
            return Ok(None);
        };
        let puzzle = self.solver.puzzle();
        let mut left = solution.distance().saturating_u64();
        if !puzzle.has_costs() {
            let surplus = solution.length().saturating_sub(&wanted.into());
            return Ok(Some((left.min(wanted), solution.state_after(puzzle, &state, &surplus)?)));
        }
        for step in solution.moves() {
            if left > wanted {
                left -= puzzle.cost(&state, &step);
                puzzle.play(&mut state, &step)?;
            }
        }
        Ok(Some((left, state)))
    }
}

fn if_solvable<T>(outcome: Outcome<T>) -> Result<Option<T>, Halt> {
    if matches!(outcome, Outcome::Unsolvable(_)) { Ok(None) } else { outcome.proved().map(Some) }
}
