//! The particles at the moment that is drawn.

use crate::base::bodies::{Bodies, Body};
use crate::physics::Scale;
use crate::physics::particles::{Attributes, ID, Particle, Particles, SPECIES};
use crate::physics::sph::Gas;
use glam::DVec3;
use std::sync::Arc;

/// Gives the particle with an index, in internal units, as it is at the moment that is drawn.
pub(crate) trait ParticleAt: Fn(usize) -> Particle + Sync {}
impl<F: Fn(usize) -> Particle + Sync> ParticleAt for F {}

/// The gas at the moment that is drawn.
#[derive(Clone, Copy)]
pub(crate) struct GasMoment<'a> {
    /// The gas at the end of the last step.
    pub(crate) gas: &'a Gas,
    /// How far the moment is before that, in internal time and on the gas's [clock](Gas::clock).
    pub(crate) lags: [f32; 2],
}

/// The particles are in an order where any first part is a fair sample.
pub(crate) struct Snapshot<'a, F> {
    pub(crate) attributes: &'a Attributes,
    pub(crate) particle: F,
    pub(crate) scale: Scale,
    /// The file whose rows the ids are, as far as it goes.
    pub(crate) table: Option<&'a Arc<Bodies>>,
    /// Particles that are not drawn, but whose dust adds to the density maps.
    pub(crate) reserve: Option<&'a Particles>,
    /// How far the moment is before the time of the reserve, and of particles on a GPU.
    pub(crate) lag: f32,
    /// Absent if no simulation runs the gas.
    pub(crate) gas: Option<GasMoment<'a>>,
    /// The center of mass, in world coordinates.
    pub(crate) center_of_mass: DVec3,
    /// Whether the particles are symmetric about that point, so that it is steadier than any estimate.
    pub(crate) is_symmetric: bool,
    /// How many objects have a nucleus to follow, or 0 if the particles are one whole.
    pub(crate) objects: u8,
}

impl<'a, F: ParticleAt> Snapshot<'a, F> {
    /// Returns a snapshot with no separate objects and no reserve.
    pub(crate) fn new(
        attributes: &'a Attributes,
        table: Option<&'a Arc<Bodies>>,
        scale: Scale,
        particle: F,
    ) -> Self {
        let center_of_mass = scale.origin;
        Self {
            attributes,
            particle,
            scale,
            table,
            reserve: None,
            lag: 0.0,
            gas: None,
            center_of_mass,
            is_symmetric: false,
            objects: 0,
        }
    }

    pub(super) fn has_pressure(&self) -> bool {
        self.gas.is_some_and(|moment| moment.gas.hydro.is_some())
    }

    /// A particle in the world's units.
    #[inline]
    pub(super) fn body(&self, index: usize) -> Body {
        self.scale.world((self.particle)(index))
    }

    /// Returns a function from a particle's index to its row in the table, if it has one.
    pub(super) fn rows(&self) -> impl Fn(usize) -> Option<usize> + Copy + Sync + use<'a, F> {
        let (ids, len) = (self.attributes.get(&ID), self.table.map_or(0, |table| table.len()));
        move |index| Some(ids[index] as usize).filter(|&row| row < len)
    }
}

/// Gives the particles that are these rows of a table their ids and species.
pub(crate) fn rows_as_attributes(table: &Bodies, rows: &[u32], attributes: &mut Attributes) {
    let species = table.details.kinds.species();
    attributes.resize(rows.len());
    attributes.fill(&ID, 0..rows.len(), |index| rows[index]);
    attributes.fill(&SPECIES, 0..rows.len(), |index| species(rows[index] as usize) as u8);
}
