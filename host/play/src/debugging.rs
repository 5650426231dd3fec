//! Plays one board for a debugger or a profiler: with no limits and no containment.
//!
//! A program goes through the same [`Supervisor`] as in a run. A plugin is called on the calling
//! thread, by `in_process`. Both get their verdict from the same function as in a run.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::Outcome;

use crate::hidden::HiddenPaths;
use crate::in_process;
use crate::job::Code;
use crate::supervisor::{Pairing, Supervisor};

/// A time limit that no play reaches, and that leaves room for arithmetic.
pub const UNLIMITED_TIME: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);
/// A memory limit that no play reaches, and that leaves room for arithmetic.
const UNLIMITED_MEMORY: u64 = 1 << 56;

/// How a program that is being debugged is connected to the user.
#[derive(Clone, Copy)]
pub struct Debugging<'a> {
    /// Is given the program's stderr as it comes.
    pub show_log: &'a dyn Fn(&[u8]),
    /// The socket to this process's parent, if a debugger is attached to the parent and it waits
    /// to become the program.
    pub debugged_parent: Option<&'a File>,
}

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
