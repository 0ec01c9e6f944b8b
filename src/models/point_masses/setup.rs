//! The initial conditions of a system of point masses, and its framing.

use super::SUN;
use super::params::START;
use super::pull::Pull;
use super::pull::pairs;
use super::roster::{self, Member};
use crate::base::bodies::{self, Body, Details, Numbers, Summary};
use crate::base::error::Result;
use crate::base::params::Settings;
use crate::base::units::Units;
use crate::models::integrators::Rules;
use crate::models::keys::G;
use crate::physics::ode::{Integrator, Phase};
use glam::DVec3;
use std::f64::consts::TAU;
use std::sync::Arc;

/// Other bodies that are this many times larger or smaller than the scene's get a framing of their own.
const UNLIKE: f64 = 3.0;

#[derive(Clone)]
pub(crate) struct Setup {
    pub(crate) members: Vec<Member>,
    pub(crate) bodies: Vec<Body>,
    pub(crate) units: Units,
    pub(crate) home_radius: f64,
    /// The system's typical orbital period.
    pub(crate) period: f64,
    /// Whether lines join the bodies.
    pub(crate) joined: bool,
    /// The date at the start, where time is in days.
    pub(crate) date: Option<jiff::civil::DateTime>,
    /// The data file's other columns, in the order of `members`.
    pub(crate) details: Option<Arc<Details>>,
}

pub(super) type Recipe = Box<dyn Fn(&Settings) -> Result<Setup> + Send>;

fn spread(bodies: &[Body]) -> f64 {
    let radius = bodies::framing_radius(bodies, Summary::of(bodies.iter().copied()).center_of_mass);
    if radius.is_normal() { radius } else { 1.0 }
}

/// A home radius and a period that suit any bodies. Planets are paced by the inner ones, and equals by the whole.
fn framing(bodies: &[Body], g: f64) -> (f64, f64) {
    let (all, home_radius) = (Summary::of(bodies.iter().copied()), 1.15 * spread(bodies));
    let has_sun = bodies.iter().any(|body| body.mass > SUN * all.total_mass);
    let inner = Some(bodies::distances(bodies, all.center_of_mass).at(0.25).max(0.1 * home_radius));
    let radius = inner.filter(|_| has_sun && bodies.len() > 4).unwrap_or(home_radius);
    let drift = all.momentum / all.total_mass.max(f64::MIN_POSITIVE);
    let fastest = bodies.iter().map(|body| body.velocity.distance(drift)).fold(0.0, f64::max);
    let speed = [(g * all.total_mass / radius).sqrt(), fastest].into_iter().find(|speed| speed.is_normal());
    (home_radius, TAU * radius / speed.unwrap_or(radius))
}

impl Setup {
    pub(crate) fn around(members: Vec<Member>, bodies: Vec<Body>, units: Units, g: f64) -> Self {
        let (home_radius, period) = framing(&bodies, g);
        Self { members, bodies, units, home_radius, period, joined: false, date: None, details: None }
    }

    /// Frames these bodies instead of its own, if they are nothing like them in size.
    pub(super) fn make_room_for(&mut self, bodies: &[Body], g: f64) {
        if (spread(bodies) / spread(&self.bodies)).ln().abs() > UNLIKE.ln() {
            (self.home_radius, self.period) = framing(bodies, g);
        }
    }

    /// Bodies A, B, C and so on, each as its mass, position and velocity for G = 1. Another G makes them
    /// run the same course at another pace.
    pub(crate) fn lettered(
        rows: &[(f64, [f64; 3], [f64; 3])],
        home_radius: f64,
        period: f64,
        settings: &Settings,
    ) -> Self {
        let pace = Some(settings.get(&G).sqrt()).filter(|&pace| pace > 0.0).unwrap_or(1.0);
        let body = |&(mass, x, v): &(f64, [f64; 3], [f64; 3])| Body {
            position: x.into(),
            velocity: pace * DVec3::from(v),
            mass,
        };
        Self {
            members: (1..=rows.len() as u32)
                .zip('A'..)
                .map(|(id, letter)| Member::new(id, &letter.to_string()))
                .collect(),
            bodies: rows.iter().map(body).collect(),
            units: Units::NBODY,
            home_radius,
            period: period / pace,
            joined: false,
            date: None,
            details: None,
        }
    }

    /// Returns the initial bodies: the scene's own, unless the settings list others.
    pub(super) fn start(&self, settings: &Settings) -> Result<(Vec<Member>, Vec<Body>)> {
        let own = || Ok((self.members.clone(), self.bodies.clone()));
        settings.get(&START).map_or_else(own, |typed| roster::read(&typed, &self.members))
    }

    /// The file's ids, types, colors and names for the `present` members. One that was added has a new id,
    /// its own name and color, and the type of the first.
    pub(super) fn details_of(&self, present: &[Member]) -> Details {
        let Some(file) = &self.details else { return Details::default() };
        let row = |member: &Member| {
            (member.id as usize)
                .checked_sub(1)
                .filter(|&row| self.members.get(row).is_some_and(|own| own.name == member.name))
        };
        let mut details =
            file.lasting(&Vec::from_iter(present.iter().map(|member| row(member).unwrap_or(0) as u32)));
        if let Some(last_id) = (0..file.ids.len()).map(|row| file.ids.whole(row)).max() {
            let id = |member: &Member| {
                row(member).map_or(last_id.wrapping_add(member.id.into()), |row| file.ids.whole(row))
            };
            details.ids = Numbers::U64(present.iter().map(id).collect());
        }
        if !file.names.is_empty() {
            details.names = present
                .iter()
                .map(|member| row(member).map_or(&*member.name, |row| file.names.get(row)))
                .collect();
        }
        details.colors.iter_mut().zip(present).for_each(|(color, member)| *color = member.color);
        details
    }

    pub(super) fn rules(&self, pull: &Pull, phase: &Phase) -> Rules {
        // 1e-9 itself, wherever that is small beside the scene and does not round away.
        let unit = Some(self.home_radius).filter(|size| !(0.01..1e4).contains(size));
        Rules {
            unit: unit.map_or(1.0, |size| 10f64.powf(size.log10().floor())),
            usual: if pull.to_center { Integrator::Euler } else { Integrator::Adaptive },
            ..Rules::at(pairs::timescale(pull, phase))
        }
    }
}
