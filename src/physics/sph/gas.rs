//! The gas between two steps.

use super::law::GasLaw;
use super::params::{Hydro, SOUND_SPEED};
use super::particle::GasParticle;
use super::star_formation::{self, Recipe};
use crate::base::bodies::{Ranked, Species};
use crate::base::error::Result;
use crate::base::params::Settings;
use crate::base::state::{self, State};
use crate::physics::forces::{Conditions, Solver};
use crate::physics::particles::{Attribute, Particles};
use crate::physics::{NotFinite, Scale};
use glam::Vec3;
use rayon::prelude::*;

/// The specific internal energy of gas, in internal units.
pub(crate) const ENERGY: Attribute<f32> = Attribute::new("energy");
/// The density of gas over the [usual one](GasSource::usual_density). A star keeps the one that it formed at.
pub(crate) const DENSITY: Attribute<f32> = Attribute::new("density");
/// The same, averaged over the time that young stars shine, which is this long on the [gas's clock](Gas::clock).
pub(crate) const RECENT_DENSITY: Attribute<f32> = Attribute::new("recent_density");
const RECENT: f64 = 0.5;

/// The properties of a source's gas.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GasSource {
    /// `sound_speed = auto`, in internal units.
    pub(crate) sound_speed: f64,
    /// The usual density in the world's masses and internal lengths, or 0 if it is to be measured.
    pub(crate) usual_density: f64,
}

/// The sums over the gas, in the world's units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GasTotals {
    pub(crate) mass: f64,
    /// The mass of the stars that have formed, and have not turned back into gas.
    pub(crate) formed_mass: f64,
    pub(crate) thermal_energy: f64,
    /// 3/2 of Σ m P/ρ, which counts as kinetic energy in the virial theorem.
    pub(crate) thermal_motion: f64,
    /// The energy that has left the gas, less that which has been put in.
    pub(crate) radiated: f64,
    pub(crate) star_formation_rate: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Gas {
    /// Absent while gas feels gravity alone.
    pub(crate) hydro: Option<Hydro>,
    pub(crate) source: GasSource,
    /// The sound speed of isothermal gas, in world units.
    pub(crate) sound_speed: f64,
    /// The time in free-fall times at the usual density, by which stars age. A gentle change of G leaves it alone.
    pub(crate) clock: f64,
    /// The seed for the formation of stars, which goes up by one in each step. Until there is gas it is 0.
    seed: u64,
    /// A number that changes whenever the [evolving](crate::physics::particles::Attributes::evolving) attributes do.
    pub(crate) revision: u64,
    /// The gas bodies that have mass, in order. There are none while gas feels gravity alone.
    pub(super) particles: Vec<GasParticle>,
    pub(super) radiated: f64,
    /// The masses of the gas and of the formed stars. Both are 0 if the bodies have neither.
    masses: [f64; 2],
}

impl Gas {
    /// The memory that a gas body takes besides that of any body.
    pub(crate) const BYTES_PER_BODY: usize = 300;

    /// Takes the settings but for the sound speed. The gas must then be [gathered](Self::gather).
    pub(in crate::physics) fn configure(&mut self, settings: &Settings) {
        self.hydro = Hydro::of(settings).filter(|_| Solver::of(settings).is_newtonian);
    }

    pub(crate) fn set_sound_speed(&mut self, settings: &Settings, scale: &Scale) {
        self.sound_speed =
            settings.find(&SOUND_SPEED).flatten().unwrap_or(self.source.sound_speed * scale.speed);
    }

    pub(in crate::physics) fn with_sound_speed_of(self, other: &Self) -> Self {
        Self { sound_speed: other.sound_speed, ..self }
    }

    /// Whether there is gas with pressure, or there are stars that may turn back into it.
    pub(crate) fn is_active(&self) -> bool {
        self.hydro.is_some() && self.is_present()
    }

