//! A map of the overdensity of a disk's dust, relative to the mean at each radius. Stars are born where it is
//! high, which lights up spiral arms.
//!
//! The map is measured from the bodies in every frame, so the light follows whatever the disk does.

use crate::analysis::Nucleus;
use glam::{Mat3A, Vec2, Vec3, Vec3A, Vec3Swizzles};
use std::sync::LazyLock;

const CELLS: usize = 128;
/// A map covers the xy plane this many internal lengths to each side of the center: the disk's, and
/// the one for its outskirts and tidal tails.
const HALF_WIDTHS: [f32; 2] = [3.0, 11.0];
/// The second takes over between these radii, where the dust grows too sparse for the first.
const HANDOVER: (f32, f32) = (0.9, 2.0);
/// A tail has nothing else at its radius, and must not outshine every arm for that.
const MOST_IN_TAILS: f32 = 2.3;
/// Dust per cell below which the map cannot tell an overdensity from chance.
const NOISE_FLOOR: f32 = 0.25;

/// How far above 1 the overdensity is for the average puff in two strong arms.
const USUAL_EXCESS: f32 = 0.45;
const MOST_STRETCH: f32 = 2.5;

/// Each cell's distance from the center, in cells.
static RINGS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let place = |cell: usize| Vec2::new((cell % CELLS) as f32, (cell / CELLS) as f32);
    (0..CELLS * CELLS).map(|cell| (place(cell) - CELLS as f32 / 2.0).length().round() as u8).collect()
});

/// The density of dust over the mean density at the same radius.
pub(super) struct DensityMap {
    center: Vec3A,
    disk_from_world: Mat3A,
    disk: Map,
    outskirts: Option<Map>,
}

impl DensityMap {
    pub(super) const NUMBERS: usize = 2 * CELLS * CELLS;

    pub(super) fn measure(nucleus: &Nucleus, dust: impl Iterator<Item = Vec3>, with_outskirts: bool) -> Self {
        let (center, disk_from_world) =
            (Vec3A::from(nucleus.center), Mat3A::from_quat(nucleus.disk_from_world));
        let places =
            Vec::from_iter(dust.map(|position| (disk_from_world * (Vec3A::from(position) - center)).xy()));
        let outskirts = with_outskirts.then(|| Map::measure(&places, HALF_WIDTHS[1]));
        Self { center, disk_from_world, disk: Map::measure(&places, HALF_WIDTHS[0]), outskirts }
    }

    /// Both maps, as density_map.wgsl reads them.
    pub(super) fn numbers(&self) -> impl Iterator<Item = f32> {
        self.disk.cells.iter().chain(&self.outskirts.as_ref().unwrap_or(&self.disk).cells).copied()
    }

    #[inline(always)]
    pub(super) fn at(&self, position: Vec3A) -> f32 {
        let position = self.disk_from_world * (position - self.center);
        let near = self.disk.at(position.xy());
        self.outskirts.as_ref().map_or(near, |outskirts| {
            let share = ((position.length() - HANDOVER.0) / (HANDOVER.1 - HANDOVER.0)).clamp(0.0, 1.0);
            near + share * (outskirts.at(position.xy()).min(MOST_IN_TAILS) - near)
        })
    }
}

struct Map {
    cells: Vec<f32>,
    half_width: f32,
}

impl Map {
    fn measure(dust: &[Vec2], half_width: f32) -> Self {
        if dust.is_empty() {
            return Self { cells: vec![1.0; CELLS * CELLS], half_width };
        }
        let mut density = vec![0.0; CELLS * CELLS];
        for (cell, part) in dust.iter().filter_map(|&position| locate(position, half_width)) {
            for (offset, weight) in corners(part) {
                density[cell + offset] += weight;
            }
        }
        for stride in [1, CELLS] {
            let sharp = density.clone();
            for cell in stride..sharp.len() - stride {
                density[cell] = (sharp[cell - stride] + 2.0 * sharp[cell] + sharp[cell + stride]) / 4.0;
            }
        }

        let ring_of = &*RINGS;
        let mut rings = [Vec2::ZERO; CELLS];
        for (cell, &amount) in density.iter().enumerate() {
            rings[usize::from(ring_of[cell])] += Vec2::new(amount, 1.0);
        }
        let (mut excess, mut total) = (0.0, 0.0);
        for (cell, amount) in density.iter_mut().enumerate() {
            let ring = rings[usize::from(ring_of[cell])];
            let overdensity = (*amount + NOISE_FLOOR) / (ring.x / ring.y + NOISE_FLOOR);
            (excess, total) = (excess + *amount * (overdensity - 1.0), total + *amount);
            *amount = overdensity;
        }
        // Stars form in the densest dust there is, so weak arms are lit like strong ones.
        let stretch = (USUAL_EXCESS * total / excess.max(1e-6)).sqrt().clamp(1.0, MOST_STRETCH);
        density
            .iter_mut()
            .for_each(|overdensity| *overdensity = (1.0 + stretch * (*overdensity - 1.0)).max(0.0));
        Self { cells: density, half_width }
    }

    #[inline(always)]
    fn at(&self, place: Vec2) -> f32 {
        let Some((cell, part)) = locate(place, self.half_width) else { return 1.0 };
        let cells = &self.cells[cell..cell + CELLS + 2];
        let across = Vec2::new(cells[0], cells[1]).lerp(Vec2::new(cells[CELLS], cells[CELLS + 1]), part.y);
        across.x + part.x * (across.y - across.x)
    }
}

/// The grid point below a place, and how far it is toward the next.
#[inline(always)]
fn locate(place: Vec2, half_width: f32) -> Option<(usize, Vec2)> {
    // Adding this leaves a number from 0 to 256 with 15 bits of fraction at the end of the float, and any other outside.
    const SHIFT: f32 = 256.0;
    let shifted = place * (CELLS as f32 / (2.0 * half_width)) + (SHIFT + CELLS as f32 / 2.0);
    let [x, y] = shifted.to_array().map(|own| own.to_bits().wrapping_sub(SHIFT.to_bits()));
    let part = Vec2::new((x & 0x7fff) as f32, (y & 0x7fff) as f32) * (1.0 / 32_768.0);
    (x.max(y) >> 15 < CELLS as u32 - 1).then_some(((y >> 15) as usize * CELLS + (x >> 15) as usize, part))
}

#[inline]
fn corners(part: Vec2) -> [(usize, f32); 4] {
    let rest = 1.0 - part;
    [(0, rest.x * rest.y), (1, part.x * rest.y), (CELLS, rest.x * part.y), (CELLS + 1, part.x * part.y)]
}
