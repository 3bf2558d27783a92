//! The values that a vector can refer to without copying them: ids, paths and cells of any type.

use std::borrow::Cow;
use std::sync::Arc;

use super::detail_rows::DetailRows;
use super::numbers::NumberVector;
use super::term::Attribute;
use crate::analysis::{RowNodes, build_cell_column, build_node_column};
use crate::dataset::{Cells, Dataset, NONE};
use crate::error::{Error, Result};
use crate::parallel;
use crate::report::{Column, ValueKind};
use crate::value::{ColumnType, Value, parse_temporal};
use crate::view::{ColumnKind, Numbers, View};

/// The months of the years 0 to 9999.
pub const MONTH_COUNT: usize = 120_000;

#[derive(Clone)]
pub enum Origin<'a> {
    /// By node number.
    Node(&'a View, Attribute),
    /// A column of the view, by detail row.
    Detail(Arc<DetailRows<'a>>, usize),
    /// The text of each month, counted from January of the year 0.
    Month,
}

impl<'a> Origin<'a> {
    pub fn len(&self) -> usize {
        match self {
            Self::Node(view, _) => view.index_count,
            Self::Detail(rows, _) => rows.nodes.len(),
            Self::Month => MONTH_COUNT,
        }
    }

    /// The view and the column, if the values are cells.
    fn get_column(&self) -> Option<(&'a View, usize)> {
        match *self {
            Self::Node(view, Attribute::Cell(column)) => Some((view, column)),
            Self::Detail(ref rows, column) => Some((rows.view, column)),
            _ => None,
        }
    }

    /// What an error calls the values.
    pub fn get_name(&self) -> &'a str {
        match (self.get_column(), self) {
            (Some((view, column)), _) => view.source.header(column),
            (_, Self::Node(_, Attribute::Id)) => "node",
            (_, Self::Node(_, Attribute::Path)) => "path()",
            (_, Self::Node(..)) => "extension()",
            _ => "month()",
        }
    }

    /// The cells, if each index is a row of them and no edit applies.
    pub fn as_cells(&self) -> Option<&'a Cells> {
        let (view, column) = self.get_column()?;
        let is_derived = [view.source.parent_column(), view.source.dataset.marked_column];
        if view.overlay.get_column(column).is_some() || is_derived.contains(&Some(column)) {
            return None;
        }
        let cells = self.get_file_cells().filter(|_| self.get_missing_spellings().is_empty());
        cells.filter(|cells| cells.row_count() == self.len())
    }

    /// The dataset that holds the cells before any edit, and their column there.
    fn locate_cells(&self) -> Option<(&'a Dataset, usize)> {
        match *self {
            Self::Node(view, Attribute::Cell(column)) => view.source.locate_column(column),
            Self::Detail(ref rows, column) => {
                Some((&rows.table.rows, column - rows.table.first_column))
            }
            _ => None,
        }
    }

    /// The cells before any edit.
    pub fn get_file_cells(&self) -> Option<&'a Cells> {
        self.locate_cells().map(|(dataset, column)| dataset.table.cells(column))
    }

    fn get_missing_spellings(&self) -> &'a [String] {
        self.locate_cells().map_or(&[], |(dataset, column)| dataset.get_missing_spellings(column))
    }

    /// Removes the padding of a cell, and empties a spelling of the missing value.
    fn clean_text(&self, text: Cow<'a, str>) -> Cow<'a, str> {
        match text {
            _ if self.get_missing_spellings().iter().any(|other| other.trim() == text.trim()) => {
                "".into()
            }
            Cow::Borrowed(text) if self.has_padding() => text.trim().into(),
            _ => text,
        }
    }

    /// Whether spaces around a cell are padding, as in a file. In an Arrow column they are data.
    pub fn has_padding(&self) -> bool {
        self.get_file_cells().is_some_and(Cells::may_have_padding)
    }

    pub fn get_type(&self) -> ColumnType {
        match *self {
            Self::Node(view, Attribute::Cell(column)) if !view.source.is_structural(column) => {
                view.get_column_type(column).unwrap_or(ColumnType::Text)
            }
            Self::Detail(ref rows, column) => rows.table.get_column_type(column),
            _ => ColumnType::Text,
        }
    }

    /// Whether the values are ids, and all of those are integers.
    pub fn has_integer_ids(&self) -> bool {
        match *self {
            Self::Node(view, Attribute::Id) => view.has_integer_ids(),
            Self::Node(view, Attribute::Cell(column)) => {
                let id_columns = [Some(view.source.key_column), view.source.parent_column()];
                id_columns.contains(&Some(column)) && view.has_integer_ids()
            }
            _ => false,
        }
    }

    /// Empty for a missing value, and for [`NONE`].
    pub fn get_text(&self, index: u32) -> Cow<'a, str> {
        match *self {
            _ if index == NONE => "".into(),
            Self::Node(view, Attribute::Id) => view.format_id(index),
            Self::Node(view, Attribute::Path) => view.format_path(index).into(),
            Self::Node(view, Attribute::Extension) => match view.get_name(index) {
                Cow::Borrowed(name) => get_extension(name).into(),
                Cow::Owned(name) => get_extension(&name).to_owned().into(),
            },
            // A parent that is written as `7.0` is the id `7`.
            Self::Node(view, Attribute::Cell(column))
                if Some(column) == view.source.parent_column() =>
            {
                Self::Node(view, Attribute::Id).get_text(view.get_parent(index))
            }
            Self::Node(view, Attribute::Cell(column)) => {
                self.clean_text(view.get_cell_text(index, column))
            }
            Self::Detail(ref rows, column) => self.clean_text(rows.get_text(index, column)),
            Self::Month => format!("{:04}-{:02}", index / 12, index % 12 + 1).into(),
        }
    }

    /// The date, time or duration at `index`, whether the cell is typed or text in ISO 8601.
    pub fn get_temporal(&self, index: u32) -> Option<Value<'a>> {
        let is_edited = |(view, column): (&View, usize)| match self {
            Self::Detail(rows, _) => rows.has_edited_text(index, column),
            _ => view.overlay.get_cell(index, column).is_some(),
        };
        let cells = self.get_file_cells().filter(|cells| (index as usize) < cells.row_count());
        let value = match cells {
            Some(cells) if !self.get_column().is_some_and(is_edited) => {
                cells.get_value(index as usize)
            }
            _ => Value::Text(self.get_text(index)),
        };
        to_temporal(value)
    }

    /// The first value in this version that `is_match` accepts.
    pub fn find_text(&self, is_match: &(dyn Fn(&str) -> bool + Sync)) -> Option<Cow<'a, str>> {
        let exists = |index: u32| match self {
            Self::Node(view, _) => view.contains_index(index),
            Self::Detail(rows, _) => rows.nodes[index as usize] != NONE,
            Self::Month => true,
        };
        let found = parallel::map_row_ranges(self.len(), |range| {
            let indexes = (range.start as u32..range.end as u32).filter(|&index| exists(index));
            indexes.map(|index| self.get_text(index)).find(|text| is_match(text))
        });
        found.into_iter().flatten().next()
    }

    /// Whether the cells compare as numbers. Codes such as `007` do.
    pub fn has_numbers(&self) -> Result<bool> {
        Ok(match *self {
            Self::Node(view, Attribute::Cell(column)) => {
                view.get_cell_numbers(column)?.is_some()
                    && view.get_column_kind(column) != ColumnKind::Text
            }
            Self::Detail(ref rows, column) => rows.has_numbers(column)?,
            _ => false,
        })
    }

    /// The numbers at `indexes`, or with `None` all of them. Where parents hold totals these are
    /// own values. `is_summed` makes it an error if that is unclear.
    pub fn collect_numbers(
        &self,
        indexes: Option<&[u32]>,
        is_summed: bool,
    ) -> Result<NumberVector<'a>> {
        match *self {
            Self::Node(view, Attribute::Cell(column)) => {
                let numbers = if is_summed { None } else { view.get_cell_numbers(column)? };
                let numbers = numbers.map_or_else(|| view.get_numbers(column), Ok)?;
                Ok(collect_in_place(numbers, indexes, view.index_count))
            }
            Self::Detail(ref rows, column) => {
                let numbers = rows.collect_numbers(column)?;
                Ok(indexes.map(|indexes| numbers.gather(indexes)).unwrap_or(numbers))
            }
            _ => Err(Error::TextColumn { header: self.get_name().into() }),
        }
    }

    pub fn list_indexes(&self) -> Cow<'a, [u32]> {
        match self {
            Self::Node(view, _) if view.source.row_count() == self.len() => {
                view.source.list_rows().into()
            }
            _ => (0..self.len() as u32).collect(),
        }
    }

    pub fn build_column(self, header: &str, indexes: RowNodes<'a>) -> Result<Column<'a>> {
        let column_type = match self {
            Self::Node(view, Attribute::Id) => {
                return Ok(build_node_column(header, view, &indexes));
            }
            Self::Node(view, Attribute::Cell(column)) => {
                let column = build_cell_column(view, column, &indexes)?;
                return Ok(Column { header: header.into(), ..column });
            }
            _ => self.get_type(),
        };
        if column_type.is_numeric() {
            return Ok(self.collect_numbers(Some(&indexes), false)?.into_column(header));
        }
        if column_type.is_temporal() {
            let kind = ValueKind::Typed(column_type);
            return Ok(Column::new(header, kind, move |row| {
                self.get_temporal(indexes[row]).into()
            }));
        }
        if column_type == ColumnType::Boolean {
            let get_flag = move |row: usize| parse_flag(&self.get_text(indexes[row])).into();
            return Ok(Column::new(header, ValueKind::Typed(column_type), get_flag));
        }
        let get_text = move |row: usize| Value::from_text(self.get_text(indexes[row]));
        Ok(Column::new(header, ValueKind::Text, get_text))
    }
}

/// The values of `nodes`, or with `None` of all below `index_count`, without a copy if none is edited.
pub fn collect_in_place<'a>(
    numbers: Numbers<'a>,
    nodes: Option<&[u32]>,
    index_count: usize,
) -> NumberVector<'a> {
    let in_place = numbers.as_unedited().filter(|_| nodes.is_none()).map(NumberVector::from_column);
    in_place.filter(|vector| vector.len() == index_count).unwrap_or_else(|| {
        let (units, precision) = numbers.collect(nodes, index_count);
        NumberVector { unit: numbers.unit(), ..NumberVector::from_units(units, precision) }
    })
}

#[inline]
pub fn to_temporal(value: Value<'_>) -> Option<Value<'_>> {
    match value {
        Value::Text(text) => parse_temporal(text.trim()),
        _ => value.to_nanoseconds().map(|_| value),
    }
}

/// A spreadsheet shows TRUE where its file holds true.
pub fn parse_flag(text: &str) -> Option<bool> {
    let is_true = text.eq_ignore_ascii_case("true");
    (is_true || text.eq_ignore_ascii_case("false")).then_some(is_true)
}

fn get_extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |parts| parts.1)
}
