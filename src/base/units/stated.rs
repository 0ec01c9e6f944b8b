//! Units that a file states for itself. All sizes are in centimeters, grams and seconds.

use super::parse::{Known, LENGTHS, MASSES, TIMES};
use super::{G, PARSEC, SUN, Units, YEAR};
use crate::base::text;

/// The key of a system that is none of [`Units::ALL`].
pub(super) const STATED: &str = "file";

/// Codes differ in the fourth digit of a solar mass.
fn is_near(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() < 1e-3
}

pub(super) fn symbol_of(size: f64, among: &[Known]) -> Option<&'static str> {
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
    /// The units of the HYG catalog.
    pub(crate) const PARSECS_AND_YEARS: Self =
        Self { length: Some(PARSEC), mass: None, speed: Some(PARSEC / YEAR) };

    pub(crate) fn of(cgs: [f64; 3]) -> Self {
        let [length, mass, speed] = cgs.map(|size| Some(size).filter(|size| (1e-60..1e60).contains(size)));
        Self { length, mass, speed }
    }

    /// The unit of mass in which a column of G times the mass, in a unit of this size, holds masses.
    pub(crate) fn mass_of_gm(size: f64) -> f64 {
        size / G
    }

    /// The number of units that are known, from 0 to 3.
    pub(crate) fn count(&self) -> usize {
        [self.length, self.mass, self.speed].iter().flatten().count()
    }

    /// Returns the system of these units, with any that are missing taken from `other`.
    pub(crate) fn completed_by(&self, other: &Units) -> Option<Units> {
        let [length, mass, speed] = other.cgs?;
        Some(units_of([
            self.length.unwrap_or(length),
            self.mass.unwrap_or(mass),
            self.speed.unwrap_or(speed),
        ]))
    }

    /// Whether `units` matches every unit that is known here.
    pub(crate) fn agree_with(&self, units: &Units) -> bool {
        let agrees = |(own, axis): (Option<f64>, usize)| {
            own.is_none_or(|own| units.cgs.is_some_and(|cgs| is_near(own, cgs[axis])))
        };
        [self.length, self.mass, self.speed].into_iter().zip(0..).all(agrees)
    }

    /// Returns the system of these units, if they determine G. A quantity that the bodies lack needs no unit.
    pub(crate) fn system(&self, has_masses: bool, has_velocities: bool) -> Option<Units> {
        let length = self.length?;
        let kin = Units::ALL.iter().find(|units| self.agree_with(units)).and_then(|units| units.cgs);
        let mass =
            self.mass.or((!has_masses && self.speed.is_some()).then(|| kin.map_or(SUN, |cgs| cgs[1])))?;
        let speed = self.speed.or((!has_velocities).then(|| kin.map_or(1e5, |cgs| cgs[2])))?;
        Some(units_of([length, mass, speed]))
    }

    /// N-body units with a name for the length, if that is known.
    pub(crate) fn length_alone(&self) -> Option<Units> {
        let length = symbol_of(self.length?, &LENGTHS)?;
        let summary = text::lasting(&format!("{length} with G = 1"));
        Some(Units { key: STATED, summary, length, ..Units::NBODY })
    }
}

fn units_of(cgs @ [length, mass, speed]: [f64; 3]) -> Units {
    let g = text::rounded(G * mass / (length * speed * speed), 12);
    if let Some(known) = Units::ALL.into_iter().find(|units| Scales::of(cgs).agree_with(units)) {
        return Units {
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
    Units { key: STATED, summary, g, length: length_name, mass, time, speed, cgs: Some(cgs), ..Units::NBODY }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::units::Quantity;

    #[test]
    fn stated_units_give_the_textbook_g() {
        let parse = |[length, mass, speed]: [&str; 3]| Scales {
            length: Quantity::Length.parse(length),
            mass: Quantity::Mass.parse(mass),
            speed: Quantity::Speed.parse(speed),
        };
        let system = |names| parse(names).system(true, true).unwrap();
        let stellar = system(["pc", "M_sun", "km s^-1"]);
        assert!((stellar.g / 4.30092e-3 - 1.0).abs() < 1e-5);
        assert_eq!(stellar, Units::CLUSTER);
        let own = system(["ly", "Mjup", "km/s"]);
        assert_eq!((own.key, own.summary, own.time), ("file", "ly, Mjup and km/s", "ly/(km/s)"));
        for units in Units::ALL {
            let g =
                units.cgs.map_or(1.0, |[length, mass, speed]| 6.6743e-8 * mass / (length * speed * speed));
            assert!((units.g / g - 1.0).abs() < 5e-4, "{}", units.key);
        }
        assert!((system(["AU", "Msun", "AU/yr"]).g / std::f64::consts::TAU.powi(2) - 1.0).abs() < 1e-4);
        assert_eq!(system(["m", "kg", "mps"]), Units::SI);
        assert_eq!(system(["au", "solar", "au_per_day"]).g, Units::SOLAR.g);
        assert_eq!(parse(["kpc", "", "km/s"]).system(true, true), None);
    }
}
