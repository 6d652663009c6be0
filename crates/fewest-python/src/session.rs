//! An open puzzle.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fewest::gallery::{self, GalleryPuzzle};
use fewest::request::{self, CheckRequest, Excluded, PuzzleSpec, Request, Setup, read_text};
use fewest::rules::Rules;
use fewest::{Error, Sample};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::errors::{from_json, raise};
use crate::pack::Pack;
use crate::report::Report;
use crate::states::{Packed, Position, State, States, items};
use crate::work::Work;

#[pyclass(frozen, module = "fewest._native")]
pub(crate) struct Session(pub(crate) Arc<request::Session>);

#[pymethods]
impl Session {
    #[new]
    fn new(py: Python<'_>, spec: &str, uses_cache: bool, work: &Work) -> PyResult<Self> {
        let spec: PuzzleSpec = from_json(spec)?;
        // Reports name the command's flags, so that their JSON is the command's to the letter.
        let mut setup = Setup::new().with_naming(fewest_cli::flag);
        if uses_cache && let Some(cache) = fewest_cli::user_cache().map_err(raise)? {
            setup = setup.with_cache(cache);
        }
        let session = work.run(py, move |_| request::Session::open(spec, setup))?;
        session.notes().iter().try_for_each(|note| work.note(py, note))?;
        Ok(Self(Arc::new(session)))
    }

    fn moves(&self) -> Vec<String> {
        self.0.moves()
    }

    fn position(&self, py: Python<'_>, state: Option<State>, work: &Work) -> PyResult<Position> {
        let state = state.as_ref().map(State::stated);
        work.run_here(py, |limits| self.0.position(state, limits)).map(Position)
    }

    fn numbers(&self, position: &Position) -> PyResult<Vec<i64>> {
        self.0.numbers(&position.0).map_err(raise)
    }

    fn ask(
        &self,
        py: Python<'_>,
        start: Option<State>,
        request: &str,
        work: &Work,
    ) -> PyResult<Vec<Report>> {
        let request: Request = from_json(request)?;
        let session = Arc::clone(&self.0);
        let cancel = work.cancel();
        work.run(py, move |limits| {
            let reports = session.ask_at(start.as_ref().map(State::stated), &request, limits)?;
            let wanted = reports.take_while(|_| !cancel.is_cancelled());
            Ok(wanted.map(|report| Report::new(report, &cancel)).collect())
        })
    }

    /// Leaves out these starts, and those of these files.
    fn generate(
        &self,
        py: Python<'_>,
        sample: &str,
        starts: Vec<State>,
        files: Vec<PathBuf>,
        work: &Work,
    ) -> PyResult<Vec<Report>> {
        let sample: Sample = from_json(sample)?;
        let session = Arc::clone(&self.0);
        let cancel = work.cancel();
        work.run(py, move |limits| {
            let starts = starts.iter().map(|start| Ok(Excluded::Start(start.stated())));
            let files = files
                .iter()
                .map(|path| Ok::<_, Error>(Excluded::file(path, Box::new(open(path)?))));
            let excluded = starts.chain(files);
            let reports =
                session.generate_excluding(sample, excluded.collect::<Result<_, _>>()?, limits)?;
            let wanted = reports.take_while(|_| !cancel.is_cancelled());
            Ok(wanted.map(|report| Report::new(report, &cancel)).collect())
        })
    }

    /// Also the exception that has interrupted it, if the finished levels came in time.
    fn design(
        &self,
        py: Python<'_>,
        request: &str,
        work: &Work,
    ) -> PyResult<(Pack, Option<PyErr>)> {
        let (request, session): (Request, _) = (from_json(request)?, Arc::clone(&self.0));
        work.run_outlasting(py, Pack::GRACE, move |limits| Pack::design(&session, &request, limits))
    }

    /// The JSON of each verdict. A report would keep its level's solver.
    fn check_each(
        &self,
        py: Python<'_>,
        answers: Vec<(Option<State>, String)>,
        options: &str,
        work: &Work,
    ) -> PyResult<Vec<String>> {
        let options: CheckRequest = from_json(options)?;
        let session = Arc::clone(&self.0);
        let cancel = work.cancel();
        work.run(py, move |limits| {
            let answers = answers.iter().map(|it| (it.0.as_ref().map(State::stated), &*it.1));
            let mut verdicts = Vec::new();
            let keep = |report| verdicts.push(Report::new(report, &cancel).json);
            session.check_each(answers.collect(), &options, limits, keep)?;
            Ok(verdicts)
        })
    }

