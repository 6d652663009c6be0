//! Parses the `design` declaration, and works it out for the level in hand. Its words are not keywords.

use super::{Parsed, Parser};
use crate::formats::language::lexer::Token;
use crate::formats::level::{CellForm, Declared, Editing, Kind, MemberId, Symbols};
use crate::model::source::suggestion;

const LINES: [&str; 5] = ["fixed", "empty", "vary", "rigid", "require"];

impl Parser<'_> {
    /// What follows the word `design`.
    pub(super) fn design(&mut self) -> Parsed<()> {
        if self.file.editing.is_some() {
            return Err(self.last.fault("there is already a `design`; join the two"));
        }
        self.cell_form()?;
        self.expect("{")?;
        // The rules do not depend on what it reads.
        let reads = self.levels.reads.all;
        let mut editing = Editing::default();
        if self.skips_design {
            self.skip_block()?;
        }
        while !self.skips_design && !self.take("}") {
            self.nested(|parser| parser.design_line(&mut editing))?;
            self.take(";");
        }
        self.levels.reads.all = reads;
        self.file.editing = Some(editing);
        Ok(())
    }

    fn design_line(&mut self, editing: &mut Editing) -> Parsed<()> {
        if !LINES.contains(&self.peek().text) {
            return Err(
                self.expected("`fixed`, `empty`, `vary`, `rigid`, `require` or `}`", &LINES)
            );
        }
        let word = self.advance();
        match word.text {
            "fixed" => self.fixed_cells(editing)?,
            "empty" if editing.empty.is_some() => {
                return Err(word.span.fault("there is already an `empty`"));
            }
            "empty" => editing.empty = Some(self.member(word)?),
            "vary" => editing.varied.get_or_insert_default().extend(self.members(word)?),
            "rigid" => editing.rigid.get_or_insert_default().extend(self.members(word)?),
            _ => {
                let condition = self.condition()?;
                *editing.meets_requirements.get_or_insert(true) &=
                    self.constant(&condition, &[])? != 0;
            }
        }
        Ok(())
    }

    /// `LEVEL[INDEXES] if CONDITION`, or `nothing`.
    fn fixed_cells(&mut self, editing: &mut Editing) -> Parsed<()> {
        let own = self.file.level.as_ref().map(|declared| &declared.own);
        let (cells, sizes) =
            own.map(|own| (own.cells.len(), own.shape.sizes.clone())).unwrap_or_default();
        let fixed = editing.fixed.get_or_insert_with(|| vec![false; cells]);
        if self.take_undeclared("nothing")? {
            return Ok(());
        }
        self.indexed_level()?;
        self.expect("if")?;
        let condition = self.condition()?;
        for (cell, is_fixed) in fixed.iter_mut().enumerate() {
            let indexes = match sizes[..] {
                [_, width] => vec![(cell / width + 1) as i64, (cell % width + 1) as i64],
                _ => vec![(cell + 1) as i64],
            };
            *is_fixed |= self.constant(&condition, &indexes)? != 0;
        }
        Ok(())
    }

    /// Members with commas between them, or `nothing`.
    fn members(&mut self, word: Token<'_>) -> Parsed<Vec<MemberId>> {
        if self.take_undeclared("nothing")? {
            return Ok(Vec::new());
        }
        let mut members = vec![self.member(word)?];
        while self.take(",") {
            members.push(self.member(word)?);
        }
        Ok(members)
    }

    /// One that suits the line which begins with `word`.
    fn member(&mut self, word: Token<'_>) -> Parsed<MemberId> {
        let first = self.peek().span;
        let (id, is_part) = if self.cell_form()?.alphabet.members().is_empty() {
            (self.cell_number()?, false)
        } else {
            self.named_member()?
        };
        match word.text {
            "empty" if is_part => Err(first.fault("`empty` needs one value, and this is a part")),
            "rigid" if !is_part => {
                Err(first
                    .fault("`rigid` needs a part of the level's set, such as `car: \"A\"..\"Z\"`"))
            }
            _ => Ok(id),
        }
    }

    fn cell_number(&mut self) -> Parsed<i64> {
        let expression = self.typed(Self::expression, &None)?;
        let number = self.constant(&expression, &[])?;
        if !self.cell_form()?.alphabet.has(&number.to_string()) {
            return Err(expression.span.fault(format!("no cell of the level can hold {number}")));
        }
        Ok(number)
    }

    /// Also whether it is a part.
    fn named_member(&mut self) -> Parsed<(MemberId, bool)> {
        let name = self.name()?;
        let members = self.cell_form()?.alphabet.members();
        let index =
            members.iter().position(|member| member.name == name.text).ok_or_else(|| {
                let advice =
                    suggestion(name.text, members.iter().map(|member| member.name.as_str()));
                name.span.fault(format!("the level's set has no `{}`{advice}", name.text))
            })?;
        Ok((index as MemberId, !matches!(members[index].symbols, Symbols::Value(_))))
    }

    fn cell_form(&self) -> Parsed<&CellForm> {
        match &self.file.level {
            Some(Declared { kind: Kind::Cells { form, .. }, .. }) => Ok(form),
            _ => {
                Err(self.last.fault("`design` needs a grid or a list that `level` declares above"))
            }
        }
    }
}
