//! Object symmetry: finds parts of a state that may trade places, such as tubes or helper robots.
//!
//! Which variables form a part is guessed from array indexes. The guess is proved by renaming the
//! variables of two parts in every term of the model, and finding the same moves, the same invariants,
//! errors and goals. Then a state and its image are equally far from the goal. It cannot map a state
//! itself: that takes a canonical form, which only a [scope](crate::engine::scope) gives out.

use std::collections::HashSet;

use foldhash::fast::FixedState;

use crate::engine::Interner;
use crate::model::{Check, Domain, Effect, Model, Operation, Operator, Rule, Term, Variables};
use crate::runtime::{Budget, Watch};
use crate::{Limit, Stopped};

/// In terms renamed: about half a second.
const MOST_WORK: u64 = 8_000_000;
/// For a form, in a list and a hash table that may have just doubled, less its operands.
const BYTES_PER_FORM: usize = 250;

/// The variables of one part, in an order that all parts of its kind share.
type Slice = Vec<usize>;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ObjectSymmetry {
    /// The sets of parts that may trade places.
    sets: Vec<Vec<Slice>>,
}

impl ObjectSymmetry {
    pub(crate) fn new(model: &Model, watch: &Watch<'_>) -> Option<Self> {
        Self::by(&mut Prover::new(model, watch))
    }

    /// [`new`](Self::new), which stops where the memory limit would make it find less.
    pub(crate) fn unless_out_of_memory(
        model: &Model,
        watch: &Watch<'_>,
    ) -> Result<Option<Self>, Stopped> {
        let mut prover = Prover::new(model, watch);
        let symmetry = Self::by(&mut prover);
        if prover.is_out_of_memory { Err(watch.stopped(Limit::Memory)) } else { Ok(symmetry) }
    }

    fn by(prover: &mut Prover<'_>) -> Option<Self> {
        let model = prover.model;
        if model.rules().any(Rule::is_interpreted) {
            return None;
        }
        let variables = &model.variables;
        // Sorting variables that no move changes would gain nothing.
        let mut is_changed = vec![false; variables.list.len()];
        for &(variable, _) in model.moves.iter().flat_map(|rule| &rule.effects) {
            is_changed[variable] = true;
        }
        let mut is_taken = vec![false; variables.list.len()];
        let mut sets = Vec::new();
        for mut parts in guesses(variables) {
            let bits = |part: &Slice| {
                part.iter().map(|&one| variables.field(one).mask.count_ones()).sum::<u32>()
            };
            parts.retain(|part| {
                bits(part) <= u64::BITS && part.iter().all(|&variable| !is_taken[variable])
            });
            parts.retain(|part| part.iter().any(|&variable| is_changed[variable]));
            for set in sets_of(parts, |one, other| prover.may_trade(one, other)) {
                for &variable in set.iter().flatten() {
                    is_taken[variable] = true;
                }
                sets.push(set);
            }
        }
        (!sets.is_empty()).then_some(Self { sets })
    }

    /// The subgroup of the swaps that pass a test. It gets, for each variable, the one that it trades with.
    pub(crate) fn subgroup(
        &self,
        variables: &Variables,
        passes: impl Fn(&[usize]) -> bool,
    ) -> Option<Self> {
        let passes = |one: &Slice, other: &Slice| passes(&partners(variables, one, other));
        let sets = Vec::from_iter(self.sets.iter().flat_map(|set| sets_of(set.clone(), passes)));
        (!sets.is_empty()).then_some(Self { sets })
    }

    pub(crate) fn sets(&self) -> &[Vec<Slice>] {
        &self.sets
    }

    /// How many parts may trade places with another.
    pub(crate) fn parts(&self) -> usize {
        self.sets.iter().map(Vec::len).sum()
    }
}

/// The sets of two or more parts that may trade places. If each may with the first of its set, then
/// any two may.
fn sets_of(
    parts: Vec<Slice>,
    mut may_trade: impl FnMut(&Slice, &Slice) -> bool,
) -> Vec<Vec<Slice>> {
    let mut sets: Vec<Vec<Slice>> = Vec::new();
    for part in parts {
        // Like parts are usually declared together, and trying all pairs would be slow.
        let mut recent = sets.iter_mut().rev().take(4);
        match recent.find(|set| may_trade(&set[0], &part)) {
            Some(set) => set.push(part),
            None => sets.push(vec![part]),
        }
    }
    sets.retain(|set| set.len() > 1);
    sets
}

