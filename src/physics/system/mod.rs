//! Particles that move under their forces, on the CPU or on a GPU.
//!
//! While a GPU runs the steps, the particles here are a checkpoint, until [`System::download`] renews them. If the
//! GPU is lost, the CPU replays the steps since that checkpoint and goes on.

mod cpu_step;
mod gpu_state;
pub(crate) mod measure;

use crate::base::cancellation;
use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::state::State;
use crate::gpu::compute::Accelerator;
use crate::physics::backend::{CpuBackend, GpuBackend};
use crate::physics::block_steps::{Criterion, Substep};
use crate::physics::centers::Centers;
use crate::physics::forces::{Conditions, GpuKernel, Solver};
use crate::physics::integrators::{Integrator, Pass, Step};
use crate::physics::particles::{Particle, Particles, Totals};
use crate::physics::retrace::StepStarts;
use crate::physics::sph::Gas;
use crate::physics::{NotFinite, Scale, StepError, gravity};
use glam::{DVec3, Vec4};
use gpu_state::{Checkpoint, GpuState, StepRecord};
use rayon::prelude::*;
use std::sync::Arc;
use std::time::Instant;

/// Under center pull the origin moves to the center of mass when that is this many internal lengths away.
pub(crate) const ORIGIN_SLACK: f64 = 0.25;

/// To change the particles or the softening, call [`Self::download`] before and [`Self::update_forces`] after, with
/// [`Self::restart_gas`] before that.
pub(crate) struct System {
    pub(crate) bodies: Particles,
    /// Particles that move with the bodies and act on none of them, to be brought back when the count goes up.
    pub(crate) reserve: Particles,
    /// Empty unless the solver has centers.
    pub(crate) centers: Centers,
    pub(crate) gas: Gas,
    pub(crate) scale: Scale,
    /// G and the softening are in world units.
    pub(crate) g: f64,
    pub(crate) softening: f64,
    /// The bodies' total mass and center of mass, in internal units.
    pub(crate) mass: f64,
    pub(crate) center: DVec3,
    pub(crate) integrator: &'static Integrator,
    solver: &'static Solver,
    /// Whether the last step had several levels of block time steps.
    had_levels: bool,
    /// Separate backends for the bodies and for the reserve, so that keeping a reserve changes no body's bits.
    cpu: [CpuBackend; 2],
    /// The last step's passes, kept so that a step allocates nothing.
    plan: Step,
    pub(crate) starts: StepStarts,
    gpu: Option<Box<GpuState>>,
    accelerator: Arc<Accelerator>,
}

impl System {
    /// The prefixes of the particles' columns in a saved run.
    pub(crate) const BODIES: &str = "bodies";
    const RESERVE: &str = "reserve";
    /// A system with no particles yet, on the CPU.
    pub(crate) fn new(scale: Scale, g: f64, softening: f64, settings: &Settings) -> Self {
        let mut gas = Gas::default();
        gas.configure(settings);
        Self {
            gas,
            bodies: Particles::default(),
            reserve: Particles::default(),
            centers: Centers::default(),
            scale,
            g,
            softening,
            mass: 0.0,
            center: DVec3::ZERO,
            integrator: Integrator::of(settings),
            solver: Solver::of(settings),
            had_levels: false,
            cpu: [(); 2].map(|()| CpuBackend::new(settings)),
            plan: Step::default(),
            starts: StepStarts::default(),
            gpu: None,
            accelerator: Accelerator::shared(),
        }
    }

