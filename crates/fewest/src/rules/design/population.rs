//! Runs many annealers in rounds, and collects their levels.
//!
//! In a round each works alone for the same modelled time, and between rounds their results are merged in a fixed
//! order. So the levels depend on the seed, and not on the threads.

use std::time::Duration;

use super::annealer::{Annealer, Round, Solvable, gap};
use super::editor::Editor;
use super::evaluator::{Evaluator, Par};
use super::finishing::{Finished, Finisher, Terms};
use super::likeness::Likeness;
use super::pack::DesignedLevel;
use super::quota::Quota;
use super::settings::Design;
use crate::formats::level::MemberId;
use crate::outcome::Halt;
use crate::runtime::Watch;
use crate::{Event, Limit, Limits, Random};

/// There is an annealer for every so many levels. On one thread, 8 sometimes stalled on Rush Hour, and 32 took half as
/// long again on Sokoban.
const LEVELS_PER_ANNEALER: usize = 4;
const LEAST_ANNEALERS: usize = 16;
const MOST_ANNEALERS: usize = 256;
/// The worst is replaced once in so many rounds. In every round or in none, Rush Hour took longer.
const ROUNDS_PER_SELECTION: u64 = 4;
const TIME_AFTER_STOP: Duration = Duration::from_millis(200);
/// All seconds below are modelled.
const SECONDS_PER_ROUND: f64 = 0.02;
/// With no range given, it is chosen after this long, or once this part of a time limit is left.
const SECONDS_TO_CHOOSE_RANGE: f64 = 1.5;
const SHARE_LEFT_FOR_RANGE: f64 = 0.7;
/// A sort of piece that has played no part after this much finishing may never do so, and is no longer asked for.
const SECONDS_TO_PLAY_A_PART: f64 = 0.75;
/// When the search has got no further for this long, a level may do without some sorts of piece.
const SECONDS_FOR_EVERY_MEMBER: f64 = 2.0;
/// With no time limit, the search gives up when it has got no further for this long, and for half of its time.
const SECONDS_OF_PATIENCE: f64 = 15.0;

pub(super) struct Population<'a> {
    editor: &'a Editor<'a>,
    wanted: Design,
    watch: &'a Watch<'a>,
    annealers: Vec<Annealer<'a>>,
    taken: Vec<Likeness>,
    rounds: u64,
    /// When it began to finish levels, which is once it has a range.
    first_finishing: f64,
    /// When it last got further.
    last_progress: f64,
}

impl<'a> Population<'a> {
    pub(super) fn new(editor: &'a Editor<'a>, wanted: Design, watch: &'a Watch<'a>) -> Self {
        let annealer =
            |stream| Annealer::new(Evaluator::new(editor, watch), Random::new(wanted.seed, stream));
        let size =
            (wanted.number / LEVELS_PER_ANNEALER).clamp(LEAST_ANNEALERS, MOST_ANNEALERS) as u64;
        let taken = vec![Likeness::of_board(editor, &editor.example)];
        Self {
            editor,
            wanted,
            watch,
            annealers: (0..size).map(annealer).collect(),
            taken,
            rounds: 0,
            first_finishing: 0.0,
            last_progress: 0.0,
        }
    }

    pub(super) fn fill(
        mut self,
        quota: &mut Quota,
        levels: &mut Vec<DesignedLevel>,
    ) -> Result<(), Halt> {
        let late = self.watch.time_left().map(|left| left.mul_f64(SHARE_LEFT_FOR_RANGE));
        self.begin_at_example()?;
        while !quota.is_met() {
            let before = quota.attainment();
            self.round(quota, levels)?;
            if quota.attainment() > before {
                self.last_progress = self.now();
            }
            if !quota.has_range() && quota.best_par().is_some() {
                self.choose_range_if_due(quota, self.watch.time_left() < late);
            }
            if late.is_none()
                && self.now() - self.last_progress > self.last_progress.max(SECONDS_OF_PATIENCE)
            {
                return Err(self.watch.stopped(Limit::Effort).into());
            }
        }
        Ok(())
    }

    fn choose_range_if_due(&mut self, quota: &mut Quota, is_late: bool) {
        if self.now() < SECONDS_TO_CHOOSE_RANGE {
            if !is_late {
                return;
            }
            self.watch.tell(Event::Note(
                "the time limit cut short the search for a range of pars, so this seed may give other levels next time",
            ));
        }
        quota.choose_range();
        (self.first_finishing, self.last_progress) = (self.now(), self.now());
    }

    /// The time so far, as for the least number of annealers. More of them each need as long.
    fn now(&self) -> f64 {
        self.seconds() * LEAST_ANNEALERS as f64 / self.annealers.len() as f64
    }

    fn terms(&self) -> Terms {
        let mut members = self.editor.members(&self.editor.example);
        let is_stalled = self.now() - self.last_progress >= SECONDS_FOR_EVERY_MEMBER;
        let is_early = self.now() - self.first_finishing < SECONDS_TO_PLAY_A_PART;
        let is_useful =
            |member: &MemberId| self.annealers.iter().any(|it| it.useful.contains(member));
        members.retain(|member| !is_stalled && (is_early || is_useful(member)));
        Terms {
            must_be_unique: self.wanted.unique,
            members,
            seconds_per_proof: self.seconds_per_proof(),
        }
    }

