//! Gravity on arrays, with no simulation.

use super::progress;
use crate::base::error::Error;
use crate::base::memory;
use crate::base::params::{Kind, Param, Settings, Spec};
use crate::base::units::Units;
use crate::director::Assignment;
use crate::io::arrays;
use crate::models::keys::{G, SOFTENING};
use crate::physics::field;
use crate::physics::forces::TOLERANCE;
use std::fmt;

const UNITS: Param<&str> = Param::new(Spec {
    key: "units",
    kind: Kind::Choice(Units::KEYS.split_at(Units::ALL.len()).0),
    default: Units::NBODY.key,
    ..Spec::BASE
});

/// Newtonian gravity with Plummer softening, computed on the CPU.
///
/// Up to 1,000 bodies are summed directly in f64. More take the fast multipole method, in f32 about their center.
#[derive(Clone, Debug, Default)]
pub struct Forces(Vec<Assignment>);

/// The field that each body feels from all the others, in the order of the bodies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// x, y and z.
    pub acceleration: Vec<[f64; 3]>,
    /// The potential energy for each unit of mass, which is negative.
    pub potential: Vec<f64>,
}

impl Forces {
    /// Sets `units` (`nbody` by default), `G` (that of the units), `softening` (0) or `tolerance` (1e-3). It is checked by [`Self::evaluate`].
    #[must_use]
    pub fn set(mut self, key: &str, value: impl fmt::Display) -> Self {
        self.0.push((key.to_owned(), value.to_string()));
        self
    }

    /// Finds each body's acceleration and potential.
    ///
    /// # Errors
    ///
    /// If a setting is bad, the lengths differ, a number is not finite, a mass is negative, or the work would
    /// not fit in memory.
    pub fn evaluate(&self, positions: &[[f64; 3]], masses: &[f64]) -> Result<Field, Error> {
        let specs = [Spec { default: "auto", ..G.spec }, UNITS.spec, SOFTENING.spec, TOLERANCE.spec];
        let mut settings = Settings::default().declare(&specs);
        settings.assign_all(&self.0)?;
        let units =
            Units::ALL.into_iter().find(|units| units.key == settings.get(&UNITS)).unwrap_or(Units::NBODY);
        let g = settings.find(&G).unwrap_or(units.g);
        let [softening, tolerance] = [&SOFTENING, &TOLERANCE].map(|param| settings.get(param));
        memory::room_for_bodies(0, positions.len(), field::BYTES_PER_BODY)?;
        arrays::check(positions, None, Some(masses))?;
        let progress = progress::current();
        let go_on = |share: f64| {
            progress.report(share);
            !progress.is_canceled()
        };
        let law = field::FieldParams { g, softening, tolerance };
        let (acceleration, potential) = field::of_arrays(positions, masses, law, &go_on)?;
        progress.check().map(|()| Field { acceleration, potential })
    }
}
