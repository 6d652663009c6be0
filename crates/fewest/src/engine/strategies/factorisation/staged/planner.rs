//! Chooses the chain of subgroups.
//!
//! It keeps a pool of subgroups that sets of letters generate, and the chain is the cheapest path through
//! the pool from the whole group to the trivial one. The pool grows by random chains, most of which share
//! a part with the best path.

use std::f64::consts::LN_10;

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::subgroup::Subgroup;
use crate::Random;
use crate::engine::group::Colour;
use crate::engine::strategies::factorisation::alphabet::{Alphabet, Letter};
use crate::runtime::{Budget, Cut};

const WHOLE: usize = 0;
const TRIVIAL: usize = 1;

/// A stage, as the indexes in the pool of its subgroup and of the next.
pub(super) type Link = [usize; 2];

pub(super) struct SubgroupPool {
    subgroups: Vec<Subgroup>,
    /// For each of the pool, the subgroups that a stage can lead to, with the cost of that.
    links: Vec<Vec<(usize, f64)>>,
}

struct Explorer<'a> {
    alphabet: &'a Alphabet,
    home: &'a [Colour],
    pool: SubgroupPool,
    /// The index in the pool of what some letters generate.
    known: HashMap<Vec<Letter>, usize, FixedState>,
    random: Random,
}

impl SubgroupPool {
    /// Grows the pool for about this much work, or until the best chain has long stayed the same.
    pub(super) fn explore(
        alphabet: &Alphabet,
        home: &[Colour],
        work: u64,
        budget: &mut Budget<'_>,
    ) -> Result<Self, Cut> {
        let pool = Self { subgroups: Vec::new(), links: Vec::new() };
        let (known, random) = (HashMap::default(), Random::new(0, 0));
        let mut explorer = Explorer { alphabet, home, pool, known, random };
        explorer.add(alphabet.letters().collect(), budget)?;
        explorer.add(Vec::new(), budget)?;
        budget.within(work, |budget| explorer.improve(budget))?;
        budget.allocate(explorer.pool.subgroups.iter().map(Subgroup::bytes).sum())?;
        Ok(explorer.pool)
    }

    pub(super) fn whole(&self) -> &Subgroup {
        &self.subgroups[WHOLE]
    }

    pub(super) fn subgroups(&self, link: Link) -> [&Subgroup; 2] {
        link.map(|index| &self.subgroups[index])
    }

    /// The cheapest chain of the stages that are allowed, and its cost, which is infinite if there is none.
    pub(super) fn best_chain(&self, allows: impl Fn(Link) -> bool) -> (Vec<Link>, f64) {
        let mut by_size = Vec::from_iter(0..self.subgroups.len());
        by_size.sort_by_key(|&index| self.subgroups[index].letters.len());
        let mut best = vec![(f64::INFINITY, TRIVIAL); self.subgroups.len()];
        best[TRIVIAL].0 = 0.0;
        for upper in by_size {
            for &(lower, cost) in self.links[upper].iter().filter(|link| allows([upper, link.0])) {
                if cost + best[lower].0 < best[upper].0 {
                    best[upper] = (cost + best[lower].0, lower);
                }
            }
        }
        let link = |upper: usize| (upper != TRIVIAL).then(|| [upper, best[upper].1]);
        (std::iter::successors(link(WHOLE), |last| link(last[1])).collect(), best[WHOLE].0)
    }

    pub(super) fn favour(&mut self, [upper, lower]: Link, bonus: f64) {
        self.links[upper]
            .iter_mut()
            .filter(|link| link.0 == lower)
            .for_each(|link| link.1 -= bonus);
    }

    /// Adds to the cost of a stage that has stalled, of those that look the same, and of those that have it as
    /// a part. Stages that solve single pieces seldom stall, so all others become dearer too.
    pub(super) fn penalise(&mut self, link: Link, penalty: f64) {
        const PER_LOG_INDEX_OF_SETS: f64 = 0.08;
        let [hard_upper, hard_lower] = link.map(|index| &self.subgroups[index]);
        let is_like = |one: &Subgroup, other: &Subgroup| {
            one.letters.len() == other.letters.len() && (one.log_size - other.log_size).abs() < 1.0
        };
        for (upper, links) in self.subgroups.iter().zip(&mut self.links) {
            for (lower, cost) in
                links.iter_mut().map(|(lower, cost)| (&self.subgroups[*lower], cost))
            {
                if (is_like(upper, hard_upper) && is_like(lower, hard_lower))
                    || (upper.contains(hard_upper) && hard_lower.contains(lower))
                {
                    *cost += penalty;
                }
                *cost += PER_LOG_INDEX_OF_SETS * log_index_of_sets(upper, lower);
            }
        }
    }

    fn push(&mut self, new: Subgroup, budget: &mut Budget<'_>) -> Result<(), Cut> {
        let (index, mut links, mut work) =
            (self.subgroups.len(), Vec::new(), 20 * self.subgroups.len());
        for (other, (subgroup, its_links)) in self.subgroups.iter().zip(&mut self.links).enumerate()
        {
            if new.contains(subgroup) {
                links.push((other, cost(&new, subgroup)));
            } else if subgroup.contains(&new) {
                its_links.push((index, cost(subgroup, &new)));
            } else {
                continue;
            }
            work += new.orbitals.degree() * (new.orbitals.degree() / 2 + 20);
        }
        self.subgroups.push(new);
        self.links.push(links);
        budget.spend(work)
    }
}

