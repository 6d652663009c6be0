//! Gathers the starts and the labelled fields of plain text into records.
//!
//! A field belongs to the start above it, and a record ends where one of its labels comes again.
//! Arguments above the file's first start hold for every record, unless that start is labelled too.

use super::names::{Field, Role, expects_goal};
use super::{Found, Record, Vocabulary, too_large};
use crate::Error;
use crate::input::text::quoted;

type Fields = Vec<(Field, String)>;

/// Far more than there are roles, but a record may set any number of parameters.
const MOST_FIELDS: usize = 100;

pub(super) struct Gatherer<'a> {
    vocabulary: Vocabulary<'a>,
    draft: Option<Draft>,
    /// The record that was closed early for a pipe, for as long as a file would still add to it.
    answered: Option<Draft>,
    /// The id of the next record.
    pub(super) next_id: Option<String>,
    file: File,
}

/// What the records so far say about the whole file.
#[derive(Default)]
struct File {
    records: u64,
    /// The arguments that hold for every record.
    shared: Fields,
    /// The arguments that say which puzzle is asked about.
    arguments: Usage,
    /// It is kept apart, since the moves of a record do not show which goal is meant for it.
    after: Usage,
}

impl File {
    fn usage(&mut self, role: &Role) -> &mut Usage {
        if *role == Role::AFTER { &mut self.after } else { &mut self.arguments }
    }
}

/// How the records so far use one kind of field.
#[derive(Default)]
struct Usage {
    /// The line of one that may have been meant for other starts than its own. That is in doubt
    /// unless every record has one.
    loose_line: Option<u64>,
    has_record_without: bool,
}

impl Usage {
    /// Counts a record, and returns the line of a field that may have been meant for it.
    fn add_record(&mut self, has_own: bool) -> Option<u64> {
        self.has_record_without |= !has_own;
        self.loose_line.filter(|_| !has_own)
    }
}

/// The record that later lines may still add to.
#[derive(Clone, Default)]
struct Draft {
    line: u64,
    id: Option<String>,
    /// The words above it, which are its id if it gets no other.
    name: Option<String>,
    start: Option<String>,
    label: StartLabel,
    is_above_gap: bool,
    fields: Fields,
    fault: Option<Error>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum StartLabel {
    #[default]
    None,
    /// One that may head a list too, as `Scramble:` may.
    Plain,
    /// One that says that a goal may follow, as `start:` does.
    BeforeGoal,
}

impl Draft {
    fn expects_goal(&self) -> bool {
        self.label == StartLabel::BeforeGoal
    }

    fn has(&self, role: &Role) -> bool {
        match role {
            Role::Start => self.start.is_some(),
            Role::Id | Role::Name => self.id.is_some(),
            Role::Unused => false,
            _ => self.fields.iter().any(|(field, _)| field.role == *role),
        }
    }

    fn is_complete(&self, reads_moves: bool, is_live: bool) -> bool {
        let is_awaited = is_live && (!self.expects_goal() || self.has(&Role::AFTER));
        self.start.is_some()
            && if reads_moves {
                self.has(&Role::Moves)
            } else {
                self.has(&Role::GOAL) || is_awaited
            }
    }

    fn has_argument(&self) -> bool {
        self.fields.iter().any(|(field, _)| field.role.is_argument() && field.role != Role::AFTER)
    }
}

impl<'a> Gatherer<'a> {
    pub(super) fn new(vocabulary: Vocabulary<'a>) -> Self {
        Self { vocabulary, draft: None, answered: None, next_id: None, file: File::default() }
    }

    pub(super) fn starts(&self) -> u64 {
        self.file.records + u64::from(self.draft.as_ref().is_some_and(|it| it.start.is_some()))
    }

    /// Whether the record in hand is made of labelled fields, so that they may take several lines.
    pub(super) fn is_labelled(&self) -> bool {
        self.draft.as_ref().is_some_and(|draft| draft.expects_goal() || draft.start.is_none())
    }

    /// If the start in hand has a label, the next one is likely to have one too.
    pub(super) fn start_label(&self) -> StartLabel {
        self.draft.as_ref().map_or(StartLabel::None, |draft| draft.label)
    }

    /// Whether nothing has come since a start with a label.
    pub(super) fn is_at_labelled_start(&self) -> bool {
        let is_last = |draft: &Draft| draft.fields.is_empty() && !draft.is_above_gap;
        self.start_label() != StartLabel::None && self.draft.as_ref().is_some_and(is_last)
    }

    pub(super) fn awaits_goal(&self) -> bool {
        self.draft.as_ref().is_some_and(|draft| draft.expects_goal() && !draft.has(&Role::GOAL))
    }

