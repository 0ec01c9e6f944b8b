//! The styles of a file's rows, from its types, colors, magnitudes and masses.

use super::auto_exposure::{AutoExposure, CLASSES, class_index};
use super::entry::{Entry, SOLID_POWER};
use super::params::{self, COLOR, SIZE};
use super::quantity::{Quantity, Range};
use super::snapshot::{ParticleAt, Snapshot};
use super::{SAMPLE, smoothing_length};
use crate::base::bodies::{Bodies, Details, Kinds, Numbers, Ranked, Species};
use crate::base::color::{self, Srgb};
use crate::base::params::{Settings, Value};
use crate::view::stars::{PointKind, Tint};
use glam::{DVec3, Vec3};
use rayon::prelude::*;

/// A file's colors are brightened until most reach this, since a point has little area to show them.
const USUAL_COLOR_LEVEL: f64 = 230.0;
/// The weight at the high end of a quantity's range over that at the low end.
const SIZE_RANGE: f32 = 100.0;
/// A few bodies of a class do not share the light that is meant for many.
const BRIGHTEST_CLASS: f64 = 40.0;
const CLAY: Srgb = [214, 205, 190];
/// A magnitude is shown as this factor in light. The true 2.512 would leave only a few stars to be seen.
const MAGNITUDE_STEP: f64 = 1.75;
/// As in a galaxy, the most crowded stars are shown old and warm, and the loneliest young and blue.
const KELVINS: (f64, f64) = (4000.0, 12_000.0);
/// The same in a file with gas, where the gas gives the blue.
const KELVINS_BESIDE_GAS: (f64, f64) = (3700.0, 7000.0);

/// The radii of hydrogen and of the other atoms in a molecule, whose usual gap is a bond between the two. They
/// have about the ratio of their van der Waals radii, and make bonded atoms touch.
const ATOM_SIZES: (f64, f64) = (0.88, 1.25);

struct NaturalStyle<'a> {
    bodies: &'a Bodies,
    /// The rows that are drawn, in drawing order.
    rows: &'a [u32],
    is_solid: bool,
    /// By the code of each type, the color of all its bodies, if they have one.
    tints: [Option<Srgb>; Kinds::MOST],
    color_gain: f64,
    /// Whether black stands for no color, as in a scan with only a few parts marked.
    is_mostly_black: bool,
    /// Each drawn star's rank in isolation, from 0 for the most crowded to 1. It colors stars that have no other
    /// color.
    loneliness: Vec<f32>,
    kelvins: (f64, f64),
    is_even: bool,
    usual_masses: [f64; Kinds::MOST],
    magnitudes: Option<(&'a Numbers, f64)>,
    /// The code of that type, in a solid.
    hydrogen: Option<usize>,
}

/// Styles the entries that are rows of the table, and returns their total light. Distances for `look.size` are
/// measured from `center`.
pub(super) fn restyle(
    stars: &mut [Entry],
    snapshot: &Snapshot<'_, impl ParticleAt>,
    exposure: &AutoExposure,
    (substance, center): (PointKind, DVec3),
    settings: &Settings,
) -> f32 {
    let (Some(table), row) = (snapshot.table, snapshot.rows()) else { return 1.0 };
    let mut own: Vec<&mut Entry> =
        stars.iter_mut().filter(|star| row(star.index as usize).is_some()).collect();
    let rows: Vec<u32> = own.par_iter().map(|star| row(star.index as usize).unwrap_or(0) as u32).collect();
    let types: Vec<u8> = rows.par_iter().map(|&row| table.details.kinds.code(row as usize)).collect();
    let natural = NaturalStyle::of(
        table,
        (&rows, &types),
        settings,
        substance,
        (exposure.first_center, exposure.radius),
    );
    let body = |star: &Entry, row: u32| (snapshot.body(star.index as usize), Some((table, row as usize)));
    let by_size = Quantity::chosen(&SIZE, settings, Some(table)).map(|quantity| {
        Range::fit(
            quantity,
            center,
            own.iter().zip(&rows).take(100 * SAMPLE).map(|(star, &row)| body(star, row)),
        )
    });
    own.par_iter_mut().enumerate().for_each(|(rank, star)| {
        let sparkle = match class_index(star.species()) {
            _ if by_size.is_some() => 2 * Tint::PLAIN,
            0 => Tint::PLAIN,
            _ => Tint::PLAIN / 2,
        };
        star.weight = by_size.as_ref().map_or_else(
            || natural.weight(rank),
            |range| {
                let (body, row) = body(star, rows[rank]);
                SIZE_RANGE.powf(range.share(&body, row).unwrap_or(0.0) - 0.5)
            },
        );
        (star.tint, star.group) = (Tint { color: natural.color(rank), sparkle }, types[rank]);
    });
    if substance == PointKind::Solid { 1.0 } else { share_light(&mut own, exposure) }
}

