//! Stands in for containment where the system has none: it warns, and forbids nothing.

use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::sync::Arc;

use rustix::process::Pid;

use crate::invocation::Containment;

pub struct Enforcement {
    pub memory_limit: u64,
}

impl Enforcement {
    pub fn new(_temporary: &Path, _keeper: Pid, memory_limit: u64) -> io::Result<Self> {
        crate::warn_of_no_containment();
        Ok(Self { memory_limit })
    }

    pub fn ruleset(&mut self, _: &Arc<Containment>) -> io::Result<Option<BorrowedFd<'_>>> {
        Ok(None)
    }

    pub fn scratch(&self) -> Option<&Path> {
        None
    }

    pub fn clear(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Stands in for the opening of `/proc/self`, which is not needed where nothing is forbidden.
pub mod proc_self {
    use std::os::fd::{BorrowedFd, OwnedFd};

    pub fn listen() -> Option<OwnedFd> {
        None
    }

    pub fn answer(_listener: BorrowedFd<'_>) -> bool {
        false
    }
}

pub fn close_all_but(_socket: BorrowedFd<'_>) {}

pub fn restrict_keeper(_temporary: &Path, _memory_limit: u64) -> io::Result<()> {
    Ok(())
}

/// Always fails, and is never called, since no ruleset is ever given out.
pub fn enter(_ruleset: File) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
