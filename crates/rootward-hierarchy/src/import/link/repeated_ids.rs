//! Merges the rows that repeat an id, or gives each a copy of the id's subtree.

use std::sync::Arc;

use super::linked_rows::{LinkedRows, build_tree_error, format_location};
use super::preorder::number_repeated_parts;
use crate::dataset::{IdIndex, NONE, Table, Topology};
use crate::diagnostics::{ImportError, OptionSuggestion};
use crate::import::limits::{MAX_EXPANDED_NODES, build_limit_error};
use crate::import::options::RepeatedIds;
use crate::text::quote_text;

/// The distinct ids, numbered in the order of their first rows.
struct IdGroups {
    first_rows: Vec<u32>,
    group_by_row: Vec<u32>,
    /// The group of each row's parent, or [`NONE`].
    parent_by_row: Vec<u32>,
}

impl IdGroups {
    fn new(table: &Table, id: usize, linked: &LinkedRows) -> Self {
        let index = linked.id_index.as_ref().expect("a layout of ids has an index");
        let indexed_rows = index.find_all(table.cells(id));
        let mut first_rows = Vec::new();
        let mut group_by_row = vec![NONE; table.row_count()];
        for (row, &indexed_row) in indexed_rows.iter().enumerate() {
            if group_by_row[indexed_row as usize] == NONE {
                group_by_row[indexed_row as usize] = first_rows.len() as u32;
                first_rows.push(row as u32);
            }
            group_by_row[row] = group_by_row[indexed_row as usize];
        }
        // An id that is its own parent is a root on each of its rows.
        let find_parent = |(&parent, &group): (&u32, &u32)| {
            group_by_row
                .get(parent as usize)
                .copied()
                .filter(|&other| other != group)
                .unwrap_or(NONE)
        };
        let parent_by_row =
            linked.topology.parents.iter().zip(&group_by_row).map(find_parent).collect();
        Self { first_rows, group_by_row, parent_by_row }
    }

    /// The rows under each group, and last those of the roots, as linked lists in row order.
    fn link_children(&self) -> (Vec<u32>, Vec<u32>) {
        let group_count = self.first_rows.len();
        let mut first_children = vec![NONE; group_count + 1];
        let mut next_siblings = vec![NONE; self.parent_by_row.len()];
        for (row, &parent) in self.parent_by_row.iter().enumerate().rev() {
            let first = &mut first_children[group_count.min(parent as usize)];
            next_siblings[row] = std::mem::replace(first, row as u32);
        }
        (first_children, next_siblings)
    }

    /// The number of nodes after expansion, by Kahn's algorithm; or else a row on a cycle.
    fn count_copies(&self, first_children: &[u32], next_siblings: &[u32]) -> Result<usize, usize> {
        let group_count = self.first_rows.len();
        let mut pending_counts = vec![0_u32; group_count];
        self.group_by_row.iter().for_each(|&group| pending_counts[group as usize] += 1);
        let mut copy_counts = vec![0_usize; group_count];
        let mut stack = vec![(group_count, 1_usize)];
        while let Some((group, copy_count)) = stack.pop() {
            let mut row = first_children[group];
            while row != NONE {
                let child = self.group_by_row[row as usize] as usize;
                copy_counts[child] = copy_counts[child].saturating_add(copy_count);
                pending_counts[child] -= 1;
                if pending_counts[child] == 0 {
                    stack.push((child, copy_counts[child]));
                }
                row = next_siblings[row as usize];
            }
        }
        match pending_counts.iter().position(|&count| count > 0) {
            Some(group) => Err(self.find_cycle_row(group, &pending_counts)),
            None => Ok(copy_counts.into_iter().fold(0, usize::saturating_add)),
        }
    }

