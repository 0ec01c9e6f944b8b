//! How one body looks. Physics never reads it.

use crate::base::color::{self, Srgb};
use crate::view::frame::Tint;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Star,
    /// Shines where the gas is crowded.
    Young,
    /// Shines only where the gas is most crowded.
    Nebula,
    /// A faint star that carries a puff of dust.
    Dust,
    /// Dark matter, which is drawn only on request.
    Dark,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Style {
    pub(super) tint: Tint,
    /// Light, or for dust opacity, about 1 on average.
    pub(super) weight: f32,
    /// The glow's width in thousandths of the distance from the center.
    pub(super) spread: u8,
    pub(super) role: Role,
    /// The galaxy that it came with.
    pub(super) host: u8,
    pub(super) is_in_bulge: bool,
}

impl Style {
    pub(crate) fn new(role: Role, color: Srgb, weight: f64) -> Self {
        Self {
            tint: Tint { color, sparkle: Tint::PLAIN },
            weight: weight as f32,
            spread: 60,
            role,
            ..Self::default()
        }
    }

    pub(crate) fn star(kelvin: f64, weight: f64) -> Self {
        Self::new(Role::Star, color::blackbody(kelvin), weight)
    }

    /// Sets the glow's width, as a share of the distance from the center.
    pub(crate) fn spread(self, share: f64) -> Self {
        Self { spread: (share * 1000.0).round() as u8, ..self }
    }

    pub(crate) fn in_bulge(self) -> Self {
        Self { is_in_bulge: true, ..self }
    }

    pub(crate) fn in_host(self, host: u8) -> Self {
        Self { host, ..self }
    }

    /// Makes the point stand out from the glow more than usual, or less.
    pub(crate) fn sparkle(self, factor: f64) -> Self {
        let sparkle = (factor * f64::from(Tint::PLAIN)).round() as u8;
        Self { tint: Tint { sparkle, ..self.tint }, ..self }
    }
}
