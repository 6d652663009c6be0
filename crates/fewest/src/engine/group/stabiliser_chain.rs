//! The stabiliser chain of a permutation group, by the Schreier-Sims algorithm (Sims 1970) in the
//! form of Knuth (1991). Its base is the points 0, 1, 2, ...
//!
//! Every Schreier generator is sifted. A random sample of them would be faster, but might describe
//! only a subgroup, and then a failed test would prove nothing. So the
//! [randomised form](StabiliserChain::probable) serves only where nothing is proved.

use super::permutation::{Colour, Permutation, Point};
use super::random_members::RandomMembers;
use crate::Random;
use crate::runtime::{Budget, Cut};

/// Added before the generators. The work grows with the generators that add something, and after a
/// few random members hardly any does.
const RANDOM_MEMBERS: usize = 4;
/// A chain that lacks something fails to sift half of all members, or more.
const SIFTS_FOR_CONFIDENCE: usize = 16;
/// The most points in all stored permutations together.
const MOST_ENTRIES: usize = 1 << 24;

/// A group of permutations. Level `n` is the stabiliser of all the points below `n`.
#[derive(Debug)]
pub(crate) struct StabiliserChain {
    levels: Vec<Level>,
    entries: usize,
}

#[derive(Debug)]
struct Level {
    generators: Vec<Permutation>,
    /// For each point of this level's orbit, a member that takes it to the base point: the inverse
    /// of its coset's representative. The base point needs none, and a trivial level has no
    /// entries.
    transversal: Vec<Option<Permutation>>,
}

impl StabiliserChain {
    pub(crate) fn new(
        points: usize,
        generators: Vec<Permutation>,
        budget: &mut Budget<'_>,
    ) -> Result<Self, Cut> {
        let (mut chain, mut random) = (Self::trivial(points), Random::new(0, 0));
        for _ in 0..RANDOM_MEMBERS {
            let mut member = Permutation::identity(points);
            for _ in 0..3 {
                budget.spend(generators.len() * (points + 20))?;
                for generator in generators.iter().filter(|_| random.below(2) == 0) {
                    member = member.then(generator);
                }
            }
            chain.add(0, member, budget)?;
        }
        for generator in generators {
            chain.add(0, generator, budget)?;
        }
        Ok(chain)
    }

    /// By the random Schreier-Sims algorithm, which is many times faster. With a small probability it
    /// describes only a part of the group.
    pub(crate) fn probable(
        points: usize,
        generators: &[Permutation],
        budget: &mut Budget<'_>,
    ) -> Result<Self, Cut> {
        let mut chain = Self::trivial(points);
        let mut members = RandomMembers::new(points, generators, budget)?;
        let (mut strong, mut sifted) = (Vec::new(), 0);
        while sifted < SIFTS_FOR_CONFIDENCE {
            let mut residue = members.next().to_vec();
            let result = chain.sift(0, &mut residue);
            budget.spend(result.unwrap_or_else(|work| work) + 3 * points + 100)?;
            sifted = if result.is_ok() { sifted + 1 } else { 0 };
            if result.is_err() {
                chain.add_strong_generator(Permutation::new(residue), &mut strong, budget)?;
            }
        }
        Ok(chain)
    }

    fn trivial(points: usize) -> Self {
        let level = |_| Level { generators: Vec::new(), transversal: Vec::new() };
        Self { levels: (0..points).map(level).collect(), entries: 0 }
    }

    /// The points of a level's orbit other than its base point, each with a member of the level that
    /// takes it there.
    pub(crate) fn transversal(&self, level: usize) -> impl Iterator<Item = (usize, &Permutation)> {
        let points = self.levels[level].transversal.iter().enumerate().skip(level);
        points.filter_map(|(point, back)| Some((point, back.as_ref()?)))
    }

    /// A member of a level that takes another point to its base point, if there is one.
    pub(crate) fn back(&self, level: usize, point: usize) -> Option<&Permutation> {
        self.levels[level].transversal.get(point)?.as_ref()
    }

    /// For each point, the deepest level that moves it, if any does.
    pub(super) fn last_movers(&self) -> Vec<Option<usize>> {
        let mut last = vec![None; self.levels.len()];
        for (level, Level { generators, .. }) in self.levels.iter().enumerate() {
            for (point, _) in generators.iter().flat_map(Permutation::moved) {
                last[point] = Some(level);
            }
        }
        last
    }

    /// The natural logarithm of how many colourings the group makes of this one. It is exact if all
    /// colours differ, and otherwise it takes any two points of one colour to be interchangeable.
    pub(crate) fn log_orbit_size(&self, colours: &[Colour]) -> f64 {
        let of_level = |level: usize| {
            let points = || self.transversal(level).map(|(point, _)| point).chain([level]);
            let alike = points().filter(|&point| colours[point] == colours[level]);
            (points().count() as f64 / alike.count() as f64).ln()
        };
        (0..self.levels.len()).map(of_level).sum()
    }

