//! Where the gas of a disk is crowded. Stars are born there, which is what lights up spiral arms.
//!
//! It is measured from the bodies in every frame, so the light follows whatever the disk does.

use glam::{Vec2, Vec3, Vec3Swizzles};

const CELLS: usize = 128;
/// The map covers the xy plane this many internal lengths to each side of the center.
const HALF_WIDTH: f32 = 3.0;
/// Gas per cell below which the map cannot tell crowding from chance.
const NOISE_FLOOR: f32 = 0.25;

/// How far above 1 the crowding is for the average puff in two strong arms.
const USUAL_EXCESS: f32 = 0.45;
const MOST_STRETCH: f32 = 2.5;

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
        let (mut excess, mut total) = (0.0, 0.0);
        for (cell, amount) in density.iter_mut().enumerate() {
            let ring = rings[ring_of(cell)];
            let crowding = (*amount + NOISE_FLOOR) / (ring.x / ring.y + NOISE_FLOOR);
            (excess, total) = (excess + *amount * (crowding - 1.0), total + *amount);
            *amount = crowding;
        }
        // Stars form in the most crowded gas there is, so weak arms are lit like strong ones.
        let stretch = (USUAL_EXCESS * total / excess.max(1e-6)).sqrt().clamp(1.0, MOST_STRETCH);
        density.iter_mut().for_each(|crowding| *crowding = (1.0 + stretch * (*crowding - 1.0)).max(0.0));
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
