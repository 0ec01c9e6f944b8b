//! One color scale for a whole series, so that a color stands for the same value in every frame.

use crate::appearance;
use crate::base::params::{Settings, Value};
use crate::view::frame::Legend;

/// The scale spans this many evenly spaced snapshots: of a folder, which must be read, and of a trajectory in memory.
const SAMPLED: (usize, usize) = (3, 24);

#[derive(Default)]
pub(super) struct ColorRange {
    /// The settings that it was fitted under, and the base-2 logarithm of the number of snapshots, which may grow.
    key: Option<(Vec<Value>, u32)>,
    legend: Option<Legend>,
}

impl ColorRange {
    /// The range for a series of `len` snapshots. `legend_of` fits a scale to the one with an index.
    pub(super) fn get(
        &mut self,
        settings: &Settings,
        (len, is_in_memory): (usize, bool),
        legend_of: impl Fn(usize, &Settings) -> Option<Legend>,
    ) -> Option<Legend> {
        let (inputs, unpinned) = appearance::color_range_settings(settings).filter(|_| len > 1)?;
        let key = Some((inputs, len.ilog2()));
        if key != self.key {
            let sampled = len.min(if is_in_memory { SAMPLED.1 } else { SAMPLED.0 });
            // The first snapshot is often not like the others, as when all bodies start at rest.
            let indices = (1..=sampled).rev().map(|number| (number * len).div_ceil(sampled) - 1);
            (self.key, self.legend) =
                (key, indices.filter_map(|index| legend_of(index, &unpinned)).reduce(union));
        }
        self.legend
    }
}

/// A linear and a logarithmic range have no union, so the `later` one then stands.
fn union(later: Legend, earlier: Legend) -> Legend {
    if later.is_logarithmic != earlier.is_logarithmic {
        return later;
    }
    Legend { low: later.low.min(earlier.low), high: later.high.max(earlier.high), ..later }
}
