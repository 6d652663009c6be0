//! The Rust side of `python/benchmarks/distances.py`: the distances of many 3x3 boards, straight
//! from the solver. It prints one JSON object. Its arguments are the boards and the threads.

use std::hint::black_box;
use std::time::Instant;

use fewest::tiles::{Board, Shape, TileSolver, Tiles};
use fewest::{Error, Limits, Outcome, Sample, Solver, batch, generate};

/// There are only 181,440 solvable boards, so a sample of this many is repeated.
const DISTINCT: usize = 100_000;
const RUNS: usize = 3;
const ROWS_PER_BLOCK: usize = 1 << 14;

fn main() -> Result<(), Error> {
    let mut numbers = std::env::args().filter_map(|word| word.parse().ok());
    let count: usize = numbers.next().unwrap_or(1_000_000);
    let limits = Limits::new().with_threads(numbers.next().unwrap_or(1));
    let solver = TileSolver::new(Tiles::default());
    let shape = Shape::new(3, 3)?;
    let like = solver.puzzle().goal_board(shape)?;
    let sample = generate(&solver, &like, Sample::new(count.min(DISTINCT), 1), &limits)?;
    let sample = sample.solved().ok_or_else(|| Error::input("there is no sample"))?;
    let rows: Vec<&[u16]> =
        sample.iter().map(|(board, _)| board.tiles()).cycle().take(count).collect();
    // The first run builds the tables.
    let sum: f64 = distances(&solver, shape, &rows, &limits)?.iter().sum();
    let mut seconds = f64::INFINITY;
    for _ in 0..RUNS {
        let began = Instant::now();
        black_box(distances(&solver, shape, &rows, &limits)?);
        seconds = seconds.min(began.elapsed().as_secs_f64());
    }
    println!("{}", serde_json::json!({ "seconds": seconds, "sum": sum }));
    Ok(())
}

fn distances(
    solver: &TileSolver,
    shape: Shape,
    rows: &[&[u16]],
    limits: &Limits,
) -> Result<Vec<f64>, Error> {
    let mut found = Vec::with_capacity(rows.len());
    let blocks = rows.chunks(ROWS_PER_BLOCK).map(<[_]>::to_vec);
    let work = |row: &&[u16]| solver.distance(&Board::new(shape, row)?, limits);
    batch(blocks, limits, work, |answers| {
        for (_, answer) in answers {
            found.push(match answer? {
                Outcome::Solved(distance) => {
                    distance.to_u64().map_or(f64::NAN, |moves| moves as f64)
                }
                _ => f64::NAN,
            });
        }
        Ok::<(), Error>(())
    })?;
    Ok(found)
}
