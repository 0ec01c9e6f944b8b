//! One ball under uniform gravity, where the exact answer is known and every integrator can be held to it.

mod draw;

use super::integrators::params::{DT, GHOSTS, INTEGRATOR};
use super::integrators::{IntegratorComparison, Rules};
use super::{Description, Model, Purpose, UiHints, scenery};
use crate::base::bodies::Body;
use crate::base::change::{Change, ModelAction};
use crate::base::error::{Error, Result};
use crate::base::params::{Effect, Group, Kind, Param, Settings, Slider, Spec, Value};
use crate::base::state::State;
use crate::base::text;
use crate::base::units::Dimension;
use crate::physics::ode::{Integrator, LANES, Law, Phase, TrialState};
use crate::physics::{Conserved, StepError};
use crate::view::frame::{Frame, Sampling};
use glam::DVec3;

const VECTOR: Spec = Spec { kind: Kind::Text, group: Group::Start, effect: Effect::Reform, ..Spec::BASE };
const POSITION: Param<String> = Param::new(Spec {
    key: "position",
    label: "Position",
    help: "Where the ball is thrown from, as x,y,z. The floor is at z = 0.",
    unit: Dimension::Length,
    default: "0,0,1.5",
    ..VECTOR
});
const VELOCITY: Param<String> = Param::new(Spec {
    key: "velocity",
    label: "Velocity",
    help: "How it is thrown, as x,y,z.",
    unit: Dimension::Speed,
    default: "5,0,10",
    ..VECTOR
});
pub(super) const GRAVITY: Param<f64> = Param::new(Spec {
    key: "gravity",
    label: "Gravity",
    help: "The acceleration along −z.",
    unit: Dimension::Fixed("m/s²"),
    kind: Kind::Number(0.0, 1e6),
    default: "9.81",
    slider: Slider::Linear(0.0, 25.0),
    group: Group::Constants,
    effect: Effect::Reform,
    ..Spec::BASE
});
const PLACE: ModelAction = ModelAction {
    key: POSITION.spec.key,
    label: "Position",
    help: "Throws it from here.",
    takes: &["X", "Y", "Z"],
};
const AIM: ModelAction = ModelAction {
    key: VELOCITY.spec.key,
    label: "Velocity",
    help: "Throws it so.",
    takes: &["VX", "VY", "VZ"],
};

const LARGEST: f64 = 1e9;
/// The seconds that are shown of a throw that never lands, and the least and the most of any.
const SECONDS: (f64, f64, f64) = (3.0, 1e-3, 1e3);

pub(crate) fn declare(common: Settings) -> Settings {
    let dt = Spec { slider: Slider::Log(0.01, 1.0), group: Group::Main, ..DT.spec };
    scenery::declare(common)
        .declare(&[dt, INTEGRATOR.spec, GHOSTS.spec, GRAVITY.spec, POSITION.spec, VELOCITY.spec])
        .with(&[("dt", "0.2"), ("speed", "0.6")])
}

/// The closed form.
#[derive(Clone, Copy)]
struct Parabola {
    start: DVec3,
    velocity: DVec3,
    acceleration: DVec3,
}

impl Parabola {
    fn of(settings: &Settings) -> Result<Self> {
        let vector = |param: &Param<String>| {
            text::vector(&settings.get(param), LARGEST).map_err(|error: Error| error.within(param.spec.key))
        };
        Ok(Self {
            start: vector(&POSITION)?,
            velocity: vector(&VELOCITY)?,
            acceleration: DVec3::NEG_Z * settings.get(&GRAVITY),
        })
    }

    fn at(&self, time: f64) -> DVec3 {
        self.start + (self.velocity + self.acceleration * time / 2.0) * time
    }

    /// The time until the ball lands on the floor.
    fn seconds(&self) -> f64 {
        let (height, up, g) = (self.start.z, self.velocity.z, -self.acceleration.z);
        let landing = if g > 0.0 { (up + (up * up + 2.0 * g * height).sqrt()) / g } else { -height / up };
        Some(landing).filter(|time| time.is_finite() && *time > SECONDS.1).unwrap_or(SECONDS.0).min(SECONDS.2)
    }

    /// A sphere around the flight and the floor under it.
    fn bounds(&self) -> (DVec3, f64) {
        let points = || {
            scenery::shares(32).map(|share| self.at(share * self.seconds())).chain([self.start.with_z(0.0)])
        };
        let (low, high) = (points().fold(self.start, DVec3::min), points().fold(self.start, DVec3::max));
        ((low + high) / 2.0, (0.53 * low.distance(high)).max(1e-3))
    }

