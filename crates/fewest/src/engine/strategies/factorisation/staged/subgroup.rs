//! A subgroup that some letters generate, with what the planner needs to know of it.

use crate::engine::group::{Colour, Orbitals, StabiliserChain};
use crate::engine::strategies::factorisation::alphabet::{Alphabet, Letter};
use crate::runtime::{Budget, Cut};

pub(super) struct Subgroup {
    /// All those that are members, in order.
    pub(super) letters: Vec<Letter>,
    /// The natural logarithm of how many colourings it makes of the solved one.
    pub(super) log_size: f64,
    /// The same, as far as its orbitals show.
    pub(super) log_visible_size: f64,
    /// Of the tree of canonical words.
    pub(super) branching: f64,

    pub(super) orbitals: Orbitals,
}

impl Subgroup {
    /// `letters` are in order, and closed under powers.
    pub(super) fn new(
        alphabet: &Alphabet,
        letters: &[Letter],
        home: &[Colour],
        budget: &mut Budget<'_>,
    ) -> Result<Self, Cut> {
        let (degree, generators) = (home.len(), alphabet.generators(letters));
        let chain = StabiliserChain::probable(degree, &generators, budget)?;
        let is_member = |letter: &Letter| {
            letters.contains(letter)
                || chain.has_member_with(&mut alphabet.permutation(*letter).to_vec())
        };
        let letters = Vec::from_iter(alphabet.letters().filter(is_member));
        let moved: usize = generators.iter().map(|one| one.moved().count()).sum();
        budget.spend(degree * (8 * moved + 6 * degree + 4 * alphabet.len()))?;
        let orbitals = Orbitals::new(degree, &generators);
        let symbols = Vec::from_iter(home.iter().map(|&colour| u32::from(colour) + 1));
        Ok(Self {
            log_size: chain.log_orbit_size(home),
            log_visible_size: orbitals.log_orbit_size(&symbols),
            branching: alphabet.branching(&letters),
            letters,
            orbitals,
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.orbitals.degree().pow(2) * size_of::<u32>() + 1000
    }

    pub(super) fn has(&self, letter: Letter) -> bool {
        self.letters.binary_search(&letter).is_ok()
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        other.letters.iter().all(|&letter| self.has(letter))
    }
}
