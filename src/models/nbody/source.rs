//! The source of a cloud's particles. Nothing else depends on whether they were generated or read.

use super::initial_conditions::{InitialConditions, ObjectSampler};
use super::timestep::StepLimits;
use crate::appearance::Appearance;
use crate::base::bodies::Bodies;
use crate::base::params::Settings;
use crate::models::keys::GAS_FRACTION;
use crate::models::keys::SOFTENING;
use crate::physics::Scale;
use crate::view::touch::ThrowScale;
use std::sync::Arc;

/// The file that a cloud is made from.
#[derive(Clone, Default)]
pub(crate) struct FileBodies {
    pub(crate) bodies: Arc<Bodies>,
    /// The radius of the orbit whose period sets the default speed.
    pub(crate) turning_radius: f64,
    pub(crate) fills_a_box: bool,
    /// The stride that the file was read at.
    pub(crate) stride: u64,
}

pub(super) enum Origin {
    Generated(InitialConditions),
    File(FileBodies),
}

pub(super) struct CloudSource {
    pub(super) origin: Origin,
    /// The total mass, and an internal length at the start, in the world.
    pub(super) mass: f64,
    pub(super) length: f64,
    /// The radius that holds nearly all of it, in internal lengths.
    pub(super) radius: f64,
    /// The period, as a number of dynamical times, and the radius of those in internal lengths.
    pub(super) period: [f64; 2],
    pub(super) step_limits: StepLimits,
    pub(super) objects: ObjectSampler,
    /// About the share of the bodies that are gas with pressure, for the checks of memory.
    pub(super) gas_share: f64,
}

impl CloudSource {
    pub(super) fn generated(initial: &InitialConditions, settings: &Settings) -> Self {
        Self {
            origin: Origin::Generated(*initial),
            mass: initial.weigh.map_or(initial.total_mass, |weigh| weigh(settings)),
            length: initial.length,
            radius: initial.radius,
            period: [initial.period, 1.0],
            step_limits: StepLimits { plunging: initial.step, passing: initial.passing_step },
            objects: initial.objects,
            gas_share: settings.find(&GAS_FRACTION).unwrap_or(0.0),
        }
    }

    pub(super) fn initial_conditions(&self) -> Option<InitialConditions> {
        if let Origin::Generated(initial) = self.origin { Some(initial) } else { None }
    }

    /// The softening that the settings ask for. An automatic one has shrunk with the cloud, which now has this `scale`.
    pub(super) fn softening(&self, settings: &Settings, scale: &Scale) -> f64 {
        let auto = || {
            self.initial_conditions()
                .map_or(0.0, |initial| initial.auto_softening * (scale.length / self.length))
        };
        settings.find(&SOFTENING).unwrap_or_else(auto)
    }

    pub(super) fn table(&self) -> Option<&Arc<Bodies>> {
        if let Origin::File(file) = &self.origin { Some(&file.bodies) } else { None }
    }

    /// Takes the total mass that these settings give a generated scene.
    pub(super) fn weigh(&mut self, settings: &Settings) {
        self.mass = self
            .initial_conditions()
            .and_then(|initial| initial.weigh)
            .map_or(self.mass, |weigh| weigh(settings));
    }

    /// The number of galaxies in the initial conditions, if the scene states it.
    pub(super) fn galaxies(&self) -> Option<u8> {
        Some(self.initial_conditions()?.galaxies?.count)
    }

    /// The scales of a throw that follow from the source.
    pub(super) fn throw_scale(&self, scale: &Scale) -> ThrowScale {
        ThrowScale { mass: self.mass, radius: self.radius * scale.length, ..ThrowScale::default() }
    }

    pub(super) fn appearance(&self) -> Appearance {
        match &self.origin {
            Origin::Generated(initial) => {
                Appearance::of_scene(initial.lighting, initial.galaxies, self.radius, self.length)
            }
            Origin::File(file) => Appearance::of_table(&file.bodies, file.fills_a_box, self.length),
        }
    }
}
