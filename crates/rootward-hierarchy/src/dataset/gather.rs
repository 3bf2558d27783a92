//! Copies cells into Arrow arrays, with their type, and with some of them replaced.

use arrow_array::ArrayRef;
use arrow_schema::{DataType, Field, FieldRef};

use super::{Cells, NONE};
use crate::arrow::{build_array, cast_values};
use crate::parallel::map_indexes;
use crate::value::{ColumnType, Value, parse_machine_number, parse_temporal};

impl Cells {
    /// The cells at `rows`, where [`NONE`] or any other index past the end is missing, with
    /// `replacements` at their positions in the result. An Arrow column keeps its field, unless a
    /// replacement does not fit its type; then the result has the narrowest type that holds all.
    pub(crate) fn gather_arrow(
        &self,
        rows: &[u32],
        replacements: Vec<(usize, Value<'_>)>,
    ) -> (FieldRef, Vec<ArrayRef>) {
        let (positions, values): (Vec<_>, Vec<_>) = replacements.into_iter().unzip();
        if let Some(gathered) = self.gather_with_same_type(rows, &positions, &values) {
            return gathered;
        }
        // A dictionary keeps its entries in their order, and gains each new one once.
        let field = self.arrow_source().map(|(column, _)| &column.field);
        let entries =
            self.arrow_source().map_or_default(|(column, _)| column.list_dictionary_entries());
        let entry_count = entries.len();
        let get_value = |&row: &u32| match (row as usize) < self.row_count() {
            true => self.get_value(row as usize),
            false => Value::Missing,
        };
        let mut all_values: Vec<_> =
            entries.into_iter().chain(rows.iter().map(get_value)).collect();
        for (position, value) in positions.into_iter().zip(values) {
            all_values[entry_count + position] = value;
        }
        if let Some(field) = field
            && let Some(array) = cast_values(&all_values, field.data_type())
        {
            return (field.clone(), vec![array.slice(entry_count, rows.len())]);
        }
        let array = build_array(&all_values[entry_count..], self.find_given_type());
        (Field::new("", array.data_type().clone(), true).into(), vec![array])
    }

    fn gather_with_same_type(
        &self,
        rows: &[u32],
        positions: &[usize],
        values: &[Value<'_>],
    ) -> Option<(FieldRef, Vec<ArrayRef>)> {
        let (column, selection) = self.arrow_source()?;
        let is_identity =
            || rows.iter().zip(0..).fold(true, |all, (&row, index)| all & (row == index));
        if selection.is_none()
            && values.is_empty()
            && rows.len() == self.row_count()
            && is_identity()
        {
            return Some((column.field.clone(), column.arrays().to_vec()));
        }
        let is_dictionary = matches!(column.field.data_type(), DataType::Dictionary(..));
        if is_dictionary && column.arrays().len() + values.len() > 1 {
            return None;
        }
        let extra = match values {
            [] => None,
            _ => Some(cast_values(values, column.field.data_type())?),
        };
        let mut indexes = map_indexes(rows.len(), |index| match rows[index] as usize {
            row if row >= self.row_count() => NONE,
            row => selection.map_or(row as u32, |selection| selection[row]),
        });
        for (&position, index) in positions.iter().zip(column.row_count as u32..) {
            indexes[position] = index;
        }
        Some((column.field.clone(), column.gather(&indexes, extra.as_ref())))
    }

    /// Reads `text` as a value of this column's given type, if that formats as the same text.
    /// Ids are compared as text, so this is how one enters a typed column.
    pub(crate) fn parse_as_given_type<'a>(
        text: &'a str,
        column_type: Option<ColumnType>,
    ) -> Value<'a> {
        let value = match column_type {
            Some(column_type) if column_type.is_numeric() => parse_machine_number(text),
            Some(column_type) if column_type.is_temporal() => parse_temporal(text),
            _ => None,
        };
        value.filter(|value| value.to_string() == text).unwrap_or(Value::from_text(text))
    }

    /// This column, followed by a cell for each of `texts`.
    pub(crate) fn append_texts(
        &self,
        texts: &[impl AsRef<str>],
    ) -> Result<Self, crate::ImportError> {
        let old_rows = 0..self.row_count();
        let Some(column_type) = self.find_given_type() else {
            let mut builder = super::CellsBuilder::default();
            for text in old_rows
                .map(|row| self.get(row))
                .chain(texts.iter().map(|text| text.as_ref().into()))
            {
                builder.push(&text)?;
            }
            return Ok(builder.finish());
        };
        let values =
            texts.iter().map(|text| Self::parse_as_given_type(text.as_ref(), Some(column_type)));
        let rows: Vec<u32> = (0..(self.row_count() + texts.len()) as u32).collect();
        let (field, arrays) = self.gather_arrow(&rows, (self.row_count()..).zip(values).collect());
        Self::from_arrow(field, arrays)
    }
}
