//! `fewest census`

use fewest::request::{CensusRequest, Request};

use super::printer::Printer;
use super::{puzzle, refuse_together};
use crate::arguments::Census;
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::{Form, census_page};

pub(crate) fn census(arguments: &Census, context: &Context) -> Result<Exit, Failure> {
    let has_bars = arguments.pictures.show;
    refuse_together(&[("--show", has_bars)], &[("--json", arguments.common.json)])?;
    let session = puzzle::open(&arguments.puzzle, context)?;
    let request = Request::Census(CensusRequest::default());
    let reports = Vec::from_iter(session.ask(&request, &context.limits)?);
    let mut page = Ok(());
    if let (Some(path), [report]) = (&arguments.pictures.html, &reports[..]) {
        page = census_page(path, report);
    }
    let exit = Printer::new(Form::Census { has_bars }, context).all(reports)?;
    page.map(|()| exit)
}