/// For each variable, the one that it trades with when two parts do, or else itself.
fn partners(variables: &Variables, one: &Slice, other: &Slice) -> Vec<usize> {
    let mut partners = Vec::from_iter(0..variables.list.len());
    for (&first, &second) in one.iter().zip(other) {
        partners.swap(first, second);
    }
    partners
}

/// For each index: the slices of all arrays that have it, then those of each array alone. Last, the
/// single variables of each domain.
fn guesses(variables: &Variables) -> Vec<Vec<Slice>> {
    let mut slicings: Vec<(&Domain, usize, Vec<Slice>)> = Vec::new();
    for (number, array) in variables.arrays.iter().enumerate() {
        let cells: u64 = array.indexes.iter().map(Domain::size).product();
        let mut stride = cells;
        for index in &array.indexes {
            stride /= index.size();
            let slice =
                |value| (0..cells).filter(move |cell| cell / stride % index.size() == value);
            let parts = (0..index.size())
                .map(|value| slice(value).map(|cell| array.first + cell as usize).collect());
            slicings.push((index, number, parts.collect()));
        }
    }
    let mut guesses = Interner::default();
    for (index, ..) in &slicings {
        let mut alike: Vec<_> = slicings.iter().filter(|slicing| slicing.0 == *index).collect();
        alike.dedup_by_key(|slicing| slicing.1);
        let part =
            |value: usize| alike.iter().flat_map(|slicing| slicing.2[value].clone()).collect();
        guesses.insert((0..index.size() as usize).map(part).collect());
    }
    for (.., parts) in slicings {
        guesses.insert(parts);
    }
    guesses.insert((0..variables.list.len()).map(|variable| vec![variable]).collect());
    Vec::from_iter(guesses)
}

/// A term in a form that does not depend on the order of operands that commute.
#[derive(Clone, PartialEq, Eq, Hash)]
enum TermForm {
    Plain(Operation),
    Unordered(Operator, Vec<Term>),
    /// An error's condition, and the requirements that are tested before it.
    Failure(Term, Vec<Term>),
}

/// A rule, but for its name and for any order of its conditions that does not decide an error.
#[derive(PartialEq, Eq, Hash)]
struct RuleMeaning {
    cost: u64,
    conditions: Vec<Requirement>,
    effects: Vec<(usize, Effect)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Requirement {
    Test(usize, u64),
    Holds(Term),
    RaisesNoError(Term),
}

struct Prover<'a> {
    model: &'a Model,
    forms: Interner<TermForm>,
    /// The meanings of the goals and of the moves as they are, each worked out when first needed.
    originals: [Option<HashSet<RuleMeaning, FixedState>>; 2],
    budget: Budget<'a>,
    is_out_of_memory: bool,
}

impl<'a> Prover<'a> {
    fn new(model: &'a Model, watch: &'a Watch<'a>) -> Self {
        Self {
            model,
            forms: Interner::default(),
            originals: [None, None],
            budget: Budget::new(MOST_WORK, watch),
            is_out_of_memory: false,
        }
    }

    fn allocate(&mut self, bytes: usize) -> Option<()> {
        let booked = self.budget.allocate(bytes).ok();
        self.is_out_of_memory |= booked.is_none();
        booked
    }

    fn may_trade(&mut self, one: &Slice, other: &Slice) -> bool {
        let Model { variables, goals, moves, .. } = self.model;
        let is_alike = |(&first, &second)| variables.domain(first) == variables.domain(second);
        if !one.iter().zip(other).all(is_alike)
            || self.budget.spend(variables.list.len() / 64).is_err()
        {
            return false;
        }
        let same = Vec::from_iter(0..variables.list.len());
        let traded = partners(variables, one, other);
        let is_kept = [goals, moves].into_iter().enumerate().all(|(kind, rules)| {
            let originals = self.originals[kind].take().or_else(|| self.meanings(rules, &same));
            let is_kept = originals.as_ref().is_some_and(|originals| {
                let mut meanings = rules.iter().map(|rule| self.meaning(rule, &traded));
                meanings.all(|meaning| meaning.is_some_and(|meaning| originals.contains(&meaning)))
            });
            self.originals[kind] = originals;
            is_kept
        });
        is_kept && self.invariants(&same).is_some_and(|own| Some(own) == self.invariants(&traded))
    }

