//! What differs between puzzles in how their states and results are shown.

use serde_json::Value;

use crate::hanoi::{Recursion, Towers};
use crate::input::answer::AnswerNotation;
use crate::input::text::{has_cells, rows_text};
use crate::jugs::Target;
use crate::picture::Picture;
use crate::rules::{CostName, Level};
use crate::solver::Resumable;
use crate::tiles::Board;
use crate::{Count, Error, Hint, Solver};

/// How a puzzle's solutions are best laid out as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// All moves in one word.
    OneWord,
    /// All moves on one line, with spaces between them.
    OneLine,
    /// A line for each move.
    MovePerLine,
    /// A line for each move, with the state that it leads to.
    MoveAndStatePerLine,
}

/// What a picture of a state shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scene {
    /// Sliding tiles.
    Board(Board),
    /// Water jugs.
    #[non_exhaustive]
    Jugs {
        /// What each can hold.
        capacities: Vec<u64>,
        /// What each holds.
        levels: Vec<u64>,
        /// What they must hold.
        target: Target,
    },
    /// Discs on pegs.
    Towers(Towers),
    /// The name and the value of each variable.
    Variables(Vec<(String, String)>),
    /// Sliding tiles whose numbers may repeat, or whose goal leaves cells open.
    #[non_exhaustive]
    Tiles {
        /// The cells in a row.
        width: usize,
        /// Each cell's tile, row by row. The blank is 0, and a tile written `?` is `u16::MAX`.
        numbers: Vec<u16>,
        /// The tile that the goal wants in each cell, if it wants one.
        goal: Vec<Option<u16>>,
    },
}

/// What the request layer needs of a puzzle, beyond its rules and its notation.
pub(super) trait Presentation: AnswerNotation {
    /// The arguments beside `goal` that a record may bring.
    const ARGUMENTS: &[&str];
    /// The others that change the question. A field of such a name is refused.
    const OPTIONS: &[&str] = &[];
    /// Whether a census measures from the goal, not from the start.
    const COUNTS_FROM_GOAL: bool = false;

    /// Whether `text` is this question's own value of an argument: one of [`Self::ARGUMENTS`], `level`,
    /// `set.NAME`, or a `goal` that is no single state.
    fn has_argument(&self, start: &Self::State, name: &str, text: &str) -> bool;

    fn layout(&self) -> Layout;

    /// Takes the numbers as they stand, with none of the guesses that reading text makes.
    /// `like` is any state of the puzzle, which tells its size.
    fn read_numbers(&self, row: &[i64], like: Option<&Self::State>) -> Result<Self::State, Error>;

    /// A grid of numbers of this height and width, unless only the notation can tell what it means.
    fn read_grid(&self, _sizes: [usize; 2], _cells: &[i64]) -> Option<Result<Self::State, Error>> {
        None
    }

    /// The text that means what a list does, with `unknown` for null.
    fn list_text(&self, items: &[Value], unknown: &str) -> Result<String, Error> {
        rows_text(items, unknown, has_cells)
    }

    /// The cells of a state's level, which must have the sizes and the values of `like`.
    fn cells(&self, _state: &Self::State, _like: &Level) -> Result<Vec<i64>, Error> {
        Err(Error::input("this puzzle has no levels"))
    }

    /// The state as a row of numbers, for array libraries.
    fn numbers(&self, state: &Self::State) -> Vec<i64>;

    /// Every move that might be legal in some state, in move order.
    fn every_move(&self, like: Option<&Self::State>) -> Vec<Self::Move>;

    /// About the operations that it takes to try every move in a state of this size, with `per_move`
    /// more for each move.
    fn expansion_work(&self, state: &Self::State, per_move: usize) -> usize {
        self.every_move(Some(state)).len() * (per_move + self.numbers(state).len())
    }

    /// The entry of [`every_move`](Self::every_move) that a legal move comes under.
    fn as_listed(&self, step: &Self::Move) -> Self::Move {
        step.clone()
    }

    /// Reads a start, with a note on how it was read where that took a guess.
    fn read_start(&self, text: &str) -> Result<(Self::State, Option<String>), Error> {
        Ok((self.read_state(text)?, None))
    }

    /// The state that generated starts and scrambles are made from, for one that tells the size.
    fn model_start(&self, state: &Self::State) -> Result<Self::State, Error> {
        Ok(state.clone())
    }

    /// The level that starts from the position of a state, or why there is none.
    fn to_level(&self, _state: &Self::State) -> Result<String, Error> {
        Err(Error::input("this puzzle has no levels"))
    }

    /// The level that starts from exactly this state, if one is known.
    fn exact_level(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// `STATE in LEVEL`, or the state alone where it needs no level.
    fn state_in_level(&self, state: &Self::State) -> String {
        self.state_text(state)
    }

    /// How a state is given out to be used again. It means the same whichever level is open.
    fn entry(&self, state: &Self::State) -> String {
        self.exact_level(state).unwrap_or_else(|| self.state_in_level(state))
    }

    /// What two starts share if they are one position, whichever level, goal and format they came with.
    fn key(&self, state: &Self::State) -> String {
        self.state_text(state)
    }

    fn cost_name(&self) -> Option<&CostName> {
        None
    }

    /// Whether a census with no start must begin at every goal state, and not at one alone.
    fn counts_from_every_goal(&self) -> bool {
        !Self::COUNTS_FROM_GOAL
    }

    /// What a reader must know to follow the moves, for a headline.
    fn caption(&self, start: &Self::State) -> String {
        format!("start {}", self.state_text(start))
    }

    /// The puzzle's name and its variant, for a page.
    fn title(&self, start: &Self::State) -> String;

    /// The goal in words, for a page.
    fn aim(&self, start: &Self::State) -> Option<String> {
        self.goal(start).map(|goal| self.state_text(&goal))
    }

    /// What else a reader must know to follow a page, such as how the start was made from its `level`.
    fn notes(&self, _start: &Self::State, _level: Option<&str>) -> Vec<String> {
        Vec::new()
    }

    /// Whether a move costs nothing in every state.
    fn is_always_free(&self, _step: &Self::Move) -> bool {
        false
    }

    fn scene(&self, state: &Self::State) -> Scene;

    /// The puzzle's own picture, which takes the place of the scene.
    fn picture(&self, _state: &Self::State) -> Result<Option<Picture>, Error> {
        Ok(None)
    }

    /// The shapes that mark a move on that picture, in place of those that a page derives.
    fn cue(&self, _state: &Self::State, _step: &Self::Move) -> Result<Option<Picture>, Error> {
        Ok(None)
    }

    /// A move in words, where the page cannot tell them from the scenes.
    fn saying(&self, _step: &Self::Move) -> Result<Option<String>, Error> {
        Ok(None)
    }

    /// The recursion that solves a start, where a puzzle shows that in place of a search.
    fn recursion(&self, _start: &Self::State) -> Option<Result<Recursion, Error>> {
        None
    }

    /// The Cantor rank, where a state is a permutation.
    fn rank(&self, _state: &Self::State) -> Option<Count> {
        None
    }

    /// A likely cause of moves that are no solution.
    fn advice(&self, _start: &Self::State, _moves: &[Self::Move]) -> Option<Hint> {
        None
    }
}

/// A solver that reports can keep, to write their states and moves when they are shown.
pub(super) trait Erasable:
    Solver<Puzzle: Presentation> + Resumable + Send + 'static
{
}

impl<S: Solver<Puzzle: Presentation> + Resumable + Send + 'static> Erasable for S {}
