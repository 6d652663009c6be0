//! Permutation groups: permutations, orbits with their move tables, the stabiliser chain, and the
//! search for a member that takes one colouring to another. Nothing here knows a puzzle.

mod orbit;
mod orbitals;
mod permutation;
mod random_members;
mod stabiliser_chain;
#[cfg(test)]
mod tests;
mod transporter;

pub(crate) use orbit::Orbit;
pub(crate) use orbitals::Orbitals;
pub(crate) use permutation::{Colour, Permutation, Point, orbits};
pub(crate) use random_members::RandomMembers;
pub(crate) use stabiliser_chain::StabiliserChain;
pub(crate) use transporter::Transporter;

pub(crate) use crate::search::union_find::{UnionFind, group_of};
