//! How well the stages of a recording overlap: each alone on the same frames, and then all together.

use super::{Figures, figure};
use crate::base::error::{Error, Result};
use crate::director::{Director, Request};
use crate::gpu::{self, Gpu};
use crate::video::StopTests;
use crate::video::{
    Choice, EncodeSettings, Film, Format, FrameSource, OffscreenRenderer, Picture, Quality, ReadBack,
    Supersampling,
};
use crate::view::frame::Frame;
use std::time::Instant;

const SIZE: [u32; 2] = [1280, 720];
const FPS: u32 = 30;
const FRAMES: u64 = 300;

#[derive(Clone, Copy, Default)]
struct Cost {
    wall: f64,
    cpu: f64,
}

/// The CPU time of all threads, and of the child processes that have ended. It is known only on Unix.
fn cpu_seconds() -> f64 {
    #[cfg(unix)]
    {
        use nix::sys::resource::{UsageWho, getrusage};
        use nix::sys::time::TimeValLike;
        let usages = [UsageWho::RUSAGE_SELF, UsageWho::RUSAGE_CHILDREN].into_iter().flat_map(getrusage);
        usages.map(|usage| (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6).sum()
    }
    #[cfg(not(unix))]
    f64::NAN
}

impl Cost {
    fn add<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (start, cpu) = (Instant::now(), cpu_seconds());
        let result = work();
        self.wall += start.elapsed().as_secs_f64();
        self.cpu += cpu_seconds() - cpu;
        result
    }

    fn figures(self, name: &str) -> Figures {
        vec![
            figure(format!("{name}_wall_seconds"), self.wall),
            figure(format!("{name}_cpu_seconds"), self.cpu),
        ]
    }
}

fn galaxy() -> Result<FrameSource> {
    FrameSource::new(Director::open(Request::new("galaxy", &[]))?)
}

/// Simulation, drawing and read-back, each waited for before the next begins.
fn in_turn(gpu: &Gpu, offscreen: &mut OffscreenRenderer) -> Result<([Cost; 3], Vec<Picture>)> {
    let (mut driver, mut read_back) = (galaxy()?, ReadBack::new(SIZE));
    let (mut frame, mut picture, mut pictures) = (Frame::default(), Picture::default(), Vec::new());
    // Compiles the shaders.
    let staging = driver.capture(&mut frame);
    offscreen.draw(gpu, &frame, &staging);
    gpu.finish()?;

    let [mut simulation, mut drawing, mut reading] = [Cost::default(); 3];
    for number in 0..FRAMES {
        let seconds = number as f64 / f64::from(FPS);
        let staging =
            simulation.add(|| driver.advance(seconds, || false).map(|()| driver.capture(&mut frame)))?;
        drawing.add(|| {
            offscreen.draw(gpu, &frame, &staging);
            gpu.finish()
        })?;
        reading.add(|| {
            read_back.request(gpu, offscreen.texture());
            read_back.collect(gpu, &mut picture)
        })?;
        pictures.push(picture.clone());
    }
    Ok(([simulation, drawing, reading], pictures))
}

pub(super) fn run(adapter: Option<&str>) -> Result<Figures> {
    let gpu = Gpu::headless(adapter)?;
    let mut offscreen = OffscreenRenderer::new(&gpu, SIZE)?;
    let folder = tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
    let mut figures: Figures = vec![("adapter".to_owned(), gpu::describe(&gpu.adapter).into())];
    let (stages, pictures) = in_turn(&gpu, &mut offscreen)?;
    for (cost, name) in stages.into_iter().zip(["simulation", "drawing", "read_back"]) {
        figures.extend(cost.figures(name));
    }

    for (name, choice) in [("built_in", Choice::BuiltIn), ("ffmpeg", Choice::Ffmpeg)] {
        let path = folder.path().join("bench.mp4");
        let Ok(plan) = EncodeSettings::new(path, Format::Mp4(choice), SIZE, FPS, Quality::Standard) else {
            continue;
        };
        let [mut encoding, mut whole] = [Cost::default(); 2];
        let encoded = encoding.add(|| {
            let mut encoder = plan.start()?;
            pictures.iter().try_for_each(|picture| encoder.add(picture, ""))?;
            encoder.finish("")
        });
        encoded.map_err(|cause| Error::writing(&plan.path, &cause))?;
        let (film, mut driver) =
            (Film { plan, sampling: Supersampling::PLAIN, start: 0.0, frames: 0..FRAMES }, galaxy()?);
        whole.add(|| film.render(&gpu, &mut offscreen, &mut driver, StopTests::at_once(|| false), |_| ()))?;

        let all = || stages.iter().chain([&encoding]);
        let cores = std::thread::available_parallelism().map_or(1, usize::from) as f64;
        let bound =
            all().map(|cost| cost.wall).fold(all().map(|cost| cost.cpu).sum::<f64>() / cores, f64::max);
        figures.extend(encoding.figures(&format!("{name}_encoding")));
        figures.extend(whole.figures(&format!("{name}_whole")));
        figures.push(figure(format!("{name}_whole_over_bound"), whole.wall / bound));
    }
    Ok(figures)
}
