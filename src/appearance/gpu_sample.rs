//! What the CPU needs of particles that are on a GPU, to frame and to light them.
//!
//! A live frame asks for it as it ends, and the next one collects it, so that the GPU never runs out of work meanwhile.

use crate::base::error::Result;
use crate::gpu::compute::{ChunkedBuffer, PendingRead};
use crate::physics::backend::GpuBackend;
use crate::physics::particles::Particle;
use crate::view::stars::Instance;
use glam::{Vec3, Vec4};

#[derive(Default)]
pub(crate) struct GpuSample {
    /// The first bodies, at the moment that was shown.
    pub(crate) bodies: Vec<Particle>,
    /// The positions of the instances that were asked for: the dust to map, and the stars to measure the spacing of.
    /// They are absent from a sample that is of the present frame.
    pub(super) instances: Option<[Vec<Vec3>; 2]>,
}

impl GpuSample {
    /// Waits for the GPU, and reads the first `count` bodies as they were `lag` ago.
    pub(super) fn now(gpu: &mut GpuBackend, count: usize, lag: f32) -> Result<Self> {
        let bodies = (0..count).map(gpu.download(count)?).map(|body| body.earlier(lag)).collect();
        Ok(Self { bodies, instances: None })
    }
}

pub(super) struct PendingSample {
    read: PendingRead,
    /// The numbers of bodies and of both kinds of instance.
    counts: [usize; 3],
    lag: f32,
    uploads: u64,
}

impl PendingSample {
    pub(super) fn request(
        gpu: &mut GpuBackend,
        (bodies, lag): (usize, f32),
        instances: [(&ChunkedBuffer<Instance>, usize); 2],
    ) -> Result<Self> {
        let read =
            gpu.request(bodies, instances.into_iter().flat_map(|(buffer, count)| buffer.slices(count)))?;
        Ok(Self { read, counts: [bodies, instances[0].1, instances[1].1], lag, uploads: gpu.uploads })
    }

    /// Whether it is a sample of so many of the bodies that the GPU now has.
    pub(super) fn suits(&self, gpu: &GpuBackend, count: usize) -> bool {
        (self.uploads, self.counts[0]) == (gpu.uploads, count)
    }

    pub(super) fn collect(self, gpu: &GpuBackend) -> Result<GpuSample> {
        let (vectors, [bodies, dust, _]) = (gpu.work.collect::<Vec4>(self.read)?, self.counts);
        let body = |(position, velocity): (&Vec4, &Vec4)| {
            Particle { position: position.truncate(), velocity: velocity.truncate(), mass: position.w }
                .earlier(self.lag)
        };
        let instances: [&[Vec4]; 2] = vectors[2 * bodies..].split_at(dust).into();
        Ok(GpuSample {
            bodies: vectors[..bodies].iter().zip(&vectors[bodies..]).map(body).collect(),
            instances: Some(instances.map(|own| own.iter().map(|instance| instance.truncate()).collect())),
        })
    }
}
