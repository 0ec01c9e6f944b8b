//! Changes to the bodies and to the force law during a run.

use super::PointMasses;
use super::params::{ADD, AIM, PLACE, START, TEST_MASS, WEIGH};
use super::pull::{Pull, phase_of};
use super::roles::Roles;
use super::roster::{self, Member};
use crate::base::bodies::{Body, Ranked, Summary};
use crate::base::error::{Error, Result};
use crate::base::params::{Effect, Settings, Value};
use crate::base::text;
use crate::models::integrators::params::INTEGRATOR;
use crate::models::keys::{COUNT, G, G_CHANGE, SOFTENING, SOLVER};
use crate::physics::ode::Phase;
use crate::view::look::SELECTED;
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;

/// A new body takes the emptiest of so many places on its circle.
const PLACES: u32 = 24;
/// A new body has this share of the median mass, and starts at this share of the home radius.
const NEWCOMER: (f64, f64) = (0.2, 0.9);

pub(super) fn set(model: &mut PointMasses, key: &str, settings: &mut Settings) -> Result<()> {
    if settings.spec(key)?.effect == Effect::Reform {
        let setup = (model.recipe)(settings)?;
        let pull = pull_among(model, &setup.members, &setup.bodies, settings)?;
        model.setup = setup;
        settings.set(START.spec.key, Value::Auto);
        (model.epoch, model.formed_g) = (model.comparison.time(), settings.get(&G));
        replace(model, model.setup.members.clone(), pull, phase_of(&model.setup.bodies), settings);
        model.anchor.position = model.pull.mean(&model.comparison.phase().x);
    } else if key == COUNT.spec.key {
        return Err(Error::input(super::NO_COUNT));
    } else if key == START.spec.key {
        let (members, bodies) = model.setup.start(settings)?;
        rearrange(model, members, &bodies, settings)?;
    } else if key == G.spec.key
        && settings.get(&G_CHANGE) == "gentle"
        && settings.get(&G) * model.pull.g > 0.0
    {
        rescale(model, settings.get(&G) / model.pull.g, settings)?;
    } else {
        let softening =
            if key == SOFTENING.spec.key { settings.get(&SOFTENING) } else { model.pull.softening };
        let roles = match key == TEST_MASS.spec.key {
            true => Roles::new(&model.members, &model.present(), settings, model.pull.g)?,
            false => model.pull.roles.clone(),
        };
        model.pull = Pull::new(model.pull.masses.clone(), roles, softening, settings);
        // A crowd's time scale depends on the integrator.
        let new_law = [G.spec.key, SOFTENING.spec.key, SOLVER.spec.key, TEST_MASS.spec.key].contains(&key)
            || (key == INTEGRATOR.spec.key && model.pull.has_crowd());
        model.comparison.go_on(
            &model.pull,
            new_law.then(|| model.setup.rules(&model.pull, &model.comparison.phase(), settings)),
            settings,
        );
    }
    Ok(())
}

/// Rescales the orbits as an adiabatic (infinitely slow) change of G by `factor` would.
fn rescale(model: &mut PointMasses, factor: f64, settings: &Settings) -> Result<()> {
    let (phase, mut bodies) = (model.comparison.phase(), model.present());
    let (center, drift) = (model.pull.mean(&phase.x), model.pull.mean(&phase.v));
    for body in &mut bodies {
        body.position = center + (body.position - center) / factor;
        body.velocity = drift + (body.velocity - drift) * factor;
    }
    let too_large =
        |_| Error::input("that is too large a change of G to make gently; set g_change to sudden");
    bodies.iter().try_for_each(roster::check).map_err(too_large)?;
    let softening = (model.pull.softening / factor).min(1e100);
    let pull = Pull::new(model.pull.masses.clone(), model.pull.roles.clone(), softening, settings);
    replace(model, model.members.clone(), pull, phase_of(&bodies), settings);
    Ok(())
}

