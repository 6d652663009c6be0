//! `fewest census`

use fewest::request::{CensusRequest, Request};

use super::printer::Printer;
use super::{page, puzzle, refuse_together};
use crate::arguments::Census;
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::Form;

pub(crate) fn census(arguments: &Census, context: &Context) -> Result<Exit, Failure> {
    let has_bars = arguments.pictures.show;
    refuse_together(&[("--show", has_bars)], &[("--json", arguments.common.json)])?;
    page::validate(&arguments.pictures, &arguments.puzzle)?;
    let session = puzzle::open(&arguments.puzzle, context)?;
    let request = Request::Census(CensusRequest::default());
    let printer = Printer::new(Form::Census { has_bars }, context);
    page::print_with_page(session.ask(&request, &context.limits)?, &arguments.pictures, printer)
}
