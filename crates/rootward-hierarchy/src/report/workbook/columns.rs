//! The columns of a worksheet, with number formats and widths that fit their cells.

use rust_xlsxwriter::cell_autofit_width;

use super::cell::SheetCell;
use crate::report::row_outline::RowOutline;
use crate::report::{Column, Report, ValueKind};
use crate::value::Value;

/// Widths are in pixels of the default font.
const DIGIT_WIDTH: u32 = 7;
const INDENT_WIDTH: u32 = 10;
const PADDING: u32 = 16;
const MIN_WIDTH: u32 = 56;
const MAX_WIDTH: u32 = 480;
/// A deeper row has the indentation of this level.
pub const MAX_INDENT: usize = 15;
/// Whole numbers get digit groups from this magnitude, so that years have none.
const MIN_GROUPED_INTEGER: f64 = 10_000.0;
/// A report shows this many decimal places at most, unless its numbers are smaller than that.
const MAX_SHOWN_SCALE: u32 = 4;

pub struct SheetColumn<'r, 'a> {
    pub header: String,
    source: &'r Column<'a>,
    /// Whether it has the names of the nodes in `source`, and not their ids.
    has_names: bool,
    pub is_indented: bool,
}

pub struct ColumnStyle {
    pub width: u32,
    pub number_format: String,
    pub is_right_aligned: bool,
}

#[derive(Default)]
struct CellStatistics {
    max_text_width: u32,
    max_magnitude: Option<f64>,
    max_scale: u32,
    has_floats: bool,
    has_times: bool,
}

/// A report with an outline gets a column of names after each column of ids that lacks one.
pub fn list_columns<'r, 'a>(report: &'r Report<'a>) -> Vec<SheetColumn<'r, 'a>> {
    let name_column = report.find_name_column();
    let mut columns = Vec::new();
    for (index, source) in report.columns().iter().enumerate() {
        let needs_names = report.has_outline()
            && (index > 0 || name_column.is_none())
            && source.labels.is_some()
            && (0..report.row_count()).any(|row| source.label(row).is_some());
        let is_indented = index == name_column.unwrap_or(0) && !needs_names;
        let header = source.header().to_owned();
        columns.push(SheetColumn { header, source, has_names: false, is_indented });
        if needs_names {
            let header =
                if index == 0 { "name".into() } else { format!("{}_name", source.header()) };
            columns.push(SheetColumn { header, source, has_names: true, is_indented: index == 0 });
        }
    }
    columns
}

impl<'a> SheetColumn<'_, 'a> {
    pub fn get_cell(&self, row: usize) -> SheetCell<'a> {
        if self.has_names {
            let name = self.source.label(row);
            return name.map_or_else(|| self.source.get(row), Value::Text).into();
        }
        match (self.source.get(row), self.source.kind()) {
            (Value::Text(id), ValueKind::Node { is_integer: true }) => {
                id.parse::<i64>().map_or(Value::Text(id), |id| Value::Number(id.into())).into()
            }
            (value, _) => value.into(),
        }
    }

    /// Reads every cell, since a number that is too wide for its column shows as `###`.
    pub fn compute_style(&self, report: &Report<'_>, outline: &RowOutline) -> ColumnStyle {
        let mut statistics = CellStatistics::default();
        for position in 0..report.row_count() {
            let indent = if self.is_indented { outline.get_level(position) } else { 0 };
            statistics.add_cell(&self.get_cell(outline.get_row(position)), indent);
        }
        // Whole amounts in a column of cents match the columns beside them.
        if let ValueKind::Number { scale: 2, .. } = self.source.kind() {
            statistics.max_scale = 2;
        }
        let is_node = matches!(self.source.kind(), ValueKind::Node { .. });
        let (number_format, digit_count) = match self.source.kind() {
            ValueKind::Share => ("0.0%".into(), 8),
            _ => statistics.select_format(report.has_outline() && !is_node),
        };
        let width = cell_autofit_width(&self.header).max(statistics.max_text_width);
        // Bold text is about a tenth wider.
        let width = width.max(digit_count * DIGIT_WIDTH) * 11 / 10 + PADDING;
        let has_numbers = statistics.max_magnitude.is_some() || statistics.has_times;
        ColumnStyle {
            width: width.clamp(MIN_WIDTH, MAX_WIDTH),
            number_format,
            is_right_aligned: has_numbers && !is_node,
        }
    }
}

impl CellStatistics {
    fn add_cell(&mut self, cell: &SheetCell<'_>, indent: usize) {
        let width = match *cell {
            SheetCell::Empty | SheetCell::Flag(_) => 0,
            SheetCell::Text(ref text) => {
                cell_autofit_width(&text[..text.floor_char_boundary(MAX_WIDTH as usize)])
            }
            SheetCell::Temporal(_, format) => {
                self.has_times = true;
                format.format_pattern().len() as u32 * DIGIT_WIDTH
            }
            SheetCell::Number { number, scale } => {
                self.max_magnitude = Some(number.abs().max(self.max_magnitude.unwrap_or(0.0)));
                self.max_scale = self.max_scale.max(scale.unwrap_or(0));
                self.has_floats |= scale.is_none();
                if indent > 0 { count_whole_digits(number) * DIGIT_WIDTH } else { 0 }
            }
        };
        let indent_width = indent.min(MAX_INDENT) as u32 * INDENT_WIDTH;
        self.max_text_width = self.max_text_width.max(width + indent_width);
    }

    /// Returns a number format, and the length of the longest number in it. A report's numbers
    /// have digit groups and are rounded for display, unlike an export's.
    fn select_format(&self, is_report: bool) -> (String, u32) {
        let Some(magnitude) = self.max_magnitude else { return ("General".into(), 0) };
        let whole_count = count_whole_digits(magnitude);
        let is_extreme = magnitude != 0.0 && !(1e-2..1e15).contains(&magnitude);
        if self.has_floats && (is_extreme || !is_report) {
            return ("General".into(), 12);
        }
        let max_shown_scale = if magnitude < 100.0 { MAX_SHOWN_SCALE } else { 2 };
        let scale = match self.max_scale {
            _ if self.has_floats => max_shown_scale,
            scale if is_report && !is_extreme => scale.min(max_shown_scale),
            scale => scale,
        };
        let has_groups = is_report && (scale > 0 || magnitude >= MIN_GROUPED_INTEGER);
        let whole = if has_groups { "#,##0" } else { "0" };
        let point = if scale > 0 { "." } else { "" };
        let format = format!("{whole}{point}{}", "0".repeat(scale as usize));
        (format, whole_count + whole_count / 3 + scale + 1)
    }
}

fn count_whole_digits(number: f64) -> u32 {
    number.abs().max(1.0).log10() as u32 + 1
}
