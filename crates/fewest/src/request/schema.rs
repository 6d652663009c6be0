//! The JSON schema: which fields a report has, and in which order.

use std::io;

use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::json::{Field, Object};
use super::sink::Sink;
use super::{
    After, Designed, Explanation, Finding, Layers, Loss, Marks, Remaining, Report, Shortest, Status,
};

/// The names of the fields that only results have. They need no note when results come back as input.
pub(super) const PRINTED: &[&str] = &[
    "status",
    "reason",
    "lower_bound",
    "upper_bound",
    "message",
    "line",
    "length",
    "cost",
    "count",
    "distinct",
    "first_moves",
    "skip",
    "best_moves",
    "solutions",
    "shortest",
    "first_waste",
    "at",
    "remaining",
    "states",
    "dead_ends",
    "dead_end_share",
    "distinct_solutions",
    "radius",
    "farthest",
    "layers",
    "distance",
    "as_level",
    "reached",
    "lost_at",
    "lost_by",
    "unit",
    "method",
    "trace",
    "recursion",
];

impl Report {
    /// Writes the report as one line of JSON.
    #[doc(hidden)]
    pub fn write_json(&self, sink: &mut impl Sink) -> io::Result<()> {
        self.put_fields(&mut Object { sink, opening: '{' })?;
        sink.buffer().push_str("}\n");
        Ok(())
    }

    fn put_fields(&self, fields: &mut Object<'_, impl Sink>) -> io::Result<()> {
        if let (Status::Listed, Some(state)) = (self.status, &self.start) {
            fields.put_any("level", self.level.as_deref().map(Field::Text))?;
            fields.put("state", Field::State(state))?;
            fields.put_any("as_level", self.as_level.as_deref().map(Field::Text))?;
            return self.put_finding(fields);
        }
        let reason = match self.status {
            Status::Unsolvable(obstacle) | Status::RightlyUnsolvable(obstacle) => {
                Some(obstacle.name())
            }
            Status::Stopped(limit) => Some(limit.name()),
            _ => None,
        };
        let is_error = matches!(self.status, Status::Error(_));
        let is_generated = self.status == Status::Generated;
        // A verdict's message sums up its figures, so it follows them.
        let message = self.message.as_deref().map(Field::Text);
        let is_message_first = reason.is_some() || is_error;
        fields.put_any("status", (!is_generated).then(|| Field::Text(self.status.name())))?;
        fields.put_any("reason", reason.map(Field::Text))?;
        fields.put_any("lower_bound", self.lower_bound.as_ref().map(Field::Count))?;
        let best = self.best.as_deref();
        fields.put_any("upper_bound", best.map(|best| Field::Count(best.distance())))?;
        fields.put_any("message", message.filter(|_| is_message_first))?;
        fields.put_any("line", self.line.map(Field::Number))?;
        fields.put_any("id", self.id.as_deref().map(Field::Text))?;
        for (name, value) in &self.arguments {
            fields.put(name, Field::Json(value))?;
        }
        fields.put_any("level", self.level.as_deref().map(Field::Text))?;
        if let Some(start) = &self.start {
            fields.put("start", Field::State(start))?;
            fields.put_any("as_level", self.as_level.as_deref().map(Field::Text))?;
            fields.put_any("goal", (!is_error && !is_generated).then_some(Field::GoalOf(start)))?;
            let name = start.0.units().name.filter(|_| !is_error);
            fields.put_any("unit", name.map(|name| Field::Text(&name.plural)))?;
        }
        if let Some(after) = &self.after {
            put_after(after, fields)?;
        }
        self.put_finding(fields)?;
        if let Some(route) = best.and_then(|best| best.moves.as_ref()) {
            fields.put_any("skip", route.skip().map(Field::Count))?;
            fields.put("best_moves", Field::Moves(route))?;
        }
        fields.put_any("message", message.filter(|_| !is_message_first))?;
        match self.explanation.as_deref() {
            Some(Explanation::Trace(trace)) => fields.put("trace", Field::Trace(trace))?,
            Some(Explanation::Recursion(lines)) => {
                fields.put("recursion", Field::Json(&json!(lines)))?;
            }
            None => {}
        }
        fields.put_any("method", self.method.as_deref().map(Field::Json))
    }

