//! One column of a table: raw text, cells that each have a type, or Arrow arrays.

use core::fmt::{self, NumBuffer};
use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array, LargeStringArray};
use arrow_schema::{Field, FieldRef};

use super::builder::TypedCellsBuilder;
use super::cell_type::{CellType, CellTypes};
use super::grid::Grid;
use super::integer::{parse_canonical_integer, parse_short_decimal};
use super::{MISSING, NONE, prefetch};
use crate::arrow::{ArrowColumn, build_array};
use crate::diagnostics::{ImportError, ImportErrorKind};
use crate::value::{ColumnType, Value};

#[derive(Clone)]
enum Storage {
    Text {
        grid: Arc<Grid>,
        column: usize,
        /// `None` for raw text, whose type is inferred.
        types: Option<Arc<CellTypes>>,
    },
    Arrow(Arc<ArrowColumn>),
}

/// The cells of one column. A column that is built here has the caller's type, and nothing about
/// it is inferred. Cloning is O(1).
#[derive(Clone)]
pub struct Cells {
    storage: Storage,
    /// The row of `storage` for each row, or [`NONE`] for an empty cell.
    selection: Option<Arc<Vec<u32>>>,
    row_count: usize,
}

impl Cells {
    /// A column of integers, in which `None` is missing. O(n).
    pub fn from_integers(values: impl IntoIterator<Item: Into<Option<i64>>>) -> Self {
        Self::from_array(Arc::new(values.into_iter().map(Into::into).collect::<Int64Array>()))
    }

    /// A column of floats, in which `None` and NaN are missing. O(n).
    pub fn from_floats(values: impl IntoIterator<Item: Into<Option<f64>>>) -> Self {
        Self::from_array(Arc::new(values.into_iter().map(Into::into).collect::<Float64Array>()))
    }

    /// A column of text, in which `None` is missing. O(total length).
    pub fn from_texts(texts: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Self {
        Self::from_array(Arc::new(texts.into_iter().collect::<LargeStringArray>()))
    }

    /// A column of decimals, Booleans, dates, times or any other values, in which `None` is missing.
    /// Values of unlike types each keep their own. O(total length).
    ///
    /// # Errors
    /// If values of unlike types take over 4,000,000,000 bytes as text.
    pub fn from_values<'a>(
        values: impl IntoIterator<Item: Into<Value<'a>>>,
    ) -> Result<Self, ImportError> {
        let values: Vec<Value<'a>> = values.into_iter().map(Into::into).collect();
        let column_type =
            values.iter().filter_map(ColumnType::from_value).reduce(ColumnType::widen);
        if column_type != Some(ColumnType::Mixed) {
            return Ok(Self::from_array(build_array(&values, None)));
        }
        let mut builder = TypedCellsBuilder::default();
        for value in values {
            let cell_type = CellType::from_value(&value);
            builder.push(&value.into_text(), cell_type)?;
        }
        Ok(builder.finish())
    }

    /// A column of Arrow arrays that follow each other, held without a copy. `field` gives their
    /// type and metadata; its name is not used. O(arrays).
    ///
    /// # Errors
    /// If an array does not have the type of `field`.
    pub fn from_arrow(field: FieldRef, arrays: Vec<ArrayRef>) -> Result<Self, ImportError> {
        if let Some(array) = arrays.iter().find(|array| array.data_type() != field.data_type()) {
            let (expected, actual) = (field.data_type(), array.data_type());
            let text = format!("expected arrays of the type {expected}, found {actual}");
            return Err(ImportError::new(ImportErrorKind::Syntax, text));
        }
        Ok(Self::from_column(ArrowColumn::new(field, arrays)))
    }

    pub(crate) fn from_array(array: ArrayRef) -> Self {
        let field = Field::new("", array.data_type().clone(), true);
        Self::from_column(ArrowColumn::new(field.into(), vec![array]))
    }

