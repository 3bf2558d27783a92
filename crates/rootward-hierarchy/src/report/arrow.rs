//! Converts a report to Arrow record batches.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef, Decimal128Array, Float64Array, Int64Array, RecordBatch};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_schema::{DECIMAL128_MAX_PRECISION, Field, FieldRef, Schema};

use super::stored::StoredUnits;
use super::table::{Column, Report, ValueKind, Values};
use crate::arrow::build_array;
use crate::dataset::MISSING;
use crate::parallel::{map_indexes, map_row_ranges, map_tasks};
use crate::value::{ColumnType, Value};

/// The metadata key of a decimal column that came from no Arrow decimals, but from text, JSON or a
/// workbook. A frame may turn it into floats.
pub const PARSED_DECIMAL_KEY: &str = "rootward.parsed_decimal";

impl Report<'_> {
    /// Converts the table to one or more record batches, on every core. Cells of an Arrow column
    /// keep its type. A column that is whole and unchanged is shared, and so are computed
    /// numbers; any other column takes time linear in its length.
    pub fn into_record_batches(self) -> Vec<RecordBatch> {
        self.to_record_batches()
    }

    /// About how many bytes [`into_record_batches`](Self::into_record_batches) allocates for text,
    /// judged by a sample of the rows. Paths can make that quadratic in the depth of a tree.
    #[doc(hidden)]
    pub fn estimate_arrow_bytes(&self) -> usize {
        const SAMPLE_COUNT: usize = 16;
        let step = self.row_count() / SAMPLE_COUNT;
        let is_built = |column: &&Column<'_>| {
            let is_text = matches!(column.kind, ValueKind::Text | ValueKind::Node { .. });
            is_text && column.gather_arrow.is_none() && step > 0
        };
        let estimate_column = |column: &Column<'_>| {
            let rows = (0..SAMPLE_COUNT).map(|index| index * step + step / 2);
            rows.map(|row| size_of::<i64>() + column.get(row).into_text().len()).sum::<usize>()
        };
        self.columns()
            .iter()
            .filter(is_built)
            .map(estimate_column)
            .sum::<usize>()
            .saturating_mul(step)
    }

    pub(super) fn to_record_batches(&self) -> Vec<RecordBatch> {
        let row_count = self.row_count();
        let columns = self.columns();
        let cell_count = row_count.saturating_mul(columns.len());
        let columns =
            map_tasks(cell_count, columns.len(), |index| columns[index].to_arrow(row_count));
        build_batches(self.unique_headers(), columns, row_count)
    }
}