    /// Ends the record in hand if it already has a field of this role.
    pub(super) fn make_room(&mut self, role: &Role, found: &mut Found) {
        self.answered.take_if(|answered| answered.has(role));
        if self.draft.as_ref().is_some_and(|draft| draft.has(role)) {
            self.close(found);
        }
    }

    /// An id belongs to the record that it touches: the one above, unless that has one.
    pub(super) fn title(&mut self, id: &str) {
        let id = Some(id.trim().to_owned()).filter(|id| !id.is_empty());
        match &mut self.draft {
            Some(draft) if draft.id.is_none() && !draft.is_above_gap => draft.id = id,
            _ => self.next_id = id,
        }
    }

    /// `label` is the one that it came under, and `name` the words above it.
    pub(super) fn start(
        &mut self,
        line: u64,
        label: Option<&Field>,
        name: Option<String>,
        text: Result<String, Error>,
        found: &mut Found,
    ) {
        self.answered = None;
        let label = match label {
            Some(label) if expects_goal(&label.name) => StartLabel::BeforeGoal,
            Some(_) => StartLabel::Plain,
            None => StartLabel::None,
        };
        let is_first = self.starts() == 0 && label != StartLabel::BeforeGoal;
        if let Some(above) = self.draft.take_if(|draft| is_first && !draft.has(&Role::Moves)) {
            self.next_id = self.next_id.take().or(above.id);
            self.file.shared = above.fields;
        } else if label == StartLabel::None
            || self.draft.as_ref().is_some_and(|draft| draft.start.is_some())
        {
            self.close(found);
        }
        let goal_above = self.draft.as_ref().filter(|it| it.has(&Role::GOAL)).map(|it| it.line);
        self.file.arguments.loose_line = self.file.arguments.loose_line.or(goal_above);
        let draft = self.draft(line);
        (draft.label, draft.name) = (label, name);
        draft.start = Some(text.unwrap_or_else(|error| {
            draft.fault = Some(error);
            String::new()
        }));
    }

    /// What [`start`](Self::start) does, but faster, where neither this start nor the one in hand has
    /// anything beside it. Otherwise it does nothing, and returns false.
    pub(super) fn next_in_list(&mut self, line: u64, text: &str, found: &mut Found) -> bool {
        let File { shared, arguments, after, .. } = &self.file;
        let loose_line = arguments.loose_line.or(after.loose_line);
        let is_bare = self.next_id.is_none() && shared.is_empty() && loose_line.is_none();
        match &mut self.draft {
            Some(Draft {
                line: above,
                start: Some(start),
                id: None,
                name: None,
                fault: None,
                label: StartLabel::None,
                fields,
                ..
            }) if is_bare && fields.is_empty() => {
                let record = Record::of_start(std::mem::replace(start, text.to_owned()));
                found.record(std::mem::replace(above, line), None, Ok(record));
                self.file.records += 1;
                self.file.arguments.has_record_without = true;
                self.file.after.has_record_without = true;
                true
            }
            _ => false,
        }
    }

    pub(super) fn field(&mut self, line: u64, field: Field, mut value: Result<String, Error>) {
        // In a pack, a field that touches its level is as sure as one below `start:`.
        let is_loose = |draft: &Draft| {
            draft.start.is_some()
                && !draft.expects_goal()
                && (draft.is_above_gap || !self.vocabulary.puzzle.has_levels())
        };
        let is_shared =
            !self.is_labelled() && self.file.shared.iter().any(|(it, _)| it.role == field.role);
        if field.role.is_argument() && (is_shared || self.draft.as_ref().is_some_and(is_loose)) {
            let usage = self.file.usage(&field.role);
            usage.loose_line = Some(line);
            if is_shared || usage.has_record_without {
                value = Err(doubt(line));
            }
        }
        // The start above may have been answered, and the one below must not get its moves.
        let lacks_start = self.draft.as_ref().is_none_or(|draft| draft.start.is_none());
        if field.role == Role::AFTER && lacks_start && self.file.records > 0 {
            value = Err(Error::input(
                "`after` belongs to no start; put it right below its start, or on that line",
            ));
        }
        if field.role.is_argument() && self.answered.is_some() {
            value = Err(too_late(&field));
        }
        let draft = self.draft(line);
        match value {
            Ok(value) if draft.fields.len() < MOST_FIELDS => draft.fields.push((field, value)),
            Ok(_) => {
                draft.fault =
                    Some(Error::input(format!("the record has over {MOST_FIELDS} labels")))
            }
            Err(error) => draft.fault = Some(error),
        }
    }

