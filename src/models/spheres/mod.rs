//! Hard spheres in a room, event by event. There is no time step: a step only says when to stop and look.

mod colors;
mod draw;
mod edit;
mod gauges;
pub(crate) mod lessons;
mod params;
mod plot_panel;
mod pressure_gauge;
mod start;
#[cfg(test)]
mod tests;

pub(crate) use params::declare;

use super::{Description, Measurement, Model, Purpose, Thermodynamics, UiHints};
use crate::base::bodies::{Bodies, Body, Content, Details, Extra, Heading, Numbers, Ranked};
use crate::base::change::Change;
use crate::base::color::Srgb;
use crate::base::error::{Error, Result};
use crate::base::params::{Effect, FILE, Settings, Value};
use crate::base::state::State;
use crate::physics::hard_spheres::engine;
use crate::physics::hard_spheres::engine::Engine;
use crate::physics::hard_spheres::sphere::Sphere;
use crate::physics::{Conserved, StepError};
use crate::view::frame::{Frame, Sampling};
use gauges::Gauges;
use glam::DVec3;
use lessons::{Lesson, LessonRun};
use params::{COLOR, COUNT, DT, FIXED, RADIUS, SHAKE, SPREAD, START_SPEED, THROW, TOSS};
use pressure_gauge::PressureGauge;

pub(crate) struct Spheres {
    engine: Engine,
    gauges: Gauges,
    pressure_gauge: PressureGauge,
    lesson: Option<LessonRun>,
    /// The colors that a file or a lesson has given the first spheres.
    colors: Vec<Srgb>,
    purpose: Purpose,
    dt: f64,
    /// The number of fixed spheres.
    fixed: usize,
    /// The radius and the mass of an added sphere, or of the largest if sizes vary.
    radius: f64,
    mass: f64,
    /// The number of movable spheres in the file, if the spheres came from one.
    file: Option<usize>,
}

impl Spheres {
    pub(crate) const RADIUS: Heading =
        Heading { name: "radius", also: &["r", "rad", "radii"], content: Content::Number };
    pub(crate) const FIXED: Heading =
        Heading { name: "fixed", also: &["static", "pinned"], content: Content::Flag };
    pub(crate) const COLOR: Heading = Heading { name: "color", also: &["colour"], content: Content::Color };

    fn empty(settings: &Settings, purpose: Purpose) -> Self {
        let engine = Engine::new(params::chamber(settings), purpose.is_drawn);
        let gauges = Gauges::new(&engine, 0.0);
        Self {
            engine,
            gauges,
            pressure_gauge: PressureGauge::default(),
            lesson: None,
            colors: Vec::new(),
            purpose,
            dt: 1.0,
            fixed: 0,
            radius: 1.0,
            mass: 1.0,
            file: None,
        }
    }

    pub(crate) fn build(settings: &Settings, purpose: Purpose) -> Result<Box<dyn Model>> {
        let mut room = Self::empty(settings, purpose);
        room.reform(settings)?;
        Ok(Box::new(room))
    }

    pub(crate) fn build_lesson(
        lesson: &'static Lesson,
        settings: &Settings,
        purpose: Purpose,
    ) -> Result<Box<dyn Model>> {
        let mut room =
            Self { lesson: Some(LessonRun::new(lesson, settings, 0.0)), ..Self::empty(settings, purpose) };
        room.reform(settings)?;
        Ok(Box::new(room))
    }

    /// Builds a room from a file's bodies. With no bodies the room is empty, ready for a saved run to be
    /// restored.
    pub(crate) fn build_from(
        bodies: &Bodies,
        settings: &Settings,
        purpose: Purpose,
    ) -> Result<Box<dyn Model>> {
        let (mut room, spheres) = (Self::empty(settings, purpose), start::from_file(bodies, settings)?);
        let moving = || spheres.iter().filter(|sphere| !sphere.is_fixed());
        let usual = |part: fn(&Sphere) -> f64| {
            Some(Ranked::new(moving().map(part)).at(0.5)).filter(|&part| part > 0.0)
        };
        room.radius = usual(|sphere| sphere.radius).unwrap_or_else(|| params::radius(settings, 1));
        (room.mass, room.file) = (usual(|sphere| sphere.mass).unwrap_or(1.0), Some(moving().count()));
        room.colors = colors::of_file(&bodies.details);
        room.load(spheres, settings);
        if let Some(count) =
            settings.get(&COUNT).filter(|&count| bodies.len() > 0 && count as usize != room.moving())
        {
            room.colors = colors::kept(&room, count as usize);
            room.load(edit::recounted(&room, count as usize, settings)?.0, settings);
        }
        room.gauges = Gauges::new(&room.engine, room.energies().iter().sum());
        Ok(Box::new(room))
    }

