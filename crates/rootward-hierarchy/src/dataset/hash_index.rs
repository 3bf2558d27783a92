//! A hash table from the text of an id to its row.

use core::fmt::NumBuffer;
use std::hash::{BuildHasher, Hasher};
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::DefaultHashBuilder;

use super::text_batch::{BATCH_SIZE, BatchBuffers, list_batch_rows};
use super::{Cells, NONE, prefetch};

/// A lock-free hash table with linear probing. A slot holds a row plus 1 in its low bits and a tag
/// from the hash in the others; 0 is empty.
pub struct HashIndex {
    slots: Vec<AtomicU32>,
    row_mask: u32,
    hash_builder: DefaultHashBuilder,
}

impl HashIndex {
    pub fn new(row_count: usize) -> Self {
        let row_mask = (row_count as u32 + 1).next_power_of_two() - 1;
        let slots = bytemuck::zeroed_vec(2 * row_count + 1);
        Self { slots, row_mask, hash_builder: DefaultHashBuilder::default() }
    }

    /// The first slot to probe for `id`, and its tag.
    #[inline(always)]
    fn hash_id(&self, id: &[u8]) -> (usize, u32) {
        let mut hasher = self.hash_builder.build_hasher();
        hasher.write(id);
        let hash = hasher.finish();
        // The multiplication spreads the low bits, which vary most, over the slot number.
        let mixed = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        (((mixed * self.slots.len() as u64) >> 32) as usize, (hash >> 32) as u32 & !self.row_mask)
    }

    #[inline(always)]
    fn next_slot(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    /// Also prefetches the slots.
    fn hash_batch(&self, ids: &[&[u8]; BATCH_SIZE]) -> [(usize, u32); BATCH_SIZE] {
        let mut hashes = [(0, 0); BATCH_SIZE];
        for (hash, id) in hashes.iter_mut().zip(ids) {
            *hash = self.hash_id(id);
            prefetch(&self.slots, hash.0);
        }
        hashes
    }

    /// Returns how many of `rows` have an empty or repeated id.
    pub fn insert(&self, ids: &Cells, rows: Range<usize>) -> usize {
        let mut invalid_count = 0;
        let mut buffers = BatchBuffers::new();
        for start in rows.clone().step_by(BATCH_SIZE) {
            let texts = ids.gather_texts(&list_batch_rows(start, rows.end), &mut buffers);
            let hashes = self.hash_batch(&texts);
            for ((row, text), hash) in (start..rows.end).zip(texts).zip(hashes) {
                invalid_count += usize::from(!self.insert_row(ids, row, text, hash));
            }
        }
        invalid_count
    }

    #[inline(always)]
    fn insert_row(
        &self,
        ids: &Cells,
        row: usize,
        id: &[u8],
        (mut slot, tag): (usize, u32),
    ) -> bool {
        if id.is_empty() {
            return false;
        }
        loop {
            let mut entry = self.slots[slot].load(Relaxed);
            if entry == 0 {
                match self.slots[slot].compare_exchange(0, tag | (row as u32 + 1), Relaxed, Relaxed)
                {
                    Ok(_) => return true,
                    Err(current) => entry = current,
                }
            }
            if entry & !self.row_mask == tag && has_id(ids, (entry & self.row_mask) - 1, id) {
                return false;
            }
            slot = self.next_slot(slot);
        }
    }

    /// The first row from `slot` on that has `tag` and satisfies `predicate`, or [`NONE`].
    #[inline(always)]
    fn probe(&self, (mut slot, tag): (usize, u32), predicate: impl Fn(u32) -> bool) -> u32 {
        loop {
            let entry = self.slots[slot].load(Relaxed);
            let row = (entry & self.row_mask).wrapping_sub(1);
            if entry == 0 || entry & !self.row_mask == tag && predicate(row) {
                return row;
            }
            slot = self.next_slot(slot);
        }
    }

    pub fn find(&self, ids: &Cells, id: &[u8]) -> u32 {
        self.probe(self.hash_id(id), |row| has_id(ids, row, id))
    }

    /// Each loop over a batch prefetches what the next one reads: the keys, the slots, then the ids.
    pub fn find_range(&self, ids: &Cells, keys: &Cells, first_key: usize, rows: &mut [u32]) {
        let mut key_buffers = BatchBuffers::new();
        let mut id_buffers = BatchBuffers::new();
        for (rows, start) in rows.chunks_mut(BATCH_SIZE).zip((first_key..).step_by(BATCH_SIZE)) {
            let key_rows = list_batch_rows(start, start + rows.len());
            let key_texts = keys.gather_texts(&key_rows, &mut key_buffers);
            let candidates = self.hash_batch(&key_texts).map(|hash| self.probe(hash, |_| true));
            let id_texts = ids.gather_texts(&candidates, &mut id_buffers);
            for (index, row) in rows.iter_mut().enumerate() {
                let is_settled = candidates[index] == NONE || id_texts[index] == key_texts[index];
                *row =
                    if is_settled { candidates[index] } else { self.find(ids, key_texts[index]) };
            }
        }
    }
}

#[inline(always)]
fn has_id(ids: &Cells, row: u32, id: &[u8]) -> bool {
    ids.get_with(row as usize, &mut NumBuffer::new()).as_bytes() == id
}
