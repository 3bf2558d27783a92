//! Finds the cells of one chunk of delimited text. Rows with quotes or padding are rewritten in place.

use std::ops::Range;

use super::dialect::{CellPolicy, InputDialect};
use super::record::{Field, SkippedLineKind, TextRecord, count_lines};
use super::scanner::RowScanner;
use crate::dataset::{is_missing, is_number, needs_formula_guard};
use crate::diagnostics::{ErrorList, ImportError, ImportErrorKind, Location, OptionSuggestion};
use crate::text::{format_count, quote_text};

/// The lines of one kind that were skipped.
pub struct SkippedLines {
    pub skipped_kind: SkippedLineKind,
    pub first_line: usize,
    pub first_text: String,
    pub count: usize,
}

#[derive(Default)]
pub struct ChunkResult {
    pub row_count: usize,
    /// A row and its line, for each row that does not directly follow the previous one.
    pub line_jumps: Vec<(usize, usize)>,
    pub skipped: Vec<SkippedLines>,
    pub errors: ErrorList,
    /// Whether a row is short, or a cell would need quotes.
    pub has_irregular_row: bool,
    /// False if no cell starts or ends with whitespace.
    pub has_padded_cell: bool,
}

impl ChunkResult {
    pub fn add_skipped(&mut self, lines: SkippedLines) {
        match self.skipped.iter_mut().find(|known| known.skipped_kind == lines.skipped_kind) {
            Some(known) => known.count += lines.count,
            None => self.skipped.push(lines),
        }
    }

    fn record_line(&mut self, line: usize) {
        let expected_line = self.line_jumps.last().map(|(row, line)| line + self.row_count - row);
        if expected_line != Some(line) {
            self.line_jumps.push((self.row_count, line));
        }
    }
}

/// A chunk of whole records.
pub struct Chunk<'a> {
    pub text: &'a mut [u8],
    /// The offset of `text` in the input.
    pub base: usize,
    pub first_line: usize,
    /// Room for a row on each line.
    pub offsets: &'a mut [u32],
}

fn build_scanner(dialect: &InputDialect) -> RowScanner<'_> {
    let mut is_special_start = [false; 256];
    for &byte in b"#-=+|:`(\t\xc2" {
        is_special_start[usize::from(byte)] = true;
    }
    let is_export = matches!(dialect.policy, CellPolicy::Export | CellPolicy::LegacyExport);
    RowScanner {
        delimiter: dialect.syntax.delimiter.unwrap_or(b'\n'),
        special_bytes: [b'"', if is_export { b'\'' } else { b'"' }],
        is_special_start,
        header: &dialect.header_text,
        column_count: dialect.headers.len(),
        has_indentation: dialect.is_indented.first() == Some(&true),
    }
}

pub fn tokenize_chunk(chunk: Chunk, dialect: &InputDialect) -> ChunkResult {
    let Chunk { text, base, first_line: mut line, offsets } = chunk;
    let stride = dialect.headers.len() + 1;
    let scanner = build_scanner(dialect);
    let mut result = ChunkResult::default();
    let mut record = TextRecord::default();
    let mut start = 0;
    while start < text.len() {
        if text[start] != b'"' {
            let row_count;
            (row_count, start) =
                scanner.scan_rows(text, start, base, &mut offsets[result.row_count * stride..]);
            if row_count > 0 {
                result.record_line(line);
                result.row_count += row_count;
                result.has_padded_cell |= scanner.has_indentation;
                line += row_count;
            }
            if start == text.len() {
                break;
            }
        }
        dialect.syntax.split_record(text, start, &mut record);
        let has_quotes = record.fields.iter().any(|field| field.is_quoted);
        let inner_line_count =
            if has_quotes { count_lines(&text[record.range.clone()]) } else { 0 };
        if let Some(skipped_kind) = classify_record(text, &record, dialect) {
            if skipped_kind != SkippedLineKind::Blank {
                let first_text = String::from_utf8_lossy(&text[record.range.clone()]).into();
                result.add_skipped(SkippedLines {
                    skipped_kind,
                    first_line: line,
                    first_text,
                    count: 1,
                });
            }
        } else {
            if let Some(error) = find_record_error(text, &record, dialect, inner_line_count > 0) {
                result.errors.add(|| error.at(Location::Line(line)));
            }
            let row_offsets = &mut offsets[result.row_count * stride..][..stride];
            rewrite_row(text, &record, dialect, row_offsets, &mut result);
            row_offsets.iter_mut().for_each(|offset| *offset += base as u32);
            result.record_line(line);
            result.row_count += 1;
        }
        line += 1 + inner_line_count;
        start = record.next_start;
    }
    result
}

