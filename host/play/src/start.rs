//! All that it takes to start one solver's process.

use std::cell::Cell;
use std::sync::Arc;

use anyhow::Result;
use boardbench_sandbox::{Containment, Invocation, Launcher, Stdin};

use super::interference::Interference;
use super::job::Job;
use super::stall::Stall;
use super::watchdog::Watchdog;
use boardbench_model::conditions::Conditions;

/// A full stack must be clearly past the memory limit, since the system counts pages only roughly.
const SPARE_STACK: u64 = 4 << 20;

pub struct Start<'a> {
    pub launcher: &'a mut Launcher,
    pub containment: Option<Arc<Containment>>,
    pub job: Job,
    pub conditions: &'a Conditions,
    pub cancelled: &'a dyn Fn() -> bool,
    /// Where the watchdog leaves what it saw of the machine.
    pub interference: &'a Cell<Interference>,
}

impl<'a> Start<'a> {
    pub fn launch(self, invocation: Invocation<'_>, stdin: Stdin<'_>) -> Result<Watchdog<'a>> {
        let stack = self.conditions.memory_limit.saturating_add(SPARE_STACK);
        self.launcher.allow_stack(stack)?;
        let process = self
            .launcher
            .start(invocation, stdin, self.containment.as_ref())?;
        let stall = Stall::new(&process, self.conditions.time_limit, self.interference);
        Ok(Watchdog::new(
            process,
            stall,
            self.conditions,
            self.cancelled,
        ))
    }
}
