//! A column of Arrow arrays, held as they are. Nothing is converted until it is read.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type, Int64Type};
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, LargeStringArray, PrimitiveArray, StringArray,
    StringViewArray, downcast_integer_array, make_array, new_null_array,
};
use arrow_buffer::ScalarBuffer;
use arrow_data::transform::MutableArrayData;
use arrow_schema::{ArrowError, DataType, FieldRef};
use prefetch_index::prefetch_index;

use super::flatten::concatenate_values;
use super::panics::catch_codec_panic;
use super::read::{get_column_type, read_text, read_value};
use crate::parallel::map_row_ranges;
use crate::value::{ColumnType, Value};

/// An array of strings, downcast once.
enum Strings {
    Small(StringArray),
    Large(LargeStringArray),
    Views(StringViewArray),
}

impl Strings {
    fn new(array: &ArrayRef) -> Option<Self> {
        match array.data_type() {
            DataType::Utf8 => Some(Self::Small(array.as_string().clone())),
            DataType::LargeUtf8 => Some(Self::Large(array.as_string().clone())),
            DataType::Utf8View => Some(Self::Views(array.as_string_view().clone())),
            _ => None,
        }
    }

    #[inline(always)]
    fn get(&self, row: usize) -> &str {
        match self {
            Self::Small(strings) if strings.is_valid(row) => strings.value(row),
            Self::Large(strings) if strings.is_valid(row) => strings.value(row),
            Self::Views(strings) if strings.is_valid(row) => strings.value(row),
            _ => "",
        }
    }

    #[inline(always)]
    fn prefetch_offset(&self, row: usize) {
        match self {
            Self::Small(strings) => prefetch_index(strings.value_offsets(), row),
            Self::Large(strings) => prefetch_index(strings.value_offsets(), row),
            Self::Views(strings) => prefetch_index(strings.views(), row),
        }
    }
}

/// Arrays that follow each other.
struct Chunks<T> {
    arrays: Vec<T>,
    /// The first row of each array.
    starts: Vec<usize>,
}

impl<T> Chunks<T> {
    fn new(arrays: Vec<T>, lengths: impl Iterator<Item = usize>) -> Self {
        let starts = lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)));
        Self { starts: starts.collect(), arrays }
    }

    /// The index of the array that holds `row`, and the index in that array.
    #[inline(always)]
    fn locate(&self, row: usize) -> (usize, usize) {
        if self.starts.len() == 1 {
            return (0, row);
        }
        let chunk = self.starts.partition_point(|&start| start <= row) - 1;
        (chunk, row - self.starts[chunk])
    }

    #[inline(always)]
    fn get(&self, row: usize) -> (&T, usize) {
        let (chunk, index) = self.locate(row);
        (&self.arrays[chunk], index)
    }
}

pub(crate) struct ArrowColumn {
    /// The type, and the metadata by which frames know extension types and enumerations.
    pub field: FieldRef,
    pub row_count: usize,
    chunks: Chunks<ArrayRef>,
    /// The arrays themselves if they hold strings, or else their text once it has been borrowed.
    strings: OnceLock<Chunks<Strings>>,
    integers: OnceLock<Option<ScalarBuffer<i64>>>,
}

impl ArrowColumn {
    /// Each of `arrays` has the type of `field`.
    pub fn new(field: FieldRef, mut arrays: Vec<ArrayRef>) -> Self {
        arrays.retain(|array| !array.is_empty());
        if arrays.is_empty() {
            arrays.push(new_null_array(field.data_type(), 0));
        }
        let lengths: Vec<_> = arrays.iter().map(|array| array.len()).collect();
        let strings: Option<_> = arrays.iter().map(Strings::new).collect();
        let strings = strings.map(|strings| Chunks::new(strings, lengths.iter().copied()));
        Self {
            field,
            row_count: lengths.iter().sum(),
            chunks: Chunks::new(arrays, lengths.into_iter()),
            strings: strings.map_or_default(OnceLock::from),
            integers: OnceLock::new(),
        }
    }

