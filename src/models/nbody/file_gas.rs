//! Making gas of a file's rows.

use crate::base::bodies::{Bodies, Ranked, Species};
use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::text;
use crate::physics::Scale;
use crate::physics::particles::{ID, Particles};
use crate::physics::sph::ENERGY;
use crate::physics::sph::params::{Hydro, SOUND_SPEED};
use crate::physics::system::System;
use rayon::prelude::*;

/// With no internal energies, `sound_speed = auto` is this share of the speed of an orbit, as in a galaxy's disk.
const USUAL_SOUND_SPEED: f64 = 0.045;
/// More gas bodies than this at one place are refused. Pressure cannot part them, and each would sum over all the others.
const MOST_AT_ONE_PLACE: usize = 100;
const GRAVITY_ALONE: &str = "or set hydro=false to run the gas under gravity alone";

fn gas_rows(table: &Bodies) -> impl Iterator<Item = usize> {
    let species = table.details.kinds.species();
    (0..table.details.kinds.codes.len()).filter(move |&row| species(row) == Species::Gas)
}

/// The share of the rows that are gas.
pub(super) fn share(table: &Bodies) -> f64 {
    gas_rows(table).count() as f64 / table.len() as f64
}

/// The speed of sound in the gas's typical internal energy, or else one that suits a disk with this orbital speed.
pub(super) fn sound_speed(table: &Bodies, settings: &Settings, orbital_speed: f64) -> f64 {
    let energies =
        table.details.internal_energy().into_iter().flat_map(|all| gas_rows(table).map(|row| all.get(row)));
    let energy = Ranked::new(energies.filter(|&energy| energy > 0.0)).at(0.5);
    let gamma = settings.find(&crate::physics::sph::params::GAMMA).unwrap_or(1.0);
    Some(((gamma - 1.0) * energy).sqrt())
        .filter(|speed| speed.is_normal())
        .unwrap_or(USUAL_SOUND_SPEED * orbital_speed)
}

/// The speed that pressure may bring the gas to, or 0 if there is none.
pub(super) fn thermal_speed(table: &Bodies, settings: &Settings) -> f64 {
    match (Hydro::of(settings), table.details.internal_energy()) {
        (None, _) => 0.0,
        (Some(hydro), Some(all)) if hydro.is_adiabatic => {
            let energies =
                Ranked::new(gas_rows(table).map(|row| all.get(row)).filter(|&energy| energy > 0.0));
            (2.0 * energies.at(0.9)).sqrt()
        }
        _ => settings.get(&SOUND_SPEED).unwrap_or_else(|| sound_speed(table, settings, 0.0)),
    }
}

/// Gives the particles the internal energies of their rows, unless they have some.
pub(super) fn load_energies(table: &Bodies, system: &mut System) {
    let Some(energies) = table.details.internal_energy().filter(|_| table.details.kinds.has(Species::Gas))
    else {
        return;
    };
    let Scale { speed, .. } = system.scale;
    for particles in [&mut system.bodies, &mut system.reserve] {
        let (attributes, len) = (&mut particles.attributes, energies.len());
        if attributes.get(&ENERGY).is_empty() {
            let rows = attributes.get(&ID).to_vec();
            let energy =
                |row: usize| if row < len { (energies.get(row) / speed / speed).max(0.0) } else { 0.0 };
            attributes.fill(&ENERGY, 0..rows.len(), |index| energy(rows[index] as usize) as f32);
        }
    }
}

/// Refuses gas that these settings cannot run.
pub(super) fn check(table: &Bodies, bodies: &Particles, settings: &Settings) -> Result<()> {
    let Some(hydro) = Hydro::of(settings) else { return Ok(()) };
    let energies = table.details.internal_energy().filter(|_| hydro.is_adiabatic);
    let bad = energies.and_then(|all| {
        gas_rows(table).map(|row| (row, all.get(row))).find(|(_, u)| !(0.0..f64::MAX).contains(u))
    });
    if let Some((row, energy)) = bad {
        let found = if energy.is_nan() { "missing".to_owned() } else { text::brief(energy, 4) };
        return Err(Error::input(format!(
            "the internal energy u in row {} is {found}, and that of gas must be 0 or more; correct it, set \
             eos=isothermal, {GRAVITY_ALONE}",
            row + 1
        )));
    }
    let (species, ids) = (bodies.attributes.species(), bodies.attributes.get(&ID));
    let gas = (0..bodies.len()).into_par_iter().filter(|&index| species(index) == Species::Gas);
    // Adding 0 turns −0 into 0.
    let mut places: Vec<([u32; 3], u32)> = gas
        .map(|index| ((bodies.get(index).position + 0.0).to_array().map(f32::to_bits), ids[index]))
        .collect();
    places.par_sort_unstable();
    places.chunk_by(|a, b| a.0 == b.0).find(|same| same.len() > MOST_AT_ONE_PLACE).map_or(Ok(()), |same| {
        Err(Error::input(format!(
            "{} gas bodies, such as that in row {}, are at one place, where pressure cannot part them; spread them out, \
             {GRAVITY_ALONE}",
            text::grouped(same.len() as u64),
            same[0].1 + 1
        )))
    })
}
