//! Reads every directory below a root, on every core.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::metadata::{EntryType, Metadata};
use super::platform::{Directory, DirectoryPath, Entry};
use super::work_stack::run_tasks;
use crate::sort::sort_by_key;
use crate::text::append_escaped_bytes;

/// A larger directory is split into tasks of this many entries.
const ENTRIES_PER_TASK: usize = 1024;

pub struct Record {
    /// A range of [`Batch::names`].
    name: Range<u32>,
    pub metadata: Metadata,
    /// The id in the batches of this entry's children, if it is a directory.
    pub directory_id: usize,
    pub error: Option<io::Error>,
}

impl Record {
    /// `names` are those of the record's batch.
    pub fn get_name<'a>(&self, names: &'a str) -> &'a str {
        &names[self.name.start as usize..self.name.end as usize]
    }
}

/// Some entries of one directory, sorted by name.
#[derive(Default)]
pub struct Batch {
    /// The root has the id 0, and every directory has at least one batch.
    pub directory_id: usize,
    first_entry: usize,
    pub names: String,
    pub records: Vec<Record>,
    /// Why the directory could not be listed to its end.
    pub error: Option<io::Error>,
}

struct Listing {
    id: usize,
    directory: Directory,
    entries: Vec<Entry>,
}

enum Task {
    Open { id: usize, path: DirectoryPath },
    ReadMetadata { listing: Arc<Listing>, first_entry: usize },
}

struct Scanner<'a> {
    /// Entries on any other device are left out.
    required_device: Option<u64>,
    next_id: AtomicUsize,
    report_progress: &'a (dyn Fn(usize) + Sync),
}

/// Returns the batches by directory id, and those of one directory in order.
pub fn scan_directories(
    root: Directory,
    required_device: Option<u64>,
    report_progress: &(dyn Fn(usize) + Sync),
) -> Vec<Batch> {
    let scanner = Scanner { required_device, next_id: AtomicUsize::new(1), report_progress };
    let mut tasks = Vec::new();
    let root_batch = scanner.list_directory(0, root, &mut tasks);
    let mut batches = run_tasks(tasks, |task, new_tasks| scanner.run_task(task, new_tasks));
    batches.push(root_batch);
    sort_by_key(&mut batches, |batch| (batch.directory_id, batch.first_entry));
    batches
}

impl Scanner<'_> {
    fn run_task(&self, task: Task, new_tasks: &mut Vec<Task>) -> Batch {
        match task {
            Task::Open { id, path } => match Directory::open(path) {
                Ok(directory) => self.list_directory(id, directory, new_tasks),
                Err(error) => Batch { directory_id: id, error: Some(error), ..Batch::default() },
            },
            Task::ReadMetadata { listing, first_entry } => {
                self.read_batch(&listing, first_entry, new_tasks)
            }
        }
    }

    fn list_directory(&self, id: usize, directory: Directory, new_tasks: &mut Vec<Task>) -> Batch {
        let mut entries = Vec::new();
        let error = directory.read_entries(&mut entries).err();
        // Inodes with near numbers are near each other, on disk and in the kernel's caches.
        entries.sort_unstable_by_key(Entry::inode);
        let listing = Arc::new(Listing { id, directory, entries });
        let batch = self.read_batch(&listing, 0, new_tasks);
        // These run before the subdirectories, so that the directory is closed early.
        for first_entry in (ENTRIES_PER_TASK..listing.entries.len()).step_by(ENTRIES_PER_TASK) {
            new_tasks.push(Task::ReadMetadata { listing: listing.clone(), first_entry });
        }
        Batch { error, ..batch }
    }

    fn read_batch(
        &self,
        listing: &Listing,
        first_entry: usize,
        new_tasks: &mut Vec<Task>,
    ) -> Batch {
        let Listing { id, directory, entries } = listing;
        let entries = &entries[first_entry..entries.len().min(first_entry + ENTRIES_PER_TASK)];
        let mut batch = Batch { directory_id: *id, first_entry, ..Batch::default() };
        batch.records.reserve_exact(entries.len());
        for entry in entries {
            let (metadata, error) = match directory.read_metadata(entry) {
                Ok(metadata) if self.is_excluded(&metadata) => continue,
                Ok(metadata) => (metadata, None),
                // It was deleted after the directory was listed.
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(error) => (Metadata::default(), Some(error)),
            };
            let mut directory_id = 0;
            if metadata.entry_type == EntryType::Directory {
                directory_id = self.next_id.fetch_add(1, Ordering::Relaxed);
                new_tasks.push(Task::Open { id: directory_id, path: directory.join_path(entry) });
            }
            let name_start = batch.names.len() as u32;
            append_escaped_bytes(&entry.name(), &mut batch.names);
            let name = name_start..batch.names.len() as u32;
            batch.records.push(Record { name, metadata, directory_id, error });
        }
        let names = &batch.names;
        batch.records.sort_unstable_by(|a, b| a.get_name(names).cmp(b.get_name(names)));
        (self.report_progress)(batch.records.len());
        batch
    }

    fn is_excluded(&self, metadata: &Metadata) -> bool {
        self.required_device.is_some_and(|device| device != metadata.device)
    }
}
