//! The columns of a version: their headers, types and values.

use std::sync::Arc;

use super::numbers::Numbers;
use super::state::{View, find_default_weight};
use crate::dataset::{NumericColumn, Unit};
use crate::diagnostics::{ImportError, ImportErrorKind, Warning};
use crate::error::{Error, Result};
use crate::fixed_point::Units;
use crate::report::{Column, Report, ValueKind};
use crate::value::{ColumnType, Value};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    /// The nodes' ids.
    Id,
    /// The parents' ids.
    Parent,
    /// Numbers.
    Number,
    /// Numbers that count bytes or blocks.
    Size,
    /// Numbers that can be read in two ways, until an option settles it.
    Unclear,
    /// Anything else.
    Text,
}

/// A column of a version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnInfo {
    /// The header as written.
    pub header: String,
    /// What the cells hold.
    pub kind: ColumnKind,
    /// The type of the values.
    pub column_type: ColumnType,
    /// Whether a parent's cell is the total of its subtree. `None` if the column holds no numbers,
    /// or if both readings fit.
    pub holds_totals: Option<bool>,
    /// Whether this is the weight column.
    pub is_weight: bool,
}

impl View {
    /// Lists the columns. Linear in the cells of numeric columns, which it parses once.
    pub fn columns(&self) -> Vec<ColumnInfo> {
        let describe = |column| {
            let column_type = self.get_column_type(column).unwrap_or(ColumnType::Text);
            let is_weight = self.get_weight_column().is_ok_and(|weight| weight == column);
            let is_summed = is_weight || column_type != ColumnType::Text;
            let numbers = self.get_numbers(column).ok().filter(|_| is_summed);
            ColumnInfo {
                header: self.source.header(column).into(),
                kind: self.get_column_kind(column),
                column_type,
                holds_totals: numbers.map(|numbers| numbers.holds_totals()),
                is_weight,
            }
        };
        self.iterate_columns().map(describe).collect()
    }

