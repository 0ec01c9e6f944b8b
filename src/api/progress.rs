//! Following and canceling long calls from another thread.

use crate::base::error::Error;
use crate::base::{cancellation, progress};
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

thread_local! {
    static CURRENT: RefCell<Progress> = RefCell::default();
}

/// A handle with which another thread can follow or cancel a long call. Its clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    /// The bits of an f64.
    share: AtomicU64,
    canceled_at: OnceLock<Instant>,
}

impl Progress {
    /// Runs `work`. The calls of this crate that it makes on this thread report here, and can be canceled.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        let (outer, own) = (CURRENT.replace(self.clone()), self.clone());
        let listener = self.clone();
        let work = || progress::watch(move |share| listener.report(share), work);
        let result = cancellation::unless(move || own.is_canceled(), work);
        CURRENT.set(outer);
        result
    }

    /// How much of the watched call is done, from 0 to 1.
    pub fn share(&self) -> f64 {
        f64::from_bits(self.0.share.load(Relaxed))
    }

    /// Makes the watched call end soon with an error. A simulation stays whole, and a video keeps its frames so far.
    pub fn cancel(&self) {
        self.0.canceled_at.get_or_init(Instant::now);
    }

    pub(super) fn report(&self, share: f64) {
        self.0.share.store(share.clamp(0.0, 1.0).to_bits(), Relaxed);
    }

    pub(super) fn is_canceled(&self) -> bool {
        self.0.canceled_at.get().is_some()
    }

    pub(super) fn was_canceled_before(&self, ago: Duration) -> bool {
        self.0.canceled_at.get().is_some_and(|at| at.elapsed() > ago)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.is_canceled() { Err(Error::failure("the call was canceled")) } else { Ok(()) }
    }
}

/// The handle that watches this thread, or else one that nobody reads.
pub(super) fn current() -> Progress {
    CURRENT.with_borrow(Clone::clone)
}
