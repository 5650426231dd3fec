//! Turns the sandbox's account of a process's end into the model's.

use boardbench_model::cause::Ending;
use boardbench_sandbox::{ExitReason, fault_name};

/// How a process ended, with this system's number for a signal replaced by the signal's name.
pub fn of(reason: ExitReason) -> Ending {
    match reason {
        ExitReason::Code(status) => Ending::Status(status),
        ExitReason::Fault(fault) => Ending::Signal(fault_name(fault)),
        ExitReason::Unwatched => Ending::LostParent,
    }
}
