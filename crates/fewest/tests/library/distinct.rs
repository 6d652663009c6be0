//! The count of distinct solutions, against listing every solution and comparing each two.

use std::collections::{BTreeSet, HashMap};

use fewest::hanoi::{Hanoi, HanoiSolver, Towers};
use fewest::jugs::{JugSolver, Jugs, Target};
use fewest::rules::{RuleSolver, Rules};
use fewest::tiles::{TileSolver, Tiles};
use fewest::{Cancel, Limit, Limits, Notation, Random, Search, Solver, StateOf};

use crate::levels::gallery_text;
use crate::oracle::{edges, least_cost, proved, stopped};

/// Free moves and one that costs. States are given as text.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    name: String,
    /// The position in which the move is played.
    before: String,
    after: String,
    /// The least canonical form among the states that free moves join both ways with `after`.
    node: String,
}

/// Renames like parts in the text of a state.
type Canonical<'a> = Option<&'a dyn Fn(&str) -> String>;

struct Lister<'a, P: Notation> {
    puzzle: &'a P,
    canonical: Canonical<'a>,
    distances: HashMap<P::State, Option<u64>>,
    solutions: BTreeSet<Vec<Turn>>,
    has_free_moves: bool,
}

impl<P: Notation> Lister<'_, P> {
    fn distance(&mut self, state: &P::State) -> Option<u64> {
        *self.distances.entry(state.clone()).or_insert_with(|| least_cost(self.puzzle, state))
    }

    fn form(&self, state: &P::State) -> String {
        let text = self.puzzle.state_text(state);
        self.canonical.map(|canonical| canonical(&text)).unwrap_or(text)
    }

    fn freely_reached(&self, state: &P::State) -> Vec<P::State> {
        let free = |state: &P::State| {
            let mut edges = edges(self.puzzle, state);
            edges.retain(|(step, _)| self.puzzle.cost(state, step) == 0);
            edges.into_iter().map(|(_, next)| next)
        };
        pathfinding::prelude::bfs_reach(state.clone(), free).collect()
    }

    fn list(&mut self, state: &P::State, left: u64, turns: &mut Vec<Turn>) {
        let mut reached = self.freely_reached(state);
        reached.retain(|state| self.distance(state) == Some(left));
        self.has_free_moves |= reached.len() > 1;
        if left == 0 {
            self.solutions.insert(turns.clone());
            return;
        }
        for here in reached {
            for (step, next) in edges(self.puzzle, &here) {
                let cost = self.puzzle.cost(&here, &step);
                if cost > 0 && cost <= left && self.distance(&next) == Some(left - cost) {
                    turns.push(self.turn(&here, &step, &next));
                    self.list(&next, left - cost, turns);
                    turns.pop();
                }
            }
        }
    }

    fn turn(&self, here: &P::State, step: &P::Move, next: &P::State) -> Turn {
        let mut joined = self.freely_reached(next);
        joined.retain(|other| self.freely_reached(other).contains(next));
        Turn {
            name: self.puzzle.move_text(step),
            before: self.form(self.puzzle.position(here).as_ref().unwrap_or(here)),
            after: self.puzzle.state_text(next),
            node: joined.iter().map(|state| self.form(state)).min().unwrap(),
        }
    }

    /// Whether one rule of the manual makes two solutions the same.
    fn are_same(&self, one: &[Turn], other: &[Turn]) -> bool {
        let goes_by_name = !self.has_free_moves && self.canonical.is_none();
        let agree =
            |(a, b): (&Turn, &Turn)| a.node == b.node && (!goes_by_name || a.name == b.name);
        let agree_from = |index| one.iter().zip(other).skip(index).all(agree);
        let first = one.iter().zip(other).take_while(|(a, b)| a == b).count();
        let swaps_at = |index: usize| {
            let names =
                |turns: &[Turn]| BTreeSet::from([0, 1].map(|it| turns[index + it].name.clone()));
            let meet_later = match (one.get(index + 2), other.get(index + 2)) {
                (Some(a), Some(b)) => a.before == b.before && agree_from(index + 2),
                _ => self.has_free_moves,
            };
            let meet = one[index + 1].node == other[index + 1].node && agree_from(index + 2);
            names(one) == names(other) && (meet || meet_later)
        };
        one.len() == other.len()
            && (agree_from(0)
                || (first + 1 == one.len() && one[first].name == other[first].name)
                || (0..=first).any(|index| index + 1 < one.len() && swaps_at(index)))
    }
}

