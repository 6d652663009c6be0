//! The states on shortest solutions, up to renaming like parts. Unlike `every_path`, it allows moves
//! that cost nothing, and so cycles.

use super::Canonical;
use super::digraph::{Digraph, Link, UNMARKED, components};
use crate::outcome::Halt;
use crate::runtime::{Booking, Ticker, Watch};
use crate::search::expand::{Edge, expand};
use crate::search::frontier::Frontier;
use crate::search::visited::{Number, Visited};
use crate::{Error, Limit, Puzzle};

/// A link in a list that may have just doubled, and in a graph.
const BYTES_PER_LINK: usize = 56;
/// For the marks, the graphs and the path of a depth-first search.
const BYTES_PER_VERTEX: usize = 64;

/// Says whether a state may be within this distance of a goal. It must not deny a state that is.
pub(crate) type MayBeWithin<'a, State> = dyn FnMut(&State, u64) -> Result<bool, Halt> + 'a;

/// Where a state lies on the shortest solutions.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The cost from the start.
    pub(super) cost: u64,
    pub(super) node: Number,
}

pub(crate) struct Subgraph<'a, P: Puzzle> {
    pub(super) puzzle: &'a P,
    pub(super) start: &'a P::State,
    canonical: Option<&'a Canonical<'a, P::State>>,
    /// By canonical form. A node has the number of one of its states.
    places: Visited<'a, P::State, Place>,
    pub(super) has_free_moves: bool,
}

impl<'a, P: Puzzle> Subgraph<'a, P> {
    /// For a start at the proved `distance`. It stops for effort after meeting `most_states`.
    pub(crate) fn new(
        puzzle: &'a P,
        start: &'a P::State,
        distance: u64,
        canonical: Option<&'a Canonical<'a, P::State>>,
        may_be_within: &mut MayBeWithin<'_, P::State>,
        most_states: usize,
        watch: &'a Watch<'a>,
    ) -> Result<Self, Halt> {
        watch.prove(distance)?;
        watch.poll()?;
        let mut search = UniformCost::new(puzzle, start, distance, canonical, watch)?;
        search.run(may_be_within, most_states)?;
        let (places, has_free_moves) = search.into_places()?;
        Ok(Self { puzzle, start, canonical, places, has_free_moves })
    }

    pub(super) fn has_like_parts(&self) -> bool {
        self.canonical.is_some()
    }

    pub(super) fn canonical(&self, state: P::State) -> P::State {
        self.canonical.map(|canonical| canonical(&state)).unwrap_or(state)
    }

    /// None for a state that is on no shortest solution.
    pub(super) fn place(&self, state: &P::State) -> Option<Place> {
        let form = self.canonical.map(|canonical| canonical(state));
        self.places.find(form.as_ref().unwrap_or(state)).map(|number| self.places[number])
    }

    pub(super) fn start_node(&self) -> Number {
        self.places[0].node
    }

    /// The node that follows every goal.
    pub(super) fn end_node(&self) -> Number {
        self.places.len() as Number
    }

    /// More than the number of any node.
    pub(super) fn nodes(&self) -> usize {
        self.places.len() + 1
    }

    /// All but the end node, so that every turn leads to a later one.
    pub(super) fn nodes_by_cost(&self) -> Vec<Number> {
        let is_node = |&number: &Number| self.places[number].node == number;
        let mut nodes = Vec::from_iter((0..self.end_node()).filter(is_node));
        nodes.sort_by_key(|&node| self.places[node].cost);
        nodes
    }
}

/// The moves that a solution may go on with. Past a goal only free ones could matter, and they tell
/// which states are one node with it.
pub(super) fn onward<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    edges: &mut Vec<Edge<P>>,
    ticker: &mut Ticker<'_>,
) -> Result<(), Halt> {
    edges.clear();
    if puzzle.has_costs() || !puzzle.is_goal(state) {
        expand(puzzle, state, edges, ticker)?;
    }
    Ok(())
}

/// What the search keeps of a state beside its canonical form.
struct Arrival<State> {
    /// The state as it was reached, if that is not its canonical form. The form may lie outside the
    /// scope of what a solver has derived for the start.
    state: Option<State>,
    /// Such a state is not worth a question, because the question was put before the free move.
    is_by_free_move: bool,
}

/// Dijkstra's search as far as the distance, which keeps the links that may be on a cheapest path.
struct UniformCost<'a, P: Puzzle> {
    puzzle: &'a P,
    distance: u64,
    canonical: Option<&'a Canonical<'a, P::State>>,
    frontier: Frontier<'a, P::State>,
    arrivals: Vec<Arrival<P::State>>,
    /// Each with the cost at its end.
    links: Vec<(Link, u64)>,
    goals: Vec<Number>,
    heap_bytes: usize,
    booking: Booking,
    watch: &'a Watch<'a>,
}

impl<'a, P: Puzzle> UniformCost<'a, P> {
    fn new(
        puzzle: &'a P,
        start: &P::State,
        distance: u64,
        canonical: Option<&'a Canonical<'a, P::State>>,
        watch: &'a Watch<'a>,
    ) -> Result<Self, Halt> {
        let heap_bytes = puzzle.heap_bytes(start);
        let arrival = 2 * size_of::<Arrival<P::State>>() + canonical.map_or(0, |_| heap_bytes);
        let mut search = Self {
            puzzle,
            distance,
            canonical,
            frontier: Frontier::new(heap_bytes + arrival + BYTES_PER_VERTEX, watch)?,
            arrivals: Vec::new(),
            links: Vec::new(),
            goals: Vec::new(),
            heap_bytes,
            booking: watch.empty_booking(),
            watch,
        };
        search.arrive(start.clone(), 0, true)?;
        Ok(search)
    }

