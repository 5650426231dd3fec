//! Stands in for containment where the system has none: it warns, and forbids nothing.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::process::Pid;

use super::wire::Ruleset;
use crate::play::os::{self, Bounds};

pub struct Cell;

impl Cell {
    pub fn new(_temporary: &Path, _keeper: Pid, _: &Bounds<'_>) -> io::Result<Self> {
        os::warn_of_no_containment();
        Ok(Self)
    }

    pub fn suits(&self, _: &Bounds<'_>) -> bool {
        true
    }

    pub fn admit(&mut self, _: &Bounds<'_>) -> io::Result<()> {
        Ok(())
    }

    pub fn ruleset(&self) -> Option<Ruleset<BorrowedFd<'_>>> {
        None
    }

    pub fn stored(&self, _processes: &[Pid]) -> u64 {
        0
    }

    pub fn clear(&self) -> io::Result<u64> {
        Ok(0)
    }
}

pub fn close_all_but(_socket: BorrowedFd<'_>) {}

pub fn restrict_keeper(_temporary: &Path, _memory_limit: u64) -> io::Result<()> {
    Ok(())
}

/// No cell gives out a ruleset.
pub fn enter(_: Ruleset<OwnedFd>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
