//! The sentences that users read for causes and notes. No code may read them back.

use std::fmt::{self, Display, Formatter};

use super::{Cause, FailureNote, MemoryUse, ProcessEnding, SolverProgress};
use crate::text::wording::{self, count, exact_memory, exact_time};

impl Display for Cause {
    #[expect(clippy::too_many_lines, reason = "a table with a row for each cause")]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let size = |bytes: &usize| exact_memory(*bytes as u64);
        match self {
            Self::NotCompiled => write!(f, "it does not compile"),
            Self::NotBuilt { reason } => write!(f, "it cannot be built: {reason}"),
            Self::BuildOverTime { limit } => {
                write!(f, "its build took over {}", exact_time(*limit))
            }
            Self::BuildOverMemory { limit } => {
                write!(f, "its build used over {} of memory", exact_memory(*limit))
            }
            Self::NotLoaded { reason } => write!(f, "{reason}"),
            Self::NotStarted { program, reason } => write!(f, "cannot start {program}: {reason}"),
            Self::OtherGame { game } => write!(f, "it plays {game}, and no board is of that game"),

            Self::OverTime {
                used,
                limit,
                progress,
            } => {
                let used = wording::time(*used);
                write!(
                    f,
                    "used {used} {progress}; the limit is {}",
                    exact_time(*limit)
                )
            }

            Self::OverMemory {
                used,
                limit,
                mostly,
                progress,
            } => {
                let used = used.div_ceil(1 << 20);
                let limit = exact_memory(*limit);
                let part = match mostly {
                    MemoryUse::Heap => "",
                    MemoryUse::Stack => ", most of it stack",
                    MemoryUse::ProbablyStack => ", probably as stack",
                    MemoryUse::ScratchFiles => ", most of it in scratch files",
                };
                write!(f, "used {used} MiB {progress}{part}; the limit is {limit}")
            }
            Self::TooManyFiles { limit, progress } => write!(
                f,
                "had too many files in its scratch folder {progress}; the limit is {},{:03} files",
                limit / 1000,
                limit % 1000
            ),
            Self::UnmeasurableFiles { progress } => write!(
                f,
                "had a folder in its scratch folder {progress} that is closed or too deep, so \
                 that its files cannot be measured"
            ),
            Self::AllocationFailed { ending, progress } => write!(f, "{ending} {progress}"),

            Self::ExitStatus { status, progress } => {
                write!(f, "{} {progress}", ProcessEnding::Status(*status))
            }
            Self::EarlyExit { progress } => write!(f, "{} {progress}", ProcessEnding::Status(0)),
            Self::Signal { signal, progress } => {
                write!(f, "{} {progress}", ProcessEnding::Signal(signal.clone()))
            }
            Self::LostParent { progress } => write!(f, "{} {progress}", ProcessEnding::LostParent),
            Self::Panicked { at_move, message }
            | Self::PanickedOutOfMemory { at_move, message } => {
                write_plugin_stop(f, "panicked", *at_move, message)
            }
            Self::Threw { at_move, message } => {
                write_plugin_stop(f, "threw an exception", *at_move, message)
            }

            Self::GaveUp { at_move, message } => write_plugin_stop(f, "gave up", *at_move, message),
            Self::FinishedEarly { moves } => {
                write!(
                    f,
                    "finished after {}, before the game's end",
                    count(*moves, "move")
                )
            }
            Self::Unfinished => write!(f, "the moves end before the game does"),

            Self::BrokenRule {
                at_move,
                written,
                rule,
            } => {
                write!(f, "move {at_move}, {written}: {rule}")
            }
            Self::IllegalPosition { moves, rule } => {
                write!(f, "after {}, {rule}", count(*moves, "move"))
            }
            Self::UnreadableMove {
                at_move,
                line,
                reason,
            } => {
                write!(f, "move {at_move}, '{line}': {reason}")
            }
            Self::MissingCount { line } => {
                write!(f, "the answer opens with its number of moves, not '{line}'")
            }
            Self::LineTooLong { limit } => write!(f, "the answer has a line of over {limit} bytes"),
            Self::AnswerTooLong { limit } => {
                write!(f, "the answer has reached the limit of {}", size(limit))
            }
            Self::UnknownAction {
                at_move: Some(number),
                action,
            } => write!(
                f,
                "move {number}, action {action}: the actions are 1 (play), 2 (finish) and 3 \
                 (give up)"
            ),
            Self::UnknownAction {
                at_move: None,
                action,
            } => write!(
                f,
                "action {action}: the actions of this game are 5 (say), 6 (listen), 2 (finish) \
                 and 3 (give up)"
            ),
            Self::Rejected { reason } if reason.is_empty() => write!(f, "the judge gave no reason"),
            Self::Rejected { reason } => write!(f, "{reason}"),
            Self::InvalidScore { score } => {
                write!(f, "the judge gave {score}, which means invalid")
            }

            Self::TooManyMoves { moves } => {
                write!(
                    f,
                    "no end after {moves} moves, the most that this board allows"
                )
            }

            Self::JudgeOverTime { judge, deadline } => {
                write!(
                    f,
                    "the {judge} passed its deadline of {}",
                    exact_time(*deadline)
                )
            }
            Self::JudgePrintedTooMuch { judge, limit } => {
                write!(f, "the {judge} printed over {}", size(limit))
            }
            Self::JudgeRepliedTooMuch { judge, limit } => {
                write!(f, "the {judge} sent the solver over {}", size(limit))
            }
            Self::JudgeDied { judge, ending } => write!(f, "the {judge} {ending}"),
            Self::SolverNeverStarted { ending } => {
                write!(f, "the tester {ending} before it started the solver")
            }
            Self::NoRuling { judge, status } => {
                write!(
                    f,
                    "the {judge} {} and gave no ruling",
                    ProcessEnding::Status(*status)
                )
            }
            Self::UnreadableScore { written } => {
                write!(
                    f,
                    "the judge gave the score '{written}', which is no number"
                )
            }

            Self::Untyped { sentence, .. } => write!(f, "{sentence}"),
        }
    }
}