    pub fn arrays(&self) -> &[ArrayRef] {
        &self.chunks.arrays
    }

    pub fn column_type(&self) -> ColumnType {
        get_column_type(self.field.data_type())
    }

    /// The values of the first array's dictionary, if it has one.
    pub fn list_dictionary_entries(&self) -> Vec<Value<'_>> {
        let Some(dictionary) = self.arrays()[0].as_any_dictionary_opt() else { return Vec::new() };
        let entries = dictionary.values();
        (0..entries.len()).map(|index| read_value(entries, index)).collect()
    }

    pub fn get_value(&self, row: usize) -> Value<'_> {
        let (array, index) = self.chunks.get(row);
        read_value(array, index)
    }

    #[inline]
    pub fn get_text(&self, row: usize) -> Cow<'_, str> {
        if self.strings.get().is_some() {
            return self.borrow_text(row).into();
        }
        let (array, index) = self.chunks.get(row);
        read_text(array, index)
    }

    /// The first call formats the whole column, unless it holds strings.
    #[inline(always)]
    pub fn borrow_text(&self, row: usize) -> &str {
        let (strings, index) = self.strings.get_or_init(|| self.format_strings()).get(row);
        strings.get(index)
    }

    /// Sets each of `texts` to the text of its row, and prefetches it. A row past the end is empty.
    pub fn gather_texts<'a>(&'a self, rows: &[u32], texts: &mut [&'a [u8]]) {
        let chunks = self.strings.get_or_init(|| self.format_strings());
        // Most columns have one array, and consecutive rows mostly lie in one.
        let chunk = chunks.locate(rows[0] as usize).0;
        let start = chunks.starts[chunk];
        for &row in rows {
            chunks.arrays[chunk].prefetch_offset((row as usize).wrapping_sub(start));
        }
        macro_rules! gather_from {
            ($strings:expr) => {
                for (text, &row) in texts.iter_mut().zip(rows) {
                    let string = match (row as usize).wrapping_sub(start) {
                        index if index < $strings.len() && $strings.is_valid(index) => {
                            $strings.value(index)
                        }
                        _ if row as usize >= self.row_count => "",
                        _ => self.borrow_text(row as usize),
                    };
                    prefetch_text(string);
                    *text = string.as_bytes();
                }
            };
        }
        match &chunks.arrays[chunk] {
            Strings::Small(strings) => gather_from!(strings),
            Strings::Large(strings) => gather_from!(strings),
            Strings::Views(strings) => gather_from!(strings),
        }
    }

    #[cold]
    fn format_strings(&self) -> Chunks<Strings> {
        let format_row = |row| {
            let (array, index) = self.chunks.get(row);
            Some(read_text(array, index))
        };
        let arrays: Vec<LargeStringArray> =
            map_row_ranges(self.row_count, |rows| rows.map(format_row).collect());
        let lengths: Vec<_> = arrays.iter().map(Array::len).collect();
        Chunks::new(arrays.into_iter().map(Strings::Large).collect(), lengths.into_iter())
    }

    /// Prefetches the offset of a string or, with `is_text`, its bytes.
    #[inline(always)]
    pub fn prefetch(&self, row: usize, is_text: bool) {
        if let Some(Some(integers)) = self.integers.get() {
            prefetch_index(integers, row);
        } else if let Some(strings) = self.strings.get() {
            let (strings, index) = strings.get(row);
            if is_text {
                prefetch_text(strings.get(index));
            } else {
                strings.prefetch_offset(index);
            }
        }
    }

    /// The values if all are integers above `i64::MIN`, which stands for a missing one. Floats
    /// count while they are exact, since pandas converts integers with a missing value to them.
    #[inline(always)]
    pub fn as_integers(&self) -> Option<&ScalarBuffer<i64>> {
        self.integers.get_or_init(|| self.collect_integers()).as_ref()
    }

    #[cold]
    fn collect_integers(&self) -> Option<ScalarBuffer<i64>> {
        if *self.field.data_type() == DataType::Int64 {
            let values = concatenate_values::<Int64Type>(self.arrays(), i64::MIN);
            let count_missing = |rows: Range<usize>| {
                values[rows].iter().filter(|&&value| value == i64::MIN).count()
            };
            let missing_count: usize =
                map_row_ranges(values.len(), count_missing).into_iter().sum();
            let null_count: usize = self.arrays().iter().map(Array::null_count).sum();
            return (missing_count == null_count).then_some(values);
        }
        let mut integers = Vec::new();
        for array in self.arrays() {
            downcast_integer_array!(
                array => append_integers(array, &mut integers, |value| {
                    i64::try_from(i128::from(value)).ok().filter(|&value| value != i64::MIN)
                })?,
                DataType::Float32 => append_integers::<Float32Type>(array.as_primitive(), &mut integers, |value| {
                    convert_float(value.into(), f32::MANTISSA_DIGITS)
                })?,
                DataType::Float64 => append_integers::<Float64Type>(array.as_primitive(), &mut integers, |value| {
                    convert_float(value, f64::MANTISSA_DIGITS)
                })?,
                _ => return None,
            );
        }
        Some(integers.into())
    }

    /// The values of `rows`. An index from `row_count` on refers to `extra`, which has this
    /// column's type, and one past the end of that gives a null.
    pub fn gather(&self, rows: &[u32], extra: Option<&ArrayRef>) -> Vec<ArrayRef> {
        let sources: Vec<_> = self.arrays().iter().chain(extra).collect();
        let extra_rows = self.row_count..self.row_count + extra.map_or(0, Array::len);
        let locate = |row: u32| match row as usize {
            row if row < self.row_count => Some(self.chunks.locate(row)),
            row if extra_rows.contains(&row) => Some((sources.len() - 1, row - self.row_count)),
            _ => None,
        };
        // Consecutive rows of one array are taken at once.
        let is_run = |&row: &u32, &next: &u32| {
            row.checked_add(1) == Some(next) && locate(next).is_some_and(|(_, index)| index > 0)
        };
        let copy_runs = || -> Result<ArrayRef, ArrowError> {
            let sources: Vec<_> = sources.iter().map(|array| array.to_data()).collect();
            let has_gaps = rows.iter().any(|&row| row as usize >= extra_rows.end);
            let mut output =
                MutableArrayData::try_new(sources.iter().collect(), has_gaps, rows.len())?;
            for run in rows.chunk_by(is_run) {
                match locate(run[0]) {
                    Some((source, start)) => output.try_extend(source, start, start + run.len())?,
                    None => output.try_extend_nulls(1)?,
                }
            }
            Ok(make_array(output.freeze()))
        };
        let slice_run = |run: &[u32]| match locate(run[0]) {
            Some((source, start)) => sources[source].slice(start, run.len()),
            None => new_null_array(self.field.data_type(), 1),
        };
        match catch_codec_panic(copy_runs) {
            Ok(array) => vec![array],
            // One array cannot hold the values, since its offsets or dictionary keys would overflow.
            Err(_) if rows.is_empty() => vec![sources[0].slice(0, 0)],
            Err(_) => rows.chunk_by(is_run).map(slice_run).collect(),
        }
    }
}

/// A text may straddle two cache lines.
#[inline(always)]
fn prefetch_text(text: &str) {
    prefetch_index(text.as_bytes(), 0);
    prefetch_index(text.as_bytes(), text.len().wrapping_sub(1));
}

fn convert_float(value: f64, mantissa_digits: u32) -> Option<i64> {
    if value.is_nan() {
        return Some(i64::MIN);
    }
    let integer = value as i64;
    (integer as f64 == value && integer.unsigned_abs() < 1 << mantissa_digits).then_some(integer)
}

fn append_integers<T: ArrowPrimitiveType>(
    array: &PrimitiveArray<T>,
    integers: &mut Vec<i64>,
    convert: impl Fn(T::Native) -> Option<i64>,
) -> Option<()> {
    integers.reserve(array.len());
    for value in array {
        integers.push(value.map_or(Some(i64::MIN), &convert)?);
    }
    Some(())
}
