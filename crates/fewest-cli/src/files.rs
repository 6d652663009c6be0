//! The files that arguments name.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use fewest::input::Arrival;

use crate::exit::Failure;

/// Opens a file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<(Box<dyn Read + Send>, Arrival), Failure> {
    let arrival = |is_file| if is_file { Arrival::Stored } else { Arrival::Live };
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), arrival(Path::new("/dev/stdin").is_file())));
    }
    let file = File::open(path)
        .map_err(|error| Failure::usage(format!("cannot open {}: {error}", path.display())))?;
    Ok((Box::new(file), arrival(path.is_file())))
}
