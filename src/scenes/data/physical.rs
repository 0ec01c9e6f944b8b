//! From a snapshot's stored numbers to physical ones: a halo is unwrapped from its periodic box, comoving
//! coordinates are scaled, and velocities gain the Hubble flow.

use crate::base::bodies::{Bodies, Body, Details, Numbers, PeriodicBox, Summary, Vectors};
use crate::base::text;
use crate::base::units::Units;
use crate::io::Cosmology;
use glam::DVec3;
use rayon::prelude::*;

#[derive(Clone, Copy, Debug)]
pub(super) struct Conversion {
    unwrapping: Option<PeriodicBox>,
    cosmology: Option<Cosmology>,
    /// H(a), and the physical point about which it acts.
    hubble_flow: (f64, DVec3),
}

impl Conversion {
    /// Returns `None` if the stored numbers are physical already. The Hubble flow is added later, once the
    /// units are known.
    pub(super) fn new(periodic: Option<PeriodicBox>, cosmology: Option<Cosmology>) -> Option<Self> {
        let unwrapping = periodic.filter(PeriodicBox::is_across_an_edge);
        (unwrapping.is_some() || cosmology.is_some()).then_some(Self {
            unwrapping,
            cosmology,
            hubble_flow: (0.0, DVec3::ZERO),
        })
    }

    /// `all` is the summary of the converted bodies.
    pub(super) fn with_hubble_flow(self, units: &Units, all: &Summary) -> Self {
        let rate =
            self.cosmology.zip(units.cgs).map(|(own, [length, _, speed])| own.hubble_rate(length, speed));
        Self { hubble_flow: (rate.unwrap_or(0.0), all.center_of_mass), ..self }
    }

    /// The factors of length, mass and velocity.
    fn factors(&self) -> [f64; 3] {
        self.cosmology.map_or([1.0; 3], Cosmology::to_physical)
    }

    pub(super) fn length_factor(&self) -> f64 {
        self.factors()[0]
    }

    pub(super) fn apply(&self, bodies: &Bodies) -> Bodies {
        let ([length, mass, speed], (rate, center)) = (self.factors(), self.hubble_flow);
        let body = |row: usize| {
            let Body { position, velocity, .. } = bodies.get(row);
            let position = length * self.unwrapping.map_or(position, |own| own.wrap(position));
            (position, speed * velocity + rate * (position - center))
        };
        let vectors = |pick: fn((DVec3, DVec3)) -> DVec3| {
            let axis =
                |axis: usize| (0..bodies.len()).into_par_iter().map(|row| pick(body(row))[axis]).collect();
            Vectors([0, 1, 2].map(|index| Numbers::F64(axis(index))))
        };
        let mut details = bodies.details.clone();
        // SWIFT stores u a^(3γ − 3), where γ is 5/3 unless it was built otherwise.
        if let Some(own) = self.cosmology.filter(|own| own.is_swift) {
            for energies in
                details.extras.iter_mut().filter(|extra| Details::ENERGIES.contains(&&*extra.name))
            {
                energies.values =
                    energies.values.iter().map(|energy| energy / own.scale_factor.powi(2)).collect();
            }
        }
        Bodies {
            positions: vectors(|body| body.0),
            velocities: if bodies.velocities.is_empty() {
                Vectors::default()
            } else {
                vectors(|body| body.1)
            },
            masses: bodies.masses.iter().map(|own| mass * own).collect(),
            details,
        }
    }

    /// Describes the conversion to the user.
    pub(super) fn sentences(&self) -> impl Iterator<Item = String> {
        let unwrapped = self
            .unwrapping
            .map(|_| "It lies across an edge of its periodic box, and is unwrapped.".to_owned());
        let scaled = self.cosmology.map(|own| {
            let (a, redshift) = (text::brief(own.scale_factor, 4), text::brief(own.redshift(), 4));
            let h = own.h.filter(|_| !own.is_swift).map(|h| format!(" and h = {}", text::brief(h, 4)));
            format!(
                "It is comoving, with a = {a} (z = {redshift}){}. It runs in physical units, with the Hubble flow added and no further expansion.",
                h.unwrap_or_default()
            )
        });
        let assumed = self.cosmology.filter(|own| !own.is_complete()).map(|_| {
            "It does not state its whole cosmology, so the Hubble flow is that of a flat one with Ωm = 0.3.".to_owned()
        });
        [unwrapped, scaled, assumed].into_iter().flatten()
    }
}
