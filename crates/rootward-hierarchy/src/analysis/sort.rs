//! Orders the rows of a report.

use std::cmp::Ordering;

use crate::dataset::MISSING;
use crate::error::Result;
use crate::expression::Vector;
use crate::parallel;

/// Returns the first `limit` rows by the values that `keys` show.
pub fn sort_by_vector(mut keys: Vector<'_>, is_descending: bool, limit: usize) -> Result<Vec<u32>> {
    if keys.holds_totals() {
        keys = keys.into_totals()?.into();
    } else if keys.is_numeric() {
        keys = keys.into_numbers(false)?.into();
    } else if let Some(texts) = keys.collect_texts() {
        return Ok(sort_rows(texts, is_descending, limit));
    }
    let ordinals = parallel::map_items(&keys.to_ordinals()?, |key| (key != MISSING).then_some(key));
    Ok(sort_rows(ordinals, is_descending, limit))
}

/// Returns the first `limit` rows by key, with missing keys last and ties in their order.
pub fn sort_rows<K: Ord + Send>(
    keys: Vec<Option<K>>,
    is_descending: bool,
    limit: usize,
) -> Vec<u32> {
    let mut entries = Vec::with_capacity(keys.len());
    let mut missing = Vec::new();
    for (row, key) in (0_u32..).zip(keys) {
        match key {
            Some(key) => entries.push((key, row)),
            None => missing.push(row),
        }
    }
    let compare = &|a: &(K, u32), b: &(K, u32)| -> Ordering {
        let by_key = if is_descending { b.0.cmp(&a.0) } else { a.0.cmp(&b.0) };
        by_key.then(a.1.cmp(&b.1))
    };
    if limit < entries.len() {
        entries.select_nth_unstable_by(limit, compare);
        entries.truncate(limit);
    }
    parallel::sort_unstable_by(&mut entries, compare);
    entries.into_iter().map(|entry| entry.1).chain(missing).take(limit).collect()
}
