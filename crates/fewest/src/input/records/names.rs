//! What the names of fields mean, in any format.

use super::OpenReader;
use crate::input::framing::Framing;
use crate::input::text::quoted;

/// A name is one of these words, by itself or with one of `STATE` after it.
const START: [&str; 5] = ["start", "starting", "initial", "初始", "起始"];
const GOAL: [&str; 6] = ["goal", "target", "final", "end", "目标", "最终"];
/// These name a goal only with one of `STATE` after them.
const SOLVED: [&str; 3] = ["solution", "solved", "desired"];
const STATE: [&str; 8] =
    ["state", "board", "position", "configuration", "config", "pattern", "grid", "状态"];
const OTHER_START: [&str; 4] = ["board", "state", "level", "scramble"];
const MOVES: [&str; 3] = ["moves", "answer", "solution"];
/// Beside a model solution, such a field is likely to hold the answer that should be marked.
const LIKE_MOVES: [&str; 3] = ["answer", "response", "prediction"];
/// A result with no start is a stop, an error or a census, and has one of these.
const BESIDE_STATUS: [&str; 3] = ["lower_bound", "message", "layers"];
/// A file may bring new names with every record, and memory must stay flat.
const MOST_IGNORED_NAMES: usize = 100;

/// What a field is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Id,
    /// The id of a record that has no other.
    Name,
    Start,
    Moves,
    /// The status that `solve` printed, which is its whole answer for an unsolvable start.
    Status,
    /// An answer that nobody asked about.
    UnusedMoves,
    /// The goal, or one of the puzzle's own arguments.
    Argument(&'static str),
    /// An object of a puzzle file's parameters.
    Parameters,
    Parameter(String),
    /// It might change the question, and is not obeyed. The text says what to do instead.
    Refused(String),
    /// A field that needs no note: one of our own results, or one that the user has us ignore.
    Unused,
    Unknown,
}

impl Role {
    pub(super) const GOAL: Self = Self::Argument("goal");
    /// The moves that were played from the start.
    pub(super) const AFTER: Self = Self::Argument("after");

    /// Whether it says which puzzle is asked about.
    pub(super) fn is_argument(&self) -> bool {
        matches!(self, Self::Argument(_) | Self::Parameters | Self::Parameter(_) | Self::Refused(_))
    }

    /// Whether leaving it out would give the answer to another question.
    pub(super) fn changes_question(&self) -> bool {
        self.is_argument() || *self == Self::Moves
    }
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    /// As the file has it.
    pub(super) name: String,
    pub(super) role: Role,
}

/// The fields that one verb reads for one puzzle.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    pub(crate) puzzle: &'a dyn Framing,
    /// It reads plain text in place of the general reader.
    pub(crate) collections: Option<OpenReader>,
    /// The arguments that a record may bring. `set` among them stands for the parameters of its file.
    pub(crate) arguments: &'static [&'static str],
    /// The arguments that it may not bring.
    pub(crate) options: &'static [&'static str],
    /// The fields of results, which may come back as input.
    pub(crate) printed: &'static [&'static str],
    pub(crate) ignored: &'a [String],
    pub(crate) reads_moves: bool,
    /// The most bytes in one record.
    pub(crate) largest: usize,
}

/// `Goal State`, `goal_state` and `goalState` are one name.
fn normal(name: &str) -> String {
    name.to_lowercase()
        .replace(|mark: char| !mark.is_alphanumeric(), "")
        .replace("disks", "discs")
        .replace("rods", "pegs")
}

fn is_state_of(words: &[&str], name: &str) -> bool {
    words.iter().filter_map(|word| name.strip_prefix(word)).any(|rest| STATE.contains(&rest))
}

/// Whether a name for the start is one that never heads a list, and so may have a goal below it.
pub(super) fn expects_goal(name: &str) -> bool {
    let name = normal(name);
    START.iter().any(|word| name.starts_with(word))
}

