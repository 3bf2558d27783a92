//! Many new cells, moves and additions from one table, as one version.

use std::path::Path;

use super::update_cells::CellReader;
use super::update_nodes::{UpdatedNodes, resolve_nodes};
use super::versions::Hierarchy;
use crate::dataset::Table;
use crate::diagnostics::{ImportError, ImportErrorKind, OptionSuggestion, Warning};
use crate::error::{Error, Result};
use crate::history::{Change, MARK_COLUMN_REASON, check_column};
use crate::import::{Layout, ReadOptions, parse_mark};
use crate::text::quote_text;

/// What an empty cell of an update means where the node has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmptyCells {
    /// The node keeps its value, or its parent.
    Keep,
    /// The value becomes missing, or the node a root. A new id without a parent adds a root.
    Clear,
}

/// How [`Hierarchy::update`] reads its table.
#[derive(Clone, Debug, Default)]
pub struct UpdateOptions {
    /// With `None`, an empty cell that could erase a value is an error.
    pub empty_cells: Option<EmptyCells>,
    /// How a file is split into cells. Only the [`TABLE_NAMES`](ReadOptions::TABLE_NAMES) may be set.
    pub file: ReadOptions,
}

impl UpdateOptions {
    /// Whether the empty cell at `row` and `column` of `table` erases the value that its node has.
    pub(super) fn should_clear(&self, table: &Table, row: u32, column: usize) -> Result<bool> {
        if let Some(empty_cells) = self.empty_cells {
            return Ok(empty_cells == EmptyCells::Clear);
        }
        let header = table.format_column(column);
        let text = format!("column {} is empty, but the node has a value", quote_text(&header));
        let suggestions = [("keep", "to keep such values"), ("clear", "to erase them")]
            .map(|(value, effect)| OptionSuggestion::new("empty_cells", value).with_effect(effect));
        let error = ImportError::new(ImportErrorKind::Ambiguous, text).in_column(&header);
        Err(error.at(table.locate_row(row as usize)).with_suggestions(suggestions).into())
    }
}

/// The role of each column of an update's table.
pub(super) struct UpdateColumns {
    pub id: usize,
    pub parent: Option<usize>,
    /// An export has the marks, which an update cannot change.
    pub marks: Option<usize>,
    /// Each other column, with the column of the hierarchy that it sets.
    pub targets: Vec<(usize, usize)>,
}

impl Hierarchy {
    /// Makes one version from a table of ids and new cells, in any format that has rows and
    /// headers. Returns how many nodes changed, and what was noticed while reading the file.
    /// O(rows log rows), and O(√n) for each node that is moved or added.
    ///
    /// Columns are matched by header. The parents' column moves nodes, and a row with a new id adds
    /// one. In a column that holds totals, a cell that differs from the current total becomes the
    /// node's total. The order of the rows has no effect.
    ///
    /// # Errors
    /// Those of [`apply`](Self::apply), with the row; an unknown column; a repeated id; or an empty
    /// cell that `options` do not settle. No version is made then.
    pub fn update(
        &mut self,
        path: impl AsRef<Path>,
        options: &UpdateOptions,
        description: &str,
    ) -> Result<(usize, Vec<Warning>)> {
        let (table, warnings) = self.read_table(path.as_ref(), &options.file)?;
        let node_count = self.update_table(&table, options, description)?;
        Ok((node_count, warnings))
    }

    /// Like [`update`](Self::update), for columns in memory.
    ///
    /// ```
    /// use rootward_hierarchy::{Cells, Filter, Hierarchy, Number, ReadOptions, Table, UpdateOptions};
    ///
    /// let file = "id,parent,pay\n1,,90\n2,1,40\n3,1,30\n";
    /// let (mut staff, _) = Hierarchy::read(file.as_bytes(), &ReadOptions::default())?;
    /// let changes = Table::new(vec![
    ///     ("id".into(), Cells::from_integers([3, 4])),
    ///     ("parent".into(), Cells::from_integers([2, 3])),
    ///     ("pay".into(), Cells::from_integers([35, 20])),
    /// ])?;
    /// assert_eq!(staff.update_table(&changes, &UpdateOptions::default(), "reorganize")?, 2);
    /// let total = staff.sum(Some(staff.find_node("2")?), &Filter::default())?;
    /// assert_eq!(total, Number::from(95));
    /// # Ok::<(), rootward_hierarchy::Error>(())
    /// ```
    pub fn update_table(
        &mut self,
        table: &Table,
        options: &UpdateOptions,
        description: &str,
    ) -> Result<usize> {
        let roles = self.match_update_columns(table)?;
        let nodes = resolve_nodes(self, table, &roles, options, self.timeline().next_node())?;
        if let Some(column) = roles.marks {
            self.check_unchanged_marks(table, column, &nodes)?;
        }
        let reader =
            CellReader { view: self, table, nodes: &nodes, options, read_options: &self.options };
        let mut columns = Vec::new();
        for &(column, target) in &roles.targets {
            columns.push((target, reader.read_changed_cells(column, target)?));
        }
        columns.retain(|column| !column.1.is_empty());
        let change = Change::Update { keys: nodes.keys, parents: nodes.parents, columns };
        Ok(self.commit_change(change, description)?.unwrap_or(0))
    }

