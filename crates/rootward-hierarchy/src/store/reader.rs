//! Reads the entries of a saved history, within limits.

use std::io::{Read, Seek};

use zip::ZipArchive;
use zstd::bulk::Decompressor;

use super::column_codec::Encoding;
use super::format::{
    FORMAT_NAME, FORMAT_VERSION, LOG_NAME, MANIFEST_NAME, MAX_EXPANSION, Manifest, Signature,
    get_column_name, get_links_name,
};
use crate::dataset::{Cells, Table, check_dimensions};
use crate::error::{Error, Result};
use crate::import::read_stored_csv;
use crate::parallel::map_tasks;

/// An archive of any size may expand to this many bytes.
const MIN_BUDGET_BYTES: u64 = 1 << 20;

/// As a trait object, it lets every kind of input share one compiled reader.
pub trait SeekableRead: Read + Seek {}

impl<R: Read + Seek> SeekableRead for R {}

pub struct ArchiveReader<'a> {
    archive: ZipArchive<&'a mut dyn SeekableRead>,
    remaining_bytes: u64,
    /// Version 1 has a CSV file for each table, and compresses nothing.
    is_version_1: bool,
}

/// An entry that holds one zstd frame, whose expansion has been counted.
struct CompressedEntry {
    name: String,
    bytes: Vec<u8>,
    expanded_length: usize,
}

impl CompressedEntry {
    fn expand(&self) -> Result<Vec<u8>> {
        let mut bytes = allocate_entry(&self.name, self.expanded_length)?;
        let result = Decompressor::new()
            .and_then(|mut decoder| decoder.decompress_to_buffer(&self.bytes, &mut bytes));
        result.map(|_| bytes).map_err(|error| build_entry_error(&self.name, error))
    }
}

fn build_entry_error(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::damaged_archive(format!("{name}: {cause}"))
}

fn allocate_entry(name: &str, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(length)
        .map_err(|_| build_entry_error(name, "it does not fit in memory"))?;
    Ok(bytes)
}

impl<'a> ArchiveReader<'a> {
    pub fn new(reader: &'a mut dyn SeekableRead) -> Result<Self> {
        let length = reader.seek(std::io::SeekFrom::End(0)).map_err(Error::damaged_archive)?;
        let archive = ZipArchive::new(reader).map_err(Error::damaged_archive)?;
        Ok(Self {
            archive,
            remaining_bytes: length.saturating_mul(MAX_EXPANSION).max(MIN_BUDGET_BYTES),
            is_version_1: false,
        })
    }

    /// Reads a whole entry, and verifies its checksum.
    fn read_entry(&mut self, name: &str) -> Result<Vec<u8>> {
        let entry = self.archive.by_name(name).map_err(|error| build_entry_error(name, error))?;
        let length = spend_budget(&mut self.remaining_bytes, name, entry.size())?;
        // Asking for one more byte reaches the end, where the checksum is verified.
        let mut bytes = allocate_entry(name, length.saturating_add(1))?;
        let result = entry.take(length as u64 + 1).read_to_end(&mut bytes);
        if result.map_err(|error| build_entry_error(name, error))? != length {
            return Err(build_entry_error(name, "its length is not the recorded one"));
        }
        Ok(bytes)
    }

    pub fn read_signature(&mut self) -> Result<Signature> {
        parse_json(MANIFEST_NAME, &self.read_entry(MANIFEST_NAME)?)
    }

    pub fn read_manifest(&mut self) -> Result<Manifest> {
        let bytes = self.read_entry(MANIFEST_NAME)?;
        let signature: Signature = parse_json(MANIFEST_NAME, &bytes)?;
        if signature.format != FORMAT_NAME {
            return Err(Error::damaged_archive("it is another program's archive"));
        }
        if signature.format_version > FORMAT_VERSION {
            return Err(Error::NewerArchive {
                found: signature.format_version,
                supported: FORMAT_VERSION,
            });
        }
        self.is_version_1 = signature.format_version == 1;
        parse_json(MANIFEST_NAME, &bytes)
    }

    /// Returns a line of JSON for each version from 1.
    pub fn read_log(&mut self) -> Result<Vec<u8>> {
        if self.is_version_1 {
            return self.read_entry("versions.jsonl");
        }
        self.read_compressed_entry(LOG_NAME.into())?.expand()
    }

    /// Returns a table, and the parent or the node of each row.
    pub fn read_table(&mut self, directory: &str, headers: &[String]) -> Result<(Table, Vec<u32>)> {
        if self.is_version_1 {
            let name = format!("{directory}.csv");
            return read_stored_csv(headers, self.read_entry(&name)?)
                .map_err(|error| build_entry_error(&name, error));
        }
        let links = self.read_links(directory)?;
        check_dimensions(links.len(), headers.len())
            .map_err(|error| build_entry_error(directory, error))?;
        let entries = (0..headers.len()).map(|column| self.read_column_entry(directory, column));
        let entries = entries.collect::<Result<Vec<_>>>()?;
        let decode_column = |column: usize| -> Result<(String, Cells)> {
            let (encoding, entry) = &entries[column];
            let cells = encoding
                .decode(entry.expand()?)
                .map_err(|cause| build_entry_error(&entry.name, cause))?;
            if cells.row_count() != links.len() {
                let cause = format!("expected {} rows, found {}", links.len(), cells.row_count());
                return Err(build_entry_error(&entry.name, cause));
            }
            Ok((headers[column].clone(), cells))
        };
        let columns = map_tasks(links.len(), headers.len(), decode_column);
        Ok((Table::new(columns.into_iter().collect::<Result<_>>()?)?, links))
    }

    pub fn read_links(&mut self, directory: &str) -> Result<Vec<u32>> {
        let bytes = self.read_compressed_entry(get_links_name(directory))?.expand()?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }

    fn read_column_entry(
        &mut self,
        directory: &str,
        column: usize,
    ) -> Result<(Encoding, CompressedEntry)> {
        let get_name = |encoding| get_column_name(directory, column, encoding);
        let exists =
            |&encoding: &Encoding| self.archive.index_for_name(&get_name(encoding)).is_some();
        let encoding = Encoding::ALL.into_iter().find(exists).unwrap_or(Encoding::Text);
        Ok((encoding, self.read_compressed_entry(get_name(encoding))?))
    }

    fn read_compressed_entry(&mut self, name: String) -> Result<CompressedEntry> {
        let bytes = self.read_entry(&name)?;
        let length = zstd::zstd_safe::get_frame_content_size(&bytes).ok().flatten();
        let length =
            length.ok_or_else(|| build_entry_error(&name, "it has no zstd frame with a length"))?;
        let expanded_length = spend_budget(&mut self.remaining_bytes, &name, length)?;
        Ok(CompressedEntry { name, bytes, expanded_length })
    }
}

fn spend_budget(remaining_bytes: &mut u64, name: &str, length: u64) -> Result<usize> {
    let Some(rest) = remaining_bytes.checked_sub(length) else {
        let cause = format!(
            "it expands to {length} bytes, over the limit of {MAX_EXPANSION} times the archive's size"
        );
        return Err(build_entry_error(name, cause));
    };
    *remaining_bytes = rest;
    Ok(usize::try_from(length).unwrap_or(usize::MAX))
}

fn parse_json<T: serde::de::DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|error| build_entry_error(name, error))
}
