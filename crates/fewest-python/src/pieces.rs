//! The two ends of a proof that is spread over machines. Pieces and results cross as JSON.

use std::sync::{Arc, Mutex};

use fewest::Error;
use fewest::request::{self, Piece, SolveRequest};
use pyo3::prelude::*;
use serde::Serialize;

use crate::errors::{from_json, internal, raise};
use crate::report::Report;
use crate::session::Session;
use crate::work::{Work, lock};

#[pyclass(frozen, module = "fewest._native")]
pub(crate) struct Coordinator {
    /// None once it is closed.
    inner: Arc<Mutex<Option<request::Coordinator>>>,
    work: Py<Work>,
}

#[pymethods]
impl Coordinator {
    #[new]
    fn new(
        py: Python<'_>,
        session: &Session,
        start: Option<String>,
        request: &str,
        work: Py<Work>,
    ) -> PyResult<Self> {
        let request: SolveRequest = from_json(request)?;
        let session = Arc::clone(&session.0);
        let open = move |limits: &_| session.coordinator(start.as_deref(), &request, limits);
        Ok(Self { inner: Arc::new(Mutex::new(Some(work.get().run(py, open)?))), work })
    }

    fn take(&self) -> PyResult<Option<String>> {
        let piece = while_open(&self.inner, |inner| Ok(inner.take())).map_err(raise)?;
        piece.as_ref().map(to_json).transpose()
    }

    fn record(&self, result: &str) -> PyResult<()> {
        let result = from_json(result)?;
        while_open(&self.inner, |inner| inner.record(result)).map_err(raise)
    }

    fn release(&self, piece: &str) -> PyResult<()> {
        let piece: Piece = from_json(piece)?;
        let release = |inner: &mut request::Coordinator| {
            inner.release(&piece);
            Ok(())
        };
        while_open(&self.inner, release).map_err(raise)
    }

    fn report(&self, py: Python<'_>) -> PyResult<Option<Report>> {
        let inner = Arc::clone(&self.inner);
        let cancel = self.work.get().cancel();
        self.work.get().run(py, move |_| {
            let report = while_open(&inner, request::Coordinator::report)?;
            Ok(report.map(|report| Report::new(report, &cancel)))
        })
    }

    /// Saves the checkpoint and lets go of it, which must not wait for a garbage collection.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        let inner = Arc::clone(&self.inner);
        self.work.get().run(py, move |_| {
            *lock(&inner) = None;
            Ok(())
        })
    }
}

fn while_open<T>(
    inner: &Mutex<Option<request::Coordinator>>,
    act: impl FnOnce(&mut request::Coordinator) -> Result<T, Error>,
) -> Result<T, Error> {
    act(lock(inner).as_mut().ok_or_else(|| Error::input("the proof is closed"))?)
}

#[pyclass(frozen, module = "fewest._native")]
pub(crate) struct Worker {
    inner: Arc<Mutex<request::Worker>>,
    work: Py<Work>,
}

#[pymethods]
impl Worker {
    #[new]
    fn new(session: &Session, start: Option<&str>, work: Py<Work>) -> PyResult<Self> {
        Ok(Self { inner: Arc::new(Mutex::new(session.0.worker(start).map_err(raise)?)), work })
    }

    fn search(&self, py: Python<'_>, piece: &str) -> PyResult<String> {
        let piece: Piece = from_json(piece)?;
        let inner = Arc::clone(&self.inner);
        to_json(&self.work.get().run(py, move |limits| lock(&inner).search(&piece, limits))?)
    }
}

fn to_json(message: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(message).map_err(|error| internal(&error.to_string()))
}
