//! Reads the rows of an input in any format, without linking them.

use std::fs::File;
use std::path::Path;

use super::collector::Diagnostics;
use super::infer::dialect::infer_dialect;
use super::infer::export::classify_export;
use super::infer::json::infer_json_reading;
use super::infer::listing::{infer_listing, infer_nul_listing};
use super::options::{Layout, ReadOptions};
use super::read::delimited::read_delimited;
use super::read::json_document::{Document, Kind};
use super::read::json_table::{JsonReading, KeyRole, read_json};
use super::read::listing::read_listing;
#[cfg(feature = "parquet")]
use super::read::parquet::read_parquet;
use super::read::source::{Input, read_input};
#[cfg(feature = "xlsx")]
use super::read::workbook::{build_table, read_sheet};
use super::resolve::match_layout_columns;
use super::roles::TableKind;
use crate::dataset::Table;
use crate::diagnostics::{ImportError, OptionSuggestion, Warning};

#[derive(Clone)]
pub struct InputRows {
    pub table: Table,
    pub kind: TableKind,
    /// The depth of each row of nested JSON, or of sections.
    pub depths: Vec<u32>,
}

impl InputRows {
    pub fn new(table: Table, kind: TableKind) -> Self {
        Self { table, kind, depths: Vec::new() }
    }
}

/// Reads the file at `path` as a plain table, such as a ledger. O(length).
///
/// # Errors
/// If the file cannot be read, is malformed or is over a limit.
pub(crate) fn read_table(
    path: &Path,
    options: &ReadOptions,
) -> Result<(Table, Vec<Warning>), ImportError> {
    let file = File::open(path)?;
    let input = read_input(&mut &file, Some(&file), options)?;
    let mut diagnostics = Diagnostics::default();
    let rows = read_rows(input, options, &mut diagnostics)?;
    std::mem::take(&mut diagnostics.errors).into_result()?;
    Ok((rows.table, diagnostics.into_warnings()))
}

pub fn read_rows(
    input: Input,
    options: &ReadOptions,
    diagnostics: &mut Diagnostics,
) -> Result<InputRows, ImportError> {
    match input {
        Input::NulTerminated(bytes) => {
            let format = infer_nul_listing(&bytes);
            Ok(InputRows::new(read_listing(bytes, format, diagnostics)?, TableKind::Listing))
        }
        Input::Lines(bytes) => read_lines(bytes, options, diagnostics),
        Input::Json(document) => read_document(&document, options, diagnostics),
        #[cfg(feature = "xlsx")]
        Input::Workbook(bytes) => read_workbook(&bytes, options, diagnostics),
        #[cfg(not(feature = "xlsx"))]
        Input::Workbook(_) => Err(build_feature_error("xlsx")),
        #[cfg(not(feature = "parquet"))]
        Input::Parquet(_) => Err(build_feature_error("parquet")),
        #[cfg(feature = "parquet")]
        Input::Parquet(bytes) => Ok(InputRows::new(read_parquet(bytes)?, TableKind::Frame)),
    }
}

fn read_lines(
    bytes: Vec<u8>,
    options: &ReadOptions,
    diagnostics: &mut Diagnostics,
) -> Result<InputRows, ImportError> {
    if let Some(format) = infer_listing(&bytes, options) {
        return Ok(InputRows::new(read_listing(bytes, format, diagnostics)?, TableKind::Listing));
    }
    let has_sizes = matches!(options.layout, Layout::Paths(_))
        && infer_listing(&bytes, &ReadOptions::default()).is_some();
    let kind = if has_sizes { TableKind::ListingAsSheet } else { TableKind::Sheet };
    let dialect = infer_dialect(&bytes, options, false, diagnostics)?;
    Ok(InputRows::new(read_delimited(bytes, dialect, diagnostics)?, kind))
}

fn read_document(
    document: &Document,
    options: &ReadOptions,
    diagnostics: &mut Diagnostics,
) -> Result<InputRows, ImportError> {
    let reading = infer_json_reading(document, options, diagnostics)?;
    let (table, depths) = read_json(document, &reading, diagnostics)?;
    let is_nested = match reading {
        JsonReading::Nodes { top, key_roles } => {
            document.kind(top) == Kind::Object
                || key_roles.iter().any(|&role| role != KeyRole::Field)
        }
        JsonReading::Columns(_) => false,
    };
    let kind = if is_nested { TableKind::NestedJson } else { TableKind::Records };
    Ok(InputRows { table, kind, depths })
}

#[cfg(not(all(feature = "parquet", feature = "xlsx")))]
fn build_feature_error(feature: &str) -> ImportError {
    let text = format!("the input needs the feature `{feature}`, which this build lacks");
    ImportError::new(crate::diagnostics::ImportErrorKind::UnsupportedFormat, text)
}

#[cfg(feature = "xlsx")]
fn read_workbook(
    bytes: &[u8],
    options: &ReadOptions,
    diagnostics: &mut Diagnostics,
) -> Result<InputRows, ImportError> {
    let mut sheet = read_sheet(bytes, options, diagnostics)?;
    if options.sheet.is_none() {
        let suggest_sheet =
            |name| OptionSuggestion::new("sheet", name).with_effect("if the table is there");
        diagnostics.alternatives.extend(sheet.other_sheets.drain(..).take(8).map(suggest_sheet));
    }
    if let Some(column) = sheet.find_indented_column().filter(|_| !options.has_layout()) {
        let suggestion = OptionSuggestion::new("indent", (column + 1).to_string());
        diagnostics
            .alternatives
            .insert(0, suggestion.with_effect("for the indented or grouped rows"));
    }
    let preview = sheet.format_preview(options.skip_rows.unwrap_or(0));
    let dialect = infer_dialect(&preview, options, true, diagnostics);
    let is_export =
        dialect.as_ref().is_ok_and(|dialect| classify_export(&dialect.headers).is_some());
    if let Some(error) = sheet.selection_error.take().filter(|_| !is_export) {
        return Err(error);
    }
    let dialect = dialect?;
    let indent = options.layout.indent_column().filter(|_| !is_export);
    let indented_column =
        indent.and_then(|text| match_layout_columns(&dialect.headers, text).first().copied());
    let first_row = dialect.data_start.1 - 1;
    let table = build_table(&sheet, dialect.headers, first_row, indented_column, diagnostics)?;
    Ok(InputRows::new(table, TableKind::Sheet))
}
