//! Pictures as video wants them: Y′CbCr 4:2:0 with the BT.709 matrix, in the limited range.

use super::Picture;
use crate::base::color::Srgb;
use rayon::prelude::*;

/// Weights of red, green and blue, times 65,536.
const LUMA: [i32; 3] = [11_966, 40_254, 4_064];
const BLUENESS: [i32; 3] = [-6_596, -22_188, 28_784];
const REDNESS: [i32; 3] = [28_784, -26_145, -2_639];
const ROW_PAIRS_PER_TASK: usize = 64;

/// The three planes, one after the other.
#[derive(Default)]
pub(super) struct Yuv(pub(super) Vec<u8>);

fn weigh(weights: [i32; 3], [red, green, blue]: [i32; 3]) -> i32 {
    weights[0] * red + weights[1] * green + weights[2] * blue
}

impl Yuv {
    /// The picture's sides must be even.
    pub(super) fn convert(&mut self, picture: &Picture) {
        let (area, width) = (picture.pixels.len(), picture.size[0] as usize);
        self.0.resize(area * 3 / 2, 0);
        let (luma, chroma) = self.0.split_at_mut(area);
        let (blueness, redness) = chroma.split_at_mut(area / 4);
        let chroma = blueness.par_chunks_mut(width / 2).zip(redness.par_chunks_mut(width / 2));
        let pairs = luma.par_chunks_mut(2 * width).zip(chroma).zip(picture.pixels.par_chunks(2 * width));
        pairs.with_min_len(ROW_PAIRS_PER_TASK).for_each(|((luma, (blueness, redness)), pixels)| {
            convert_two_rows(pixels, luma, blueness, redness);
        });
    }
}

fn convert_two_rows(pixels: &[Srgb], luma: &mut [u8], blueness: &mut [u8], redness: &mut [u8]) {
    for (luma, pixel) in luma.iter_mut().zip(pixels) {
        *luma = ((weigh(LUMA, pixel.map(i32::from)) + (33 << 15)) >> 16) as u8;
    }
    let (upper, lower) = pixels.split_at(pixels.len() / 2);
    let blocks = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
    for ((blueness, redness), ([a, b], [c, d])) in blueness.iter_mut().zip(redness).zip(blocks) {
        let sum = std::array::from_fn(|i| [a, b, c, d].iter().map(|pixel| i32::from(pixel[i])).sum());
        *blueness = ((weigh(BLUENESS, sum) + (257 << 17)) >> 18) as u8;
        *redness = ((weigh(REDNESS, sum) + (257 << 17)) >> 18) as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn color_bars_have_the_levels_that_bt_709_gives() {
        let bars = [
            ([0, 0, 0], [16, 128, 128]),
            ([255, 255, 255], [235, 128, 128]),
            ([255, 0, 0], [63, 102, 240]),
            ([0, 255, 0], [173, 42, 26]),
            ([0, 0, 255], [32, 240, 118]),
        ];
        for (color, levels) in bars {
            let mut yuv = Yuv::default();
            yuv.convert(&Picture { size: [2, 2], pixels: vec![color; 4] });
            assert_eq!(yuv.0[3..], levels);
        }
    }
}
