//! Short solutions of permutation puzzles, as words for members of the group that the moves generate.
//!
//! It applies where every move is always legal and only permutes [pieces](crate::engine::pieces). A
//! transporter search finds a member that solves the start, or proves that there is none. Then
//! [`transversals`] always give a word, and [`staged`] search often gives a far shorter one.
//!
//! The limits are 4,096 powers of moves, and about four seconds for the first table.
//!
//! All tables depend on the model and the inventory of pieces alone, so no answer depends on earlier starts.
//! A unit of work is about a nanosecond.

mod alphabet;
mod cache;
mod selection;
mod staged;
mod transversals;

use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

pub(crate) use cache::Factorisers;
pub(crate) use staged::StagedAttempt;

use super::Plan;
use crate::engine::Task;
use crate::engine::compile::operators::GroundEffect;
use crate::engine::compile::successors::SuccessorGenerator;
use crate::engine::group::{Colour, Permutation, Transporter};
use crate::engine::invariants::Reason;
use crate::model::sorted::lookup;
use crate::outcome::Halt;
use crate::runtime::{Booking, Budget, Cut, Watch};
use crate::{Limit, Obstacle, Unsolvable};
use alphabet::{Alphabet, Word};
use cache::lock_if_free;
use staged::{Chain, SetUp};
use transversals::{Size, Transversals};

/// No table is given more work than this.
const MOST_WORK: u64 = 4_000_000_000;
/// The first table is there for an answer at once, and the second for better ones.
const FIRST_TABLE: Size = Size { words_per_point: 3, work: 0 };
/// With more points, the first table has one word for each, to be made within a second.
const MANY_POINTS: usize = 128;
const SECOND_TABLE: Size = Size { words_per_point: 6, work: 500_000_000 };

/// What is derived for the starts with one inventory of pieces.
pub(crate) struct Factoriser {
    task: Task,
    /// What the searches aim at. Where the goal allows several arrangements, all stickers count as different.
    home: Vec<Colour>,
    alphabet: Alphabet,
    transporter: Transporter,
    first_table: Arc<Transversals>,
    second_table: Mutex<Option<Arc<Transversals>>>,
    set_up: Mutex<SetUp>,
    _booking: Booking,
}

/// A start that is solvable, as far as its pieces show.
pub(crate) struct Problem {
    factoriser: Arc<Factoriser>,
    start: Vec<u64>,
    /// It takes the start to a goal.
    member: Permutation,
    /// What that member takes to the home colouring.
    colours: Vec<Colour>,
    /// Whether the memory was too little for it once.
    lacks_second_table: Cell<bool>,
}

/// Whether every move is always legal, and has effects that can be read.
pub(crate) fn has_free_moves(generator: &SuccessorGenerator) -> bool {
    generator.operators.list.iter().all(|operator| {
        operator.is_exact
            && operator.guards.is_empty()
            && operator.effects.iter().all(|effect| effect.1 != GroundEffect::Unknown)
    })
}

impl Factoriser {
    /// None if the task has no pieces.
    fn new(task: Task, most_work: u64, watch: &Watch<'_>) -> Result<Option<Self>, Cut> {
        let Some(pieces) = &task.pieces else { return Ok(None) };
        let mut budget = Budget::new(most_work, watch);
        let home = if pieces.is_home_the_goal {
            pieces.home.clone()
        } else {
            Permutation::identity(pieces.points()).to_vec()
        };
        let moves = task.operators().iter().enumerate();
        let moves = Vec::from_iter(moves.map(|(index, it)| (pieces.permutation(index), it.cost)));
        let alphabet = Alphabet::new(&moves, &mut budget)?;
        let transporter = Transporter::new(&alphabet.all_generators(), &home, &mut budget)?;
        let work = Budget::new(most_work - budget.spent(), watch);
        let size = if home.len() > MANY_POINTS {
            Size { words_per_point: 1, ..FIRST_TABLE }
        } else {
            FIRST_TABLE
        };
        let first_table = Transversals::new(&alphabet, &transporter, &home, size, work)?;
        Ok(Some(Self {
            task,
            home,
            alphabet,
            transporter,
            first_table: Arc::new(first_table),
            second_table: Mutex::default(),
            set_up: Mutex::default(),
            _booking: budget.into_booking(),
        }))
    }

    /// It fails if no member of the group takes the start to a goal, and gives none if that stays open.
    pub(crate) fn problem(
        self: &Arc<Self>,
        start: &[u64],
        watch: &Watch<'_>,
    ) -> Result<Option<Problem>, Halt> {
        /// Only repeated pieces make the search backtrack, and then mostly where there is no solution.
        const WORK: u64 = 200_000_000;
        let Some(pieces) = &self.task.pieces else { return Ok(None) };
        let Some(classes) = pieces.read(start) else { return Ok(None) };
        let mut budget = Budget::new(WORK, watch);
        for goal in &pieces.goals {
            let allows = |point: usize, class: Colour| {
                lookup(goal, point as u16).is_none_or(|allowed| allowed.contains(class.into()))
            };
            let Ok(found) = self.transporter.find(&classes, allows, &mut budget) else {
                return Ok(watch.poll().map(|()| None)?);
            };
            if let Some(member) = found {
                let colours = member.inverse().permuted(&self.home);
                let (factoriser, start) = (Arc::clone(self), start.to_vec());
                return Ok(Some(Problem {
                    factoriser,
                    start,
                    member,
                    colours,
                    lacks_second_table: false.into(),
                }));
            }
        }
        Err(Unsolvable::new(Obstacle::Invariant, Reason::Group.clause(&self.task)).into())
    }

