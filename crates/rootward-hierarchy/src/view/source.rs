//! An imported file, with the indexes that all of its versions share.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::column_cache::ColumnCache;
use super::details::{Attachments, MAX_ATTACHMENTS};
use super::key_index::{KeyIndex, hash_key};
use super::lazy_index::LazyIndex;
use super::preorder::{NodeLocation, Preorder, compute_locations, compute_sizes};
use crate::dataset::{Dataset, NONE, Naming, NumericColumn};
use crate::diagnostics::ImportError;
use crate::expression::FoldIndex;
use crate::fixed_point::Units;
use crate::number::Number;
use crate::parallel;
use crate::value::{ColumnType, Value};

const NAME_SCANS_BEFORE_INDEXING: usize = 4;
const WEIGHT_SCANS_BEFORE_INDEXING: usize = 4;
const CHILD_SCANS_BEFORE_INDEXING: usize = 16;

/// The file's columns are followed by two that exist only in versions that have set them: a
/// weight for a file with none, and a name for a file with none. Attached columns come last.
pub struct Source {
    pub dataset: Dataset,
    /// Distinguishes this file's node numbers from those of every other.
    pub id: u32,
    /// The column of ids, or of the last parts of paths.
    pub key_column: usize,
    pub name_column: usize,
    /// Of the file's parents.
    pub fold_index: Arc<OnceLock<FoldIndex>>,
    rows: OnceLock<Vec<u32>>,
    sizes: OnceLock<Vec<u32>>,
    locations: OnceLock<Vec<NodeLocation>>,
    preorder: OnceLock<Preorder>,
    pub(super) attachments: Attachments,
    totals: ColumnCache<Units>,
    grand_totals: ColumnCache<Number>,
    by_name: LazyIndex<KeyIndex>,
    by_parent_and_part: LazyIndex<KeyIndex>,
    is_forest_used: AtomicBool,
    weight_scan_count: AtomicUsize,
}

