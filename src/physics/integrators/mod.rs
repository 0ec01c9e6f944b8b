//! Integrators for particles. A new integrator is one file and one line in [`INTEGRATORS`].

mod constant_acceleration;
mod euler;
mod explicit_euler;
mod leapfrog;
mod rk4;
mod step;

pub(crate) use step::{KickDriftKick, Pass, Rule, Scratch, Step};

use super::forces::Solver;
use crate::base::params::{Effect, Group, Kind, Param, Settings, Spec};

const INTEGRATORS: &[&Integrator] = &[
    &leapfrog::INTEGRATOR,
    &euler::INTEGRATOR,
    &rk4::INTEGRATOR,
    &explicit_euler::INTEGRATOR,
    &constant_acceleration::INTEGRATOR,
];

pub(crate) struct Integrator {
    pub(crate) name: &'static str,
    /// Lists the operations of one step of `dt`. The forces are current at its start, and must be so at its end.
    step: fn(&mut Step, dt: f64),
    /// `[b, c]` such that a time t before the end of a step, a particle was at `x − v t + a t (b dt + c t)`.
    pub(crate) interpolation: [f64; 2],
}

const NAMES: [&str; INTEGRATORS.len()] = {
    let (mut names, mut index) = ([""; INTEGRATORS.len()], 0);
    while index < names.len() {
        (names[index], index) = (INTEGRATORS[index].name, index + 1);
    }
    names
};

pub(crate) const INTEGRATOR: Param<Option<&str>> = Param::new(Spec {
    key: "integrator",
    label: "Integrator",
    help: "Leapfrog and Euler are symplectic. Auto is leapfrog under true gravity, and otherwise Euler.",
    kind: Kind::Choice(&NAMES),
    default: "auto",
    group: Group::Physics,
    effect: Effect::Live,
    ..Spec::BASE
});

impl Integrator {
    pub(crate) fn of(settings: &Settings) -> &'static Self {
        let usual =
            if Solver::of(settings).is_newtonian { &leapfrog::INTEGRATOR } else { &euler::INTEGRATOR };
        INTEGRATORS.iter().find(|own| Some(own.name) == settings.get(&INTEGRATOR)).unwrap_or(&usual)
    }

    /// Whether it can take [block time steps](super::block_steps).
    pub(crate) fn takes_blocks(&self) -> bool {
        self.name == leapfrog::INTEGRATOR.name
    }

    /// Replaces the passes in `step` with those of a step of `dt`.
    pub(crate) fn plan(&self, step: &mut Step, dt: f64) {
        step.clear();
        (self.step)(step, dt);
    }

    /// How far its velocities are behind its positions, in steps. A symmetric method's are not.
    pub(crate) fn velocity_lag(&self) -> f64 {
        let mut step = Step::default();
        self.plan(&mut step, 1.0);
        if let Some(Pass::Move(first)) = step.passes().first() {
            first.before - first.drift / 2.0
        } else {
            0.0
        }
    }
}
