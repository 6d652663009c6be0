//! Advice that mentions a request's arguments, which each front end names in its own way.

use std::borrow::Cow;
use std::fmt;

/// Something that the caller of a request can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// The state to begin from.
    Start,
    /// The state to reach.
    Goal,
    /// A file of many starts or answers.
    Input,
    /// The format of that file.
    Format,
    /// Says that its states alternate between a start and its goal.
    Pairs,
    /// The fields of its records to pass over.
    Ignore,
    /// The size of a board of tiles.
    Size,
    /// Whose direction a tile move names.
    Letters,
    /// The amount to measure with jugs.
    Target,
    /// The number of pegs.
    Pegs,
    /// The parameters of a puzzle file.
    Set,
    /// The moves that lead from the goal to the start.
    Scramble,
    /// The moves that were played from the start.
    After,
    /// The moves that a solution may use.
    Only,
    /// What counts as one move.
    Metric,
    /// The limit on time.
    TimeLimit,
    /// The limit on memory.
    MemoryLimit,
    /// The limit on moves.
    MaxMoves,
    /// How many moves of a solution to leave out.
    Skip,
    /// How many moves of a solution to give.
    Take,
    /// Asks for a short solution soon, in place of a proof.
    Quick,
    /// The file that keeps the work of a proof.
    Checkpoint,
    /// Asks for the length, without moves.
    LengthOnly,
    /// Asks for the number of shortest solutions.
    Count,
    /// Says that solutions which do not really differ count as one.
    Distinct,
    /// Asks for every shortest solution.
    All,
    /// Asks for the first moves of the shortest solutions.
    Hint,
    /// Asks for the search or the recursion behind a solution.
    Explain,
    /// How far from the goal a generated start is.
    Distance,
    /// The starts that must not be generated.
    Exclude,
    /// The jug that must hold the target.
    InJug,
    /// Says that the target is the total of all jugs.
    Total,
}

/// What a front end calls each argument. [`Argument::name`] is the plain choice.
pub type Naming = fn(Argument) -> &'static str;

impl Argument {
    /// The argument's plain name, such as `time_limit`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Goal => "goal",
            Self::Input => "input",
            Self::Format => "format",
            Self::Pairs => "pairs",
            Self::Ignore => "ignore",
            Self::Size => "size",
            Self::Letters => "letters",
            Self::Target => "target",
            Self::Pegs => "pegs",
            Self::Set => "set",
            Self::Scramble => "scramble",
            Self::After => "after",
            Self::Only => "only",
            Self::Metric => "metric",
            Self::TimeLimit => "time_limit",
            Self::MemoryLimit => "memory_limit",
            Self::MaxMoves => "max_moves",
            Self::Checkpoint => "checkpoint",
            Self::Skip => "skip",
            Self::Take => "take",
            Self::Quick => "quick",
            Self::LengthOnly => "length_only",
            Self::Count => "count",
            Self::Distinct => "distinct",
            Self::All => "all",
            Self::Hint => "hint",
            Self::Explain => "explain",
            Self::Distance => "distance",
            Self::Exclude => "exclude",
            Self::InJug => "in_jug",
            Self::Total => "total",
        }
    }
}

/// What the user can do about an error or an outcome, in terms of the arguments to change.
///
/// ```
/// use fewest::Argument;
/// use fewest::tiles::Board;
///
/// let error = "1 2 3 4 5 0".parse::<Board>().unwrap_err();
/// let hint = error.hint().unwrap();
/// assert_eq!(hint.arguments(), [Argument::Size]);
/// assert!(hint.text(|_| "SIZE").starts_with("give SIZE WxH"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    template: Cow<'static, str>,
    arguments: Vec<Argument>,
}

impl Hint {
    /// Each `{}` in `template` stands for the name of the next argument.
    pub(crate) fn new(
        template: impl Into<Cow<'static, str>>,
        arguments: impl Into<Vec<Argument>>,
    ) -> Self {
        let hint = Self { template: template.into(), arguments: arguments.into() };
        debug_assert_eq!(hint.template.matches("{}").count(), hint.arguments.len());
        hint
    }

    pub(crate) fn give_start() -> Self {
        Self::new("give {} STATE", [Argument::Start])
    }

    /// The arguments that it mentions, in order.
    pub fn arguments(&self) -> &[Argument] {
        &self.arguments
    }

    /// The advice in words, with the arguments named by `naming`.
    pub fn text(&self, naming: Naming) -> String {
        let names = self.arguments.iter().copied().map(naming).chain([""]);
        self.template.split("{}").zip(names).flat_map(<[&str; 2]>::from).collect()
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text(Argument::name))
    }
}

/// A sentence followed by its hint. Either may be missing.
pub(crate) fn with_hint(sentence: &str, hint: Option<&Hint>, naming: Naming) -> String {
    match hint {
        Some(hint) if sentence.is_empty() => hint.text(naming),
        Some(hint) => format!("{sentence}; {}", hint.text(naming)),
        None => sentence.to_owned(),
    }
}
