//! An imported hierarchy: an immutable table with one row for each node, and the parent array.

mod builder;
mod cell_type;
mod cells;
mod column_type;
mod convert_arrow;
mod decimal;
mod description;
mod details;
mod format;
mod gather;
mod grid;
mod guard;
mod hash_index;
mod id_index;
mod integer;
mod numeric;
mod parse_summary;
mod parse_text;
mod summarize;
mod table;
mod text_batch;
mod topology;
mod totals;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::diagnostics::{ImportError, ImportErrorKind, OptionValue};
use crate::value::ColumnType;
pub(crate) use builder::{CellsBuilder, TypedCellsBuilder};
pub(crate) use cell_type::{CellType, CellTypes};
pub use cells::Cells;
pub use decimal::{DecimalMark, is_missing, parse_decimal};
pub(crate) use decimal::{is_currency, is_number, parse_scalar};
pub use description::DatasetDescription;
pub(crate) use details::{DetailTable, sum_by_node};
pub(crate) use format::{ColumnFormat, mask_missing};
pub(crate) use grid::Grid;
pub use guard::needs_formula_guard;
pub(crate) use id_index::IdIndex;
pub use numeric::{NumberBuffer, NumericColumn, Unit};
pub(crate) use parse_text::parse_column;
pub(crate) use summarize::{FirstRows, RepeatedRows, format_sums, sum_column};
pub use table::Table;
pub(crate) use table::{LineIndex, check_dimensions, has_number_headers, match_columns};
pub use topology::Topology;
pub(crate) use topology::sort_bottom_up;
pub use totals::TotalsDecision;
pub(crate) use totals::{TotalsRule, is_within_rounding, sample_children};

/// The parent of a root.
pub const NONE: u32 = u32::MAX;
/// A missing number. No value is this low.
pub const MISSING: i64 = i64::MIN;

/// The bytes of one text, such as an input after decoding. Offsets into it are 32-bit.
pub(crate) const MAX_TEXT_BYTES: usize = 4_000_000_000;
pub(crate) const MAX_COLUMNS: usize = 16_384;

/// Hints that `items[index]` will be read soon. O(1); `index` may be out of range.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    prefetch_index::prefetch_index(items, index);
}

/// What identifies a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Naming {
    /// A unique id.
    Ids {
        /// The column of ids.
        id_column: usize,
        /// The column of parents' ids; `None` if nesting or row order gave the parents.
        parent_column: Option<usize>,
    },
    /// The path from its root.
    Paths {
        /// The text between the parts of a path.
        separator: String,
        /// The column with the last part of each node's path, which is unique among siblings.
        part_column: usize,
    },
}

impl Naming {
    pub(crate) fn list_columns(&self) -> Vec<usize> {
        match *self {
            Self::Ids { id_column, parent_column } => {
                [id_column].into_iter().chain(parent_column).collect()
            }
            Self::Paths { part_column, .. } => vec![part_column],
        }
    }
}

struct ColumnFacts {
    format: ColumnFormat,
    column_type: OnceLock<ColumnType>,
    numbers: OnceLock<Result<NumericColumn, ImportError>>,
    own_values: OnceLock<Result<NumericColumn, ImportError>>,
}

/// A forest with columns. Node `i` is row `i` of `table`, and siblings are in row order.
pub struct Dataset {
    /// The cells of each node. An implied parent has empty cells.
    pub table: Table,
    /// The parent of each node.
    pub topology: Topology,
    /// What identifies a node.
    pub naming: Naming,
    /// The column of labels. An empty label stands for the id, or the last part of the path.
    pub name_column: Option<usize>,
    /// The column of weights, or why there is none.
    pub weight_column: Result<usize, ImportError>,
    /// The input's own column of marks.
    pub marked_column: Option<usize>,
    /// The marked nodes, in ascending order.
    pub marked: Vec<u32>,
    /// The text columns that differed between rows that were merged into one node.
    pub merge_conflicts: Vec<usize>,
    /// The options that select the layout, the weights, the names and the marks of the input.
    pub settings: Vec<(String, OptionValue)>,
    /// The rows of the input, if several have one node.
    pub(crate) repeated_rows: Option<RepeatedRows>,
    id_index: Option<IdIndex>,
    columns: Vec<ColumnFacts>,
}

