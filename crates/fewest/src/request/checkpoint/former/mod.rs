//! The gallery's files as release 0.2 had them. Its checkpoints hash all of such a text, together with
//! the user's arguments, so their keys cannot be found without it. Never edit these files.

/// Each text, after the hash of the substance of today's file for that puzzle.
///
/// An edit to comments or pictures keeps the hash. After any other, put the new hash here only if each
/// level that the old text reads still has the same states, moves, costs and goal, in the same order.
const GALLERY: [(u128, &str); 9] = [
    (0x1b5a2c49_2c173fa0_ea678b47_a56cee35, include_str!("cube.rules")),
    (0x96c4bc68_2af8dfa0_a386b5f9_ad23132f, include_str!("klotski.rules")),
    (0x9c3de8ba_8aad587b_3b6b99b4_a5420794, include_str!("lights-out.rules")),
    (0xae0796b7_9a53c659_94eb0c43_a36361db, include_str!("pancakes.rules")),
    (0x8fcc1f2f_6728eeaf_880fb5e7_7439158c, include_str!("peg-solitaire.rules")),
    (0x607f06e3_cca0dc95_4b3c0e74_2eaea8a5, include_str!("pocket-cube.rules")),
    (0xba774b55_31e6c698_d0a0237b_bfe6935f, include_str!("rush-hour.rules")),
    (0x73090a54_65bb1362_dc2c34a2_ffbb00e2, include_str!("sokoban.rules")),
    (0x4ceac07b_d44b582e_c5594fda_5779bf13, include_str!("water-sort.rules")),
];

/// The text that stood for the puzzle whose substance has this hash, if it is one of the gallery.
pub(super) fn gallery_text(substance: u128) -> Option<&'static str> {
    GALLERY.iter().find(|(known, _)| *known == substance).map(|(_, text)| *text)
}

#[cfg(test)]
mod tests {
    use super::super::identity::hash;
    use super::*;
    use crate::rules::{Rules, substance};
    use crate::{Notation, Puzzle, Random, gallery};

    /// Each legal move with its cost and its result, and whether the state is a goal.
    fn surroundings(rules: &Rules, state: &str) -> (Vec<(String, u64, String)>, bool) {
        let (state, mut moves) = (rules.read_state(state).unwrap(), Vec::new());
        let visit = |step, next| {
            moves.push((
                rules.move_text(&step),
                rules.cost(&state, &step),
                rules.state_text(&next),
            ));
        };
        rules.successors(&state, visit).unwrap();
        (moves, rules.is_goal(&state))
    }

    #[test]
    fn each_puzzle_of_the_gallery_plays_as_its_former_text_does() {
        let hashes =
            gallery::all().iter().map(|it| (it, hash(&substance(it.text(), &[]).unwrap())));
        let (known, unknown): (Vec<_>, Vec<_>) =
            hashes.partition(|it| gallery_text(it.1).is_some());
        let unknown =
            Vec::from_iter(unknown.iter().map(|it| format!("{} {:#x}", it.0.name(), it.1)));
        assert_eq!(known.len(), GALLERY.len(), "checkpoints would be lost: {unknown:#?}");
        for (puzzle, substance) in known {
            let texts = [puzzle.text(), gallery_text(substance).unwrap()];
            let [today, former] = texts.map(|text| Rules::parse(text, &[]).unwrap());
            let mut state = today.state_text(&today.start().unwrap());
            assert_eq!(state, former.state_text(&former.start().unwrap()));
            let mut random = Random::new(1, 0);
            for _ in 0..30 {
                let found = surroundings(&today, &state);
                assert_eq!(found, surroundings(&former, &state), "{}", puzzle.name());
                if !found.0.is_empty() {
                    state.clone_from(&found.0[random.index(found.0.len())].2);
                }
            }
        }
    }
}
