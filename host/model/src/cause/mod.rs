//! Why a play failed, as data. The sentences that users read are made in `words`.
//!
//! Stores keep these types as JSON, and exports give the names of the causes. So add variants and
//! optional fields freely, but rename nothing.

mod words;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::verdict::Verdict;

/// What made a play fail. Each cause belongs to one [`Verdict`].
///
/// Memory and sizes are in bytes, and moves are numbered from 1. A field called `judge` holds the
/// key of `game.toml` that names the program: `judge`, `interactor` or `tester`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The solver's build command failed.
    NotCompiled,
    /// The solver's build could not be run.
    NotBuilt { reason: String },
    /// The solver's build ran past its time limit.
    BuildOverTime {
        #[serde(with = "duration_as_text")]
        limit: Duration,
    },
    /// The solver's build used more memory than its limit.
    BuildOverMemory { limit: u64 },
    /// The solver's files could not be read, or its library could not be loaded.
    NotLoaded { reason: String },
    /// The system could not start the solver's program.
    NotStarted { program: String, reason: String },
    /// The solver is written for `game`, and the run has no board of that game.
    OtherGame { game: String },

    /// The solver ran past its time limit.
    OverTime {
        #[serde(with = "duration_as_text")]
        used: Duration,
        #[serde(with = "duration_as_text")]
        limit: Duration,
        progress: SolverProgress,
    },

    /// The solver used more memory than its limit.
    OverMemory {
        used: u64,
        limit: u64,
        mostly: MemoryUse,
        progress: SolverProgress,
    },
    /// The solver had more than `limit` files in its scratch folder.
    TooManyFiles {
        limit: u64,
        progress: SolverProgress,
    },
    /// The solver's scratch folder held a folder whose size could not be measured.
    UnmeasurableFiles { progress: SolverProgress },
    /// The solver died, and its log says that an allocation had failed.
    AllocationFailed {
        ending: ProcessEnding,
        progress: SolverProgress,
    },
    /// A plugin caught a panic or an exception which says that an allocation had failed.
    PanickedOutOfMemory {
        at_move: Option<usize>,
        message: String,
    },

    /// The solver exited with a status other than 0.
    ExitStatus {
        status: i32,
        progress: SolverProgress,
    },
    /// The solver exited with status 0 before its answer was complete.
    EarlyExit { progress: SolverProgress },
    /// A signal, or an exception on Windows, ended the solver.
    Signal {
        signal: String,
        progress: SolverProgress,
    },
    /// The process that watched the solver was killed or stopped.
    LostParent { progress: SolverProgress },
    /// A plugin caught a panic or an exception.
    Panicked {
        at_move: Option<usize>,
        message: String,
    },
    /// The `Move` method of a .NET assembly threw an exception.
    Threw {
        at_move: Option<usize>,
        message: String,
    },

    /// A plugin said that it gives up.
    GaveUp {
        at_move: Option<usize>,
        message: String,
    },
    /// The solver called its answer complete, in a game that only the rules can end.
    FinishedEarly { moves: usize },
    /// A file of moves ends before the game does.
    Unfinished,

    /// A move breaks a rule of a built-in game.
    BrokenRule {
        at_move: usize,
        written: String,
        rule: String,
    },
    /// The final position breaks a rule of a built-in game.
    IllegalPosition { moves: usize, rule: String },
    /// A line of the answer is not a move in the game's notation.
    UnreadableMove {
        at_move: usize,
        line: String,
        reason: String,
    },
    /// The answer should open with its number of moves, and opens with `line`.
    MissingCount { line: String },
    /// A line of the answer is longer than `limit`.
    LineTooLong { limit: usize },
    /// The whole answer has reached `limit`.
    AnswerTooLong { limit: usize },
    /// A plugin returned an action that its game does not have. Only built-in games count moves.
    UnknownAction { at_move: Option<usize>, action: i32 },
    /// The judge ruled the answer invalid. `reason` may be empty.
    Rejected { reason: String },
    /// The judge gave no reason, and the score that stands for an invalid answer.
    InvalidScore { score: f64 },

    /// The game had not ended after the most moves that the board allows.
    TooManyMoves { moves: usize },

    /// The judge ran past its deadline.
    JudgeOverTime {
        judge: String,
        #[serde(with = "duration_as_text")]
        deadline: Duration,
    },
    /// The judge printed more than `limit`, apart from its replies to the solver.
    JudgePrintedTooMuch { judge: String, limit: usize },
    /// The judge sent the solver more than `limit`.
    JudgeRepliedTooMuch { judge: String, limit: usize },
    /// The judge was killed, so nothing that it printed counts.
    JudgeDied {
        judge: String,
        ending: ProcessEnding,
    },
    /// A tester ended before it had started the solver.
    SolverNeverStarted { ending: ProcessEnding },
    /// The judge exited without printing a ruling.
    NoRuling { judge: String, status: i32 },
    /// The judge's score is not a finite number.
    UnreadableScore { written: String },

    /// A failure that is known only by its sentence, as stores before format 3 kept it.
    Untyped { verdict: Verdict, sentence: String },
}

