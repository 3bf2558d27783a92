//! Attaches tables of detail rows, and links them to the nodes of every file.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::versions::Hierarchy;
use crate::dataset::{Cells, ColumnFormat, Dataset, MAX_COLUMNS, NONE, Table, match_columns};
use crate::diagnostics::{ImportError, ImportErrorKind, OptionSuggestion, Warning, WarningKind};
use crate::error::{Error, Result};
use crate::import::{ReadOptions, strip_zero_fraction};
use crate::parallel;
use crate::text::{format_count, quote_text};
use crate::view::{Attachment, MAX_ATTACHMENTS, Source, View};

/// How [`Hierarchy::attach`] finds the node of each row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AttachOptions {
    /// The column that names each row's node: by id, else by path, else by name.
    pub on: String,
    /// Whether a row that names no node is left out with a warning. Otherwise it is an error.
    pub skip_unmatched: bool,
    /// How a file is split into cells. Only the [`TABLE_NAMES`](ReadOptions::TABLE_NAMES) may be set.
    pub file: ReadOptions,
}

impl Hierarchy {
    /// Gives each row of a table in any format to a node. Its columns then work like any other, and
    /// a header that is taken gets the suffix `_detail`. A node's number is the sum of its rows',
    /// but filters and aggregates see each row. It makes no version, and holds at every version,
    /// also after a load. O(file size) for each loaded file.
    ///
    /// # Errors
    /// [`Import`](Error::Import) if the file cannot be read, has no column `on`, or has a row that
    /// names no node or several.
    pub fn attach(
        &mut self,
        path: impl AsRef<Path>,
        options: &AttachOptions,
    ) -> Result<Vec<Warning>> {
        let (table, mut warnings) = self.read_table(path.as_ref(), &options.file)?;
        warnings.extend(self.attach_table(table, options)?);
        Ok(warnings)
    }

    /// Like [`attach`](Self::attach), for columns in memory.
    pub fn attach_table(
        &mut self,
        mut table: Table,
        options: &AttachOptions,
    ) -> Result<Vec<Warning>> {
        let key_column = find_key_column(&table, &options.on)?;
        self.check_attachment_limits(&table)?;
        let keys = table.cells(key_column).clone();
        let mut nodes = self.link_rows(&keys, None);
        let warning = self.check_unmatched(&table, key_column, &nodes, options)?;
        let format = ColumnFormat {
            decimal_mark: self.options.decimal,
            missing: self.options.missing.clone(),
            is_attached: true,
            ..ColumnFormat::default()
        };
        let mut formats = vec![format; table.headers().len()];
        let header = quote_text(&table.headers()[key_column]);
        let text = format!("column {header} names the nodes of its rows, so it holds no numbers");
        formats[key_column].error = Some(ImportError::new(ImportErrorKind::NotNumeric, text));
        formats[key_column].is_text = true;
        table.rename_columns(self.choose_detail_headers(table.headers()));
        let rows = Arc::new(Dataset::from_rows(table, formats));

        // A row whose node is not in this version may have one in others.
        let current = self.versions[self.current].timeline;
        let mut nodes_by_timeline = vec![Vec::new(); self.timelines.len()];
        for index in (0..self.timelines.len()).filter(|&index| index != current).chain([current]) {
            if index == current && warning.is_none() {
                nodes_by_timeline[index] = std::mem::take(&mut nodes);
                continue;
            }
            let timeline = &self.timelines[index];
            let file_view = timeline.get_snapshot(0)?;
            let known = match index == current {
                true => std::mem::take(&mut nodes),
                false => file_view.follow_nodes(self, &nodes),
            };
            let known = file_view.link_rows(&keys, Some(known));
            nodes_by_timeline[index] = timeline.view().link_rows(&keys, Some(known));
        }
        for (timeline, nodes) in self.timelines.iter().zip(nodes_by_timeline) {
            timeline.view().source.attach(rows.clone(), key_column, nodes);
        }
        Ok(warning.into_iter().collect())
    }

