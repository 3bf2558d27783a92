//! How the cells of one column are read.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parse_text::NumberFormat;
use super::totals::TotalsRule;
use super::{Cells, DecimalMark, NONE, NumericColumn, Table, Unit, parse_column};
use crate::diagnostics::ImportError;
use crate::parallel::filter_rows;
use crate::value::ColumnType;

/// How to read a column. What it leaves open is inferred when a statement first needs it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ColumnFormat {
    /// Why the column is not numeric, if the cells no longer show it.
    pub error: Option<ImportError>,
    pub decimal_mark: Option<DecimalMark>,
    /// More spellings of the missing value.
    pub missing: Vec<String>,
    /// Whether the type is text, whatever the cells look like.
    pub is_text: bool,
    /// The type that a saved history recorded.
    pub column_type: Option<ColumnType>,
    /// Whether numbers in raw text are never floats, as a saved history recorded.
    pub is_fixed_point: bool,
    pub totals: TotalsRule,
    pub unit: Unit,
    /// Whether the values decide between `unit` and [`Unit::Unclear`].
    pub may_be_blocks: bool,
    /// Whether the lines in an error are those of an attached table.
    #[serde(skip)]
    pub is_attached: bool,
}

impl ColumnFormat {
    /// Parses `column` of `table` as numbers. O(n).
    pub fn parse_numbers(
        &self,
        table: &Table,
        column: usize,
    ) -> Result<NumericColumn, ImportError> {
        if let Some(error) = &self.error {
            return Err(error.clone());
        }
        let mut table = Cow::Borrowed(table);
        if let Some(cells) = mask_missing(table.cells(column), &self.missing) {
            table.to_mut().replace_cells(column, cells);
        }
        let is_fixed_point = self.is_fixed_point && !table.cells(column).is_typed();
        let format = NumberFormat { decimal_mark: self.decimal_mark, is_fixed_point };
        let numbers = parse_column(&table, column, format);
        let numbers = numbers.map_err(|error| error.in_attached_table(self.is_attached))?;
        Ok(NumericColumn { unit: self.unit.clone(), ..numbers })
    }
}

/// `cells` with an empty cell for each that is one of `spellings`; `None` if none is. O(n).
pub(crate) fn mask_missing(cells: &Cells, spellings: &[String]) -> Option<Cells> {
    if spellings.is_empty() {
        return None;
    }
    let is_masked = |row| spellings.iter().any(|text| text.trim() == cells.get(row).trim());
    let masked_rows = filter_rows(cells.row_count(), is_masked);
    masked_rows.first()?;
    let mut rows: Vec<u32> = (0..cells.row_count() as u32).collect();
    for row in masked_rows {
        rows[row] = NONE;
    }
    Some(cells.select_rows(&Arc::new(rows)))
}
