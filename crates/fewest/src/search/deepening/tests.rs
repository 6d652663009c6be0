//! The driver on random graphs without cycles, with costs and dead ends, against a plain recursion.

use super::{Deepening, Ending, Guide, Guided, Iteration, Meter, Round, Tree, Wanted};
use crate::outcome::Halt;
use crate::search::ladder::{Ladder, Offer, Tiers};
use crate::{Error, Limits, Random, Watch};

const NODES: usize = 14;
const GOAL: usize = NODES - 1;

/// For each node, the cost and the end of each move. Every move leads to a higher node.
struct Downhill {
    moves: Vec<Vec<(u64, usize)>>,
    /// The rules fail in this node.
    broken: Option<usize>,
}

/// A path's moves, its cost and its end.
type Path = (Vec<usize>, u64, usize);

impl Downhill {
    fn random(seed: u64) -> Self {
        let mut random = Random::new(seed, 0);
        let mut moves = vec![Vec::new(); NODES];
        for (node, moves) in moves.iter_mut().enumerate().take(GOAL) {
            for _ in 0..random.below(5) {
                moves.push((1 + random.below(9), node + 1 + random.index(3.min(GOAL - node))));
            }
        }
        Self { moves, broken: None }
    }

    /// The least cost from a node, with the first moves that have it.
    fn best(&self, node: usize) -> Option<(u64, Vec<usize>)> {
        let through = |(step, &(cost, next)): (usize, &(u64, usize))| {
            self.best(next).map(|(rest, moves)| (cost + rest, [vec![step], moves].concat()))
        };
        if node == GOAL {
            Some((0, Vec::new()))
        } else {
            self.moves[node].iter().enumerate().filter_map(through).min()
        }
    }
}

struct Bounded<'a>(&'a Downhill, u64);

impl Bounded<'_> {
    fn children(&self, (moves, cost, node): &Path, meter: &mut Meter<'_>) -> Vec<Path> {
        let mut children = Vec::new();
        for (step, &(more, next)) in self.0.moves[*node].iter().enumerate() {
            if cost + more > self.1 {
                meter.exceed(cost + more);
            } else {
                children.push(([&moves[..], &[step]].concat(), cost + more, next));
            }
        }
        children
    }
}

impl Tree for Bounded<'_> {
    type Move = usize;
    type Piece = Path;
    type Scratch = ();

    fn scratch(&self) {}

    fn split(&self, _wanted: usize, meter: &mut Meter<'_>) -> Result<Vec<Path>, Halt> {
        Ok(self.children(&(Vec::new(), 0, 0), meter))
    }

    /// Each node counts as many, so that iterations are cut, forecast and given up.
    fn explore(
        &self,
        (): &mut (),
        piece: &Path,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<usize>>, Halt> {
        let mut waiting = vec![piece.clone()];
        while let Some(path) = waiting.pop() {
            if path.2 == GOAL {
                return Ok(Some(path.0));
            }
            if Some(path.2) == self.0.broken {
                return Err(Error::input("broken").into());
            }
            if !meter.count(70_000)? {
                break;
            }
            waiting.extend(self.children(&path, meter).into_iter().rev());
        }
        Ok(None)
    }
}

/// One tier, which changes nothing.
struct Idle;

impl Tiers for Idle {
    type Tier = ();
    type Plan = ();

    fn offer(&self, held: Option<&()>, _watch: &Watch<'_>) -> Result<Option<Offer<()>>, Halt> {
        Ok(held.is_none().then_some(Offer { plan: (), seconds: 0.05, bytes: 0, frees: 0 }))
    }

    fn make(&self, (): (), _held: Option<&()>, _watch: &Watch<'_>) -> Result<(), Halt> {
        Ok(())
    }
}

impl Guided for Downhill {
    type Move = usize;
    type Tiers = Idle;
    type Guide<'a> = &'a Self;

    fn guide<'a>(&'a self, _tier: Option<&'a ()>, _watch: &Watch<'_>) -> Result<&'a Self, Halt> {
        Ok(self)
    }

    fn most_growth(&self) -> u64 {
        4
    }
}

impl Guide for &Downhill {
    type Move = usize;

    fn estimate(&self) -> u64 {
        0
    }

    fn method(&self) -> &str {
        "depth-first search"
    }

    fn seconds_per_node(&self) -> f64 {
        1e-8
    }

    fn gain_of_next_tier(&self) -> u64 {
        100
    }

    fn iterate(&mut self, round: Round<'_>) -> Result<Iteration<usize>, Halt> {
        round.search(&Bounded(self, round.bound))
    }
}

fn solve(graph: &Downhill, threads: usize) -> Result<Option<(u64, Vec<usize>)>, Error> {
    let limits = Limits::new().with_threads(threads);
    let watch = Watch::start(&limits);
    match Deepening::new(graph, &Ladder::new(Idle), Wanted::First, &watch).shortest() {
        Ok(moves) => Ok(Some((watch.lower_bound(), moves))),
        Err(Halt::Unsolvable(_)) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
        Err(Halt::Stopped(stopped)) => panic!("{stopped:?}"),
    }
}

#[test]
fn the_first_cheapest_solution_or_an_error_does_not_depend_on_threads() {
    let mut solved = 0;
    let mut failed = 0;
    for seed in 0..100 {
        let graph = Downhill::random(seed);
        for threads in [1, 3] {
            assert_eq!(solve(&graph, threads), Ok(graph.best(0)), "seed {seed}");
        }
        solved += usize::from(graph.best(0).is_some());
        let graph = Downhill { broken: Some(GOAL - 1), ..graph };
        assert_eq!(solve(&graph, 3), solve(&graph, 1), "seed {seed}");
        failed += usize::from(solve(&graph, 1).is_err());
    }
    assert!((10..90).contains(&solved) && failed > 10);
}

#[test]
fn an_iteration_that_is_given_up_proves_nothing() {
    let graph = (0..).map(Downhill::random).find(|graph| graph.best(0).is_some()).unwrap();
    let limits = Limits::new().with_threads(3);
    let watch = Watch::start(&limits);
    for expected in [0, 1_000_000] {
        let round = Round { expected, ..Round::within(1000, 1, &watch) };
        assert!(matches!(round.search(&Bounded(&graph, 1000)).unwrap().ending, Ending::GivenUp));
    }
}
