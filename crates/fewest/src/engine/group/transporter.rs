//! The transporter problem: which member of a group takes one colouring to a wanted one? It is solved by
//! backtracking through a stabiliser chain (Sims 1971).
//!
//! Every member is a product of one transversal element from each level, and the search skips only those
//! that leave a wrong colour on a point which no deeper level moves. So where it finds none, there is none.
//! If all colours differ it never backtracks, and is plain sifting.

use super::group_of;
use super::permutation::{Colour, Permutation, Point, orbits};
use super::stabiliser_chain::StabiliserChain;
use crate::runtime::{Budget, Cut};

pub(crate) struct Transporter {
    /// From a point to its number in the chain, and back.
    numbering: Permutation,
    points: Permutation,
    chain: StabiliserChain,
    /// The points of the chain that no member moves.
    fixed: Vec<usize>,
    /// Each level with an orbit, and the points that no deeper one moves.
    levels: Vec<(usize, Vec<usize>)>,
}

impl Transporter {
    /// It is fastest where the wanted colouring is like `typical`.
    pub(crate) fn new(
        generators: &[Permutation],
        typical: &[Colour],
        budget: &mut Budget<'_>,
    ) -> Result<Self, Cut> {
        let numbering = Permutation::numbering(&base(generators, typical));
        let renamed = generators.iter().map(|one| one.conjugate_by(&numbering)).collect();
        let chain = StabiliserChain::new(typical.len(), renamed, budget)?;
        let last_movers = chain.last_movers();
        let settled_by =
            |level| Vec::from_iter((0..typical.len()).filter(|&point| last_movers[point] == level));
        let levels = (0..typical.len()).filter(|&level| chain.transversal(level).next().is_some());
        let levels = levels.map(|level| (level, settled_by(Some(level)))).collect();
        Ok(Self { points: numbering.inverse(), numbering, fixed: settled_by(None), chain, levels })
    }

    /// The natural logarithm of the group's order.
    pub(crate) fn log_order(&self) -> f64 {
        self.chain.log_orbit_size(&self.points)
    }

    /// A member after which each point shows a colour that `allows` accepts for it.
    pub(crate) fn find(
        &self,
        colours: &[Colour],
        allows: impl Fn(usize, Colour) -> bool,
        budget: &mut Budget<'_>,
    ) -> Result<Option<Permutation>, Cut> {
        let fits =
            |number, source: Point| allows(self.points.image(number), colours[usize::from(source)]);
        if !self.fixed.iter().all(|&number| fits(number, self.points[number])) {
            return Ok(None);
        }
        let sources = self.extend(0, &self.points, &fits, budget)?;
        Ok(sources.map(|sources| self.numbering.then(&Permutation::new(sources)).inverse()))
    }

    /// `sources` has, for each point of the chain, where the colour that is there now came from.
    fn extend(
        &self,
        depth: usize,
        sources: &[Point],
        fits: &impl Fn(usize, Point) -> bool,
        budget: &mut Budget<'_>,
    ) -> Result<Option<Vec<Point>>, Cut> {
        let Some((level, settled)) = self.levels.get(depth) else {
            return Ok(Some(sources.to_vec()));
        };
        let others = self.chain.transversal(*level).map(|(point, back)| (point, Some(back)));
        for (point, back) in [(*level, None)].into_iter().chain(others) {
            if !fits(*level, sources[point]) {
                continue;
            }
            budget.spend(sources.len() + 40)?;
            let moved = back.map(|back| back.permuted(sources));
            let moved = moved.as_deref().unwrap_or(sources);
            if settled.iter().all(|&point| fits(point, moved[point]))
                && let Some(found) = self.extend(depth + 1, moved, fits, budget)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// The points with the rarest colours come first, so a wrong parity among them shows before any choice is
/// made. The last points of an orbit then share a colour, and can make up for any parity of the others.
fn base(generators: &[Permutation], colours: &[Colour]) -> Vec<usize> {
    let orbit_of = group_of(&orbits(colours.len(), generators), colours.len());
    let kind = |point: usize| (orbit_of[point], colours[point]);
    let count = |point| (0..colours.len()).filter(|&other| kind(other) == kind(point)).count();
    let mut points = Vec::from_iter(0..colours.len());
    points.sort_by_cached_key(|&point| (count(point), kind(point)));
    points
}
