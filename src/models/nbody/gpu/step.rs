//! A step on the GPU. The CPU hears of each one while the next is under way, and waits to hear
//! sooner only if it cannot prove that all numbers have stayed finite.

use super::super::columns::{Block, Columns};
use super::super::field::Field;
use super::super::kick::Kick;
use super::{BATCH, Card, FieldJob};
use crate::base::error::{Error, Result};
use crate::gpu::compute::{Device, Kernel, PendingRead, Work, kernel};
use crate::physics::gravity::FARTHEST;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;
use wgpu::Buffer;

const KICK: Kernel = kernel!("kick" after "group", "size", "law", "field", "total"; BATCH, 30.0);
const CENTER: Kernel = kernel!("center" after "group", "total"; 1, 10_000.0);

/// As in total.wgsl. The sizes are compared by their bits.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Summary {
    center: Vec3,
    farthest: f32,
    fastest: f32,
    padding: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    field: FieldJob,
    kick: [f32; 3],
    count: u32,
    first_batch: u32,
}

/// What the CPU knows of the bodies.
pub(super) struct Watch {
    buffer: Buffer,
    heard: Summary,
    /// The one after that, and the solver's status word.
    on_its_way: Option<PendingRead>,
}

impl Summary {
    fn is_sound(&self, field: &Field) -> bool {
        let limit = if field.solver.is_true() { FARTHEST } else { f32::INFINITY };
        self.farthest < limit && self.fastest.is_finite() && self.center.is_finite()
    }

    /// Whether that will surely still be so after these.
    fn outlasts(&self, kicks: &[Kick], field: &Field) -> bool {
        let sum = |part: fn(&Kick) -> f32| kicks.iter().map(part).map(f64::from).sum::<f64>();
        let strongest = field.mass / field.softening.powi(2);
        let fastest = f64::from(self.fastest) + strongest * sum(|kick| kick.before.abs() + kick.after.abs());
        let farthest = f64::from(self.farthest) + fastest * sum(|kick| kick.drift.abs());
        [strongest, fastest, farthest].iter().all(|&size| size < f64::from(FARTHEST) / 100.0)
    }
}

impl Watch {
    pub(super) fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            buffer: device.buffer::<Summary>("summary", 1)?,
            heard: Summary::default(),
            on_its_way: None,
        })
    }

    /// Whether these bodies are sound.
    pub(super) fn start(&mut self, work: &mut Work, columns: &Columns, field: &Field) -> Result<bool> {
        let largest = |part: fn(&Block) -> &[f32]| {
            let of_block = |(block, len): (&Block, usize)| {
                let axes = part(block).chunks(block.mass.len());
                axes.flat_map(|axis| &axis[..len]).map(|number| number.abs().to_bits()).max().unwrap_or(0)
            };
            f32::from_bits(columns.filled_blocks().map(of_block).max().unwrap_or(0))
        };
        self.on_its_way = None;
        self.heard = Summary {
            center: field.center.as_vec3(),
            farthest: largest(|block| block.position.as_flattened()),
            fastest: largest(|block| block.velocity.as_flattened()),
            padding: [0; 3],
        };
        work.write(&self.buffer, 0, &[self.heard])?;
        Ok(self.heard.is_sound(field))
    }

    fn hear(&mut self, work: &Work, pending: Option<PendingRead>) -> Result<()> {
        let Some(pending) = pending else { return Ok(()) };
        let words: Vec<u32> = work.collect(pending)?;
        let (summary, status) = words.split_at(size_of::<Summary>() / 4);
        self.heard = bytemuck::pod_read_unaligned(bytemuck::cast_slice(summary));
        check(status)
    }
}

fn check(status: &[u32]) -> Result<()> {
    (status == [0]).then_some(()).ok_or_else(|| Error::failure("its tree is too slow for these bodies"))
}

impl Card {
    pub(super) fn kick(&mut self, Kick { before, drift, after }: Kick, field: &Field) -> Result<()> {
        for slots in self.points.chunks(self.points.len()) {
            let [points, velocities, forces] = &self.bindings(slots.start);
            let (count, first_batch) = (slots.len() as u32, (slots.start / BATCH) as u32);
            let job = Job { field: FieldJob::of(field), kick: [before, drift, after], count, first_batch };
            self.work.run(
                &KICK,
                job,
                &[points, velocities, forces, &self.sums, &self.watch.buffer],
                slots.len(),
            )?;
        }
        if drift != 0.0 && field.mass > 0.0 {
            let job = [self.points.len().div_ceil(BATCH) as u32, (field.mass as f32).to_bits()];
            self.work.run(&CENTER, job, &[&self.sums, &self.watch.buffer], 1)?;
        }
        self.solver.stopwatch.lap("move", &mut self.work)
    }

    /// Forces are found anew after the first kick. Gives the center of mass at the start, unless the
    /// bodies have ceased to be sound.
    pub(in super::super) fn step(&mut self, kicks: &[Kick], field: &Field) -> Result<Option<Vec3>> {
        self.kick(kicks[0], field)?;
        self.solve(field)?;
        kicks[1..].iter().try_for_each(|&kick| self.kick(kick, field))?;
        let pending = self.work.request(&[self.watch.buffer.slice(..), self.solver.status().slice(..)])?;
        let earlier = self.watch.on_its_way.replace(pending);
        self.watch.hear(&self.work, earlier)?;
        let start = self.watch.heard;
        if !start.outlasts(kicks, field) {
            self.center()?;
        }
        Ok(self.watch.heard.is_sound(field).then_some(start.center))
    }

    /// Waits for the last step, and gives the center of mass after it.
    pub(in super::super) fn center(&mut self) -> Result<Vec3> {
        let pending = self.watch.on_its_way.take();
        self.watch.hear(&self.work, pending).map(|()| self.watch.heard.center)
    }

    pub(super) fn check_solver(&mut self) -> Result<()> {
        check(&self.work.read(self.solver.status(), 0..1)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflection::{Reflection, assert_offsets};

    #[test]
    fn structs_are_laid_out_alike_in_wgsl_and_rust() {
        let (kick, center) = (Reflection::of(KICK.source), Reflection::of(CENTER.source));
        assert_offsets!(kick, "Job" = 16 + Job: field, kick as before, count, first_batch);
        assert_offsets!(center, "Summary" = 0 + Summary: center, farthest, fastest);
        assert_eq!(center.layout("Summary").1, size_of::<Summary>());
    }
}
