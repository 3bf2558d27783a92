//! Searches by similar or partial text: suggestions, `find` and completion.

use std::borrow::Cow;

use super::state::View;
use crate::parallel;
use crate::sort::sort_by_key;

const MAX_SUGGESTIONS: usize = 3;
/// A low limit lets [`Pattern`] reject most candidates without computing a distance.
const MAX_DISTANCE: usize = 4;

impl View {
    /// Returns the ids or names nearest to `text`. With a `parent`, returns its children's paths.
    pub(crate) fn suggest_nodes(&self, text: &str, parent: Option<u32>) -> Vec<String> {
        let Some(pattern) = Pattern::new(&text.to_lowercase()) else { return Vec::new() };
        let has_names = self.source.name_column != self.source.key_column;
        let search = |nodes: std::ops::Range<usize>| {
            let mut max_distance = Some((text.len() / 3 + 1).min(MAX_DISTANCE));
            let mut nearest: Vec<(usize, u32, Cow<'_, str>)> = Vec::new();
            for node in nodes.start as u32..nodes.end as u32 {
                if parent.is_some_and(|parent| self.get_parent(node) != parent) {
                    continue;
                }
                let name = has_names.then(|| self.get_stored_text(node, self.source.name_column));
                for candidate in [Some(self.get_key(node)), name].into_iter().flatten() {
                    let Some(limit) = max_distance else { return nearest };
                    let distance = pattern.compute_distance(&fold_case(&candidate), limit);
                    let Some(distance) = distance else { continue };
                    if candidate.is_empty() || !self.contains_index(node) {
                        continue;
                    }
                    nearest.retain(|found| found.0 == distance && found.2 != candidate);
                    nearest.push((distance, node, candidate));
                    // Once enough candidates tie, only a nearer one matters.
                    max_distance =
                        distance.checked_sub(usize::from(nearest.len() == MAX_SUGGESTIONS));
                }
            }
            nearest
        };
        let mut nearest = parallel::map_row_ranges(self.index_count, search).concat();
        sort_by_key(&mut nearest, Clone::clone);
        let min_distance = nearest.first().map(|found| found.0);
        let mut suggestions = Vec::new();
        for (distance, node, candidate) in nearest {
            let suggestion =
                if parent.is_some() { self.format_path(node) } else { candidate.into() };
            if Some(distance) == min_distance && !suggestions.contains(&suggestion) {
                suggestions.push(suggestion);
            }
        }
        suggestions.truncate(MAX_SUGGESTIONS);
        suggestions
    }

    /// Returns the nodes whose name holds `text` in any letter case, by node number.
    pub(crate) fn search_names(&self, text: &str) -> Vec<u32> {
        let text = text.to_lowercase();
        parallel::filter_indexes(self.index_count, |node| {
            let name = self.get_name(node);
            contains_ignoring_ascii_case(fold_case(&name).as_bytes(), text.as_bytes())
                && self.contains_index(node)
        })
    }

    /// Returns up to `limit` ids, names or paths that start with `prefix`, each with whether it is
    /// a path that continues. O(n).
    #[doc(hidden)]
    pub fn complete_node(&self, prefix: &str, limit: usize) -> Vec<(String, bool)> {
        let mut completions = Vec::new();
        let separator = self.source.separator();
        if !self.has_ids() {
            let parent_path = prefix.rfind(separator).map(|end| &prefix[..end + separator.len()]);
            let parent = parent_path.and_then(|path| self.try_find_node(path).ok().flatten());
            let children = self.children(parent).into_iter().flatten();
            for child in children {
                let mut path = self.format_path(child.index);
                let has_children = self.size(Some(child)).is_ok_and(|size| size > 1);
                if has_children && path != separator {
                    path.push_str(separator);
                }
                if path.starts_with(prefix) && completions.len() < limit {
                    completions.push((path, has_children));
                }
            }
        }
        if completions.is_empty() {
            let nodes = (0..self.index_count as u32).filter(|&node| self.contains_index(node));
            let texts = nodes.flat_map(|node| [self.get_name(node), self.get_key(node)]);
            let matches = texts.filter(|text| text.starts_with(prefix)).take(limit);
            completions.extend(matches.map(|text| (text.into(), false)));
        }
        completions
    }
}

/// Lowercase text of up to 64 bytes, which is compared with many candidates.
struct Pattern {
    text: String,
    /// For each byte in either letter case, the positions at which `text` has it.
    positions: [u64; 256],
}

impl Pattern {
    /// Returns `None` for an empty or too long `text`.
    fn new(text: &str) -> Option<Self> {
        if !(1..=64).contains(&text.len()) {
            return None;
        }
        let mut positions = [0; 256];
        for (position, byte) in text.bytes().enumerate() {
            positions[usize::from(byte)] |= 1 << position;
            positions[usize::from(byte.to_ascii_uppercase())] |= 1 << position;
        }
        Some(Self { text: text.into(), positions })
    }

    /// Returns the edit distance, in which a swap of neighbours counts once, unless it exceeds
    /// `max_distance`.
    #[inline]
    fn compute_distance(&self, candidate: &str, max_distance: usize) -> Option<usize> {
        if candidate.len().abs_diff(self.text.len()) > max_distance {
            return None;
        }
        // Each byte that the pattern lacks within `max_distance` positions costs an edit.
        let mut window = u64::MAX >> (63 - max_distance);
        let mut unmatched_count = 0;
        for (position, byte) in candidate.bytes().enumerate() {
            unmatched_count += usize::from(self.positions[usize::from(byte)] & window == 0);
            window = (window << 1) | u64::from(position < max_distance);
        }
        let compute = || strsim::osa_distance(&self.text, &candidate.to_ascii_lowercase());
        (unmatched_count <= max_distance).then(compute).filter(|&distance| distance <= max_distance)
    }
}

/// Lowers the case of text that is not ASCII. Callers ignore the case of ASCII letters themselves.
#[inline]
fn fold_case(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.to_lowercase().into() }
}

#[inline]
fn contains_ignoring_ascii_case(text: &[u8], lowercase: &[u8]) -> bool {
    let Some(&first) = lowercase.first() else { return true };
    let is_match =
        |window: &[u8]| window[0] | 0x20 == first | 0x20 && window.eq_ignore_ascii_case(lowercase);
    text.windows(lowercase.len()).any(is_match)
}
