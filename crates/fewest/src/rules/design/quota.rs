//! Which pars are still wanted.

use std::ops::RangeInclusive;

use crate::input::text::counted;

type Pars = RangeInclusive<u64>;

pub(super) struct Quota {
    number: usize,
    /// For each level that is missing, the pars that it may have, in rising order. None until the range is chosen.
    open: Option<Vec<Pars>>,
    /// The greatest par of any level that the search has met.
    best_par: Option<u64>,
}

impl Quota {
    pub(super) fn new(number: usize, pars: Option<Pars>) -> Self {
        Self { number, open: pars.map(|pars| divided(&pars, number)), best_par: None }
    }

    pub(super) fn has_range(&self) -> bool {
        self.open.is_some()
    }

    /// Takes a range below the best par so far, where levels are many.
    pub(super) fn choose_range(&mut self) {
        let best = self.best_par.unwrap_or(1);
        self.open = Some(divided(&((best / 3).max(1)..=(best - best / 4).max(1)), self.number));
    }

    fn open(&self) -> &[Pars] {
        self.open.as_deref().unwrap_or_default()
    }

    pub(super) fn is_met(&self) -> bool {
        self.number == 0 || self.open.as_ref().is_some_and(Vec::is_empty)
    }

    /// A par of one of the levels that are missing. They are counted from the easiest, round and round.
    pub(super) fn missing_par(&self, index: usize) -> Option<u64> {
        Some(*self.open()[index.checked_rem(self.open().len())?].start())
    }

    /// The pars of the hardest level that is missing. Until the range is chosen, none is hard enough.
    pub(super) fn hardest(&self) -> Pars {
        self.open().last().cloned().unwrap_or(u64::MAX..=u64::MAX)
    }

    pub(super) fn wants(&self, par: u64) -> bool {
        self.place_of(par).is_some()
    }

    /// Returns whether a level of this par was missing.
    pub(super) fn take(&mut self, par: u64) -> bool {
        self.place_of(par).and_then(|place| Some(self.open.as_mut()?.remove(place))).is_some()
    }

    fn place_of(&self, par: u64) -> Option<usize> {
        let place = self.open().partition_point(|pars| *pars.end() < par);
        self.open().get(place)?.contains(&par).then_some(place)
    }

    pub(super) fn best_par(&self) -> Option<u64> {
        self.best_par
    }

    pub(super) fn note_par(&mut self, par: u64) {
        self.best_par = self.best_par.max(Some(par));
    }

    fn made(&self) -> usize {
        self.open.as_ref().map_or(0, |open| self.number - open.len())
    }

    /// It grows with each level, and with each better par up to the hardest that is missing.
    pub(super) fn attainment(&self) -> (usize, Option<u64>) {
        (self.made(), self.best_par.map(|par| par.min(*self.hardest().end())))
    }

    pub(super) fn fraction_met(&self) -> f64 {
        self.made() as f64 / self.number as f64
    }

    pub(super) fn progress(&self) -> String {
        let best = self.best_par.map(|par| format!("; the best par so far is {par}"));
        format!(
            "designing: {} of {}{}",
            self.made(),
            counted(self.number, "level"),
            best.unwrap_or_default()
        )
    }

    /// What a stop has left undone.
    pub(super) fn shortfall(&self) -> String {
        let made = format!("made {} of {}", self.made(), counted(self.number, "level"));
        let Some(best) = self.best_par else {
            return format!(
                "{made}; every board like this one was solved already, unsolvable, too hard to prove or refused by a `require` line, so give a small level that takes a few moves to solve"
            );
        };
        let missing = self.missing().map(|pars| format!("; levels are missing at par {pars}"));
        format!("{made}{}; the best par found is {best}", missing.unwrap_or_default())
    }

    /// Such as `7, 30..32`.
    fn missing(&self) -> Option<String> {
        const MOST_RUNS: usize = 8;
        let runs = self.open().chunk_by(|one, next| *next.start() <= one.end().saturating_add(1));
        let text = |run: &[Pars]| match (run[0].start(), run[run.len() - 1].end()) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least}..{most}"),
        };
        let mut texts = Vec::from_iter(runs.map(text));
        if texts.len() > MOST_RUNS {
            texts.splice(MOST_RUNS - 2..texts.len() - 1, ["...".to_owned()]);
        }
        (!texts.is_empty()).then(|| texts.join(", "))
    }
}

/// Equal parts of the range. Where they are more than the pars, several are the same single par.
fn divided(pars: &Pars, number: usize) -> Vec<Pars> {
    let width = u128::from(pars.end() - pars.start()) + 1;
    let offset = |part: usize| part as u128 * width / number as u128;
    let part = |part| {
        let ends = [offset(part), offset(part + 1).saturating_sub(1).max(offset(part))];
        let [least, most] = ends.map(|offset| pars.start() + offset as u64);
        least..=most
    };
    (0..number).map(part).collect()
}
