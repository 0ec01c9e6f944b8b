//! Ctrl-C, for work that has a file to finish first.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

struct Flags {
    /// Whether a signal ends the process on the spot, as usual.
    fatal: Arc<AtomicBool>,
    raised: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { fatal: Arc::new(true.into()), raised: Arc::default() };
    // Where a handler cannot be installed, the signal simply keeps its usual effect.
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_default(signal, flags.fatal.clone());
        let _ = flag::register(signal, flags.fatal.clone());
        let _ = flag::register(signal, flags.raised.clone());
    }
    flags
});

/// While deferred, the first Ctrl-C only makes [`raised`] true. The second ends the process.
pub(crate) fn defer(deferred: bool) {
    FLAGS.fatal.store(!deferred || raised(), Ordering::SeqCst);
}

pub(crate) fn raised() -> bool {
    FLAGS.raised.load(Ordering::SeqCst)
}

/// Makes a write past the limit on file size an error, like one to a full disk, and not a crash.
pub(crate) fn survive_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
