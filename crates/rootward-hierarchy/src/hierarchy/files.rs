//! Reading and writing files.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use super::inputs::{Inputs, identify_file};
use super::versions::Hierarchy;
use crate::analysis::ExportWarning;
use crate::dataset::Table;
use crate::diagnostics::{ImportError, Warning};
use crate::error::{Error, Result};
use crate::import::{
    Imported, ReadOptions, import_directory, import_file, import_reader, import_table, read_table,
};
use crate::output_file::OutputFile;
use crate::report::{Format, Report};
use crate::store::{is_archive_path, starts_archive};
use crate::view::Source;

impl Hierarchy {
    /// Reads a table, JSON, a workbook, a disk listing or a directory, or opens a saved history if `path` ends
    /// in `.rootward`. The warnings say how the file was read and what was skipped. O(file size).
    ///
    /// # Errors
    /// [`Import`](Error::Import), with the line and the options that would settle it. For a saved
    /// history those of [`from_archive`](Self::from_archive), or any option that is set.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<(Self, Vec<Warning>)> {
        Self::open_with_progress(path.as_ref(), options, &|_| {})
    }

    /// Like [`open`](Self::open). While a directory is scanned, `report_progress` is called from
    /// several threads, each time with the number of further entries that were read.
    #[doc(hidden)]
    pub fn open_with_progress(
        path: &Path,
        options: &ReadOptions,
        report_progress: &(dyn Fn(usize) + Sync),
    ) -> Result<(Self, Vec<Warning>)> {
        if path.is_dir() {
            let imported = import_directory(path, options, report_progress)?;
            return Ok(Self::from_imported(imported, options, Inputs::new()));
        }
        let mut inputs = Inputs::new();
        inputs.add_file(identify_file(path));
        if !is_archive_path(path) {
            return Ok(Self::from_imported(import_file(path, options)?, options, inputs));
        }
        reject_options(&path.to_string_lossy(), options)?;
        Ok((Self::open_archive(path, inputs)?, Vec::new()))
    }

    /// Like [`open`](Self::open), for the content of a file.
    pub fn read(mut reader: impl Read, options: &ReadOptions) -> Result<(Self, Vec<Warning>)> {
        const SIGNATURE_BYTES: u64 = 64;
        let build_error = |error| Error::Import(ImportError::from(error));
        let mut bytes = Vec::new();
        reader.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut bytes).map_err(build_error)?;
        if !starts_archive(&bytes) {
            let imported = import_reader(bytes.chain(reader), options)?;
            return Ok(Self::from_imported(imported, options, Inputs::new()));
        }
        reject_options("the input", options)?;
        reader.read_to_end(&mut bytes).map_err(build_error)?;
        Ok((Self::from_archive(io::Cursor::new(bytes))?, Vec::new()))
    }

    /// Like [`read`](Self::read) from standard input, whose file no output will then replace.
    #[doc(hidden)]
    pub fn read_stdin(options: &ReadOptions) -> Result<(Self, Vec<Warning>)> {
        let (mut hierarchy, warnings) = Self::read(io::stdin().lock(), options)?;
        hierarchy.inputs.add_file(same_file::Handle::stdin().ok());
        Ok((hierarchy, warnings))
    }

    /// Like [`open`](Self::open), for columns in memory.
    pub fn from_table(table: Table, options: &ReadOptions) -> Result<(Self, Vec<Warning>)> {
        Ok(Self::from_imported(import_table(table, options)?, options, Inputs::new()))
    }

    /// Reads the rows of a file for an update or an attachment. No output will replace the file.
    #[doc(hidden)]
    pub fn read_table(
        &mut self,
        path: &Path,
        options: &ReadOptions,
    ) -> Result<(Table, Vec<Warning>)> {
        let mut names = options.to_settings().into_iter().map(|setting| setting.0);
        if let Some(name) = names.find(|name| !ReadOptions::TABLE_NAMES.contains(&name.as_str())) {
            return Err(Error::invalid_argument(
                &name,
                "applies only to the file of the hierarchy",
            ));
        }
        options.validate()?;
        let options = ReadOptions { decimal: self.options.decimal, ..options.clone() };
        let table_and_warnings = read_table(path, &options)?;
        self.inputs.add_file(identify_file(path));
        Ok(table_and_warnings)
    }

    fn from_imported(
        imported: Imported,
        options: &ReadOptions,
        inputs: Inputs,
    ) -> (Self, Vec<Warning>) {
        (Self::new(Source::new(imported.dataset), options.clone(), inputs), imported.warnings)
    }

    /// Writes the current version as [`prepare_export`](crate::View::prepare_export) describes, in
    /// the format that the extension of `path` selects. O(output).
    ///
    /// # Errors
    /// [`OutputIsInput`](Error::OutputIsInput), [`Write`](Error::Write), or [`UnknownFormat`](Error::UnknownFormat).
    pub fn export(&self, path: impl AsRef<Path>) -> Result<Vec<ExportWarning>> {
        let path = path.as_ref();
        let format = Format::from_path(path)?;
        let file = self.create_output(path)?;
        let export = self.prepare_export(adapt_format(format, &file))?;
        let is_durable = file.is_durable();
        file.write(|output| export.write(output))?;
        if is_durable {
            self.mark_current_stored();
        }
        Ok(export.warnings())
    }

    /// Writes `report` in the format that the extension of `path` selects. O(output).
    ///
    /// # Errors
    /// [`OutputIsInput`](Error::OutputIsInput), [`Write`](Error::Write), or [`UnknownFormat`](Error::UnknownFormat).
    pub fn write_report(&self, report: &Report<'_>, path: impl AsRef<Path>) -> Result<()> {
        let format = Format::from_path(path.as_ref())?;
        let file = self.create_output(path.as_ref())?;
        let format = adapt_format(format, &file);
        file.write(|output| report.write(format, output))
    }

    /// Writes a file whole or not at all, as [`OutputFile`] does.
    ///
    /// # Errors
    /// [`OutputIsInput`](Error::OutputIsInput), or [`Write`](Error::Write).
    #[doc(hidden)]
    pub fn write_file(
        &self,
        path: impl AsRef<Path>,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<()> {
        self.create_output(path.as_ref())?.write(write)
    }

    fn create_output(&self, path: &Path) -> Result<OutputFile> {
        if self.inputs.contains(path) {
            return Err(Error::OutputIsInput { path: path.into() });
        }
        OutputFile::create(path)
    }
}

fn adapt_format(format: Format, file: &OutputFile) -> Format {
    if file.as_file().is_terminal() { Format::TerminalCsv } else { format }
}

fn reject_options(archive_name: &str, options: &ReadOptions) -> Result<()> {
    if *options != ReadOptions::default() {
        let reason =
            "is a saved history, which takes no reading options; `use COL` chooses the weight";
        return Err(Error::invalid_argument(archive_name, reason));
    }
    Ok(())
}
