//! The index with which values are folded over a forest, whatever the order of its nodes.

use std::ops::Range;

use crate::dataset::{NONE, Topology, prefetch};
use crate::fixed_point::gather_or;
use crate::parallel;

const PREFETCH_DISTANCE: usize = 16;
/// This many values stay in the first-level cache.
const BLOCK_LENGTH: usize = 1024;
/// A smaller fold does not pay for a second thread and a second array of slots.
const MIN_SPLIT_NODE_COUNT: usize = 1 << 18;

/// The internal nodes of a forest, numbered by *slot*, each after its parent. A fold reads the nodes
/// in sequence, and its random accesses go to the much smaller array of slots.
pub struct FoldIndex {
    /// For each node. A root has the slot after the last.
    parent_slots: Vec<u32>,
    /// For each slot, likewise.
    slot_parents: Vec<u32>,
    /// Each internal node with its slot, in ascending order.
    internal_nodes: Vec<(u32, u32)>,
}

/// Returns the nodes that have a child, and the index in that list of each node that is in it.
fn list_internal_nodes(parents: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let node_count = parents.len();
    let mut is_internal = vec![false; node_count + 1];
    for &parent in parents {
        is_internal[(parent as usize).min(node_count)] = true;
    }
    // The spare entry lets the loop append without a branch.
    let mut nodes = vec![0; node_count + 1];
    let mut count = 0_u32;
    let append = |(node, &is_internal): (usize, &bool)| {
        nodes[count as usize] = node as u32;
        count += u32::from(is_internal);
        count.wrapping_sub(1)
    };
    let indexes = is_internal[..node_count].iter().enumerate().map(append).collect();
    nodes.truncate(count as usize);
    (nodes, indexes)
}

impl FoldIndex {
    pub fn new(parents: &[u32]) -> Self {
        let (nodes, mut slots) = list_internal_nodes(parents);
        let slot_count = nodes.len() as u32;
        let internal_parents = gather_or(&slots, &parallel::gather(parents, &nodes), NONE);
        let topology = Topology::new(internal_parents).expect("a forest has no cycle");
        let mut internal_nodes: Vec<_> = nodes.into_iter().map(|node| (node, 0)).collect();
        for (slot, index) in (0..).zip(topology.iterate_top_down()) {
            internal_nodes[index as usize].1 = slot;
        }
        for &(node, slot) in &internal_nodes {
            slots[node as usize] = slot;
        }
        let parent_slots = gather_or(&slots, parents, slot_count);
        let mut slot_parents = vec![0; internal_nodes.len()];
        for &(node, slot) in &internal_nodes {
            slot_parents[slot as usize] = parent_slots[node as usize];
        }
        Self { parent_slots, slot_parents, internal_nodes }
    }

    /// The value of each slot, and then `for_roots`.
    fn collect_slots<T: Copy>(&self, values: &[T], for_roots: T) -> Vec<T> {
        let mut slot_values = vec![for_roots; self.slot_parents.len() + 1];
        for &(node, slot) in &self.internal_nodes {
            slot_values[slot as usize] = values[node as usize];
        }
        slot_values
    }

    /// Merges `values`, which are those of the nodes from `first_node` on, into their parents' slots.
    fn merge_children<T: Copy>(
        &self,
        below: &mut [T],
        first_node: usize,
        values: &[T],
        merge: &impl Fn(T, T) -> T,
    ) {
        let slots = &self.parent_slots[first_node..];
        for (index, (&value, &slot)) in values.iter().zip(slots).enumerate() {
            if let Some(&upcoming) = slots.get(index + PREFETCH_DISTANCE) {
                prefetch(below, upcoming as usize);
            }
            below[slot as usize] = merge(below[slot as usize], value);
        }
    }

