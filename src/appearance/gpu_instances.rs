//! Making a frame's instances in GPU memory, where the renderer reads them.

use super::color_scale::GpuColorScale;
use super::density_map::DensityMap;
use super::draw_list::DrawList;
use super::entry::Entry;
use super::gpu_sample::{GpuSample, PendingSample};
use super::gpu_widths::GpuWidths;
use super::instances::InstanceSource;
use crate::base::error::Result;
use crate::base::objects::MOST_OBJECTS;
use crate::gpu::compute::{ChunkedBuffer, Device, Kernel, Work};
use crate::gpu::shader;
use crate::physics::backend::{FieldJob, GpuBackend};
use crate::physics::forces::Conditions;
use crate::physics::retrace::Retrace;
use crate::view::stars::{Instance, PointKind, Resident, StarLayer, Tint};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use std::sync::{Arc, Weak};
use wgpu::Buffer;

const INSTANCES: Kernel = Kernel::new(shader!("physics/instances"), 64, 50.0);

/// `Job` in instances.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    field: FieldJob,
    center: Vec3,
    lag: f32,
    curvature: f32,
    least_spread: f32,
    brightest: f32,
    dust_widening: f32,
    has_tails: u32,
    is_dust: u32,
    count: u32,
    last_object: u32,
    first_index: u32,
    end_index: u32,
    widest_bend: f32,
    zoom: f32,
    width_count: u32,
    width_share: f32,
    glow_core: f32,
    retraced_dt: f32,
    nuclei: [[[f32; 4]; 2]; MOST_OBJECTS],
    colors: GpuColorScale,
}

/// A draw list in GPU memory, with the room that its density maps need.
pub(super) struct GpuLists {
    /// The stamps of the draw list that was uploaded.
    stamp: u64,
    tint_stamp: u64,
    device: Weak<Device>,
    stars: ChunkedBuffer<Entry>,
    dust: ChunkedBuffer<Entry>,
    mapped_dust: ChunkedBuffer<Entry>,
    mapped_instances: ChunkedBuffer<Instance>,
    /// The density maps of each object, and after them any pairs of widths.
    maps: Buffer,
    widths: GpuWidths,
    pending: Option<PendingSample>,
}

/// How many of the first `count` stars have their widths measured.
fn measured(list: &DrawList, count: usize) -> usize {
    if list.substance == PointKind::Stars {
        0
    } else {
        count.min(list.stars.len()).min(StarLayer::MOST_GLOWS)
    }
}

/// Waits for the positions of the first `count` instances.
fn positions(gpu: &mut GpuBackend, instances: &ChunkedBuffer<Instance>, count: usize) -> Result<Vec<Vec3>> {
    Ok(instances.read(&mut gpu.work, count)?.into_iter().map(|own| own.position.into()).collect())
}

impl GpuLists {
    pub(super) fn new(
        &InstanceSource { list, ref nuclei, .. }: &InstanceSource<'_>,
        work: &mut Work,
    ) -> Result<Self> {
        let mut upload =
            |entries: &[Entry]| ChunkedBuffer::of(work, "draw list", entries.len(), |rank| entries[rank]);
        Ok(Self {
            stamp: list.stamp,
            tint_stamp: list.tint_stamp,
            stars: upload(&list.stars)?,
            dust: upload(&list.dust)?,
            mapped_dust: upload(&list.mapped_dust)?,
            mapped_instances: ChunkedBuffer::new(&work.device, "mapped dust", list.mapped_dust.len())?,
            maps: work.device.buffer::<f32>(
                "density maps",
                nuclei.len() * DensityMap::NUMBERS + 2 * measured(list, usize::MAX),
            )?,
            widths: GpuWidths::default(),
            pending: None,
            device: Arc::downgrade(&work.device),
        })
    }

    pub(super) fn suit(&self, list: &DrawList, gpu: &GpuBackend) -> bool {
        self.stamp == list.stamp && self.is_on(gpu)
    }

