//! Which particles a cloud has, how they share its mass, and which of them are tracers.

use super::composition::{self, Composition};
use super::initial_conditions::{self, Balance, InitialConditions};
use super::params::DARK_MATTER;
use super::source::CloudSource;
use crate::base::bodies::Species;
use crate::base::error::{Error, Result};
use crate::base::objects::{MOST_OBJECTS, Object};
use crate::base::params::Settings;
use crate::base::state::{self, State};
use crate::base::{memory, progress, text};
use crate::models::Purpose;
use crate::models::keys::EXACT_OBJECTS;
use crate::models::keys::SEED;
use crate::physics::forces::Solver;
use crate::physics::particles::{Particle, Particles, Totals};
use crate::physics::sph::Gas;
use crate::physics::system::System;
use crate::view::stars::StarLayer;

/// A generated cloud keeps at least this many particles moving under center pull. With fewer, the copies that a
/// higher count needs would show as clumps.
pub(super) const RESERVE: usize = 200_000;
/// The same under Newtonian gravity, where each costs a hundred times as much. At least so many pull the reserve,
/// since a few heavy bodies would heat it.
const NEWTONIAN_RESERVE: usize = 20_000;

/// The id of the particle that makes a mirrored cloud's count odd. It sits at the center, and comes last.
pub(super) const UNPAIRED_ID: u32 = 1;
pub(super) struct Population {
    pub(super) source: CloudSource,
    pub(super) purpose: Purpose,
    pub(super) seed: u64,
    /// Whether the particles come in pairs at (x, v) and (−x, −v), or did when they were generated.
    pub(super) is_mirrored: bool,
    /// Whether the dark matter pulls. Otherwise its particles are tracers.
    pub(super) has_dark_matter: bool,
    pub(super) thrown: Thrown,
    pub(super) composition: Composition,
    /// The time since the particles were generated, and the last step, in internal units.
    pub(super) age_and_step: [f64; 2],
}

/// The objects that have been thrown in. Masses are in world units.
#[derive(Default)]
pub(super) struct Thrown {
    pub(super) mass: f64,
    /// The masses of all black holes, those of the source too. They are the first particles, and keep these masses at any count.
    pub(super) holes: Vec<f64>,
    /// How many objects have been thrown in.
    pub(super) objects: u8,
}

impl Thrown {
    pub(super) fn count(&self) -> usize {
        self.holes.len() + usize::from(self.objects)
    }
}

/// The memory that a particle takes, with `solver_bytes` for its forces.
pub(super) fn bytes_each(solver_bytes: usize, purpose: Purpose) -> usize {
    const IDENTITY: usize = 6;
    const STYLE: usize = 9;
    const DRAW_LIST: usize = 18;
    let drawn = if purpose.is_drawn { DRAW_LIST + StarLayer::BYTES_PER_STAR } else { 0 };
    size_of::<Particle>() + IDENTITY + usize::from(purpose.may_be_drawn) * STYLE + solver_bytes + drawn
}

pub(super) fn check_count(count: usize, solver: &Solver, purpose: Purpose) -> Result<()> {
    let most = solver.most_bodies[usize::from(purpose.is_drawn)];
    if count > most {
        let (name, count, most) = (solver.name, text::bodies(count), text::grouped(most as u64));
        return Err(Error::input(format!(
            "the {name} solver would take too long over {count}; use the tree, or at most {most}"
        )));
    }
    Ok(())
}

impl Population {
    pub(super) fn new(source: CloudSource, settings: &Settings, purpose: Purpose) -> Self {
        Self {
            source,
            purpose,
            seed: 0,
            is_mirrored: false,
            has_dark_matter: true,
            thrown: Thrown::default(),
            composition: Composition::new(settings),
            age_and_step: [0.0; 2],
        }
    }

    pub(super) fn total_mass(&self) -> f64 {
        self.source.mass + self.thrown.mass
    }

    /// The number of objects that the cloud started with.
    pub(super) fn own_objects(&self) -> u8 {
        self.source.galaxies().unwrap_or(1)
    }

