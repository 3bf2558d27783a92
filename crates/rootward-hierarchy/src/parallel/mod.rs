//! Parallelism on scoped threads. No thread outlives a call, so a process may fork.

mod fork_join;
mod loops;
mod ordered_writer;
mod workers;

pub use fork_join::{ROWS_PER_TASK, map_parallel, map_row_ranges, map_row_slices};
pub use loops::{
    filter_indexes, filter_rows, gather, join, map_indexes, map_items, map_tasks, sort_unstable_by,
    update_items, zip_items,
};
pub use ordered_writer::write_in_order;
pub use workers::{ThreadPlacement, run_workers};
