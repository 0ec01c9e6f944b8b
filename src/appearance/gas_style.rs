//! The look of gas, and of the stars that form from it.
//!
//! A gas body carries a puff of dust, and shines for the young stars within it that are too few to be a body of their
//! own. The dust follows the present density, and the light the recent one. So a dark lane lies where gas is being
//! compressed, with the blue arm behind it. A star that has formed is a pink nebula at first, then a blue cluster, and
//! then fades and reddens.

use super::decorations::Activity;
use super::style::{NEBULA_COLOR, Style};
use crate::base::bodies::Species;
use crate::base::color::{self, Srgb};
use glam::Vec3;

/// The weight of young stars at the usual density, and the factor at which that levels off in denser gas.
const YOUNG_WEIGHT: f32 = 1.45;
const MOST_LIGHT: f32 = 12.0;
/// The weight of a nebula in the densest gas.
const NEBULA_WEIGHT: f32 = 540.0;
/// The weight of dust at the usual density. Past the second density it falls, so that a nucleus is no black blot.
const DUST_WEIGHT: f32 = 1.35;
const DUSTIEST: f32 = 6.0;
/// The weights of a formed star when it is new and when it is old.
const CLUSTER_WEIGHTS: (f32, f32) = (40.0, 0.5);
/// The age on the gas's clock by which a new star's nebula has gone.
const NEBULA_AGE: f32 = 0.7;
/// The activity of a formed star when it is new.
const NEWBORN_ACTIVITY: f32 = 8.0;

/// How much a gas body shines and how much it hides.
#[derive(Clone, Copy)]
pub(super) struct GasState {
    /// The present density, over the usual one.
    density: f32,
    /// The light of its young stars.
    light: f32,
    opacity: f32,
}

impl GasState {
    /// The densities are over the usual one. `outwardness` is a factor on the one that makes light, and `dustiness` one
    /// on the dust.
    pub(super) fn new([density, recent_density]: [f32; 2], outwardness: f32, dustiness: f32) -> Self {
        let compression = (density / recent_density.max(1e-9)).clamp(0.3, 3.0).powf(0.75);
        let light = (recent_density * outwardness).powf(1.6) / compression;
        let opacity =
            density.powf(0.25) * compression * compression / (1.0 + (density / DUSTIEST).powf(1.65));
        Self {
            density,
            light: light / (1.0 + light / MOST_LIGHT),
            opacity: DUST_WEIGHT * dustiness * opacity,
        }
    }

    /// Thin gas has few threads, and a nucleus keeps them though its puffs fade.
    pub(super) fn activity(self) -> Activity {
        let thickness = (3.0 * self.density).min(1.0).powf(0.25);
        Activity {
            dust: self.opacity * thickness * (1.0 + self.density / DUSTIEST).powf(0.7),
            young: 0.6 * self.light,
            nebula: MOST_LIGHT * (self.light / MOST_LIGHT).powf(1.3),
            color: Vec3::ONE,
        }
    }

    pub(super) fn young_stars(self, color: Srgb, luminosity: f32) -> Style {
        Style::new(Species::Star, color, (YOUNG_WEIGHT * self.light * luminosity).into())
            .spread((0.015 / (self.density * luminosity).powf(0.25).clamp(0.5, 2.5)).into())
            .sparkle(1.5)
    }

    pub(super) fn nebula(self) -> Style {
        let weight = NEBULA_WEIGHT * (self.light / MOST_LIGHT).powi(2);
        Style::new(Species::Nebula, NEBULA_COLOR, weight.into()).spread(0.003).sparkle(0.6)
    }

    /// Beside threads a puff is only a haze, so it is wider, and can be darker in a nucleus.
    pub(super) fn puff(self, has_threads: bool) -> Style {
        let (darkening, widening) =
            if has_threads { (0.8 * (1.0 + self.density / DUSTIEST).powf(0.6), 1.5) } else { (1.0, 1.0) };
        Style::new(Species::Dust, [0; 3], (darkening * self.opacity).into())
            .spread((0.012 * widening / self.density.powf(0.25).clamp(0.6, 1.6)).into())
    }
}

/// The activity of a formed star. That of its gas fades, while the new stars light a nebula and then outlast it.
pub(super) fn cluster_activity(gas: Activity, age: f32) -> Activity {
    let (left, born) = ((1.0 - age / NEBULA_AGE).max(0.0), NEWBORN_ACTIVITY * (4.0 * age).min(1.0));
    Activity {
        dust: gas.dust * left,
        young: gas.young * left + born / (1.0 + age).powi(2),
        nebula: gas.nebula * left + born * (1.0 - age / (2.0 * NEBULA_AGE)).max(0.0),
        color: Vec3::ONE.lerp(Vec3::new(1.6, 1.0, 0.5), age / (age + 3.0)),
    }
}

/// The style of a formed star of this age on the gas's clock. It brightens quickly at first, and does not pop up. Where
/// nebulae are drawn as shells, it comes out only as it loses its pink, since it would be a round blot among them.
pub(super) fn cluster(age: f32, has_shells: bool) -> Style {
    let (risen, bare) =
        ((8.0 * age).min(1.0), if has_shells { (age / NEBULA_AGE).min(1.0).powi(4) } else { 1.0 });
    let weight = risen * (CLUSTER_WEIGHTS.1 + CLUSTER_WEIGHTS.0 * bare / (1.0 + age).powf(1.5));
    Style::new(Species::Star, cluster_color(age), weight.into())
        .spread((0.004 + 0.003 * age).min(0.04).into())
        .sparkle((0.7 + 0.8 / (1.0 + age / 5.0)).into())
}

pub(super) fn cluster_color(age: f32) -> Srgb {
    let (stars, share) = (
        color::starlight((5500.0 + 25_000.0 / (1.0 + age / 2.0)).into()),
        (age / NEBULA_AGE).min(1.0).powi(2),
    );
    std::array::from_fn(|channel| {
        (f32::from(NEBULA_COLOR[channel]) * (1.0 - share) + f32::from(stars[channel]) * share) as u8
    })
}