    /// The number of objects, those that were thrown in included.
    pub(super) fn objects(&self) -> u8 {
        self.own_objects() + self.thrown.objects
    }

    /// The memory that the solver takes for each body.
    pub(super) fn force_bytes(&self, solver: &Solver) -> usize {
        let gas = (self.source.gas_share * Gas::BYTES_PER_BODY as f64) as usize;
        let starts = usize::from(self.purpose.is_drawn) * size_of::<glam::Vec3>();
        solver.bytes_per_body + if solver.is_newtonian { gas + starts } else { 0 }
    }

    /// Checks that memory and the solver allow going from `present` particles to `count`.
    pub(super) fn check_room(&self, present: usize, count: usize, solver: &Solver) -> Result<()> {
        memory::room_for_bodies(present, count, bytes_each(self.force_bytes(solver), self.purpose))?;
        check_count(count, solver, self.purpose)
    }

    /// The most particles that the reserve holds beside `count` bodies. A file keeps all of its rows. A run that
    /// cannot raise its count has none, unless it is drawn under center pull, where their dust lights the arms.
    pub(super) fn reserve_capacity(&self, count: usize, solver: &Solver) -> usize {
        let total = match (self.source.table(), solver.is_newtonian) {
            (None, false) if self.purpose.may_raise_count || self.purpose.is_drawn => RESERVE,
            _ if !self.purpose.may_raise_count => 0,
            (None, _) => NEWTONIAN_RESERVE,
            (Some(_), _) => usize::MAX / 2,
        };
        total.saturating_sub(count).next_multiple_of(2)
    }

    /// Replaces all particles with `count` new bodies and their reserve, on the orbits that the sampler gives.
    /// Returns the objects that the scene is composed of, if any.
    pub(super) fn generate(
        &mut self,
        initial: &InitialConditions,
        count: usize,
        system: &mut System,
        settings: &Settings,
    ) -> Vec<Object> {
        let orbital_speed = (system.g * self.source.mass / system.scale.length).sqrt();
        system.scale.speed = if orbital_speed.is_normal() { orbital_speed } else { 1.0 };
        (self.seed, self.has_dark_matter, self.thrown) = (settings.get(&SEED), true, Thrown::default());
        self.age_and_step = [0.0; 2];
        self.is_mirrored =
            initial.mirrored && (!system.solver().is_newtonian || initial.balance == Balance::CenterPull);

        let sampler = (initial.sampler)(settings, system.softening / system.scale.length);
        let objects = self.composition.start(initial, settings);
        let holes = Vec::from_iter(objects.iter().filter(|object| object.is_hole()).map(|hole| hole.mass));
        let has_stars = objects.is_empty() || holes.len() < objects.len();
        let count = if has_stars { count.saturating_sub(holes.len()).max(1) } else { 0 };
        let (first, unpaired) = if self.is_mirrored { (2, count % 2) } else { (0, 0) };
        let (end, may_be_drawn) = (first + count - unpaired, self.purpose.may_be_drawn);
        let reserve = end..end + if has_stars { self.reserve_capacity(count, system.solver()) } else { 0 };
        (system.bodies, system.reserve) = Default::default();
        let share = count as f64 / (count + reserve.len()).max(1) as f64;
        for (particles, ids, shares) in
            [(&mut system.bodies, first..end, [0.0, share]), (&mut system.reserve, reserve, [share, 1.0])]
        {
            progress::part(shares, || {
                initial_conditions::spawn(particles, ids, &sampler, self.is_mirrored, may_be_drawn)
            });
        }
        if unpaired == 1 {
            let sample = sampler(0);
            let center = (Particle { mass: sample.mass as f32, ..Particle::default() }, sample.styles[1]);
            initial_conditions::append(&mut system.bodies, &[center], UNPAIRED_ID, may_be_drawn);
        }

        // A body is pulled by M − m, so its orbit is a little slower than the sampler's. With no pull it is at rest.
        let (mass, moves) = (self.weigh(system).mass, f64::from(orbital_speed.is_normal()));
        let slowed = |own: Particle, share: f64| Particle {
            velocity: own.velocity * (moves * share).sqrt() as f32,
            ..own
        };
        system.bodies.update_all(|_, own| slowed(own, 1.0 - f64::from(own.mass) / mass));
        system.reserve.update_all(|_, own| slowed(own, 1.0));
        if !objects.is_empty() {
            composition::place(
                &objects,
                [initial.length, self.composition.unit_speed(&self.source)],
                [may_be_drawn, settings.find(&EXACT_OBJECTS).unwrap_or(true)],
                system,
            );
            self.thrown.holes = holes;
            self.weigh(system);
        }
        self.make_tracers(system);
        objects
    }

