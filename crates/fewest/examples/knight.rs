//! A puzzle of your own: the fewest knight moves between opposite corners of a chessboard.

use fewest::{Error, Limits, Outcome, Puzzle, Search, Solver};

struct Knight;

impl Puzzle for Knight {
    type State = (i8, i8);
    type Move = (i8, i8);

    fn successors(
        &self,
        &(file, rank): &(i8, i8),
        mut visit: impl FnMut((i8, i8), (i8, i8)),
    ) -> Result<(), Error> {
        for jump in [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)] {
            let square = (file + jump.0, rank + jump.1);
            if (0..8).contains(&square.0) && (0..8).contains(&square.1) {
                visit(jump, square);
            }
        }
        Ok(())
    }

    fn is_goal(&self, square: &(i8, i8)) -> bool {
        *square == (7, 7)
    }
}

fn main() -> Result<(), Error> {
    match Search::new(Knight).solve(&(0, 0), &Limits::new())? {
        Outcome::Solved(solution) => println!("{:?}", Vec::from_iter(solution.moves())),
        other => println!("{other:?}"),
    }
    Ok(())
}

#[test]
fn six_moves_are_needed() {
    assert_eq!(
        Search::new(Knight).distance(&(0, 0), &Limits::new()),
        Ok(Outcome::Solved(6.into()))
    );
}
