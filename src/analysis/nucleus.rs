//! Finding where a galaxy or a cluster is now, and how its disk lies.

use crate::base::bodies::{Ranked, Species};
use crate::physics::particles::{Attributes, OBJECT, Particle};
use glam::{Quat, Vec3};

/// Stars within about this many internal lengths count toward the center, and toward the plane of the disk.
const CENTER_REACH: f32 = 0.25;
const DISK_REACH: f32 = 1.0;

/// The middle of one object, in internal units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nucleus {
    pub(crate) center: Vec3,
    pub(crate) velocity: Vec3,
    /// Turns the object's disk into the xy plane.
    pub(crate) disk_from_world: Quat,
    /// 1 if the disk turns counterclockwise in that plane, or else −1.
    pub(crate) sense: f32,
    /// How many of the sampled stars belong to the object.
    stars: f32,
}

impl Nucleus {
    /// The number of particles, from the first, in which the nuclei are searched for.
    pub(crate) const SAMPLE: usize = 8192;

    /// Returns a nucleus at rest, with its disk in the xy plane.
    pub(crate) fn at(center: Vec3) -> Self {
        Self { center, velocity: Vec3::ZERO, disk_from_world: Quat::IDENTITY, sense: 1.0, stars: 1.0 }
    }

    /// Finds the nuclei of the first `count` objects.
    pub(crate) fn find(
        count: u8,
        attributes: &Attributes,
        particle: impl Fn(usize) -> Particle,
    ) -> Vec<Self> {
        let (objects, species) = (attributes.get(&OBJECT), attributes.species());
        let of_object = |object: u8| {
            let is_own = |&index: &usize| objects[index] == object && species(index) != Species::DarkMatter;
            Self::of(&Vec::from_iter((0..objects.len().min(Self::SAMPLE)).filter(is_own).map(&particle)))
        };
        (0..count).map(of_object).collect()
    }

    pub(crate) fn stars(&self) -> usize {
        self.stars as usize
    }

    /// A mean over objects, weighted by their stars.
    pub(crate) fn mean(nuclei: &[Self], of: impl Fn(&Self) -> Vec3) -> Vec3 {
        let stars = nuclei.iter().map(|nucleus| nucleus.stars).sum::<f32>().max(1.0);
        nuclei.iter().map(|nucleus| of(nucleus) * nucleus.stars / stars).sum()
    }

    /// A mean-shift search. Its weights fade with distance, so the result moves smoothly with the stars.
    pub(crate) fn of(stars: &[Particle]) -> Self {
        let median =
            |axis: usize| Ranked::new(stars.iter().map(|star| star.position[axis].into())).at(0.5) as f32;
        let mean = |center: Vec3, reach: f32, of: &dyn Fn(&Particle) -> Vec3| {
            let (sum, total) = stars.iter().fold((Vec3::ZERO, f32::MIN_POSITIVE), |(sum, total), star| {
                let weight = (1.0 + star.position.distance_squared(center) / (reach * reach)).powi(-2);
                (sum + weight * of(star), total + weight)
            });
            sum / total
        };
        let start = Vec3::from_array([0, 1, 2].map(median));
        let center = (0..6).fold(start, |center, _| mean(center, CENTER_REACH, &|star| star.position));
        let velocity = mean(center, DISK_REACH, &|star| star.velocity);
        let spin = mean(center, DISK_REACH, &|star| (star.position - center).cross(star.velocity - velocity));
        // Either face of the disk will do, and the rotation is steady only well away from a half turn.
        let axis = spin.normalize_or(Vec3::Z);
        let sense = if axis.z < -0.9 { -1.0 } else { 1.0 };
        Self {
            center,
            velocity,
            disk_from_world: Quat::from_rotation_arc(axis * sense, Vec3::Z),
            sense,
            stars: stars.len() as f32,
        }
    }
}