    /// It is the first table again if the second is too much work, and none if there is no memory for it now.
    fn second_table(&self, watch: &Watch<'_>) -> Result<Option<Arc<Transversals>>, Halt> {
        let mut table = watch.lock(&self.second_table)?;
        if table.is_none() {
            let Self { alphabet, transporter, home, .. } = self;
            let budget = Budget::new(MOST_WORK, watch);
            *table = match Transversals::new(alphabet, transporter, home, SECOND_TABLE, budget) {
                Ok(made) => Some(Arc::new(made)),
                Err(Cut::Spent | Cut::TooLarge) => Some(Arc::clone(&self.first_table)),
                Err(Cut::NoMemory) => None,
                Err(Cut::Stopped(stopped)) => return Err(stopped.into()),
            };
        }
        Ok(table.clone())
    }
}

/// What a search has found.
pub(crate) struct Found {
    /// The length of its word, if it has one.
    pub(crate) letters: Option<usize>,
    /// None also if the goal asks for more than the pieces show, and the word does not give it.
    pub(crate) plan: Option<Plan>,
    /// Without any tables that it made.
    pub(crate) work: u64,
}

pub(crate) enum Readiness<Tables> {
    Ready(Tables),
    NotYet,
    /// At least for this start.
    Never,
}

impl Problem {
    /// A beam through the stabiliser chain, of about this much work.
    pub(crate) fn by_transversals(
        &self,
        work: u64,
        wants_second_table: bool,
        watch: &Watch<'_>,
    ) -> Result<Found, Halt> {
        let Factoriser { alphabet, first_table, .. } = &*self.factoriser;
        let mut table = Arc::clone(first_table);
        if wants_second_table && !self.lacks_second_table.get() {
            let second = self.factoriser.second_table(watch)?;
            self.lacks_second_table.set(second.is_none());
            table = second.unwrap_or(table);
        }
        let widest = watch.memory_left() / 2 / table.bytes_per_width() as u64;
        let width = (work / table.work_per_width() as u64).min(widest).max(1) as usize;
        let mut budget = Budget::of_any_work(watch);
        let word = table.search(alphabet, &self.member, width, &mut budget);
        Ok(self.found(Some(word.map_err(|_| halt(watch))?), &budget))
    }

    /// Goes on with the chain of subgroups. Where a proof is waiting, it begins once it has `earned` the work
    /// that is forecast, and may take twice what it has earned.
    pub(crate) fn chain(
        &self,
        earned: Option<u64>,
        watch: &Watch<'_>,
    ) -> Result<Readiness<Arc<Chain>>, Halt> {
        let Factoriser { alphabet, home, set_up, .. } = &*self.factoriser;
        let Some(mut set_up) = lock_if_free(set_up, earned.is_none(), watch)? else {
            return Ok(Readiness::NotYet);
        };
        let most_work = match earned {
            Some(work) if work < SetUp::forecast(alphabet, home.len()) => 0,
            Some(work) => work.saturating_mul(2),
            None => u64::MAX,
        };
        while set_up.chain().is_none() && set_up.work() < most_work {
            // Only a limit fails a step, so a later start may go on. Without memory, it begins again.
            if set_up.step(alphabet, home, watch).is_err() {
                watch.poll()?;
                *set_up = SetUp::default();
                return Ok(Readiness::Never);
            }
        }
        Ok(set_up
            .chain()
            .map_or(Readiness::NotYet, |it| it.map_or(Readiness::Never, Readiness::Ready)))
    }

    pub(crate) fn by_stages(
        &self,
        chain: &Chain,
        attempt: StagedAttempt,
        watch: &Watch<'_>,
    ) -> Result<Found, Halt> {
        let mut budget = Budget::of_any_work(watch);
        let word = chain.search(&self.factoriser.alphabet, &self.colours, attempt, &mut budget);
        Ok(self.found(word.map_err(|_| halt(watch))?, &budget))
    }

    /// No solution costs less. Each move is at most one letter, and every goal shows the home colouring.
    pub(crate) fn lower_bound(&self, chain: &Chain) -> u64 {
        let task = &self.factoriser.task;
        let has_one_goal = task.pieces.as_ref().is_some_and(|it| it.is_home_the_goal);
        if has_one_goal {
            chain.lower_bound(&self.colours).saturating_mul(task.least_cost)
        } else {
            0
        }
    }

    /// The natural logarithm of the group's order, and the length that nearly all its members need.
    pub(crate) fn counting_bound(&self) -> (f64, f64) {
        let Factoriser { alphabet, transporter, .. } = &*self.factoriser;
        let branching = alphabet.branching(&Vec::from_iter(alphabet.letters()));
        (transporter.log_order(), transporter.log_order() / branching.max(2.0).ln())
    }

    fn found(&self, word: Option<Word>, budget: &Budget<'_>) -> Found {
        let plan = word.as_ref().and_then(|word| self.plan(word));
        Found { letters: word.map(|word| word.len()), plan, work: budget.spent() }
    }

    /// None unless it reaches a goal.
    fn plan(&self, word: &Word) -> Option<Plan> {
        let Factoriser { task, alphabet, .. } = &*self.factoriser;
        let plan = alphabet.moves(word).into_iter().map(|index| task.operators()[index].rule);
        let (plan, mut state, mut next) =
            (Plan::from_iter(plan), self.start.clone(), self.start.clone());
        for &rule in &plan {
            task.generator.apply(rule, &state, &mut next).then_some(())?;
            std::mem::swap(&mut state, &mut next);
        }
        task.generator.is_goal(&state).then_some(plan)
    }
}

/// Why a search whose work has no limit was cut short.
fn halt(watch: &Watch<'_>) -> Halt {
    watch.poll().err().unwrap_or_else(|| watch.stopped(Limit::Memory)).into()
}

fn hash(colours: &[Colour]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(colours)
}