impl Vocabulary<'_> {
    pub(super) fn field(&self, name: &str) -> Field {
        Field { name: name.trim().to_owned(), role: self.role(name.trim()) }
    }

    fn role(&self, written: &str) -> Role {
        let name = &*normal(written);
        let among = |names: &'static [&str]| names.iter().copied().find(|it| normal(it) == name);
        let is_named = |words: &[&str]| words.contains(&name) || is_state_of(words, name);
        let parameter = written.split_once('.').filter(|(set, _)| set.eq_ignore_ascii_case("set"));
        let refused = |advice: &str| Role::Refused(advice.to_owned());
        match (parameter, among(self.arguments)) {
            _ if self.ignored.iter().any(|it| normal(it) == name) => Role::Unused,
            (Some((_, name)), _) if self.arguments.contains(&"set") => Role::Parameter(name.into()),
            (_, Some("set")) => Role::Parameters,
            (_, Some(argument)) => Role::Argument(argument),
            _ if name == "id" => Role::Id,
            _ if name == "after" && !self.is_part(written) => Role::AFTER,
            _ if name == "name" => Role::Name,
            _ if is_named(&START) || OTHER_START.contains(&name) => Role::Start,
            _ if is_named(&GOAL) || is_state_of(&SOLVED, name) => Role::GOAL,
            _ if MOVES.contains(&name) && self.reads_moves => Role::Moves,
            _ if MOVES.contains(&name) => Role::UnusedMoves,
            _ if among(self.printed).is_some() => Role::Unused,
            _ if self.puzzle.is_parameter(written) => {
                refused(&format!("is named like a parameter; to set that, call it `set.{written}`"))
            }
            _ if among(self.options).is_some() => refused(
                "is named like an option, which a record cannot set; give it for the whole file",
            ),
            _ if let Some(argument) =
                self.arguments.iter().find(|&&it| it != "set" && name.ends_with(it)) =>
            {
                refused(&format!("may be the puzzle's {argument}; if it is, call it `{argument}`"))
            }
            _ if name.starts_with("goal") || name.ends_with("goal") => {
                refused("may be a goal; if it is, call it `goal`")
            }
            _ if self.reads_moves && LIKE_MOVES.iter().any(|word| name.ends_with(word)) => {
                refused("may be the answer to mark; if it is, call it `moves`")
            }
            _ => Role::Unknown,
        }
    }

    fn is_part(&self, name: &str) -> bool {
        self.puzzle.part(name).is_some()
    }

    /// Whether these are the fields of one of our own results that have no start.
    fn is_result_without_start(&self, names: &[String]) -> bool {
        let has = |name: &str| names.iter().any(|it| it == name);
        has("status") && BESIDE_STATUS.iter().any(|name| has(name) && !self.is_part(name))
    }

    /// Whether the start is spread over these fields, one for each variable.
    fn is_start_spread(&self, fields: &[Field], names: &[String]) -> bool {
        !fields.iter().any(|it| it.role == Role::Start)
            && !self.is_result_without_start(names)
            && self.puzzle.names_every_variable(names)
    }

    /// A part may be named like a field of our results. The name means the part only where the start is spread.
    fn settle_part_names(&self, fields: &mut [Field], is_spread: bool) {
        for field in fields.iter_mut().filter(|field| self.is_part(&field.name)) {
            let name = normal(&field.name);
            let is_ignored = self.ignored.iter().any(|it| normal(it) == name);
            match field.role {
                Role::Unused if is_spread && !is_ignored => field.role = Role::Unknown,
                Role::Unknown if !is_spread && name == "after" => field.role = Role::AFTER,
                _ => {}
            }
        }
    }

    /// The fields of a row or an object.
    pub(super) fn fields(&self, names: &[String]) -> Vec<Field> {
        let mut fields = Vec::from_iter(names.iter().map(|name| self.field(name)));
        let is_spread = self.is_start_spread(&fields, names);
        self.settle_part_names(&mut fields, is_spread);
        // Beside a start, a level says which puzzle that is a state of, or only how hard it is.
        if fields.iter().filter(|field| field.role == Role::Start).count() > 1
            && let Some(level) = fields.iter_mut().find(|field| normal(&field.name) == "level")
            && level.role == Role::Start
        {
            level.role =
                if self.puzzle.has_levels() { Role::Argument("level") } else { Role::Unknown };
        }
        // Beside anything that may be an answer, a status may be the key that it is marked by.
        if self.reads_moves
            && !fields.iter().any(|field| matches!(field.role, Role::Moves | Role::Unknown))
            && let Some(status) = fields.iter_mut().find(|field| field.name == "status")
        {
            status.role = Role::Status;
        }
        fields
    }
}

/// The names of the fields that were ignored so far.
#[derive(Default)]
pub(super) struct Ignored(Vec<String>);

impl Ignored {
    /// A note on the unknown names that no earlier note has given.
    pub(super) fn note<'a>(&mut self, fields: impl Iterator<Item = &'a Field>) -> Option<String> {
        let known = self.0.len();
        for field in fields.filter(|field| field.role == Role::Unknown && !field.name.is_empty()) {
            let name = quoted(&field.name);
            if self.0.len() < MOST_IGNORED_NAMES && !self.0.contains(&name) {
                self.0.push(name);
            }
        }
        let new = &self.0[known..];
        (!new.is_empty()).then(|| format!("these fields are ignored: {}", new.join(", ")))
    }
}
