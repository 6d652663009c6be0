//! Makes new levels like a given one, by simulated annealing around the exact solver.
//!
//! | File | Job |
//! |---|---|
//! | `board`, `symbols` | a level's cells as symbols and as pieces |
//! | `defaults`, `editor` | what may be edited, and random edits |
//! | `evaluator` | a board's par, within a bound on work |
//! | `annealer`, `thinning`, `population` | the search |
//! | `finishing`, `likeness` | removing idle pieces; telling near copies |
//! | `settings`, `quota`, `pack` | what is asked for; which pars are still wanted; the result |
//! | `scrambles` | levels that are sequences of moves, and have no cells to edit |

mod annealer;
mod board;
mod defaults;
mod editor;
mod evaluator;
mod finishing;
mod likeness;
mod pack;
mod population;
mod quota;
mod scrambles;
mod settings;
mod symbols;
mod thinning;

pub use pack::{DesignedLevel, Difficulty, Pack};
pub use settings::Design;

use super::Rules;
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::{Error, Limits};
use editor::Editor;
use population::Population;
use quota::Quota;

/// New levels like the one that `rules` was loaded with, easiest first, each with a proved par.
///
/// The time limit is for the whole pack. A seed gives the same levels on any number of threads, unless a
/// limit cuts the work short. The levels that were finished outlast a [stop](Pack::stopped).
///
/// ```
/// use fewest::rules::{Design, design};
/// use fewest::{Distances, Limits, gallery};
///
/// let rules = fewest::rules::Rules::parse(gallery::find("sokoban")?.text(), &[])?;
/// let like = rules.with_level("######/#@$.-#/#----#/#----#/######")?;
/// let wanted = Design::new(3, 1).with_distances(Distances::Between(5, 7));
/// let pack = design(&like, wanted, &Limits::new())?;
/// assert_eq!(Vec::from_iter(pack.levels().iter().map(|level| level.par())), [5, 6, 7]);
/// # Ok::<(), fewest::Error>(())
/// ```
#[doc(alias("procedural content generation", "level generator"))]
pub fn design(rules: &Rules, wanted: Design, limits: &Limits) -> Result<Pack, Error> {
    let pars = wanted.checked_pars()?;
    require_game(rules)?;
    let limits = limits.started().for_proofs_only();
    let watch = Watch::start(&limits);
    let mut quota = Quota::new(wanted.number, pars);
    let mut levels = Vec::new();
    let ended = if rules.has_scrambles() {
        scrambles::fill(rules, wanted, &mut quota, &mut levels, &watch)
    } else {
        Population::new(&Editor::new(rules)?, wanted, &watch).fill(&mut quota, &mut levels)
    };
    let stopped = match ended {
        Ok(()) => None,
        // It has cut nothing short but the measures of the last levels.
        Err(Halt::Stopped(_)) if quota.is_met() => None,
        Err(Halt::Stopped(stopped)) => Some(stopped.with_bound(0).because(quota.shortfall())),
        Err(Halt::Unsolvable(_)) => return Err(Error::internal("a designed level is unsolvable")),
        Err(Halt::Failed(error)) => return Err(error),
    };
    Ok(Pack::new(levels, stopped))
}

fn require_game(rules: &Rules) -> Result<(), Error> {
    if rules.own_level().is_none() {
        return Err(Design::lack_of_levels());
    }
    if rules.model().goals.is_empty() {
        return Err(Error::input("the puzzle has no goal; add one to the file"));
    }
    if rules.is_variant() {
        return Err(Design::variant());
    }
    Ok(())
}
