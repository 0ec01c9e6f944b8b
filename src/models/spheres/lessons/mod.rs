//! Lessons in the kinetic theory of a weightless, elastic gas. Each has a start, a barrier that it moves, a reading that
//! it takes at intervals, and a board that shows its theory beside those readings.

pub(crate) mod brownian;
pub(crate) mod mixing;
pub(crate) mod piston;

use super::Spheres;
use super::params::{self, COUNT, RADIUS, SHAPE, START_SPEED};
use crate::base::color::Srgb;
use crate::base::error::Result;
use crate::base::params::{Group, Kind, Settings, Slider, Spec};
use crate::base::state::{self, State};
use crate::physics::StepError;
use crate::physics::hard_spheres::barrier::Barrier;
use crate::physics::hard_spheres::engine::Engine;
use crate::physics::hard_spheres::sphere::{RoomBounds, Sphere};
use crate::view::figure::{Fan, Figure, LineStyle, Pen};
use crate::view::frame::Frame;
use glam::DVec3;
use std::f64::consts::PI;

/// A barrier stays where it is for so many seconds, so that the start can be seen.
const PRELUDE: f64 = 2.0;
const GLASS: Srgb = [170, 205, 255];

/// A time, and three numbers that were read then.
type Row = [f64; 4];
/// The spheres, and the colors of those that have one.
type Start = (Vec<Sphere>, Vec<Srgb>);

pub(crate) struct Lesson {
    pub(super) start: fn(&Settings) -> Result<Start>,
    /// The barrier from now on, and the time at which to ask again.
    steer: fn(&LessonRun, &Engine) -> (Option<Barrier>, f64),
    read: fn(&LessonRun, &Engine, &[Srgb]) -> [f64; 3],
    /// The least time between two readings, and how many are kept.
    interval: f64,
    most_rows: usize,
    /// Adds the apparatus at a time to a frame, and writes the board.
    pub(super) show: fn(&Spheres, &LessonRun, f64, &mut Frame),
}

/// A lesson in progress.
pub(super) struct LessonRun {
    pub(super) lesson: &'static Lesson,
    /// The settings as of the last change of the physics.
    settings: Settings,
    started: f64,
    next_steering: f64,
    /// The reading at the start, and then the latest.
    rows: Vec<Row>,
}

impl LessonRun {
    pub(super) fn new(lesson: &'static Lesson, settings: &Settings, started: f64) -> Self {
        Self { lesson, settings: settings.clone(), started, next_steering: started, rows: Vec::new() }
    }

    pub(super) fn begin(&mut self, engine: &mut Engine, colors: &[Srgb]) {
        self.steer(engine);
        self.read(engine, colors);
    }

    pub(super) fn adjust(&mut self, settings: &Settings, engine: &mut Engine) {
        self.settings.clone_from(settings);
        self.steer(engine);
    }

    fn steer(&mut self, engine: &mut Engine) {
        let (barrier, until) = (self.lesson.steer)(self, engine);
        engine.set_barrier(barrier);
        self.next_steering = until;
    }

    fn read(&mut self, engine: &Engine, colors: &[Srgb]) {
        let [first, second, third] = (self.lesson.read)(self, engine, colors);
        self.rows.push([engine.time(), first, second, third]);
        if self.rows.len() > self.lesson.most_rows {
            self.rows.remove(1);
        }
    }

    /// The readings at even intervals. The first of all is one of them until later ones have been dropped.
    fn recent_rows(&self) -> &[Row] {
        &self.rows[usize::from(self.rows.len() >= self.lesson.most_rows)..]
    }

    pub(super) fn run_to(
        &mut self,
        time: f64,
        engine: &mut Engine,
        colors: &[Srgb],
    ) -> Result<(), StepError> {
        while self.next_steering <= time {
            engine.run_to(self.next_steering)?;
            self.steer(engine);
        }
        if engine.time() < time {
            engine.run_to(time)?;
        }
        if self.rows.last().is_none_or(|last| time - last[0] > 0.99 * self.lesson.interval) {
            self.read(engine, colors);
        }
        Ok(())
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put("lesson.times", &[self.started, self.next_steering]);
        state.put("lesson.rows", self.rows.as_flattened());
    }

    pub(super) fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        [self.started, self.next_steering] = state.array("lesson.times")?;
        self.rows = state.get::<f64>("lesson.rows")?.as_chunks().0.to_vec();
        self.settings.clone_from(settings);
        if self.rows.is_empty() { Err(state::unusable("lesson.rows")) } else { Ok(()) }
    }
}

/// The parameters of a lesson's own, and of its gas with this count and radius.
fn declare(common: Settings, own: &[Spec], [count, radius]: [&'static str; 2]) -> Settings {
    let help = "How many spheres there are.";
    let count = Spec {
        help,
        kind: Kind::Whole(10, 1_000_000),
        default: count,
        slider: Slider::Log(100.0, 2e4),
        effect: SHAPE.effect,
        ..COUNT.spec
    };
    let radius = Spec {
        help: "The radius of the gas's spheres.",
        default: radius,
        slider: Slider::Log(0.01, 0.12),
        group: Group::Shape,
        ..RADIUS.spec
    };
    let speed =
        Spec { kind: Kind::Number(0.01, 1000.0), slider: Slider::Linear(0.5, 10.0), ..START_SPEED.spec };
    params::declare_room(common, &[own, &[count, radius]].concat()).declare(&[speed])
}

/// Fills the room with gas around the `present` spheres.
fn gas(settings: &Settings, present: Vec<Sphere>) -> Result<Vec<Sphere>> {
    let count = settings.get(&COUNT).unwrap_or_default() as usize;
    super::start::sampler(settings, count).top_up(&params::chamber(settings), present, count)
}

/// The share of a volume that the spheres fill.
fn packing(model: &Spheres, volume: f64) -> f64 {
    model.engine.len() as f64 * 4.0 / 3.0 * PI * model.radius.powi(3) / volume
}

/// The pair correlation at contact, by Carnahan and Starling's equation of state.
fn contact_correlation(packing: f64) -> f64 {
    (1.0 - packing / 2.0) / (1.0 - packing).powi(3)
}

/// Draws a barrier as a pane of glass across the room.
fn pane(chamber: &RoomBounds, x: f64, figure: &mut Figure) {
    let RoomBounds { low, high, .. } = *chamber;
    let corners = [(low.y, low.z), (high.y, low.z), (high.y, high.z), (low.y, high.z)]
        .map(|(y, z)| DVec3::new(x, y, z));
    figure.fans.push(Fan { corners: corners.to_vec(), color: GLASS, opacity: 0.2 });
    figure.line(Pen::new(LineStyle::Tube, 5.0, GLASS), corners.into_iter().chain([corners[0]]));
}
