//! The spring pendulum: a wall, a spring, a cart, a rod and a bob.

mod draw;
mod driven;
mod law;
mod params;
mod plot_panel;

pub(crate) use params::{declare, declare_driven};

use super::integrators::params::INTEGRATOR;
use super::integrators::{IntegratorComparison, Rules};
use super::{Description, Model, Purpose, UiHints};
use crate::base::bodies::Body;
use crate::base::change::Change;
use crate::base::error::Result;
use crate::base::params::{Effect, Settings, Value};
use crate::base::state::State;
use crate::physics::ode::{Integrator, LANES, Law, Phase, Stall};
use crate::physics::{Conserved, StepError};
use crate::view::frame::{Frame, Sampling};
use driven::SweepResults;
use glam::DVec3;
use law::{Constants, PHASE};
use params::{DRIVE_FREQUENCY, MOVE_BOB, MOVE_CART, MOVE_WALL, PRESET, RESONANCE, SECTION, STATE, WALL};
use std::cell::RefCell;
use std::f64::consts::TAU;

/// The most that a drag stretches the spring or moves the wall, in [`Pendulum::size`]s.
const REACH: f64 = 0.9;

pub(crate) struct Pendulum {
    constants: Constants,
    comparison: IntegratorComparison,
    wall: f64,
    /// The length that the apparatus is drawn in proportion to.
    size: f64,
    /// What has been computed ahead for the plots of a driven pendulum.
    survey: RefCell<SweepResults>,
}

/// A start, at which the drive's phase is 0.
fn phase_of([x, theta, v, omega]: [f64; 4], constants: &Constants) -> Phase {
    Phase { x: vec![x, theta, 0.0, 0.0], v: vec![v, omega, constants.phase_rate(), 0.0] }
}

/// The adaptive integrator steps over a stiff motion, so only a fixed step must be short beside that.
fn rules(constants: &Constants, phase: &Phase, settings: &Settings) -> Rules {
    let is_implicit =
        constants.stiffness().is_some() && settings.get(&INTEGRATOR).is_none_or(Integrator::is_adaptive);
    Rules::at(if is_implicit { constants.slow_timescale(phase) } else { constants.timescale(phase) })
}

fn size_for(constants: &Constants, phase: &Phase) -> f64 {
    constants.length.max(phase.x[0].abs() / REACH)
}

impl Pendulum {
    pub(crate) fn build(settings: &Settings, purpose: Purpose) -> Result<Box<dyn Model>> {
        let constants = params::constants(settings);
        let phase = phase_of(params::start(settings), &constants);
        let (size, rules) = (size_for(&constants, &phase), rules(&constants, &phase, settings));
        let comparison = IntegratorComparison::new(&constants, phase, rules, settings, purpose);
        Ok(Box::new(Self {
            constants,
            comparison,
            wall: settings.get(&WALL),
            size,
            survey: RefCell::default(),
        }))
    }

    fn state(&self) -> [f64; 4] {
        let Phase { x, v } = self.comparison.phase();
        [x[0], x[1], v[0], v[1]]
    }

    fn pivot(&self, x: &[f64]) -> DVec3 {
        DVec3::X * (self.wall + x[0])
    }

    fn bob(&self, x: &[f64]) -> DVec3 {
        let (sin, cos) = x[1].sin_cos();
        self.pivot(x) + self.constants.length * DVec3::new(sin, 0.0, -cos)
    }

    /// Makes the start what a hand at this place would leave: all at rest, with one part moved.
    fn hold(&self, key: &str, hand: DVec3, settings: &mut Settings) {
        let ([mut x, mut theta, ..], mut wall, reach) = (self.state(), self.wall, REACH * self.size);
        if key == MOVE_BOB.key {
            theta = (hand.x - wall - x).atan2(-hand.z);
        } else if key == MOVE_CART.key {
            x = (hand.x - wall).clamp(-reach, reach);
        } else {
            let cart = wall + x;
            wall = hand.x.clamp(-reach, reach).clamp(cart - reach, cart + reach);
            x = cart - wall;
        }
        let specs = STATE.iter().map(|param| param.spec).chain([WALL.spec]);
        specs
            .zip([x, theta, 0.0, 0.0, wall])
            .for_each(|(spec, value)| settings.set(spec.key, spec.nearest(value, 17)));
    }

