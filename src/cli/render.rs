//! `masscloud render`.

use super::report::Report;
use super::run::steps_to;
use super::{Console, SourceArguments, not_negative};
use crate::camera::{Camera, ORBIT};
use crate::director::{Assignment, Director};
use crate::error::{Error, Result};
use crate::files;
use crate::gpu::Gpu;
use crate::record::{self, Studio};
use clap::Args;
use std::ops::Range;
use std::path::PathBuf;

const MOST_FRAMES: u64 = 10_000_000;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// The picture, as .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    size: [u32; 2],
    /// The simulation time to start at
    #[arg(long, value_name = "T", default_value = "0", value_parser = not_negative, allow_negative_numbers = true)]
    at: f64,
    /// Write a series this many seconds long, x-00000.png onward
    #[arg(long, value_name = "S", value_parser = not_negative, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Frames per second
    #[arg(long, value_name = "N", default_value = "30", value_parser = clap::value_parser!(u32).range(1..=1000))]
    fps: u32,
    /// Write only frames A to B-1 of the series, named as in the whole
    #[arg(long, value_name = "A..B", requires = "seconds", value_parser = frames)]
    frames: Option<Range<u64>>,
}

fn size(text: &str) -> std::result::Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=65_536).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "write width and height, each from 16 to 65536, such as 1920x1080".to_owned())
}

fn frames(text: &str) -> std::result::Result<Range<u64>, String> {
    let range = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range
        .filter(|range| !range.is_empty())
        .ok_or_else(|| "write A..B with A below B, such as 0..300".to_owned())
}

pub(super) fn run(
    arguments: Arguments,
    earlier: Vec<Assignment>,
    adapter: Option<&str>,
    console: &Console,
) -> Result<()> {
    let Arguments { source, out, size, at, seconds, fps, frames } = arguments;
    if files::extension(&out) != "png" {
        return Err(Error::input(format!("cannot write {}: end its name in .png", out.display())));
    }
    files::check_writable(&out)?;
    let total = seconds.map_or(1, |seconds| (seconds * f64::from(fps)).round() as u64);
    if !(1..=MOST_FRAMES).contains(&total) {
        return Err(Error::input("--seconds times --fps must be from 1 to 10,000,000 frames"));
    }
    let wanted = frames.map_or(0..total, |frames| frames.start..frames.end.min(total));
    if wanted.is_empty() {
        return Err(Error::input(format!("the series has {total} frames; keep --frames within 0..{total}")));
    }

    let mut director = Director::open(source.request(earlier))?;
    console.introduce(director.run().source());
    steps_to(director.run(), at + seconds.unwrap_or(0.0) * director.run().speed())?;
    let gpu = Gpu::headless(adapter)?;
    let mut studio = Studio::new(&gpu, size)?;

    let progress = console.progress("stepping");
    director.seek(at, |run| {
        progress.show(run.time() / at);
        true
    })?;
    drop(progress);

    let progress = console.progress("rendering");
    let path = |number: u64| if seconds.is_some() { files::numbered(&out, number) } else { out.clone() };
    let mut orbited_deg = 0.0;
    for number in 0..wanted.end {
        if number > 0 {
            orbited_deg += director.run().asked().get(&ORBIT) / f64::from(fps);
            director.play(1.0 / f64::from(fps), |_| true)?;
        }
        if wanted.contains(&number) {
            let mut camera = Camera::of(director.run().asked());
            camera.azimuth_deg += orbited_deg;
            record::write_png(&path(number), &studio.shoot(&director, &camera)?)?;
            progress.show((number + 1 - wanted.start) as f64 / (wanted.end - wanted.start) as f64);
        }
    }
    drop(progress);
    Report::default()
        .with("out", path(wanted.start).to_string_lossy())
        .with("frames", wanted.end - wanted.start)
        .with("time", director.shown_time())
        .print(console)
}
