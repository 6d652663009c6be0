//! `fewest tables`

use fewest::tiles::Shape;
use fewest::{Cache, Condition, Outcome, TableFile};

use crate::arguments::TableAction;
use crate::context::Context;
use crate::exit::{Exit, Failure};
use crate::puzzles::{tile_puzzle, tile_solver};
use crate::render::{Output, counted, stop_text};

pub(crate) fn run(action: &TableAction, context: &Context) -> Result<Exit, Failure> {
    let Some(cache) = &context.cache else {
        return Err(Failure::usage(
            "`tables` needs a cache folder: leave out --no-cache, or set FEWEST_CACHE_DIR",
        ));
    };
    let mut output = context.output();
    let exit = match action {
        TableAction::List => list(&cache.list()?, "stored", cache, context, &mut output),
        TableAction::Clear => list(&cache.clear()?, "removed", cache, context, &mut output),
        TableAction::Verify => verify(cache, context, &mut output)?,
        TableAction::Build { size, goal } => build(*size, goal, cache, context, &mut output)?,
    };
    output.flush().map(|()| exit)
}

fn list(
    tables: &[TableFile],
    status: &str,
    cache: &Cache,
    context: &Context,
    output: &mut Output<'_>,
) -> Exit {
    for table in tables {
        write_table(table, status, None, context, output);
    }
    if !context.json {
        let (count, bytes) =
            (counted(tables.len(), "table"), tables.iter().map(|table| table.bytes).sum());
        output.line(format_args!(
            "{count} ({}) {status} in {}",
            megabytes(bytes),
            cache.folder().display()
        ));
    }
    Exit::Success
}

fn verify(cache: &Cache, context: &Context, output: &mut Output<'_>) -> Result<Exit, Failure> {
    let (tables, mut damaged) = (cache.list()?, 0);
    for table in &tables {
        match cache.verify(table, &context.limits)? {
            Outcome::Solved(Condition::Sound) => write_table(table, "sound", None, context, output),
            Outcome::Solved(Condition::Damaged(reason)) => {
                damaged += 1;
                write_table(table, "damaged", Some(&reason), context, output);
            }
            Outcome::Solved(_) => {
                write_table(table, "outdated", Some("it is from another version"), context, output)
            }
            unfinished => return Ok(write_stop(&unfinished, context, output)),
        }
    }
    if !context.json {
        let advice =
            if damaged > 0 { "; a damaged table is rebuilt when it is next needed" } else { "" };
        output.line(format_args!(
            "{} checked, {damaged} damaged{advice}",
            counted(tables.len(), "table")
        ));
    }
    Ok(if damaged > 0 { Exit::Negative } else { Exit::Success })
}

fn build(
    size: Shape,
    goal: &str,
    cache: &Cache,
    context: &Context,
    output: &mut Output<'_>,
) -> Result<Exit, Failure> {
    let names = match tile_solver(tile_puzzle(goal, Some(size))?, context)
        .prepare(size, &context.limits)?
    {
        Outcome::Solved(names) => names,
        unfinished => return Ok(write_stop(&unfinished, context, output)),
    };
    if names.is_empty() {
        return Err(Failure::usage(format!(
            "{size} boards use no tables: those are for boards of up to 25 cells, at least two wide and high"
        )));
    }
    let mut tables = cache.list()?;
    tables.retain(|table| names.contains(&table.name));
    if tables.len() < names.len() {
        let message = format!(
            "the tables could not be saved in {}; set FEWEST_CACHE_DIR to a writable folder with room",
            cache.folder().display()
        );
        return Err(Failure::Message(Exit::Fault, message));
    }
    Ok(list(&tables, "stored", cache, context, output))
}

fn write_table(
    table: &TableFile,
    status: &str,
    reason: Option<&str>,
    context: &Context,
    output: &mut Output<'_>,
) {
    if context.json {
        let mut object = output.object(status);
        object
            .text("name", &table.name)
            .text("path", &table.path.to_string_lossy())
            .number("bytes", table.bytes);
        reason.inspect(|reason| _ = object.text("message", reason));
        object.end();
    } else {
        let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        output.line(format_args!(
            "{status:<8} {:>9}  {}{reason}",
            megabytes(table.bytes),
            table.name
        ));
    }
}

fn write_stop<T>(outcome: &Outcome<T>, context: &Context, output: &mut Output<'_>) -> Exit {
    match outcome {
        Outcome::Stopped(stopped) if !context.json => {
            output.line(format_args!("stopped: {}", stop_text(stopped)))
        }
        _ => output.outcome_object(outcome, "stored").end(),
    }
    Exit::of_outcome(outcome)
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
