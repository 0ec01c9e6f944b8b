//! Deciding what to do with a file that has been read: its units, its model, its solver and its softening.

use super::model::ModelChoice;
use super::physical::Conversion;
use super::units::{self, Choice};
use super::{Asked, DataScene, RAW, STRIDE, UNITS, few, gas, softening};
use crate::base::bodies::{self, Bodies, PeriodicBox, Summary};
use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::units::Units;
use crate::base::{memory, text};
use crate::io::series::Series;
use crate::io::{About, Loaded, Missing};
use crate::models::nbody::FileBodies;
use crate::models::point_masses;
use std::sync::{Arc, OnceLock};

const SAMPLE: usize = 4096;
/// The number of a snapshot's bodies that are converted to physical units to choose its defaults.
const CONVERTED_SAMPLE: usize = 16_384;
/// The tree is the faster beyond about this many bodies.
const MOST_FOR_DIRECT: usize = 4000;

/// `reading` are the settings that it was read with.
pub(crate) fn open(
    loaded: Loaded,
    series: Option<Series>,
    reading: &Settings,
    asked: &Asked,
) -> Result<DataScene> {
    let Loaded { mut bodies, mut about, trajectory } = loaded;
    let is_run_from_the_start = trajectory.is_some() && (asked.needs_gravity || asked.model == Some("few"));
    let sentence = "A law of gravity is set, so the trajectory is not played, but run from its first time.";
    about.assumed.extend(is_run_from_the_start.then(|| sentence.to_owned()));
    let series =
        series.or(trajectory.filter(|_| !is_run_from_the_start).map(|own| Series::Trajectory(Box::new(own))));

    let (summary, is_raw) = (bodies.summary(), reading.get(&RAW) && series.is_none());
    let periodic =
        about.stated.period.filter(|_| !is_raw).and_then(|sides| PeriodicBox::of(&bodies, &summary, sides));
    let obstacle = obstacle(&bodies, periodic, is_raw, &mut about).filter(|_| series.is_none());
    let is_simulated = series.is_none() && obstacle.is_none();
    let conversion = Conversion::new(periodic, about.stated.cosmology).filter(|_| is_simulated && !is_raw);
    let converted = conversion.map(|own| own.apply(&bodies.subsampled(CONVERTED_SAMPLE, summary.total_mass)));
    let (physical, all) = match &converted {
        Some(sample) => (sample, Summary { count: bodies.len(), ..sample.summary() }),
        None => (&bodies, summary),
    };

    let is_whole = !bodies.masses.is_empty() && !bodies.velocities.is_empty();
    let can_be_judged =
        is_whole && !periodic.is_some_and(|own| own.is_full) && about.stated.missing.is_none();
    let Choice { mut units, reason, doubt } = match units::known(&about.stated, &bodies, reading.get(&UNITS))
    {
        Some(units) => Choice { units, reason: None, doubt: None },
        None => {
            let guessed = units::guess(&about.stated, can_be_judged.then_some(physical), &all);
            let is_accepted = reading.get(&UNITS) == Some(guessed.units.key);
            Choice { doubt: guessed.doubt.filter(|_| !is_accepted), ..guessed }
        }
    };
    if series.as_ref().and_then(Series::trajectory).is_some_and(|own| own.time_scale() != 1.0) {
        units = units.with_time_unit(about.stated.time_unit);
    }
    // If G is given or nothing is run, units would only be labels, so none are guessed.
    let needs_units = !asked.has_g && is_simulated;
    match (reason, &doubt) {
        (_, Some(_)) if !needs_units => units = Units::NBODY,
        (Some(reason), _) if about.stated.missing != Some(Missing::Distances) => {
            about.assumed.push(format!("The units are taken as {}, since {reason}.", units.summary))
        }
        _ => {}
    }
    let conversion = conversion.map(|own| own.with_hubble_flow(&units, &all));
    about.assumed.extend(conversion.iter().flat_map(Conversion::sentences));

    let stride = reading.get(&STRIDE);
    let model = is_simulated.then(|| ModelChoice::of(&bodies, &about.stated, stride, asked));
    let is_few = model.is_some_and(|model| model.is_few);
    about.assumed.extend(model.filter(|model| model.is_unsoftened).map(|model| model.sentence()));
    if is_few {
        memory::room_for_file(bodies.len() as u64, point_masses::BYTES_PER_BODY as u64, stride)?;
        about.warnings.extend(few::warnings(&bodies, (!asked.has_g).then_some(units.g)));
    }
    let solver = asked.solver.unwrap_or(match bodies.len() {
        _ if about.stated.is_center_pull => "center",
        _ if is_few => "direct",
        ..=MOST_FOR_DIRECT => "direct",
        _ => "tree",
    });
    let stated = about
        .stated
        .softening
        .map(|own| conversion.map_or(own, |to| text::rounded(own * to.length_factor(), 14)));
    let is_unsoftened = model.is_some_and(|model| model.is_few || model.is_unsoftened);
    let (softening, turning_radius) = softening_and_radius(physical, &all, (solver, is_unsoftened), stated);
    let fills_a_box = periodic.map_or(is_raw && about.stated.cosmology.is_some(), |own| own.is_full);
    gas::convert_energies(&mut bodies, &units);
    if !asked.has_eos {
        // Only isothermal gas has a sound speed to give.
        about.stated.sound_speed = asked.sound_speed.or(about.stated.sound_speed);
    }
    let mut scene = DataScene {
        original: FileBodies { bodies: Arc::new(bodies), turning_radius, fills_a_box, stride },
        conversion: conversion.map(|own| (own, OnceLock::new())),
        periodic,
        summary,
        about,
        units,
        series: series.map(Arc::new),
        obstacle,
        doubt: doubt.filter(|_| !asked.has_g),
        model,
        solver,
        softening,
    };
    if is_simulated {
        note_defaults(&mut scene, asked, is_raw);
    }
    Ok(scene)
}

