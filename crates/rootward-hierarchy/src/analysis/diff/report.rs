//! Selects, ranks and builds the rows of a diff.

use std::sync::Arc;

use super::cells::CellComparer;
use super::pairs::{Pair, build_outline, fold_subtrees, list_pairs, restrict_pairs};
use super::sides::{Side, measure_delta, unify_sides};
use super::{ChangeKind, DiffOptions};
use crate::analysis::Matching;
use crate::analysis::columns::{build_located_column, build_node_column, share_nodes, store_ids};
use crate::analysis::sort::sort_rows;
use crate::dataset::NONE;
use crate::error::Result;
use crate::parallel;
use crate::report::{Column, Report, ValueKind};
use crate::view::View;

/// Two versions with their nodes paired.
pub struct Comparison<'a> {
    pub old: &'a View,
    pub new: &'a View,
    pub matching: Matching,
    pub cells: CellComparer<'a>,
}

impl<'a> Comparison<'a> {
    #[inline]
    pub fn classify_pair(&self, pair: Pair) -> ChangeKind {
        if pair.old == NONE {
            ChangeKind::Added
        } else if pair.new == NONE {
            ChangeKind::Removed
        } else if self.matching.is_moved(self.old, self.new, pair.new) {
            ChangeKind::Moved
        } else if self.cells.iterate_changed(pair).next().is_some() {
            ChangeKind::Edited
        } else {
            ChangeKind::Total
        }
    }

    /// Returns the pairs that changed, of those that `options` selects.
    fn select_rows(
        &self,
        get_magnitude: impl Fn(Pair) -> u128 + Sync,
        options: &DiffOptions,
    ) -> Result<Vec<(Pair, ChangeKind)>> {
        let mut pairs = list_pairs(self.old, self.new, &self.matching);
        restrict_pairs(&mut pairs, self.old, self.new, options)?;
        let is_row = |&(pair, change): &(Pair, ChangeKind)| {
            (options.changes.is_empty() || options.changes.contains(&change))
                && (change != ChangeKind::Total || get_magnitude(pair) != 0)
        };
        let select_range = |range| {
            let pairs: &[Pair] = &pairs[range];
            pairs
                .iter()
                .map(|&pair| (pair, self.classify_pair(pair)))
                .filter(is_row)
                .collect::<Vec<_>>()
        };
        Ok(parallel::map_row_ranges(pairs.len(), select_range).concat())
    }

    pub fn build_report(
        self,
        [mut before, mut after]: [Side<'a>; 2],
        options: &DiffOptions,
    ) -> Result<Report<'a>> {
        let Self { old, new, .. } = self;
        let kind = if before.scale > after.scale { before.kind } else { after.kind };
        unify_sides([&mut before, &mut after]);
        let get_magnitude = |pair| measure_delta(&before.totals, &after.totals, pair);
        let mut rows = self.select_rows(get_magnitude, options)?;
        let folded_counts = options.fold_subtrees.then(|| fold_subtrees(&mut rows, old, new));
        let order = rank_rows(rows.len(), |row| get_magnitude(rows[row].0), options.limit);
        let row_count = order.len();
        let pairs = Arc::new(parallel::map_indexes(row_count, |row| rows[order[row] as usize].0));
        let changes = parallel::map_indexes(row_count, |row| rows[order[row] as usize].1);
        drop(rows);

        let old_totals = before.gather_totals(row_count, |row| pairs[row].old);
        let new_totals = after.gather_totals(row_count, |row| pairs[row].new);
        let deltas = new_totals.subtract_sums(&old_totals);
        let build_parent_column = |header, view: &'a View, get_node: fn(Pair) -> u32| {
            let parents =
                parallel::map_indexes(row_count, |row| view.get_parent(get_node(pairs[row])));
            build_node_column(header, view, &share_nodes(parents))
        };
        let mut columns = vec![
            build_pair_column(old, new, &pairs),
            Column::new("change", ValueKind::Text, move |row| changes[row].name().into()),
            Column::from_units("old_total", kind, old_totals),
            Column::from_units("new_total", kind, new_totals),
            Column::from_units("delta", kind, deltas),
            build_parent_column("old_parent", old, |pair| pair.old),
            build_parent_column("new_parent", new, |pair| pair.new),
        ];
        let comparison = Arc::new(self);
        columns.extend(comparison.build_extra_columns(&options.columns, &pairs)?);
        if let Some(counts) = folded_counts.transpose()? {
            let counts = order.iter().map(|&row| counts[row as usize].into()).collect();
            columns.push(Column::from_counts("more", counts));
        }
        Ok(Report::new(columns, row_count).with_outline(move || {
            let outline = build_outline(&pairs, old, new, &comparison.matching);
            outline.expect("the whole forest is a valid scope")
        }))
    }
}

/// Builds the column that names each pair, as the new version does if it has the node.
fn build_pair_column<'a>(old: &'a View, new: &'a View, pairs: &Arc<Vec<Pair>>) -> Column<'a> {
    let is_integer = old.has_integer_ids() && new.has_integer_ids();
    let located = pairs.clone();
    let column = build_located_column("node", is_integer, pairs.len(), move |row| {
        located[row].select_side(old, new)
    });
    let ids = old.get_integer_ids(pairs.len()).zip(new.get_integer_ids(pairs.len()));
    let Some((old_ids, new_ids)) = ids else { return column };
    store_ids(column, pairs.len(), |row| {
        let (ids, node) = pairs[row].select_side(old_ids, new_ids);
        ids.get(node as usize)
    })
}

/// Returns the first `limit` rows by descending magnitude.
fn rank_rows(
    row_count: usize,
    get_magnitude: impl Fn(usize) -> u128 + Sync,
    limit: Option<usize>,
) -> Vec<u32> {
    let limit = limit.unwrap_or(usize::MAX);
    // Narrow keys halve the memory that the sort moves.
    let narrow_keys =
        parallel::map_indexes(row_count, |row| i64::try_from(get_magnitude(row)).ok());
    if narrow_keys.contains(&None) {
        sort_rows(parallel::map_indexes(row_count, |row| Some(get_magnitude(row))), true, limit)
    } else {
        sort_rows(narrow_keys, true, limit)
    }
}
