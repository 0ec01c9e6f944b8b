//! A catalog star's color and absolute magnitude, from its photometry.

use crate::base::bodies::{Bodies, Details, Extra};
use crate::base::color;

/// The Sun's temperature, for a star whose color is not known.
const USUAL_KELVIN: f64 = 5772.0;

const ABSOLUTE: [&str; 3] = [Details::MAGNITUDE, "absmag", "abs_mag"];
const APPARENT: [&str; 4] = ["phot_g_mean_mag", "gmag", "vmag", "mag"];
const B_V: [&str; 5] = ["ci", "colour_index", "color_index", "b_v", "bv"];

/// `parsecs` is the unit of length, if the length of a position is the star's distance from the Sun.
pub(super) fn add_light(bodies: &mut Bodies, parsecs: Option<f64>) {
    let (details, rows) = (&bodies.details, 0..bodies.len());
    let any = |names: &[&str]| names.iter().find_map(|name| details.extra(name));
    let absolute = any(&ABSOLUTE).cloned().or_else(|| {
        let (apparent, parsecs) = (any(&APPARENT)?, parsecs?);
        let modulus = |row: usize| 5.0 * (parsecs * bodies.positions.get(row).length()).log10() - 5.0;
        Some(rows.clone().map(|row| apparent.get(row) - modulus(row)).collect())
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

/// Interpolates a temperature from Gaia's BP − RP in Pecaut and Mamajek's table of dwarfs, from B3 to M7.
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
