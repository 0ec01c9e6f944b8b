//! The entries of a draw list that change with the gas, and keeping them up to date.

use super::SAMPLE;
use super::decorations::{self, Activity, CARRYING};
use super::entry::Entry;
use super::file_galaxies::FileGalaxies;
use super::gas_style::{self, GasState};
use super::snapshot::GasMoment;
use super::style::Style;
use crate::base::bodies::{Ranked, Species};
use crate::base::color::{self, Srgb};
use crate::base::random::Random;
use crate::physics::particles::Attributes;
use crate::physics::sph::{BIRTH_CLOCK, DENSITY, RECENT_DENSITY};
use crate::view::stars::Tint;
use rayon::prelude::*;

const STREAM: u64 = 0x6a5;
/// The share of the gas bodies that shine as nebulae.
const NEBULA_SHARE: f32 = 0.025;
/// The time on the gas's clock in which gas that has become a star fades, before the star comes out.
const FADING_AGE: f32 = 0.1;
/// The factors on the light of decorated gas, and on the sparkle of a file's.
const DECORATED_LIGHT: f32 = 1.3;
const FILE_SPARKLE: f32 = 0.15;
/// Gas whose median density is under the first number is drawn as denser than it is, by at most the second. Its arms
/// then stay clear as it is used up, or if the count is low.
const THIN_GAS: (f64, f64) = (0.75, 5.0);

/// The style of a gas body that has no pressure, and so no density: that of the cold part of a disk without gas.
pub(super) fn without_pressure(style: Style, id: u32) -> Style {
    Style::cold(style.weight.into(), &mut Random::new(0, STREAM, id.into())).in_object(style.object)
}

/// A star of a draw list that changes with the gas.
struct GasEntry {
    /// Its places among the stars and among the dust. The gas of a file that shows no galaxies has no dust.
    rank: u32,
    dust_rank: Option<u32>,
    /// The color of its young stars, or that of a file's gas.
    color: Srgb,
    /// A factor on its light, with a power-law tail that breaks arms into knots. A nebula has none.
    luminosity: Option<f32>,
    /// A factor on the density that grows outward, so that the outer arms shine as the inner ones do.
    outwardness: f32,
    /// For a file's gas: its weight as it was metered, and the density that stands where SPH gives none.
    weight: f32,
    density: f32,
}

#[derive(Clone, Copy)]
pub(super) struct GasLook {
    /// The share of their weights that the entries keep beside any paint.
    pub(super) dimming: f32,
    /// Whether `look.color` has chosen their tints.
    pub(super) keeps_tints: bool,
    pub(super) is_decorated: bool,
}

/// The entries of a draw list that are gas, or stars that formed from it.
pub(super) struct GasEntries {
    entries: Vec<GasEntry>,
    /// The revision of the gas and the lag that the list shows.
    shown: Option<(u64, f32)>,
    look: GasLook,
    /// The factor on the dust, which for a file is its galaxies' area in the instances' units.
    area: Option<f32>,
    /// The activity of each of the first stars, by rank. It is empty if the list has no decorations.
    pub(super) activities: Vec<Activity>,
}

impl GasEntries {
    /// Both lists are in the order of the bodies. Painted stars no longer count as gas there.
    pub(super) fn new(
        [stars, dust]: [&[Entry]; 2],
        ids: &[u32],
        look: GasLook,
        file: Option<(&FileGalaxies, f32)>,
    ) -> Self {
        let of_star = |(rank, star): (usize, &Entry)| {
            let mut random = Random::new(0, STREAM, ids[star.index as usize].into());
            let dust_rank =
                dust.binary_search_by_key(&star.index, |own| own.index).ok().map(|rank| rank as u32);
            let (kelvin, chance) =
                (random.log_between(11_000.0, 40_000.0), random.unit() as f32 - NEBULA_SHARE);
            GasEntry {
                rank: rank as u32,
                dust_rank,
                // The gas of a scene is black unless its object has a color.
                color: if dust_rank.is_some()
                    && (file.is_some() || star.tint.color == [0; 3] || look.keeps_tints)
                {
                    color::starlight(kelvin)
                } else {
                    star.tint.color
                },
                luminosity: (chance > 0.0).then(|| 0.45 * (chance + 0.003).powf(-0.55)),
                outwardness: if file.is_some() {
                    0.8
                } else {
                    0.1 + (star.weight / look.dimming).min(1.6).powi(2)
                },
                weight: if file.is_some() { 0.6 * star.weight } else { look.dimming },
                density: file.map_or(0.0, |(galaxies, _)| galaxies.densities[rank]),
            }
        };
        let entries =
            stars.par_iter().enumerate().filter(|(_, star)| star.species() == Species::Gas).map(of_star);
        Self {
            entries: entries.collect(),
            shown: None,
            look,
            area: file.map(|(galaxies, zoom)| galaxies.count() as f32 * (galaxies.length * zoom).powi(2)),
            activities: vec![Activity::default(); if look.is_decorated { CARRYING } else { 0 }],
        }
    }