    fn check_unchanged_marks(
        &self,
        table: &Table,
        column: usize,
        nodes: &UpdatedNodes,
    ) -> Result<()> {
        let differs = |&&(node, row): &&(u32, u32)| {
            let is_marked = node < nodes.first_added_node && self.has_mark(node);
            parse_mark(&table.cells(column).get(row as usize)) != Some(is_marked)
        };
        let Some(&(_, row)) = nodes.rows.iter().find(differs) else { return Ok(()) };
        let header = table.headers()[column].clone();
        let error = Error::ReadOnlyColumn { header, reason: MARK_COLUMN_REASON };
        Err(locate_error(table, row, &error))
    }

    fn match_update_columns(&self, table: &Table) -> Result<UpdateColumns> {
        let source = &self.source;
        let headers = table.headers();
        let find_header =
            |name: &str| headers.iter().position(|header| header.trim().eq_ignore_ascii_case(name));
        // An export and a roll-up have these headers, whatever the file's are.
        let find_alias = |name: &str| find_header(name).filter(|_| self.find_column(name).is_err());
        let layout = ReadOptions::from_settings(source.dataset.settings.clone())
            .map(|options| options.layout);
        let id_header = match &layout {
            Ok(Layout::Paths(header)) => header,
            _ => self.id_header().unwrap_or("path"),
        };
        let id = find_header(id_header).or_else(|| find_alias("id")).or_else(|| find_alias("node"));
        let id = id.ok_or_else(|| Error::UnknownColumn {
            text: id_header.into(),
            headers: headers.to_vec(),
        })?;
        let parent = source.parent_column().and_then(|column| find_header(source.header(column)));
        let parent = parent.or_else(|| find_alias("parent"));
        let marks =
            source.dataset.marked_column.and_then(|column| find_header(source.header(column)));
        let marks = marks.or_else(|| find_alias("marked"));
        let [size, total] = ["subtree_size", "subtree_total"].map(find_alias);

        let mut targets: Vec<(usize, usize)> = Vec::new();
        for (column, header) in headers.iter().enumerate() {
            if [Some(id), parent, marks, size, total].contains(&Some(column)) {
                continue;
            }
            // A delimiter at the end of each line gives a column with nothing in it.
            let is_blank = |row| table.cells(column).get(row).trim().is_empty();
            if header.trim().is_empty() && (0..table.row_count()).all(is_blank) {
                continue;
            }
            let target = self.find_update_target(header)?;
            check_column(self, target)?;
            if targets.iter().any(|entry| entry.1 == target) {
                return Err(Error::invalid_argument(header, "is the header of two columns"));
            }
            targets.push((column, target));
        }
        Ok(UpdateColumns { id, parent, marks, targets })
    }

    /// A header is never read as a column's number, and `weight` starts the weights of a file that
    /// has none.
    fn find_update_target(&self, header: &str) -> Result<usize> {
        let source = &self.source;
        if self.lacks_weights() && header.eq_ignore_ascii_case("weight") {
            return Ok(source.added_weight_column());
        }
        let column = self.find_column(header)?;
        if header.trim().parse::<usize>().is_ok() && source.header(column).trim() != header.trim() {
            let headers = source.dataset.table.headers().to_vec();
            return Err(Error::UnknownColumn { text: header.into(), headers });
        }
        Ok(column)
    }
}

/// Adds the location of `row` to an error.
pub(super) fn locate_error(table: &Table, row: u32, error: &Error) -> Error {
    let kind = match error {
        Error::InvalidArgument { .. } => ImportErrorKind::Syntax,
        _ => ImportErrorKind::InvalidTree,
    };
    ImportError::new(kind, error.to_string()).at(table.locate_row(row as usize)).into()
}
