//! A cloud of up to billions of particles, as a model. It joins a [`System`], which moves the particles, to the
//! settings and the actions.
//!
//! The particles are in an order where any first part is a fair sample. That serves the count slider, every
//! estimate, and adapters too slow to draw them all.

mod centers;
mod composition;
mod copies;
mod drawing;
mod edit;
mod equilibrium;
mod file;
mod file_gas;
mod fresh_samples;
mod hints;
mod initial_conditions;
mod output;
pub(crate) mod params;
mod paths;
mod population;
mod reform;
mod resample;
mod source;
#[cfg(test)]
mod tests;
mod throwing;
mod timestep;

pub(crate) use initial_conditions::{Balance, InitialConditions, ObjectSampler, Sample, Sampler};
pub(crate) use source::FileBodies;
pub(crate) use timestep::PLUNGING_STEP;

use super::keys::{COUNT, DEVICE, DT, G, G_CHANGE, KEEP_SOLVER, OBJECTS, REFORM, SOFTENING};
use super::{Description, Design, Gravity, Model, Purpose, Stars};
use crate::analysis::{Census, Nucleus, StorySample};
use crate::base::bodies::{Body, Details};
use crate::base::change::{Change, ModelAction};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::params::{Effect, Settings, Value};
use crate::base::state::State;
use crate::physics::forces::{self, Solver};
use crate::physics::integrators::{INTEGRATOR, Integrator};
use crate::physics::particles::Particles;
use crate::physics::sph::params::SOUND_SPEED;
use crate::physics::sph::{GasSource, GasTotals};
use crate::physics::system::System;
use crate::physics::system::measure;
use crate::physics::{Conserved, FieldSample, ForceErrors, Scale, StepError};
use crate::view::frame::{Frame, Sampling};
use crate::view::touch::{Cone, Projectile};
use drawing::Drawing;
use equilibrium::Equilibrium;
use population::Population;
use source::CloudSource;
use std::cell::{Ref, RefCell};
use timestep::Timestep;

/// The number of particles that are sampled for an estimate.
const SAMPLE: usize = 2048;
/// About how many times faster a step is on a GPU.
const GPU_SPEEDUP: f64 = 30.0;
/// A file cannot be re-formed, so it has all but the first.
const ACTIONS: [ModelAction; 4] =
    [REFORM, Projectile::Hole.action(), Projectile::Cluster.action(), Projectile::Galaxy.action()];

/// The change by which the next listed object enters.
const ENTER: &str = "enter";

pub(crate) struct Cloud {
    /// The public API reads bodies through `&self`, and that may need a download.
    pub(crate) system: RefCell<System>,
    population: Population,
    equilibrium: Equilibrium,
    timestep: Timestep,
    /// Whether G changes adiabatically.
    is_gentle: bool,
    drawing: RefCell<Drawing>,
}

impl Cloud {
    pub(crate) fn generate(
        initial: &InitialConditions,
        settings: &Settings,
        purpose: Purpose,
    ) -> Result<Box<dyn Model>> {
        let (count, population) = (
            settings.get(&COUNT) as usize,
            Population::new(CloudSource::generated(initial, settings), settings, purpose),
        );
        population.check_room(0, count, Solver::of(settings))?;
        let gas =
            GasSource { usual_density: initial.gas.usual_density * population.source.mass, ..initial.gas };
        let mut cloud =
            Self::empty(population, (Scale { length: initial.length, ..Scale::IDENTITY }, gas), settings);
        cloud.system.get_mut().choose_device(wants_gpu(settings), count);
        reform::reform(&mut cloud, count, settings);
        Ok(Box::new(cloud))
    }

