//! How a state shows a label on each point, and how each operator moves the labels.

use std::sync::Arc;

use crate::engine::Interner;
use crate::engine::compile::operators::{Guards, ValueSet, allowed_by, guard_on};
use crate::engine::group::{Permutation, Point, group_of, orbits};
use crate::model::Variables;
use crate::model::sorted::{entry, grouped};
use crate::rank::Field;
use crate::runtime::{Booking, Budget};

pub(super) const MOST_POINTS: usize = 2048;
/// More stickers than this are not taken for one piece.
const MOST_STICKERS: usize = 5;

/// A few small variables, read as one number of which the first runs fastest.
#[derive(Clone, Debug)]
pub(super) struct Tuple {
    pub(super) variables: Vec<usize>,
    fields: Vec<(Field, u64)>,
}

/// One point of a cell, which shows the cell's content through a one-to-one map.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub(super) cell: Tuple,
    pub(super) view: Arc<[u16]>,
}

#[derive(Clone, Debug)]
pub(super) enum Labelling {
    /// For each point.
    Cells(Vec<Site>),
    /// A point shows 0, or one more than the index of the holder that is there.
    Holders(Vec<Tuple>),
}

#[derive(Debug)]
pub(crate) struct Layout {
    reader: Labelling,
    pub(crate) permutations: Vec<Permutation>,
    /// For each operator, the index of its permutation.
    pub(crate) permutation_of: Vec<usize>,
    /// The points of each piece's place. Every move takes a block onto a block.
    pub(crate) blocks: Vec<Vec<usize>>,
    pub(crate) block_of: Vec<usize>,
    /// For each point, which of the sets of points that moves connect it is in.
    pub(crate) orbit_of: Vec<usize>,
    /// For each variable, whether the points show it.
    pub(crate) is_shown: Vec<bool>,
    /// Whether some block is made of several cells, whose labels together tell its piece.
    pub(super) has_stickers: bool,
    _booking: Booking,
}

impl Tuple {
    pub(super) fn new(all: &Variables, variables: Vec<usize>) -> Self {
        let fields = variables.iter().map(|&part| (all.field(part), all.size(part))).collect();
        Self { variables, fields }
    }

    pub(super) fn size(&self) -> u64 {
        self.fields.iter().map(|field| field.1).product()
    }

    pub(super) fn content(
        &self,
        parts: impl DoubleEndedIterator<Item = u64> + ExactSizeIterator,
    ) -> u64 {
        parts.zip(&self.fields).rev().fold(0, |content, (part, (_, size))| content * size + part)
    }

    pub(super) fn parts(
        &self,
        content: u64,
    ) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator {
        (0..self.fields.len()).map(move |index| {
            let weight: u64 = self.fields[..index].iter().map(|field| field.1).product();
            content / weight % self.fields[index].1
        })
    }

    #[inline(always)]
    fn read(&self, state: &[u64]) -> usize {
        match &self.fields[..] {
            [(only, _)] => only.get(state) as usize,
            fields => self.content(fields.iter().map(|(field, _)| field.get(state))) as usize,
        }
    }

    fn write(&self, content: u64, state: &mut [u64]) {
        for ((field, _), part) in self.fields.iter().zip(self.parts(content)) {
            field.set(state, part);
        }
    }

    fn is_guarded(&self, guards: &Guards) -> bool {
        self.variables.iter().any(|&variable| guard_on(guards, variable).is_some())
    }

    /// The contents that meet the guards.
    pub(super) fn allowed(&self, guards: &Guards) -> ValueSet {
        if let [only] = self.variables[..] {
            return allowed_by(guards, only, self.size());
        }
        let meets =
            |(&variable, part)| guard_on(guards, variable).is_none_or(|set| set.contains(part));
        (0..self.size())
            .filter(|&content| self.variables.iter().zip(self.parts(content)).all(meets))
            .collect()
    }
}

