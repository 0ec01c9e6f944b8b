//! Reading units as headers write them, such as `kpc`, `10^24 kg`, `km s**-1` and `mas/yr`. All sizes are
//! in centimeters, grams, seconds and radians.

use super::{AU, DAY, KM, MEGAPARSEC, PARSEC, SUN, YEAR};
use std::f64::consts::PI;

/// A symbol, its size, and other ways to write it, in lower case and without marks.
pub(super) type Known = (&'static str, f64, &'static str);

const LIGHT_YEAR: f64 = 9.460_730_472_58e17;

pub(super) const LENGTHS: [Known; 18] = [
    ("cm", 1.0, "centimeters"),
    ("m", 100.0, "meter meters metre metres"),
    ("km", KM, "kilometer kilometers kilometre kilometres"),
    ("Rearth", 6.3781e8, "earthrad"),
    ("Rsun", 6.957e10, "solrad rsol"),
    ("AU", AU, "astronomicalunits"),
    ("ly", LIGHT_YEAR, "lyr lightyear lightyears"),
    ("pc", PARSEC, "parsec parsecs"),
    ("kpc", 1e3 * PARSEC, "kiloparsec kiloparsecs ckpc pkpc"),
    ("Mpc", MEGAPARSEC, "megaparsec megaparsecs cmpc"),
    ("Gpc", 1e3 * MEGAPARSEC, ""),
    ("kly", 1e3 * LIGHT_YEAR, "klyr"),
    ("Mly", 1e6 * LIGHT_YEAR, "mlyr"),
    ("Gly", 1e9 * LIGHT_YEAR, "glyr"),
    ("Gm", 1e6 * KM, ""),
    // In lower case, mm and Mm are alike, so `spelled_out` writes the latter in full.
    ("mm", 0.1, "millimeter millimeters"),
    ("Mm", 1e3 * KM, "megameter"),
    ("nm", 1e-7, ""),
];
pub(super) const MASSES: [Known; 6] = [
    ("g", 1.0, "gram grams"),
    ("kg", 1000.0, "kilogram kilograms"),
    ("Mearth", 5.972_17e27, "earth earth1 earths earthmass earthmasses mgeo"),
    ("Mjup", 1.898_13e30, "jup jupiter jupiter1 mjupiter jupitermass jupitermasses"),
    ("Msun", SUN, "sun sun1 suns sol solar msol msolar modot solmass solarmass solarmasses"),
    ("1e10 Msun", 1e10 * SUN, "1010msun"),
];
pub(super) const TIMES: [Known; 8] = [
    ("s", 1.0, "sec second seconds"),
    ("days", DAY, "d day"),
    ("yr", YEAR, "y a yrs year years"),
    ("Myr", 1e6 * YEAR, ""),
    ("Gyr", 1e9 * YEAR, ""),
    ("h", 3600.0, "hr hour hours"),
    ("min", 60.0, "minute minutes"),
    ("kyr", 1e3 * YEAR, ""),
];
const ANGLES: [Known; 7] = [
    ("rad", 1.0, "radian radians"),
    ("h", PI / 12.0, "hr hrs hour hours hourangle"),
    ("deg", PI / 180.0, "degree degrees"),
    ("arcmin", PI / 180.0 / 60.0, "amin"),
    ("arcsec", PI / 180.0 / 3600.0, "asec"),
    ("mas", PI / 180.0 / 3.6e6, "marcsec milliarcsec"),
    ("uas", PI / 180.0 / 3.6e9, "muas microarcsec"),
];
const MULTIPLES: [(&str, f64); 3] = [("thousand", 1e3), ("million", 1e6), ("billion", 1e9)];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// What a unit measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Length,
    Mass,
    Time,
    Speed,
    /// G times a mass.
    Gm,
    Angle,
    AngularSpeed,
}

impl Quantity {
    /// The size of a unit of this quantity, if the text is one. Marks between its parts do not count.
    pub(crate) fn parse(self, unit: &str) -> Option<f64> {
        let spelled = spelled_out(unit);
        let (factor, rest) = split_factor(spelled.trim_start_matches(|c: char| !c.is_ascii_alphanumeric()));
        let word = bare(rest);
        let size = match self {
            Self::Length => size_per_h(&word, &LENGTHS),
            Self::Mass => size_per_h(&word, &MASSES),
            Self::Time => size_of(&word, &TIMES),
            Self::Angle => size_of(&word, &ANGLES),
            Self::Speed => per_time(&word, &LENGTHS),
            Self::AngularSpeed => per_time(&word, &ANGLES),
            Self::Gm => {
                let (length, time) = word.strip_suffix('2')?.split_once('3')?;
                Some(size_of(length, &LENGTHS)?.powi(3) / size_of(time, &TIMES)?.powi(2))
            }
        };
        Some(factor * size?).filter(|size| (1e-60..1e60).contains(size))
    }

    /// The size of the unit in a logarithm such as `log(Msun)`, `log10(M/Msun)` or astropy's `dex(solMass)`.
    pub(crate) fn parse_logarithm(self, unit: &str) -> Option<f64> {
        let unit = unit.trim_start_matches(|c: char| !c.is_alphanumeric());
        let inner = ["log10", "log", "dex"].iter().find_map(|word| unit.strip_prefix(word))?;
        self.parse(inner).or_else(|| self.parse(inner.split_once('/')?.1))
    }

