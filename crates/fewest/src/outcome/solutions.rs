//! All shortest solutions of one start.

use num_bigint::BigUint;

use crate::{Count, Solution};

/// The states on shortest solutions, each with its moves to later ones. A goal has no moves, every
/// move leads to an earlier place in the list, and the start is last.
pub(crate) type Graph<Move> = Vec<Vec<(Move, usize)>>;

/// All shortest solutions of one start. They are counted without being listed.
///
/// ```
/// use fewest::tiles::{TileSolver, Tiles};
/// use fewest::{Limits, Solver};
///
/// let solver = TileSolver::new(Tiles::default());
/// let all = solver.solutions(&"8 6 7/2 5 4/3 0 1".parse()?, &Limits::new())?.solved().unwrap();
/// assert_eq!(all.count(), 40);
/// assert!(all.iter().all(|solution| *solution.length() == 31));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solutions<Move> {
    listed: Vec<Solution<Move>>,
    graph: Graph<Move>,
    cost: Option<Count>,
}

impl<Move: Clone + 'static> Solutions<Move> {
    pub(crate) fn listed(listed: Vec<Solution<Move>>) -> Self {
        Self { listed, graph: Vec::new(), cost: None }
    }

    pub(crate) fn from_graph(graph: Graph<Move>, cost: Option<u64>) -> Self {
        Self { listed: Vec::new(), graph, cost: cost.map(Count::from) }
    }

    /// How many different sequences of moves there are.
    pub fn count(&self) -> Count {
        let mut ways: Vec<BigUint> = Vec::with_capacity(self.graph.len());
        for moves in &self.graph {
            ways.push(if moves.is_empty() {
                1_u8.into()
            } else {
                moves.iter().map(|(_, next)| &ways[*next]).sum()
            });
        }
        Count(ways.pop().unwrap_or_default() + self.listed.len())
    }

    /// Each solution, made as it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Solution<Move>> {
        // The states of the current solution, each with the number of the move that leaves it.
        let first = self.graph.len().checked_sub(1).map(|start| self.completed(vec![(start, 0)]));
        let paths = std::iter::successors(first, |path| {
            let turn =
                path.iter().rposition(|&(state, taken)| taken + 1 < self.graph[state].len())?;
            Some(self.completed([&path[..turn], &[(path[turn].0, path[turn].1 + 1)]].concat()))
        });
        let solution = |path: Vec<(usize, usize)>| {
            let moves = path.iter().filter_map(|&(state, taken)| self.graph[state].get(taken));
            Solution::listed(moves.map(|(step, _)| step.clone()).collect(), self.cost.clone())
        };
        self.listed.iter().cloned().chain(paths.map(solution))
    }

    /// The move that begins each listed solution, or the moves that begin those of the graph.
    pub(crate) fn first_moves(&self) -> Vec<Move> {
        let from_graph = self.graph.last().into_iter().flatten().map(|(step, _)| step.clone());
        self.listed
            .iter()
            .filter_map(|solution| solution.moves().next())
            .chain(from_graph)
            .collect()
    }

    /// Follows first moves from the end of `path` to a goal.
    fn completed(&self, mut path: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
        while let Some(&(_, next)) =
            path.last().and_then(|&(state, taken)| self.graph[state].get(taken))
        {
            path.push((next, 0));
        }
        path
    }
}
