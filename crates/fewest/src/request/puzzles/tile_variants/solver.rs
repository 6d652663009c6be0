//! The solver for variants of the tiles. Solvability is decided at once, the derived solver proves
//! distances, and each solution is replayed through the variant's own plain rules.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::translation::{MOST_CELLS, Translation};
use crate::outcome::{Halt, settle};
use crate::rules::{RuleMove, RuleSolver, Values};
use crate::runtime::{Watch, lock, size_text};
use crate::search::census::{dense_fits, hashed_census, plain_census};
use crate::search::list_backwards;
use crate::search::roll::{plain_roll, roll_from};
use crate::search::starts::Listing;
use crate::solver::{Resumable, Resume, proved_distance};
use crate::tiles::variant::{Slide, TileVariant};
use crate::tiles::{Board, Metric, Shape, TileSolver};
use crate::{
    Answer, Cache, Census, Count, Error, Layer, Limit, Limits, Notation, Origin, Outcome, Puzzle,
    Random, Roll, Solution, Solutions, Solver, StartSource, Stopped,
};

/// For a quick solution, the derived solver gets this part of a time limit, or else this long. Left
/// to itself on a random 5x5 in the multi-tile metric, it spends minutes on tables.
const SHARE_OF_DERIVED: f64 = 0.5;
const USUAL_TIME_OF_DERIVED: Duration = Duration::from_secs(2);
/// It is not asked about a board whose tiles are more steps from home than those of a random 6x6.
const MOST_STEPS_FOR_DERIVED: u64 = 150;
/// In a space of this many boards, any is solved in moments.
const SMALL_SPACE: f64 = 6e8;

pub(in crate::request) struct VariantSolver {
    puzzle: TileVariant,
    /// Its tables serve quick solutions.
    tuned: TileSolver,
    cache: Option<Cache>,
    translations: Mutex<HashMap<Shape, Arc<Translation>>>,
}

impl VariantSolver {
    pub(super) fn new(puzzle: TileVariant, tuned: TileSolver, cache: Option<Cache>) -> Self {
        Self { puzzle, tuned, cache, translations: Mutex::default() }
    }

    fn translation(&self, shape: Shape) -> Result<Arc<Translation>, Error> {
        let mut translations = lock(&self.translations);
        if let Some(known) = translations.get(&shape) {
            return Ok(Arc::clone(known));
        }
        let goal = self.puzzle.goal_for(shape)?;
        let made = Translation::new(&goal, self.puzzle.metric(), self.cache.as_ref())?;
        Ok(Arc::clone(translations.entry(shape).or_insert(Arc::new(made))))
    }

    /// Asks the derived solver about a board, unless that is unsolvable.
    fn ask<T>(
        &self,
        board: &Board,
        limits: &Limits,
        question: impl FnOnce(&RuleSolver, &Values) -> Answer<T>,
    ) -> Answer<T> {
        if let Err(halt) = self.puzzle.matching(board) {
            return halt.into_answer();
        }
        let translation = self.translation(board.shape())?;
        let outcome = question(&translation.solver, &translation.state(board)?)?;
        match outcome {
            Outcome::Stopped(stopped)
                if limits.wants_early_solution && stopped.reason() != Limit::Moves =>
            {
                Ok(Outcome::Stopped(self.with_best(board, stopped, limits)?))
            }
            outcome => Ok(outcome),
        }
    }

    /// The same stop with the shorter of the derived solver's best solution and one that needs no search.
    fn with_best(
        &self,
        board: &Board,
        stopped: Stopped,
        limits: &Limits,
    ) -> Result<Stopped, Error> {
        let derived = stopped.best::<RuleMove>().map(|best| self.slides(board, best.moves()));
        let at_once = limits.clone().for_side_search().with_time(Duration::ZERO);
        let tuned = self.puzzle.by_way_of(&self.tuned, board, &at_once).ok();
        let slides = derived.transpose()?.into_iter().chain(tuned).min_by_key(Vec::len);
        let most = Watch::start(limits).max_moves();
        let Some(slides) = slides.filter(|slides| slides.len() as u64 <= most) else {
            return Ok(stopped);
        };
        Ok(stopped.with_best(Solution::replay(&self.puzzle, board, slides)?))
    }

    fn slides(
        &self,
        board: &Board,
        moves: impl IntoIterator<Item = RuleMove>,
    ) -> Result<Vec<Slide>, Error> {
        let translation = self.translation(board.shape())?;
        Ok(moves.into_iter().map(|step| translation.slide(step)).collect())
    }

    fn replayed(
        &self,
        board: &Board,
        found: Outcome<Solution<RuleMove>>,
    ) -> Answer<Solution<Slide>> {
        found.try_map(|found| {
            Solution::replay(&self.puzzle, board, self.slides(board, found.moves())?)
        })
    }

