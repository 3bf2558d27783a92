//! Finds the row of an id. Built and probed on every CPU.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::hash_index::HashIndex;
use super::integer::parse_canonical_integer;
use super::text_batch::BATCH_SIZE;
use super::{Cells, NONE, prefetch};
use crate::parallel::{map_parallel, map_row_ranges};

/// An id costs several times what other loops spend on a row, so its tasks are shorter.
const IDS_PER_TASK: usize = 1 << 14;
/// Integer ids index an array if it needs at most this many slots for each row.
const MAX_SLOTS_PER_ROW: u64 = 4;

enum Lookup {
    /// The id of each row is `first_id + row`.
    Sequential {
        first_id: i64,
    },
    /// `slots[id - min_id]` is the row plus 1, or 0.
    Dense {
        min_id: i64,
        slots: Vec<AtomicU32>,
    },
    Hashed(HashIndex),
}

/// An index of a column's non-empty cells. Of the rows that share an id, it finds an arbitrary one.
pub(crate) struct IdIndex {
    ids: Cells,
    lookup: Lookup,
    pub has_integer_ids: bool,
    /// How many rows have an empty id, or the id of a row that is in the index.
    pub invalid_count: usize,
}

impl IdIndex {
    pub fn new(ids: &Cells) -> Self {
        let row_count = ids.row_count();
        let summary = summarize_integers(ids);
        let mut invalid_count = 0;
        let lookup = match summary {
            Some(IntegerSummary { min, is_sequential: true, .. }) => {
                Lookup::Sequential { first_id: min }
            }
            Some(IntegerSummary { min, max, .. })
                if max.abs_diff(min) < MAX_SLOTS_PER_ROW * row_count as u64 =>
            {
                let slots = bytemuck::zeroed_vec(max.abs_diff(min) as usize + 1);
                let counts = map_row_ranges(row_count, |rows| insert_dense(ids, rows, min, &slots));
                invalid_count = counts.iter().sum();
                Lookup::Dense { min_id: min, slots }
            }
            _ => {
                let index = HashIndex::new(row_count);
                let insert = |start| index.insert(ids, start..row_count.min(start + IDS_PER_TASK));
                invalid_count =
                    map_parallel((0..row_count).step_by(IDS_PER_TASK), insert).iter().sum();
                Lookup::Hashed(index)
            }
        };
        Self { ids: ids.clone(), lookup, has_integer_ids: summary.is_some(), invalid_count }
    }

    #[inline]
    pub fn find(&self, id: &str) -> Option<u32> {
        let row = match &self.lookup {
            Lookup::Hashed(index) => index.find(&self.ids, id.as_bytes()),
            _ => self.find_integer(parse_canonical_integer(id.as_bytes(), 0, id.len())?),
        };
        (row != NONE).then_some(row)
    }

    #[inline(always)]
    fn find_integer(&self, id: i64) -> u32 {
        match &self.lookup {
            Lookup::Sequential { first_id } => {
                let row = id.wrapping_sub(*first_id) as u64;
                if row < self.ids.row_count() as u64 { row as u32 } else { NONE }
            }
            Lookup::Dense { min_id, slots } => {
                let slot =
                    usize::try_from(id.wrapping_sub(*min_id)).ok().and_then(|i| slots.get(i));
                slot.map_or(NONE, |slot| slot.load(Relaxed).wrapping_sub(1))
            }
            Lookup::Hashed(_) => NONE,
        }
    }

    /// For each cell of `keys`, the row with that id or [`NONE`].
    pub fn find_all(&self, keys: &Cells) -> Vec<u32> {
        let mut rows = vec![0; keys.row_count()];
        map_parallel(split_tasks(&mut rows), |(first_key, rows)| {
            self.find_range(keys, first_key, rows)
        });
        rows
    }

