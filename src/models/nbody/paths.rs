//! The marks over a cloud: the chosen star's orbit and the path of a throw.
//!
//! A path is integrated in the cloud's field as it is now, held still. That is exact for a steady cloud, and leaves
//! out the dynamical friction on a heavy object.

use super::file::DOMINANT_SHARE;
use super::population::Population;
use super::{SAMPLE, timestep};
use crate::appearance;
use crate::base::bodies::Body;
use crate::base::color::Srgb;
use crate::base::params::Settings;
use crate::physics::particles::Particle;
use crate::physics::system::System;
use crate::view::frame::Frame;
use crate::view::touch::{AIM, Throw, ThrowScale, Trace, TraceKind};
use glam::{Vec3, Vec4};

const STEPS: usize = 300;
/// A step turns a path by at most about this many radians.
const TURN: f32 = 0.045;
/// A sample's bodies are heavier than the cloud's, so they are softened by at least this, in internal lengths.
const LEAST_SOFTENING: f32 = 0.06;
const ORBIT_COLOR: Srgb = [120, 240, 215];
const THROW_COLOR: Srgb = [255, 200, 110];

/// The sources of a static field. Each is a position, GM, and a softening.
struct FrozenField(Vec<(Vec3, f32, f32)>);

impl FrozenField {
    /// The field on something with this share of the cloud's mass, as seen from a cloud that it pulls back.
    fn new(system: &System, holes: usize, particle: impl Fn(usize) -> Particle, mass_share: f64) -> Self {
        let (conditions, mass) = (system.conditions(), system.mass as f32);
        let (g, softening) = ((conditions.g * (1.0 + mass_share)) as f32, conditions.softening as f32);
        if system.solver().has_centers {
            return Self(
                system
                    .centers
                    .sources(&conditions)
                    .map(|center| (center.truncate(), g * center.w, softening))
                    .collect(),
            );
        } else if !system.solver().is_newtonian {
            return Self(vec![(system.center.as_vec3(), g * mass, softening)]);
        }
        // Black holes and dominant bodies stand for themselves, and the others for the rest of the mass.
        let sample = (0..system.bodies.len().min(SAMPLE)).map(|index| (index, particle(index)));
        let (single, others): (Vec<_>, Vec<_>) =
            sample.partition(|(index, own)| *index < holes || own.mass >= DOMINANT_SHARE as f32 * mass);
        let mass_of = |sample: &[(usize, Particle)]| sample.iter().map(|(_, own)| own.mass).sum::<f32>();
        let factor = (mass - mass_of(&single)).max(0.0) / mass_of(&others).max(f32::MIN_POSITIVE);
        let single = single.iter().map(|(_, own)| (own.position, g * own.mass, softening));
        let others = others
            .iter()
            .map(|(_, own)| (own.position, g * (factor * own.mass), softening.max(LEAST_SOFTENING)));
        Self(single.chain(others).collect())
    }

    /// The acceleration, and in `w` the depth of the potential. A source at that very position does not count.
    fn at(&self, position: Vec3) -> Vec4 {
        let pull = |&(source, gm, softening): &(Vec3, f32, f32)| {
            let toward = source - position;
            let nearness = (toward.length_squared() + softening * softening).max(1e-12).sqrt().recip();
            (toward * nearness * nearness).extend(1.0) * (gm * nearness)
        };
        self.0.iter().map(pull).sum()
    }

    /// Integrates a path by leapfrog. With a `direction` of −1 it is the path that led there.
    fn path(
        &self,
        Particle { mut position, mut velocity, .. }: Particle,
        direction: f32,
        steps: usize,
    ) -> Vec<Vec3> {
        let (mut points, mut pull) = (vec![position], self.at(position));
        for _ in 0..steps {
            let speed = velocity.length().max(0.5 * pull.w.sqrt()).max(1e-6);
            let dt = direction * TURN * (speed / pull.truncate().length()).min(2.0 / speed);
            velocity += pull.truncate() * dt / 2.0;
            position += velocity * dt;
            pull = self.at(position);
            velocity += pull.truncate() * dt / 2.0;
            points.push(position);
        }
        points
    }
}

/// `particle` gives a body as it is drawn, and `rest` is the velocity of what the camera follows.
pub(super) fn trace(
    system: &System,
    population: &Population,
    particle: impl Fn(usize) -> Particle + Copy,
    rest: Vec3,
    settings: &Settings,
    frame: &mut Frame,
) {
    let (scale, holes, total_mass) = (&system.scale, population.thrown.holes.len(), population.total_mass());
    let time = timestep::dynamical_time(system, total_mass, frame.home_radius) / 2.0;
    frame.throw_scale = Some(ThrowScale {
        rest: scale.world_velocity(rest.as_dvec3()),
        time,
        ..population.source.throw_scale(scale)
    });
    let mut add = |kind: TraceKind, color: Srgb, points: &[Vec3]| {
        let points = points.iter().map(|point| scale.world_position(point.as_dvec3())).collect();
        frame.traces.push(Trace { points, color, kind });
    };
    let as_seen = |own: Particle| Particle { velocity: own.velocity - rest, ..own };
    if let Some(index) = appearance::chosen_star(&system.bodies.attributes, settings) {
        // A body does not pull itself.
        let others = |other: usize| Particle {
            mass: if other == index { 0.0 } else { particle(other).mass },
            ..particle(other)
        };
        let (star, field) = (as_seen(particle(index)), FrozenField::new(system, holes, others, 0.0));
        add(TraceKind::Path, ORBIT_COLOR, &field.path(star, 1.0, STEPS));
        add(TraceKind::Path, ORBIT_COLOR, &field.path(star, -1.0, STEPS / 10));
        add(TraceKind::Ring, ORBIT_COLOR, &[star.position]);
    }
    if let Some(Throw { projectile, position, velocity }) =
        settings.find(&AIM).and_then(|aim| Throw::parse(&aim))
    {
        let thrown = as_seen(scale.internal(Body { position, velocity, mass: 0.0 }));
        let mass_share = projectile.mass_share() * population.source.mass / total_mass.max(f64::MIN_POSITIVE);
        let tip = thrown.position + thrown.velocity * (time / scale.time()) as f32;
        add(
            TraceKind::Path,
            THROW_COLOR,
            &FrozenField::new(system, holes, particle, mass_share).path(thrown, 1.0, STEPS),
        );
        add(TraceKind::Arrow, [255; 3], &[thrown.position, tip]);
        add(TraceKind::Ring, THROW_COLOR, &[thrown.position]);
    }
}
