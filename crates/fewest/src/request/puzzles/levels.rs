//! The levels of a puzzle from a file. Each is opened as a puzzle of its own, and those with the same
//! rules share a solver.
//!
//! An answer must not depend on what else was asked. All that is shared, and why that is safe:
//!
//! | Shared | Between | Why |
//! |---|---|---|
//! | a solver, with its model, picture and level writer | levels of one shape, if no cell is read outside starts and requirements; else only equal levels | they expand to the same rules (see `language/reach.rs`). The start, the requirements, the invariants and the estimate's errors are worked out for each level |
//! | that solver's tables and facts | the same | a solver takes any state as a start, so each fact must know which starts it holds for |
//! | a solver | all scrambles | a scramble gives only a start, and is played with all moves, whichever a solution may use |
//! | a solver with a record's goal | records with the same rules and the same text for it | equal text is read alike by equal rules. The goal is dropped only if it is the one goal state anyway |
//! | the session's goal, moves and metric | all levels | they are kept as text, and read again for each set of rules |
//! | nothing | records with other settings | each is another file to the puzzle cache, with levels of its own |
//! | a checkpoint | all | each key has the level, the goal and the settings |

use std::sync::{Arc, Mutex};

use super::in_field;
use super::variation::Variation;
use crate::input::answer::AnswerNotation;
use crate::input::framing::Framing;
use crate::input::records::Record;
use crate::input::text::is_small_number;
use crate::request::Position;
use crate::request::checkpoint::Identity;
use crate::request::instance::{Instance, Start};
use crate::request::label::LevelLabel;
use crate::rules::{Design, Level, RuleSolver, Rules, Subject, Values};
use crate::runtime::lock;
use crate::{Argument, Error, Hint, Notation, Puzzle, Solver};

/// How many solvers stay open where all levels of one size share one. Otherwise only the last does.
const MOST_SHARED: usize = 8;

pub(in crate::request) struct Levels {
    /// The session's level, with the file's own goal and all its moves.
    whole: Rules,
    own: Arc<RuleSolver>,
    own_start: Start<Values>,
    origin: Origin,
    variation: Variation,
    /// The one used last comes last.
    recent: Mutex<Vec<Arc<Slot>>>,
}

/// Where the session's own start comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    DefaultLevel,
    /// The entries of a file are then states of this level.
    GivenLevel,
    GivenState,
}

/// The solver for all levels with the same rules and goal.
struct Slot {
    level: Level,
    goal: Option<String>,
    /// Locked while the level loads, so that only those who need this one wait.
    solver: Mutex<Option<Arc<RuleSolver>>>,
}

impl Drop for Slot {
    /// Reports keep the solver, to write their moves, and many may be waiting to be printed.
    fn drop(&mut self) {
        if let Some(solver) = lock(&self.solver).as_ref() {
            solver.forget_tables();
        }
    }
}

impl Levels {
    pub(super) fn new(
        whole: Rules,
        own: Arc<RuleSolver>,
        own_start: Start<Values>,
        origin: Origin,
        variation: Variation,
    ) -> Self {
        Self { whole, own, own_start, origin, variation, recent: Mutex::default() }
    }

    pub(in crate::request) fn rules(&self) -> &Rules {
        &self.whole
    }

    /// The session's level, for new ones to be like it.
    pub(in crate::request) fn example(&self) -> Result<Rules, Error> {
        if self.origin == Origin::GivenState {
            return Err(Design::variant());
        }
        Ok(self.own.puzzle().clone())
    }

    pub(in crate::request) fn position(&self, entry: &str) -> Result<Position, Error> {
        let mut subject = self.whole.read_entry(entry)?;
        // A level that was written for a state of the session's own is that state, and has its numbers.
        if !self.whole.has_levels_for_start()
            && subject.level.is_some()
            && let Some(state) = self.whole.read_state_of_level(entry)
        {
            subject = Subject { level: None, state: Some(self.whole.state_text(&state)) };
        }
        self.open(subject, None)?.start.required().cloned()
    }

