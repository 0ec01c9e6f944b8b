//! Refusing work that would not fit in memory, before anything is allocated.

use crate::base::bodies::Bodies;
use crate::base::error::{Error, Remedy, Result};
use crate::base::text;
use sysinfo::System;

/// Requests this small are not worth asking the system about.
const TRIFLE_BYTES: u64 = 256 << 20;
/// About what a file's body takes besides its columns, under true gravity and on screen.
const RUNNING_BYTES: u64 = 400;

/// The bytes that can still be allocated, within a container's limit if there is one. Where the
/// platform does not say, there is no limit.
pub(crate) fn available() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let limit = system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    [limit, address_space()].into_iter().flatten().fold(system.available_memory(), u64::min)
}

/// The address space that is left under `ulimit -v`, which batch systems set.
#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
    let limit = Some(getrlimit(Resource::RLIMIT_AS).ok()?.0).filter(|&limit| limit != RLIM_INFINITY)?;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: u64 = status.split_once("VmSize:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(limit.saturating_sub(kilobytes << 10))
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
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

/// Checks that there is room for `rows` bodies of a file, which is being read at this `stride`. The cure
/// leaves room to run them too.
pub(crate) fn room_for_file(rows: u64, bytes_each: u64, stride: u64) -> Result<()> {
    let bytes = rows.saturating_mul(bytes_each);
    let Some(free) = shortage(bytes).or_else(|| (rows > Bodies::MOST).then(available)) else { return Ok(()) };
    let fitting = (free / (bytes_each + RUNNING_BYTES)).clamp(1, Bodies::MOST);
    let stride = stride.saturating_mul(rows.div_ceil(fitting).max(2));
    let (count, cure) =
        (text::bodies(rows as usize), format!("open an even subsample with --set stride={stride}"));
    let error = Error::input(if bytes > free {
        format!("{count} need {} of memory, and {} is free; {cure}", gigabytes(bytes), gigabytes(free))
    } else {
        format!("it has {count}, and the limit is {}; {cure}", text::grouped(Bodies::MOST))
    });
    Err(error.with(Remedy::Stride(stride)))
}
