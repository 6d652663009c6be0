//! Runs a puzzle errand by errand, where one part of the state walks about and now and then acts.
//!
//! The walker is the variables whose values every case tests. A step is a case that changes nothing
//! else, and every other case is a deed. An errand is a shortest walk and then a deed. The goal does
//! not read the walker, so the first shortest solution is made of whole errands, each with the first
//! of its shortest walks. A search by errands stores and estimates none of the states along a walk.

mod reach;

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use reach::Reach;
use crate::rank::Field;
use crate::rules::cases::{Case, Cases, Change, ValueSet};
use crate::rules::model::{Model, Operation, Rule, Variables};

/// The values of the walker's variables, as one number.
pub(in crate::rules) type Spot = u16;

const MOST_SPOTS: u64 = 4096;
const UNREACHED: u16 = u16::MAX;

#[derive(Clone, Debug)]
pub(in crate::rules) struct Walker {
    /// Each variable, with what its value is worth in a spot.
    parts: Vec<(usize, Field, u64)>,
    /// For each spot.
    choices: Vec<Choices>,
    /// The steps, by the spot where they begin.
    steps: Vec<Passage>,
    deeds: Vec<Passage>,
    /// The spots on which some move may raise an error.
    troubled: Vec<Spot>,
    further_guards: Vec<Guard>,
    reach: Option<Reach>,
    /// What each step costs.
    pub(in crate::rules) step_cost: u64,
}

/// What can be done on one spot.
#[derive(Clone, Debug, Default)]
struct Choices {
    steps: Range<usize>,
    /// The value of each of the walker's variables.
    values: SmallVec<[u64; 2]>,
}

/// One case.
#[derive(Clone, Debug)]
struct Passage {
    /// Most cases have no other.
    first_guards: [Guard; 2],
    further_guards: Range<u32>,
    case: u32,
    from: Spot,
    to: Spot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Guard {
    word: u8,
    shift: u8,
    mask: u8,
    /// A bit for each value that is allowed.
    values: u64,
}

/// The first shortest walk to each spot, in one state.
pub(in crate::rules) struct Tour<'a> {
    walker: &'a Walker,
    /// For each spot.
    arrivals: SmallVec<[Arrival; 256]>,
}

#[derive(Clone, Copy)]
struct Arrival {
    steps: u16,
    /// The last of them.
    passage: u16,
}

/// A deed that the walker can reach and do.
#[derive(Clone, Copy)]
pub(in crate::rules) struct Errand {
    pub(in crate::rules) case: u32,
    pub(in crate::rules) spot: Spot,
    pub(in crate::rules) steps: u16,
}

impl Guard {
    const NONE: Self = Self { word: 0, shift: 0, mask: 0, values: 1 };

    fn new(Field { word, shift, mask }: Field, allowed: &ValueSet) -> Self {
        let values = allowed.iter().map(|stored| 1 << stored).sum();
        Self { word: word as u8, shift: shift as u8, mask: mask as u8, values }
    }

    #[inline(always)]
    pub(super) fn holds(self, state: &[u64]) -> bool {
        let stored = (state[usize::from(self.word)] >> self.shift) as u8 & self.mask;
        self.values >> (stored % 64) & 1 == 1
    }
}

impl Walker {
    pub(super) fn new(model: &Model, cases: &Cases) -> Option<Self> {
        let (variables, list) = (&model.variables, &cases.list);
        let parts = parts(variables, list)?;
        let is_part = |variable: usize| parts.iter().any(|part| part.0 == variable);
        let is_plain = |case: &Case| {
            case.is_exact
                && case.guards.iter().all(|guard| is_part(guard.0) || variables.size(guard.0) <= 64)
                && case.changes.iter().all(|(variable, change)| match change {
                    Change::Set(_) => true,
                    Change::Unknown => false,
                    _ => !is_part(*variable),
                })
        };
        let is_fit = list.len() < usize::from(u16::MAX)
            && list.iter().all(is_plain)
            && !model.goals.iter().any(|goal| goal.can_fail() || reads_any(goal, &is_part));
        let only_walks = |case: &Case| case.changes.iter().all(|change| is_part(change.0));
        let step_cost = list.iter().filter(|case| only_walks(case)).map(|case| case.cost).min();
        let mut walker = Self {
            step_cost: step_cost.filter(|_| is_fit)?,
            parts: parts.clone(),
            choices: Vec::new(),
            steps: Vec::new(),
            deeds: Vec::new(),
            troubled: Vec::new(),
            further_guards: Vec::new(),
            reach: None,
        };
        let step_cost = walker.step_cost;
        walker.add_spots(variables, cases, |case| case.cost == step_cost && only_walks(case));
        if let Some(start) = &model.start {
            let spot =
                parts.iter().map(|(variable, _, weight)| start[*variable] * weight).sum::<u64>();
            walker.reach = Reach::new(&walker, spot as Spot);
        }
        Some(walker)
    }

