//! `fewest solve`

use fewest::request::{Request, SolveRequest};

use super::printer::Printer;
use super::{page, puzzle, refuse_together};
use crate::arguments::{PuzzleArguments, Solve};
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::render::Form;

pub(crate) fn solve(arguments: &Solve, context: &Context) -> Result<Exit, Failure> {
    validate(arguments)?;
    let session = puzzle::open(&arguments.puzzle, context)?;
    let request = request(arguments);
    let printer = Printer::new(form(arguments), context);
    if let Some(path) = &arguments.input {
        return printer.each(&session, &request, path);
    }
    page::print_with_page(session.ask(&request, &context.limits)?, &arguments.pictures, printer)
}

fn validate(arguments: &Solve) -> Result<(), Failure> {
    if arguments.explain && !matches!(arguments.puzzle, PuzzleArguments::Hanoi(_)) {
        return Err(Failure::usage("--explain is only for hanoi"));
    }
    let skip = ("--skip", arguments.skip.is_some());
    let take = ("--take", arguments.take.is_some());
    let length_only = ("--length-only", arguments.length_only);
    let count = ("--count", arguments.count);
    let all = ("--all", arguments.all);
    let hint = ("--hint", arguments.hint);
    let show = ("--show", arguments.pictures.show);
    let html = ("--html", arguments.pictures.html.is_some());
    let explain = ("--explain", arguments.explain);
    let quick = ("--quick", arguments.quick);
    let json = ("--json", arguments.common.json);
    refuse_together(&[length_only], &[skip, take, all, show, html, explain])?;
    refuse_together(&[show, explain], &[json, show, count, all, hint])?;
    refuse_together(&[("--checkpoint", arguments.checkpoint.is_some())], &[quick])?;
    refuse_together(&[explain], &[skip, take])?;
    refuse_together(&[html], &[("--input", arguments.input.is_some())])?;
    refuse_together(&[skip, take, quick], &[count, all, hint])
}

fn request(arguments: &Solve) -> Request {
    let mut request = SolveRequest::default();
    request.length_only = arguments.length_only;
    request.count = arguments.count;
    request.all = arguments.all;
    request.hint = arguments.hint;
    request.quick = arguments.quick;
    request.skip = arguments.skip.clone();
    request.take = arguments.take.clone();
    request.checkpoint = arguments.checkpoint.clone();
    Request::Solve(request)
}

fn form(arguments: &Solve) -> Form {
    let only_headline =
        (arguments.count || arguments.hint) && !arguments.all && !arguments.common.json;
    if arguments.length_only {
        Form::Length
    } else if arguments.explain {
        Form::Outline
    } else if arguments.pictures.show {
        Form::Pictures { is_whole: arguments.take.is_some() }
    } else {
        Form::Moves { is_whole: arguments.take.is_some() || only_headline }
    }
}
