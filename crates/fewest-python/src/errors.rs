//! The library's errors as the package's exceptions.

use fewest::{Error, ErrorKind};
use pyo3::{PyErr, PyResult, import_exception};
use serde::de::DeserializeOwned;
use serde_json::Value;

import_exception!(fewest._errors, InputError);
import_exception!(fewest._errors, IllegalMoveError);
import_exception!(fewest._errors, StorageError);
import_exception!(fewest._errors, InternalError);

pub(crate) fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::IllegalMove => IllegalMoveError::new_err(message),
        ErrorKind::Storage => StorageError::new_err(message),
        _ => InternalError::new_err(message),
    }
}

pub(crate) fn internal(message: &str) -> PyErr {
    InternalError::new_err(format!("internal fault: {message}"))
}

/// Going through a value keeps lines and columns, of a text that no user wrote, out of the message.
pub(crate) fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    let read = serde_json::from_str::<Value>(text).and_then(serde_json::from_value);
    read.map_err(|error| InputError::new_err(error.to_string()))
}