    fn from_column(column: ArrowColumn) -> Self {
        let row_count = column.row_count;
        Self { storage: Storage::Arrow(Arc::new(column)), selection: None, row_count }
    }

    pub(crate) fn from_grid(grid: &Arc<Grid>, column: usize, row_count: usize) -> Self {
        let storage = Storage::Text { grid: Arc::clone(grid), column, types: None };
        Self { storage, selection: None, row_count }
    }

    pub(super) fn from_typed_grid(grid: Grid, types: CellTypes) -> Self {
        let row_count = types.by_row.len();
        let storage = Storage::Text { grid: grid.into(), column: 0, types: Some(types.into()) };
        Self { storage, selection: None, row_count }
    }

    /// The number of cells. O(1).
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// The row of `storage`, or `None` for an empty cell.
    #[inline(always)]
    fn locate(&self, row: usize) -> Option<usize> {
        match &self.selection {
            None => Some(row),
            Some(rows) => (rows[row] != NONE).then_some(rows[row] as usize),
        }
    }

    /// The text of a cell: as it was written, or else as [`Value::append_text`] gives it. O(1).
    ///
    /// # Panics
    /// If `row` is out of range.
    #[inline]
    pub fn get(&self, row: usize) -> Cow<'_, str> {
        match (&self.storage, self.locate(row)) {
            (Storage::Text { grid, column, .. }, Some(row)) => grid.get(row, *column).into(),
            (Storage::Arrow(column), Some(row)) => column.get_text(row),
            (_, None) => "".into(),
        }
    }

    /// The value of a cell. Raw text, as in a CSV file, is [`Value::Text`] here. O(1).
    ///
    /// # Panics
    /// If `row` is out of range.
    #[inline]
    pub fn get_value(&self, row: usize) -> Value<'_> {
        match (&self.storage, self.locate(row)) {
            (Storage::Text { grid, column, types }, Some(row)) => match types {
                Some(types) => types.by_row[row].parse(grid.get(row, *column)),
                None => Value::from_text(grid.get(row, *column)),
            },
            (Storage::Arrow(column), Some(row)) => column.get_value(row),
            (_, None) => Value::Missing,
        }
    }

    /// As [`Self::get`], without allocating for each cell. An integer is formatted into `buffer`,
    /// and the first call formats any other Arrow column that does not hold strings.
    #[inline(always)]
    pub(crate) fn get_with<'a>(&'a self, row: usize, buffer: &'a mut NumBuffer<i64>) -> &'a str {
        match (&self.storage, self.locate(row)) {
            (Storage::Text { grid, column, .. }, Some(row)) => grid.get(row, *column),
            (Storage::Arrow(column), Some(row)) => match column.as_integers() {
                Some(integers) if integers[row] == MISSING => "",
                Some(integers) => integers[row].format_into(buffer),
                None => column.borrow_text(row),
            },
            (_, None) => "",
        }
    }

    /// The value of a cell whose text is an integer as `i64` formats it.
    #[inline(always)]
    pub(crate) fn get_integer(&self, row: usize) -> Option<i64> {
        let row = self.locate(row)?;
        match &self.storage {
            Storage::Text { grid, column, .. } => {
                let (start, end) = grid.get_bounds(row, *column);
                parse_canonical_integer(grid.text.as_bytes(), start, end)
            }
            Storage::Arrow(column) => match column.as_integers() {
                Some(integers) => Some(integers[row]).filter(|&value| value != MISSING),
                None => {
                    let text = column.get_text(row);
                    parse_canonical_integer(text.as_bytes(), 0, text.len())
                }
            },
        }
    }

    /// The mantissa and the scale of raw text that has up to 7 digits around `mark`.
    #[inline(always)]
    pub(super) fn get_short_decimal(&self, row: usize, mark: u8) -> Option<(i64, u32)> {
        let Storage::Text { grid, column, types: None } = &self.storage else { return None };
        let (start, end) = grid.get_bounds(self.locate(row)?, *column);
        parse_short_decimal(grid.text.as_bytes(), start, end, mark)
    }

    /// The values of an Arrow column of whole numbers, with [`MISSING`] for a null.
    pub(crate) fn as_integers(&self) -> Option<&[i64]> {
        self.as_arrow()?.as_integers().map(|integers| &**integers)
    }

    /// The Arrow column, if its rows are these cells.
    #[inline]
    pub(crate) fn as_arrow(&self) -> Option<&ArrowColumn> {
        let (column, selection) = self.arrow_source()?;
        selection.is_none().then_some(column)
    }

    /// The Arrow column behind the cells, and its row for each cell unless they are the same.
    #[inline]
    pub(crate) fn arrow_source(&self) -> Option<(&ArrowColumn, Option<&[u32]>)> {
        let Storage::Arrow(column) = &self.storage else { return None };
        Some((column, self.get_selection()))
    }

    /// The grid behind the cells, and their column in it.
    #[inline]
    pub(super) fn grid_source(&self) -> Option<(&Grid, usize)> {
        let Storage::Text { grid, column, .. } = &self.storage else { return None };
        Some((grid, *column))
    }

    #[inline]
    pub(super) fn get_selection(&self) -> Option<&[u32]> {
        self.selection.as_ref().map(|rows| rows.as_slice())
    }

    /// Whether the source gave the types, so that none is inferred.
    pub(crate) fn is_typed(&self) -> bool {
        !matches!(self.storage, Storage::Text { types: None, .. })
    }

    /// The types, if each cell has its own.
    pub(crate) fn cell_types(&self) -> Option<&CellTypes> {
        let Storage::Text { types, .. } = &self.storage else { return None };
        types.as_deref()
    }

    /// The type of a cell, if each has its own.
    #[inline]
    pub(crate) fn get_cell_type(&self, row: usize) -> Option<CellType> {
        let types = self.cell_types()?;
        Some(self.locate(row).map_or(CellType::Missing, |row| types.by_row[row]))
    }

    /// Prefetches the offsets of a cell or, with `is_text`, the text that they point to.
    #[inline(always)]
    pub(crate) fn prefetch(&self, row: usize, is_text: bool) {
        match (&self.storage, self.locate(row)) {
            (Storage::Text { grid, column, .. }, Some(row)) => {
                let index = row * grid.stride + column;
                if is_text {
                    // A cell may straddle two cache lines.
                    prefetch(grid.text.as_bytes(), grid.offsets[index] as usize);
                    prefetch(grid.text.as_bytes(), grid.offsets[index + 1] as usize);
                } else {
                    prefetch(&grid.offsets, index);
                }
            }
            (Storage::Arrow(column), Some(row)) => column.prefetch(row, is_text),
            (_, None) => {}
        }
    }

    /// False for an Arrow column, whose cells are taken as they are.
    pub(crate) fn may_have_padding(&self) -> bool {
        matches!(&self.storage, Storage::Text { grid, .. } if grid.may_have_padding)
    }

    /// The column with `rows` in that order, where [`NONE`] gives an empty cell.
    pub(crate) fn select_rows(&self, rows: &Arc<Vec<u32>>) -> Self {
        let selection = Some(compose_rows(self.selection.as_ref(), rows));
        Self { storage: self.storage.clone(), selection, row_count: rows.len() }
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_LISTED: usize = 10;
        let mut list = formatter.debug_list();
        list.entries((0..self.row_count.min(MAX_LISTED)).map(|row| self.get_value(row)));
        if self.row_count > MAX_LISTED { list.finish_non_exhaustive() } else { list.finish() }
    }
}

/// The selection that applies `outer` to the result of `inner`.
pub(super) fn compose_rows(inner: Option<&Arc<Vec<u32>>>, outer: &Arc<Vec<u32>>) -> Arc<Vec<u32>> {
    let Some(inner) = inner else { return Arc::clone(outer) };
    Arc::new(outer.iter().map(|&row| inner.get(row as usize).copied().unwrap_or(NONE)).collect())
}
