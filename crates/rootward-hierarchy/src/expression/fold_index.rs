//! The index with which values are folded over a forest, whatever the order of its nodes.

use std::ops::Range;

use crate::dataset::{NONE, Topology, prefetch};
use crate::fixed_point::gather_or;
use crate::parallel;

const PREFETCH_DISTANCE: usize = 16;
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

    pub fn gather_parents<T: Copy + Default + Send + Sync>(
        &self,
        values: &[T],
        missing: T,
    ) -> Vec<T> {
        parallel::gather(&self.collect_slots(values, missing), &self.parent_slots)
    }

    pub fn fold_up<T: Copy + Send + Sync>(
        &self,
        values: &mut [T],
        identity: T,
        merge: impl Fn(T, T) -> T + Sync,
    ) {
        let merge_children = |nodes: Range<usize>| {
            let mut below = vec![identity; self.slot_parents.len() + 1];
            let slots = &self.parent_slots[nodes.clone()];
            for (index, (&value, &slot)) in values[nodes].iter().zip(slots).enumerate() {
                if let Some(&upcoming) = slots.get(index + PREFETCH_DISTANCE) {
                    prefetch(&below, upcoming as usize);
                }
                below[slot as usize] = merge(below[slot as usize], value);
            }
            below
        };
        let node_count = values.len();
        // The parts depend only on the size, so that the rounding of floats does not depend on the
        // number of cores.
        let part_count = if node_count < MIN_SPLIT_NODE_COUNT { 1 } else { 2 };
        let get_start = |part: usize| node_count * part / part_count;
        let mut parts = parallel::map_parallel(0..part_count, |part| {
            merge_children(get_start(part)..get_start(part + 1))
        });
        let mut below = parts.swap_remove(0);
        for part in parts {
            below.iter_mut().zip(part).for_each(|(first, second)| *first = merge(*first, second));
        }
        for (slot, &parent) in self.slot_parents.iter().enumerate().rev() {
            below[parent as usize] = merge(below[parent as usize], below[slot]);
        }
        let parts = values.chunks_mut(node_count.div_ceil(part_count)).enumerate();
        parallel::map_parallel(parts, |(part, values)| {
            let start = part * node_count.div_ceil(part_count);
            let skipped_count =
                self.internal_nodes.partition_point(|entry| (entry.0 as usize) < start);
            for &(node, slot) in &self.internal_nodes[skipped_count..] {
                let Some(value) = values.get_mut(node as usize - start) else { break };
                *value = merge(*value, below[slot as usize]);
            }
        });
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
        parallel::map_row_slices(values, |start, values| {
            for (value, &slot) in values.iter_mut().zip(&self.parent_slots[start..]) {
                *value = merge(*value, above[slot as usize]);
            }
        });
    }
}
