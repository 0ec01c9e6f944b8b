//! The galaxies within a cloud: where each one's nucleus is now, and how its disk lies.

use super::columns::{Columns, Point};
use super::{Cloud, Role, SAMPLE};
use crate::base::bodies::{self, Ranked};
use glam::{Quat, Vec3};

/// Stars within about this many internal lengths count toward a nucleus, and toward its disk's plane.
const NUCLEUS: f32 = 0.25;
const DISK: f32 = 1.0;

/// What a scene of whole galaxies says of them. Their light and the camera follow them.
#[derive(Clone, Copy)]
pub(crate) struct Galaxies {
    pub(crate) count: u8,
    /// One for each, or none, with how far below it to write that, in the recipe's units.
    pub(crate) names: &'static [(&'static str, f64)],
    /// The view widens to this many times their stars' root-mean-square distance from the middle.
    pub(crate) framed_spread: f64,
    /// It stays within this radius, in the recipe's units.
    pub(crate) widest: f64,
}

/// In internal units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Host {
    pub(super) center: Vec3,
    pub(super) velocity: Vec3,
    /// Lays its disk in the xy plane.
    pub(super) flatten: Quat,
    /// How many of the sampled stars are its own.
    pub(super) stars: f32,
}

impl Cloud {
    pub(super) fn galaxies(&self) -> Option<Galaxies> {
        self.blueprint()?.galaxies
    }

    pub(super) fn has_hosts(&self) -> bool {
        self.galaxies().is_some() || !self.guests.ids.is_empty()
    }

    /// As they were this long ago. A cloud without galaxies of its own is one, in the xy plane.
    pub(super) fn hosts(&self, first: &Columns, lag: f32) -> Vec<Host> {
        if !self.has_hosts() {
            let center =
                ((bodies::bulk_center(&self.sample()) - self.scale.origin) / self.scale.length).as_vec3();
            let velocities = self.shown.clone().take(SAMPLE).map(|slot| self.columns.get(slot).velocity);
            let velocity = velocities.sum::<Vec3>() / self.shown.len().min(SAMPLE) as f32;
            return vec![Host { center, velocity, ..Host::ONLY }];
        }
        let of_host = |host: u8| {
            let own = |&slot: &usize| {
                self.looks.styles[slot].host == host && self.looks.styles[slot].role != Role::Dark
            };
            let stars = self.shown.clone().take(Host::SAMPLE).filter(own).map(|slot| first.get(slot));
            let earlier = |star: Point| Point { position: star.position - star.velocity * lag, ..star };
            Host::of(&stars.map(earlier).collect::<Vec<Point>>())
        };
        (0..self.own_hosts() + self.guests.hosts).map(of_host).collect()
    }
}

impl Host {
    /// How many of the first bodies the galaxies are found by.
    pub(super) const SAMPLE: usize = 4 * SAMPLE;
    pub(super) const ONLY: Self =
        Self { center: Vec3::ZERO, velocity: Vec3::ZERO, flatten: Quat::IDENTITY, stars: 1.0 };

    /// Each counts by its stars.
    pub(super) fn mean(hosts: &[Self], of: impl Fn(&Self) -> Vec3) -> Vec3 {
        let stars = hosts.iter().map(|host| host.stars).sum::<f32>().max(1.0);
        hosts.iter().map(|host| of(host) * host.stars / stars).sum()
    }

    #[inline]
    pub(super) fn in_disk(&self, position: Vec3) -> Vec3 {
        self.flatten * (position - self.center)
    }

    /// The weights fade with distance, so all of it glides as the stars move.
    fn of(stars: &[Point]) -> Self {
        let median =
            |axis: usize| Ranked::new(stars.iter().map(|star| star.position[axis].into())).at(0.5) as f32;
        let mean = |center: Vec3, reach: f32, of: &dyn Fn(&Point) -> Vec3| {
            let (sum, total) = stars.iter().fold((Vec3::ZERO, f32::MIN_POSITIVE), |(sum, total), star| {
                let weight = (1.0 + star.position.distance_squared(center) / (reach * reach)).powi(-2);
                (sum + weight * of(star), total + weight)
            });
            sum / total
        };
        let start = Vec3::from_array([0, 1, 2].map(median));
        let center = (0..6).fold(start, |center, _| mean(center, NUCLEUS, &|star| star.position));
        let velocity = mean(center, DISK, &|star| star.velocity);
        let spin = mean(center, DISK, &|star| (star.position - center).cross(star.velocity - velocity));
        // Either face will do, and the turn is steady only well away from a half turn.
        let axis = spin.normalize_or(Vec3::Z) * if spin.normalize_or(Vec3::Z).z < -0.9 { -1.0 } else { 1.0 };
        Self { center, velocity, flatten: Quat::from_rotation_arc(axis, Vec3::Z), stars: stars.len() as f32 }
    }
}
