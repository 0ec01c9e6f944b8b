//! Showing a system's particles to [`appearance`], at a moment within the last step.

use super::paths;
use super::population::Population;
use crate::appearance::{self, Appearance, GasMoment, ParticleAt, Snapshot};
use crate::base::params::Settings;
use crate::physics::backend::GpuBackend;
use crate::physics::particles::Particle;
use crate::physics::retrace::Retrace;
use crate::physics::system::System;
use crate::physics::system::measure;
use crate::view::frame::{Frame, Sampling};
use crate::view::touch::Cone;
use glam::Vec4;

#[derive(Default)]
pub(super) struct Drawing {
    /// Made for the first frame.
    appearance: Option<Appearance>,
    /// Kept so that a frame allocates nothing by the count.
    accelerations: Vec<Vec4>,
}

impl Drawing {
    /// Particles are drawn on the path that the last step, of `dt`, took them along. That is no parabola for one that took
    /// many block time steps, so no path bends by more than `widest_bend`. A step's start is not known just after a change.
    pub(super) fn fill(
        &mut self,
        system: &mut System,
        population: &Population,
        (dt, widest_bend): (f64, f32),
        sampling: &Sampling<'_>,
        frame: &mut Frame,
    ) {
        let appearance = self.appearance.get_or_insert_with(|| population.source.appearance());
        let ([linear, square], [lag, dt]) =
            (system.integrator.interpolation, [sampling.lag, dt].map(|time| time / system.scale.time()));
        let (curvature, lag) = (lag * (linear * dt + square * lag), lag as f32);

        // A star that is followed, and black holes, must not be a frame behind.
        let star = appearance::chosen_star(&system.bodies.attributes, sampling.settings);
        let is_live = sampling.is_live && star.is_none() && population.thrown.holes.is_empty();
        let (sampling, checkpoint) =
            (&Sampling { is_live, ..*sampling }, |index: usize| system.bodies.get(index));
        if system.shares_gpu_with_renderer()
            && appearance.can_fill_on_gpu(&snapshot(system, population, lag, checkpoint), sampling)
        {
            let fill = |system: &System, gpu: &mut GpuBackend| {
                let counts = [star.map_or(0, |index| index + 1), system.bodies.len()];
                let sample = appearance.sample_on_gpu(
                    gpu,
                    counts,
                    Retrace { dt: gpu.retraced_dt, lag, widest_bend },
                    is_live,
                )?;
                // Of the other particles only the masses are read, which never differ from those on the GPU.
                let particle = |index: usize| {
                    sample.bodies.get(index).copied().unwrap_or_else(|| system.bodies.get(index))
                };
                let (snapshot, conditions) =
                    (snapshot(system, population, lag, particle), system.conditions());
                let on_gpu = (gpu, &conditions, [(conditions.g * curvature) as f32, widest_bend]);
                let rest = appearance.fill_on_gpu(&snapshot, on_gpu, &sample, sampling, frame)?;
                paths::trace(system, population, particle, rest, sampling.settings, frame);
                Ok(())
            };
            if (if is_live { system.on_gpu_without_wait(fill) } else { system.on_gpu(fill) }).is_some() {
                return;
            }
        }
        system.download();
        if curvature != 0.0 {
            system.download_starts();
            measure::accelerations(system, &mut self.accelerations);
        }
        let retrace = Retrace { dt: system.starts.dt, lag, widest_bend };
        let (bodies, accelerations) = (&system.bodies, &self.accelerations);
        // Each kind of path has a closure of its own, so that the straight one is inlined.
        if curvature == 0.0 {
            return fill_on_cpu(
                appearance,
                (system, population, lag),
                |index| bodies.get(index).earlier(lag),
                sampling,
                frame,
            );
        }
        let particle = |index: usize| {
            let bend = accelerations[index].truncate() * curvature as f32;
            let share = if bend.length_squared() > widest_bend * widest_bend {
                widest_bend / bend.length()
            } else {
                1.0
            };
            let straight = bodies.get(index).earlier(lag * share.sqrt());
            let velocity = straight.velocity - accelerations[index].truncate() * (lag * share);
            let position = if retrace.applies() {
                retrace.position(system.starts.positions[index], bodies.get(index))
            } else {
                straight.position + bend * share
            };
            Particle { position, velocity, ..straight }
        };
        fill_on_cpu(appearance, (system, population, lag), particle, sampling, frame);
    }
}

fn fill_on_cpu(
    appearance: &mut Appearance,
    (system, population, lag): (&System, &Population, f32),
    particle: impl ParticleAt + Copy,
    sampling: &Sampling<'_>,
    frame: &mut Frame,
) {
    let rest = appearance.fill(&snapshot(system, population, lag, particle), sampling, frame);
    paths::trace(system, population, particle, rest, sampling.settings, frame);
}

fn snapshot<'a, F: ParticleAt>(
    system: &'a System,
    population: &'a Population,
    lag: f32,
    particle: F,
) -> Snapshot<'a, F> {
    let is_center_pull = !system.solver().is_newtonian;
    let has_objects = population.source.galaxies().is_some() || population.thrown.count() > 0;
    Snapshot {
        // Under Newtonian gravity the reserve's arms are its own, and not the bodies'.
        reserve: (is_center_pull && population.source.table().is_none()).then_some(&system.reserve),
        lag,
        gas: Some(GasMoment {
            gas: &system.gas,
            lags: [lag, lag * system.gas.clock_rate(&system.conditions()) as f32],
        }),
        center_of_mass: system.scale.world_position(system.center),
        is_symmetric: is_center_pull && population.is_mirrored,
        objects: if has_objects { population.objects() } else { 0 },
        ..Snapshot::new(&system.bodies.attributes, population.source.table(), system.scale, particle)
    }
}

pub(super) fn seen_in(
    system: &System,
    population: &Population,
    cone: &Cone,
    settings: &Settings,
) -> Vec<u32> {
    appearance::seen_in(&snapshot(system, population, 0.0, |index| system.bodies.get(index)), cone, settings)
}
