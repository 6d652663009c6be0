//! Nested IDA*, as in Kociemba's two-phase algorithm: every way through a stage, the shortest first, is
//! followed by a search of the later stages for a shorter total.

use std::sync::Arc;

use smallvec::SmallVec;

use super::coordinate::Value;
use super::stage::Stage;
use crate::engine::group::Colour;
use crate::engine::strategies::factorisation::alphabet::{Alphabet, Word};
use crate::runtime::{Budget, Cut};

/// A later stage is searched to this part of its depth. Its hard states are not worth their time, since
/// the first stage soon gives an easier one.
const REACH: f64 = 0.95;

pub(super) struct NestedIdaStar<'a> {
    alphabet: &'a Alphabet,
    stages: &'a [Arc<Stage>],
    /// Only solutions with fewer letters are wanted.
    bound: usize,
    /// It ends once it has done this much work and has a word of at most so many letters.
    enough: (u64, usize),
    best: Option<Word>,
    path: Word,
}

/// The search of one stage from one state.
struct Phase<'a> {
    number: usize,
    stage: &'a Stage,
    colours: &'a [Colour],
    /// Where its letters begin in the path.
    first: usize,
    /// Those of each state on the path.
    values: Vec<[Value; 2]>,
}

impl<'a> NestedIdaStar<'a> {
    pub(super) fn new(alphabet: &'a Alphabet, stages: &'a [Arc<Stage>], bound: usize) -> Self {
        Self { alphabet, stages, bound, enough: (0, 0), best: None, path: Word::new() }
    }

    /// The shortest word that this much work finds. It goes on for a while if that has more than `wanted`
    /// letters, because a search from the beginning would only repeat it.
    pub(super) fn search(
        mut self,
        colours: &[Colour],
        (work, wanted): (u64, usize),
        budget: &mut Budget<'_>,
    ) -> Result<Option<Word>, Cut> {
        const PATIENCE: u64 = 400_000_000;
        self.enough = (work, wanted);
        match budget.within(work.max(PATIENCE), |budget| self.deepen(0, colours, budget)) {
            // The caller's next poll notices the stop.
            Err(cut) if self.best.is_none() => Err(cut),
            _ => Ok(self.best),
        }
    }

    fn deepen(
        &mut self,
        number: usize,
        colours: &[Colour],
        budget: &mut Budget<'_>,
    ) -> Result<(), Cut> {
        let Some(stage) = self.stages.get(number) else {
            (self.bound, self.best) = (self.path.len(), Some(self.path.clone()));
            return Ok(());
        };
        budget.spend(stage.work_for_values())?;
        let Some(values) = stage.values(colours) else { return Ok(()) };
        let least = usize::from(stage.distances(&values).max().unwrap_or(0));
        let most = if number == 0 { u8::MAX.into() } else { (REACH * stage.depth) as usize };
        let mut phase = Phase { number, stage, colours, first: self.path.len(), values };
        for length in least..=most {
            if phase.first + length >= self.bound {
                break;
            }
            self.extend(&mut phase, length, budget)?;
        }
        Ok(())
    }

    /// Tries all the ways to a goal with exactly so many more letters.
    fn extend(
        &mut self,
        phase: &mut Phase<'_>,
        left: usize,
        budget: &mut Budget<'_>,
    ) -> Result<(), Cut> {
        if budget.spent() > self.enough.0 && self.bound <= self.enough.1 {
            return Err(Cut::Spent);
        }
        if left == 0 {
            return self.arrive(phase, budget);
        }
        let (stage, end) = (phase.stage, phase.values.len());
        for index in self.promising(phase, left, budget)?.into_iter().map(usize::from) {
            if self.path.len() + left >= self.bound {
                break;
            }
            for (database, at) in stage.databases.iter().zip(end - stage.databases.len()..) {
                phase.values.push(database.images(phase.values[at]).map(|images| images[index]));
            }
            self.path.push(stage.letters[index]);
            self.extend(phase, left - 1, budget)?;
            self.path.pop();
            phase.values.truncate(end);
        }
        Ok(())
    }

    /// The indexes of the letters after which every database has a goal within reach.
    #[inline(always)]
    fn promising(
        &self,
        phase: &Phase<'_>,
        left: usize,
        budget: &mut Budget<'_>,
    ) -> Result<SmallVec<[u8; 64]>, Cut> {
        let (Self { alphabet, path, .. }, stage) = (self, phase.stage);
        let mut open = SmallVec::new();
        for (index, &letter) in stage.letters.iter().enumerate() {
            // The order of letters that commute is not free across the end of a stage.
            let may_follow = |&last: &_| {
                alphabet.may_follow(last, letter)
                    || (path.len() == phase.first
                        && alphabet.family(last) != alphabet.family(letter))
            };
            // A way that ends in a letter of the next stage has a shorter one within it.
            if path.last().is_none_or(may_follow) && (left > 1 || !stage.is_kept[index]) {
                open.push(index as u8);
            }
        }
        let (mut work, mut count) = (8 * stage.letters.len(), open.len());
        let (here, indexes) = (phase.values.len() - stage.databases.len(), &mut open[..]);
        for (database, &values) in stage.databases.iter().zip(&phase.values[here..]) {
            let ([rows, columns], mut kept) = (database.images(values), 0);
            // With no branch, so that the reads overlap.
            for at in 0..count {
                let index = usize::from(indexes[at]);
                indexes[kept] = index as u8;
                kept += usize::from(
                    usize::from(database.distance([rows[index], columns[index]])) < left,
                );
            }
            (work, count) = (work + 8 * count + 60, kept);
            if count == 0 {
                break;
            }
        }
        open.truncate(count);
        budget.spend(work).map(|()| open)
    }

    fn arrive(&mut self, phase: &Phase<'_>, budget: &mut Budget<'_>) -> Result<(), Cut> {
        let (mut colours, mut next) = (phase.colours.to_vec(), phase.colours.to_vec());
        for &letter in &self.path[phase.first..] {
            self.alphabet.permutation(letter).permute_into(&colours, &mut next);
            std::mem::swap(&mut colours, &mut next);
        }
        budget.spend((self.path.len() - phase.first + 1) * colours.len())?;
        if phase.stage.is_goal(&colours, budget)? {
            self.deepen(phase.number + 1, &colours, budget)?;
        }
        Ok(())
    }
}