    /// Adds a line to the last field, which is an answer.
    pub(super) fn continue_moves(&mut self, line: &str) {
        let largest = self.vocabulary.largest;
        let Some(draft) = &mut self.draft else { return };
        match draft.fields.last_mut() {
            Some((_, moves)) if moves.len() + line.len() < largest => moves.extend(["\n", line]),
            _ => draft.fault = Some(too_large(largest)),
        }
    }

    fn draft(&mut self, line: u64) -> &mut Draft {
        let draft = self.draft.get_or_insert_with(|| Draft {
            line,
            id: self.next_id.take(),
            ..Draft::default()
        });
        draft.is_above_gap = false;
        draft
    }

    pub(super) fn gap(&mut self) {
        self.draft.iter_mut().chain(&mut self.answered).for_each(|draft| draft.is_above_gap = true);
        // A title that touches no level is that of the whole pack.
        self.next_id.take_if(|_| self.vocabulary.puzzle.has_levels());
    }

    /// Ends the record in hand if it has all that it is likely to get. The writer of a pipe may be
    /// waiting for the answer to a start with no label.
    pub(super) fn close_if_complete(&mut self, is_live: bool, found: &mut Found) {
        let reads_moves = self.vocabulary.reads_moves;
        if let Some(draft) = self.draft.as_ref().filter(|it| it.is_complete(reads_moves, is_live)) {
            let answered = is_live.then(|| draft.clone());
            self.close(found);
            self.answered = answered;
        }
        // A file's record would end here too.
        self.answered.take_if(|it| it.is_above_gap && it.is_complete(reads_moves, false));
    }

    pub(super) fn close(&mut self, found: &mut Found) {
        self.answered = None;
        let Some(mut draft) = self.draft.take() else { return };
        let line = draft.line;
        // The start of a heading with no start may have passed for the answer above it.
        let is_heading =
            |(field, value): &(Field, String)| field.role == Role::UnusedMoves && value.is_empty();
        let may_lack_start = self.file.records > 0 && draft.fields.iter().any(is_heading);
        if draft.start.is_none()
            && !may_lack_start
            && draft.fault.is_none()
            && !draft.fields.iter().any(|it| it.0.role.changes_question())
        {
            return found
                .notes
                .push(format!("line {line} is skipped, since it belongs to no start"));
        }
        let id = draft.id.take().or(draft.name.take());
        found.record(line, id, self.record(draft));
        self.file.records += 1;
    }

    fn record(&mut self, mut draft: Draft) -> Result<Record, Error> {
        let file = &mut self.file;
        // Arguments by themselves ask about the usual start, unless they may be meant for another.
        let asks = |(field, _): &(Field, String)| {
            !matches!(field.role, Role::GOAL | Role::AFTER) && field.role.changes_question()
        };
        let has_subject = draft.start.is_some()
            || draft.has(&Role::Moves)
            || !file.arguments.has_record_without && draft.fields.iter().any(asks);
        let loose_argument = file.arguments.add_record(draft.has_argument());
        let loose_after = file.after.add_record(draft.has(&Role::AFTER));
        draft.fault.take().map_or(Ok(()), Err)?;
        if let Some(line) = loose_argument.or(loose_after) {
            return Err(doubt(line));
        }
        if let Some((field, _)) = draft.fields.first().filter(|_| !has_subject) {
            let advice = "put `start:` before the start that it is for";
            return Err(Error::input(format!(
                "{} belongs to no start; {advice}",
                quoted(&field.name)
            )));
        }
        let shared =
            Vec::from_iter(file.shared.iter().filter(|(it, _)| !draft.has(&it.role)).cloned());
        match draft.start {
            Some(start) if !start.is_empty() && draft.fields.is_empty() && shared.is_empty() => {
                Ok(Record::of_start(start))
            }
            start => {
                let start = start.map(|start| (self.vocabulary.field("start"), start));
                let (fields, values): (Vec<_>, Vec<_>) =
                    draft.fields.into_iter().chain(start).chain(shared).unzip();
                Record::of(fields.iter().zip(values)).1
            }
        }
    }
}

fn too_late(field: &Field) -> Error {
    Error::input(format!(
        "{} belongs to no start, since the one above was answered already; on a pipe, give a start \
         and its fields on one line",
        quoted(&field.name)
    ))
}

fn doubt(line: u64) -> Error {
    Error::input(format!(
        "the label on line {line} may be meant for one start or for several; put `start:` before each \
         start and its fields below it, or give the label once, above starts that have none"
    ))
}
