//! Switching the pull of dark matter off, and on again.

use super::columns::Point;
use super::{Cloud, Role};

/// 2⁻⁶⁰. What is left of a dark body's mass pulls far less than rounding does, and gives the mass back exactly.
const REMNANT: f32 = 1.0 / (1u64 << 60) as f32;

impl Cloud {
    /// The forces must be found anew after it.
    pub(super) fn set_dark_matter(&mut self, pulls: bool) {
        if std::mem::replace(&mut self.has_dark_matter, pulls) == pulls {
            return;
        }
        let (styles, factor) = (&self.looks.styles, if pulls { REMNANT.recip() } else { REMNANT });
        let weighed =
            |slot: usize, mass: f32| if styles[slot].role == Role::Dark { mass * factor } else { mass };
        self.columns
            .update(self.shown.clone(), |slot, point| Point { mass: weighed(slot, point.mass), ..point });
        self.kept_masses.iter_mut().enumerate().for_each(|(slot, mass)| *mass = weighed(slot, *mass));
        let totals = self.columns.totals();
        (self.mass_sum, self.center) = (totals.mass, totals.center);
    }
}
