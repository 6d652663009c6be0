//! Variables, their domains, and their places in a packed state.

use std::sync::Arc;

use crate::rank::{Field, Packing, Words};

/// The most words in a state.
const MOST_WORDS: usize = 128;

/// The values from `low` to `high`. A state stores a value less `low`.
#[derive(Clone, Debug, Eq)]
pub(in crate::rules) struct Domain {
    pub(in crate::rules) low: i64,
    pub(in crate::rules) high: i64,
    /// The names of the values from 0, where they are not plain numbers.
    pub(in crate::rules) names: Option<Arc<[String]>>,
}

impl PartialEq for Domain {
    /// Each copy in each rule compares two domains, so names that are shared are not read.
    fn eq(&self, other: &Self) -> bool {
        let has_same_names = match (&self.names, &other.names) {
            (Some(own), Some(others)) => Arc::ptr_eq(own, others) || own == others,
            (own, others) => own.is_none() && others.is_none(),
        };
        self.low == other.low && self.high == other.high && has_same_names
    }
}

impl Domain {
    pub(in crate::rules) fn named(names: Arc<[String]>) -> Self {
        Self { low: 0, high: names.len() as i64 - 1, names: Some(names) }
    }

    pub(in crate::rules) fn size(&self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    pub(in crate::rules) fn stored(&self, value: i64) -> Option<u64> {
        (self.low..=self.high).contains(&value).then(|| value.abs_diff(self.low))
    }

    pub(in crate::rules) fn value(&self, stored: u64) -> i64 {
        self.low.wrapping_add_unsigned(stored)
    }

    pub(in crate::rules) fn text(&self, value: i64) -> String {
        let name = self.names.as_ref().and_then(|names| names.get(usize::try_from(value).ok()?));
        name.cloned().unwrap_or_else(|| value.to_string())
    }

    /// The names of the values from `low` to `high`, which may be only a part of their set.
    pub(in crate::rules) fn own_names(&self) -> Option<&[String]> {
        let names = self.names.as_deref()?;
        Some(names.get(self.low as usize..(self.high + 1) as usize).unwrap_or_default())
    }

    /// The domain as a file would declare it, cut short if it is long.
    pub(in crate::rules) fn description(&self) -> String {
        match self.own_names() {
            Some(names) if names.len() > 8 => format!("{{{}, ...}}", names[..8].join(", ")),
            Some(names) => format!("{{{}}}", names.join(", ")),
            None => format!("{}..{}", self.low, self.high),
        }
    }
}

#[derive(Clone, Debug)]
pub(in crate::rules) struct Variable {
    pub(in crate::rules) name: String,
    pub(in crate::rules) domain: Domain,
}

#[derive(Clone, Debug)]
pub(in crate::rules) struct Variables {
    pub(in crate::rules) list: Vec<Variable>,
    pub(in crate::rules) packing: Packing,
    /// How the file groups them. It means nothing, and serves only to guess at symmetries.
    pub(in crate::rules) arrays: Vec<ArrayShape>,
}

/// Consecutive variables that were declared together. The last index runs fastest.
#[derive(Clone, Debug)]
pub(in crate::rules) struct ArrayShape {
    pub(in crate::rules) first: usize,
    pub(in crate::rules) indexes: Vec<Domain>,
}

impl Variables {
    /// Each variable takes at least one bit.
    pub(in crate::rules) const MOST: usize = 64 * MOST_WORDS;
    pub(in crate::rules) const TOO_LARGE: &str =
        "a state may take at most 8,192 bits; use fewer variables or smaller ranges";

    /// None if a state would be too large.
    pub(in crate::rules) fn new(list: Vec<Variable>) -> Option<Self> {
        Some(Self { packing: Self::packing(&list)?, list, arrays: Vec::new() })
    }

    /// None if a state would be too large.
    pub(in crate::rules) fn packing(list: &[Variable]) -> Option<Packing> {
        let packing = Packing::new(
            list.iter().map(|variable| variable.domain.high.abs_diff(variable.domain.low)),
        );
        (packing.words <= MOST_WORDS).then_some(packing)
    }

    pub(in crate::rules) fn none() -> Self {
        Self { list: Vec::new(), packing: Packing::new([]), arrays: Vec::new() }
    }

    pub(in crate::rules) fn domain(&self, variable: usize) -> &Domain {
        &self.list[variable].domain
    }

    /// How many values a variable has.
    pub(in crate::rules) fn size(&self, variable: usize) -> u64 {
        self.domain(variable).size()
    }

    /// Whether a variable's values are few enough to be tried one by one.
    pub(in crate::rules) fn is_small(&self, variable: usize) -> bool {
        self.size(variable) <= 1024
    }

    pub(in crate::rules) fn field(&self, variable: usize) -> Field {
        self.packing.fields[variable]
    }

    pub(in crate::rules) fn value(&self, variable: usize, state: &[u64]) -> i64 {
        self.domain(variable).value(self.field(variable).get(state))
    }

    /// The state with these stored values.
    pub(in crate::rules) fn pack<State: Words>(
        &self,
        stored: impl IntoIterator<Item = u64>,
    ) -> State {
        let mut state = State::zeroed(self.packing.words);
        for (field, stored) in self.packing.fields.iter().zip(stored) {
            field.set(state.as_mut(), stored);
        }
        state
    }

    pub(in crate::rules) fn texts(&self, state: &[u64]) -> impl Iterator<Item = String> {
        let domains = self.list.iter().map(|variable| &variable.domain);
        domains
            .zip(self.packing.unpack(state))
            .map(|(domain, stored)| domain.text(domain.value(stored)))
    }

    pub(in crate::rules) fn write(&self, state: &[u64], out: &mut String) {
        out.push_str(&Vec::from_iter(self.texts(state)).join(" "));
    }
}