impl Cause {
    /// The cause of a solver that ended when it should not have, or not as it should have.
    pub fn of_crash(ending: ProcessEnding, progress: SolverProgress) -> Self {
        match ending {
            ProcessEnding::Status(0) => Self::EarlyExit { progress },
            ProcessEnding::Status(status) => Self::ExitStatus { status, progress },
            ProcessEnding::Signal(signal) => Self::Signal { signal, progress },
            ProcessEnding::LostParent => Self::LostParent { progress },
        }
    }

    /// The verdict of a play that fails for this cause.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::NotCompiled
            | Self::NotBuilt { .. }
            | Self::BuildOverTime { .. }
            | Self::BuildOverMemory { .. }
            | Self::NotLoaded { .. }
            | Self::NotStarted { .. }
            | Self::OtherGame { .. } => Verdict::LoadError,
            Self::OverTime { .. } => Verdict::Timeout,
            Self::OverMemory { .. }
            | Self::TooManyFiles { .. }
            | Self::UnmeasurableFiles { .. }
            | Self::AllocationFailed { .. }
            | Self::PanickedOutOfMemory { .. } => Verdict::MemoryLimit,
            Self::ExitStatus { .. }
            | Self::EarlyExit { .. }
            | Self::Signal { .. }
            | Self::LostParent { .. }
            | Self::Panicked { .. }
            | Self::Threw { .. } => Verdict::Crash,
            Self::GaveUp { .. } | Self::FinishedEarly { .. } | Self::Unfinished => Verdict::GaveUp,
            Self::BrokenRule { .. }
            | Self::IllegalPosition { .. }
            | Self::UnreadableMove { .. }
            | Self::MissingCount { .. }
            | Self::LineTooLong { .. }
            | Self::AnswerTooLong { .. }
            | Self::UnknownAction { .. }
            | Self::Rejected { .. }
            | Self::InvalidScore { .. } => Verdict::IllegalMove,
            Self::TooManyMoves { .. } => Verdict::MoveLimit,
            Self::JudgeOverTime { .. }
            | Self::JudgePrintedTooMuch { .. }
            | Self::JudgeRepliedTooMuch { .. }
            | Self::JudgeDied { .. }
            | Self::SolverNeverStarted { .. }
            | Self::NoRuling { .. }
            | Self::UnreadableScore { .. } => Verdict::JudgeError,
            Self::Untyped { verdict, .. } => *verdict,
        }
    }

    /// The variant's name as stores and exports spell it, such as `over-time`.
    pub fn name(&self) -> String {
        match serde_json::to_value(self) {
            Ok(Value::String(name)) => name,
            Ok(Value::Object(variant)) => variant.into_iter().map(|(name, _)| name).collect(),
            _ => unreachable!("serde writes a variant as its name, or as an object with one key"),
        }
    }

    /// The free text in this cause: what the system, a plugin, the rules or the judge said.
    pub fn message(&self) -> Option<&str> {
        match self {
            Self::NotBuilt { reason }
            | Self::NotLoaded { reason }
            | Self::NotStarted { reason, .. }
            | Self::UnreadableMove { reason, .. }
            | Self::Rejected { reason } => Some(reason),
            Self::PanickedOutOfMemory { message, .. }
            | Self::Panicked { message, .. }
            | Self::Threw { message, .. }
            | Self::GaveUp { message, .. } => Some(message),
            Self::BrokenRule { rule, .. } | Self::IllegalPosition { rule, .. } => Some(rule),
            Self::Untyped { sentence, .. } => Some(sentence),
            _ => None,
        }
    }

    /// How the process that this cause blames ended, if its end is part of the cause.
    pub fn ending(&self) -> Option<ProcessEnding> {
        match self {
            Self::EarlyExit { .. } => Some(ProcessEnding::Status(0)),
            Self::ExitStatus { status, .. } | Self::NoRuling { status, .. } => {
                Some(ProcessEnding::Status(*status))
            }
            Self::Signal { signal, .. } => Some(ProcessEnding::Signal(signal.clone())),
            Self::LostParent { .. } => Some(ProcessEnding::LostParent),
            Self::AllocationFailed { ending, .. }
            | Self::JudgeDied { ending, .. }
            | Self::SolverNeverStarted { ending } => Some(ending.clone()),
            _ => None,
        }
    }
}