/// `columns` have `row_count` rows each.
fn build_batches(
    headers: &[String],
    columns: Vec<(FieldRef, Vec<ArrayRef>)>,
    row_count: usize,
) -> Vec<RecordBatch> {
    let (fields, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let rename = |(field, header): (FieldRef, &String)| {
        Arc::unwrap_or_clone(field).with_name(header).with_nullable(true)
    };
    let schema = Schema::new(Vec::from_iter(fields.into_iter().zip(headers).map(rename)));
    split_into_batches(schema.into(), columns, row_count)
}

/// Starts a batch wherever an array of any column starts.
fn split_into_batches(
    schema: Arc<Schema>,
    columns: Vec<Vec<ArrayRef>>,
    row_count: usize,
) -> Vec<RecordBatch> {
    let mut cursors = vec![(0, 0); columns.len()];
    let mut batches = Vec::new();
    let mut remaining_count = row_count;
    while remaining_count > 0 && !columns.is_empty() {
        let lengths = columns
            .iter()
            .zip(&cursors)
            .map(|(arrays, &(chunk, offset))| arrays[chunk].len() - offset);
        let length = lengths.min().unwrap_or(0);
        let mut slices = Vec::new();
        for (arrays, (chunk, offset)) in columns.iter().zip(&mut cursors) {
            slices.push(arrays[*chunk].slice(*offset, length));
            *offset += length;
            if *offset == arrays[*chunk].len() {
                (*chunk, *offset) = (*chunk + 1, 0);
            }
        }
        batches.push(
            RecordBatch::try_new(schema.clone(), slices).expect("the fields describe the arrays"),
        );
        remaining_count -= length;
    }
    if batches.is_empty() {
        batches.push(RecordBatch::new_empty(schema));
    }
    batches
}

impl Column<'_> {
    fn to_arrow(&self, row_count: usize) -> (FieldRef, Vec<ArrayRef>) {
        if let Some(gather) = &self.gather_arrow {
            return gather();
        }
        describe_arrays(match (&self.values, self.kind) {
            (Values::Stored(units), _) => vec![convert_units(units.clone(), self.scale())],
            (Values::Lookup(get_units), _) => {
                vec![convert_units(
                    StoredUnits::Wide(map_indexes(row_count, get_units).into()),
                    self.scale(),
                )]
            }
            (_, ValueKind::Node { is_integer: false } | ValueKind::Text) => {
                self.collect_texts(row_count)
            }
            _ => vec![self.collect_values(row_count)],
        })
    }

    fn collect_values(&self, row_count: usize) -> ArrayRef {
        let get_value = |row| match (self.get(row), self.kind) {
            (Value::Text(id), ValueKind::Node { .. }) => id.parse::<i64>().ok().into(),
            (value, _) => value,
        };
        let column_type = match self.kind {
            ValueKind::Number { scale: 1.., .. } => ColumnType::Decimal,
            ValueKind::Node { .. } | ValueKind::Count | ValueKind::Number { .. } => {
                ColumnType::Integer
            }
            ValueKind::Flag => ColumnType::Boolean,
            ValueKind::Typed(column_type) => column_type,
            _ => ColumnType::Float,
        };
        build_array(&map_indexes(row_count, get_value), Some(column_type))
    }

    fn collect_texts(&self, row_count: usize) -> Vec<ArrayRef> {
        let collect = |rows: Range<usize>| -> ArrayRef {
            let mut builder = LargeStringBuilder::with_capacity(rows.len(), 16 * rows.len());
            for row in rows {
                match self.get(row) {
                    Value::Missing => builder.append_null(),
                    value => builder.append_value(value.into_text()),
                }
            }
            Arc::new(builder.finish())
        };
        if row_count == 0 { vec![collect(0..0)] } else { map_row_ranges(row_count, collect) }
    }
}

fn describe_arrays(arrays: Vec<ArrayRef>) -> (FieldRef, Vec<ArrayRef>) {
    let mut field = Field::new("", arrays[0].data_type().clone(), true);
    if field.data_type().is_decimal() {
        field.metadata_mut().insert(PARSED_DECIMAL_KEY.to_string(), "true".to_string());
    }
    (field.into(), arrays)
}

/// A bit for each of `values` that `is_present`, or `None` if all are.
fn build_nulls<T: Copy + Sync>(
    values: &[T],
    is_present: impl Fn(T) -> bool + Sync,
) -> Option<NullBuffer> {
    let pack_word = |block: &[T]| {
        if block.iter().fold(true, |all, &value| all & is_present(value)) {
            return u64::MAX;
        }
        block.iter().rfold(0, |word, &value| word << 1 | u64::from(is_present(value))).to_le()
    };
    let pack_range =
        |rows: Range<usize>| Vec::from_iter(values[rows].chunks(u64::BITS as usize).map(pack_word));
    let words = map_row_ranges(values.len(), pack_range).concat();
    let nulls = NullBuffer::new(BooleanBuffer::new(words.into(), 0, values.len()));
    (nulls.null_count() > 0).then_some(nulls)
}

fn convert_units(units: StoredUnits, scale: u32) -> ArrayRef {
    match units {
        StoredUnits::Narrow(units) => {
            let nulls = build_nulls(&units, |units| units != MISSING);
            let integers = Int64Array::new(units, nulls);
            match scale {
                0 => Arc::new(integers),
                _ => convert_wide_units(integers.unary(i128::from), scale),
            }
        }
        StoredUnits::Wide(units) => {
            let nulls = build_nulls(&units, |units| units != i128::MIN);
            convert_wide_units(Decimal128Array::new(units, nulls), scale)
        }
        StoredUnits::Float(floats) => {
            let nulls = build_nulls(&floats, |value| !value.is_nan());
            Arc::new(Float64Array::new(floats, nulls))
        }
    }
}

/// Returns 64-bit integers if all values are such, and otherwise decimals.
fn convert_wide_units(units: Decimal128Array, scale: u32) -> ArrayRef {
    if scale == 0
        && let Ok(integers) = units.try_unary::<_, Int64Type, _>(i64::try_from)
    {
        return Arc::new(integers);
    }
    let decimals = units.with_precision_and_scale(DECIMAL128_MAX_PRECISION, scale as i8);
    Arc::new(decimals.expect("a scale is at most 28"))
}
