//! `fewest design`

use fewest::request::{PackPage, Request};
use fewest::rules;

use super::generate::{pack_writer, with_seed};
use super::printer::Printer;
use super::puzzle;
use crate::arguments::Design;
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::files;
use crate::render::Form;

pub(crate) fn design(arguments: &Design, context: &Context) -> Result<Exit, Failure> {
    let session = puzzle::open(&arguments.puzzle, context)?;
    let write = arguments.pack.then(|| pack_writer(&session, context)).transpose()?;
    with_seed(arguments.seed, context, |seed| {
        let mut wanted = rules::Design::new(arguments.number, seed);
        wanted.distance = arguments.distance;
        wanted.unique = arguments.unique;
        wanted.measure = context.json || arguments.html.is_some();
        let reports = session.ask(&Request::Design(wanted), &context.limits)?;
        let printer = Printer::new(Form::Starts, context).packing(write).outlasting_interrupt();
        let Some(path) = &arguments.html else { return printer.all(reports) };
        // The failure of either the page or the printing does not lose the other.
        let mut page = PackPage::default();
        let mut reports = reports.inspect(|report| page.add(report));
        let printed = printer.all(&mut reports);
        reports.for_each(drop);
        page.finish()?.map_or(Ok(()), |page| files::write_whole(path, &page))?;
        printed
    })
}
