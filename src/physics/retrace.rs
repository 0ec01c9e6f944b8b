//! Where a body was during the last step, for drawing. The path ends where the step did and begins where it began, so slow
//! motion has no jump from one step to the next. instances.wgsl does the same on a GPU.

use super::particles::Particle;
use crate::base::state::State;
use glam::Vec3;

#[derive(Clone, Copy)]
pub(crate) struct Retrace {
    /// The length of the last step, or 0 if its start is not known. Both times are internal.
    pub(crate) dt: f32,
    pub(crate) lag: f32,
    /// A body that took many block time steps went around, and no parabola is its path. It strays at most this far from
    /// the straight line.
    pub(crate) widest_bend: f32,
}

impl Retrace {
    pub(crate) fn applies(&self) -> bool {
        self.dt > 0.0 && self.lag > 0.0
    }

    /// The position on the parabola from `start` that ends with the body's velocity, which is leapfrog's own.
    #[inline]
    pub(crate) fn position(&self, start: Vec3, end: Particle) -> Vec3 {
        let share = (self.lag / self.dt).min(1.0);
        let bend = (end.position - start - end.velocity * self.dt).clamp_length_max(4.0 * self.widest_bend);
        end.position + (start - end.position + bend * (1.0 - share)) * share
    }
}

/// The bodies' positions from before the last step of true gravity.
#[derive(Default)]
pub(crate) struct StepStarts {
    pub(crate) are_kept: bool,
    /// The length of that step, or 0 if its starts are not known.
    pub(crate) dt: f32,
    /// Empty while they are only on the GPU.
    pub(crate) positions: Vec<Vec3>,
}

impl StepStarts {
    /// Only the picture between two steps needs these columns, so a file can do without them.
    pub(crate) const COLUMNS: [&str; 2] = ["retrace.dt", "retrace.starts"];

    pub(super) fn save(&self, state: &mut State, is_on_gpu: bool) {
        let is_known = self.dt > 0.0 && !is_on_gpu;
        state.put(Self::COLUMNS[0], &[if is_known { self.dt } else { 0.0 }]);
        state
            .put::<f32>(Self::COLUMNS[1], if is_known { bytemuck::cast_slice(&self.positions) } else { &[] });
    }

    /// Restores those of `count` bodies, if they were saved. An update of the forces discards them, so call it after that.
    pub(crate) fn restore(&mut self, state: &State, count: usize) {
        if let (Ok(dt), Ok(positions)) =
            (state.one(Self::COLUMNS[0]), state.exactly::<f32>(Self::COLUMNS[1], 3 * count))
        {
            (self.dt, self.positions) = (dt, bytemuck::cast_slice(positions).to_vec());
        }
    }
}
