//! Star catalogs such as Gaia and HYG: from the sky to space, and from photometry to light.

use super::About;
use crate::bodies::{Bodies, Details, Extra, Numbers};
use crate::color;
use crate::units::Scales;
use glam::DVec3;

/// What HYG gives as the distance of a star that has no usable parallax, in parsecs.
const HYG_UNKNOWN: f64 = 100_000.0;
/// The sun's, for a star whose color is not known.
const USUAL_KELVIN: f64 = 5772.0;

const ABSOLUTE: [&str; 3] = [Details::MAGNITUDE, "absmag", "abs_mag"];
const APPARENT: [&str; 4] = ["phot_g_mean_mag", "gmag", "vmag", "mag"];
const B_V: [&str; 5] = ["ci", "colour_index", "color_index", "b_v", "bv"];

/// Gives the stars positions if they have only `sky` (see `Column::Sky`), and then their colors and
/// magnitudes. One of unknown distance gets NaN, and the answer says so.
pub(super) fn place_and_light(
    bodies: &mut Bodies,
    sky: [Numbers; 4],
    about: &mut About,
) -> Option<&'static str> {
    let is_hyg = ["absmag", "ci"].iter().all(|name| bodies.details.extra(name).is_some())
        && about.stated.scales == Scales::default()
        && sky[0].all(|ra| ra <= 24.0);
    let is_on_the_sky = bodies.positions.is_empty();
    if is_on_the_sky {
        place(bodies, sky, is_hyg, about);
    }
    if is_hyg {
        about.format = "HYG catalog".to_owned();
        about.stated.scales = Scales::PARSECS_AND_YEARS;
        let known =
            |row: usize| Some(bodies.positions.get(row)).filter(|place| place.length() < 0.999 * HYG_UNKNOWN);
        bodies.positions = (0..bodies.len()).map(|row| known(row).unwrap_or(DVec3::NAN)).collect();
    }
    light(bodies, about.stated.scales.length == Scales::PARSECS_AND_YEARS.length && is_on_the_sky);
    match (is_hyg, is_on_the_sky) {
        (true, _) => Some("the distance is not known"),
        (false, true) => Some("the parallax or distance is not positive"),
        (false, false) => None,
    }
}

fn place(bodies: &mut Bodies, mut sky: [Numbers; 4], is_hyg: bool, about: &mut About) {
    let mut units = about.stated.sky_units;
    units[0] = units[0].or(is_hyg.then_some(15.0));
    sky.iter_mut().zip(units).for_each(|(values, unit)| values.scale(unit.unwrap_or(1.0)));
    let [ra, dec, parallax, distance] = sky;
    let (how, parsec) = (
        if parallax.is_empty() { "the distance" } else { "1000 / parallax" },
        Scales::PARSECS_AND_YEARS.length,
    );
    let distance: Numbers =
        if parallax.is_empty() { distance } else { parallax.iter().map(|mas| 1000.0 / mas).collect() };
    let position = |row: usize| {
        let (ra, dec) = (ra.get(row).to_radians(), dec.get(row).to_radians());
        let distance = Some(distance.get(row)).filter(|distance| *distance > 0.0 && distance.is_finite());
        DVec3::new(dec.cos() * ra.cos(), dec.cos() * ra.sin(), dec.sin()) * distance.unwrap_or(f64::NAN)
    };
    bodies.positions = (0..ra.len()).map(position).collect();
    let length = &mut about.stated.scales.length;
    let unit = if length.is_none() { " in parsecs" } else { "" };
    *length = length.or(parsec);
    about.format = if parallax.is_empty() { "star catalog" } else { "Gaia catalog" }.to_owned();
    let [ra_unit, dec_unit] = [units[0], units[1]].map(|unit| match unit {
        None | Some(1.0) => "degrees",
        Some(15.0) => "hours",
        _ => "radians",
    });
    about
        .assumed
        .push(format!("Positions are equatorial, from ra in {ra_unit}, dec in {dec_unit} and {how}{unit}."));
    for (name, values) in [("ra", ra), ("dec", dec), ("parallax", parallax), ("distance", distance)] {
        if !values.is_empty() {
            bodies.details.take_extra(name);
            bodies.details.extras.push(Extra { name: name.to_owned(), values });
        }
    }
}

/// `from_the_sun` says that a position's length is the star's distance in parsecs.
fn light(bodies: &mut Bodies, from_the_sun: bool) {
    let (details, rows) = (&bodies.details, 0..bodies.len());
    let any = |names: &[&str]| names.iter().find_map(|name| details.extra(name));
    let absolute = any(&ABSOLUTE).cloned().or_else(|| {
        let apparent = any(&APPARENT).filter(|_| from_the_sun)?;
        Some(
            rows.clone()
                .map(|row| apparent.get(row) + 5.0 - 5.0 * bodies.positions.get(row).length().log10())
                .collect(),
        )
    });
    let kelvins: Vec<f64> = match (details.extra("bp_rp"), any(&B_V).filter(|_| absolute.is_some())) {
        _ if !details.colors.is_empty() => Vec::new(),
        (Some(index), _) => index.iter().map(kelvin_of_bp_rp).collect(),
        (None, Some(index)) => index.iter().map(kelvin_of_b_v).collect(),
        (None, None) => Vec::new(),
    };
    let details = &mut bodies.details;
    details.colors.extend(
        kelvins.iter().map(|&kelvin| color::blackbody(if kelvin.is_nan() { USUAL_KELVIN } else { kelvin })),
    );
    if let Some(values) = absolute.filter(|_| details.extra(Details::MAGNITUDE).is_none()) {
        details.extras.insert(0, Extra { name: Details::MAGNITUDE.to_owned(), values });
    }
}

/// Ballesteros's black-body formula (EPL 97, 34008).
fn kelvin_of_b_v(index: f64) -> f64 {
    let index = 0.92 * index.clamp(-0.4, 4.0);
    4600.0 * ((index + 1.7).recip() + (index + 0.62).recip())
}

/// Between dwarfs of Pecaut and Mamajek's table, from B3 to M7.
fn kelvin_of_bp_rp(index: f64) -> f64 {
    const DWARFS: [(f64, f64); 8] = [
        (-0.3, 17_000.0),
        (-0.04, 9700.0),
        (0.38, 7220.0),
        (0.82, 5770.0),
        (1.43, 4440.0),
        (1.84, 3850.0),
        (3.35, 3060.0),
        (4.65, 2680.0),
    ];
    let upper = DWARFS.partition_point(|dwarf| dwarf.0 < index).clamp(1, DWARFS.len() - 1);
    let ((low, hotter), (high, cooler)) = (DWARFS[upper - 1], DWARFS[upper]);
    hotter * (cooler / hotter).powf(((index - low) / (high - low)).clamp(0.0, 1.0))
}
