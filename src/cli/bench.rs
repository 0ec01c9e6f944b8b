//! `masscloud bench`.

use super::Console;
use super::report::Report;
use crate::base::error::Result;
use crate::base::text;
use crate::bench::{self, BENCHMARKS};
use crate::physics;

pub(super) fn help() -> String {
    format!("One of {} [default: all]", BENCHMARKS.map(|benchmark| benchmark.name).join(", "))
}

pub(super) fn run(name: Option<&str>, adapter: Option<&str>, console: &Console) -> Result<()> {
    let names = BENCHMARKS.map(|benchmark| benchmark.name);
    if let Some(name) = name.filter(|name| !names.contains(name)) {
        return Err(text::unknown("benchmark", name, &names));
    }
    let mut report = Report::default()
        .with("threads", rayon::current_num_threads())
        .with("vector_instructions", physics::vector_instructions());
    for benchmark in BENCHMARKS.iter().filter(|benchmark| name.is_none_or(|name| name == benchmark.name)) {
        console.note(benchmark.summary);
        let figures: bench::Figures = (benchmark.run)(adapter)?;
        report = figures.into_iter().fold(report, |report, (name, value)| report.with(&name, value));
    }
    report.print(console)
}