impl Dataset {
    /// `formats` has an entry for each column of `description`, and `id_index` indexes its ids.
    pub(crate) fn new(
        table: Table,
        topology: Topology,
        id_index: Option<IdIndex>,
        description: DatasetDescription,
    ) -> Self {
        let build_cache = |format| ColumnFacts {
            format,
            column_type: OnceLock::new(),
            numbers: OnceLock::new(),
            own_values: OnceLock::new(),
        };
        Self {
            table,
            topology,
            naming: description.naming,
            name_column: description.name_column,
            weight_column: description.weight_column,
            marked_column: description.marked_column,
            marked: description.marked,
            merge_conflicts: description.merge_conflicts,
            settings: description.settings,
            repeated_rows: None,
            id_index,
            columns: description.formats.into_iter().map(build_cache).collect(),
        }
    }

    /// The node with `id`; always `None` if paths identify the nodes. O(length of `id`).
    #[inline]
    pub fn find_id(&self, id: &str) -> Option<u32> {
        self.id_index.as_ref()?.find(id)
    }

    /// The node with each of `ids`, or [`NONE`]. O(total length), on every core.
    pub fn find_ids(&self, ids: &Cells) -> Vec<u32> {
        match &self.id_index {
            Some(index) => index.find_all(ids),
            None => vec![NONE; ids.row_count()],
        }
    }

    /// Whether every id is an integer as `i64` formats it. O(1).
    pub fn has_integer_ids(&self) -> bool {
        self.id_index.as_ref().is_some_and(|index| index.has_integer_ids)
    }

    /// The cells of `column` as numbers. O(n) on first use, then O(1).
    ///
    /// # Errors
    /// If a cell is neither a number nor missing, or the decimal mark is ambiguous.
    pub fn numbers(&self, column: usize) -> Result<&NumericColumn, &ImportError> {
        let ColumnFacts { format, numbers, .. } = &self.columns[column];
        numbers.get_or_init(|| format.parse_numbers(&self.table, column)).as_ref()
    }

    /// Spares [`Self::numbers`] the parsing of a column whose values are known.
    pub(crate) fn set_numbers(&self, column: usize, numbers: NumericColumn) {
        self.columns[column].numbers.get_or_init(|| Ok(numbers));
    }

    /// Each node's own value: its number, less its children's if the parents in `column` hold
    /// totals. O(n) on first use, then O(1).
    ///
    /// # Errors
    /// As [`Self::numbers`], or if the values could be either totals or own values.
    pub fn own_values(&self, column: usize) -> Result<&NumericColumn, &ImportError> {
        let ColumnFacts { format, own_values, .. } = &self.columns[column];
        let numbers = self.numbers(column)?;
        let compute_values = || {
            let Self { table, topology, .. } = self;
            let target = (column, self.weight_column.as_ref() == Ok(&column));
            let mut values =
                totals::compute_own_values(table, topology, target, numbers, &format.totals)?;
            if format.may_be_blocks {
                values.unit = totals::infer_size_unit(numbers, &values);
            }
            Ok(values)
        };
        own_values.get_or_init(compute_values).as_ref()
    }

    /// Whether the parents in `column` hold totals. A column that is not numeric holds own values.
    /// For an ambiguous one, [`Self::own_values`] gives the question. O(n) on first use.
    pub fn get_totals_decision(&self, column: usize) -> TotalsDecision {
        match self.numbers(column).map(|_| self.own_values(column)) {
            Ok(Ok(values)) if values.holds_totals => TotalsDecision::Totals,
            Ok(Err(error)) if error.kind() == ImportErrorKind::Ambiguous => {
                TotalsDecision::Ambiguous
            }
            _ => TotalsDecision::Own,
        }
    }

    /// Whether a node and one of its descendants both have a value. O(n).
    pub(crate) fn has_nested_values(&self, numbers: &NumericColumn) -> bool {
        let parents = &self.topology.parents;
        if !numbers.has_missing {
            return parents.iter().any(|&parent| parent != NONE);
        }
        let has_value = |node| u32::from(numbers.get(node).is_some());
        let mut path_counts: Vec<u32> = (0..parents.len()).map(has_value).collect();
        self.topology.fold_down(&mut path_counts, |count, parent_count| *count += parent_count);
        path_counts.iter().any(|&count| count > 1)
    }
}
