//! A cloud of up to billions of bodies in f32 columns, under center pull.
//!
//! Bodies live in slots, in an order where any first part is a fair sample. The `shown` slots are
//! the cloud. The others have no mass and move unseen, ready for when the count goes up again.

mod center;
mod columns;
mod crowding;
mod data;
mod generate;
mod light;
pub(crate) mod params;
mod recount;
mod save;
mod scale;
mod style;
#[cfg(test)]
mod tests;

pub(crate) use generate::{Blueprint, Recipe, Seed};
pub(crate) use style::{Role, Style};

use super::{Advice, Mark, Model, NotFinite, Purpose, Sampling};
use crate::bodies::{Body, Ranked};
use crate::change::{Change, ModelAction};
use crate::error::{Error, Result};
use crate::frame::{Frame, Lighting};
use crate::params::{Effect, Settings, Value};
use crate::state::State;
use center::{Kernel, Pull};
use columns::{Columns, Point};
use glam::DVec3;
use params::{COUNT, DEVICE_KEY, DT, G, G_CHANGE, REFORM, SOFTENING};
use scale::Scale;
use std::f64::consts::TAU;
use std::ops::Range;

/// Orbits through the center need dt ≤ this × √(ε³/GM).
pub(crate) const PLUNGING_STEP: f64 = 0.25;
/// With less softening than this share of the cloud's size, `dt = auto` stops shrinking.
const LEAST_RESOLVED_LENGTH: f64 = 0.002;
/// The origin catches up when the center of mass is this many internal lengths away.
const ORIGIN_SLACK: f64 = 0.25;
/// A pull that takes this many crossing times to act no longer sets the pace.
const SLOWEST_PULL: f64 = 2.0;
/// How many bodies stand for the cloud in estimates.
const SAMPLE: usize = 2048;

pub(crate) struct Cloud {
    columns: Columns,
    kernel: Kernel,
    scale: Scale,
    shown: Range<usize>,
    /// The masses of the slots that are never dropped, to give back when they are shown again.
    kept_masses: Vec<f32>,
    /// The sum of the mass column, and the center of mass, in internal units.
    mass_sum: f64,
    center: DVec3,

    g: f64,
    /// The G that the cloud would be in balance with.
    balanced_g: f64,
    /// The share of that G below which half of the balanced bodies would escape.
    unbinding_share: f64,
    /// Whether G has changed suddenly since the cloud was formed.
    disturbed: bool,
    gentle: bool,
    softening: f64,
    fixed_dt: Option<f64>,

    supply: Supply,
    purpose: Purpose,
    looks: light::Looks,
}

/// Where the bodies came from.
enum Supply {
    Generated {
        blueprint: &'static Blueprint,
        seed: u64,
    },
    /// `slots[row]` holds that row of the file.
    Data {
        slots: Vec<u32>,
        total_mass: f64,
        turning_radius: f64,
    },
}

impl Cloud {
    /// A cloud without bodies yet.
    fn empty(supply: Supply, scale: Scale, settings: &Settings, purpose: Purpose) -> Self {
        Self {
            columns: Columns::default(),
            kernel: Kernel::new(),
            scale,
            shown: 0..0,
            kept_masses: Vec::new(),
            mass_sum: 0.0,
            center: DVec3::ZERO,
            g: settings.get(&G),
            balanced_g: settings.get(&G),
            unbinding_share: 0.0,
            disturbed: false,
            gentle: settings.get(&G_CHANGE) == "gentle",
            softening: settings.get(&SOFTENING),
            fixed_dt: settings.get(&DT),
            supply,
            purpose,
            looks: light::Looks::new(Lighting::default(), 1.0, 1.0),
        }
    }

