//! A whole version as a table that reads back to the same tree.

use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::sync::Arc;

use hashbrown::HashSet;
use rootward::Scope;

use super::cell_column::{RootParent, build_cell_column, build_parent_cells};
use super::columns::{
    RowNodes, build_node_column, build_parent_column, build_text_column, collect_cell_numbers,
    get_number_kind, share_nodes,
};
use super::verbatim::VerbatimRows;
use crate::dataset::{DecimalMark, NONE};
use crate::error::Result;
use crate::fixed_point::Units;
use crate::parallel;
use crate::report::{Column, Format, Report, ValueKind, number_headers};
use crate::text::{format_list, quote_text};
use crate::value::Value;
use crate::view::{View, compute_sizes};

/// A version, ready to be written in one format.
#[derive(Debug)]
pub struct Export<'a> {
    view: &'a View,
    format: Format,
    report: Report<'a>,
}

/// What a reader of an export should know.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportWarning {
    /// Rows were merged into one node, and they differed in these text columns.
    #[error("rows were merged into one node, and differed in {}; each has its first row's text", format_list(.0.iter().map(|header| quote_text(header)), "and"))]
    MergedText(Vec<String>),
    /// Several columns could be the weight.
    #[error("subtree_total is empty, because no weight column is chosen; `use COL` chooses one")]
    NoTotals,
}