impl Layout {
    /// `moves` has a permutation for each operator, for which `budget` has booked twice the memory.
    /// None if nothing moves.
    pub(super) fn new(
        variables: &Variables,
        reader: Labelling,
        moves: Vec<Permutation>,
        budget: Budget<'_>,
    ) -> Option<Self> {
        let mut permutations = Interner::default();
        let permutation_of: Vec<_> =
            moves.into_iter().map(|one| permutations.insert_full(one).0).collect();
        let permutations = Vec::from_iter(permutations);
        let points = permutations.first()?.len();
        let orbits = orbits(points, &permutations);
        let (tuples, cells) = match &reader {
            Labelling::Cells(sites) => {
                (sites.iter().map(|site| &site.cell).collect(), cells(sites))
            }
            Labelling::Holders(holders) => {
                (Vec::from_iter(holders), (0..points).map(|point| vec![point]).collect())
            }
        };
        let mut is_shown = vec![false; variables.list.len()];
        for &variable in tuples.into_iter().flat_map(|tuple: &Tuple| &tuple.variables) {
            is_shown[variable] = true;
        }
        let blocks = match reader {
            Labelling::Cells(_) => rigid_blocks(&cells, &permutations),
            Labelling::Holders(_) => cells.clone(),
        };
        (orbits.len() < points).then(|| Self {
            reader,
            permutation_of,
            block_of: group_of(&blocks, points),
            has_stickers: blocks.len() < cells.len(),
            blocks,
            orbit_of: group_of(&orbits, points),
            is_shown,
            _booking: budget.keep(permutations.len() * points * size_of::<Point>()),
            permutations,
        })
    }

    /// Whether its variables say what is in each cell, and not where each piece is.
    #[cfg(test)]
    pub(crate) fn has_cells(&self) -> bool {
        matches!(self.reader, Labelling::Cells(_))
    }

    pub(crate) fn points(&self) -> usize {
        self.block_of.len()
    }

    /// Fills in the label on each point. Returns false if two pieces are at one place.
    #[inline]
    pub(crate) fn read(&self, state: &[u64], labels: &mut [u16]) -> bool {
        match &self.reader {
            Labelling::Cells(sites) => {
                for (label, site) in labels.iter_mut().zip(sites) {
                    *label = site.view[site.cell.read(state)];
                }
                true
            }
            Labelling::Holders(holders) => {
                labels.fill(0);
                let mut numbered = holders.iter().zip(1..);
                numbered.all(|(holder, label)| {
                    std::mem::replace(&mut labels[holder.read(state)], label) == 0
                })
            }
        }
    }

    /// Sets the variables that the points show, from labels that some state has.
    pub(crate) fn write(&self, labels: &[u16], state: &mut [u64]) {
        match &self.reader {
            Labelling::Cells(sites) => {
                // A cell's first point shows its content as it is.
                for first in cells(sites).iter().map(|points| points[0]) {
                    sites[first].cell.write(labels[first].into(), state);
                }
            }
            Labelling::Holders(holders) => {
                for (&label, point) in labels.iter().zip(0..).filter(|pair| *pair.0 > 0) {
                    holders[usize::from(label) - 1].write(point, state);
                }
            }
        }
    }

    /// Whether giving each variable the value of its `partner` only renames holders, or else takes
    /// points to points, blocks to blocks and orbits to orbits. Then states with equal inventories
    /// have equal ones afterwards.
    pub(crate) fn is_symmetric_under(&self, partner: &[usize]) -> bool {
        let image = |tuple: &Tuple| Vec::from_iter(tuple.variables.iter().map(|&one| partner[one]));
        match &self.reader {
            Labelling::Holders(holders) => {
                let known: Interner<_> = holders.iter().map(|one| one.variables.clone()).collect();
                holders.iter().all(|holder| known.contains(&image(holder)))
            }
            Labelling::Cells(sites) => {
                let known: Interner<_> =
                    sites.iter().map(|site| (site.cell.variables.clone(), &site.view)).collect();
                let points =
                    sites.iter().map(|site| known.get_index_of(&(image(&site.cell), &site.view)));
                points.collect::<Option<Vec<_>>>().is_some_and(|points| {
                    keeps_groups(&points, &self.block_of) && keeps_groups(&points, &self.orbit_of)
                })
            }
        }
    }

