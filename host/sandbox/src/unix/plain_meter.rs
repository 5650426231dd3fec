//! Measures memory where nothing is contained, and shared pages count in each process that has
//! them.

use std::path::Path;

use rustix::process::Pid;

use super::{descendants, kernel};
use crate::memory::Memory;

pub struct Meter;

impl Meter {
    pub fn new(_scratch: Option<&Path>) -> Self {
        Self
    }

    pub fn measure(&mut self, keeper: Pid, _limit: u64) -> Memory {
        let sizes = descendants(keeper).into_iter().map(kernel::resident_memory);
        Memory::resident(sizes.sum())
    }

    pub fn left_behind(&mut self) -> Memory {
        Memory::default()
    }
}