    /// A record's start, with the session's goal and settings. It may be a level even beside a given one.
    pub(in crate::request) fn start_of(&self, record: &Record) -> Result<Position, Error> {
        match &record.start {
            Some(entry) if record.argument("level").is_none_or(is_small_number) => {
                self.position(entry)
            }
            _ => self.open(self.subject(record)?, None)?.start.required().cloned(),
        }
    }

    /// Whether the arguments leave no start for a file to bring.
    pub(in crate::request) fn has_given_start(&self) -> bool {
        self.origin == Origin::GivenState
            || (self.origin == Origin::GivenLevel && self.whole.has_scrambles())
    }

    pub(in crate::request) fn framing(&self) -> Box<dyn Framing + '_> {
        Box::new(self.whole.framing())
    }

    /// Closes the solvers of other levels, and returns whether there was any.
    pub(in crate::request) fn clear(&self) -> bool {
        !std::mem::take(&mut *lock(&self.recent)).is_empty()
    }

    pub(in crate::request) fn open_record(&self, record: &Record) -> Result<Instance, Error> {
        self.open(self.subject(record)?, record.argument("goal"))
            .map_err(|error| self.with_title_hint(error, record))
    }

    /// A title that is made of symbols is read as a row, and spoils the level below it.
    fn with_title_hint(&self, error: Error, record: &Record) -> Error {
        let rows = record.start.as_deref().and_then(|text| text.split_once('\n'));
        let may_have_title = rows.is_some_and(|(first, rest)| {
            first.starts_with(char::is_alphabetic) && self.whole.with_level(rest).is_ok()
        });
        if !may_have_title || error.hint().is_some() {
            return error;
        }
        error.with_hint(Hint::new("if the first row is a title, put `Title:` or `;` before it", []))
    }

    fn subject(&self, record: &Record) -> Result<Subject, Error> {
        let Some(start) = &record.start else { return Ok(Subject { level: None, state: None }) };
        // Beside a board, a column called `level` often holds only the levels' numbers.
        match record.argument("level").filter(|level| !is_small_number(level)) {
            Some(level) => {
                let level = self.whole.read_level(level).map_err(in_field("level"))?;
                Ok(Subject { level: Some(level), state: Some(start.clone()) })
            }
            None if self.origin == Origin::GivenLevel => match self.whole.read_state(start) {
                Ok(_) => Ok(Subject { level: None, state: Some(start.clone()) }),
                Err(error) => Err(error.with_hint(Hint::new(
                    "beside a level, {} holds states of it; for a pack, leave the level out",
                    [Argument::Input],
                ))),
            },
            None => self.whole.read_entry(start),
        }
    }

    /// A level or a state, or by default the session's own.
    pub(in crate::request) fn open_entry(&self, entry: Option<&str>) -> Result<Instance, Error> {
        if let Some(text) = entry {
            return self.open(self.whole.read_entry(text)?, None);
        }
        let has_level = self.origin != Origin::GivenState || !self.whole.has_scrambles();
        let level = self.whole.own_level();
        let label = LevelLabel {
            solver: Arc::clone(&self.own),
            level: level.filter(|_| has_level).cloned(),
        };
        Ok(Instance {
            identity: level.map(|level| self.identity(&self.whole, level, None)),
            label: Some(label),
            ..Instance::sharing(Arc::clone(&self.own), self.own_start.clone())
        })
    }

    fn open(&self, subject: Subject, goal: Option<&str>) -> Result<Instance, Error> {
        let level = subject.level.as_ref().or(self.whole.own_level());
        let level = level.ok_or_else(|| Error::internal("a puzzle with levels has none"))?;
        let (mut solver, mut slot) = self.solver(level, None)?;
        // A scramble may use the moves that a solution may not.
        let rules = if self.whole.has_scrambles() { &self.whole } else { solver.puzzle() };
        // A bad level is refused beside a state too, whether or not another one has loaded the solver.
        let own_start = || rules.start_of(level).map_err(|error| self.variation.in_file(error));
        let start = match (&subject.level, &subject.state) {
            (_, None) => own_start()?,
            (None, Some(state)) => solver.puzzle().read_state(state)?,
            (Some(_), Some(state)) => {
                own_start().and_then(|_| solver.puzzle().read_state(state))?
            }
        };
        // Our own results repeat their goal.
        let is_other = |goal: &&str| {
            let own = solver.puzzle().goal(&start);
            own.is_none() || own != solver.puzzle().read_state(goal).ok()
        };
        let goal = goal.filter(is_other);
        let identity = Some(self.identity(solver.puzzle(), level, goal));
        if let Some(goal) = goal {
            (solver, slot) = self.solver(level, Some(goal))?;
        }
        let has_level =
            subject.level.is_some() || subject.state.is_none() || !self.whole.has_scrambles();
        let label =
            LevelLabel { solver: Arc::clone(&solver), level: has_level.then(|| level.clone()) };
        Ok(Instance {
            identity,
            label: Some(label),
            _tables: slot.map(|slot| slot as _),
            ..Instance::sharing(solver, Start::Given(start))
        })
    }

    /// `goal` is a record's own. Whether a goal is read as a level, and what that leaves open, depends on
    /// the file's picture, its notation and how it writes levels, which are otherwise no part of a key.
    fn identity(&self, rules: &Rules, level: &Level, goal: Option<&str>) -> Identity {
        let identity = self.variation.identity.at_level(level.text(), goal);
        let goal = goal.or(self.variation.goal.as_deref());
        if let Some(Ok(patterns)) = goal.and_then(|goal| rules.read_cube_goal(goal)) {
            return identity.with_goal_values(&patterns.concat(), true);
        }
        match goal.and_then(|goal| Some((goal, rules.read_goal_of_level(goal)?))) {
            Some((goal, values)) => identity.with_goal_values(&values, rules.widens_goal(goal)),
            None => identity,
        }
    }

    /// The solver for a level, and what keeps its tables unless it is the session's own.
    fn solver(
        &self,
        level: &Level,
        goal: Option<&str>,
    ) -> Result<(Arc<RuleSolver>, Option<Arc<Slot>>), Error> {
        let is_own =
            self.whole.own_level().is_some_and(|own| self.whole.has_same_rules_for(own, level));
        if is_own && goal.is_none() {
            return Ok((Arc::clone(&self.own), None));
        }
        let slot = self.slot(level, goal);
        let mut loaded = lock(&slot.solver);
        let solver = match &*loaded {
            Some(solver) => Arc::clone(solver),
            None => {
                let puzzle =
                    self.whole.at_level(level).map_err(|error| self.variation.in_file(error))?;
                let puzzle = match goal {
                    Some(goal) => puzzle.with_goal(goal).map_err(in_field("goal"))?,
                    None => self.variation.with_goal(puzzle)?,
                };
                Arc::clone(loaded.insert(Arc::new(self.variation.solver(puzzle)?)))
            }
        };
        drop(loaded);
        Ok((solver, Some(slot)))
    }

    fn slot(&self, level: &Level, goal: Option<&str>) -> Arc<Slot> {
        let fits = |slot: &Arc<Slot>| {
            slot.goal.as_deref() == goal && self.whole.has_same_rules_for(&slot.level, level)
        };
        let mut recent = lock(&self.recent);
        let slot = match recent.iter().position(fits) {
            Some(index) => recent.remove(index),
            None => Arc::new(Slot {
                level: level.clone(),
                goal: goal.map(str::to_owned),
                solver: Mutex::default(),
            }),
        };
        recent.push(Arc::clone(&slot));
        let most = if self.whole.has_levels_for_start() { MOST_SHARED } else { 1 };
        let closed = (recent.len() > most).then(|| recent.remove(0));
        // Freeing a solver takes a while, and the other threads need the list.
        drop(recent);
        drop(closed);
        slot
    }
}
