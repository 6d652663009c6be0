//! An open puzzle, which keeps its tables from one request to the next.

use std::io::Read;
use std::iter::once;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::Value;

use super::after::answer_after;
use super::batch::Batch;
use super::census::census;
use super::check::Marking;
use super::context::RequestContext;
use super::design::design;
use super::exclusion::{Excluded, Exclusion};
use super::generate::generate;
use super::puzzle_cache::PuzzleCache;
use super::puzzles::{self, OpenPuzzle, SharedResources};
use super::solve::solve;
use super::{PuzzleSpec, Report, Reports, Request, Stated};
use crate::input::InputOptions;
use crate::outcome::settle;
use crate::rules::Design;
use crate::{Argument, Cache, Error, Limits, Naming, Outcome, Sample, Solver};

/// What a front end contributes to every request.
#[derive(Clone, Debug)]
pub struct Setup {
    cache: Option<Cache>,
    naming: Naming,
    wants_method: bool,
}

impl Setup {
    /// Tables live in memory only, and arguments go by their plain names.
    pub fn new() -> Self {
        Self { cache: None, naming: Argument::name, wants_method: false }
    }

    /// Loads tables from `cache`, and saves new ones there.
    pub fn with_cache(self, cache: Cache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Names arguments this way in the messages of reports.
    pub fn with_naming(self, naming: Naming) -> Self {
        Self { naming, ..self }
    }

    /// Gives the JSON of each result a `method`: its `description`, the techniques that were `used`,
    /// and those that were `refused`, each with the reason.
    pub fn with_methods(self) -> Self {
        Self { wants_method: true, ..self }
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::new()
    }
}

/// Answers requests about one puzzle. Many threads may use it at once.
pub struct Session {
    naming: Naming,
    wants_method: bool,
    pub(super) puzzle: Arc<OpenPuzzle>,
    others: PuzzleCache,
}

impl Session {
    /// Checks the puzzle's arguments, and loads its file if it has one.
    pub fn open(spec: PuzzleSpec, setup: Setup) -> Result<Self, Error> {
        spec.admit()?;
        let Setup { cache, naming, wants_method } = setup;
        let resources = SharedResources::new(cache);
        let puzzle = puzzles::open(&spec, &resources)?;
        Ok(Self { naming, wants_method, puzzle, others: PuzzleCache::new(spec, resources) })
    }

    /// What the user should know about how the puzzle's arguments were read.
    pub fn notes(&self) -> &[String] {
        &self.puzzle.own.notes
    }

    /// How the level with a number and an [entry](Report::entry) is written in a file of this puzzle's levels.
    #[doc(hidden)]
    pub fn collection_writer(&self) -> Option<fn(usize, &str) -> String> {
        Some(self.puzzle.levels.as_ref()?.rules().collection_writer())
    }

    /// These [entries](Report::entry) as a [collection file](crate::rules::Rules::pack_text).
    pub fn pack_text<'a>(
        &self,
        entries: impl IntoIterator<Item = &'a str>,
    ) -> Result<String, Error> {
        let levels =
            self.puzzle.levels.as_ref().ok_or_else(|| Error::input("the puzzle has no levels"))?;
        Ok(levels.rules().pack_text(entries))
    }

    /// A list of values, rows or pegs as the text that a [`PuzzleSpec`] holds,
    /// with `unknown` for null. A list that its text would not keep whole is refused.
    pub fn list_text(&self, items: &[Value], unknown: &str) -> Result<String, Error> {
        self.puzzle.own.puzzle.list_text(items, unknown)
    }

    /// Answers a request about the puzzle's own start.
    pub fn ask(&self, request: &Request, limits: &Limits) -> Result<Reports, Error> {
        self.ask_at(None, request, limits)
    }

    /// Answers a request about another start.
    pub fn ask_from(
        &self,
        start: &str,
        request: &Request,
        limits: &Limits,
    ) -> Result<Reports, Error> {
        self.ask_at(Some(Stated::Text(start)), request, limits)
    }

    /// Solves or checks each record of `source`, on all threads and in flat memory. `deliver` gets
    /// one report a record, in their order and a few at a time, and may break the batch off.
    ///
    /// The file may be text, CSV or JSON, and a record may bring its own goal and arguments. A bad
    /// record is a report of an error, and the rest go on. Notes go to the observer of `limits`.
    pub fn ask_each(
        &self,
        source: impl Read + Send,
        options: impl Into<InputOptions>,
        request: &Request,
        limits: &Limits,
        mut deliver: impl FnMut(Vec<Report>) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        request.admit_trace(self.others.spec(), true)?;
        let goal = self.goal_to_repeat(request);
        let mut deliver = |reports: Vec<Report>| match goal {
            Some(goal) => deliver(reports.into_iter().map(|it| it.with_given_goal(goal)).collect()),
            None => deliver(reports),
        };
        let context = self.context(request, limits);
        let batch = Batch { puzzle: &self.puzzle, others: &self.others, context };
        batch.run(Box::new(source), &options.into(), &mut deliver)
    }