    pub(crate) fn from_file(
        file: &FileBodies,
        objects: ObjectSampler,
        settings: &Settings,
        purpose: Purpose,
    ) -> Result<Box<dyn Model>> {
        let (len, solver) = (file.bodies.len(), Solver::of(settings));
        let count = len.min(settings.get(&COUNT) as usize);
        population::check_count(count, solver, purpose)?;
        let layout = file::Layout::of(file, settings);
        let population = Population::new(layout.source(file, objects), settings, purpose);
        memory::room_for_file(
            len as u64,
            file::bytes_each(population.force_bytes(solver), purpose),
            file.stride,
        )?;
        let mut cloud = Self::empty(population, (layout.scale, layout.gas), settings);
        let system = cloud.system.get_mut();
        layout.load(&file.bodies, count, &cloud.population, system)?;
        file_gas::check(&file.bodies, &system.bodies, settings)?;
        centers::renew(system, &cloud.population);
        system.restart_gas();
        system.choose_device(wants_gpu(settings), count);
        system.update_forces().map_err(|_| {
            Error::input("some bodies are over 1e18 times farther out than the rest; remove those rows")
        })?;
        cloud.equilibrium = Equilibrium::of(system);
        cloud.timestep.measure(system);
        Ok(Box::new(cloud))
    }

    /// The memory that each of a file's bodies takes under the most frugal solver.
    pub(crate) fn least_bytes_each(purpose: Purpose) -> u64 {
        file::bytes_each(0, purpose)
    }

    fn empty(population: Population, (scale, gas): (Scale, GasSource), settings: &Settings) -> Self {
        let mut system =
            System::new(scale, settings.get(&G), population.source.softening(settings, &scale), settings);
        (system.gas.source, system.starts.are_kept) = (gas, population.purpose.is_drawn);
        system.gas.set_sound_speed(settings, &scale);
        let (equilibrium, timestep, drawing) = Default::default();
        let mut cloud =
            Self { system: system.into(), population, equilibrium, timestep, is_gentle: false, drawing };
        cloud.set_stepping(settings);
        cloud
    }

    /// The system, with its particles current.
    fn downloaded(&self) -> Ref<'_, System> {
        // A system that is being read has been downloaded already.
        self.system.try_borrow_mut().iter_mut().for_each(|system| system.download());
        self.system.borrow()
    }

    /// Takes the settings that touch no particle.
    fn set_stepping(&mut self, settings: &Settings) {
        self.system.get_mut().integrator = Integrator::of(settings);
        (self.is_gentle, self.timestep.fixed) = (settings.get(&G_CHANGE) == "gentle", settings.get(&DT));
    }
}

/// Returns `None` for `auto`.
fn wants_gpu(settings: &Settings) -> Option<bool> {
    settings.get(&DEVICE).map(|device| device == "gpu")
}

impl Model for Cloud {
    fn dt(&self) -> f64 {
        let (limits, mass) = (self.population.source.step_limits, self.population.total_mass());
        self.timestep.dt(&self.system.borrow(), limits, mass, self.equilibrium.g)
    }

    fn step(&mut self, dt: f64, end: f64) -> Result<(), StepError> {
        let criterion = self.timestep.criterion(self.system.get_mut(), self.population.source.step_limits);
        let (step, [age, _]) = (dt / self.system.get_mut().scale.time(), self.population.age_and_step);
        self.population.age_and_step = [age + step, step];
        self.system.get_mut().step(dt, end, criterion)
    }

