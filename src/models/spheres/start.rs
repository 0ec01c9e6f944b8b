//! The spheres that the room starts with, generated or from a file, and those that are added later.

use super::Spheres;
use super::params::{
    self, COUNT, FASTEST, FINEST, FIXED, MOST_SPHERES, SEED, SPREAD, START_SPEED, USUAL_COUNT,
};
use crate::base::bodies::Bodies;
use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::random::Random;
use crate::base::{memory, text};
use crate::physics::hard_spheres::engine::Engine;
use crate::physics::hard_spheres::placement::{self, OverlapIndex};
use crate::physics::hard_spheres::sphere::{MotionState, RoomBounds, Sphere};
use glam::DVec3;

/// The ids of the random streams.
const DRAWING: u64 = 0;
const PLACING: u64 = 1;
/// The masses in a file may differ by this factor.
const WIDEST_MASSES: f64 = 1e12;

/// Makes new spheres, but for their places.
#[derive(Clone, Copy)]
pub(super) struct SphereSampler {
    pub(super) seed: u64,
    /// The radius and the mass of the largest sphere.
    pub(super) radius: f64,
    pub(super) mass: f64,
    pub(super) spread: f64,
    /// The mean square speed of the largest. Lighter ones are faster, as at one temperature.
    pub(super) square_speed: f64,
}

impl SphereSampler {
    fn draw(&self, number: usize) -> Sphere {
        let mut random = Random::new(self.seed, DRAWING, number as u64);
        let size = self.spread.powf(-random.unit());
        // The Box–Muller transform. `Random::normal` would give a seed other spheres, and so change every stored take.
        let mut normal = || (-2.0 * random.unit().ln()).sqrt() * random.angle().cos();
        let velocity =
            DVec3::new(normal(), normal(), normal()) * (self.square_speed / 3.0 / size.powi(3)).sqrt();
        let (radius, mass) = (self.radius * size, self.mass * size.powi(3));
        Sphere {
            position: DVec3::ZERO,
            velocity: velocity + 0.0,
            radius,
            mass,
            motion_state: MotionState::Flying,
        }
    }

    /// The mean of the largest mass over a sphere's own.
    pub(super) fn lightness(spread: f64) -> f64 {
        if spread > 1.0 { (spread.powi(3) - 1.0) / (3.0 * spread.ln()) } else { 1.0 }
    }

    /// Adds spheres to `present` until `count` of them can move. Those of `present` that have grown into
    /// something are moved.
    pub(super) fn top_up(
        &self,
        chamber: &RoomBounds,
        present: Vec<Sphere>,
        count: usize,
    ) -> Result<Vec<Sphere>> {
        check_radius(chamber, self.radius / self.spread)?;
        let moving = present.iter().filter(|sphere| !sphere.is_fixed()).count();
        // A count beyond this bound will be refused, and must not take memory or time before that.
        let added =
            (count - moving).min(OverlapIndex::bound(chamber, self.radius / self.spread) as usize + 1);
        let total = present.len() + added;
        memory::room_for_bodies(present.len(), total, Engine::BYTES_PER_SPHERE)?;
        let radii = present.iter().map(|sphere| sphere.radius).chain(std::iter::repeat_n(self.radius, added));
        let (mut plan, mut random) =
            (OverlapIndex::new(chamber, radii, total), Random::new(self.seed, PLACING, moving as u64));
        let mut outcome = Ok(());
        for sphere in present {
            if sphere.is_fixed() || plan.is_free(&sphere) {
                plan.put(sphere);
            } else if !plan.scatter(sphere, &mut random) {
                outcome = Err(0);
            }
        }
        let draw = |index: usize| self.draw(moving + index);
        outcome.and_then(|()| plan.fill(added, self.radius, draw, &mut random)).map_err(|most| {
            let cure = if moving + most > 0 { "count or radius" } else { "radius" };
            let [count, most] = [count, moving + most].map(|count| text::grouped(count as u64));
            let (radius, among) = (text::brief(self.radius, 6), if moving > 0 { " around those that are there" } else { "" });
            Error::input(format!(
                "count = {count} is too many spheres of radius {radius} for the room: at most {most} fit{among}; \
                 lower the {cure}, or make the room larger"
            ))
        })
    }
}

fn check_radius(chamber: &RoomBounds, radius: f64) -> Result<()> {
    let least = FINEST * chamber.size().max_element();
    if radius < least {
        let (radius, least) = (text::brief(radius, 3), text::brief(least, 3));
        return Err(Error::input(format!(
            "a radius of {radius} is lost in the round-off of a room this large; make it at least {least}, or the room smaller"
        )));
    }
    Ok(())
}

