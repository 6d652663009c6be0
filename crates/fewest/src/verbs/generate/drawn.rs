//! Draws starts that are too many to list.
//!
//! A try aims at one distance, which `spread` deals out. It solves a random start, and if
//! that is at least as far away, follows its solution until the wanted distance is left. If the random
//! starts are all too near, it takes random walks from the farthest state so far, at first the goal.
//!
//! Try number `i` takes its random numbers from the seed and `i` alone. Of the solver it learns only
//! distances, and the solution that `solve` gives, which a start decides. So the sample depends on no
//! search, table or number of threads.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::listed::Layer;
use super::spread::{Miss, Spread};
use super::{Generator, Made};
use crate::outcome::Halt;
use crate::puzzle::is_position;
use crate::search::walks::random_walk;
use crate::solver::proved_distance;
use crate::{Error, Event, Limit, MoveOf, Outcome, Puzzle, Random, Solution, StartSource, StateOf};

/// Drawing is given up after this many tries in a row have brought nothing new.
const MOST_MISSES: usize = 200;
/// While a range has distances that are not given up, misses at the others say little about those.
const MOST_MISSES_IN_RANGE: usize = 5000;
/// One try at an exact distance solves this many drawn starts, and then this many nearby ones.
const DRAWS_PER_TRY: usize = 12;
const WALKS_PER_TRY: usize = 60;
/// When this many solutions have stepped over a distance, it is taken for a gap between costs.
const OVERSHOOTS_BEFORE_SETTLING: usize = 8;
/// The tries that threads share. It is fixed, because the results of a round decide the next.
const TRIES_PER_ROUND: usize = 64;
/// The most moves of one such walk, which bounds its time.
const LONGEST_STRIDE: u64 = 100_000;

/// A try's start, or why it has none.
type Tried<S> = Result<Made<S>, Miss>;

/// One try of a round.
struct Try<S: StartSource> {
    number: u64,
    aim: Option<u64>,
    result: OnceLock<Tried<S>>,
}

