//! Report columns that show a version's nodes and cells.

use std::borrow::Cow;
use std::sync::Arc;

use crate::dataset::{Cells, MISSING, NONE};
use crate::error::Result;
use crate::fixed_point::Units;
use crate::parallel;
use crate::report::{ArrowFunction, Column, ValueKind};
use crate::value::Value;
use crate::view::{ColumnKind, Numbers, View};

const PREFETCH_DISTANCE: usize = 12;

/// The node of each row of a report. [`NONE`] gives an empty cell.
pub type RowNodes<'a> = Arc<Cow<'a, [u32]>>;

pub fn share_nodes<'a>(nodes: impl Into<Cow<'a, [u32]>>) -> RowNodes<'a> {
    Arc::new(nodes.into())
}

pub fn get_number_kind(numbers: &Numbers<'_>, scale: u32) -> ValueKind {
    ValueKind::Number { scale, bytes_per_unit: numbers.bytes_per_unit() }
}

/// Rows are read in order, but their cells lie anywhere in the input text. This prefetches the
/// offsets of a later row's cell, and the text of a nearer one's.
#[inline(always)]
pub(super) fn prefetch_upcoming(row: usize, row_count: usize, prefetch_cell: impl Fn(usize, bool)) {
    if row + 2 * PREFETCH_DISTANCE < row_count {
        prefetch_cell(row + 2 * PREFETCH_DISTANCE, false);
        prefetch_cell(row + PREFETCH_DISTANCE, true);
    }
}

/// Builds a column of ids or paths, whose rows may lie in different versions.
pub fn build_located_column<'a>(
    header: &str,
    is_integer: bool,
    row_count: usize,
    locate: impl Fn(usize) -> (&'a View, u32) + Clone + Send + Sync + 'a,
) -> Column<'a> {
    let locate = move |row| Some(locate(row)).filter(|location| location.1 != NONE);
    let locate_label = locate.clone();
    let mut column = Column::new(header, ValueKind::Node { is_integer }, move |row| {
        prefetch_upcoming(row, row_count, |row, is_text| {
            if let Some((view, node)) = locate(row) {
                view.source.prefetch_cell(node, view.source.key_column, is_text);
            }
        });
        locate(row).map_or(Value::Missing, |(view, node)| Value::Text(view.format_id(node)))
    });
    column.labels = Some(Box::new(move |row| {
        let (view, node) = locate_label(row)?;
        Some(view.get_name(node)).filter(|name| !view.get_key(node).ends_with(&**name))
    }));
    column
}

pub fn build_node_column<'a>(header: &str, view: &'a View, nodes: &RowNodes<'a>) -> Column<'a> {
    let located = nodes.clone();
    let column = build_located_column(header, view.has_integer_ids(), nodes.len(), move |row| {
        (view, located[row])
    });
    let column = match view.get_integer_ids(nodes.len()) {
        Some(ids) => store_ids(column, nodes.len(), |row| ids.get(nodes[row] as usize)),
        None => column,
    };
    Column { gather_arrow: gather_ids(view, nodes), ..column }
}

/// Gives a column of nodes its integer ids, which are faster to read than their text.
pub fn store_ids<'a, 'b>(
    column: Column<'a>,
    row_count: usize,
    get_id: impl Fn(usize) -> Option<&'b i64> + Sync,
) -> Column<'a> {
    let ids = parallel::map_indexes(row_count, |row| get_id(row).copied().unwrap_or(MISSING));
    Column {
        labels: column.labels,
        ..Column::from_units(column.header, column.kind, Units::Narrow(ids))
    }
}

pub fn build_weight_column<'a>(view: &'a View, nodes: &[u32]) -> Result<Column<'a>> {
    if !view.has_weights() {
        let kind = ValueKind::Number { scale: 0, bytes_per_unit: None };
        return Ok(Column::new("weight", kind, |_| Value::Missing));
    }
    let numbers = view.get_weights()?;
    let (units, precision) = numbers.collect(Some(nodes), 0);
    Ok(Column::from_units("weight", get_number_kind(&numbers, precision.scale), units))
}

/// Returns the numbers that the cells of `column` show in this version, or `None` if no array does.
/// Where the file's parents hold totals, so do these.
pub fn collect_cell_numbers(
    view: &View,
    column: usize,
    nodes: &[u32],
) -> Result<Option<(Units, ValueKind)>> {
    let is_numeric = matches!(view.get_column_kind(column), ColumnKind::Number | ColumnKind::Size);
    let Some(numbers) = view.get_cell_numbers(column).ok().flatten().filter(|_| is_numeric) else {
        return Ok(None);
    };
    let (own_units, precision) = numbers.collect(Some(nodes), 0);
    if !numbers.holds_totals() {
        // Decimals that no array holds together are read one by one.
        if precision.is_float() && !numbers.is_float() {
            return Ok(None);
        }
        return Ok(Some((own_units, get_number_kind(&numbers, precision.scale))));
    }
    let (totals, scale) = view.get_totals(column)?;
    let get_node = |row| if own_units.is_missing(row) { NONE } else { nodes[row] };
    let units = totals.gather(&parallel::map_indexes(nodes.len(), get_node));
    Ok(Some((units, get_number_kind(&numbers, scale))))
}

pub fn build_parent_column<'a>(header: &str, view: &'a View, nodes: &[u32]) -> Column<'a> {
    let parents = parallel::map_indexes(nodes.len(), |row| view.get_parent(nodes[row]));
    build_node_column(header, view, &share_nodes(parents))
}

pub fn build_text_column<'a>(
    header: &str,
    nodes: &RowNodes<'a>,
    get_text: impl Fn(u32) -> Cow<'a, str> + Send + Sync + 'a,
) -> Column<'a> {
    let nodes = nodes.clone();
    Column::new(header, ValueKind::Text, move |row| Value::from_text(get_text(nodes[row])))
}

/// The cells of `column`, if Arrow arrays hold them and no option has changed their type.
pub(super) fn find_arrow_cells(view: &View, column: usize) -> Option<&Cells> {
    let (dataset, index) = view.source.locate_column(column)?;
    let cells = dataset.table.cells(index);
    let (arrays, _) = cells.arrow_source()?;
    (arrays.column_type() == dataset.column_type(index)).then_some(cells)
}

/// The ids of `nodes` with the type of their Arrow column, if they come from one.
fn gather_ids<'a>(view: &'a View, nodes: &RowNodes<'a>) -> Option<ArrowFunction<'a>> {
    let cells = find_arrow_cells(view, view.source.key_column).filter(|_| view.has_ids())?;
    let nodes = nodes.clone();
    Some(Box::new(move || {
        let is_added = |row: usize| nodes[row] != NONE && nodes[row] as usize >= cells.row_count();
        let has_added_nodes = view.index_count > cells.row_count();
        let rows =
            if has_added_nodes { parallel::filter_rows(nodes.len(), is_added) } else { Vec::new() };
        let convert = |row: usize| (row, convert_id(view, nodes[row], cells));
        cells.gather_arrow(&nodes, rows.into_iter().map(convert).collect())
    }))
}

/// The id of `node` as a value for `cells`.
pub(super) fn convert_id(view: &View, node: u32, cells: &Cells) -> Value<'static> {
    match node {
        NONE => Value::Missing,
        _ => Cells::parse_as_given_type(&view.get_key(node), cells.find_given_type()).into_owned(),
    }
}