/// The numbers of solutions and of their classes.
fn by_listing<P: Notation>(
    puzzle: &P,
    start: &P::State,
    canonical: Canonical<'_>,
) -> Option<(usize, u64)> {
    let (distances, solutions) = Default::default();
    let mut lister = Lister { puzzle, canonical, distances, solutions, has_free_moves: false };
    let distance = lister.distance(start)?;
    lister.list(start, distance, &mut Vec::new());
    let mut left = Vec::from_iter(&lister.solutions);
    let mut classes = 0;
    while let Some(first) = left.pop() {
        let mut waiting = vec![first];
        while let Some(one) = waiting.pop() {
            waiting.extend(left.extract_if(.., |other| lister.are_same(one, other)));
        }
        classes += 1;
    }
    Some((lister.solutions.len(), classes))
}

fn count<S: Solver>(solver: &S, start: &StateOf<S>) -> Option<u64> {
    proved(solver.distinct_count(start, &Limits::new())).map(|count| count.to_u64().unwrap())
}

/// Also returns whether some solutions are the same and some are not.
fn assert_as_listed<S: Solver<Puzzle: Notation>>(
    solver: &S,
    start: &StateOf<S>,
    canonical: Canonical<'_>,
) -> bool {
    let listed = by_listing(solver.puzzle(), start, canonical);
    let text = solver.puzzle().state_text(start);
    assert_eq!(count(solver, start), listed.map(|(_, classes)| classes), "{text}");
    listed.is_some_and(|(solutions, classes)| 1 < classes && classes < solutions as u64)
}

/// Three counters of different sizes, so that none are like parts.
fn random_rules(costs: &[u64], random: &mut Random) -> String {
    let mut text = "rules 1\nstate x: 0..2 = 0\nstate y: 0..3 = 0\nstate z: 0..4 = 0\n".to_owned();
    let counters = [("x", 3), ("y", 4), ("z", 5)];
    for number in 0..6 {
        let [(tested, size), (changed, modulus)] =
            [0; 2].map(|_| counters[random.below(3) as usize]);
        let (refused, step) = (random.below(size), 1 + random.below(modulus - 1));
        let cost = costs[random.below(costs.len() as u64) as usize];
        text += &format!(
            "move m{number} when {tested} != {refused} cost {cost} \
             {{ {changed} = ({changed} + {step}) % {modulus} }}\n"
        );
    }
    let [x, y, z] = counters.map(|(_, size)| random.below(size));
    text + &format!("goal y == {y} and z == {z} and x >= {x}\n")
}

#[test]
fn random_rules_have_as_many_as_listing_finds() {
    for costs in [&[1][..], &[1, 2], &[0, 1, 1, 1, 2]] {
        let (mut random, mut telling) = (Random::new(25, 0), 0);
        for _ in 0..250 {
            let text = random_rules(costs, &mut random);
            let rules = Rules::parse(&text, &[]).unwrap();
            let start = rules.start().unwrap();
            if least_cost(&rules, &start).is_some_and(|distance| distance > 6) {
                continue;
            }
            let solver = RuleSolver::new(rules.clone());
            assert_eq!(count(&solver, &start), count(&Search::new(rules), &start), "{text}");
            telling += usize::from(assert_as_listed(&solver, &start, None));
        }
        assert!(telling >= 10, "{telling} with costs {costs:?}");
    }
}

