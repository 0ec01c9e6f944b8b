//! The look of gas, and of the stars that form from it.
//!
//! A gas body carries a puff of dust, and shines for the young stars within it that are too few to be a body of their
//! own. The dust follows the present density, and the light the recent one. So a dark lane lies where gas is being
//! compressed, with the blue arm behind it. A star that has formed is a pink nebula at first, then a blue cluster, and
//! then fades and reddens.

use super::SAMPLE;
use super::entry::Entry;
use super::style::{NEBULA_COLOR, Style};
use crate::base::bodies::{Ranked, Species};
use crate::base::color::{self, Srgb};
use crate::base::random::Random;
use crate::physics::particles::Attributes;
use crate::physics::sph::{BIRTH_CLOCK, DENSITY, RECENT_DENSITY};
use crate::view::stars::Tint;
use rayon::prelude::*;

const STREAM: u64 = 0x6a5;
/// The weight of young stars at the usual density, and the factor at which that levels off in denser gas.
const YOUNG_WEIGHT: f32 = 1.45;
const MOST_LIGHT: f32 = 12.0;
/// The share of the gas bodies that shine as nebulae, and their weight in the densest gas.
const NEBULA_SHARE: f32 = 0.025;
const NEBULA_WEIGHT: f32 = 540.0;
/// The weight of dust at the usual density. Past the second density it falls, so that a nucleus is no black blot.
const DUST_WEIGHT: f32 = 1.35;
const DUSTIEST: f32 = 6.0;
/// The weights of a formed star when it is new and when it is old.
const CLUSTER_WEIGHTS: (f32, f32) = (40.0, 0.5);
/// The age on the gas's clock by which a new star's nebula has gone.
const NEBULA_AGE: f32 = 0.7;
/// Gas whose median density is under the first number is drawn as denser than it is, by at most the second. Its arms
/// then stay clear as it is used up, or if the count is low.
const THIN_GAS: (f64, f64) = (0.75, 5.0);

/// The gas at the moment that is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GasMoment {
    pub(crate) has_pressure: bool,
    /// The gas's [clock](crate::physics::sph::Gas::clock) and [revision](crate::physics::sph::Gas::revision).
    pub(crate) clock: f64,
    pub(crate) revision: u64,
}

/// The style of a gas body that has no pressure, and so no density: that of the cold part of a disk without gas.
pub(super) fn without_pressure(style: Style, id: u32) -> Style {
    Style::cold(style.weight.into(), &mut Random::new(0, STREAM, id.into())).in_object(style.object)
}

/// A star of a draw list that changes with the gas.
struct GasEntry {
    /// Its places among the stars and among the dust. A file's gas has no dust.
    rank: u32,
    dust_rank: Option<u32>,
    /// The color of its young stars, or that of a file's gas.
    color: Srgb,
    /// A factor on its light, with a power-law tail that breaks arms into knots. A nebula has none.
    luminosity: Option<f32>,
    /// A factor on the density that grows outward, so that the outer arms shine as the inner ones do.
    outwardness: f32,
}

/// The entries of a draw list that are gas, or stars that formed from it.
pub(super) struct GasEntries {
    entries: Vec<GasEntry>,
    /// The revision of the gas that the list shows.
    revision: Option<u64>,
    /// The share of their weights that they keep beside any paint.
    dimming: f32,
    /// Whether a color map has chosen their tints.
    keeps_tints: bool,
}

impl GasEntries {
    /// Both lists are in the order of the bodies. Painted stars no longer count as gas there.
    pub(super) fn new([stars, dust]: [&[Entry]; 2], ids: &[u32], dimming: f32, keeps_tints: bool) -> Self {
        let of_star = |(rank, star): (usize, &Entry)| {
            let mut random = Random::new(0, STREAM, ids[star.index as usize].into());
            let dust_rank =
                dust.binary_search_by_key(&star.index, |own| own.index).ok().map(|rank| rank as u32);
            let (kelvin, chance) =
                (random.log_between(11_000.0, 40_000.0), random.unit() as f32 - NEBULA_SHARE);
            GasEntry {
                rank: rank as u32,
                dust_rank,
                color: if dust_rank.is_some() { color::blackbody(kelvin) } else { star.tint.color },
                luminosity: (chance > 0.0).then(|| 0.45 * (chance + 0.003).powf(-0.55)),
                outwardness: 0.1 + (star.weight / dimming).min(1.6).powi(2),
            }
        };
        let entries =
            stars.par_iter().enumerate().filter(|(_, star)| star.species() == Species::Gas).map(of_star);
        Self { entries: entries.collect(), revision: None, dimming, keeps_tints }
    }

