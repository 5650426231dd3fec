//! How a process ended: as a play's cause keeps it, and as the error of a game's own program.

use std::fmt;

use boardbench_model::cause::ProcessEnding;
use boardbench_sandbox::{self as sandbox, ExitReason, fault_name};

/// How a process ended, with this system's number for a signal replaced by the signal's name.
pub fn of(reason: ExitReason) -> ProcessEnding {
    match reason {
        ExitReason::Code(status) => ProcessEnding::Status(status),
        ExitReason::Fault(fault) => ProcessEnding::Signal(fault_name(fault)),
        ExitReason::Unwatched => ProcessEnding::LostParent,
    }
}

/// The host's error for one of a game's programs that the sandbox could not start.
pub fn start_error(error: sandbox::Error) -> anyhow::Error {
    match error {
        sandbox::Error::NoProcesses(_) => error.into(),
        // Only its text is kept, or it would be taken for the solver's failure to start.
        other => anyhow::anyhow!("{other}"),
    }
}

/// The error of a game's generator, build or painter that did not succeed.
#[derive(Debug)]
pub enum ProgramError {
    /// The user interrupted the host, which then stopped the program.
    Interrupted,
    /// `summary` says how the program ended, and `output` is the end of what it printed.
    Failed { summary: String, output: String },
}

impl fmt::Display for ProgramError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => write!(f, "it was interrupted"),
            Self::Failed { summary, output } if output.is_empty() => write!(f, "{summary}"),
            Self::Failed { summary, output } => write!(f, "{summary}:\n{output}"),
        }
    }
}

impl std::error::Error for ProgramError {}
