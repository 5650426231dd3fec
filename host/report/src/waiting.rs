//! Tells of the plays that other work kept waiting for their cores.

use boardbench_model::record::Record;
use boardbench_model::text::wording;

pub fn notes(records: &[Record]) -> Vec<String> {
    let kept_waiting = records.iter().filter(|it| it.outcome.was_kept_waiting());
    let (solved, failed): (Vec<_>, Vec<_>) = kept_waiting.partition(|it| it.outcome.result.is_ok());
    let mut notes = Vec::new();
    if let Some(longest) = solved.iter().map(|it| it.outcome.waited).max() {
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
