//! Stands in for `unix/load.rs` on systems that do not report scheduling times.

use std::time::Duration;

#[cfg(unix)]
pub fn wants_core(_: &[rustix::process::Pid]) -> bool {
    false
}

#[cfg(unix)]
pub fn cpu_time(_: &[rustix::process::Pid]) -> Duration {
    Duration::ZERO
}

pub fn idle_and_own_time() -> Option<Duration> {
    None
}

pub fn host_queued() -> Duration {
    Duration::ZERO
}
