//! A cloud of up to billions of bodies in f32 columns, under center pull or true gravity.
//!
//! Bodies live in slots, in an order where any first part is a fair sample. The `shown` slots are
//! the cloud. The others have no mass and move unseen, ready for when the count goes up again.

mod aim;
mod balance;
mod center;
mod columns;
mod crowding;
mod data;
mod field;
mod generate;
mod hosts;
mod integrate;
mod kick;
mod light;
mod measure;
mod neighborhoods;
mod palette;
pub(crate) mod params;
mod recount;
mod relatives;
mod save;
mod scale;
mod style;
#[cfg(test)]
mod tests;
mod timestep;

pub(crate) use balance::Balance;
pub(crate) use data::Original;
pub(crate) use field::Solver;
pub(crate) use generate::{Blueprint, Recipe, Seed};
pub(crate) use hosts::Galaxies;
pub(crate) use style::{Role, Style};
pub(crate) use timestep::PLUNGING_STEP;

use super::gravity::Method;
use super::{Advice, Conserved, Force, ForceErrors, Gravity, Mark, Model, Purpose, Sampling, Stop};
use crate::bodies::{Body, Details, Kinds};
use crate::change::{Change, ModelAction};
use crate::error::{Error, Result};
use crate::frame::{Frame, Lighting};
use crate::params::{Effect, Settings, Value};
use crate::state::State;
use center::Kernel;
use columns::Columns;
use field::Field;
use glam::DVec3;
use integrate::{Integrator, Stages};
use params::{COUNT, DEVICE, DT, G, G_CHANGE, INTEGRATOR, REFORM, SOFTENING, SOLVER, TOLERANCE};
use scale::Scale;
use std::f64::consts::TAU;
use std::ops::Range;
use timestep::Pace;

/// How many bodies stand for the cloud in estimates.
const SAMPLE: usize = 2048;

pub(crate) struct Cloud {
    columns: Columns,
    kernel: Kernel,
    field: Field,
    integrator: Integrator,
    stages: Vec<Stages>,
    scale: Scale,
    shown: Range<usize>,
    /// Whether it was formed as pairs of twins.
    mirrored: bool,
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
    /// Whether it was formed under true gravity.
    formed_true: bool,
    pace: Pace,
    gentle: bool,
    softening: f64,
    fixed_dt: Option<f64>,

    supply: Supply,
    purpose: Purpose,
    looks: light::Looks,
}

/// Where the bodies came from.
enum Supply {
    Generated { blueprint: &'static Blueprint, seed: u64 },
    Data(Box<data::Data>),
}

impl Cloud {
    /// A cloud without bodies yet.
    fn empty(supply: Supply, scale: Scale, settings: &Settings, purpose: Purpose) -> Self {
        Self {
            columns: Columns::default(),
            kernel: Kernel::new(),
            field: Field::new(Solver::of(settings)),
            integrator: Integrator::of(settings),
            stages: Vec::new(),
            scale,
            shown: 0..0,
            mirrored: false,
            kept_masses: Vec::new(),
            mass_sum: 0.0,
            center: DVec3::ZERO,
            g: settings.get(&G),
            balanced_g: settings.get(&G),
            unbinding_share: 0.0,
            disturbed: false,
            formed_true: false,
            pace: Pace::default(),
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
            Supply::Data(_) => None,
        }
    }

    fn total_mass(&self) -> f64 {
        match self.supply {
            Supply::Generated { blueprint, .. } => blueprint.total_mass,
            Supply::Data(ref data) => data.total_mass,
        }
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

    fn set_solver(&mut self, settings: &Settings) -> Result<()> {
        let (before, solver) = (self.field.solver, Solver::of(settings));
        if solver == before {
            return Ok(());
        }
        solver.check_count(self.shown.len(), self.purpose)?;
        if solver.is_true() == before.is_true() {
            self.field.solver = solver;
            let _ = self.solve();
            return Ok(());
        }
        recount::check_room_to_solve(self.columns.len(), solver)?;
        self.field = Field::new(solver);
        self.trim_reserve();
        let _ = self.solve();
        self.find_unbinding_share();
        self.measure_pace();
        Ok(())
    }

    /// In the source's order.
    fn shown_slots(&self) -> Box<dyn Iterator<Item = usize> + '_> {
        match &self.supply {
            Supply::Generated { .. } => Box::new(self.shown.clone()),
            Supply::Data(data) => Box::new(
                data.slots.iter().map(|&slot| slot as usize).filter(|slot| self.shown.contains(slot)),
            ),
        }
    }
}

impl Model for Cloud {
    fn dt(&self) -> f64 {
        self.fixed_dt.unwrap_or_else(|| self.suggested_dt())
    }

