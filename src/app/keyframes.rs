//! The storyboard that the user is putting together, and previewing it.

use crate::view::camera::Camera;
use crate::view::flight::{self, Flight, Keyframe};
use crate::view::storyboard::{
    MOST_TITLES, Storyboard, Title, TitleOverlay, TitlePlace, USUAL_TITLE_SECONDS,
};

const TURNTABLE_SECONDS: f64 = 12.0;
const FLY_THROUGH_SECONDS: f64 = 20.0;
pub(super) const SECONDS: std::ops::RangeInclusive<f64> = 0.5..=3600.0;
/// A keyframe that is placed within this many seconds of another moves that one.
const ROOM: f64 = 1.0;
/// The least duration and the rate of a turn around the scene.
const CIRCLE_SECONDS: f64 = 4.0;
const CIRCLE_DEGREES_PER_SECOND: f64 = 14.0;
/// The simulation speed during that turn, as a share of the speed before it.
const CIRCLE_PACE: f64 = 0.12;
/// Dragged keyframes stay this share of the flight apart.
const LEAST_GAP: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edit {
    /// The present view, after the selected keyframe or else at the end.
    Add,
    /// The present view and simulation time, among the other times.
    AddMoment,
    AddTitle,
    Turntable,
    FlyThrough,
    Select(usize),
    SelectTitle(usize),
    Move(usize, f64),
    /// The same, where keyframes that are in the way make room.
    Place(usize, f64),
    /// Replaces the keyframes after the selected one with a slow turn around the scene.
    Circle,
    /// The selected keyframe takes the present view, and the present time if it has one.
    Update,
    /// The selected keyframe takes this simulation time, or none.
    Time(Option<f64>),
    Remove,
    Clear,
    /// Forgets the seconds that keyframes were dragged to.
    Even,
    Length(f64),
    Scrub(f64),
    FlyOrStop,
}

/// What an edit may take from the window.
#[derive(Clone, Copy)]
pub(super) struct Present {
    pub(super) camera: Camera,
    pub(super) time: f64,
    /// The scene's radius in home radii, or `None` if it has tails that a flight should keep in view.
    pub(super) radius: Option<f64>,
    /// The length of a ready-made flight, if the user has chosen one.
    pub(super) seconds: Option<f64>,
}

#[derive(Default)]
pub(super) struct Keyframes {
    pub(super) storyboard: Storyboard,
    pub(super) selected: Option<usize>,
    pub(super) selected_title: Option<usize>,
    /// The video second at which the camera was last placed.
    pub(super) seconds: f64,
    pub(super) flying: bool,
    /// Whether the camera follows the flight, which it does until the user moves it or edits the flight.
    is_aboard: bool,
    /// Whether the window shows the video's second, as it does after a click on the track.
    is_scrubbed: bool,
}

impl Keyframes {
    pub(super) fn with(storyboard: Storyboard) -> Self {
        Self { storyboard, ..Self::default() }
    }

    /// The flight, if it moves the camera or the clock at all.
    pub(super) fn route(&self) -> Option<&Flight> {
        self.storyboard
            .flight
            .as_ref()
            .filter(|flight| flight.keyframes().len() > 1 && flight.seconds() > 0.0)
    }

    pub(super) fn can_fly(&self) -> bool {
        self.route().is_some() || !self.storyboard.titles.is_empty()
    }

    /// The simulation time at a video second, if the flight sets it.
    pub(super) fn time_at(&self, seconds: f64) -> Option<f64> {
        self.route()?.time_at(seconds)
    }

    pub(super) fn start_preview(&mut self) {
        (self.flying, self.seconds, self.selected, self.selected_title) = (self.can_fly(), 0.0, None, None);
        self.is_aboard = true;
    }

    pub(super) fn stop_preview(&mut self) {
        (self.flying, self.is_aboard, self.is_scrubbed) = (false, false, false);
    }

    /// The titles that the window shows. One that is selected shows in full.
    pub(super) fn title_overlay(&self) -> TitleOverlay {
        match self.selected_title {
            Some(index) => TitleOverlay {
                titles: vec![(self.storyboard.titles[index].clone(), 1.0)],
                ..TitleOverlay::default()
            },
            None if self.flying || self.is_scrubbed => {
                TitleOverlay::at(&self.storyboard.titles, self.seconds)
            }
            None => TitleOverlay::default(),
        }
    }

    /// The flight that Record would film from its start.
    pub(super) fn to_record(&self) -> Option<&Flight> {
        self.route().filter(|_| self.is_aboard)
    }

    /// Lets seconds pass while it flies, and returns any camera that it then has.
    pub(super) fn fly(&mut self, seconds: f64) -> Option<Camera> {
        let length = Some(self.storyboard.seconds()).filter(|_| self.flying)?;
        self.seconds = length.min(self.seconds + seconds);
        self.flying = self.seconds < length;
        self.route().map(|flight| flight.camera_at(self.seconds))
    }

