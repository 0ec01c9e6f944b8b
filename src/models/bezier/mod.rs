//! A ball that travels to and fro along a cubic Bézier spline. Its place is a closed form of the time.

mod draw;
mod params;
mod plot_panel;
mod points;

pub(crate) use params::declare;

use super::integrators::params::DT;
use super::{Description, Field, Item, Model, Purpose, UiHints, scenery};
use crate::base::bodies::Body;
use crate::base::change::Change;
use crate::base::curve::{Bezier, Spline};
use crate::base::error::{Error, Result};
use crate::base::params::{Settings, Value};
use crate::base::state::State;
use crate::base::text;
use crate::base::units::Dimension;
use crate::physics::{Conserved, StepError};
use crate::view::frame::{Frame, Sampling};
use glam::DVec3;
use params::{ADD, DURATION, MOVE_BALL, PACE, PLACE, POINTS, REMOVE, SMOOTH};
use points::Points;

/// The number of steps from one end of the curve to the other at `dt = auto`.
const STEPS: f64 = 100.0;

/// A place on the spline.
#[derive(Clone, Copy)]
struct Spot {
    segment: usize,
    t: f64,
}

/// The curve and how it is traveled.
struct Course {
    points: Points,
    spline: Spline<3>,
    duration: f64,
    by_distance: bool,
    dt: f64,
}

pub(crate) struct BezierLab {
    course: Course,
    /// The trips that had been made at the last change. Odd ones go backward.
    trips: f64,
    /// The time since then, with what rounding has taken from it.
    since: [f64; 2],
    /// The center and radius that the camera frames, and the height of the floor. They stay fixed during a drag.
    home: (DVec3, f64, f64),
}

impl Course {
    fn of(settings: &Settings) -> Result<Self> {
        let (mut points, duration) = (Points::read(&settings.get(&POINTS))?, settings.get(&DURATION));
        if settings.get(&SMOOTH) {
            points.smooth();
        }
        let (by_distance, dt) =
            (settings.get(&PACE) == "distance", settings.get(&DT).unwrap_or(duration / STEPS));
        Ok(Self { spline: points.spline(), points, duration, by_distance, dt })
    }

    fn segments(&self) -> usize {
        self.spline.segments().len()
    }

    fn curve(&self, spot: Spot) -> &Bezier<3> {
        &self.spline.segments()[spot.segment]
    }

    fn place(&self, spot: Spot) -> DVec3 {
        self.curve(spot).point(spot.t).into()
    }

    /// Returns the point at a fraction of the whole parameter range.
    fn at_parameter(&self, share: f64) -> Spot {
        let along = share * self.segments() as f64;
        let segment = (along as usize).min(self.segments() - 1);
        Spot { segment, t: along - segment as f64 }
    }

    /// Returns the ball's point at a fraction of the outward trip.
    fn spot(&self, share: f64) -> Spot {
        if !self.by_distance {
            return self.at_parameter(share);
        }
        let (segment, t) = self.spline.locate(share * self.spline.length());
        Spot { segment, t }
    }

    /// The inverse of [`Self::spot`].
    fn share(&self, Spot { segment, t }: Spot) -> f64 {
        match self.by_distance && self.spline.length() > 0.0 {
            true => self.spline.distance_to(segment, t) / self.spline.length(),
            false => (segment as f64 + t) / self.segments() as f64,
        }
    }

    /// The ball's velocity there on the trip out.
    fn velocity(&self, spot: Spot) -> DVec3 {
        let rate = DVec3::from(self.curve(spot).velocity(spot.t));
        let whole = if self.by_distance {
            rate.normalize_or_zero() * self.spline.length()
        } else {
            rate * self.segments() as f64
        };
        whole / self.duration
    }

    /// Toward the middle of the bend, and as long as the curvature. At a cusp there is none.
    fn bend(&self, spot: Spot) -> Option<DVec3> {
        let [rate, change] =
            [self.curve(spot).velocity(spot.t), self.curve(spot).acceleration(spot.t)].map(DVec3::from);
        Some(change.reject_from(rate) / rate.length_squared()).filter(|bend| bend.is_finite())
    }

    fn home(&self) -> (DVec3, f64, f64) {
        let (middle, radius) = self.points.bounds();
        let lowest = self.points.iter().map(|point| point.z).fold(f64::INFINITY, f64::min);
        (middle - DVec3::Z * 0.08 * radius, 1.02 * radius, lowest - 0.25 * radius)
    }
}

impl BezierLab {
    pub(crate) fn build(settings: &Settings, _: Purpose) -> Result<Box<dyn Model>> {
        let course = Course::of(settings)?;
        Ok(Box::new(Self { home: course.home(), course, trips: 0.0, since: [0.0; 2] }))
    }

    /// Returns the ball's point `lag` ago, and 1 or −1 for its direction.
    fn ball(&self, lag: f64) -> (Spot, f64) {
        let trips = (self.trips + (self.since[0] - lag).max(0.0) / self.course.duration).rem_euclid(2.0);
        if trips <= 1.0 { (self.course.spot(trips), 1.0) } else { (self.course.spot(2.0 - trips), -1.0) }
    }

