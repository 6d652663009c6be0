//! The classic puzzle on three pegs, between any two states, without search.
//!
//! Only the largest disc that is out of place has a choice: it moves once, or twice by way of the
//! third peg. Everything before and after its moves is forced.

use super::transfer::Transfer;

/// The two candidate routes between states, given as each disc's peg. The largest must differ.
pub(super) fn routes(start: &[u8], goal: &[u8]) -> [Vec<Transfer>; 2] {
    let largest = start.len() - 1;
    let (from, to) = (start[largest], goal[largest]);
    let third = 3 - from - to;
    let (start, goal) = (&start[..largest], &goal[..largest]);
    let once =
        [gather(start, third), vec![Transfer::single(largest, from, to)], scatter(third, goal)];
    let detour = vec![
        Transfer::single(largest, from, third),
        Transfer::tower(largest, to, from, 3),
        Transfer::single(largest, third, to),
    ];
    [once.concat(), [gather(start, to), detour, scatter(from, goal)].concat()]
}

/// The shortest way from a tower on `peg` to `places`.
fn scatter(mut peg: u8, places: &[u8]) -> Vec<Transfer> {
    let mut transfers = Vec::new();
    for (disc, &place) in places.iter().enumerate().rev() {
        if place != peg {
            let third = 3 - peg - place;
            transfers
                .extend([Transfer::tower(disc, peg, third, 3), Transfer::single(disc, peg, place)]);
            peg = third;
        }
    }
    transfers
}

fn gather(places: &[u8], peg: u8) -> Vec<Transfer> {
    scatter(peg, places).into_iter().rev().map(Transfer::reversed).collect()
}
