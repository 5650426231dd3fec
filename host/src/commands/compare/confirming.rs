//! Confirms a comparison's winner for `compare` and `run --watch`, and says what that took.

use std::time::Instant;

use anyhow::Result;

use crate::commands::options::PlayFlags;
use crate::commands::progress::Progress;
use boardbench_games::boards::BoardSet;
use boardbench_model::text::wording;
use boardbench_report::comparison::{Comparison, Pair};
use boardbench_session::side_by_side::{Confirmation, ConfirmationRequest};
use boardbench_session::{Marks, Plan, Session};
use boardbench_solvers::Solver;
use boardbench_stats::Side;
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
    let request = ConfirmationRequest {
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

/// Like [`confirm`], for an earlier version and the present one of a solver, which have not been
/// prepared together. `None` if there is nothing to confirm, or the solver has changed again.
/// The plays keep their logs as those of the `last` plan do, and are cancelled with it.
pub fn confirm_versions(
    flags: &PlayFlags,
    stored: &Comparison<'_>,
    last: &Plan,
) -> Result<Option<Confirmation>> {
    if stored.finding().side().is_none() || stored.is_confirmed() {
        return Ok(None);
    }
    let entrants = [Side::A, Side::B].map(|side| stored.entrant(side));
    let [earlier, present] = entrants.map(|entrant| &entrant.version);
    let named = [
        format!("{}@{}", earlier.name, earlier.number),
        present.selector.clone(),
    ];
    let with_params = |mut solvers: Vec<Solver>| {
        for (solver, entrant) in solvers.iter_mut().zip(entrants) {
            solver.params = entrant.params.clone();
        }
        Ok(solvers)
    };
    let (session, mut plan) = flags.prepare_with(&named, &flags.found.games()?, with_params)?;
    let hashes = plan.solvers.iter().map(|solver| solver.hash);
    let has_game =
        |(set, _): &(BoardSet, _)| set.games().iter().any(|game| **game == *stored.game());
    if !hashes.eq([earlier.hash, present.hash]) || !plan.sets.iter().any(has_game) {
        return Ok(None);
    }
    session.enter(&mut plan, Marks::default())?;
    plan.keeps_long_logs = last.keeps_long_logs;
    plan.is_cancelled = last.is_cancelled.clone();
    confirm(&session, &plan, stored, false, None).map(Some)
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
