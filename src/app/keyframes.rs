//! The flight that the user is putting together, and flying it.

use crate::view::camera::Camera;
use crate::view::flight::{self, Flight, Keyframe};

const TURNTABLE_SECONDS: f64 = 12.0;
const FLY_THROUGH_SECONDS: f64 = 20.0;
pub(super) const SECONDS: std::ops::RangeInclusive<f64> = 0.5..=3600.0;
/// Dragged keyframes stay this share of the flight apart.
const LEAST_GAP: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edit {
    /// The present view, after the selected keyframe or else at the end.
    Add,
    Turntable,
    FlyThrough,
    Select(usize),
    Move(usize, f64),
    /// The selected keyframe takes the present view.
    Update,
    Remove,
    Clear,
    /// Forgets the times that keyframes were dragged to.
    Even,
    Length(f64),
    Scrub(f64),
    FlyOrStop,
}

#[derive(Default)]
pub(super) struct Keyframes {
    pub(super) flight: Option<Flight>,
    pub(super) selected: Option<usize>,
    /// The time in the flight at which the camera was last placed.
    pub(super) seconds: f64,
    pub(super) flying: bool,
    /// Whether the camera follows the flight, which it does until the user moves it or edits the flight.
    is_aboard: bool,
}

impl Keyframes {
    pub(super) fn with(flight: Option<Flight>) -> Self {
        Self { flight, ..Self::default() }
    }

    /// The flight, if it moves the camera at all.
    pub(super) fn route(&self) -> Option<&Flight> {
        self.flight.as_ref().filter(|flight| flight.keyframes().len() > 1 && flight.seconds() > 0.0)
    }

    pub(super) fn take_off(&mut self) {
        (self.flying, self.seconds, self.selected) = (self.route().is_some(), 0.0, None);
        self.is_aboard = true;
    }

    pub(super) fn get_off(&mut self) {
        (self.flying, self.is_aboard) = (false, false);
    }

    /// The flight that Record would film from its start.
    pub(super) fn to_record(&self) -> Option<&Flight> {
        self.route().filter(|_| self.is_aboard)
    }

    /// The camera after this many more seconds, while it flies.
    pub(super) fn fly(&mut self, seconds: f64) -> Option<Camera> {
        let flight = self.flight.as_ref().filter(|_| self.flying)?;
        self.seconds = flight.seconds().min(self.seconds + seconds);
        self.flying = self.seconds < flight.seconds();
        Some(flight.camera_at(self.seconds))
    }

    /// Edits the flight, and returns any view that the camera should go to. `radius` is the scene's, in home
    /// radii, and a ready-made flight lasts any `seconds` that are given.
    pub(super) fn edit(
        &mut self,
        edit: Edit,
        camera: Camera,
        radius: f64,
        seconds: Option<f64>,
    ) -> Option<Camera> {
        let was_flying = self.flying;
        self.get_off();
        match edit {
            Edit::Turntable => self.launch(Flight::turntable(camera, seconds.unwrap_or(TURNTABLE_SECONDS))),
            Edit::FlyThrough => {
                self.launch(Flight::fly_through(camera, radius, seconds.unwrap_or(FLY_THROUGH_SECONDS)))
            }
            Edit::FlyOrStop if was_flying => {}
            Edit::FlyOrStop => self.take_off(),
            Edit::Clear => *self = Self::default(),
            Edit::Select(index) => {
                let flight = self.flight.as_ref()?;
                let keyframe = flight.keyframes().get(index)?;
                (self.selected, self.seconds) = (Some(index), flight.time_of(index));
                return Some(keyframe.camera);
            }
            Edit::Scrub(seconds) => {
                (self.selected, self.seconds) = (None, seconds);
                return self.flight.as_ref().map(|flight| flight.camera_at(seconds));
            }
            Edit::Add | Edit::Move(..) | Edit::Update | Edit::Remove | Edit::Even | Edit::Length(_) => {
                self.reshape(edit, camera.within_limits());
            }
        }
        None
    }

    pub(super) fn launch(&mut self, flight: Option<Flight>) {
        self.flight = flight;
        self.take_off();
    }

    fn reshape(&mut self, edit: Edit, camera: Camera) {
        let old = self.flight.as_ref();
        let mut keys = old.map_or(Vec::new(), |flight| flight.keyframes().to_vec());
        let (mut length, ease) =
            old.map_or((0.0, flight::USUAL_EASE), |flight| (flight.seconds(), flight.ease()));
        // The last keyframe's time is the length, which is put back below.
        keys.last_mut().into_iter().for_each(|last| last.at = None);
        match (edit, self.selected) {
            (Edit::Add, _) if keys.len() < flight::MOST_KEYFRAMES => {
                let index = self.selected.map_or(keys.len(), |selected| selected + 1);
                length += if keys.is_empty() { 0.0 } else { flight::SECONDS_PER_LEG };
                keys.insert(index, Keyframe { at: None, camera });
                self.selected = Some(index);
            }
            (Edit::Update, Some(index)) => keys[index].camera = camera,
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
        self.flight = Flight::new(keys, ease);
        let selected = self.flight.as_ref().zip(self.selected);
        self.seconds = selected.map_or(0.0, |(flight, index)| flight.time_of(index));
    }
}