    /// The number of gas bodies that have pressure.
    pub(crate) fn count(&self) -> usize {
        self.particles.len()
    }

    /// Whether the bodies include gas, or stars that formed from it.
    pub(crate) fn is_present(&self) -> bool {
        self.masses != [0.0; 2]
    }

    /// The density that star formation and the look are relative to, in internal units.
    pub(crate) fn usual_density(&self, scale: &Scale) -> f64 {
        self.source.usual_density / scale.mass
    }

    /// How much the [clock](Self::clock) advances in an internal time.
    pub(crate) fn clock_rate(&self, conditions: &Conditions) -> f64 {
        star_formation::free_fall_rate(conditions.g, self.usual_density(&conditions.scale))
    }

    fn particle_of(&self, body: u32) -> Option<&GasParticle> {
        self.particles.binary_search_by_key(&body, |own| own.body).ok().map(|place| &self.particles[place])
    }

    /// A body's acceleration by pressure and viscosity.
    pub(crate) fn acceleration_of(&self, body: u32) -> Vec3 {
        self.particle_of(body).map_or(Vec3::ZERO, |own| own.acceleration)
    }

    /// Takes a body's [`DENSITY`] and [`RECENT_DENSITY`] back into the last step, by a `lag` in which this much has
    /// `passed` on the clock. The first follows the continuity equation.
    pub(crate) fn densities_before(
        &self,
        body: u32,
        [density, recent]: [f32; 2],
        [lag, passed]: [f32; 2],
    ) -> [f32; 2] {
        let Some(particle) = self.particle_of(body) else { return [density, recent] };
        let swelling = (particle.divergence * lag).clamp(-1.0, 1.0).exp();
        [
            density * swelling,
            (recent - (density - recent) * (passed / RECENT as f32).exp_m1()).max(0.5 * recent),
        ]
    }

    /// Returns `None` if no gas has pressure.
    pub(super) fn law(&self, conditions: &Conditions) -> Option<GasLaw> {
        self.hydro.filter(|_| !self.particles.is_empty()).map(|hydro| GasLaw::new(&hydro, conditions))
    }

    /// The internal energy of gas that has the isothermal sound speed.
    fn isothermal_energy(&self, hydro: &Hydro, scale: &Scale) -> f32 {
        ((self.sound_speed / scale.speed).powi(2) / (hydro.gamma - 1.0)) as f32
    }

    /// Lists the gas among bodies that have changed. Its forces must then be computed. The reserve only gets the
    /// internal energy that its gas will come back with.
    pub(in crate::physics) fn gather(&mut self, bodies: &Particles, reserve: &mut Particles, scale: &Scale) {
        self.weigh(bodies);
        self.revision += 1;
        self.particles = Vec::new();
        let Some(hydro) = self.hydro.filter(|_| self.is_present()) else { return };
        let (energies, densities) = (bodies.attributes.get(&ENERGY), bodies.attributes.get(&DENSITY));
        let (isothermal, usual_density) =
            (self.isothermal_energy(&hydro, scale), self.usual_density(scale) as f32);
        let particle = |index: usize| {
            let energy = energies.get(index).copied().filter(|_| hydro.is_adiabatic).unwrap_or(isothermal);
            let density = densities.get(index).map_or(0.0, |density| density * usual_density);
            GasParticle::new(index as u32, energy, [bodies.get(index).mass, density], hydro.neighbors as f32)
        };
        // A list of known length is collected in place, with no parts to join.
        let indices: Vec<u32> = with_pressure(bodies).map(|index| index as u32).collect();
        self.particles = indices.par_iter().map(|&index| particle(index as usize)).collect();
        if let (0, Some(first)) = (self.seed, self.particles.first()) {
            // A run that goes on from a snapshot must not draw the numbers again that its gas has survived.
            let [x, y, _] =
                bodies.get(first.body as usize).position.to_array().map(|own| u64::from(own.to_bits()));
            self.seed = x << 32 | y;
        }
        if !hydro.is_adiabatic || reserve.attributes.get(&ENERGY).is_empty() {
            reserve.attributes.evolving(&ENERGY).fill(isothermal);
        }
    }

