//! Replaces each value of a vector with its rank among the distinct values.

use std::borrow::Cow;
use std::hash::Hash;

use hashbrown::HashMap;

use super::numbers::{Element, Elements, NumberVector};
use super::origin::Origin;
use super::vector::{Lookup, Vector, to_float_ordinal};
use crate::dataset::{MISSING, NONE};
use crate::error::Result;
use crate::parallel;

pub struct Encoding {
    /// The rank of each item's value, or [`NONE`] if it is missing.
    pub codes: Vec<u32>,
    /// For each rank, an item that has it.
    pub representatives: Vec<u32>,
}

impl Encoding {
    /// The codes, with [`MISSING`] for none.
    pub fn to_ranks(&self) -> Vec<i64> {
        parallel::map_items(&self.codes, widen_index)
    }
}

#[inline]
fn widen_index(index: u32) -> i64 {
    if index == NONE { MISSING } else { index.into() }
}

/// Ranks items by `get_sort_key`, which runs once for each distinct result of `get_hash_key`. Each
/// task numbers the keys of its own items, so only its distinct ones are merged in sequence.
fn encode_by<H: Hash + Eq + Send, S: Ord + Send>(
    item_count: usize,
    get_hash_key: impl Fn(usize) -> H + Sync,
    get_sort_key: impl Fn(H, usize) -> Option<S>,
) -> Encoding {
    let mut codes = vec![0; item_count];
    let local_entries = parallel::map_row_slices(&mut codes, |start, codes| {
        let mut entries = HashMap::new();
        for (item, code) in (start..).zip(codes) {
            let next_code = entries.len() as u32;
            *code = entries.entry(get_hash_key(item)).or_insert((next_code, item as u32)).0;
        }
        entries
    });
    let mut global_entries = HashMap::new();
    let renumber = |entries: HashMap<H, (u32, u32)>| {
        let mut global_codes = vec![0; entries.len()];
        for (key, (code, item)) in entries {
            let next_code = global_entries.len() as u32;
            global_codes[code as usize] = global_entries.entry(key).or_insert((next_code, item)).0;
        }
        global_codes
    };
    let global_codes: Vec<Vec<u32>> = local_entries.into_iter().map(renumber).collect();
    let mut ranks = vec![NONE; global_entries.len()];
    let entries = global_entries.into_iter();
    let mut sorted: Vec<_> = entries
        .filter_map(|(key, (code, item))| Some((get_sort_key(key, item as usize)?, item, code)))
        .collect();
    parallel::sort_unstable_by(&mut sorted, &Ord::cmp);
    let mut representatives = Vec::new();
    for equal_entries in sorted.chunk_by(|a, b| a.0 == b.0) {
        for entry in equal_entries {
            ranks[entry.2 as usize] = representatives.len() as u32;
        }
        representatives.push(equal_entries[0].1);
    }
    parallel::map_row_slices(&mut codes, |start, codes| {
        let global_codes = &global_codes[start / parallel::ROWS_PER_TASK];
        let local_ranks = parallel::gather(&ranks, global_codes);
        codes.iter_mut().for_each(|code| *code = local_ranks[*code as usize]);
    });
    Encoding { codes, representatives }
}

/// Encodes integers. Those of a small range need no hashing.
fn encode_integers<T: Copy + Sync>(items: &[T], convert: impl Fn(T) -> i64 + Sync) -> Encoding {
    let ranges = parallel::map_row_ranges(items.len(), |range| {
        // Subtracting 1 wraps a missing value round to the greatest.
        items[range]
            .iter()
            .map(|&item| convert(item))
            .fold((i64::MAX, MISSING), |(min, max), at| (min.min(at.wrapping_sub(1)), max.max(at)))
    });
    let min = ranges.iter().map(|range| range.0).min().unwrap_or(0).saturating_add(1);
    let max = ranges.iter().map(|range| range.1).max().unwrap_or(0);
    if max < min || max.abs_diff(min) >= parallel::ROWS_PER_TASK as u64 / 16 {
        let get_sort_key = |key: i64, _| (key != MISSING).then_some(key);
        return encode_by(items.len(), |item| convert(items[item]), get_sort_key);
    }
    let slot_count = max.abs_diff(min) as usize + 1;
    let get_slot = |item: T| convert(item).abs_diff(min).min(slot_count as u64) as usize;
    let local_items = parallel::map_row_ranges(items.len(), |range| {
        let mut first_items = vec![NONE; slot_count + 1];
        for index in range.rev() {
            first_items[get_slot(items[index])] = index as u32;
        }
        first_items
    });
    let mut ranks = vec![NONE; slot_count + 1];
    let mut representatives = Vec::new();
    for (slot, rank) in ranks[..slot_count].iter_mut().enumerate() {
        if let Some(first) = local_items.iter().map(|items| items[slot]).find(|&at| at != NONE) {
            *rank = representatives.len() as u32;
            representatives.push(first);
        }
    }
    Encoding { codes: parallel::map_items(items, |item| ranks[get_slot(item)]), representatives }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortKey<'a> {
    Integer(i128),
    Text(Cow<'a, str>),
}

fn encode_lookup(lookup: &Lookup<'_>) -> Encoding {
    let origin = &lookup.origin;
    if let (Origin::Month, Some(months)) = (origin, lookup.get_indexes()) {
        return encode_integers(months, widen_index);
    }
    let is_temporal = origin.get_type().is_temporal();
    let has_integer_ids = origin.has_integer_ids();
    let get_sort_key = |item: usize| {
        let index = lookup.get_index(item);
        if is_temporal {
            return origin.get_temporal(index)?.to_nanoseconds().map(SortKey::Integer);
        }
        match origin.get_text(index) {
            text if has_integer_ids => text.parse().ok().map(SortKey::Integer),
            text => (!text.is_empty()).then_some(SortKey::Text(text)),
        }
    };
    let cells = origin.as_cells().filter(|_| lookup.indexes.is_none());
    match (lookup.get_indexes(), cells.and_then(|cells| cells.collect_storage_keys())) {
        (_, Some(keys)) => encode_by(keys.len(), |item| keys[item], |_, item| get_sort_key(item)),
        (Some(indexes), _) if origin.len() < indexes.len() => {
            encode_by(indexes.len(), |item| indexes[item], |_, item| get_sort_key(item))
        }
        _ => {
            let has_padding = origin.has_padding();
            let get_text = |item| match cells {
                Some(cells) if !has_padding => cells.get(item),
                _ => origin.get_text(lookup.get_index(item)),
            };
            encode_by(lookup.len(), get_text, |_, item| get_sort_key(item))
        }
    }
}

fn encode_numbers(numbers: &NumberVector<'_>) -> Encoding {
    match &numbers.elements {
        Elements::Narrow(units) => encode_integers(units, |units| units),
        Elements::Float(floats) => encode_integers(floats, to_float_ordinal),
        Elements::Wide(units) => {
            encode_by(units.len(), |item| units[item], |key, _| (!key.is_missing()).then_some(key))
        }
    }
}

impl Vector<'_> {
    /// Linear in the items, plus a sort of the distinct values.
    pub fn encode(&self) -> Result<Encoding> {
        Ok(match self {
            Self::Numbers(numbers) => encode_numbers(numbers),
            Self::Lookup(lookup) if self.is_numeric() => {
                encode_numbers(&lookup.origin.collect_numbers(lookup.get_indexes(), false)?)
            }
            Self::Lookup(lookup) => encode_lookup(lookup),
        })
    }
}
