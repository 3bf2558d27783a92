//! Finds the columns of ids and parents: the pair in which the parents' values are ids.

use super::profile::Profile;
use crate::diagnostics::{ImportError, OptionSuggestion};
use crate::import::collector::build_ambiguity_error;
use crate::import::link::ids::IdLinks;
use crate::import::link::trim_cells;
use crate::sort::sort_by_key;

/// Bounds the cost of inference, since each attempt links every row.
const MAX_ATTEMPTS: usize = 8;

/// How strongly a column is proposed as the ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    RowIndex,
    /// Small numbers, such as quantities, can match parents by accident.
    OtherNumbers,
    OtherText,
    IdHeader,
    NamedByParent,
}

pub struct IdPair {
    pub id: usize,
    pub parent: usize,
    pub links: IdLinks,
    rank: Rank,
}

impl IdPair {
    pub fn link(profile: &Profile, id: usize, parent: usize) -> Result<Self, ImportError> {
        let read_cells = |column| {
            let cells = profile.table.cells(column);
            let trimmed = if profile.is_verbatim { None } else { trim_cells(cells)? };
            Ok::<_, ImportError>(trimmed.unwrap_or_else(|| cells.clone()))
        };
        let links = IdLinks::new(&read_cells(id)?, &read_cells(parent)?);
        Ok(Self { id, parent, links, rank: Rank::NamedByParent })
    }

    pub fn to_options(&self, profile: &Profile) -> OptionSuggestion {
        let [id, parent] = [self.id, self.parent].map(|column| profile.table.format_column(column));
        OptionSuggestion::new("id", id).with_text("parent", parent)
    }

    /// Whether at least half of the parents were found.
    fn is_confirmed(&self) -> bool {
        self.links.found_count > 0 && self.links.found_count >= self.links.orphans.len()
    }
}

/// The columns that could be the ids for `parent`, best first.
fn rank_id_columns(profile: &Profile, parent: usize) -> Vec<(Rank, usize)> {
    let rank_column = |column: usize| {
        let header = &profile.headers[column];
        let (distinct_count, value_count) = profile.count_values(column);
        let is_mostly_unique =
            2 * distinct_count > value_count || value_count == 0 && profile.rows.len() < 2;
        if header.is_named_by(&profile.headers[parent]) {
            Some(Rank::NamedByParent)
        } else if !is_mostly_unique || 2 * value_count < profile.rows.len() || header.is_weight() {
            None
        } else if header.is_row_index() && profile.is_row_index(column) {
            Some(Rank::RowIndex)
        } else if header.is_id() {
            Some(Rank::IdHeader)
        } else {
            Some(if profile.is_numeric[column] { Rank::OtherNumbers } else { Rank::OtherText })
        }
    };
    let columns = profile
        .columns()
        .take(256)
        .filter(|&column| column != parent && !profile.headers[column].is_parent());
    let mut ranked: Vec<_> =
        columns.filter_map(|column| Some((rank_column(column)?, column))).collect();
    if ranked.iter().any(|&(rank, _)| rank >= Rank::IdHeader) {
        ranked.retain(|&(rank, _)| rank > Rank::RowIndex);
    }
    sort_by_key(&mut ranked, |&(rank, column)| (std::cmp::Reverse(rank), column));
    ranked
}

