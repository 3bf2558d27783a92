//! The hierarchy's numbered versions and tags.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::inputs::Inputs;
use crate::error::{Error, Result};
use crate::history::{Change, Timeline};
use crate::import::ReadOptions;
use crate::report::{Column, Report, ValueKind};
use crate::value::Value;
use crate::view::{Source, View};

/// Named nodes with columns, and a branching history of numbered versions.
///
/// It dereferences to the [`View`] of the current version, which has the queries. A call that
/// fails changes nothing.
pub struct Hierarchy {
    /// One for the first file, and one for each load.
    pub(super) timelines: Vec<Timeline>,
    pub(super) versions: Vec<VersionEntry>,
    pub(super) current: usize,
    pub(super) tags: BTreeMap<String, usize>,
    pub(super) chosen_header: Option<Arc<str>>,
    /// How the first file was read, and each later one is.
    pub(super) options: ReadOptions,
    pub(super) inputs: Inputs,
}

pub(super) struct VersionEntry {
    pub parent: Option<usize>,
    pub description: Box<str>,
    pub timeline: usize,
    /// 0 for a file.
    pub step: usize,
    /// Whether a file holds this version, or one made from it by edits.
    pub is_stored: AtomicBool,
}

impl fmt::Debug for Hierarchy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Hierarchy")
            .field("current", &**self)
            .field("version_count", &self.versions.len())
            .field("tags", &self.tags)
            .finish_non_exhaustive()
    }
}

impl Deref for Hierarchy {
    type Target = View;

    #[inline]
    fn deref(&self) -> &View {
        self.timeline().view()
    }
}

impl Hierarchy {
    pub(super) fn new(source: Source, options: ReadOptions, inputs: Inputs) -> Self {
        let mut hierarchy = Self {
            timelines: Vec::new(),
            versions: Vec::new(),
            current: 0,
            tags: BTreeMap::new(),
            chosen_header: None,
            options,
            inputs,
        };
        hierarchy.commit_source(source, "load");
        hierarchy
    }

    #[inline]
    pub(super) fn timeline(&self) -> &Timeline {
        &self.timelines[self.versions[self.current].timeline]
    }

    pub(super) fn commit_source(&mut self, source: Source, description: &str) {
        let timeline = Timeline::new(source, self.versions.len(), self.chosen_header.clone());
        self.timelines.push(timeline);
        self.push_version(self.timelines.len() - 1, 0, description);
    }

    /// Returns how many nodes changed, if that is known.
    pub(super) fn commit_change(
        &mut self,
        change: Change,
        description: &str,
    ) -> Result<Option<usize>> {
        let timeline = self.versions[self.current].timeline;
        let (step, node_count) = self.timelines[timeline].commit(change, self.versions.len())?;
        self.push_version(timeline, step, description);
        Ok(node_count)
    }

    fn push_version(&mut self, timeline: usize, step: usize, description: &str) {
        let parent = (!self.versions.is_empty()).then_some(self.current);
        let is_stored = AtomicBool::new(step == 0);
        self.current = self.versions.len();
        self.versions.push(VersionEntry {
            parent,
            description: description.into(),
            timeline,
            step,
            is_stored,
        });
    }

    fn get_entry(&self, version: usize) -> Result<&VersionEntry> {
        self.versions.get(version).ok_or_else(|| self.build_version_error(&version.to_string()))
    }

    fn build_version_error(&self, text: &str) -> Error {
        Error::UnknownVersion { text: text.into(), latest: self.versions.len() - 1 }
    }

    /// The number of versions on all branches. They are numbered from 0. O(1).
    pub fn version_count(&self) -> usize {
        self.versions.len()
    }

    /// Finds a version by tag or number. O(log tags).
    ///
    /// # Errors
    /// [`UnknownVersion`](Error::UnknownVersion).
    pub fn find_version(&self, text: &str) -> Result<usize> {
        let version = self.tags.get(text).copied().or_else(|| text.parse().ok());
        version
            .filter(|&version| version < self.versions.len())
            .ok_or_else(|| self.build_version_error(text))
    }

    /// The description that `version` was made with. O(1).
    ///
    /// # Errors
    /// [`UnknownVersion`](Error::UnknownVersion).
    pub fn description(&self, version: usize) -> Result<&str> {
        Ok(&self.get_entry(version)?.description)
    }

