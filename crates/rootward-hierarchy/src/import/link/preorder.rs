//! Links rows that come in preorder, each with its depth.

use hashbrown::HashMap;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::ids::{find_empty_ids, report_invalid_ids};
use super::linked_rows::{LinkedRows, build_tree_error};
use super::path_keys::{NodeIndex, PREFETCH_DISTANCE, PathHasher, PathKey};
use super::trim::trim_cells;
use crate::dataset::{
    Cells, CellsBuilder, DecimalMark, IdIndex, MISSING, NONE, Table, parse_decimal,
};
use crate::diagnostics::{ImportError, build_option_error};
use crate::import::collector::Diagnostics;
use crate::import::roles::{DepthSource, NodeKey};
use crate::parallel::map_indexes;
use crate::text::quote_text;

/// A tab advances to the next multiple of this width.
const TAB_WIDTH: i64 = 8;
const UNNAMED: &str = "(unnamed)";

/// Parses a level number, which a bill of materials may write as "..2" and pandas as "2.0".
pub fn parse_depth(cell: &str) -> Option<i64> {
    let text = cell.trim().trim_start_matches('.');
    let parse_formatted =
        || parse_decimal(text, DecimalMark::Point).filter(Decimal::is_integer)?.to_u32();
    text.parse::<u32>().ok().or_else(parse_formatted).map(i64::from)
}

fn measure_indentation(cell: &str) -> i64 {
    let space_count = cell.bytes().take_while(|&byte| byte == b' ').count();
    let indentation = cell[space_count..].chars().take_while(|character| character.is_whitespace());
    indentation.fold(space_count as i64, |width, character| {
        width + if character == '\t' { TAB_WIDTH - width % TAB_WIDTH } else { 1 }
    })
}

#[inline]
fn read_depth(
    table: &Table,
    source: DepthSource,
    nesting_depths: &[u32],
    row: usize,
) -> Option<i64> {
    match source {
        DepthSource::Nesting | DepthSource::Sections(_) => {
            nesting_depths.get(row).copied().map(i64::from)
        }
        DepthSource::Column(column) => {
            let cells = table.cells(column);
            let is_depth = |depth: &i64| u32::try_from(*depth).is_ok();
            cells.get_integer(row).filter(is_depth).or_else(|| parse_depth(&cells.get(row)))
        }
        DepthSource::Indentation(column) => Some(table.cells(column).get(row))
            .filter(|cell| !cell.trim_end().is_empty())
            .map(|cell| measure_indentation(&cell)),
    }
}

pub fn link_preorder(
    table: &Table,
    source: DepthSource,
    key: NodeKey,
    nesting_depths: &[u32],
) -> Result<LinkedRows, ImportError> {
    if let DepthSource::Indentation(column) = source {
        check_indentation(table, column)?;
    }
    let mut diagnostics = Diagnostics::default();
    let mut unlabelled_rows = Vec::new();
    let mut parents = Vec::with_capacity(table.row_count());
    // The depth and the row of each node on the path to the previous row.
    let mut ancestors: Vec<(i64, u32)> = Vec::new();
    let read_depth = |row| read_depth(table, source, nesting_depths, row).unwrap_or(MISSING);
    for (row, depth) in map_indexes(table.row_count(), read_depth).into_iter().enumerate() {
        if depth == MISSING {
            let text = || match source {
                DepthSource::Column(column) => format!(
                    "the depth {} is not a whole number",
                    quote_text(&table.cells(column).get(row))
                ),
                _ => "the indented cell is empty".into(),
            };
            diagnostics.errors.add(|| build_tree_error(table, row, text()));
            unlabelled_rows.push(row as u32);
            parents.push(NONE);
            continue;
        }
        if let (DepthSource::Column(_), Some(&(root_depth, _)), Some(&(previous, _))) =
            (source, ancestors.first(), ancestors.last())
            && (depth < root_depth || depth > previous + 1)
        {
            let text = || {
                format!(
                    "the depth {depth} follows {previous} under a root of depth {root_depth}, so the rows are not in preorder"
                )
            };
            diagnostics.errors.add(|| build_tree_error(table, row, text()));
        }
        while ancestors.pop_if(|&mut (ancestor_depth, _)| ancestor_depth >= depth).is_some() {}
        parents.push(ancestors.last().map_or(NONE, |&(_, parent)| parent));
        ancestors.push((depth, row as u32));
    }
    let (NodeKey::Id(column) | NodeKey::Part(column)) = key;
    let keys = trim_cells(table.cells(column))?.unwrap_or_else(|| table.cells(column).clone());
    let (mut parts, mut id_index) = (None, None);
    if key == NodeKey::Id(column) {
        let index = IdIndex::new(&keys);
        report_invalid_ids(table, &keys, &index, &mut diagnostics);
        unlabelled_rows.extend(find_empty_ids(&index, &keys));
        unlabelled_rows.sort_unstable();
        unlabelled_rows.dedup();
        id_index = Some(index);
    } else {
        parts = number_repeated_parts(table, &keys, &parents, &mut diagnostics)?;
    }
    Ok(LinkedRows {
        parts,
        id_index,
        unlabelled_rows,
        diagnostics,
        ..LinkedRows::from_sorted_parents(parents)
    })
}