    fn phase(&self) -> Phase {
        let [x, v] = [self.start, self.velocity].map(|vector| vector.extend(0.0).to_array().to_vec());
        Phase { x, v }
    }

    fn rules(&self) -> Rules {
        Rules {
            companions: &[Integrator::Euler, Integrator::ExplicitEuler],
            ..Rules::at(self.seconds() / 4.0)
        }
    }
}

impl Law for Parabola {
    fn accelerate(&self, _: TrialState<'_>, out: &mut [f64]) {
        self.acceleration.write_to_slice(out);
    }

    /// Returns the kinetic and the potential energy of a ball of one kilogram.
    fn energies(&self, phase: &Phase) -> [f64; 2] {
        [
            DVec3::from_slice(&phase.v).length_squared() / 2.0,
            -self.acceleration.dot(DVec3::from_slice(&phase.x)),
        ]
    }
}

pub(crate) struct Throw {
    parabola: Parabola,
    comparison: IntegratorComparison,
    purpose: Purpose,
    /// The center and radius that the camera frames. They stay fixed during a drag.
    home: (DVec3, f64),
}

impl Throw {
    pub(crate) fn build(settings: &Settings, purpose: Purpose) -> Result<Box<dyn Model>> {
        let parabola = Parabola::of(settings)?;
        let comparison =
            IntegratorComparison::new(&parabola, parabola.phase(), parabola.rules(), settings, purpose);
        Ok(Box::new(Self { parabola, comparison, purpose, home: parabola.bounds() }))
    }

    fn coordinates(&self) -> Vec<(&'static str, Vec<f64>)> {
        let (Phase { x, v }, exact) =
            (self.comparison.phase(), self.parabola.at(self.comparison.time() - self.comparison.since()));
        vec![
            ("position", x[..3].to_vec()),
            ("velocity", v[..3].to_vec()),
            ("closed_form", exact.to_array().to_vec()),
        ]
    }
}

impl Model for Throw {
    fn dt(&self) -> f64 {
        self.comparison.dt()
    }

    fn step(&mut self, dt: f64, _: f64) -> Result<(), StepError> {
        // The law has no floor, so the ball falls on. Only the flight is kept, for the picture to repeat.
        let in_flight = self.comparison.time() - self.comparison.since() < self.parabola.seconds();
        self.comparison.notes = in_flight && self.purpose.may_be_drawn;
        Ok(self.comparison.step(&self.parabola, dt)?)
    }

    /// Any change restarts the throw.
    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()> {
        if let Change::Act(key, numbers) = change {
            // A drag cannot put the ball under the floor.
            let least = DVec3::NEG_INFINITY.with_z(if *key == PLACE.key { 0.0 } else { f64::NEG_INFINITY });
            settings.set(key, Value::Text(text::list(&DVec3::from_slice(numbers).max(least).to_array())));
        }
        self.parabola = Parabola::of(settings)?;
        if matches!(change, Change::Set(..)) {
            self.home = self.parabola.bounds();
        }
        self.comparison.start_from(&self.parabola, self.parabola.phase(), self.parabola.rules(), settings);
        Ok(())
    }

    fn save(&self, state: &mut State) {
        state.put("throw.home", &self.home.0.extend(self.home.1).to_array());
        self.comparison.save(state);
    }

    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        let [x, y, z, radius] = state.array("throw.home")?;
        (self.parabola, self.home) = (Parabola::of(settings)?, (DVec3::new(x, y, z), radius));
        self.comparison.restore(state, (&self.parabola, LANES), self.parabola.rules(), settings)
    }

    fn resolve(&self, settings: &mut Settings) {
        self.comparison.resolve(settings);
    }

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        draw::draw(self, sampling, frame);
    }

    fn count(&self) -> usize {
        1
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        let Phase { x, v } = self.comparison.phase();
        Box::new(
            [Body { position: DVec3::from_slice(&x), velocity: DVec3::from_slice(&v), mass: 1.0 }]
                .into_iter(),
        )
    }

    fn conserved(&self) -> Conserved {
        Conserved::energy_alone(self.parabola.energies(&self.comparison.phase()))
    }

    fn describe(&self) -> Description {
        let typed = |vector: DVec3| Value::Text(text::list(&vector.to_array()));
        let ui_hints = UiHints {
            hint: "Drag the arrow, or the point where it starts",
            arrangement: vec![
                (PLACE.key, typed(self.parabola.start)),
                (AIM.key, typed(self.parabola.velocity)),
            ],
            ..UiHints::default()
        };
        Description::new(2.0 * self.parabola.seconds(), &[PLACE, AIM], ui_hints)
            .with_coordinates(self.coordinates())
    }
}
