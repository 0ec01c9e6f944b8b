//! True gravity: the acceleration and the potential of every body from all the others, in f32 with
//! G = 1. It knows nothing of time. Results have the same bits on any number of threads.
//!
//! `a = Σ m (xⱼ − x) / (|xⱼ − x|² + ε²)^(3/2)        φ = −Σ m / (|xⱼ − x|² + ε²)^(1/2)`

mod direct;
pub(crate) mod gpu;
pub(super) mod lanes;
mod one_sided;
#[cfg(test)]
mod test_distributions;
#[cfg(test)]
mod tests;
mod tree;

use super::NotFinite;
use super::spatial::Point;
use fearless_simd::Level;
use glam::Vec4;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Bodies farther out than this would overflow the squares of their distances.
pub(crate) const FARTHEST: f32 = 1e18;
const BODIES_PER_TASK: usize = 4096;
/// The forces on up to this many bodies are summed directly, which is faster than building a tree.
const MOST_SUMMED: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    Direct,
    /// `tolerance` is the median relative error of force that it must not exceed.
    Tree {
        tolerance: f32,
    },
}

/// Says whether the force on the body with an index is wanted.
type IsActive<'a> = dyn Fn(usize) -> bool + Sync + 'a;

/// A progress callback. It takes the share of the bodies reached so far, and returns false to cancel.
pub(crate) type ProgressCallback<'a> = dyn Fn(f64) -> bool + Sync + 'a;

/// One body's acceleration and potential. Threads write them in the tree's order, each once.
#[derive(Default)]
#[repr(align(16))]
struct ForceResult([AtomicU32; 4]);

impl ForceResult {
    #[inline(always)]
    fn set(&self, values: [f32; 4]) {
        for (own, value) in self.0.iter().zip(values) {
            own.store(value.to_bits(), Relaxed);
        }
    }
}

/// The last forces, and the memory in which the next are computed.
pub(crate) struct Gravity {
    level: Level,
    particles: Vec<Point>,
    force_results: Vec<ForceResult>,
    tree: tree::Tree,
}

impl Gravity {
    /// An upper bound for both methods.
    pub(crate) const BYTES_PER_BODY: usize = size_of::<Point>() + size_of::<ForceResult>() + 32;

    pub(crate) fn new() -> Self {
        Self::at_level(Level::new())
    }

    fn at_level(level: Level) -> Self {
        Self { level, particles: Vec::new(), force_results: Vec::new(), tree: tree::Tree::default() }
    }

    /// `body` gives the position and the mass for each number below `count`. `go_on` can stop the tree's walk.
    pub(crate) fn solve(
        &mut self,
        method: Method,
        softening: f32,
        count: usize,
        body: impl Fn(usize) -> Vec4 + Sync,
        go_on: Option<&ProgressCallback<'_>>,
    ) -> Result<(), NotFinite> {
        self.load(count, body)?;
        self.solve_loaded(method, softening, None, go_on);
        Ok(())
    }

    /// Does what [`Self::solve`] does, but only the results for the active bodies are then valid.
    pub(crate) fn solve_active(
        &mut self,
        method: Method,
        softening: f32,
        count: usize,
        body: impl Fn(usize) -> Vec4 + Sync,
        is_active: &IsActive<'_>,
    ) -> Result<(), NotFinite> {
        self.load(count, body)?;
        // Direct summation of all bodies takes each pair once, and so costs as much as that of half of them.
        let most = if method == Method::Direct { count / 2 } else { MOST_SUMMED };
        let active = Vec::from_iter((0..count).filter(|&index| is_active(index)).take(most + 1));
        if active.len() <= most {
            one_sided::solve(
                self.level,
                &self.particles,
                &active,
                softening.min(FARTHEST).powi(2),
                &self.force_results,
            );
        } else {
            self.solve_loaded(method, softening, Some(is_active), None);
        }
        Ok(())
    }

    fn load(&mut self, count: usize, body: impl Fn(usize) -> Vec4 + Sync) -> Result<(), NotFinite> {
        self.force_results.truncate(count);
        self.force_results
            .par_extend((self.force_results.len()..count).into_par_iter().map(|_| ForceResult::default()));
        let numbers = (0..count).into_par_iter().with_min_len(BODIES_PER_TASK);
        let particle = |id: usize| Point { point: body(id).to_array(), id: id as u32 };
        numbers.map(particle).collect_into_vec(&mut self.particles);
        let within = |particle: &Point| Vec4::from(particle.point).abs().cmplt(Vec4::splat(FARTHEST)).all();
        self.particles
            .par_chunks(BODIES_PER_TASK)
            .all(|part| part.iter().all(within))
            .then_some(())
            .ok_or(NotFinite)
    }

    fn solve_loaded(
        &mut self,
        method: Method,
        softening: f32,
        is_active: Option<&IsActive<'_>>,
        go_on: Option<&ProgressCallback<'_>>,
    ) {
        let softening_squared = softening.min(FARTHEST).powi(2);
        match method {
            _ if self.particles.is_empty() => {}
            Method::Direct => {
                direct::solve(self.level, &self.particles, softening_squared, &self.force_results)
            }
            Method::Tree { tolerance } => {
                self.tree.solve(
                    self.level,
                    &mut self.particles,
                    softening_squared,
                    tolerance,
                    (is_active, go_on),
                    &self.force_results,
                );
            }
        }
    }

    /// Takes forces that were computed elsewhere, such as on the GPU.
    pub(crate) fn adopt(&mut self, force_results: &[Vec4]) {
        let own =
            |force_result: &Vec4| ForceResult(force_result.to_array().map(|number| number.to_bits().into()));
        force_results
            .par_iter()
            .with_min_len(BODIES_PER_TASK)
            .map(own)
            .collect_into_vec(&mut self.force_results);
    }

    /// The acceleration, and in `w` the potential.
    #[inline]
    pub(crate) fn at(&self, body: usize) -> Vec4 {
        Vec4::from_array(self.force_results[body].0.each_ref().map(|bits| f32::from_bits(bits.load(Relaxed))))
    }
}