    fn add_spots(&mut self, variables: &Variables, cases: &Cases, is_step: impl Fn(&Case) -> bool) {
        for (number, case) in cases.list.iter().enumerate() {
            let passage = self.passage(variables, case, number);
            if is_step(case) { &mut self.steps } else { &mut self.deeds }.push(passage);
        }
        self.steps.sort_by_key(|step| step.from);
        let fallible: Vec<_> = cases
            .decisions
            .iter()
            .map(|one| &one.1)
            .filter(|one| one.may_fail(&|_| None))
            .collect();
        for spot in 0..self.parts.iter().map(|part| variables.size(part.0)).product() {
            let value = |&(variable, _, weight): &(usize, Field, u64)| {
                spot / weight % variables.size(variable)
            };
            let known = |variable| self.parts.iter().find(|part| part.0 == variable).map(value);
            if fallible.iter().any(|decision| decision.may_fail(&known)) {
                self.troubled.push(spot as Spot);
            }
            let first = |spot| self.steps.partition_point(|step| u64::from(step.from) < spot);
            let (steps, values) =
                (first(spot)..first(spot + 1), self.parts.iter().map(value).collect());
            self.choices.push(Choices { steps, values });
        }
    }

    fn passage(&mut self, variables: &Variables, case: &Case, number: usize) -> Passage {
        let others =
            case.guards.iter().filter(|guard| self.parts.iter().all(|part| part.0 != guard.0));
        let mut guards = others.map(|(variable, set)| Guard::new(variables.field(*variable), set));
        let first_guards = [(); _].map(|()| guards.next().unwrap_or(Guard::NONE));
        let first = self.further_guards.len();
        self.further_guards.extend(guards);
        let further_guards = first as u32..self.further_guards.len() as u32;
        let (from, to) = self.spots_of(case);
        Passage { first_guards, further_guards, case: number as u32, from, to }
    }

    /// Where the walker stands before a case, and after it.
    pub(in crate::rules) fn spots_of(&self, case: &Case) -> (Spot, Spot) {
        let (mut from, mut to) = (0, 0);
        for &(variable, _, weight) in &self.parts {
            let before = case.tested(variable).unwrap_or(0);
            from += weight * before;
            to += weight
                * if let Some(Change::Set(after)) = case.change(variable) {
                    *after
                } else {
                    before
                };
        }
        (from as Spot, to as Spot)
    }

    #[inline(always)]
    pub(in crate::rules) fn spot(&self, state: &[u64]) -> Spot {
        self.parts.iter().map(|(_, field, weight)| field.get(state) * weight).sum::<u64>() as Spot
    }

    /// Numbers the spots that any cases could lead to from `first`, whatever their guards.
    pub(in crate::rules) fn range_from(&self, first: Spot) -> Vec<Option<u16>> {
        let mut onward = vec![Vec::new(); self.choices.len()];
        for passage in self.steps.iter().chain(&self.deeds) {
            onward[usize::from(passage.from)].push(passage.to);
        }
        let mut numbers = vec![None; self.choices.len()];
        let (mut waiting, mut count) = (vec![first], 0);
        while let Some(spot) = waiting.pop() {
            if numbers[usize::from(spot)].is_none() {
                numbers[usize::from(spot)] = Some(count);
                count += 1;
                waiting.append(&mut onward[usize::from(spot)]);
            }
        }
        numbers
    }

    /// Where each step from a spot leads, and its guards.
    pub(super) fn steps_from(&self, spot: Spot) -> impl Iterator<Item = (Spot, Vec<Guard>)> {
        let steps = &self.steps[self.choices[usize::from(spot)].steps.clone()];
        steps.iter().map(|step| {
            let guards = step.first_guards.iter().chain(self.further_guards(step));
            (step.to, guards.copied().filter(|&guard| guard != Guard::NONE).collect())
        })
    }

    /// Moves the walker to the spot that stands for all that it can reach for free, if one does.
    #[inline(always)]
    pub(in crate::rules) fn rally(&self, state: &mut [u64]) {
        if let Some(reach) = &self.reach {
            self.put(reach.first_spot(self.spot(state), state), state);
        }
    }

    #[inline(always)]
    fn further_guards(&self, passage: &Passage) -> &[Guard] {
        &self.further_guards
            [passage.further_guards.start as usize..passage.further_guards.end as usize]
    }

