//! Long work on the worker's thread, while the window shows how far it has come. Opening a source can be called off.

use crate::base::error::{Remedy, Result};
use crate::base::{cancellation, progress};
use crate::director::{Request, Source};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const WAIT: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::app) struct LoadStatus {
    pub(in crate::app) name: String,
    /// The share of the file that has been read, or of the work that is done.
    pub(in crate::app) share: f64,
    /// The reason for waiting on another program, if any.
    pub(in crate::app) waiting: Option<String>,
    /// What is being done to the run that is open, and since when.
    pub(in crate::app) task: Option<(&'static str, Instant)>,
    canceled: bool,
}

/// The progress of a load, shared by the worker and the window.
#[derive(Default)]
pub(in crate::app) struct Loading(Mutex<LoadStatus>);

impl Loading {
    fn lock(&self) -> MutexGuard<'_, LoadStatus> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(in crate::app) fn progress(&self) -> LoadStatus {
        self.lock().clone()
    }

    pub(in crate::app) fn cancel(&self) {
        self.lock().canceled = true;
    }

    /// Does work that may take long, under a title.
    pub(super) fn task<T>(self: &Arc<Self>, title: &'static str, work: impl FnOnce() -> T) -> T {
        *self.lock() = LoadStatus { task: Some((title, Instant::now())), ..LoadStatus::default() };
        let result = self.watch(work);
        self.lock().task = None;
        result
    }

    /// Shows the progress that `work` reports.
    pub(super) fn watch<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        let loading = self.clone();
        let listener = move |share: f64| {
            let mut status = loading.lock();
            (status.share, status.waiting) = (share, None);
        };
        progress::watch(listener, work)
    }

    /// Returns `None` if the opening was canceled.
    pub(super) fn open(self: &Arc<Self>, request: &Request) -> Result<Option<Source>> {
        let name = request.name.file_name().unwrap_or_default().to_string_lossy().into_owned();
        *self.lock() = LoadStatus { name, ..LoadStatus::default() };
        let open = || self.watch(|| Source::open(request.clone()));
        loop {
            let loading = self.clone();
            match cancellation::unless(move || loading.lock().canceled, open) {
                _ if self.lock().canceled => return Ok(None),
                Err(error) if error.remedy() == Some(&Remedy::Wait) => {
                    self.lock().waiting = Some(error.to_string())
                }
                outcome => return outcome.map(Some),
            }
            std::thread::sleep(WAIT);
        }
    }
}
