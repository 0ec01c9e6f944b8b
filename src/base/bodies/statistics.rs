//! Figures that describe a set of bodies.

use super::{Bodies, Body};
use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Summary {
    pub(crate) count: usize,
    pub(crate) total_mass: f64,
    /// The mean position, where there is no mass at all.
    pub(crate) center_of_mass: DVec3,
    pub(crate) momentum: DVec3,
    pub(crate) min: DVec3,
    pub(crate) max: DVec3,
}

struct Sums {
    count: usize,
    mass: f64,
    lost_mass: f64,
    moment: DVec3,
    position: DVec3,
    momentum: DVec3,
    min: DVec3,
    max: DVec3,
}

impl Sums {
    const NONE: Self = Self {
        count: 0,
        mass: 0.0,
        lost_mass: 0.0,
        moment: DVec3::ZERO,
        position: DVec3::ZERO,
        momentum: DVec3::ZERO,
        min: DVec3::INFINITY,
        max: DVec3::NEG_INFINITY,
    };

    #[inline]
    fn with(self, Body { position, velocity, mass }: Body) -> Self {
        let (moment, momentum) = (mass * position, mass * velocity);
        self.and(Self {
            count: 1,
            mass,
            lost_mass: 0.0,
            moment,
            position,
            momentum,
            min: position,
            max: position,
        })
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        // Kahan's sum, so that a million equal masses add up to what they were divided from.
        let added = other.mass + self.lost_mass;
        let mass = self.mass + added;
        Self {
            count: self.count + other.count,
            mass,
            lost_mass: added - (mass - self.mass) + other.lost_mass,
            moment: self.moment + other.moment,
            position: self.position + other.position,
            momentum: self.momentum + other.momentum,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    fn summary(self) -> Summary {
        let Self { count, mass, momentum, min, max, .. } = self;
        let center_of_mass = if mass > 0.0 { self.moment / mass } else { self.position / count as f64 };
        Summary { count, total_mass: mass, center_of_mass, momentum, min, max }
    }
}

impl Summary {
    pub(crate) fn of(bodies: impl Iterator<Item = Body>) -> Self {
        bodies.fold(Sums::NONE, Sums::with).summary()
    }

    pub(super) fn of_columns(bodies: &Bodies) -> Self {
        bodies.fold(|| Sums::NONE, Sums::with).into_iter().fold(Sums::NONE, Sums::and).summary()
    }
}

/// Numbers in order, to read quantiles from.
pub(crate) struct Ranked(Vec<f64>);

impl Ranked {
    pub(crate) fn new(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }

    /// The value that this share of the others lies below; 0 if there are none.
    pub(crate) fn at(&self, share: f64) -> f64 {
        let index = (share * self.0.len().saturating_sub(1) as f64).round() as usize;
        self.0.get(index).copied().unwrap_or(0.0)
    }

    /// The median. For an even number of values, it is the mean of the middle two.
    pub(crate) fn median(&self) -> f64 {
        self.0
            .get(self.0.len().saturating_sub(1) / 2)
            .map_or(0.0, |lower| lower.midpoint(self.0[self.0.len() / 2]))
    }
}

/// The median of each coordinate.
pub(crate) fn median(sample: &[Body], vector: impl Fn(&Body) -> DVec3) -> DVec3 {
    let along = |axis: usize| Ranked::new(sample.iter().map(|body| vector(body)[axis])).at(0.5);
    DVec3::new(along(0), along(1), along(2))
}

pub(crate) fn distances(sample: &[Body], from: DVec3) -> Ranked {
    Ranked::new(sample.iter().map(|body| body.position.distance(from)))
}

/// The center of mass of the bulk. Far bodies count for less and less, so that escapers cannot drag
/// it away, and smoothly, so that it does not jump as they leave.
pub(crate) fn bulk_center(sample: &[Body]) -> DVec3 {
    let mut center = median(sample, |body| body.position);
    let reach = 3.0 * distances(sample, center).at(0.6);
    let massless = sample.iter().all(|body| body.mass == 0.0);
    for _ in 0..4 {
        let (mut shift, mut total) = (DVec3::ZERO, 0.0);
        for body in sample {
            let offset = body.position - center;
            let nearness = (1.0 + offset.length_squared() / (reach * reach)).powi(-2);
            let weight = nearness * if massless { 1.0 } else { body.mass };
            (shift, total) = (shift + weight * offset, total + weight);
        }
        if total > 0.0 {
            center += shift / total;
        }
    }
    center
}

/// The radius about `center` that frames a cloud: all of it, but for stragglers.
pub(crate) fn framing_radius(sample: &[Body], center: DVec3) -> f64 {
    let distances = distances(sample, center);
    distances.at(1.0).min(1.5 * distances.at(0.88))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn escapers_move_neither_the_bulk_center_nor_the_framing() {
        let mut random = Random::new(1, 0, 0);
        let mut positions: Vec<_> = (0..950).map(|_| DVec3::X * 7.0 + random.direction()).collect();
        positions.extend([DVec3::splat(1e6); 50]);
        let sample = Bodies { positions: positions.into_iter().collect(), ..Default::default() }.sample(1000);
        let center = bulk_center(&sample);
        assert!(center.distance(DVec3::X * 7.0) < 0.1);
        assert!((1.0..1.7).contains(&framing_radius(&sample, center)));
    }
}
