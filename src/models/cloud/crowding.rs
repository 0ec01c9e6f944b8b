//! Where the gas of a disk is crowded. Stars are born there, which is what lights up spiral arms.
//!
//! It is measured from the bodies in every frame, so the light follows whatever the disk does.

use glam::{Vec2, Vec3, Vec3Swizzles};

const CELLS: usize = 128;
/// The map covers the xy plane this many internal lengths to each side of the center.
const HALF_WIDTH: f32 = 3.0;
/// Gas per cell below which the map cannot tell crowding from chance.
const NOISE_FLOOR: f32 = 0.25;

/// The density of gas over the mean density at the same radius.
pub(super) struct Crowding(Vec<f32>);

impl Crowding {
    pub(super) fn measure(gas: impl Iterator<Item = Vec3>) -> Self {
        let mut density = vec![0.0; CELLS * CELLS];
        for (cell, part) in gas.filter_map(locate) {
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

        let ring_of = |cell: usize| {
            let place = Vec2::new((cell % CELLS) as f32, (cell / CELLS) as f32);
            (place - CELLS as f32 / 2.0).length().round() as usize
        };
        let mut rings = [Vec2::ZERO; CELLS];
        for (cell, &amount) in density.iter().enumerate() {
            rings[ring_of(cell)] += Vec2::new(amount, 1.0);
        }
        for (cell, amount) in density.iter_mut().enumerate() {
            let ring = rings[ring_of(cell)];
            *amount = (*amount + NOISE_FLOOR) / (ring.x / ring.y + NOISE_FLOOR);
        }
        Self(density)
    }

    #[inline]
    pub(super) fn at(&self, position: Vec3) -> f32 {
        locate(position).map_or(1.0, |(cell, part)| {
            corners(part).iter().map(|(offset, weight)| self.0[cell + offset] * weight).sum()
        })
    }
}

/// The grid point below a position, and how far it is toward the next.
#[inline]
fn locate(position: Vec3) -> Option<(usize, Vec2)> {
    let place = (position.xy() + HALF_WIDTH) * (CELLS as f32 / (2.0 * HALF_WIDTH));
    let inside = place.cmpge(Vec2::ZERO).all() && place.cmplt(Vec2::splat(CELLS as f32 - 1.0)).all();
    let below = place.as_ivec2();
    inside.then(|| (below.y as usize * CELLS + below.x as usize, place - below.as_vec2()))
}

#[inline]
fn corners(part: Vec2) -> [(usize, f32); 4] {
    let rest = 1.0 - part;
    [(0, rest.x * rest.y), (1, part.x * rest.y), (CELLS, rest.x * part.y), (CELLS + 1, part.x * part.y)]
}
