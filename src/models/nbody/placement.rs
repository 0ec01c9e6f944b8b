//! Whether a cloud runs on the CPU or on a GPU.

use super::Cloud;
use super::field::Solver;
use super::gpu::Card;
use super::gpu_state::GpuState;
use crate::base::params::Settings;
use crate::models::keys::DEVICE;
use crate::physics::gravity::{self, Method};

/// With fewer bodies the CPU keeps up with the screen, and no GPU is tried. For `direct`, and for `tree`.
const WORTH_A_RACE: (usize, usize) = (5_000, 50_000);
/// A GPU that is faster with this many bodies is faster with more.
const LARGEST_RACE: (usize, usize) = (1 << 14, 1 << 17);

impl Cloud {
    fn wants_gpu(&self, settings: &Settings) -> bool {
        let (count, method) = match (settings.get(&DEVICE), self.field.solver) {
            (Some(device), _) => return device == "gpu",
            (None, Solver::Center) => return false,
            (None, Solver::True(method)) => (self.shown.len(), method),
        };
        let (name, least, largest) = match method {
            Method::Direct => ("direct", WORTH_A_RACE.0, LARGEST_RACE.0),
            Method::Tree { .. } => ("tree", WORTH_A_RACE.1, LARGEST_RACE.1),
        };
        let bodies = 1 << count.clamp(1, largest).ilog2();
        count >= least
            && self.accelerator.wins((name, bodies), |device| gravity::gpu::wins(device, method, bodies))
    }

    /// Takes the device that the settings ask for, or for `auto` the faster one. The host's state must be
    /// the present one. Returns whether the device has changed, in which case the forces must be found anew.
    pub(super) fn choose_device(&mut self, settings: &Settings) -> bool {
        let had_gpu = self.gpu_state.is_some();
        if !self.wants_gpu(settings) {
            self.gpu_state = None;
        } else if !had_gpu {
            let gpu = self
                .accelerator
                .device()
                .and_then(Card::new)
                .inspect_err(|cause| self.accelerator.report(cause));
            self.gpu_state = gpu.ok().map(|gpu| Box::new(GpuState::new(gpu)));
        }
        had_gpu != self.gpu_state.is_some()
    }
}