    fn meanings(
        &mut self,
        rules: &[Rule],
        renamed: &[usize],
    ) -> Option<HashSet<RuleMeaning, FixedState>> {
        let parts = |rule: &Rule| 10 + rule.tests.len() + rule.checks.len() + rule.effects.len();
        self.allocate(32 * rules.iter().map(parts).sum::<usize>())?;
        rules.iter().map(|rule| self.meaning(rule, renamed)).collect()
    }

    /// The conditions of all invariants together, or of each in turn where their order may decide an error.
    fn invariants(&mut self, renamed: &[usize]) -> Option<Vec<Vec<Requirement>>> {
        let invariants = &self.model.invariants;
        let each = invariants.iter().map(|rule| Some(self.meaning(rule, renamed)?.conditions));
        let each: Vec<_> = each.collect::<Option<_>>()?;
        if invariants.iter().any(Rule::can_fail) {
            return Some(each);
        }
        let mut all = Vec::from_iter(each.into_iter().flatten());
        all.sort_unstable();
        all.dedup();
        Some(vec![all])
    }

    /// None once the budget is spent.
    fn term(&mut self, form: TermForm) -> Option<Term> {
        let operands = match &form {
            TermForm::Plain(_) => 0,
            TermForm::Unordered(_, terms) | TermForm::Failure(_, terms) => terms.len(),
        };
        self.budget.spend(1 + operands / 4).ok()?;
        let known = self.forms.len();
        let number = self.forms.insert_full(form).0;
        if number == known {
            self.allocate(BYTES_PER_FORM + 3 * operands * size_of::<Term>())?;
        }
        Some(Term(number as u32))
    }

    fn meaning(&mut self, rule: &Rule, renamed: &[usize]) -> Option<RuleMeaning> {
        self.budget.spend(rule.size() - rule.operations.len()).ok()?;
        let mut terms: Vec<Term> = Vec::with_capacity(rule.operations.len());
        for operation in &rule.operations {
            let form = match operation.with_operands(|operand| terms[operand.index()]) {
                Operation::Load(variable) => TermForm::Plain(Operation::Load(renamed[variable])),
                Operation::Apply(operator, left, right) => self.applied(operator, left, right),
                other => TermForm::Plain(other),
            };
            terms.push(self.term(form)?);
        }
        let tests =
            rule.tests.iter().map(|test| Requirement::Test(renamed[test.variable], test.stored));
        let checks = self.requirements(rule, &terms)?;
        let effect = |&(variable, effect): &(usize, Effect)| match effect {
            Effect::Set(_) | Effect::Unknown => (renamed[variable], effect),
            Effect::Copy(source) => (renamed[variable], Effect::Copy(renamed[source])),
            Effect::Compute(term) => (renamed[variable], Effect::Compute(terms[term.index()])),
        };
        let mut meaning = RuleMeaning {
            cost: rule.cost,
            conditions: tests.chain(checks).collect(),
            effects: rule.effects.iter().map(effect).collect(),
        };
        meaning.conditions.sort_unstable();
        meaning.conditions.dedup();
        meaning.effects.sort_unstable();
        Some(meaning)
    }

    fn requirements(&mut self, rule: &Rule, terms: &[Term]) -> Option<Vec<Requirement>> {
        let (mut requirements, mut passed) = (Vec::new(), Vec::new());
        for check in &rule.checks {
            let term = terms[check.term().index()];
            requirements.push(match check {
                Check::FailIf(..) => {
                    passed.sort_unstable();
                    Requirement::RaisesNoError(self.term(TermForm::Failure(term, passed.clone()))?)
                }
                Check::Require(..) => {
                    passed.push(term);
                    Requirement::Holds(term)
                }
            });
        }
        Some(requirements)
    }

    fn applied(&self, operator: Operator, left: Term, right: Term) -> TermForm {
        let mut operands = Vec::new();
        match operator {
            Operator::Equal => operands.extend([left, right]),
            Operator::Add | Operator::Multiply | Operator::Least | Operator::Greatest => {
                for operand in [left, right] {
                    match &self.forms[operand.index()] {
                        TermForm::Unordered(inner, parts) if *inner == operator => {
                            operands.extend(parts)
                        }
                        _ => operands.push(operand),
                    }
                }
            }
            _ => return TermForm::Plain(Operation::Apply(operator, left, right)),
        }
        operands.sort_unstable();
        if matches!(operator, Operator::Least | Operator::Greatest) {
            operands.dedup();
        }
        TermForm::Unordered(operator, operands)
    }
}
