//! Levels that are sequences of moves. A random scramble grows until its par is one that is wanted.

use std::collections::HashSet;

use super::pack::{DesignedLevel, Difficulty, distinct_solutions};
use super::quota::Quota;
use super::settings::Design;
use crate::outcome::Halt;
use crate::rules::{RuleMove, RuleSolver, Rules, Values};
use crate::runtime::Watch;
use crate::solver::require_proof;
use crate::{Error, Event, Limit, Notation, Puzzle, Random, Solver};

/// With no range given, it lies below the par of a scramble of so many moves, which any cube proves at once.
const MOVES_TO_CHOOSE_RANGE: u64 = 10;
/// With no time limit, the search gives up after so many scrambles in a row that are of no use.
const MOST_FAILURES: usize = 2000;
/// After so many it turns to the next level that is missing, since the last may not exist.
const FAILURES_PER_PAR: usize = 100;
/// A scramble may be one move longer than its par for each so many failures, up to so many times as long.
const FAILURES_PER_EXTRA_MOVE: usize = 4;
const MOST_MOVES_PER_PAR: u64 = 3;
/// No par that is proved in good time is greater.
const GREATEST_AIM: u64 = 1000;

pub(super) fn fill(
    rules: &Rules,
    wanted: Design,
    quota: &mut Quota,
    levels: &mut Vec<DesignedLevel>,
    watch: &Watch<'_>,
) -> Result<(), Halt> {
    let solved = rules.solved().ok_or_else(|| Error::internal("scrambles begin nowhere"))?;
    let (solver, limits) = (RuleSolver::new(rules.clone()), watch.limits());
    let mut taken = HashSet::<Values>::from_iter(rules.start());
    let mut scramble = Scramble { rules, moves: Vec::new(), states: vec![solved] };
    let (mut random, mut par, mut failures) = (Random::new(wanted.seed, 0), 0, 0);
    while !quota.is_met() {
        watch.tell(Event::Working { task: &quota.progress(), fraction: quota.fraction_met() });
        watch.poll()?;
        failures += 1;
        if failures > MOST_FAILURES && watch.time_left().is_none() {
            return Err(watch.stopped(Limit::Effort).into());
        }
        let aim = quota
            .missing_par(failures / FAILURES_PER_PAR)
            .unwrap_or(MOVES_TO_CHOOSE_RANGE)
            .min(GREATEST_AIM);
        let longest =
            (aim + (failures / FAILURES_PER_EXTRA_MOVE) as u64).min(MOST_MOVES_PER_PAR * aim);
        if par >= aim || scramble.moves.len() as u64 + (aim - par) > longest {
            scramble.clear();
            par = 0;
        }
        (par..aim).try_for_each(|_| scramble.extend(&mut random))?;
        let start = scramble.end();
        let solution = match require_proof(solver.solve(start, &limits)?, &limits) {
            Err(Halt::Unsolvable(_)) => {
                par = u64::MAX;
                continue;
            }
            solution => solution?,
        };
        par = solution.distance().saturating_u64();
        quota.note_par(par);
        if !quota.has_range() {
            quota.choose_range();
        }
        let is_allowed = || {
            Ok::<_, Halt>(
                !wanted.unique
                    || distinct_solutions(&solver, start, par, &limits)?.is_some_and(|it| it == 1),
            )
        };
        if quota.wants(par) && taken.insert(start.clone()) && is_allowed()? && quota.take(par) {
            let mut level = DesignedLevel {
                text: scramble.text(),
                solution,
                difficulty: Difficulty::default(),
            };
            let measured =
                if wanted.measure { level.measure(&solver, start, &limits) } else { Ok(()) };
            levels.push(level);
            measured?;
            scramble.clear();
            (par, failures) = (0, 0);
        }
    }
    Ok(())
}

struct Scramble<'a> {
    rules: &'a Rules,
    moves: Vec<RuleMove>,
    /// The solved state, and the one after each move.
    states: Vec<Values>,
}

impl Scramble<'_> {
    fn clear(&mut self) {
        self.moves.clear();
        self.states.truncate(1);
    }

    fn end(&self) -> &Values {
        &self.states[self.moves.len()]
    }

    /// Adds a move, if there is one that could not be merged with either of the last two.
    fn extend(&mut self, random: &mut Random) -> Result<(), Error> {
        let mut near = Vec::new();
        for before in self.states.iter().rev().skip(1).take(2) {
            near.push(before.clone());
            self.rules.successors(before, |_, state| near.push(state))?;
        }
        let mut choices = Vec::new();
        self.rules.successors(self.end(), |step, state| choices.push((step, state)))?;
        choices.retain(|(_, state)| !near.contains(state));
        if !choices.is_empty() {
            let (step, state) = choices.swap_remove(random.index(choices.len()));
            self.moves.push(step);
            self.states.push(state);
        }
        Ok(())
    }

    fn text(&self) -> String {
        Vec::from_iter(self.moves.iter().map(|step| self.rules.move_text(step))).join(" ")
    }
}