    /// As [`Self::find_all`]. Also returns the indexes of the keys that were not found, or were
    /// found in their own row.
    pub fn find_parents(&self, keys: &Cells) -> (Vec<u32>, Vec<u32>) {
        let mut rows = vec![0; keys.row_count()];
        let unresolved = map_parallel(split_tasks(&mut rows), |(first_key, rows)| {
            self.find_range(keys, first_key, rows);
            let results = rows.iter().zip(first_key as u32..);
            results
                .filter(|&(&row, key)| row == NONE || row == key)
                .map(|(_, key)| key)
                .collect::<Vec<_>>()
        });
        (rows, unresolved.concat())
    }

    fn find_range(&self, keys: &Cells, first_key: usize, rows: &mut [u32]) {
        match &self.lookup {
            Lookup::Hashed(index) => index.find_range(&self.ids, keys, first_key, rows),
            Lookup::Sequential { .. } => {
                for (row, key) in rows.iter_mut().zip(first_key..) {
                    *row = keys.get_integer(key).map_or(NONE, |id| self.find_integer(id));
                }
            }
            Lookup::Dense { min_id, slots } => {
                for (rows, start) in
                    rows.chunks_mut(BATCH_SIZE).zip((first_key..).step_by(BATCH_SIZE))
                {
                    let mut ids = [None; BATCH_SIZE];
                    for (id, key) in ids.iter_mut().zip(start..start + rows.len()) {
                        *id = keys.get_integer(key);
                        prefetch(slots, id.unwrap_or(0).wrapping_sub(*min_id) as usize);
                    }
                    for (row, id) in rows.iter_mut().zip(ids) {
                        *row = id.map_or(NONE, |id| self.find_integer(id));
                    }
                }
            }
        }
    }
}

/// Yields the rows of each task, after the index of its first one.
fn split_tasks(rows: &mut [u32]) -> impl ExactSizeIterator<Item = (usize, &mut [u32])> {
    rows.chunks_mut(IDS_PER_TASK).enumerate().map(|(task, rows)| (task * IDS_PER_TASK, rows))
}

#[derive(Clone, Copy)]
struct IntegerSummary {
    min: i64,
    max: i64,
    is_sequential: bool,
}

/// `None` unless every id is a canonical integer.
fn summarize_integers(ids: &Cells) -> Option<IntegerSummary> {
    let first_id = if ids.row_count() == 0 { 0 } else { ids.get_integer(0)? };
    let initial = IntegerSummary { min: first_id, max: first_id, is_sequential: true };
    let summaries = map_row_ranges(ids.row_count(), |rows| {
        let mut summary = initial;
        for row in rows {
            let id = ids.get_integer(row)?;
            summary.min = summary.min.min(id);
            summary.max = summary.max.max(id);
            summary.is_sequential &= id.checked_sub(row as i64) == Some(first_id);
        }
        Some(summary)
    });
    summaries.into_iter().try_fold(initial, |total, summary| {
        let IntegerSummary { min, max, is_sequential } = summary?;
        let is_sequential = is_sequential && total.is_sequential;
        Some(IntegerSummary { min: min.min(total.min), max: max.max(total.max), is_sequential })
    })
}

/// Returns how many of `rows` repeat an id.
fn insert_dense(ids: &Cells, rows: Range<usize>, min_id: i64, slots: &[AtomicU32]) -> usize {
    let mut repeated_count = 0;
    for start in rows.clone().step_by(BATCH_SIZE) {
        let batch = start..rows.end.min(start + BATCH_SIZE);
        let mut indexes = [0; BATCH_SIZE];
        for (index, row) in indexes.iter_mut().zip(batch.clone()) {
            *index = ids.get_integer(row).unwrap_or(min_id).abs_diff(min_id) as usize;
            prefetch(slots, *index);
        }
        for (index, row) in indexes.into_iter().zip(batch) {
            repeated_count += usize::from(slots[index].swap(row as u32 + 1, Relaxed) != 0);
        }
    }
    repeated_count
}
