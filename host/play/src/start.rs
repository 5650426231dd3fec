//! All that it takes to start one solver's process.

use std::cell::Cell;
use std::sync::Arc;

use anyhow::Result;
use boardbench_sandbox::{CommandLine, Containment, Invocation, Launcher, Stdin};

use super::capped_log::CappedLog;
use super::debug_mode::Debugging;
use super::interference::Interference;
use super::job::{Job, Opening};
use super::stall::Stall;
use super::watchdog::Watchdog;
use boardbench_model::conditions::Conditions;

/// A full stack must be clearly past the memory limit, since the system counts pages only roughly.
const SPARE_STACK: u64 = 4 << 20;

pub struct Start<'a> {
    pub launcher: &'a mut Launcher,
    pub containment: Option<Arc<Containment>>,
    pub job: Job,
    /// The limits that are enforced. The job has those that the solver is told of.
    pub conditions: &'a Conditions,
    pub cancelled: &'a dyn Fn() -> bool,
    pub debugging: Option<Debugging<'a>>,
    pub keeps_long_log: bool,
    /// Where the watchdog leaves what it saw of the machine.
    pub interference: &'a Cell<Interference>,
}

impl<'a> Start<'a> {
    fn stack_limit(&self) -> u64 {
        self.job.memory_limit.saturating_add(SPARE_STACK)
    }

    /// Starts a contest program, or its stand-in if the program is to run under a debugger.
    pub fn launch_program(self, program: &CommandLine, stdin: Stdin<'_>) -> Result<Watchdog<'a>> {
        let Some(parent) = self
            .debugging
            .and_then(|debugging| debugging.debugged_parent)
        else {
            return self.launch(Invocation::Command(program), stdin);
        };
        let opening = Opening::StandIn {
            program: program.clone(),
            stack_limit: self.stack_limit(),
        };
        let job = postcard::to_stdvec(&(&self.job, opening))?;
        self.launch(Invocation::Filter(&job, &[parent]), stdin)
    }

    /// Starts the solver's process under a watchdog.
    pub fn launch(self, invocation: Invocation<'_>, stdin: Stdin<'_>) -> Result<Watchdog<'a>> {
        self.launcher.allow_stack(self.stack_limit())?;
        let process = self
            .launcher
            .start(invocation, stdin, self.containment.as_ref())?;
        let stall = Stall::new(&process, self.conditions.time_limit, self.interference);
        Ok(Watchdog::new(
            process,
            stall,
            CappedLog::new(self.keeps_long_log),
            self.conditions,
            self.cancelled,
            self.debugging,
        ))
    }
}