impl Source {
    pub fn new(dataset: Dataset) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        let column_count = dataset.table.headers().len();
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            key_column: match dataset.naming {
                Naming::Ids { id_column, .. } => id_column,
                Naming::Paths { part_column, .. } => part_column,
            },
            name_column: dataset.name_column.unwrap_or(column_count + 1),
            fold_index: Arc::default(),
            rows: OnceLock::new(),
            sizes: OnceLock::new(),
            locations: OnceLock::new(),
            preorder: OnceLock::new(),
            attachments: (0..MAX_ATTACHMENTS).map(|_| OnceLock::new()).collect(),
            totals: ColumnCache::default(),
            grand_totals: ColumnCache::default(),
            by_name: LazyIndex::default(),
            by_parent_and_part: LazyIndex::default(),
            is_forest_used: AtomicBool::new(false),
            weight_scan_count: AtomicUsize::new(0),
            dataset,
        }
    }

    /// Whether any version has built a forest.
    pub fn is_forest_used(&self) -> bool {
        self.is_forest_used.load(Ordering::Relaxed)
    }

    pub fn record_forest_use(&self) {
        self.is_forest_used.store(true, Ordering::Relaxed);
    }

    /// Whether a query may scan the weights, because such scans have cost less than a forest does.
    pub fn allow_weight_scan(&self) -> bool {
        self.weight_scan_count.fetch_add(1, Ordering::Relaxed) < WEIGHT_SCANS_BEFORE_INDEXING
    }

    pub fn row_count(&self) -> usize {
        self.dataset.topology.parents.len()
    }

    pub fn file_column_count(&self) -> usize {
        self.dataset.table.headers().len()
    }

    pub fn added_weight_column(&self) -> usize {
        self.file_column_count()
    }

    pub fn column_count(&self) -> usize {
        let last = self.iterate_attachments().last();
        last.map_or(self.file_column_count() + 2, |last| last.details.column_range().end)
    }

    pub fn has_ids(&self) -> bool {
        matches!(self.dataset.naming, Naming::Ids { .. })
    }

    pub fn parent_column(&self) -> Option<usize> {
        match self.dataset.naming {
            Naming::Ids { parent_column, .. } => parent_column,
            Naming::Paths { .. } => None,
        }
    }

    pub fn separator(&self) -> &str {
        match &self.dataset.naming {
            Naming::Ids { .. } => " > ",
            Naming::Paths { separator, .. } => separator,
        }
    }

    pub fn header(&self, column: usize) -> &str {
        match self.dataset.table.headers().get(column) {
            Some(header) => header,
            None if column == self.added_weight_column() => "weight",
            None if let Some((attachment, index)) = self.find_attachment(column) => {
                &attachment.details.rows.table.headers()[index]
            }
            None => "name",
        }
    }

    /// Whether `column` identifies, names, links or marks the nodes, and so is never summed.
    pub fn is_structural(&self, column: usize) -> bool {
        let is_weight = self.dataset.weight_column.as_ref().is_ok_and(|&weight| weight == column);
        let columns = [self.key_column, self.name_column].map(Some);
        let links = [self.parent_column(), self.dataset.marked_column];
        !is_weight && (columns.contains(&Some(column)) || links.contains(&Some(column)))
    }

    /// Returns an empty cell for an added node or column.
    #[inline]
    pub fn get_cell(&self, node: u32, column: usize) -> Cow<'_, str> {
        let cells = self.get_cells(column).filter(|cells| (node as usize) < cells.row_count());
        cells.map_or("".into(), |cells| cells.get(node as usize))
    }

    /// Returns the dataset that holds `column` and its index there, unless only edits fill it.
    #[inline]
    pub fn locate_column(&self, column: usize) -> Option<(&Dataset, usize)> {
        if column < self.file_column_count() {
            return Some((&self.dataset, column));
        }
        Some((self.get_attached_column(column)?, 0))
    }

    /// Returns a missing value for an added node or column.
    pub fn get_value(&self, node: u32, column: usize) -> Value<'_> {
        let location = self.locate_column(column);
        let location = location.filter(|(dataset, _)| (node as usize) < dataset.table.row_count());
        location.map_or_default(|(dataset, column)| dataset.get_value(node as usize, column))
    }

    /// Returns `None` for a column that has no values, and no type from its source.
    pub fn get_column_type(&self, column: usize) -> Option<ColumnType> {
        let Some((dataset, index)) = self.locate_column(column) else {
            return (column == self.name_column).then_some(ColumnType::Text);
        };
        let column_type = dataset.column_type(index);
        let arrow_column = dataset.table.cells(index).arrow_source();
        let is_undecided = column_type == ColumnType::Text
            && !self.is_structural(column)
            && arrow_column.is_none_or(|(column, _)| column.field.data_type().is_null())
            && dataset.numbers(index).is_ok_and(|numbers| !numbers.has_values());
        (!is_undecided).then_some(column_type)
    }

    /// Returns the cells of `column` as numbers, which may be totals.
    pub fn get_cell_numbers(&self, column: usize) -> Result<Option<&NumericColumn>, &ImportError> {
        self.locate_column(column).map(|(dataset, column)| dataset.numbers(column)).transpose()
    }

    /// Prefetches the offsets of a cell or, with `is_text`, its text. An added column of names shows
    /// the keys.
    #[inline(always)]
    pub fn prefetch_cell(&self, node: u32, column: usize, is_text: bool) {
        let column = if column < self.file_column_count() { column } else { self.key_column };
        if (node as usize) < self.row_count() {
            self.dataset.table.cells(column).prefetch(node as usize, is_text);
        }
    }

    #[inline]
    fn get_name(&self, node: u32) -> Cow<'_, str> {
        let name = self.get_cell(node, self.name_column);
        if name.is_empty() { self.get_cell(node, self.key_column) } else { name }
    }

    #[inline]
    fn get_part(&self, node: u32) -> Cow<'_, str> {
        if self.has_ids() { self.get_name(node) } else { self.get_cell(node, self.key_column) }
    }

    /// The number of each row, for the reports that have all of them in order.
    pub fn list_rows(&self) -> &[u32] {
        self.rows.get_or_init(|| (0..self.row_count() as u32).collect())
    }

    pub fn sizes(&self) -> &[u32] {
        self.sizes.get_or_init(|| compute_sizes(&self.dataset.topology))
    }

    pub fn locations(&self) -> &[NodeLocation] {
        self.locations.get_or_init(|| compute_locations(&self.dataset.topology, self.sizes()))
    }

    pub fn preorder(&self) -> &Preorder {
        self.preorder.get_or_init(|| Preorder::new(&self.dataset.topology, self.sizes()))
    }

    /// Returns each row's own value in `column`, or `None` for a column that only edits fill.
    #[inline]
    pub fn get_own_values(&self, column: usize) -> Result<Option<&NumericColumn>, &ImportError> {
        self.locate_column(column).map(|(dataset, column)| dataset.own_values(column)).transpose()
    }

    /// Returns the subtree sums of `values`, which are the own values of `column`.
    pub fn get_totals(&self, column: usize, values: &NumericColumn) -> &Units {
        self.totals.get(column).get_or_init(|| {
            let summands = values.collect(None, self.row_count()).into_summands(values.precision());
            summands.sum_subtrees(&self.dataset.topology)
        })
    }

    /// Returns the sum of `values`, which are the own values of `column`.
    pub fn get_grand_total(&self, column: usize, values: &NumericColumn) -> Number {
        *self.grand_totals.get(column).get_or_init(|| match values.row_count() > self.row_count() {
            // An attached column also has values for added nodes.
            true => values.collect(None, self.row_count()).compute_sum(values.scale),
            false => values.compute_sum(),
        })
    }

    /// Returns a superset of the rows that have this name in the file.
    pub fn find_by_name(&self, name: &str) -> Vec<u32> {
        let get_hash = |node| Some(hash_key(&*self.get_name(node)));
        let build = || KeyIndex::new(self.row_count(), get_hash);
        match self.by_name.get(NAME_SCANS_BEFORE_INDEXING, build) {
            Some(index) => index.find(hash_key(name)).collect(),
            None => {
                self.by_name.add_cost(1);
                parallel::filter_indexes(self.row_count(), |node| self.get_name(node) == name)
            }
        }
    }

    /// Returns a superset of the rows that have this parent and this last part in the file.
    pub fn find_child(&self, parent: u32, part: &str) -> Vec<u32> {
        let parents = &self.dataset.topology.parents;
        let get_hash = |node| Some(hash_key((parents[node as usize], &*self.get_part(node))));
        let build = || KeyIndex::new(self.row_count(), get_hash);
        match self.by_parent_and_part.get(CHILD_SCANS_BEFORE_INDEXING, build) {
            Some(index) => index.find(hash_key((parent, part))).collect(),
            None => {
                self.by_parent_and_part.add_cost(1);
                parallel::filter_indexes(self.row_count(), |node| {
                    parents[node as usize] == parent && self.get_part(node) == part
                })
            }
        }
    }

    #[inline]
    pub fn get_parent(&self, node: u32) -> u32 {
        self.dataset.topology.parents.get(node as usize).copied().unwrap_or(NONE)
    }
}
