//! A puzzle from a file in a request.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::levels::{Levels, Origin};
use super::variation::{Variation, move_names};
use super::{OpenPuzzle, SharedResources, in_argument};
use crate::input::records::Record;
use crate::input::text::{is_small_number, quoted, whole_number};
use crate::picture::Picture;
use crate::request::instance::{Instance, Start};
use crate::request::presentation::{Layout, Presentation, Scene};
use crate::request::{PuzzleSpec, RuleSpec};
use crate::rules::{CostName, Description, Joint, Level, Metric, RuleMove, Rules, Values};
use crate::{Argument, Error, Hint, Notation, Place, Puzzle};

const LONGEST_START_IN_CAPTION: usize = 60;
const PACK_ENDINGS: [&str; 7] = ["txt", "xsb", "sok", "csv", "tsv", "json", "jsonl"];

pub(super) fn open(spec: &RuleSpec, resources: &SharedResources) -> Result<OpenPuzzle, Error> {
    let mut puzzle = load(spec)?;
    let keyed = keyed_spec(spec, &puzzle);
    let variation = Variation::new(spec, &keyed, resources);
    puzzle.set_description(description(spec));
    let notes = puzzle.warnings().iter().map(|warning| format!("{}: {warning}", spec.name));
    let notes = notes.collect();
    let mut state = spec.level.clone();
    let mut origin = Origin::DefaultLevel;
    if let (Some(entry), Some(_)) = (&spec.level, puzzle.own_level()) {
        let subject = puzzle.read_entry(entry).map_err(|error| with_file_hint(error, entry))?;
        if let Some(level) = &subject.level {
            puzzle = puzzle
                .at_level(level)
                .map_err(|error| with_file_hint(variation.in_file(error), entry))?;
            origin = Origin::GivenLevel;
        }
        state = subject.state;
    }
    let whole = puzzle.own_level().is_some().then(|| puzzle.clone());
    let puzzle = variation.with_goal(puzzle)?;
    // A scramble may use the moves that are about to be left out.
    let given = given_start(&puzzle, state.as_deref(), spec)
        .map_err(|error| with_level_hint(error, &puzzle, spec))?;
    if given.is_some() {
        origin = Origin::GivenState;
    }
    let start = given.map_or_else(|| own_start(&puzzle), Start::Given);
    let solver = Arc::new(variation.solver(puzzle)?);
    let own = Instance { notes, ..Instance::sharing(Arc::clone(&solver), start.clone()) };
    let levels = whole.map(|whole| Levels::new(whole, solver, start, origin, variation));
    Ok(OpenPuzzle { own: own.identified_by(&keyed), levels })
}

/// The arguments that a checkpoint's keys are made of. Findings are about one list of moves, so where
/// release 0.2 chose another for the same arguments, they get a further name that no move has.
fn keyed_spec(spec: &RuleSpec, puzzle: &Rules) -> PuzzleSpec {
    let only = Vec::from_iter(spec.only.iter().flat_map(|list| move_names(list)));
    let mut keyed = spec.clone();
    if puzzle.differs_from_former_choice(&only, spec.metric) {
        keyed.only.push("[powers]".to_owned());
    }
    PuzzleSpec::Rules(keyed)
}

/// For a bad level that looks like the name of a pack.
fn with_file_hint(error: Error, level: &str) -> Error {
    let ending = Path::new(level).extension().and_then(OsStr::to_str).unwrap_or_default();
    if !PACK_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending)) {
        return error;
    }
    error.with_hint(Hint::new("to read a file, give it as {}", [Argument::Input]))
}

/// For a bad start that is a good level.
fn with_level_hint(error: Error, puzzle: &Rules, spec: &RuleSpec) -> Error {
    let is_level = matches!(error.places(), [Place::Argument(Argument::Start)])
        && spec.start.as_ref().is_some_and(|start| puzzle.with_level(start).is_ok());
    if !is_level {
        return error;
    }
    error.with_hint(Hint::new(
        "this is a level, so give it as the level, without {}",
        [Argument::Start],
    ))
}

pub(super) fn amend(spec: &mut RuleSpec, record: &Record) -> Result<(), Error> {
    if let Some(goal) = record.argument("goal") {
        spec.goal = Some(goal.to_owned());
    }
    let mut own: Vec<(String, String)> = Vec::new();
    for (name, value) in &record.set {
        let Err(index) = own.binary_search_by(|known| known.0.as_str().cmp(name.trim())) else {
            return Err(Error::input(format!("{} is set twice", quoted(name))));
        };
        own.insert(index, (name.trim().to_owned(), plain_setting(value.trim())));
    }
    spec.set.retain(|(name, _)| own.iter().all(|(other, _)| other != name));
    spec.set.extend(own);
    Ok(())
}

