//! All shortest solutions of one start.

use std::fmt;
use std::sync::Arc;

use super::Halt;
use crate::{Count, Puzzle, Solution};

/// The states on shortest solutions, by number, with the moves between them.
pub(crate) trait Routes<Move>: Send + Sync {
    fn start(&self) -> usize;

    /// The moves that keep to a shortest solution are numbered from 0, in move order. This gives
    /// one, with the state that it leads to. A goal has none, and every other state has some.
    fn onward(&self, state: usize, number: usize) -> Option<(Move, usize)>;
}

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
#[derive(Clone)]
pub struct Solutions<Move> {
    count: Count,
    listed: Vec<Solution<Move>>,
    routes: Option<Arc<dyn Routes<Move>>>,
    cost: Option<Count>,
}

impl<Move: Clone + 'static> Solutions<Move> {
    /// For a [`Solver`](crate::Solver) that has listed every shortest solution, each once.
    pub fn listed(listed: Vec<Solution<Move>>) -> Self {
        Self { count: Count::from(listed.len() as u64), listed, routes: None, cost: None }
    }

    pub(crate) fn along(
        routes: impl Routes<Move> + 'static,
        count: Count,
        cost: Option<u64>,
    ) -> Self {
        Self {
            count,
            listed: Vec::new(),
            routes: Some(Arc::new(routes)),
            cost: cost.map(Count::from),
        }
    }

    /// How many different sequences of moves there are.
    pub fn count(&self) -> Count {
        self.count.clone()
    }

    /// Each solution, made as it is asked for.
    pub fn iter(&self) -> impl Iterator<Item = Solution<Move>> {
        let walks = self.routes.as_deref().map(|routes| Walks { routes, forks: None });
        let walked =
            walks.into_iter().flatten().map(|moves| Solution::listed(moves, self.cost.clone()));
        self.listed.iter().cloned().chain(walked)
    }

    /// Calls `visit` with each state on a solution, at least once. It answers whether that state is new.
    pub(crate) fn visit_states<P: Puzzle<Move = Move>>(
        &self,
        puzzle: &P,
        start: &P::State,
        mut visit: impl FnMut(&P::State) -> Result<bool, Halt>,
    ) -> Result<(), Halt> {
        visit(start)?;
        for solution in &self.listed {
            let mut state = start.clone();
            for step in solution.moves() {
                puzzle.play(&mut state, &step)?;
                visit(&state)?;
            }
        }
        let Some(routes) = &self.routes else { return Ok(()) };
        let mut waiting = vec![(routes.start(), start.clone())];
        while let Some((index, state)) = waiting.pop() {
            for (step, onward) in (0..).map_while(|number| routes.onward(index, number)) {
                let mut next = state.clone();
                puzzle.play(&mut next, &step)?;
                if visit(&next)? {
                    waiting.push((onward, next));
                }
            }
        }
        Ok(())
    }

    /// The move that begins each listed solution, or the moves that begin the routes.
    pub(crate) fn first_moves(&self) -> Vec<Move> {
        match &self.routes {
            Some(routes) => {
                (0..).map_while(|number| Some(routes.onward(routes.start(), number)?.0)).collect()
            }
            None => self.listed.iter().filter_map(|solution| solution.moves().next()).collect(),
        }
    }
}

impl<Move> fmt::Debug for Solutions<Move> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Solutions").field("count", &self.count).finish_non_exhaustive()
    }
}

/// Every way through some routes, in move order.
struct Walks<'a, Move> {
    routes: &'a dyn Routes<Move>,
    /// The states of the last walk, each with the number of the move that left it.
    forks: Option<Vec<(usize, usize)>>,
}

impl<Move> Iterator for Walks<'_, Move> {
    type Item = Vec<Move>;

    fn next(&mut self) -> Option<Vec<Move>> {
        let routes = self.routes;
        if let Some(forks) = &mut self.forks {
            let turn = forks
                .iter()
                .rposition(|&(state, taken)| routes.onward(state, taken + 1).is_some())?;
            forks.truncate(turn + 1);
            forks[turn].1 += 1;
        }
        let forks = self.forks.get_or_insert_with(|| vec![(routes.start(), 0)]);
        let mut moves = Vec::with_capacity(forks.len());
        loop {
            let (state, taken) = forks[moves.len()];
            let Some((step, next)) = routes.onward(state, taken) else { return Some(moves) };
            moves.push(step);
            if moves.len() == forks.len() {
                forks.push((next, 0));
            }
        }
    }
}
