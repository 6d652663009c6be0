//! Seeded random boards, solved by `fewest` and by the `pathfinding` crate side by side.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use fewest::tiles::{Board, Shape, TileSolver, Tiles};
use fewest::{Limits, Puzzle, Random, Solver};
use pathfinding::prelude::astar;

/// Boards at the end of random walks from the goal.
fn scrambles(side: usize, steps: usize, count: u64) -> Vec<Board> {
    let scramble = |seed| {
        let mut random = Random::new(seed, 0);
        let mut board = Tiles::default().goal_board(Shape::new(side, side).unwrap()).unwrap();
        for _ in 0..steps {
            let mut next = neighbours(&board);
            board = next.swap_remove(random.below(next.len() as u64) as usize).0;
        }
        board
    };
    (0..count).map(scramble).collect()
}

fn neighbours(board: &Board) -> Vec<(Board, u64)> {
    let mut found = Vec::new();
    Tiles::default().successors(board, |_, next| found.push((next, 1))).unwrap();
    found
}

/// A* with the Manhattan distance, which is what a user of that crate would write.
fn baseline(board: &Board) -> u64 {
    let tiles = Tiles::default();
    astar(board, neighbours, |board| tiles.estimate(board), |board| tiles.is_goal(board)).unwrap().1
}

fn total(solver: &TileSolver, boards: &[Board], limits: &Limits) -> u64 {
    let length =
        |board| solver.solve(board, limits).unwrap().solved().unwrap().length().to_u64().unwrap();
    black_box(boards).iter().map(length).sum()
}

fn tiles(criterion: &mut Criterion) {
    // The baseline keeps every state, so the two harder sets are left to `fewest`.
    let sets = [
        ("100 random 3x3", scrambles(3, 1000, 100), true),
        ("20 4x4 of 150 steps", scrambles(4, 150, 20), true),
        ("100 random 4x4", scrambles(4, 10_000, 100), false),
        ("10 5x5 of 250 steps", scrambles(5, 250, 10), false),
    ];
    for (name, boards, has_baseline) in sets {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        let (prepared, limits) = (TileSolver::new(Tiles::default()), Limits::new());
        group.bench_function("fewest, tables in memory", |bench| {
            prepared.prepare(boards[0].shape(), &limits).unwrap();
            bench.iter(|| total(&prepared, &boards, &limits));
        });
        group.bench_function("fewest, from nothing", |bench| {
            bench.iter(|| total(&TileSolver::new(Tiles::default()), &boards, &limits));
        });
        if has_baseline {
            group.bench_function("pathfinding", |bench| {
                bench.iter(|| boards.iter().map(baseline).sum::<u64>())
            });
        }
    }
}

criterion_group!(benches, tiles);
criterion_main!(benches);
