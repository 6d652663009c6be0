//! The estimate in the form that is quickest to read: the greatest of some sums of tables.

use super::Quotient;
use super::sum::{Group, Sum, Tabulator};
use crate::model::{Operation, Terms, Variables};
use crate::rank::Field;

/// Searches add estimates to weights, which must not overflow. A bound that is cut off is still one.
const HIGHEST: i64 = 1 << 36;
const LARGEST_TABLE: u64 = 4096;
/// In operations evaluated: some tens of milliseconds.
const MOST_TABULATING: u64 = 10_000_000;

pub(crate) struct TabulatedEstimate {
    variables: Variables,
    sums: Vec<TabulatedSum>,
}

/// Its arithmetic wraps, as that of terms does, so regrouping the summands changes nothing.
struct TabulatedSum {
    constant: i64,
    tables: Vec<Table>,
    /// The summands that read too much for a table.
    rest: Tabulator,
    divisor: i64,
}

struct Table {
    /// Each variable's field and size. The last runs fastest.
    axes: Vec<(Field, u64)>,
    entries: Vec<i64>,
}

impl TabulatedEstimate {
    pub(crate) fn new(variables: &Variables, operations: &[Operation]) -> Self {
        let mut terms = Terms::default();
        let adopted = terms
            .adopt(operations, |terms, variable| terms.load(variable, variables.domain(variable)));
        let mut quotients = Quotient::all(operations);
        // Quotients may share their terms, and each is read on its own.
        if quotients.len() * operations.len() > MOST_TABULATING as usize {
            quotients = vec![Quotient::whole(operations)];
        }
        let mut work_left = MOST_TABULATING;
        let tabulate = |Quotient { dividend, divisor }| {
            let sum = Sum::new(&terms, [(1, adopted[dividend.index()])]);
            TabulatedSum::new(variables, &terms, sum, divisor, &mut work_left)
        };
        Self { sums: quotients.into_iter().map(tabulate).collect(), variables: variables.clone() }
    }

    pub(super) fn value(&self, state: &[u64]) -> i64 {
        self.sums.iter().map(|sum| sum.value(&self.variables, state)).max().unwrap_or(0)
    }

    /// About the operations that one estimate takes.
    pub(crate) fn work(&self) -> usize {
        const WORK_PER_TERM: usize = 2;
        let lookups = self.sums.iter().flat_map(|sum| &sum.tables).map(|table| table.axes.len());
        lookups.chain(self.sums.iter().map(|sum| WORK_PER_TERM * sum.rest.size() as usize)).sum()
    }

    #[inline]
    pub(crate) fn estimate(&self, state: &[u64]) -> u64 {
        self.value(state).clamp(0, HIGHEST) as u64
    }
}

impl TabulatedSum {
    fn new(
        variables: &Variables,
        terms: &Terms,
        sum: Sum,
        divisor: i64,
        work_left: &mut u64,
    ) -> Self {
        let (mut tables, mut rest) = (Vec::new(), Vec::new());
        match sum.groups(terms, work_left) {
            None => rest = sum.summands,
            Some(groups) => {
                for group in groups {
                    match Table::new(variables, terms, &group, work_left) {
                        Some(table) => tables.push(table),
                        None => rest.extend(group.summands),
                    }
                }
            }
        }
        let rest = Tabulator::new(terms, &rest, &[]);
        Self { constant: sum.constant as i64, tables, rest, divisor }
    }

    #[inline]
    fn value(&self, variables: &Variables, state: &[u64]) -> i64 {
        let entries = self.tables.iter().map(|table| table.entry(state));
        let mut total = entries.fold(self.constant, i64::wrapping_add);
        if self.rest.size() > 0 {
            let rest = self.rest.sum(|variable| variables.value(variable, state));
            total = total.wrapping_add(rest.unwrap_or(0) as i64);
        }
        if self.divisor == 1 { total } else { total.div_euclid(self.divisor) }
    }
}

impl Table {
    /// None if it would be too large.
    fn new(
        variables: &Variables,
        terms: &Terms,
        group: &Group,
        work_left: &mut u64,
    ) -> Option<Self> {
        let axis = |&variable: &usize| (variables.field(variable), variables.size(variable));
        let axes = Vec::from_iter(group.scope.iter().map(axis));
        let size = axes.iter().map(|axis| axis.1).fold(1, u64::saturating_mul);
        if size > LARGEST_TABLE {
            return None;
        }
        let tabulator = Tabulator::new(terms, &group.summands, &[]);
        *work_left = work_left.checked_sub(size * tabulator.size())?;
        let values = |&variable: &usize| {
            let domain = variables.domain(variable);
            (variable, Vec::from_iter(domain.low..=domain.high))
        };
        let mut entries = Vec::new();
        let values = Vec::from_iter(group.scope.iter().map(values));
        tabulator.each(&values, |sum| entries.push(sum as i64));
        Some(Self { axes, entries })
    }

    #[inline]
    fn entry(&self, state: &[u64]) -> i64 {
        let digit = |place, (field, size): &(Field, u64)| place * size + field.get(state);
        self.entries[self.axes.iter().fold(0, digit) as usize]
    }
}