fn description(spec: &RuleSpec) -> Description {
    let file = Path::new(&spec.name).file_stem().and_then(OsStr::to_str);
    let settings = spec.set.iter().map(|(name, value)| format!("{name}={value}"));
    let only = (!spec.only.is_empty()).then(|| format!("only {}", spec.only.join(",")));
    let metric = (spec.metric == Metric::Quarter).then(|| "quarter turns".to_owned());
    Description {
        name: file.filter(|&file| file != "-").unwrap_or("Puzzle").to_owned(),
        variations: settings.chain(only).chain(metric).collect(),
        set: spec.set.clone(),
        goal: spec.goal.clone(),
        scramble: spec.scramble.clone().or_else(|| spec.start.clone()),
    }
}

/// A data frame writes `9.0` for 9 in a column that has gaps.
fn plain_setting(value: &str) -> String {
    let (sign, digits) = value.strip_prefix('-').map_or(("", value), |digits| ("-", digits));
    whole_number(digits).map_or_else(|| value.to_owned(), |number| format!("{sign}{number}"))
}

/// Reads the file in the format that its name tells.
fn load(spec: &RuleSpec) -> Result<Rules, Error> {
    let loaded = match spec.ending() {
        "psvn" if !spec.set.is_empty() => {
            let hint = Hint::new("{} needs a .rules file: PSVN has no parameters", [Argument::Set]);
            return Err(Error::usage(hint));
        }
        "tws" | "def" | "json" if !spec.set.is_empty() => {
            let hint = Hint::new(
                "{} needs a .rules file: a twisty puzzle has no parameters",
                [Argument::Set],
            );
            return Err(Error::usage(hint));
        }
        "scr" => {
            let hint =
                Hint::new("give the puzzle's .tws file, and this one as {}", [Argument::Input]);
            Err(Error::input("this file holds scrambles, not a puzzle").with_hint(hint))
        }
        "tws" => Rules::parse_twisty(&spec.text),
        "def" => Rules::parse_ksolve(&spec.text),
        "json" => Rules::parse_kpuzzle(&spec.text),
        "psvn" => Rules::parse_psvn(&spec.text),
        _ => {
            let settings = spec.set.iter().map(|(name, value)| (name.as_str(), value.as_str()));
            Rules::parse(&spec.text, &Vec::from_iter(settings))
        }
    };
    match loaded {
        Err(error) if !spec.name.is_empty() => Err(error.at(Place::File(spec.name.clone()))),
        loaded => loaded,
    }
}

/// `entry` is what stands in the place of a level, if that is a state.
fn given_start(
    puzzle: &Rules,
    entry: Option<&str>,
    spec: &RuleSpec,
) -> Result<Option<Values>, Error> {
    // A level gives a puzzle in which to start anywhere, but a scramble gives only a start.
    let has_room = spec.level.is_none() || !puzzle.has_scrambles();
    match (entry, &spec.start, &spec.scramble) {
        (None, None, None) => Ok(None),
        (Some(state), None, None) => puzzle.read_state(state).map(Some),
        (None, Some(state), None) if has_room => {
            let scrambled = |error| {
                if puzzle.is_scramble(state) { puzzle.scrambled(state) } else { Err(error) }
            };
            puzzle
                .read_state(state)
                .or_else(scrambled)
                .map(Some)
                .map_err(in_argument(Argument::Start))
        }
        (None, None, Some(moves)) if has_room => {
            puzzle.scrambled(moves).map(Some).map_err(in_argument(Argument::Scramble))
        }
        _ => Err(Error::usage(Hint::new(
            "give the start once: as a level, with {}, or with {}",
            [Argument::Start, Argument::Scramble],
        ))),
    }
}

fn own_start(puzzle: &Rules) -> Start<Values> {
    if let Some(start) = puzzle.start() {
        return Start::Usual(start);
    }
    if puzzle.is_twisty()
        && let Some(goal) = puzzle.some_goal().or_else(|| puzzle.scrambled("").ok())
    {
        let hint = Hint::new(
            "the file has no start: give {} MOVES, or {} FILE",
            [Argument::Scramble, Argument::Input],
        );
        return Start::OnlyGoal { goal, no_start: Error::usage(hint) };
    }
    let no_start = Error::usage(Hint::new(
        "the file has no start: give {} STATE, or {} FILE",
        [Argument::Start, Argument::Input],
    ));
    let no_size = Error::usage(Hint::new(
        "the file has no goal: give {} STATE or {} STATE",
        [Argument::Start, Argument::Goal],
    ));
    match puzzle.some_goal() {
        Some(goal) => Start::OnlyGoal { goal, no_start },
        None => Start::Missing { no_start, no_size },
    }
}

impl Presentation for Rules {
    const ARGUMENTS: &[&str] = &["set"];
    const OPTIONS: &[&str] = &["metric", "only"];