    fn seconds(&self) -> f64 {
        self.annealers.iter().map(|annealer| annealer.evaluator.seconds).sum()
    }

    /// Enough for nearly all boards like those so far. The longer the search has run, the more it can afford beyond that.
    fn seconds_per_proof(&self) -> f64 {
        const LEAST: f64 = 0.02;
        const TIMES_THE_MEAN: f64 = 4.0;
        const SHARE_OF_ALL: f64 = 0.002;
        let proofs = self.annealers.iter().map(|annealer| annealer.evaluator.proofs());
        let (count, seconds) = proofs.fold((1, 0.0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        LEAST.max(TIMES_THE_MEAN * seconds / f64::from(count)) + SHARE_OF_ALL * self.seconds()
    }

    /// Where the given level is solvable, no other has to be found by chance.
    fn begin_at_example(&mut self) -> Result<(), Halt> {
        let (terms, first) = (self.terms(), &mut self.annealers[0]);
        if let Some(loaded) = first.evaluator.load(Some(self.editor.example.clone()))
            && let Par::Proved(par) = first.evaluator.par(&loaded, terms.seconds_per_proof)?
        {
            let mut finisher = Finisher {
                evaluator: &mut first.evaluator,
                par,
                terms: &terms,
                useful: &mut first.useful,
            };
            if let Some(solution) = finisher.solve(&loaded)? {
                self.taken = vec![Likeness::of_solved(self.editor, &loaded, &solution)];
            }
            first.begin_at(Solvable { board: loaded.board, par });
        }
        Ok(())
    }

    fn round(&mut self, quota: &mut Quota, levels: &mut Vec<DesignedLevel>) -> Result<(), Halt> {
        self.watch.tell(Event::Working { task: &quota.progress(), fraction: quota.fraction_met() });
        self.watch.poll()?;
        self.share_boards(quota);
        self.rounds += 1;
        let until = self.rounds as f64 * SECONDS_PER_ROUND;
        let round = Round { quota, taken: &self.taken, terms: self.terms() };
        let run = |(): &mut (), annealer: &mut Annealer<'_>| {
            let nodes = annealer.evaluator.limits.nodes();
            let ended = annealer.run(until, &round);
            self.watch.count_nodes(annealer.evaluator.limits.nodes() - nodes);
            ended
        };
        let ended = self.watch.thread_budget().share(self.annealers.iter_mut(), || (), run);
        let mut new = self.collect(quota);
        // The levels of a round that was stopped get a moment of their own.
        let moment = Limits::new()
            .with_time(TIME_AFTER_STOP)
            .with_memory(self.watch.memory_left())
            .started();
        let measured = match ended {
            Ok(()) => self.measure(&mut new, self.watch),
            stopped => stopped.and(self.measure(&mut new, &Watch::start(&moment))),
        };
        levels.extend(new.into_iter().map(|finished| finished.level));
        measured
    }

    /// An annealer with no solvable board takes another's. And the one that is furthest from the wanted par goes on from
    /// the nearest (Aldous and Vazirani 1994), so that one hard level does not cost as much as one for each annealer.
    fn share_boards(&mut self, quota: &Quota) {
        let gap_of = |annealer: &Annealer<'_>| Some(gap(annealer.current.as_ref()?.par, quota));
        let ranked =
            self.annealers.iter().enumerate().filter_map(|(index, it)| Some((gap_of(it)?, index)));
        let Some((_, best)) = ranked.clone().min() else { return };
        let worst = ranked.filter(|it| self.annealers[it.1].free_edits == 0).max();
        let Some(board) = self.annealers[best].current.clone() else { return };
        if let Some((_, worst)) = worst.filter(|_| self.rounds.is_multiple_of(ROUNDS_PER_SELECTION))
        {
            self.annealers[worst].current = Some(board.clone());
        }
        for annealer in self.annealers.iter_mut().filter(|annealer| annealer.current.is_none()) {
            annealer.begin_at(board.clone());
        }
    }

    /// Each annealer has compared its level with those of earlier rounds.
    fn collect(&mut self, quota: &mut Quota) -> Vec<Finished> {
        let (earlier, mut new) = (self.taken.len(), Vec::new());
        for annealer in &mut self.annealers {
            annealer.best_par.inspect(|&par| quota.note_par(par));
            let Some(finished) = annealer.finished.take() else { continue };
            let images = finished.likeness.images();
            if !self.taken[earlier..].iter().any(|other| images.is_like(other, self.editor))
                && quota.take(finished.level.par())
            {
                self.taken.push(finished.likeness.clone());
                new.push(finished);
            }
        }
        new
    }

    /// Each level is loaded again, so that no annealer's solver learns from this.
    fn measure(&self, new: &mut [Finished], watch: &Watch<'_>) -> Result<(), Halt> {
        let measure = |(): &mut (), Finished { level, loaded, .. }: &mut Finished| {
            let mut evaluator = Evaluator::new(self.editor, watch);
            let Some(own) = evaluator.load(Some(loaded.board.clone())) else { return Ok(()) };
            level.measure(&own.solver, &own.start, &evaluator.limits)
        };
        let wanted = if self.wanted.measure { new } else { &mut [] };
        self.watch.thread_budget().share(wanted.iter_mut(), || (), measure)
    }
}
