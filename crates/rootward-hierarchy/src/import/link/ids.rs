//! Links rows that give their own id and their parent's.

use std::borrow::Cow;

use hashbrown::HashSet;

use super::linked_rows::{LinkedRows, build_tree_error, format_location};
use crate::dataset::{Cells, IdIndex, NONE, Table, Topology, is_missing, sort_bottom_up};
use crate::diagnostics::{ImportError, OptionSuggestion};
use crate::parallel::filter_rows;

use crate::import::collector::Diagnostics;
use crate::import::options::Orphans;
use crate::text::{format_count, quote_text};

/// How many ids of a cycle a message shows.
const MAX_CYCLE_IDS: usize = 6;
const EMPTY_ID: &str = "the id is empty";

/// The result of looking up every parent. Orphans and nodes on cycles are roots in `topology`.
pub struct IdLinks {
    index: IdIndex,
    pub topology: Topology,
    /// How many rows have another row as their parent.
    pub found_count: usize,
    /// The rows whose parent has no row.
    pub orphans: Vec<u32>,
    /// The rows that are their own parents.
    self_parents: Vec<u32>,
    /// How many rows have a parent such as "" or "NULL".
    marked_root_count: usize,
    pub has_root_row: bool,
    pub has_repeated_ids: bool,
    empty_id_rows: Vec<u32>,
    /// Each node on a cycle with its parent, sorted.
    pub cycle_nodes: Vec<(u32, u32)>,
}

/// "7" for "7.0", as pandas writes a column of integers that has a gap. "7,000" may be 7000.
pub fn strip_zero_fraction(id: &str) -> &str {
    match id.split_once(['.', ',']) {
        Some((whole, fraction))
            if !fraction.is_empty()
                && fraction.len() != 3
                && fraction.bytes().all(|byte| byte == b'0') =>
        {
            whole
        }
        _ => id,
    }
}

/// The row of a parent that a program has formatted as a number.
fn find_formatted_id(index: &IdIndex, id: &str) -> Option<u32> {
    if !id.contains(['.', ',']) {
        return None;
    }
    let (whole, last_group) = id.rsplit_once(['.', ','])?;
    if last_group.len() != 3 || !index.has_integer_ids {
        return index.find(strip_zero_fraction(id));
    }
    let as_groups = index.find(&id.replace(['.', ','], ""));
    let as_fraction = index.find(whole).filter(|_| last_group == "000" && id.contains('.'));
    as_groups.xor(as_fraction)
}

impl IdLinks {
    pub fn new(ids: &Cells, parent_ids: &Cells) -> Self {
        let index = IdIndex::new(ids);
        let (mut parents, unresolved_rows) = index.find_parents(parent_ids);
        let (mut orphans, mut self_parents, mut marked_root_count) = (Vec::new(), Vec::new(), 0);
        for row in unresolved_rows {
            let id = parent_ids.get(row as usize);
            let parent = &mut parents[row as usize];
            match Some(*parent)
                .filter(|&parent| parent != NONE)
                .or_else(|| find_formatted_id(&index, &id))
            {
                Some(found) if found == row => {
                    *parent = NONE;
                    self_parents.push(row);
                }
                Some(found) => *parent = found,
                None if is_missing(&id) || ["0", "-1", "#"].contains(&strip_zero_fraction(&id)) => {
                    marked_root_count += 1
                }
                None => orphans.push(row),
            }
        }
        let found_count = parents.len() - orphans.len() - self_parents.len() - marked_root_count;
        let mut cycle_nodes = Vec::new();
        let bottom_up = sort_bottom_up(&parents).unwrap_or_else(|nodes| {
            cycle_nodes.extend(
                nodes
                    .into_iter()
                    .map(|node| (node, std::mem::replace(&mut parents[node as usize], NONE))),
            );
            sort_bottom_up(&parents).unwrap_or_default()
        });
        let empty_id_rows = find_empty_ids(&index, ids);
        Self {
            has_repeated_ids: index.invalid_count > empty_id_rows.len(),
            has_root_row: marked_root_count + self_parents.len() > 0,
            index,
            topology: Topology { parents, bottom_up },
            found_count,
            orphans,
            self_parents,
            marked_root_count,
            empty_id_rows,
            cycle_nodes,
        }
    }

    /// Whether the rows that have ids form a forest.
    pub fn is_forest(&self) -> bool {
        !self.has_repeated_ids && self.orphans.is_empty() && self.cycle_nodes.is_empty()
    }

    fn report_cycles(&self, table: &Table, ids: &Cells, diagnostics: &mut Diagnostics) {
        let find_index = |node: u32| self.cycle_nodes.partition_point(|&(other, _)| other < node);
        let mut is_visited = vec![false; self.cycle_nodes.len()];
        for start in 0..is_visited.len() {
            let mut cycle = Vec::new();
            let mut index = start;
            while !std::mem::replace(&mut is_visited[index], true) {
                cycle.push(self.cycle_nodes[index].0 as usize);
                index = find_index(self.cycle_nodes[index].1);
            }
            let Some(&first) = cycle.first() else { continue };
            diagnostics.errors.add(|| {
                let shown = cycle.iter().chain([&first]).take(MAX_CYCLE_IDS);
                let shown: Vec<_> = shown.map(|&node| quote_text(&ids.get(node))).collect();
                let ellipsis = if cycle.len() < MAX_CYCLE_IDS { "" } else { " → …" };
                build_tree_error(
                    table,
                    first,
                    format!("the parents form a cycle: {}{ellipsis}", shown.join(" → ")),
                )
            });
        }
    }
}

