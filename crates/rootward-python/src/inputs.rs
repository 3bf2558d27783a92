//! The calls that read a file or a frame.
//!
//! A filter may turn a warning into an exception, so each call issues its warnings before it
//! changes the hierarchy.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::PyString;
use rootward_hierarchy::{
    self as library, AttachOptions, EmptyCells, OptionSyntax, ReadOptions, Table, UpdateOptions,
    Warning, WarningKind,
};

use crate::arguments::{FilePath, Keywords, parse_choice, parse_file_options, parse_read_options};
use crate::errors::{Exception, Result, warn};
use crate::frame::read_frame;
use crate::hierarchy::Hierarchy;
use crate::state::Cost;
use crate::values::CellText;
use crate::worker::{MAX_INLINE_ROW_COUNT, run_work};

const EMPTY_CELL_CHOICES: [(&str, EmptyCells); 2] =
    [("keep", EmptyCells::Keep), ("clear", EmptyCells::Clear)];

enum Input {
    File(PathBuf),
    Frame(Table),
}

impl Input {
    fn new(source: &Bound<'_, PyAny>, id_header: Option<&str>) -> Result<Self> {
        if source.is_instance_of::<PyString>() || source.get_type().hasattr("__fspath__")? {
            return Ok(Self::File(source.extract::<FilePath>()?.0));
        }
        read_frame(source, id_header).map(Self::Frame)
    }

    fn get_path(&self) -> Option<PathBuf> {
        match self {
            Self::File(path) => Some(path.clone()),
            Self::Frame(_) => None,
        }
    }

    fn is_large(&self) -> bool {
        !matches!(self, Self::Frame(table) if table.row_count() <= MAX_INLINE_ROW_COUNT)
    }

    /// The cost of a call that reads this input into an existing hierarchy.
    fn get_cost(&self) -> Cost {
        if self.is_large() { Cost::Unbounded } else { Cost::Linear }
    }

    /// The statement that `log` shows.
    fn describe(&self, verb: &str) -> String {
        match self {
            Self::File(path) => format!("{verb} {}", path.display()),
            Self::Frame(_) => format!("{verb} a frame"),
        }
    }
}

/// Reads a table, JSON, Parquet, a workbook, a directory, a disk listing or a saved history.
///
/// `source` is a path, an open file or a frame. Each option of `rootward query` is a keyword, such
/// as `weight="salary"`, `levels=["region", "city"]` or `no_header=True`; whatever is not given is
/// inferred. Rows that are skipped or reinterpreted issue a `DataWarning`.
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn read(source: &Bound<'_, PyAny>, options: Option<&Keywords<'_>>) -> PyResult<Py<Hierarchy>> {
    let py = source.py();
    let options = parse_read_options(options)?;
    let is_frame = source.hasattr("__arrow_c_stream__")?;
    if is_frame || !source.hasattr("read")? {
        let input = Input::new(source, options.layout.id_column().map(String::as_str))?;
        return Py::new(py, open_input(py, input, options)?);
    }
    let content = source.call_method0("read")?;
    let bytes = match content.cast::<PyString>() {
        Ok(text) => text.to_str()?.as_bytes().to_vec(),
        Err(_) => content.extract::<&[u8]>()?.to_vec(),
    };
    drop(content);
    let (hierarchy, warnings) =
        run_work(py, true, move |_| Ok(library::Hierarchy::read(&bytes[..], &options)?))?;
    Py::new(py, Hierarchy::initialize(hierarchy, issue_warnings(py, &warnings)?))
}

fn open_input(
    py: Python<'_>,
    input: Input,
    options: ReadOptions,
) -> PyResult<PyClassInitializer<Hierarchy>> {
    let (hierarchy, warnings) = run_work(py, input.is_large(), move |_| match input {
        Input::File(path) => add_path(library::Hierarchy::open(&path, &options), Some(&path)),
        Input::Frame(table) => Ok(library::Hierarchy::from_table(table, &options)?),
    })?;
    Ok(Hierarchy::initialize(hierarchy, issue_warnings(py, &warnings)?))
}

/// An import error does not name its file.
fn add_path<T>(result: library::Result<T>, path: Option<&Path>) -> Result<T> {
    result.map_err(|error| Exception::from_error(error, path))
}

/// Returns the text of every note. The one that lists the inferred options is no warning.
fn issue_warnings(py: Python<'_>, warnings: &[Warning]) -> PyResult<Vec<String>> {
    let mut notes = Vec::new();
    for warning in warnings {
        let note = warning.describe(OptionSyntax::Keywords);
        if warning.kind() != WarningKind::InferredOptions {
            warn(py, &note)?;
        }
        notes.push(note);
    }
    Ok(notes)
}

impl Hierarchy {
    /// Converts a source whose rows have this hierarchy's ids.
    fn convert_source(&self, source: &Bound<'_, PyAny>) -> Result<Input> {
        let id_header = self.shared.read(source.py(), Cost::Sublinear, |hierarchy| {
            Ok(hierarchy.id_header().map(String::from))
        })?;
        Input::new(source, id_header.as_deref())
    }

