//! Turns the rows of a worksheet into columns.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::sheet::{Sheet, SheetCell, SheetRow, check_text_length};
use crate::dataset::{CellType, LineIndex, Table, TypedCellsBuilder};
use crate::diagnostics::{ImportError, ImportErrorKind, Location};
use crate::import::collector::Diagnostics;
use crate::import::limits::check_cell_count;
use crate::report::append_quoted;
use crate::sort::sort_by_key;
use crate::text::{format_count, quote_text};

/// More rows than the search for a header reads.
const PREVIEW_ROW_COUNT: usize = 256;

impl Sheet {
    /// The first rows after `skipped_count` as CSV, with a record for each row, in which the header
    /// is found as in a text file.
    pub fn format_preview(&self, skipped_count: usize) -> Vec<u8> {
        let first = self.rows.partition_point(|row| (row.index as usize) < skipped_count);
        let mut text = Vec::new();
        let mut previous_row = 0;
        // An export is recognized at the top, whatever the options skip.
        let is_shown = |&(index, _): &(usize, _)| index < PREVIEW_ROW_COUNT || index >= first;
        for (_, row) in
            self.rows.iter().enumerate().take(first + PREVIEW_ROW_COUNT).filter(is_shown)
        {
            text.resize(text.len() + (row.index - previous_row) as usize, b'\n');
            previous_row = row.index;
            let mut previous_column = 0;
            for cell in self.get_cells(row) {
                text.resize(text.len() + usize::from(cell.column - previous_column), b',');
                previous_column = cell.column;
                match cell.cell_type {
                    CellType::Text => append_quoted("", self.get_text(cell), &mut text),
                    _ => text.extend_from_slice(self.get_text(cell).as_bytes()),
                }
            }
        }
        text
    }

    /// The first column with a cell that its style indents, or else the first of all if rows are
    /// grouped.
    pub fn find_indented_column(&self) -> Option<usize> {
        let cells = || self.rows.iter().flat_map(|row| self.get_cells(row));
        let indented = cells().filter(|cell| cell.indent > 0).map(|cell| cell.column).min();
        let has_groups = !self.annotations.outline_levels.is_empty();
        let first = || cells().map(|cell| cell.column).min().filter(|_| has_groups);
        indented.or_else(first).map(usize::from)
    }

    fn get_outline_level(&self, row: &SheetRow) -> u8 {
        let levels = &self.annotations.outline_levels;
        levels.binary_search_by_key(&row.index, |entry| entry.0).map_or(0, |index| levels[index].1)
    }

    fn list_filled_cells<'a>(
        &'a self,
        row: &SheetRow,
    ) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let cells = self.get_cells(row).iter();
        let cells = cells.map(|cell| (usize::from(cell.column), self.get_text(cell).trim()));
        cells.filter(|(_, text)| !text.is_empty())
    }

    /// The rows from `first_row` on, less the empty ones and those that repeat the header.
    fn select_data_rows(
        &self,
        headers: &[String],
        first_row: usize,
        diagnostics: &mut Diagnostics,
    ) -> Vec<&SheetRow> {
        let header_cells = || {
            let cells = headers.iter().map(String::as_str).enumerate();
            cells.filter(|(_, header)| !header.is_empty())
        };
        let rows = self.rows.iter().filter(|row| row.index as usize >= first_row);
        let rows = rows.filter(|row| self.list_filled_cells(row).next().is_some());
        let is_header = |row: &&SheetRow| {
            first_row > 0 && headers.len() > 1 && self.list_filled_cells(row).eq(header_cells())
        };
        let (repeated, rows): (Vec<_>, Vec<_>) = rows.partition(is_header);
        if let [row, ..] = repeated[..] {
            diagnostics.add_skipped(
                "repeated header",
                Some(locate(row)),
                &headers.join(","),
                repeated.len(),
            );
        }
        rows
    }

    /// The level of each row, if the rows are grouped and no cell of `column` is indented.
    fn find_group_levels(&self, rows: &[&SheetRow], column: usize) -> Option<Vec<u8>> {
        let is_indented = |cell: &SheetCell| {
            usize::from(cell.column) == column
                && (cell.indent > 0 || self.get_text(cell).starts_with(char::is_whitespace))
        };
        let has_indentation = rows.iter().any(|row| self.get_cells(row).iter().any(is_indented));
        (!has_indentation).then(|| rows.iter().map(|row| self.get_outline_level(row)).collect())
    }

    /// Whether each group comes before its parent. The sheet's setting decides only where the first
    /// and last rows allow both, since few people change it.
    fn is_postorder(&self, levels: &[u8]) -> bool {
        let top = levels.iter().min();
        match (levels.first() == top, levels.last() == top) {
            (true, false) => false,
            (false, true) => true,
            _ => !self.annotations.is_summary_above,
        }
    }
}

fn locate(row: &SheetRow) -> Location {
    Location::Row(row.index as usize + 1)
}