pub fn find_empty_ids(index: &IdIndex, ids: &Cells) -> Vec<u32> {
    let row_count = if index.invalid_count > 0 { ids.row_count() } else { 0 };
    filter_rows(row_count, |row| ids.get(row).is_empty())
        .into_iter()
        .map(|row| row as u32)
        .collect()
}

/// Reports empty and repeated ids.
pub fn report_invalid_ids(
    table: &Table,
    ids: &Cells,
    index: &IdIndex,
    diagnostics: &mut Diagnostics,
) {
    report_ids(table, ids, index, diagnostics, |_, _| None);
}

/// `suggest` gives the option that accepts two rows with one id.
fn report_ids(
    table: &Table,
    ids: &Cells,
    index: &IdIndex,
    diagnostics: &mut Diagnostics,
    suggest: impl Fn(usize, usize) -> Option<OptionSuggestion>,
) {
    let row_count = if index.invalid_count > 0 { ids.row_count() } else { 0 };
    for row in filter_rows(row_count, |row| index.find(&ids.get(row)) != Some(row as u32)) {
        let id = ids.get(row);
        diagnostics.errors.add(|| {
            let Some(other) = index.find(&id).map(|other| other as usize) else {
                return build_tree_error(table, row, EMPTY_ID);
            };
            let first = format_location(table, row.min(other));
            let text = format!("the id {} is also on {first}", quote_text(&id));
            build_tree_error(table, row.max(other), text).with_suggestions(suggest(row, other))
        });
    }
}

/// Appends a row for each distinct parent of `orphans`, and returns how many.
fn add_missing_parents(
    table: &mut Table,
    id: usize,
    parent: usize,
    links: &IdLinks,
) -> Result<usize, ImportError> {
    let (ids, parent_ids) = (table.cells(id).clone(), table.cells(parent).clone());
    let normalize_id = |&row: &u32| {
        let id = parent_ids.get(row as usize);
        if links.index.has_integer_ids { Cow::Owned(strip_zero_fraction(&id).into()) } else { id }
    };
    let mut known_ids = HashSet::new();
    let missing_ids: Vec<_> =
        links.orphans.iter().map(normalize_id).filter(|id| known_ids.insert(id.clone())).collect();
    let (row_count, added_count) = (table.row_count(), missing_ids.len());

    *table = table
        .select_rows((0..row_count as u32).chain(std::iter::repeat_n(NONE, added_count)).collect());
    table.replace_cells(id, ids.append_texts(&missing_ids)?);
    Ok(added_count)
}

pub fn link_ids(
    table: &mut Table,
    [id, parent]: [usize; 2],
    policy: Option<Orphans>,
    allows_repeats: bool,
    links: Option<IdLinks>,
) -> Result<LinkedRows, ImportError> {
    let mut diagnostics = Diagnostics::default();
    let mut links = links.unwrap_or_else(|| IdLinks::new(table.cells(id), table.cells(parent)));
    let describe_orphan =
        |table: &Table, row: u32| quote_text(&table.cells(parent).get(row as usize));
    if let Some(&first) = links.orphans.first().filter(|_| policy == Some(Orphans::AddParents)) {
        let added_count = add_missing_parents(table, id, parent, &links)?;
        let text = format!(
            "added {} without a row, first {}",
            format_count(added_count, "parent"),
            describe_orphan(table, first)
        );
        diagnostics.add_restructured(text, table.locate_row(first as usize));
        links = IdLinks::new(table.cells(id), table.cells(parent));
    }
    let ids = table.cells(id);
    if allows_repeats {
        for &row in &links.empty_id_rows {
            diagnostics.errors.add(|| build_tree_error(table, row as usize, EMPTY_ID));
        }
    } else {
        report_ids(table, ids, &links.index, &mut diagnostics, |row, other| {
            let (value, effect) = match links.topology.parents[row] == links.topology.parents[other]
            {
                true => ("merge", "if the rows are one node"),
                false => ("expand", "for a copy under each parent"),
            };
            Some(OptionSuggestion::new("repeated_ids", value).with_effect(effect))
        });
    }
    links.report_cycles(table, ids, &mut diagnostics);
    if policy != Some(Orphans::KeepAsRoots) {
        for &row in &links.orphans {
            diagnostics.errors.add(|| {
                let suggestions = [
                    OptionSuggestion::from_flag("keep_orphans").with_effect(format!(
                        "to make {} a root",
                        quote_text(&ids.get(row as usize))
                    )),
                    OptionSuggestion::from_flag("add_missing_parents")
                        .with_effect("to add the parent"),
                ];
                let text = format!("the parent {} has no row", describe_orphan(table, row));
                build_tree_error(table, row as usize, text).with_suggestions(suggestions)
            });
        }
    } else if !links.orphans.is_empty() {
        diagnostics.add_restructured(
            format!("kept {} as roots", format_count(links.orphans.len(), "orphan")),
            None,
        );
    }
    if let Some(&first) = links.self_parents.first().filter(|_| links.marked_root_count > 0) {
        let others = match links.self_parents.len() - 1 {
            0 => String::new(),
            count => format!(" (so do {})", format_count(count, "more row")),
        };
        let id = quote_text(&ids.get(first as usize));
        let text = format!(
            "{id} has itself as its parent{others}, which makes it a root; is that a typo?"
        );
        diagnostics.add_restructured(text, table.locate_row(first as usize));
    }
    Ok(LinkedRows {
        id_index: Some(links.index),
        unlabelled_rows: links.empty_id_rows,
        diagnostics,
        ..LinkedRows::new(links.topology)
    })
}
