//! Parses `written LEVEL[INDEXES] = CELL`, and finds the variables that it shows.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Parsed, Parser};
use crate::formats::language::file::WrittenLevel;
use crate::model::program::{Array, Cells, Expression, Form, Formula, Items, STATE};

impl Parser<'_> {
    /// After `written` at the beginning of a declaration.
    pub(super) fn written_level(&mut self) -> Parsed<()> {
        let start = self.last;
        if self.file.written_level.is_some() {
            return Err(start.fault("the file already says how a state is written as a level"));
        }
        let level = self.indexed_level()?;
        let span = start.to(self.last);
        self.expect("=")?;
        let cell = self.typed(Self::expression, &level.of)?;
        let mut reader = Reader::default();
        reader.visit(&cell);
        self.file.written_level = Some(WrittenLevel { cell, span, shown: reader.arrays });
        Ok(())
    }

    /// `LEVEL[INDEXES]`, whose indexes become locals.
    pub(super) fn indexed_level(&mut self) -> Parsed<Arc<Array>> {
        let start = self.last;
        let level = self.array_named(self.peek().text).filter(|array| self.is_level(array));
        let level = level.ok_or_else(|| {
            self.expected("the name of a grid or a list that `level` declares above", &[])
        })?;
        self.advance();
        self.expect("[")?;
        let names = self.list("]", Self::name)?;
        if names.len() != level.indexes.len() {
            let (span, count) = (start.to(self.last), level.indexes.len());
            return Err(span.fault(format!("name each index of `{}`; it has {count}", level.name)));
        }
        names.into_iter().try_for_each(|name| self.declare_local(name, None, 0))?;
        Ok(level)
    }
}

/// Collects the arrays of variables that an expression reads, through formulas too.
#[derive(Default)]
struct Reader {
    arrays: HashSet<usize>,
    formulas: HashSet<*const Formula>,
}

impl Reader {
    fn visit(&mut self, expression: &Expression) {
        if expression.inputs & STATE == 0 {
            return;
        }
        match &expression.form {
            Form::Read(place) => self.add(&place.array),
            Form::Call(formula, _) if self.formulas.insert(Arc::as_ptr(formula)) => {
                self.visit(&formula.body);
            }
            Form::Alike(sides) => {
                for side in sides.iter() {
                    if let Items::Named(array) = &side.items {
                        self.add(array);
                    }
                }
            }
            _ => {}
        }
        expression.form.visit_parts(&mut |part| self.visit(part));
    }

    fn add(&mut self, array: &Array) {
        if let Cells::Variables(first) = array.cells {
            self.arrays.insert(first);
        }
    }
}
