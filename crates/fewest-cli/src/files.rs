//! The files that arguments name.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use fewest::input::Arrival;
use same_file::Handle;

use crate::exit::{Exit, Failure};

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

/// Whether writing to `output` would destroy `input`, under whatever names they go.
pub(crate) fn would_replace(output: &Path, input: &Path) -> bool {
    let are_same = || {
        let input =
            if input == Path::new("-") { Handle::stdin()? } else { Handle::from_path(input)? };
        io::Result::Ok(Handle::from_path(output)? == input)
    };
    // Merely opening a named pipe would wait for its other end.
    output.is_file() && (input == Path::new("-") || input.is_file()) && are_same().unwrap_or(false)
}

/// Writes a file whole, or leaves what was there.
pub(crate) fn write_whole(path: &Path, text: &str) -> Result<(), Failure> {
    replace(path, text).map_err(|error| {
        Failure::Message(Exit::Fault, format!("cannot write {}: {error}", path.display()))
    })
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A pipe or a device can only be written to.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, text);
    }
    // A link stays, and the file behind it is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Created this way, it gets the usual permissions, not those of a private temporary file.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        // A file that may not be written to may not be replaced either.
        File::options().append(true).open(&path)?;
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
