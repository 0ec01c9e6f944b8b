//! Black holes, the chosen star's orbit, and the path of a throw.
//!
//! A path is that through the cloud as it is now, held still. That is exact for a steady cloud, and
//! leaves out the drag that a heavy guest feels.

use super::columns::{Columns, Point};
use super::{Cloud, SAMPLE};
use crate::base::bodies::Body;
use crate::base::color::Srgb;
use crate::view::frame::{Frame, Sampling};
use crate::view::touch::{AIM, Sling, Throw, Trace, TraceKind};
use glam::{Vec3, Vec4};

const STEPS: usize = 300;
/// A step turns a path by at most about this many radians.
const TURN: f32 = 0.045;
/// A sample's bodies are heavier than the cloud's, so they are softened by at least this, in internal lengths.
const LEAST_SOFTENING: f32 = 0.06;
const ORBIT_COLOR: Srgb = [120, 240, 215];
const THROW_COLOR: Srgb = [255, 200, 110];

/// Positions with G times their masses, and the softening.
struct Lookout(Vec<Vec4>, f32);

impl Lookout {
    /// The acceleration, and the depth of the potential.
    fn pull(&self, place: Vec3) -> Vec4 {
        let pull = |source: &Vec4| {
            let toward = source.truncate() - place;
            let near = (toward.length_squared() + self.1 * self.1).max(1e-12).sqrt().recip();
            (toward * near * near).extend(1.0) * (source.w * near)
        };
        self.0.iter().map(pull).sum()
    }

    /// By leapfrog. With a `direction` of −1 it is the way that led there.
    fn path(
        &self,
        Point { mut position, mut velocity, .. }: Point,
        direction: f32,
        steps: usize,
    ) -> Vec<Vec3> {
        let (mut points, mut pull) = (vec![position], self.pull(position));
        for _ in 0..steps {
            let speed = velocity.length().max(0.5 * pull.w.sqrt()).max(1e-6);
            let dt = direction * TURN * (speed / pull.truncate().length()).min(2.0 / speed);
            velocity += pull.truncate() * dt / 2.0;
            position += velocity * dt;
            pull = self.pull(position);
            velocity += pull.truncate() * dt / 2.0;
            points.push(position);
        }
        points
    }
}

impl Cloud {
    /// The pull on something of this mass, as seen from a cloud that it pulls back.
    fn lookout(&self, first: &Columns, mass: f64) -> Lookout {
        let g = (self.scale.internal_g(self.g) * (1.0 + mass / self.total_mass())) as f32;
        let softening = (self.softening / self.scale.length) as f32;
        if !self.field.solver.is_true() {
            return Lookout(vec![self.center.as_vec3().extend(g * self.mass_sum as f32)], softening);
        }
        let mut sources: Vec<Vec4> =
            self.shown.clone().take(SAMPLE).map(|slot| first.position_and_mass(slot)).collect();
        let (holes, others) = sources.split_at_mut(self.guests.holes.len());
        let weight = |sources: &[Vec4]| sources.iter().map(|source| source.w).sum::<f32>();
        let share = (self.mass_sum as f32 - weight(holes)) / weight(others).max(f32::MIN_POSITIVE);
        holes.iter_mut().for_each(|hole| hole.w *= g);
        others.iter_mut().for_each(|other| other.w *= g * share);
        Lookout(sources, softening.max(LEAST_SOFTENING))
    }

    /// `drawn` says where a slot's body is in the picture, and `rest` is the velocity of what the camera follows.
    pub(super) fn trace(
        &self,
        first: &Columns,
        drawn: impl Fn(usize) -> Point,
        rest: Vec3,
        sampling: &Sampling<'_>,
        frame: &mut Frame,
    ) {
        let sling = Sling {
            rest: self.scale.world_velocity(rest.as_dvec3()),
            time: self.dynamical_time(frame.home_radius) / 2.0,
        };
        frame.sling = Some(sling);
        let mut add = |kind: TraceKind, color: Srgb, points: &[Vec3]| {
            let points = points.iter().map(|point| self.scale.world_position(point.as_dvec3())).collect();
            frame.traces.push(Trace { points, color, kind });
        };
        let as_seen = |point: Point| Point { velocity: point.velocity - rest, ..point };
        if let Some(star) = self.looks.star.map(|slot| as_seen(drawn(slot))) {
            let lookout = self.lookout(first, 0.0);
            add(TraceKind::Path, ORBIT_COLOR, &lookout.path(star, 1.0, STEPS));
            add(TraceKind::Path, ORBIT_COLOR, &lookout.path(star, -1.0, STEPS / 10));
            add(TraceKind::Ring, ORBIT_COLOR, &[star.position]);
        }
        if let Some(Throw { guest, position, velocity }) =
            sampling.settings.find(&AIM).and_then(|aim| Throw::parse(&aim))
        {
            let thrown = as_seen(self.scale.internal(Body { position, velocity, mass: 0.0 }));
            let tip = thrown.position + thrown.velocity * (sling.time / self.scale.time()) as f32;
            add(
                TraceKind::Path,
                THROW_COLOR,
                &self.lookout(first, self.guest_mass(guest)).path(thrown, 1.0, STEPS),
            );
            add(TraceKind::Arrow, [255; 3], &[thrown.position, tip]);
            add(TraceKind::Ring, THROW_COLOR, &[thrown.position]);
        }
        (0..self.guests.holes.len())
            .for_each(|slot| add(TraceKind::Hole, THROW_COLOR, &[drawn(slot).position]));
    }
}
