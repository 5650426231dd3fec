//! Plays a plan for `run` and `compare`, and shows how it goes.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use boardbench_sandbox::interrupt;

use super::messages::BARS;
use super::output::to_stdout;
use super::progress::Progress;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_model::transcript::Transcript;
use boardbench_report::json;
use boardbench_session::{Plan, Reuse, Session};

pub const GO_ON: &str = "The same command goes on from here.";

/// A gate must not pass on plays that were left out.
pub fn require_all(played: usize, plan: &Plan) -> Result<()> {
    let planned = plan.tasks().count();
    ensure!(
        played == planned || interrupt::requested(),
        "only {played} of {planned} games could be played"
    );
    Ok(())
}

/// Plays a plan behind a progress bar, and prints each play if `as_json`.
pub fn play(session: &Session, plan: &Plan, as_json: bool) -> Result<Vec<Record>> {
    let planned = plan.tasks().count();
    let mut progress = Progress::new(planned);
    let records = session.play(plan, plan.tasks(), |_, record, transcript| {
        progress.note(record);
        if as_json {
            BARS.suspend(|| print_play(session, record, transcript))?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    drop(progress);
    tell_if_stopped(records.len(), planned, how_to_go_on(session));
    Ok(records)
}

/// Prints a play as JSON. Without a `transcript`, it takes the stored one.
pub fn print_play(
    session: &Session,
    record: &Record,
    transcript: Option<&Transcript>,
) -> Result<()> {
    let transcript = match transcript {
        Some(transcript) => transcript,
        None => &session.store.transcript(record.id)?,
    };
    let facts = session.store.facts([record])?;
    to_stdout(|out| json::write_play(record, transcript, &facts, out))
}

/// For plays on this machine. With `--fresh`, the same command would start again.
pub fn how_to_go_on(session: &Session) -> &'static str {
    if session.reuse == Reuse::Nothing {
        "Without --fresh, the same command reuses all stored games and plays the rest."
    } else {
        GO_ON
    }
}

pub fn tell_if_stopped(done: usize, planned: usize, advice: &str) {
    if interrupt::requested() && done < planned {
        let planned = wording::count(planned, "game");
        log::info!("Stopped after {done} of {planned}. {advice}");
    }
}