fn note_defaults(scene: &mut DataScene, asked: &Asked, is_raw: bool) {
    let (bodies, stated) = (scene.bodies(), &scene.about.stated);
    let sentences = [
        (bodies.velocities.is_empty(), "There are no velocities, so the bodies start at rest."),
        (bodies.masses.is_empty(), "There are no masses, so they are equal and sum to 1."),
        (
            stated.is_center_pull && asked.solver.is_none(),
            "It was written under center pull, and goes on under that.",
        ),
        (is_raw && stated.cosmology.is_some(), "Its comoving coordinates are run as if they were physical."),
    ];
    let of_gas = gas::sentence(bodies, stated, scene.is_few())
        .filter(|_| !asked.has_eos && asked.sound_speed.is_none() && !asked.lacks_hydro);
    scene
        .about
        .assumed
        .extend(sentences.into_iter().filter(|own| own.0).map(|own| own.1).chain(of_gas).map(str::to_owned));
}

/// Why the bodies cannot be run, if so. `about` is told of it.
fn obstacle(
    bodies: &Bodies,
    periodic: Option<PeriodicBox>,
    is_raw: bool,
    about: &mut About,
) -> Option<Error> {
    let (cause, cure) = match about.stated.missing {
        Some(Missing::Distances) => {
            return Some(Error::input(
                "its stars have no distances, so it can be shown but not run; add a column of parallax or distance",
            ));
        }
        _ if is_raw => return None,
        Some(Missing::MassesOfType(kind)) => {
            let name = bodies.details.kinds.names.get(usize::from(kind)).map_or("?", String::as_str);
            (
                format!(
                    "its PartType{kind} ({name}) has no masses, in a dataset or in the header's MassTable"
                ),
                "add them, or run that type as massless with --set raw=true",
            )
        }
        None => (
            periodic
                .filter(|own| own.is_full)
                .map(|_| "it is a whole periodic box, and gravity here is not periodic".to_owned())?,
            "cut a halo out of it, or run it as an isolated cube with --set raw=true",
        ),
    };
    about.assumed.push(format!("It is shown, but not run, since {cause}."));
    Some(Error::input(format!("{cause}; {cure}")))
}

/// The `stated` softening or else one that suits the bodies, and the radius of the orbit whose period sets the speed.
fn softening_and_radius(
    bodies: &Bodies,
    all: &Summary,
    (solver, is_unsoftened): (&str, bool),
    stated: Option<f64>,
) -> (f64, f64) {
    let sample = bodies.sample(SAMPLE);
    let distances = bodies::distances(&sample, bodies::bulk_center(&sample));
    let size = |share: f64| {
        [share, 0.5, 1.0].map(|at| distances.at(at)).into_iter().find(|r| *r > 0.0).unwrap_or(1.0)
    };
    let moving = sample.iter().any(|body| body.velocity != sample[0].velocity);
    let suitable = || match solver {
        "center" | "restricted" => softening::for_center_pull(bodies, all, moving, [0.1, 0.5].map(size)),
        _ if is_unsoftened => 0.0,
        _ => softening::for_true_gravity(bodies, all, moving, [0.1, 0.5].map(size)),
    };
    (stated.unwrap_or_else(|| text::rounded(suitable(), 2)), size(if moving { 0.25 } else { 0.5 }))
}
