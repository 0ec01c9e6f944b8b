//! The drift of the conserved quantities that is due to integration alone. The jump that a deliberate change
//! causes is measured and left out.

use crate::models::Model;
use crate::physics::Conserved;
use crate::physics::sph::GasTotals;
use glam::DVec3;

/// The diagnostics at one time. Each drift is relative to its quantity's typical size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DriftReading {
    pub(crate) time: f64,
    /// The time from which the drifts are counted.
    pub(crate) since: f64,
    pub(crate) energy: f64,
    pub(crate) energy_drift: f64,
    pub(crate) momentum_drift: f64,
    pub(crate) angular_momentum_drift: f64,
    pub(crate) virial_ratio: f64,
    pub(crate) gas: Option<GasTotals>,
}

#[derive(Clone, Copy)]
pub(super) struct DriftTracker {
    since: f64,
    /// Just after the last change.
    base: Conserved,
    /// The drifts until then: of energy along x, of momentum, and of angular momentum.
    carried: [DVec3; 3],
}

impl DriftTracker {
    pub(super) fn open(time: f64, model: &dyn Model) -> Self {
        Self { since: time, base: model.conserved(), carried: [DVec3::ZERO; 3] }
    }

    pub(super) fn drifts(&self, now: &Conserved) -> [DVec3; 3] {
        let parts = |of: &Conserved| [DVec3::X * of.accounted_energy(), of.momentum, of.angular_momentum];
        std::array::from_fn(|part| {
            let (change, size) = (parts(now)[part] - parts(&self.base)[part], self.base.sizes[part]);
            self.carried[part] + if size == 0.0 { DVec3::ZERO } else { change / size }
        })
    }

    pub(super) fn reading(&self, time: f64, now: &Conserved) -> DriftReading {
        let [energy, momentum, angular_momentum] = self.drifts(now);
        DriftReading {
            time,
            since: self.since,
            energy: now.energy,
            energy_drift: energy.x,
            momentum_drift: momentum.length(),
            angular_momentum_drift: angular_momentum.length(),
            virial_ratio: now.virial_ratio,
            gas: now.gas,
        }
    }

    pub(super) fn rebase(&mut self, carried: [DVec3; 3], base: Conserved) {
        (self.carried, self.base) = (carried, base);
    }
}
