//! One run of statements on a hierarchy.

use std::io::Write;

use anyhow::{Result, ensure};
use rootward_hierarchy::text::{format_count, quote_text, truncate_text};
use rootward_hierarchy::{AttachOptions, Hierarchy};

use super::edits::{build_edit, parse_file_options, parse_update_options};
use super::queries::{QueryRunner, select_stdout_format};
use super::render::printer::Printer;
use super::render::table::{TableKind, print_table};
use super::syntax::grammar::{Action, Query};
use super::syntax::help::{format_overview, format_statement_help};
use super::syntax::parser::{Statement, expand_path, parse_statement, resolve_name};
use crate::limits::MAX_LINE_BYTES;
use crate::output::{is_broken_pipe, print_error_line};
use crate::progress::run_with_progress;
use crate::source;

/// Whether more statements should run.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Continue,
    Quit,
}

pub struct Session<W: Write> {
    pub hierarchy: Hierarchy,
    pub printer: Printer<W>,
}

impl<W: Write + Send> Session<W> {
    /// Runs one line. One that fails changes nothing.
    pub fn run_line(&mut self, line: &str) -> Result<Flow> {
        ensure!(
            line.len() <= MAX_LINE_BYTES,
            "the line is over the limit of {MAX_LINE_BYTES} bytes"
        );
        let Some(statement) = parse_statement(line)? else { return Ok(Flow::Continue) };
        match self.run_statement(&statement, line.trim()) {
            // An export to a pipe whose reader has left does not stop the later statements.
            Err(error) if is_broken_pipe(&error) => {}
            result => result?,
        }
        Ok(if statement.spec.action == Action::Quit { Flow::Quit } else { Flow::Continue })
    }

    fn run_statement(&mut self, statement: &Statement<'_>, line: &str) -> Result<()> {
        let Self { hierarchy, printer } = self;
        match statement.spec.action {
            Action::Query(query) => self.run_query(query, statement),
            Action::Edit(kind) => {
                let edit = build_edit(kind, statement, hierarchy)?;
                let previous = hierarchy.version();
                let changed_count = hierarchy.apply(&edit, line)?;
                self.print_new_version(previous, changed_count)
            }
            Action::Update => {
                let path = expand_path(statement.get_required(0));
                let previous = hierarchy.version();
                let options = parse_update_options(statement)?;
                printer.flush()?;
                let result = run_with_progress(&path, |_| hierarchy.update(&path, &options, line));
                let (changed_count, warnings) =
                    result.map_err(|error| source::add_file_name(error, &path))?;
                for warning in warnings {
                    print_error_line!("note: {}: {warning}", source::format_name(&path));
                }
                self.print_new_version(previous, Some(changed_count))
            }
            Action::Load => {
                let path = expand_path(statement.get_required(0));
                let previous = hierarchy.version();
                printer.flush()?;
                let result = run_with_progress(&path, |report_progress| {
                    hierarchy.load_with_progress(&path, line, report_progress)
                });
                for warning in result.map_err(|error| source::add_file_name(error, &path))? {
                    print_error_line!("note: {}: {warning}", source::format_name(&path));
                }
                self.print_new_version(previous, None)
            }
            Action::Attach => self.attach(statement),
            Action::Use => {
                hierarchy.use_column(statement.get_required(0))?;
                for warning in hierarchy.weight_warnings() {
                    print_error_line!("note: {warning}");
                }
                printer.print_status(|| {
                    format!("The weight is now {}.", quote_text(statement.get_required(0)))
                })
            }
            Action::Tag => {
                let name = statement.get_required(0);
                hierarchy.tag(name)?;
                printer.print_status(|| {
                    format!("Version {} is now also {}.", hierarchy.version(), quote_text(name))
                })
            }
            Action::Checkout => {
                hierarchy.checkout(hierarchy.find_version(statement.get_required(0))?)?;
                self.print_version("Now at", "")
            }
            Action::Undo => {
                hierarchy.undo()?;
                self.print_version("Now at", "")
            }
            Action::Log => {
                print_table(printer, &hierarchy.log(), TableKind::Log, statement.has_flag("--all"))
            }
            Action::Export => self.export(statement.get_required(0)),
            Action::Save => {
                let path = statement.get_argument(0).map(expand_path);
                let path = match statement.has_flag("--force") {
                    true => hierarchy.force_save(path.as_deref())?,
                    false => hierarchy.save(path.as_deref())?,
                };
                let versions = format_count(hierarchy.version_count(), "version");
                printer
                    .print_status(|| format!("Saved {versions} to {}.", source::format_name(&path)))
            }
            Action::Help => {
                let spec = statement.get_argument(0).map(resolve_name).transpose()?;
                let text = spec.map_or_else(format_overview, format_statement_help);
                printer.write(|output| output.write_all(text.as_bytes()))
            }
            Action::At | Action::Quit => Ok(()),
        }
    }

    fn run_query(&mut self, query: Query, statement: &Statement<'_>) -> Result<()> {
        let Self { hierarchy, printer } = self;
        if printer.is_closed() && query != Query::Plot && !statement.has_flag("--output") {
            return Ok(());
        }
        let get_snapshot = |text: &str| hierarchy.at(hierarchy.find_version(text)?);
        let snapshot = statement.at_version.as_deref().map(get_snapshot).transpose()?;
        let view = snapshot.as_deref().unwrap_or(hierarchy);
        QueryRunner { hierarchy, view, statement, printer }.run(query)
    }

    fn attach(&mut self, statement: &Statement<'_>) -> Result<()> {
        let Self { hierarchy, printer } = self;
        let path = expand_path(statement.get_required(0));
        let name = source::format_name(&path);
        let options = AttachOptions {
            on: statement.get_option("--on").unwrap_or_default().into(),
            skip_unmatched: statement.has_flag("--skip-unmatched"),
            file: parse_file_options(statement)?,
        };
        printer.flush()?;
        let result = run_with_progress(&path, |_| hierarchy.attach(&path, &options));
        for warning in result.map_err(|error| source::add_file_name(error, &path))? {
            print_error_line!("note: {name}: {warning}");
        }
        printer.print_status(|| {
            format!("Attached {name}; `use COL` makes one of its columns the weight.")
        })
    }

    fn export(&mut self, output: &str) -> Result<()> {
        let Self { hierarchy, printer } = self;
        let path = expand_path(output);
        let warnings = if source::is_stdin(&path) {
            let export = hierarchy.prepare_export(select_stdout_format())?;
            printer.write(|output| export.write(output))?;
            export.warnings()
        } else {
            printer.flush()?;
            let warnings = hierarchy.export(&path)?;
            let nodes = format_count(hierarchy.node_count(), "node");
            printer.print_status(|| format!("Wrote {nodes} to {}.", source::format_name(&path)))?;
            warnings
        };
        for warning in warnings {
            print_error_line!("note: {warning}");
        }
        Ok(())
    }

    fn print_new_version(&mut self, previous: usize, changed_count: Option<usize>) -> Result<()> {
        if !self.printer.is_terminal() {
            return Ok(());
        }
        let hierarchy = &self.hierarchy;
        let changed_count =
            changed_count.map_or_else(|| hierarchy.count_changes(&*hierarchy.at(previous)?), Ok)?;
        self.print_version("Made", &format!(" ({} changed)", format_count(changed_count, "node")))
    }

    fn print_version(&mut self, verb: &str, suffix: &str) -> Result<()> {
        let version = self.hierarchy.version();
        let description = self.hierarchy.description(version)?;
        self.printer.print_status(|| {
            format!("{verb} version {version}: {}{suffix}", truncate_text(description, 100))
        })
    }
}
