//! Reads an Arrow column as numbers, without printing them.

use arrow_array::types::Float64Type;
use arrow_buffer::ScalarBuffer;
use arrow_schema::DataType;

use super::{Cells, MISSING, NumericColumn, Table};
use crate::arrow::concatenate_values;
use crate::diagnostics::{ImportError, ImportErrorKind};
use crate::fixed_point::{Precision, gather_or, to_units};
use crate::number::Number;
use crate::parallel::map_indexes;
use crate::text::quote_text;
use crate::value::{ColumnType, Value};

/// Returns `None` unless Arrow arrays of some type other than text hold the column. A single array
/// of 64-bit integers or floats with no nulls is shared.
pub(super) fn convert_arrow_column(
    table: &Table,
    column: usize,
) -> Option<Result<NumericColumn, ImportError>> {
    let cells = table.cells(column);
    let (arrays, selection) = cells.arrow_source()?;
    Some(Ok(match arrays.column_type() {
        ColumnType::Text => return None,
        ColumnType::Float if *arrays.field.data_type() == DataType::Float64 => {
            let floats = concatenate_values::<Float64Type>(arrays.arrays(), f64::NAN);
            NumericColumn::from_floats(select(floats, selection, f64::NAN))
        }
        ColumnType::Integer if let Some(integers) = arrays.as_integers() => {
            NumericColumn::from_units(select(integers.clone(), selection, MISSING), 0)
        }
        ColumnType::Integer | ColumnType::Decimal => convert_decimals(cells),
        ColumnType::Float => convert_floats(cells),
        column_type => {
            let header = table.format_column(column);
            let text =
                format!("column {} has the type {column_type}, not numbers", quote_text(&header));
            return Some(Err(
                ImportError::new(ImportErrorKind::NotNumeric, text).in_column(&header)
            ));
        }
    }))
}

fn select<T>(values: ScalarBuffer<T>, rows: Option<&[u32]>, missing: T) -> ScalarBuffer<T>
where
    T: arrow_buffer::ArrowNativeType,
{
    rows.map(|rows| gather_or(&values, rows, missing).into()).unwrap_or(values)
}

fn convert_floats(cells: &Cells) -> NumericColumn {
    let get_float = |row| cells.get_value(row).to_f64().unwrap_or(f64::NAN);
    NumericColumn::from_floats(map_indexes(cells.row_count(), get_float).into())
}

/// Gives floats if no 64-bit units hold the values.
fn convert_decimals(cells: &Cells) -> NumericColumn {
    let numbers = map_indexes(cells.row_count(), |row| match cells.get_value(row) {
        Value::Number(number) => Some(Number::Decimal(number)),
        value => value.to_f64().map(Number::Float),
    });
    let precision =
        numbers.iter().flatten().copied().fold(Precision::default(), Precision::include);
    if !precision.is_narrow() {
        return convert_floats(cells);
    }
    let get_units = |row: usize| match numbers[row] {
        Some(Number::Decimal(number)) => to_units(number, precision.scale) as i64,
        _ => MISSING,
    };
    NumericColumn::from_units(map_indexes(numbers.len(), get_units).into(), precision.scale)
}