    /// Climbs from `group` through groups that are pending, which must end on a cycle.
    fn find_cycle_row(&self, mut group: usize, pending_counts: &[u32]) -> usize {
        let mut pending_rows = vec![0; pending_counts.len()];
        for (row, &parent) in self.parent_by_row.iter().enumerate() {
            if pending_counts.get(parent as usize).is_some_and(|&count| count > 0) {
                pending_rows[self.group_by_row[row] as usize] = row;
            }
        }
        for _ in 0..pending_counts.len() {
            group = self.parent_by_row[pending_rows[group]] as usize;
        }
        pending_rows[group]
    }
}

/// In `linked`, each row is a node whose parent is any one of the rows with its parent's id.
pub fn apply_repeated_ids(
    table: &mut Table,
    id: usize,
    linked: LinkedRows,
    policy: RepeatedIds,
) -> Result<LinkedRows, ImportError> {
    let groups = IdGroups::new(table, id, &linked);
    let mut result = match policy {
        RepeatedIds::Merge => merge_groups(table, id, groups)?,
        RepeatedIds::Expand => expand_groups(table, id, &groups)?,
    };
    result.diagnostics.append(linked.diagnostics);
    Ok(result)
}

fn build_cycle_error(table: &Table, id: usize, row: usize) -> ImportError {
    let id = quote_text(&table.cells(id).get(row));
    build_tree_error(table, row, format!("the parents form a cycle through {id}"))
}

fn merge_groups(table: &Table, id: usize, groups: IdGroups) -> Result<LinkedRows, ImportError> {
    let IdGroups { first_rows, group_by_row, parent_by_row } = groups;
    let get_first_row = |row: usize| first_rows[group_by_row[row] as usize] as usize;
    let has_other_parent = |&row: &usize| parent_by_row[row] != parent_by_row[get_first_row(row)];
    if let Some(row) = (0..table.row_count()).find(has_other_parent) {
        let id = quote_text(&table.cells(id).get(row));
        let location = format_location(table, get_first_row(row));
        let expand = OptionSuggestion::new("repeated_ids", "expand")
            .with_effect("in place of merge, for a copy under each");
        let text = format!("the id {id} has another parent on {location}");
        return Err(build_tree_error(table, row, text).with_suggestions([expand]));
    }
    let parents = first_rows.iter().map(|&row| parent_by_row[row as usize]).collect();
    let topology = Topology::new(parents)
        .map_err(|node| build_cycle_error(table, id, first_rows[node as usize] as usize))?;
    let id_index = IdIndex::new(&table.cells(id).select_rows(&Arc::new(first_rows)));
    let node_by_row = Some(group_by_row);
    Ok(LinkedRows { node_by_row, id_index: Some(id_index), ..LinkedRows::new(topology) })
}

/// Replaces `table` with a row for each copy, in preorder.
fn expand_groups(
    table: &mut Table,
    id: usize,
    groups: &IdGroups,
) -> Result<LinkedRows, ImportError> {
    let (first_children, next_siblings) = groups.link_children();
    let node_count = groups
        .count_copies(&first_children, &next_siblings)
        .map_err(|row| build_cycle_error(table, id, row))?;
    if node_count > MAX_EXPANDED_NODES.max(table.row_count()) {
        return Err(build_limit_error("the expanded tree", MAX_EXPANDED_NODES, "nodes"));
    }
    let (mut rows, mut parents) = (Vec::with_capacity(node_count), Vec::with_capacity(node_count));
    let mut stack = vec![(first_children[groups.first_rows.len()], NONE)];
    while let Some((row, parent)) = stack.pop() {
        if row != NONE {
            let first_child = first_children[groups.group_by_row[row as usize] as usize];
            stack.extend([(next_siblings[row as usize], parent), (first_child, rows.len() as u32)]);
            rows.push(row);
            parents.push(parent);
        }
    }
    let mut linked = LinkedRows::from_sorted_parents(parents);
    let ids = table.cells(id);
    let numbered =
        number_repeated_parts(table, ids, &groups.parent_by_row, &mut linked.diagnostics)?;
    linked.parts = Some(numbered.as_ref().unwrap_or(ids).select_rows(&Arc::new(rows.clone())));
    *table = table.select_rows(rows);
    Ok(linked)
}
