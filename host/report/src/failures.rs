//! Lists a solver's failures, each cause once.

use super::{Report, group};
use boardbench_model::outcome::{Failure, Verdict};
use boardbench_model::record::Record;
use boardbench_model::text::wording;

pub struct FailureLine<'a> {
    /// The solver, and the boards if they matter.
    pub subject: String,
    /// The first of those with this cause, which `command` repeats.
    pub failure: &'a Failure,
    pub command: String,
}

/// A line for each of the `most` commonest causes, and the number of failures that this leaves out.
pub fn by_cause<'a>(
    report: &Report<'_>,
    solver: &str,
    plays: impl Iterator<Item = &'a Record>,
    most: usize,
) -> (Vec<FailureLine<'a>>, usize) {
    let failed = plays.filter_map(|play| Some((play, play.outcome.failure()?)));
    let mut causes = group(failed.map(|(play, failure)| (kind(failure), (play, failure))));
    causes.sort_by_key(|plays| std::cmp::Reverse(plays.len()));
    let line = |plays: &Vec<(&Record, &'a Failure)>| {
        let (first, failure) = plays[0];
        let board = &first.board.name;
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
        }
    };
    let rest = causes.iter().skip(most).map(Vec::len).sum();
    (causes.iter().take(most).map(line).collect(), rest)
}

/// A failure without the figures that differ from board to board, and their units. An exit status
/// is no such figure.
fn kind(failure: &Failure) -> (Verdict, Vec<String>) {
    const UNITS: [&str; 6] = ["s", "ms", "move", "moves", "line", "lines"];
    let text = failure.to_string();
    let (mut kept, mut before) = (Vec::new(), "");
    for word in text.split_whitespace() {
        let is_figure = word.contains(|it: char| it.is_ascii_digit()) && before != "status";
        if !is_figure && !UNITS.contains(&word.trim_end_matches([';', ',', ':'])) {
            kept.push(word.to_owned());
        }
        before = word;
    }
    (failure.verdict, kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_make_no_new_cause_but_words_and_statuses_do() {
        let kind = |cause: &str| kind(&Verdict::Crash.because(cause));
        assert_eq!(
            kind("used 1.02 s after 1 move; the limit is 500ms"),
            kind("used 510 ms after 20 moves; the limit is 500ms")
        );
        assert_ne!(kind("died of SIGSEGV"), kind("died of SIGABRT"));
        assert_ne!(kind("exited with status 1"), kind("exited with status 2"));
    }
}
