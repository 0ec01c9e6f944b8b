//! A scene file's script, checked against its source: changes in simulation time, and cues and a camera in video
//! seconds.

use super::{Source, common};
use crate::base::change::Command;
use crate::base::error::{Error, Result};
use crate::base::params::{Effect, Settings, Value};
use crate::director::scene_file::{Assignment, Entry, KeyframeEntry, RESTART, STEP, SceneFile};
use crate::director::{Request, SourceOptions, device, schedule};
use crate::models::keys::{COUNT, OBJECTS};
use crate::scenes;
use crate::view::camera::Camera;
use crate::view::flight::{self, Flight, Keyframe};
use crate::view::look::CAPTION;
use crate::view::storyboard::{MOST_TITLES, Storyboard, TitleOverlay};
use std::path::PathBuf;
use std::sync::Arc;

/// The seconds in which a caption that was scripted by hand comes or goes.
const CAPTION_FADE: f64 = 0.35;
/// The longest script, in video seconds: one week.
pub(super) const MOST_SECONDS: f64 = 604_800.0;

/// One cue of a take.
pub(in crate::director) struct Scripted {
    pub(in crate::director) at: f64,
    pub(in crate::director) time: Option<f64>,
    /// The next video second that has a simulation time, and that time, unless the clock is stopped
    /// or moved before then.
    pub(in crate::director) aim: Option<(f64, f64)>,
    /// A source to go on with, before the commands.
    pub(in crate::director) opens: Option<Arc<Source>>,
    pub(in crate::director) commands: Vec<Command>,
}

#[derive(Default)]
pub(crate) struct Script {
    pub(in crate::director) cues: Vec<Scripted>,
    /// The camera goes straight from each of these to the next.
    track: Vec<(f64, Camera)>,
    storyboard: Storyboard,
    /// Whether the storyboard is only kept for editing, and is not played.
    is_grounded: bool,
    /// The video seconds at which one caption fades into the next.
    fades: Vec<f64>,
    /// The warnings from the sources that the script opens.
    pub(in crate::director) warnings: Vec<String>,
}

/// Makes `--set` hold throughout a take for the count, the device, the look and the camera. For other physics it
/// sets only the initial value, so that the take's cues still act.
pub(in crate::director) fn pin(file: &mut SceneFile, set: &[Assignment], settings: &Settings) {
    let pinned = |key: &str| {
        [COUNT.spec.key, device::KEY].contains(&key)
            || settings.spec(key).is_ok_and(|spec| spec.effect == Effect::View)
    };
    for (key, typed) in set.iter().filter(|(key, _)| pinned(key)) {
        let keyframes = file.keyframes.iter_mut().map(|key| &mut key.camera);
        let cues = file.cues.iter_mut().flat_map(|cue| [&mut cue.set, &mut cue.camera]);
        for (_, value) in keyframes.chain(cues).flatten().filter(|(own, _)| own == key) {
            value.clone_from(typed);
        }
        // Another source may not have the key, a file's count has limits of its own, and a cue names
        // the device wherever there is a choice.
        let suits = |name: &PathBuf| {
            let scene = name.to_str().and_then(scenes::find);
            scene.map_or(common(), |scene| (scene.declare)(common())).position(key).is_some()
                && key != device::KEY
        };
        for cue in file.cues.iter_mut().filter(|cue| cue.open.as_ref().is_some_and(suits)) {
            cue.set.retain(|(own, _)| own != key);
            cue.set.push((key.clone(), typed.clone()));
        }
    }
}

impl Script {
    pub(in crate::director) fn new(file: &SceneFile, opening: &Settings) -> Result<Self> {
        if file.titles.len() > MOST_TITLES {
            return Err(Error::input(format!("it has too many titles; keep to {MOST_TITLES}")));
        }
        let storyboard = Storyboard { flight: flight(file, opening)?, titles: file.titles.clone() };
        let mut script = Self { storyboard, ..Self::default() };
        let mut entries: Vec<&Entry> = file.cues.iter().collect();
        entries.sort_by(|a, b| a.at.total_cmp(&b.at));
        let (mut settings, mut camera) = (opening.clone(), opening.clone());
        for entry in entries {
            let added = script.add(file, entry, &mut settings, &mut camera);
            added.map_err(|error| error.within(format!("the cue at {}", entry.at)))?;
        }
        let mut aim = None;
        for cue in script.cues.iter_mut().rev() {
            let moves_clock = cue.opens.is_some()
                || cue
                    .commands
                    .iter()
                    .any(|command| command.is_of_the_clock() || command.sets(OBJECTS.spec.key));
            aim = cue.time.map(|time| (cue.at, time)).or(aim.filter(|_| !moves_clock));
            cue.aim = aim;
        }
        if script.seconds() > MOST_SECONDS {
            return Err(Error::input(format!("it is too long; keep every at within {MOST_SECONDS} seconds")));
        }
        Ok(script)
    }