    fn is_on(&self, gpu: &GpuBackend) -> bool {
        std::ptr::eq(self.device.as_ptr(), &*gpu.work.device)
    }

    /// Uploads the entries again if gas has changed them.
    pub(super) fn refresh(&mut self, list: &DrawList, work: &mut Work) -> Result<()> {
        if std::mem::replace(&mut self.tint_stamp, list.tint_stamp) != list.tint_stamp {
            self.stars.write(work, |rank| list.stars[rank])?;
            self.dust.write(work, |rank| list.dust[rank])?;
        }
        Ok(())
    }

    /// Takes the sample that the last frame asked for, if it is of `count` of the bodies that the GPU now has.
    pub(super) fn take_pending(&mut self, gpu: &GpuBackend, count: usize) -> Option<PendingSample> {
        self.pending.take().filter(|pending| self.is_on(gpu) && pending.suits(gpu, count))
    }

    /// The `old` instances' memory is used again if it suits. A frame that `is_live` asks for the next one's sample.
    /// Returns the instances, and the density maps that lit them.
    pub(super) fn fill(
        &mut self,
        source: &InstanceSource<'_>,
        gpu: &mut GpuBackend,
        conditions: &Conditions,
        [lag, curvature, widest_bend]: [f32; 3],
        (sample, is_live): (&GpuSample, bool),
        old: Option<Resident>,
    ) -> Result<(Resident, Vec<DensityMap>)> {
        let &InstanceSource {
            center, least_spread, brightest, dust_widening, star_count, dust_count, ..
        } = source;
        let retrace = Retrace { dt: gpu.retraced_dt, lag, widest_bend };
        let mut job = Job {
            retraced_dt: if retrace.applies() { retrace.dt } else { 0.0 },
            field: gpu.field(conditions),
            center,
            lag,
            curvature,
            widest_bend,
            zoom: source.zoom,
            glow_core: source.glow_core,
            least_spread,
            brightest,
            dust_widening,
            has_tails: source.has_tails.into(),
            last_object: source.nuclei.len() as u32 - 1,
            colors: source
                .color_scale
                .as_ref()
                .map_or(GpuColorScale::zeroed(), |own| own.for_gpu(&conditions.scale)),
            ..Job::zeroed()
        };
        for (own, nucleus) in job.nuclei.iter_mut().zip(&source.nuclei) {
            *own = [nucleus.center.extend(0.0).to_array(), nucleus.disk_from_world.to_array()];
        }

        let device = &gpu.work.device;
        let old = old.filter(|old| {
            old.is_on(&device.gpu)
                && old.stars.len().min(old.tints.len()) >= star_count
                && old.dust.len() >= dust_count
        });
        let room = |count: usize| count + count / 16;
        let resident = match old {
            Some(old) => Resident { star_count, dust_count, ..old },
            None => Resident {
                gpu: Arc::downgrade(&device.gpu),
                stars: ChunkedBuffer::new(device, "stars", room(star_count))?,
                tints: ChunkedBuffer::new(device, "tints", room(star_count))?,
                dust: ChunkedBuffer::new(device, "dust", room(dust_count))?,
                star_count,
                dust_count,
            },
        };

        // Only the positions of these instances are used, so the last frame's maps and widths do no harm.
        let (mapped, measured) = (self.mapped_dust.len(), measured(source.list, star_count));
        let placing = Job { zoom: 1.0, ..job };
        let present;
        let [dust, stars] = match &sample.instances {
            Some(instances) => instances,
            None => {
                self.run(gpu, placing, (&self.mapped_dust, mapped), &self.mapped_instances, None)?;
                self.run(gpu, job, (&self.stars, measured), &resident.stars, Some(&resident.tints))?;
                present = [
                    positions(gpu, &self.mapped_instances, mapped)?,
                    positions(gpu, &resident.stars, measured)?,
                ];
                &present
            }
        };
        let maps = source.density_maps(|number| dust[number]);
        gpu.work.write(&self.maps, 0, &Vec::from_iter(maps.iter().flat_map(DensityMap::numbers)))?;
        if !stars.is_empty() {
            gpu.work.write(
                &self.maps,
                maps.len() * DensityMap::NUMBERS,
                self.widths.measure(stars, &source.list.stars).as_flattened(),
            )?;
        }

        (job.width_count, job.width_share) = (self.widths.len() as u32, self.widths.advance());
        self.run(gpu, job, (&self.stars, star_count), &resident.stars, Some(&resident.tints))?;
        self.run(gpu, job, (&self.dust, dust_count), &resident.dust, None)?;
        if is_live {
            self.run(gpu, placing, (&self.mapped_dust, mapped), &self.mapped_instances, None)?;
            let due = if job.width_share == 1.0 { measured } else { 0 };
            let instances = [(&self.mapped_instances, mapped), (&resident.stars, due)];
            self.pending = Some(PendingSample::request(gpu, (sample.bodies.len(), retrace), &instances)?);
        }
        gpu.work.submit().map(|()| (resident, maps))
    }

