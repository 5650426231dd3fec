//! Plays a plan for `run` and `compare`, and shows how it goes.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, ensure};
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_model::transcript::Transcript;
use boardbench_report::json;
use boardbench_sandbox::interrupt;
use boardbench_session::{AnswerFiles, Plan, Reuse, Session};

use super::lone_run::LoneRun;
use super::messages::BARS;
use super::output::to_stdout;
use super::progress::Progress;

pub const GO_ON: &str = "The same command goes on from here.";

/// What each play's line of JSON holds.
#[derive(Clone, Copy)]
pub enum JsonLines {
    Whole,
    WithoutMoves,
}

/// Where the plays go as they end, apart from the store.
pub struct Outlets {
    pub files: Option<AnswerFiles>,
    pub json: Option<JsonLines>,
    pub lone_run: Option<LoneRun>,
}

impl Outlets {
    /// Only the files of answers and logs, for an entered plan. `write` is the folder of `--write`.
    pub fn files(session: &mut Session, plan: &mut Plan, write: Option<&Path>) -> Result<Self> {
        Ok(Self {
            files: AnswerFiles::begin(session, plan, write)?,
            json: None,
            lone_run: None,
        })
    }

    /// Passes on a play that has been saved. Without a `transcript`, the stored one is taken.
    pub fn add(
        &mut self,
        session: &Session,
        plan: &Plan,
        play: &Record,
        transcript: Option<&Transcript>,
    ) -> Result<()> {
        if let Some(files) = &mut self.files {
            files.write(session, plan, play, transcript)?;
        }
        if let Some(lines) = self.json {
            BARS.suspend(|| print_play(session, play, transcript, lines))?;
        }
        if let Some(lone_run) = &mut self.lone_run {
            lone_run.add(play, &session.store)?;
        }
        Ok(())
    }

    /// Brings the files up to date with saved plays that have not been [added](Self::add).
    pub fn write_files<'a>(
        &mut self,
        session: &Session,
        plan: &Plan,
        plays: impl IntoIterator<Item = &'a Record>,
    ) -> Result<()> {
        let Some(files) = &mut self.files else {
            return Ok(());
        };
        let mut plays = plays.into_iter();
        plays.try_for_each(|play| files.write(session, plan, play, None))
    }
}

/// A gate must not pass on plays that were left out.
pub fn require_all(played: usize, plan: &Plan) -> Result<()> {
    let planned = plan.tasks().count();
    ensure!(
        played == planned || interrupt::requested(),
        "only {played} of {planned} games could be played"
    );
    Ok(())
}

/// Plays a plan behind a progress bar.
pub fn play(session: &Session, plan: &Plan, outlets: &mut Outlets) -> Result<Vec<Record>> {
    let planned = plan.tasks().count();
    let mut progress = Progress::new(planned);
    let records = session.play(plan, plan.tasks(), |_, record, transcript| {
        progress.note(record);
        outlets.add(session, plan, record, transcript)?;
        Ok(ControlFlow::Continue(()))
    })?;
    drop(progress);
    tell_if_stopped(records.len(), planned, how_to_go_on(session));
    Ok(records)
}

fn print_play(
    session: &Session,
    record: &Record,
    transcript: Option<&Transcript>,
    lines: JsonLines,
) -> Result<()> {
    let transcript = match (lines, transcript) {
        (JsonLines::WithoutMoves, _) => None,
        (JsonLines::Whole, Some(transcript)) => Some(transcript),
        (JsonLines::Whole, None) => Some(&session.store.transcript(record.id)?),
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
