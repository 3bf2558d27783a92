//! A stable sort for code whose speed does not matter.

use std::cmp::Ordering;

fn sort_indexes(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes = Vec::from_iter(0..count);
    indexes.sort_by(|&a, &b| compare(a, b));
    indexes
}

/// As [`slice::sort_by_cached_key`], but every caller shares one compiled sort. The standard
/// library compiles some 15 kB for each closure.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], get_key: impl Fn(&T) -> K) {
    let keys: Vec<K> = items.iter().map(get_key).collect();
    let mut sources = sort_indexes(items.len(), &|a, b| keys[a].cmp(&keys[b]));
    // Applies each cycle of the permutation.
    for start in 0..items.len() {
        let mut index = start;
        loop {
            let source = std::mem::replace(&mut sources[index], index);
            if source == start || source == index {
                break;
            }
            items.swap(index, source);
            index = source;
        }
    }
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    let mut rng = fastrand::Rng::with_seed(1);
    for length in 0..100 {
        let mut actual = Vec::from_iter((0..length).map(|index| (rng.u8(..10), index)));
        let mut expected = actual.clone();
        sort_by_key(&mut actual, |item| item.0);
        expected.sort_by_key(|item| item.0);
        assert_eq!(actual, expected);
    }
}
