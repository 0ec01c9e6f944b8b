//! The expansion of a comoving snapshot, and how its stored numbers relate to physical ones.

use crate::base::units::MEGAPARSEC;

/// The cosmology that is assumed for a snapshot that does not state one.
const USUAL_OMEGA_MATTER: f64 = 0.3;
const USUAL_H: f64 = 0.7;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cosmology {
    pub(crate) scale_factor: f64,
    /// Gadget and AREPO store x h/a, v/√a and m h. SWIFT stores x/a, the peculiar velocity and m.
    pub(crate) is_swift: bool,
    /// The Hubble constant over 100 km/s/Mpc.
    pub(crate) h: Option<f64>,
    pub(crate) omega_matter: Option<f64>,
    pub(crate) omega_lambda: Option<f64>,
    /// H(a) in physical speed per physical length, if the file states it.
    pub(crate) hubble_rate: Option<f64>,
}

impl Cosmology {
    /// Whether a header's time is the scale factor of its redshift.
    pub(super) fn is_scale_factor(time: f64, redshift: f64) -> bool {
        time > 0.0 && (time * (1.0 + redshift) - 1.0).abs() < 1e-3
    }

    pub(crate) fn redshift(&self) -> f64 {
        self.scale_factor.recip() - 1.0
    }

    /// The factors that turn a stored length, mass and velocity into physical ones.
    pub(crate) fn to_physical(self) -> [f64; 3] {
        let (a, h) = (self.scale_factor, self.h.unwrap_or(1.0));
        if self.is_swift { [a, 1.0, 1.0] } else { [a / h, h.recip(), a.sqrt()] }
    }

    /// Whether [`Self::hubble_rate`] needs no assumption.
    pub(crate) fn is_complete(&self) -> bool {
        self.hubble_rate.is_some() || (self.h.is_some() && self.omega_matter.is_some())
    }

    /// H(a) from the Friedmann equation, for units of length and speed given in cm and cm/s.
    pub(crate) fn hubble_rate(&self, length: f64, speed: f64) -> f64 {
        self.hubble_rate.unwrap_or_else(|| {
            // Lengths that keep an unknown h cancel the one in the Hubble constant.
            let h = self.h.unwrap_or(if self.is_swift { USUAL_H } else { 1.0 });
            h * 1e7 / MEGAPARSEC * length / speed * self.expansion_rate()
        })
    }

    /// H(a) over its value today.
    pub(super) fn expansion_rate(&self) -> f64 {
        let (a, matter) = (self.scale_factor, self.omega_matter.unwrap_or(USUAL_OMEGA_MATTER));
        let lambda = self.omega_lambda.unwrap_or(1.0 - matter);
        (matter / a.powi(3) + (1.0 - matter - lambda) / a.powi(2) + lambda).max(0.0).sqrt()
    }
}