    /// Completes a fold. `below` has the merge of each slot's children, apart from those in `other`,
    /// which may be empty.
    fn merge_descendants<T: Copy + Send + Sync>(
        &self,
        values: &mut [T],
        mut below: Vec<T>,
        other: &[T],
        merge: &(impl Fn(T, T) -> T + Sync),
    ) {
        below.iter_mut().zip(other).for_each(|(first, &second)| *first = merge(*first, second));
        for (slot, &parent) in self.slot_parents.iter().enumerate().rev() {
            below[parent as usize] = merge(below[parent as usize], below[slot]);
        }
        let part_length = values.len().div_ceil(2).max(MIN_SPLIT_NODE_COUNT);
        parallel::map_parallel(values.chunks_mut(part_length).enumerate(), |(part, values)| {
            let start = part * part_length;
            let skipped_count =
                self.internal_nodes.partition_point(|entry| (entry.0 as usize) < start);
            for &(node, slot) in &self.internal_nodes[skipped_count..] {
                let Some(value) = values.get_mut(node as usize - start) else { break };
                *value = merge(*value, below[slot as usize]);
            }
        });
    }

    /// Replaces each value with the merge of its subtree.
    pub fn fold_up<T: Copy + Send + Sync>(
        &self,
        values: &mut [T],
        identity: T,
        merge: &(impl Fn(T, T) -> T + Sync),
    ) {
        let mut below = vec![identity; self.slot_parents.len() + 1];
        self.merge_children(&mut below, 0, values, merge);
        self.merge_descendants(values, below, &[], merge);
    }

    /// As [`Self::fold_up`], for the values that `append_values` gives for a range of nodes. One
    /// thread collects them while the other starts to merge. The split depends only on the size, so
    /// that the rounding of floats does not depend on the number of cores.
    pub fn collect_and_fold_up<T: Copy + Send + Sync>(
        &self,
        append_values: &(dyn Fn(Range<usize>, &mut Vec<T>) + Sync),
        identity: T,
        merge: &(impl Fn(T, T) -> T + Sync),
    ) -> Vec<T> {
        let node_count = self.parent_slots.len();
        let mut values = Vec::with_capacity(node_count);
        if node_count < MIN_SPLIT_NODE_COUNT {
            append_values(0..node_count, &mut values);
            self.fold_up(&mut values, identity, merge);
            return values;
        }
        let split = node_count / 3 * 2;
        let create_slots = || vec![identity; self.slot_parents.len() + 1];
        let collect_and_merge_rest = || {
            append_values(0..node_count, &mut values);
            let mut below = create_slots();
            self.merge_children(&mut below, split, &values[split..], merge);
            below
        };
        let merge_first_part = || {
            let mut below = create_slots();
            let mut block = Vec::new();
            for start in (0..split).step_by(BLOCK_LENGTH) {
                block.clear();
                append_values(start..split.min(start + BLOCK_LENGTH), &mut block);
                self.merge_children(&mut below, start, &block, merge);
            }
            below
        };
        let (rest, first) = parallel::join(node_count, collect_and_merge_rest, merge_first_part);
        self.merge_descendants(&mut values, first, &rest, merge);
        values
    }

    /// Replaces each value with `merge(value, the entry of its parent's slot)`.
    fn merge_parents<T: Copy + Send + Sync>(
        &self,
        values: &mut [T],
        slot_values: &[T],
        merge: impl Fn(T, T) -> T + Sync,
    ) {
        parallel::update_items(values, &self.parent_slots, move |value, slot| {
            merge(value, slot_values[slot as usize])
        });
    }

    /// Replaces each value with `combine(value, its parent's value)`. A root's parent has `missing`.
    pub fn combine_with_parents<T: Copy + Send + Sync>(
        &self,
        values: &mut [T],
        missing: T,
        combine: impl Fn(T, T) -> T + Sync,
    ) {
        let slot_values = self.collect_slots(values, missing);
        self.merge_parents(values, &slot_values, combine);
    }

    pub fn fold_down<T: Copy + Send + Sync>(
        &self,
        values: &mut [T],
        identity: T,
        merge: impl Fn(T, T) -> T + Sync,
    ) {
        let mut above = self.collect_slots(values, identity);
        for (slot, &parent) in self.slot_parents.iter().enumerate() {
            above[slot] = merge(above[slot], above[parent as usize]);
        }
        self.merge_parents(values, &above, merge);
    }
}
