//! Tells of the plays that other work kept waiting for their cores.

use boardbench_model::record::Record;
use boardbench_model::text::wording;

/// A sentence on the solved plays that were kept waiting, and one on the failed, if there are any.
pub fn notes<'a>(plays: impl Iterator<Item = &'a Record>) -> Vec<String> {
    let (solved, failed): (Vec<_>, Vec<_>) = plays
        .filter(|play| play.outcome.was_kept_waiting())
        .partition(|play| play.outcome.result.is_ok());
    let mut notes = Vec::new();
    if let Some(longest) = solved.iter().map(|play| play.outcome.waited).max() {
        notes.push(format!(
            "The machine was busy, so solvers were short of time in {}: other work kept them \
             waiting for up to {}. The next run plays them again.",
            wording::count(solved.len(), "solved game"),
            wording::time(longest)
        ));
    }
    if !failed.is_empty() {
        notes.push(format!(
            "The machine was busy, and that may have caused {}: other work kept the solver \
             waiting. The next run plays such games again.",
            wording::count(failed.len(), "failure")
        ));
    }
    notes
}
