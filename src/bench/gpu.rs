//! Whole steps on the graphics adapter, of a Plummer sphere, a disk with gas and the galaxy, beside the CPU's.

use super::{Figures, best_of, figure};
use crate::base::error::{Error, Result};
use crate::director::{Director, Request, Run, Source};
use crate::gpu::compute::Accelerator;
use crate::gpu::traffic::Counts;
use crate::gpu::{self, Gpu};
use crate::models::nbody::Cloud;
use crate::models::{Model, Purpose};
use crate::video::Canvas;
use crate::view::camera::{Camera, Viewport};
use crate::view::frame::Frame;
use crate::view::look::Look;
use std::any::Any;
use std::time::Instant;

/// Both solvers are timed with this many bodies.
const BOTH: usize = 200_000;
/// A software driver leaves out the last of each.
const TREE_COUNTS: [(&str, usize); 4] =
    [("100k", 100_000), ("200k", BOTH), ("1m", 1_000_000), ("10m", 10_000_000)];
const CENTER_COUNTS: [(&str, usize); 2] = [("1m", 1_000_000), ("10m", 10_000_000)];
const SIZE: [u32; 2] = [1920, 1080];
/// A timing is of as many steps as take this many seconds.
const ROUND: f64 = 0.25;
/// No further round is begun after this many seconds.
const PATIENCE: f64 = 5.0;
const ERROR_SAMPLE: usize = 1000;

fn request(scene: &str, solver: &str, device: &str, count: usize) -> Request {
    Request::new(scene, &[("solver", solver), ("device", device), ("count", &count.to_string())])
}

fn check_device(model: &dyn Model, device: &str) -> Result<()> {
    let is_right = model.is_on_gpu() == (device == "gpu");
    is_right
        .then_some(())
        .ok_or_else(|| Error::failure("the adapter cannot be timed; choose another with --adapter"))
}

fn rounds() -> impl Iterator<Item = u32> {
    let start = Instant::now();
    (0..3).take_while(move |_| start.elapsed().as_secs_f64() < PATIENCE)
}

/// Also returns the seconds of a step, as the best of three rounds, or of fewer if they are slow.
fn timed(solver: &str, device: &str, count: usize) -> Result<(Box<dyn Model>, f64)> {
    timed_in(if solver == "center" { "galaxy" } else { "plummer" }, solver, device, count)
}

fn timed_in(scene: &str, solver: &str, device: &str, count: usize) -> Result<(Box<dyn Model>, f64)> {
    let mut model =
        Run::start(Source::open(request(scene, solver, device, count))?, Purpose::NUMBERS)?.into_model();
    let mut round = || {
        let (start, mut steps, dt) = (Instant::now(), 0.0, model.dt());
        while steps == 0.0 || start.elapsed().as_secs_f64() < ROUND {
            model.step(dt, 0.0).map_err(|stop| stop.explain(0.0, dt))?;
            steps += 1.0;
        }
        model.gravity().inspect(|gravity| gravity.wait());
        Ok(start.elapsed().as_secs_f64() / steps)
    };
    let seconds = rounds().try_fold(f64::INFINITY, |best, _| round().map(|seconds| best.min(seconds)))?;
    check_device(&*model, device).map(|()| (model, seconds))
}

pub(super) fn run(_adapter: Option<&str>) -> Result<Figures> {
    let gpu = Accelerator::shared().for_drawing(None)?;
    let mut figures: Figures = vec![("adapter".to_owned(), gpu::describe(&gpu.adapter).into())];
    let left_out = usize::from(gpu.is_software());
    let direct = timed("direct", "gpu", BOTH)?.1;
    figures.push(figure("gpu_direct_pairs_per_second", (BOTH as f64).powi(2) / direct));

    let mut times: Vec<f64> = Vec::new();
    for (name, count) in TREE_COUNTS[..TREE_COUNTS.len() - left_out].iter().copied() {
        let (mut model, seconds) = timed("tree", "gpu", count)?;
        times.push(seconds);
        figures.push(figure(format!("gpu_tree_steps_per_second_{name}"), seconds.recip()));
        if name == "1m" {
            figures.push(figure("gpu_tree_over_cpu_1m", timed("tree", "cpu", count)?.1 / seconds));
            figures.extend(stages(&mut *model));
        }
    }
    figures.push(figure("gpu_tree_over_direct_200k", direct / times[1]));
    figures.push(figure("gpu_tree_time_1m_over_100k", times[2] / times[0]));

    let (name, count) = TREE_COUNTS[if gpu.is_software() { 0 } else { 2 }];
    figures.push(figure(
        format!("gpu_gas_steps_per_second_{name}"),
        timed_in("disk", "tree", "gpu", count)?.1.recip(),
    ));

    for (name, count) in CENTER_COUNTS[..CENTER_COUNTS.len() - left_out].iter().copied() {
        let seconds = timed("center", "gpu", count)?.1;
        figures.extend([
            figure(format!("gpu_center_steps_per_second_{name}"), seconds.recip()),
            figure(format!("gpu_center_over_cpu_{name}"), timed("center", "cpu", count)?.1 / seconds),
        ]);
        figures.extend(frames(&gpu, name, count)?);
    }
    Ok(figures)
}