/// Returns the rows, which have `levels` and are in postorder, in preorder.
fn convert_to_preorder(levels: &[u8]) -> Vec<u32> {
    let mut subtree_starts: Vec<usize> = Vec::with_capacity(levels.len());
    for (row, &level) in levels.iter().enumerate() {
        let mut start = row;
        while start > 0 && levels[start - 1] > level {
            start = subtree_starts[start - 1];
        }
        subtree_starts.push(start);
    }
    let mut order: Vec<u32> = (0..levels.len() as u32).collect();
    sort_by_key(&mut order, |&row| (subtree_starts[row as usize], levels[row as usize]));
    order
}

/// The columns under construction, and the merged cell that each is repeating.
struct TableBuilder<'a> {
    sheet: &'a Sheet,
    columns: Vec<TypedCellsBuilder>,
    last_merged_rows: HashMap<(u32, u32), u32>,
    /// A cell and the last row that it is merged over, for each column that has one.
    merged_cells: Vec<(SheetCell, u32)>,
    text_length: usize,
}

impl TableBuilder<'_> {
    /// Appends the cells of `row` at `index`. `indentation` is a column, and the level of the row if
    /// groups give it.
    fn push_row(
        &mut self,
        index: usize,
        row: &SheetRow,
        indentation: Option<(usize, Option<u8>)>,
    ) -> Result<(), ImportError> {
        self.merged_cells.retain(|&(_, last_row)| row.index <= last_row);
        let merged_count = self.merged_cells.len();
        for cell in self.sheet.get_cells(row) {
            if let Some(&last_row) = self.last_merged_rows.get(&(row.index, u32::from(cell.column)))
            {
                self.merged_cells.push((*cell, last_row));
            }
        }
        // A merged cell comes first, since it hides any value under it.
        let merged_cells = self.merged_cells[..merged_count].iter().map(|(cell, _)| cell);
        for cell in merged_cells.clone().filter(|cell| cell.cell_type.is_number()) {
            if let Some(builder) = self.columns.get_mut(usize::from(cell.column)) {
                builder.types.merged_number_row.get_or_insert(row.index as usize + 1);
            }
        }
        for cell in merged_cells.chain(self.sheet.get_cells(row)) {
            let column = usize::from(cell.column);
            let Some(builder) =
                self.columns.get_mut(column).filter(|builder| builder.row_count() <= index)
            else {
                continue;
            };
            let mut text = Cow::Borrowed(self.sheet.get_text(cell));
            let mut cell_type = if text.is_empty() { CellType::Missing } else { cell.cell_type };
            if let Some((_, level)) = indentation.filter(|(indented, _)| *indented == column)
                && cell_type != CellType::Uncomputed
            {
                text = format!("{:1$}{text}", "", usize::from(level.unwrap_or(cell.indent))).into();
                cell_type = CellType::Text;
            }
            self.text_length += text.len() + 1;
            check_text_length(self.text_length)?;
            builder.pad(index);
            builder.push(&text, cell_type)?;
        }
        Ok(())
    }
}

/// Reads the rows from index `first_row` on. The cells of `indented_column` start with a space for
/// each level of their style's indentation, or else of their row's group.
pub fn build_table(
    sheet: &Sheet,
    headers: Vec<String>,
    first_row: usize,
    indented_column: Option<usize>,
    diagnostics: &mut Diagnostics,
) -> Result<Table, ImportError> {
    let rows = sheet.select_data_rows(&headers, first_row, diagnostics);
    check_cell_count(rows.len(), headers.len(), sheet.cell_count())?;
    let levels = indented_column.and_then(|column| sheet.find_group_levels(&rows, column));
    let mut builder = TableBuilder {
        sheet,
        columns: headers.iter().map(|_| TypedCellsBuilder::default()).collect(),
        last_merged_rows: sheet.annotations.merged_ranges.iter().copied().collect(),
        merged_cells: Vec::new(),
        text_length: 0,
    };
    let mut lines = LineIndex::new(false);
    for (index, row) in rows.iter().enumerate() {
        if let Some((_, text)) =
            sheet.list_filled_cells(row).find(|&(column, _)| column >= headers.len())
        {
            let (text, count) = (quote_text(text), format_count(headers.len(), "column"));
            let text =
                format!("{text} lies past the last of the {count}; give its column a header");
            diagnostics
                .errors
                .add(|| ImportError::new(ImportErrorKind::Syntax, text).at(locate(row)));
        }
        let level = levels.as_ref().map(|levels| levels[index]);
        builder.push_row(index, row, indented_column.map(|column| (column, level)))?;
        lines.record(index, row.index as usize + 1);
    }
    let finish = |mut column: TypedCellsBuilder| {
        column.pad(rows.len());
        if column.types.by_row.iter().any(|cell_type| matches!(cell_type, CellType::Amount(_))) {
            column.types.currencies = sheet.types.currencies.clone();
        }
        column.finish()
    };
    let columns = headers.into_iter().zip(builder.columns.into_iter().map(finish));
    let table = Table::new(columns.collect())?.with_lines(lines);
    Ok(match levels.filter(|levels| sheet.is_postorder(levels)) {
        Some(levels) => table.select_rows(convert_to_preorder(&levels)),
        None => table,
    })
}
