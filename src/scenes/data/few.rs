//! A small file as planets or stars, each with a name and a trail.

use crate::base::bodies::{Bodies, Body};
use crate::base::error::{Error, Result};
use crate::base::params::{Group, Settings, Spec, Value};
use crate::base::text;
use crate::base::units::Units;
use crate::models::keys::{COUNT, G};
use crate::models::point_masses::{self, Member, PointMasses, Setup};
use crate::models::{Model, Purpose};
use std::sync::Arc;

/// Gives a warning, if there is one.
pub(super) fn check(bodies: &Bodies) -> Result<Option<String>> {
    if bodies.len() > point_masses::MOST_BODIES {
        let (count, most) = (text::bodies(bodies.len()), text::grouped(point_masses::MOST_BODIES as u64));
        return Err(Error::input(format!(
            "the file has {count}, and model=few takes up to {most}; use model=cloud"
        )));
    }
    Ok(twins(bodies))
}

pub(super) fn declare(settings: Settings, bodies: &Bodies, count: Spec) -> Settings {
    let whole =
        Spec { group: Group::Unlisted, help: "The file's bodies. Only model=cloud can take fewer.", ..count };
    let mut settings = point_masses::declare(settings).declare(&[whole]);
    settings.set("look.orbits", Value::Flag(sun(bodies).is_some()));
    settings.set("look.grid", Value::Flag(sun(bodies).is_none()));
    settings
}

pub(super) fn build(
    bodies: &Bodies,
    units: Units,
    settings: &Settings,
    purpose: Purpose,
) -> Result<Box<dyn Model>> {
    if settings.get(&COUNT) != bodies.len() as u64 {
        return Err(Error::input(point_masses::NO_COUNT));
    }
    let sun = sun(bodies);
    let member = |index: usize| {
        let mut member = Member::new(index as u32 + 1, bodies.details.names.get(index));
        let sunlight = (sun == Some(index)).then_some(point_masses::SUNLIGHT);
        member.color = bodies.details.colors.get(index).copied().or(sunlight).unwrap_or(member.color);
        member
    };
    let setup = Setup::around(
        (0..bodies.len()).map(member).collect(),
        bodies.iter().collect::<Vec<Body>>(),
        units,
        settings.get(&G),
    );
    let setup = Setup { details: Some(Arc::new(bodies.details.clone())), ..setup };
    PointMasses::build(move |_| Ok(setup.clone()), settings, purpose)
}

fn sun(bodies: &Bodies) -> Option<usize> {
    let total: f64 = bodies.masses.iter().sum();
    bodies.masses.iter().position(|mass| mass > point_masses::SUN * total)
}

/// Says so if some bodies are listed more than once.
fn twins(bodies: &Bodies) -> Option<String> {
    let same = |a: usize, b: usize| {
        (bodies.get(a).position, bodies.get(a).velocity) == (bodies.get(b).position, bodies.get(b).velocity)
    };
    let twins: Vec<(usize, usize)> = (0..bodies.len())
        .filter_map(|later| Some(((0..later).find(|&first| same(first, later))?, later)))
        .collect();
    let &(first, later) = twins.first()?;
    let name = Some(bodies.details.names.get(later))
        .filter(|name| !name.is_empty())
        .map(|name| format!(" ({})", text::quoted(name)))
        .unwrap_or_default();
    Some(format!(
        "{} listed twice: body {} is a duplicate of body {}{name}. All are kept, and bodies at one place do not pull each other.",
        if twins.len() == 1 { "1 body is".to_owned() } else { format!("{} bodies are", twins.len()) },
        later + 1,
        first + 1,
    ))
}