    /// The derived solver's answer if that is proved, or else the shorter of its solution and the
    /// tuned solver's, which always has one.
    fn quickly(&self, board: &Board, limits: &Limits) -> Result<Outcome<Solution<Slide>>, Halt> {
        let watch = Watch::start(limits);
        let goal = self.puzzle.goal_for(board.shape())?;
        self.puzzle.matching(board)?;
        watch.prove(goal.lower_bound(board, self.puzzle.metric()))?;
        let mut derived = None;
        if board.shape().cells() <= MOST_CELLS
            && goal.lower_bound(board, Metric::Single) <= MOST_STEPS_FOR_DERIVED
        {
            let share = watch.time_left().map(|left| left.mul_f64(SHARE_OF_DERIVED));
            let limits = limits.clone().with_time(share.unwrap_or(USUAL_TIME_OF_DERIVED));
            let found =
                self.ask(board, &limits, |solver, state| solver.solve_quickly(state, &limits))?;
            match self.replayed(board, found)? {
                Outcome::Unproved { best, lower_bound, .. } => {
                    watch.prove(lower_bound.saturating_u64())?;
                    derived = Some(best);
                }
                Outcome::Stopped(stopped) => watch.prove(stopped.lower_bound().saturating_u64())?,
                settled => return Ok(settled),
            }
        }
        let slides = self.puzzle.by_way_of(&self.tuned, board, limits)?;
        let tuned = Solution::replay(&self.puzzle, board, slides)?;
        let best = derived.filter(|derived| derived.length() < tuned.length()).unwrap_or(tuned);
        Ok(watch.conclude(best)?)
    }

    /// The census from boards that have the same tiles.
    fn count_from(&self, roots: Vec<Board>, limits: &Limits) -> Result<Census<Board>, Error> {
        let watch = Watch::start(limits);
        let Some(root) = roots.first() else { return hashed_census(&self.puzzle, roots, &watch) };
        // The rules tell only the goal's own tiles apart, but count in far less memory.
        let is_translated = self.puzzle.goal(root).is_some() && root.tiles().len() <= MOST_CELLS;
        let room = if is_translated {
            dense_fits(root.reach() / 64.0, &watch)
        } else {
            room_for(root, &watch)
        };
        match room {
            Err(stopped) if watch.max_moves() == u64::MAX => Ok(Census::refused(stopped)),
            Ok(()) if is_translated => {
                let translation = self.translation(root.shape())?;
                let census =
                    translation.solver.census(&translation.state(root)?, Origin::Start, limits)?;
                Ok(census.map(|state| translation.board(&state, root)))
            }
            _ => hashed_census(&self.puzzle, roots, &watch),
        }
    }

    /// The solved boards, if a census may begin at them. Every move can be undone, so a search from
    /// them gives the distances to them. Among all goals, the tiles that the goal does not name are alike.
    fn goals_as_roots(&self, board: &Board, origin: Origin) -> Result<Option<Vec<Board>>, Error> {
        let goal = || self.puzzle.goal_for(board.shape());
        Ok(match origin {
            Origin::Goals => Some(goal()?.sketches()),
            Origin::NearestGoal if self.puzzle.matching(board).is_ok() => {
                goal()?.solved_boards(board)
            }
            _ => None,
        })
    }
}

impl Solver for VariantSolver {
    type Puzzle = TileVariant;

    fn puzzle(&self) -> &TileVariant {
        &self.puzzle
    }

    fn solve(&self, board: &Board, limits: &Limits) -> Answer<Solution<Slide>> {
        self.replayed(board, self.ask(board, limits, |solver, state| solver.solve(state, limits))?)
    }

    fn solve_quickly(&self, board: &Board, limits: &Limits) -> Answer<Solution<Slide>> {
        self.quickly(board, &limits.started()).or_else(Halt::into_answer)
    }

    fn distance(&self, board: &Board, limits: &Limits) -> Answer<Count> {
        self.ask(board, limits, |solver, state| solver.distance(state, limits))
    }

    fn solutions(&self, board: &Board, limits: &Limits) -> Answer<Solutions<Slide>> {
        let limits = limits.started();
        match proved_distance(self, board, &limits) {
            Ok(distance) => self.solutions_at(board, &distance, &limits),
            Err(halt) => halt.into_answer(),
        }
    }

