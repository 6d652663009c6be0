//! A pattern database of a stage. Its goals are all the placements that the next subgroup makes of the
//! solved one, so it never overestimates the moves that the stage needs.

use super::coordinate::{Coordinate, Value};
use crate::runtime::{Budget, Cut, LargeArray};

const UNKNOWN: u8 = u8::MAX;

pub(super) struct Database {
    pub(super) coordinates: [Coordinate; 2],
    columns: usize,
    goals: usize,
    distances: LargeArray<u8>,
}

impl Database {
    /// `goal_letters` are the indexes, among the stage's letters, of generators of the next subgroup.
    pub(super) fn new(
        coordinates: [Coordinate; 2],
        goal_letters: &[usize],
        budget: &mut Budget<'_>,
    ) -> Result<Self, Cut> {
        let [rows, columns] = coordinates.each_ref().map(|coordinate| coordinate.moves.len());
        let size = rows as u64 * columns as u64;
        let mut distances = LargeArray::zeroed(size, budget.watch()).map_err(|_| Cut::NoMemory)?;
        distances.fill(UNKNOWN);
        budget.spend(distances.len() / 2)?;
        let mut database = Self { coordinates, columns, goals: 0, distances };
        let mut frontier = database.mark_goals(goal_letters, budget)?;
        database.goals = frontier;
        let mut unknown = database.distances.len() - frontier;
        for distance in 0..UNKNOWN - 1 {
            if frontier == 0 || unknown == 0 {
                break;
            }
            // Most unknown entries then find a known neighbour after a few tries.
            let is_backward = unknown < 3 * frontier;
            frontier = 0;
            for row in (0..rows).map(|row| row as Value) {
                let (found, work) = if is_backward {
                    database.pull(row, distance)
                } else {
                    database.push(row, distance)
                };
                budget.spend(work + columns / 16)?;
                frontier += found;
            }
            unknown -= frontier;
        }
        Ok(database)
    }

    /// The natural logarithm of its entries for each goal.
    pub(super) fn information(&self) -> f64 {
        (self.distances.len() as f64 / self.goals as f64).ln()
    }

    #[inline(always)]
    pub(super) fn distance(&self, [row, column]: [Value; 2]) -> u8 {
        self.distances[usize::from(row) * self.columns + usize::from(column)]
    }

    /// The values after each letter of the stage.
    #[inline(always)]
    pub(super) fn images(&self, [row, column]: [Value; 2]) -> [&[Value]; 2] {
        [self.coordinates[0].moves.images(row), self.coordinates[1].moves.images(column)]
    }

    /// Calls `visit` with each item and the distance after the letter of the same index.
    #[inline(always)]
    pub(super) fn successors<Item>(
        &self,
        values: [Value; 2],
        items: &mut [Item],
        visit: impl Fn(&mut Item, u8),
    ) {
        let ([rows, columns], distances) = (self.images(values), &self.distances[..]);
        for ((item, &row), &column) in items.iter_mut().zip(rows).zip(columns) {
            visit(item, distances[usize::from(row) * self.columns + usize::from(column)]);
        }
    }

    fn mark_goals(&mut self, letters: &[usize], budget: &mut Budget<'_>) -> Result<usize, Cut> {
        let (mut waiting, mut count) = (vec![self.coordinates.each_ref().map(|it| it.home)], 0);
        let index =
            |[row, column]: [Value; 2]| usize::from(row) * self.columns + usize::from(column);
        self.distances[index(waiting[0])] = 0;
        while let Some([row, column]) = waiting.pop() {
            budget.spend(6 * letters.len())?;
            count += 1;
            let (rows, columns) =
                (self.coordinates[0].moves.images(row), self.coordinates[1].moves.images(column));
            for image in letters.iter().map(|&letter| [rows[letter], columns[letter]]) {
                if std::mem::replace(&mut self.distances[index(image)], 0) != 0 {
                    waiting.push(image);
                }
            }
        }
        Ok(count)
    }

    /// Marks the unknown neighbours of a row's entries at this distance. It returns how many, and the work.
    fn push(&mut self, row: Value, distance: u8) -> (usize, usize) {
        let (distances, width) = (&mut self.distances[..], self.columns);
        let rows = self.coordinates[0].moves.images(row);
        let frontier = Vec::from_iter(memchr::memchr_iter(
            distance,
            &distances[usize::from(row) * width..][..width],
        ));
        let mut found = 0;
        for &column in &frontier {
            let columns = self.coordinates[1].moves.images(column as Value);
            for (&row, &column) in rows.iter().zip(columns) {
                let entry = &mut distances[usize::from(row) * width + usize::from(column)];
                found += usize::from(*entry == UNKNOWN);
                *entry = (*entry).min(distance + 1);
            }
        }
        (found, frontier.len() * (rows.len() + 10))
    }

    /// Marks the unknown entries of a row that have a neighbour at this distance.
    fn pull(&mut self, row: Value, distance: u8) -> (usize, usize) {
        let (distances, width) = (&mut self.distances[..], self.columns);
        let (rows, first) = (self.coordinates[0].moves.images(row), usize::from(row) * width);
        let mut unknown = Vec::from_iter(
            (0..width)
                .filter(|&column| distances[first + column] == UNKNOWN)
                .map(|column| column as Value),
        );
        let (before, mut work) = (unknown.len(), width);
        // Letter by letter, all reads fall in one row, and the list is shortened with no branch.
        for (letter, &image) in rows.iter().enumerate() {
            let (there, mut kept) = (usize::from(image) * width, 0);
            for at in 0..unknown.len() {
                let column = unknown[at];
                let image = self.coordinates[1].moves.images(column)[letter];
                let is_next = distances[there + usize::from(image)] == distance;
                distances[first + usize::from(column)] =
                    if is_next { distance + 1 } else { UNKNOWN };
                unknown[kept] = column;
                kept += usize::from(!is_next);
            }
            work += 2 * unknown.len();
            unknown.truncate(kept);
        }
        (before - unknown.len(), work)
    }
}
