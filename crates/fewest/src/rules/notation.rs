//! States and moves of a loaded puzzle as text.

use super::model::Domain;
use super::source::{Span, suggestion};
use super::twisty::ScrambleFile;
use super::{RuleMove, Rules, Values};
use crate::input::text::{
    flat_items, is_list_mark, is_title, list_items, move_lines, plain, quoted, whole_number,
    without_step_number,
};
use crate::input::{Arrival, LinePerStart, StartReader};
use crate::{Error, Notation};

impl Rules {
    pub(super) fn read_values(
        &self,
        text: &str,
        allows_any: bool,
    ) -> Result<Vec<Option<u64>>, Error> {
        // A PSVN value may hold any character, so the text as it stands comes first.
        self.read_items(text.split_whitespace().collect(), allows_any)
            .or_else(|_| self.read_items(flat_items(&plain(text)), allows_any))
    }

    fn read_items(&self, items: Vec<&str>, allows_any: bool) -> Result<Vec<Option<u64>>, Error> {
        let list = &self.model.variables.list;
        if items.len() != list.len() {
            return Err(Error::input(format!(
                "expected {} values, one for each variable in order, but found {}",
                list.len(),
                items.len()
            )));
        }
        let read = |(item, variable): (&str, &super::model::Variable)| match read_value(
            item,
            &variable.domain,
        ) {
            None if !allows_any || !["?", "-"].contains(&item) => {
                let advice = suggestion(
                    item,
                    variable.domain.names.iter().flat_map(|names| names.iter()).map(String::as_str),
                );
                Err(Error::input(format!(
                    "{} is {}, which is not in {}{advice}",
                    variable.name,
                    quoted(item),
                    variable.domain.description()
                )))
            }
            stored => Ok(stored),
        };
        items.into_iter().zip(list).map(read).collect()
    }

    fn read_move(&self, token: &str) -> Option<RuleMove> {
        let find = |label: &str| {
            self.labels
                .get(&if self.ignores_case { label.to_lowercase() } else { label.to_owned() })
                .copied()
        };
        let numbered = || {
            let (label, choice) = token.rsplit_once('#')?;
            Some(RuleMove {
                label: find(label)?,
                choice: choice.parse().ok().filter(|&choice| choice > 0)?,
            })
        };
        find(token).map(|label| RuleMove { label, choice: 0 }).or_else(numbered)
    }
}

fn read_value(item: &str, domain: &Domain) -> Option<u64> {
    let Some(names) = &domain.names else {
        let (sign, digits) = item.strip_prefix('-').map_or((1, item), |digits| (-1, digits));
        return domain.stored((sign * i128::from(whole_number(digits)?)).try_into().ok()?);
    };
    let place = names
        .iter()
        .position(|name| name == item)
        .or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(item)));
    place.map(|place| place as u64)
}

/// Cuts a line into moves. Within round brackets, commas and spaces do not cut.
fn move_tokens(line: &str) -> Vec<String> {
    let (mut tokens, mut is_inside) = (vec![String::new()], false);
    for mark in line.chars() {
        is_inside = mark == '(' || (is_inside && mark != ')');
        match tokens.last_mut() {
            _ if is_inside && mark.is_whitespace() => {}
            Some(token) if is_inside || mark == ')' || !is_list_mark(mark) => token.push(mark),
            _ => tokens.push(String::new()),
        }
    }
    tokens.retain(|token| !token.is_empty());
    tokens
}

impl Notation for Rules {
    fn read_state(&self, text: &str) -> Result<Values, Error> {
        if let Some(twisty) = &self.twisty {
            return twisty.read_state(self, text);
        }
        let stored = self.read_values(text, false)?.into_iter().flatten();
        let state = Values(self.model.variables.pack(stored));
        match self.model.broken_invariant(&state.0)? {
            Some(invariant) => Err(self.model.source.error(
                Span { start: invariant.label, end: invariant.label }
                    .fault("the state does not meet this condition"),
            )),
            None => Ok(state),
        }
    }

    fn write_state(&self, state: &Values, out: &mut String) {
        self.model.variables.write(&self.fitted(state), out);
    }

    fn read_moves(&self, text: &str) -> Result<Vec<RuleMove>, Error> {
        if let Some(twisty) = &self.twisty {
            let labels = twisty.read_turns(text)?.into_iter();
            return Ok(labels.map(|label| RuleMove { label, choice: 0 }).collect());
        }
        let mut moves = Vec::new();
        // `solve` prints the state after each move.
        for line in move_lines(text).map(|line| line.split(" -> ").next().unwrap_or(line)) {
            if let Some(exact) = line
                .split_whitespace()
                .map(|token| self.read_move(token))
                .collect::<Option<Vec<_>>>()
            {
                moves.extend(exact);
                continue;
            }
            for token in move_tokens(without_step_number(&plain(line))) {
                let Some(step) = self.read_move(&token) else {
                    let advice = suggestion(&token, self.model.labels.iter().map(String::as_str));
                    return Err(Error::input(format!(
                        "move {}: this puzzle has no move {}{advice}",
                        moves.len() + 1,
                        quoted(&token)
                    )));
                };
                moves.push(step);
            }
        }
        Ok(moves)
    }

    fn write_move(&self, step: &RuleMove, out: &mut String) {
        out.push_str(self.model.labels.get(step.label).map_or("?", String::as_str));
        if step.choice > 0 {
            out.push_str(&format!("#{}", step.choice));
        }
    }

    fn start_reader(&self, _arrival: Arrival) -> Box<dyn StartReader<Values> + Send + '_> {
        if let Some(twisty) = &self.twisty {
            return Box::new(ScrambleFile::new(self, twisty));
        }
        // Values may be words, so a title must also hold none of them.
        Box::new(LinePerStart::new(self, |rules, line| {
            let named = rules
                .model
                .variables
                .list
                .iter()
                .filter(|variable| variable.domain.names.is_some());
            is_title(line)
                && !named.into_iter().any(|variable| {
                    list_items(line)
                        .take(64)
                        .any(|item| read_value(item, &variable.domain).is_some())
                })
        }))
    }
}
