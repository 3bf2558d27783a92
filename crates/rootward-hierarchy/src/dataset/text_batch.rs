//! Reads the text of many cells at once, so that their storage is examined once for all of them
//! and their cache misses overlap.

use core::fmt::NumBuffer;

use super::{Cells, MISSING, NONE, prefetch};

/// How many cells wait for memory at the same time.
pub const BATCH_SIZE: usize = 64;

/// Holds the digits of a batch of integers.
pub struct BatchBuffers([NumBuffer<i64>; BATCH_SIZE]);

impl BatchBuffers {
    pub fn new() -> Self {
        Self(std::array::from_fn(|_| NumBuffer::new()))
    }
}

/// The rows from `start` on, with [`NONE`] from `end` on.
pub fn list_batch_rows(start: usize, end: usize) -> [u32; BATCH_SIZE] {
    std::array::from_fn(|index| if start + index < end { (start + index) as u32 } else { NONE })
}

impl Cells {
    /// The text of each of `rows` as [`Self::get_with`] gives it, prefetched. [`NONE`] is empty.
    /// It is in bytes, since slicing a `str` would wait for the text to check its boundaries.
    pub(super) fn gather_texts<'a>(
        &'a self,
        rows: &[u32; BATCH_SIZE],
        buffers: &'a mut BatchBuffers,
    ) -> [&'a [u8]; BATCH_SIZE] {
        let mut rows = *rows;
        if let Some(selection) = self.get_selection() {
            rows = rows.map(|row| selection.get(row as usize).copied().unwrap_or(NONE));
        }
        let mut texts = [&b""[..]; BATCH_SIZE];
        if let Some((grid, column)) = self.grid_source() {
            for &row in rows.iter().filter(|&&row| row != NONE) {
                prefetch(&grid.offsets, row as usize * grid.stride + column);
            }
            for (text, &row) in texts.iter_mut().zip(&rows).filter(|entry| *entry.1 != NONE) {
                let (start, end) = grid.get_bounds(row as usize, column);
                prefetch(grid.text.as_bytes(), start);
                prefetch(grid.text.as_bytes(), end);
                *text = grid.text.as_bytes().get(start..end).unwrap_or_default();
            }
        } else if let Some((column, _)) = self.arrow_source() {
            let Some(integers) = column.as_integers() else {
                column.gather_texts(&rows, &mut texts);
                return texts;
            };
            let values = rows.map(|row| integers.get(row as usize).copied().unwrap_or(MISSING));
            for ((text, value), buffer) in texts.iter_mut().zip(values).zip(&mut buffers.0) {
                *text = if value == MISSING { "" } else { value.format_into(buffer) }.as_bytes();
            }
        }
        texts
    }
}
