//! Star catalogs such as Gaia and HYG: from places and motions on the sky to those in space.

use super::photometry::add_light;
use super::sky::{self, MILLIARCSECOND, SkyColumns};
use crate::base::bodies::{Bodies, Extra, Numbers, Ranked};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::units::{KM, PARSEC, Quantity, SUN, Scales, YEAR};
use crate::io::columns::{Column, Schema, Sky};
use crate::io::{About, Missing};
use glam::{DMat3, DVec3};

/// The placeholder distance that HYG gives to a star with no usable parallax, in parsecs.
const HYG_UNKNOWN: f64 = 100_000.0;
/// Larger values of `mu` or `DM` are something else, such as a pulsar's dispersion measure.
const LARGEST_MODULUS: f64 = 50.0;
/// The orientation of galactic coordinates in ICRS degrees, as the Hipparcos catalog defines it.
const NORTH_GALACTIC_POLE: [f64; 2] = [192.85948, 27.12825];
const GALACTIC_CENTER: [f64; 2] = [266.40499, -28.93617];

/// Gives stars that have only `sky` columns their positions, velocities and masses, and all stars their
/// light. A star that cannot be placed gets NaN, and the reason is returned. Each stands for `weight` stars.
pub(super) fn complete(
    bodies: &mut Bodies,
    mut sky: SkyColumns,
    schema: &mut Schema,
    weight: f64,
    about: &mut About,
) -> Result<Option<&'static str>> {
    let has = |name: &str| bodies.details.extra(name).is_some();
    let is_hyg = has("absmag")
        && has("ci")
        && about.stated.scales == Scales::default()
        && sky.get(Sky::Ra).is_none_or(|ra| ra.all(|ra| ra <= 24.0));
    let is_on_the_sky = bodies.positions.is_empty();
    if is_on_the_sky {
        let is_gaia = has("phot_g_mean_mag") || has("bp_rp");
        if sky.ra_unit.is_none() && (is_hyg || (!is_gaia && sky.ra_looks_like_hours())) {
            sky.convert_ra_from_hours();
        }
        place(bodies, &mut sky, schema, about)?;
        if about.stated.missing.is_none() {
            add_velocities(bodies, &sky, about);
            add_masses(bodies, weight, about);
        }
    }
    for extra in sky.into_extras() {
        bodies.details.take_extra(&extra.name);
        bodies.details.extras.push(extra);
    }
    if is_hyg {
        about.format = "HYG catalog".to_owned();
        if !is_on_the_sky {
            about.stated.scales = Scales::PARSECS_AND_YEARS;
        }
        let known =
            |row: usize| Some(bodies.positions.get(row)).filter(|own| own.length() < 0.999 * HYG_UNKNOWN);
        bodies.positions = (0..bodies.len()).map(|row| known(row).unwrap_or(DVec3::NAN)).collect();
    }
    let parsecs = about.stated.scales.length.filter(|_| is_on_the_sky).map(|length| length / PARSEC);
    // On a sphere, stars are as bright as they appear, which is as if they were all at 10 parsecs.
    add_light(bodies, if is_on_the_sky { parsecs.or(Some(10.0)) } else { None });
    Ok(match (is_hyg, is_on_the_sky) {
        (true, _) => Some("the distance is not known"),
        (false, true) if about.stated.missing.is_some() => Some("an angle is missing"),
        (false, true) => Some("the parallax or distance is missing or not positive"),
        (false, false) => None,
    })
}