/// Gives each class its share of the light, with weights that are 1 on average. Returns the total.
fn share_light(stars: &mut [&mut Entry], exposure: &AutoExposure) -> f32 {
    let mut sums = [0.0; CLASSES.len()];
    for star in &*stars {
        // One very bright body must not put all others in the dark.
        sums[class_index(star.species())] += f64::from(star.weight.min(10.0));
    }
    let first = sums.iter().position(|sum| 50.0 * sum > sums.iter().sum());
    let lights: [f64; CLASSES.len()] = std::array::from_fn(|class| {
        if sums[class] > 0.0 { exposure.light(class, Some(class) == first) } else { 0.0 }
    });
    let (total, count) = (lights.iter().sum::<f64>(), stars.len() as f64);
    let gain = |class: usize| (lights[class] / total * count / sums[class]).min(BRIGHTEST_CLASS) as f32;
    stars.par_iter_mut().for_each(|star| star.weight *= gain(class_index(star.species())));
    total as f32
}

/// The color that was chosen for a type, or is usual for it. Stars have none unless it was chosen.
fn tint(name: &str, code: usize, chosen: Option<&Value>, is_solid: bool) -> Option<Srgb> {
    let usual = params::usual_tint(name, code);
    match chosen.and_then(|chosen| color::parse(&chosen.to_string())) {
        Some(chosen) => {
            Some(chosen).filter(|&chosen| chosen != usual || is_solid || !matches!(name, "disk" | "stars"))
        }
        None => Some(usual).filter(|_| Species::of_type(name) == Species::Gas),
    }
}