/// Writes "gave up at move 3: no way out", leaving out the parts that are missing.
fn write_plugin_stop(
    f: &mut Formatter<'_>,
    verb: &str,
    at_move: Option<usize>,
    message: &str,
) -> fmt::Result {
    f.write_str(verb)?;
    if let Some(number) = at_move {
        write!(f, " at move {number}")?;
    }
    if !message.is_empty() {
        write!(f, ": {message}")?;
    }
    Ok(())
}

impl Display for SolverProgress {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Loading => write!(f, "while loading"),
            Self::Moves(moves) => write!(f, "after {}", count(moves, "move")),
            Self::Lines(lines) => write!(f, "after {}", count(lines, "line")),
        }
    }
}

impl Display for ProcessEnding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "exited with status {status}"),
            Self::Signal(signal) => match meaning_of(signal) {
                Some(meaning) => write!(f, "died of {signal} ({meaning})"),
                None => write!(f, "died of {signal}"),
            },
            Self::LostParent => write!(f, "lost its parent process"),
        }
    }
}

/// What a signal or a Windows exception usually means.
fn meaning_of(signal: &str) -> Option<&'static str> {
    Some(match signal {
        "SIGSEGV" | "exception 0xC0000005" => "bad memory access",
        // Rust and Microsoft's C abort with the exception of every "fail fast".
        "SIGABRT" | "exception 0xC0000409" => "abort",
        "SIGFPE" | "exception 0xC0000094" => "division by zero",
        "SIGILL" | "exception 0xC000001D" => "illegal instruction",
        "SIGSYS" => "forbidden system call",
        "SIGXFSZ" => "a file passed `ulimit -f`",
        "exception 0xC00000FD" => "stack overflow",
        "exception 0xC0000374" => "damaged heap",
        "exception 0xC0000135" => "a DLL that it needs is missing",
        "exception 0xC000013A" => "Ctrl-C",
        "exception 0xE06D7363" => "uncaught C++ exception",
        _ => return None,
    })
}

impl Display for FailureNote {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place { file, line } => write!(f, "{file}:{line}"),
            Self::LateScore(score) => {
                write!(
                    f,
                    "its late answer would score {}",
                    (score * 1e4).round() / 1e4
                )
            }
            Self::NoAnswer => write!(f, "it gave no answer on stdout"),
            Self::MissingMoves { announced, given } => {
                let items = count(*announced, "item");
                let missing = announced.saturating_sub(*given);
                let verb = if missing == 1 { "is" } else { "are" };
                write!(
                    f,
                    "the answer announces {items}, and {missing} {verb} missing"
                )
            }
            Self::GameNotOver => write!(f, "its moves do not end the game"),
            Self::NoExit => write!(
                f,
                "the judge accepted its answer, but it had not exited by the limit"
            ),
            Self::Deadlock => write!(
                f,
                "the judge was waiting for its next line: end each line with a newline, and \
                 flush stdout before reading (a judge must flush too)"
            ),
            Self::OutlivedGrace(grace) => write!(
                f,
                "it did not end within the grace period of {} after the limit",
                exact_time(*grace)
            ),
            Self::DiedOfSigterm => write!(
                f,
                "it died of the SIGTERM at the limit without an answer: catch that signal, print \
                 the answer and exit"
            ),
            Self::KeptWaiting(waited) => {
                write!(
                    f,
                    "other work kept it waiting for its core for {}",
                    wording::time(*waited)
                )
            }
        }
    }
}
