//! Recognizes an export. Its derived columns confirm inferences, but never supply a value.

use super::ids::IdPair;
use super::profile::Profile;
use crate::dataset::{Cells, ColumnFormat, DecimalMark, NONE, Table, Topology, TotalsRule};
use crate::diagnostics::ImportError;
use crate::import::link::LinkedRows;
use crate::import::options::ReadOptions;
use crate::import::roles::ColumnRoles;
use crate::sort::sort_by_key;

const LEGACY_HEADERS: [&str; 7] = ["id", "parent", "name", "weight", "marked", "size", "total"];
const MAX_LINK_ATTEMPTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum ExportKind {
    Current,
    /// Written by release 0.1.
    Legacy,
}

/// The kind of export that has `headers`, and its column of sizes, which that of totals follows.
pub fn classify_export(headers: &[String]) -> Option<(ExportKind, usize)> {
    if headers == LEGACY_HEADERS {
        return Some((ExportKind::Legacy, 5));
    }
    let column = headers.windows(2).rposition(|pair| pair == ["subtree_size", "subtree_total"])?;
    (column >= 2).then_some((ExportKind::Current, column))
}

/// A column as floats, in which NaN is missing.
fn parse_floats(
    table: &Table,
    column: usize,
    format: &ColumnFormat,
    mark: DecimalMark,
) -> Option<Vec<f64>> {
    let format =
        ColumnFormat { decimal_mark: format.decimal_mark.or(Some(mark)), ..format.clone() };
    let numbers = format.parse_numbers(table, column).ok()?;
    Some(numbers.collect(None, table.row_count()).to_floats(numbers.scale))
}

/// How the totals of an export relate to one of its columns.
struct TotalsMatch {
    column: usize,
    decimal_mark: DecimalMark,
    holds_totals: bool,
    /// False if some rows were edited since the export.
    is_exact: bool,
}

/// The sizes and totals of subtrees that an export appends.
pub struct DerivedColumns {
    kind: ExportKind,
    size_column: usize,
    sizes: Cells,
}

impl DerivedColumns {
    pub fn find(table: &Table) -> Option<Self> {
        let (kind, size_column) = classify_export(table.headers())?;
        Some(Self { kind, size_column, sizes: table.cells(size_column).clone() })
    }

    /// Whether the export wrote `row`, which a user may also have added later.
    pub fn has_row(&self, row: usize) -> bool {
        row < self.sizes.row_count() && !self.sizes.get(row).is_empty()
    }

    /// Whether each subtree's size is 1 more than those of its children together.
    fn agrees_with_tree(&self, parents: &[u32]) -> bool {
        let get_size = |row| self.sizes.get_integer(row).unwrap_or(0);
        if parents.len() != self.sizes.row_count() {
            return false;
        }
        let mut remainders: Vec<i64> = (0..parents.len()).map(get_size).collect();
        for (row, &parent) in parents.iter().enumerate().filter(|&(_, &parent)| parent != NONE) {
            remainders[parent as usize] = remainders[parent as usize].wrapping_sub(get_size(row));
        }
        remainders.iter().all(|&remainder| remainder == 1)
    }

    /// The pair of columns, among any that are given, whose tree has the exported sizes.
    pub fn find_pair(
        &self,
        profile: &Profile,
        id: Option<usize>,
        parent: Option<usize>,
    ) -> Result<Option<IdPair>, ImportError> {
        let table = profile.table;
        let Some(root) = (0..table.row_count()).max_by_key(|&row| self.sizes.get_integer(row))
        else {
            // With no rows, every pair of columns gives the same forest.
            return IdPair::link(profile, 0, 1).map(Some);
        };
        let is_id = |&column: &usize| {
            let mut ids: Vec<_> =
                profile.rows.iter().map(|&row| table.cells(column).get(row)).collect();
            ids.sort_unstable();
            id.is_none_or(|id| id == column) && ids.windows(2).all(|pair| pair[0] != pair[1])
        };
        let mut ids: Vec<usize> = (0..self.size_column.min(256)).filter(is_id).collect();
        sort_by_key(&mut ids, |&column| {
            (profile.headers[column].is_row_index(), !profile.headers[column].is_id())
        });
        let is_parent = |&column: &usize| {
            parent.is_none_or(|parent| parent == column) && table.cells(column).get(root).is_empty()
        };
        let mut parents: Vec<usize> = (0..self.size_column).filter(is_parent).collect();
        sort_by_key(&mut parents, |&column| !profile.headers[column].is_parent());
        let pairs = parents.iter().flat_map(|&parent| ids.iter().map(move |&id| (id, parent)));
        for (id, parent) in pairs.filter(|(id, parent)| id != parent).take(MAX_LINK_ATTEMPTS) {
            let pair = IdPair::link(profile, id, parent)?;
            if pair.links.is_forest() && self.agrees_with_tree(&pair.links.topology.parents) {
                return Ok(Some(pair));
            }
        }
        Ok(None)
    }