/// The sampler for so many spheres at the start.
pub(super) fn sampler(settings: &Settings, count: usize) -> SphereSampler {
    let spread = settings.find(&SPREAD).unwrap_or(1.0);
    let square_speed = settings.get(&START_SPEED).powi(2) / SphereSampler::lightness(spread);
    SphereSampler {
        seed: settings.get(&SEED),
        radius: params::radius(settings, count),
        mass: 1.0,
        spread,
        square_speed,
    }
}

/// The spheres, the fixed ones first, and the radius of the largest that moves.
pub(super) fn generated(settings: &Settings) -> Result<(Vec<Sphere>, f64)> {
    let (chamber, count) =
        (params::chamber(settings), settings.get(&COUNT).map_or(USUAL_COUNT, |count| count as usize));
    let mint = sampler(settings, count);
    let pillars = placement::pillars(&chamber, settings.get(&FIXED) as usize).collect();
    Ok((mint.top_up(&chamber, pillars, count)?, mint.radius))
}

/// The spheres of a file, in its order. What is wrong with one is told by its row.
pub(super) fn from_file(bodies: &Bodies, settings: &Settings) -> Result<Vec<Sphere>> {
    let (chamber, count) = (params::chamber(settings), bodies.len());
    if count > MOST_SPHERES {
        return Err(Error::input(format!(
            "it has over {} rows; take some out",
            text::grouped(MOST_SPHERES as u64)
        )));
    }
    memory::room_for_bodies(0, count, Engine::BYTES_PER_SPHERE)?;
    let (radii, fixed, usual) = (
        bodies.details.extra(Spheres::RADIUS.name),
        bodies.details.extra(Spheres::FIXED.name),
        params::radius(settings, count),
    );
    let sphere = |row: usize| Sphere {
        position: bodies.get(row).position,
        velocity: bodies.get(row).velocity,
        radius: radii.map_or(usual, |radii| radii.get(row)),
        mass: if bodies.masses.is_empty() { 1.0 } else { bodies.masses.get(row) },
        motion_state: if fixed.is_some_and(|fixed| fixed.get(row) != 0.0) {
            MotionState::Fixed
        } else {
            MotionState::Flying
        },
    };
    let heaviest = (0..count)
        .map(sphere)
        .filter(|sphere| !sphere.is_fixed())
        .fold(0.0, |most, sphere| sphere.mass.max(most));
    let row_name = |row: usize| format!("row {} (line {})", row + 1, bodies.details.lines[row]);
    (0..count).try_for_each(|row| {
        check(&chamber, &sphere(row), heaviest).map_err(|error| error.within(row_name(row)))
    })?;

    let mut plan = OverlapIndex::new(&chamber, (0..count).map(|row| sphere(row).radius), count);
    for (row, sphere) in (0..count).map(sphere).enumerate() {
        if let Some(earlier) = plan.obstacle(&sphere) {
            let other = plan.spheres[earlier];
            let depth =
                text::brief(sphere.radius + other.radius - sphere.position.distance(other.position), 3);
            return Err(Error::input(format!(
                "the spheres in rows {} and {} (lines {} and {}) overlap by {depth}; move one, or make it smaller",
                earlier + 1,
                row + 1,
                bodies.details.lines[earlier],
                bodies.details.lines[row]
            )));
        }
        plan.put(sphere);
    }
    Ok(plan.spheres)
}

fn check(chamber: &RoomBounds, sphere: &Sphere, heaviest: f64) -> Result<()> {
    let problem = match *sphere {
        Sphere { radius: ..=0.0, .. } => "its radius must be above 0".to_owned(),
        Sphere { position, radius, .. }
            if !chamber.holds(position, if sphere.is_fixed() { 0.0 } else { radius }) =>
        {
            let [x, y, z] = chamber.high.to_array().map(|side| text::brief(side, 6));
            format!(
                "the sphere is not inside the room, which spans ±{x} in x, ±{y} in y and 0 to {z} in z; move it, \
                 or set width, depth and height"
            )
        }
        Sphere { motion_state: MotionState::Fixed, velocity, .. } if velocity != DVec3::ZERO => {
            "a fixed sphere cannot move; make its velocity 0, or fixed 0".to_owned()
        }
        Sphere { motion_state: MotionState::Flying, mass, .. }
            if mass <= (heaviest / WIDEST_MASSES).max(1e-60) =>
        {
            "a moving sphere's mass must be above 0, and above 1e-12 of the largest".to_owned()
        }
        Sphere { velocity, .. } if velocity.length() > FASTEST => "its speed must be at most 1e6".to_owned(),
        Sphere { radius, .. } => return check_radius(chamber, radius),
    };
    Err(Error::input(problem))
}
