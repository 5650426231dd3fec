//! All that it takes to start one solver's process.

use std::sync::Arc;

use anyhow::Result;
use boardbench_sandbox::{Containment, Invocation, Launcher, Stdin};

use super::job::Job;
use super::watchdog::Watchdog;
use crate::model::conditions::Conditions;

pub struct Start<'a> {
    pub launcher: &'a mut Launcher,
    pub containment: Option<Arc<Containment>>,
    pub job: Job,
    pub conditions: &'a Conditions,
    pub cancelled: &'a dyn Fn() -> bool,
}

impl<'a> Start<'a> {
    pub fn launch(self, invocation: Invocation<'_>, stdin: Stdin<'_>) -> Result<Watchdog<'a>> {
        self.launcher.allow_stack(self.conditions.memory_limit)?;
        let process = self
            .launcher
            .start(invocation, stdin, self.containment.as_ref())?;
        Ok(Watchdog::new(
            process,
            self.conditions.memory_limit,
            self.cancelled,
        ))
    }
}