    pub(crate) fn is_temperature(unit: &str) -> bool {
        ["k", "kelvin", "c", "degc", "ev", "kev"].contains(&&*bare(unit))
    }
}

/// Rewrites a unit in lower case, with ASCII for superscripts and for the symbols of the Sun and the Earth.
fn spelled_out(unit: &str) -> String {
    let (mut plain, mut is_raised) = (String::new(), false);
    for letter in unit.replace("Mm", "megameter").chars().take(60) {
        let raised =
            SUPERSCRIPTS.chars().position(|own| own == letter).map(|digit| char::from(b'0' + digit as u8));
        let raised = raised.or((letter == '⁻').then_some('-'));
        plain.extend((raised.is_some() && !is_raised).then_some('^'));
        is_raised = raised.is_some();
        match letter {
            '☉' | '⊙' => plain.push_str("sun"),
            '⊕' => plain.push_str("earth"),
            '°' => plain.push_str("deg"),
            'µ' | 'μ' => plain.push('u'),
            _ => plain.push(raised.unwrap_or(letter).to_ascii_lowercase()),
        }
    }
    plain
}

/// Takes a factor such as `1000`, `1e10`, `10^24`, `10**6`, `x10^3`, `10+3` or `million` off the front.
fn split_factor(unit: &str) -> (f64, &str) {
    let unit = unit.strip_prefix("in ").unwrap_or(unit);
    if let Some(found) = MULTIPLES.iter().find_map(|&(word, size)| Some((size, unit.strip_prefix(word)?))) {
        return found;
    }
    let unit =
        unit.strip_prefix('x').map(str::trim_start).filter(|rest| rest.starts_with('1')).unwrap_or(unit);
    let number =
        |text: &str| fast_float2::parse_partial::<f64, _>(text).ok().filter(|found| found.0.is_finite());
    let after_ten = unit.strip_prefix("10").filter(|rest| rest.starts_with(['^', '*', '+', '-']));
    let exponent = after_ten.map(|rest| rest.trim_start_matches(['^', '*', '{', '(']));
    match (exponent.and_then(|text| Some((text, number(text)?))), number(unit)) {
        (Some((text, (power, length))), _) => (10f64.powf(power), &text[length..]),
        // "10e24" is commonly written for 10^24, so its size cannot be known.
        _ if unit.starts_with("10e") => (f64::NAN, unit),
        (None, Some((factor, length))) => (factor, &unit[length..]),
        (None, None) => (1.0, unit),
    }
}

fn bare(word: &str) -> String {
    word.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

fn size_of(word: &str, among: &[Known]) -> Option<f64> {
    let is_it = |(symbol, _, also): &&Known| {
        symbol.eq_ignore_ascii_case(word) || also.split_whitespace().any(|own| own == word)
    };
    among.iter().find(is_it).map(|known| known.1)
}

/// Cosmologists divide lengths and masses by h, which leaves G as it is.
fn size_per_h(word: &str, among: &[Known]) -> Option<f64> {
    let without_h = || word.strip_suffix('h').or(word.strip_suffix("h1")).or(word.strip_prefix("h1"));
    size_of(word, among).or_else(|| size_of(without_h().filter(|rest| rest.len() > 2)?, among))
}

/// Reads `kms`, `kms1` and `kmps`, which is what is left of km/s, km s^-1 and their like.
fn per_time(word: &str, among: &[Known]) -> Option<f64> {
    (1..word.len()).find_map(|at| {
        let time = word[at..].trim_start_matches("per").trim_start_matches('p').trim_end_matches('1');
        Some(size_of(&word[..at], among)? / size_of(time, &TIMES)?)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_in_every_spelling() {
        let cases: [(Quantity, f64, &[&str]); 8] = [
            (
                Quantity::Mass,
                1e27,
                &["(10^24 kg)", "[10**24 kg]", "_1e24_kg", "×10²⁴ kg", "10+24kg", "x 10^{24} kg"],
            ),
            (Quantity::Mass, 1e10 * SUN, &["1e10 Msun", "10^10 M☉/h", "1e+10 solMass", "10^10 h^-1 M_sun"]),
            (Quantity::Length, 1e11, &["10^6 km", "Gm", "1000 Mm", "1e12 mm", "million km", "(1000000 km)"]),
            (Quantity::Speed, 1e5, &["km/s", "km s^-1", "km.s**-1", "_kms", "km s⁻¹", "kmps", "km_per_s"]),
            (Quantity::Speed, AU / DAY, &["AU/day", "au/d", "AU d-1"]),
            (Quantity::Gm, 1e15, &["km^3/s^2", "km3 s-2", "km³/s²"]),
            (Quantity::AngularSpeed, PI / 648e6 / YEAR, &["mas/yr", "mas.yr**-1", "mas yr-1"]),
            (Quantity::Angle, PI / 180.0, &["deg", "(°)"]),
        ];
        for (quantity, size, spellings) in cases {
            for unit in spellings {
                assert!(quantity.parse(unit).is_some_and(|own| (own / size - 1.0).abs() < 1e-12), "{unit}");
            }
        }
        for unit in ["", "furlongs", "km/s", "10e24 km", "log(pc)"] {
            assert_eq!(Quantity::Length.parse(unit), None, "{unit}");
        }
    }
}
