//! The tables that each loaded file is stored as: its nodes, its own rows and the attached rows.

use std::sync::Arc;

use super::format::{AttachmentRecord, RepeatedRowsRecord, SourceRecord};
use super::reader::ArchiveReader;
use super::table_record::ColumnRecord;
use super::writer::LinkedTable;
use crate::dataset::{Dataset, DatasetDescription, MAX_COLUMNS, NONE};
use crate::error::{Error, Result};
use crate::view::{MAX_ATTACHMENTS, Source};

fn get_directory(source_index: usize) -> String {
    format!("tables/{source_index}")
}

fn get_rows_directory(source_index: usize) -> String {
    format!("tables/{source_index}/rows")
}

fn get_attachment_directory(source_index: usize, attachment_index: usize) -> String {
    format!("tables/{source_index}/attachments/{attachment_index}")
}

fn describe_columns(rows: &Dataset) -> Vec<ColumnRecord> {
    ColumnRecord::from_formats(rows.table.headers().to_vec(), rows.describe().formats)
}

pub fn describe_source(source: &Source) -> SourceRecord {
    let repeated_rows = source.dataset.repeated_rows.as_ref().map(|repeated| RepeatedRowsRecord {
        columns: describe_columns(&repeated.details.rows),
        summed_columns: repeated.summed_columns.clone(),
    });
    SourceRecord { nodes: source.dataset.describe().into(), repeated_rows }
}

pub fn describe_attachments(source: &Source) -> Vec<AttachmentRecord> {
    let attachments = source.iterate_attachments();
    let describe =
        |rows, key_column| AttachmentRecord { columns: describe_columns(rows), key_column };
    attachments
        .map(|attachment| describe(&attachment.details.rows, attachment.key_column))
        .collect()
}

pub fn list_tables(index: usize, source: &Source) -> Vec<LinkedTable<'_>> {
    let dataset = &source.dataset;
    let mut tables = vec![LinkedTable {
        directory: get_directory(index),
        table: Some(&dataset.table),
        links: &dataset.topology.parents,
    }];
    tables.extend(dataset.repeated_rows.iter().map(|repeated| LinkedTable {
        directory: get_rows_directory(index),
        table: Some(&repeated.details.rows.table),
        links: &repeated.details.nodes,
    }));
    tables.extend(source.iterate_attachments().enumerate().map(|(number, attachment)| {
        LinkedTable {
            directory: get_attachment_directory(index, number),
            table: (index == 0).then_some(&attachment.details.rows.table),
            links: &attachment.details.nodes,
        }
    }));
    tables
}

/// Restores the sources in order.
pub struct SourceReader<'a> {
    archive: ArchiveReader<'a>,
    records: std::iter::Enumerate<std::vec::IntoIter<SourceRecord>>,
    /// The rows of each attached table, and its key column.
    attachments: Vec<(Arc<Dataset>, usize)>,
    /// The nodes of each attached table's rows in the first source, until that is read.
    first_links: std::vec::IntoIter<Vec<u32>>,
    /// No source has more added nodes than this.
    max_added_count: usize,
}

fn check_table(is_valid: bool, directory: &str) -> Result<()> {
    let build_error =
        || Error::damaged_archive(format!("{directory}: it does not match the manifest"));
    is_valid.ok_or_else(build_error)
}

fn read_rows(
    archive: &mut ArchiveReader<'_>,
    directory: &str,
    columns: Vec<ColumnRecord>,
    is_attached: bool,
) -> Result<(Dataset, Vec<u32>)> {
    let (headers, mut formats): (Vec<_>, Vec<_>) =
        columns.into_iter().map(ColumnRecord::into_format).unzip();
    formats.iter_mut().for_each(|format| format.is_attached = is_attached);
    let (table, nodes) = archive.read_table(directory, &headers)?;
    Ok((Dataset::from_rows(table, formats), nodes))
}

impl<'a> SourceReader<'a> {
    pub fn new(
        mut archive: ArchiveReader<'a>,
        records: Vec<SourceRecord>,
        attachment_records: Vec<AttachmentRecord>,
        max_added_count: usize,
    ) -> Result<Self> {
        let mut attachments = Vec::new();
        let mut first_links = Vec::new();
        for (number, AttachmentRecord { columns, key_column }) in
            attachment_records.into_iter().enumerate()
        {
            let directory = get_attachment_directory(0, number);
            check_table(number < MAX_ATTACHMENTS && key_column < columns.len(), &directory)?;
            let (rows, nodes) = read_rows(&mut archive, &directory, columns, true)?;
            attachments.push((rows.into(), key_column));
            first_links.push(nodes);
        }
        Ok(Self {
            archive,
            records: records.into_iter().enumerate(),
            attachments,
            first_links: first_links.into_iter(),
            max_added_count,
        })
    }

    pub fn read_source(&mut self) -> Result<Source> {
        let (index, record) =
            self.records.next().ok_or_else(|| Error::damaged_archive("a table is missing"))?;
        let source = Source::new(self.read_dataset(index, record)?);
        let node_count = source.row_count().saturating_add(self.max_added_count);
        for (number, (rows, key_column)) in self.attachments.iter().enumerate() {
            let directory = get_attachment_directory(index, number);
            let nodes =
                self.first_links.next().map_or_else(|| self.archive.read_links(&directory), Ok)?;
            let is_valid = nodes.len() == rows.table.row_count()
                && nodes.iter().all(|&node| node == NONE || (node as usize) < node_count)
                && source.column_count() + rows.table.headers().len() <= 2 * MAX_COLUMNS;
            check_table(is_valid, &directory)?;
            source.attach(rows.clone(), *key_column, nodes);
        }
        Ok(source)
    }

    fn read_dataset(&mut self, index: usize, record: SourceRecord) -> Result<Dataset> {
        let directory = get_directory(index);
        let description = DatasetDescription::from(record.nodes);
        let (table, parents) = self.archive.read_table(&directory, &description.headers)?;
        let mut dataset = Dataset::restore(description, table, parents)
            .map_err(|error| Error::damaged_archive(format!("{directory}: {error}")))?;
        if let Some(RepeatedRowsRecord { columns, summed_columns }) = record.repeated_rows {
            let directory = get_rows_directory(index);
            let (rows, nodes) = read_rows(&mut self.archive, &directory, columns, false)?;
            let column_count = dataset.table.headers().len();
            let is_valid = rows.table.headers().len() == column_count
                && summed_columns.iter().all(|&column| column < column_count)
                && nodes
                    .iter()
                    .all(|&node| node == NONE || (node as usize) < dataset.table.row_count());
            check_table(is_valid, &directory)?;
            dataset.set_repeated_rows(rows, nodes, summed_columns);
        }
        Ok(dataset)
    }
}
