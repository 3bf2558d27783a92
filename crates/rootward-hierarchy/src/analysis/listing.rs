//! Queries that list nodes.

use std::cmp::Reverse;

use rootward::Scope;

use super::columns::{build_node_column, build_text_column, build_weight_column, share_nodes};
use super::totals::{Totals, compute_share};
use crate::error::Result;
use crate::expression::Filter;
use crate::report::{Column, Report, ValueKind};
use crate::value::Value;
use crate::view::{Node, View};

impl View {
    /// The nodes of `scope` that pass `filter`, in preorder, as the columns `node` and `weight`.
    /// Linear in the subtree.
    pub fn list(&self, scope: Option<Node>, filter: &Filter) -> Result<Report<'_>> {
        let scope = self.to_scope(scope)?;
        self.report_weights(filter.select_nodes(self, scope)?, scope, filter)
    }

    /// The `count` heaviest nodes of `scope` that pass `filter`, as the columns `node` and
    /// `weight`. O(√n) each with no filter, and otherwise O(n log n) in the subtree.
    pub fn top(&self, scope: Option<Node>, filter: &Filter, count: usize) -> Result<Report<'_>> {
        let scope = self.to_scope(scope)?;
        self.report_weights(self.find_heaviest(scope, filter, count)?, scope, filter)
    }

    fn report_weights(&self, nodes: Vec<u32>, scope: Scope, filter: &Filter) -> Result<Report<'_>> {
        let nodes = share_nodes(nodes);
        let weights = filter.build_row_weights(self, scope, &nodes)?;
        let weights = weights.map_or_else(|| build_weight_column(self, &nodes), Ok)?;
        let columns = vec![build_node_column("node", self, &nodes), weights];
        Ok(Report::new(columns, nodes.len()))
    }

    /// The children of `scope` as the columns `node`, `count`, `sum` and `share`: in order, or with
    /// `is_ranked` by the magnitude of their sums. With no weights the shares are of the node
    /// count. O(√n) each.
    pub fn summarize_children(&self, scope: Option<Node>, is_ranked: bool) -> Result<Report<'_>> {
        let scope = self.to_scope(scope)?;
        let totals = Totals::new(self, scope, &Filter::default())?;
        let whole = totals.get_total(scope)?;
        let mut children = totals.list_children(scope)?;
        if is_ranked {
            children.sort_by_key(|child| Reverse(child.1.abs()));
        }
        let (nodes, child_totals): (Vec<_>, Vec<_>) = children.into_iter().unzip();
        let sizes = nodes.iter().map(|&node| Ok(self.get_size(Scope::Subtree(node))? as i64));
        let sizes = sizes.collect::<Result<_>>()?;
        let sums = if self.has_weights() { child_totals.clone() } else { Vec::new() };
        let row_count = nodes.len();
        let columns = vec![
            build_node_column("node", self, &share_nodes(nodes)),
            Column::from_counts("count", sizes),
            Column::new("sum", totals.get_kind(), move |row| sums.get(row).copied().into()),
            Column::new("share", ValueKind::Share, move |row| {
                compute_share(child_totals[row], whole).map_or(Value::Missing, Value::Float)
            }),
        ];
        Ok(Report::new(columns, row_count))
    }

    /// The nodes whose name holds `text` in any letter case, in the file's order, as the column
    /// `node`, and `path` where nodes have ids. O(n), on every core.
    pub fn find(&self, text: &str) -> Report<'_> {
        let nodes = share_nodes(self.search_names(text));
        let mut columns = vec![build_node_column("node", self, &nodes)];
        if self.has_ids() {
            columns.push(build_text_column("path", &nodes, |node| {
                self.format_short_path(node).into()
            }));
        }
        Report::new(columns, nodes.len())
    }
}
