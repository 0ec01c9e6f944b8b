//! Motion blur and supersampling: several pictures, or one larger, averaged in linear light.

use super::Picture;
use crate::base::color;
use rayon::prelude::*;
use std::sync::LazyLock;

/// The share of the time between two frames that the shutter is open, as in a film camera.
const OPEN_SHARE: f64 = 0.5;
/// Steps in the table from light back to levels, which is indexed by the root of the light.
const STEPS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Supersampling {
    /// Pictures per frame.
    pub(crate) moments: u32,
    /// Pixels drawn per pixel, each way.
    pub(crate) scale: u32,
}

impl Supersampling {
    pub(crate) const PLAIN: Self = Self { moments: 1, scale: 1 };

    pub(crate) fn drawn_size(self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| side * self.scale)
    }

    /// How long after its frame's time a picture is taken, in frames.
    pub(super) fn delay(self, moment: u32) -> f64 {
        OPEN_SHARE * f64::from(moment) / f64::from(self.moments)
    }
}

pub(super) struct Shutter {
    sampling: Supersampling,
    sums: Vec<[f32; 3]>,
    moments: u32,
    whole: Picture,
}

impl Shutter {
    pub(super) fn new(sampling: Supersampling) -> Self {
        Self { sampling, sums: Vec::new(), moments: 0, whole: Picture::default() }
    }

    /// Adds a picture to the motion blur, and returns the frame once it has all of its pictures.
    pub(super) fn expose<'a>(&'a mut self, picture: &'a Picture) -> Option<&'a Picture> {
        static LIGHT: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|level| color::linear(level as f64 / 255.0) as f32));
        if self.sampling == Supersampling::PLAIN {
            return Some(picture);
        }
        let (light, scale) = (&*LIGHT, self.sampling.scale as usize);
        self.whole.size = picture.size.map(|side| side / self.sampling.scale);
        let [width, height] = self.whole.size.map(|side| side as usize);
        self.sums.resize(width * height, [0.0; 3]);
        let bands = picture.pixels.par_chunks(width * scale * scale);
        self.sums.par_chunks_mut(width).zip(bands).for_each(|(sums, band)| {
            for row in band.chunks(width * scale) {
                for (sum, pixels) in sums.iter_mut().zip(row.chunks_exact(scale)) {
                    for pixel in pixels {
                        *sum =
                            std::array::from_fn(|channel| sum[channel] + light[usize::from(pixel[channel])]);
                    }
                }
            }
        });
        self.moments = (self.moments + 1) % self.sampling.moments;
        (self.moments == 0).then(|| self.develop())
    }

    fn develop(&mut self) -> &Picture {
        static LEVEL: LazyLock<Vec<f32>> = LazyLock::new(|| {
            (0..=STEPS)
                .map(|step| 255.0 * color::encoded((step as f64 / STEPS as f64).powi(2)) as f32)
                .collect()
        });
        let Supersampling { moments, scale } = self.sampling;
        let (levels, share, width) =
            (&*LEVEL, 1.0 / (moments * scale * scale) as f32, self.whole.size[0] as usize);
        self.whole.pixels.resize(self.sums.len(), [0; 3]);
        let rows = self.whole.pixels.par_chunks_mut(width).zip(self.sums.par_chunks_mut(width));
        rows.enumerate().for_each(|(y, (pixels, sums))| {
            for (x, (pixel, sum)) in (0u32..).zip(pixels.iter_mut().zip(sums)) {
                // Averaging has smoothed the tone pass's dither away, so this is the same noise again.
                let noise = x.wrapping_mul(0xc13f_a9a9).wrapping_add((y as u32).wrapping_mul(0x91e1_0da5));
                let rounding = 0.05 + 0.9 * noise as f32 / u32::MAX as f32;
                let level =
                    |sum: f32| levels[STEPS.min(((sum * share).sqrt() * STEPS as f32 + 0.5) as usize)];
                *pixel = std::mem::take(sum).map(|sum| (level(sum) + rounding) as u8);
            }
        });
        &self.whole
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_is_averaged_and_a_still_picture_is_left_alone() {
        let levels = Picture { size: [256, 1], pixels: (0..=255).map(|level| [level; 3]).collect() };
        let mut blur = Shutter::new(Supersampling { moments: 3, scale: 1 });
        for _ in 0..2 {
            assert!(blur.expose(&levels).is_none() && blur.expose(&levels).is_none());
            assert_eq!(blur.expose(&levels), Some(&levels));
        }
        // A quarter of white's light is level 136.96 in sRGB.
        let dot = Picture { size: [2, 2], pixels: vec![[255; 3], [0; 3], [0; 3], [0; 3]] };
        assert_eq!(
            Shutter::new(Supersampling { moments: 1, scale: 2 }).expose(&dot).unwrap().pixels,
            [[137; 3]]
        );
    }
}
