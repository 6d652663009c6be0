//! Random members of a group, by product replacement with an accumulator (Celler and others 1995).

use super::permutation::Permutation;
use crate::Random;
use crate::runtime::{Budget, Cut};

/// The usual choices in computer algebra systems.
const LEAST_SLOTS: usize = 10;
const MIXING_STEPS_PER_SLOT: usize = 12;

/// The sequence depends only on the generators.
pub(crate) struct RandomMembers {
    /// They always generate the group.
    slots: Vec<Permutation>,
    product: Permutation,
    random: Random,
}

impl RandomMembers {
    pub(crate) fn new(
        points: usize,
        generators: &[Permutation],
        budget: &mut Budget<'_>,
    ) -> Result<Self, Cut> {
        let (mut slots, product) = (generators.to_vec(), Permutation::identity(points));
        slots.resize(slots.len().max(LEAST_SLOTS), product.clone());
        let steps = MIXING_STEPS_PER_SLOT * slots.len();
        let mut members = Self { slots, product, random: Random::new(0, 0) };
        for _ in 0..steps {
            budget.spend(points + 60)?;
            members.next();
        }
        Ok(members)
    }

    pub(crate) fn next(&mut self) -> &Permutation {
        let count = self.slots.len();
        let slot = self.random.index(count);
        let other = (slot + 1 + self.random.index(count - 1)) % count;
        self.slots[slot] = self.slots[slot].then(&self.slots[other]);
        self.product = self.product.then(&self.slots[slot]);
        &self.product
    }
}
