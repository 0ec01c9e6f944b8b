//! `masscloud info`.

use super::Console;
use super::report::Report;
use crate::bodies::Summary;
use crate::director::{Request, Run, Source};
use crate::error::Result;
use crate::models::Purpose;

pub(super) fn run(request: Request, console: &Console) -> Result<()> {
    let run = Run::start(Source::open(request)?, Purpose::Numbers)?;
    let source = run.source();
    console.warn_about(source);
    // A whole file is described in its own precision, not the model's.
    let summary = match source.data().filter(|data| data.bodies.len() == run.model().count()) {
        Some(data) => Summary::of(data.bodies.iter()),
        None => Summary::of(run.model().bodies()),
    };
    Report::default()
        .with("format", source.data().map_or("generated scene", |data| data.format))
        .with_bodies(&summary, run.time())
        .with("assumed", source.assumed())
        .with_settings(&run.in_force())
        .print(console)
}
