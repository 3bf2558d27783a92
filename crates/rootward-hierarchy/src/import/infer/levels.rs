//! Finds level columns, and what their empty cells mean.

use core::fmt::NumBuffer;

use hashbrown::HashSet;

use super::profile::Profile;
use crate::dataset::{Cells, Table};
use crate::diagnostics::{ImportError, OptionSuggestion};
use crate::import::collector::build_ambiguity_error;
use crate::import::options::EmptyLevels;
use crate::import::total_label::parse_total_label;
use crate::parallel::filter_rows;
use crate::sort::sort_by_key;

/// The columns with headers such as "Level 2", in the order of their numbers, if there are several.
pub fn find_level_columns(profile: &Profile) -> Option<Vec<usize>> {
    let find_number = |column: usize| Some((profile.headers[column].level_number()?, column));
    let mut numbered: Vec<_> = profile.columns().filter_map(find_number).collect();
    sort_by_key(&mut numbered, |entry| entry.0);
    (numbered.len() > 1).then(|| numbered.into_iter().map(|(_, column)| column).collect())
}

fn is_filled(cells: &Cells, row: usize) -> bool {
    !cells.get_with(row, &mut NumBuffer::new()).trim_start().is_empty()
}

/// Whether the cell of `level` is empty, with a label to its right or none in the whole row.
fn is_gap(levels: &[&Cells], level: usize, row: usize) -> bool {
    // A last row without labels is more likely a grand total.
    let is_blank_row = || level == 0 && row + 1 < levels[0].row_count();
    !is_filled(levels[level], row)
        && (levels[level + 1..].iter().any(|cells| is_filled(cells, row)) || is_blank_row())
}

/// What one column shows: `Skip` if a label repeats on successive rows, and `Fill` if it has gaps
/// and each label once in its group. It is an error if it has gaps and a label recurs later.
fn judge_level(levels: &[&Cells], level: usize) -> Result<Option<EmptyLevels>, ()> {
    let cells = levels[level];
    let mut labels = HashSet::new();
    let (mut has_gap, mut has_recurring_label) = (false, false);
    for row in 0..cells.row_count() {
        let has_changed =
            |upper: &&Cells| is_filled(upper, row) && upper.get(row) != upper.get(row - 1);
        let starts_group = row > 0 && levels[..level].iter().any(has_changed);
        if starts_group {
            labels = HashSet::new();
        }
        let label = cells.get(row);
        has_gap |= is_gap(levels, level, row) && (level == 0 || !labels.is_empty());
        if is_filled(cells, row) && parse_total_label(&label).is_none() {
            if row > 0 && !starts_group && label == cells.get(row - 1) {
                return Ok(Some(EmptyLevels::Skip));
            }
            has_recurring_label |= !labels.insert(label);
        }
    }
    let is_ambiguous = has_gap && (has_recurring_label || level == 0 && is_gap(levels, 0, 0));
    if is_ambiguous { Err(()) } else { Ok(has_gap.then_some(EmptyLevels::Fill)) }
}

/// A pivot table writes each label once, and leaves the cells below it empty. Each column but the
/// last is judged alone, and all must agree.
pub fn infer_empty_levels(table: &Table, columns: &[usize]) -> Result<EmptyLevels, ImportError> {
    let levels: Vec<&Cells> = columns.iter().map(|&column| table.cells(column)).collect();
    let judged = 0..levels.len().max(2) - 1;
    let has_gap = |row| judged.clone().any(|level| is_gap(&levels, level, row));
    let Some(&gap_row) = filter_rows(table.row_count(), has_gap).first() else {
        return Ok(EmptyLevels::Skip);
    };
    let verdicts =
        judged.clone().map(|level| judge_level(&levels, level)).filter_map(Result::transpose);
    let mut verdicts: Vec<_> = verdicts.collect();
    verdicts.dedup();
    match verdicts[..] {
        [] => return Ok(EmptyLevels::Skip),
        [Ok(verdict)] => return Ok(verdict),
        _ => {}
    }
    let suggestions = [
        OptionSuggestion::new("empty_levels", "fill").with_effect("if it repeats the label above"),
        OptionSuggestion::new("empty_levels", "skip").with_effect("if the path has no such level"),
    ];
    let error = build_ambiguity_error("an empty level cell can be read two ways", suggestions);
    Err(error.at(table.locate_row(gap_row)))
}
