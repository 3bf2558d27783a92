//! Proposes the layouts that fit the data but that nothing confirms. The importer tries each.

use super::ids::IdPair;
use super::paths::PathStatistics;
use super::profile::Profile;
use crate::dataset::is_missing;
use crate::diagnostics::{ImportError, OptionSuggestion};
use crate::import::collector::{build_ambiguity_error, build_format_error};
use crate::import::link::preorder::parse_depth;
use crate::import::resolve::format_headers;
use crate::import::roles::select_levels;
use crate::sort::sort_by_key;

/// Whether the header says so, and the numbers could be the depths of rows in preorder.
fn has_depths(profile: &Profile, column: usize) -> bool {
    let cells = profile.table.cells(column);
    let depths = || (0..cells.row_count().min(1000)).filter_map(|row| parse_depth(&cells.get(row)));
    profile.headers[column].is_depth()
        && depths().next().is_some_and(|first| {
            let mut steps = depths().zip(depths().skip(1));
            steps.all(|(above, depth)| (first..=above + 1).contains(&depth))
                && depths().any(|depth| depth > first)
        })
}

pub fn may_be_preorder(profile: &Profile) -> bool {
    profile
        .columns()
        .take(256)
        .any(|column| has_depths(profile, column) || profile.is_indented(column))
}

/// Reads two columns that share values as a bill of materials, whose parts may repeat.
fn suggest_edge_list(profile: &Profile, first: usize, second: usize) -> Option<OptionSuggestion> {
    let mut columns = [first, second];
    sort_by_key(&mut columns, |&column| profile.count_values(column).0);
    let [parents, ids] = columns.map(|column| profile.sample_values(column));
    let [parent, id] = columns.map(|column| profile.table.format_column(column));
    let links = OptionSuggestion::new("id", id).with_text("parent", parent);
    let mut links = links.join(OptionSuggestion::from_flag("add_missing_parents"));
    if profile.count_values(columns[1]).0 < ids.len() {
        links = links.with_text("repeated_ids", "expand");
    }
    parents.iter().any(|parent| ids.contains(parent)).then_some(links)
}

pub fn build_layout_error(profile: &Profile, pairs: &[IdPair]) -> ImportError {
    let table = profile.table;
    let select = |name: &str, column| OptionSuggestion::new(name, table.format_column(column));
    let pairs = pairs.iter().filter(|pair| !has_depths(profile, pair.parent)).take(4);
    let mut suggestions: Vec<_> = pairs.map(|pair| pair.to_options(profile)).collect();
    let mut paths = Vec::new();
    for column in profile.columns().take(256) {
        suggestions.extend(has_depths(profile, column).then(|| select("depth", column)));
        suggestions.extend(profile.is_indented(column).then(|| select("indent", column)));
        let statistics = PathStatistics::new(profile, column, false);
        // Fractions such as 0.25 are no outline below the row 0.
        let is_fraction =
            || profile.sample_values(column).iter().any(|value| value.starts_with("0."));
        let is_path = statistics.has_parent_rows || !profile.is_numeric[column];
        if let Some(separator) = statistics
            .separator
            .filter(|_| is_path && !statistics.is_other_format && !is_fraction())
        {
            paths.push(select("path", column).with_text("separator", separator));
        }
    }
    let mut text_columns: Vec<usize> =
        profile.columns().take(256).filter(|&column| profile.is_text(column)).take(8).collect();
    let mut numeric_cells = profile
        .columns()
        .filter(|&column| profile.is_numeric[column])
        .map(|column| table.cells(column));
    if let Some(&column) = text_columns.first().filter(|_| suggestions.is_empty())
        && numeric_cells.next_back().is_some_and(|cells| is_missing(&cells.get(0)))
    {
        suggestions.push(select("sections", column));
    }
    if suggestions.is_empty() && text_columns.len() > 1 {
        suggestions.extend(suggest_edge_list(profile, text_columns[0], text_columns[1]));
        // An outer level has fewer labels than those that nest in it.
        sort_by_key(&mut text_columns, |&column| profile.count_values(column).0);
        suggestions.push(select_levels(table, &text_columns).with_effect("if those are levels"));
    }
    let text = format!("cannot tell which of the columns {} give the tree", format_headers(table));
    build_ambiguity_error(
        build_format_error(&text).to_string(),
        suggestions.into_iter().chain(paths),
    )
}