    /// `settings` are those of the source that is open by then, and `camera` holds the last camera.
    fn add(
        &mut self,
        file: &SceneFile,
        entry: &Entry,
        settings: &mut Settings,
        camera: &mut Settings,
    ) -> Result<()> {
        let (mut opens, mut set) = (None, &entry.set[..]);
        if let Some(name) = &entry.open {
            let request = Request { name: name.clone(), set: std::mem::take(&mut set).to_vec() };
            let mut source =
                Source::open_with(request, SourceOptions { is_scripted: false, ..SourceOptions::default() })?;
            if device::was_made_with_no_adapter(file)
                && source.settings.value(device::KEY) == Some(&Value::Auto)
            {
                device::settle(&mut source.settings, false);
            }
            let checksums = (entry.checksum.as_ref(), source.file.checksum.as_ref());
            self.warnings.extend(super::changed(source.data_path(), checksums.0, checksums.1));
            settings.clone_from(&source.settings);
            opens = Some(Arc::new(source));
            // A cut, and not a quick move.
            self.track.extend(self.track.last().map(|&(_, camera)| (entry.at, camera)));
        }
        let of_the_clock = |command: Command| match command {
            Command::Action(_, name) if name == STEP => Command::Step,
            Command::Action(_, name) if name == RESTART => Command::Restart,
            command => command,
        };
        let commands = schedule::commands(entry, set, settings)?.into_iter().map(of_the_clock);
        let commands = commands
            .chain(entry.rewind.map(Command::Rewind))
            .chain(entry.pause.map(Command::Pause))
            .collect();
        if !entry.camera.is_empty() {
            camera.assign_all(&entry.camera)?;
            self.track.push((entry.at, Camera::of(camera)));
        }
        if entry.at > 0.0 && entry.time.is_none() && set.iter().any(|(key, _)| key == CAPTION.spec.key) {
            self.fades.push(entry.at);
        }
        self.cues.push(Scripted { at: entry.at, time: entry.time, aim: None, opens, commands });
        Ok(())
    }

    pub(crate) fn is_take(&self) -> bool {
        !self.cues.is_empty()
    }

    pub(crate) fn flight(&self) -> Option<&Flight> {
        self.storyboard.flight.as_ref().filter(|_| !self.is_grounded)
    }

    pub(in crate::director) fn ground_flight(&mut self) {
        self.is_grounded = true;
    }

    /// The script's storyboard, whether it is played or not.
    pub(crate) fn storyboard(&self) -> &Storyboard {
        &self.storyboard
    }

    /// The video seconds until the last cue or keyframe, or the end of the last title.
    pub(crate) fn seconds(&self) -> f64 {
        self.cues.last().map_or(0.0, |cue| cue.at).max(if self.is_grounded {
            0.0
        } else {
            self.storyboard.seconds()
        })
    }

    pub(in crate::director) fn rewinds(&self) -> bool {
        self.cues.iter().flat_map(|cue| &cue.commands).any(|command| matches!(command, Command::Rewind(_)))
    }

    /// The video second at which the script stops controlling the camera.
    pub(in crate::director) fn camera_seconds(&self) -> f64 {
        self.flight().map(Flight::seconds).or(self.track.last().map(|&(at, _)| at)).unwrap_or(0.0)
    }

    pub(in crate::director) fn camera_at(&self, seconds: f64) -> Option<Camera> {
        if let Some(flight) = self.flight() {
            return Some(flight.camera_at(seconds));
        }
        let next = self.track.partition_point(|&(at, _)| at <= seconds);
        let (from_at, from) = *self.track.get(next.saturating_sub(1))?;
        Some(match self.track.get(next).filter(|_| next > 0) {
            Some((to_at, to)) => from.toward(to, (seconds - from_at) / (to_at - from_at)),
            None => from,
        })
    }

    pub(in crate::director) fn title_overlay(&self, seconds: f64) -> TitleOverlay {
        let caption_opacity =
            self.fades.iter().map(|at| (seconds - at).abs() / CAPTION_FADE).fold(1.0, f64::min) as f32;
        TitleOverlay {
            caption_opacity,
            ..TitleOverlay::at(if self.is_grounded { &[] } else { &self.storyboard.titles }, seconds)
        }
    }
}

fn flight(file: &SceneFile, opening: &Settings) -> Result<Option<Flight>> {
    if file.keyframes.len() > flight::MOST_KEYFRAMES {
        return Err(Error::input(format!("it has too many keyframes; keep to {}", flight::MOST_KEYFRAMES)));
    }
    let (mut camera, mut latest, mut keyframes) = (opening.clone(), [0.0; 2], Vec::new());
    for (number, KeyframeEntry { at, time, camera: parts }) in (1..).zip(&file.keyframes) {
        let in_keyframe = |error: Error| error.within(format!("keyframe {number}"));
        camera.assign_all(parts).map_err(in_keyframe)?;
        for ((name, given), latest) in [("time", at), ("simulation time", time)].into_iter().zip(&mut latest)
        {
            if given.is_some_and(|given| given < *latest) {
                return Err(in_keyframe(Error::input(format!(
                    "its {name} must be {latest} or later, as they come in order"
                ))));
            }
            *latest = given.unwrap_or(*latest);
        }
        keyframes.push(Keyframe { at: *at, time: *time, camera: Camera::of(&camera) });
    }
    Ok(Flight::new(keyframes, file.ease.unwrap_or(flight::USUAL_EASE)))
}