    /// Edits the storyboard, and returns any view that the camera should go to.
    pub(super) fn edit(&mut self, edit: Edit, present: Present) -> Option<Camera> {
        let (was_flying, Present { camera, radius, seconds, .. }) = (self.flying, present);
        self.stop_preview();
        match edit {
            Edit::Turntable => self.launch(Flight::turntable(camera, seconds.unwrap_or(TURNTABLE_SECONDS))),
            Edit::FlyThrough => {
                let seconds = seconds.unwrap_or(FLY_THROUGH_SECONDS);
                self.launch(radius.map_or_else(
                    || Flight::fly_past(camera, seconds),
                    |radius| Flight::fly_through(camera, radius, seconds),
                ))
            }
            Edit::FlyOrStop if was_flying => {}
            Edit::FlyOrStop => self.start_preview(),
            Edit::Clear => *self = Self::default(),
            Edit::Select(index) => {
                let flight = self.storyboard.flight.as_ref()?;
                let keyframe = flight.keyframes().get(index)?;
                (self.selected, self.selected_title, self.seconds) =
                    (Some(index), None, flight.time_of(index));
                return Some(keyframe.camera);
            }
            Edit::Scrub(seconds) => {
                (self.selected, self.selected_title, self.seconds, self.is_scrubbed) =
                    (None, None, seconds, true);
                return self.route().map(|flight| flight.camera_at(seconds));
            }
            Edit::SelectTitle(index) => (self.selected, self.selected_title) = (None, Some(index)),
            Edit::AddTitle if self.storyboard.titles.len() < MOST_TITLES => self.add_title(),
            Edit::AddTitle => {}
            Edit::Remove if let Some(index) = self.selected_title.take() => {
                drop(self.storyboard.titles.remove(index))
            }
            Edit::Add
            | Edit::AddMoment
            | Edit::Move(..)
            | Edit::Place(..)
            | Edit::Circle
            | Edit::Update
            | Edit::Time(_)
            | Edit::Remove
            | Edit::Even
            | Edit::Length(_) => {
                self.selected_title = None;
                self.reshape(edit, camera.within_limits(), present.time);
            }
        }
        None
    }

    /// A new title starts at the present second, or after the titles that are there, and within the flight.
    fn add_title(&mut self) {
        let latest =
            self.route().map_or(f64::INFINITY, |flight| (flight.seconds() - USUAL_TITLE_SECONDS).max(0.0));
        let titles = &mut self.storyboard.titles;
        let mut start = self.seconds.min(latest);
        while let Some(other) =
            titles.iter().find(|title| (title.start..title.end).contains(&start) && title.end <= latest)
        {
            start = other.end;
        }
        let is_free = |place: &TitlePlace| {
            titles.iter().all(|title| {
                title.place != *place || title.end <= start || title.start >= start + USUAL_TITLE_SECONDS
            })
        };
        let place = [TitlePlace::Bottom, TitlePlace::Top, TitlePlace::Middle]
            .into_iter()
            .find(is_free)
            .unwrap_or_default();
        titles.push(Title { text: "Title".to_owned(), start, end: start + USUAL_TITLE_SECONDS, place });
        (self.selected, self.selected_title) = (None, Some(titles.len() - 1));
    }

    pub(super) fn launch(&mut self, flight: Option<Flight>) {
        self.storyboard.flight = flight;
        self.start_preview();
    }

