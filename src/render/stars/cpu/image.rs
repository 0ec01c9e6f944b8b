//! An image of linear light, and the filters that halve and double it. They give what the shaders' bilinear samples do.

use super::lanes::LANES;
use glam::{Vec2, Vec4};
use prefetch_index::prefetch_index;
use rayon::prelude::*;

/// The number of rows that one task works on.
pub(super) const BAND_ROWS: usize = 16;

#[derive(Default)]
pub(super) struct Image {
    width: usize,
    height: usize,
    /// Row by row, each padded to whole vectors.
    texels: Vec<Vec4>,
}

/// The weights that double an image: of the neighbor that a new texel leans away from, of the texel that it lies in, and
/// of the neighbor that it leans toward.
#[derive(Clone, Copy)]
pub(super) struct Enlargement([f32; 3]);

impl Enlargement {
    pub(super) const BILINEAR: Self = Self([0.0, 0.75, 0.25]);

    /// `blurred` in screen.wgsl, for a distance from 0.25 to 0.75 texels.
    pub(super) const fn blurred(texels: f32) -> Self {
        Self([0.5 * texels - 0.125, 1.0 - texels, 0.5 * texels + 0.125])
    }
}

impl Image {
    /// Keeps the old texels, which the caller overwrites.
    pub(super) fn resize(&mut self, [width, height]: [usize; 2]) {
        (self.width, self.height) = (width, height);
        self.texels.resize(self.stride() * height, Vec4::ZERO);
    }

    pub(super) fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        self.width.next_multiple_of(LANES)
    }

    /// A row with its padding. The first and last rows repeat beyond the image.
    #[inline(always)]
    pub(super) fn row(&self, row: isize) -> &[Vec4] {
        &self.texels[row.clamp(0, self.height as isize - 1) as usize * self.stride()..][..self.stride()]
    }

    /// Each band of rows, with its number.
    pub(super) fn bands_mut(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [Vec4])> {
        let len = BAND_ROWS * self.stride();
        self.texels.par_chunks_mut(len).enumerate().with_max_len(1)
    }

    /// Interpolates between the texel at an index and the three to the right and below.
    #[inline(always)]
    pub(super) fn bilinear(&self, index: usize, part: Vec2) -> Vec4 {
        let (upper, lower) = (&self.texels[index..][..2], &self.texels[index + self.stride()..][..2]);
        upper[0].lerp(lower[0], part.y).lerp(upper[1].lerp(lower[1], part.y), part.x)
    }

    /// Asks for the texels that [`Self::bilinear`] will need.
    #[inline(always)]
    pub(super) fn prefetch(&self, index: usize) {
        prefetch_index(&self.texels, index);
        prefetch_index(&self.texels, index + self.stride());
    }

    /// Returns a row of the image at twice its size. `scratch` holds it.
    #[inline(always)]
    pub(super) fn enlarged_row<'a>(
        &self,
        row: usize,
        Enlargement([far, own, near]): Enlargement,
        scratch: &'a mut Vec<Vec4>,
    ) -> &'a [Vec4] {
        let (width, middle, lean) =
            (self.width, row as isize / 2, if row.is_multiple_of(2) { -1 } else { 1 });
        // The doubled row has room for a reader's last whole vector.
        scratch.resize(3 * width + 6 + 2 * LANES, Vec4::ZERO);
        let (blended, doubled) = scratch.split_at_mut(width + 6);
        let columns = numbers(&self.row(middle - lean)[..width]).iter().zip(numbers(self.row(middle)));
        let columns = columns.zip(numbers(self.row(middle + lean)));
        for (sum, ((a, b), c)) in
            bytemuck::cast_slice_mut::<_, f32>(&mut blended[1..]).iter_mut().zip(columns)
        {
            *sum = far * a + own * b + near * c;
        }
        (blended[0], blended[width + 1]) = (blended[1], blended[width]);
        // Four texels are doubled at a time, so that the compiler makes whole vectors of them.
        for (eight, six) in
            doubled.as_chunks_mut::<8>().0.iter_mut().zip(blended.array_windows::<6>().step_by(4))
        {
            let (six, mut leaning) = (numbers(six), [[0.0; LANES]; 2]);
            for lane in 0..LANES {
                let (left, middle, right) = (six[lane], own * six[lane + 4], six[lane + 8]);
                (leaning[0][lane], leaning[1][lane]) =
                    (near * left + middle + far * right, far * left + middle + near * right);
            }
            let [to_left, to_right]: [[Vec4; 4]; 2] = bytemuck::cast(leaning);
            for texel in 0..4 {
                (eight[2 * texel], eight[2 * texel + 1]) = (to_left[texel], to_right[texel]);
            }
        }
        doubled
    }

    /// Becomes `larger` at half its size, as `shrink` in bloom.wgsl makes it.
    pub(super) fn shrink_from(&mut self, larger: &Self) {
        let weigh = |[a, b, c, d]: [Vec4; 4]| 0.125 * (a + d) + 0.375 * (b + c);
        self.resize(larger.size().map(|side| side.div_ceil(2)));
        let (stride, width) = (self.stride(), larger.width);
        self.bands_mut().for_each(|(band, texels)| {
            let mut blended = vec![Vec4::ZERO; width + 3];
            for (row, texels) in (band * BAND_ROWS..).zip(texels.chunks_mut(stride)) {
                let rows = [-1, 0, 1, 2].map(|offset| &larger.row(2 * row as isize + offset)[..width]);
                for (column, sum) in blended[1..=width].iter_mut().enumerate() {
                    *sum = weigh(rows.map(|row| row[column]));
                }
                (blended[0], blended[width + 1], blended[width + 2]) =
                    (blended[1], blended[width], blended[width]);
                for (texel, &four) in texels.iter_mut().zip(blended.array_windows().step_by(2)) {
                    *texel = weigh(four);
                }
            }
        });
    }

    /// Mixes in this share of an image of half the size.
    pub(super) fn mix_in(&mut self, smaller: &Self, enlargement: Enlargement, share: f32) {
        let stride = self.stride();
        self.bands_mut().for_each_init(Vec::new, |scratch, (band, texels)| {
            fearless_simd::dispatch!(fearless_simd::Level::new(), _ => {
                for (row, texels) in (band * BAND_ROWS..).zip(texels.chunks_mut(stride)) {
                    let wider = numbers(smaller.enlarged_row(row, enlargement, scratch));
                    for (own, wider) in bytemuck::cast_slice_mut::<_, f32>(texels).iter_mut().zip(wider) {
                        *own += share * (wider - *own);
                    }
                }
            });
        });
    }
}

/// The compiler makes wider vectors of plain numbers than of texels.
#[inline(always)]
fn numbers(texels: &[Vec4]) -> &[f32] {
    bytemuck::cast_slice(texels)
}
