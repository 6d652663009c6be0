//! Writes JSON objects field by field, because a list of moves may be too long to build first.

use fewest::{Count, Notation, Outcome, Stopped};

use super::words::{hinted, stop_text};
use super::{Output, Subject};

/// Larger integers are written as strings, because JavaScript would round them.
const LARGEST_NUMBER: u64 = (1 << 53) - 1;

/// An object that is being written. It must be closed with [`Object::end`].
pub(crate) struct Object<'a, 'output> {
    pub(super) output: &'a mut Output<'output>,
    is_empty: bool,
}

impl<'output> Output<'output> {
    /// Begins an object with its `status`.
    pub(crate) fn object(&mut self, status: &str) -> Object<'_, 'output> {
        let mut object = self.bare_object();
        object.text("status", status);
        object
    }

    pub(crate) fn bare_object(&mut self) -> Object<'_, 'output> {
        self.text.push('{');
        Object { output: self, is_empty: true }
    }

    /// Begins the object for an outcome, with all that it says apart from the answer itself.
    pub(crate) fn outcome_object<T>(
        &mut self,
        outcome: &Outcome<T>,
        if_proved: &str,
    ) -> Object<'_, 'output> {
        let mut object = self.bare_object();
        match outcome {
            Outcome::Unproved { lower_bound, .. } => {
                object.text("status", "unproved").count("lower_bound", lower_bound)
            }
            Outcome::Unsolvable(proof) => object
                .text("status", "unsolvable")
                .text("reason", proof.reason().name())
                .text("message", &hinted(proof.message(), proof.hint())),
            Outcome::Stopped(stopped) => object.stopped(stopped),
            _ => object.text("status", if_proved),
        };
        object
    }

    /// Writes a JSON string of whatever `write` appends.
    #[inline]
    pub(super) fn string(&mut self, write: impl FnOnce(&mut String)) {
        self.text.push('"');
        let begin = self.text.len();
        write(&mut self.text);
        if self.text.as_bytes()[begin..]
            .iter()
            .fold(false, |found, &byte| found | matches!(byte, ..b' ' | b'"' | b'\\'))
        {
            self.escape_from(begin);
        } else {
            self.text.push('"');
        }
    }

    #[cold]
    fn escape_from(&mut self, begin: usize) {
        let escaped = serde_json::Value::from(self.text.split_off(begin)).to_string();
        self.text.push_str(&escaped[1..]);
    }

    /// Ends a list whose items were each followed by a comma.
    pub(super) fn end_list(&mut self) {
        if self.text.ends_with(',') {
            self.text.pop();
        }
        self.text.push(']');
    }

    pub(super) fn number(&mut self, number: u64) {
        let quote = if number > LARGEST_NUMBER { "\"" } else { "" };
        [quote, itoa::Buffer::new().format(number), quote]
            .into_iter()
            .for_each(|part| self.push(part));
    }
}

impl Object<'_, '_> {
    /// Writes a field's name. Its value must follow.
    #[inline]
    pub(super) fn key(&mut self, name: &str) -> &mut Self {
        self.output.push(if std::mem::take(&mut self.is_empty) { "\"" } else { ",\"" });
        self.output.push(name);
        self.output.push("\":");
        self
    }

    pub(crate) fn text(&mut self, name: &str, value: &str) -> &mut Self {
        self.key(name).output.string(|text| text.push_str(value));
        self
    }

    pub(crate) fn texts(
        &mut self,
        name: &str,
        values: impl IntoIterator<Item = String>,
    ) -> &mut Self {
        self.key(name).output.push(&serde_json::Value::from_iter(values).to_string());
        self
    }

    pub(crate) fn number(&mut self, name: &str, value: u64) -> &mut Self {
        self.key(name).output.number(value);
        self
    }

    pub(crate) fn count(&mut self, name: &str, value: &Count) -> &mut Self {
        match value.to_u64() {
            Some(number) => self.number(name, number),
            None => self.text(name, &value.to_string()),
        }
    }

    pub(crate) fn stopped(&mut self, stopped: &Stopped) -> &mut Self {
        self.text("status", "stopped").text("reason", stopped.reason().name());
        self.count("lower_bound", stopped.lower_bound()).text("message", &stop_text(stopped))
    }

    /// Where in the input a result comes from.
    pub(crate) fn origin(&mut self, line: Option<u64>, id: Option<&str>) -> &mut Self {
        line.inspect(|&line| _ = self.number("line", line));
        id.inspect(|id| _ = self.text("id", id));
        self
    }

    pub(crate) fn state<P: Notation>(
        &mut self,
        name: &str,
        puzzle: &P,
        state: &P::State,
    ) -> &mut Self {
        self.key(name).output.string(|text| puzzle.write_state(state, text));
        self
    }

    pub(crate) fn subject<P: Notation>(&mut self, subject: &Subject<'_, P>) -> &mut Self {
        self.origin(subject.line, subject.id).state("start", subject.puzzle, subject.start);
        if let Some(goal) = subject.puzzle.goal(subject.start) {
            self.state("goal", subject.puzzle, &goal);
        }
        self
    }

    pub(crate) fn end(&mut self) {
        self.output.push("}\n");
    }
}
