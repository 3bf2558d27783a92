//! The statements that cover a whole hierarchy, as whole processes, beside a plain load.

use std::fs;
use std::path::Path;

use anyhow::Result;
use oorandom::Rand32;
use rootward_contest::Shape;

use crate::peers::NODE_COUNT;
use crate::process::{Run, build_rootward, time_process};
use crate::query::format_table;
use crate::timing::{Targets, format_duration, print_header, print_row};
use crate::trees::{Sample, sample_weight};

const ROUND_COUNT: usize = 3;
/// A linear statement may take this many plain loads.
const MAX_LOADS: f64 = 5.0;

struct Workload {
    input: &'static str,
    /// Statements that run first, and whose time is subtracted.
    setup: &'static str,
    /// `@` stands for the directory of the files.
    statement: &'static str,
    has_target: bool,
}

const fn on_table(setup: &'static str, statement: &'static str, has_target: bool) -> Workload {
    Workload { input: "old.csv", setup, statement, has_target }
}

const WORKLOADS: [Workload; 11] = [
    on_table("", "rollup", true),
    on_table("", "rollup -c median() -n 1", false),
    on_table("", "load @new.csv", true),
    on_table("load @new.csv", "diff 0", true),
    on_table("load @new.csv", "diff 0 -n 20", true),
    on_table("", "export @out.csv", true),
    on_table("", "plot @out.svg", false),
    on_table("", "find 99999", false),
    on_table("cut 1", "use weight", false),
    on_table("", "save --force @saved.rootward", true),
    Workload { input: "saved.rootward", setup: "", statement: "count", has_target: true },
];

pub fn run(seed: u64, targets: &mut Targets) -> Result<()> {
    let program = build_rootward()?;
    let random = &mut Rand32::new(seed);
    let format_name = |workload: &Workload| match workload.input {
        "old.csv" => format!("`{}`", workload.statement.replace('@', "")),
        _ => "Opening a saved history".into(),
    };
    let names = ["A plain load".into()].into_iter().chain(WORKLOADS.iter().map(format_name));
    let mut rows: Vec<_> = names.map(|name| vec![name]).collect();
    for shape in [Shape::Random, Shape::Path, Shape::Star] {
        let directory = tempfile::tempdir()?;
        let mut sample = Sample::new(shape, NODE_COUNT, random);
        fs::write(directory.path().join("old.csv"), format_table(&sample)?)?;
        sample.weights.fill_with(|| sample_weight(random));
        fs::write(directory.path().join("new.csv"), format_table(&sample)?)?;
        let time = |input, script: &str| time_script(&program, directory.path(), input, script);
        let load_seconds = time("old.csv", "count")?;
        rows[0].push(format_duration(load_seconds));
        for (workload, cells) in WORKLOADS.iter().zip(&mut rows[1..]) {
            let mut seconds =
                time(workload.input, &format!("{}\n{}", workload.setup, workload.statement))?;
            if workload.input == "old.csv" {
                seconds -= if workload.setup.is_empty() {
                    load_seconds
                } else {
                    time(workload.input, workload.setup)?
                };
            }
            let text = format!(
                "{} ({:.1})",
                format_duration(seconds.max(0.0)),
                seconds.max(0.0) / load_seconds
            );
            cells.push(if workload.has_target {
                targets.check(text, seconds <= MAX_LOADS * load_seconds)
            } else {
                text
            });
        }
    }
    print_header(
        "At a million rows; in brackets, as a multiple of a plain load",
        &["Statement", "Random", "A path", "A star"],
    );
    for cells in &rows {
        print_row(cells);
    }
    Ok(())
}

/// Returns the seconds of the fastest run.
fn time_script(program: &Path, directory: &Path, input: &str, script: &str) -> Result<f64> {
    let script_path = directory.join("script");
    fs::write(&script_path, script.replace('@', &format!("{}/", directory.display())))?;
    let arguments = format!("query {}", directory.join(input).display());
    let mut fastest = Run::SLOWEST;
    for _ in 0..ROUND_COUNT {
        fastest.keep_faster(time_process(
            program,
            &arguments,
            Some(&script_path),
            Path::new("/dev/null"),
        )?);
    }
    Ok(fastest.seconds)
}
