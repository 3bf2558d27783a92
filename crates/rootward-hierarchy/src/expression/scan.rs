//! Fast paths over a whole column of cells, which read Arrow's buffers directly.

use core::fmt::NumBuffer;

use arrow_array::cast::AsArray;
use arrow_array::types::Date32Type;
use arrow_array::{Array, ArrayRef, StringViewArray, downcast_dictionary_array};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;

use crate::arrow::{map_arrays, read_text};
use crate::dataset::{Cells, MISSING};
use crate::parallel;

/// A view holds a string of up to this many bytes itself.
const MAX_INLINE_BYTES: usize = 12;

/// Only as parameters are the slices known not to overlap what `convert` reads.
#[inline(never)]
fn fill_from<V: Copy, T>(output: &mut [T], values: &[V], convert: impl Fn(V) -> T) {
    for (entry, &value) in output.iter_mut().zip(values) {
        *entry = convert(value);
    }
}

/// Converts the text of each dictionary entry once. `None` unless the arrays are dictionaries that
/// are no larger than the column.
fn map_dictionaries<T: Copy + Default + Send + Sync>(
    arrays: &[ArrayRef],
    convert: impl Fn(usize, &str) -> T,
) -> Option<Vec<T>> {
    let dictionaries = arrays.iter().map(|array| Some(array.as_any_dictionary_opt()?.values()));
    let dictionaries: Vec<_> = dictionaries.collect::<Option<_>>()?;
    if dictionaries.iter().zip(arrays).any(|(values, array)| values.len() > array.len()) {
        return None;
    }
    let mut entry_count = 0;
    let convert_dictionary = |values: &&ArrayRef| {
        let first = entry_count + 1;
        entry_count += values.len();
        Vec::from_iter((0..values.len()).map(|at| convert(first + at, &read_text(values, at))))
    };
    let results: Vec<_> = dictionaries.iter().map(convert_dictionary).collect();
    let null_value = convert(0, "");
    Some(map_arrays(arrays, null_value, |number, array, rows, output| {
        let results = &results[number][..];
        downcast_dictionary_array!(
            array => fill_from(output, &array.keys().values()[rows], move |key| {
                results.get(key.as_usize()).copied().unwrap_or(null_value)
            }),
            _ => unreachable!("each array is a dictionary")
        );
    }))
}

impl Cells {
    /// Converts the text of each cell, without its padding.
    pub(super) fn map_texts<T: Copy + Default + Send + Sync>(
        &self,
        convert: impl Fn(&str) -> T + Sync,
    ) -> Vec<T> {
        let arrays = self.as_arrow().map(|column| column.arrays());
        let converted = arrays.and_then(|arrays| map_dictionaries(arrays, |_, text| convert(text)));
        converted.unwrap_or_else(|| {
            let has_padding = self.may_have_padding();
            let convert_row = |row| {
                let mut buffer = NumBuffer::new();
                let text = self.get_with(row, &mut buffer);
                convert(if has_padding { text.trim() } else { text })
            };
            parallel::map_indexes(self.row_count(), convert_row)
        })
    }

    /// Gives `is_equal_accepted` for each cell that is `text`, and the opposite for the others.
    pub(super) fn test_equality(&self, text: &str, is_equal_accepted: bool) -> Vec<bool> {
        if let Some(passes) = self.test_dictionary_keys(text, is_equal_accepted) {
            return passes;
        }
        let column = self.as_arrow().filter(|column| {
            *column.field.data_type() == DataType::Utf8View
                && (1..=MAX_INLINE_BYTES).contains(&text.len())
        });
        let Some(column) = column else {
            return self.map_texts(|cell| (cell == text) == is_equal_accepted);
        };
        let expected = StringViewArray::from_iter_values([text]).views()[0];
        map_arrays(column.arrays(), !is_equal_accepted, |_, array, rows, output| {
            let views = &array.as_string_view().views()[rows];
            fill_from(output, views, move |view| (view == expected) == is_equal_accepted);
        })
    }

    /// As [`Self::test_equality`], if each array is a dictionary that has `text` exactly once.
    fn test_dictionary_keys(&self, text: &str, is_equal_accepted: bool) -> Option<Vec<bool>> {
        let arrays = self.as_arrow().filter(|_| !text.is_empty())?.arrays();
        let find_key = |array: &ArrayRef| {
            let values = array.as_any_dictionary_opt()?.values();
            let mut keys = (0..values.len()).filter(|&key| read_text(values, key) == text);
            (values.len() <= array.len()).then(|| keys.next().filter(|_| keys.next().is_none()))?
        };
        let keys: Vec<usize> = arrays.iter().map(find_key).collect::<Option<_>>()?;
        fn compare_keys<K: ArrowNativeType>(
            output: &mut [bool],
            keys: &[K],
            key: usize,
            is_equal_accepted: bool,
        ) {
            let key = K::from_usize(key);
            fill_from(output, keys, move |other| (Some(other) == key) == is_equal_accepted);
        }
        Some(map_arrays(arrays, !is_equal_accepted, |number, array, rows, output| {
            downcast_dictionary_array!(
                array => compare_keys(output, &array.keys().values()[rows], keys[number], is_equal_accepted),
                _ => unreachable!("each array is a dictionary")
            );
        }))
    }

    /// Converts the days since 1970 of each cell, or [`MISSING`], if they are Arrow dates.
    pub(super) fn map_days<T: Copy + Default + Send + Sync>(
        &self,
        convert: impl Fn(i64) -> T + Sync,
    ) -> Option<Vec<T>> {
        let column =
            self.as_arrow().filter(|column| *column.field.data_type() == DataType::Date32)?;
        Some(map_arrays(column.arrays(), convert(MISSING), |_, array, rows, output| {
            let days = &array.as_primitive::<Date32Type>().values()[rows];
            fill_from(output, days, |day| convert(day.into()));
        }))
    }

    /// An integer for each cell, such that cells with one integer are equal, if the storage has one.
    pub(super) fn collect_storage_keys(&self) -> Option<Vec<i64>> {
        let arrays = self.as_arrow()?.arrays();
        self.map_days(|day| day).or_else(|| map_dictionaries(arrays, |entry, _| entry as i64))
    }
}
