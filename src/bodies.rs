//! Bodies in their source's own units and precision, and figures that describe a set of them.

use crate::color::Srgb;
use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) mass: f64,
}

/// What a file holds. Each optional column is empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bodies {
    pub(crate) positions: Vec<DVec3>,
    pub(crate) velocities: Vec<DVec3>,
    pub(crate) masses: Vec<f64>,
    pub(crate) colors: Vec<Srgb>,
    pub(crate) names: Vec<String>,
    /// Those that were asked for and found, and then the line of the file that each body is on.
    pub(crate) extras: Vec<Extra>,
    pub(crate) lines: Vec<usize>,
}

/// A column that only some models have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Heading {
    pub(crate) name: &'static str,
    /// Other names that it is read by.
    pub(crate) also: &'static [&'static str],
    /// Whether its values are 0 and 1.
    pub(crate) is_flag: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Extra {
    pub(crate) heading: Heading,
    pub(crate) values: Vec<f64>,
}

impl Bodies {
    /// A file with more bodies than this keeps no names.
    pub(crate) const MOST_NAMED: usize = 2000;

    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn extra(&self, heading: &Heading) -> Option<&[f64]> {
        self.extras.iter().find(|extra| extra.heading == *heading).map(|extra| &extra.values[..])
    }

    /// Without velocities bodies are at rest; without masses they are equal and sum to 1.
    pub(crate) fn get(&self, index: usize) -> Body {
        Body {
            position: self.positions[index],
            velocity: self.velocities.get(index).copied().unwrap_or_default(),
            mass: self.masses.get(index).copied().unwrap_or(1.0 / self.len() as f64),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Body> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// At most `limit` bodies, evenly spaced.
    pub(crate) fn sample(&self, limit: usize) -> Vec<Body> {
        let indices = (0..self.len()).step_by(self.len().div_ceil(limit).max(1));
        indices.map(|index| self.get(index)).collect()
    }
}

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

impl Summary {
    pub(crate) fn of(bodies: impl Iterator<Item = Body>) -> Self {
        let (mut count, mut total_mass, mut lost_mass) = (0, 0.0, 0.0);
        let [mut moment, mut position_sum, mut momentum] = [DVec3::ZERO; 3];
        let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for body in bodies {
            count += 1;
            // Kahan's sum, so that a million equal masses add up to what they were divided from.
            let (before, added) = (total_mass, body.mass + lost_mass);
            total_mass += added;
            lost_mass = added - (total_mass - before);
            moment += body.mass * body.position;
            position_sum += body.position;
            momentum += body.mass * body.velocity;
            (min, max) = (min.min(body.position), max.max(body.position));
        }
        let center_of_mass = if total_mass > 0.0 { moment / total_mass } else { position_sum / count as f64 };
        Self { count, total_mass, center_of_mass, momentum, min, max }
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
    use crate::random::Random;

    #[test]
    fn escapers_move_neither_the_bulk_center_nor_the_framing() {
        let mut random = Random::new(1, 0, 0);
        let mut positions: Vec<_> = (0..950).map(|_| DVec3::X * 7.0 + random.direction()).collect();
        positions.extend([DVec3::splat(1e6); 50]);
        let sample = Bodies { positions, ..Default::default() }.sample(1000);
        let center = bulk_center(&sample);
        assert!(center.distance(DVec3::X * 7.0) < 0.1);
        assert!((1.0..1.7).contains(&framing_radius(&sample, center)));
    }
}
