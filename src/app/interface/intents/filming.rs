//! Carrying out what the user wants of the storyboard, the playlist and a recording from the start.

use super::IntentHandler;
use crate::app::dialog::DialogKind;
use crate::app::keyframes::{Edit, Keyframes, Present};
use crate::app::notice::{Notice, Saved, ScriptUse};
use crate::app::playlist::PlaylistEdit;
use crate::app::recorder::Options;
use crate::app::undo::UndoRecord;
use crate::app::worker::{Status, WorkerRequest};
use crate::base::change::Command;
use crate::base::files;
use crate::base::params::Value;
use crate::director::{Container, SPEED, SceneFile, story};
use crate::view::fit;
use crate::view::look::{CLOCK, FIT, REAL_UNITS, ROLL};
use crate::view::storyboard::Storyboard;
use glam::UVec2;

/// In a preview the camera is at most this many seconds ahead of the run.
const MOST_LEAD: f64 = 0.15;
/// A run that has lasted under this many seconds on screen is too brief to set the length of its video.
const BRIEF_RUN_SECONDS: f64 = 3.0;
const USUAL_VIDEO_SECONDS: f64 = 10.0;

fn set(handler: &mut IntentHandler<'_>, key: &'static str, value: Value) {
    if handler.frame_inputs.status.asked.value(key).is_some_and(|old| *old != value) {
        handler.send(Command::set(key, value));
    }
}

fn chosen_seconds(handler: &IntentHandler<'_>) -> Option<f64> {
    Options::of(&handler.interface.preferences).seconds
}

pub(super) fn edit_storyboard(handler: &mut IntentHandler<'_>, edit: Edit) {
    let (frame, status, before) =
        (handler.frame_inputs.frame, handler.frame_inputs.status, handler.interface.storyboard().clone());
    let has_tails = frame.nuclei.len() > 1 && status.settings.find(&FIT).is_some() && !status.is_forked;
    let radius = Some(frame.radius / frame.home_radius).filter(|radius| radius.is_normal()).unwrap_or(1.0);
    let present = Present {
        camera: handler.rig.goal(),
        time: status.time,
        radius: (!has_tails).then_some(radius),
        seconds: chosen_seconds(handler),
    };
    let keyframes = &mut handler.interface.keyframes;
    keyframes.edit(edit, present).into_iter().for_each(|camera| handler.rig.aim(camera));
    let time = match edit {
        Edit::Scrub(seconds) => keyframes.time_at(seconds),
        Edit::Select(_) | Edit::Time(Some(_)) => keyframes.time_at(keyframes.seconds),
        _ => None,
    };
    handler.reply.requests.extend(time.map(WorkerRequest::Seek));
    handler.interface.shown.timeline |= edit != Edit::FlyOrStop || !keyframes.can_fly();
    if keyframes.storyboard != before {
        handler.interface.undo.remember(UndoRecord::Storyboard(before));
    }
    if has_tails && matches!(edit, Edit::FlyThrough | Edit::Turntable) {
        set(handler, FIT.spec.key, Value::Choice("always"));
    }
}

pub(super) fn tell_the_story(handler: &mut IntentHandler<'_>) {
    let (status, seconds) =
        (handler.frame_inputs.status, chosen_seconds(handler).unwrap_or(story::USUAL_SECONDS));
    if run_seconds(status) < 1.0 {
        handler.interface.hud.problem =
            Some("Nothing has happened yet. Let it play, and the timeline marks each event.".to_owned());
        return;
    }
    let size = Options::of(&handler.interface.preferences).size;
    handler.reply.requests.push(WorkerRequest::Story(handler.rig.goal(), seconds, size));
    for (key, value) in [
        (FIT.spec.key, Value::Choice("always")),
        (CLOCK.spec.key, Value::Flag(true)),
        (REAL_UNITS.spec.key, Value::Flag(true)),
    ] {
        set(handler, key, value);
    }
}

/// The seconds that the run so far takes at its speed.
fn run_seconds(status: &Status) -> f64 {
    (status.known_end - status.span.start()) / status.settings.get(&SPEED).unwrap_or(1.0)
}

/// Asks the worker for the whole run as a scene file. It lasts as long as the flight, or else as the Length says, or else
/// as the run so far.
fn request_script(handler: &mut IntentHandler<'_>, wanted_for: fn(f64) -> ScriptUse) {
    let keyframes = &handler.interface.keyframes;
    let storyboard =
        Storyboard { flight: keyframes.route().cloned(), titles: keyframes.storyboard.titles.clone() };
    let so_far = Some(run_seconds(handler.frame_inputs.status).ceil())
        .filter(|&seconds| seconds > BRIEF_RUN_SECONDS)
        .unwrap_or(USUAL_VIDEO_SECONDS);
    let seconds = if storyboard.flight.is_some() {
        storyboard.seconds()
    } else {
        chosen_seconds(handler).unwrap_or(so_far.max(storyboard.seconds()))
    };
    handler.reply.requests.push(WorkerRequest::Script(
        wanted_for(seconds),
        handler.rig.goal(),
        storyboard.into(),
    ));
}

