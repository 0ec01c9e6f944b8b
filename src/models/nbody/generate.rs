//! Making a cloud from a scene's recipe.

use super::columns::{BLOCK, Point};
use super::light::Looks;
use super::params::DARK_MATTER;
use super::scale::Scale;
use super::timestep::{PASSING_STEP, PLUNGING_STEP};
use super::{Balance, Cloud, Galaxies, Solver, Style, Supply, resample};
use crate::base::error::Result;
use crate::base::params::Settings;
use crate::models::Purpose;
use crate::models::keys::{COUNT, SEED};
use crate::view::frame::Lighting;
use crate::view::touch::Guest;
use glam::DVec3;
use rayon::prelude::*;
use std::f64::consts::TAU;

/// What a generated scene is, apart from its settings.
pub(crate) struct Blueprint {
    /// Takes the settings, and the softening in the recipe's units.
    pub(crate) recipe: fn(&Settings, f64) -> Recipe,
    /// The same for what is thrown in, with a number that tells it from the others.
    pub(crate) guests: fn(Guest, u64, f64) -> Recipe,
    /// Writes what the recipe takes for its parameters that are `auto`.
    pub(crate) resolve: fn(&mut Settings),
    pub(crate) balance: Balance,
    /// Whether each body has a twin at (−x, −v). That holds the center of mass exactly still, which
    /// only center pull needs, so under true gravity only a recipe made for center pull has twins.
    pub(crate) mirrored: bool,
    /// The recipe's unit of length, in the world.
    pub(crate) length: f64,
    pub(crate) total_mass: f64,
    /// The radius to frame, in the recipe's units.
    pub(crate) radius: f64,
    /// The time that takes ten seconds on screen, in the recipe's units.
    pub(crate) period: f64,
    /// `dt = auto` under center pull, in units of √(ε³/GM), while the scene is in balance.
    pub(crate) step: f64,
    /// The most softenings that a fast body moves in a step of true gravity.
    pub(crate) passing_step: f64,
    pub(crate) lighting: Lighting,
    pub(crate) galaxies: Option<Galaxies>,
}

impl Blueprint {
    /// The fields that a scene leaves out.
    pub(crate) const fn of(
        recipe: fn(&Settings, f64) -> Recipe,
        guests: fn(Guest, u64, f64) -> Recipe,
    ) -> Self {
        Self {
            recipe,
            guests,
            resolve: |_| {},
            balance: Balance::CenterPull,
            mirrored: false,
            length: 1.0,
            total_mass: 1.0,
            radius: 1.0,
            period: TAU,
            step: PLUNGING_STEP,
            passing_step: PASSING_STEP,
            lighting: Lighting { total: 1.0, ranked: true, flat: false },
            galaxies: None,
        }
    }
}

/// Gives the body, or the pair of twins, with this number. It works in units where GM = 1.
pub(crate) type Recipe = Box<dyn Fn(u64) -> Seed + Sync>;

pub(crate) struct Seed {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    /// Relative to the others.
    pub(crate) mass: f64,
    /// Its own, and its twin's.
    pub(crate) styles: [Style; 2],
}

impl Cloud {
    pub(crate) fn generate(
        blueprint: &'static Blueprint,
        settings: &Settings,
        purpose: Purpose,
    ) -> Result<Self> {
        let count = settings.get(&COUNT) as usize;
        resample::check_room(0, count, Solver::of(settings), purpose)?;
        Solver::of(settings).check_count(count, purpose)?;
        let (origin, drift) = (DVec3::ZERO, DVec3::ZERO);
        let scale = Scale { origin, drift, length: blueprint.length, speed: 1.0, mass: 1.0 };
        let mut cloud = Self::empty(Supply::Generated { blueprint, seed: 0 }, scale, settings, purpose);
        cloud.shown = 0..count;
        cloud.looks = Looks::new(blueprint.lighting, blueprint.radius * blueprint.length, blueprint.length);
        cloud.choose_device(settings);
        cloud.reform(settings);
        Ok(cloud)
    }

    /// Generates all bodies anew, in balance with the present G and solver, at the present place and size.
    pub(super) fn reform(&mut self, settings: &Settings) {
        let Some(blueprint) = self.blueprint() else { return };
        self.supply = Supply::Generated { blueprint, seed: settings.get(&SEED) };
        let place = self.scale.world_position(self.center);
        let orbital_speed = (self.g * blueprint.total_mass / self.scale.length).sqrt();
        let moving = orbital_speed.is_normal();
        self.scale.speed = if moving { orbital_speed } else { 1.0 };

        let solver = self.field.solver;
        (self.has_dark_matter, self.guests) = (true, Default::default());
        self.mirrored = blueprint.mirrored && (!solver.is_true() || blueprint.balance == Balance::CenterPull);
        self.shown = self.slots_for(self.shown.len());
        let kept = if self.purpose == Purpose::Numbers { 0 } else { self.reserve() };
        let len = self.shown.end.max(kept);
        self.columns.resize(len);
        self.looks.styles.resize(len, Style::default());
        let recipe = (blueprint.recipe)(settings, self.softening / self.scale.length);
        let (mirrored, family) = (self.mirrored, 1 + usize::from(self.mirrored));
        let blocks = self.columns.blocks.par_iter_mut().zip(self.looks.styles.par_chunks_mut(BLOCK));
        blocks.enumerate().for_each(|(index, (block, styles))| {
            for (i, styles) in styles.chunks_mut(family).enumerate() {
                let number = index * BLOCK / family + i;
                let seed = recipe(number as u64);
                let mut point = Point {
                    position: seed.position.as_vec3(),
                    velocity: seed.velocity.as_vec3(),
                    mass: seed.mass as f32,
                };
                if mirrored && number == 0 {
                    point = Point { mass: point.mass, ..Point::default() };
                }
                for (twin, style) in styles.iter_mut().enumerate() {
                    block.set(i * family + twin, if twin == 0 { point } else { point.mirrored() });
                    *style = seed.styles[twin];
                }
            }
        });
        self.kept_masses = (0..len.min(self.reserve())).map(|slot| self.columns.get(slot).mass).collect();
        self.looks.restyled(0);

        // A body is pulled by M − m, so its orbit is a little slower than the recipe's.
        let mass_sum = self.weigh().mass;
        self.columns.update(0..len, |_, point| {
            let share = if moving { 1.0 - f64::from(point.mass) / mass_sum } else { 0.0 };
            Point { velocity: point.velocity * share.sqrt() as f32, ..point }
        });
        let _ = self.solve();
        if !blueprint.balance.suits(solver) {
            if solver.is_true() && blueprint.lighting.flat {
                self.warm(settings.get(&SEED));
            }
            self.rebalance();
            // The GPU must have the new velocities.
            self.solve_on_gpu();
        }
        let totals = self.columns.totals();
        self.scale.place(&totals, (place, DVec3::ZERO));
        self.note_balance();
        if settings.find(&DARK_MATTER) == Some(false) {
            self.set_dark_matter(false);
            let _ = self.solve();
        }
    }
}