impl View {
    /// Prepares every node and column for writing, followed by `marked` if any node is marked,
    /// `subtree_size` and `subtree_total`. A table of ids and parents keeps its columns and row
    /// order. Any other layout becomes `id`, `parent`, `name` and its other columns. O(n).
    ///
    /// # Errors
    /// The weight column's numbers are unclear.
    pub fn prepare_export(&self, format: Format) -> Result<Export<'_>> {
        let nodes = self.list_exported_nodes()?;
        let build_column = |column| match format.get_dialect() {
            Some(_) => self.build_written_column(column, &nodes),
            None => build_cell_column(self, column, &nodes),
        };
        let derived = self.build_derived_columns(&nodes)?;
        Ok(Export { view: self, format, report: self.build_table(&nodes, build_column, derived)? })
    }

    /// The table that [`prepare_export`](Self::prepare_export) gives, with typed cells and without
    /// the derived columns. Where the input was Arrow arrays with ids and parents,
    /// [`into_record_batches`](Report::into_record_batches) gives back each column that no edit has
    /// changed without a copy. O(n).
    ///
    /// # Errors
    /// A cell is a formula with no computed result.
    pub fn to_report(&self) -> Result<Report<'_>> {
        let nodes = self.list_exported_nodes()?;
        let build_column = |column| match self.source.parent_column() == Some(column) {
            true => Ok(build_parent_cells(self, column, &nodes, RootParent::Unchanged)),
            false => build_cell_column(self, column, &nodes),
        };
        self.build_table(&nodes, build_column, Vec::new())
    }

    fn list_exported_nodes(&self) -> Result<RowNodes<'_>> {
        Ok(share_nodes(match (self.source.parent_column(), self.is_reshaped) {
            (Some(_), false) => (0..self.node_count() as u32).collect(),
            (Some(_), true) => {
                parallel::filter_indexes(self.index_count, |node| self.contains_index(node))
            }
            (None, _) => self.get_preorder(Scope::All)?.nodes.clone(),
        }))
    }

    fn build_table<'a>(
        &'a self,
        nodes: &RowNodes<'a>,
        build_column: impl Fn(usize) -> Result<Column<'a>>,
        derived: Vec<Column<'a>>,
    ) -> Result<Report<'a>> {
        let is_id_table = self.source.parent_column().is_some();
        let mut columns = if is_id_table { Vec::new() } else { self.build_link_columns(nodes) };
        let link_count = columns.len();
        for column in self.iterate_columns().filter(|&column| !self.is_unused_attachment(column)) {
            let header = self.source.header(column);
            let is_link = (column == self.source.name_column
                && header.eq_ignore_ascii_case("name"))
                || (column == self.source.key_column
                    && header.eq_ignore_ascii_case("id")
                    && self.has_ids());
            if is_id_table || !is_link {
                columns.push(build_column(column)?);
            }
        }
        let reserved = columns[..link_count].iter().chain(&derived);
        let reserved: Vec<_> = reserved.map(|column| column.header.clone()).collect();
        rename_conflicts(&mut columns[link_count..], &reserved);
        columns.extend(derived);
        Ok(Report::new(columns, nodes.len()))
    }

    fn build_link_columns<'a>(&'a self, nodes: &RowNodes<'a>) -> Vec<Column<'a>> {
        let names = build_text_column("name", nodes, |node| self.get_name(node));
        if self.has_ids() {
            return vec![
                build_node_column("id", self, nodes),
                build_parent_column("parent", self, nodes),
                names,
            ];
        }
        let duplicates = Arc::new(self.find_duplicate_paths(nodes));
        let format_id = move |node| match node {
            NONE => "".into(),
            _ if duplicates.contains(&node) => {
                format!("{} ({node})", self.format_path(node)).into()
            }
            _ => Cow::Owned(self.format_path(node)),
        };
        let ids = build_text_column("id", nodes, format_id.clone());
        let parents =
            build_text_column("parent", nodes, move |node| format_id(self.get_parent(node)));
        vec![ids, parents, names]
    }

    /// Returns the nodes whose path an earlier one of `preorder` has too. It compares polynomial
    /// hashes, since the paths of a deep tree do not fit in memory. A collision only adds a suffix.
    fn find_duplicate_paths(&self, preorder: &[u32]) -> HashSet<u32> {
        const MODULUS: u64 = (1 << 61) - 1;
        let base = u128::from(RandomState::new().hash_one(()) % MODULUS);
        let extend = |hash: u64, byte: u8| {
            let product = u128::from(hash) * base + u128::from(byte) + 1;
            ((product as u64 & MODULUS) + (product >> 61) as u64) % MODULUS
        };
        let mut hashes = vec![0; self.index_count];
        let mut seen = HashSet::with_capacity(preorder.len());
        let mut duplicates = HashSet::new();
        for &node in preorder {
            let parent_hash = hashes.get(self.get_parent(node) as usize);
            let prefix =
                parent_hash.map_or(0, |&hash| self.source.separator().bytes().fold(hash, extend));
            let key = self.get_key(node);
            let is_disk_root = parent_hash.is_none() && key == self.source.separator();
            hashes[node as usize] = if is_disk_root { 0 } else { key.bytes().fold(prefix, extend) };
            if !seen.insert(hashes[node as usize]) {
                duplicates.insert(node);
            }
        }
        duplicates
    }

    /// Builds a column of text in which a cell whose value did not change is as it was written.
    fn build_written_column<'a>(
        &'a self,
        column: usize,
        nodes: &RowNodes<'a>,
    ) -> Result<Column<'a>> {
        let header = self.source.header(column);
        if let Some((dataset, index)) = self.source.locate_column(column) {
            dataset.table.check_computed(index)?;
        }
        let numbers = self.is_edited.then(|| self.get_numbers(column).ok()).flatten();
        let numbers = numbers
            .filter(|numbers| numbers.holds_totals() || self.overlay.get_column(column).is_some());
        let Some(numbers) = numbers else {
            return Ok(build_text_column(header, nodes, move |node| {
                self.get_cell_text(node, column)
            }));
        };
        let totals = numbers.holds_totals().then(|| collect_cell_numbers(self, column, nodes));
        let totals = totals.transpose()?.flatten();
        let totals = totals.map(|(units, kind)| Column::from_units(header, kind, units));
        let written = self.get_written_numbers(column)?;
        let nodes = nodes.clone();
        Ok(Column::new(header, ValueKind::Text, move |row| {
            let node = nodes[row];
            let value = match &totals {
                Some(totals) => Some(totals.get(row)),
                None => self.overlay.get_cell(node, column).map(Value::as_borrowed),
            };
            let Some(value) = value.filter(|value| *value != written.get(node).into()) else {
                return Value::from_text(self.source.get_cell(node, column));
            };
            match (value, numbers.decimal_mark()) {
                (Value::Float(number), DecimalMark::Comma) => {
                    Value::Text(number.to_string().replace('.', ",").into())
                }
                (Value::Number(number), DecimalMark::Comma) => {
                    Value::Text(number.normalize().to_string().replace('.', ",").into())
                }
                (value, _) => value,
            }
        }))
    }

    fn build_derived_columns<'a>(&'a self, nodes: &RowNodes<'a>) -> Result<Vec<Column<'a>>> {
        let mut columns = Vec::new();
        let has_mark_column = self.source.dataset.marked_column.is_some();
        if !has_mark_column && self.may_have_marks() && self.forest().count_marked(Scope::All)? > 0
        {
            let nodes = nodes.clone();
            columns.push(Column::new("marked", ValueKind::Flag, move |row| {
                Value::Flag(self.has_mark(nodes[row]))
            }));
        }
        let topology = self.get_topology()?;
        let weight_column =
            self.has_chosen_weights().then(|| self.get_weight_column()).transpose()?;
        let (sizes, totals) = parallel::join(
            nodes.len(),
            || compute_sizes(&topology),
            || weight_column.map(|column| self.get_totals(column)).transpose(),
        );
        let size_nodes = nodes.clone();
        columns.push(Column::from_lookup("subtree_size", ValueKind::Count, move |row| {
            sizes[size_nodes[row] as usize].into()
        }));
        let nodes = nodes.clone();
        columns.push(match totals? {
            Some((totals, _)) if matches!(*totals, Units::Float(_)) => {
                let kind = get_number_kind(&self.get_weights()?, 0);
                Column::from_units("subtree_total", kind, totals.gather(&nodes))
            }
            Some((totals, scale)) => {
                let kind = get_number_kind(&self.get_weights()?, scale);
                Column::from_lookup("subtree_total", kind, move |row| {
                    totals.get(nodes[row] as usize).unwrap_or(0)
                })
            }
            None => Column::new("subtree_total", ValueKind::Count, |_| Value::Missing),
        });
        Ok(columns)
    }

    /// Whether one column is the weight, though its numbers may be unclear.
    fn has_chosen_weights(&self) -> bool {
        let is_named =
            self.weighting.chosen_header.is_some() || self.source.dataset.weight_column.is_ok();
        is_named || (self.has_weights() && self.weighting.column.is_some())
    }
}

