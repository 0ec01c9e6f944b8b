//! A cart on a spring that carries a pendulum. The coordinates are the cart's displacement x, the angle θ, and
//! the phase of the drive that shakes the wall.

use crate::physics::ode::{Law, Phase, Stiffness, TrialState};
use glam::DVec2;

/// The index of the drive's phase among the coordinates.
pub(super) const PHASE: usize = 2;
const STIFF_RATIO: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Constants {
    pub(super) cart_mass: f64,
    pub(super) bob_mass: f64,
    pub(super) length: f64,
    pub(super) stiffness: f64,
    pub(super) gravity: f64,
    /// The drag on each mass is this times its momentum.
    pub(super) damping: f64,
    /// The wall moves by `drive` sin(`drive_frequency` t).
    pub(super) drive: f64,
    pub(super) drive_frequency: f64,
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
            self.stiffness * (x[0] - self.wall(x)).powi(2) / 2.0,
            2.0 * self.weight_times_length() * (x[1] / 2.0).sin().powi(2),
        ]
    }

    /// How far the drive has moved the wall.
    pub(super) fn wall(&self, x: &[f64]) -> f64 {
        self.drive * x[PHASE].sin()
    }

    /// The rate of the drive's phase, which stands still while there is no drive.
    pub(super) fn phase_rate(&self) -> f64 {
        if self.drive > 0.0 { self.drive_frequency } else { 0.0 }
    }

    /// The steady response of θ to a small drive at a frequency, as a complex amplitude: θ = Im(Θ exp(i phase)).
    pub(super) fn response(&self, frequency: f64) -> DVec2 {
        let Self { cart_mass, bob_mass, length, stiffness, gravity, damping, drive, .. } = *self;
        // Each x″ + γx′ becomes s X. `rotate` multiplies complex numbers.
        let s = DVec2::new(-frequency * frequency, damping * frequency);
        let [cart, bob] =
            [(cart_mass + bob_mass) * s + stiffness * DVec2::X, length * s + gravity * DVec2::X];
        let determinant = cart.rotate(bob) - bob_mass * length * s.rotate(s);
        -stiffness * drive * s.rotate(DVec2::new(determinant.x, -determinant.y))
            / determinant.length_squared()
    }

    /// The rate of the pendulum's own swing, or 1 with no gravity.
    fn swing_rate(&self) -> f64 {
        Some((self.gravity / self.length).sqrt()).filter(|&rate| rate > 0.0).unwrap_or(1.0)
    }

    /// The time scale of what is left when the stiff part of the motion has died down.
    pub(super) fn slow_timescale(&self, phase: &Phase) -> f64 {
        [self.swing_rate(), self.phase_rate(), phase.v[1].abs()].into_iter().fold(1e-3, f64::max).recip()
    }

    fn weight_times_length(&self) -> f64 {
        self.bob_mass * self.gravity * self.length
    }

    /// The time in which the fastest part turns a radian.
    pub(super) fn timescale(&self, phase: &Phase) -> f64 {
        let energy: f64 = self.energy_parts(&phase.x, &phase.v).iter().sum();
        let whirl = (2.0 * energy / (self.cart_mass + self.bob_mass)).sqrt() / self.length;
        [self.modes()[1], self.damping, self.phase_rate(), whirl, phase.v[1].abs()]
            .into_iter()
            .fold(1e-3, f64::max)
            .recip()
    }
}

impl Law for Constants {
    fn accelerate(&self, TrialState { base, offset, v }: TrialState<'_>, out: &mut [f64]) {
        let Self { length: l, gravity: g, .. } = *self;
        // The angle-sum formulas keep the offset's digits when θ has wound through many turns.
        let ((sin_base, cos_base), (sin_offset, cos_offset)) = (base[1].sin_cos(), offset[1].sin_cos());
        let (sin, cos) =
            (sin_base * cos_offset + cos_base * sin_offset, cos_base * cos_offset - sin_base * sin_offset);
        let wall = if self.drive > 0.0 { self.drive * (base[PHASE] + offset[PHASE]).sin() } else { 0.0 };
        let spring = self.stiffness / self.bob_mass * (base[0] + offset[0] - wall);
        let cart =
            (sin * (l * v[1] * v[1] + g * cos) - spring) / (self.cart_mass / self.bob_mass + sin * sin);
        out[0] = cart - self.damping * v[0];
        out[1] = -(g * sin + cart * cos) / l - self.damping * v[1];
    }

    fn energies(&self, phase: &Phase) -> [f64; 2] {
        let [kinetic, spring, height] = self.energy_parts(&phase.x, &phase.v);
        [kinetic, spring + height - self.weight_times_length()]
    }

    /// The equations are stiff if a mode is overdamped, or the spring is far faster than the swing.
    fn stiffness(&self) -> Option<Stiffness> {
        let [slow, fast] = self.modes();
        let is_stiff = self.damping > 2.0 * slow || fast > STIFF_RATIO * self.swing_rate();
        is_stiff.then(|| Stiffness { timescale: fast.max(self.damping).recip(), scales: [self.length, 1.0] })
    }

    fn feels_velocity(&self) -> bool {
        true
    }
}
