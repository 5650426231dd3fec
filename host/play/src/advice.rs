//! Says what to do about a failure that may not be a bug in the solver.

use boardbench_model::cause::Ending;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::{Failure, Verdict};
use boardbench_package::launchers;

use crate::job::Code;
use crate::last_words;

/// How runtimes report a call that containment may have refused, in lower case.
const REFUSALS: [&str; 6] = [
    "permission denied",
    "operation not permitted",
    "function not implemented",
    "accessdeniedexception",
    "unauthorizedaccessexception",
    "eacces",
];
const IF_REFUSED: &str = "it is contained: --allow-read PATH opens a file to it, it can write in \
                          $TMPDIR, and --no-sandbox lifts every restriction";
const IF_OTHER_ABI: &str =
    "a 32-bit program cannot play contained: build it for 64 bits, or give --no-sandbox";

/// A kind of code that a runtime or the system's loader did not find.
struct MissingCode {
    /// How it is reported, in lower case.
    reports: &'static [&'static str],
    /// What to do. Each remedy works for a contained solver too.
    advice: &'static str,
}

const MISSING_CODE: [MissingCode; 4] = [
    MissingCode {
        reports: &["no module named"],
        advice: "install the package for the Python that plays, or name its folder in PYTHONPATH",
    },
    MissingCode {
        reports: &[
            "cannot find module",
            "cannot load such file",
            "could not load file or assembly",
        ],
        advice: "install the package that it needs, or keep it in the solver's own folder",
    },
    MissingCode {
        reports: &["cannot open shared object file"],
        advice: "link that library statically, install it, or name its folder in LD_LIBRARY_PATH",
    },
    MissingCode {
        reports: &[
            "could not find or load main class",
            "noclassdeffounderror",
            "unable to access jarfile",
        ],
        advice: "check that it is built, and the class's name and the class path in its command",
    },
];

/// Adds advice to a failure, if the solver's command, its ending or its `log` suggests any.
pub fn add(failure: Failure, log: &str, code: &Code, conditions: &Conditions) -> Failure {
    match advice_for(&failure, log, code, conditions) {
        Some(advice) => failure.with_advice(&advice),
        None => failure,
    }
}

fn advice_for(
    failure: &Failure,
    log: &str,
    code: &Code,
    conditions: &Conditions,
) -> Option<String> {
    match (failure.verdict, code) {
        (Verdict::JudgeError, _) => return None,
        (Verdict::Crash | Verdict::Timeout | Verdict::MemoryLimit, Code::Program(command)) => {
            let launcher = launchers::find(&command.executable, &command.arguments, &command.named);
            if let Some(launcher) = launcher {
                return Some(launcher.advice());
            }
        }
        _ => {}
    }
    let is_contained = cfg!(target_os = "linux") && conditions.sandbox.is_some();
    if is_contained && failure.cause.ending().is_some_and(is_of_other_abi) {
        return Some(IF_OTHER_ABI.to_owned());
    }
    let messages = messages(failure, log);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| messages.contains(phrase));
    if is_contained && says(&REFUSALS) {
        return Some(IF_REFUSED.to_owned());
    }
    let missing = MISSING_CODE.iter().find(|missing| says(missing.reports))?;
    Some(missing.advice.to_owned())
}

/// What the solver and the system said about a failure, in lower case.
fn messages(failure: &Failure, log: &str) -> String {
    let mut messages = Vec::new();
    messages.extend(failure.cause.message());
    messages.extend(failure.words.as_deref());
    // The log explains only an end that the solver came to by itself.
    if failure.verdict == Verdict::Crash {
        messages.extend(last_words::lines(log));
    }
    messages.join("\n").to_lowercase()
}

/// Containment ends a process with SIGSYS at its first system call of another ABI, such as the
/// 32-bit one. A shell passes that on as status 128 + 31.
fn is_of_other_abi(ending: Ending) -> bool {
    ending == Ending::Signal("SIGSYS".into()) || ending == Ending::Status(159)
}
