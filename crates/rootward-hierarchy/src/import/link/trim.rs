//! Removes the padding of ids and names.

use crate::dataset::{Cells, CellsBuilder, Table};
use crate::diagnostics::ImportError;
use crate::parallel::map_row_ranges;

/// The cells without padding; `None` if none has any.
pub fn trim_cells(cells: &Cells) -> Result<Option<Cells>, ImportError> {
    let is_padded = |row: usize| {
        let cell = cells.get(row);
        cell.starts_with(char::is_whitespace) || cell.ends_with(char::is_whitespace)
    };
    if !cells.may_have_padding()
        || !map_row_ranges(cells.row_count(), |mut rows| rows.any(is_padded)).contains(&true)
    {
        return Ok(None);
    }
    let mut builder = CellsBuilder::with_capacity(cells.row_count());
    for row in 0..cells.row_count() {
        builder.push(cells.get(row).trim_ascii_start().trim())?;
    }
    Ok(Some(builder.finish()))
}

pub fn trim_column(table: &mut Table, column: usize) -> Result<(), ImportError> {
    if let Some(cells) = trim_cells(table.cells(column))? {
        table.replace_cells(column, cells);
    }
    Ok(())
}