    /// Returns the rows of `input`, and the notes about its file.
    fn read_table(
        &self,
        py: Python<'_>,
        input: Input,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<(Table, Vec<String>)> {
        let options = parse_file_options(options)?;
        let (table, warnings) = match input {
            Input::Frame(table) => (table, Vec::new()),
            Input::File(path) => self.shared.write(py, Cost::Unbounded, move |hierarchy| {
                add_path(hierarchy.read_table(&path, &options), Some(&path))
            })?,
        };
        Ok((table, issue_warnings(py, &warnings)?))
    }
}

#[pymethods]
impl Hierarchy {
    #[new]
    #[pyo3(signature = (frame, **options))]
    fn new(
        frame: &Bound<'_, PyAny>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<PyClassInitializer<Self>> {
        let options = parse_read_options(options)?;
        let table = read_frame(frame, options.layout.id_column().map(String::as_str))?;
        open_input(frame.py(), Input::Frame(table), options)
    }

    /// Makes a version that equals `source`, a path or a frame, read with the first input's options.
    fn load(&self, source: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = source.py();
        let input = self.convert_source(source)?;
        let cost = input.get_cost();
        let description = input.describe("load");
        let pending = self.shared.read(py, cost, |hierarchy| match input {
            Input::File(path) => add_path(hierarchy.prepare_load(&path), Some(&path)),
            Input::Frame(table) => Ok(hierarchy.prepare_load_table(table)?),
        })?;
        let notes = issue_warnings(py, pending.warnings())?;
        self.shared.write(py, cost, move |this| Ok(this.commit_load(pending, &description)))?;
        self.add_notes(notes);
        Ok(())
    }

    /// Makes one version from a path or a frame of ids and new cells, and counts the changed nodes.
    ///
    /// Columns are matched by header. The column of parents moves nodes, and a new id adds one. An
    /// empty cell that would erase a value needs `empty_cells`, which is "keep" or "clear". A file
    /// takes the keywords of `read` about its syntax, such as `sheet`, `encoding` and `delimiter`.
    #[pyo3(signature = (source, *, empty_cells=None, **file_options))]
    fn update(
        &self,
        source: &Bound<'_, PyAny>,
        empty_cells: Option<&str>,
        file_options: Option<&Keywords<'_>>,
    ) -> PyResult<usize> {
        let py = source.py();
        let parse = |text| parse_choice("empty_cells", text, &EMPTY_CELL_CHOICES);
        let empty_cells = empty_cells.map(parse).transpose()?;
        let options = UpdateOptions { empty_cells, ..UpdateOptions::default() };
        let input = self.convert_source(source)?;
        let cost = input.get_cost();
        let path = input.get_path();
        let description = input.describe("update from");
        let (table, notes) = self.read_table(py, input, file_options)?;
        let node_count = self.shared.write(py, cost, move |hierarchy| {
            add_path(hierarchy.update_table(&table, &options, &description), path.as_deref())
        })?;
        self.add_notes(notes);
        Ok(node_count)
    }

    /// Gives each row of `source`, a path or a frame, to the node that its column `on` names.
    ///
    /// The columns then work like any other, at every version, and a header that is taken gets the
    /// suffix `_detail`. A row that names no node is an error, unless `skip_unmatched` is true. A file
    /// takes the keywords of `read` about its syntax, such as `sheet`, `encoding` and `delimiter`.
    #[pyo3(signature = (source, *, on, skip_unmatched=false, **file_options))]
    fn attach(
        &self,
        source: &Bound<'_, PyAny>,
        on: CellText,
        skip_unmatched: bool,
        file_options: Option<&Keywords<'_>>,
    ) -> PyResult<()> {
        let py = source.py();
        let input = Input::new(source, Some(&on.0))?;
        let cost = input.get_cost();
        let path = input.get_path();
        let (table, mut notes) = self.read_table(py, input, file_options)?;
        let options = AttachOptions { on: on.0, skip_unmatched, ..AttachOptions::default() };
        if skip_unmatched {
            let (table, options, path) = (table.clone(), options.clone(), path.clone());
            let warnings = self.shared.read(py, cost, move |hierarchy| {
                add_path(hierarchy.check_attachment(&table, &options), path.as_deref())
            })?;
            notes.extend(issue_warnings(py, &warnings)?);
        }
        self.shared.write(py, cost, move |hierarchy| {
            add_path(hierarchy.attach_table(table, &options), path.as_deref())
        })?;
        self.add_notes(notes);
        Ok(())
    }

    /// Makes `column` the weight, at every version. Views that exist keep their weights.
    #[pyo3(name = "use")]
    fn use_column(&self, py: Python<'_>, column: CellText) -> PyResult<()> {
        let header = column.0.clone();
        let warnings = self.shared.read(py, Cost::Linear, move |hierarchy| {
            Ok(hierarchy.column_warnings(&header)?.to_vec())
        })?;
        let notes = issue_warnings(py, &warnings)?;
        self.shared.write(py, Cost::Linear, move |this| Ok(this.use_column(&column.0)?))?;
        self.add_notes(notes);
        Ok(())
    }
}
