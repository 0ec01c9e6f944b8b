//! Detecting an overflow on the GPU without stalling it.
//!
//! The CPU reads each step's summary while the next step runs. It waits for a step's own summary only if it cannot
//! prove from the last one that all numbers stay finite.

use crate::base::error::{Error, Result};
use crate::gpu::compute::{Device, PendingRead, Work};
use crate::physics::forces::Conditions;
use crate::physics::gravity::FARTHEST;
use crate::physics::integrators::Pass;
use crate::physics::particles::{BLOCK, Block, Particles};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;
use wgpu::Buffer;

/// `Summary` in total.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Summary {
    pub(super) center: Vec3,
    /// The largest component of any position so far, and of any velocity. The shader compares their bits.
    pub(super) farthest: f32,
    pub(super) fastest: f32,
    padding: [u32; 3],
}

impl Summary {
    /// Whether a step surely leaves all numbers far from overflowing, by a bound on the softened acceleration.
    fn stays_finite(&self, passes: &[Pass], conditions: &Conditions) -> bool {
        let moves =
            passes.iter().filter_map(|pass| if let Pass::Move(pass) = pass { Some(pass) } else { None });
        let kicks: f64 = moves.clone().map(|pass| pass.before.abs() + pass.after.abs()).sum();
        let strongest = conditions.mass / conditions.softening.powi(2);
        let fastest = f64::from(self.fastest) + strongest * conditions.g * kicks;
        let farthest = f64::from(self.farthest) + fastest * moves.map(|pass| pass.drift.abs()).sum::<f64>();
        [strongest, fastest, farthest].iter().all(|&size| size < f64::from(FARTHEST) / 100.0)
    }
}

pub(super) struct Monitor {
    /// The summary that the kernels write.
    pub(super) buffer: Buffer,
    latest: Summary,
    /// The next summary, followed by the status word of the tree walk.
    pending: Option<PendingRead>,
    /// A position with a component this large has left the range that f32 can integrate.
    limit: f32,
}

impl Monitor {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let buffer = device.buffer::<Summary>("summary", 1)?;
        Ok(Self { buffer, latest: Summary::default(), pending: None, limit: 0.0 })
    }

    /// Starts over with particles that are being uploaded. Returns whether they are within the limit.
    pub(super) fn start(
        &mut self,
        work: &mut Work,
        sets: [&Particles; 2],
        center: Vec3,
        limit: f32,
    ) -> Result<bool> {
        let largest = |vectors: fn(&Block) -> &[[f32; BLOCK]; 3]| {
            let of_block = |(block, range): (&Block, std::ops::Range<usize>)| {
                let numbers = vectors(block).iter().flat_map(|axis| &axis[..range.len()]);
                numbers.map(|number| number.abs().to_bits()).max().unwrap_or(0)
            };
            f32::from_bits(sets[0].blocks().chain(sets[1].blocks()).map(of_block).max().unwrap_or(0))
        };
        let (farthest, fastest) = (largest(|block| &block.position), largest(|block| &block.velocity));
        (self.latest, self.pending, self.limit) =
            (Summary { center, farthest, fastest, padding: [0; 3] }, None, limit);
        work.write(&self.buffer, 0, &[self.latest])?;
        Ok(self.is_finite())
    }

    fn is_finite(&self) -> bool {
        self.latest.farthest < self.limit && self.latest.fastest.is_finite() && self.latest.center.is_finite()
    }

    /// Returns the center of mass before the step that was just queued, or `None` after an overflow.
    pub(super) fn after_step(
        &mut self,
        work: &mut Work,
        walk_status: &Buffer,
        passes: &[Pass],
        conditions: &Conditions,
    ) -> Result<Option<Vec3>> {
        let next = work.request(&[self.buffer.slice(..), walk_status.slice(..)])?;
        let center = self.wait(work);
        self.pending = Some(next);
        let center = center?;
        if !self.latest.stays_finite(passes, conditions) {
            self.wait(work)?;
        }
        Ok(self.is_finite().then_some(center))
    }

    /// The center of mass in the last summary that was read.
    pub(super) fn center(&self) -> Vec3 {
        self.latest.center
    }

    /// Waits for the pending summary, and returns the center of mass.
    pub(super) fn wait(&mut self, work: &Work) -> Result<Vec3> {
        if let Some(pending) = self.pending.take() {
            let words: Vec<u32> = work.collect(pending)?;
            let (summary, status) = words.split_at(size_of::<Summary>() / 4);
            self.latest = bytemuck::pod_read_unaligned(bytemuck::cast_slice(summary));
            check_walk(status)?;
        }
        Ok(self.latest.center)
    }
}

/// Fails if a tree walk has hit its iteration limit.
pub(super) fn check_walk(status: &[u32]) -> Result<()> {
    (status == [0]).then_some(()).ok_or_else(|| Error::failure("its tree is too slow for these bodies"))
}
