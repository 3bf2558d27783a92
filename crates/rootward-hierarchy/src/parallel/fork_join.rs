//! Fork-join parallelism on scoped threads. Small inputs, and a process that cannot start threads,
//! run on the calling thread.

use std::ops::Range;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;

use super::workers::run_workers;

/// The rows in one task. An input with no more starts no thread.
pub const ROWS_PER_TASK: usize = 1 << 16;

static CPU_COUNT: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// The parameters are trait objects so that this is compiled once for each `T` and `R`, and not
/// for each of hundreds of closures.
#[inline(never)]
fn map_dynamically<T, R: Send>(
    tasks: &mut (dyn ExactSizeIterator<Item = T> + Send),
    run_task: &(dyn Fn(T) -> R + Sync),
) -> Vec<R> {
    let mut results = Vec::new();
    results.resize_with(tasks.len(), || None);
    let thread_count = if tasks.len() > 1 { tasks.len().min(*CPU_COUNT) } else { 1 };
    let queue = Mutex::new(tasks.zip(&mut results));
    let take_task = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    run_workers(thread_count, &|| {
        while let Some((task, result)) = take_task() {
            *result = Some(run_task(task));
        }
    });
    results.into_iter().map(|result| result.expect("every task ran")).collect()
}

/// Applies `run_task` to each task on every CPU, and returns the results in the order of `tasks`.
pub fn map_parallel<T, R: Send>(
    mut tasks: impl ExactSizeIterator<Item = T> + Send,
    run_task: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    map_dynamically(&mut tasks, &run_task)
}

/// Applies `run_task` to consecutive ranges that cover `0..row_count`.
pub fn map_row_ranges<R: Send>(
    row_count: usize,
    run_task: impl Fn(Range<usize>) -> R + Sync,
) -> Vec<R> {
    let starts = (0..row_count).step_by(ROWS_PER_TASK);
    map_parallel(starts, |start| run_task(start..row_count.min(start + ROWS_PER_TASK)))
}

/// Applies `run_task` to consecutive slices of `output`, each with the index of its first row.
pub fn map_row_slices<T: Send, R: Send>(
    output: &mut [T],
    run_task: impl Fn(usize, &mut [T]) -> R + Sync,
) -> Vec<R> {
    let slices = output.chunks_mut(ROWS_PER_TASK).enumerate();
    map_parallel(slices, |(index, slice)| run_task(index * ROWS_PER_TASK, slice))
}