    /// Whether `values` hold totals, and whether every row agrees; `None` unless most leaves do.
    fn compare_totals(
        &self,
        topology: &Topology,
        values: &[f64],
        totals: &[f64],
    ) -> Option<(bool, bool)> {
        let get = |values: &[f64], row: usize| if values[row].is_nan() { 0.0 } else { values[row] };
        // The magnitudes bound the rounding of floats, and of a workbook's 15 digits.
        let mut sums: Vec<_> =
            (0..values.len()).map(|row| (get(values, row), get(values, row).abs())).collect();
        topology.fold_up(&mut sums, |sum, child| *sum = (sum.0 + child.0, sum.1 + child.1));
        let is_total =
            |row: usize, value: f64| (value - get(totals, row)).abs() <= sums[row].1 * 1e-12;
        let is_mostly_total = |is_leaf: bool| {
            let is_compared = |&row: &usize| {
                get(totals, row) != 0.0
                    && !values[row].is_nan()
                    && (self.sizes.get_integer(row) == Some(1)) == is_leaf
            };
            let rows = (0..values.len()).filter(is_compared);
            2 * rows.clone().filter(|&row| is_total(row, values[row])).count() > rows.count()
        };
        if (0..values.len()).all(|row| is_total(row, sums[row].0)) {
            return Some((false, true));
        }
        let is_exact = (0..values.len()).all(|row| {
            values[row].is_nan() && self.sizes.get_integer(row) != Some(1)
                || is_total(row, get(values, row))
        });
        (is_exact || is_mostly_total(true)).then(|| (is_exact || is_mostly_total(false), is_exact))
    }

    /// The column that the totals were computed from.
    fn find_weight(
        &self,
        profile: &Profile,
        topology: &Topology,
        roles: &ColumnRoles,
    ) -> Option<TotalsMatch> {
        let (table, marks) = (profile.table, [DecimalMark::Point, DecimalMark::Comma]);
        let totals = marks.into_iter().find_map(|mark| {
            parse_floats(table, self.size_column + 1, &ColumnFormat::default(), mark)
        })?;
        let is_other = |column: &usize| {
            profile.is_numeric[*column] && !roles.layout.list_columns().contains(column)
        };
        let columns = roles
            .weight
            .iter()
            .copied()
            .filter(|&column| column < self.size_column)
            .chain((0..self.size_column).filter(is_other));
        let mut inexact = None;
        for (column, decimal_mark) in columns.flat_map(|column| marks.map(|mark| (column, mark))) {
            let values = parse_floats(table, column, &roles.formats[column], decimal_mark);
            let Some((holds_totals, is_exact)) =
                values.and_then(|values| self.compare_totals(topology, &values, &totals))
            else {
                continue;
            };
            let found = TotalsMatch { column, decimal_mark, holds_totals, is_exact };
            if is_exact {
                return Some(found);
            }
            inexact.get_or_insert(found);
        }
        inexact
    }

    /// Settles what `options` leave open about the weight, and drops the derived columns that agree
    /// with the tree.
    pub fn confirm_roles(
        &self,
        profile: &Profile,
        linked: &LinkedRows,
        options: &ReadOptions,
        roles: &mut ColumnRoles,
    ) {
        let (table, total_column) = (profile.table, self.size_column + 1);
        let has_sizes = self.agrees_with_tree(&linked.topology.parents);
        if linked.node_by_row.is_some() || linked.topology.parents.len() != table.row_count() {
            return;
        }
        let has_totals =
            (0..table.row_count()).any(|row| !table.cells(total_column).get(row).is_empty());
        let found =
            has_totals.then(|| self.find_weight(profile, &linked.topology, roles)).flatten();
        if self.kind == ExportKind::Legacy && !has_sizes && found.is_none() {
            return;
        }
        let are_totals_exact = !has_totals || found.as_ref().is_some_and(|found| found.is_exact);
        roles.derived_columns.extend(has_sizes.then_some(self.size_column));
        roles.derived_columns.extend(are_totals_exact.then_some(total_column));
        let Some(TotalsMatch { column, decimal_mark, holds_totals, .. }) = found else { return };
        if options.weight.is_none() {
            roles.weight = Ok(column);
            roles.measures.retain(|&other| other != column);
            roles.measures.insert(0, column);
        }
        for (other, format) in roles.formats.iter_mut().enumerate() {
            format.totals = match format.totals {
                TotalsRule::Totals | TotalsRule::Own => continue,
                _ if other == column && holds_totals => TotalsRule::Totals,
                _ if other == column => TotalsRule::Own,
                // The option `own` may have applied to the original's other columns too.
                TotalsRule::Infer if !holds_totals => TotalsRule::InferOwnOnly,
                _ => continue,
            };
        }
        let format = &mut roles.formats[column];
        format.decimal_mark.get_or_insert(decimal_mark);
        format.may_be_blocks =
            holds_totals && options.unit.is_none() && profile.headers[column].plain == "size";
    }
}
