//! A timer that wakes the event loop. winit's own does not run while Windows drags or resizes the window.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Instant;

pub(super) struct Timer {
    due: Option<Instant>,
    changes: Sender<Option<Instant>>,
}

impl Timer {
    /// Starts a thread that calls `wake` whenever the timer runs out. It ends when the timer is dropped.
    pub(super) fn start(wake: impl Fn() + Send + 'static) -> Self {
        let (changes, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            let mut due: Option<Instant> = None;
            loop {
                let change = match due.take() {
                    Some(at) => inbox.recv_timeout(at.saturating_duration_since(Instant::now())),
                    None => inbox.recv().map_err(RecvTimeoutError::from),
                };
                match change {
                    Ok(next) => due = next,
                    Err(RecvTimeoutError::Timeout) => wake(),
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        Self { due: None, changes }
    }

    pub(super) fn set(&mut self, due: Option<Instant>) {
        if std::mem::replace(&mut self.due, due) != due {
            let _ = self.changes.send(due);
        }
    }
}
