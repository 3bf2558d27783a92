//! Splits a roll-up by the values of a key.
//!
//! A *pair* is a node and a group. The pairs form a forest too, in which the parent of a pair has
//! the node's parent and the same group, so every aggregate runs on pairs as it does on nodes. Only
//! the nodes of rows and their ancestors have pairs; any other item moves up to the nearest one.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::evaluator::{Context, Evaluator, Grain};
use super::pairs::{check_size, list_dense_pairs, list_sparse_pairs};
use super::selection::Selection;
use super::shape::Shape;
use super::term::Term;
use super::vector::Vector;
use crate::dataset::NONE;
use crate::error::Result;
use crate::fixed_point::gather_or;
use crate::parallel;

/// What to group by, and for which result.
pub struct GroupRequest<'r> {
    pub header: &'r str,
    pub term: &'r Term,
    /// The columns that have an aggregate.
    pub aggregated: Vec<&'r Term>,
    pub selection: &'r Selection,
    /// The indexes of the result's nodes; `None` for all.
    pub rows: Option<&'r [u32]>,
    /// Whether every node has a pair with every group.
    pub is_dense: bool,
}

pub struct Groups<'a> {
    pub header: String,
    pub term: Term,
    /// The table whose rows have the keys, or `None` for the nodes.
    pub table: Option<usize>,
    /// An item with each group's key, in ascending order. A missing key is last, as [`NONE`].
    pub representatives: Vec<u32>,
    /// The forest of pairs. Dense pairs are one copy of the nodes for each group.
    pub shape: Shape<'a>,
    /// The pair of each item, or [`NONE`].
    pub item_pairs: Vec<u32>,
    /// Whether each index of the frame may have pairs; `None` if all may.
    pub has_pairs: Option<Vec<bool>>,
    /// The index in the frame of each pair of one copy.
    pub pair_indexes: Vec<u32>,
    /// The group of each pair; `None` if they are dense.
    pair_groups: Option<Vec<u32>>,
}

impl Groups<'_> {
    /// Fails if `pair_count` is over the limit, as rows that repeat a node can make it.
    pub fn check_rows(&self, pair_count: usize) -> Result<()> {
        check_size(&self.header, pair_count, 1)
    }

    pub fn list_pair_indexes(&self) -> Cow<'_, [u32]> {
        match self.pair_groups {
            Some(_) => Cow::Borrowed(&self.pair_indexes),
            None => self.pair_indexes.repeat(self.representatives.len()).into(),
        }
    }

    /// An item with the key of each pair.
    pub fn list_pair_items(&self) -> Vec<u32> {
        let repeat_item = |&item: &u32| std::iter::repeat_n(item, self.pair_indexes.len());
        match &self.pair_groups {
            Some(groups) => parallel::gather(&self.representatives, groups),
            None => self.representatives.iter().flat_map(repeat_item).collect(),
        }
    }
}