    fn list_text(&self, list: &Bound<'_, PyAny>, unknown: &str) -> PyResult<String> {
        self.0.list_text(&items(list)?, unknown).map_err(raise)
    }

    fn start_columns(
        &self,
        py: Python<'_>,
        names: Vec<String>,
        work: &Work,
    ) -> PyResult<Vec<Vec<usize>>> {
        work.run_here(py, |limits| self.0.start_columns(&names, limits))
    }

    fn check_rows(&self, py: Python<'_>, states: States, work: &Work) -> PyResult<()> {
        let session = Arc::clone(&self.0);
        work.run(py, move |limits| session.check_rows(&states, limits))
    }

    fn distances<'py>(
        &self,
        py: Python<'py>,
        states: States,
        work: &Work,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let session = Arc::clone(&self.0);
        let distances = work.run(py, move |limits| session.distances(&states, limits))?;
        bytes_of(py, &distances, f64::to_ne_bytes)
    }

    fn move_distances<'py>(
        &self,
        py: Python<'py>,
        states: States,
        work: &Work,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let session = Arc::clone(&self.0);
        let distances = work.run(py, move |limits| session.move_distances(&states, limits))?;
        bytes_of(py, &distances, f64::to_ne_bytes)
    }

    /// The numbers, and the flags `legal` and `solved`. `moves` has one row.
    fn step<'py>(
        &self,
        py: Python<'py>,
        states: States,
        moves: Packed,
        work: &Work,
    ) -> PyResult<[Bound<'py, PyByteArray>; 3]> {
        let session = Arc::clone(&self.0);
        let steps = work.run(py, move |limits| {
            let mut indexes = Vec::new();
            moves.unpack(0, &mut indexes)?;
            session.step(&states, &indexes, limits)
        })?;
        Ok([
            bytes_of(py, &steps.numbers, i64::to_ne_bytes)?,
            bytes_of(py, &steps.legal, flag_byte)?,
            bytes_of(py, &steps.solved, flag_byte)?,
        ])
    }

    fn legal_mask<'py>(
        &self,
        py: Python<'py>,
        states: States,
        work: &Work,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let session = Arc::clone(&self.0);
        bytes_of(py, &work.run(py, move |limits| session.legal_mask(&states, limits))?, flag_byte)
    }

    fn cell_layout(&self) -> Option<(Vec<usize>, Vec<String>)> {
        self.0.cell_layout().map(|layout| (layout.sizes, layout.names))
    }

    fn cells<'py>(
        &self,
        py: Python<'py>,
        states: States,
        work: &Work,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let session = Arc::clone(&self.0);
        bytes_of(py, &work.run(py, move |limits| session.cells(&states, limits))?, i64::to_ne_bytes)
    }
}

fn open(path: &Path) -> Result<File, Error> {
    File::open(path)
        .map_err(|error| Error::input(format!("cannot open {}: {error}", path.display())))
}

fn flag_byte(flag: bool) -> [u8; 1] {
    [flag.into()]
}

fn bytes_of<'py, Item: Copy, const SIZE: usize>(
    py: Python<'py>,
    items: &[Item],
    write: impl Fn(Item) -> [u8; SIZE],
) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, SIZE * items.len(), |bytes| {
        for (chunk, &item) in bytes.as_chunks_mut().0.iter_mut().zip(items) {
            *chunk = write(item);
        }
        Ok(())
    })
}

/// The name and the summary of each puzzle in the gallery.
#[pyfunction]
pub(crate) fn gallery_summaries() -> Vec<(&'static str, &'static str)> {
    gallery::all().iter().map(|puzzle| (puzzle.name(), puzzle.summary())).collect()
}

#[pyfunction]
pub(crate) fn gallery_text(name: &str) -> PyResult<&'static str> {
    gallery::find(name).map(GalleryPuzzle::text).map_err(raise)
}

/// A puzzle's file as text, in the encodings and up to the size that the command takes.
#[pyfunction]
pub(crate) fn read_puzzle_file(py: Python<'_>, path: PathBuf, work: &Work) -> PyResult<String> {
    let name = path.display().to_string();
    work.run(py, move |_| {
        read_text(open(&path)?, Rules::LARGEST_FILE)
            .map_err(|error| Error::input(format!("{name}: {error}")))
    })
}