    fn solutions_at(
        &self,
        board: &Board,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Solutions<Slide>> {
        self.ask(board, limits, |solver, state| {
            let translation = self.translation(board.shape())?;
            solver.every_solution(state, distance, limits, |step| translation.slide(step))
        })
    }

    fn first_moves_at(
        &self,
        board: &Board,
        distance: &Count,
        limits: &Limits,
    ) -> Answer<Vec<Slide>> {
        let first =
            self.ask(board, limits, |solver, state| solver.first_moves_at(state, distance, limits));
        first?.try_map(|moves| self.slides(board, moves))
    }

    fn census(
        &self,
        board: &Board,
        origin: Origin,
        limits: &Limits,
    ) -> Result<Census<Board>, Error> {
        let watch = Watch::start(limits);
        match self.goals_as_roots(board, origin)? {
            Some(solved) => Ok(self.count_from(solved, limits)?.with_dead_ends(0)),
            None if origin == Origin::Start => self.count_from(vec![board.clone()], limits),
            None if self.puzzle.matching(board).is_err() => {
                let limits = limits.clone().with_max_moves(u64::MAX);
                Ok(self.count_from(vec![board.clone()], &limits)?.into_dead_ends())
            }
            None => match room_for(board, &watch) {
                Ok(()) => plain_census(&self.puzzle, board, origin, &watch),
                Err(stopped) => Ok(Census::refused(stopped)),
            },
        }
    }

    fn roll(&self, board: &Board, origin: Origin, limits: &Limits) -> Answer<Roll<Board>> {
        settle(match self.goals_as_roots(board, origin)? {
            Some(solved) => roll_from(&self.puzzle, solved, &Watch::start(limits)),
            None => plain_roll(&self.puzzle, board, origin, &Watch::start(limits)),
        })
    }
}

/// The starts are all solvable boards that have the tiles of the goal's example.
impl StartSource for VariantSolver {
    fn list_starts(
        &self,
        like: &Board,
        distance: Option<u64>,
        most: u64,
        limits: &Limits,
    ) -> Answer<Listing<Board>> {
        let goal = self.puzzle.goal_for(like.shape())?;
        let example = goal.example();
        let may_fit = distance.is_some() || example.reach() <= most as f64;
        let Some(solved) = goal.examples(most).filter(|_| may_fit) else { return settle(Ok(None)) };
        settle(list_backwards(&self.puzzle, solved, distance, most, &Watch::start(limits)))
    }

    fn draw(
        &self,
        like: &Board,
        _distance: Option<u64>,
        random: &mut Random,
        _limits: &Limits,
    ) -> Answer<Board> {
        settle(Ok(self.walk_origin(like, random).as_ref().unwrap_or(like).shuffled(random)))
    }

    /// Tiles that the goal does not name are counted as alike. Each such board stands for equally
    /// many starts.
    fn census_of_starts(
        &self,
        like: &Board,
        limits: &Limits,
    ) -> Result<Option<Census<Board>>, Error> {
        let goal = self.puzzle.goal_for(like.shape())?;
        let census = self.count_from(goal.sketches(), limits)?;
        if census.stopped().is_some() {
            return Ok(Some(census));
        }
        let each = goal.numberings();
        let scaled = |layer: &Layer| Layer::new(layer.distance, layer.states.saturating_mul(each));
        let farthest = census.farthest().iter().map(|board| goal.numbered(board));
        Ok(Some(Census::complete(census.layers().iter().map(scaled).collect(), farthest.collect())))
    }

    fn walk_origin(&self, like: &Board, random: &mut Random) -> Option<Board> {
        Some(self.puzzle.goal_for(like.shape()).ok()?.random_example(random))
    }

    fn solves_any_start(&self, like: &Board) -> bool {
        self.puzzle.goal_for(like.shape()).is_ok_and(|goal| goal.sketch().reach() <= SMALL_SPACE)
    }
}

impl Resumable for VariantSolver {
    const RESUME: Option<Resume<Self>> = Some(|variant, board, wanted, log, limits| {
        let found =
            variant.ask(board, limits, |solver, state| solver.resume(state, wanted, log, limits));
        variant.replayed(board, found?)
    });

    fn log_number(&self, board: &Board, slide: &Slide) -> Result<Option<u32>, Error> {
        self.translation(board.shape())?.move_number(board, *slide).map(Some)
    }

    fn question(&self, start: &Board) -> String {
        let goal = self.puzzle.goal_for(start.shape()).map(|goal| goal.to_string());
        format!("{} to {}", self.puzzle.state_text(start), goal.unwrap_or_default())
    }
}

/// Fails if the boards that `board` reaches could never all be kept.
fn room_for(board: &Board, watch: &Watch<'_>) -> Result<(), Stopped> {
    let bytes = board.reach() * size_of::<Board>() as f64;
    if bytes <= watch.memory_left() as f64 {
        return Ok(());
    }
    Err(watch
        .stopped(Limit::Memory)
        .because(format!("the census would need over {}", size_text(bytes))))
}
