//! Roll-ups that are split by a key, into rows or into columns.

use super::columns::share_nodes;
use super::rollup::{Rollup, Rows};
use crate::dataset::NONE;
use crate::error::{Error, Result};
use crate::expression::{Buckets, Context, Grain, GroupRequest, Groups, NamedTerm, Vector};
use crate::parallel;
use crate::report::{Column, Report};

/// The header of a pivot's column for a missing key.
const MISSING_HEADER: &str = "none";

/// The value of each pair of a node and a group.
enum PivotValues<'a> {
    /// Each group's column is a range of this one.
    Shared(Column<'a>),
    Copied(Vector<'a>),
}

impl<'a> Rollup<'a, '_> {
    /// Returns the groups, and the key of each item.
    fn build_groups(
        &self,
        key: &NamedTerm,
        rows: &Rows<'_>,
        is_dense: bool,
    ) -> Result<(Groups<'a>, Vector<'a>)> {
        let terms = self.columns.iter().map(|column| &column.term);
        self.evaluator.build_groups(&GroupRequest {
            header: &key.header,
            term: &key.term,
            aggregated: terms.filter(|term| term.has_aggregate()).collect(),
            selection: &self.selection,
            rows: rows.as_ref().map(|rows| &rows[..]),
            is_dense,
        })
    }

    /// The key is the column after `node`.
    pub fn build_grouped_rows(&self, key: &NamedTerm, rows: Rows<'a>) -> Result<Report<'a>> {
        let (groups, keys) = self.build_groups(key, &rows, false)?;
        let pairs_by_index = Buckets::new(&groups.pair_indexes, self.evaluator.frame.len());
        let pairs = match rows {
            Some(rows) => {
                groups.check_rows(
                    rows.iter().map(|&at| pairs_by_index.get(at as usize).len()).sum(),
                )?;
                rows.iter().flat_map(|&at| pairs_by_index.get(at as usize)).copied().collect()
            }
            None => pairs_by_index.items,
        };
        let grain = Grain::Group(&groups);
        let rows = self.order_rows(Some(share_nodes(pairs)), grain)?;
        let mut columns = self.build_columns(&self.columns, grain, &rows)?;
        let keys = keys.gather(&groups.list_pair_items()).select(rows.as_ref());
        columns.insert(1, keys.into_column(&key.header)?);
        let row_count = self.count_rows(&rows, grain);
        let indexes = rows.map(|pairs| share_nodes(parallel::gather(&groups.pair_indexes, &pairs)));
        Ok(self.build_report(columns, row_count, indexes))
    }

    /// The columns without an aggregate come first, and then those of each group.
    pub fn build_pivot(&self, key: &NamedTerm, rows: &Rows<'a>) -> Result<Vec<Column<'a>>> {
        let (aggregated, plain): (Vec<_>, Vec<_>) =
            self.columns.iter().cloned().partition(|column| column.term.has_aggregate());
        if aggregated.is_empty() {
            let reason = "has nothing to pivot: no column has an aggregate such as sum(COL)";
            return Err(Error::invalid_argument(&key.header, reason));
        }
        let (groups, keys) = self.build_groups(key, rows, true)?;
        let row_count = self.count_rows(rows, Grain::Node);
        let group_count = groups.representatives.len();
        groups.check_rows(row_count.saturating_mul(group_count))?;
        let context = Context::for_results(Grain::Group(&groups), &self.selection);
        let evaluate = |column: &NamedTerm| {
            Ok(match self.evaluator.evaluate(&column.term, context)? {
                Vector::Numbers(numbers) if rows.is_none() => {
                    PivotValues::Shared(numbers.into_column(""))
                }
                values => PivotValues::Copied(values),
            })
        };
        let values = aggregated.iter().map(evaluate).collect::<Result<Vec<_>>>()?;
        let keys = keys.gather(&groups.representatives).into_column("")?;
        let slot_count = groups.pair_indexes.len();
        let row_slots = rows.as_ref().map(|rows| {
            let mut slots = vec![NONE; self.evaluator.frame.len()];
            (0..).zip(&groups.pair_indexes).for_each(|(slot, &index)| slots[index as usize] = slot);
            parallel::gather(&slots, rows)
        });
        let build_column = |index: usize| {
            let (group, column) = (index / aggregated.len(), index % aggregated.len());
            let mut header = match keys.get(group) {
                key if key.is_missing() => MISSING_HEADER.into(),
                key => key.to_string(),
            };
            if aggregated.len() > 1 {
                header = format!("{header} {}", aggregated[column].header);
            }
            let pairs = group * slot_count..(group + 1) * slot_count;
            match &values[column] {
                PivotValues::Shared(column) => {
                    Ok(column.share_rows(&header, pairs).expect("numbers are stored"))
                }
                PivotValues::Copied(values) => {
                    values.select_in_range(pairs, row_slots.as_deref()).into_column(&header)
                }
            }
        };
        let mut columns = self.build_columns(&plain, Grain::Node, rows)?;
        for column in
            parallel::map_tasks(groups.shape.len(), group_count * aggregated.len(), build_column)
        {
            columns.push(column?);
        }
        Ok(columns)
    }
}