    /// The warnings that [`attach_table`](Self::attach_table) would give. O(rows).
    #[doc(hidden)]
    pub fn check_attachment(&self, table: &Table, options: &AttachOptions) -> Result<Vec<Warning>> {
        let key_column = find_key_column(table, &options.on)?;
        let nodes = self.link_rows(table.cells(key_column), None);
        Ok(self.check_unmatched(table, key_column, &nodes, options)?.into_iter().collect())
    }

    fn check_attachment_limits(&self, table: &Table) -> Result<()> {
        let message = if self.source.iterate_attachments().count() == MAX_ATTACHMENTS {
            format!("the hierarchy is at the limit of {MAX_ATTACHMENTS} attached tables")
        } else if self.source.column_count() + table.headers().len() > MAX_COLUMNS {
            format!("the hierarchy would be over the limit of {MAX_COLUMNS} columns")
        } else {
            return Ok(());
        };
        Err(ImportError::new(ImportErrorKind::Limit, message).into())
    }

    /// Fails at the first row without a node, unless `options` skips such rows.
    fn check_unmatched(
        &self,
        table: &Table,
        key_column: usize,
        nodes: &[u32],
        options: &AttachOptions,
    ) -> Result<Option<Warning>> {
        if !nodes.contains(&NONE) {
            return Ok(None);
        }
        let rows = parallel::filter_rows(nodes.len(), |row| nodes[row] == NONE);
        let first_row = rows[0];
        let keys = table.cells(key_column);
        let header = table.format_column(key_column);
        let build_error = |row, text| {
            let error = ImportError::new(ImportErrorKind::InvalidTree, text);
            error.at(table.locate_row(row)).in_column(&header)
        };
        let mut checked_keys = HashSet::new();
        for &row in rows.iter().filter(|&&row| checked_keys.insert(keys.get(row))) {
            if let Err(error @ Error::AmbiguousNode { .. }) =
                self.try_find_node(keys.get(row).trim())
            {
                return Err(build_error(row, error.to_string()).into());
            }
        }
        let key = quote_text(&keys.get(first_row));
        let count = format_count(rows.len(), "row");
        if options.skip_unmatched {
            let text = format!("skipped {count} without a node, first {key}");
            return Ok(Some(
                Warning::new(WarningKind::Skipped, text).at(table.locate_row(first_row)),
            ));
        }
        let text = format!("{key} in column {} is no node of this version", quote_text(&header));
        let suggestion = OptionSuggestion::from_flag("skip_unmatched");
        let suggestion = suggestion.with_effect(format!("to leave out {count} without a node"));
        Err(build_error(first_row, text).with_suggestions([suggestion]).into())
    }

    /// Appends `_detail` to each header that a column of any file has, until it is free.
    fn choose_detail_headers(&self, headers: &[String]) -> Vec<String> {
        let fold = |header: &str| header.trim().to_lowercase();
        let mut taken: HashSet<_> = ["node".to_owned()].into_iter().collect();
        for source in self.timelines.iter().map(|timeline| &timeline.view().source) {
            let is_in_use = |&column: &usize| {
                column != source.added_weight_column() || source.dataset.weight_column.is_err()
            };
            let columns = (0..source.column_count()).filter(is_in_use);
            taken.extend(columns.map(|column| fold(source.header(column))));
        }
        let own: HashSet<_> = headers.iter().map(|header| fold(header)).collect();
        let mut last_numbers = HashMap::new();
        let choose_header = |header: &String| {
            let mut candidate = header.clone();
            let number = last_numbers.entry(fold(header)).or_insert(0);
            while *number > 0 && own.contains(&fold(&candidate)) || !taken.insert(fold(&candidate))
            {
                *number += 1;
                candidate = match *number {
                    1 => format!("{header}_detail"),
                    number => format!("{header}_detail_{number}"),
                };
            }
            candidate
        };
        headers.iter().map(choose_header).collect()
    }

