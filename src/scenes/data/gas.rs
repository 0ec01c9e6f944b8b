//! The defaults for a file's gas.

use crate::analysis;
use crate::base::bodies::{Bodies, Details, Extra, Species};
use crate::base::params::{Settings, Value};
use crate::base::units::Units;
use crate::io::Stated;
use crate::physics::sph::params::{self, EOS, GAMMA, HYDRO, PRESSURE_FLOOR, SOUND_SPEED, STAR_FORMATION};

/// Every file has `hydro`, so that one script serves them all. The panel shows these keys only if the gas `is_run`.
pub(super) fn declare(settings: Settings, bodies: &Bodies, stated: &Stated, is_run: bool) -> Settings {
    if !bodies.details.kinds.has(Species::Gas) {
        return settings.declare(&[HYDRO.spec]).unlist(&[HYDRO.spec.key]);
    }
    let specs = [&params::ALL[..], &[analysis::STAR_FORMATION.spec]].concat();
    let mut settings = settings
        .declare(&specs)
        .with(&[(STAR_FORMATION.spec.key, "false"), (PRESSURE_FLOOR.spec.key, "false")]);
    if is_adiabatic(bodies, stated) {
        settings.set(EOS.spec.key, Value::Choice("adiabatic"));
    }
    for (key, number) in [(SOUND_SPEED.spec.key, stated.sound_speed), (GAMMA.spec.key, stated.gamma)] {
        number.into_iter().for_each(|number| settings.set(key, Value::Number(number)));
    }
    if is_run { settings } else { settings.unlist(&Vec::from_iter(specs.iter().map(|spec| spec.key))) }
}

/// The units that the heading of an internal energy may name, as they end a column's name, with their sizes in erg/g.
const ENERGY_UNITS: [(&str, f64); 7] = [
    ("km2_s2", 1e10),
    ("km_2_s_2", 1e10),
    ("km_s_2", 1e10),
    ("m2_s2", 1e4),
    ("j_kg", 1e4),
    ("cm2_s2", 1.0),
    ("erg_g", 1.0),
];

/// Adds a column `u` in the file's `units`, if its gas has an internal energy whose heading names a unit.
pub(super) fn convert_energies(Bodies { details, .. }: &mut Bodies, units: &Units) {
    let is_needed = details.kinds.has(Species::Gas) && details.internal_energy().is_none();
    let Some([_, _, speed]) = units.cgs.filter(|_| is_needed) else { return };
    let named =
        |(name, (unit, size)): (&str, (&str, f64))| Some((details.extra(&format!("{name}_{unit}"))?, size));
    let mut names = Details::ENERGIES.into_iter().flat_map(|name| ENERGY_UNITS.map(|unit| (name, unit)));
    let values = names
        .find_map(named)
        .map(|(all, size)| all.iter().map(|energy| energy * size / speed / speed).collect());
    details.extras.extend(values.map(|values| Extra { name: Details::ENERGY.to_owned(), values }));
}

fn is_adiabatic(bodies: &Bodies, stated: &Stated) -> bool {
    bodies.details.internal_energy().is_some() && stated.sound_speed.is_none()
}

/// Says how the file's gas runs by default, if it has any.
pub(super) fn sentence(bodies: &Bodies, stated: &Stated, is_few: bool) -> Option<&'static str> {
    bodies.details.kinds.has(Species::Gas).then_some(match stated.sound_speed {
        _ if is_few => "Its gas feels gravity alone, as point masses do.",
        Some(_) => "Its gas was written as isothermal, and goes on as that. A file's pressure_floor and star_formation are off unless they are set.",
        None if is_adiabatic(bodies, stated) => "Its gas has internal energies, so it is adiabatic.",
        None => "Its gas has no internal energies, so it is isothermal. Set sound_speed, or add a column u.",
    })
}
