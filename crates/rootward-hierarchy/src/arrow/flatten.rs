//! Builds one vector from the arrays of a column.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};
use arrow_buffer::ScalarBuffer;

use crate::parallel;

/// Fills a vector on every core. `fill` gets the number of an array, the array, a range of its
/// rows, and their output. Each null then becomes `null_value`.
pub fn map_arrays<T: Copy + Default + Send + Sync>(
    arrays: &[ArrayRef],
    null_value: T,
    fill: impl Fn(usize, &ArrayRef, Range<usize>, &mut [T]) + Sync,
) -> Vec<T> {
    let mut output = vec![T::default(); arrays.iter().map(Array::len).sum()];
    let mut rest = &mut output[..];
    let mut tasks = Vec::new();
    for (number, array) in arrays.iter().enumerate() {
        let slice = rest.split_off_mut(..array.len()).expect("the output has every row");
        let starts = (0..).step_by(parallel::ROWS_PER_TASK);
        let slices = starts.zip(slice.chunks_mut(parallel::ROWS_PER_TASK));
        tasks.extend(slices.map(|(start, slice)| (number, start, slice)));
    }
    parallel::map_parallel(tasks.into_iter(), |(number, start, slice)| {
        let array = &arrays[number];
        fill(number, array, start..start + slice.len(), slice);
        if let Some(nulls) = array.nulls().filter(|nulls| nulls.null_count() > 0) {
            let null_rows = !&nulls.inner().slice(start, slice.len());
            null_rows.set_indices().for_each(|row| slice[row] = null_value);
        }
    });
    output
}

/// The values of arrays of the type `T`. A single array without nulls is shared.
pub fn concatenate_values<T: ArrowPrimitiveType>(
    arrays: &[ArrayRef],
    null_value: T::Native,
) -> ScalarBuffer<T::Native> {
    if let [array] = arrays
        && array.null_count() == 0
    {
        return array.as_primitive::<T>().values().clone();
    }
    let values = map_arrays(arrays, null_value, |_, array, rows, output| {
        output.copy_from_slice(&array.as_primitive::<T>().values()[rows]);
    });
    values.into()
}
