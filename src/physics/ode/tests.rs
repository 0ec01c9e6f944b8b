use super::tables::{self, NODES};
use super::*;

/// x″ = −x − 2 ζ x′.
struct Spring(f64);

impl Law for Spring {
    fn accelerate(&self, trial: TrialState<'_>, out: &mut [f64]) {
        out[0] = -(trial.base[0] + trial.offset[0]) - 2.0 * self.0 * trial.v[0];
    }

    fn energies(&self, phase: &Phase) -> [f64; 2] {
        [phase.v[0].powi(2) / 2.0, phase.x[0].powi(2) / 2.0]
    }

    fn feels_velocity(&self) -> bool {
        self.0 != 0.0
    }
}

impl Spring {
    fn released(&self, integrator: Integrator) -> Motion {
        Motion::new(integrator, self, 0.0, Phase { x: vec![1.0, 0.0, 0.0, 0.0], v: vec![0.0; 4] }, 1.0)
    }

    fn exact(&self, time: f64) -> f64 {
        let rate = (1.0 - self.0 * self.0).sqrt();
        (-self.0 * time).exp() * ((rate * time).cos() + self.0 / rate * (rate * time).sin())
    }
}

#[test]
fn the_nodes_integrate_polynomials_up_to_degree_14() {
    let [weights, _] = tables::integrals(1.0);
    let error = |power: i32| {
        let mut g = NODES.map(|node| node.powi(power));
        for (k, j) in (1..8).flat_map(|k| (0..k).map(move |j| (k, j))) {
            g[k] = (g[k] - g[j]) * tables::PER_GAP[k][j];
        }
        (g.iter().zip(weights).map(|(g, weight)| g * weight).sum::<f64>() - 1.0 / f64::from(power + 1)).abs()
    };
    assert!((0..=14).all(|power| error(power) < 1e-14) && error(15) > 1e-10);
}

#[test]
fn the_adaptive_integrator_is_at_round_off_between_its_steps_too() {
    for spring in [Spring(0.0), Spring(0.05)] {
        let mut motion = spring.released(Integrator::Adaptive);
        for step in 0..3200 {
            let (time, dt) = (f64::from(step) / 32.0, 1.0 / 32.0);
            motion.advance(&spring, time, dt, true).unwrap();
            assert!((motion.phase().x[0] - spring.exact(time + dt)).abs() < 1e-13, "{time}");
            // Hermite's bound, for notes that are at most a quarter apart.
            assert!(
                (motion.at(time + 0.3 * dt).x[0] - spring.exact(time + 0.3 * dt)).abs()
                    < 0.25f64.powi(4) / 384.0
            );
        }
    }
}

#[test]
fn a_history_keeps_the_latest_states_within_bounds() {
    let (spring, dt) = (Spring(0.0), 0.001);
    let mut motion = spring.released(Integrator::Rk4);
    (0..200_000).for_each(|step| motion.advance(&spring, f64::from(step) * dt, dt, true).unwrap());
    let (history, reach) = (motion.history(), motion.history().time_span(200.0));
    assert!(history.between(0.0, 201.0).count() <= 5000 && reach > 50.0);
    assert!((motion.at(200.0 - reach).x[0] - spring.exact(200.0 - reach)).abs() < 1e-8);
}
