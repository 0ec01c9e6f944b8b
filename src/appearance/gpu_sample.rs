//! What the CPU needs of particles that are on a GPU, to frame and to light them.
//!
//! A live frame asks for it as it ends, and the next one collects it, so that the GPU never runs out of work meanwhile.

use crate::base::error::Result;
use crate::gpu::compute::{ChunkedBuffer, PendingRead};
use crate::physics::backend::GpuBackend;
use crate::physics::particles::Particle;
use crate::physics::retrace::Retrace;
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
    /// Waits for the GPU, and reads the first `count` bodies as they were at the moment that is shown.
    pub(super) fn now(gpu: &mut GpuBackend, count: usize, retrace: Retrace) -> Result<Self> {
        Ok(Self { instances: None, ..PendingSample::request(gpu, (count, retrace), &[])?.collect(gpu)? })
    }
}

pub(super) struct PendingSample {
    read: PendingRead,
    /// The numbers of bodies, of their starts, and of the first kind of instance.
    counts: [usize; 3],
    retrace: Retrace,
    uploads: u64,
}

impl PendingSample {
    pub(super) fn request(
        gpu: &mut GpuBackend,
        (bodies, retrace): (usize, Retrace),
        instances: &[(&ChunkedBuffer<Instance>, usize)],
    ) -> Result<Self> {
        let (starts, retraced) = (gpu.starts.clone(), if retrace.applies() { bodies } else { 0 });
        let read = gpu.request(
            bodies,
            starts.slices(retraced).chain(instances.iter().flat_map(|(buffer, count)| buffer.slices(*count))),
        )?;
        Ok(Self {
            read,
            counts: [bodies, retraced, instances.first().map_or(0, |first| first.1)],
            retrace,
            uploads: gpu.uploads,
        })
    }

    /// Whether it is a sample of so many of the bodies that the GPU now has.
    pub(super) fn suits(&self, gpu: &GpuBackend, count: usize) -> bool {
        (self.uploads, self.counts[0]) == (gpu.uploads, count)
    }

    pub(super) fn collect(self, gpu: &GpuBackend) -> Result<GpuSample> {
        let (vectors, [bodies, retraced, dust]) = (gpu.work.collect::<Vec4>(self.read)?, self.counts);
        let (starts, instances) = vectors[2 * bodies..].split_at(retraced);
        let body = |index: usize| {
            let (position, velocity) = (vectors[index], vectors[bodies + index].truncate());
            let end = Particle { position: position.truncate(), velocity, mass: position.w };
            let retraced =
                |start: &Vec4| Particle { position: self.retrace.position(start.truncate(), end), ..end };
            starts.get(index).map_or(end.earlier(self.retrace.lag), retraced)
        };
        let instances: [&[Vec4]; 2] = instances.split_at(dust).into();
        Ok(GpuSample {
            bodies: (0..bodies).map(body).collect(),
            instances: Some(instances.map(|own| own.iter().map(|instance| instance.truncate()).collect())),
        })
    }
}
