//! Turns a puzzle's arguments into a solver and a start, and hands them to a verb.

use fewest::hanoi::{Hanoi, HanoiSolver, Towers, Variant};
use fewest::input::{Arrival, read_starts, read_text};
use fewest::jugs::{JugSolver, Jugs, Target};
use fewest::rules::{RuleSolver, Rules};
use fewest::tiles::{Goal, Letters, Shape, TileSolver, Tiles};
use fewest::{Notation, Puzzle};

use crate::arguments::{
    HanoiArguments, JugArguments, LetterArgument, PuzzleArguments, RuleArguments, TileArguments,
    VariantArgument,
};
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::verbs::{Start, Verb, open};

pub(crate) fn run(
    puzzle: &PuzzleArguments,
    verb: &impl Verb,
    context: &Context,
) -> Result<Exit, Failure> {
    verb.validate(puzzle)?;
    match puzzle {
        PuzzleArguments::Tiles(arguments) => tiles(arguments, verb, context),
        PuzzleArguments::Jugs(arguments) => jugs(arguments, verb, context),
        PuzzleArguments::Hanoi(arguments) => hanoi(arguments, verb, context),
        PuzzleArguments::Rules(arguments) => rules(arguments, verb, context),
    }
}

fn tiles(arguments: &TileArguments, verb: &impl Verb, context: &Context) -> Result<Exit, Failure> {
    let letters = match arguments.letters {
        LetterArgument::Blank => Letters::Blank,
        LetterArgument::Tile => Letters::Tile,
    };
    let text = arguments.board.join(" ");
    // A board in rows also tells the shape of a goal that is written flat.
    let shape = arguments.size.or_else(|| Some(Tiles::default().read_state(&text).ok()?.shape()));
    let puzzle = tile_puzzle(&arguments.goal, shape)?.with_letters(letters);
    let entries = read_starts(&puzzle, text.as_bytes(), Arrival::Stored).flatten();
    entries.filter_map(|entry| entry.note).for_each(|note| context.progress.note(&note));
    let start = match puzzle.shape() {
        _ if !arguments.board.is_empty() => Start::Given(puzzle.read_state(&text)?),
        Some(shape) => {
            Start::OnlyGoal(puzzle.goal_board(shape)?, "give a board, as in \"1 2 3/4 0 6/7 5 8\"")
        }
        None => Start::Missing("give a board, as in \"1 2 3/4 0 6/7 5 8\"", "give --size WxH"),
    };
    let solver = tile_solver(puzzle, context);
    verb.run(&if verb.is_quick() { solver.quick() } else { solver }, start, context)
}

pub(crate) fn tile_puzzle(goal: &str, shape: Option<Shape>) -> Result<Tiles, Failure> {
    let sized = |puzzle: Tiles| shape.into_iter().fold(puzzle, Tiles::with_shape);
    let as_board = || {
        let board = sized(Tiles::default()).read_state(goal);
        board.map(Goal::Board).map_err(Failure::in_argument(
            "--goal must be blank-last, blank-first, snail or a board",
        ))
    };
    Ok(sized(Tiles::new(Goal::named(goal).map_or_else(as_board, Ok)?)))
}

pub(crate) fn tile_solver(puzzle: Tiles, context: &Context) -> TileSolver {
    context.cache.iter().cloned().fold(TileSolver::new(puzzle), TileSolver::with_cache)
}

fn jugs(arguments: &JugArguments, verb: &impl Verb, context: &Context) -> Result<Exit, Failure> {
    let capacities = Jugs::read_amounts(&arguments.capacities.join(" "))?;
    let target = match (arguments.target, arguments.in_jug, &arguments.goal) {
        (Some(amount), Some(jug), _) => Target::InJug { jug: usize::from(jug) - 1, amount },
        (Some(amount), None, _) if arguments.total => Target::Total(amount),
        (Some(amount), None, _) => Target::AnyJug(amount),
        (None, _, Some(goal)) => {
            Target::read_levels(goal).map_err(Failure::in_argument("--goal"))?
        }
        (None, _, None) if verb.needs_goal() => {
            return Err(Failure::usage("give --target N or --goal STATE"));
        }
        (None, _, None) => Target::Total(0),
    };
    let puzzle = Jugs::new(&capacities, target)?;
    let puzzle = if arguments.no_tap { puzzle.without_tap() } else { puzzle };
    let start = match &arguments.start {
        Some(text) => {
            Start::Given(puzzle.read_state(text).map_err(Failure::in_argument("--start"))?)
        }
        None => Start::Usual(puzzle.usual_start()),
    };
    verb.run(&JugSolver::new(puzzle), start, context)
}

