//! The room of spheres: collisions a second on one thread as it grows, and a traced frame at 1280×720.

use super::{Figures, best_of, figure};
use crate::base::error::Result;
use crate::director::{Director, Request, Run, Source};
use crate::gpu::{self, Gpu};
use crate::models::{Measurement, Purpose};
use crate::video::Canvas;
use crate::view::camera::{Camera, Viewport};
use crate::view::frame::Frame;
use crate::view::look::Look;
use std::f64::consts::PI;
use std::time::Instant;

const CUBE: [(&str, &str); 3] = [("width", "4"), ("depth", "4"), ("height", "4")];
const PACKING: f64 = 0.25;
const ROUNDS: usize = 4;
const COLLISIONS: u64 = 600_000;

/// For each gravity, the most collisions a second and simulated seconds a second. The runs take turns.
fn paces<const N: usize>(set: &[(&str, &str)], gravities: [&str; N]) -> Result<[[f64; 2]; N]> {
    let start = |gravity: &&str| {
        let set = [&CUBE, set, &[("gravity", gravity)]].concat();
        Run::start(Source::open(Request::new("spheres", &set))?, Purpose::NUMBERS)
    };
    let (mut runs, mut best): (Vec<Run>, _) =
        (gravities.iter().map(start).collect::<Result<_>>()?, [[0.0; 2]; N]);
    let so_far = |run: &Run| match run.model().describe().readings[0].1 {
        Measurement::Count(collisions) => collisions,
        Measurement::Coordinate(_) => 0,
    };
    for _ in 0..ROUNDS {
        for (run, [rate, pace]) in runs.iter_mut().zip(&mut best) {
            let (start, first, time) = (Instant::now(), so_far(run), run.time());
            while so_far(run) < first + COLLISIONS {
                run.step()?;
            }
            let seconds = start.elapsed().as_secs_f64();
            *rate = f64::max(*rate, (so_far(run) - first) as f64 / seconds);
            *pace = f64::max(*pace, (run.time() - time) / seconds);
        }
    }
    Ok(best)
}

/// The seconds for a frame of each count. Each is of a new moment, so that nothing is kept from the last.
fn frames<const N: usize>(gpu: &Gpu, counts: [&str; N]) -> Result<[f64; N]> {
    let (mut canvas, mut frame, mut best) = (Canvas::new(gpu), Frame::default(), [f64::INFINITY; N]);
    let open = |count: &&str| Director::open(Request::new("spheres", &[("count", count)]));
    let mut directors: Vec<Director> = counts.iter().map(open).collect::<Result<_>>()?;
    for round in 0..16 {
        for (director, best) in directors.iter_mut().zip(&mut best) {
            director.seek(2.0 + 0.02 * f64::from(round), |_| true)?;
            let settings = director.run().asked();
            let (view, look) = (Camera::of(settings).view(Viewport::whole([1280, 720])), Look::of(settings));
            *best = best.min(best_of(1, || {
                director.fill(usize::MAX, &mut frame);
                canvas.prepare(gpu, &frame, &view, &look);
                canvas.compose(gpu, None);
                gpu.finish()
            })?);
        }
    }
    Ok(best)
}

pub(super) fn run(adapter: Option<&str>) -> Result<Figures> {
    let mut figures = Figures::new();
    for (name, count) in [("4k", 4000), ("108k", 108_000), ("1m", 1_000_000)] {
        let radius = (PACKING * 64.0 / f64::from(count) * 3.0 / (4.0 * PI)).cbrt().to_string();
        let set = [("count", &*count.to_string()), ("radius", &radius), ("fixed", "0")];
        let [[weightless, _], [heavy, _]] = paces(&set, ["0", "9.81"])?;
        figures.push(figure(format!("collisions_per_second_{name}"), weightless));
        figures.push(figure(format!("with_gravity_over_without_{name}"), heavy / weightless));
    }
    figures.push(figure(
        "times_real_time_5k",
        paces(&[("count", "5000"), ("radius", "0.043")], ["9.81"])?[0][1],
    ));

    let gpu = Gpu::headless(adapter)?;
    let [few, many] = frames(&gpu, ["400", "5000"])?;
    figures.push(("adapter".to_owned(), gpu::describe(&gpu.adapter).into()));
    figures.extend([
        figure("frame_ms_400", 1e3 * few),
        figure("frame_ms_5k", 1e3 * many),
        figure("frame_5k_over_400", many / few),
    ]);
    Ok(figures)
}
