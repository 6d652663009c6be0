//! Cuts a line into rows of tokens, whatever separates and wraps them.

/// The tokens of one row. An empty token is an empty spreadsheet cell.
pub(super) type Row<'a> = Vec<&'a str>;

/// Marks that separate cells, and that leave an empty cell when doubled.
pub(super) const DELIMITERS: [char; 4] = ['|', ';', '\t', ','];
const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];

/// The rows on one line. A ruled line or an empty one has none.
pub(super) fn rows_of(line: &str) -> Vec<Row<'_>> {
    let parts = without_code(line).split(|mark| mark == '/' || CLOSERS.contains(&mark));
    let parts = parts.map(|part| part.rsplit(OPENERS).next().unwrap_or(part));
    parts.filter(|part| holds_cells(part)).flat_map(split_part).collect()
}

fn holds_cells(text: &str) -> bool {
    !text.chars().all(|mark| mark.is_whitespace() || ",;|\"'`-+=:".contains(mark))
}

/// Drops the `name = np.array(` before a list and the `dtype=...` after it.
fn without_code(line: &str) -> &str {
    let line = line.split("dtype").next().unwrap_or(line);
    match line.find(OPENERS) {
        Some(opener) if is_code(&line[..opener]) => &line[opener..],
        _ => line,
    }
}

fn is_code(prefix: &str) -> bool {
    let prefix = prefix.trim().trim_start_matches('"');
    let names = ["array", "tensor", "matrix", "vec!", "list", "tuple"];
    prefix.contains('=') || names.iter().any(|name| prefix.ends_with(name))
}

/// Splits at the strongest delimiter. If each field then holds several cells, as in
/// `1 2 3; 4 0 5`, the fields are rows.
fn split_part(part: &str) -> Vec<Row<'_>> {
    let Some(delimiter) = DELIMITERS.into_iter().find(|&mark| part.contains(mark)) else {
        return vec![tokens(part).collect()];
    };
    let fields: Vec<Row<'_>> = part.split(delimiter).map(|field| tokens(field).collect()).collect();
    let is_nested = |field: &Row<'_>| field.len() > 1;
    if fields.iter().all(|field| is_nested(field) || field.is_empty()) {
        return part
            .split(delimiter)
            .filter(|field| holds_cells(field))
            .flat_map(split_part)
            .collect();
    }
    vec![
        fields
            .into_iter()
            .flat_map(|field| if field.is_empty() { vec![""] } else { field })
            .collect(),
    ]
}

fn tokens(field: &str) -> impl Iterator<Item = &str> {
    let is_gap =
        |mark: char| mark.is_whitespace() || DELIMITERS.contains(&mark) || "\"'`".contains(mark);
    field.split(is_gap).filter(|token| !token.is_empty())
}
