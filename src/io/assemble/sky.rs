//! A catalog's columns of angles, distances and motions, in the units that astronomers use.

use super::real_numbers;
use crate::base::bodies::{Extra, Numbers, Ranked};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::units::{KM, YEAR};
use crate::io::columns::{Column, Sky};
use crate::io::values::Values;
use glam::DVec3;

const DEGREE: f64 = std::f64::consts::PI / 180.0;
pub(super) const MILLIARCSECOND: f64 = DEGREE / 3.6e6;
const DEGREES_PER_HOUR: f64 = 15.0;
/// The number of stars that are sampled to judge what a column holds.
const SAMPLE: usize = 200;

/// Angles are in degrees, parallaxes in mas, proper motions in mas/yr and speeds in km/s. Distances keep
/// the file's unit.
#[derive(Default)]
pub(super) struct SkyColumns {
    columns: Vec<(Sky, Numbers)>,
    /// The unit of the right ascension, if the file shows it.
    pub(super) ra_unit: Option<&'static str>,
}

/// Reads `08:40:06.5`, `-19 23 58`, `8h40m06s` or `+19°23'58"` as so many of its first unit.
pub(in crate::io) fn sexagesimal(text: &str) -> Option<f64> {
    let is_mark = |c: char| ": hdms°º'\"′″\u{fffd}".contains(c);
    let mut parts = text.trim_start_matches(['+', '-', '−']).split(is_mark).filter(|part| !part.is_empty());
    let mut next = || parts.next().map(|part| part.parse::<f64>().ok().filter(|own| *own >= 0.0));
    let (whole, minutes, seconds) = (next()??, next()??, next().unwrap_or(Some(0.0))?);
    let is_valid =
        whole.fract() == 0.0 && whole <= 360.0 && minutes <= 60.0 && seconds <= 60.0 && next().is_none();
    let sign = if text.starts_with(['-', '−']) { -1.0 } else { 1.0 };
    is_valid.then(|| sign * (whole + minutes / 60.0 + seconds / 3600.0))
}

/// The unit vector at a longitude and a latitude in degrees.
pub(super) fn direction(longitude: f64, latitude: f64) -> DVec3 {
    let (longitude, latitude) = (longitude.to_radians(), latitude.to_radians());
    DVec3::new(latitude.cos() * longitude.cos(), latitude.cos() * longitude.sin(), latitude.sin())
}

impl SkyColumns {
    /// `unit` is the size of the one that the file states.
    pub(super) fn insert(&mut self, part: Sky, values: Values, unit: Option<f64>) -> Result<()> {
        let column = Column::Sky(part);
        let usual = match part {
            Sky::Ra | Sky::Dec | Sky::L | Sky::B => Some(DEGREE),
            Sky::Parallax => Some(MILLIARCSECOND),
            Sky::PmRa | Sky::PmDec | Sky::PmL | Sky::PmB => Some(MILLIARCSECOND / YEAR),
            Sky::RadialVelocity => Some(KM),
            Sky::Distance | Sky::DistanceModulus => None,
        };
        let factor = unit.zip(usual).map(|(unit, usual)| text::rounded(unit / usual, 15));
        if part == Sky::Ra {
            self.ra_unit = factor.map(|factor| match factor {
                1.0 => "degrees",
                DEGREES_PER_HOUR => "hours",
                _ => "radians",
            });
        }
        let numbers = match values {
            Values::Text(texts) if usual == Some(DEGREE) => {
                let angle = |(row, text): (usize, &str)| match sexagesimal(text) {
                    Some(hours) if part == Sky::Ra && !text.contains(['d', '°']) => {
                        self.ra_unit = Some("hours");
                        Ok(hours * DEGREES_PER_HOUR)
                    }
                    Some(degrees) => Ok(degrees),
                    None if !text.contains(|c: char| c.is_ascii_digit()) => Ok(f64::NAN),
                    None => text.parse().map(|number: f64| number * factor.unwrap_or(1.0)).map_err(|_| {
                        let (name, text) = (column.name(), text::quoted(text));
                        Error::input(format!(
                            "row {}: {name} is {text}, which is not an angle; correct it",
                            row + 1
                        ))
                    }),
                };
                texts.iter().enumerate().map(angle).collect::<Result<_>>()?
            }
            values => {
                let mut numbers = real_numbers(values, column)?;
                factor.into_iter().for_each(|factor| numbers.scale(factor));
                numbers
            }
        };
        let is_latitude = matches!(part, Sky::Dec | Sky::B);
        if let Some(row) = numbers.iter().position(|angle| is_latitude && angle.abs() > 90.0001) {
            let (name, angle) = (column.name(), text::brief(numbers.get(row), 6));
            return Err(Error::input(format!(
                "row {}: {name} is {angle}, and the limit is ±90 degrees; correct it, or name the columns with --set columns=",
                row + 1
            )));
        }
        self.columns.push((part, numbers));
        Ok(())
    }