    fn blueprint(&self) -> Option<&'static Blueprint> {
        match self.supply {
            Supply::Generated { blueprint, .. } => Some(blueprint),
            Supply::Data { .. } => None,
        }
    }

    fn total_mass(&self) -> f64 {
        match self.supply {
            Supply::Generated { blueprint, .. } => blueprint.total_mass,
            Supply::Data { total_mass, .. } => total_mass,
        }
    }

    /// The time that a circular orbit of this radius takes per radian. Where the pull is too weak to
    /// matter, about the time to cross that radius.
    fn dynamical_time(&self, radius: f64) -> f64 {
        let time = radius * (radius / (self.g * self.total_mass())).sqrt();
        let crossing = radius / self.scale.speed;
        if time.is_normal() { time.min(SLOWEST_PULL * crossing) } else { crossing }
    }

    /// The first shown bodies, in the world.
    fn sample(&self) -> Vec<Body> {
        self.shown.clone().take(SAMPLE).map(|slot| self.scale.world(self.columns.get(slot))).collect()
    }

    fn set_g(&mut self, g: f64) -> Result<()> {
        if self.gentle && g > 0.0 && self.g > 0.0 {
            let k = g / self.g;
            let mut scale = self.scale;
            scale.squeeze(k, &self.columns.totals());
            if !(1e-120..1e120).contains(&scale.time()) {
                return Err(Error::input(
                    "that is too large a change of G to make gently; set g_change to sudden",
                ));
            }
            self.scale = scale;
            self.softening /= k;
            self.balanced_g *= k;
        } else {
            self.disturbed |= g != self.g;
        }
        self.g = g;
        Ok(())
    }

    /// Moves the origin onto the center of mass, so that a wandering cloud keeps its digits.
    fn recenter(&mut self) {
        let totals = self.columns.totals();
        let (shift, boost) = (totals.center.as_vec3(), totals.velocity.as_vec3());
        self.columns.update(0..self.columns.len(), |_, point| Point {
            position: point.position - shift,
            velocity: point.velocity - boost,
            ..point
        });
        self.scale.origin = self.scale.world_position(shift.as_dvec3());
        self.scale.drift = self.scale.world_velocity(boost.as_dvec3());
        self.center = self.columns.totals().center;
    }

    /// Takes the present state as the one that the present G holds together.
    fn note_balance(&mut self) {
        let sample = self.sample();
        let center = self.scale.world_position(self.center);
        let just_bound = |body: &Body| {
            let reach = body.position.distance(center).hypot(self.softening);
            let speed = body.velocity.distance(self.scale.drift);
            speed * speed * reach / (2.0 * (self.total_mass() - body.mass))
        };
        self.unbinding_share = Ranked::new(sample.iter().map(just_bound)).at(0.5) / self.g;
        (self.balanced_g, self.disturbed) = (self.g, false);
    }
}

impl Model for Cloud {
    fn dt(&self) -> f64 {
        self.fixed_dt.unwrap_or_else(|| {
            // A balanced scene may keep its orbits off the center and allow a longer step. A
            // stronger pull than it is balanced for sends them through.
            let allowed = self.blueprint().map_or(PLUNGING_STEP, |blueprint| blueprint.step);
            let step = (allowed * (self.balanced_g / self.g).min(1.0)).max(allowed.min(PLUNGING_STEP));
            let length = self.softening.clamp(LEAST_RESOLVED_LENGTH * self.scale.length, self.scale.length);
            step * self.dynamical_time(length)
        })
    }

    fn step(&mut self, dt: f64) -> std::result::Result<(), NotFinite> {
        let pull = Pull {
            g: self.scale.internal_g(self.g),
            total_mass: self.mass_sum,
            center: self.center,
            softening: self.softening / self.scale.length,
            dt: dt / self.scale.time(),
        };
        let moment = self.kernel.step(&mut self.columns, &pull);
        self.scale.origin += self.scale.drift * dt;
        if self.mass_sum > 0.0 {
            self.center = moment / self.mass_sum;
        }
        if moment.is_finite() && self.center.length() > ORIGIN_SLACK {
            self.recenter();
        }
        let finite = moment.is_finite() && self.center.is_finite() && self.scale.origin.is_finite();
        if finite { Ok(()) } else { Err(NotFinite) }
    }