    fn run(
        &mut self,
        may_be_within: &mut MayBeWithin<'_, P::State>,
        most_states: usize,
    ) -> Result<(), Halt> {
        let (mut edges, mut ticker) = (Vec::new(), Ticker::new(self.watch));
        while let Some((cost, number)) = self.frontier.pop(self.distance) {
            if self.arrivals.len() > most_states {
                return Err(self.watch.stopped(Limit::Effort).into());
            }
            let arrival = &mut self.arrivals[number as usize];
            let state = arrival.state.take();
            let state = state.unwrap_or_else(|| self.frontier.visited.state(number).clone());
            if !arrival.is_by_free_move && !may_be_within(&state, self.distance - cost)? {
                ticker.tick(0)?;
                continue;
            }
            if self.puzzle.is_goal(&state) {
                self.goals.push(number);
            }
            onward(self.puzzle, &state, &mut edges, &mut ticker)?;
            for (step, next) in edges.drain(..) {
                self.follow(number, self.puzzle.cost(&state, &step), next)?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, from: Number, price: u64, next: P::State) -> Result<(), Halt> {
        let cost = self.frontier.visited[from].cost.checked_add(price);
        let Some(cost) = cost.filter(|&cost| cost <= self.distance) else { return Ok(()) };
        if let Some(to) = self.arrive(next, cost, price == 0)? {
            if self.links.len().is_multiple_of(256) {
                let bytes = (self.links.len() + 256) * BYTES_PER_LINK;
                self.watch.rebook(&mut self.booking, bytes as u64)?;
            }
            self.links.push(((from, to), cost));
        }
        Ok(())
    }

    /// The state's number, unless a cheaper way to it is known.
    fn arrive(
        &mut self,
        state: P::State,
        cost: u64,
        is_by_free_move: bool,
    ) -> Result<Option<Number>, Halt> {
        let (form, state) = match self.canonical {
            Some(canonical) => (canonical(&state), Some(state)),
            None => (state, None),
        };
        let visited = &self.frontier.visited;
        if let Some(known) = visited.find(&form).filter(|&known| visited[known].cost <= cost) {
            let is_as_cheap = visited[known].cost == cost;
            self.arrivals[known as usize].is_by_free_move |= is_as_cheap && is_by_free_move;
            return Ok(is_as_cheap.then_some(known));
        }
        let number = self.frontier.offer(form, None, cost, |_| 0)?;
        let arrival = Arrival { state, is_by_free_move };
        match number.and_then(|number| self.arrivals.get_mut(number as usize)) {
            Some(dearer) => *dearer = arrival,
            None => self.arrivals.push(arrival),
        }
        Ok(number)
    }

    /// The states that lead to a goal, with the start first, and whether a free move joins two of them.
    fn into_places(mut self) -> Result<(Visited<'a, P::State, Place>, bool), Halt> {
        let (visited, mut ticker) = (&self.frontier.visited, Ticker::silent(self.watch));
        self.links.retain(|&((_, to), cost)| visited[to].cost == cost);
        let numbers = self.numbers_on_solutions(&mut ticker)?;
        let is_free = |&((from, to), cost): &(Link, u64)| {
            visited[from].cost == cost && from != to && numbers[to as usize] != UNMARKED
        };
        let renumbered =
            |((from, to), _): (Link, u64)| (numbers[from as usize], numbers[to as usize]);
        let free = Vec::from_iter(self.links.iter().copied().filter(is_free).map(renumbered));
        let kept = numbers.iter().filter(|&&number| number != UNMARKED).count();
        let nodes = components(kept, &free, &mut ticker)?;
        let mut places = Visited::new(self.heap_bytes + size_of::<Number>(), self.watch)?;
        for (old, &new) in (0..).zip(&numbers).filter(|(_, new)| **new != UNMARKED) {
            let place = Place { cost: visited[old].cost, node: nodes[new as usize] };
            places.insert(visited.state(old).clone(), place)?;
            ticker.tick(0)?;
        }
        Ok((places, !free.is_empty()))
    }

    /// For each state, its number among those that lead to a goal, or no mark.
    fn numbers_on_solutions(&self, ticker: &mut Ticker<'_>) -> Result<Vec<Number>, Halt> {
        let visited = &self.frontier.visited;
        if self.goals.first().is_none_or(|&nearest| visited[nearest].cost != self.distance) {
            return Err(Error::internal("no shortest solution has the given distance").into());
        }
        let reversed = self.links.iter().map(|&((from, to), _)| (to, from));
        let backward = Digraph::new(visited.len(), reversed);
        let mut marks = vec![UNMARKED; visited.len()];
        for &goal in &self.goals {
            backward.mark_from(goal, 0, &mut marks, drop, ticker)?;
        }
        let marked = marks.iter_mut().filter(|mark| **mark != UNMARKED);
        marked.zip(0..).for_each(|(mark, number)| *mark = number);
        Ok(marks)
    }
}
