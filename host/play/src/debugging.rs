//! Plays one board for a debugger or a profiler: with no limits and no containment.
//!
//! A program goes through the same [`Supervisor`] as in a run. A plugin is called on the calling
//! thread, by `in_process`. Both get their verdict from the same function as in a run.

use std::path::Path;

use anyhow::{Context, Result};
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::Outcome;

pub use crate::debug_mode::Debugging;
use crate::debug_mode::{UNLIMITED_MEMORY, UNLIMITED_TIME};
use crate::hidden::HiddenPaths;
use crate::in_process;
use crate::job::Code;
use crate::supervisor::{Pairing, Supervisor};

/// Plays one board. The solver is told of the pairing's limits, but is not held to them.
/// `temporary` is a folder that is removed if the host dies.
pub fn play(pairing: Pairing<'_>, debugging: Debugging<'_>, temporary: &Path) -> Result<Outcome> {
    let enforced = Conditions {
        time_limit: UNLIMITED_TIME,
        memory_limit: UNLIMITED_MEMORY,
        sandbox: None,
        ..pairing.conditions.clone()
    };
    let Code::Program(_) = pairing.code else {
        return in_process::play(pairing, &enforced);
    };
    let mut supervisor = Supervisor::new(temporary, &HiddenPaths::default(), &enforced.passed)?;
    let played = supervisor.debug(pairing, &enforced, debugging)?;
    let (outcome, _) = played.context("the game was interrupted")?;
    Ok(outcome)
}
