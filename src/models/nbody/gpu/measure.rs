//! The sums that a cloud is measured by, without bringing its bodies back.

use super::super::field::Field;
use super::super::measure::Sums;
use super::{BATCH, Card, FieldJob};
use crate::base::error::Result;
use crate::gpu::compute::{Kernel, kernel};
use bytemuck::{Pod, Zeroable};

const MEASURE: Kernel = kernel!("measure" after "group", "law", "field", "total"; BATCH, 30.0);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    field: FieldJob,
    count: u32,
    first_batch: u32,
}

impl Card {
    pub(in super::super) fn measure(&mut self, field: &Field) -> Result<Sums> {
        for slots in self.points.chunks(field.shown.end) {
            let [points, velocities, forces] = &self.bindings(slots.start);
            let (count, first_batch) = (slots.len() as u32, (slots.start / BATCH) as u32);
            let job = Job { field: FieldJob::of(field), count, first_batch };
            self.work.run(&MEASURE, job, &[points, velocities, forces, &self.sums], slots.len())?;
        }
        let batches: Vec<[f32; 12]> = self.work.read(&self.sums, 0..field.shown.end.div_ceil(BATCH))?;
        Ok(std::array::from_fn(|sum| batches.iter().map(|batch| f64::from(batch[sum])).sum()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflection::{Reflection, assert_offsets};

    #[test]
    fn structs_are_laid_out_alike_in_wgsl_and_rust() {
        let shader = Reflection::of(MEASURE.source);
        assert_offsets!(shader, "Job" = 16 + Job: field, count, first_batch);
        assert_offsets!(shader, "Field" = 0 + FieldJob: center, softening_squared, mass, is_solved);
        assert_eq!([shader.layout("Field").1, shader.constant("BATCH")], [size_of::<FieldJob>(), BATCH]);
    }
}
