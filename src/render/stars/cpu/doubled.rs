//! Reading an image at twice its size, a row at a time and with its channels apart, as the tone curve needs them.

use super::image::Image;
use super::lanes::{self, LANES, Lanes, all};
use fearless_simd::prelude::*;

/// Two rows of the image, each doubled in width. Bilinear samples lie between them.
pub(super) struct Doubled {
    /// The numbers of the rows that are held. An even one is in the first slot, and an odd one in the second.
    held: [isize; 2],
    slots: [[Vec<f32>; 4]; 2],
    /// The share of the second slot in the present row.
    share: f32,
    /// One row of the image, with a vector to spare on each side.
    scratch: [Vec<f32>; 4],
}

impl Doubled {
    /// It suits any image of this one's size, and reads as zeros until it is given one.
    pub(super) fn new(image: &Image) -> Self {
        let channels = |len: usize| [(); 4].map(|()| vec![0.0; len + 2 * LANES]);
        Self {
            held: [isize::MIN; 2],
            slots: [(); 2].map(|()| channels(2 * image.stride())),
            share: 0.0,
            scratch: channels(image.stride()),
        }
    }

    /// Goes to a row of the doubled image, for its first channels.
    #[inline(always)]
    pub(super) fn go_to<S: Simd, const CHANNELS: usize>(&mut self, simd: S, image: &Image, row: usize) {
        let (own, lean) = (row as isize / 2, if row.is_multiple_of(2) { -1 } else { 1 });
        self.share = if own % 2 == 0 { 0.25 } else { 0.75 };
        for row in [own, own + lean] {
            let slot = row.rem_euclid(2) as usize;
            if std::mem::replace(&mut self.held[slot], row) == row {
                continue;
            }
            for (column, texels) in (LANES..).step_by(LANES).zip(image.row(row).as_chunks().0) {
                for (channel, numbers) in
                    self.scratch.iter_mut().zip(lanes::load_components(simd, texels)).take(CHANNELS)
                {
                    numbers.store_slice(&mut channel[column..][..LANES]);
                }
            }
            for (narrow, wide) in self.scratch.iter().zip(&mut self.slots[slot]).take(CHANNELS) {
                let windows = narrow[LANES - 1..].array_windows::<{ LANES + 2 }>().step_by(LANES);
                for (window, wide) in windows.zip(wide.as_chunks_mut::<{ 2 * LANES }>().0) {
                    let middle = Lanes::from_slice(simd, &window[1..=LANES]) * 0.75;
                    let to_left = Lanes::from_slice(simd, &window[..LANES]).mul_add(0.25, middle);
                    let (first, second) =
                        to_left.interleave(Lanes::from_slice(simd, &window[2..]).mul_add(0.25, middle));
                    first.store_slice(&mut wide[..LANES]);
                    second.store_slice(&mut wide[LANES..]);
                }
            }
        }
    }

    /// Sixteen texels of the present row. They must not include its first or last one.
    #[inline(always)]
    pub(super) fn at<S: Simd, const CHANNELS: usize>(&self, simd: S, column: usize) -> [Lanes<S>; CHANNELS] {
        let mut channels = [all(simd, 0.0); CHANNELS];
        for ((own, even), odd) in channels.iter_mut().zip(&self.slots[0]).zip(&self.slots[1]) {
            let (even, odd) = (
                Lanes::from_slice(simd, &even[column..][..LANES]),
                Lanes::from_slice(simd, &odd[column..][..LANES]),
            );
            *own = lanes::mix(even, odd, all(simd, self.share));
        }
        channels
    }
}