    fn reshape(&mut self, edit: Edit, camera: Camera, now: f64) {
        let old = self.storyboard.flight.as_ref();
        let mut keys = old.map_or(Vec::new(), |flight| flight.keyframes().to_vec());
        let (mut length, ease) =
            old.map_or((0.0, flight::USUAL_EASE), |flight| (flight.seconds(), flight.ease()));
        let before = old.map_or(Vec::new(), Flight::keyframe_seconds);
        // The last keyframe's time is the length, which is put back below.
        keys.last_mut().into_iter().for_each(|last| last.at = None);
        match (edit, self.selected) {
            (Edit::Add, _) if keys.len() < flight::MOST_KEYFRAMES => {
                let index = self.selected.map_or(keys.len(), |selected| selected + 1);
                length += if keys.is_empty() { 0.0 } else { flight::SECONDS_PER_LEG };
                keys.insert(index, Keyframe::new(None, camera));
                self.selected = Some(index);
            }
            (Edit::AddMoment, _) if keys.len() < flight::MOST_KEYFRAMES => {
                // The others keep their seconds, and those after the new one move on by a leg.
                keys.iter_mut().zip(&before).for_each(|(key, &at)| key.at = Some(at));
                let index =
                    keys.iter().position(|key| key.time.is_some_and(|time| time > now)).unwrap_or(keys.len());
                let at = index
                    .checked_sub(1)
                    .and_then(|before| keys[before].at)
                    .map_or(0.0, |at| at + flight::SECONDS_PER_LEG);
                keys[index..]
                    .iter_mut()
                    .for_each(|key| key.at = key.at.map(|at| at + flight::SECONDS_PER_LEG));
                length += if keys.is_empty() { 0.0 } else { flight::SECONDS_PER_LEG };
                keys.insert(index, Keyframe { at: Some(at), time: Some(now.max(0.0)), camera });
                self.selected = Some(index);
            }
            (Edit::Update, Some(index)) => {
                keys[index] = Keyframe {
                    camera,
                    time: keys[index].time.map(|_| in_order(&keys, index, now)),
                    ..keys[index]
                };
            }
            (Edit::Time(time), Some(index)) => {
                keys[index].time = time.map(|time| in_order(&keys, index, time));
                keys[index].at = old.map(|flight| flight.time_of(index));
            }
            (Edit::Place(index, at), _) if index > 0 && index + 1 < keys.len() => {
                let (from, at) = (before[index], at.max(*SECONDS.start()));
                let end = length.max(at + ROOM);
                // All keyframes on the crowded side move in proportion.
                let (is_early, is_late) = (at < before[index - 1] + ROOM, at > before[index + 1] - ROOM);
                for (other, key) in keys.iter_mut().enumerate() {
                    key.at = match key.at {
                        _ if other == index => Some(at),
                        Some(own) if other < index && is_early && from > 0.0 => Some(own * at / from),
                        Some(own) if other > index && is_late && from < length => {
                            Some(at + (own - from) * (end - at) / (length - from))
                        }
                        own => own,
                    };
                }
                length = end;
            }
            (Edit::Circle, Some(index)) => {
                let (at, least, degrees, pace) =
                    (before[index], CIRCLE_SECONDS, CIRCLE_DEGREES_PER_SECOND, CIRCLE_PACE);
                let (key, last, seconds) = (
                    Keyframe { at: Some(at), ..keys[index] },
                    keys[keys.len() - 1].camera,
                    (length - at).max(least),
                );
                let speed = old
                    .and_then(|flight| Some((key.time? - flight.time_at(0.0)?) / at))
                    .filter(|speed| speed.is_finite());
                let elevation_deg = key.camera.elevation_deg.clamp(-30.0, 30.0);
                let camera = Camera {
                    azimuth_deg: key.camera.azimuth_deg + degrees * seconds,
                    elevation_deg,
                    zoom: key.camera.zoom.max(last.zoom),
                    ..key.camera
                };
                keys.splice(
                    index..,
                    [
                        key,
                        Keyframe {
                            at: None,
                            time: key.time.map(|time| time + pace * speed.unwrap_or(0.0) * seconds),
                            camera,
                        },
                    ],
                );
                length = at + seconds;
            }
            (Edit::Move(index, at) | Edit::Place(index, at), _) if index > 0 && index + 1 == keys.len() => {
                let earliest = keys[..index].iter().rev().find_map(|key| key.at).unwrap_or(0.0);
                (length, self.selected) =
                    (at.max(earliest + SECONDS.start()).min(*SECONDS.end()), Some(index));
            }
            (Edit::Remove, Some(index)) => {
                keys.remove(index);
                keys.first_mut().filter(|_| index == 0).into_iter().for_each(|first| first.at = None);
                self.selected = None;
            }
            (Edit::Move(index, at), _) if index > 0 && index + 1 < keys.len() => {
                let earliest = keys[..index].iter().rev().find_map(|key| key.at).unwrap_or(0.0);
                let latest = keys[index + 1..].iter().find_map(|key| key.at).unwrap_or(length);
                let gap = (LEAST_GAP * length).min((latest - earliest) / 2.0);
                (keys[index].at, self.selected) =
                    (Some(at.max(earliest + gap).min(latest - gap)), Some(index));
            }
            (Edit::Even, _) => keys.iter_mut().for_each(|key| key.at = None),
            (Edit::Length(seconds), _) if length > 0.0 => {
                keys.iter_mut()
                    .for_each(|key| key.at = key.at.map(|at| (at * seconds / length).min(seconds)));

                length = seconds;
            }
            _ => {}
        }
        if let [_, .., last] = &mut keys[..] {
            last.at = Some(length);
        }
        self.storyboard.flight = Flight::new(keys, ease);
        if matches!(edit, Edit::Move(..) | Edit::Place(..) | Edit::Length(_)) {
            self.storyboard.carry_titles(&before);
        }
        let selected = self.storyboard.flight.as_ref().zip(self.selected);
        self.seconds = selected.map_or(0.0, |(flight, index)| flight.time_of(index));
    }
}

/// The simulation time nearest to `time` that a keyframe can have between those of the others.
fn in_order(keys: &[Keyframe], index: usize, time: f64) -> f64 {
    let earliest = keys[..index].iter().rev().find_map(|key| key.time).unwrap_or(0.0);
    time.max(earliest).min(keys[index + 1..].iter().find_map(|key| key.time).unwrap_or(f64::INFINITY))
}
