//! Making a frame's instances in GPU memory, where the renderer reads them.

use super::super::crowding::Crowding;
use super::super::field::Field;
use super::super::guests::MOST_HOSTS;
use super::super::light::InstanceSource;
use super::super::palette::Palette;
use super::{Card, FieldJob};
use crate::base::color;
use crate::base::error::Result;
use crate::gpu::compute::{ChunkedBuffer, Kernel, Work, kernel};
use crate::view::frame::{Instance, Resident, Tint};
use crate::view::look::ColorBy;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use std::sync::Arc;
use wgpu::Buffer;

const INSTANCES: Kernel = kernel!("instances" after "group", "law", "field", "crowding"; 64, 50.0);

/// As in instances.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    field: FieldJob,
    center: Vec3,
    lag: f32,
    drift: Vec3,
    bend: f32,
    least_spread: f32,
    brightest: f32,
    dust_widening: f32,
    has_hosts: u32,
    color_by: u32,
    low: f32,
    span: f32,
    is_dust: u32,
    count: u32,
    first_slot: u32,
    end_slot: u32,
    padding: u32,
    hosts: [[[f32; 4]; 2]; MOST_HOSTS],
    ramp: [[f32; 4]; 5],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedStyle {
    slot: u32,
    weight: f32,
    tint: Tint,
    spread_role_host: [u8; 4],
}

/// What stays on the GPU from frame to frame.
pub(in super::super) struct InstanceCache {
    edition: (u64, usize, usize),
    stars: ChunkedBuffer<PackedStyle>,
    dust: ChunkedBuffer<PackedStyle>,
    gas: ChunkedBuffer<PackedStyle>,
    placed_gas: ChunkedBuffer<Instance>,
    maps: Buffer,
}

impl InstanceCache {
    fn new(work: &mut Work, plan: &InstanceSource<'_>) -> Result<Self> {
        let packed_style = |slot: usize| {
            let style = &plan.styles[slot];
            let spread_role_host = [style.spread, style.role as u8, plan.host_of(slot) as u8, 0];
            PackedStyle { slot: slot as u32, weight: style.weight, tint: style.tint, spread_role_host }
        };
        let mut list = |slots: &[u32]| {
            ChunkedBuffer::of(work, "packed_styles", slots.len(), |at| packed_style(slots[at] as usize))
        };
        Ok(Self {
            edition: plan.edition(),
            dust: list(plan.dust)?,
            gas: list(plan.gas)?,
            stars: ChunkedBuffer::of(work, "packed_styles", plan.ranks.len(), |rank| {
                packed_style(plan.ranks.slot(rank))
            })?,
            placed_gas: ChunkedBuffer::new(&work.device, "gas", plan.gas.len())?,
            maps: work.device.buffer::<f32>("maps", plan.hosts.len() * Crowding::NUMBERS)?,
        })
    }
}

impl Job {
    fn of(plan: &InstanceSource<'_>, field: &Field) -> Self {
        let mut job = Self {
            field: FieldJob::of(field),
            center: plan.center,
            lag: plan.lag,
            bend: plan.bend,
            least_spread: plan.least_spread,
            brightest: plan.brightest,
            dust_widening: plan.dust_widening,
            has_hosts: plan.has_hosts.into(),
            ramp: color::RAMP_STOPS.map(|[red, green, blue]| [red, green, blue, Palette::SPARKLE.into()]),
            ..Self::zeroed()
        };
        for (own, host) in job.hosts.iter_mut().zip(&plan.hosts) {
            *own = [host.center.extend(0.0).to_array(), host.flatten.to_array()];
        }
        if let Some(palette) = &plan.palette {
            (job.drift, job.low, job.span) = (palette.drift, palette.low, palette.span);
            job.color_by = match palette.color_by {
                ColorBy::Speed => 1,
                ColorBy::Mass => 2,
                ColorBy::Radius | ColorBy::Natural => 3,
                ColorBy::LineOfSight => 4,
            };
        }
        job
    }
}

