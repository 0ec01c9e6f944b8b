//! Whole frames of a million bodies, a thirtieth of a second apart: with all instruments open, and as a
//! comparison, beside plain ones.

use super::{Figures, best_of, figure};
use crate::analysis;
use crate::base::change::Command;
use crate::base::error::Result;
use crate::director::{Director, Request};
use crate::gpu::Gpu;
use crate::video::{OffscreenRenderer, Staging};
use crate::view::camera::Camera;
use crate::view::frame::Frame;

const SIZE: [u32; 2] = [1280, 720];
/// The first frames compile the shaders and size the buffers, and are not timed.
const UNTIMED: usize = 4;
/// Every fourth has a reading of the instruments, so they are summed and not picked from.
const FRAMES: usize = 32;

pub(super) fn run(adapter: Option<&str>) -> Result<Figures> {
    let (gpu, mut figures) = (Gpu::headless(adapter)?, Figures::new());
    for scene in ["galaxy", "disk"] {
        let open = |with_instruments: bool| {
            let keys =
                analysis::PARAMS.into_iter().chain([analysis::DRIFT.spec]).filter(|_| with_instruments);
            let set = keys.map(|spec| (spec.key, "true")).chain([("count", "1000000"), ("device", "cpu")]);
            Director::open(Request::new(scene, &set.collect::<Vec<_>>()))
        };
        let mut directors = [open(false)?, open(true)?, open(false)?];
        directors[2].execute(Command::Fork)?;
        let (mut seconds, mut frame) = ([0.0; 3], Frame::default());
        let mut studios = [
            OffscreenRenderer::new(&gpu, SIZE)?,
            OffscreenRenderer::new(&gpu, SIZE)?,
            OffscreenRenderer::new(&gpu, SIZE)?,
        ];
        for turn in 0..UNTIMED + FRAMES {
            for ((director, offscreen), sum) in directors.iter_mut().zip(&mut studios).zip(&mut seconds) {
                let taken = best_of(1, || {
                    director.play(1.0 / 30.0, |_| true)?;
                    director.fill(usize::MAX, &mut frame);
                    offscreen.draw(&gpu, &frame, &Staging::of(director, Camera::of(director.run().asked())));
                    gpu.finish()
                })?;
                if turn >= UNTIMED {
                    *sum += taken;
                }
            }
        }
        figures.extend([
            figure(format!("{scene}_frame_ms"), 1e3 * seconds[0] / FRAMES as f64),
            figure(format!("{scene}_instruments_over_plain"), seconds[1] / seconds[0]),
            figure(format!("{scene}_comparison_over_plain"), seconds[2] / seconds[0]),
        ]);
    }
    Ok(figures)
}
