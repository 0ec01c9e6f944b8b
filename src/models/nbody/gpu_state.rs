//! The state of a cloud whose bodies are in GPU memory.
//!
//! The CPU's columns are then the last good state, and the steps since are listed. If the GPU fails,
//! the CPU takes those steps again and goes on.

use super::Cloud;
use super::columns::Columns;
use super::gpu::{Card, InstanceCache};
use super::integrate::Stride;
use super::measure::Sums;
use crate::base::error::{Error, Result};
use crate::physics::NotFinite;
use crate::physics::gravity::gpu::Stopwatch;
use crate::view::frame::{Frame, Sampling};
use glam::{DVec3, Vec3};
use std::time::{Duration, Instant};

/// The last good state is renewed after this much stepping, or so many times as long as renewing takes.
const BETWEEN_FETCHES: (Duration, u32) = (Duration::from_secs(1), 50);

pub(super) struct GpuState {
    pub(super) gpu: Card,
    instance_cache: Option<InstanceCache>,
    /// The steps by which the GPU's bodies are ahead of the CPU's, and how long those steps took.
    strides: Vec<Stride>,
    stepping: Duration,
    /// How long the bodies last took to travel.
    crossing: Duration,
    in_mid_step: bool,
}

impl GpuState {
    pub(super) fn new(gpu: Card) -> Self {
        let (stepping, crossing) = Default::default();
        Self { gpu, instance_cache: None, strides: Vec::new(), stepping, crossing, in_mid_step: false }
    }

    fn is_level(&mut self, since: Instant) {
        (self.strides, self.stepping, self.crossing) = (Vec::new(), Duration::ZERO, since.elapsed());
    }
}

impl Cloud {
    /// Runs `job` on the GPU. Returns `None` if there is no GPU or it was lost; the CPU's state is then current.
    pub(super) fn on_gpu<T>(&mut self, job: impl FnOnce(&mut Self, &mut GpuState) -> Result<T>) -> Option<T> {
        let mut gpu_state = self.gpu_state.take()?;
        match job(self, &mut gpu_state) {
            Ok(outcome) => {
                self.gpu_state = Some(gpu_state);
                Some(outcome)
            }
            Err(cause) => {
                self.take_over(gpu_state, &cause);
                None
            }
        }
    }

    fn take_over(&mut self, mut gpu_state: Box<GpuState>, cause: &Error) {
        self.accelerator.report(cause);
        if gpu_state.strides.is_empty()
            || (!gpu_state.in_mid_step && self.download_from(&mut gpu_state).is_ok())
        {
            return;
        }
        self.center = self.columns.totals().center;
        // If that fails, so does the next step.
        let _ =
            self.solve().and_then(|()| gpu_state.strides.iter().try_for_each(|&stride| self.take(stride)));
    }

    /// Uploads the CPU's bodies, and downloads the forces on them.
    pub(super) fn solve_on_gpu(&mut self) -> Option<std::result::Result<(), NotFinite>> {
        self.on_gpu(|cloud, gpu_state| {
            let start = Instant::now();
            gpu_state.strides.clear();
            let is_sound = gpu_state.gpu.load(&cloud.columns, &cloud.field, cloud.hidden_masses())?;
            gpu_state.is_level(start);
            if !is_sound {
                return Ok(Err(NotFinite));
            }
            gpu_state.gpu.solve(&cloud.field)?;
            cloud.field.adopt(&gpu_state.gpu.forces()?);
            Ok(Ok(()))
        })
    }

    /// Gives the center of mass before the step.
    pub(super) fn take_on_gpu(&mut self, stride: Stride) -> Option<std::result::Result<DVec3, NotFinite>> {
        let (least, factor) = BETWEEN_FETCHES;
        let kicks = self.gpu_state.as_ref().and_then(|_| stride.kicks());
        if kicks.is_none()
            || self.gpu_state.as_ref().is_some_and(|own| own.stepping > least.max(factor * own.crossing))
        {
            self.download();
        }
        let (kicks, start) = (kicks?, Instant::now());
        self.on_gpu(|cloud, gpu_state| {
            cloud.set_field();
            gpu_state.in_mid_step = true;
            let center = gpu_state.gpu.step(&kicks, &cloud.field)?;
            gpu_state.in_mid_step = false;
            gpu_state.strides.push(stride);
            gpu_state.stepping += start.elapsed();
            Ok(center.map(Vec3::as_dvec3).ok_or(NotFinite))
        })
    }

    /// Downloads the bodies and forces. The GPU keeps its copy.
    pub(super) fn download(&mut self) {
        self.on_gpu(Self::download_from);
    }

    fn download_from(&mut self, gpu_state: &mut GpuState) -> Result<()> {
        if gpu_state.strides.is_empty() {
            return Ok(());
        }
        self.hear_from(gpu_state)?;
        let start = Instant::now();
        // All of it must have arrived before any of the last good state is replaced.
        let (readback, forces) = (gpu_state.gpu.unload(self.columns.len())?, gpu_state.gpu.forces()?);
        readback.unpack_into(&mut self.columns);
        self.field.adopt(&forces);
        gpu_state.is_level(start);
        Ok(())
    }

    /// Waits for the last step, and takes note of the center of mass.
    pub(super) fn hear_from(&mut self, gpu_state: &mut GpuState) -> Result<()> {
        if !gpu_state.strides.is_empty() {
            self.center = gpu_state.gpu.center()?.as_dvec3();
            self.set_field();
        }
        Ok(())
    }

    pub(super) fn time_stages(&mut self) -> Vec<(&'static str, f64)> {
        let swap = |cloud: &mut Self, since: Option<Instant>| {
            let stopwatch = cloud.gpu_state.as_mut().map(|gpu_state| &mut gpu_state.gpu.solver.stopwatch);
            stopwatch.map(|own| std::mem::replace(own, Stopwatch { since, laps: Vec::new() }).laps)
        };
        self.on_gpu(Self::hear_from);
        swap(self, Some(Instant::now()));
        let stepped = self.advance(self.dt());
        swap(self, None).filter(|_| stepped.is_ok()).unwrap_or_default()
    }

    pub(super) fn sums_on_gpu(&mut self) -> Option<Sums> {
        self.on_gpu(|cloud, gpu_state| {
            cloud.hear_from(gpu_state).and_then(|()| gpu_state.gpu.measure(&cloud.field))
        })
    }

    /// Only the first few thousand bodies come back, to aim the camera by.
    pub(super) fn fill_on_gpu(&mut self, sampling: &Sampling<'_>, frame: &mut Frame) -> Option<()> {
        if self.blueprint().is_none() || !self.accelerator.draws() {
            return None;
        }
        self.on_gpu(|cloud, gpu_state| {
            cloud.hear_from(gpu_state)?;
            let mut first = Columns::default();
            gpu_state.gpu.unload(cloud.slots_to_plan_by())?.unpack_into(&mut first);
            let plan = cloud.plan(&first, sampling, frame);
            frame.resident = Some(gpu_state.gpu.dress(
                &plan,
                &cloud.field,
                &mut gpu_state.instance_cache,
                frame.resident.take(),
            )?);
            (frame.stars, frame.tints, frame.dust) = Default::default();
            Ok(())
        })
    }
}
