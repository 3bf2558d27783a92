//! Saving and reopening a whole history.

use std::borrow::Cow;
use std::fs::{File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::inputs::Inputs;
use super::versions::Hierarchy;
use crate::dataset::NONE;
use crate::error::{Error, Result};
use crate::output_file::{OutputFile, resolve_links};
use crate::store::{
    ArchiveReader, FORMAT_NAME, FORMAT_VERSION, LogRecord, Manifest, SeekableRead, SeekableWrite,
    Signature, SourceReader, describe_attachments, describe_source, is_archive_path, list_tables,
    write_archive,
};
use crate::view::View;

const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

impl Hierarchy {
    /// Writes every column, version and tag, the current version and the weight column to `path`,
    /// or with `None` to the saved history that was opened or written last. Returns the path.
    /// A crash or a full disk leaves the previous file whole. O(n + edits).
    ///
    /// # Errors
    /// [`SaveTargetExists`](Error::SaveTargetExists) if the file holds another history;
    /// [`SaveConflict`](Error::SaveConflict) if another process wrote it after this hierarchy
    /// opened or saved it; [`UnknownFormat`](Error::UnknownFormat) unless it ends in `.rootward`;
    /// [`NoSavePath`](Error::NoSavePath); [`Write`](Error::Write).
    pub fn save(&mut self, path: Option<&Path>) -> Result<PathBuf> {
        self.save_to(path, false)
    }

    /// Like [`save`](Self::save), but also replaces another history, or another process's changes.
    pub fn force_save(&mut self, path: Option<&Path>) -> Result<PathBuf> {
        self.save_to(path, true)
    }

    fn save_to(&mut self, path: Option<&Path>, is_forced: bool) -> Result<PathBuf> {
        let path = path.or(self.inputs.save_path.as_deref()).ok_or(Error::NoSavePath)?.to_owned();
        if !is_archive_path(&path) {
            return Err(Error::UnknownFormat { path, expected: ".rootward" });
        }
        let build_error = |source| Error::Write { path: path.clone(), source };
        let (resolved, _) = resolve_links(&path).map_err(build_error)?;
        if self.inputs.contains(&path) && !self.inputs.save_ids.contains_key(&resolved) {
            return Err(Error::OutputIsInput { path });
        }
        let save_id = generate_save_id();
        let file = OutputFile::create(&path)?;
        file.fill(|mut file| self.write_with_id(&mut file, &save_id))?;

        let _lock = lock_directory(&resolved).map_err(build_error)?;
        if !is_forced && self.has_save_conflict(&resolved).map_err(build_error)? {
            return Err(match self.inputs.save_ids.contains_key(&resolved) {
                true => Error::SaveConflict { path },
                false => Error::SaveTargetExists { path },
            });
        }
        file.commit()?;
        self.inputs.save_ids.insert(resolved.clone(), save_id);
        self.inputs.save_path = Some(resolved);
        for entry in &mut self.versions {
            *entry.is_stored.get_mut() = true;
        }
        Ok(path)
    }

    /// Writes what [`save`](Self::save) does, to any writer. O(n + edits).
    ///
    /// # Errors
    /// Those of `output`.
    pub fn write_archive(&self, mut output: impl Write + Seek + Send) -> io::Result<()> {
        self.write_with_id(&mut output, &generate_save_id())
    }

    fn write_with_id(&self, output: &mut dyn SeekableWrite, save_id: &str) -> io::Result<()> {
        let sources = self.timelines.iter().map(|timeline| &*timeline.view().source);
        let manifest = Manifest {
            signature: Signature {
                format: FORMAT_NAME.into(),
                format_version: FORMAT_VERSION,
                save_id: save_id.into(),
            },
            version_count: self.versions.len(),
            current_version: self.current,
            weight_column: self.chosen_header.as_deref().map(String::from),
            tags: self.tags.clone(),
            read_options: self.options.clone(),
            tables: sources.clone().map(describe_source).collect(),
            attachments: describe_attachments(&self.source),
        };
        let log = self.versions.iter().filter_map(|entry| {
            let change = self.timelines[entry.timeline].get_change(entry.step).map(Cow::Borrowed);
            Some(LogRecord {
                parent: entry.parent?,
                description: (*entry.description).into(),
                change,
            })
        });
        let tables = sources.enumerate().flat_map(|(index, source)| list_tables(index, source));
        write_archive(output, &manifest, tables, log)
    }

    fn has_save_conflict(&self, path: &Path) -> io::Result<bool> {
        if !path.is_file() {
            return Ok(false);
        }
        let mut file = File::open(path)?;
        let Some(expected) = self.inputs.save_ids.get(path) else {
            // An empty file, such as a new temporary file, holds no history.
            return Ok(file.metadata()?.len() > 0);
        };
        let signature =
            ArchiveReader::new(&mut file).and_then(|mut archive| archive.read_signature());
        Ok(!signature.is_ok_and(|signature| signature.save_id == *expected))
    }

    /// Opens what [`write_archive`](Self::write_archive) or [`save`](Self::save) wrote, and
    /// validates every edit in it. O(n + edits).
    ///
    /// # Errors
    /// [`DamagedArchive`](Error::DamagedArchive), also if it expands to over 100 times its size;
    /// [`NewerArchive`](Error::NewerArchive).
    pub fn from_archive(mut reader: impl Read + Seek) -> Result<Self> {
        Ok(Self::restore(&mut reader, Inputs::new())?.0)
    }

    pub(super) fn open_archive(path: &Path, inputs: Inputs) -> Result<Self> {
        let build_error = |source| Error::Read { path: path.into(), source };
        let file = File::open(path).map_err(build_error)?;
        let (resolved, _) = resolve_links(path).map_err(build_error)?;
        let (mut hierarchy, save_id) = Self::restore(&mut BufReader::new(file), inputs)?;
        hierarchy.inputs.save_ids.insert(resolved.clone(), save_id);
        hierarchy.inputs.save_path = Some(resolved);
        Ok(hierarchy)
    }

    /// Also returns the save id.
    fn restore(reader: &mut dyn SeekableRead, inputs: Inputs) -> Result<(Self, String)> {
        let mut archive = ArchiveReader::new(reader)?;
        let manifest = archive.read_manifest()?;
        let log = archive.read_log()?;
        // Each added node takes some bytes of the log.
        let mut sources =
            SourceReader::new(archive, manifest.tables, manifest.attachments, log.len())?;
        let mut hierarchy = Self::new(sources.read_source()?, manifest.read_options, inputs);
        hierarchy.choose_header(manifest.weight_column.map(Into::into))?;
        for (version, record) in (1..).zip(serde_json::Deserializer::from_slice(&log).into_iter()) {
            let build_error = |cause: &dyn std::fmt::Display| {
                Error::damaged_archive(format!("version {version}: {cause}"))
            };
            let record: LogRecord<'_> = record.map_err(|error| build_error(&error))?;
            hierarchy.checkout(record.parent).map_err(|error| build_error(&error))?;
            match record.change {
                Some(change) => {
                    let result = hierarchy.commit_change(change.into_owned(), &record.description);
                    result.map_err(|error| build_error(&error))?;
                }
                None => hierarchy.commit_source(sources.read_source()?, &record.description),
            }
        }
        let version_count = hierarchy.versions.len();
        if version_count != manifest.version_count
            || manifest.tags.values().any(|&version| version >= version_count)
        {
            return Err(Error::damaged_archive(
                "the log does not have the versions that the manifest lists",
            ));
        }
        if !hierarchy.timelines.iter().all(|timeline| has_attached_nodes(timeline.view())) {
            return Err(Error::damaged_archive("an attached row names a node that no version has"));
        }
        hierarchy.tags = manifest.tags;
        hierarchy.checkout(manifest.current_version).map_err(Error::damaged_archive)?;
        for entry in &mut hierarchy.versions {
            *entry.is_stored.get_mut() = true;
        }
        Ok((hierarchy, manifest.signature.save_id))
    }
}

fn has_attached_nodes(view: &View) -> bool {
    let mut nodes =
        view.source.iterate_attachments().flat_map(|attachment| &attachment.details.nodes);
    nodes.all(|&node| node == NONE || (node as usize) < view.index_count)
}

fn generate_save_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(SystemTime::now()))
}

/// Keeps other processes from saving between the conflict check and the rename. The file itself
/// cannot be locked, since it is replaced. Returns `None` where directories have no locks.
fn lock_directory(path: &Path) -> io::Result<Option<File>> {
    let Some(directory) = path.parent().and_then(|directory| File::open(directory).ok()) else {
        return Ok(None);
    };
    let start = Instant::now();
    loop {
        match directory.try_lock() {
            Ok(()) => return Ok(Some(directory)),
            Err(TryLockError::Error(_)) => return Ok(None),
            Err(TryLockError::WouldBlock) if start.elapsed() < LOCK_TIMEOUT => {
                std::thread::sleep(Duration::from_millis(10));
            }
            Err(TryLockError::WouldBlock) => {
                return Err(io::Error::other("another process holds a lock on its directory"));
            }
        }
    }
}
