//! Confirms a comparison's winner for `compare` and `run --watch`, and says what that took.

use std::time::Instant;

use anyhow::Result;

use crate::commands::progress::Progress;
use boardbench_model::text::wording;
use boardbench_report::comparison::{Comparison, Pair};
use boardbench_session::side_by_side::{Confirmation, Request};
use boardbench_session::{Plan, Session};
use boardbench_stats::confirmation::Evidence;

/// Plays again as much as a comparison's finding needs, behind a progress bar. The plan's two
/// solvers are A and B.
pub fn confirm(
    session: &Session,
    plan: &Plan,
    stored: &Comparison<'_>,
    is_gate: bool,
    deadline: Option<Instant>,
) -> Result<Confirmation> {
    let request = Request {
        plan,
        pairs: stored
            .pairs
            .iter()
            .map(|pair| [pair.a.clone(), pair.b.clone()])
            .collect(),
        question: stored.question(is_gate),
        deadline,
    };
    let mut progress = None;
    session.confirm(request, |record| {
        let bar = progress.get_or_insert_with(|| Progress::new(plan.tasks().count()));
        bar.note(record);
    })
}

/// The comparison of the plays that decide, once the `stored` one has been put to the test.
pub fn decisive<'a>(confirmation: &'a Confirmation, stored: &Comparison<'_>) -> Comparison<'a> {
    let pairs = confirmation.pairs.iter().map(|[a, b]| Pair { a, b });
    let mut comparison = Comparison::of_pairs(pairs.collect()).expect("a comparison has a pair");
    comparison.unpaired = stored.unpaired;
    comparison.margin = stored.margin;
    comparison.looks = match confirmation.evidence {
        Evidence::SideBySide { looks, .. } => looks,
        Evidence::Stored | Evidence::Repeated { .. } => stored.looks,
    };
    comparison
}

/// A sentence on what was played again, if anything was.
pub fn note(confirmation: &Confirmation) -> Option<String> {
    let plays = wording::count(confirmation.extra_plays, "game");
    match confirmation.evidence {
        Evidence::Stored => None,
        Evidence::Repeated { .. } => Some(format!(
            "Both repeated their answers in {plays}, so the stored games are trusted."
        )),
        Evidence::SideBySide { .. } => Some(format!(
            "The stored games were from different runs, so both played again side by side: {plays}."
        )),
    }
}