    #[inline(always)]
    pub(super) fn put(&self, spot: Spot, state: &mut [u64]) {
        for (part, &value) in self.parts.iter().zip(&self.choices[usize::from(spot)].values) {
            part.1.set(state, value);
        }
    }

    #[inline(always)]
    fn is_open(&self, passage: &Passage, state: &[u64]) -> bool {
        let [first, second] = passage.first_guards;
        first.holds(state)
            & second.holds(state)
            & (passage.further_guards.is_empty()
                || self.further_guards(passage).iter().all(|guard| guard.holds(state)))
    }

    /// A breadth-first search that tries steps in move order, and so arrives by the first walk. Which
    /// steps are new cannot be predicted, so it does not branch on that.
    #[inline]
    pub(in crate::rules) fn tour(&self, state: &[u64]) -> Tour<'_> {
        let mut tour = Tour {
            walker: self,
            arrivals: smallvec![Arrival { steps: UNREACHED, passage: 0 }; self.choices.len()],
        };
        let mut queue: SmallVec<[Spot; 256]> = smallvec![self.spot(state); self.choices.len() + 1];
        let (spots, arrivals) = (&mut queue[..], &mut tour.arrivals[..]);
        arrivals[usize::from(spots[0])].steps = 0;
        let (mut done, mut reached) = (0, 1);
        while done < reached {
            let here = usize::from(spots[done]);
            let (places, steps) = (self.choices[here].steps.clone(), arrivals[here].steps + 1);
            for (step, place) in self.steps[places.clone()].iter().zip(places) {
                let arrival = &mut arrivals[usize::from(step.to)];
                let is_new = (arrival.steps == UNREACHED) & self.is_open(step, state);
                *arrival = select_unpredictable(
                    is_new,
                    Arrival { steps, passage: place as u16 },
                    *arrival,
                );
                spots[reached] = step.to;
                reached += usize::from(is_new);
            }
            done += 1;
        }
        tour
    }
}

impl Tour<'_> {
    /// The spots of the tour on which some move may raise an error.
    pub(in crate::rules) fn troubled_spots(&self) -> impl Iterator<Item = Spot> {
        self.walker
            .troubled
            .iter()
            .copied()
            .filter(|&spot| self.arrivals[usize::from(spot)].steps != UNREACHED)
    }

    /// The errands of the state that was toured.
    #[inline]
    pub(in crate::rules) fn errands(&self, state: &[u64]) -> SmallVec<[Errand; 32]> {
        let (mut errands, arrivals) = (SmallVec::new(), &self.arrivals[..]);
        for deed in &self.walker.deeds {
            let steps = arrivals[usize::from(deed.from)].steps;
            if (steps != UNREACHED) & self.walker.is_open(deed, state) {
                errands.push(Errand { case: deed.case, spot: deed.from, steps });
            }
        }
        errands
    }

    /// The errand less its last move, as if that step were a deed.
    fn shortened(&self, errand: Errand) -> Errand {
        let step = &self.walker.steps[usize::from(self.arrivals[usize::from(errand.spot)].passage)];
        Errand { case: step.case, spot: step.from, steps: errand.steps - 1 }
    }

    /// The cases of an errand, in order.
    pub(in crate::rules) fn cases(&self, errand: Errand) -> Vec<u32> {
        let earlier = |&later: &Errand| (later.steps > 0).then(|| self.shortened(later));
        let mut cases: Vec<_> =
            std::iter::successors(Some(errand), earlier).map(|part| part.case).collect();
        cases.reverse();
        cases
    }

    /// Compares two errands in move order, at the spot where their walks part.
    pub(in crate::rules) fn compare(&self, mut one: Errand, mut other: Errand) -> Ordering {
        while one.spot != other.spot {
            let further = if one.steps > other.steps { &mut one } else { &mut other };
            *further = self.shortened(*further);
        }
        one.case.cmp(&other.case)
    }
}

/// The variables that every case tests, unless they have too many values together.
fn parts(variables: &Variables, cases: &[Case]) -> Option<Vec<(usize, Field, u64)>> {
    let guarded = cases.first()?.guards.iter().map(|guard| guard.0);
    let mut parts = Vec::new();
    let mut spots = 1;
    for variable in guarded.filter(|&one| cases.iter().all(|case| case.tested(one).is_some())) {
        parts.push((variable, variables.field(variable), spots));
        spots = Some(spots * variables.size(variable)).filter(|&spots| spots <= MOST_SPOTS)?;
    }
    (spots > 1).then_some(parts)
}

fn reads_any(rule: &Rule, is_meant: &impl Fn(usize) -> bool) -> bool {
    rule.tests.iter().any(|test| is_meant(test.variable))
        || rule.operations.iter().any(|one| matches!(one, Operation::Load(read) if is_meant(*read)))
}
