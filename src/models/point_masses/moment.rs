//! The prominent bodies at the time that is shown, in the frame of reference that is shown. Indices here count only
//! those.

use super::orbit::Orbit;
use super::params::ROTATING;
use super::pull::Pull;
use super::roster::Member;
use super::viewpoint::{Pose, Viewpoint};
use super::{PointMasses, SUN};
use crate::base::bodies::Body;
use crate::base::params::Settings;
use crate::models::scenery;
use crate::physics::ode::{PastState, Phase};
use crate::view::frame::Sampling;
use crate::view::look::{FOLLOW, SELECTED};
use glam::DVec3;

/// A body with less than this share of the heaviest, among more than so many, is a speck. It has a name
/// and ghosts only when it is selected.
pub(super) const SPECK: (f64, usize) = (1e-10, 12);

/// Balls are this much smaller beside a crowd, which they would otherwise hide.
const AMONG_A_CROWD: f64 = 0.65;

pub(super) struct Moment<'a> {
    pub(super) model: &'a PointMasses,
    pub(super) settings: &'a Settings,
    pub(super) members: Vec<&'a Member>,
    pub(super) pull: Pull,
    pub(super) time: f64,
    pub(super) phase: Phase,
    pub(super) bodies: Vec<Body>,
    pub(super) selected: Option<usize>,
    pub(super) sun: Option<usize>,
    /// The bodies' indices, heaviest first.
    pub(super) by_mass: Vec<usize>,
    pub(super) viewpoint: Viewpoint,
    pub(super) pose: Pose,
    pub(super) total_mass: f64,
}

impl<'a> Moment<'a> {
    pub(super) fn new(model: &'a PointMasses, &Sampling { lag, settings, .. }: &Sampling<'a>) -> Self {
        let (time, pull) = (model.comparison.shown_time(lag), model.pull.among_prominent());
        let members =
            Vec::from_iter(model.pull.roles.prominent.iter().map(|&index| &model.members[index as usize]));
        let (masses, index_of) =
            (&pull.masses, |id: u64| members.iter().position(|member| u64::from(member.id) == id));
        let (phase, total_mass) = (model.comparison.lead().at(time), model.pull.masses.iter().sum::<f64>());
        let viewpoint = Viewpoint::new(masses, index_of(settings.get(&FOLLOW)), settings.get(&ROTATING));
        let mut by_mass: Vec<usize> = (0..masses.len()).collect();
        by_mass.sort_by(|&a, &b| masses[b].total_cmp(&masses[a]));
        Self {
            model,
            settings,
            time,
            bodies: pull.bodies(&phase.x, &phase.v).collect(),
            selected: index_of(settings.get(&SELECTED)),
            sun: by_mass
                .first()
                .copied()
                .filter(|&index| model.members.len() > 1 && masses[index] > SUN * total_mass),
            by_mass,
            pose: viewpoint.pose(&pull, &phase.x, &phase.v),
            viewpoint,
            phase,
            total_mass,
            members,
            pull,
        }
    }

    pub(super) fn index_of(&self, id: u32) -> Option<usize> {
        self.members.iter().position(|member| member.id == id)
    }

    /// The selected body's index, its orbit, and the index of its primary.
    pub(super) fn selected_orbit(&self) -> Option<(usize, Orbit, usize)> {
        let (orbit, primary) = Orbit::among(&self.bodies, self.selected?, self.pull.g)?;
        Some((self.selected?, orbit, primary))
    }

    /// The states of the last `span`, up to the one that is shown.
    pub(super) fn past(&self, span: f64) -> Vec<PastState<'_>> {
        let head = PastState { time: self.time, x: &self.phase.x, v: &self.phase.v };
        self.model.comparison.lead().history().between(self.time - span, self.time).chain([head]).collect()
    }

    /// All bodies, the crowd included.
    pub(super) fn whole_phase(&self) -> Phase {
        self.model.comparison.lead().all_at(self.time)
    }

    pub(super) fn place(&self, index: usize) -> DVec3 {
        self.pose.place(self.bodies[index].position)
    }

    /// A body's mass relative to the heaviest.
    pub(super) fn weight(&self, index: usize) -> f64 {
        let heaviest = self.bodies[self.by_mass[0]].mass;
        if heaviest > 0.0 { self.bodies[index].mass / heaviest } else { 1.0 }
    }

    pub(super) fn is_speck(&self, index: usize) -> bool {
        self.weight(index) < SPECK.0 && self.bodies.len() > SPECK.1 && Some(index) != self.selected
    }

    pub(super) fn radius_px(&self, index: usize) -> f64 {
        let equals = self.total_mass / self.bodies[self.by_mass[0]].mass;
        let radius =
            scenery::ball_radius_px(self.weight(index), equals, self.sun.is_some(), self.bodies.len());
        if self.model.pull.has_crowd() { AMONG_A_CROWD * radius } else { radius }
    }
}
