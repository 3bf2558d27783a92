//! Imports a hierarchy from delimited text, a workbook, JSON, a disk listing or a table.
//!
//! [`infer`] describes the input as if the user had given every option. [`read`] turns bytes into a
//! table and [`link`] turns its rows into a forest; both follow that description and infer nothing.

mod assemble;
mod collector;
mod directory;
mod formats;
mod infer;
mod limits;
mod link;
mod merge;
mod options;
mod pipeline;
mod read;
mod resolve;
mod restore;
mod roles;
mod schema;
mod total_label;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::dataset::Table;
use crate::diagnostics::{ImportError, ImportErrorKind};
pub(crate) use assemble::parse_mark;
use collector::Diagnostics;
pub use directory::{import_directory, is_directory_scan};
pub(crate) use formats::read_table;
use formats::{InputRows, read_rows};
pub(crate) use link::ids::strip_zero_fraction;
pub use options::{
    Delimiter, DepthStyle, EmptyLevels, Layout, Orphans, ReadOptions, RepeatedIds, SizeUnit,
    TotalRows, TotalsColumns,
};
pub use pipeline::Imported;
use pipeline::{import_rows, retain_working_suggestions};
use read::source::Input;
pub(crate) use restore::read_stored_csv;
use roles::TableKind;
pub use schema::{ColumnSchema, Schema};

const MAX_COPIED_BYTES: usize = 1 << 22;

/// Imports the file at `path`, on every CPU if it is large. O(length).
///
/// # Errors
/// If the file cannot be read, is malformed, is over a limit, or can be read in ways that give
/// different trees. An unclear weight column is no error here: see [`Dataset::weight_column`].
pub fn import_file(path: &Path, options: &ReadOptions) -> Result<Imported, ImportError> {
    options.validate()?;
    let file = File::open(path)?;
    import_input(read::source::read_input(&mut &file, Some(&file), options)?, options, None)
}

/// Imports a later file by the `schema` of an earlier one. O(length).
///
/// # Errors
/// As [`import_file`].
pub fn import_file_by_schema(path: &Path, schema: &Schema) -> Result<Imported, ImportError> {
    let (file, options) = (File::open(path)?, schema.given_options());
    import_input(read::source::read_input(&mut &file, Some(&file), options)?, options, Some(schema))
}

/// Imports a stream, and stops reading as soon as it is over a limit. O(length).
///
/// # Errors
/// As [`import_file`].
pub fn import_reader(
    mut reader: impl Read,
    options: &ReadOptions,
) -> Result<Imported, ImportError> {
    options.validate()?;
    import_input(read::source::read_input(&mut reader, None, options)?, options, None)
}

/// Imports a table that is already in memory, by the same rules as a file. O(cells).
///
/// # Errors
/// If the rows form no forest, or can be read in ways that give different trees.
pub fn import_table(table: Table, options: &ReadOptions) -> Result<Imported, ImportError> {
    options.validate()?;
    import_with_trials(
        InputRows::new(table, TableKind::Frame),
        options,
        None,
        Diagnostics::default(),
    )
}

/// Imports a later table by the `schema` of an earlier input. O(cells).
///
/// # Errors
/// As [`import_table`].
pub fn import_table_by_schema(table: Table, schema: &Schema) -> Result<Imported, ImportError> {
    let options = schema.given_options();
    import_with_trials(
        InputRows::new(table, TableKind::Frame),
        options,
        Some(schema),
        Diagnostics::default(),
    )
}

fn import_input(
    input: Input,
    options: &ReadOptions,
    earlier: Option<&Schema>,
) -> Result<Imported, ImportError> {
    // Reading consumes the text, so suggestions about a header can be tried only on a copy.
    let copy = match &input {
        Input::Lines(text) if text.len() <= MAX_COPIED_BYTES => Some(text.clone()),
        _ => None,
    };
    let mut diagnostics = Diagnostics::default();
    let rows = read_rows(input, options, &mut diagnostics);
    let alternatives = std::mem::take(&mut diagnostics.alternatives);
    let is_unread = rows.is_err();
    let imported = match (rows, copy) {
        (Ok(rows), _) => import_with_trials(rows, options, earlier, diagnostics),
        (Err(error), None) => Err(error),
        (Err(error), Some(text)) => Err(retain_working_suggestions(error, options, |options| {
            let mut diagnostics = Diagnostics::default();
            let rows = read_rows(Input::Lines(text.clone()), options, &mut diagnostics)?;
            import_rows(rows, options, earlier, diagnostics)
        })),
    };
    imported.map_err(|error| match error.kind() {
        ImportErrorKind::Ambiguous | ImportErrorKind::UnsupportedFormat => {
            error.with_suggestions(alternatives)
        }
        ImportErrorKind::Syntax if is_unread => error.with_suggestions(alternatives),
        _ => error,
    })
}

/// As [`import_rows`], and tries each suggestion of its error.
fn import_with_trials(
    rows: InputRows,
    options: &ReadOptions,
    earlier: Option<&Schema>,
    diagnostics: Diagnostics,
) -> Result<Imported, ImportError> {
    import_rows(rows.clone(), options, earlier, diagnostics).map_err(|error| {
        retain_working_suggestions(error, options, |options| {
            import_rows(rows.clone(), options, earlier, Diagnostics::default())
        })
    })
}
