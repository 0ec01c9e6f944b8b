//! `masscloud info`.

use super::Console;
use super::report::Report;
use crate::bodies::Summary;
use crate::director::{Director, Player, Request, Source};
use crate::error::Result;
use crate::models::Purpose;

pub(super) fn run(request: Request, console: &Console) -> Result<()> {
    let source = Source::open(request)?;
    console.warn_about(&source);
    let mut director = Director::new(source, Purpose::Numbers)?;
    // A take is described at its first frame, and so a picture as it shows the scene.
    super::run::follow(&mut Player::new(&mut director)?, &mut director, 0.0, console, |_| Ok(()))?;
    let run = director.run();
    let source = run.source();
    let data = source.data().filter(|_| !source.is_saved_run());
    let format =
        if source.is_saved_run() { "saved run" } else { data.map_or("generated scene", |data| &data.format) };
    // A whole file is described in its own precision, not the model's.
    let summary = match data.filter(|data| data.bodies.len() == run.model().count() && run.steps() == 0) {
        Some(data) => Summary::of(data.bodies.iter()),
        None => Summary::of(run.model().bodies()),
    };
    Report::default()
        .with("format", format)
        .with_bodies(&summary, run.time())
        .with("assumed", source.assumed())
        .with_settings(&run.in_force())
        .print(console)
}
