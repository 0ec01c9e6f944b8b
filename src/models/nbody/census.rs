//! The sample of a cloud that its instruments read.

use super::columns::Columns;
use super::{Cloud, Role, Supply};
use crate::analysis::{Census, Law, Member, Part};

impl Cloud {
    /// Only the sample comes back from the GPU.
    pub(super) fn census_on_gpu(&mut self) -> Option<Census> {
        self.on_gpu(|cloud, gpu_state| {
            let mut first = Columns::default();
            gpu_state
                .gpu
                .unload(cloud.shown.end.min(cloud.shown.start + Census::SIZE))?
                .unpack_into(&mut first);
            Ok(cloud.census(&first))
        })
    }

    /// Of several galaxies it measures the first.
    pub(super) fn census(&self, first: &Columns) -> Census {
        let member = |slot: usize| {
            let (style, body) = (&self.looks.styles[slot], self.scale.world(first.get(slot)));
            let part = match &self.supply {
                Supply::Data(data) => Part::of_row(&data.original.bodies, data.rows[slot] as usize),
                _ if style.host != 0 || (style.role == Role::Dark && !self.has_dark_matter) => Part::Other,
                _ if style.role == Role::Dark => Part::Halo,
                _ if style.is_in_bulge => Part::Bulge,
                _ => Part::Disk,
            };
            Member { body, part }
        };
        let law = Law { g: self.g, softening: self.softening, is_center_pull: !self.field.solver.is_true() };
        let members =
            self.shown.clone().take(Census::SIZE).skip(self.guests.holes.len()).map(member).collect();
        Census::new(
            members,
            self.mass_sum * self.scale.mass - self.guests.holes.iter().sum::<f64>(),
            Some(law),
        )
    }
}
