//! Scene files that recreate a run: from its start, or up to the present moment.

use super::scene_file::{self, Entry, Provenance, SceneFile};
use super::{Director, Run, SPEED, Source, device};
use crate::base::params::{COMPARE, Effect, Settings, Value};
use crate::view::camera::Camera;
use crate::view::look::ROLL;
use crate::view::storyboard::Storyboard;

/// A scene file for this source with these settings, and no cues.
fn of_source(source: &Source, settings: &Settings) -> SceneFile {
    let SceneFile { source, checksum, changes, .. } = &source.file;
    let (source, checksum, changes) = (source.clone(), checksum.clone(), changes.clone());
    SceneFile { source, checksum, changes, set: scene_file::assignments_of(settings), ..SceneFile::default() }
}

/// Returns the take that `run` was opened from, or else a new one that starts at simulation `time` and lasts
/// `seconds`.
pub(crate) fn of_span(run: &Run, time: f64, seconds: f64) -> SceneFile {
    let (source, mut settings) = (run.source(), run.source().settings.clone());

    settings.set(ROLL.spec.key, run.asked().value(ROLL.spec.key).cloned().unwrap_or(Value::Auto));
    // Changes that are still to come may make `auto` choose again.
    if source.schedule.is_empty() && !source.script.is_take() {
        device::settle(&mut settings, run.history().opened_on_gpu);
    }
    let set = scene_file::assignments_of(&settings);
    let mut file = SceneFile { made: Some(Provenance::here()), set, ..source.file.clone() };
    if file.cues.is_empty() {
        file.cues.push(Entry { time: Some(time), ..Entry::default() });
        file.cues.push(Entry { at: seconds, end: true, ..Entry::default() });
    }
    file
}

/// A scene file that starts afresh with the present settings.
pub(crate) fn from_start(director: &Director, camera: &Camera, storyboard: &Storyboard) -> SceneFile {
    let mut settings = director.run.chosen();
    camera.write(&mut settings);
    if !director.run.is_forked() {
        settings.set(COMPARE.spec.key, Value::Text(String::new()));
    }
    let mut file = of_source(director.run.source(), &settings).with_storyboard(storyboard);
    file.changes.extend(super::run::restart::way_to_fork(&director.run).iter().map(Entry::of_command));
    file.changes.extend(
        director
            .run
            .history()
            .throws(director.run.time())
            .iter()
            .map(|(at, own)| Entry { at: *at, ..Entry::of_command(own) }),
    );
    file
}

/// The settings that the run started with, and the view as it is now.
fn opening(run: &Run) -> Settings {
    let mut opening = run.history().opening.clone();
    if opening.get(&SPEED).is_none() {
        opening.set(SPEED.spec.key, Value::Number(run.auto_speed()));
    }
    device::settle(&mut opening, run.history().opened_on_gpu);
    opening
}

/// A scene file that plays the whole run from its start, with each of the viewer's changes at its simulation time.
pub(crate) fn whole_run(run: &Run, camera: &Camera, storyboard: &Storyboard) -> SceneFile {
    let mut settings = opening(run);
    camera.write(&mut settings);
    let mut file = of_source(run.source(), &settings).with_storyboard(storyboard);
    file.changes
        .extend(run.history().changes().map(|(at, command)| Entry { at, ..Entry::of_command(&command) }));
    file
}

/// The [`to_present`] take, with the viewer's camera and keyframes.
pub(crate) fn bookmark(director: &Director, camera: &Camera, storyboard: &Storyboard) -> SceneFile {
    to_present(director).seen_by(camera).with_storyboard(storyboard)
}

/// A take of no length that leads to this moment: all that the viewer has done, as cues at 0.
pub(crate) fn to_present(director: &Director) -> SceneFile {
    let run = &director.run;
    let mut file = SceneFile { made: Some(Provenance::here()), ..of_source(run.source(), &opening(run)) };
    file.cues.extend(
        run.history()
            .changes()
            .map(|(time, change)| Entry { time: Some(time), ..Entry::of_command(&change) }),
    );
    let mut last = Entry { time: Some(director.shown_time), ..Entry::default() };
    if run.has_future() {
        (last.time, last.rewind) = (Some(*run.span().end()), Some(director.shown_time));
    }
    file.cues.push(last);

    // The scene file's own changes to the view may have been overruled since.
    let scheduled = |key: &str| run.history().schedules(key);
    let view = run.asked().iter().filter(|(spec, _)| spec.effect == Effect::View && scheduled(spec.key));
    let set: Vec<(String, String)> =
        view.map(|(spec, value)| (spec.key.to_owned(), value.to_string())).collect();
    if !set.is_empty() {
        file.cues.push(Entry { time: Some(director.shown_time), set, ..Entry::default() });
    }
    file
}
