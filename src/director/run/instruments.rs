//! Reading a run's instruments, and sampling it for events, when that is due.

use super::Run;

/// How many measurements are made for each second on screen.
const READINGS_PER_SECOND: f64 = 8.0;
/// How many samples a story takes in a turn of the scene.
const STORY_SAMPLES_PER_TURN: f64 = 50.0;
/// A series that moves on by more than so many seconds on screen has jumped.
const LONGEST_FRAME: f64 = 0.6;

pub(super) fn sample_story(run: &mut Run) {
    let (time, model) = (run.time(), &run.sides.models[0]);
    let Some((story, stars)) = run.story.as_mut().zip(model.stars()) else { return };
    if story.is_due(time, model.describe().period / STORY_SAMPLES_PER_TURN) {
        stars.story_sample().into_iter().for_each(|sample| story.add(time, sample));
    }
}

/// Reads the open instruments if that is due, as it is at once when the bodies have `changed`.
pub(super) fn measure(run: &mut Run, changed: bool) {
    let (now, speed) = (run.time(), run.speed());
    // A jump through a series breaks the plots at the last snapshot that it passed over.
    let skipped = |since: f64| {
        let series = run.source.series().filter(|_| now - since > LONGEST_FRAME * speed)?;
        series.with(|all| all.iter().map(|snapshot| snapshot.time).rfind(|&time| since < time && time < now))
    };
    run.sides.update_trackers();
    run.sides.measure(if changed { 0.0 } else { speed / READINGS_PER_SECOND }, skipped);
}
