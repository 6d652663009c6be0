//! A loaded puzzle that has no picture: its arrays as grids, and its other variables by name.

use super::Ink;

/// A variable's name, such as `cell[2,3]`, and its value.
type Variable = (String, String);

/// The variables and arrays that have changed, or all of them if none has.
pub(super) fn variables(now: &[Variable], before: &[Variable], ink: Ink) -> String {
    let is_unchanged = now == before;
    let same_array = |one: &Variable, other: &Variable| array_name(one) == array_name(other);
    let mut lines = String::new();
    for (now, before) in now.chunk_by(same_array).zip(before.chunk_by(same_array)) {
        let (name, value) = &now[0];
        if now == before && !is_unchanged {
            continue;
        } else if name.contains('[') {
            lines += &grid(now, before, ink);
        } else if is_unchanged {
            lines += &format!("  {name}: {value}\n");
        } else {
            lines += &format!("  {name}: {} -> {}\n", before[0].1, ink.mark(value));
        }
    }
    lines
}

fn array_name((name, _): &Variable) -> &str {
    name.split('[').next().unwrap_or(name)
}

/// All of the name but its last index.
fn row_name(variable: &Variable) -> &str {
    variable.0.rsplit_once(',').map_or(array_name(variable), |(row, _)| row)
}

/// A row for each choice of all indexes but the last. What has changed is in brackets.
fn grid(now: &[Variable], before: &[Variable], ink: Ink) -> String {
    let width = now.iter().map(|(_, value)| cell_text(value).chars().count()).max().unwrap_or(0);
    let cell = |(now, before): (&Variable, &Variable)| {
        let text = format!("{:>width$}", cell_text(&now.1));
        if now == before { format!(" {text} ") } else { ink.mark(&format!("[{text}]")) }
    };
    let cells = Vec::from_iter(now.iter().zip(before).map(cell));
    let columns = now.iter().take_while(|it| row_name(it) == row_name(&now[0])).count();
    let rows = cells.chunks(columns).map(|row| format!("{}\n", row.concat().trim_end()));
    let joint = if columns < now.len() { "\n   " } else { " " };
    format!("  {}:{joint}{}", array_name(&now[0]), Vec::from_iter(rows).join("   "))
}

fn cell_text(value: &str) -> &str {
    match value {
        "true" => "#",
        "false" => ".",
        other => other,
    }
}