/// Gives `_2`, `_3` and so on to each header that equals a reserved one.
fn rename_conflicts(columns: &mut [Column<'_>], reserved: &[String]) {
    let is_reserved = |header: &str, _| reserved.contains(&header.to_lowercase());
    let headers = number_headers(columns.iter().map(Column::header), is_reserved);
    for (column, header) in columns.iter_mut().zip(headers) {
        column.header = header;
    }
}

impl<'a> Export<'a> {
    /// What a reader of the export should know. O(columns).
    pub fn warnings(&self) -> Vec<ExportWarning> {
        let source = &self.view.source;
        let mut warnings = Vec::new();
        if !source.dataset.merge_conflicts.is_empty() {
            let headers =
                source.dataset.merge_conflicts.iter().map(|&column| source.header(column).into());
            warnings.push(ExportWarning::MergedText(headers.collect()));
        }
        if self.view.has_weights() && !self.view.has_chosen_weights() {
            warnings.push(ExportWarning::NoTotals);
        }
        warnings
    }

    /// Takes the table. Its cells have types if the format is JSON or a workbook. O(1).
    pub fn into_report(self) -> Report<'a> {
        self.report
    }

    /// Writes the table. Linear in the output, on every core.
    ///
    /// # Errors
    /// Those of `output`, or a table that is over the limits of a worksheet.
    pub fn write(&self, output: &mut (dyn Write + Send)) -> io::Result<()> {
        let source = &self.view.source;
        let is_file_table = source.parent_column().is_some() && !self.view.is_edited;
        let dialect =
            self.format.get_dialect().filter(|dialect| is_file_table && !dialect.escapes_controls);
        let verbatim =
            dialect.and_then(|dialect| VerbatimRows::new(&source.dataset.table, dialect.delimiter));
        let Some((dialect, verbatim)) = dialect.zip(verbatim) else {
            return self.report.write(self.format, output);
        };
        let mut header = Vec::new();
        dialect.append_header(&self.report, &mut header);
        output.write_all(&header)?;
        let columns = self.report.columns();
        let derived_columns = &columns[source.file_column_count()..];
        let parents = &source.dataset.topology.parents;
        self.report.write_rows(output, |row, buffer| match verbatim.get(row) {
            Some(text) if parents[row] != NONE => {
                buffer.extend_from_slice(text.as_bytes());
                buffer.push(dialect.delimiter);
                dialect.append_row(derived_columns, row, buffer);
            }
            _ => dialect.append_row(columns, row, buffer),
        })
    }
}