    fn weigh(&mut self, bodies: &Particles) {
        let species = bodies.attributes.species();
        let has_any = bodies.attributes.has_any([Species::Gas, Species::FormedStar]);
        let of_body = |index: usize, mass: f32| {
            [Species::Gas, Species::FormedStar]
                .map(|own| if species(index) == own { mass.into() } else { 0.0 })
        };
        self.masses = if has_any { bodies.sum(|index, own| of_body(index, own.mass)) } else { [0.0; 2] };
    }

    /// Writes the densities and the energies as attributes of the bodies, when this much time has `passed` on the clock.
    pub(super) fn publish(&mut self, bodies: &mut Particles, conditions: &Conditions, passed: f64) {
        if self.particles.is_empty() {
            return;
        } else if self.source.usual_density == 0.0 {
            let densities = Ranked::new(self.particles.iter().map(|own| own.density.into()));
            self.source.usual_density = densities.at(0.5) * conditions.scale.mass;
        }
        let (per_density, attributes) =
            (self.usual_density(&conditions.scale).recip() as f32, &mut bodies.attributes);
        let densities = attributes.evolving(&DENSITY);
        self.particles.iter().for_each(|own| densities[own.body as usize] = own.density * per_density);
        let (means, share) = (attributes.evolving(&RECENT_DENSITY), -(-passed / RECENT).exp_m1() as f32);
        for own in &self.particles {
            let mean = &mut means[own.body as usize];
            *mean += (own.density * per_density - *mean) * if *mean == 0.0 { 1.0 } else { share };
        }
        let energies = attributes.evolving(&ENERGY);
        self.particles.iter().for_each(|own| energies[own.body as usize] = own.energy);
    }

    fn recipe(&self, conditions: &Conditions) -> Option<Recipe> {
        let efficiency = self.hydro?.efficiency?;
        Some(Recipe::new(efficiency, conditions.g, self.usual_density(&conditions.scale)))
    }

    /// Ends a step of `dt` whose middle was at the world's `time`: stars age, form and turn back into gas.
    pub(in crate::physics) fn end_step(
        &mut self,
        bodies: &mut Particles,
        conditions: &Conditions,
        [dt, time]: [f64; 2],
    ) -> Result<(), NotFinite> {
        let before = self.clock;
        self.clock += dt * self.clock_rate(conditions);
        self.revision += 1;
        let Some(hydro) = self.hydro.filter(|_| self.is_present()) else { return Ok(()) };
        let is_finite =
            |own: &GasParticle| (own.acceleration.element_sum() + own.energy + own.density).is_finite();
        self.particles.iter().all(is_finite).then_some(()).ok_or(NotFinite)?;
        self.publish(bodies, conditions, self.clock - before);
        let Some(recipe) = self.recipe(conditions) else { return Ok(()) };

        self.seed = self.seed.wrapping_add(1);
        let returning = star_formation::returning(&bodies.attributes, [before, self.clock], self.seed);
        let formed =
            recipe.form(&mut self.particles, &mut bodies.attributes, (dt, self.seed), [self.clock, time]);
        let (isothermal, usual_density) =
            (self.isothermal_energy(&hydro, &conditions.scale), self.usual_density(&conditions.scale) as f32);
        let returned = Vec::from_iter(returning.into_iter().map(|index| {
            star_formation::turn_into_gas(&mut bodies.attributes, index);
            let energy =
                if hydro.is_adiabatic { bodies.attributes.evolving(&ENERGY)[index] } else { isothermal };
            let state = [bodies.get(index).mass, bodies.attributes.evolving(&DENSITY)[index] * usual_density];
            GasParticle::new(index as u32, energy, state, hydro.neighbors as f32)
        }));
        // A star takes its heat with it, and brings it back.
        for (particles, sign) in [(&formed, 1.0), (&returned, -1.0)] {
            for particle in particles {
                let mass = sign * f64::from(bodies.get(particle.body as usize).mass);
                self.radiated += mass * f64::from(particle.energy);
                self.masses = [self.masses[0] - mass, self.masses[1] + mass];
            }
        }
        self.insert(&returned);
        Ok(())
    }

