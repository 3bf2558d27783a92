//! The file format of a saved history: a zip of a manifest, the tables and a log of changes.

mod column_codec;
mod format;
mod reader;
mod sources;
mod table_record;
mod writer;

pub use format::{
    FORMAT_NAME, FORMAT_VERSION, LogRecord, Manifest, Signature, is_archive_path, starts_archive,
};
pub use reader::{ArchiveReader, SeekableRead};
pub use sources::{SourceReader, describe_attachments, describe_source, list_tables};
pub use writer::{SeekableWrite, write_archive};
