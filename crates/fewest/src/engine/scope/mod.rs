//! The set of states for which derived facts hold, and which mappings of states keep it.
//!
//! Facts have one of three scopes. No move leaves any of them.
//!
//! | Scope | Facts |
//! |---|---|
//! | every state | the general operators, object symmetry before a task narrows it, linear algebra, the distances of a retrograde table |
//! | the reachable values | the narrowed operators, and so all that is derived from them: potentials, the matching, the file's estimate, pattern databases of variables, cost partitionings, move pruning, sums, and the regression of the perimeter |
//! | one inventory of pieces, within those values | the `Pieces`, and so pattern databases of stickers, gaps, metrics, symmetries of the points, and the invariants of pieces |
//!
//! Every fact is derived from a [`Task`](super::Task), and is held to have that task's whole [`Scope`].
//! A step that maps one state to another must keep the scope of every fact that reads its result.
//!
//! | Mapping | Read by | Why the scope is kept |
//! |---|---|---|
//! | a move or a macro move | all heuristics | it is a sequence of moves |
//! | forgetting the history after a free run | all heuristics, the exact distances | it need not be, so [`Scope::ignores`] allows it only where the scope says nothing of those variables |
//! | the agent's canonical cell | all heuristics, the exact distances | free moves lead there |
//! | the canonical form under object symmetry | all heuristics, the exact distances, also where IDA* looks a state up | only [`Scope::canonical_form`] can make one, and `Forward::new` takes it from the heuristic's task |
//! | regression | the perimeter | it need not be. A path from a state in scope stays in scope, and swaps keep it there, so the backward search finds that path. Each predecessor is confirmed by a real move, and those out of scope are never looked up. One is left out only if a swap of the canonical form makes it another |
//! | a symmetry of the points | pattern databases of stickers | it is an automorphism of the abstraction that they solve, guards and goals included, and keeps the inventory. `PdbSum::through` refuses it for tables of variables |
//! | any of them | invariants, linear algebra, move pruning | these read only a start, or the unmapped states of a depth-first search |
//! | the canonical form of `Engine::like_parts` | the count of distinct solutions | it need not be. It only makes keys, and the states that are expanded or estimated are those that moves reached |
//! | a later start of a batch | everything | it gets the facts of a task only if its own scope is equal |

mod canonical_form;

use std::sync::Arc;

pub(crate) use canonical_form::CanonicalForm;

use super::pieces::{Inventory, Layout};
use super::reachable_values::ReachableValues;
use super::symmetry::objects::ObjectSymmetry;
use crate::model::Variables;
use crate::rank::AnyWords;
use crate::runtime::Watch;

/// The states within some reachable values that have one inventory of pieces.
#[derive(Debug)]
pub(crate) struct Scope {
    reachable: Option<Arc<ReachableValues>>,
    pieces: Option<SamePieces>,
}

#[derive(Debug)]
struct SamePieces {
    layout: Arc<Layout>,
    inventory: Inventory,
    /// One state that has them.
    member: AnyWords,
}

impl Scope {
    pub(crate) const EVERY_STATE: Self = Self { reachable: None, pieces: None };

    /// The scope of a state within `reachable`, by the first layout that can read its pieces.
    pub(super) fn around(
        state: &[u64],
        reachable: Option<&Arc<ReachableValues>>,
        layouts: &[Arc<Layout>],
    ) -> Self {
        let pieces = |layout: &Arc<Layout>| {
            let inventory = layout.inventory(state)?;
            Some(SamePieces { layout: Arc::clone(layout), inventory, member: state.into() })
        };
        Self { reachable: reachable.cloned(), pieces: layouts.iter().find_map(pieces) }
    }

    pub(super) fn layout(&self) -> Option<&Arc<Layout>> {
        self.pieces.as_ref().map(|pieces| &pieces.layout)
    }

    /// Whether a state stays within it whatever values the marked variables are given.
    pub(super) fn ignores(&self, is_marked: &[bool]) -> bool {
        let shows_one = |layout: &Arc<Layout>| {
            layout.is_shown.iter().zip(is_marked).any(|pair| *pair.0 && *pair.1)
        };
        self.reachable.is_none() && !self.layout().is_some_and(shows_one)
    }

    /// The canonical form under the swaps that take no state out of this scope, if any are left.
    pub(crate) fn canonical_form(
        &self,
        symmetry: &ObjectSymmetry,
        variables: &Variables,
        watch: &Watch<'_>,
    ) -> Option<CanonicalForm> {
        let keeps_scope = |partner: &[usize]| {
            watch.poll().is_ok()
                && self.pieces.as_ref().is_none_or(|pieces| pieces.are_kept_by(partner, variables))
                && self.reachable.as_ref().is_none_or(|reachable| reachable.is_kept_by(partner))
        };
        Some(CanonicalForm::new(symmetry.subgroup(variables, keeps_scope)?, variables))
    }
}

impl PartialEq for Scope {
    fn eq(&self, other: &Self) -> bool {
        self.reachable.as_ref().map(Arc::as_ptr) == other.reachable.as_ref().map(Arc::as_ptr)
            && self.pieces == other.pieces
    }
}

impl SamePieces {
    /// Whether they stay when each variable trades its value with its `partner`. Where the inventory
    /// after a swap depends only on that before, one state speaks for all.
    fn are_kept_by(&self, partner: &[usize], variables: &Variables) -> bool {
        let stored = |&variable: &usize| variables.field(variable).get(&self.member);
        let swapped: AnyWords = variables.pack(partner.iter().map(stored));
        self.layout.is_symmetric_under(partner)
            && self.layout.inventory(&swapped).as_ref() == Some(&self.inventory)
    }
}

impl PartialEq for SamePieces {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.layout, &other.layout) && self.inventory == other.inventory
    }
}
