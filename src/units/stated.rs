//! Units that a file states for itself. All sizes are in centimeters, grams and seconds.

use super::Units;
use crate::text;

/// The key of a system that is none of [`Units::ALL`].
pub(super) const STATED: &str = "file";

const G: f64 = 6.6743e-8;
pub(super) const AU: f64 = 1.495_978_707e13;
pub(super) const PARSEC: f64 = 3.085_677_581e18;
pub(super) const SUN: f64 = 1.988_409_87e33;
pub(super) const DAY: f64 = 86_400.0;
pub(super) const YEAR: f64 = 365.25 * DAY;

/// A symbol, its size, and other ways to write it, in lower case and without marks.
type Known = (&'static str, f64, &'static [&'static str]);

const LENGTHS: [Known; 8] = [
    ("cm", 1.0, &[]),
    ("m", 100.0, &["meter", "meters", "metre", "metres"]),
    ("km", 1e5, &["kilometers"]),
    ("AU", AU, &[]),
    ("ly", 9.460_730_472_58e17, &["lyr", "lightyears"]),
    ("pc", PARSEC, &["parsec", "parsecs"]),
    ("kpc", 1e3 * PARSEC, &[]),
    ("Mpc", 1e6 * PARSEC, &[]),
];
const MASSES: [Known; 5] = [
    ("g", 1.0, &[]),
    ("kg", 1000.0, &[]),
    ("Mearth", 5.972_17e27, &["earth", "earthmass"]),
    ("Msun", SUN, &["sun", "sol", "solar", "msol", "solmass", "solarmass", "solarmasses"]),
    ("1e10 Msun", 1e10 * SUN, &["1010msun", "1e10msol"]),
];
const TIMES: [Known; 5] = [
    ("s", 1.0, &["sec", "second"]),
    ("days", DAY, &["d", "day"]),
    ("yr", YEAR, &["year"]),
    ("Myr", 1e6 * YEAR, &[]),
    ("Gyr", 1e9 * YEAR, &[]),
];

/// Codes differ in the fourth digit of a solar mass.
fn is_near(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() < 1e-3
}

fn bare(word: &str) -> String {
    word.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

fn size_of(word: &str, among: &[Known]) -> Option<f64> {
    among.iter().find(|(symbol, _, also)| bare(symbol) == word || also.contains(&word)).map(|known| known.1)
}

fn symbol_of(size: f64, among: &[Known]) -> Option<&'static str> {
    among.iter().find(|known| is_near(size, known.1)).map(|known| known.0)
}

/// The units of length, mass and speed, as far as they are known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Scales {
    pub(crate) length: Option<f64>,
    pub(crate) mass: Option<f64>,
    pub(crate) speed: Option<f64>,
}

impl Scales {
    /// As HYG gives them.
    pub(crate) const PARSECS_AND_YEARS: Self =
        Self { length: Some(PARSEC), mass: None, speed: Some(PARSEC / YEAR) };

    pub(crate) fn of(cgs: [f64; 3]) -> Self {
        let [length, mass, speed] = cgs.map(|size| Some(size).filter(|size| (1e-60..1e60).contains(size)));
        Self { length, mass, speed }
    }

    /// Reads units as headers write them, such as `kpc`, `M_sun` and `km s^-1`.
    pub(crate) fn parse([length, mass, speed]: [&str; 3]) -> Self {
        let speed = bare(speed);
        let per = |at: usize| {
            let time = speed[at..].trim_start_matches("per").trim_start_matches('p').trim_end_matches('1');
            Some(size_of(&speed[..at], &LENGTHS)? / size_of(time, &TIMES)?)
        };
        Self {
            length: size_of(&bare(length), &LENGTHS),
            mass: size_of(&bare(mass), &MASSES),
            speed: (1..speed.len()).find_map(per),
        }
    }

    /// Whether a system has those that are known.
    pub(crate) fn agree_with(&self, units: &Units) -> bool {
        let agrees = |(own, axis): (Option<f64>, usize)| {
            own.is_none_or(|own| units.cgs.is_some_and(|cgs| is_near(own, cgs[axis])))
        };
        [self.length, self.mass, self.speed].into_iter().zip(0..).all(agrees)
    }

    /// The system that they make, if they fix G. A quantity that the bodies lack needs no unit.
    pub(crate) fn system(&self, has_masses: bool, has_velocities: bool) -> Option<Units> {
        let length = self.length?;
        let kin = Units::ALL.iter().find(|units| self.agree_with(units)).and_then(|units| units.cgs);
        let mass =
            self.mass.or((!has_masses && self.speed.is_some()).then(|| kin.map_or(SUN, |cgs| cgs[1])))?;
        let speed = self.speed.or((!has_velocities).then(|| kin.map_or(1e5, |cgs| cgs[2])))?;
        Some(Units::stated([length, mass, speed]))
    }

    /// N-body units with a name for the length, if that is known.
    pub(crate) fn length_alone(&self) -> Option<Units> {
        let length = symbol_of(self.length?, &LENGTHS)?;
        let summary = text::lasting(&format!("{length} with G = 1"));
        Some(Units { key: STATED, summary, length, ..Units::NBODY })
    }
}

impl Units {
    fn stated(cgs @ [length, mass, speed]: [f64; 3]) -> Self {
        let g = text::rounded(G * mass / (length * speed * speed), 12);
        if let Some(known) = Self::ALL.into_iter().find(|units| Scales::of(cgs).agree_with(units)) {
            return Self {
                g: if (g / known.g - 1.0).abs() < 1e-5 { known.g } else { g },
                cgs: Some(cgs),
                ..known
            };
        }
        let named = |size: f64, among: &[Known]| {
            symbol_of(size, among)
                .unwrap_or_else(|| text::lasting(&format!("{} {}", text::brief(size, 4), among[0].0)))
        };
        let per = |(time, seconds, _): Known| {
            Some(format!("{}/{}", symbol_of(speed * seconds, &LENGTHS)?, time.replace("days", "day")))
        };
        let speed_name =
            TIMES.into_iter().find_map(per).unwrap_or_else(|| format!("{} cm/s", text::brief(speed, 4)));
        let (length_name, mass) = (named(length, &LENGTHS), named(mass, &MASSES));
        let time = symbol_of(length / speed, &TIMES)
            .unwrap_or_else(|| text::lasting(&format!("{length_name}/({speed_name})")));
        let summary = text::lasting(&format!("{length_name}, {mass} and {speed_name}"));
        let speed = text::lasting(&speed_name);
        Self { key: STATED, summary, g, length: length_name, mass, time, speed, cgs: Some(cgs) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stated_units_give_the_textbook_g() {
        let system = |names| Scales::parse(names).system(true, true).unwrap();
        let stellar = system(["pc", "M_sun", "km s^-1"]);
        assert!((stellar.g / 4.30092e-3 - 1.0).abs() < 1e-5);
        assert_eq!((stellar.key, stellar.summary, stellar.time), ("file", "pc, Msun and km/s", "pc/(km/s)"));
        assert!((system(["AU", "Msun", "AU/yr"]).g / std::f64::consts::TAU.powi(2) - 1.0).abs() < 1e-4);
        assert_eq!(system(["m", "kg", "mps"]), Units::SI);
        assert_eq!(system(["au", "solar", "au_per_day"]).g, Units::SOLAR.g);
        assert_eq!(Scales::parse(["kpc", "", "km/s"]).system(true, true), None);
    }
}
