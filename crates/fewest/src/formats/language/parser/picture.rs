//! Parses a picture. Its words are not keywords, so a file may still use them as names.

use unicode_width::UnicodeWidthStr;

use super::{Parsed, Parser};
use crate::formats::language::file::{Saying, Script, Shape, Stroke, Wording};
use crate::formats::language::lexer::Kind;
use crate::input::text::quoted;
use crate::model::program::Expression;
use crate::model::source::{Span, suggestion};
use crate::picture::{Colour, Figure, WIDEST_LABEL};

const FIGURES: [(&str, Figure); 10] = [
    ("cell", Figure::Cell),
    ("wall", Figure::Wall),
    ("hole", Figure::Hole),
    ("target", Figure::Target),
    ("tube", Figure::Tube),
    ("text", Figure::Text),
    ("block", Figure::Block),
    ("disc", Figure::Disc),
    ("diamond", Figure::Diamond),
    ("arrow", Figure::Arrow),
];
const DETAILS: [&str; 7] = ["size", "centred", "centered", "colour", "color", "label", "symbol"];
const LONGEST_SAYING: usize = 200;

/// Refuses a text that cannot serve as a colour, or as a label.
type TextCheck = fn(&str, Span) -> Parsed<()>;

impl Parser<'_> {
    /// What follows the word `picture`.
    pub(super) fn picture(&mut self) -> Parsed<()> {
        if self.file.picture.is_some() {
            return Err(self.last.fault("there is already a picture; join the two"));
        }
        self.expect("{")?;
        let script = if self.skips_picture {
            self.skip_block().map(|()| Script::default())
        } else {
            self.script()
        };
        self.file.picture = Some(script?);
        Ok(())
    }

    /// Passes over the rest of a block.
    pub(super) fn skip_block(&mut self) -> Parsed<()> {
        let mut depth = 1;
        while depth > 0 {
            if self.peek().kind == Kind::End {
                return Err(self.expected("`}`", &[]));
            }
            match self.advance().text {
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn script(&mut self) -> Parsed<Script> {
        let mut script = Script::default();
        loop {
            if script.title.is_none() && self.take("title") {
                script.title = Some(self.text()?.text.to_owned());
            } else if script.goal.is_none() && self.take("goal") {
                script.goal = Some(self.text()?.text.to_owned());
            } else if self.take("note") {
                script.notes.push(self.text()?.text.to_owned());
            } else if self.take("say") {
                self.nested(|parser| parser.saying(&mut script))?;
            } else if !self.take(";") {
                return Ok(Script { strokes: self.rest_of_block(Self::stroke)?, ..script });
            }
        }
    }

    /// `say MOVE(NAMES) "TEMPLATE"` and perhaps `{ SHAPES }`, where the names stand for the move's parameters.
    fn saying(&mut self, script: &mut Script) -> Parsed<()> {
        let name = self.name()?;
        let moves = &self.file.moves;
        let Some(declared) = moves.iter().find(|declared| declared.name == name.text) else {
            let advice = suggestion(name.text, moves.iter().map(|declared| &*declared.name));
            return Err(name
                .span
                .fault(format!("no move `{}` is declared above{advice}", name.text)));
        };
        let types = Vec::from_iter(declared.parameters.iter().map(|range| range.low.of.clone()));
        let names = if self.take("(") { self.list(")", Self::name)? } else { Vec::new() };
        if names.len() != types.len() {
            let message = format!("name each parameter of this move; it has {}", types.len());
            return Err(name.span.to(self.last).fault(message));
        }
        names.into_iter().zip(types).try_for_each(|(name, of)| self.declare_local(name, of, 0))?;
        let template = self.template()?;
        if template.span.end - template.span.start > LONGEST_SAYING {
            return Err(template.span.fault(format!("this is over {LONGEST_SAYING} bytes long")));
        }
        self.is_in_cue = true;
        let cue = if self.take("{") { self.rest_of_block(Self::stroke)? } else { Vec::new() };
        self.is_in_cue = false;
        let saying = Saying { words: template, span: name.span, cue };
        match script.sayings.insert(name.text.to_owned(), saying) {
            Some(_) => Err(name.span.fault("the picture already says this move")),
            None => Ok(()),
        }
    }

    fn stroke(&mut self) -> Parsed<Stroke> {
        if self.take("if") {
            self.branches(Self::stroke).map(|(arms, otherwise)| Stroke::If(arms, otherwise))
        } else if self.take("for") {
            self.nested(|parser| {
                Ok(Stroke::For(parser.loop_ranges()?, parser.braced(Self::stroke)?))
            })
        } else if self.take("let") {
            self.local_value().map(Stroke::Let)
        } else if matches!(self.peek().text, "title" | "goal" | "say") {
            Err(self.peek().span.fault("this belongs at the top of the picture, and only once"))
        } else if self.peek().text == "note" {
            Err(self.peek().span.fault("this belongs at the top of the picture"))
        } else {
            Ok(Stroke::Draw(Box::new(self.shape()?)))
        }
    }

    fn shape(&mut self) -> Parsed<Shape> {
        let Some((_, figure)) = FIGURES.into_iter().find(|(name, _)| self.take(name)) else {
            let names = FIGURES.map(|(name, _)| name);
            let what = format!("`for`, `if`, `let`, `}}` or a shape ({})", names.join(", "));
            return Err(self.expected(&what, &[&names[..], &DETAILS].concat()));
        };
        let start = self.last;
        if figure == Figure::Arrow && !self.is_in_cue {
            return Err(start.fault("an arrow marks a move, so put it in braces after a `say`"));
        }
        self.expect("at")?;
        let place = self.number_pair()?;
        let mut shape = Shape {
            figure,
            span: start,
            place,
            size: None,
            is_centred: false,
            end: None,
            bend: None,
            colour: None,
            label: None,
            symbol: None,
        };
        if figure == Figure::Arrow {
            self.expect("to")?;
            shape.end = Some(self.number_pair()?);
        }
        let details = if figure == Figure::Arrow { &["size", "bend"][..] } else { &DETAILS };
        while details.contains(&self.peek().text) {
            self.detail(&mut shape)?;
        }
        Ok(Shape { span: start.to(self.last), ..shape })
    }

    fn detail(&mut self, shape: &mut Shape) -> Parsed<()> {
        let word = self.advance();
        let is_repeated = match word.text {
            "size" => shape.size.replace(self.number_pair()?).is_some(),
            "bend" => shape.bend.replace(self.typed(Self::expression, &None)?).is_some(),
            "colour" | "color" => shape.colour.replace(self.wording(check_colour)?).is_some(),
            "label" => shape.label.replace(self.wording(check_label)?).is_some(),
            "symbol" => shape.symbol.replace(self.wording(check_label)?).is_some(),
            _ => std::mem::replace(&mut shape.is_centred, true),
        };
        if is_repeated { Err(word.span.fault("this shape already has one")) } else { Ok(()) }
    }

    fn number_pair(&mut self) -> Parsed<[Expression; 2]> {
        let first = self.typed(Self::expression, &None)?;
        self.expect(",")?;
        Ok([first, self.typed(Self::expression, &None)?])
    }

    fn wording(&mut self, check: TextCheck) -> Parsed<Wording> {
        if self.peek().kind == Kind::Text {
            let written = self.text()?;
            check(written.text, written.span)?;
            return Ok(Wording::Fixed(written.text.into()));
        }
        if self.take("if") {
            return self.nested(|parser| {
                let condition = parser.condition()?;
                parser.expect("then")?;
                let yes = parser.wording(check)?;
                parser.expect("else")?;
                Ok(Wording::Choice(condition, Box::new([yes, parser.wording(check)?])))
            });
        }
        let first = self.peek();
        let value = self.expression().map_err(|fault| match Colour::read(first.text) {
            Some(_) if fault.span == first.span => {
                first.span.fault(format!("write a colour in quotes: \"{}\"", first.text))
            }
            _ => fault,
        })?;
        if !self.take("from") {
            return Ok(Wording::Value(value, None));
        }
        let written = self.text()?;
        let words = Vec::from_iter(written.text.split_whitespace().map(str::to_owned));
        if words.is_empty() {
            return Err(written.span.fault("give a word for each value, with spaces between"));
        }
        words.iter().try_for_each(|word| check(word, written.span))?;
        Ok(Wording::Value(value, Some(words.into())))
    }
}

fn check_colour(text: &str, span: Span) -> Parsed<()> {
    if Colour::read(text).is_some() {
        return Ok(());
    }
    let mut advice = suggestion(text, Colour::names());
    if advice.is_empty() {
        advice = format!(
            "; write #rrggbb, a name from CSS, or one of {}",
            Vec::from_iter(Colour::names()).join(", ")
        );
    }
    Err(span.fault(format!("{} is not a colour{advice}", quoted(text))))
}

fn check_label(text: &str, span: Span) -> Parsed<()> {
    if text.width() > WIDEST_LABEL || text.contains(char::is_control) {
        return Err(span.fault(format!("a label is one line of at most {WIDEST_LABEL} characters")));
    }
    Ok(())
}