    fn apply(&mut self, change: &Change, settings: &Settings) -> Result<()> {
        match *change {
            Change::Set(key, _) if key == COUNT.spec.key => self.recount(settings.get(&COUNT) as usize)?,
            Change::Set(key, _) if key == G.spec.key => self.set_g(settings.get(&G))?,
            Change::Set(key, _) if key == SOFTENING.spec.key => self.softening = settings.get(&SOFTENING),
            Change::Set(key, _) if settings.spec(key)?.effect != Effect::Reform => {
                self.gentle = settings.get(&G_CHANGE) == "gentle";
                self.fixed_dt = settings.get(&DT);
            }
            Change::Set(..) | Change::Act(_) => self.reform(settings),
        }
        Ok(())
    }

    fn save(&self, state: &mut State) {
        self.save_to(state);
    }

    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        self.restore_from(state, settings)
    }

    fn transforms(&self, key: &str) -> bool {
        // A file restarts exactly as it was read.
        key == G.spec.key && self.gentle && self.g > 0.0 && self.blueprint().is_some()
    }

    fn discard(&mut self) {
        (self.columns, self.shown, self.center) = (Columns::default(), 0..0, DVec3::ZERO);
        self.looks.styles = Vec::new();
        self.looks.restyled(0);
    }

    fn resolve(&self, settings: &mut Settings) {
        settings.set(DT.spec.key, Value::Number(self.dt()));
        settings.set(SOFTENING.spec.key, Value::Number(self.softening));
        settings.set(DEVICE_KEY, Value::Choice("cpu"));
    }

    fn period(&self) -> f64 {
        TAU * self.dynamical_time(match self.supply {
            Supply::Generated { .. } => self.scale.length,
            Supply::Data { turning_radius, .. } => turning_radius,
        })
    }

    fn fill(&self, sampling: &Sampling, frame: &mut Frame) {
        self.fill_frame(sampling, frame);
    }

    fn count(&self) -> usize {
        self.shown.len()
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        let body = |slot: usize| self.scale.world(self.columns.get(slot));
        match &self.supply {
            Supply::Generated { .. } => Box::new(self.shown.clone().map(body)),
            Supply::Data { slots, .. } => {
                let slots = slots.iter().map(|&slot| slot as usize);
                Box::new(slots.filter(|slot| self.shown.contains(slot)).map(body))
            }
        }
    }

    fn energy(&self) -> f64 {
        let (scale, total_mass) = (self.scale, self.mass_sum * self.scale.mass);
        let (g, softening, center) = (self.g, self.softening, self.center);
        let [energy] = self.columns.sum(|point| {
            let body = scale.world(point);
            let distance = point.position.as_dvec3().distance(center) * scale.length;
            let reach = (distance * distance + softening * softening).sqrt();
            let potential = if reach > 0.0 { -g * (total_mass - body.mass) / reach } else { 0.0 };
            [body.mass * (body.velocity.length_squared() / 2.0 + potential)]
        });
        energy
    }

    fn actions(&self) -> &'static [ModelAction] {
        if self.blueprint().is_some() { &[REFORM] } else { &[] }
    }

    fn advice(&self) -> Advice {
        let mut advice = Advice {
            caveat: "Center pull: each body is drawn only toward the center of mass. It is a fast \
                     shortcut, not Newton's N-body gravity.",
            ..Advice::default()
        };
        if !self.gentle {
            advice.marks.push(Mark {
                key: G.spec.key,
                value: self.unbinding_share * self.balanced_g,
                label: "flies apart",
            });
        }
        if !self.gentle || self.disturbed {
            advice.actions.extend(self.actions());
        }
        advice
    }
}
