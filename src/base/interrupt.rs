//! Ctrl-C, SIGTERM and SIGHUP, for work that has a file to finish first.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::ffi::c_int;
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
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
        let _ = flag::register_conditional_default(signal, flags.fatal.clone());
        let _ = flag::register(signal, flags.raised.clone());
    }
    // Shells and `timeout` send the other signals twice, so only a second Ctrl-C is taken as impatience.
    let _ = flag::register(SIGINT, flags.fatal.clone());
    flags
});

/// SIGHUP, unless the process was started to outlive its terminal. A handler would undo what `nohup` did.
#[cfg(unix)]
fn hangup() -> Option<c_int> {
    use std::io::IsTerminal;
    let ignored_signals = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        u64::from_str_radix(status.split_once("SigIgn:")?.1.split_whitespace().next()?, 16).ok()
    };
    // Without /proc, the sign of `nohup` is that it has taken the terminal away.
    let is_ignored = ignored_signals().map_or_else(|| !std::io::stderr().is_terminal(), |mask| mask & 1 != 0);
    (!is_ignored).then_some(signal_hook::consts::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<c_int> {
    None
}

/// While deferred, a signal only makes [`raised`] true. A second Ctrl-C ends the process.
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