fn classify_record(
    text: &[u8],
    record: &TextRecord,
    dialect: &InputDialect,
) -> Option<SkippedLineKind> {
    if dialect.policy == CellPolicy::Verbatim {
        return None;
    }
    if !record.range.is_empty() && text[record.range.clone()] == dialect.header_text {
        return Some(SkippedLineKind::RepeatedHeader);
    }
    let skipped_kind = record.classify(text, dialect.headers.len());
    let is_complete = record.fields.len() == dialect.headers.len();
    skipped_kind.filter(|&kind| {
        dialect.policy == CellPolicy::Trim || !is_complete || kind == SkippedLineKind::Blank
    })
}

fn find_record_error(
    text: &[u8],
    record: &TextRecord,
    dialect: &InputDialect,
    spans_lines: bool,
) -> Option<ImportError> {
    let no_quoting = || {
        OptionSuggestion::from_flag("no_quoting").with_effect("if quotes are ordinary characters")
    };
    if record.has_unclosed_quote {
        let error =
            ImportError::new(ImportErrorKind::Syntax, "a quote opens a cell and is not closed");
        return Some(error.with_suggestions([no_quoting()]));
    }
    if spans_lines
        && !dialect.is_quoting_confirmed
        && are_lines_rows(&text[record.range.clone()], dialect)
    {
        let quoting = OptionSuggestion::from_flag("quoting").with_effect("if they are one cell");
        let error = ImportError::new(
            ImportErrorKind::Ambiguous,
            "quotes enclose lines that look like rows",
        );
        return Some(error.with_suggestions([no_quoting(), quoting]));
    }
    let column_count = dialect.headers.len();
    let extra_fields = record.fields.iter().skip(column_count);
    let extra = extra_fields
        .map(|field| text[field.range.clone()].trim_ascii())
        .find(|cell| !cell.is_empty())?;
    let cell = quote_text(&String::from_utf8_lossy(extra));
    let text = format!(
        "{cell} lies past the last of the {}; quote a cell that holds the delimiter",
        format_count(column_count, "column")
    );
    Some(ImportError::new(ImportErrorKind::Syntax, text))
}

/// Whether each line of `record` would be a well-formed row if quotes were ordinary characters.
fn are_lines_rows(record: &[u8], dialect: &InputDialect) -> bool {
    let is_row = |line: &str| {
        let cells = line.split(char::from(dialect.syntax.delimiter.unwrap_or(b'\n')));
        let is_valid =
            |(cell, &is_numeric): (&str, &bool)| !is_numeric || is_number(cell) || is_missing(cell);
        cells.clone().count() == dialect.headers.len()
            && cells.zip(&dialect.is_numeric).all(is_valid)
    };
    String::from_utf8_lossy(record).split(['\n', '\r']).filter(|line| !line.is_empty()).all(is_row)
}

/// The part of `field` that is the cell.
fn find_cell_range(
    text: &[u8],
    field: &Field,
    column: usize,
    dialect: &InputDialect,
) -> Range<usize> {
    let Range { mut start, mut end } = field.range;
    if !field.is_quoted && (dialect.policy == CellPolicy::Trim || dialect.is_padded) {
        end = start + text[start..end].trim_ascii_end().len();
        if dialect.is_indented.get(column) != Some(&true) {
            start = end - text[start..end].trim_ascii_start().len();
        }
    }
    if let [b'\'', rest @ ..] = &text[start..end] {
        let is_guard = match dialect.policy {
            CellPolicy::Export => needs_formula_guard(&String::from_utf8_lossy(rest)),
            CellPolicy::LegacyExport => true,
            CellPolicy::Trim | CellPolicy::Verbatim => false,
        };
        start += usize::from(is_guard);
    }
    start..end
}

/// Moves the cells to the start of the record, one delimiter apart, and writes their offsets.
fn rewrite_row(
    text: &mut [u8],
    record: &TextRecord,
    dialect: &InputDialect,
    offsets: &mut [u32],
    result: &mut ChunkResult,
) {
    let delimiter = dialect.syntax.delimiter.unwrap_or(b',');
    let mut end = record.range.start;
    offsets[0] = end as u32;
    for (column, field) in record.fields.iter().take(dialect.headers.len()).enumerate() {
        let range = find_cell_range(text, field, column, dialect);
        if column > 0 {
            text[end] = delimiter;
            end += 1;
        }
        let cell_start = end;
        let mut source = range.start;
        while source < range.end {
            let byte = text[source];
            text[end] = byte;
            end += 1;
            source += 1 + usize::from(byte == b'"' && field.is_quoted);
            result.has_irregular_row |= matches!(byte, b'"' | b'\n' | b'\r') || byte == delimiter;
        }
        result.has_padded_cell |= text[cell_start..end].trim_ascii().len() < end - cell_start;
        offsets[column + 1] = end as u32 + 1;
    }
    if let Some(absent) = offsets.get_mut(record.fields.len() + 1..) {
        result.has_irregular_row |= !absent.is_empty();
        absent.fill(end as u32 + 1);
    }
    // The leftover bytes may be fragments of UTF-8 sequences.
    text[end..record.range.end].fill(b' ');
}
