//! The integrators whose step is given.

use super::{Integrator, Law, Phase, TrialState};

/// Enough for the implicit half kick to settle at any step that is stable.
const MOST_ROUNDS: usize = 40;

#[derive(Clone)]
pub(super) struct Fixed {
    pub(super) phase: Phase,
    /// The accelerations at `phase`.
    a: Vec<f64>,
    zeros: Vec<f64>,
    /// The start of a step, and the change so far.
    stages: [Phase; 2],
}

fn add(sum: &mut [f64], factor: f64, rates: &[f64]) {
    sum.iter_mut().zip(rates).for_each(|(sum, rate)| *sum += factor * rate);
}

impl Fixed {
    pub(super) fn new(phase: Phase, law: &dyn Law) -> Self {
        let zeros = vec![0.0; phase.x.len()];
        let mut fixed = Self { stages: [phase.clone(), phase.clone()], phase, a: zeros.clone(), zeros };
        fixed.feel(law);
        fixed
    }

    fn feel(&mut self, law: &dyn Law) {
        law.accelerate(
            TrialState { base: &self.phase.x, offset: &self.zeros, v: &self.phase.v },
            &mut self.a,
        );
    }

    fn kick(&mut self, dt: f64) {
        add(&mut self.phase.v, dt, &self.a);
    }

    fn drift(&mut self, dt: f64) {
        add(&mut self.phase.x, dt, &self.phase.v);
    }

    pub(super) fn step(&mut self, integrator: Integrator, law: &dyn Law, dt: f64) {
        let share_before = match integrator {
            Integrator::Euler => 1.0,
            Integrator::ExplicitEuler => 0.0,
            Integrator::ConstantAcceleration => 0.5,
            Integrator::Leapfrog => return self.leapfrog(law, dt),
            Integrator::Rk4 | Integrator::Adaptive | Integrator::Hermite => return self.runge_kutta(law, dt),
        };
        self.kick(share_before * dt);
        self.drift(dt);
        self.kick((1.0 - share_before) * dt);
        self.feel(law);
    }

    /// Takes a leapfrog step. If the force depends on velocity, both kicks use the midpoint velocity, which keeps
    /// the step reversible and of second order.
    fn leapfrog(&mut self, law: &dyn Law, dt: f64) {
        let Self { phase, stages: [start, _], .. } = self;
        start.v.clone_from(&phase.v);
        self.kick(dt / 2.0);
        for _ in 0..if law.feels_velocity() { MOST_ROUNDS } else { 0 } {
            self.feel(law);
            let Self { phase, stages: [start, before], .. } = self;
            before.v.clone_from(&phase.v);
            phase.v.clone_from(&start.v);
            self.kick(dt / 2.0);
            if self.phase.v == self.stages[1].v {
                break;
            }
        }
        self.drift(dt);
        self.feel(law);
        self.kick(dt / 2.0);
        if law.feels_velocity() {
            self.feel(law);
        }
    }

    fn runge_kutta(&mut self, law: &dyn Law, dt: f64) {
        const WEIGHTS: [f64; 4] = [1.0 / 6.0, 1.0 / 3.0, 1.0 / 3.0, 1.0 / 6.0];
        const NEXT_TRIAL: [f64; 3] = [0.5, 0.5, 1.0];
        let Self { phase, stages: [start, change], .. } = self;
        start.x.clone_from(&phase.x);
        start.v.clone_from(&phase.v);
        change.x.fill(0.0);
        change.v.fill(0.0);
        for (stage, weight) in WEIGHTS.into_iter().enumerate() {
            let Self { phase, a, stages: [start, change], .. } = self;
            add(&mut change.x, weight * dt, &phase.v);
            add(&mut change.v, weight * dt, a);
            let trial = NEXT_TRIAL.get(stage).map(|share| share * dt);
            phase.x.clone_from(&start.x);
            add(&mut phase.x, trial.unwrap_or(1.0), if trial.is_some() { &phase.v } else { &change.x });
            phase.v.clone_from(&start.v);
            add(&mut phase.v, trial.unwrap_or(1.0), if trial.is_some() { a } else { &change.v });
            self.feel(law);
        }
    }
}
