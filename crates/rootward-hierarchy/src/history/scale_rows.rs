//! Multiplies the numbers of detail rows, and updates the sums of their nodes.

use rootward::Scope;
use rust_decimal::Decimal;

use super::plan::{ColumnWrite, prepare_write};
use super::scale::multiply;
use crate::dataset::sum_by_node;
use crate::error::{Error, Result};
use crate::expression::DetailRows;
use crate::fixed_point::{MAX_SCALE, Precision};
use crate::parallel;
use crate::sort::sort_by_key;
use crate::view::View;

/// Returns the cells of nodes, and those of rows. `rows` ascend, and `None` stands for those of the
/// subtree of `top`. A number that replaced a node's values is scaled as one.
pub fn plan_row_scale(
    details: &DetailRows<'_>,
    top: u32,
    rows: Option<&[u32]>,
    column: usize,
    factor: Decimal,
    places: Option<u32>,
) -> Result<(ColumnWrite, ColumnWrite)> {
    let view = details.view;
    let rows = select_rows(view, &details.nodes, top, rows)?;
    let values = details.collect_numbers(column)?;
    let is_replaced = details.test_replaced(column);
    let mut node_cells = Vec::new();
    let mut products = Vec::new();
    for row in rows {
        let Some(value) = values.get(row as usize) else { continue };
        let product =
            multiply(value, factor, places.unwrap_or(MAX_SCALE)).ok_or(Error::Overflow)?;
        match details.nodes[row as usize] {
            _ if product == value => {}
            node if is_replaced.as_ref().is_some_and(|flags| flags[node as usize]) => {
                node_cells.push((node, product.into()));
            }
            _ => products.push((row, product)),
        }
    }
    let numbers = view.get_row_numbers(details.table, column)?;
    let precision =
        products.iter().map(|entry| entry.1).fold(numbers.precision(), Precision::include);
    let mut units = numbers.collect_as(None, details.nodes.len(), precision);
    let mut is_changed = vec![false; view.index_count];
    for &(row, product) in &products {
        units.set_number(row as usize, Some(product), precision.scale);
        is_changed[details.nodes[row as usize] as usize] = true;
    }
    let sums = sum_by_node(&units, &details.nodes, view.index_count);
    let changed_nodes = parallel::filter_indexes(sums.len(), |node| is_changed[node as usize]);
    let get_cell = |node: u32| (node, sums.get_number(node as usize, precision.scale).into());
    node_cells.extend(changed_nodes.into_iter().map(get_cell));
    sort_by_key(&mut node_cells, |cell| cell.0);
    let cells = products.into_iter().map(|(row, product)| (row, product.into())).collect();
    Ok((prepare_write(view, column, node_cells), ColumnWrite { column, cells, precision }))
}

/// Keeps the rows whose nodes are in the subtree, so that a damaged saved history names no others.
fn select_rows(view: &View, nodes: &[u32], top: u32, rows: Option<&[u32]>) -> Result<Vec<u32>> {
    let mut is_in_subtree = vec![false; view.index_count];
    for &node in &view.get_preorder(Scope::Subtree(top))?.nodes {
        is_in_subtree[node as usize] = true;
    }
    Ok(parallel::filter_indexes(nodes.len(), |row| {
        is_in_subtree.get(nodes[row as usize] as usize) == Some(&true)
            && rows.is_none_or(|rows| rows.binary_search(&row).is_ok())
    }))
}
