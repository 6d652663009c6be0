//! `fewest solve`

use fewest::request::{Request, SolveOptions};

use super::printer::Printer;
use super::{page, puzzle, refuse_together, require_input};
use crate::arguments::Solve;
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::Form;

pub(crate) fn solve(arguments: &Solve, context: &Context) -> Result<Exit, Failure> {
    require_one_form(arguments)?;
    require_input(&arguments.reading, arguments.input.is_some())?;
    let request = Request::Solve(options(arguments).try_into()?);
    let session = puzzle::open(&arguments.puzzle, context)?;
    let printer = Printer::new(form(arguments), context);
    if let Some(path) = &arguments.input {
        return printer.each(&session, &request, path, &arguments.reading);
    }
    page::print_with_page(session.ask(&request, &context.limits)?, &arguments.pictures, printer)
}

/// Refuses ways to print that do not suit each other or the question.
fn require_one_form(arguments: &Solve) -> Result<(), Failure> {
    let length_only = ("--length-only", arguments.length_only);
    let count = ("--count", arguments.count);
    let all = ("--all", arguments.all);
    let hint = ("--hint", arguments.hint);
    let show = ("--show", arguments.pictures.show);
    let html = ("--html", arguments.pictures.html.is_some());
    let explain = ("--explain", arguments.explain);
    let json = ("--json", arguments.common.json);
    refuse_together(&[length_only], &[show, html])?;
    refuse_together(&[show], &[json, explain, count, all, hint])?;
    refuse_together(&[html], &[("--input", arguments.input.is_some())])
}

fn options(arguments: &Solve) -> SolveOptions {
    let mut options = SolveOptions::default();
    options.after = arguments.after.clone();
    options.length_only = arguments.length_only;
    options.count = arguments.count;
    options.distinct = arguments.distinct;
    options.all = arguments.all;
    options.hint = arguments.hint;
    options.quick = arguments.quick;
    options.explain = arguments.explain;
    options.skip = arguments.skip.clone();
    options.take = arguments.take.clone();
    options.checkpoint = arguments.checkpoint.clone();
    options
}

fn form(arguments: &Solve) -> Form {
    let only_headline =
        (arguments.count || arguments.hint) && !arguments.all && !arguments.common.json;
    if arguments.length_only {
        Form::Length
    } else if arguments.explain {
        Form::Explanation
    } else if arguments.pictures.show {
        Form::Pictures { is_whole: arguments.take.is_some() }
    } else if only_headline {
        // A hint that went on to print the solution would be no hint.
        Form::Summary
    } else {
        Form::Moves { is_whole: arguments.take.is_some() }
    }
}
