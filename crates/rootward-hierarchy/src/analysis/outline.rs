//! Chooses the rows of a drawn tree.

use rootward::Scope;

use super::columns::{build_node_column, share_nodes};
use super::selection::{Entry, Selection};
use super::totals::{Totals, compute_share};
use crate::dataset::NONE;
use crate::error::Result;
use crate::expression::Filter;
use crate::number::Number;
use crate::report::{Column, Report, RowOutline, ValueKind};
use crate::value::Value;
use crate::view::{Node, View};

/// How much of a tree an outline shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Every node down to this many levels below the top.
    Depth(usize),
    /// The largest and highest nodes that fit in this many rows.
    Rows(usize),
}

/// One row of an [`Outline`].
#[derive(Clone, Debug, PartialEq)]
pub struct OutlineRow {
    /// `None` for a row that stands for the siblings that are not shown.
    pub node: Option<Node>,
    /// The number of edges below the top.
    pub level: usize,
    /// The subtree's total, or that of the siblings.
    pub total: Number,
    /// The total as a fraction of the whole, unless that is 0.
    pub share: Option<f64>,
    /// How many children are not shown, or with no `node` how many siblings.
    pub hidden_count: usize,
}

/// A tree as rows in preorder, with siblings by the magnitude of their totals.
#[derive(Debug)]
pub struct Outline<'a> {
    view: &'a View,
    /// The rows.
    pub rows: Vec<OutlineRow>,
    /// [`ValueKind::Count`] if the totals count nodes because there are no weights.
    pub total_kind: ValueKind,
}

impl View {
    /// Chooses the rows to draw for `scope`. With a filter, the totals are of the nodes that pass,
    /// and a subtree with none is left out. O(√n) for each child of a shown node, and with a filter
    /// linear in the subtree.
    pub fn outline(
        &self,
        scope: Option<Node>,
        filter: &Filter,
        extent: Extent,
    ) -> Result<Outline<'_>> {
        let scope = self.to_scope(scope)?;
        let totals = Totals::new(self, scope, filter)?;
        let whole = totals.get_total(scope)?;
        let tops = match scope {
            Scope::All => totals.list_children(scope)?,
            Scope::Subtree(top) => vec![(top, whole)],
        };
        let mut selection = Selection::new(whole, tops, &|_| false);
        let mut next_parent = 0;
        while let Some(parent) = choose_parent(&selection, extent, &mut next_parent) {
            selection.show_child(parent, |node| totals.list_children(Scope::Subtree(node)))?;
        }
        let rows = self.list_outline_rows(&selection.entries);
        Ok(Outline { view: self, rows, total_kind: totals.get_kind() })
    }

    /// `nodes` are in preorder, and may repeat. O(n).
    pub(crate) fn outline_preorder_rows(&self, nodes: &[u32]) -> RowOutline {
        let mut levels = vec![NONE; self.index_count];
        let get_level = |&node: &u32| {
            // A parent that has no row, or is `NONE`, gives level 0.
            let parent_level = levels.get(self.get_parent(node) as usize).unwrap_or(&NONE);
            levels[node as usize] = parent_level.wrapping_add(1);
            levels[node as usize]
        };
        RowOutline::from_levels(nodes, nodes.iter().map(get_level).collect())
    }

    fn list_outline_rows(&self, entries: &[Entry]) -> Vec<OutlineRow> {
        let build_row = |node, level, total, hidden_count| OutlineRow {
            node,
            level,
            total,
            share: compute_share(total, entries[0].total),
            hidden_count,
        };
        let mut rows = Vec::new();
        let mut stack = vec![(0, false)];
        while let Some((index, is_remainder)) = stack.pop() {
            let entry = &entries[index];
            if is_remainder {
                let total = entry.hidden.iter().map(|child| child.total).sum();
                rows.push(build_row(None, entry.level, total, entry.hidden.len()));
                continue;
            }
            if entry.node != NONE {
                let hidden_count = if entry.shown.is_empty() { entry.hidden.len() } else { 0 };
                let node = Some(self.to_node(entry.node));
                rows.push(build_row(node, entry.level - 1, entry.total, hidden_count));
            }
            if entry.has_remainder() {
                stack.push((index, true));
            }
            stack.extend(entry.shown.iter().rev().map(|&child| (child, false)));
        }
        rows
    }
}

/// Returns the entry whose largest hidden child is shown next. Entries before `next_parent` have
/// no hidden children.
fn choose_parent(
    selection: &Selection<'_>,
    extent: Extent,
    next_parent: &mut usize,
) -> Option<usize> {
    let entries = &selection.entries;
    match extent {
        Extent::Depth(depth) => {
            *next_parent +=
                entries[*next_parent..].iter().position(|entry| !entry.hidden.is_empty())?;
            (entries[*next_parent].level <= depth).then_some(*next_parent)
        }
        Extent::Rows(max_rows) if selection.count_rows() >= max_rows => None,
        Extent::Rows(_) => selection.find_best_parent(|_, _| true),
    }
}

impl Outline<'_> {
    /// The rows as a table with the columns `node`, `level`, `total`, `share` and `more`. O(rows).
    pub fn to_report(&self) -> Report<'_> {
        let rows = &self.rows;
        let nodes: Vec<_> =
            rows.iter().map(|row| row.node.map_or(NONE, |node| node.index)).collect();
        let columns = vec![
            build_node_column("node", self.view, &share_nodes(nodes)),
            Column::new("level", ValueKind::Count, |row| Some(rows[row].level).into()),
            Column::new("total", self.total_kind, |row| rows[row].total.into()),
            Column::new("share", ValueKind::Share, |row| {
                rows[row].share.map_or(Value::Missing, Value::Float)
            }),
            Column::new("more", ValueKind::Count, |row| Some(rows[row].hidden_count).into()),
        ];
        Report::new(columns, rows.len())
    }
}