    /// Makes instances of the first so many entries: of stars if there are `tints` to write, or else of dust.
    fn run(
        &self,
        gpu: &mut GpuBackend,
        job: Job,
        (entries, count): (&ChunkedBuffer<Entry>, usize),
        instances: &ChunkedBuffer<Instance>,
        tints: Option<&ChunkedBuffer<Tint>>,
    ) -> Result<()> {
        for ranks in entries.chunks(count) {
            let (entries, instances) = (entries.at(ranks.start), instances.at(ranks.start));
            // Dust writes no tints, but something writable must be bound.
            let (is_dust, tints) =
                (tints.is_none().into(), tints.map_or(&gpu.sums, |tints| tints.at(ranks.start)).clone());
            for (indices, [positions, velocities, forces]) in gpu.chunks(gpu.len()) {
                let [count, first_index, end_index] =
                    [ranks.len(), indices.start, indices.end].map(|number| number as u32);
                let width_count = if ranks.start == 0 { job.width_count } else { 0 };
                let forces =
                    if job.retraced_dt > 0.0 { gpu.starts.at(indices.start).clone() } else { forces };
                let buffers = [&positions, &velocities, &forces, entries, &self.maps, instances, &tints];
                gpu.work.run(
                    &INSTANCES,
                    Job { is_dust, count, first_index, end_index, width_count, ..job },
                    &buffers,
                    ranks.len(),
                )?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::bodies::Species;
    use crate::gpu::reflection::{Reflection, assert_offsets};

    #[test]
    fn structs_and_species_are_alike_in_wgsl_and_rust() {
        let shader = Reflection::of(INSTANCES.shader.source);
        assert_offsets!(shader, "Job" = 16 + Job:
            field, center, lag, curvature, least_spread, brightest, dust_widening, has_tails, is_dust, count,
            last_object, first_index, end_index, widest_bend, zoom, width_count, width_share, glow_core, retraced_dt, nuclei, colors
        );
        assert_offsets!(shader, "Entry" = 0 + Entry: index, weight, tint, spread as spread_species_object);
        assert_offsets!(shader, "ColorScale" = 0 + GpuColorScale: zero, mode, low, span, least_sparkle, stops);
        assert_eq!(
            ["Job", "Entry"].map(|name| shader.layout(name).1),
            [16 + size_of::<Job>(), size_of::<Entry>()]
        );
        assert_eq!(shader.constant("MAP_NUMBERS"), DensityMap::NUMBERS);
        assert_eq!(
            ["YOUNG_STAR", "NEBULA", "DUST"].map(|name| shader.constant(name)),
            [Species::YoungStar, Species::Nebula, Species::Dust].map(|species| species as usize)
        );
    }
}