/// Takes a step, and returns the seconds of each of its stages.
fn time_stages(model: &mut dyn Model) -> Vec<(&'static str, f64)> {
    let dt = model.dt();
    let Some(cloud) = (model as &mut dyn Any).downcast_mut::<Cloud>() else { return Vec::new() };
    cloud.system.get_mut().on_gpu(|_, gpu| Ok(gpu.solver.stopwatch.since.replace(Instant::now())));
    let laps = cloud
        .step(dt, 0.0)
        .map(|()| cloud.system.get_mut().on_gpu(|_, gpu| Ok(std::mem::take(&mut gpu.solver.stopwatch).laps)));
    laps.ok().flatten().unwrap_or_default()
}

/// Times each stage of a step. Each is waited for, so they add up to a little more than a step.
fn stages(model: &mut dyn Model) -> Figures {
    let total = |laps: &[(&str, f64)]| laps.iter().map(|(_, seconds)| seconds).sum::<f64>();
    let laps =
        rounds().map(|_| time_stages(model)).min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default();
    let of =
        |stage: &str| laps.iter().filter(|(name, _)| *name == stage).map(|(_, seconds)| seconds).sum::<f64>();
    let errors = model.gravity().map(|gravity| gravity.force_errors(ERROR_SAMPLE)).unwrap_or_default();
    let each = ["keys", "sort", "cells", "error_bounds", "walk", "move"]
        .map(|stage| figure(format!("gpu_{stage}_ms_1m"), 1e3 * of(stage)));
    let whole = [
        figure("gpu_build_share_1m", 1.0 - (of("walk") + of("move")) / total(&laps)),
        figure("gpu_tree_median_error_1m", errors.median),
        figure("gpu_tree_p99_error_1m", errors.p99),
    ];
    each.into_iter().chain(whole).collect()
}

/// Times a frame of the galaxy at its usual speed: a sixtieth of a second's steps, and drawing all of its stars.
/// The last two parts are then timed alone.
fn frames(gpu: &Gpu, name: &str, count: usize) -> Result<Figures> {
    const FRAMES: u32 = 10;
    let mut director = Director::open(request("galaxy", "center", "gpu", count))?;
    let settings = director.run().asked();
    let (view, look) = (Camera::of(settings).view(Viewport::whole(SIZE)), Look::of(settings));
    let (mut canvas, mut frame) = (Canvas::new(gpu), Frame::default());
    let mut time = |steps: bool, fills: bool, draws: bool| {
        let mut one = |_| {
            if steps {
                director.play(1.0 / 60.0, |_| true)?;
            }
            if fills {
                director.fill_live(usize::MAX, &mut frame);
            }
            // As in the window, one frame is recorded while the last is drawn.
            let last = gpu.last_drawing();
            if draws {
                canvas.prepare(gpu, &frame, &view, &look);
                canvas.compose(gpu, None);
            }
            last.map_or(Ok(()), |last| gpu.wait_for(Some(last)))
        };
        let all = || (0..FRAMES).try_for_each(&mut one).and_then(|()| gpu.wait_for(None));
        best_of(3, all).map(|seconds| seconds / f64::from(FRAMES))
    };
    let mut figures = vec![
        figure(format!("gpu_center_fps_1080p_{name}"), time(true, true, true)?.recip()),
        figure(format!("gpu_dress_ms_{name}"), 1e3 * time(false, true, false)?),
        figure(format!("gpu_draw_ms_{name}"), 1e3 * time(false, false, true)?),
    ];
    gpu.traffic.take();
    time(true, true, true)?;
    let Counts { stalls, uploaded, read_back } = gpu.traffic.take();
    for (what, count) in [("stalls", stalls), ("bytes_up", uploaded), ("bytes_back", read_back)] {
        figures.push(figure(format!("gpu_{what}_a_frame_{name}"), count as f64 / f64::from(3 * FRAMES)));
    }
    check_device(director.run().model(), "gpu").map(|()| figures)
}