    /// Brings the entries of the two lists up to date, and returns whether any may have changed. A file's gas keeps its
    /// style, and its new stars only change their color.
    pub(super) fn restyle(
        &mut self,
        [stars, dust]: [&mut [Entry]; 2],
        attributes: &Attributes,
        gas: GasMoment,
    ) -> bool {
        if self.entries.is_empty() || self.revision.replace(gas.revision) == Some(gas.revision) {
            return false;
        }
        let (births, species) = (attributes.get(&BIRTH_CLOCK), attributes.species());
        let age = |index: usize| {
            births
                .get(index)
                .filter(|_| species(index) == Species::FormedStar)
                .map(|birth| (gas.clock as f32 - birth).max(0.0))
        };
        let columns = [DENSITY, RECENT_DENSITY].map(|own| attributes.get(&own));
        let densities = |index: usize| columns.map(|own| own.get(index).copied().unwrap_or(0.0));
        let indices = self.entries.iter().map(|own| stars[own.rank as usize].index as usize);
        let median = Ranked::new(
            indices
                .filter(|&index| age(index).is_none())
                .take(SAMPLE)
                .map(|index| densities(index)[1].into()),
        )
        .at(0.5);
        let gain = (THIN_GAS.0 / median.max(1e-9)).powf(0.8).clamp(1.0, THIN_GAS.1) as f32;

        let restyled = |own: &GasEntry| {
            let (old, index) = (stars[own.rank as usize], stars[own.rank as usize].index as usize);
            let styles = match (own.dust_rank, age(index)) {
                (None, age) => {
                    let tint = Tint { color: age.map_or(own.color, cluster_color), ..old.tint };
                    return [Entry { tint, ..old }; 2];
                }
                (_, Some(age)) => [cluster(age), Style::new(Species::Dust, [0; 3], 0.0)],
                (_, None) => own.styles(densities(index).map(|density| gain * density), gain.sqrt()),
            };
            let [star, puff] = styles.map(|style| Entry::new(index, style.in_object(old.object)));
            [Entry { weight: star.weight * self.dimming, ..star }, puff]
        };
        let new: Vec<[Entry; 2]> = self.entries.par_iter().with_min_len(4096).map(restyled).collect();
        for (own, [star, puff]) in self.entries.iter().zip(new) {
            let entry = &mut stars[own.rank as usize];
            *entry = Entry { tint: if self.keeps_tints { entry.tint } else { star.tint }, ..star };
            own.dust_rank.into_iter().for_each(|rank| dust[rank as usize] = puff);
        }
        true
    }
}

impl GasEntry {
    /// Returns the styles of the light and of the dust, from the present and the recent density over the usual one, and a
    /// factor on the dust.
    fn styles(&self, [density, recent_density]: [f32; 2], dustiness: f32) -> [Style; 2] {
        let compression = (density / recent_density.max(1e-9)).clamp(0.3, 3.0).powf(0.75);
        let light = (recent_density * self.outwardness).powf(1.6) / compression;
        let (light, root) = (light / (1.0 + light / MOST_LIGHT), density.powf(0.25));
        let star = match self.luminosity {
            Some(luminosity) => {
                Style::new(Species::Star, self.color, (YOUNG_WEIGHT * light * luminosity).into())
                    .spread((0.015 / (root * luminosity.sqrt().sqrt()).clamp(0.5, 2.5)).into())
                    .sparkle(1.5)
            }
            None => Style::new(
                Species::Nebula,
                NEBULA_COLOR,
                (NEBULA_WEIGHT * (light / MOST_LIGHT).powi(2)).into(),
            )
            .spread(0.003)
            .sparkle(0.6),
        };
        let opacity = DUST_WEIGHT * dustiness * root * compression * compression
            / (1.0 + (density / DUSTIEST).powf(1.65));
        [
            star,
            Style::new(Species::Dust, [0; 3], opacity.into()).spread((0.012 / root.clamp(0.6, 1.6)).into()),
        ]
    }
}

/// The style of a formed star of this age on the gas's clock. It brightens quickly at first, and does not pop up.
fn cluster(age: f32) -> Style {
    let weight = CLUSTER_WEIGHTS.1 + CLUSTER_WEIGHTS.0 * (8.0 * age).min(1.0) / (1.0 + age).powf(1.5);
    Style::new(Species::Star, cluster_color(age), weight.into())
        .spread((0.004 + 0.003 * age).min(0.04).into())
        .sparkle((0.7 + 0.8 / (1.0 + age / 5.0)).into())
}

fn cluster_color(age: f32) -> Srgb {
    let (stars, share) = (
        color::blackbody((5500.0 + 25_000.0 / (1.0 + age / 2.0)).into()),
        (age / NEBULA_AGE).min(1.0).powi(2),
    );
    std::array::from_fn(|channel| {
        (f32::from(NEBULA_COLOR[channel]) * (1.0 - share) + f32::from(stars[channel]) * share) as u8
    })
}