/// How far a solver had come when it failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SolverProgress {
    /// Its library was still being loaded.
    Loading,
    /// The solver had made this many moves of a built-in game.
    Moves(usize),
    /// The solver had printed this many lines for a game's judge.
    Lines(usize),
}

/// How a process ended, in terms that mean the same on every system.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProcessEnding {
    /// The solver exited with this status.
    Status(i32),
    /// The solver died of the signal with this name, such as `SIGSEGV`, or of a Windows exception,
    /// such as `exception 0xC0000005`.
    Signal(String),
    /// The process that watched it was killed or stopped.
    LostParent,
}

/// What took up most of a solver's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MemoryUse {
    Heap,
    Stack,
    /// No sample saw a large stack, but the solver died as one does whose stack is full.
    ProbablyStack,
    ScratchFiles,
}

/// A fact that helps to understand a failure, and does not decide its verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureNote {
    /// The offending move is on this line of a file of moves.
    Place { file: String, line: usize },
    /// The answer came too late, but is legal and would have had this score.
    LateScore(f64),
    /// The program printed no move.
    NoAnswer,
    /// The program's answer opens with a count of `announced` moves, and has only `given`.
    MissingMoves { announced: usize, given: usize },
    /// The program's moves are legal, but the game is not over after them.
    GameNotOver,
    /// An interactive judge accepted the answer, but the solver had not exited by its time limit.
    NoExit,
    /// An interactive judge was waiting for the solver's next line, and the solver for input.
    Deadlock,
    /// The solver was sent SIGTERM at its limit, and was still running after this grace period.
    OutlivedGrace(#[serde(with = "duration_as_text")] Duration),
    /// The solver died of the SIGTERM at its limit, without having given a whole answer.
    DiedOfSigterm,
    /// Other work kept the solver from its core for this long.
    KeptWaiting(#[serde(with = "duration_as_text")] Duration),
}

/// Serialises a `Duration` exactly, in the form that the command line takes: `1s20ms`.
mod duration_as_text {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer, de};

    use crate::text::wording;

    pub fn serialize<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&wording::exact_time(*time))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
        humantime::parse_duration(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_is_named_after_its_variant_and_survives_json() {
        let late = Cause::OverTime {
            used: Duration::from_nanos(1_020_003_004),
            limit: Duration::from_secs(1),
            progress: SolverProgress::Moves(3),
        };
        for (cause, name) in [(late, "over-time"), (Cause::NotCompiled, "not-compiled")] {
            assert_eq!(cause.name(), name);
            let json = serde_json::to_string(&cause).unwrap();
            assert_eq!(serde_json::from_str::<Cause>(&json).unwrap(), cause);
        }
    }
}
