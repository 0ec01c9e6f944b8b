//! The operations that an integrator is written in. They are recorded as passes over the particles, which a
//! backend then runs. Kicks and a drift that follow each other share one pass.

use crate::physics::particles::Particle;
use glam::Vec3;

/// `v += a before;    x += v drift;    v += a after`, with the same acceleration in both kicks.
#[derive(Clone, Copy, Default)]
pub(crate) struct KickDriftKick {
    pub(crate) before: f64,
    pub(crate) drift: f64,
    pub(crate) after: f64,
}

/// Scratch memory for each particle, which lasts from one [`Rule`] to the next.
pub(crate) type Scratch = [Vec3; 4];
/// Gives a particle's new state, from its present state and acceleration.
pub(crate) type Rule = dyn Fn(Particle, Vec3, &mut Scratch) -> Particle + Send + Sync;

pub(crate) enum Pass {
    Move(KickDriftKick),
    /// An arbitrary update of each particle. Only the CPU can run it.
    Custom(Box<Rule>),
    Forces,
}

/// The passes of one step.
#[derive(Default)]
pub(crate) struct Step(Vec<Pass>);

impl Step {
    /// `v += a dt`
    pub(super) fn kick(&mut self, dt: f64) {
        match self.0.last_mut() {
            Some(Pass::Move(last)) if last.drift != 0.0 => last.after += dt,
            _ => self.0.push(Pass::Move(KickDriftKick { before: dt, ..Default::default() })),
        }
    }

    /// `x += v dt`
    pub(super) fn drift(&mut self, dt: f64) {
        match self.0.last_mut() {
            Some(Pass::Move(last)) if last.after == 0.0 => last.drift += dt,
            _ => self.0.push(Pass::Move(KickDriftKick { drift: dt, ..Default::default() })),
        }
    }

    /// Computes the accelerations at the present positions.
    pub(super) fn forces(&mut self) {
        self.0.push(Pass::Forces);
    }

    /// Changes each particle in a way that is neither a kick nor a drift.
    pub(super) fn update(
        &mut self,
        rule: impl Fn(Particle, Vec3, &mut Scratch) -> Particle + Send + Sync + 'static,
    ) {
        self.0.push(Pass::Custom(Box::new(rule)));
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn passes(&self) -> &[Pass] {
        &self.0
    }
}