    #[inline(always)]
    fn put_finding(&self, fields: &mut Object<'_, impl Sink>) -> io::Result<()> {
        match &self.finding {
            Finding::Nothing => Ok(()),
            Finding::Shortest(shortest) => put_shortest(shortest, fields),
            Finding::Marks(marks) => put_marks(marks, fields),
            Finding::Layers(layers) => put_layers(layers, fields),
            Finding::Distance(distance) => fields.put("distance", Field::Number(*distance)),
            Finding::Designed(designed) => put_designed(designed, fields),
            Finding::DeadEnd => fields.put("distance", Field::Json(&Value::Null)),
        }
    }
}

fn put_after(after: &After, fields: &mut Object<'_, impl Sink>) -> io::Result<()> {
    fields.put("after", Field::Json(&json!(after.moves)))?;
    fields.put("reached", Field::Text(&after.reached.entry()))?;
    match after.loss {
        Some(Loss::At(number)) => fields.put("lost_at", Field::Number(number)),
        Some(Loss::By(number)) => fields.put("lost_by", Field::Number(number)),
        None => Ok(()),
    }
}

fn put_shortest(shortest: &Shortest, fields: &mut Object<'_, impl Sink>) -> io::Result<()> {
    fields.put("length", Field::Count(&shortest.length))?;
    fields.put_any("cost", shortest.cost.as_ref().map(Field::Count))?;
    fields.put_any("count", shortest.count.as_ref().map(Field::Count))?;
    fields.put_any("distinct", shortest.is_distinct.then_some(Field::Json(&Value::Bool(true))))?;
    let first_moves = shortest.first_moves.as_deref().map(Value::from);
    fields.put_any("first_moves", first_moves.as_ref().map(Field::Json))?;
    if let Some(route) = &shortest.moves {
        fields.put_any("skip", route.skip().map(Field::Count))?;
        fields.put("moves", Field::Moves(route))?;
    }
    fields.put_any("solutions", shortest.solutions.as_ref().map(Field::Solutions))
}

fn put_designed(designed: &Designed, fields: &mut Object<'_, impl Sink>) -> io::Result<()> {
    let Designed { par, solution, difficulty } = designed;
    fields.put("distance", Field::Number(*par))?;
    put_shortest(solution, fields)?;
    fields
        .put_any("distinct_solutions", difficulty.distinct_solutions.as_ref().map(Field::Count))?;
    fields.put_any("states", difficulty.states.map(Field::Number))?;
    fields.put_any("dead_ends", difficulty.dead_ends.map(Field::Number))?;
    let share = difficulty.dead_end_share().map(Value::from);
    fields.put_any("dead_end_share", share.as_ref().map(Field::Json))
}

fn put_marks(marks: &Marks, fields: &mut Object<'_, impl Sink>) -> io::Result<()> {
    fields.put("length", Field::Number(marks.length))?;
    fields.put_any("cost", marks.cost.map(Field::Number))?;
    fields.put_any("shortest", marks.shortest.map(Field::Number))?;
    fields.put_any("first_waste", marks.first_waste.map(Field::Number))?;
    fields.put_any("at", marks.at.map(Field::Number))?;
    let remaining = marks.remaining.as_ref().map(|remaining| match remaining {
        Remaining::Distance(distance) => Field::Count(distance),
        Remaining::DeadEnd => Field::Json(&Value::Null),
    });
    fields.put_any("remaining", remaining)
}

fn put_layers(layers: &Layers, fields: &mut Object<'_, impl Sink>) -> io::Result<()> {
    fields.put("states", Field::Number(layers.states))?;
    fields.put_any("dead_ends", layers.dead_ends.map(Field::Number))?;
    if layers.radius.is_some() || layers.dead_ends.is_some() {
        fields.put("radius", layers.radius.map_or(Field::Json(&Value::Null), Field::Number))?;
        fields.put("farthest", Field::Json(&json!(layers.farthest)))?;
    }
    fields.put("layers", Field::Layers(&layers.layers))
}

/// For `serde_json`, which takes the line as it stands. For another format, or to flatten a report
/// into a struct, go through [`serde_json::to_value`].
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut line = String::new();
        self.write_json(&mut line).map_err(S::Error::custom)?;
        RawValue::from_string(line).map_err(S::Error::custom)?.serialize(serializer)
    }
}