    /// Answers a request about a start in any form, or by default about the puzzle's own.
    pub fn ask_at(
        &self,
        start: Option<Stated<'_>>,
        request: &Request,
        limits: &Limits,
    ) -> Result<Reports, Error> {
        self.answer(start, request, None, limits)
    }

    /// Answers [`Request::Generate`] with none of the `excluded` starts. The time limit is also for
    /// reading those, and a record that cannot be read is an error.
    pub fn generate_excluding(
        &self,
        sample: Sample,
        excluded: Vec<Excluded<'_>>,
        limits: &Limits,
    ) -> Result<Reports, Error> {
        let (request, limits) = (&Request::Generate(sample), &limits.started());
        if excluded.is_empty() {
            return self.ask(request, limits);
        }
        request.admit(limits)?;
        let context = self.context(request, limits);
        match settle(Exclusion::read(excluded, &self.puzzle, &self.others, context))? {
            Outcome::Solved(exclusion) => self.answer(None, request, Some(&exclusion), limits),
            unfinished => Ok(Box::new(once(Report::of_outcome(&unfinished, self.naming)))),
        }
    }

    fn answer(
        &self,
        start: Option<Stated<'_>>,
        request: &Request,
        exclusion: Option<&Exclusion>,
        limits: &Limits,
    ) -> Result<Reports, Error> {
        request.admit(limits)?;
        request.admit_trace(self.others.spec(), false)?;
        let context = self.context(request, limits);
        let reports: Reports = if context.wants_method {
            let (reports, method) =
                context.with_method(|context| self.dispatch(start, exclusion, context))?;
            Box::new(reports.map(move |report| Report { method: Some(method.clone()), ..report }))
        } else {
            self.dispatch(start, exclusion, context)?
        };
        let Some(goal) = self.goal_to_repeat(request) else { return Ok(reports) };
        let goal = goal.to_owned();
        Ok(Box::new(reports.map(move |report| report.with_given_goal(&goal))))
    }

    fn dispatch(
        &self,
        start: Option<Stated<'_>>,
        exclusion: Option<&Exclusion>,
        context: RequestContext<'_>,
    ) -> Result<Reports, Error> {
        let has_own_start = start.is_some();
        let instance = self.puzzle.at(start, context)?;
        let mut label = instance.label.clone();
        if let Request::Census(_) | Request::Generate(_) = context.request {
            if let Some(flaw) = label.as_ref().and_then(|it| it.solver.puzzle().flaw_in_writing()) {
                context.note(&format!("states are given as STATE in LEVEL: {flaw}"));
            }
            label = label.map(|label| label.for_other_states());
        }
        let reports: Reports = match context.request {
            Request::Solve(options) => {
                let solve = |from: &_, context: RequestContext<'_>| {
                    solve(&instance, from, options, context)
                };
                Box::new(once(answer_after(instance.start.required()?, None, context, solve)?))
            }
            Request::Check(options) => {
                let marking =
                    Marking::read(&instance, instance.start.required()?, &options.moves, context)?;
                Box::new(once(marking.report(options, context)?))
            }
            Request::Census(options) => census(&instance, options, context)?,
            Request::Generate(sample) => generate(&instance.start, *sample, exclusion, context)?,
            Request::Design(_) if has_own_start => return Err(Design::variant()),
            Request::Design(wanted) => return design(&self.puzzle, *wanted, context),
        };
        let Some(label) = label else { return Ok(reports) };
        Ok(Box::new(reports.map(move |report| label.apply(report))))
    }

    /// The goal that was given, unless each report is sure to name it as one state.
    fn goal_to_repeat(&self, request: &Request) -> Option<&str> {
        let goal = self.others.spec().given_goal()?;
        let is_one_state =
            matches!(self.others.spec(), PuzzleSpec::Tiles(_)) && !goal.contains('?');
        (!is_one_state || matches!(request, Request::Generate(_))).then_some(goal)
    }

    pub(super) fn context<'a>(
        &self,
        request: &'a Request,
        limits: &'a Limits,
    ) -> RequestContext<'a> {
        RequestContext {
            request,
            limits,
            naming: self.naming,
            wants_method: self.wants_method,
            checkpoint: None,
        }
    }
}
