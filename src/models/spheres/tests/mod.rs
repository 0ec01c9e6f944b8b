//! The engine, against closed forms and a plain predictor. Scenes are tested in `director`.

mod exact;
mod oracle;
mod rest;

use super::*;
use crate::physics::hard_spheres::engine::Engine;
use crate::physics::hard_spheres::sphere::{MotionState, RoomBounds, Sphere};

const G: f64 = 9.81;

fn cube(gravity: f64, restitution: f64) -> RoomBounds {
    RoomBounds { low: DVec3::new(-2.0, -2.0, 0.0), high: DVec3::new(2.0, 2.0, 4.0), gravity, restitution }
}

fn ball(position: [f64; 3], velocity: [f64; 3], radius: f64) -> Sphere {
    Sphere {
        position: position.into(),
        velocity: velocity.into(),
        radius,
        mass: 1.0,
        motion_state: MotionState::Flying,
    }
}

fn fixed(position: [f64; 3], radius: f64) -> Sphere {
    Sphere { motion_state: MotionState::Fixed, ..ball(position, [0.0; 3], radius) }
}

fn engine(chamber: RoomBounds, spheres: &[Sphere]) -> Engine {
    let mut engine = Engine::new(chamber, true);
    engine.load(chamber, spheres.to_vec());
    engine
}

/// In a cube of side 4, unless they say otherwise.
fn generated(set: &[(&str, &str)]) -> Engine {
    let common = Settings::default().declare(&[crate::base::params::Spec { key: "speed", ..DT.spec }]);
    let settings = declare(common).with(&[("width", "4"), ("depth", "4"), ("height", "4")]).with(set);
    engine(params::chamber(&settings), &start::generated(&settings).unwrap().0)
}

fn moving(engine: &Engine) -> impl Iterator<Item = Sphere> {
    engine.spheres().filter(|sphere| !sphere.is_fixed())
}

fn energy(engine: &Engine) -> f64 {
    let each = |sphere: Sphere| {
        sphere.velocity.length_squared() / 2.0 + engine.chamber().gravity * sphere.position.z
    };
    moving(engine).map(|sphere| sphere.mass * each(sphere)).sum()
}

fn rms_speed(engine: &Engine) -> f64 {
    (moving(engine).map(|sphere| sphere.velocity.length_squared()).sum::<f64>()
        / moving(engine).count() as f64)
        .sqrt()
}

fn asleep(engine: &Engine) -> usize {
    engine.spheres().filter(|sphere| sphere.motion_state == MotionState::Asleep).count()
}

/// The deepest overlap with a sphere or a wall, in radii.
fn deepest(engine: &Engine) -> f64 {
    let (spheres, chamber) = (engine.spheres().collect::<Vec<_>>(), engine.chamber());
    let of = |(index, own): (usize, &Sphere)| {
        let wall = own.radius - (own.position - chamber.low).min(chamber.high - own.position).min_element();
        let others = spheres[..index].iter().map(|other| {
            (own.radius + other.radius - own.position.distance(other.position)) / own.radius.min(other.radius)
        });
        others.fold(wall / own.radius, f64::max)
    };
    spheres.iter().enumerate().map(of).fold(f64::MIN, f64::max)
}

fn events(engine: &Engine) -> u64 {
    engine.counts.collisions + engine.counts.wall_hits
}

/// Runs past a time, and checks that exactly one thing is hit within `within` of it, and nothing before.
#[track_caller]
fn expect_hit(engine: &mut Engine, time: f64, within: f64) {
    let before = events(engine);
    engine.run_to(time - within).unwrap();
    assert_eq!(events(engine), before, "early for {time}");
    engine.run_to(time + within).unwrap();
    assert_eq!(events(engine), before + 1, "at {time}");
}