fn place(bodies: &mut Bodies, sky: &mut SkyColumns, schema: &mut Schema, about: &mut About) -> Result<()> {
    let angles = |[longitude, latitude]: [Sky; 2]| sky.get(longitude).zip(sky.get(latitude));
    let (equatorial, galactic) = (angles([Sky::Ra, Sky::Dec]), angles([Sky::L, Sky::B]));
    let (longitudes, latitudes) = equatorial
        .or(galactic)
        .ok_or_else(|| Error::input("no star has both of its angles; check the file"))?;
    let directions: Vec<DVec3> =
        longitudes.iter().zip(latitudes.iter()).map(|(east, north)| sky::direction(east, north)).collect();
    let frame = match equatorial {
        Some(_) => format!("equatorial, from ra in {}, dec", sky.ra_unit.unwrap_or("degrees")),
        None => "galactic, from l, b".to_owned(),
    };
    if !schema.is_certain {
        set_aside_false_distances(bodies, sky, &directions, schema, about);
    }
    if sky.get(Sky::Distance).is_some() && about.stated.unknown_unit == Some(Quantity::Length) {
        return Err(Error::input(
            "the unit of its distances is not known; write it as pc, kpc, Mpc, ly or AU, with any factor, as in distance (1e6 ly)",
        ));
    }
    let source = if sky.get(Sky::Parallax).is_some() { "Gaia catalog" } else { "star catalog" };
    about.format = match &*about.format {
        "text table" => source.to_owned(),
        container => format!("{source}, {container}"),
    };
    let Some((distances, how)) = distances(sky, &mut about.stated.scales.length) else {
        bodies.positions = directions.into_iter().collect();
        (about.stated.missing, about.stated.scales) = (Some(Missing::Distances), Scales::default());
        about
            .assumed
            .push(format!("Directions are {frame}. With no distances, the stars are shown on a sphere."));
        return Ok(());
    };
    bodies.positions =
        directions.into_iter().zip(distances.iter()).map(|(way, distance)| way * distance).collect();
    about.assumed.push(format!("Positions are {frame} and {how}."));
    sky.set(Sky::Distance, distances);
    Ok(())
}

/// Demotes to ordinary columns any that are headed like distances but whose values cannot be distances.
fn set_aside_false_distances(
    bodies: &mut Bodies,
    sky: &mut SkyColumns,
    directions: &[DVec3],
    schema: &mut Schema,
    about: &mut About,
) {
    let is_unlabeled = schema.unit(Column::Sky(Sky::Distance)).is_none();
    let is_angle = is_unlabeled
        && sky.get(Sky::Distance).is_some_and(|column| {
            // Too few stars show no geometry, but a parallax of over 10 arcseconds shows it as well.
            let is_inside_the_oort_cloud =
                column.all(|distance| distance < 0.1) && sky.get(Sky::Parallax).is_some();
            sky::is_separation(column, |row| directions[row])
                || (column.len() < 5 && is_inside_the_oort_cloud)
        });
    let is_no_modulus = sky
        .get(Sky::DistanceModulus)
        .is_some_and(|column| column.iter().any(|own| own.abs() > LARGEST_MODULUS));
    for (part, name, is_false) in
        [(Sky::Distance, "separation", is_angle), (Sky::DistanceModulus, "dm", is_no_modulus)]
    {
        if is_false && let Some(values) = sky.take(part) {
            bodies.details.extras.push(Extra { name: name.to_owned(), values });
            schema.columns.replace(Column::Sky(part), Column::Skipped);
        }
    }
    let sentence = "Its dist is the angle from the center of a cone search, and not a distance.";
    about.assumed.extend(is_angle.then(|| sentence.to_owned()));
}

/// Returns each star's stated distance, or else that from its distance modulus or parallax, with a description of
/// the method. `unit` is the unit of the stated distances, and is set to that of the result.
fn distances(sky: &SkyColumns, unit: &mut Option<f64>) -> Option<(Numbers, String)> {
    let [stated, moduli, parallaxes] =
        [Sky::Distance, Sky::DistanceModulus, Sky::Parallax].map(|part| sky.get(part));
    let len = stated.or(moduli).or(parallaxes)?.len();
    let unit_words = match (*unit, stated.zip(parallaxes)) {
        (Some(_), _) => "",
        // In kiloparsecs and milliarcseconds, a distance times its parallax is 1, and in parsecs 1000.
        (None, Some((stated, parallaxes)))
            if (0.3..3.0)
                .contains(&Ranked::new(stated.iter().zip(parallaxes.iter()).map(|(d, p)| d * p)).at(0.5)) =>
        {
            *unit = Some(1e3 * PARSEC);
            ", in kiloparsecs"
        }
        (None, _) => ", in parsecs",
    };
    let per_parsec = PARSEC / *unit.get_or_insert(PARSEC);
    let distance = |row: usize| {
        let choices = [
            stated.map(|own| own.get(row)),
            moduli.map(|own| per_parsec * 10f64.powf(1.0 + own.get(row) / 5.0)),
            parallaxes.map(|own| per_parsec * 1000.0 / own.get(row)),
        ];
        choices.into_iter().flatten().find(|own| *own > 0.0 && own.is_finite()).unwrap_or(f64::NAN)
    };
    let names = [(stated, "the distance"), (moduli, "the distance modulus"), (parallaxes, "1000 / parallax")];
    let names: Vec<&str> = names.into_iter().filter(|name| name.0.is_some()).map(|name| name.1).collect();
    Some(((0..len).map(distance).collect(), names.join(", or else ") + unit_words))
}

