//! The sums that a cloud is measured by, without bringing its bodies back.

use super::super::field::Field;
use super::super::measure::Sums;
use super::{BATCH, Card, FieldJob};
use crate::compute::{Kernel, kernel};
use crate::error::Result;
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
