//! Data-parallel loops over rows.

use std::cmp::Ordering;
use std::ops::Range;

use super::fork_join::{ROWS_PER_TASK, map_parallel, map_row_ranges, map_row_slices};

/// Returns `get_item(index)` for each index below `count`.
pub fn map_indexes<T: Clone + Default + Send>(
    count: usize,
    get_item: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let mut items = vec![T::default(); count];
    map_row_slices(&mut items, |start, slice| {
        for (index, item) in (start..).zip(slice) {
            *item = get_item(index);
        }
    });
    items
}

/// Returns `convert(item)` for each item, in loops that can be vectorized.
pub fn map_items<A: Copy + Sync, T: Clone + Default + Send>(
    items: &[A],
    convert: impl Fn(A) -> T + Sync,
) -> Vec<T> {
    zip_items(items, &vec![(); items.len()], move |item, ()| convert(item))
}

/// Returns `combine(a, b)` for the items of two slices of one length.
pub fn zip_items<A: Copy + Sync, B: Copy + Sync, T: Clone + Default + Send>(
    left: &[A],
    right: &[B],
    combine: impl Fn(A, B) -> T + Sync,
) -> Vec<T> {
    /// Only as parameters are the slices known not to overlap what `combine` reads.
    #[inline(never)]
    fn fill<A: Copy, B: Copy, T>(
        results: &mut [T],
        left: &[A],
        right: &[B],
        combine: &impl Fn(A, B) -> T,
    ) {
        for ((result, &a), &b) in results.iter_mut().zip(left).zip(right) {
            *result = combine(a, b);
        }
    }
    let mut results = vec![T::default(); left.len()];
    map_row_slices(&mut results, |start, slice| {
        fill(slice, &left[start..], &right[start..], &combine)
    });
    results
}

/// Replaces each of `items` with `combine(item, other)`. The slices have one length.
pub fn update_items<T: Copy + Send, U: Copy + Sync>(
    items: &mut [T],
    others: &[U],
    combine: impl Fn(T, U) -> T + Sync,
) {
    map_row_slices(items, |start, slice| {
        for (item, &other) in slice.iter_mut().zip(&others[start..]) {
            *item = combine(*item, other);
        }
    });
}

pub fn gather<T: Copy + Default + Send + Sync>(items: &[T], indexes: &[u32]) -> Vec<T> {
    map_items(indexes, move |index| items[index as usize])
}

/// Returns the indexes below `count` that satisfy `predicate`, in order.
pub fn filter_indexes(count: usize, predicate: impl Fn(u32) -> bool + Sync) -> Vec<u32> {
    let filter = |range: Range<usize>| {
        Vec::from_iter((range.start as u32..range.end as u32).filter(|&index| predicate(index)))
    };
    map_row_ranges(count, filter).concat()
}

/// As [`filter_indexes`], for callers that index by `usize`.
pub fn filter_rows(row_count: usize, predicate: impl Fn(usize) -> bool + Sync) -> Vec<usize> {
    filter_indexes(row_count, |row| predicate(row as usize))
        .into_iter()
        .map(|row| row as usize)
        .collect()
}

/// Returns `run_task(index)` for each index below `task_count`. The tasks run on every core, unless
/// `row_count`, the rows that they handle, is too small to be worth a thread.
pub fn map_tasks<R: Send>(
    row_count: usize,
    task_count: usize,
    run_task: impl Fn(usize) -> R + Sync,
) -> Vec<R> {
    if row_count <= ROWS_PER_TASK {
        return (0..task_count).map(run_task).collect();
    }
    map_parallel(0..task_count, run_task)
}

/// Runs two tasks, each of which handles `row_count` rows.
pub fn join<A: Send, B: Send>(
    row_count: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if row_count <= ROWS_PER_TASK {
        return (first(), second());
    }
    let mut first_result = None;
    let mut second_result = None;
    let tasks: [Box<dyn FnOnce() + Send>; 2] =
        [Box::new(|| first_result = Some(first())), Box::new(|| second_result = Some(second()))];
    map_parallel(tasks.into_iter(), |task| task());
    first_result.zip(second_result).expect("both tasks ran")
}

/// Partitions at the median, and sorts the halves side by side.
pub fn sort_unstable_by<T: Send>(items: &mut [T], compare: &(impl Fn(&T, &T) -> Ordering + Sync)) {
    let count = items.len();
    if count <= ROWS_PER_TASK {
        return items.sort_unstable_by(compare);
    }
    let (low, _, high) = items.select_nth_unstable_by(count / 2, compare);
    join(count, || low.sort_unstable_by(compare), || high.sort_unstable_by(compare));
}