impl<'a> NaturalStyle<'a> {
    /// `types` has the code of each of the `rows`. The center and the radius are those of the file's bodies.
    fn of(
        bodies: &'a Bodies,
        (rows, types): (&'a [u32], &[u8]),
        settings: &Settings,
        substance: PointKind,
        (center, radius): (DVec3, f64),
    ) -> Self {
        let (details, sample) = (&bodies.details, || rows.iter().take(4 * SAMPLE).map(|&row| row as usize));
        let (keys, is_solid) = (params::keys(&details.kinds), substance == PointKind::Solid);
        let by_type = details.colors.is_empty() || settings.get(&COLOR) == "type";
        let tints = std::array::from_fn(|code| {
            tint(
                details.kinds.names.get(code).filter(|_| by_type)?,
                code,
                settings.value(&keys[code][1]),
                is_solid,
            )
        });
        let levels = || {
            sample().filter_map(|row| details.colors.get(row)?.iter().max().map(|&level| f64::from(level)))
        };
        let usual_level =
            Ranked::new(levels().filter(|&level| level > 0.0)).at(if is_solid { 0.95 } else { 0.7 });
        let usual_mass = |code: usize| {
            Ranked::new(
                sample()
                    .filter(|&row| usize::from(details.kinds.code(row)) == code)
                    .map(|row| bodies.get(row).mass),
            )
            .at(0.5)
        };
        let is_starlit = |rank: &usize| tints[usize::from(types[*rank])].is_none();
        let mut loneliness = Vec::new();
        if by_type
            && !is_solid
            && settings.get(&COLOR) == "natural"
            && (0..rows.len()).any(|rank| is_starlit(&rank))
        {
            let places: Vec<Vec3> = rows
                .par_iter()
                .map(|&row| ((bodies.positions.get(row as usize) - center) / radius).as_vec3())
                .collect();
            loneliness = smoothing_length::spacings(&places, types);
            let ranked = Ranked::new(
                (0..rows.len()).filter(is_starlit).take(SAMPLE).map(|rank| loneliness[rank].into()),
            );
            let (usual, span) =
                (ranked.at(0.45) as f32, ((ranked.at(0.85) / ranked.at(0.08)).ln() as f32).max(1.5));
            loneliness.par_iter_mut().for_each(|gap| *gap = 0.5 + (*gap / usual).ln() / span);
        }
        Self {
            bodies,
            rows,
            is_solid,
            tints,
            color_gain: (USUAL_COLOR_LEVEL / usual_level.max(1.0)).clamp(1.0, 4.0),
            is_mostly_black: Ranked::new(levels()).at(0.3) == 0.0,
            loneliness,
            kelvins: if details.kinds.has(Species::Gas) { KELVINS_BESIDE_GAS } else { KELVINS },
            is_even: settings.get(&SIZE) == "even",
            usual_masses: std::array::from_fn(usual_mass),
            magnitudes: details
                .extra(Details::MAGNITUDE)
                .map(|all| (all, Ranked::new(sample().map(|row| all.get(row))).at(0.5))),
            hydrogen: details.kinds.names.iter().position(|name| is_solid && name.eq_ignore_ascii_case("h")),
        }
    }

    /// Returns log₁₀ of a body's mass relative to the others of its type.
    fn decades(&self, row: usize) -> f64 {
        let (masses, usual) =
            (&self.bodies.masses, self.usual_masses[usize::from(self.bodies.details.kinds.code(row))]);
        if masses.is_empty() || usual == 0.0 || masses.get(row) == usual {
            0.0
        } else {
            (masses.get(row) / usual).log10().clamp(-3.0, 7.0)
        }
    }

    fn color(&self, rank: usize) -> Srgb {
        let (details, row) = (&self.bodies.details, self.rows[rank] as usize);
        let own = details.colors.get(row).filter(|&&color| color != [0; 3] || !self.is_mostly_black);
        // A black star could not be seen at all.
        let darkest = if self.is_solid { 12.0 } else { 64.0 };
        match (self.tints[usize::from(details.kinds.code(row))], own) {
            (Some(tint), _) => tint,
            (None, Some(color)) => {
                color.map(|channel| (f64::from(channel) * self.color_gain).max(darkest) as u8)
            }
            (None, None) if self.is_solid => CLAY,
            (None, None) => {
                let share = self
                    .loneliness
                    .get(rank)
                    .filter(|share| !share.is_nan())
                    .map_or(0.5, |share| share.clamp(0.0, 1.0));
                color::blackbody(self.kelvins.0 * (self.kelvins.1 / self.kelvins.0).powf(share.into()))
            }
        }
    }

    fn weight(&self, rank: usize) -> f32 {
        let row = self.rows[rank] as usize;
        (match self.magnitudes {
            _ if self.is_even => 1.0,
            _ if let Some(hydrogen) = self.hydrogen => {
                let is_hydrogen = usize::from(self.bodies.details.kinds.code(row)) == hydrogen;
                (if is_hydrogen { ATOM_SIZES.0 } else { ATOM_SIZES.1 }).powi(SOLID_POWER)
            }
            Some((all, _)) if all.get(row).is_nan() => 1.0,
            Some((all, usual)) => MAGNITUDE_STEP.powf((usual - all.get(row)).clamp(-4.0, 10.0)),
            None => 1.45f64.powf(self.decades(row)),
        }) as f32
    }
}