impl Explorer<'_> {
    fn improve(&mut self, budget: &mut Budget<'_>) -> Result<(), Cut> {
        const PATIENCE: usize = 12;
        let (mut best, mut idle) = (f64::INFINITY, 0);
        while idle < PATIENCE {
            budget.spend(5 * self.pool.links.iter().map(Vec::len).sum::<usize>())?;
            let (chain, cost) = self.pool.best_chain(|_| true);
            idle = if cost < 0.999 * best { 0 } else { idle + 1 };
            best = best.min(cost);
            let first = self.random.index(chain.len());
            let last = first + self.random.index(chain.len() - first);
            let (upper, lower) = (chain[first][0], chain[last][1]);
            for link in [[upper, lower], [WHOLE, lower], [upper, TRIVIAL], [WHOLE, TRIVIAL]] {
                self.interpolate(link, budget)?;
            }
        }
        Ok(())
    }

    /// Adds a chain between two subgroups, from below. Of a few letters that are drawn at random, each step
    /// adds the one with which the subgroup grows least for the letters that it gains.
    fn interpolate(
        &mut self,
        [upper, mut lower]: Link,
        budget: &mut Budget<'_>,
    ) -> Result<(), Cut> {
        const MOST_DRAWS: usize = 4;
        let alphabet = self.alphabet;
        let (draws, takes_powers_first) =
            (1 + self.random.index(MOST_DRAWS), self.random.index(2) == 0);
        loop {
            let [above, below] = self.pool.subgroups([upper, lower]);
            let missing = above
                .letters
                .iter()
                .filter(|&&it| alphabet.is_least_generator(it) && !below.has(it));
            let mut missing = Vec::from_iter(missing.copied());
            self.random.shuffle(&mut missing);
            if takes_powers_first {
                missing.sort_by_cached_key(|&letter| alphabet.closure(vec![letter]).len());
            }
            let (letters, log_size) = (below.letters.clone(), below.log_size);
            let mut best = (f64::INFINITY, None);
            for &new in missing.iter().take(draws) {
                let index = self.add(alphabet.closure([&letters[..], &[new]].concat()), budget)?;
                let larger = &self.pool.subgroups[index];
                let growth =
                    (larger.log_size - log_size) / (larger.letters.len() - letters.len()) as f64;
                if growth < best.0 {
                    best = (growth, Some(index));
                }
            }
            let Some(next) = best.1 else { return Ok(()) };
            lower = next;
        }
    }

    fn add(&mut self, letters: Vec<Letter>, budget: &mut Budget<'_>) -> Result<usize, Cut> {
        budget.spend(50 * self.alphabet.len())?;
        if let Some(&index) = self.known.get(&letters) {
            return Ok(index);
        }
        let new =
            budget.apart(|budget| Subgroup::new(self.alphabet, &letters, self.home, budget))?;
        let index = *self.known.entry(new.letters.clone()).or_insert(self.pool.subgroups.len());
        self.known.insert(letters, index);
        if index == self.pool.subgroups.len() {
            budget.allocate(new.bytes())?;
            self.pool.push(new, budget)?;
        }
        Ok(index)
    }
}

/// The depth at which a stage's tree has as many nodes as the stage has cosets.
pub(super) fn depth(upper: &Subgroup, lower: &Subgroup) -> f64 {
    /// Two involutions make a cycle, whose tree does not grow at all.
    const LEAST_BRANCHING: f64 = 1.5;
    (upper.log_size - lower.log_size).max(0.0) / upper.branching.max(LEAST_BRANCHING).ln()
}

/// About how many moves a stage takes, with more for the risk that it stalls. The constants were chosen on
/// the eight puzzles of the performance page.
fn cost(upper: &Subgroup, lower: &Subgroup) -> f64 {
    const MOVES_PER_STAGE: f64 = 1.5;
    /// A beam finds nearly the shortest way through a stage whose index has up to so many digits, where each
    /// move of its depth counts as a part of a digit more.
    const EASY_DIGITS: f64 = 14.5;
    const DIGITS_PER_MOVE: f64 = 0.4;
    const PER_SQUARED_DIGIT: f64 = 0.025;
    /// The databases see little of pieces that must be paired up, and nothing of what orbitals hide. These
    /// are moves for the squared logarithm of each part of the index.
    const TIED: f64 = 0.03;
    const HIDDEN: f64 = 3.0;
    let (log_index, depth) = ((upper.log_size - lower.log_size).max(0.0), depth(upper, lower));
    let hidden = (log_index - (upper.log_visible_size - lower.log_visible_size)).max(0.0);
    let tied =
        (log_index - upper.orbitals.log_orbit_size(&lower.orbitals.orbit_symbols())).max(0.0);
    let digits = (log_index + tied / 2.0) / LN_10 + DIGITS_PER_MOVE * depth;
    MOVES_PER_STAGE
        + depth * (1.0 + PER_SQUARED_DIGIT * (digits - EASY_DIGITS).max(0.0).powi(2))
        + TIED * tied * tied
        + HIDDEN * hidden * hidden
}

/// The natural logarithm of the part of a stage's index that does not come from solving single pieces.
fn log_index_of_sets(upper: &Subgroup, lower: &Subgroup) -> f64 {
    let orbits = lower.orbitals.orbit_symbols();
    let mut sizes = vec![0; orbits.len() + 1];
    orbits.iter().for_each(|&orbit| sizes[orbit as usize] += 1);
    let solved =
        Vec::from_iter(orbits.iter().map(|&it| if sizes[it as usize] == 1 { it } else { 0 }));
    (upper.log_size - lower.log_size - upper.orbitals.log_orbit_size(&solved)).max(0.0)
}