/// Parts that are unique among siblings, such as "x (2)"; `None` if `names` already are.
pub(super) fn number_repeated_parts(
    table: &Table,
    names: &Cells,
    parents: &[u32],
    diagnostics: &mut Diagnostics,
) -> Result<Option<Cells>, ImportError> {
    let get_name =
        |row| Some(names.get(row)).filter(|name| !name.is_empty()).unwrap_or(UNNAMED.into());
    let hasher = PathHasher::default();
    let hash_part = |row: usize, part: &str| hasher.extend(PathKey::from_node(parents[row]), part);
    let keys = map_indexes(parents.len(), |row| hash_part(row, &get_name(row)));
    let mut index = NodeIndex::with_capacity(parents.len());
    let mut copy_counts: HashMap<u32, usize> = HashMap::new();
    // Each row that repeats a name, and its number.
    let mut numbers: Vec<(usize, usize)> = Vec::new();
    for (row, &key) in keys.iter().enumerate() {
        index.prefetch(keys[(row + PREFETCH_DISTANCE).min(keys.len() - 1)]);
        let mut key = key;
        if let Some(first) = index.find(key) {
            let copy_count = copy_counts.entry(first).or_insert(1);
            while index.find(key).is_some() {
                *copy_count += 1;
                key = hash_part(row, &format!("{} ({copy_count})", get_name(row)));
            }
            numbers.push((row, *copy_count));
        }
        index.insert(key, row as u32);
    }
    if let Some(&(row, number)) = numbers.first() {
        let part = quote_text(&format!("{} ({number})", get_name(row)));
        let text = format!("siblings with one name are numbered in paths, first {part}");
        diagnostics.add_restructured(text, table.locate_row(row));
    } else if (0..parents.len()).all(|row| !names.get(row).is_empty()) {
        return Ok(None);
    }
    let mut parts = CellsBuilder::with_capacity(parents.len());
    let mut numbers = numbers.into_iter().peekable();
    for row in 0..parents.len() {
        match numbers.next_if(|&(other, _)| other == row) {
            Some((_, number)) => parts.push(&format!("{} ({number})", get_name(row)))?,
            None => parts.push(&get_name(row))?,
        }
    }
    Ok(Some(parts.finish()))
}

/// Rejects a column whose depth is shown in another way than by whitespace, or not at all.
fn check_indentation(table: &Table, column: usize) -> Result<(), ImportError> {
    let cells = || (0..table.row_count()).map(|row| table.cells(column).get(row));
    let header = quote_text(&table.format_column(column));
    if cells().take(1000).any(|cell| cell.contains("── ")) {
        let advice = "`tree -J` writes JSON that can be read";
        return Err(build_option_error(format!(
            "column {header} is drawn with lines, not indented; {advice}"
        )));
    }
    if table.row_count() > 1 && !cells().any(|cell| cell.starts_with(char::is_whitespace)) {
        return Err(build_option_error(format!("no cell in column {header} is indented")));
    }
    Ok(())
}
