//! A sample of bodies, as seen from the middle of those that shine and along the axis that they turn about.

use crate::base::bodies::{self, Body, Species};
use glam::{DQuat, DVec3};

/// A body with this share of the mass stands only for itself.
const DOMINANT_SHARE: f64 = 0.05;
/// Among fewer bodies, none is a sun.
const CROWD: usize = 100;
/// The number of stars from which the center is first guessed.
const GUESSED_FROM: usize = 1024;
/// The number of stars that are tried as the center of a clump. A clump's radius holds the share of stars
/// given next.
const CANDIDATES: usize = 32;
const CLUMP_SHARE: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub(crate) body: Body,
    /// A [`Census`] tells the bulge and dark matter apart, and takes all else for stars of the disk.
    pub(crate) species: Species,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ForceLaw {
    pub(crate) g: f64,
    pub(crate) softening: f64,
    pub(crate) is_center_pull: bool,
}

pub(crate) struct Census {
    pub(super) members: Vec<Member>,
    /// The force law, or `None` for snapshots, which do not state it.
    pub(super) law: Option<ForceLaw>,
}

/// The densest place and its size, if the median lies far outside that, as it does between two galaxies.
fn clump(stars: &[Body], median: DVec3) -> Option<(DVec3, f64)> {
    let size = |place: DVec3| bodies::distances(stars, place).at(CLUMP_SHARE);
    let sized = stars.iter().take(CANDIDATES).map(|star| (star.position, size(star.position)));
    let densest = sized.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (stars.len() >= CROWD && densest.1 > 0.0 && densest.1 < 0.6 * size(median)).then_some(densest)
}

impl Census {
    /// The number of bodies in the sample.
    pub(crate) const SIZE: usize = 32_768;

    /// The members are made to weigh `total_mass` together. Then only those whose index `is_measured` are kept.
    pub(crate) fn new(
        mut members: Vec<Member>,
        total_mass: f64,
        law: Option<ForceLaw>,
        is_measured: impl Fn(usize) -> bool,
    ) -> Self {
        let is_dominant = |member: &Member| member.body.mass >= DOMINANT_SHARE * total_mass;
        let mass_of = |dominant: bool| {
            members.iter().filter(|own| is_dominant(own) == dominant).map(|own| own.body.mass).sum::<f64>()
        };
        let factor = Some((total_mass - mass_of(true)) / mass_of(false)).filter(|factor| factor.is_finite());
        for member in members.iter_mut().filter(|own| !is_dominant(own)) {
            member.body.mass *= factor.unwrap_or(1.0).max(1.0);
        }
        let mut indices = 0..;
        members.retain(|own| {
            indices.next().is_some_and(&is_measured) && (own.body.position + own.body.velocity).is_finite()
        });
        // Dark matter is measured only if there is nothing else.
        let is_all_dark = members.iter().all(|own| own.species == Species::DarkMatter);
        let is_of_disk = |own: &&mut Member| {
            is_all_dark || !matches!(own.species, Species::DarkMatter | Species::BulgeStar)
        };
        members.iter_mut().filter(is_of_disk).for_each(|own| own.species = Species::Star);
        let mut census = Self { members, law };
        census.align();
        census
    }

    pub(super) fn stars(&self) -> impl Iterator<Item = &Body> + Clone {
        self.members.iter().filter(|own| own.species != Species::DarkMatter).map(|own| &own.body)
    }

    /// Returns the stars without any dominant mass, which would outweigh the rest.
    pub(super) fn crowd(&self) -> impl Iterator<Item = &Body> {
        let heaviest =
            if self.members.len() < CROWD { f64::INFINITY } else { DOMINANT_SHARE * self.visible_mass() };
        self.stars().filter(move |star| star.mass <= heaviest)
    }

    pub(super) fn visible_mass(&self) -> f64 {
        self.stars().map(|star| star.mass).sum()
    }

    /// Weights fade with distance, so that a tail or a few escapers move neither the middle nor the axis.
    fn align(&mut self) {
        let stars: Vec<Body> = self.stars().copied().collect();
        let few = &stars[..stars.len().min(GUESSED_FROM)];
        let median = bodies::median(few, |body| body.position);
        let (guess, reach, rounds) = match clump(few, median) {
            Some((place, reach)) => (place, reach, 12),
            None => (median, bodies::distances(few, median).at(0.5).max(1e-150), 4),
        };
        let mean = |center: DVec3, of: &dyn Fn(&Body) -> DVec3| {
            let (sum, total) = stars.iter().fold((DVec3::ZERO, f64::MIN_POSITIVE), |(sum, total), star| {
                let weight = star.mass * (1.0 + ((star.position - center) / reach).length_squared()).powi(-2);
                (sum + weight * of(star), total + weight)
            });
            sum / total
        };
        let center =
            (0..rounds).fold(guess, |center, _| center + mean(center, &|star| star.position - center));
        let velocity = mean(center, &|star| star.velocity);
        let spin = mean(center, &|star| (star.position - center).cross(star.velocity - velocity));
        let turn = DQuat::from_rotation_arc(spin.normalize_or(DVec3::Z), DVec3::Z);
        for Member { body, .. } in &mut self.members {
            (body.position, body.velocity) =
                (turn * (body.position - center), turn * (body.velocity - velocity));
        }
    }
}

/// Masses in order of a distance.
pub(super) struct MassProfile<'a> {
    pub(super) bodies: Vec<(f64, &'a Body)>,
    /// The mass up to each.
    within: Vec<f64>,
}

impl<'a> MassProfile<'a> {
    pub(super) fn new(bodies: impl Iterator<Item = &'a Body>, distance: fn(DVec3) -> f64) -> Self {
        let mut bodies: Vec<_> = bodies.map(|body| (distance(body.position), body)).collect();
        bodies.sort_unstable_by_key(|(distance, _)| distance.to_bits());
        let add = |sum: &mut f64, (_, body): &(f64, &Body)| {
            *sum += body.mass;
            Some(*sum)
        };
        Self { within: bodies.iter().scan(0.0, add).collect(), bodies }
    }

    fn mass(&self) -> f64 {
        self.within.last().copied().unwrap_or(0.0)
    }

    /// Returns the number of innermost bodies that hold less than `share` of the mass.
    pub(super) fn count_within(&self, share: f64) -> usize {
        self.within.partition_point(|&mass| mass < share * self.mass())
    }

    pub(super) fn radius(&self, share: f64) -> f64 {
        self.bodies.get(self.count_within(share)).map_or(f64::NAN, |&(distance, _)| distance)
    }
}

pub(super) fn from_axis(position: DVec3) -> f64 {
    position.truncate().length()
}
