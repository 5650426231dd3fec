//! Says what to do about a failure that may not be a bug in the solver.

use super::job::Code;
use super::last_words;
use boardbench_model::cause::Ending;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::{Failure, Verdict};
use boardbench_package::launchers;

/// How runtimes report a call that containment may have refused, in lower case.
const REFUSALS: [&str; 6] = [
    "permission denied",
    "operation not permitted",
    "function not implemented",
    "accessdeniedexception",
    "unauthorizedaccessexception",
    "eacces",
];
/// A module in a closed folder looks like one that is missing.
const NOT_FOUND: [&str; 8] = [
    "no module named",
    "cannot find module",
    "cannot load such file",
    "cannot open shared object file",
    "could not find or load main class",
    "could not load file or assembly",
    "noclassdeffounderror",
    "unable to access jarfile",
];
/// The kernel ends a process at its first call of another ABI. A shell gives that as a status.
fn is_of_other_abi(ending: Ending) -> bool {
    ending == Ending::Signal("SIGSYS".into()) || ending == Ending::Status(159)
}

const CONTAINED: &str = "it is contained: --allow-read PATH opens a file to it, it can write in \
                         $TMPDIR, and --no-sandbox lifts every restriction";
const MAYBE_CLOSED: &str =
    "it is contained, so what it lacks may be closed to it: --allow-read PATH opens a folder";
const SIXTY_FOUR_BITS: &str =
    "a 32-bit program cannot play contained: build it for 64 bits, or give --no-sandbox";

pub fn add(failure: Failure, log: &str, code: &Code, conditions: &Conditions) -> Failure {
    let launcher = match code {
        Code::Program(command) => {
            launchers::find(&command.executable, &command.arguments, &command.named)
        }
        _ => None,
    };
    let is_contained = cfg!(target_os = "linux") && conditions.sandbox.is_some();
    let detail = failure.to_string();
    // The log explains only an end that the solver came to by itself.
    let log = if failure.verdict == Verdict::Crash {
        log
    } else {
        ""
    };
    let says = |phrases: &[&str]| {
        let mut lines = last_words::lines(log)
            .chain([&*detail])
            .map(str::to_lowercase);
        is_contained && lines.any(|line| phrases.iter().any(|it| line.contains(it)))
    };
    match (failure.verdict, launcher) {
        (Verdict::JudgeError, _) => failure,
        (Verdict::Crash | Verdict::Timeout | Verdict::MemoryLimit, Some(launcher)) => {
            failure.with_advice(&launcher.advice())
        }
        _ if is_contained && failure.cause.ending().is_some_and(is_of_other_abi) => {
            failure.with_advice(SIXTY_FOUR_BITS)
        }
        _ if says(&REFUSALS) => failure.with_advice(CONTAINED),
        _ if says(&NOT_FOUND) => failure.with_advice(MAYBE_CLOSED),
        _ => failure,
    }
}
