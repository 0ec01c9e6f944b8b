//! The balls' soft shadows on the six faces, and the darkening around each that is near one. Found once for
//! a frame, they cost a ray that meets a face one texel, also in a mirror.

use crate::view::room::{Ball, Room};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::ops::Range;

/// The way to the lamp, and its angular radius.
pub(super) const TO_LIGHT: Vec3 = Vec3::new(0.2, -0.44, 0.875_442_7);
pub(super) const SOFTNESS: f32 = 0.04;
/// In radii: the widest penumbra, and how far from its center a ball darkens a face.
const WIDEST_PENUMBRA: f32 = 1.2;
const AURA: f32 = 3.5;
/// The number of bands that each face is split into, for parallel work.
const BANDS: usize = 4;

/// Some rows of a face.
struct Band {
    /// The face's two axes and then that across it, turned inward.
    axes: [Vec3; 3],
    half: Vec3,
    texel: Vec2,
    side: usize,
    rows: Range<usize>,
}

/// The share of the lamp that a ball hides, from a place where the way there misses its center by so much.
#[inline(always)]
fn hidden(miss: f32, radius: f32, penumbra: f32) -> f32 {
    let share = (0.5 + 0.5 * (radius - miss) / penumbra).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Band {
    fn new(room: &Room, face: usize, rows: Range<usize>, side: usize) -> Self {
        let [one, other] = [[Vec3::Y, Vec3::Z], [Vec3::X, Vec3::Z], [Vec3::X, Vec3::Y]][face / 2];
        let axes = [one, other, Vec3::AXES[face / 2] * if face.is_multiple_of(2) { 1.0 } else { -1.0 }];
        let half = Vec3::from_array(axes.map(|axis| axis.abs().dot(room.half)));
        Self { axes, half, texel: 2.0 * half.truncate() / side as f32, side, rows }
    }

    fn turned(&self, vector: Vec3) -> Vec3 {
        Vec3::from_array(self.axes.map(|axis| axis.dot(vector)))
    }

    /// Multiplies the texels within `reach` of a place by what `left` makes of their offsets from it.
    #[inline(always)]
    fn dim(&self, light: &mut [f32], place: Vec2, reach: Vec2, left: impl Fn(Vec2) -> f32) {
        let [first, last] =
            [place - reach, place + reach].map(|corner| (corner / self.texel + 0.5).as_uvec2());
        let columns = (first.x as usize).min(self.side)..(last.x as usize).min(self.side);
        for row in (first.y as usize).max(self.rows.start)..(last.y as usize).min(self.rows.end) {
            let start = (Vec2::new(columns.start as f32, row as f32) + 0.5) * self.texel - place;
            for (column, texel) in
                (0i32..).zip(&mut light[(row - self.rows.start) * self.side..][columns.clone()])
            {
                *texel *= left(Vec2::new(start.x + column as f32 * self.texel.x, start.y));
            }
        }
    }

    fn shade(&self, balls: &[Ball], texels: &mut [[u8; 2]]) {
        let ([mut lamp, mut ambient], to_light) =
            ([(); 2].map(|()| vec![1.0; texels.len()]), self.turned(TO_LIGHT));
        let stretch = (to_light.truncate().powf(2.0) / to_light.z.powi(2) + 1.0).powf(0.5);
        for &Ball { center, radius } in balls {
            let center = self.turned(center) + self.half;
            if to_light.z > 0.0 {
                let along = center.z / to_light.z;
                let softest = (WIDEST_PENUMBRA * radius).max(self.texel.x);
                let (place, slope) = ((center - along * to_light).truncate(), to_light.truncate());
                let penumbra = move |along: f32| (SOFTNESS * along).min(softest).max(0.7 * self.texel.x);
                let reach = (radius + penumbra(along + 2.0 * radius / to_light.z)) * stretch;
                // A ball that is smaller than a texel blocks only its share of the light.
                let strength = (radius / self.texel.x).powi(2).min(1.0);
                self.dim(&mut lamp, place, reach, |offset| {
                    let nearer = offset.dot(slope);
                    let miss = (offset.length_squared() - nearer * nearer).max(0.0).sqrt();
                    1.0 - strength * hidden(miss, radius, penumbra(along - nearer))
                });
            }
            let (height, aura) = (center.z.max(radius), AURA * radius);
            if height < aura {
                self.dim(
                    &mut ambient,
                    center.truncate(),
                    Vec2::splat((aura * aura - height * height).sqrt()),
                    |offset| {
                        // The ball's share of the sky, faded out toward the end of its aura.
                        let square = offset.length_squared() + height * height;
                        1.0 - height * radius * radius / (square * square.sqrt())
                            * (1.07 - 1.07 * square / (aura * aura)).max(0.0)
                    },
                );
            }
        }
        for ((texel, lamp), ambient) in texels.iter_mut().zip(lamp).zip(ambient) {
            *texel = [lamp, ambient].map(|share: f32| (255.0 * share + 0.5) as u8);
        }
    }
}

/// Fills six squares of this side, one below the other: the faces at −x, +x, −y, +y, −z and +z.
pub(super) fn fill(room: &Room, side: usize, texels: &mut Vec<[u8; 2]>) {
    let rows = side / BANDS;
    texels.resize(6 * side * side, [0; 2]);
    texels.par_chunks_mut(rows * side).enumerate().with_max_len(1).for_each(|(band, texels)| {
        let first = band % BANDS * rows;
        Band::new(room, band / BANDS, first..first + rows, side).shade(&room.balls, texels);
    });
}
