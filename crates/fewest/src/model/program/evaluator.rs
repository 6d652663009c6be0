//! The meaning of a program: a walk over its tree, on numbers.

use smallvec::SmallVec;

use super::Call;
use super::tree::{
    Array, Cells, Expression, Fold, Form, Items, Place, Range, Relation, Statement, Whole,
};
use crate::model::source::{Fault, Span};
use crate::model::{Operator, Origin, Variables};

/// Working out a file's constants ends after this many steps in all, which take under a second.
const MOST_STEPS: u64 = 100_000_000;

/// Why a run ends early.
enum Stop {
    Illegal(Origin),
    Fails(Box<Fault>),
}

type Run<T> = Result<T, Stop>;

/// Whether a loop has another round.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Continue,
    Break,
}

type Numbers = SmallVec<[i64; 16]>;

pub(crate) struct Evaluator<'a> {
    variables: &'a Variables,
    state: &'a mut [u64],
    locals: Numbers,
    scratch: Vec<i64>,
    /// Where the locals of the formula or procedure in hand begin.
    frame: usize,
    steps: u64,
    most_steps: u64,
    /// Those of all `while` loops.
    rounds: u64,
    most_rounds: u64,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fails(Box::new(fault))
    }
}

impl Flow {
    fn continue_if(goes_on: bool) -> Self {
        if goes_on { Self::Continue } else { Self::Break }
    }
}

impl Call {
    /// Makes `next` the result of the move, if it has this cost in `state`. Otherwise it gives the first
    /// requirement that is not met.
    pub(crate) fn evaluate(
        &self,
        variables: &Variables,
        cost: u64,
        state: &[u64],
        next: &mut [u64],
    ) -> Result<Option<Origin>, Fault> {
        next.copy_from_slice(state);
        let mut run = || {
            self.run(&mut Evaluator::new(variables, next, &self.arguments))?;
            let Some(amount) = self.program.varying_cost() else { return Ok(()) };
            match Evaluator::new(variables, &mut state.to_vec(), &self.arguments).value(amount)? {
                ..0 => Err(amount.negative_cost().into()),
                amount if amount as u64 == cost => Ok(()),
                _ => Err(Stop::Illegal(Origin::Cost)),
            }
        };
        match run() {
            Ok(()) => Ok(None),
            Err(Stop::Illegal(origin)) => Ok(Some(origin)),
            Err(Stop::Fails(fault)) => Err(*fault),
        }
    }

    /// The steps in this state. Other states may pass its condition, so a share of its size counts too.
    pub(crate) fn usual_steps(&self, variables: &Variables, state: &[u64]) -> u64 {
        let mut next = state.to_vec();
        let mut evaluator = Evaluator::new(variables, &mut next, &self.arguments);
        let _ = self.run(&mut evaluator);
        evaluator.steps + self.extent.size / 4
    }

    /// How many parts of its condition are false in this state. None if that raises an error.
    pub(crate) fn unmet_parts(&self, variables: &Variables, state: &[u64]) -> Option<u64> {
        let mut state = state.to_vec();
        let mut evaluator = Evaluator::new(variables, &mut state, &self.arguments);
        evaluator.unmet_parts(self.program.condition.as_ref()?).ok()
    }

    fn run(&self, evaluator: &mut Evaluator<'_>) -> Run<()> {
        evaluator.scratch = vec![0; self.extent.scratch];
        evaluator.most_rounds = self.extent.most_rounds();
        self.program.condition.iter().try_for_each(|condition| evaluator.require(condition))?;
        evaluator.block(&self.program.body).map(drop)
    }
}

impl<'a> Evaluator<'a> {
    /// It has no limit on its steps, because the [extent](super::Extent) of a move bounds them.
    fn new(variables: &'a Variables, state: &'a mut [u64], locals: &[i64]) -> Self {
        Self {
            variables,
            state,
            locals: locals.into(),
            scratch: Vec::new(),
            frame: 0,
            steps: 0,
            most_steps: u64::MAX,
            rounds: 0,
            most_rounds: 0,
        }
    }

    /// The value of an expression that does not read the state. `steps` counts those of a whole file.
    pub(crate) fn constant(
        expression: &Expression,
        locals: &[i64],
        steps: &mut u64,
    ) -> Result<i64, Fault> {
        Self::at_loading(locals, steps, expression.span, |evaluator| evaluator.value(expression))
    }

    /// One value of an array that does not read the state.
    pub(crate) fn constant_item(
        whole: &Whole,
        cell: usize,
        locals: &[i64],
        steps: &mut u64,
    ) -> Result<i64, Fault> {
        Self::at_loading(locals, steps, whole.span, |evaluator| evaluator.item(whole, cell))
    }