    pub(crate) fn solver(&self) -> &'static Solver {
        self.solver
    }

    /// Takes the forces and the integrator that the settings ask for. The forces must then be updated.
    pub(crate) fn configure(&mut self, settings: &Settings) {
        (self.solver, self.integrator) = (Solver::of(settings), Integrator::of(settings));
        self.cpu = [(); 2].map(|()| CpuBackend::new(settings));
        self.gas.configure(settings);
        self.gpu.take_if(|_| self.cpu[0].gpu_kernel().is_none());
    }

    /// Adds a force on the bodies that is not in the registry.
    #[cfg(test)]
    pub(super) fn add_force(&mut self, force: Box<dyn crate::physics::forces::Force>) {
        self.cpu[0].forces.push(force);
    }

    pub(crate) fn conditions(&self) -> Conditions {
        let Self { scale, mass, center, .. } = *self;
        Conditions {
            g: scale.internal_g(self.g),
            softening: self.softening / scale.length,
            mass,
            center,
            scale,
        }
    }

    /// Sums the bodies' mass and center of mass anew.
    pub(crate) fn update_totals(&mut self) -> Totals {
        let totals = self.bodies.totals();
        (self.mass, self.center) = (totals.mass, totals.center);
        totals
    }

    pub(crate) fn clear_tracers(&mut self) {
        self.bodies.clear_tracers();
        self.reserve.clear_tracers();
    }

    /// Removes all particles, and frees their memory on both devices.
    pub(crate) fn clear(&mut self) {
        (self.bodies, self.reserve, self.centers, self.center, self.gpu) = Default::default();
        self.restart_gas();
        self.cpu.iter_mut().for_each(CpuBackend::free_scratch);
        let _ = self.update_forces();
    }

    /// Writes all but what the settings give. The particles must be current.
    pub(crate) fn save(&self, state: &mut State) {
        let Scale { origin, drift, length, speed, mass } = self.scale;
        self.bodies.save(state, Self::BODIES);
        self.reserve.save(state, Self::RESERVE);
        self.centers.save(state);
        self.gas.save(state);
        state.put("origin", &origin.to_array());
        state.put("drift", &drift.to_array());
        state.put("length_speed_mass", &[length, speed, mass]);
        state.put("mass_sum", &[self.mass]);
        state.put("center", &self.center.to_array());
        state.put("had_levels", &[u8::from(self.had_levels)]);
        state.put("softening", &[self.softening]);
        self.starts.save(state, self.is_on_gpu());
    }

    /// Restores a saved system. Call `update_forces` afterward.
    pub(crate) fn restore(&mut self, state: &State) -> Result<()> {
        self.bodies.restore(state, Self::BODIES)?;
        self.reserve.restore(state, Self::RESERVE)?;
        self.centers = Centers::restore(state, self.bodies.len())?;
        self.gas.restore(state, &self.bodies)?;
        self.had_levels = state.one::<u8>("had_levels")? != 0;
        let (vector, [length, speed, mass]) =
            (|name: &str| state.array(name).map(DVec3::from_array), state.array("length_speed_mass")?);
        self.scale = Scale { origin: vector("origin")?, drift: vector("drift")?, length, speed, mass };
        (self.mass, self.center, self.softening) =
            (state.one("mass_sum")?, vector("center")?, state.one("softening")?);
        Ok(())
    }

    /// Finds the gas among the bodies, and computes its densities and forces from their present state.
    pub(crate) fn restart_gas(&mut self) {
        let conditions = self.conditions();
        self.gas.gather(&self.bodies, &mut self.reserve, &self.scale);
        self.cpu[0].gas.start(&mut self.gas, &mut self.bodies, &conditions);
    }

    fn checkpoint(&self) -> Checkpoint {
        let attributes = self.gas.is_active().then(|| self.bodies.attributes.clone());
        Checkpoint {
            centers: self.centers.clone(),
            gas: self.gas.clone(),
            attributes,
            had_levels: self.had_levels,
        }
    }

    /// Brings the forces up to date with the particles, which a GPU receives too. If this fails, so does the next
    /// step.
    pub(crate) fn update_forces(&mut self) -> Result<(), NotFinite> {
        self.starts.dt = 0.0;
        let conditions = self.conditions();
        self.announce_centers();
        let on_gpu = self.with_gpu(|system, gpu| {
            let (start, kernel) =
                (Instant::now(), system.cpu[0].gpu_kernel().expect("the forces run on a GPU"));
            gpu.steps.clear();
            gpu.backend.centers = system.centers.sources(&conditions).collect();
            let is_finite = gpu.backend.upload([&system.bodies, &system.reserve], kernel, &conditions)?;
            gpu.renew(system.checkpoint(), start.elapsed());
            if is_finite {
                gpu.backend.update_forces(&conditions)?;
                system.adopt(gpu.backend.download_forces()?);
            }
            Ok(is_finite)
        });
        if on_gpu == Some(true) {
            return Ok(());
        }
        let [on_bodies, on_reserve] = self.cpu.each_mut().map(|cpu| cpu.forces.iter_mut());
        let results = on_bodies.map(|force| force.update(&self.bodies, None, &conditions));

        let results = results
            .chain(on_reserve.map(|force| force.update(&self.reserve, Some(&self.bodies), &conditions)));
        // A failure does not stop the other updates, so that every force has a result for every particle.
        results.fold(on_gpu.map_or(Ok(()), |_| Err(NotFinite)), Result::and)
    }

    /// Tells the forces on the CPU where the centers are.
    fn announce_centers(&mut self) {
        if self.solver.has_centers {
            let centers = Vec::from_iter(self.centers.sources(&self.conditions()));
            self.cpu.iter_mut().for_each(|cpu| cpu.forces[0].set_centers(&centers));
        }
    }

    fn adopt(&mut self, results: [Vec<Vec4>; 2]) {
        self.cpu.iter_mut().zip(results).for_each(|(cpu, results)| cpu.forces[0].adopt(&results));
    }

    /// Takes a step that ends at the world's time `end`. With a `criterion`, which needs Newtonian gravity and leapfrog,
    /// the bodies take block time steps.
    pub(crate) fn step(
        &mut self,
        world_dt: f64,
        end: f64,
        criterion: Option<Criterion>,
    ) -> Result<(), StepError> {
        let (g, dt) = (self.scale.internal_g(self.g), world_dt / self.scale.time());
        // Gas takes block time steps of its own, even where gravity does not.
        let criterion =
            criterion.or((self.gas.is_active() && self.integrator.takes_blocks()).then_some(Criterion::NONE));
        let step = StepRecord { integrator: self.integrator, g, dt, time: end - world_dt / 2.0, criterion };
        self.scale.origin += self.scale.drift * world_dt;
        let is_retraced = self.starts.are_kept && self.solver.is_newtonian;
        self.starts.positions.clear();
        let center = self.step_on_gpu(step, is_retraced).unwrap_or_else(|| {
            let starts = (0..if is_retraced { self.bodies.len() } else { 0 }).into_par_iter();
            starts.map(|index| self.bodies.get(index).position).collect_into_vec(&mut self.starts.positions);
            cpu_step::run(self, step).map(|()| self.center)
        })?;
        self.starts.dt = if is_retraced { dt as f32 } else { 0.0 };
        // The other laws keep the center of mass on its course, and far bodies may put it outside the cloud.
        if !self.solver.is_newtonian && !self.solver.has_centers && center.length() > ORIGIN_SLACK {
            self.recenter()?;
        }
        (self.center.is_finite() && self.scale.origin.is_finite())
            .then_some(())
            .ok_or_else(|| NotFinite.into())
    }

    /// Returns the center of mass before the step, or `None` if the CPU must take the step.
    fn step_on_gpu(&mut self, step: StepRecord, is_retraced: bool) -> Option<Result<DVec3, StepError>> {
        let is_checkpoint_due = self.gpu.as_ref()?.is_checkpoint_due();
        step.integrator.plan(&mut self.plan, step.dt);
        let needs_cpu = self.plan.passes().iter().any(|pass| matches!(pass, Pass::Custom(_)))
            || (self.gas.is_active() && step.criterion.is_none());
        if needs_cpu || is_checkpoint_due {
            self.download();
        }
        (!needs_cpu).then_some(())?;
        self.with_gpu(|system, gpu| {
            let start = Instant::now();
            gpu.backend.keep_starts(if is_retraced { step.dt as f32 } else { 0.0 })?;
            gpu.is_in_mid_step = true;
            let (passes, conditions, mut centers) =
                (system.plan.passes(), system.conditions(), system.centers.clone());
            let center = match step.criterion {
                Some(criterion) => {
                    let mut substep = Substep::first(criterion, step.dt, system.had_levels);
                    let center =
                        gpu.backend.block_step(&mut substep, &mut system.gas, passes, &conditions)?;
                    system.had_levels = substep.has_levels;
                    center
                }
                None => gpu.backend.step(passes, &mut centers, &conditions)?,
            };
            (gpu.is_in_mid_step, system.centers) = (false, centers);
            gpu.steps.push(step);
            gpu.stepping_time += start.elapsed();
            let ended = system.gas.end_step(&mut system.bodies, &conditions, [step.dt, step.time]);
            Ok(center.and_then(|center| Ok(ended.map(|()| center.as_dvec3())?)))
        })
    }

    /// Moves the origin onto the center of mass, so that a wandering cloud keeps its digits.
    fn recenter(&mut self) -> Result<(), NotFinite> {
        self.download();
        let totals = self.bodies.totals();
        let (shift, boost) = (totals.center.as_vec3(), totals.velocity.as_vec3());
        for particles in [&mut self.bodies, &mut self.reserve] {
            particles.update_all(|_, own| Particle {
                position: own.position - shift,
                velocity: own.velocity - boost,
                ..own
            });
        }
        self.scale.origin = self.scale.world_position(shift.as_dvec3());
        self.scale.drift = self.scale.world_velocity(boost.as_dvec3());
        self.update_totals();
        self.update_forces()
    }

    pub(crate) fn is_on_gpu(&self) -> bool {
        self.gpu.is_some()
    }

    /// Moves to a GPU or to the CPU as `wants_gpu` says, or if it is `None` to the faster one for `count` bodies.
    /// The particles must be current. Returns whether the device has changed, in which case the forces must be updated.
    pub(crate) fn choose_device(&mut self, wants_gpu: Option<bool>, count: usize) -> bool {
        let (had_gpu, kernel) = (self.is_on_gpu(), self.cpu[0].gpu_kernel());
        let is_faster = || match (kernel, &self.solver.gpu_trial) {
            (Some(GpuKernel::Pairwise(method)), Some(trial)) if count >= *trial.start() => {
                let bodies = 1 << count.min(*trial.end()).ilog2();
                self.accelerator.wins((self.solver.name, bodies), |device| {
                    gravity::gpu::is_faster_than_cpu(device, method, bodies)
                })
            }
            _ => false,
        };
        if kernel.is_none() || !wants_gpu.unwrap_or_else(is_faster) {
            self.gpu = None;
        } else if !had_gpu {
            let backend = self.accelerator.device().and_then(GpuBackend::new);
            self.gpu = backend
                .inspect_err(|cause| self.accelerator.report(cause))
                .ok()
                .map(|backend| Box::new(GpuState::new(backend)));
        }
        had_gpu != self.is_on_gpu()
    }

    /// Runs `job` on the GPU. Returns `None` if there is no GPU or it was lost; the particles are then current.
    fn with_gpu<T>(&mut self, job: impl FnOnce(&mut Self, &mut GpuState) -> Result<T>) -> Option<T> {
        let mut gpu = self.gpu.take()?;
        match job(self, &mut gpu) {
            Ok(outcome) => {
                self.gpu = Some(gpu);
                Some(outcome)
            }
            Err(cause) => {
                self.recover(&mut gpu, &cause);
                None
            }
        }
    }

    /// Brings the particles up to date after the GPU has failed: by a download if that still works, or by replay.
    fn recover(&mut self, gpu: &mut GpuState, cause: &Error) {
        self.accelerator.report(cause);
        if !gpu.is_in_mid_step && self.download_from(gpu).is_ok() {
            return;
        }
        let Checkpoint { centers, gas, attributes, had_levels } = std::mem::take(&mut gpu.checkpoint);
        // A gentle change of G since then has scaled the sound speed.
        (self.centers, self.gas, self.had_levels) = (centers, gas.with_sound_speed_of(&self.gas), had_levels);
        attributes.into_iter().for_each(|attributes| self.bodies.attributes = attributes);
        self.update_totals();
        // If the replay fails, so does the next step. It must not be left half done, so it cannot be canceled.
        if self.update_forces().is_ok() {
            let _ = cancellation::unless(
                || false,
                || gpu.steps.iter().try_for_each(|&step| cpu_step::run(self, step)),
            );
        }
    }

    /// Waits for the GPU's steps, which makes [`Self::center`] current, and then runs `job` on it. Returns `None`
    /// if there is no GPU or it was lost; the particles are then current.
    pub(crate) fn on_gpu<T>(&mut self, job: impl FnOnce(&Self, &mut GpuBackend) -> Result<T>) -> Option<T> {
        self.with_gpu(|system, gpu| system.wait_for(gpu).and_then(|()| job(system, &mut gpu.backend)))
    }

    /// Does what [`Self::on_gpu`] does with no wait, so that [`Self::center`] may be a step behind.
    pub(crate) fn on_gpu_without_wait<T>(
        &mut self,
        job: impl FnOnce(&Self, &mut GpuBackend) -> Result<T>,
    ) -> Option<T> {
        self.with_gpu(|system, gpu| {
            if !gpu.steps.is_empty() {
                system.center = gpu.backend.recent_center().as_dvec3();
            }
            job(system, &mut gpu.backend)
        })
    }

    fn wait_for(&mut self, gpu: &mut GpuState) -> Result<()> {
        if !gpu.steps.is_empty() {
            self.center = gpu.backend.wait()?.as_dvec3();
        }
        Ok(())
    }

    /// Whether the GPU that has the particles also draws the frames.
    pub(crate) fn shares_gpu_with_renderer(&self) -> bool {
        self.is_on_gpu() && self.accelerator.draws()
    }

    /// Makes the particles and their forces current. The GPU keeps its copy.
    pub(crate) fn download(&mut self) {
        self.with_gpu(Self::download_from);
    }

    /// Makes [`Self::starts`] current too.
    pub(crate) fn download_starts(&mut self) {
        if self.starts.dt > 0.0 && self.starts.positions.is_empty() {
            let starts = self.on_gpu(|system, gpu| gpu.download_starts(system.bodies.len()));
            self.starts.positions = starts.unwrap_or_default();
            self.starts.dt *= f32::from(!self.starts.positions.is_empty());
        }
    }

    fn download_from(&mut self, gpu: &mut GpuState) -> Result<()> {
        if gpu.steps.is_empty() {
            return Ok(());
        }
        self.wait_for(gpu)?;
        let (start, bodies) = (Instant::now(), self.bodies.len());
        // Both downloads must succeed before any of the checkpoint is replaced.
        let (particle, forces) = (gpu.backend.download(gpu.backend.len())?, gpu.backend.download_forces()?);
        self.bodies.update_all(|index, _| particle(index));
        self.reserve.update_all(|index, own| Particle { mass: own.mass, ..particle(bodies + index) });
        self.adopt(forces);
        self.announce_centers();
        gpu.renew(self.checkpoint(), start.elapsed());
        Ok(())
    }

    /// The first `count` bodies as they are now. No others are downloaded.
    pub(crate) fn first_bodies(&mut self, count: usize) -> Vec<Particle> {
        let count = count.min(self.bodies.len());
        let downloaded = self.on_gpu(|_, gpu| Ok((0..count).map(gpu.download(count)?).collect()));
        downloaded.unwrap_or_else(|| (0..count).map(|index| self.bodies.get(index)).collect())
    }
}
