//! One stage: from a state that a subgroup can solve to one that the next can, with the letters of the first.

use std::sync::Arc;

use super::coordinate::{Coordinate, MoveTable, Value};
use super::coset_key::CosetKey;
use super::database::Database;
use super::features::StageOrbitals;
use super::locator::Locator;
use super::patterns::{self, MOST_ENTRIES_OF_PAIR, Pattern};
use super::planner;
use super::subgroup::Subgroup;
use crate::engine::group::{Colour, Transporter};
use crate::engine::strategies::factorisation::alphabet::{Alphabet, Letter};
use crate::runtime::{Booking, Budget, Cut};

pub(super) struct Stage {
    pub(super) letters: Vec<Letter>,
    /// For each letter, whether the next stage has it too.
    pub(super) is_kept: Vec<bool>,
    pub(super) databases: Vec<Database>,
    /// Few states need fewer moves than this.
    pub(super) depth: f64,
    /// How wide its beam is beside those of other stages.
    pub(super) effort: f64,
    home: Vec<Colour>,
    locator: Locator,
    key: CosetKey,
    /// In the next subgroup.
    transporter: Transporter,
    _booking: Booking,
}

impl Stage {
    pub(super) fn new(
        alphabet: &Alphabet,
        [upper, lower]: [&Subgroup; 2],
        home: &[Colour],
        work: &mut Budget<'_>,
    ) -> Result<Self, Cut> {
        let mut budget = Budget::of_any_work(work.watch());
        let is_kept = Vec::from_iter(upper.letters.iter().map(|&letter| lower.has(letter)));
        let orbitals = StageOrbitals { upper: &upper.orbitals, lower: &lower.orbitals, home };
        let builder =
            Builder { alphabet, letters: &upper.letters, is_kept: &is_kept, known: Vec::new() };

        let databases = builder.databases(orbitals, &mut budget)?;
        let transporter =
            Transporter::new(&alphabet.generators(&lower.letters), home, &mut budget)?;
        work.spend(budget.spent() as usize + 3 * home.len().pow(3))?;
        Ok(Self {
            letters: upper.letters.clone(),
            is_kept,
            databases,
            depth: planner::depth(upper, lower),
            effort: effort(upper, lower),
            home: home.to_vec(),
            locator: Locator::new(home, |point| upper.orbitals.orbit(point)),
            key: CosetKey::new(orbitals),
            transporter,
            _booking: budget.into_booking(),
        })
    }

    /// Those of each database, for a state that the stage's subgroup can solve.
    pub(super) fn values(&self, colours: &[Colour]) -> Option<Vec<[Value; 2]>> {
        let points = self.locator.locate(colours);
        let of = |database: &Database| {
            let [row, column] = &database.coordinates;
            Some([row.value(&points)?, column.value(&points)?])
        };
        self.databases.iter().map(of).collect()
    }

    /// The work of [`values`](Self::values).
    pub(super) fn work_for_values(&self) -> usize {
        80 * self.databases.len() + 3 * self.home.len()
    }

    pub(super) fn distances(&self, values: &[[Value; 2]]) -> impl Iterator<Item = u8> {
        self.databases.iter().zip(values).map(|(database, &values)| database.distance(values))
    }

    pub(super) fn coset_key(&self, colours: &[Colour]) -> u64 {
        self.key.of(&self.locator.locate(colours))
    }

    /// Whether the next subgroup is found to solve a state. The databases miss parities, for one.
    pub(super) fn is_goal(&self, colours: &[Colour], budget: &mut Budget<'_>) -> Result<bool, Cut> {
        /// Backtracking may take this many times as long as a search that never does.
        const PATIENCE: usize = 4;
        let most = PATIENCE * colours.len() * (colours.len() + 40);
        let is_home = |point: usize, colour| colour == self.home[point];
        let find = |budget: &mut _| self.transporter.find(colours, is_home, budget);
        Ok(budget.within(most as u64, find)?.flatten().is_some())
    }
}

/// A layer gets the same work in each stage, and more where the stage has more cosets.
fn effort(upper: &Subgroup, lower: &Subgroup) -> f64 {
    const USUAL_BRANCHING: f64 = 20.0;
    const LEAST_BRANCHING: f64 = 4.0;
    const USUAL_INDEX: f64 = 1e10;
    /// The effort grows with this power of the index, within four digits of the usual one.
    const EXPONENT: f64 = 0.15;
    let ratio = ((upper.log_size - lower.log_size).exp() / USUAL_INDEX).clamp(1e-4, 1e4);
    /// A beam that misses the goal of a stage this deep wanders for dozens of moves, so it gets far more.
    const GREAT_DEPTH: f64 = 16.0;
    const FACTOR_IF_DEEP: f64 = 3.0;
    let deep = if planner::depth(upper, lower) > GREAT_DEPTH { FACTOR_IF_DEEP } else { 1.0 };
    deep * USUAL_BRANCHING / upper.branching.max(LEAST_BRANCHING) * ratio.powf(EXPONENT)
}

struct Builder<'a> {
    alphabet: &'a Alphabet,
    letters: &'a [Letter],
    is_kept: &'a [bool],
    known: Vec<Arc<MoveTable>>,
}

impl Builder<'_> {
    fn databases(
        mut self,
        orbitals: StageOrbitals<'_>,
        budget: &mut Budget<'_>,
    ) -> Result<Vec<Database>, Cut> {
        /// A parity hides a factor of 2.
        const LEAST_HIDDEN: f64 = 1.5;
        let mut databases = Vec::new();
        for pattern in patterns::choose(orbitals, budget)? {
            databases.extend(self.database(&pattern, budget)?);
        }
        // A database of a whole orbit sees what its orbitals hide, such as the twist of a cube's tetrads.
        for kinds in orbitals.small_orbits(f64::from(Value::MAX).ln()) {
            let visible = orbitals.information(&kinds) + LEAST_HIDDEN.ln();
            let database = self.database(&[kinds, Vec::new()], budget)?;
            databases.extend(database.filter(|database| database.information() > visible));
        }
        Ok(databases)
    }

    /// None if it is far larger than the orbitals have said.
    fn database(
        &mut self,
        pattern: &Pattern,
        budget: &mut Budget<'_>,
    ) -> Result<Option<Database>, Cut> {
        let moves = (self.alphabet, self.letters);
        let [row, column] =
            pattern.each_ref().map(|sets| Coordinate::new(sets, moves, &mut self.known, budget));
        let (Some(row), Some(column)) = (row?, column?) else { return Ok(None) };
        if row.moves.len() as f64 * column.moves.len() as f64 > MOST_ENTRIES_OF_PAIR {
            return Ok(None);
        }
        // Long rows keep the reads of the build close together.
        let mut coordinates = [row, column];
        coordinates.sort_by_key(|coordinate| coordinate.moves.len());
        let is_goal_letter =
            |&at: &usize| self.is_kept[at] && self.alphabet.is_least_generator(self.letters[at]);
        let goal_letters = Vec::from_iter((0..self.letters.len()).filter(is_goal_letter));
        Database::new(coordinates, &goal_letters, budget).map(Some)
    }
}