    fn at_loading(
        locals: &[i64],
        steps: &mut u64,
        span: Span,
        work: impl FnOnce(&mut Evaluator<'_>) -> Run<i64>,
    ) -> Result<i64, Fault> {
        let variables = Variables::none();
        let mut evaluator = Evaluator::new(&variables, &mut [], locals);
        (evaluator.steps, evaluator.most_steps) = (*steps, MOST_STEPS);
        let result = evaluator.step(span).and_then(|()| work(&mut evaluator));
        *steps = evaluator.steps;
        result.map_err(|stop| match stop {
            Stop::Fails(fault) => *fault,
            Stop::Illegal(_) => span.fault("this must be known when the file is loaded"),
        })
    }

    /// Only loops and calls can repeat work, so only they look at the limit.
    fn step(&mut self, span: Span) -> Run<()> {
        self.steps += 1;
        if self.steps > self.most_steps {
            return Err(span.fault("working out the constants takes more than the limit of 100 million steps; use smaller ranges").into());
        }
        Ok(())
    }

    /// The part of a conjunction that is false is the reason that a user is given.
    fn require(&mut self, condition: &Expression) -> Run<()> {
        match &condition.form {
            Form::List(Fold::All, parts) => parts.iter().try_for_each(|part| self.require(part)),
            Form::Over(Fold::All, ranges, body) => {
                self.each(ranges, |evaluator| evaluator.require(body))
            }
            _ if self.holds(condition)? => Ok(()),
            _ => Err(Stop::Illegal(Origin::Written(condition.span))),
        }
    }

    /// It adds up over a conjunction, and takes the least over a disjunction.
    fn unmet_parts(&mut self, condition: &Expression) -> Run<u64> {
        let mut counts = SmallVec::<[u64; 16]>::new();
        let mut count = |it: &mut Self, part| it.unmet_parts(part).map(|count| counts.push(count));
        let fold = match &condition.form {
            Form::List(fold, parts) => {
                parts.iter().try_for_each(|part| count(self, part)).map(|()| fold)?
            }
            Form::Over(fold, ranges, body) => {
                self.each(ranges, |evaluator| count(evaluator, body)).map(|()| fold)?
            }
            Form::Call(formula, arguments) => {
                return self.call(arguments, condition.span, |it| it.unmet_parts(&formula.body));
            }
            _ => return Ok((!self.holds(condition)?).into()),
        };
        let counts = counts.into_iter();
        Ok(if *fold == Fold::Any { counts.min().unwrap_or(1) } else { counts.sum() })
    }

    fn holds(&mut self, condition: &Expression) -> Run<bool> {
        Ok(self.value(condition)? != 0)
    }

    /// Most expressions are numbers or names, which need no call.
    #[inline(always)]
    fn value(&mut self, expression: &Expression) -> Run<i64> {
        self.steps += 1;
        match &expression.form {
            Form::Constant(value) => Ok(*value),
            Form::Local(index) => Ok(self.locals[self.frame + index]),
            _ => self.compound(expression),
        }
    }

    fn compound(&mut self, expression: &Expression) -> Run<i64> {
        Ok(match &expression.form {
            Form::Constant(_) | Form::Local(_) => self.value(expression)?,
            Form::Read(place) => self.cell(place).map(|cell| self.read(&place.array, cell))?,
            Form::Call(formula, arguments) => {
                self.call(arguments, expression.span, |evaluator| evaluator.value(&formula.body))?
            }
            Form::Arithmetic(first, rest) => {
                rest.iter().try_fold(self.value(first)?, |left, (operator, span, right)| {
                    checked(*operator, *span, left, self.value(right)?)
                })?
            }
            Form::Comparison(first, rest) => self.comparison(first, rest)?.into(),
            Form::Absolute(inner) => {
                let value = self.value(inner)?;
                value.max(checked(Operator::Subtract, expression.span, 0, value)?)
            }
            Form::Not(inner) => 1 - self.value(inner)?,
            Form::Choice(arms, otherwise) => {
                let chosen = self.select(arms)?.unwrap_or(otherwise);
                self.value(chosen)?
            }
            Form::First(ranges, values) => self.first(ranges, values)?,
            Form::List(fold, items) => {
                let decisive = *fold == Fold::Any;
                (any(items, |item| Ok(self.holds(item)? == decisive))? == decisive).into()
            }
            Form::Over(fold, ranges, body) => self.fold(*fold, ranges, body)?,
            Form::Extreme(operator, ranges, body) => {
                let best = self.extreme(*operator, ranges, body)?;
                best.ok_or_else(|| expression.no_values(*operator))?
            }
            Form::Among(value, items) => {
                let value = self.value(value)?;
                any(items, |item| Ok(self.value(item)? == value))?.into()
            }
            Form::Alike(sides) => {
                let differs = |cell| Ok(self.item(&sides[0], cell)? != self.item(&sides[1], cell)?);
                (!any(0..sides[0].len(), differs)?).into()
            }
        })
    }

    fn values(&mut self, expressions: &[Expression]) -> Run<Numbers> {
        let mut values = Numbers::new();
        for expression in expressions {
            values.push(self.value(expression)?);
        }
        Ok(values)
    }

    /// Runs `body` with the arguments as its only locals.
    fn call<T>(
        &mut self,
        arguments: &[Expression],
        span: Span,
        body: impl FnOnce(&mut Self) -> Run<T>,
    ) -> Run<T> {
        self.step(span)?;
        let arguments = self.values(arguments)?;
        let callers = std::mem::replace(&mut self.frame, self.locals.len());
        self.locals.extend_from_slice(&arguments);
        let result = body(self);
        self.locals.truncate(self.frame);
        self.frame = callers;
        result
    }

    fn comparison(&mut self, first: &Expression, rest: &[(Relation, Expression)]) -> Run<bool> {
        let mut left = self.value(first)?;
        for (relation, right) in rest {
            let right = self.value(right)?;
            let (one, other) = if relation.is_swapped { (right, left) } else { (left, right) };
            if (relation.operator.wrapping(one, other) != 0) == relation.is_negated {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    /// What follows the first condition that holds.
    fn select<'e, Arm>(&mut self, arms: &'e [(Expression, Arm)]) -> Run<Option<&'e Arm>> {
        for (condition, arm) in arms {
            if self.holds(condition)? {
                return Ok(Some(arm));
            }
        }
        Ok(None)
    }

    /// Runs a round for each combination of values that passes the filters, until one breaks off.
    fn walk(
        &mut self,
        ranges: &[Range],
        round: &mut dyn FnMut(&mut Self) -> Run<Flow>,
    ) -> Run<Flow> {
        let Some((range, inner)) = ranges.split_first() else { return round(self) };
        for value in self.value(&range.low)?..=self.value(&range.high)? {
            self.step(range.span())?;
            self.locals.push(value);
            let passes = range.filter.as_ref().map_or(Ok(true), |filter| self.holds(filter))?;
            let flow = if passes { self.walk(inner, round)? } else { Flow::Continue };
            self.locals.pop();
            if flow == Flow::Break {
                return Ok(flow);
            }
        }
        Ok(Flow::Continue)
    }

    fn each(&mut self, ranges: &[Range], mut round: impl FnMut(&mut Self) -> Run<()>) -> Run<()> {
        self.walk(ranges, &mut |evaluator| round(evaluator).map(|()| Flow::Continue)).map(drop)
    }

    fn first(&mut self, ranges: &[Range], [body, otherwise]: &[Expression; 2]) -> Run<i64> {
        let mut found = None;
        self.walk(ranges, &mut |evaluator| {
            found = Some(evaluator.value(body)?);
            Ok(Flow::Break)
        })?;
        found.map_or_else(|| self.value(otherwise), Ok)
    }

    fn fold(&mut self, fold: Fold, ranges: &[Range], body: &Expression) -> Run<i64> {
        if fold == Fold::Sum {
            let mut sum = 0;
            self.each(ranges, |evaluator| {
                checked(Operator::Add, body.span, sum, evaluator.value(body)?).map(|it| sum = it)
            })?;
            return Ok(sum);
        }
        let decisive = fold == Fold::Any;
        let flow =
            self.walk(ranges, &mut |it| Ok(Flow::continue_if(it.holds(body)? != decisive)))?;
        Ok(((flow == Flow::Break) == decisive).into())
    }

    fn extreme(
        &mut self,
        operator: Operator,
        ranges: &[Range],
        body: &Expression,
    ) -> Run<Option<i64>> {
        let mut best = None;
        self.each(ranges, |evaluator| {
            let value = evaluator.value(body)?;
            best = Some(operator.wrapping(best.unwrap_or(value), value));
            Ok(())
        })?;
        Ok(best)
    }

    /// The number of a place among the cells of its array.
    fn cell(&mut self, place: &Place) -> Run<usize> {
        let mut cell = 0;
        for (position, domain) in place.array.indexes.iter().enumerate() {
            let stored = domain.stored(self.value(&place.indexes[position])?);
            cell = cell * domain.size() + stored.ok_or_else(|| place.out_of_range(position))?;
        }
        Ok(cell as usize)
    }

    fn read(&self, array: &Array, cell: usize) -> i64 {
        match &array.cells {
            Cells::Constants(values) | Cells::Traced { values, .. } => values[cell],
            Cells::Variables(first) => self.variables.value(first + cell, self.state),
            Cells::Scratch(first) => self.scratch[first + cell],
        }
    }

    fn item(&mut self, whole: &Whole, cell: usize) -> Run<i64> {
        self.steps += 1;
        match &whole.items {
            Items::Written(items) => self.value(&items[cell]),
            Items::Named(array) => Ok(self.read(array, cell)),
        }
    }

    fn write(&mut self, array: &Array, cell: usize, value: i64) -> Run<()> {
        match array.cells {
            Cells::Variables(first) => {
                let variable = first + cell;
                let stored = self.variables.domain(variable).stored(value);
                let stored = stored.ok_or(Stop::Illegal(Origin::Range(variable)))?;
                self.variables.field(variable).set(self.state, stored);
            }
            Cells::Scratch(first) => self.scratch[first + cell] = value,
            Cells::Constants(_) | Cells::Traced { .. } => {}
        }
        Ok(())
    }

    fn block(&mut self, block: &[Statement]) -> Run<Flow> {
        let locals = self.locals.len();
        let has_broken = any(block, |statement| Ok(self.statement(statement)? == Flow::Break))?;
        self.locals.truncate(locals);
        Ok(Flow::continue_if(!has_broken))
    }

    fn statement(&mut self, statement: &Statement) -> Run<Flow> {
        match statement {
            Statement::Assign(place, operator, value) => {
                let (cell, mut value) = (self.cell(place)?, self.value(value)?);
                if let Some((operator, span)) = *operator {
                    value = checked(operator, span, self.read(&place.array, cell), value)?;
                }
                self.write(&place.array, cell, value)?;
            }
            Statement::Simultaneous(places, values) => {
                let (cells, values) = (self.cells(places)?, self.values(values)?);
                self.write_all(places, &cells, &values)?;
            }
            Statement::Cycle(places) => {
                let cells = self.cells(places)?;
                let read = |(place, &cell): (&Place, _)| self.read(&place.array, cell);
                let mut values: Numbers = places.iter().zip(&cells).map(read).collect();
                values.rotate_right(1);
                self.write_all(places, &cells, &values)?;
            }
            Statement::Fill(array, whole) => {
                let values = (0..whole.len()).map(|cell| self.item(whole, cell));
                for (cell, &value) in
                    (0..array.len()).zip(values.collect::<Run<Numbers>>()?.iter().cycle())
                {
                    self.write(array, cell, value)?;
                }
            }
            Statement::Let(value) => self.value(value).map(|value| self.locals.push(value))?,
            Statement::Call(procedure, arguments, span) => {
                self.call(arguments, *span, |evaluator| evaluator.block(&procedure.body))?;
            }
            Statement::For(ranges, body) => _ = self.walk(ranges, &mut |it| it.block(body))?,
            Statement::If(arms, otherwise) => {
                let chosen = self.select(arms)?.unwrap_or(otherwise);
                return self.block(chosen);
            }
            Statement::While(condition, body) => self.repeat_while(condition, body)?,
            Statement::Break => return Ok(Flow::Break),
            Statement::When(condition) => self.require(condition)?,
            Statement::Assert(condition, _) if self.holds(condition)? => {}
            Statement::Assert(condition, message) => {
                return Err(condition.span.fault(message).into());
            }
        }
        Ok(Flow::Continue)
    }

    fn repeat_while(&mut self, condition: &Expression, body: &[Statement]) -> Run<()> {
        while self.holds(condition)? {
            self.rounds += 1;
            if self.rounds > self.most_rounds {
                let rounds = self.most_rounds;
                return Err(condition
                    .span
                    .fault(format!(
                        "this loop has not ended within the limit of {rounds} rounds for one move"
                    ))
                    .into());
            }
            if self.block(body)? == Flow::Break {
                break;
            }
        }
        Ok(())
    }

    fn cells(&mut self, places: &[Place]) -> Run<SmallVec<[usize; 4]>> {
        places.iter().map(|place| self.cell(place)).collect()
    }

    fn write_all(&mut self, places: &[Place], cells: &[usize], values: &[i64]) -> Run<()> {
        let mut writes = places.iter().zip(cells).zip(values);
        writes.try_for_each(|((place, &cell), &value)| self.write(&place.array, cell, value))
    }
}

/// Whether some item passes a test. It stops at the first that does.
fn any<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Run<bool>) -> Run<bool> {
    for item in items {
        if test(item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

#[inline]
fn checked(operator: Operator, span: Span, left: i64, right: i64) -> Run<i64> {
    if right == 0 && operator.divides() {
        return Err(span.fault(Operator::DIVISION_BY_ZERO).into());
    }
    let exact = operator.exact(left.into(), right.into());
    exact.try_into().map_err(|_| span.fault(Operator::OVERFLOW).into())
}
