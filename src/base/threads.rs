//! The threads that draw. They are apart from rayon's global pool, where a job waits until the physics has none left.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::LazyLock;

/// Runs a job, whose parallel iterators then use the drawing threads.
pub(crate) fn for_drawing<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        let threads = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
        threads.thread_name(|number| format!("drawing-{number}")).build().ok()
    });
    match &*POOL {
        Some(pool) => pool.install(job),
        None => job(),
    }
}
