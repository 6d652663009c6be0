//! Chooses starts of a PSVN file that has stars.
//!
//! A star claims a value that its rule does not test. Most files use that to keep meaningless states
//! out of a backward search, so starts are chosen among the states that the stars allow. But a claim
//! may be false. That search then misses states and shortcuts, so what it finds is only a candidate.

use std::collections::HashMap;

use super::Sampler;
use crate::outcome::Halt;
use crate::rank::AnyWords;
use crate::rules::Values;
use crate::rules::running::Running;
use crate::search::list_forwards;
use crate::solver::Choose;
use crate::{Error, Listing};

/// For more starts than this, one search of all that they reach is tried before a search for each.
const MOST_SOLVED_SINGLY: usize = 256;

impl Sampler<'_> {
    /// The starts that `choose` takes from those that the stars allow, with proved distances. None if
    /// the file has no stars, if they allow too many states to list, or if they misled.
    pub(in crate::rules) fn choose_by_stars(
        &self,
        wanted: Option<u64>,
        most: u64,
        choose: Choose<'_, Values>,
        distance: impl Fn(&Values) -> Result<u64, Halt>,
    ) -> Result<Listing<Values>, Halt> {
        if self.rules.model.goals.is_empty() {
            return Ok(None);
        }
        let starred =
            self.rules.backward.trusts_stars.then(|| self.backward.for_starts(self.rules));
        let Some(starred) = starred.flatten() else { return Ok(None) };
        let Some(allowed) = self.list_backwards(starred, wanted, most)? else { return Ok(None) };
        let count = allowed.len();
        let Ok(mut chosen) = choose(allowed) else {
            let all = self.list_despite_stars(wanted, most)?.ok_or_else(|| {
                Error::input(format!(
                    "the file's stars allow only {count} such starts, fewer than were asked for"
                ))
            })?;
            return Ok(Some(choose(all)?));
        };
        let known = self.distances_at_once(&chosen, most)?;
        for (start, claimed) in &mut chosen {
            *claimed = known.get(&start.0).map_or_else(|| distance(start), |&known| Ok(known))?;
            if wanted.is_some_and(|wanted| wanted != *claimed) {
                return Ok(None);
            }
        }
        Ok(Some(chosen))
    }

    /// Every solvable start, whatever the stars claim.
    pub(super) fn list_despite_stars(
        &self,
        wanted: Option<u64>,
        most: u64,
    ) -> Result<Listing<Values>, Halt> {
        let Some(complete) = self.backward.complete(self.rules) else { return Ok(None) };
        self.list_backwards(complete, wanted, most)
    }

    /// The distances of all that the starts reach, or of nothing if that is not worth finding.
    fn distances_at_once(
        &self,
        starts: &[(Values, u64)],
        most: u64,
    ) -> Result<HashMap<AnyWords, u64>, Halt> {
        if starts.len() <= MOST_SOLVED_SINGLY {
            return Ok(HashMap::new());
        }
        let roots = starts.iter().map(|(start, _)| start.0.clone());
        let listed = list_forwards(&Running::new(self.machine), roots, None, most, self.watch)?;
        Ok(listed.into_iter().flatten().collect())
    }
}
