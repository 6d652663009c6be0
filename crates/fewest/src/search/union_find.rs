//! Union-find, with path halving.

/// Disjoint sets of the numbers below some length.
#[derive(Clone)]
pub(crate) struct UnionFind(Vec<usize>);

impl UnionFind {
    pub(crate) fn new(length: usize) -> Self {
        Self((0..length).collect())
    }

    /// The least member of a number's group.
    pub(crate) fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub(crate) fn join(&mut self, one: usize, other: usize) {
        let leaders = [self.leader(one), self.leader(other)];
        self.0[leaders[0].max(leaders[1])] = leaders[0].min(leaders[1]);
    }

    /// The groups in order of their least members, each in order.
    pub(crate) fn groups(&mut self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.0.len()];
        for member in 0..self.0.len() {
            groups[self.leader(member)].push(member);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }
}

/// For each member of the groups, the index of its group.
pub(crate) fn group_of(groups: &[Vec<usize>], length: usize) -> Vec<usize> {
    let mut indexes = vec![usize::MAX; length];
    for (index, group) in groups.iter().enumerate() {
        for &member in group {
            indexes[member] = index;
        }
    }
    indexes
}