    /// Whether some member takes the first points to these images, which are used up.
    pub(crate) fn has_member_with(&self, images: &mut [Point]) -> bool {
        self.sift(0, images).is_ok()
    }

    /// Undoes the images level by level, and tells how many it changed, whether it succeeds or not.
    fn sift(&self, first: usize, images: &mut [Point]) -> Result<usize, usize> {
        let mut work = images.len();
        for level in first..images.len() {
            let image = usize::from(images[level]);
            if image == level {
                continue;
            }
            let Some(Some(back)) = self.levels[level].transversal.get(image) else {
                return Err(work);
            };
            for image in &mut images[level..] {
                *image = back[usize::from(*image)];
            }
            work += images.len() - level;
        }
        Ok(work)
    }

    /// Makes a permutation that fixes the points below `level` a member. The levels from there on
    /// describe a group before and after.
    fn add(&mut self, level: usize, new: Permutation, budget: &mut Budget<'_>) -> Result<(), Cut> {
        let points = self.levels.len();
        match self.sift(level, &mut new.to_vec()) {
            Ok(work) => return budget.spend(work + 4 * points + 100),
            Err(work) => budget.spend(work + 4 * points + 100)?,
        }
        // An entry of `transversal` is as large as a dozen points.
        self.store(
            if self.levels[level].transversal.is_empty() { 13 * points } else { points },
            budget,
        )?;
        let Level { generators, transversal } = &mut self.levels[level];
        transversal.resize(points, None);
        let orbit = (level..points).filter(|&point| point == level || transversal[point].is_some());
        let mut waiting: Vec<_> = orbit.map(|point| (point, generators.len())).collect();
        generators.push(new);
        while let Some((point, generator)) = waiting.pop() {
            let Level { generators, transversal } = &mut self.levels[level];
            let there = match &transversal[point] {
                Some(back) => back.inverse().then(&generators[generator]),
                None => generators[generator].clone(),
            };
            let image = there.image(level);
            if image == level {
                self.add(level + 1, there, budget)?;
            } else if let Some(back) = &transversal[image] {
                let schreier_generator = there.then(back);
                self.add(level + 1, schreier_generator, budget)?;
            } else {
                transversal[image] = Some(there.inverse());
                waiting.extend((0..generators.len()).map(|generator| (image, generator)));
                budget.spend(3 * points + 100)?;
                self.store(points, budget)?;
            }
        }
        Ok(())
    }

    /// Extends the orbit of each level that a new member belongs to. `strong` has those that were added
    /// so far, each with its deepest level and its inverse.
    fn add_strong_generator(
        &mut self,
        new: Permutation,
        strong: &mut Vec<(usize, Permutation, Permutation)>,
        budget: &mut Budget<'_>,
    ) -> Result<(), Cut> {
        let points = self.levels.len();
        let Some((deepest, _)) = new.moved().next() else { return Ok(()) };
        self.store(16 * points, budget)?;
        self.levels[deepest].transversal.resize(points, None);
        self.levels[deepest].generators.push(new.clone());
        let inverse = new.inverse();
        strong.push((deepest, new, inverse));
        let mut waiting = Vec::new();
        for level in 0..=deepest {
            let transversal = &mut self.levels[level].transversal;
            let known = (level..transversal.len())
                .filter(|&point| point == level || transversal[point].is_some());
            // The points that were known are closed under all but the newest generator.
            waiting.extend(known.map(|point| (point, strong.len() - 1)));
            let (mut added, scanned) = (0, transversal.len());
            while let Some((point, first)) = waiting.pop() {
                for (_, generator, inverse) in strong[first..].iter().filter(|one| one.0 >= level) {
                    let image = generator.image(point);
                    if image != level && transversal[image].is_none() {
                        let back = transversal[point].as_ref().map(|back| inverse.then(back));
                        transversal[image] = Some(back.unwrap_or_else(|| inverse.clone()));
                        waiting.push((image, 0));
                        added += 1;
                    }
                }
            }
            budget.spend(2 * scanned + added * (points + strong.len() + 50))?;
            self.store(added * points, budget)?;
        }
        Ok(())
    }

    fn store(&mut self, entries: usize, budget: &mut Budget<'_>) -> Result<(), Cut> {
        budget.allocate(entries * size_of::<Point>())?;
        self.entries += entries;
        if self.entries > MOST_ENTRIES { Err(Cut::TooLarge) } else { Ok(()) }
    }
}