impl<'a> Evaluator<'a> {
    /// Returns the groups, and the key of each item.
    pub fn build_groups(&self, request: &GroupRequest<'_>) -> Result<(Groups<'a>, Vector<'a>)> {
        self.check_merged_columns(request.term)?;
        let table = self.choose_table(request.term)?.filter(|&at| self.has_repeated_nodes(at));
        let keys = self.evaluate_key(request.term, table)?;
        let shape = self.frame.shape();
        let is_row = request.rows.map(|rows| {
            let mut is_row = vec![false; shape.len()];
            rows.iter().for_each(|&index| is_row[index as usize] = true);
            is_row
        });
        let is_row = is_row.filter(|is_row| is_row.contains(&false));
        let has_pairs = is_row.clone().map(|is_row| shape.extend_to_ancestors(is_row));
        let is_below_row = is_row.map(|is_row| shape.extend_to_descendants(is_row));
        let (item_groups, representatives) =
            self.assign_groups(request, table, &keys, is_below_row)?;

        // The nodes that may have pairs are numbered by slot.
        let slot_indexes = parallel::filter_indexes(shape.len(), |index| {
            has_pairs.as_ref().is_none_or(|flags| flags[index as usize])
        });
        let mut slots = vec![NONE; shape.len()];
        (0..).zip(&slot_indexes).for_each(|(slot, &index)| slots[index as usize] = slot);
        let parents = parallel::gather(&shape.list_parents(), &slot_indexes);
        let slot_parents = gather_or(&slots, &parents, NONE);
        let item_slots: Cow<'_, [u32]> = match (table, &has_pairs) {
            (Some(table), None) => self.get_row_indexes(table).into(),
            (Some(table), _) => {
                gather_or(&shape.inherit(slots), self.get_row_indexes(table), NONE).into()
            }
            (None, _) => shape.inherit(slots).into(),
        };
        let group_count = representatives.len();
        let pairs = match request.is_dense {
            true => list_dense_pairs(request, item_groups, &item_slots, slot_parents, group_count)?,
            false => {
                list_sparse_pairs(request, item_groups, &item_slots, &slot_parents, group_count)?
            }
        };
        let (pair_indexes, pair_groups) = match pairs.sparse {
            Some((slots, groups)) => (parallel::gather(&slot_indexes, &slots), Some(groups)),
            None => (slot_indexes, None),
        };
        let groups = Groups {
            header: request.header.into(),
            term: request.term.clone(),
            table,
            representatives,
            shape: pairs.shape,
            item_pairs: pairs.item_pairs,
            has_pairs,
            pair_indexes,
            pair_groups,
        };
        Ok((groups, keys))
    }

    fn evaluate_key(&self, term: &Term, table: Option<usize>) -> Result<Vector<'a>> {
        let keys = self.evaluate(term, Context::for_items(table.into()))?;
        if keys.holds_totals() { keys.into_numbers(false).map(Vector::from) } else { Ok(keys) }
    }

    /// The key of each pair.
    pub(super) fn evaluate_keys(&self, groups: &Groups<'_>) -> Result<Vector<'a>> {
        Ok(self.evaluate_key(&groups.term, groups.table)?.gather(&groups.list_pair_items()))
    }

    /// Returns the group of each item or [`NONE`], and an item of each group. A group needs an item
    /// that passes, at or below a row.
    fn assign_groups(
        &self,
        request: &GroupRequest<'_>,
        table: Option<usize>,
        keys: &Vector<'_>,
        is_below_row: Option<Vec<bool>>,
    ) -> Result<(Vec<u32>, Vec<u32>)> {
        let encoding = keys.encode()?;
        let mut codes = encoding.codes;
        let missing_code = encoding.representatives.len() as u32;
        let mask = self.get_mask(request.selection, table);
        let has_missing_key = codes.contains(&NONE);
        let has_value = match has_missing_key {
            true => self.test_aggregated_values(&request.aggregated, table)?,
            false => None,
        };
        let row_indexes = table.map(|table| self.get_row_indexes(table));
        let is_shown = |item: usize| match row_indexes.map_or(item as u32, |indexes| indexes[item])
        {
            NONE => false,
            index => is_below_row.as_ref().is_none_or(|flags| flags[index as usize]),
        };
        let occurs: Vec<AtomicBool> = bytemuck::zeroed_vec(missing_code as usize + 1);
        parallel::map_row_slices(&mut codes, |start, codes| {
            let have_all_occurred =
                || occurs[..missing_code as usize].iter().all(|flag| flag.load(Relaxed));
            if !has_missing_key && mask.is_none() && have_all_occurred() {
                return;
            }
            for (item, code) in (start..).zip(codes) {
                if *code == NONE && has_value.as_ref().is_none_or(|flags| flags[item]) {
                    *code = missing_code;
                }
                if mask.as_ref().is_some_and(|mask| !mask[item]) {
                    *code = NONE;
                }
                if occurs.get(*code as usize).is_some_and(|flag| !flag.load(Relaxed))
                    && is_shown(item)
                {
                    occurs[*code as usize].store(true, Relaxed);
                }
            }
        });
        let mut representatives = Vec::new();
        let mut groups = vec![NONE; occurs.len()];
        for code in (0..occurs.len()).filter(|&code| occurs[code].load(Relaxed)) {
            groups[code] = representatives.len() as u32;
            representatives.push(encoding.representatives.get(code).copied().unwrap_or(NONE));
        }
        if groups[..missing_code as usize].contains(&NONE) || has_missing_key {
            codes = gather_or(&groups, &codes, NONE);
        }
        Ok((codes, representatives))
    }

    /// Whether each item has a value in the argument of some aggregate; `None` if all have. Without
    /// that, an item whose key is missing makes no group.
    fn test_aggregated_values(
        &self,
        terms: &[&Term],
        table: Option<usize>,
    ) -> Result<Option<Vec<bool>>> {
        let mut has_value = vec![false; self.count_items(table.into())];
        for argument in terms.iter().flat_map(|term| term.list_aggregate_arguments()) {
            let Some(argument) = argument else { return Ok(None) };
            let own_table = self.choose_table(argument)?;
            let values = self.evaluate(argument, Context::for_items(Grain::from(own_table)))?;
            let mut selection = Selection::default();
            selection.restrict(own_table, values.test_presence()?);
            let mask = self.get_mask(&selection, table).unwrap_or_default();
            has_value = parallel::zip_items(&has_value, &mask, |known, other| known | other);
        }
        Ok((!terms.is_empty()).then_some(has_value))
    }
}