    /// The points as an action leaves them.
    fn edited(&self, key: &str, numbers: &[f64], settings: &Settings) -> Result<Points> {
        let mut points = self.course.points.clone();
        match key {
            _ if key == ADD.key => points.extend()?,
            _ if key == REMOVE.key => points.shorten()?,
            _ => {
                let index =
                    (0..points.len()).find(|&index| (index + 1) as f64 == numbers[0]).ok_or_else(|| {
                        Error::input(format!(
                            "there is no point {}; they count from 1 to {}",
                            text::exact(numbers[0]),
                            points.len()
                        ))
                    })?;
                points.put(index, DVec3::from_slice(&numbers[1..]), settings.get(&SMOOTH));
            }
        }
        Ok(points)
    }

    fn coordinates(&self) -> Vec<(&'static str, Vec<f64>)> {
        let (course, spot) = (&self.course, self.ball(0.0).0);
        vec![
            ("position", course.place(spot).to_array().to_vec()),
            ("length", vec![course.spline.length()]),
            ("distance", vec![course.spline.distance_to(spot.segment, spot.t)]),
            ("parameter", vec![spot.segment as f64 + spot.t]),
            ("curvature", vec![course.bend(spot).map_or(f64::NAN, DVec3::length)]),
        ]
    }
}

impl Model for BezierLab {
    fn dt(&self) -> f64 {
        self.course.dt
    }

    fn step(&mut self, dt: f64, _: f64) -> Result<(), StepError> {
        let [time, lost] = self.since;
        let now = time + (dt + lost);
        self.since = [now, (dt + lost) - (now - time)];
        Ok(())
    }

    /// The ball keeps its parameter.
    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()> {
        let (mut spot, direction) = self.ball(0.0);
        match change {
            Change::Act(key, hand) if *key == MOVE_BALL.key => {
                let gap = |&spot: &Spot| self.course.place(spot).distance_squared(DVec3::from_slice(hand));
                let spots = scenery::shares(4000).map(|share| self.course.at_parameter(share));
                spot = spots.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(spot);
            }
            Change::Act(key, numbers) => {
                settings.set(POINTS.spec.key, Value::Text(self.edited(key, numbers, settings)?.text()))
            }
            // The points stay where smoothing has put them.
            Change::Set(key, _) if *key == SMOOTH.spec.key => {
                settings.set(POINTS.spec.key, Value::Text(self.course.points.text()))
            }
            Change::Set(..) => {}
        }
        let before = std::mem::replace(&mut self.course, Course::of(settings)?);
        let (home, is_drag) =
            (self.course.home(), matches!(change, Change::Act(_, numbers) if !numbers.is_empty()));
        let strays =
            home.0.distance(self.home.0) + (home.1 - self.home.1).abs() > 0.5 * home.1.min(self.home.1);
        if before.points != self.course.points
            && !is_drag
            && (strays || before.segments() != self.course.segments())
        {
            self.home = home;
        }
        let share = if spot.segment < self.course.segments() { self.course.share(spot) } else { 1.0 };
        (self.trips, self.since) = (if direction > 0.0 { share } else { 2.0 - share }, [0.0; 2]);
        Ok(())
    }

    fn save(&self, state: &mut State) {
        let (middle, radius, floor) = self.home;
        state.put("bezier.trips_since", &[self.trips, self.since[0], self.since[1]]);
        state.put("bezier.home", &[middle.x, middle.y, middle.z, radius, floor]);
    }

    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        let ([trips, time, lost], [x, y, z, radius, floor]) =
            (state.array("bezier.trips_since")?, state.array("bezier.home")?);
        *self = Self {
            course: Course::of(settings)?,
            trips,
            since: [time, lost],
            home: (DVec3::new(x, y, z), radius, floor),
        };
        Ok(())
    }

    fn resolve(&self, settings: &mut Settings) {
        settings.set(DT.spec.key, Value::Number(self.course.dt));
        settings.set(POINTS.spec.key, Value::Text(self.course.points.text()));
    }

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        let (spot, direction) = self.ball(sampling.lag);
        draw::draw(self, spot, direction, sampling.settings, frame);
        plot_panel::write(&self.course, spot, &mut frame.plot_panel);
    }

    fn count(&self) -> usize {
        1
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        let (spot, direction) = self.ball(0.0);
        let (position, velocity) = (self.course.place(spot), direction * self.course.velocity(spot));
        Box::new([Body { position, velocity, mass: 1.0 }].into_iter())
    }

    fn conserved(&self) -> Conserved {
        Conserved::energy_alone([self.course.velocity(self.ball(0.0).0).length_squared() / 2.0, 0.0])
    }

    fn describe(&self) -> Description {
        let (course, segment) = (&self.course, self.ball(0.0).0.segment);
        let item = |(index, point): (usize, &DVec3)| Item {
            id: index as u32 + 1,
            name: draw::name_of(index),
            color: draw::color_of(index, segment),
            fields: vec![Field::vector(PLACE, Dimension::Length, *point)],
            has_orbit: false,
        };
        let is_spline = course.segments() > 1;
        let ui_hints = UiHints {
            idle: Vec::from_iter((!is_spline).then_some(SMOOTH.spec.key)),
            hint: "Drag a point or the ball   ·   Shift for up and down",
            has_route: true,
            items_title: "Points",
            items: course.points.iter().enumerate().map(item).collect(),
            item_actions: if is_spline { vec![ADD, REMOVE] } else { vec![ADD] },
            arrangement: vec![(POINTS.spec.key, Value::Text(course.points.text()))],
            ..UiHints::default()
        };
        Description::new(2.0 * self.course.duration, &[PLACE, MOVE_BALL, ADD, REMOVE], ui_hints)
            .with_coordinates(self.coordinates())
    }
}