pub(super) fn record_from_start(handler: &mut IntentHandler<'_>) {
    if prepare_to_record(handler) {
        request_script(handler, ScriptUse::Film);
    }
}

/// Pauses the window's own run, which would take time from the recording. Returns false if one is being made already.
fn prepare_to_record(handler: &mut IntentHandler<'_>) -> bool {
    let is_free = handler.frame_inputs.recording.is_none() && handler.frame_inputs.film.is_none();
    if is_free {
        handler.interface.keyframes.stop_preview();
        handler.interface.hud.saved = None;
        handler.send(Command::Pause(true));
    }
    is_free
}

pub(super) fn edit_playlist(handler: &mut IntentHandler<'_>, edit: &PlaylistEdit) {
    let before = handler.interface.playlist.clone();
    let whole = SceneFile::of_playlist(before.clone());
    match edit {
        PlaylistEdit::Add => request_script(handler, ScriptUse::Clip),
        PlaylistEdit::Open(index) => {
            handler.reply.requests.push(WorkerRequest::Play(Box::new(before.clips[*index].scene.clone())))
        }
        PlaylistEdit::Play => handler.reply.requests.push(WorkerRequest::Play(Box::new(whole))),
        PlaylistEdit::Record => handler.reply.film = prepare_to_record(handler).then_some(whole),
        PlaylistEdit::ChoosePath => {
            handler.interface.hud.dialog.open(handler.context, DialogKind::SavePlaylist, "playlist")
        }
        PlaylistEdit::Save(path) => {
            let written =
                files::write(path, |out| out.write_all(whole.text(Container::SceneFile(path)).as_bytes()));
            handler.interface.notify(written.map_or_else(Notice::from, |()| {
                Notice::Saved(Saved::plain(path.clone(), "The playlist".to_owned()))
            }));
        }
        _ => {
            edit.apply(&mut handler.interface.playlist);
            handler.interface.undo.remember(UndoRecord::Playlist(before));
        }
    }
}

/// Turns the picture to fill a video of a new shape, unless the user or the source has set the roll.
pub(in crate::app::interface) fn turn_for(handler: &mut IntentHandler<'_>, size: Option<[u32; 2]>) {
    let (frame_inputs, (before, has_turned)) = (handler.frame_inputs, handler.interface.camera.turned_for);
    let status = frame_inputs.status;
    let is_reshaped = size.zip(before).map_or(size != before, |(new, old)| {
        u64::from(new[0]) * u64::from(old[1]) != u64::from(new[1]) * u64::from(old[0])
    });
    if !is_reshaped
        || frame_inputs.recording.is_some()
        || frame_inputs.film.is_some()
        || status.playback.is_some()
        || status.loading
    {
        return;
    }
    let is_ours = (has_turned || status.asked.find(&ROLL) == Some(None)) && status.source.data().is_none();
    let narrow = size.filter(|&size| is_ours && fit::is_narrow(UVec2::from(size).as_dvec2()));
    handler.interface.camera.turned_for = (size, narrow.is_some());
    match narrow {
        Some(size) => handler.reply.requests.push(WorkerRequest::Turn(
            size,
            handler.rig.goal(),
            handler.interface.storyboard().clone().into(),
        )),
        None if is_ours => set(handler, ROLL.spec.key, Value::Auto),
        None => {}
    }
}

/// The seconds that a preview moves on by. One that sets the time waits while the run is elsewhere.
pub(in crate::app::interface) fn pace_preview(keyframes: &Keyframes, status: &Status, seconds: f64) -> f64 {
    let end = if status.source.is_simulated() { f64::INFINITY } else { *status.span.end() };
    let time_at = |seconds: f64| {
        keyframes
            .time_at(seconds)
            .filter(|_| keyframes.flying)
            .map(|time| time.clamp(*status.span.start(), end))
    };
    let Some((earliest, latest)) = time_at(keyframes.seconds - MOST_LEAD).zip(time_at(keyframes.seconds))
    else {
        return seconds;
    };
    let slack = 1e-3 * status.settings.get(&SPEED).unwrap_or(0.0);
    if (earliest - slack..=latest + slack).contains(&status.time) { seconds.min(MOST_LEAD) } else { 0.0 }
}
