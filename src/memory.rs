//! Refusing work that would not fit in memory, before anything is allocated.

use crate::error::{Error, Result};
use crate::text;
use sysinfo::System;

/// Requests this small are not worth asking the system about.
const TRIFLE_BYTES: u64 = 256 << 20;

/// The bytes that can still be allocated, within a container's limit if there is one. Where the
/// platform does not say, there is no limit.
pub(crate) fn available() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let limit = system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    system.available_memory().min(limit.unwrap_or(u64::MAX))
}

/// The free bytes, if `bytes` more would not fit in them.
pub(crate) fn shortage(bytes: u64) -> Option<u64> {
    (bytes > TRIFLE_BYTES).then(available).filter(|&free| bytes > free)
}

pub(crate) fn gigabytes(bytes: u64) -> String {
    format!("{:.1} GB", bytes as f64 / 1e9)
}

/// Checks that there is room to go from `present` bodies to `count`.
pub(crate) fn room_for_bodies(present: usize, count: usize, bytes_each: usize) -> Result<()> {
    let bytes = count.saturating_sub(present) as u64 * bytes_each as u64;
    shortage(bytes).map_or(Ok(()), |free| {
        Err(Error::input(format!(
            "{} need {} of memory, and {} is free; set count to {} or less",
            text::bodies(count),
            gigabytes(bytes),
            gigabytes(free),
            text::grouped(text::rounded(0.9 * (present as f64 + free as f64 / bytes_each as f64), 2) as u64),
        )))
    })
}