    fn reform(&mut self, settings: &Settings) -> Result<()> {
        let spheres: Vec<Sphere>;
        match self.lesson.as_ref().map(|run| run.lesson) {
            Some(lesson) => {
                (spheres, self.colors) = (lesson.start)(settings)?;
                self.radius = params::radius(settings, spheres.len());
                self.load(spheres, settings);
                self.lesson
                    .insert(LessonRun::new(lesson, settings, self.engine.time()))
                    .begin(&mut self.engine, &self.colors);
            }
            None => {
                (spheres, self.radius) = start::generated(settings)?;
                self.load(spheres, settings);
            }
        }
        self.gauges = Gauges::new(&self.engine, self.energies().iter().sum());
        Ok(())
    }

    fn load(&mut self, spheres: Vec<Sphere>, settings: &Settings) {
        self.fixed = spheres.iter().filter(|sphere| sphere.is_fixed()).count();
        self.engine.load(params::chamber(settings), spheres);
        self.pressure_gauge.reset(&self.engine);
        self.dt = params::dt(settings, self.moving());
    }

    fn color_choice(&self, settings: &Settings) -> &'static str {
        settings.get(&COLOR).unwrap_or(if self.colors.is_empty() { "speed" } else { "natural" })
    }

    fn moving(&self) -> usize {
        self.engine.len() - self.fixed
    }

    /// Returns the kinetic and the potential energy of the movable spheres.
    fn energies(&self) -> [f64; 2] {
        let spheres = self.engine.unordered().filter(|sphere| !sphere.is_fixed());
        let [motion, height] =
            spheres.fold([0.0; 2], |[motion, height], Sphere { position, velocity, mass, .. }| {
                [motion + mass * velocity.length_squared(), height + mass * position.z]
            });
        [motion / 2.0, self.engine.chamber().gravity * height]
    }
}

impl Model for Spheres {
    fn dt(&self) -> f64 {
        self.dt
    }

    fn step(&mut self, _: f64, time: f64) -> Result<(), StepError> {
        match &mut self.lesson {
            Some(lesson) => lesson.run_to(time, &mut self.engine, &self.colors)?,
            None => self.engine.run_to(time)?,
        }
        if self.purpose.may_be_drawn {
            self.gauges.update(&self.engine);
            self.pressure_gauge.update(&self.engine);
        }
        Ok(())
    }

    fn is_exact(&self) -> bool {
        true
    }

    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()> {
        let spheres = match change {
            Change::Act(key, _) if *key == SHAKE.key => edit::shaken(self, settings),
            Change::Act(key, _) if *key == TOSS.key => edit::with_one_tossed(self, settings)?,
            Change::Act(_throw, numbers) => {
                edit::with_one_thrown(self, DVec3::from_slice(numbers), DVec3::from_slice(&numbers[3..]))?
            }
            Change::Set(key, _) if *key == DT.spec.key => {
                self.dt = params::dt(settings, self.moving());
                return Ok(());
            }
            Change::Set(key, _) if self.lesson.is_some() => {
                if settings.spec(key)?.effect == Effect::Reform {
                    return self.reform(settings);
                }
                self.lesson.iter_mut().for_each(|lesson| lesson.adjust(settings, &mut self.engine));
                self.pressure_gauge.reset(&self.engine);
                return Ok(());
            }
            Change::Set(key, _) if *key == COUNT.spec.key => {
                let count = settings
                    .get(&COUNT)
                    .map(|count| count as usize)
                    .or(self.file)
                    .unwrap_or(params::USUAL_COUNT);
                let spheres: Vec<Sphere>;
                (spheres, self.radius) = edit::recounted(self, count, settings)?;
                self.colors = colors::kept(self, count);
                spheres
            }
            Change::Set(key, _) if settings.spec(key)?.effect == Effect::Live => {
                self.engine.spheres().collect()
            }
            Change::Set(key, _) if self.file.is_some() || *key == FILE.spec.key => {
                return Err(Error::input(format!(
                    "with a bodies file, {key} is set at the start; open it again with --set {key}=…"
                )));
            }
            Change::Set(..) => return self.reform(settings),
        };
        self.load(spheres, settings);
        self.gauges.energy = self.energies().iter().sum();
        if matches!(change, Change::Set(key, _) if *key == COUNT.spec.key) {
            self.gauges = Gauges::new(&self.engine, self.gauges.energy);
        }
        Ok(())
    }

