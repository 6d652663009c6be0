//! One question of a file. A field that could change it is obeyed or refused, and never ignored.

use super::json_values::read_parameters;
use super::names::{Field, Role};
use crate::input::framing::Framing;
use crate::input::text::{is_small_number, quoted};
use crate::{Argument, Error, Hint, Notation};

/// The fields of one record, as text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// None stands for the puzzle's usual start.
    pub(crate) start: Option<String>,
    pub(crate) moves: Option<String>,
    /// The moves that lead from the start to the position that is asked about.
    pub(crate) after: Option<String>,
    /// `goal` and the puzzle's own arguments, by name. None is empty.
    pub(crate) arguments: Vec<(&'static str, String)>,
    /// The parameters of a puzzle file.
    pub(crate) set: Vec<(String, String)>,
    /// If there is no start, the name and the value of each unknown field.
    pub(crate) unknown: Vec<(String, String)>,
}

impl Record {
    pub(crate) fn of_start(start: String) -> Self {
        Self { start: Some(start), ..Self::default() }
    }

    pub(crate) fn argument(&self, name: &str) -> Option<&str> {
        let found = self.arguments.iter().find(|(known, _)| *known == name);
        found.map(|(_, value)| value.as_str())
    }

    /// Whether it brings no other puzzle than this one. Our own results repeat their goal.
    pub(crate) fn is_about<P: Notation>(&self, puzzle: &P) -> bool {
        let is_own_goal = |goal| {
            let start = puzzle.read_state(self.start.as_ref()?).ok()?;
            Some(puzzle.goal(&start)? == puzzle.read_state(goal).ok()?)
        };
        self.set.is_empty()
            && match &self.arguments[..] {
                [("goal", goal)] => is_own_goal(goal) == Some(true),
                arguments => arguments.is_empty(),
            }
    }

    /// Refuses to use the usual start where fields of other names may hold the record's own.
    pub(crate) fn require_no_other_start(&self, puzzle: &dyn Framing) -> Result<(), Error> {
        let (names, values): (Vec<_>, Vec<_>) =
            self.unknown.iter().map(|(name, value)| (quoted(name), value.as_str())).unzip();
        let is_like_part = |(name, value): &&(String, String)| {
            puzzle.is_like_part(name) && value.trim_start().starts_with(char::is_numeric)
        };
        let like_parts = self.unknown.iter().filter(is_like_part).count();
        let is_start = |text: &str| !is_small_number(text) && puzzle.is_start(text);
        let names = match values.iter().position(|value| is_start(value)) {
            Some(index) => names[index].clone(),
            None if like_parts > 1
                || values.len() > 1 && puzzle.has_fixed_length() && is_start(&values.join("|")) =>
            {
                names.join(", ")
            }
            None => return Ok(()),
        };
        Err(refusal(format!("{names} may hold the start; if so, call one field `start`")))
    }

    /// A record from each field and its value, and its id.
    pub(super) fn of<'a>(
        fields: impl IntoIterator<Item = (&'a Field, String)>,
    ) -> (Option<String>, Result<Self, Error>) {
        let fields = Vec::from_iter(fields);
        let value_of = |role: Role| {
            let values = fields.iter().filter(|(field, _)| field.role == role);
            values.map(|(_, value)| value.trim()).find(|value| !value.is_empty())
        };
        let id = value_of(Role::Id).or_else(|| value_of(Role::Name)).map(str::to_owned);
        let fault = match fields.iter().any(|(field, _)| field.role == Role::Start) {
            true if value_of(Role::Start).is_none() => "the start is empty",
            // An argument that is left empty asks for the default.
            false if !fields.iter().any(|(field, _)| field.role.changes_question()) => {
                "the record has no `start`"
            }
            _ => return (id, Self::of_question(fields)),
        };
        (id, Err(Error::input(fault)))
    }

    fn of_question(mut fields: Vec<(&Field, String)>) -> Result<Self, Error> {
        // No moves are an answer too.
        fields.retain(|(field, value)| field.role == Role::Moves || !value.trim().is_empty());
        let has_start = fields.iter().any(|(field, _)| field.role == Role::Start);
        let (mut record, mut taken) = (Self::default(), Vec::<&Field>::new());
        for (field, value) in fields {
            if let Some(first) = taken.iter().find(|first| first.role == field.role) {
                record.require_same(first, field, &value)?;
                continue;
            }
            if matches!(field.role, Role::Start | Role::Moves | Role::Argument(_)) {
                taken.push(field);
            }
            match &field.role {
                Role::Start => record.start = Some(value),
                Role::Moves => record.moves = Some(value),
                Role::Status if value == "unsolvable" => record.moves = Some(value),
                &Role::AFTER => record.after = Some(value),
                Role::Argument(name) => record.arguments.push((name, value)),
                // A parameter that is set twice is refused when it is applied.
                Role::Parameter(name) => record.set.push((name.clone(), value)),
                Role::Parameters => record.set.extend(read_parameters(&value)?),
                Role::Refused(why) => {
                    return Err(refusal(format!("{} {why}", quoted(&field.name))));
                }
                Role::Unknown if !has_start => record.unknown.push((field.name.clone(), value)),
                _ => {}
            }
        }
        Ok(record)
    }

    fn require_same(&self, first: &Field, second: &Field, value: &str) -> Result<(), Error> {
        let (what, earlier) = match first.role {
            Role::AFTER => ("moves that were played", self.after.as_deref()),
            Role::Argument(name) => (name, self.argument(name)),
            Role::Moves => ("answer", self.moves.as_deref()),
            _ => ("start", self.start.as_deref()),
        };
        if earlier.map(str::trim) == Some(value.trim()) {
            return Ok(());
        }
        let [first, second] = [first, second].map(|field| quoted(&field.name));
        Err(refusal(format!("{first} and {second} both give the {what}, and they differ")))
    }
}

pub(super) fn refusal(fault: String) -> Error {
    Error::input(fault).with_hint(Hint::new("{} NAME leaves a field out", [Argument::Ignore]))
}