    /// Returns `None` for a column that is absent or has no value at all.
    pub(super) fn get(&self, part: Sky) -> Option<&Numbers> {
        self.columns.iter().find(|own| own.0 == part && !own.1.all(f64::is_nan)).map(|own| &own.1)
    }

    pub(super) fn take(&mut self, part: Sky) -> Option<Numbers> {
        let index = self.columns.iter().position(|own| own.0 == part)?;
        Some(self.columns.remove(index).1)
    }

    pub(super) fn set(&mut self, part: Sky, numbers: Numbers) {
        self.take(part);
        self.columns.push((part, numbers));
    }

    pub(super) fn into_extras(self) -> impl Iterator<Item = Extra> {
        let filled = self.columns.into_iter().filter(|(_, values)| !values.all(f64::is_nan));
        filled.map(|(part, values)| Extra { name: Column::Sky(part).name().to_owned(), values })
    }

    pub(super) fn convert_ra_from_hours(&mut self) {
        self.columns.iter_mut().filter(|own| own.0 == Sky::Ra).for_each(|own| own.1.scale(DEGREES_PER_HOUR));
        self.ra_unit = Some("hours");
    }

    /// Whether right ascensions that stay below 24 are hours. Read in the right unit, a survey or a
    /// cluster is about as wide as it is tall. Read as degrees, hours make it 15 times too narrow.
    pub(super) fn ra_looks_like_hours(&self) -> bool {
        let (Some(ra), Some(dec)) = (self.get(Sky::Ra), self.get(Sky::Dec)) else { return false };
        let spread = |ranked: &Ranked| ranked.at(0.9) - ranked.at(0.1);
        let width = |shift: f64| spread(&Ranked::new(sample(ra).map(|row| (ra.get(row) + shift) % 24.0)));
        let heights = Ranked::new(sample(dec).map(|row| dec.get(row)));
        ra.len() >= 3
            && ra.all(|ra| (0.0..=24.0).contains(&ra) || ra.is_nan())
            && width(0.0).min(width(12.0)) * heights.at(0.5).to_radians().cos() * DEGREES_PER_HOUR.sqrt()
                < spread(&heights)
    }
}

fn sample(column: &Numbers) -> impl Iterator<Item = usize> + use<> {
    (0..column.len()).step_by(column.len().div_ceil(SAMPLE).max(1))
}

/// Whether a column holds each star's angle from one point, in degrees, arcminutes or arcseconds, as a
/// cone search gives it. Every pair of stars then obeys the triangle inequality, which true distances
/// have no reason to.
pub(super) fn is_separation(column: &Numbers, direction: impl Fn(usize) -> DVec3) -> bool {
    let stars: Vec<(f64, DVec3)> = sample(column).map(|row| (column.get(row), direction(row))).collect();
    let stars: Vec<(f64, DVec3)> = stars.into_iter().filter(|star| (star.0 * star.1).is_finite()).collect();
    let ranked = Ranked::new(stars.iter().map(|star| star.0));
    let (nearest, farthest) = (ranked.at(0.0), ranked.at(1.0));
    let fits = |per_degree: f64| {
        let slack = 0.02 * farthest;
        let obeys = |a: &(f64, DVec3), b: &(f64, DVec3)| {
            let apart = per_degree * 2.0 * (a.1.distance(b.1) / 2.0).asin().to_degrees();
            ((a.0 - b.0).abs() - slack..=a.0 + b.0 + slack).contains(&apart)
        };
        farthest <= 180.0 * per_degree && stars.iter().all(|a| stars.iter().all(|b| obeys(a, b)))
    };
    stars.len() >= 5 && farthest > 1.3 * nearest && [1.0, 60.0, 3600.0].into_iter().any(fits)
}