/// The best pair for one column of parents, and any others that fit as well.
fn link_parent_column(
    profile: &Profile,
    parent: usize,
    id: Option<usize>,
) -> Result<Vec<IdPair>, ImportError> {
    let mut ranked =
        id.map_or_else(|| rank_id_columns(profile, parent), |id| vec![(Rank::NamedByParent, id)]);
    // Numbers cannot be the ids of text.
    let has_text_parents = !profile.is_numeric[parent] && !profile.sample_values(parent).is_empty();
    ranked.retain(|&(rank, _)| rank != Rank::OtherNumbers || !has_text_parents);
    ranked.truncate(MAX_ATTEMPTS);
    let mut pairs: Vec<IdPair> = Vec::new();
    for group in ranked.chunk_by(|a, b| a.0 == b.0) {
        let needs_evidence = group[0].0 <= Rank::OtherNumbers;
        let is_valid_pair = |pair: &IdPair| {
            pair.is_confirmed()
                || pair.links.orphans.is_empty()
                || (needs_evidence || pair.rank == Rank::NamedByParent)
                    && pair.links.found_count > 0
        };
        let is_named = pairs.first().is_some_and(|pair| pair.rank == Rank::NamedByParent);
        if pairs.iter().any(is_valid_pair) || needs_evidence && is_named {
            break;
        }
        for &(rank, id) in group {
            pairs.push(IdPair { rank, ..IdPair::link(profile, id, parent)? });
        }
    }
    if pairs.iter().any(|pair| pair.is_confirmed() && pair.links.is_forest()) {
        // A pair with a few orphans may still be the intended one.
        pairs.retain(|pair| {
            pair.is_confirmed() && !pair.links.has_repeated_ids && pair.links.cycle_nodes.is_empty()
        });
        return Ok(pairs);
    }
    let is_proposed = |pair: &IdPair| {
        pair.links.found_count > 0
            || pair.rank >= Rank::IdHeader
            || profile.headers[pair.id].is_label()
            || profile.headers.len() == 2
    };
    let best = pairs
        .into_iter()
        .filter(is_proposed)
        .rev()
        .max_by_key(|pair| (pair.links.found_count, pair.rank));
    Ok(best.into_iter().collect())
}

/// The pair that the options and headers propose and the data confirms best.
pub fn infer_id_pair(
    profile: &Profile,
    id: Option<usize>,
    parent: Option<usize>,
) -> Result<Option<IdPair>, ImportError> {
    let is_parent = |&column: &usize| {
        parent.map_or(profile.headers[column].is_parent() && id != Some(column), |parent| {
            parent == column
        })
    };
    let mut pairs = Vec::new();
    for parent in profile.columns().filter(is_parent).take(MAX_ATTEMPTS) {
        pairs.extend(link_parent_column(profile, parent, id)?);
    }
    // Ids are preferred to names, which would give the same tree again.
    let score_pair = |pair: &IdPair| {
        (pair.is_confirmed(), pair.links.found_count > 0, pair.rank >= Rank::IdHeader)
    };
    let best_score = pairs.iter().map(score_pair).max();
    pairs.retain(|pair| Some(score_pair(pair)) == best_score);
    if pairs.iter().any(|pair| pair.links.topology.parents != pairs[0].links.topology.parents) {
        let suggestions = pairs.iter().map(|pair| pair.to_options(profile));
        return Err(build_ambiguity_error(
            "several pairs of columns give different trees",
            suggestions,
        ));
    }
    Ok(pairs.into_iter().next())
}

/// The pairs that form a forest, although no header proposes them.
pub fn search_id_pairs(profile: &Profile, id: Option<usize>) -> Result<Vec<IdPair>, ImportError> {
    let is_unique =
        |&column: &usize| profile.count_values(column) == (profile.rows.len(), profile.rows.len());
    let columns = profile.columns().take(32);
    let ids = columns.clone().filter(|&column| id.is_none_or(|id| id == column)).filter(is_unique);
    let candidates = ids.flat_map(|id| columns.clone().map(move |parent| (id, parent)));
    let candidates = candidates.filter(|&(id, parent)| {
        id != parent && profile.is_numeric[id] == profile.is_numeric[parent]
    });
    let mut pairs = Vec::new();
    for (id, parent) in candidates.take(4 * MAX_ATTEMPTS) {
        let pair = IdPair::link(profile, id, parent)?;
        let is_edge_list = profile.headers.len() == 2
            && !pair.links.has_root_row
            && pair.links.cycle_nodes.is_empty();
        if pair.links.found_count > 0 && (pair.links.is_forest() || is_edge_list) {
            pairs.push(pair);
        }
    }
    Ok(pairs)
}
