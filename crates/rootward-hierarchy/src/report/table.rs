//! A table of results, whose text cells are computed when they are read.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::OnceLock;

use arrow_array::ArrayRef;
use arrow_schema::FieldRef;
use rust_decimal::Decimal;

use super::headers::number_headers;
use super::row_outline::RowOutline;
use super::stored::StoredUnits;
use crate::fixed_point::Units;
use crate::parallel;
use crate::value::{ColumnType, Value, append_json_string, append_units};

/// What the values of a [`Column`] mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// Ids or paths, as [`Value::Text`].
    Node {
        /// Whether every id is an integer.
        is_integer: bool,
    },
    /// [`Value::Text`].
    Text,
    /// Whole numbers that count nodes, edges or versions, as [`Value::Number`].
    Count,
    /// [`Value::Number`].
    Number {
        /// The most decimal places that a value has.
        scale: u32,
        /// How many bytes 1 stands for, in a column of sizes.
        bytes_per_unit: Option<u32>,
    },
    /// [`Value::Float`].
    Mean {
        /// How many bytes 1 stands for, in a column of sizes.
        bytes_per_unit: Option<u32>,
    },
    /// A fraction of a whole, as [`Value::Float`].
    Share,
    /// [`Value::Flag`].
    Flag,
    /// Cells of this type that are neither all numbers nor all text, such as dates or Booleans.
    Typed(ColumnType),
}

pub(crate) type RowFunction<'a, T> = Box<dyn Fn(usize) -> T + Send + Sync + 'a>;

pub(crate) type ArrowFunction<'a> = Box<dyn Fn() -> (FieldRef, Vec<ArrayRef>) + Send + Sync + 'a>;

pub(crate) enum Values<'a> {
    Stored(StoredUnits),
    /// Units that are never missing.
    Lookup(RowFunction<'a, i128>),
    Computed(RowFunction<'a, Value<'a>>),
}

/// One column of a [`Report`].
pub struct Column<'a> {
    pub(crate) header: String,
    pub(crate) kind: ValueKind,
    pub(crate) values: Values<'a>,
    pub(crate) labels: Option<RowFunction<'a, Option<Cow<'a, str>>>>,
    /// Takes the values from the Arrow column that they come from, with its type.
    pub(crate) gather_arrow: Option<ArrowFunction<'a>>,
}

impl std::fmt::Debug for Column<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Column")
            .field("header", &self.header)
            .field("kind", &self.kind)
            .finish_non_exhaustive()
    }
}

impl<'a> Column<'a> {
    pub(crate) fn new(
        header: impl Into<String>,
        kind: ValueKind,
        get_value: impl Fn(usize) -> Value<'a> + Send + Sync + 'a,
    ) -> Self {
        Self {
            header: header.into(),
            kind,
            values: Values::Computed(Box::new(get_value)),
            labels: None,
            gather_arrow: None,
        }
    }

    /// `units` are at the scale that `kind` gives.
    pub(crate) fn from_units(header: impl Into<String>, kind: ValueKind, units: Units) -> Self {
        Self {
            header: header.into(),
            kind,
            values: Values::Stored(units.into()),
            labels: None,
            gather_arrow: None,
        }
    }

    /// `get_units` returns units at the scale that `kind` gives.
    pub(crate) fn from_lookup(
        header: &str,
        kind: ValueKind,
        get_units: impl Fn(usize) -> i128 + Send + Sync + 'a,
    ) -> Self {
        Self {
            header: header.into(),
            kind,
            values: Values::Lookup(Box::new(get_units)),
            labels: None,
            gather_arrow: None,
        }
    }

    pub(crate) fn from_counts(header: impl Into<String>, counts: Vec<i64>) -> Self {
        Self::from_units(header, ValueKind::Count, Units::Narrow(counts))
    }

    /// A column that shares some rows of this one, if it stores its numbers.
    pub(crate) fn share_rows(&self, header: &str, rows: Range<usize>) -> Option<Self> {
        let Values::Stored(units) = &self.values else { return None };
        let values = Values::Stored(units.slice(rows));
        Some(Self {
            header: header.into(),
            kind: self.kind,
            values,
            labels: None,
            gather_arrow: None,
        })
    }

    /// The header. O(1).
    pub fn header(&self) -> &str {
        &self.header
    }

    /// What the values mean. O(1).
    pub fn kind(&self) -> ValueKind {
        self.kind
    }

