//! Checks a change against a version, and computes the cells that it writes.

use rootward::Scope;

use super::change::{Change, NodeCells};
use super::scale::plan_scale;
use super::scale_rows::plan_row_scale;
use crate::dataset::NONE;
use crate::error::{Error, Result};
use crate::expression::DetailRows;
use crate::fixed_point::Precision;
use crate::value::Value;
use crate::view::View;

pub struct ColumnWrite {
    pub column: usize,
    /// In strictly ascending order of their nodes.
    pub cells: NodeCells,
    /// Holds every number of the column afterwards.
    pub precision: Precision,
}

/// What a valid change does.
pub struct Plan {
    pub writes: Vec<ColumnWrite>,
    /// Its cells are by detail row.
    pub row_write: Option<ColumnWrite>,
    /// How many nodes it adds, removes, moves or edits. `None` for a scatter or a clear.
    pub node_count: Option<usize>,
}

/// Only an update can fail after this: its cycles and duplicates are found as it is applied.
pub fn plan_change(view: &View, change: &Change, first_added_node: u32) -> Result<Plan> {
    let mut writes = Vec::new();
    let mut row_write = None;
    let node_count = match *change {
        Change::Add { ref key, parent, ref cells } => {
            check_node(view, parent)?;
            check_key(view, parent, key, NONE)?;
            writes.push(plan_keys(view, std::slice::from_ref(key), first_added_node));
            for (column, cell) in cells {
                if writes.iter().any(|write| write.column == *column) {
                    let reason = "names the new node, so it takes no other name";
                    return Err(Error::invalid_argument(key, reason));
                }
                writes.push(plan_cells(view, *column, vec![(first_added_node, cell.clone())])?);
            }
            Some(1)
        }
        Change::Set { node, column, ref cell } => {
            check_node(view, node)?;
            writes.push(plan_cells(view, column, vec![(node, cell.clone())])?);
            if column == view.source.key_column {
                check_key(view, view.get_parent(node), &cell.to_string(), node)?;
            }
            Some(1)
        }
        Change::Scale { node, column, factor, places, ref nodes, ref rows } => {
            check_node(view, node)?;
            check_column(view, column)?;
            if let Some(nodes) = nodes {
                check_nodes(view, nodes.iter().copied(), 0..0)?;
            }
            if let Some(table) = view.source.find_detail_table(column) {
                let details = DetailRows::new(view, table);
                let (sums, rows) =
                    plan_row_scale(&details, node, rows.as_deref(), column, factor, places)?;
                writes.push(sums);
                row_write = Some(rows);
            } else {
                writes.push(plan_scale(view, node, nodes.as_deref(), column, factor, places)?);
            }
            Some(writes[0].cells.len())
        }
        Change::Move { node, parent } => check_move(view, node, parent).map(|()| Some(1))?,
        Change::Remove { node, keep_children } => {
            check_node(view, node)?;
            Some(match keep_children {
                true => 1 + check_children_can_move_up(view, node)?,
                false => view.get_size(Scope::Subtree(node))?,
            })
        }
        Change::Mark { node, marked } => {
            check_node(view, node)?;
            Some(usize::from(view.has_mark(node) != marked))
        }
        Change::Scatter { node } | Change::Clear { node } => {
            check_node(view, node).map(|()| None)?
        }
        Change::Update { ref keys, ref parents, ref columns } => {
            let added = first_added_node..first_added_node.saturating_add(keys.len() as u32);
            check_nodes(view, parents.iter().map(|entry| entry.0), added.clone())?;
            for parent in parents.iter().filter_map(|entry| entry.1) {
                check_nodes(view, [parent], added.clone())?;
            }
            writes.push(plan_keys(view, keys, first_added_node));
            let mut nodes: Vec<_> = parents.iter().map(|entry| entry.0).collect();
            for (column, cells) in columns {
                check_nodes(view, cells.iter().map(|cell| cell.0), added.clone())?;
                if writes[1..].iter().any(|write| write.column == *column) {
                    return Err(Error::invalid_argument(
                        view.source.header(*column),
                        "is repeated",
                    ));
                }
                writes.push(plan_cells(view, *column, cells.clone())?);
                nodes.extend(cells.iter().map(|cell| cell.0));
            }
            nodes.extend(added);
            nodes.sort();
            nodes.dedup();
            Some(nodes.len())
        }
    };
    writes.retain(|write| !write.cells.is_empty());
    Ok(Plan { writes, row_write, node_count })
}

fn plan_keys(view: &View, keys: &[String], first_node: u32) -> ColumnWrite {
    let cells = (first_node..).zip(keys.iter().map(|key| Value::Text(key.clone().into())));
    prepare_write(view, view.source.key_column, cells.collect())
}