fn level(game: &str, settings: &[(&str, &str)], level: &str) -> (RuleSolver, StateOf<RuleSolver>) {
    let rules = Rules::parse(gallery_text(game), settings).unwrap();
    let rules = rules.with_level(level).unwrap();
    let start = rules.start().unwrap();
    (RuleSolver::new(rules), start)
}

fn of_level(game: &str, settings: &[(&str, &str)], text: &str) -> u64 {
    let (solver, start) = level(game, settings, text);
    count(&solver, &start).unwrap()
}

const PUSHES: &[(&str, &str)] = &[("measure", "pushes")];

#[test]
fn walks_and_the_order_of_pushes_do_not_count() {
    assert_eq!(of_level("sokoban", PUSHES, "#######/#@-$-.#/#--$-.#/#######"), 1);
    // The player ends on either side of the boxes.
    assert_eq!(of_level("sokoban", PUSHES, "#######/#.$@$.#/#######"), 1);
    // The box goes round the pillar on either side.
    let pillar = "#######/#@----#/#-$---#/#--#--#/#---.-#/#-----#/#######";
    assert_eq!(of_level("sokoban", PUSHES, pillar), 2);
    let (solver, start) = level("sokoban", PUSHES, "######/#@---#/#-$$-#/#-.--#/#---.#/######");
    assert_as_listed(&solver, &start, None);
}

#[test]
fn the_way_of_a_block_and_the_order_of_blocks_do_not_count() {
    // B and C step aside in either order, and each could first slide the wrong way.
    assert_eq!(of_level("klotski", &[], ".AA./.AA./.BC./.BC."), 1);
    for text in [".AA./.AA./.BB./.C..", "AAB./AA../.CC./D..."] {
        let (solver, start) = level("klotski", &[], text);
        assert_as_listed(&solver, &start, None);
    }
}

/// The text with its first `count` parts in order.
fn sorted(text: &str, separator: &str, count: usize) -> String {
    let mut parts = Vec::from_iter(text.split(separator));
    parts[..count].sort_unstable();
    parts.join(separator)
}

#[test]
fn like_tubes_pegs_and_jugs_do_not_count() {
    assert_eq!(of_level("water-sort", &[], "ab/ab/-/-"), 1);
    for text in ["ab/ba/-/-", "aba/bab/-/-", "ab/bc/ca/-/-"] {
        let (solver, start) = level("water-sort", &[], text);
        let tubes = |state: &str| sorted(state, "/", text.split('/').count());
        assert!(assert_as_listed(&solver, &start, Some(&tubes)), "{text}");
    }
    let (hanoi, spare_pegs) = (HanoiSolver::new(Hanoi::default()), |it: &str| sorted(it, "/", 3));
    let is_telling =
        |discs| assert_as_listed(&hanoi, &Towers::full(discs, 4, 0).unwrap(), Some(&spare_pegs));
    assert_eq!([3, 4].map(is_telling), [false, true]);
    for target in 1..8 {
        let jugs = JugSolver::new(Jugs::new(&[3, 3, 8], Target::AnyJug(target)).unwrap());
        assert_as_listed(&jugs, &jugs.puzzle().usual_start(), Some(&|it| sorted(it, ",", 2)));
    }
    // The goal tells the jugs apart, so filling the first differs from pouring the second into it.
    let jugs = JugSolver::new(Jugs::new(&[3, 3], Target::InJug { jug: 0, amount: 3 }).unwrap());
    assert_eq!(count(&jugs, &jugs.puzzle().amounts(&[0, 3]).unwrap()), Some(2));
}

#[test]
fn like_parts_are_found_beside_pieces_that_are_pushed() {
    // The matching heuristic applies to these rules, and either switch lights the lamp.
    let (moves, _) = gallery_text("sokoban").split_once("\ngoal all").unwrap();
    let switches = "state on[i: 1..2]: bool = false\nstate lit: bool = false\n\
        move flip(i: 1..2) written \"{i:a|b}\" when row == 2 and column == 2 and not lit \
        { on[i] = true; lit = true }\n\
        goal crate[2, 5] and lit";
    let rules = Rules::parse(&format!("{moves}\n{switches}"), &[]).unwrap();
    let solver = RuleSolver::new(rules.with_level("######/#@$-.#/######").unwrap());
    assert_eq!(count(&solver, &solver.puzzle().start().unwrap()), Some(1));
}

