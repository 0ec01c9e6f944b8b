//! Counts of what holds a GPU up, which are the same on any adapter and so can be tested without one.

use parking_lot::Mutex;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    /// Waits for the newest work, during which the adapter runs out of it.
    pub(crate) stalls: u64,
    /// The bytes of particles, instances and pictures that went to the adapter, and that came back.
    pub(crate) uploaded: u64,
    pub(crate) read_back: u64,
}

#[derive(Default)]
pub(crate) struct Traffic(Mutex<Counts>);

impl Traffic {
    pub(crate) fn note_stall(&self) {
        self.0.lock().stalls += 1;
    }

    pub(crate) fn note_upload(&self, bytes: u64) {
        self.0.lock().uploaded += bytes;
    }

    pub(crate) fn note_read_back(&self, bytes: u64) {
        self.0.lock().read_back += bytes;
    }

    /// Returns the counts since the last call.
    pub(crate) fn take(&self) -> Counts {
        std::mem::take(&mut self.0.lock())
    }
}
