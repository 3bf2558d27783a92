//! Folds values over a forest in the order of its nodes, whatever that order is.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::fold_index::FoldIndex;
use crate::dataset::NONE;
use crate::parallel;

/// One forest, or several copies of it in sequence. An *index* is a node of one copy.
pub struct Shape<'a> {
    /// Those of the first copy.
    parents: Cow<'a, [u32]>,
    copy_count: usize,
    fold_index: Arc<OnceLock<FoldIndex>>,
}

impl<'a> Shape<'a> {
    pub fn new(parents: Vec<u32>, copy_count: usize) -> Self {
        Self { parents: parents.into(), copy_count, fold_index: Arc::default() }
    }

    /// `fold_index` is a cache that belongs to `parents`.
    pub fn from_cached(parents: &'a [u32], fold_index: &Arc<OnceLock<FoldIndex>>) -> Self {
        Self { parents: parents.into(), copy_count: 1, fold_index: fold_index.clone() }
    }

    pub fn len(&self) -> usize {
        self.parents.len() * self.copy_count
    }

    /// The parent of each index, or [`NONE`].
    pub fn list_parents(&self) -> Cow<'_, [u32]> {
        if self.copy_count == 1 {
            return Cow::Borrowed(&self.parents);
        }
        let shift_parents = |copy: usize| {
            let offset = (copy * self.parents.len()) as u32;
            self.parents.iter().map(move |parent| parent.saturating_add(offset))
        };
        (0..self.copy_count).flat_map(shift_parents).collect()
    }

    fn get_fold_index(&self) -> &FoldIndex {
        self.fold_index.get_or_init(|| FoldIndex::new(&self.parents))
    }

    fn visit_copies<T: Send>(
        &self,
        values: &mut [T],
        visit: &(dyn Fn(&FoldIndex, &mut [T]) + Sync),
    ) {
        let index = self.get_fold_index();
        let node_count = self.parents.len().max(1);
        let tasks = values.chunks_mut(parallel::ROWS_PER_TASK.next_multiple_of(node_count));
        parallel::map_parallel(tasks, |values| {
            values.chunks_mut(node_count).for_each(|copy| visit(index, copy));
        });
    }

    /// Replaces each value with the merge of its subtree. `merge` is commutative and associative.
    pub fn fold_up<T: Copy + Send + Sync>(
        &self,
        mut values: Vec<T>,
        identity: T,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> Vec<T> {
        self.visit_copies(&mut values, &|index, copy| index.fold_up(copy, identity, &merge));
        values
    }

    /// As [`Self::fold_up`], for the values that `append_values` gives for a range of indexes.
    pub fn collect_and_fold_up<T: Copy + Send + Sync>(
        &self,
        append_values: &(dyn Fn(Range<usize>, &mut Vec<T>) + Sync),
        identity: T,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> Vec<T> {
        if self.copy_count == 1 {
            return self.get_fold_index().collect_and_fold_up(append_values, identity, &merge);
        }
        let mut values = Vec::new();
        append_values(0..self.len(), &mut values);
        self.fold_up(values, identity, merge)
    }

    /// Replaces each value with `combine(value, its parent's value)`. A root's parent has `missing`.
    pub fn combine_with_parents<T: Copy + Send + Sync>(
        &self,
        mut values: Vec<T>,
        missing: T,
        combine: impl Fn(T, T) -> T + Sync,
    ) -> Vec<T> {
        self.visit_copies(&mut values, &|index, copy| {
            index.combine_with_parents(copy, missing, &combine)
        });
        values
    }

    /// Replaces each value with `merge(value, the parent's result)`, or for a root with
    /// `merge(value, identity)`, which must be the value.
    pub fn fold_down<T: Copy + Send + Sync>(
        &self,
        mut values: Vec<T>,
        identity: T,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> Vec<T> {
        self.visit_copies(&mut values, &|index, copy| index.fold_down(copy, identity, &merge));
        values
    }

    /// Sets each flag that has a set one at or above it.
    pub fn extend_to_descendants(&self, flags: Vec<bool>) -> Vec<bool> {
        self.fold_down(flags, false, |own, above| own | above)
    }

    /// Sets each flag that has a set one at or below it.
    pub fn extend_to_ancestors(&self, flags: Vec<bool>) -> Vec<bool> {
        self.fold_up(flags, false, |own, below| own | below)
    }

    /// Replaces each [`NONE`] with the nearest other value above it.
    pub fn inherit(&self, values: Vec<u32>) -> Vec<u32> {
        self.fold_down(values, NONE, |own, above| if own == NONE { above } else { own })
    }
}
