//! Writes the entries of a saved history.

use std::io::{self, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::column_codec::Encoding;
use super::format::{
    LOG_NAME, LogRecord, MANIFEST_NAME, MAX_EXPANSION, Manifest, PADDING_NAME, get_column_name,
    get_links_name,
};
use crate::dataset::Table;
use crate::parallel::map_tasks;

/// Higher levels save a few percent, in several times as long.
const ZSTD_LEVEL: i32 = 1;

/// A table, and the parent or the node of each row.
pub struct LinkedTable<'a> {
    pub directory: String,
    /// `None` if an earlier directory has the columns.
    pub table: Option<&'a Table>,
    pub links: &'a [u32],
}

struct Entry {
    name: String,
    bytes: Vec<u8>,
    /// The length after decompression, or 0 if it is not compressed.
    expanded_length: usize,
}

impl Entry {
    fn compress(name: String, bytes: &[u8]) -> io::Result<Self> {
        Ok(Self {
            name,
            bytes: zstd::bulk::compress(bytes, ZSTD_LEVEL)?,
            expanded_length: bytes.len(),
        })
    }
}

impl LinkedTable<'_> {
    /// Task 0 is the links, and each later one a column.
    fn encode_entry(&self, task: usize) -> io::Result<Entry> {
        let Some((table, column)) = self.table.zip(task.checked_sub(1)) else {
            let bytes: Vec<_> = self.links.iter().map(|link| link.to_le_bytes()).collect();
            return Entry::compress(get_links_name(&self.directory), bytes.as_flattened());
        };
        let cells = table.cells(column);
        let encoding = Encoding::select(cells);
        Entry::compress(
            get_column_name(&self.directory, column, encoding),
            &encoding.encode(cells)?,
        )
    }
}

/// As a trait object, it lets every kind of output share one compiled writer.
pub trait SeekableWrite: Write + Seek {}

impl<W: Write + Seek> SeekableWrite for W {}

struct ArchiveWriter<W: Write + Seek> {
    archive: ZipWriter<W>,
    stored_length: u64,
    expanded_length: u64,
}

impl<W: Write + Seek> ArchiveWriter<W> {
    fn write_entry(&mut self, entry: Entry) -> io::Result<()> {
        let is_large = entry.bytes.len() as u64 >= zip::ZIP64_BYTES_THR;
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.archive.start_file(entry.name, options.large_file(is_large))?;
        self.stored_length += entry.bytes.len() as u64;
        self.expanded_length += entry.expanded_length as u64;
        self.archive.write_all(&entry.bytes)
    }

    /// Pads an archive that compressed so well that the reader would take it for a zip bomb.
    fn finish(mut self) -> io::Result<()> {
        let min_length = (self.stored_length + self.expanded_length).div_ceil(MAX_EXPANSION);
        if min_length > self.stored_length {
            let bytes = vec![0; (min_length - self.stored_length) as usize];
            self.write_entry(Entry { name: PADDING_NAME.into(), bytes, expanded_length: 0 })?;
        }
        self.archive.finish()?.flush()
    }
}

pub fn write_archive<'a>(
    output: &mut dyn SeekableWrite,
    manifest: &Manifest,
    tables: impl Iterator<Item = LinkedTable<'a>>,
    log: impl Iterator<Item = LogRecord<'a>>,
) -> io::Result<()> {
    let mut output = FailOnce { inner: output, has_failed: false };
    let mut writer = ArchiveWriter {
        archive: ZipWriter::new(&mut output),
        stored_length: 0,
        expanded_length: 0,
    };
    let bytes = serde_json::to_vec_pretty(manifest)?;
    writer.write_entry(Entry { name: MANIFEST_NAME.into(), bytes, expanded_length: 0 })?;
    for table in tables {
        let task_count = 1 + table.table.map_or(0, |table| table.headers().len());
        for entry in map_tasks(table.links.len(), task_count, |task| table.encode_entry(task)) {
            writer.write_entry(entry?)?;
        }
    }
    let mut lines = Vec::new();
    for record in log {
        serde_json::to_writer(&mut lines, &record)?;
        lines.push(b'\n');
    }
    writer.write_entry(Entry::compress(LOG_NAME.into(), &lines)?)?;
    writer.finish()
}

/// Discards writes after the first error. A dropped `ZipWriter` writes its directory, and would
/// print a second error itself.
struct FailOnce<W> {
    inner: W,
    has_failed: bool,
}

impl<W: Write> Write for FailOnce<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.has_failed {
            return Ok(bytes.len());
        }
        self.inner.write_all(bytes).inspect_err(|_| self.has_failed = true)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl<W: Seek> Seek for FailOnce<W> {
    fn seek(&mut self, position: io::SeekFrom) -> io::Result<u64> {
        self.inner.seek(position)
    }
}
