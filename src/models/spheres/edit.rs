//! Changes to the room during a run: a new count, a throw and a shake.

use super::Spheres;
use super::params::{self, FASTEST, MOST_SPHERES, RADIUS, SEED, SPREAD};
use super::start::SphereSampler;

use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::random::Random;
use crate::physics::hard_spheres::sphere::{MotionState, RoomBounds, Sphere};
use glam::{DVec2, DVec3};

const GESTURES: u64 = 2;
/// A thrown sphere has at least this share of the room's shortest side as its radius, so that it shows.
const THROWN_RADIUS: f64 = 0.06;

/// A speed that takes a sphere about across the room, or to its ceiling.
pub(super) fn crossing_speed(chamber: &RoomBounds) -> f64 {
    (2.0 * chamber.gravity * chamber.high.z).sqrt().max(chamber.size().max_element())
}

/// Returns random numbers that differ for each action, and repeat when the run is rewound.
fn random_stream(model: &Spheres, settings: &Settings) -> Random {
    let (tally, engine) = (model.engine.counts, &model.engine);
    let moment = engine.time().to_bits() ^ tally.collisions ^ (engine.len() as u64) << 32;
    Random::new(settings.get(&SEED), GESTURES, moment)
}

/// The newest go first, and newcomers have the mean energy of motion. With `radius = auto` generated
/// spheres are resized.
pub(super) fn recounted(model: &Spheres, count: usize, settings: &Settings) -> Result<(Vec<Sphere>, f64)> {
    let is_resized = model.file.is_none() && settings.get(&RADIUS).is_none();
    let radius = if is_resized { params::radius(settings, count) } else { model.radius };
    let (mut spheres, mut moving) = (Vec::with_capacity(model.engine.len()), 0);
    for sphere in model.engine.spheres() {
        moving += usize::from(!sphere.is_fixed());
        spheres.extend((sphere.is_fixed() || moving <= count).then_some(sphere));
    }
    if radius != model.radius || count < model.moving() {
        for sphere in spheres.iter_mut().filter(|sphere| !sphere.is_fixed()) {
            // A sphere that was thrown in keeps its size relative to the room.
            sphere.radius = match sphere.radius {
                own if own == model.radius => radius,
                own if own > model.radius => own.max(radius),
                own => (own * radius / model.radius).min(radius),
            };
            sphere.wake();
        }
    }
    let (mass, spread) = (model.mass, if model.file.is_none() { settings.get(&SPREAD) } else { 1.0 });
    let square_speed = 2.0 * model.energies()[0] / (mass * model.moving().max(1) as f64);
    let mint = SphereSampler { seed: settings.get(&SEED), radius, mass, spread, square_speed };
    Ok((mint.top_up(model.engine.chamber(), spheres, count)?, radius))
}

/// The room moves and stops, which inside is a kick to all, each a little different.
pub(super) fn shaken(model: &Spheres, settings: &Settings) -> Vec<Sphere> {
    let (mut random, speed) = (random_stream(model, settings), crossing_speed(model.engine.chamber()));
    let jolt = (0.25 * DVec2::from_angle(random.angle())).extend(0.55);
    let mut spheres: Vec<Sphere> = model.engine.spheres().collect();
    for sphere in spheres.iter_mut().filter(|sphere| !sphere.is_fixed()) {
        sphere.velocity += speed * (jolt + 0.12 * random.normal_vector());
        sphere.wake();
    }
    spheres
}

/// Returns the spheres with one more, tossed from an upper edge toward the middle of the floor.
pub(super) fn with_one_tossed(model: &Spheres, settings: &Settings) -> Result<Vec<Sphere>> {
    let (mut random, chamber) = (random_stream(model, settings), model.engine.chamber());
    let mut attempt = || {
        let from = chamber.high * DVec2::from_angle(random.angle()).extend(1.0);
        with_one_thrown(model, from, -from.normalize() * crossing_speed(chamber))
    };
    (0..8).fold(attempt(), |outcome, _| outcome.or_else(|_| attempt()))
}

pub(super) fn with_one_thrown(model: &Spheres, from: DVec3, velocity: DVec3) -> Result<Vec<Sphere>> {
    if velocity.length() > FASTEST || model.moving() >= MOST_SPHERES {
        return Err(Error::input("a throw needs a speed of at most 1e6, and under ten million spheres"));
    }
    let (chamber, way) = (model.engine.chamber(), velocity.normalize_or_zero());
    let radius = model.radius.max(THROWN_RADIUS * chamber.size().min_element());
    // In a crowded room, a sphere of the usual size may still fit.
    let found = [radius, model.radius]
        .into_iter()
        .find_map(|radius| Some((first_gap(model, from, way, radius)?, radius)));
    let (position, radius) = found
        .ok_or_else(|| Error::input("there is no room for a sphere along that throw; aim at a free place"))?;
    let mass = model.mass * (radius / model.radius).powi(3);
    Ok(model
        .engine
        .spheres()
        .chain([Sphere { position, velocity, radius, mass, motion_state: MotionState::Flying }])
        .collect())
}

/// The first place along a ray where a sphere would be inside the room and touch nothing.
fn first_gap(model: &Spheres, from: DVec3, way: DVec3, radius: f64) -> Option<DVec3> {
    let (chamber, radius) = (model.engine.chamber(), radius * (1.0 + 1e-6));
    let [low, high] = chamber.inner(radius);
    let entry = ((low - from) / way).min((high - from) / way).to_array();
    let mut distance = entry.into_iter().filter(|distance| distance.is_finite()).fold(0.0, f64::max);
    // A throw that only grazes the room is moved inside it.
    let from = (from + way * distance).min(high).max(low);
    let blocked = |sphere: Sphere| {
        let (offset, reach) = (sphere.position - from, sphere.radius + radius);
        let square = reach * reach - (offset - way * offset.dot(way)).length_squared();
        (square > 0.0).then(|| [offset.dot(way) - square.sqrt(), offset.dot(way) + square.sqrt()])
    };
    let mut stretches: Vec<[f64; 2]> = model.engine.spheres().filter_map(blocked).collect();
    stretches.sort_by(|a, b| a[0].total_cmp(&b[0]));
    distance =
        stretches.iter().fold(0.0, |clear, &[start, end]| if start < clear { end.max(clear) } else { clear });
    let is_stuck = way == DVec3::ZERO && !stretches.is_empty();
    Some(from + way * distance).filter(|&place| !is_stuck && chamber.holds(place, radius))
}
