//! A GPU that runs a system's steps, and what it takes to replay those on the CPU if it is lost.

use crate::physics::backend::GpuBackend;
use crate::physics::block_steps::Criterion;
use crate::physics::centers::Centers;
use crate::physics::integrators::Integrator;
use crate::physics::particles::Attributes;
use crate::physics::sph::Gas;
use std::time::Duration;

/// The checkpoint is renewed after this much stepping on a GPU, or so many times as long as a transfer takes.
const CHECKPOINT_INTERVAL: (Duration, u32) = (Duration::from_secs(1), 50);

/// The inputs of one step, from which it can be replayed.
#[derive(Clone, Copy)]
pub(super) struct StepRecord {
    pub(super) integrator: &'static Integrator,
    /// G and the step are in internal units.
    pub(super) g: f64,
    pub(super) dt: f64,
    /// The middle of the step, in the world's time.
    pub(super) time: f64,
    pub(super) criterion: Option<Criterion>,
}

/// The parts of a system that the CPU keeps up to date while a GPU runs the steps, as they were at the last download.
#[derive(Default)]
pub(super) struct Checkpoint {
    pub(super) centers: Centers,
    pub(super) had_levels: bool,
    pub(super) gas: Gas,
    /// The bodies' attributes, if gas changes them.
    pub(super) attributes: Option<Attributes>,
}

pub(super) struct GpuState {
    pub(super) backend: GpuBackend,
    pub(super) checkpoint: Checkpoint,
    /// The steps since the checkpoint, and how long they took.
    pub(super) steps: Vec<StepRecord>,
    pub(super) stepping_time: Duration,
    transfer_time: Duration,
    pub(super) is_in_mid_step: bool,
}

impl GpuState {
    pub(super) fn new(backend: GpuBackend) -> Self {
        let (checkpoint, steps, stepping_time, transfer_time) = Default::default();
        Self { backend, checkpoint, steps, stepping_time, transfer_time, is_in_mid_step: false }
    }

    /// Starts over from particles that took this long to upload or to download.
    pub(super) fn renew(&mut self, checkpoint: Checkpoint, transfer_time: Duration) {
        (self.checkpoint, self.steps) = (checkpoint, Vec::new());
        (self.stepping_time, self.transfer_time) = (Duration::ZERO, transfer_time);
    }

    pub(super) fn is_checkpoint_due(&self) -> bool {
        self.stepping_time > CHECKPOINT_INTERVAL.0.max(CHECKPOINT_INTERVAL.1 * self.transfer_time)
    }
}