impl<S: StartSource> Generator<'_, S> {
    /// Starts at the distances in `range`, or at any. `nearest` has all starts of its first distances.
    pub(super) fn draw_all(
        &self,
        range: Option<RangeInclusive<u64>>,
        mut nearest: Vec<Layer<StateOf<S>>>,
        made: &mut Vec<Made<S>>,
    ) -> Result<(), Halt> {
        let _starts = self.watch.book(5 * self.sample.number as u64 * self.start_bytes())?;
        let least = range.as_ref().map_or(0, |range| *range.start());
        // No try has this number.
        let mut spread =
            range.map(|range| Spread::new(range, Random::new(self.sample.seed, u64::MAX)));
        let (mut seen, mut tries, mut misses) = (HashSet::new(), 0, 0);
        let mut shares = self.watch.empty_booking();
        while made.len() < self.sample.number {
            let round = self.deal(spread.as_mut(), tries, self.sample.number - made.len());
            tries += round.len() as u64;
            let is_dealt_out = round.is_empty();
            let worked = self.work(&round, least, &mut nearest);
            for Try { aim, result, .. } in round {
                let Some(tried) = result.into_inner() else { continue };
                let fresh = tried.and_then(|start| {
                    seen.insert(start.0.clone()).then_some(start).ok_or(Miss::Repeat)
                });
                if let Some((spread, aim)) = spread.as_mut().zip(aim) {
                    let found = fresh.as_ref().map(|(_, distance)| distance.unwrap_or(aim));
                    spread.record(aim, found.map_err(|&miss| miss));
                }
                misses = if fresh.is_ok() { 0 } else { misses + 1 };
                made.extend(fresh.ok());
            }
            worked?;
            self.watch.rebook(&mut shares, spread.as_ref().map_or(0, Spread::bytes))?;
            let has_open_distance = spread.is_some() && !is_dealt_out;
            if misses >= if has_open_distance { MOST_MISSES_IN_RANGE } else { MOST_MISSES } {
                let found = made.len();
                let detail =
                    format!("found only {found}; such starts are rare, or there are no more");
                return Err(self.watch.stopped(Limit::Effort).because(detail).into());
            }
            spread.iter_mut().for_each(if is_dealt_out {
                Spread::reopen
            } else {
                Spread::lower_top
            });
            let fraction = made.len() as f64 / self.sample.number as f64;
            self.watch.tell(Event::Working { task: "making starts", fraction });
        }
        if let Some(distance) = spread.and_then(|spread| spread.first_below_share()) {
            self.watch.tell(Event::Note(&format!(
                "the range is not covered evenly: too few starts were found at some distances, the least of which is {distance}"
            )));
        }
        Ok(())
    }

    /// The tries of one round, which are numbered from `first`. There are none if all distances are given up.
    fn deal(&self, mut spread: Option<&mut Spread>, first: u64, wanted: usize) -> Vec<Try<S>> {
        let next = |number| {
            let aim = match &mut spread {
                Some(spread) => Some(spread.deal()?),
                None => None,
            };
            Some(Try { number, aim, result: OnceLock::new() })
        };
        (first..).take(wanted.min(TRIES_PER_ROUND)).map_while(next).collect()
    }

    /// Gives each try its result, unless it is stopped. `nearest` begins at the distance `least`.
    fn work(
        &self,
        round: &[Try<S>],
        least: u64,
        nearest: &mut [Layer<StateOf<S>>],
    ) -> Result<(), Halt> {
        let random = |attempt: &Try<S>| Random::new(self.sample.seed, attempt.number);
        let mut drawn = Vec::new();
        for attempt in round {
            let index = attempt.aim.and_then(|aim| usize::try_from(aim - least).ok());
            match index.and_then(|index| nearest.get_mut(index)) {
                Some(layer) => {
                    let picked = self.pick(layer, &mut random(attempt))?;
                    attempt.result.get_or_init(|| picked.ok_or(Miss::Exhausted));
                }
                None => drawn.push(attempt),
            }
        }
        // Near starts take least time, so a stop keeps the most if they come first.
        drawn.sort_by_key(|attempt| attempt.aim);
        let try_one = |(): &mut (), attempt: &Try<S>| {
            let random = &mut random(attempt);
            let tried = match attempt.aim {
                Some(wanted) => self.try_at(wanted, least, random)?,
                None => self.draw(None, random)?.map(|state| (state, None)).ok_or(Miss::Repeat),
            };
            let allowed = |start: Made<S>| Some(start).filter(|it| !(self.is_excluded)(&it.0));
            let tried = tried.and_then(|start| allowed(start).ok_or(Miss::Repeat));
            attempt.result.get_or_init(|| tried);
            Ok::<(), Halt>(self.watch.poll()?)
        };
        self.watch.thread_budget().share(drawn.into_iter(), || (), try_one)
    }

    /// Aims at one distance. If costs keep stepping over that, it settles for one from `least` on.
    fn try_at(&self, wanted: u64, least: u64, random: &mut Random) -> Result<Tried<S>, Halt> {
        let puzzle = self.solver.puzzle();
        let draws = if self.solver.solves_any_start(self.like) { DRAWS_PER_TRY } else { 0 };
        let origin = self.solver.walk_origin(self.like, random).or_else(|| puzzle.goal(self.like));
        let mut farthest = (0, origin.unwrap_or_else(|| self.like.clone()));
        let (mut stride, mut overshoots) = (LONGEST_STRIDE, 0);
        for attempt in 0..draws + WALKS_PER_TRY {
            // A walk this short cannot lead to a start much harder than the one wanted.
            let steps =
                ((wanted - farthest.0).clamp(2, LONGEST_STRIDE) + 2 * random.below(2)).min(stride);
            let candidate = if attempt < draws {
                self.draw(Some(wanted), random)?
            } else {
                Some(random_walk(puzzle, farthest.1.clone(), steps, random, &self.watch)?)
            };
            let Some(candidate) = candidate else { continue };
            let Some(solution) = if_solvable(self.solver.solve(&candidate, self.limits)?)? else {
                if attempt >= draws {
                    // A shorter walk is less likely to run into a dead end.
                    stride = steps.div_ceil(2);
                }
                continue;
            };
            overshoots += usize::from(*solution.distance() > wanted.into());
            match self.approach(candidate, &solution, wanted)? {
                Some((distance, state))
                    if distance == wanted
                        || (overshoots > OVERSHOOTS_BEFORE_SETTLING && distance >= least) =>
                {
                    return Ok(Ok((state, Some(distance))));
                }
                Some(nearer) if nearer.0 >= farthest.0 => {
                    farthest = nearer;
                    stride = LONGEST_STRIDE.min(2 * stride);
                }
                _ => {}
            }
        }
        Ok(Err(Miss::Shortfall(farthest.0)))
    }

    fn draw(&self, distance: Option<u64>, random: &mut Random) -> Result<Option<StateOf<S>>, Halt> {
        if_solvable(self.solver.draw(self.like, distance, random, self.limits)?)
    }

    /// The first state along the solution of `solve` that is no farther than `wanted`, with its
    /// distance. Every part of a shortest solution is shortest, so that distance is proved.
    fn approach(
        &self,
        state: StateOf<S>,
        solution: &Solution<MoveOf<S>>,
        wanted: u64,
    ) -> Result<Option<(u64, StateOf<S>)>, Halt> {
        let puzzle = self.solver.puzzle();
        let (left, state) = descend(puzzle, state, solution, wanted)?;
        match puzzle.position(&state).filter(|position| *position != state) {
            // Without its history, a state may have another distance.
            Some(position) => {
                let distance =
                    proved_distance(self.solver, &position, self.limits)?.saturating_u64();
                Ok((distance <= wanted).then_some((distance, position)))
            }
            None => Ok(Some((left, state))),
        }
    }
}

/// Follows `solution` until no more than `wanted` is left, and returns that with the state.
fn descend<P: Puzzle>(
    puzzle: &P,
    mut state: P::State,
    solution: &Solution<P::Move>,
    wanted: u64,
) -> Result<(u64, P::State), Error> {
    let mut left = solution.distance().saturating_u64();
    if !puzzle.has_costs() {
        let surplus = solution.length().saturating_sub(&wanted.into());
        return Ok((left.min(wanted), solution.state_after(puzzle, &state, &surplus)?));
    }
    for step in solution.moves() {
        let cost = puzzle.cost(&state, &step);
        // A move that history has made free would cost more from the position.
        if left <= wanted && (cost > 0 || is_position(puzzle, &state)) {
            break;
        }
        left -= cost;
        puzzle.play(&mut state, &step)?;
    }
    Ok((left, state))
}

fn if_solvable<T>(outcome: Outcome<T>) -> Result<Option<T>, Halt> {
    if matches!(outcome, Outcome::Unsolvable(_)) { Ok(None) } else { outcome.proved().map(Some) }
}