/// The rotation from equatorial to galactic coordinates.
fn galactic_from_equatorial() -> DMat3 {
    let [pole, center] = [NORTH_GALACTIC_POLE, GALACTIC_CENTER].map(|[ra, dec]| sky::direction(ra, dec));
    let side = pole.cross(center).normalize();
    DMat3::from_cols(side.cross(pole), side, pole).transpose()
}

/// Heliocentric velocities in km/s, if there are proper motions. A missing value gets the median.
fn add_velocities(bodies: &mut Bodies, sky: &SkyColumns, about: &mut About) {
    let pair = |[east, north]: [Sky; 2]| sky.get(east).zip(sky.get(north));
    let equatorial = pair([Sky::PmRa, Sky::PmDec]);
    let Some((east, north)) = equatorial.or(pair([Sky::PmL, Sky::PmB])) else { return };
    // Proper motions are measured about the pole of their own frame, which need not be that of the positions.
    let pole = match (equatorial.is_some(), sky.get(Sky::Ra).is_some()) {
        (true, false) => galactic_from_equatorial() * DVec3::Z,
        (false, true) => galactic_from_equatorial().transpose() * DVec3::Z,
        _ => DVec3::Z,
    };
    let placed: Vec<usize> = (0..bodies.len()).filter(|&row| bodies.positions.get(row).is_finite()).collect();
    let no_values = Numbers::F64(vec![f64::NAN; bodies.len()]);
    let columns = [east, north, sky.get(Sky::RadialVelocity).unwrap_or(&no_values)];
    let medians = columns.map(|column| Ranked::new(placed.iter().map(|&row| column.get(row))).median());
    let km_per_s = about.stated.scales.length.unwrap_or(PARSEC) * MILLIARCSECOND / YEAR / KM;
    let velocity = |row: usize| {
        let [east, north, away] = [0, 1, 2]
            .map(|part| Some(columns[part].get(row)).filter(|own| own.is_finite()).unwrap_or(medians[part]));
        let (outward, distance) = bodies.positions.get(row).normalize_and_length();
        let eastward = pole.cross(outward).normalize_or(DVec3::Y);
        (east * eastward + north * outward.cross(eastward)) * distance * km_per_s + away * outward
    };
    bodies.velocities = (0..bodies.len()).map(velocity).collect();
    about.stated.scales.speed = Some(KM);

    let missing = |part: usize| placed.iter().filter(|&&row| !columns[part].get(row).is_finite()).count();
    about
        .assumed
        .push("Velocities are relative to the Sun, from proper motions and radial velocities.".to_owned());
    about.assumed.extend(match missing(2) {
        0 => None,
        count if count == placed.len() => Some("No star has a radial velocity, so all get 0.".to_owned()),
        count => Some(format!(
            "{} no radial velocity, and the median of {} km/s is used.",
            stars_have(count),
            text::brief(medians[2], 4)
        )),
    });
    let count = missing(0).max(missing(1));
    about.assumed.extend(
        (count > 0).then(|| format!("{} no proper motion, and the median is used.", stars_have(count))),
    );
}

fn stars_have(count: usize) -> String {
    if count == 1 { "1 star has".to_owned() } else { format!("{} stars have", text::grouped(count as u64)) }
}

/// Gives one solar mass to each star that has none, if the stars move or some have a mass.
fn add_masses(bodies: &mut Bodies, weight: f64, about: &mut About) {
    if bodies.masses.is_empty() && bodies.velocities.is_empty() {
        return;
    }
    let solar_mass = weight * SUN / *about.stated.scales.mass.get_or_insert(SUN);
    bodies.masses.resize(bodies.len(), f64::NAN);
    let is_missing = |&row: &usize| bodies.masses.get(row).is_nan() && bodies.positions.get(row).is_finite();
    let count = (0..bodies.len()).filter(is_missing).count();
    bodies.masses = bodies.masses.iter().map(|mass| if mass.is_nan() { solar_mass } else { mass }).collect();
    about
        .assumed
        .extend((count > 0).then(|| format!("{} no mass, and one solar mass is used.", stars_have(count))));
}
