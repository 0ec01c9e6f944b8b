//! Bodies in their source's own units and precision.

mod details;
mod kinds;
mod names;
mod numbers;
mod periodic;
mod species;
mod statistics;

pub(crate) use details::{Content, Details, Extra, Heading, TextColumn};
pub(crate) use kinds::Kinds;
pub(crate) use names::Names;
pub(crate) use numbers::{Numbers, Vectors};
pub(crate) use periodic::PeriodicBox;
pub(crate) use species::Species;
pub(crate) use statistics::{Ranked, Summary, bulk_center, distances, framing_radius, median};

use glam::DVec3;
use rayon::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) mass: f64,
}

impl Body {
    /// Estimates the time that a body takes to reach the state `end`, across `chord`. On an arc, the chord is the
    /// mean of the two velocities times that time and tan(θ/2) / (θ/2), where θ is the angle between them.
    pub(crate) fn time_along_arc(&self, end: &Self, chord: DVec3) -> f64 {
        let (mean, half) =
            (self.velocity.midpoint(end.velocity), self.velocity.angle_between(end.velocity) / 2.0);
        let straight = chord.dot(mean) / mean.length_squared();
        if half > 1e-6 { straight * half / half.tan() } else { straight }
    }
}

/// The bodies of a file, as columns. Each other column is empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bodies {
    pub(crate) positions: Vectors,
    pub(crate) velocities: Vectors,
    pub(crate) masses: Numbers,
    pub(crate) details: Details,
}

impl Bodies {
    /// A row's number fits in 32 bits.
    pub(crate) const MOST: u64 = 2_000_000_000;

    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    /// Without velocities bodies are at rest; without masses they are equal and sum to 1.
    #[inline]
    pub(crate) fn get(&self, row: usize) -> Body {
        Body {
            position: self.positions.get(row),
            velocity: if self.velocities.is_empty() { DVec3::ZERO } else { self.velocities.get(row) },
            mass: if self.masses.is_empty() { 1.0 / self.len() as f64 } else { self.masses.get(row) },
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Body> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// At most `limit` rows, evenly spaced.
    fn spaced_rows(&self, limit: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        (0..self.len()).step_by(self.len().div_ceil(limit).max(1))
    }

    pub(crate) fn sample(&self, limit: usize) -> Vec<Body> {
        self.spaced_rows(limit).map(|row| self.get(row)).collect()
    }

    /// Leaves only these rows, in this order. It takes room for one more column.
    pub(crate) fn pick(&mut self, rows: &[u32]) {
        for column in self.positions.0.iter_mut().chain(&mut self.velocities.0).chain([&mut self.masses]) {
            *column = column.picked(rows);
        }
        self.details = self.details.picked(rows);
    }

    /// A copy of these rows.
    pub(crate) fn picked(&self, rows: &[u32]) -> Self {
        let vectors = |vectors: &Vectors| Vectors(vectors.0.each_ref().map(|axis| axis.picked(rows)));
        let (positions, velocities) = (vectors(&self.positions), vectors(&self.velocities));
        Self { positions, velocities, masses: self.masses.picked(rows), details: self.details.picked(rows) }
    }

    /// Returns a representative sample of about `limit` bodies, with no details.
    pub(crate) fn subsampled(&self, limit: usize, total_mass: f64) -> Self {
        let sample = self.sample(limit);
        let weighed: f64 = sample.iter().map(|body| body.mass).sum();
        let mass = |body: &Body| {
            total_mass * if weighed > 0.0 { body.mass / weighed } else { 1.0 / sample.len() as f64 }
        };
        sample.iter().map(|body| Body { mass: mass(body), ..*body }).collect()
    }

    pub(crate) fn summary(&self) -> Summary {
        Summary::of_columns(self)
    }

    /// Folds stretches of bodies in parallel. They are the same at any number of threads.
    pub(crate) fn fold<T: Send>(
        &self,
        start: impl Fn() -> T + Sync,
        add: impl Fn(T, Body) -> T + Sync,
    ) -> Vec<T> {
        const STRETCH: usize = 1 << 16;
        // Widening a few of each column at a time decides on its type only once for them.
        const FEW: usize = 256;
        let (len, [x, y, z], [vx, vy, vz]) = (self.len(), &self.positions.0, &self.velocities.0);
        let stretch = |index: usize| {
            let (mut sum, mut wide) = (start(), [[0.0; FEW]; 7]);
            wide[6].fill(1.0 / len as f64);
            for first in (index * STRETCH..len.min((index + 1) * STRETCH)).step_by(FEW) {
                let count = FEW.min(len - first);
                for (column, wide) in [x, y, z, vx, vy, vz, &self.masses].into_iter().zip(&mut wide) {
                    column.widen(first, &mut wide[..count]);
                }
                let vector =
                    |at: usize, row: usize| DVec3::new(wide[at][row], wide[at + 1][row], wide[at + 2][row]);
                for (row, &mass) in wide[6][..count].iter().enumerate() {
                    sum = add(sum, Body { position: vector(0, row), velocity: vector(3, row), mass });
                }
            }
            sum
        };
        (0..len.div_ceil(STRETCH)).into_par_iter().map(stretch).collect()
    }
}

impl FromIterator<Body> for Bodies {
    fn from_iter<I: IntoIterator<Item = Body>>(bodies: I) -> Self {
        let bodies: Vec<Body> = bodies.into_iter().collect();
        Self {
            positions: bodies.iter().map(|body| body.position).collect(),
            velocities: bodies.iter().map(|body| body.velocity).collect(),
            masses: bodies.iter().map(|body| body.mass).collect(),
            details: Details::default(),
        }
    }
}
