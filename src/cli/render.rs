//! `masscloud render`.

use super::report::Report;
use super::{Console, SourceArguments, not_negative};
use crate::base::error::{Error, Result};
use crate::base::{files, interrupt, text};
use crate::director::{Assignment, Director, Run, Source, SourceOptions};
use crate::gpu::compute::Accelerator;
use crate::models::Purpose;
use crate::video::{
    self, Choice, EncodeSettings, Film, Format, FrameSource, OffscreenRenderer, Quality, StopTests,
    Supersampling,
};
use clap::{Args, value_parser};
use std::ops::Range;
use std::path::PathBuf;

/// How often the work is started again after an adapter has failed.
const MOST_RESTARTS: usize = 3;
/// The defaults for what neither the command line nor the source gives.
const USUAL_SIZE: [u32; 2] = [1920, 1080];
const USUAL_FPS: u32 = 30;
const USUAL_SECONDS: f64 = 20.0;
const USUAL_GIF_SECONDS: f64 = 5.0;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// The file, as .mp4, .gif or .png
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    out: PathBuf,
    /// Width and height in pixels [default: a take's own, or 1920x1080; a GIF fits in 640x640]
    #[arg(long, value_name = "WxH", value_parser = text::picture_size)]
    size: Option<[u32; 2]>,
    /// The simulation time to start at; in a take, the video second
    #[arg(long, value_name = "T", value_parser = not_negative, allow_negative_numbers = true)]
    at: Option<f64>,
    /// The length; a PNG becomes a series, x-00000.png onward [default: all of a take, or 20; 5 for a GIF]
    #[arg(long, value_name = "S", value_parser = not_negative, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Frames per second [default: a take's own, or 30; 25 for a GIF]
    #[arg(long, value_name = "N", value_parser = text::frame_rate)]
    fps: Option<u32>,
    /// Write only frames A to B-1 of a PNG series, named as in the whole
    #[arg(long, value_name = "A..B", value_parser = frames)]
    frames: Option<Range<u64>>,
    /// Average this many subframes into each frame
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..=64))]
    motion_blur: u32,
    /// Draw this many times larger, and scale down
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(1..=4))]
    supersample: u32,
    /// The quality of an MP4 or a GIF
    #[arg(long, default_value = "standard")]
    quality: Quality,
    /// The encoder of an MP4
    #[arg(long, default_value = "auto")]
    encoder: Choice,
}

fn frames(text: &str) -> std::result::Result<Range<u64>, String> {
    let range = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range
        .filter(|range| !range.is_empty())
        .ok_or_else(|| "write A..B with A below B, such as 0..300".to_owned())
}

impl Arguments {
    fn format(&self) -> Result<Format> {
        let cure = match files::extension(&self.out).as_str() {
            "png" => return Ok(Format::Png),
            "mp4" | "gif" if self.frames.is_some() => {
                "--frames writes parts of a PNG series, so end its name in .png"
            }
            "mp4" => return Ok(Format::Mp4(self.encoder)),
            "gif" => return Ok(Format::Gif),
            _ => "end its name in .png, .mp4 or .gif",
        };
        Err(Error::input(format!("cannot write {}: {cure}", self.out.display())))
    }

    /// A series `lasts` so many seconds.
    fn film(&self, source: &Source, lasts: Option<f64>, console: &Console) -> Result<Film> {
        let (mut format, own) = (self.format()?, source.video());
        let size = own.size.unwrap_or(USUAL_SIZE);
        let (size, fps, usual_seconds) = match format {
            Format::Gif => (video::gif_size(size), video::GIF_FPS, USUAL_GIF_SECONDS),
            _ => (size, own.fps.unwrap_or(USUAL_FPS), USUAL_SECONDS),
        };
        let (size, fps) = (self.size.unwrap_or(size), self.fps.unwrap_or(fps));

        let start = self.at.filter(|_| source.is_timed()).unwrap_or(0.0);
        let is_still =
            format == Format::Png && self.frames.is_none() && (self.at.is_some() || !source.is_timed());
        let scripted = Some(source.seconds()).filter(|&seconds| seconds > 0.0 && !is_still);
        if self.seconds.is_none() && scripted.is_some_and(|seconds| start >= seconds) {
            let end = text::brief(source.seconds(), 6);
            return Err(Error::input(format!(
                "the take ends at {end} seconds; start earlier, or give --seconds"
            )));
        }
        let rest = scripted.map(|seconds| (seconds - start).max(1.0 / f64::from(fps)));
        let usual_seconds = lasts.map_or(usual_seconds, |seconds| seconds + 1.0 / f64::from(fps));
        let seconds = self.seconds.or(rest).or((format != Format::Png).then_some(usual_seconds));
        if seconds.is_none() && self.frames.is_some() {
            return Err(Error::input("--frames needs a series; give its whole length with --seconds"));
        }
        let total = seconds.map_or(Ok(1), |seconds| Film::frame_count(seconds, fps))?;
        let frames = self.frames.as_ref().map_or(0..total, |frames| frames.start..frames.end.min(total));
        if frames.is_empty() {
            return Err(Error::input(format!(
                "the series has {total} frames; keep --frames within 0..{total}"
            )));
        }
        if format == Format::Png && seconds.is_some() {
            format = Format::Series { first: frames.start };
            if self.seconds.is_none() && self.frames.is_none() {
                console
                    .note(&format!("the take is a series of {total} pictures; with --at, it draws only one"));
            }
        }

        let plan = EncodeSettings::new(self.out.clone(), format, size, fps, self.quality)?;
        if plan.size != size {
            console.note(&format!(
                "an MP4's sides must be even, so it will be {}x{}",
                plan.size[0], plan.size[1]
            ));
        }
        Ok(Film {
            plan,
            sampling: Supersampling { moments: self.motion_blur, scale: self.supersample },
            start,
            frames,
        })
    }
}

