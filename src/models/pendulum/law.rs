//! A cart on a spring that carries a pendulum. The coordinates are the spring's stretch x and the angle θ.

use crate::physics::ode::{Law, Phase, Trial};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Constants {
    pub(super) cart_mass: f64,
    pub(super) bob_mass: f64,
    pub(super) length: f64,
    pub(super) stiffness: f64,
    pub(super) gravity: f64,
    /// The drag on each mass is this times its momentum.
    pub(super) damping: f64,
}

impl Constants {
    /// The angular frequencies of small swings, slow and fast: the roots of
    /// M l ω⁴ − (k l + (M + m) g) ω² + k g = 0.
    pub(super) fn modes(&self) -> [f64; 2] {
        let (spring, swing) = (self.stiffness / self.cart_mass, self.gravity / self.length);
        let sum = spring + swing * (1.0 + self.bob_mass / self.cart_mass);
        let fast = (sum + (sum * sum - 4.0 * spring * swing).max(0.0).sqrt()) / 2.0;
        [if fast > 0.0 { spring * swing / fast } else { 0.0 }, fast].map(f64::sqrt)
    }

    /// x and θ in the mode with this frequency, where the larger of x/l and θ is 1.
    pub(super) fn shape(&self, frequency: f64) -> [f64; 2] {
        let (x, theta) = (self.gravity / self.length - frequency * frequency, frequency * frequency);
        let size = x.abs().max(theta);
        if size > 0.0 { [self.length * x / size, theta / size] } else { [self.length, 0.0] }
    }

    /// Returns the kinetic energy, the spring's energy, and the bob's potential energy above its lowest point.
    pub(super) fn energy_parts(&self, x: &[f64], v: &[f64]) -> [f64; 3] {
        let (sin, cos) = x[1].sin_cos();
        let (across, up) = (v[0] + self.length * cos * v[1], self.length * sin * v[1]);
        [
            (self.cart_mass * v[0] * v[0] + self.bob_mass * (across * across + up * up)) / 2.0,
            self.stiffness * x[0] * x[0] / 2.0,
            2.0 * self.weight_times_length() * (x[1] / 2.0).sin().powi(2),
        ]
    }

    fn weight_times_length(&self) -> f64 {
        self.bob_mass * self.gravity * self.length
    }

    /// The time in which the fastest part turns a radian.
    pub(super) fn timescale(&self, phase: &Phase) -> f64 {
        let energy: f64 = self.energy_parts(&phase.x, &phase.v).iter().sum();
        let whirl = (2.0 * energy / (self.cart_mass + self.bob_mass)).sqrt() / self.length;
        [self.modes()[1], self.damping, whirl, phase.v[1].abs()].into_iter().fold(1e-3, f64::max).recip()
    }
}

impl Law for Constants {
    fn accelerate(&self, Trial { base, offset, v }: Trial<'_>, out: &mut [f64]) {
        let Self { length: l, gravity: g, .. } = *self;
        // The angle-sum formulas keep the offset's digits when θ has wound through many turns.
        let ((sin_base, cos_base), (sin_offset, cos_offset)) = (base[1].sin_cos(), offset[1].sin_cos());
        let (sin, cos) =
            (sin_base * cos_offset + cos_base * sin_offset, cos_base * cos_offset - sin_base * sin_offset);
        let spring = self.stiffness / self.bob_mass * (base[0] + offset[0]);
        let cart =
            (sin * (l * v[1] * v[1] + g * cos) - spring) / (self.cart_mass / self.bob_mass + sin * sin);
        out[0] = cart - self.damping * v[0];
        out[1] = -(g * sin + cart * cos) / l - self.damping * v[1];
    }

    fn energies(&self, phase: &Phase) -> [f64; 2] {
        let [kinetic, spring, height] = self.energy_parts(&phase.x, &phase.v);
        [kinetic, spring + height - self.weight_times_length()]
    }

    fn feels_velocity(&self) -> bool {
        true
    }
}