    /// The value in `row`. O(1), or O(length) for a path.
    ///
    /// # Panics
    /// If `row` is not below the report's row count.
    #[inline]
    pub fn get(&self, row: usize) -> Value<'a> {
        let units = match &self.values {
            Values::Computed(get_value) => return get_value(row),
            Values::Stored(StoredUnits::Float(floats)) => {
                return crate::Number::from_float(floats[row]).into();
            }
            Values::Stored(units) => units.get(row),
            Values::Lookup(get_units) => Some(get_units(row)),
        };
        match (units, self.kind) {
            (None, _) => Value::Missing,
            (Some(id), ValueKind::Node { .. }) => Value::Text(id.to_string().into()),
            (Some(units), _) => Value::Number(Decimal::from_i128_with_scale(units, self.scale())),
        }
    }

    /// Appends the value in `row` as plain text and returns `true`, if it is a stored number or
    /// integer id. That is faster than [`get`](Self::get). O(1).
    #[inline]
    pub fn try_append_number(&self, row: usize, output: &mut Vec<u8>) -> bool {
        let units = match &self.values {
            Values::Computed(_) => None,
            Values::Stored(units) => units.get(row),
            Values::Lookup(get_units) => Some(get_units(row)),
        };
        units.map(|units| append_units(units, self.scale(), output)).is_some()
    }

    /// The name of the node in `row`, if this is a column of nodes and the name adds to the id. O(1).
    pub fn label(&self, row: usize) -> Option<Cow<'a, str>> {
        self.labels.as_ref()?(row)
    }

    /// Takes the values if they are stored as 64-bit units of the kind's scale, in which
    /// `i64::MIN` is missing. Otherwise returns the column. O(1), or O(rows) in a pivot.
    pub fn into_units(self) -> Result<Vec<i64>, Self> {
        match self.values {
            Values::Stored(StoredUnits::Narrow(units)) => Ok(units.into()),
            _ => Err(self),
        }
    }

    #[inline]
    pub(crate) fn scale(&self) -> u32 {
        if let ValueKind::Number { scale, .. } = self.kind { scale } else { 0 }
    }
}

/// A table that a query returns. It borrows the version that it describes.
pub struct Report<'a> {
    columns: Vec<Column<'a>>,
    row_count: usize,
    unique_headers: OnceLock<Vec<String>>,
    outline: Option<Box<dyn Fn() -> RowOutline + Send + Sync + 'a>>,
}

impl std::fmt::Debug for Report<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Report")
            .field("columns", &self.columns)
            .field("row_count", &self.row_count)
            .finish_non_exhaustive()
    }
}

impl<'a> Report<'a> {
    pub(crate) fn new(columns: Vec<Column<'a>>, row_count: usize) -> Self {
        Self { columns, row_count, unique_headers: OnceLock::new(), outline: None }
    }

    /// Makes a workbook of this report one for people to read, with names and digit groups.
    /// `build_outline` runs only for a workbook.
    pub(crate) fn with_outline(
        self,
        build_outline: impl Fn() -> RowOutline + Send + Sync + 'a,
    ) -> Self {
        Self { outline: Some(Box::new(build_outline)), ..self }
    }

    pub(super) fn has_outline(&self) -> bool {
        self.outline.is_some()
    }

    pub(super) fn build_outline(&self) -> RowOutline {
        self.outline.as_ref().map_or_else(RowOutline::default, |build_outline| build_outline())
    }

    /// The index of a column that has the names of the nodes in the first column, judged by the
    /// first rows. O(columns).
    pub fn find_name_column(&self) -> Option<usize> {
        const SAMPLE_ROWS: usize = 200;
        let nodes = self.columns.first()?;
        let get_label = |row| Some((row, Value::Text(nodes.label(row)?)));
        let labels: Vec<_> = (0..self.row_count.min(SAMPLE_ROWS)).filter_map(get_label).collect();
        self.columns.iter().position(|column| match labels.is_empty() {
            true => column.header.eq_ignore_ascii_case("name"),
            false => labels.iter().all(|(row, label)| column.get(*row) == *label),
        })
    }

    /// The columns, in order. O(1).
    pub fn columns(&self) -> &[Column<'a>] {
        &self.columns
    }

    /// The headers, with `_2`, `_3` and so on after a repeated one, as JSON and frames need.
    /// O(columns) on first use.
    pub fn unique_headers(&self) -> &[String] {
        self.unique_headers.get_or_init(|| {
            number_headers(self.columns.iter().map(Column::header), |_, is_repeated| is_repeated)
        })
    }

    /// Takes the columns. O(1).
    pub fn into_columns(self) -> Vec<Column<'a>> {
        self.columns
    }

    /// The number of rows. O(1).
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// The values of `row`. Linear in its length.
    ///
    /// # Panics
    /// If `row` is not below the row count.
    pub fn row(&self, row: usize) -> Vec<Value<'a>> {
        self.columns.iter().map(|column| column.get(row)).collect()
    }

    /// Appends `row` as a JSON object. Linear in its length.
    pub fn append_json_record(&self, row: usize, output: &mut Vec<u8>) {
        output.push(b'{');
        for (index, (column, header)) in self.columns.iter().zip(self.unique_headers()).enumerate()
        {
            if index > 0 {
                output.push(b',');
            }
            append_json_string(header, output);
            output.push(b':');
            column.get(row).append_json(output);
        }
        output.push(b'}');
    }

    /// Writes what `append_row` appends for each row, in order. Rows are formatted on every core,
    /// in a few megabytes of memory.
    ///
    /// # Errors
    /// Those of `output`.
    pub fn write_rows(
        &self,
        output: &mut (dyn Write + Send),
        append_row: impl Fn(usize, &mut Vec<u8>) + Sync,
    ) -> io::Result<()> {
        parallel::write_in_order(self.row_count, output, append_row)
    }
}
