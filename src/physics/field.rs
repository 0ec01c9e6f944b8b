//! The gravitational field of bodies that are given as arrays in any units.

use super::Scale;
use super::gravity::{Gravity, Method, ProgressCallback};
use super::law::true_pull;
use crate::base::bodies::{self, Body};
use crate::base::error::{Error, Result};
use glam::DVec3;
use rayon::prelude::*;

pub(crate) const BYTES_PER_BODY: usize = Gravity::BYTES_PER_BODY + 4 * size_of::<f64>();
/// Up to this many bodies are summed directly in f64, which takes a few milliseconds.
const MOST_EXACT: usize = 1000;
/// The center and the size of the bodies are taken from about this many.
const SAMPLE: usize = 1024;
const BODIES_PER_TASK: usize = 4096;

#[derive(Clone, Copy)]
pub(crate) struct FieldParams {
    pub(crate) g: f64,
    pub(crate) softening: f64,
    pub(crate) tolerance: f64,
}

/// Returns the accelerations and the potentials. They are incomplete if `go_on` has returned false.
pub(crate) fn of_arrays(
    positions: &[[f64; 3]],
    masses: &[f64],
    FieldParams { g, softening, tolerance }: FieldParams,
    go_on: &ProgressCallback<'_>,
) -> Result<(Vec<[f64; 3]>, Vec<f64>)> {
    let count = positions.len();
    let body =
        |index: usize| Body { position: positions[index].into(), velocity: DVec3::ZERO, mass: masses[index] };
    let sample = Vec::from_iter((0..count).step_by(count / SAMPLE + 1).map(body));
    if count <= MOST_EXACT {
        let exact = |index: usize| {
            let (acceleration, potential, _) = true_pull(&sample, index, g, softening);
            (acceleration.to_array(), potential)
        };
        return Ok((0..count).into_par_iter().with_min_len(64).map(exact).unzip());
    }

    let origin = bodies::bulk_center(&sample);
    let length = Scale::unit_near(bodies::distances(&sample, origin).at(0.5).max(softening));
    let mass = Scale::unit_near(masses.par_iter().copied().reduce(|| 0.0, f64::max) * count as f64);
    let point = |index: usize| {
        let Body { position, mass: own, .. } = body(index);
        ((position - origin) * length.recip()).extend(own * mass.recip()).as_vec4()
    };
    let (mut gravity, method) = (Gravity::new(), Method::Tree { tolerance: tolerance as f32 });
    let too_wide = |_| Error::input("the bodies span too many orders of magnitude; leave out the farthest");
    gravity.solve(method, (softening / length) as f32, count, point, Some(go_on)).map_err(too_wide)?;
    let field = |index: usize| {
        let field = gravity.at(index).as_dvec4() * (g * mass / length);
        ((field.truncate() * length.recip()).to_array(), field.w + 0.0)
    };
    Ok((0..count).into_par_iter().with_min_len(BODIES_PER_TASK).map(field).unzip())
}
