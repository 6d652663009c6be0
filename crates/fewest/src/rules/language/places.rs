//! Turns reads of arrays into terms. An index that depends on the state chooses among the cells.

use smallvec::{SmallVec, smallvec};

use super::evaluate::{Evaluated, Evaluator};
use super::tree::{Array, Cells, Expression, Items, Place, Whole};
use crate::rules::model::{Domain, Operator, Term, Terms};

/// The cells that a place may be, each with the condition that it is.
pub(super) type Candidates = SmallVec<[(Term, usize); 1]>;

impl Evaluator<'_> {
    pub(super) fn candidates(&mut self, place: &Place) -> Evaluated<Candidates> {
        let mut candidates: Candidates = smallvec![(Terms::TRUE, 0)];
        for (index, domain) in place.indexes.iter().zip(&place.array.indexes) {
            let term = self.value(index)?;
            let known = self.builder.terms.as_constant(term);
            if let Some(stored) = known.and_then(|value| domain.stored(value)) {
                for (_, cell) in &mut candidates {
                    *cell = *cell * domain.size() as usize + stored as usize;
                }
                continue;
            }
            let is_outside = self.builder.terms.is_outside(term, domain);
            self.fail_if(is_outside, index.span, || {
                let (name, range) = (&place.array.name, domain.description());
                format!("an index of `{name}` is out of range {range}")
            });
            candidates = match known {
                Some(_) => Candidates::new(),
                None => self.refine(&candidates, index, term, domain)?,
            };
        }
        Ok(candidates)
    }

    /// Splits each candidate by the values of one more index.
    fn refine(
        &mut self,
        candidates: &Candidates,
        index: &Expression,
        term: Term,
        domain: &Domain,
    ) -> Evaluated<Candidates> {
        let mut refined = Candidates::new();
        for &(so_far, cell) in candidates {
            for stored in 0..domain.size() {
                self.step(index.span)?;
                let is_this = self.builder.terms.is_equal_to(term, domain.value(stored));
                let condition = self.builder.terms.and(so_far, is_this);
                if condition != Terms::FALSE {
                    refined.push((condition, cell * domain.size() as usize + stored as usize));
                }
            }
        }
        Ok(refined)
    }

    pub(super) fn read(&mut self, place: &Place, candidates: &Candidates) -> Term {
        let mut result = None;
        for &(condition, cell) in candidates {
            let value = self.cell(&place.array, cell);
            result = Some(
                result.map_or(value, |others| self.builder.terms.choose(condition, value, others)),
            );
        }
        // With no candidate the index has already failed, and any value will do.
        result.unwrap_or(Terms::FALSE)
    }

    fn cell(&mut self, array: &Array, cell: usize) -> Term {
        match &array.cells {
            Cells::Constants(values) => self.builder.terms.constant(values[cell]),
            Cells::Variables(first) => self.builder.read(first + cell),
        }
    }

    pub(super) fn item(&mut self, whole: &Whole, cell: usize) -> Evaluated<Term> {
        match &whole.items {
            Items::Written(items) => self.value(&items[cell]),
            Items::Named(array) => self.step(whole.span).map(|()| self.cell(array, cell)),
        }
    }

    pub(super) fn is_same_at(&mut self, sides: &[Whole; 2], cell: usize) -> Evaluated<Term> {
        if self.is_unreached() {
            return Ok(Terms::FALSE);
        }
        let (left, right) = (self.item(&sides[0], cell)?, self.item(&sides[1], cell)?);
        Ok(self.builder.terms.apply(Operator::Equal, left, right))
    }
}