fn plan_cells(view: &View, column: usize, cells: NodeCells) -> Result<ColumnWrite> {
    check_column(view, column)?;
    Ok(prepare_write(view, column, cells))
}

pub fn prepare_write(view: &View, column: usize, cells: NodeCells) -> ColumnWrite {
    let precision = view.get_stored_numbers(column).map_or_default(|numbers| {
        let values = cells.iter().filter_map(|cell| numbers.convert_cell(&cell.1));
        values.fold(numbers.precision(), Precision::include)
    });
    ColumnWrite { column, cells, precision }
}

fn check_node(view: &View, node: u32) -> Result<()> {
    view.to_index(view.to_node(node)).map(drop)
}

/// Checks that `nodes` ascend, and that each exists or is `added`.
fn check_nodes(
    view: &View,
    nodes: impl IntoIterator<Item = u32>,
    added: std::ops::Range<u32>,
) -> Result<()> {
    let mut previous = None;
    for node in nodes {
        if previous.replace(node) >= Some(node) {
            return Err(Error::invalid_argument(&node.to_string(), "is out of order"));
        }
        if !added.contains(&node) {
            check_node(view, node)?;
        }
    }
    Ok(())
}

/// Checks that no node but `owner` has the id `key`, or the path that it gives under `parent`.
pub fn check_key(view: &View, parent: u32, key: &str, owner: u32) -> Result<()> {
    if key.trim().is_empty() {
        return Err(Error::EmptyId);
    }
    if view.has_ids() && view.find_by_id(key).is_some_and(|other| other != owner) {
        return Err(Error::DuplicateNode { text: key.into() });
    }
    if !view.has_ids() && view.find_children(parent, key).iter().any(|&other| other != owner) {
        let text = view.format_child_path((parent != NONE).then_some(parent), key);
        return Err(Error::DuplicateNode { text });
    }
    Ok(())
}

/// Checks that `parent` is not in the subtree of `node`.
pub fn check_acyclic(view: &View, node: u32, parent: u32) -> Result<()> {
    if view.forest().is_ancestor(node, parent)? {
        let [node, parent] = [node, parent].map(|node| view.format_id(node).into());
        return Err(Error::MoveIntoOwnSubtree { node, parent });
    }
    Ok(())
}

fn check_move(view: &View, node: u32, parent: Option<u32>) -> Result<()> {
    check_node(view, node)?;
    if let Some(parent) = parent {
        check_node(view, parent)?;
        check_acyclic(view, node, parent)?;
    }
    let parent = parent.unwrap_or(NONE);
    if view.has_ids() || parent == view.get_parent(node) {
        return Ok(());
    }
    check_key(view, parent, &view.get_key(node), node)
}

/// Returns the number of children.
fn check_children_can_move_up(view: &View, node: u32) -> Result<usize> {
    let forest = view.forest();
    let child_count = forest.iterate_children(Scope::Subtree(node))?.count();
    if view.has_ids() {
        return Ok(child_count);
    }
    // The keys of the smaller family are looked up in the other.
    let parent = view.get_parent(node);
    let scope = if parent == NONE { Scope::All } else { Scope::Subtree(parent) };
    if forest.iterate_children(scope)?.nth(child_count).is_some() {
        for child in forest.iterate_children(Scope::Subtree(node))? {
            check_key(view, parent, &view.get_key(child), node)?;
        }
        return Ok(child_count);
    }
    for sibling in forest.iterate_children(scope)?.filter(|&sibling| sibling != node) {
        let key = view.get_key(sibling);
        if !view.find_children(node, &key).is_empty() {
            check_key(view, parent, &key, node)?;
        }
    }
    Ok(child_count)
}

pub const MARK_COLUMN_REASON: &str = "`mark` and `unmark` change a mark";

/// Checks that `column` exists, and that its cells can be set.
pub fn check_column(view: &View, column: usize) -> Result<()> {
    let source = &view.source;
    if column >= source.column_count() {
        return Err(Error::UnknownColumn {
            text: column.to_string(),
            headers: source.dataset.table.headers().to_vec(),
        });
    }
    let is_key = column == source.key_column;
    let reason = if is_key && (source.has_ids() || column != source.name_column) {
        "it holds the ids"
    } else if Some(column) == source.parent_column() {
        "`move` and `cut` change a parent"
    } else if Some(column) == source.dataset.marked_column {
        MARK_COLUMN_REASON
    } else {
        return Ok(());
    };
    Err(Error::ReadOnlyColumn { header: source.header(column).into(), reason })
}
