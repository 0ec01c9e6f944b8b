//! The Sun and the planets at a date.

use super::Scene;
use super::planets;
use crate::base::error::{Error, Result};
use crate::base::params::{Effect, Group, Kind, Param, Settings, Spec, Value};
use crate::base::text;
use crate::base::units::Units;
use crate::models::keys::G;
use crate::models::point_masses::{self, Member, PointMasses, Setup};
use jiff::civil::{DateTime, datetime};

pub(super) const SCENE: Scene = Scene {
    name: "solar-system",
    title: "Solar system",
    summary: "The eight planets where they are on any date.",
    to_try: "drag Jupiter next to the Earth.",
    thumbnail: thumbnail!("solar-system"),
    units: Units::SOLAR,
    declare: |common| {
        let mut settings = point_masses::declare(common).declare(&[DATE.spec]);
        settings.set(G.spec.key, Value::Number(Units::SOLAR.g));
        settings.with(&[
            ("look.orbits", "true"),
            ("look.grid", "false"),
            ("look.trail", "0.4"),
            ("speed", "30"),
            ("camera.elevation", "34"),
            ("camera.fov", "42"),
        ])
    },
    build: |settings, purpose| PointMasses::build(setup, settings, purpose),
    from_file: None,
};

const DATE: Param<String> = Param::new(Spec {
    key: "date",
    label: "Start date",
    help: "The day to start from, as year-month-day, from 1800 to 2050. A time such as T12:00 may follow.",
    kind: Kind::Text,
    default: "2027-01-01",
    group: Group::Main,
    effect: Effect::Reform,
    ..Spec::BASE
});
const J2000: DateTime = datetime(2000, 1, 1, 12, 0, 0, 0);
const SECONDS_PER_CENTURY: f64 = 36_525.0 * 86_400.0;

fn setup(settings: &Settings) -> Result<Setup> {
    let typed = settings.get(&DATE);
    let date =
        typed.parse::<DateTime>().ok().filter(|date| (1800..=2050).contains(&date.year())).ok_or_else(
            || {
                Error::input(format!(
                    "date must be a day from 1800-01-01 to 2050-12-31, such as 1969-07-20, not {}",
                    text::quoted(&typed)
                ))
            },
        )?;
    let centuries = date.duration_since(J2000).as_secs_f64() / SECONDS_PER_CENTURY;
    let g = Some(settings.get(&G)).filter(|&g| g > 0.0).unwrap_or(Units::SOLAR.g);
    let planets = planets::at(centuries);
    let bodies = planets::about_barycenter(planets.iter().map(|planet| planet.elements.body(planet.mass, g)));
    let names = ["Sun"].into_iter().chain(planets.map(|planet| planet.name));
    Ok(Setup {
        members: (1..).zip(names).map(|(id, name)| Member::new(id, name)).collect(),
        bodies,
        units: Units::SOLAR,
        table: None,
        edits: Vec::new(),
        lesson: None,
        home_radius: 1.75,
        // The year of Mars.
        period: 687.0 * (Units::SOLAR.g / g).sqrt(),
        joined: false,
        date: Some(date),
    })
}
