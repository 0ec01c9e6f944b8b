//! The grid that rays walk through: for each cell, copies of the balls that are in it or near it.

use crate::view::room::{Ball, Paint, Room};
use glam::{UVec3, Vec3};

/// About so many cells for each ball, where the balls are; and at most so many in the whole room.
const CELLS_EACH: f32 = 0.6;
const MOST_CELLS_EACH: f32 = 3.0;
/// A cell is at least so many usual radii wide.
const NARROWEST: f32 = 3.0;
/// A ball's margin as a share of its radius, and at most as a share of a cell.
const MARGIN: f32 = 0.8;
const WIDEST_MARGIN: f32 = 0.35;

#[derive(Default)]
pub(super) struct Cells {
    pub(super) counts: UVec3,
    pub(super) size: Vec3,
    pub(super) widest_margin: f32,
    /// Where each cell's part of the other two starts and ends.
    pub(super) lists: Vec<[u32; 2]>,
    /// The room's own, and then those of each cell.
    pub(super) balls: Vec<Ball>,
    pub(super) paints: Vec<Paint>,
}

impl Cells {
    /// Visits the cells that are within a ball's margin.
    fn near(&self, ball: &Ball, half: Vec3) -> impl Fn(&mut dyn FnMut(usize)) + use<> {
        let (counts, reach) =
            (self.counts, (ball.radius + (MARGIN * ball.radius).min(self.widest_margin)) / self.size);
        let center = (ball.center + half) / self.size;
        let [first, last] = [center - reach, center + reach].map(|corner| corner.as_uvec3().min(counts - 1));
        move |visit| {
            // The square of the gap to a cell along one axis, where the reach is 1.
            let gap = |axis: usize, cell: u32| {
                (((center[axis] - cell as f32 - 0.5).abs() - 0.5).max(0.0) / reach[axis]).powi(2)
            };
            for z in first.z..last.z + 1 {
                for y in first.y..last.y + 1 {
                    let (left, row) = (1.0 - gap(2, z) - gap(1, y), counts.x * (y + counts.y * z));
                    (first.x..last.x + 1)
                        .filter(|&x| gap(0, x) < left)
                        .for_each(|x| visit((row + x) as usize));
                }
            }
        }
    }

    pub(super) fn fill(&mut self, room: &Room) {
        let (count, size) = (room.balls.len().max(1) as f32, 2.0 * room.half);
        let mean = |part: fn(&Ball) -> f32| {
            (room.balls.iter().map(|ball| f64::from(part(ball))).sum::<f64>() / f64::from(count)) as f32
        };
        let height = (2.0 * (mean(|ball| ball.center.z) + room.half.z)).min(size.z);
        let spacing = |height: f32, each: f32| (size.x * size.y * height / (each * count)).cbrt();
        let side = spacing(height, CELLS_EACH)
            .max(spacing(size.z, MOST_CELLS_EACH))
            .max(NARROWEST * mean(|ball| ball.radius));
        self.counts = (size / side).round().as_uvec3().clamp(UVec3::ONE, UVec3::splat(320));
        self.size = size / self.counts.as_vec3();
        // The margin must not depend on the cells, or shadows would jump as those change.
        self.widest_margin =
            WIDEST_MARGIN * spacing(size.z, CELLS_EACH).max(NARROWEST * mean(|ball| ball.radius));

        let mut lists = std::mem::take(&mut self.lists);
        lists.clear();
        lists.resize(self.counts.element_product() as usize, [0; 2]);
        room.balls.iter().for_each(|ball| self.near(ball, room.half)(&mut |cell| lists[cell][1] += 1));
        let mut total = room.balls.len() as u32;
        for list in &mut lists {
            (*list, total) = ([total; 2], total + list[1]);
        }
        self.balls.clone_from(&room.balls);
        self.paints.clone_from(&room.paints);
        self.balls.resize(total as usize, Ball::default());
        self.paints.resize(total as usize, Paint::default());
        for (&ball, &paint) in room.balls.iter().zip(&room.paints) {
            self.near(&ball, room.half)(&mut |cell| {
                let slot = lists[cell][1] as usize;
                (self.balls[slot], self.paints[slot], lists[cell][1]) = (ball, paint, slot as u32 + 1);
            });
        }
        self.lists = lists;
    }
}