#[test]
fn only_the_same_moves_in_another_order_are_a_reordering() {
    let solver = TileSolver::new(Tiles::default());
    assert_eq!(count(&solver, &"2 3 4/1 5 0/7 6 8".parse().unwrap()), Some(4));
    assert_eq!(count(&solver, &"1 2 3/4 5 6/7 8 0".parse().unwrap()), Some(1));
    assert_eq!(count(&solver, &"2 1 3/4 5 6/7 8 0".parse().unwrap()), None);
    let text = "rules 1\nstate n: 0..5 = 0\nmove a { n += 1 }\nmove b { n += 2 }\n\
        move c { n += 3 }\nmove d { n += 4 }\ngoal n == 5";
    let solver = RuleSolver::new(Rules::parse(text, &[]).unwrap());
    assert_eq!(count(&solver, &solver.puzzle().start().unwrap()), Some(2));
    assert_eq!(of_level("lights-out", &[], "101/010/101"), 1);
    let hanoi = HanoiSolver::new(Hanoi::default());
    assert_eq!(count(&hanoi, &Towers::full(64, 3, 0).unwrap()), Some(1));
}

#[test]
fn two_moves_with_one_effect_differ_only_where_there_are_no_like_parts() {
    let plain = "rules 1\nstate n: 0..1 = 0\nmove a { n += 1 }\nmove b { n += 1 }\ngoal n == 1\n";
    let switches = "state on[i: 1..2]: bool = false\nmove flip(i: 1..2) { on[i] = not on[i] }";
    let counts = [plain.to_owned(), format!("{plain}{switches}")].map(|text| {
        let solver = RuleSolver::new(Rules::parse(&text, &[]).unwrap());
        count(&solver, &solver.puzzle().start().unwrap())
    });
    assert_eq!(counts, [Some(2), Some(1)]);
}

#[test]
fn a_limit_stops_the_count_and_keeps_the_distance() {
    // There are 2^40 solutions, and no two of their moves commute.
    let text = "rules 1\nstate n: 0..40 = 0\n\
        move step(from: 0..39, way: 0..1) when n == from { n += 1 }\ngoal n == 40";
    let solver = RuleSolver::new(Rules::parse(text, &[]).unwrap());
    let (start, cancel) = (solver.puzzle().start().unwrap(), Cancel::new());
    cancel.cancel();
    let small = Limits::new().with_memory(4_000_000);
    for (limits, reason) in
        [(small, Limit::Memory), (Limits::new().with_cancel(cancel), Limit::Interrupt)]
    {
        let stop = stopped(solver.distinct_count_at(&start, &40.into(), &limits));
        assert_eq!((stop.reason(), stop.lower_bound().to_u64()), (reason, Some(40)));
    }
}

#[test]
fn with_little_memory_the_count_is_the_same_or_is_stopped() {
    let (solver, start) =
        level("sokoban", PUSHES, "#######/#@----#/#-$$$-#/#-.---#/#--.-.#/#######");
    let (distance, expected) =
        (proved(solver.distance(&start, &Limits::new())).unwrap(), count(&solver, &start));
    let within = |bytes| {
        let limits = Limits::new().with_memory(bytes);
        solver.distinct_count_at(&start, &distance, &limits).unwrap().solved()
    };
    let counts = Vec::from_iter((16..24).map(|bits| within(1 << bits).and_then(|it| it.to_u64())));
    assert!(counts.contains(&expected) && counts.contains(&None), "{counts:?}");
    assert!(counts.iter().all(|&count| count.is_none() || count == expected), "{counts:?}");
}