    /// Returns a snapshot of `version`, which later edits do not change. O(1) for one of the last
    /// few that were asked for. Otherwise O(√n), after the edits between it and the previous one.
    ///
    /// # Errors
    /// [`UnknownVersion`](Error::UnknownVersion).
    pub fn at(&self, version: usize) -> Result<Arc<View>> {
        let entry = self.get_entry(version)?;
        self.timelines[entry.timeline].get_snapshot(entry.step)
    }

    /// Makes `version` the current one. An edit from there starts a branch. It costs what the
    /// edits between the two cost, or O(√n) for a version that was left recently.
    ///
    /// # Errors
    /// [`UnknownVersion`](Error::UnknownVersion).
    pub fn checkout(&mut self, version: usize) -> Result<()> {
        let &VersionEntry { timeline, step, .. } = self.get_entry(version)?;
        self.timelines[timeline].seek(step)?;
        self.current = version;
        Ok(())
    }

    /// Goes to the version that the current one was made from, at the cost of that edit.
    ///
    /// # Errors
    /// [`NothingToUndo`](Error::NothingToUndo) at version 0.
    pub fn undo(&mut self) -> Result<()> {
        self.checkout(self.versions[self.current].parent.ok_or(Error::NothingToUndo)?)
    }

    /// Names the current version. A tag that exists moves here. O(log tags).
    ///
    /// # Errors
    /// [`InvalidTag`](Error::InvalidTag) if `name` is empty or a number.
    pub fn tag(&mut self, name: &str) -> Result<()> {
        if name.is_empty() || name.parse::<usize>().is_ok() {
            return Err(Error::InvalidTag);
        }
        self.tags.insert(name.into(), self.current);
        Ok(())
    }

    /// The tags in order, each with its version. O(1) each.
    pub fn tags(&self) -> impl Iterator<Item = (&str, usize)> {
        self.tags.iter().map(|(name, &version)| (name.as_str(), version))
    }

    /// Makes a column the weight, at every version. It makes no version, and snapshots that were
    /// taken keep their weights. O(n + edits).
    ///
    /// # Errors
    /// The column is unknown, holds text, or can be read in two ways.
    pub fn use_column(&mut self, column: &str) -> Result<()> {
        let column = self.find_column(column)?;
        self.get_numbers(column)?;
        let header = self.source.header(column);
        self.choose_header(Some(header.into()))
    }

    pub(super) fn choose_header(&mut self, header: Option<Arc<str>>) -> Result<()> {
        if header != self.chosen_header {
            for timeline in &mut self.timelines {
                timeline.reset(header.clone());
            }
            self.chosen_header = header;
        }
        self.checkout(self.current)
    }

    /// Whether an edit on any branch is neither saved nor exported. O(versions).
    #[doc(hidden)]
    pub fn has_unstored_edits(&self) -> bool {
        self.versions.iter().any(|entry| !entry.is_stored.load(Ordering::Relaxed))
    }

    /// Records that a file holds the current version, and so the edits that led to it.
    pub(super) fn mark_current_stored(&self) {
        let mut entry = &self.versions[self.current];
        while !entry.is_stored.swap(true, Ordering::Relaxed) {
            entry = &self.versions[entry.parent.unwrap_or(0)];
        }
    }

    /// The versions as the columns `version`, `parent`, `edit`, `tags` and `current`. O(versions).
    pub fn log(&self) -> Report<'_> {
        let mut tags = vec![Vec::new(); self.versions.len()];
        for (name, version) in self.tags() {
            tags[version].push(name);
        }
        let versions = &self.versions;
        let current = self.current;
        let columns = vec![
            Column::new("version", ValueKind::Count, |row| Some(row).into()),
            Column::new("parent", ValueKind::Count, |row| versions[row].parent.into()),
            Column::new("edit", ValueKind::Text, |row| {
                Value::Text((*versions[row].description).into())
            }),
            Column::new("tags", ValueKind::Text, move |row| {
                Value::Text(tags[row].join(", ").into())
            }),
            Column::new("current", ValueKind::Flag, move |row| Value::Flag(row == current)),
        ];
        Report::new(columns, versions.len())
    }
}