    /// Gives a file that is to be loaded the attached rows that it lacks.
    pub(super) fn carry_attachments(&self, source: Source, warnings: &mut Vec<Warning>) -> Source {
        let source = Arc::new(source);
        for attachment in
            self.source.iterate_attachments().skip(source.iterate_attachments().count())
        {
            let details = &attachment.details;
            let keys = details.rows.table.cells(attachment.key_column);
            let view = View::new(source.clone(), 0, None);
            let nodes = view.link_rows(keys, Some(view.follow_nodes(self, &details.nodes)));
            let notes = self.describe_losses(attachment, &source, &nodes);
            warnings.extend(notes.into_iter().map(|text| Warning::new(WarningKind::Skipped, text)));
            source.attach(details.rows.clone(), attachment.key_column, nodes);
        }
        Arc::into_inner(source).expect("each view was dropped")
    }

    /// What of `attachment` does not carry over to `source`, where its rows have `nodes`.
    fn describe_losses(
        &self,
        attachment: &Attachment,
        source: &Source,
        nodes: &[u32],
    ) -> Vec<String> {
        let details = &attachment.details;
        let mut notes = Vec::new();
        let lost_rows = parallel::filter_rows(nodes.len(), |row| {
            nodes[row] == NONE
                && details.nodes[row] != NONE
                && self.contains_index(details.nodes[row])
        });
        if let Some(&row) = lost_rows.first() {
            let count = format_count(lost_rows.len(), "attached row");
            let key = quote_text(&details.rows.table.cells(attachment.key_column).get(row));
            notes.push(format!(
                "this file has no node for {count}, first {key}; its sums leave those out"
            ));
        }
        for column in details.column_range() {
            let header = self.source.header(column);
            let name = quote_text(header);
            if source.dataset.table.headers().iter().any(|other| other.eq_ignore_ascii_case(header))
            {
                notes.push(format!("{name} still means the attached column, and not this file's"));
            }
            if self.overlay.get_column(column).is_some() {
                notes.push(format!(
                    "the attached column {name} is without its edits in this version"
                ));
            }
        }
        notes
    }
}

fn find_key_column(table: &Table, text: &str) -> Result<usize> {
    let Some(&column) = match_columns(table.headers(), text).first() else {
        return Err(Error::UnknownColumn { text: text.into(), headers: table.headers().to_vec() });
    };
    table.check_computed(column)?;
    Ok(column)
}

impl View {
    /// The node that each key names, or [`NONE`]. An entry of `known` that is a node stays.
    fn link_rows(&self, keys: &Cells, known: Option<Vec<u32>>) -> Vec<u32> {
        let mut nodes = known.unwrap_or_else(|| {
            let mut nodes = self.source.dataset.find_ids(keys);
            if self.is_reshaped {
                let is_removed = |node: &&mut u32| **node != NONE && !self.contains_index(**node);
                nodes.iter_mut().filter(is_removed).for_each(|node| *node = NONE);
            }
            nodes
        });
        if !nodes.contains(&NONE) {
            return nodes;
        }
        let mut node_by_key: HashMap<Cow<'_, str>, u32> = HashMap::new();
        for (row, node) in nodes.iter_mut().enumerate().filter(|entry| *entry.1 == NONE) {
            *node = *node_by_key.entry(keys.get(row)).or_insert_with_key(|key| {
                let find = |key: &str| self.try_find_node(key).ok().flatten();
                let found = (!key.trim().is_empty())
                    .then(|| find(key).or_else(|| find(strip_zero_fraction(key.trim()))));
                found.flatten().map_or(NONE, |node| node.index)
            });
        }
        nodes
    }

    /// For each of the `nodes` of another file's `view`, the node here with its id or path.
    fn follow_nodes(&self, view: &Self, nodes: &[u32]) -> Vec<u32> {
        let mut partners = vec![None; view.index_count];
        let find_partner = |node: u32| {
            let id = view.contains_index(node).then(|| view.format_id(node))?;
            if self.has_ids() {
                self.find_by_id(&id)
            } else {
                Some(self.try_find_node(&id).ok()??.index)
            }
        };
        let follow = |&node: &u32| match partners.get_mut(node as usize) {
            Some(partner) => *partner.get_or_insert_with(|| find_partner(node).unwrap_or(NONE)),
            None => NONE,
        };
        nodes.iter().map(follow).collect()
    }
}