    fn apply(&mut self, change: &Change, settings: &mut Settings) -> Result<()> {
        let key = if let Change::Set(key, _) = *change { key } else { "" };
        if key == G.spec.key {
            return edit::set_g(self, settings.get(&G));
        } else if [G_CHANGE.spec.key, DT.spec.key, INTEGRATOR.spec.key, KEEP_SOLVER.spec.key].contains(&key) {
            self.set_stepping(settings);
            return Ok(());
        } else if key == OBJECTS.spec.key {
            return self.population.composition.relist(settings);
        }
        self.system.get_mut().download();
        if matches!(change, Change::Act(key, _) if *key == REFORM.key)
            || settings.spec(key).is_ok_and(|spec| spec.effect == Effect::Reform)
        {
            // Listed objects enter again, and bring their bodies anew.
            let mut count = self.count();
            if self.population.composition.has_entered_any() {
                count = throwing::own_count(&self.population, self.system.get_mut()).max(1);
                settings.set(COUNT.spec.key, Value::Whole(count as u64));
            }
            reform::reform(self, count, settings);
        } else if key != DEVICE.spec.key {
            edit::edit(self, change, settings)?;
        }
        // The device changes last, since a take repeats that as a change of its own.
        let (count, system) = (self.count(), self.system.get_mut());
        let chooses_device =
            [COUNT.spec.key, DEVICE.spec.key].contains(&key) || forces::params().any(|spec| spec.key == key);
        if chooses_device && system.choose_device(wants_gpu(settings), count) {
            let _ = system.update_forces();
        }
        Ok(())
    }

    fn save(&self, state: &mut State) {
        self.downloaded().save(state);
        self.population.save(state);
        self.equilibrium.save(state);
        self.timestep.save(state);
    }

    fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        let (system, count) = (self.system.get_mut(), Particles::saved_len(state, System::BODIES)?);
        self.population.check_room(system.bodies.len(), count, Solver::of(settings))?;
        system.configure(settings);
        system.g = settings.get(&G);
        system.restore(state)?;
        self.population.source.table().inspect(|table| file_gas::load_energies(table, system));
        self.population.source.weigh(settings);
        self.population.restore(state, settings, system)?;
        (self.equilibrium, self.timestep) = (Equilibrium::restore(state)?, Timestep::restore(state)?);
        system.choose_device(wants_gpu(settings), count);
        let _ = system.update_forces();
        system.starts.restore(state, system.bodies.len());
        self.set_stepping(settings);
        Ok(())
    }

    fn discard(&mut self) {
        self.system.get_mut().clear();
        self.population.thrown = Default::default();
        self.drawing.take();
    }

    fn resolve(&self, settings: &mut Settings) {
        let system = self.system.borrow();
        settings.set(DT.spec.key, Value::Number(self.dt()));
        settings.set(SOFTENING.spec.key, Value::Number(system.softening));
        settings.set(SOUND_SPEED.spec.key, Value::Number(system.gas.sound_speed));
        settings.set(INTEGRATOR.spec.key, Value::Choice(system.integrator.name));
        settings.set(DEVICE.spec.key, Value::Choice(if system.is_on_gpu() { "gpu" } else { "cpu" }));
        match self.population.source.initial_conditions() {
            Some(initial) => (initial.resolve)(settings),
            None if !system.bodies.is_empty() => {
                settings.set(COUNT.spec.key, Value::Whole(self.count() as u64))
            }
            None => {}
        }
    }

    fn fill(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        let dt = self.dt();
        let system = &mut *self.system.borrow_mut();
        let has_blocks = self.timestep.criterion(system, self.population.source.step_limits).is_some();
        let widest_bend = if has_blocks { self.timestep.resolved_length(system) as f32 } else { f32::MAX };
        self.drawing.borrow_mut().fill(system, &self.population, (dt, widest_bend), sampling, frame);
    }

    fn count(&self) -> usize {
        self.system.borrow().bodies.len()
    }

    fn bodies(&self) -> Box<dyn Iterator<Item = Body> + '_> {
        let system = self.downloaded();
        let order = output::order(&system.bodies, self.population.source.table());
        Box::new(order.map(move |index| system.scale.world(system.bodies.get(index))))
    }

    fn details(&self) -> Details {
        output::details(&self.system.borrow(), self.population.source.table())
    }

    fn conserved(&self) -> Conserved {
        // A system that is being read has been downloaded already.
        self.system.try_borrow_mut().map_or_else(
            |_| measure::conserved_on_cpu(&self.system.borrow()),
            |mut own| measure::conserved(&mut own),
        )
    }

    fn describe(&self) -> Description {
        let (system, Population { source, purpose, .. }) = (self.system.borrow(), &self.population);
        let (can_reform, [turns, radius]) = (source.initial_conditions().is_some(), source.period);
        Description {
            period: turns
                * timestep::dynamical_time(
                    &system,
                    self.population.total_mass(),
                    radius * system.scale.length,
                ),
            actions: &ACTIONS[usize::from(!can_reform)..],
            // A file restarts exactly as it was read.
            transforming_key: (can_reform && self.is_gentle && system.g > 0.0).then_some(G.spec.key),
            bytes_each: population::bytes_each(self.population.force_bytes(system.solver()), *purpose),
            readings: Vec::new(),
            ui_hints: hints::ui_hints(self),
        }
    }

    fn arrival(&self, time: f64) -> Option<Change> {
        self.population
            .composition
            .next()
            .filter(|(_, object)| object.time <= time)
            .map(|_| Change::Act(ENTER, Vec::new()))
    }

    fn gas(&self) -> Option<GasTotals> {
        measure::gas_totals(&self.system.borrow())
    }

    fn gravity(&self) -> Option<&dyn Gravity> {
        Some(self)
    }

    fn stars(&self) -> Option<&dyn Stars> {
        Some(self)
    }
}

