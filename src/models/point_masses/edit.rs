//! Changes to the bodies and to the force law during a run.

use super::PointMasses;
use super::edit_list;
use super::flight::{self, EditTimeline};
use super::orbit::Orbit;
use super::params::{
    ADD, AIM, BURN, EDITS, ELEMENTS, PLACE, REMOVE, RESUME, START, START_HERE, TEST_MASS, WEIGH,
};
use super::pull::{Pull, phase_of};
use super::roles::Roles;
use super::roster::{self, Member};
use crate::base::bodies::{Body, Ranked, Summary};
use crate::base::change::Change;
use crate::base::error::{Error, Result};
use crate::base::params::{Effect, Settings, Value};
use crate::base::text;
use crate::models::integrators::Rules;
use crate::models::integrators::params::INTEGRATOR;
use crate::models::keys::{
    COUNT, DELTA_V, G, G_CHANGE, PAUSE_AT_APSIS, PROGRADE, RETROGRADE, SOFTENING, SOLVER,
};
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
        settings.set(EDITS.spec.key, Value::Auto);
        (model.flight, model.formed_g) =
            (EditTimeline::new(model.comparison.time(), &model.setup, settings)?, settings.get(&G));
        replace(model, model.setup.members.clone(), pull, phase_of(&model.setup.bodies), settings);
        model.anchor.position = model.pull.mean(&model.comparison.phase().x);
    } else if key == COUNT.spec.key {
        return Err(Error::input(super::NO_COUNT));
    } else if key == START.spec.key {
        let (members, bodies) = model.setup.start(settings)?;
        rearrange(model, members, &bodies, settings)?;
        settings.set(EDITS.spec.key, Value::Auto);
        model.flight = EditTimeline::new(model.comparison.time(), &model.setup, settings)?;
    } else if key == EDITS.spec.key {
        let age = model.age();
        model.flight.list.replace(flight::listed(&model.setup, settings)?, age);
    } else if key == RESUME.spec.key {
        resume(model, settings)?;
    } else if [DELTA_V.spec.key, PAUSE_AT_APSIS.spec.key].contains(&key) {
        model.pauses_for = settings.get(&PAUSE_AT_APSIS);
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
        if new_law {
            model.law_since = model.comparison.time();
        }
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

/// The value of [`RESUME`] that would lead back to the present.
pub(super) fn moment_text(model: &PointMasses, bodies: &[Body]) -> Option<String> {
    let listed = roster::write(&model.members, bodies)?;
    Some(format!("{};{};{listed}", text::exact(model.age()), model.flight.list.made))
}

/// Puts the bodies back to a moment of their flight. The clock goes on.
fn resume(model: &mut PointMasses, settings: &mut Settings) -> Result<()> {
    let typed = settings.get(&RESUME);
    settings.set(RESUME.spec.key, Value::Text(String::new()));
    let [age, made, listed] = typed.splitn(3, ';').collect::<Vec<&str>>()[..] else {
        return if typed.is_empty() { Ok(()) } else { Err(Error::input("write resume as AGE;EDITS;BODIES")) };
    };
    let (age, made) = (text::number(age)?, (text::number(made)? as usize).min(model.flight.list.edits.len()));
    let (members, bodies) =
        roster::read(listed, &model.flight.members_after(made, model.setup.start(settings)?.0)?)?;
    rearrange(model, members, &bodies, settings)?;
    (model.flight.epoch, model.flight.list.made) = (model.comparison.time() - age, made);
    Ok(())
}

/// Makes an edit, and lists it for a restart to make again.
pub(super) fn act(
    model: &mut PointMasses,
    key: &'static str,
    numbers: &[f64],
    settings: &mut Settings,
) -> Result<()> {
    if key == START_HERE.key {
        let too_many = || Error::input("start lists at most 2,000 bodies; save the run instead");
        settings.set(
            START.spec.key,
            Value::Text(roster::write(&model.members, &model.present()).ok_or_else(too_many)?),
        );
        settings.set(EDITS.spec.key, Value::Auto);
        model.flight = EditTimeline::new(model.comparison.time(), &model.setup, settings)?;
        return Ok(());
    } else if key == PROGRADE.key || key == RETROGRADE.key {
        let size = settings.get(&DELTA_V).unwrap_or_else(|| model.usual_burn(settings));
        return act(model, BURN.key, &[numbers[0], if key == PROGRADE.key { size } else { -size }], settings);
    }
    let (change, mut members) = (Change::Act(key, numbers.to_vec()), model.members.clone());
    edit_list::apply_to_members(&mut members, &change)?;
    let bodies = edited(model, key, numbers)?;
    bodies.iter().try_for_each(roster::check)?;
    let (is_due, pull) = (model.due_edit().is_some(), pull_among(model, &members, &bodies, settings)?);
    if members.len() == model.members.len() {
        jump(model, pull, phase_of(&bodies), settings);
    } else {
        replace(model, members, pull, phase_of(&bodies), settings);
    }
    let age = model.age();
    if model.flight.list.note((age, change), is_due) {
        settings.set(EDITS.spec.key, Value::Text(model.flight.list.text()));
        let added = model.members.last().filter(|_| key == ADD.key);
        added.inspect(|member| settings.set(SELECTED.spec.key, Value::Whole(member.id.into())));
    }
    Ok(())
}

/// The bodies after an action.
fn edited(model: &PointMasses, key: &str, numbers: &[f64]) -> Result<Vec<Body>> {
    let mut bodies = model.present();
    if key == ADD.key {
        bodies.push(new_body(model, &bodies));
        return Ok(bodies);
    }
    let index = edit_list::subject(&model.members, numbers)?;
    match key {
        _ if key == WEIGH.key => bodies[index].mass = numbers[1],
        _ if key == PLACE.key => bodies[index].position = DVec3::from_slice(&numbers[1..]),
        _ if key == AIM.key => bodies[index].velocity = DVec3::from_slice(&numbers[1..]),
        _ if key == REMOVE.key => drop(bodies.remove(index)),
        _ => {
            let (orbit, primary) = Orbit::among(&bodies, index, model.pull.g).ok_or_else(|| {
                let name = model.members[index].in_full();
                Error::input(format!("{name} has no heavier body to orbit; set its velocity instead"))
            })?;
            let orbit = match key == ELEMENTS.key {
                true => Orbit::with_elements(orbit.strength, std::array::from_fn(|part| numbers[1 + part]))?,
                false => Orbit {
                    velocity: orbit.velocity + numbers[1] * orbit.velocity.normalize_or_zero(),
                    ..orbit
                },
            };
            bodies[index].position = bodies[primary].position + orbit.position;
            bodies[index].velocity = bodies[primary].velocity + orbit.velocity;
        }
    }
    Ok(bodies)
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
    if members == model.members {
        jump(model, pull, phase_of(bodies), settings);
    } else {
        replace(model, members, pull, phase_of(bodies), settings);
    }
    Ok(())
}

/// Replaces the bodies, and forgets their past.
fn replace(model: &mut PointMasses, members: Vec<Member>, pull: Pull, phase: Phase, settings: &Settings) {
    let rules = adopt(model, pull, &phase, settings);
    model.comparison.start_from(&model.pull, phase, rules, settings);
    (model.members, model.law_since) = (members, model.comparison.time());
}

/// Moves the same bodies to another state. Their trails and plots go on.
fn jump(model: &mut PointMasses, pull: Pull, phase: Phase, settings: &Settings) {
    if pull.masses != model.pull.masses {
        model.law_since = model.comparison.time();
    }
    let rules = adopt(model, pull, &phase, settings);
    model.comparison.jump_to(&model.pull, phase, rules, settings);
}

/// Takes a new law, and returns its rules. The camera stays where it is, and then drifts with the new barycenter.
fn adopt(model: &mut PointMasses, pull: Pull, phase: &Phase, settings: &Settings) -> Rules {
    let now = model.comparison.time();
    model.anchor = super::Anchor { position: model.anchor.at(now), velocity: pull.mean(&phase.v), time: now };
    (model.pull, model.crowd) = (pull, Default::default());
    model.setup.rules(&model.pull, phase, settings)
}