    /// Scales the unit of mass so that the bodies have the cloud's total, and the black holes their own masses.
    /// There must be no tracers.
    pub(super) fn weigh(&self, system: &mut System) -> Totals {
        let holes = &self.thrown.holes;
        if !holes.is_empty() {
            let [others] =
                system.bodies.sum(|index, own| [if index < holes.len() { 0.0 } else { own.mass.into() }]);
            let rest = self.total_mass() - holes.iter().sum::<f64>();
            let per_mass = if others > 0.0 { others / rest } else { self.total_mass().recip() };
            system.bodies.update(0..holes.len(), |index, own| Particle {
                mass: (holes[index] * per_mass) as f32,
                ..own
            });
        }
        let totals = system.update_totals();
        if totals.mass > 0.0 {
            system.scale.mass = self.total_mass() / totals.mass;
        }
        totals
    }

    /// Fits the reserve and the tracers to the count, the solver and the switch for dark matter.
    pub(super) fn settle(&self, system: &mut System) {
        system.clear_tracers();
        self.make_tracers(system);
        system.update_totals();
    }

    /// There must be no tracers yet.
    pub(super) fn make_tracers(&self, system: &mut System) {
        let (count, solver) = (system.bodies.len(), system.solver());
        system.reserve.resize(system.reserve.len().min(self.reserve_capacity(count, solver)));
        let massive_reserve = if solver.is_newtonian { NEWTONIAN_RESERVE.saturating_sub(count) } else { 0 };
        for (particles, massive) in [(&mut system.bodies, count), (&mut system.reserve, massive_reserve)] {
            if !self.has_dark_matter || massive < particles.len() {
                self.make_tracers_of(particles, massive);
            }
        }
    }

    /// Only the first `massive` particles keep their masses, and of those the dark matter only if it is on.
    fn make_tracers_of(&self, particles: &mut Particles, massive: usize) {
        let is_off = |species: Species| species == Species::DarkMatter && !self.has_dark_matter;
        particles.make_tracers(|index, species| index >= massive || is_off(species));
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put("mirrored", &[u8::from(self.is_mirrored)]);
        state.put("age_and_step", &self.age_and_step);
        state.put("thrown.mass", &[self.thrown.mass]);
        state.put("thrown.holes", &self.thrown.holes);
        state.put("thrown.objects", &[self.thrown.objects]);
        self.composition.save(state);
    }

    /// The system must have been restored already.
    pub(super) fn restore(&mut self, state: &State, settings: &Settings, system: &mut System) -> Result<()> {
        let (holes, objects) =
            (state.get::<f64>("thrown.holes")?.to_vec(), state.one::<u8>("thrown.objects")?);
        if holes.len() > MOST_OBJECTS.min(system.bodies.len())
            || usize::from(objects) + usize::from(self.own_objects()) > MOST_OBJECTS
        {
            return Err(state::unusable("thrown.holes"));
        }
        self.thrown = Thrown { mass: state.one("thrown.mass")?, holes, objects };
        (self.seed, self.is_mirrored) =
            (settings.find(&SEED).unwrap_or(0), state.one::<u8>("mirrored")? != 0);
        self.age_and_step = state.array("age_and_step")?;
        self.composition.restore(state, settings)?;
        self.has_dark_matter = settings.find(&DARK_MATTER) != Some(false);
        system.clear_tracers();
        self.make_tracers(system);
        Ok(())
    }
}
