//! The command line: one module for each subcommand.

mod arguments;
mod explain;
mod generate;
mod problem_argument;
mod query;
mod solve;
mod stress;
mod validate;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};

use crate::output::{WRITE_FAILED, is_broken_pipe, print_error_line};

/// Queries on rooted trees while they change, at any version of their history
#[derive(Parser)]
// With `defer`, only the arguments of the subcommand that runs are constructed.
#[command(defer = true)]
#[command(name = "rootward", version, after_help = "Example:\n  rootward solve lamps input.txt")]
enum Command {
    /// Print the answers to a problem's input
    Solve(solve::Solve),
    /// Query and edit a hierarchy from a table, a workbook, JSON, Parquet, a directory or a disk listing
    Query(Box<query::Query>),
    /// Write a random input for a problem
    Generate(generate::Generate),
    /// Check an input as a judge would: exact layout, and the published limits
    Validate(validate::Validate),
    /// Find the smallest input on which your program fails
    Stress(stress::Stress),
    /// Go through an input event by event, with the tree drawn
    Explain(explain::Explain),
    /// Print a script that completes rootward's arguments in a shell
    #[command(after_help = "Example:\n  source <(rootward completions bash)")]
    Completions {
        /// The shell that will run the script
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    rootward_hierarchy::silence_codec_panics();
    #[cfg(target_os = "linux")]
    crate::thread::QUERY_PLACEMENT.install();
    let result = match Command::parse() {
        Command::Solve(command) => command.run(),
        Command::Query(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Validate(command) => command.run(),
        Command::Stress(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Completions { shell } => print_completions(shell),
    };
    result.unwrap_or_else(|error| {
        if is_broken_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        print_error_line!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn print_completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "rootward", &mut script);
    io::stdout().write_all(&script).context(WRITE_FAILED)?;
    Ok(ExitCode::SUCCESS)
}
