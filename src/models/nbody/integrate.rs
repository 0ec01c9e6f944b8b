//! One step, by any integrator under any solver.

use super::Cloud;
use super::center::Pull;
use super::columns::Point;
use super::field::Solver;
use super::kick::Kick;
use super::params::INTEGRATOR;
use crate::base::params::Settings;
use crate::physics::NotFinite;
use glam::{DVec3, Vec3};

/// Under center pull the origin catches up when the center of mass is this many internal lengths away.
pub(super) const ORIGIN_SLACK: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Integrator {
    Leapfrog,
    Euler,
    ExplicitEuler,
    ConstantAcceleration,
    Rk4,
}

/// Where a body was when a Runge–Kutta step began, and the sum of its weighted slopes so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Stages {
    start: [Vec3; 2],
    change: [Vec3; 2],
}

impl Integrator {
    const KEYS: [(&str, Self); 5] = [
        ("leapfrog", Self::Leapfrog),
        ("euler", Self::Euler),
        ("explicit-euler", Self::ExplicitEuler),
        ("constant-acceleration", Self::ConstantAcceleration),
        ("rk4", Self::Rk4),
    ];

    pub(super) fn of(settings: &Settings) -> Self {
        let usual = if Solver::of(settings).is_true() { Self::Leapfrog } else { Self::Euler };
        let asked = Self::KEYS.into_iter().find(|&(key, _)| Some(key) == settings.get(&INTEGRATOR));
        asked.map_or(usual, |(_, integrator)| integrator)
    }

    pub(super) fn key(self) -> &'static str {
        Self::KEYS.into_iter().find(|&(_, own)| own == self).map_or("", |(key, _)| key)
    }

    /// To draw a body a time t before the end of a step of dt: x − v t + a t (b dt + c t) gives (b, c).
    pub(super) fn way_back(self) -> (f32, f32) {
        match self {
            Self::Euler => (0.0, 0.0),
            Self::ExplicitEuler => (1.0, 0.0),
            Self::Leapfrog | Self::ConstantAcceleration | Self::Rk4 => (0.0, 0.5),
        }
    }
}

/// One step, in internal units.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    integrator: Integrator,
    g: f64,
    dt: f64,
}

impl Stride {
    /// Forces are found anew after the first. Runge–Kutta is not made of kicks.
    pub(super) fn kicks(self) -> Option<Vec<Kick>> {
        let (whole, drift) = ((self.g * self.dt) as f32, self.dt as f32);
        let (half, kick) = (whole / 2.0, |before: f32, drift: f32, after: f32| Kick { before, drift, after });
        Some(match self.integrator {
            Integrator::Euler => vec![kick(whole, drift, 0.0)],
            Integrator::ExplicitEuler => vec![kick(0.0, drift, whole)],
            Integrator::ConstantAcceleration => vec![kick(half, drift, half)],
            Integrator::Leapfrog => vec![kick(half, drift, 0.0), kick(half, 0.0, 0.0)],
            Integrator::Rk4 => return None,
        })
    }
}

impl Cloud {
    pub(super) fn advance(&mut self, world_dt: f64) -> Result<(), NotFinite> {
        let (dt, g) = (world_dt / self.scale.time(), self.scale.internal_g(self.g));
        let stride = Stride { integrator: self.integrator, g, dt };
        self.scale.origin += self.scale.drift * world_dt;
        let center = self.take_on_gpu(stride).unwrap_or_else(|| self.take(stride).map(|()| self.center))?;
        // True gravity keeps the center of mass on its course, and far bodies may put it outside the cloud.
        if self.field.solver == Solver::Center && center.length() > ORIGIN_SLACK {
            self.download();
            self.recenter();
            self.solve()?;
        }
        (self.center.is_finite() && self.scale.origin.is_finite()).then_some(()).ok_or(NotFinite)
    }

    /// Moves the host's bodies.
    pub(super) fn take(&mut self, stride: Stride) -> Result<(), NotFinite> {
        let Stride { integrator, g, dt } = stride;
        if integrator == Integrator::Euler && self.field.solver == Solver::Center {
            return self.fused_step(g, dt);
        }
        let Some(kicks) = stride.kicks() else { return self.runge_kutta(dt as f32, (g * dt) as f32) };
        self.move_by(kicks[0])?;
        let is_finite = kicks[1..].iter().all(|kick| kick.apply(&mut self.columns, &self.field).is_finite());
        is_finite.then_some(()).ok_or(NotFinite)
    }

    fn fused_step(&mut self, g: f64, dt: f64) -> Result<(), NotFinite> {
        let softening = self.softening / self.scale.length;
        let pull = Pull { g, total_mass: self.mass_sum, center: self.center, softening, dt };
        let moment = self.kernel.step(&mut self.columns, &pull);
        self.moved(moment)
    }

    fn move_by(&mut self, kick: Kick) -> Result<(), NotFinite> {
        let moment = kick.apply(&mut self.columns, &self.field);
        self.moved(moment)
    }

    fn runge_kutta(&mut self, h: f32, kick: f32) -> Result<(), NotFinite> {
        const WEIGHTS: [f32; 4] = [1.0 / 6.0, 1.0 / 3.0, 1.0 / 3.0, 1.0 / 6.0];
        const NEXT_TRIAL: [f32; 3] = [0.5, 0.5, 1.0];
        self.stages.resize(self.columns.len(), Stages::default());
        for (stage, weight) in WEIGHTS.into_iter().enumerate() {
            let field = &self.field;
            self.columns.update_with(&mut self.stages, |slot, point, own| {
                if stage == 0 {
                    *own = Stages { start: [point.position, point.velocity], ..Stages::default() };
                }
                let slopes = [point.velocity * h, field.acceleration(slot, &point) * kick];
                let [position, velocity] = [0, 1].map(|part| {
                    own.change[part] += weight * slopes[part];
                    own.start[part]
                        + NEXT_TRIAL.get(stage).map_or(own.change[part], |share| share * slopes[part])
                });
                Point { position, velocity, ..point }
            });
            // A kick of nothing only sums.
            self.move_by(Kick { before: 0.0, drift: 0.0, after: 0.0 })?;
        }
        Ok(())
    }

    /// `moment` is the new sum of m x.
    fn moved(&mut self, moment: DVec3) -> Result<(), NotFinite> {
        if self.mass_sum > 0.0 {
            self.center = moment / self.mass_sum;
        }
        if moment.is_finite() { self.solve() } else { Err(NotFinite) }
    }

    /// Moves the origin onto the center of mass, so that a wandering cloud keeps its digits.
    fn recenter(&mut self) {
        let totals = self.columns.totals();
        let (shift, boost) = (totals.center.as_vec3(), totals.velocity.as_vec3());
        self.columns.update(0..self.columns.len(), |_, point| Point {
            position: point.position - shift,
            velocity: point.velocity - boost,
            ..point
        });
        self.scale.origin = self.scale.world_position(shift.as_dvec3());
        self.scale.drift = self.scale.world_velocity(boost.as_dvec3());
        self.center = self.columns.totals().center;
    }
}