impl Gravity for Cloud {
    fn forces(&self) -> Box<dyn Iterator<Item = FieldSample> + '_> {
        let system = self.downloaded();
        let (fields, Scale { mass, length, .. }) = (measure::gravity(&system, usize::MAX), system.scale);
        let unit = system.g * mass / length;
        Box::new(output::order(&system.bodies, self.population.source.table()).map(move |index| {
            let field = fields[index].as_dvec4() * unit;
            FieldSample { acceleration: field.truncate() / length, potential: field.w + 0.0 }
        }))
    }

    fn force_errors(&self, sample: usize) -> ForceErrors {
        measure::force_errors(&self.downloaded(), sample)
    }

    fn steps_per_exact_force(&self) -> f64 {
        let on_cpu = (self.system.borrow().solver().steps_per_exact_force)(self.count());
        on_cpu * if self.is_on_gpu() { GPU_SPEEDUP } else { 1.0 }
    }

    fn evaluate(&self) {
        measure::evaluate_forces(&mut self.system.borrow_mut());
    }

    fn is_on_gpu(&self) -> bool {
        self.system.borrow().is_on_gpu()
    }

    fn wait(&self) {
        self.system.borrow_mut().on_gpu(|_, _| Ok(()));
    }
}

impl Stars for Cloud {
    fn census(&self) -> Census {
        let first = self.system.borrow_mut().first_bodies(Census::SIZE);
        output::census(&first, &self.system.borrow(), &self.population)
    }

    fn design(&self, settings: &Settings) -> Option<Design> {
        let Population { source, composition, .. } = &self.population;
        let own = source.initial_conditions().and_then(|initial| composition.own_objects(&initial, settings));
        Some(Design {
            unlisted: if own.is_some() { 0 } else { self.population.own_objects().into() },
            own,
            contraction: source.length / self.system.borrow().scale.length,
            g: composition.g(),
            softening: source.softening(settings, &Scale { length: source.length, ..Scale::IDENTITY }),
        })
    }

    fn story_sample(&self) -> Option<StorySample> {
        let is_wanted = self.population.source.galaxies().is_some() || self.population.thrown.count() > 0;
        let first = is_wanted.then(|| self.system.borrow_mut().first_bodies(Nucleus::SAMPLE))?;
        Some(output::story_sample(&first, &self.system.borrow(), &self.population))
    }

    fn seen_in(&self, cone: &Cone, settings: &Settings) -> Vec<u32> {
        drawing::seen_in(&self.downloaded(), &self.population, cone, settings)
    }
}
