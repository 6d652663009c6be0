//! The order in which points are solved.

use crate::engine::Interner;
use crate::engine::group::Permutation;
use crate::engine::strategies::factorisation::alphabet::Alphabet;
use crate::runtime::{Budget, Cut};

const MOST_CONJUGATES: usize = 2000;

/// Next comes the point that the fewest remaining moves disturb, so that short words stay of use for as
/// long as they can. Conjugates of the moves break ties, which keeps the solved points together where one
/// move disturbs them all.
pub(super) fn greedy_base(
    alphabet: &Alphabet,
    degree: usize,
    budget: &mut Budget<'_>,
) -> Result<Vec<usize>, Cut> {
    let moves = alphabet.all_generators();
    let pairs = alphabet.letters().flat_map(|by| moves.iter().map(move |one| (one, by)));
    let conjugates =
        pairs.take(MOST_CONJUGATES).map(|(one, by)| one.conjugate_by(alphabet.permutation(by)));
    let conjugates = Interner::from_iter(conjugates);
    let weighted = moves.iter().map(|one| (one, MOST_CONJUGATES + 1));
    let mut remaining: Vec<(&Permutation, usize)> =
        weighted.chain(conjugates.iter().map(|one| (one, 1))).collect();
    budget.spend(8 * remaining.len() * degree + degree * degree)?;
    let mut loads = vec![0; degree];
    for (permutation, weight) in &remaining {
        permutation.moved().for_each(|(point, _)| loads[point] += weight);
    }
    let (mut open, mut base) = (Vec::from_iter(0..degree), Vec::new());
    while let Some(next) = (0..open.len()).min_by_key(|&at| loads[open[at]]) {
        let point = open.remove(next);
        for (permutation, weight) in remaining.extract_if(.., |one| one.0.image(point) != point) {
            permutation.moved().for_each(|(point, _)| loads[point] -= weight);
        }
        base.push(point);
    }
    Ok(base)
}
