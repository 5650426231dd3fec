//! Says what to do about a failure that may not be a bug in the solver.

use boardbench_model::cause::ProcessEnding;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::{Failure, Verdict};
use boardbench_package::language::{self, LANGUAGES};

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

const IF_NOT_FOUND: &str = "it plays in a copy of its own files: add any other to `files` in its \
                            solver.toml, or open it with --allow-read";

/// Adds advice to a failure, if the solver's ending or its `log` suggests any.
pub fn add(failure: Failure, log: &str, conditions: &Conditions) -> Failure {
    match advice_for(&failure, log, conditions) {
        Some(advice) => failure.with_advice(advice),
        None => failure,
    }
}

fn advice_for(failure: &Failure, log: &str, conditions: &Conditions) -> Option<&'static str> {
    if failure.verdict == Verdict::JudgeError || failure.advice.is_some() {
        return None;
    }
    let is_contained = cfg!(target_os = "linux") && conditions.sandbox.is_some();
    if is_contained && failure.cause.ending().is_some_and(is_of_other_abi) {
        return Some(IF_OTHER_ABI);
    }
    let messages = messages(failure, log);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| messages.contains(phrase));
    if is_contained && says(&REFUSALS) {
        return Some(IF_REFUSED);
    }
    let mut kinds = LANGUAGES
        .iter()
        .filter_map(|language| language.not_installed.as_ref());
    let for_code = kinds
        .find(|missing| says(missing.reports))
        .map(|missing| missing.advice);
    let is_solvers_own = failure.verdict != Verdict::IllegalMove;
    for_code.or((is_solvers_own && language::says_not_found(&messages)).then_some(IF_NOT_FOUND))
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
fn is_of_other_abi(ending: ProcessEnding) -> bool {
    ending == ProcessEnding::Signal("SIGSYS".into()) || ending == ProcessEnding::Status(159)
}