impl Card {
    /// The last `instance_cache` and a frame's `old` memory are used again if they suit.
    pub(in super::super) fn dress(
        &mut self,
        plan: &InstanceSource<'_>,
        field: &Field,
        instance_cache: &mut Option<InstanceCache>,
        old: Option<Resident>,
    ) -> Result<Resident> {
        let kept = instance_cache.take().filter(|instance_cache| instance_cache.edition == plan.edition());
        let instance_cache =
            &*instance_cache.insert(kept.map_or_else(|| InstanceCache::new(&mut self.work, plan), Ok)?);
        let job = Job::of(plan, field);

        // Only the gas's places are of use yet, so the last frame's maps do no harm.
        let gas = plan.gas.len();
        self.place(job, instance_cache, &instance_cache.gas, gas, (&instance_cache.placed_gas, None))?;
        let placed = instance_cache.placed_gas.read(&mut self.work, gas)?;
        let crowding = plan.crowding(|index| placed[index].position.into());
        let maps: Vec<f32> = crowding.iter().flat_map(Crowding::numbers).collect();
        self.work.write(&instance_cache.maps, 0, &maps)?;

        let device = &self.work.device;
        let (star_count, dust_count) = (plan.star_count, plan.dust_count);
        let old = old.filter(|old| {
            old.is_on(&device.gpu) && old.stars.len() >= star_count && old.dust.len() >= dust_count
        });
        let room = |count: usize| (count + count / 16).next_multiple_of(Resident::ROW);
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
        self.place(
            job,
            instance_cache,
            &instance_cache.stars,
            star_count,
            (&resident.stars, Some(&resident.tints)),
        )?;
        self.place(job, instance_cache, &instance_cache.dust, dust_count, (&resident.dust, None))?;
        self.work.submit().map(|()| resident)
    }

    /// Dresses the first so many on a list: as stars if they get tints, or else as dust.
    fn place(
        &mut self,
        job: Job,
        instance_cache: &InstanceCache,
        list: &ChunkedBuffer<PackedStyle>,
        count: usize,
        (instances, tints): (&ChunkedBuffer<Instance>, Option<&ChunkedBuffer<Tint>>),
    ) -> Result<()> {
        for ranks in list.chunks(count) {
            // Dust writes no tints, but something writable must be bound.
            let (packed_styles, instances) = (list.at(ranks.start), instances.at(ranks.start));
            let (is_dust, tints) =
                (tints.is_none().into(), tints.map_or(&self.sums, |tints| tints.at(ranks.start)));
            for slots in self.points.chunks(self.points.len()) {
                let [points, velocities, forces] = &self.bindings(slots.start);
                let [count, first_slot, end_slot] =
                    [ranks.len(), slots.start, slots.end].map(|number| number as u32);
                let buffers =
                    [points, velocities, forces, packed_styles, &instance_cache.maps, instances, tints];
                self.work.run(
                    &INSTANCES,
                    Job { is_dust, count, first_slot, end_slot, ..job },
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
    use crate::gpu::reflection::{Reflection, assert_offsets};

    #[test]
    fn structs_are_laid_out_alike_in_wgsl_and_rust() {
        let shader = Reflection::of(INSTANCES.source);
        assert_offsets!(shader, "Job" = 16 + Job:
            field, center, lag, drift, bend, least_spread, brightest, dust_widening, has_hosts, color_by, low, span,
            is_dust, count, first_slot, end_slot, hosts, ramp
        );
        assert_offsets!(shader, "PackedStyle" = 0 + PackedStyle: slot, weight, tint, spread_role_host);
        assert_eq!(
            [shader.layout("Job").1, shader.layout("PackedStyle").1],
            [16 + size_of::<Job>(), size_of::<PackedStyle>()]
        );
    }
}