/// The seconds that a series takes from a time on.
fn rest_of_series(run: &Run, time: Option<f64>) -> Result<Option<f64>> {
    let Some(recording) = run.model().timeline().filter(|_| run.source().series().is_some()) else {
        return Ok(None);
    };
    let (from, end) = (time.unwrap_or(run.time()), *recording.span().end());
    if from > end {
        let end = text::exact(end);
        return Err(Error::input(format!(
            "the last snapshot is at t = {end}; give --at that time or an earlier one"
        )));
    }
    Ok(Some((end - from) / run.speed()))
}

pub(super) fn run(arguments: Arguments, earlier: Vec<Assignment>, console: &Console) -> Result<()> {
    let accelerator = Accelerator::shared();
    loop {
        let failures = accelerator.failures();
        match render(&arguments, earlier.clone(), console) {
            Err(_) if (failures + 1..=MOST_RESTARTS).contains(&accelerator.failures()) => {
                console.warn("the graphics adapter has failed; starting again on another one, or with the physics on the CPU");
            }
            outcome => return outcome,
        }
    }
}

fn render(arguments: &Arguments, earlier: Vec<Assignment>, console: &Console) -> Result<()> {
    arguments.format()?;
    files::check_writable(&arguments.out)?;
    let source = super::open_with(arguments.source.request(earlier), SourceOptions::default(), console)?;
    let frames = files::numbered_files(&arguments.out);
    let frames = frames.iter().filter(|_| arguments.seconds.is_some() || source.is_timed());
    source.check_outputs(frames.map(|(_, path)| path.as_path()).chain([arguments.out.as_path()]))?;
    console.introduce(&source);
    let time = arguments.at.filter(|_| !source.is_timed());
    let mut driver = FrameSource::new(Director::new(source, Purpose::VIDEO)?)?;
    let run = driver.director.run();
    let lasts = rest_of_series(run, time)?;
    let film = arguments.film(run.source(), lasts, console)?;
    if let Some((lasts, seconds)) =
        lasts.zip(arguments.seconds).filter(|(lasts, seconds)| *seconds < 0.95 * lasts)
    {
        let speed = text::brief(run.speed() * lasts / seconds, 3);
        console.note(&format!(
            "this is only a part of the series; to fit in all of it, add --set speed={speed}"
        ));
    }
    let seconds = film.frames.end as f64 / f64::from(film.plan.fps);
    time.map(|time| super::run::check_ahead(run, "--at", time)).transpose()?;
    run.steps_to(time.unwrap_or(0.0) + (film.start + seconds) * run.speed())?;

    let gpu = Accelerator::shared().for_drawing(None)?;
    let mut offscreen = OffscreenRenderer::new(&gpu, film.sampling.drawn_size(film.plan.size))
        .map_err(|error| if film.sampling.scale > 1 { error.within("with --supersample") } else { error })?;
    if let Some(time) = time {
        let progress = console.progress("stepping");
        driver.director.seek(time, |run| progress.show(run.time() / time))?;
    }
    super::run::follow(&mut driver.player, &mut driver.director, film.start, console, |_| Ok(()))?;

    interrupt::defer(true);
    let (progress, wanted) = (console.progress("rendering"), film.frames.end - film.frames.start);
    let written =
        film.render(&gpu, &mut offscreen, &mut driver, StopTests::at_once(interrupt::raised), |done| {
            _ = progress.show(done as f64 / wanted as f64)
        })?;
    drop(progress);
    let out = match film.plan.format {
        Format::Series { first } => files::numbered(&film.plan.path, first),
        _ => film.plan.path.clone(),
    };
    match written {
        0 => Err(Error::failure("interrupted before the first frame; nothing was written")),
        _ if written < wanted => Err(Error::failure(format!(
            "interrupted; {} is finished with the first {written} of {wanted} frames",
            film.plan.path.display()
        ))),
        _ => Report::default()
            .with("out", out.to_string_lossy())
            .with("frames", written)
            .with("time", driver.director.shown_time())
            .with("size", film.plan.size)
            .with("fps", film.plan.fps)
            .with("encoder", film.plan.encoder_name())
            .print(console),
    }
}
