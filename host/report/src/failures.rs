//! Lists a solver's failures, each cause once.

use std::cmp::Reverse;
use std::env::consts::DLL_EXTENSION;
use std::ffi::OsStr;
use std::mem::{self, Discriminant};
use std::path::Path;

use boardbench_model::cause::{Cause, FailureNote, ProcessEnding};
use boardbench_model::entrant::SolverKind;
use boardbench_model::outcome::{Failure, Verdict};
use boardbench_model::params;
use boardbench_model::record::Record;
use boardbench_model::text::wording;

use super::{Report, folder_flags, group};

/// The failures of one solver that have the same cause.
pub struct FailureLine<'a> {
    /// The solver, and the boards if they matter.
    pub subject: String,
    /// The first of these failures.
    pub failure: &'a Failure,
    /// The command that repeats the first.
    pub command: String,
    /// The command that leads to the line of the first, if it is a crash of the user's own program.
    pub debug_command: Option<String>,
}

/// What failures share that are listed as one: all but the figures that differ from board to board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct FailureKind {
    verdict: Verdict,
    cause: Discriminant<Cause>,
    ending: Option<ProcessEnding>,
    notes: Vec<Discriminant<FailureNote>>,
    /// The words of the cause's message, the quotation and the advice.
    words: Vec<String>,
}

impl FailureKind {
    fn of(failure: &Failure) -> Self {
        let texts = [
            failure.cause.message(),
            failure.words.as_deref(),
            failure.advice.as_deref(),
        ];
        Self {
            verdict: failure.verdict,
            cause: mem::discriminant(&*failure.cause),
            ending: failure.cause.ending(),
            notes: failure.notes.iter().map(mem::discriminant).collect(),
            words: texts
                .into_iter()
                .flatten()
                .flat_map(without_figures)
                .collect(),
        }
    }
}

/// A line for each of the `most` commonest causes, and the number of failures that this leaves out.
pub fn by_cause<'a>(
    report: &Report<'_>,
    solver: &str,
    plays: impl Iterator<Item = &'a Record>,
    most: usize,
) -> (Vec<FailureLine<'a>>, usize) {
    let failed = plays.filter_map(|play| Some((play, play.outcome.failure()?)));
    let mut causes =
        group(failed.map(|(play, failure)| (FailureKind::of(failure), (play, failure))));
    causes.sort_by_key(|plays| Reverse(plays.len()));
    let line = |plays: &Vec<(&Record, &'a Failure)>| {
        let (first, failure) = plays[0];
        let board = report.shorthand.board_in_words(&first.board);
        let subject = match plays.len() {
            _ if failure.verdict == Verdict::LoadError => solver.to_owned(),
            1 => format!("{solver} on {board}"),
            all => format!(
                "{solver}, {}, first on {board}",
                wording::count(all, "time")
            ),
        };
        FailureLine {
            subject,
            failure,
            command: report.repeat_command(first),
            debug_command: debug_command(report, first),
        }
    };
    let left_out = causes.iter().skip(most).map(Vec::len).sum();
    (causes.iter().take(most).map(line).collect(), left_out)
}

/// The `check --debug` command for a crash of one of the user's own programs.
fn debug_command(report: &Report<'_>, play: &Record) -> Option<String> {
    let Record { entrant, board, .. } = play;
    let version = &entrant.version;
    // A plugin is selected by its library or, if it is built in, by its bare name.
    let extension = Path::new(&version.selector).extension();
    let is_library =
        |own: &OsStr| own.eq_ignore_ascii_case(DLL_EXTENSION) || own.eq_ignore_ascii_case("dll");
    let is_program = match version.kind {
        SolverKind::File => extension.is_some_and(|own| !is_library(own)),
        SolverKind::Command => true,
        SolverKind::Entry => false,
    };
    if !is_program || play.outcome.verdict() != Verdict::Crash || report.judged_by.is_some() {
        return None;
    }
    let mut words = vec!["boardbench".to_owned(), "check".to_owned()];
    let is_default_solver = version.selector == "solver.toml" && !entrant.is_earlier;
    if entrant.is_earlier {
        words.push(version.label());
    } else if !is_default_solver {
        words.push(version.selector.clone());
    }
    words.extend(["--debug".to_owned(), "--board".to_owned()]);
    words.extend(report.shorthand.board_words(board));
    for pair in &entrant.params {
        words.extend(["--param".to_owned(), params::write([pair])]);
    }
    words.extend(report.shorthand.flags(board, &play.conditions));
    words.extend(folder_flags(report.plugins, report.out));
    Some(wording::command_line(words))
}

/// The words of a free text, without its numbers and their units. An exit status is kept.
fn without_figures(text: &str) -> Vec<String> {
    const UNITS: [&str; 6] = ["s", "ms", "move", "moves", "line", "lines"];
    let mut kept = Vec::new();
    let mut previous = "";
    for word in text.split_whitespace() {
        let is_figure = word.bytes().any(|byte| byte.is_ascii_digit()) && previous != "status";
        if !is_figure && !UNITS.contains(&word.trim_end_matches([';', ',', ':'])) {
            kept.push(word.to_owned());
        }
        previous = word;
    }
    kept
}

#[cfg(test)]
mod tests {
    use boardbench_model::cause::SolverProgress;

    use super::*;

    fn crash(ending: ProcessEnding, moves: usize) -> FailureKind {
        FailureKind::of(&Cause::of_crash(ending, SolverProgress::Moves(moves)).into())
    }

    #[test]
    fn figures_make_no_new_cause_but_signals_and_statuses_do() {
        let signal = |name: &str| ProcessEnding::Signal(name.to_owned());
        assert_eq!(
            crash(ProcessEnding::Status(1), 1),
            crash(ProcessEnding::Status(1), 20)
        );
        assert_ne!(
            crash(ProcessEnding::Status(1), 1),
            crash(ProcessEnding::Status(2), 1)
        );
        assert_ne!(crash(signal("SIGSEGV"), 1), crash(signal("SIGABRT"), 1));
    }

    #[test]
    fn a_judges_reasons_differ_by_their_words() {
        let rejected = |reason: &str| {
            FailureKind::of(
                &Cause::Rejected {
                    reason: reason.to_owned(),
                }
                .into(),
            )
        };
        assert_eq!(
            rejected("city 3 is missing"),
            rejected("city 41 is missing")
        );
        assert_ne!(
            rejected("city 3 is missing"),
            rejected("city 3 comes twice")
        );
    }

    #[test]
    fn the_sentences_of_an_old_store_are_grouped_too() {
        let kind = |sentence: &str| FailureKind::of(&Verdict::Crash.because(sentence));
        assert_eq!(
            kind("used 1.02 s after 1 move; the limit is 500ms"),
            kind("used 510 ms after 20 moves; the limit is 500ms")
        );
        assert_ne!(kind("exited with status 1"), kind("exited with status 2"));
    }
}