    /// Merges particles that are in the order of the bodies into the list, from the back and in place.
    fn insert(&mut self, new: &[GasParticle]) {
        let mut end = self.particles.len();
        self.particles.extend(new);
        for (before, particle) in new.iter().enumerate().rev() {
            let place = self.particles[..end].partition_point(|own| own.body < particle.body);
            self.particles.copy_within(place..end, place + before + 1);
            (self.particles[place + before], end) = (*particle, place);
        }
    }

    /// Returns `None` if the bodies have no gas.
    pub(in crate::physics) fn totals(
        &self,
        bodies: &Particles,
        conditions: &Conditions,
    ) -> Option<GasTotals> {
        let (recipe, Scale { mass, speed, .. }) = (self.recipe(conditions), conditions.scale);
        let [thermal_energy, rate] = self.particles.iter().fold([0.0; 2], |[energy, rate], own| {
            let mass = f64::from(bodies.get(own.body as usize).mass);
            [
                energy + mass * f64::from(own.energy),
                rate + mass * recipe.map_or(0.0, |recipe| recipe.rate(own)),
            ]
        });
        let [thermal_energy, radiated] =
            [thermal_energy, self.radiated].map(|energy| energy * mass * speed * speed);
        self.is_present().then(|| GasTotals {
            mass: self.masses[0].max(0.0) * mass,
            formed_mass: self.masses[1].max(0.0) * mass,
            thermal_energy,
            thermal_motion: self.hydro.map_or(0.0, |hydro| 1.5 * (hydro.gamma - 1.0)) * thermal_energy,
            radiated,
            star_formation_rate: rate * mass / conditions.scale.time(),
        })
    }

    pub(in crate::physics) fn save(&self, state: &mut State) {
        state.put::<u32>("gas.particles", bytemuck::cast_slice(&self.particles));
        state.put("gas.sound_speed_usual_density", &[self.sound_speed, self.source.usual_density]);
        state.put("gas.clock_radiated", &[self.clock, self.radiated]);
        state.put("gas.seed", &[self.seed]);
    }

    /// The gas must have been configured, and the bodies restored. A sound speed that is NaN leaves the source's.
    pub(in crate::physics) fn restore(&mut self, state: &State, bodies: &Particles) -> Result<()> {
        let unusable = || state::unusable("gas.particles");
        let particles: &[GasParticle] =
            bytemuck::try_cast_slice(state.get::<u32>("gas.particles")?).map_err(|_| unusable())?;
        let expected: Vec<usize> = self.hydro.map(|_| with_pressure(bodies).collect()).unwrap_or_default();
        if !particles.iter().map(|own| own.body as usize).eq(expected) {
            return Err(unusable());
        }
        (self.particles, self.seed) = (particles.to_vec(), state.one("gas.seed")?);
        [self.clock, self.radiated] = state.array("gas.clock_radiated")?;
        let saved: [f64; 2] = state.array("gas.sound_speed_usual_density")?;
        if saved.iter().all(|number| number.is_finite()) {
            [self.sound_speed, self.source.usual_density] = saved;
        }
        self.weigh(bodies);
        Ok(())
    }
}

/// The indices of the gas bodies that have mass.
fn with_pressure(bodies: &Particles) -> impl ParallelIterator<Item = usize> {
    let species = bodies.attributes.species();
    (0..bodies.len())
        .into_par_iter()
        .filter(move |&index| species(index) == Species::Gas && bodies.get(index).mass > 0.0)
}
