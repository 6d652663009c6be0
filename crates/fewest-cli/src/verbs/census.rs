//! `fewest census`

use fewest::request::{CensusRequest, Request, Status};

use super::printer::Printer;
use super::{dot, page, puzzle, refuse_together};
use crate::arguments::Census;
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::Form;

pub(crate) fn census(arguments: &Census, context: &Context) -> Result<Exit, Failure> {
    let has_bars = arguments.pictures.show;
    refuse_together(&[("--show", has_bars)], &[("--json", arguments.common.json)])?;
    let session = puzzle::open(&arguments.puzzle, context)?;
    let mut request = CensusRequest::default();
    request.to_goal = arguments.to_goal;
    request.states = arguments.states;
    request.dot = arguments.dot.is_some();
    let reports = session.ask(&Request::Census(request), &context.limits)?;
    // The states are printed as they come. Only the last report, the census itself, is kept.
    let mut printer = Printer::new(Form::Census { has_bars }, context);
    let mut reports = reports.peekable();
    let states = std::iter::from_fn(|| reports.next_if(|report| report.status == Status::Listed));
    printer.begin_with(states)?;
    let census = Vec::from_iter(reports.filter(|report| report.status != Status::Listed));
    let written = dot::write(arguments, census.last(), context);
    let exit = page::print_with_page(census.into_iter(), &arguments.pictures, printer)?;
    written.map(|()| exit)
}