fn hanoi(arguments: &HanoiArguments, verb: &impl Verb, context: &Context) -> Result<Exit, Failure> {
    let read = |text: &Option<String>, flag| {
        text.as_deref().map(|text| read_towers(text, flag, arguments)).transpose()
    };
    let (start, goal) = (read(&arguments.start, "--start")?, read(&arguments.goal, "--goal")?);
    let puzzle = Hanoi::new(match arguments.variant {
        VariantArgument::Classic => Variant::Classic,
        VariantArgument::Adjacent => Variant::Adjacent,
        VariantArgument::Cyclic => Variant::Cyclic,
    });
    let (discs, pegs) = match (start.as_ref().or(goal.as_ref()), arguments.discs, arguments.pegs) {
        (Some(towers), ..) => (towers.discs(), towers.pegs()),
        (None, Some(discs), pegs) => (discs, pegs.unwrap_or(3)),
        (None, None, Some(_)) => return Err(Failure::usage("--pegs needs the number of discs")),
        (None, None, None) => {
            let start = Start::Missing(
                "give the number of discs, or --start STATE",
                "give the number of discs",
            );
            return verb.run(&HanoiSolver::new(puzzle), start, context);
        }
    };
    let start = start.map_or(Start::Usual(Towers::full(discs, pegs, 0)?), Start::Given);
    let goal = goal.map_or_else(|| Towers::full(discs, pegs, pegs - 1), Ok)?;
    if (goal.discs(), goal.pegs()) != (discs, pegs) {
        return Err(Failure::usage(format!(
            "--start has {discs} discs on {pegs} pegs, but --goal has {} on {}",
            goal.discs(),
            goal.pegs()
        )));
    }
    verb.run(&HanoiSolver::new(puzzle.with_goal(goal)), start, context)
}

fn read_towers(text: &str, flag: &str, arguments: &HanoiArguments) -> Result<Towers, Failure> {
    let towers: Towers = text.parse().map_err(Failure::in_argument(flag))?;
    for (asked, found, things) in
        [(arguments.discs, towers.discs(), "discs"), (arguments.pegs, towers.pegs(), "pegs")]
    {
        if let Some(asked) = asked.filter(|&asked| asked != found) {
            return Err(Failure::usage(format!(
                "{flag} has {found} {things}, but the arguments ask for {asked}"
            )));
        }
    }
    Ok(towers)
}

fn rules(arguments: &RuleArguments, verb: &impl Verb, context: &Context) -> Result<Exit, Failure> {
    const NO_START: &str = "a PSVN file has no start: give --start STATE";
    let mut puzzle = load_rules(arguments)?;
    for warning in puzzle.warnings() {
        context.progress.note(&format!("{}: {warning}", arguments.file.display()));
    }
    if let Some(goal) = &arguments.goal {
        puzzle = puzzle.with_goal(goal).map_err(Failure::in_argument("--goal"))?;
    }
    let start = match (&arguments.start, puzzle.start(), puzzle.some_goal()) {
        (Some(text), ..) => {
            Start::Given(puzzle.read_state(text).map_err(Failure::in_argument("--start"))?)
        }
        (None, Some(start), _) => Start::Usual(start),
        (None, None, Some(goal)) => Start::OnlyGoal(goal, NO_START),
        (None, None, None) => {
            Start::Missing(NO_START, "the file has no goal: give --start STATE or --goal STATE")
        }
    };
    if puzzle.has_costs() && context.max_moves.is_some() {
        return Err(Failure::usage(
            "--max-moves cannot be used where moves have costs; use --time-limit",
        ));
    }
    verb.run(&RuleSolver::new(puzzle), start, context)
}

fn load_rules(arguments: &RuleArguments) -> Result<Rules, Failure> {
    let name = arguments.file.display().to_string();
    let text = read_text(open(&arguments.file)?.0, Rules::LARGEST_FILE)
        .map_err(Failure::in_argument(&name))?;
    let mut settings = Vec::new();
    for setting in &arguments.set {
        let (name, value) = setting
            .split_once('=')
            .ok_or_else(|| Failure::usage(format!("--set {setting}: write NAME=VALUE")))?;
        settings.push((name.trim(), value));
    }
    // Windows editors like to add `.txt`.
    let is_psvn = name.to_lowercase().trim_end_matches(".txt").ends_with(".psvn");
    if is_psvn && !settings.is_empty() {
        return Err(Failure::usage("--set needs a .rules file: PSVN has no parameters"));
    }
    if is_psvn { Rules::parse_psvn(&text) } else { Rules::parse(&text, &settings) }
        .map_err(Failure::in_argument(&name))
}