    fn has_argument(&self, _start: &Values, name: &str, text: &str) -> bool {
        let json = |text: &str| serde_json::from_str::<Value>(&plain_setting(text)).ok();
        let is_text =
            |own: &str| own.trim() == text || json(own).is_some_and(|it| json(text) == Some(it));
        match name.strip_prefix("set.") {
            Some(parameter) => self.given_setting(parameter).is_some_and(is_text),
            None if name == "goal" => self.given_goal().is_some_and(is_text),
            // The level stands beside a start, so only its rules count. Every scramble has the same.
            None => {
                self.has_scrambles()
                    || is_small_number(text)
                    || self.read_level(text).is_ok_and(|level| self.is_own_puzzle(&level))
            }
        }
    }

    fn layout(&self) -> Layout {
        match self.joint() {
            Some(Joint::Nothing) => Layout::OneWord,
            None if !self.is_twisty() => Layout::MoveAndStatePerLine,
            _ => Layout::OneLine,
        }
    }

    /// Takes a level too, if that changes only the start.
    fn read_start(&self, text: &str) -> Result<(Values, Option<String>), Error> {
        let start = if self.own_level().is_some() {
            self.read_own_entry(text)
        } else {
            self.read_state(text)
        };
        Ok((start?, None))
    }

    fn to_level(&self, state: &Values) -> Result<String, Error> {
        Rules::to_level(self, state)
    }

    fn exact_level(&self, state: &Values) -> Option<String> {
        Rules::exact_level(self, state)
    }

    fn state_in_level(&self, state: &Values) -> String {
        Rules::state_in_level(self, state)
    }

    fn cost_name(&self) -> Option<&CostName> {
        Rules::cost_name(self)
    }

    fn key(&self, state: &Values) -> String {
        self.position_text(state)
    }

    fn caption(&self, start: &Values) -> String {
        let text = self.state_text(start);
        let is_plain = self.has_levels_as_states() && text.len() <= LONGEST_START_IN_CAPTION;
        let start =
            self.level_caption().filter(|_| !is_plain).unwrap_or_else(|| format!("start {text}"));
        match self.given_goal() {
            Some(goal)
                if goal.len() <= LONGEST_START_IN_CAPTION && !goal.contains(char::is_control) =>
            {
                format!("{start}; goal {goal}")
            }
            Some(_) => format!("{start}; the given goal"),
            None => start,
        }
    }

    fn title(&self, _start: &Values) -> String {
        self.full_title()
    }

    fn aim(&self, start: &Values) -> Option<String> {
        self.goal_words().or_else(|| self.goal(start).map(|goal| self.state_text(&goal)))
    }

    fn notes(&self, start: &Values, level: Option<&str>) -> Vec<String> {
        let scramble = self.scramble_of(start, level).map(|moves| format!("Scramble: {moves}"));
        scramble.into_iter().chain(self.picture_notes().iter().cloned()).collect()
    }

    fn cue(&self, state: &Values, step: &RuleMove) -> Result<Option<Picture>, Error> {
        self.draw_cue(state, step)
    }

    fn is_always_free(&self, step: &RuleMove) -> bool {
        self.model().moves.iter().all(|rule| rule.label != step.label || rule.cost == 0)
    }

    fn saying(&self, step: &RuleMove) -> Result<Option<String>, Error> {
        self.say(step)
    }

    fn picture(&self, values: &Values) -> Result<Option<Picture>, Error> {
        self.draw(values)
    }

    fn scene(&self, values: &Values) -> Scene {
        Scene::Variables(self.describe(values))
    }

    fn read_numbers(&self, row: &[i64], _like: Option<&Values>) -> Result<Values, Error> {
        self.state_of_numbers(row)
    }

    /// The variables in order of declaration. A named value is its index in its set, from 0.
    fn numbers(&self, state: &Values) -> Vec<i64> {
        self.numbers_of_state(state)
    }

    fn list_text(&self, items: &[Value], unknown: &str) -> Result<String, Error> {
        self.text_of_list(items, unknown)
    }

    fn cells(&self, state: &Values, like: &Level) -> Result<Vec<i64>, Error> {
        if self.own_level().is_none_or(|own| own.shape != like.shape) {
            return Err(Error::input(
                "its level has other sizes or symbols than the puzzle's; open the puzzle with it",
            ));
        }
        Rules::cells(self, state)
    }

    fn every_move(&self, _like: Option<&Values>) -> Vec<RuleMove> {
        self.plain.moves_with_rules()
    }

    fn expansion_work(&self, state: &Values, per_move: usize) -> usize {
        self.plain.expansion_work(state, per_move)
    }

    fn as_listed(&self, step: &RuleMove) -> RuleMove {
        step.without_choice()
    }
}
