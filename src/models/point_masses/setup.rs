//! The initial conditions of a system of point masses, and its framing.

use super::params::START;
use super::pull::Pull;
use super::pull::pairs;
use super::roles;
use super::roster::{self, Member, SUNLIGHT};
use super::{Lesson, SUN};
use crate::base::bodies::{self, Bodies, Body, Details, Numbers, Summary};
use crate::base::change::Change;
use crate::base::error::Result;
use crate::base::params::Settings;
use crate::base::units::Units;
use crate::models::integrators::Rules;
use crate::models::integrators::params::INTEGRATOR;
use crate::models::keys::G;
use crate::physics::ode::{Integrator, Phase};
use glam::DVec3;
use rayon::prelude::*;
use std::f64::consts::TAU;
use std::sync::Arc;

/// Other bodies that are this many times larger or smaller than the scene's get a framing of their own.
const UNLIKE: f64 = 3.0;
/// The number of bodies that are sampled for an estimate.
const SAMPLE: usize = 1024;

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
    /// The table that the bodies are the rows of, in the order of `members`.
    pub(crate) table: Option<Arc<Bodies>>,
    /// The scene's own edits, with their times.
    pub(crate) edits: Vec<(f64, Change)>,
    pub(crate) lesson: Option<&'static Lesson>,
}

pub(super) type Recipe = Box<dyn Fn(&Settings) -> Result<Setup> + Send>;

fn spread(bodies: &[Body]) -> f64 {
    let radius = bodies::framing_radius(bodies, Summary::of(bodies.iter().copied()).center_of_mass);
    if radius.is_normal() { radius } else { 1.0 }
}

/// The time in which a body at the median distance turns a radian about the whole mass, or if that is sooner, in
/// which it crosses that distance.
pub(crate) fn dynamical_time(bodies: &[Body], g: f64) -> f64 {
    let sample = Vec::from_iter(bodies.iter().copied().step_by(bodies.len().div_ceil(SAMPLE)));
    let radius = bodies::distances(&sample, bodies::bulk_center(&sample)).at(0.5);
    let drift = bodies::median(&sample, |body| body.velocity);
    let speed = bodies::Ranked::new(sample.iter().map(|body| body.velocity.distance(drift))).at(0.5);
    let circular_speed = (g * bodies.iter().map(|body| body.mass).sum::<f64>() / radius).sqrt();
    Some(radius / circular_speed.max(speed))
        .filter(|time| time.is_normal())
        .map_or(1.0, |time| time.clamp(1e-90, 1e90))
}

/// The index of the body that has nearly all the mass, if there is one.
pub(crate) fn sun_of(table: &Bodies) -> Option<usize> {
    let total: f64 = table.masses.iter().sum();
    table.masses.iter().position(|mass| mass > SUN * total)
}

/// A home radius and a period that suit any bodies. Planets are paced by the inner ones, a cluster by its typical
/// star, and a few equals by the whole.
fn framing(bodies: &[Body], g: f64) -> (f64, f64) {
    let (all, home_radius) = (Summary::of(bodies.iter().copied()), 1.15 * spread(bodies));
    let has_sun = bodies.iter().any(|body| body.mass > SUN * all.total_mass);
    if !has_sun && bodies.len() > roles::FEW {
        return (home_radius, TAU * dynamical_time(bodies, g));
    }
    let inner = Some(bodies::distances(bodies, all.center_of_mass).at(0.25).max(0.1 * home_radius));
    let radius = inner.filter(|_| has_sun && bodies.len() > 4).unwrap_or(home_radius);
    let drift = all.momentum / all.total_mass.max(f64::MIN_POSITIVE);
    let fastest = bodies.iter().map(|body| body.velocity.distance(drift)).fold(0.0, f64::max);
    let speed = [(g * all.total_mass / radius).sqrt(), fastest].into_iter().find(|speed| speed.is_normal());
    (home_radius, TAU * radius / speed.unwrap_or(radius))
}

impl Setup {
    pub(crate) fn of_table(table: Arc<Bodies>, units: Units, g: f64) -> Self {
        let (sun, bodies) = (sun_of(&table), Vec::from_iter(table.iter()));
        let member = |row: usize| {
            let member = Member::new(row as u32 + 1, table.details.names.get(row));
            let color = table.details.colors.get(row).copied().or((sun == Some(row)).then_some(SUNLIGHT));
            Member { color: color.unwrap_or(member.color), is_prominent: false, ..member }
        };
        let mut members: Vec<Member> =
            (0..table.len()).into_par_iter().with_min_len(SAMPLE).map(member).collect();
        roles::prominent_rows(&table, sun.is_some())
            .into_iter()
            .for_each(|row| members[row].is_prominent = true);
        let (home_radius, period) = framing(&bodies, g);
        Self {
            members,
            bodies,
            units,
            home_radius,
            period,
            joined: false,
            date: None,
            table: Some(table),
            edits: Vec::new(),
            lesson: None,
        }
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
            table: None,
            edits: Vec::new(),
            lesson: None,
        }
    }

    /// Returns the initial bodies: the scene's own, unless the settings list others.
    pub(super) fn start(&self, settings: &Settings) -> Result<(Vec<Member>, Vec<Body>)> {
        let own = || Ok((self.members.clone(), self.bodies.clone()));
        settings.get(&START).map_or_else(own, |typed| roster::read(&typed, &self.members))
    }

    /// The file's columns for the `present` members. One that was added has a new id,
    /// its own name and color, and the type of the first.
    pub(super) fn details_of(&self, present: &[Member]) -> Details {
        let Some(Bodies { details: file, .. }) = self.table.as_deref() else { return Details::default() };
        let row = |member: &Member| {
            (member.id as usize)
                .checked_sub(1)
                .filter(|&row| self.members.get(row).is_some_and(|own| own.name == member.name))
        };
        let mut details =
            file.identities(&Vec::from_iter(present.iter().map(|member| row(member).unwrap_or(0) as u32)));
        details.carry(file, present.iter().map(row));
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

    pub(super) fn rules(&self, pull: &Pull, phase: &Phase, settings: &Settings) -> Rules {
        let usual = match pull.to_center {
            true => Integrator::Euler,
            false if pull.has_crowd() => Integrator::Hermite,
            false => Integrator::Adaptive,
        };
        // With a step for each body, the fastest pair need not set the pace of all.
        let has_blocks = !pull.to_center && settings.get(&INTEGRATOR).unwrap_or(usual) == Integrator::Hermite;
        let typical = (has_blocks && pull.has_crowd())
            .then(|| dynamical_time(&Vec::from_iter(pull.bodies(&phase.x, &phase.v)), pull.g));
        // The offset is 1e-9, unless that is too large for the scene or would be lost to rounding.
        let unit = Some(self.home_radius).filter(|size| !(0.01..1e4).contains(size));
        Rules {
            unit: unit.map_or(1.0, |size| 10f64.powf(size.log10().floor())),
            usual,
            ..Rules::at(typical.unwrap_or_else(|| pairs::timescale(pull, phase)))
        }
    }
}