    fn save(&self, state: &mut State) {
        engine::save::save(&self.engine, state);
        self.gauges.save(state);
        self.pressure_gauge.save(state);
        self.lesson.iter().for_each(|lesson| lesson.save(state));
        state.put("spheres.colors", self.colors.as_flattened());
        state.put("spheres.newcomer", &[self.radius, self.mass]);
        state.put("spheres.file", self.file.map(|moving| moving as u64).as_slice());
    }

    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        engine::save::restore(&mut self.engine, state, params::chamber(settings))?;
        ([self.radius, self.mass], self.gauges) = (state.array("spheres.newcomer")?, Gauges::restore(state)?);
        self.pressure_gauge = PressureGauge::restore(state)?;
        self.lesson.iter_mut().try_for_each(|lesson| lesson.restore(state, settings))?;
        self.colors = state.get::<u8>("spheres.colors")?.as_chunks().0.to_vec();
        self.file = state.get::<u64>("spheres.file")?.first().map(|&moving| moving as usize);
        self.fixed = self.engine.unordered().filter(Sphere::is_fixed).count();
        self.dt = params::dt(settings, self.moving());
        Ok(())
    }

    fn discard(&mut self) {
        self.engine.clear();
        self.fixed = 0;
    }

    fn resolve(&self, settings: &mut Settings) {
        if self.moving() > 0 {
            settings.set(COUNT.spec.key, Value::Whole(self.moving() as u64));
        }
        settings.set(FIXED.spec.key, Value::Whole((self.fixed as u64).min(params::MOST_FIXED)));
        settings.set(DT.spec.key, Value::Number(self.dt));
        settings.set(COLOR.spec.key, Value::Choice(self.color_choice(settings)));
        if self.file.is_some() || settings.get(&RADIUS).is_none() {
            settings.set(RADIUS.spec.key, Value::Number(self.radius));
        }
    }

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        draw::draw(self, sampling, frame);
    }

    fn count(&self) -> usize {
        self.engine.len()
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        Box::new(self.engine.spheres().map(|Sphere { position, velocity, mass, .. }| Body {
            position,
            velocity,
            mass,
        }))
    }

    fn details(&self) -> Details {
        let radii = self.engine.spheres().map(|sphere| sphere.radius).collect();
        let flags = Numbers::U32(self.engine.spheres().map(|sphere| sphere.is_fixed().into()).collect());
        let colors =
            (0..self.count()).map(|id| self.colors.get(id).copied().unwrap_or_else(|| colors::enamel(id)));
        let extra = |(heading, values): (Heading, Numbers)| Extra { name: heading.name.to_owned(), values };
        Details {
            extras: [(Self::RADIUS, radii), (Self::FIXED, flags)].map(extra).into(),
            colors: if self.colors.is_empty() { Vec::new() } else { colors.collect() },
            ..Details::default()
        }
    }

    fn conserved(&self) -> Conserved {
        Conserved::energy_alone(self.energies())
    }

    fn thermodynamics(&self) -> Option<Thermodynamics> {
        Some(self.pressure_gauge.reading(&self.engine))
    }

    fn describe(&self) -> Description {
        const SET_BY_FILE: &[&str] = &[
            RADIUS.spec.key,
            SPREAD.spec.key,
            FIXED.spec.key,
            START_SPEED.spec.key,
            "seed",
            "width",
            "depth",
            "height",
        ];
        let ui_hints = UiHints {
            actions: vec![SHAKE, TOSS],
            hint: "Click to throw a sphere in",
            idle: if self.file.is_some() { SET_BY_FILE.to_vec() } else { Vec::new() },
            ..UiHints::default()
        };
        let counts =
            [("collisions", self.engine.counts.collisions), ("wall_hits", self.engine.counts.wall_hits)];
        Description {
            readings: counts.map(|(name, count)| (name, Measurement::Count(count))).into(),
            ..match self.lesson {
                Some(_) => Description::new(10.0, &[], UiHints::default()),
                None => Description::new(10.0, &[SHAKE, TOSS, THROW], ui_hints),
            }
        }
    }
}
