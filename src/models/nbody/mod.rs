//! A cloud of up to billions of bodies in f32 columns, under center pull or true gravity.
//!
//! Bodies live in slots, in an order where any first part is a fair sample. The `shown` slots are
//! the cloud. The others have no mass and move unseen, ready for when the count goes up again.

mod census;
mod center;
mod change;
mod columns;
mod crowding;
mod data;
mod equilibrium;
mod field;
mod framing;
mod generate;
mod gpu;
mod gpu_state;
mod guests;
mod halo;
mod hosts;
mod instances;
mod integrate;
mod kick;
mod light;
mod marks;
mod measure;
mod model;
mod neighborhoods;
mod palette;
pub(crate) mod params;
mod placement;
mod relatives;
mod resample;
mod save;
mod scale;
mod style;
#[cfg(test)]
mod tests;
mod timestep;
mod traces;
mod ui_hints;

pub(crate) use data::Original;
pub(crate) use equilibrium::Balance;
pub(crate) use field::Solver;
pub(crate) use generate::{Blueprint, Recipe, Seed};
pub(crate) use hosts::Galaxies;
pub(crate) use style::{Role, Style};
pub(crate) use timestep::PLUNGING_STEP;

use super::Purpose;
use crate::base::bodies::{Body, Details, Kinds};
use crate::base::params::{Settings, Value};
use crate::gpu::compute::Accelerator;
use crate::models::keys::{DEVICE, DT, G, G_CHANGE, SOFTENING};
use crate::view::frame::{Frame, Lighting, Sampling};
use center::Kernel;
use columns::Columns;
use field::Field;
use glam::DVec3;
use gpu_state::GpuState;
use integrate::{Integrator, Stages};
use params::INTEGRATOR;
use scale::Scale;
use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;
use timestep::TimestepStats;

/// How many bodies stand for the cloud in estimates.
const SAMPLE: usize = 2048;

pub(crate) struct Cloud {
    columns: Columns,
    kernel: Kernel,
    field: Field,
    integrator: Integrator,
    stages: Vec<Stages>,
    /// While there is one, the columns, the field and the center may be behind. See [`Cloud::download`].
    gpu_state: Option<Box<GpuState>>,
    accelerator: Arc<Accelerator>,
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
    pace: TimestepStats,
    gentle: bool,
    has_dark_matter: bool,
    softening: f64,
    fixed_dt: Option<f64>,

    supply: Supply,
    guests: guests::Guests,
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
            gpu_state: None,
            accelerator: Accelerator::shared(),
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
            pace: TimestepStats::default(),
            gentle: settings.get(&G_CHANGE) == "gentle",
            has_dark_matter: true,
            softening: settings.get(&SOFTENING),
            fixed_dt: settings.get(&DT),
            supply,
            guests: Default::default(),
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
            Supply::Generated { blueprint, .. } => blueprint.total_mass + self.guests.mass,
            Supply::Data(ref data) => data.total_mass,
        }
    }

    /// The first shown bodies, in the world.
    fn sample(&self) -> Vec<Body> {
        self.shown.clone().take(SAMPLE).map(|slot| self.body(slot)).collect()
    }

    fn body(&self, slot: usize) -> Body {
        self.scale.world(self.columns.get(slot))
    }

    fn dt(&self) -> f64 {
        self.fixed_dt.unwrap_or_else(|| self.suggested_dt())
    }

    fn discard(&mut self) {
        (self.columns, self.shown, self.center) = (Columns::default(), 0..0, DVec3::ZERO);
        (self.field, self.stages, self.gpu_state) = (Field::new(self.field.solver), Vec::new(), None);
        (self.looks.styles, self.guests) = Default::default();
        self.looks.restyled(0);
    }

    fn resolve(&self, settings: &mut Settings) {
        settings.set(DT.spec.key, Value::Number(self.dt()));
        settings.set(SOFTENING.spec.key, Value::Number(self.softening));
        settings.set(INTEGRATOR.spec.key, Value::Choice(self.integrator.key()));
        settings.set(DEVICE.spec.key, Value::Choice(if self.gpu_state.is_some() { "gpu" } else { "cpu" }));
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

    fn details(&self) -> Details {
        if let Supply::Data(data) = &self.supply {
            let rows = (0..data.slots.len()).filter(|&row| self.slot_of(row).is_some());
            return data.original.bodies.details.lasting(&Vec::from_iter(rows.map(|row| row as u32)));
        }
        let code = |style: &Style| if style.role == Role::Dark { Kinds::HALO } else { Kinds::DISK };
        let codes: Vec<u8> =
            self.looks.styles.get(self.shown.clone()).unwrap_or_default().iter().map(code).collect();
        Details {
            kinds: Kinds::of_gadget(if codes.contains(&Kinds::HALO) { codes } else { Vec::new() }),
            ..Details::default()
        }
    }
}