    /// Brings the entries of the two lists up to date, and returns whether any may have changed. A file's gas keeps its
    /// style, and its new stars only change their color.
    pub(super) fn restyle(
        &mut self,
        [stars, dust]: [&mut [Entry]; 2],
        attributes: &Attributes,
        moment: Option<GasMoment<'_>>,
    ) -> bool {
        let shown = moment.map_or((0, 0.0), |own| (own.gas.revision, own.lags[0]));
        if self.entries.is_empty() || self.shown.replace(shown) == Some(shown) {
            return false;
        }
        let (births, species) = (attributes.get(&BIRTH_CLOCK), attributes.species());
        let clock = moment.map_or(0.0, |own| own.gas.clock as f32 - own.lags[1]);
        // A star that has turned back into gas stands for what a cluster sheds, so its light goes on.
        let age = |index: usize| {
            births
                .get(index)
                .filter(|&&birth| birth > 0.0 || species(index) == Species::FormedStar)
                .map(|birth| clock - birth)
                .filter(|&age| age >= 0.0)
        };
        let columns = [DENSITY, RECENT_DENSITY].map(|own| attributes.get(&own));
        let index_of = |own: &GasEntry| stars[own.rank as usize].index as usize;
        let densities = |own: &GasEntry| {
            let last = columns.map(|column| column.get(index_of(own)).copied().unwrap_or(own.density));
            moment.map_or(last, |moment| moment.gas.densities_before(index_of(own) as u32, last, moment.lags))
        };
        let still_gas = self.entries.iter().filter(|own| age(index_of(own)).is_none());
        let median = Ranked::new(still_gas.take(SAMPLE).map(|own| densities(own)[1].into())).at(0.5);
        let gain = (THIN_GAS.0 / median.max(1e-9)).powf(0.8).clamp(1.0, THIN_GAS.1) as f32;

        let state = |own: &GasEntry| {
            GasState::new(densities(own).map(|density| gain * density), own.outwardness, gain.sqrt())
        };

        let carrying = self.activities.len();
        for own in self.entries.iter().take_while(|own| (own.rank as usize) < carrying) {
            let as_gas = state(own).activity();
            self.activities[own.rank as usize] =
                age(index_of(own)).map_or(as_gas, |age| gas_style::cluster_activity(as_gas, age));
        }
        let restyled = |own: &GasEntry| {
            let (old, index) = (stars[own.rank as usize], stars[own.rank as usize].index as usize);
            if own.dust_rank.is_none() {
                let tint = Tint {
                    color: age(index)
                        .filter(|_| species(index) == Species::FormedStar)
                        .map_or(own.color, gas_style::cluster_color),
                    ..old.tint
                };
                return [Entry { tint, ..old }; 2];
            }
            let (state, is_decorated) = (state(own), self.look.is_decorated);
            let fading = age(index).map_or(1.0, |age| (1.0 - age / FADING_AGE).max(0.0));
            let faded = |style: Style| Style { weight: fading * style.weight, ..style };
            let (kind, light) = match (age(index), own.luminosity) {
                (Some(age), _) if age >= FADING_AGE => {
                    (Species::FormedStar, gas_style::cluster(age - FADING_AGE, is_decorated))
                }
                (_, Some(luminosity)) => {
                    (Species::YoungStar, faded(state.young_stars(own.color, luminosity)))
                }
                (_, None) => (Species::Nebula, faded(state.nebula())),
            };
            let puff = state.puff(is_decorated);
            let styles = [light, if species(index) == Species::Gas { puff } else { faded(puff) }];
            let [mut star, mut puff] = styles.map(|style| Entry::new(index, style.in_object(old.object)));
            if is_decorated {
                decorations::make_room(&mut star, kind);
                decorations::make_room(&mut puff, Species::Dust);
                if kind == Species::YoungStar {
                    star.weight *= DECORATED_LIGHT;
                    let sparkle = if self.area.is_some() { FILE_SPARKLE } else { 1.0 };
                    star.tint.sparkle = (f32::from(star.tint.sparkle) * sparkle) as u8;
                }
            }
            [
                Entry { weight: star.weight * own.weight, group: old.group, ..star },
                Entry { weight: puff.weight * self.area.unwrap_or(1.0), ..puff },
            ]
        };
        let new: Vec<[Entry; 2]> = self.entries.par_iter().with_min_len(4096).map(restyled).collect();
        for (own, [star, puff]) in self.entries.iter().zip(new) {
            let entry = &mut stars[own.rank as usize];
            *entry = Entry { tint: if self.look.keeps_tints { entry.tint } else { star.tint }, ..star };
            own.dust_rank.into_iter().for_each(|rank| dust[rank as usize] = puff);
        }
        true
    }
}