    /// The blocks, with those points joined that are the ways in which a holder can lie in one place.
    pub(crate) fn rigid_blocks(&self) -> Vec<Vec<usize>> {
        rigid_blocks(&self.blocks, &self.permutations)
    }

    /// The labels that some points may show where the guards are met. It may allow too much.
    pub(super) fn allowed(&self, guards: &Guards) -> Vec<(Point, ValueSet)> {
        match &self.reader {
            Labelling::Cells(sites) => {
                let guarded =
                    sites.iter().zip(0..).filter(|(site, _)| site.cell.is_guarded(guards));
                let labels = |site: &Site| {
                    site.cell
                        .allowed(guards)
                        .iter()
                        .map(|content| site.view[content as usize].into())
                        .collect()
                };
                guarded.map(|(site, point)| (point, labels(site))).collect()
            }
            Labelling::Holders(holders) => {
                let places: Vec<_> = holders.iter().map(|holder| holder.allowed(guards)).collect();
                let labels =
                    |point: u64| match places.iter().position(|set| set.only() == Some(point)) {
                        Some(holder) => Some(ValueSet::single(holder as u64 + 1)),
                        None if places.iter().all(|set| !set.contains(point)) => {
                            Some(ValueSet::single(0))
                        }
                        None => None,
                    };
                let points = 0..self.points() as Point;
                points.filter_map(|point| Some((point, labels(point.into())?))).collect()
            }
        }
    }
}

/// Whether a permutation takes all points of one group into one group.
fn keeps_groups(images: &[usize], group_of: &[usize]) -> bool {
    let mut group_images = Vec::new();
    group_of.iter().zip(images).all(|(&group, &image)| {
        *entry(&mut group_images, group, || group_of[image]) == group_of[image]
    })
}

/// The points of each cell.
fn cells(sites: &[Site]) -> Vec<Vec<usize>> {
    let points = Vec::from_iter(0..sites.len());
    let cells =
        points.chunk_by(|&one, &other| sites[one].cell.variables == sites[other].cell.variables);
    cells.map(<[_]>::to_vec).collect()
}

/// The cells, with those joined that are stickers of one piece: the same moves move them, and no
/// move parts them.
fn rigid_blocks(cells: &[Vec<usize>], permutations: &[Permutation]) -> Vec<Vec<usize>> {
    let movers = |point| Vec::from_iter(permutations.iter().map(|one| one.image(point) != point));
    let points = cells.iter().filter(|cell| cell.len() == 1).map(|cell| cell[0]);
    let mut by_movers = grouped(points.map(|point| (movers(point), point)));
    by_movers.retain(|(movers, points)| {
        movers.contains(&true) && (2..=MOST_STICKERS).contains(&points.len())
    });
    let mut rigid: Vec<_> = by_movers.into_iter().map(|(_, points)| points).collect();
    loop {
        let known = rigid.clone();
        rigid.retain(|block| {
            permutations.iter().all(|permutation| {
                let mut image = Vec::from_iter(block.iter().map(|&point| permutation.image(point)));
                image.sort_unstable();
                known.contains(&image)
            })
        });
        if rigid.len() == known.len() {
            break;
        }
    }
    let is_loose = |cell: &&Vec<usize>| !rigid.iter().any(|block| block.contains(&cell[0]));
    let mut blocks: Vec<_> = cells.iter().filter(is_loose).chain(&rigid).cloned().collect();
    blocks.sort_unstable();
    blocks
}