pub(super) fn act(
    model: &mut PointMasses,
    key: &str,
    numbers: &[f64],
    settings: &mut Settings,
) -> Result<()> {
    let (mut members, mut bodies) = (model.members.clone(), model.present());
    if key == ADD.key {
        let member = Member::after(&members);
        settings.set(SELECTED.spec.key, Value::Whole(member.id.into()));
        bodies.push(new_body(model, &bodies));
        members.push(member);
    } else {
        let index =
            members.iter().position(|member| f64::from(member.id) == numbers[0]).ok_or_else(|| {
                let id = text::exact(numbers[0]);
                Error::input(format!(
                    "there is no body {id}; they count from 1, and a removed one's number is skipped"
                ))
            })?;
        match key {
            _ if key == WEIGH.key => bodies[index].mass = numbers[1],
            _ if key == PLACE.key => bodies[index].position = DVec3::from_slice(&numbers[1..]),
            _ if key == AIM.key => bodies[index].velocity = DVec3::from_slice(&numbers[1..]),
            _ if members.len() == 1 => {
                return Err(Error::input("the last body must stay; add another first"));
            }
            _ => drop((members.remove(index), bodies.remove(index))),
        }
    }
    bodies.iter().try_for_each(roster::check)?;
    if let Some(listed) = roster::write(&members, &bodies) {
        settings.set(START.spec.key, Value::Text(listed));
    }
    rearrange(model, members, &bodies, settings)
}

fn new_body(model: &PointMasses, others: &[Body]) -> Body {
    let (all, phase) = (Summary::of(others.iter().copied()), model.comparison.phase());
    let radius = NEWCOMER.1 * model.setup.home_radius;
    let room = |way: &DVec2| {
        let place = all.center_of_mass + radius * way.extend(0.0);
        others.iter().map(|body| body.position.distance(place)).fold(f64::INFINITY, f64::min)
    };
    let ways = (0..PLACES).map(|place| DVec2::from_angle(TAU * f64::from(place) / f64::from(PLACES)));
    let way = ways.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(DVec2::X);
    let spin: f64 = others
        .iter()
        .map(|body| body.mass * (body.position - all.center_of_mass).cross(body.velocity).z)
        .sum();
    let speed = (model.pull.g * all.total_mass / radius).sqrt() * if spin < 0.0 { -1.0 } else { 1.0 };
    let prominent = model.pull.roles.prominent.iter().map(|&index| model.pull.masses[index as usize]);
    let peers = if prominent.len() > 0 {
        Ranked::new(prominent)
    } else {
        Ranked::new(model.pull.masses.iter().copied())
    };
    Body {
        position: all.center_of_mass + radius * way.extend(0.0),
        velocity: model.pull.mean(&phase.v) + speed * way.perp().extend(0.0),
        mass: text::rounded(NEWCOMER.0 * peers.at(0.49), 2),
    }
}

fn pull_among(model: &PointMasses, members: &[Member], bodies: &[Body], settings: &Settings) -> Result<Pull> {
    let roles = Roles::new(members, bodies, settings, settings.get(&G))?;
    Ok(Pull::new(bodies.iter().map(|body| body.mass).collect(), roles, model.pull.softening, settings))
}

fn rearrange(
    model: &mut PointMasses,
    members: Vec<Member>,
    bodies: &[Body],
    settings: &Settings,
) -> Result<()> {
    let pull = pull_among(model, &members, bodies, settings)?;
    replace(model, members, pull, phase_of(bodies), settings);
    Ok(())
}

/// Replaces the bodies. The camera stays where it is, and then drifts with the new barycenter.
fn replace(model: &mut PointMasses, members: Vec<Member>, pull: Pull, phase: Phase, settings: &Settings) {
    let (now, rules) = (model.comparison.time(), model.setup.rules(&pull, &phase, settings));
    model.anchor = super::Anchor { position: model.anchor.at(now), velocity: pull.mean(&phase.v), time: now };
    model.comparison.start_from(&pull, phase, rules, settings);
    (model.members, model.pull, model.crowd) = (members, pull, Default::default());
}