    /// Five swings.
    fn period(&self) -> f64 {
        let slowest = self.constants.modes().into_iter().find(|&frequency| frequency > 0.0);
        if self.constants.drive > 0.0 {
            return 5.0 * TAU / self.constants.drive_frequency;
        }
        5.0 * TAU * slowest.map_or(self.comparison.rules().timescale, f64::recip)
    }
}

impl Model for Pendulum {
    fn dt(&self) -> f64 {
        self.comparison.dt()
    }

    fn step(&mut self, dt: f64, _: f64) -> Result<(), StepError> {
        self.comparison.step(&self.constants, dt).map_err(|stall| match stall {
            Stall::TooManySubsteps if self.constants.stiffness().is_some() => StepError::SpringTooFast,
            stall => stall.into(),
        })
    }

    fn is_exact(&self) -> bool {
        self.comparison.is_exact()
    }

    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()> {
        match change {
            Change::Act(key, hand) => self.hold(key, DVec3::from_slice(hand), settings),
            Change::Set(key, _) if *key == PRESET.spec.key => params::follow_preset(settings),
            Change::Set(key, _) if settings.spec(key)?.effect == Effect::Reform => {}
            Change::Set(..) => {
                let before = std::mem::replace(&mut self.constants, params::constants(settings));
                let mut phase = self.comparison.phase();
                let rules = rules(&self.constants, &phase, settings);
                // The drive keeps its phase when its frequency changes, so that the wall does not jump.
                if std::mem::replace(&mut phase.v[PHASE], self.constants.phase_rate())
                    != self.constants.phase_rate()
                {
                    self.comparison.jump_to(&self.constants, phase, rules, settings);
                } else {
                    let is_new = before != self.constants || self.constants.stiffness().is_some();
                    self.comparison.go_on(&self.constants, is_new.then_some(rules), settings);
                }
                return Ok(());
            }
        }
        (self.constants, self.wall) = (params::constants(settings), settings.get(&WALL));
        let phase = phase_of(params::start(settings), &self.constants);
        if matches!(change, Change::Set(..)) {
            self.size = size_for(&self.constants, &phase);
        }
        let rules = rules(&self.constants, &phase, settings);
        self.comparison.start_from(&self.constants, phase, rules, settings);
        Ok(())
    }

    fn save(&self, state: &mut State) {
        state.put("pendulum.size", &[self.size]);
        self.comparison.save(state);
    }

    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        (self.constants, self.wall, self.size) =
            (params::constants(settings), settings.get(&WALL), state.one("pendulum.size")?);
        self.comparison.restore(state, (&self.constants, LANES), self.comparison.rules(), settings)
    }

    fn resolve(&self, settings: &mut Settings) {
        self.comparison.resolve(settings);
        params::resolve(settings);
    }

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        let time = self.comparison.shown_time(sampling.lag);
        draw::draw(self, time, sampling.settings, frame);
        plot_panel::write(self, time, sampling.settings, &mut frame.plot_panel);
    }

    fn count(&self) -> usize {
        2
    }

    /// The cart and the bob.
    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        let Phase { x, v } = self.comparison.phase();
        let cart =
            Body { position: self.pivot(&x), velocity: DVec3::X * v[0], mass: self.constants.cart_mass };
        let swing = v[1] * (self.bob(&x) - cart.position).cross(DVec3::Y);
        let bob =
            Body { position: self.bob(&x), velocity: cart.velocity + swing, mass: self.constants.bob_mass };
        Box::new([cart, bob].into_iter())
    }

    fn conserved(&self) -> Conserved {
        Conserved::energy_alone(self.constants.energies(&self.comparison.phase()))
    }

    fn describe(&self) -> Description {
        let state = STATE
            .iter()
            .zip(self.state())
            .map(|(param, value)| (param.spec.key, param.spec.nearest(value, 17)));
        let ui_hints = UiHints {
            hint: "Drag the bob, the cart or the wall",
            arrangement: state.chain([(WALL.spec.key, Value::Number(self.wall))]).collect(),
            idle: Vec::from_iter(
                [DRIVE_FREQUENCY.spec.key, RESONANCE.spec.key, SECTION.spec.key]
                    .into_iter()
                    .filter(|_| self.constants.drive == 0.0),
            ),
            ..UiHints::default()
        };
        Description::new(self.period(), &[MOVE_CART, MOVE_BOB, MOVE_WALL], ui_hints).with_coordinates(
            STATE.iter().zip(self.state()).map(|(param, value)| (param.spec.key, vec![value])).collect(),
        )
    }
}
