//! The widths of the glows of a file's bodies while those are on a GPU.
//!
//! They come from each body's neighbors, which only the CPU finds. It measures them now and then, and the kernel moves
//! from the last widths to the new ones over the frames between.

use super::entry::Entry;
use super::smoothing_length;
use glam::Vec3;

const FRAMES_PER_MEASUREMENT: u32 = 30;

#[derive(Default)]
pub(super) struct GpuWidths {
    /// Each glow's width at the last measurement but one, and at the last.
    pairs: Vec<[f32; 2]>,
    frames: u32,
}

impl GpuWidths {
    pub(super) fn len(&self) -> usize {
        self.pairs.len()
    }

    /// Takes the positions of the first stars, and returns the new pairs of widths.
    pub(super) fn measure(&mut self, positions: &[Vec3], entries: &[Entry]) -> &[[f32; 2]] {
        let widths = smoothing_length::glow_widths(positions, entries).into_iter().enumerate();
        let pair = |(rank, new): (usize, f32)| [self.pairs.get(rank).map_or(new, |&[_, old]| old), new];
        (self.pairs, self.frames) = (widths.map(pair).collect(), 0);
        &self.pairs
    }

    /// Counts a frame, and returns the share of the way to the last measurement. At 1 another is due.
    pub(super) fn advance(&mut self) -> f32 {
        self.frames = (self.frames + 1).min(FRAMES_PER_MEASUREMENT);
        self.frames as f32 / FRAMES_PER_MEASUREMENT as f32
    }
}
