//! Changing the bodies and their law while they run.

use super::params::{ADD, AIM, PLACE, START, WEIGH};
use super::pull::phase_of;
use super::roster::{self, MOST_BODIES, Member};
use super::{Few, pull_of};
use crate::bodies::{Body, Ranked, Summary};
use crate::error::{Error, Result};
use crate::look::SELECTED;
use crate::models::cloud::params::{COUNT, G, G_CHANGE, SOFTENING, SOLVER};
use crate::params::{Effect, Settings, Value};
use crate::text;
use glam::{DVec2, DVec3};

/// Each new body comes this many radians after the last, so that no two meet.
const GOLDEN_ANGLE: f64 = 2.399_963;
/// A new body has this share of the median mass, and starts at this share of the home radius.
const NEWCOMER: (f64, f64) = (0.2, 0.9);

impl Few {
    pub(super) fn set(&mut self, key: &str, settings: &mut Settings) -> Result<()> {
        if key == COUNT.spec.key {
            return Err(Error::input(super::NO_COUNT));
        } else if settings.spec(key)?.effect == Effect::Reform {
            self.setup = (self.recipe)(settings)?;
            settings.set(START.spec.key, Value::Auto);
            self.epoch = self.race.time();
            self.rearrange(self.setup.members.clone(), &self.setup.bodies.clone(), settings);
            self.anchor.position = self.pull.mean(&self.race.phase().x);
        } else if key == START.spec.key {
            let (members, bodies) = self.setup.start(settings)?;
            self.rearrange(members, &bodies, settings);
        } else if key == G.spec.key
            && settings.get(&G_CHANGE) == "gentle"
            && settings.get(&G) * self.pull.g > 0.0
        {
            self.squeeze(settings.get(&G) / self.pull.g, settings)?;
        } else {
            self.pull = pull_of(self.pull.masses.clone(), settings);
            let new_law = [G.spec.key, SOFTENING.spec.key, SOLVER.spec.key].contains(&key);
            self.race.go_on(
                &self.pull,
                new_law.then(|| self.setup.rules(&self.pull, &self.race.phase())),
                settings,
            );
        }
        Ok(())
    }

    /// What an infinitely slow change of G by this factor would do.
    fn squeeze(&mut self, factor: f64, settings: &mut Settings) -> Result<()> {
        let (phase, mut bodies) = (self.race.phase(), self.present());
        let (center, drift) = (self.pull.mean(&phase.x), self.pull.mean(&phase.v));
        for body in &mut bodies {
            body.position = center + (body.position - center) / factor;
            body.velocity = drift + (body.velocity - drift) * factor;
        }
        let softening = SOFTENING.spec.nearest(self.pull.softening / factor, 17);
        let too_large =
            |_| Error::input("that is too large a change of G to make gently; set g_change to sudden");
        bodies.iter().try_for_each(roster::check).map_err(too_large)?;
        settings.set(SOFTENING.spec.key, softening);
        self.rearrange(self.members.clone(), &bodies, settings);
        Ok(())
    }

    pub(super) fn act(&mut self, key: &str, numbers: &[f64], settings: &mut Settings) -> Result<()> {
        let (mut members, mut bodies) = (self.members.clone(), self.present());
        if key == ADD.key {
            if members.len() == MOST_BODIES {
                return Err(Error::input(format!(
                    "there are {MOST_BODIES} bodies already; remove one first"
                )));
            }
            let member = Member::after(&members);
            settings.set(SELECTED.spec.key, Value::Whole(member.id.into()));
            bodies.push(self.newcomer(&bodies, member.id));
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
        settings.set(START.spec.key, Value::Text(roster::write(&members, &bodies)));
        self.rearrange(members, &bodies, settings);
        Ok(())
    }

    fn newcomer(&self, others: &[Body], id: u32) -> Body {
        let (all, phase) = (Summary::of(others.iter().copied()), self.race.phase());
        let (way, radius) =
            (DVec2::from_angle(GOLDEN_ANGLE * f64::from(id)), NEWCOMER.1 * self.setup.home_radius);
        let spin: f64 = others
            .iter()
            .map(|body| body.mass * (body.position - all.center_of_mass).cross(body.velocity).z)
            .sum();
        let speed = (self.pull.g * all.total_mass / radius).sqrt() * if spin < 0.0 { -1.0 } else { 1.0 };
        Body {
            position: all.center_of_mass + radius * way.extend(0.0),
            velocity: self.pull.mean(&phase.v) + speed * way.perp().extend(0.0),
            mass: text::rounded(NEWCOMER.0 * Ranked::new(others.iter().map(|body| body.mass)).at(0.49), 2),
        }
    }

    /// The camera stays where it is, and drifts on with the new barycenter.
    fn rearrange(&mut self, members: Vec<Member>, bodies: &[Body], settings: &Settings) {
        let (phase, now) = (phase_of(bodies), self.race.time());
        self.members = members;
        self.pull = pull_of(bodies.iter().map(|body| body.mass).collect(), settings);
        self.anchor =
            super::Anchor { position: self.anchor.at(now), velocity: self.pull.mean(&phase.v), time: now };
        self.race.start_from(&self.pull, phase.clone(), self.setup.rules(&self.pull, &phase), settings);
    }
}