    /// [`columns`](Self::columns) as a table with the columns `column`, `type`, `weight` and
    /// `parents`. The last says what the cell of a parent holds: `totals`, `own` or `unclear`.
    #[doc(hidden)]
    pub fn summarize_columns(&self) -> Report<'static> {
        let describe = |info: ColumnInfo| -> [Value<'static>; 4] {
            let type_name = match info.kind {
                ColumnKind::Id => "id".into(),
                ColumnKind::Parent => "parent".into(),
                ColumnKind::Size => "size".into(),
                ColumnKind::Unclear => "unclear".into(),
                ColumnKind::Number | ColumnKind::Text => info.column_type.to_string(),
            };
            let parents = match info.holds_totals {
                Some(holds_totals) => Some(if holds_totals { "totals" } else { "own" }),
                None => (info.kind == ColumnKind::Number && info.column_type.is_numeric())
                    .then_some("unclear"),
            };
            [info.header.into(), type_name.into(), info.is_weight.into(), parents.into()]
        };
        let rows: Arc<[_]> = self.columns().into_iter().map(describe).collect();
        let build_column = |(index, header): (usize, &str)| {
            let rows = rows.clone();
            let kind = if header == "weight" { ValueKind::Flag } else { ValueKind::Text };
            Column::new(header, kind, move |row| rows[row][index].clone())
        };
        let headers = ["column", "type", "weight", "parents"];
        Report::new(headers.into_iter().enumerate().map(build_column).collect(), rows.len())
    }

    /// Whether the version has a weight column, though its values may be unclear. O(1).
    pub fn has_weights(&self) -> bool {
        !self.lacks_weights()
    }

    /// The decimal places that hold every weight, so 0 if all are integers. O(1).
    #[doc(hidden)]
    pub fn weight_scale(&self) -> u32 {
        self.weighting.precision.scale
    }

    /// The header of the column of ids, or `None` if paths identify the nodes. O(1).
    #[doc(hidden)]
    pub fn id_header(&self) -> Option<&str> {
        self.has_ids().then(|| self.source.header(self.source.key_column))
    }

    /// How many bytes a weight of 1 stands for, or `None` if the weights are not sizes. O(1).
    pub fn bytes_per_weight(&self) -> Option<u32> {
        self.get_weights().ok()?.bytes_per_unit()
    }

    /// What was inferred or rounded in the weight column. O(1).
    pub fn weight_warnings(&self) -> &[Warning] {
        let file = self.get_weights().ok().and_then(|weights| weights.file);
        file.map_or(&[], |file| &file.warnings)
    }

    /// What [`weight_warnings`](Self::weight_warnings) would give if `column` were the weight.
    #[doc(hidden)]
    pub fn column_warnings(&self, column: &str) -> Result<&[Warning]> {
        let file = self.get_numbers(self.find_column(column)?)?.file;
        Ok(file.map_or(&[], |file| &file.warnings))
    }

    pub(crate) fn iterate_columns(&self) -> impl Iterator<Item = usize> + '_ {
        let source = &self.source;
        (0..source.column_count()).filter(|&column| {
            if column >= source.file_column_count() {
                let is_attached = source.find_attachment(column).is_some();
                return is_attached || self.overlay.get_column(column).is_some();
            }
            source.has_ids() || column != source.key_column || column == source.name_column
        })
    }

    /// Finds a column by header or number. `name` is also the column of names, whatever its header.
    pub(crate) fn find_column(&self, text: &str) -> Result<usize> {
        let source = &self.source;
        let has_header = |column: usize| source.header(column).eq_ignore_ascii_case(text);
        let is_listed = |&found: &usize| self.iterate_columns().any(|column| column == found);
        // An attached column keeps its header when a loaded file has the same one.
        let attached =
            (source.file_column_count() + 2..source.column_count()).find(|&at| has_header(at));
        let column = attached.or_else(|| source.dataset.table.find_column(text).filter(is_listed));
        let column = column
            .or_else(|| text.eq_ignore_ascii_case("name").then_some(source.name_column))
            .or_else(|| self.iterate_columns().find(|&column| has_header(column)))
            .or_else(|| self.find_attached_by_number(text));
        column.ok_or_else(|| Error::UnknownColumn {
            text: text.into(),
            headers: self.iterate_columns().map(|column| source.header(column).into()).collect(),
        })
    }

    /// Returns the column that an edit of the weight writes to, which may not exist yet.
    pub(crate) fn find_weight_column(&self) -> Result<usize> {
        let column = match &self.weighting.chosen_header {
            Some(header) => self.find_column(header)?,
            None => find_default_weight(&self.source)?,
        };
        self.get_numbers(column)?;
        Ok(column)
    }

    /// Returns the weight column, or the reason why there is none.
    #[inline]
    pub(crate) fn get_weight_column(&self) -> Result<usize> {
        match (self.weighting.column, &self.source.dataset.weight_column) {
            (Some(_), Err(error)) if self.lacks_weights() => {
                Err(self.explain_missing_weights(error))
            }
            (Some(column), _) => Ok(column),
            (None, _) => self.find_weight_column(),
        }
    }

    #[cold]
    fn explain_missing_weights(&self, error: &ImportError) -> Error {
        if self.source.iterate_attachments().next().is_none() {
            return error.into();
        }
        let text = "no column holds weights; `use COL` makes an attached column the weight";
        ImportError::new(error.kind(), text).into()
    }

    #[inline]
    pub(crate) fn get_weights(&self) -> Result<Numbers<'_>> {
        self.get_numbers(self.get_weight_column()?)
    }

    /// Returns each node's own value in `column`.
    #[inline]
    pub(crate) fn get_numbers(&self, column: usize) -> Result<Numbers<'_>> {
        let edits = self.overlay.get_column(column);
        let build_error = || Error::TextColumn { header: self.source.header(column).into() };
        if self.source.is_structural(column) {
            return Err(build_error());
        }
        let file = self.source.get_own_values(column)?;
        let numbers = Numbers { file, edits };
        if numbers.has_text() { Err(build_error()) } else { Ok(numbers) }
    }

    /// Returns the numbers that edits of `column` build on: its own values, or else its cells if it
    /// is unclear whether they are totals. Edited text counts as missing.
    pub(crate) fn get_stored_numbers(&self, column: usize) -> Option<Numbers<'_>> {
        if self.source.is_structural(column) {
            return None;
        }
        let source = &self.source;
        let file =
            source.get_own_values(column).or_else(|_| source.get_cell_numbers(column)).ok()?;
        Some(Numbers { file, edits: self.overlay.get_column(column) })
    }

    /// Returns the cells of `column` as numbers even if it is unclear whether they are totals,
    /// unless it is the weight column. `None` if it holds text.
    pub(crate) fn get_cell_numbers(&self, column: usize) -> Result<Option<Numbers<'_>>> {
        match self.get_numbers(column) {
            Ok(numbers) => Ok(Some(numbers)),
            Err(Error::TextColumn { .. }) => Ok(None),
            Err(error)
                if self
                    .source
                    .dataset
                    .weight_column
                    .as_ref()
                    .is_ok_and(|&weight| weight == column) =>
            {
                Err(error)
            }
            Err(_) => match self.source.get_cell_numbers(column) {
                Ok(file) => Ok(Some(Numbers { file, edits: self.overlay.get_column(column) })),
                Err(error) if error.kind() == ImportErrorKind::NotNumeric => Ok(None),
                Err(error) => Err(error.into()),
            },
        }
    }

    /// Returns the numbers of `column` as the file has them.
    pub(crate) fn get_written_numbers(&self, column: usize) -> Result<Numbers<'_>> {
        Ok(Numbers { file: self.source.get_cell_numbers(column)?, edits: None })
    }

    pub(crate) fn get_column_kind(&self, column: usize) -> ColumnKind {
        if self.has_ids() && column == self.source.key_column {
            return ColumnKind::Id;
        }
        if Some(column) == self.source.parent_column() {
            return ColumnKind::Parent;
        }
        match self.get_cell_numbers(column) {
            Ok(Some(numbers))
                if numbers.edits.is_none()
                    && !numbers.file.is_some_and(NumericColumn::has_values) =>
            {
                ColumnKind::Text
            }
            Ok(Some(numbers)) if matches!(numbers.unit(), Unit::None) => ColumnKind::Number,
            Ok(Some(_)) => ColumnKind::Size,
            Ok(None) => ColumnKind::Text,
            Err(_) => ColumnKind::Unclear,
        }
    }

    /// Returns the type of `column`, or `None` if it is empty and its first value will decide.
    pub(crate) fn get_column_type(&self, column: usize) -> Option<ColumnType> {
        let Some(edits) = self.overlay.get_column(column) else {
            return self.source.get_column_type(column);
        };
        let first_value = || edits.iter().find_map(|cell| ColumnType::from_value(cell.1));
        let has_fractions = edits.precision.scale > 0 || edits.precision.is_float();
        match self.source.get_column_type(column) {
            Some(ColumnType::Integer) if has_fractions => Some(ColumnType::Decimal),
            None if edits.has_text => first_value().or(Some(ColumnType::Text)),
            None if has_fractions => Some(ColumnType::Decimal),
            None => first_value(),
            file_type => file_type,
        }
    }

    /// Returns the subtree sums of `column` by node number, and their scale. O(n) on first use.
    pub(crate) fn get_totals(&self, column: usize) -> Result<(&Units, u32)> {
        let numbers = self.get_numbers(column)?;
        if let (false, Some(file)) = (self.is_reshaped, numbers.as_unedited()) {
            return Ok((self.source.get_totals(column, file), file.scale));
        }
        let topology = self.get_topology()?;
        let (totals, scale) = self.get_totals_cache(column).get_or_init(|| {
            let (units, precision) = numbers.collect(None, self.index_count);
            (units.into_summands(precision).sum_subtrees(&topology), precision.scale)
        });
        Ok((totals, *scale))
    }
}