    fn step(&mut self, dt: f64) -> std::result::Result<(), Stop> {
        Ok(self.advance(dt)?)
    }

    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()> {
        match *change {
            Change::Set(key, _) if key == COUNT.spec.key => self.recount(settings.get(&COUNT) as usize)?,
            Change::Set(key, _) if key == G.spec.key => self.set_g(settings.get(&G))?,
            Change::Set(key, _) if key == SOFTENING.spec.key => {
                self.softening = settings.get(&SOFTENING);
                let _ = self.solve();
                self.measure_pace();
            }
            Change::Set(key, _) if settings.spec(key)?.effect != Effect::Reform => {
                self.set_solver(settings)?;
                self.integrator = Integrator::of(settings);
                self.gentle = settings.get(&G_CHANGE) == "gentle";
                self.fixed_dt = settings.get(&DT);
            }
            Change::Set(..) | Change::Act(..) => self.reform(settings),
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
        (self.field, self.stages) = (Field::new(self.field.solver), Vec::new());
        self.looks.styles = Vec::new();
        self.looks.restyled(0);
    }

    fn resolve(&self, settings: &mut Settings) {
        settings.set(DT.spec.key, Value::Number(self.dt()));
        settings.set(SOFTENING.spec.key, Value::Number(self.softening));
        settings.set(INTEGRATOR.spec.key, Value::Choice(self.integrator.key()));
        settings.set(DEVICE.key, Value::Choice("cpu"));
        self.blueprint().inspect(|blueprint| (blueprint.resolve)(settings));
    }

    fn period(&self) -> f64 {
        match self.supply {
            Supply::Generated { blueprint, .. } => blueprint.period * self.dynamical_time(self.scale.length),
            Supply::Data(ref data) => TAU * self.dynamical_time(data.original.turning_radius),
        }
    }

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        match &self.supply {
            Supply::Generated { .. } => self.fill_frame(sampling, frame),
            Supply::Data(data) => self.portray(data, sampling, frame),
        }
    }

    fn count(&self) -> usize {
        self.shown.len()
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        Box::new(self.shown_slots().map(|slot| self.scale.world(self.columns.get(slot))))
    }

    fn details(&self) -> Details {
        if let Supply::Data(data) = &self.supply {
            return data
                .original
                .bodies
                .details
                .lasting(&Vec::from_iter(self.shown_slots().map(|slot| data.rows[slot])));
        }
        let code = |style: &Style| if style.role == Role::Dark { Kinds::HALO } else { Kinds::DISK };
        let codes: Vec<u8> =
            self.looks.styles.get(self.shown.clone()).unwrap_or_default().iter().map(code).collect();
        Details {
            kinds: Kinds::of_gadget(if codes.contains(&Kinds::HALO) { codes } else { Vec::new() }),
            ..Details::default()
        }
    }

    fn conserved(&self) -> Conserved {
        self.measure_conserved()
    }

    fn evaluate(&mut self) {
        let _ = self.solve();
        if !self.field.solver.is_true() {
            // Center pull stores no forces, so they are found and dropped.
            let each = |slot: usize, point| {
                let (acceleration, potential) = self.field.at(slot, &point);
                acceleration.extend(potential).to_array()
            };
            std::hint::black_box((self.columns.totals(), self.columns.sum(each)));
        }
    }

    fn gravity(&self) -> Option<&dyn Gravity> {
        Some(self)
    }

    fn actions(&self) -> &'static [ModelAction] {
        if self.blueprint().is_some() { &[REFORM] } else { &[] }
    }

    fn advice(&self) -> Advice {
        let switched = self.blueprint().is_some() && self.formed_true != self.field.solver.is_true();
        let caveat = match self.field.solver {
            _ if switched => {
                "The scene was formed under the other law, and is out of balance. Re-form, above, mends that."
            }
            Solver::Center => {
                "Center pull: each body is drawn only toward the center of mass. It is a fast shortcut, \
                 not Newton's N-body gravity."
            }
            Solver::True(Method::Direct) => "True gravity: every body pulls every other, pair by pair.",
            Solver::True(Method::Tree { .. }) => {
                "True gravity: every body pulls every other, and far ones do so in groups."
            }
        };
        let is_tree = matches!(self.field.solver, Solver::True(Method::Tree { .. }));
        let mut advice = Advice {
            caveat: Some((SOLVER.spec.key, caveat)),
            approximate: !self.field.solver.is_true(),
            idle: Vec::from_iter((!is_tree).then_some(TOLERANCE.spec.key)),
            ..Advice::default()
        };
        if !self.gentle {
            advice.marks.push(Mark {
                key: G.spec.key,
                value: self.unbinding_share * self.balanced_g,
                label: "flies apart",
            });
        }
        if !self.gentle || self.disturbed || switched {
            advice.actions.extend(self.actions());
        }
        advice
    }
}

impl Gravity for Cloud {
    fn forces(&self) -> Box<dyn Iterator<Item = Force> + '_> {
        Box::new(self.shown_slots().map(|slot| self.force_on(slot)))
    }

    fn force_errors(&self, sample: usize) -> ForceErrors {
        self.measure_force_errors(sample)
    }

    fn steps_per_exact_force(&self) -> f64 {
        self.exact_force_cost()
    }
}
