//! A replay as text, for a file or a pipe.

use std::io::Write;

use anyhow::{Result, ensure};

use super::frame::{self, Window};
use super::{Frame, Replay};
use crate::terminal::{BOLD, RED};
use crate::{Report, if_unusual};
use boardbench_model::record::Record;
use boardbench_model::text::wording::{self, plain, plain_lines};
use boardbench_model::transcript::Transcript;

/// Which positions are drawn.
#[derive(Clone, Copy)]
pub enum Positions {
    /// The first and the last, with the moves between them.
    Ends,
    All,
    After(usize),
}

/// Writes a whole replay: its heading, the chosen positions, and its [`aftermath`].
pub fn write(
    replay: &Replay<'_>,
    report: &Report<'_>,
    positions: Positions,
    out: &mut dyn Write,
) -> Result<()> {
    let length = replay.length()?;
    if let Positions::After(wanted) = positions {
        let moves = wording::count(length, "legal move");
        ensure!(wanted <= length, "--move {wanted}: the game has {moves}");
    }
    writeln!(out, "{}", heading(replay.record))?;
    let mut written = Ok(());
    replay.frames(|frame| {
        if written.is_ok() {
            written = write_frame(&frame, length, positions, out);
        }
    })?;
    written?;
    Ok(write!(
        out,
        "{}",
        aftermath(replay.record, &replay.transcript, report)
    )?)
}

fn write_frame(
    frame: &Frame<'_>,
    length: usize,
    positions: Positions,
    out: &mut dyn Write,
) -> std::io::Result<()> {
    let is_last = match positions {
        Positions::Ends | Positions::All => frame.played == length,
        Positions::After(wanted) => frame.played == wanted,
    };
    let is_drawn = match positions {
        Positions::Ends => frame.played == 0 || is_last,
        Positions::All => true,
        Positions::After(_) => is_last,
    };
    if is_drawn {
        let board = frame::board(frame.picture, &Window::whole(frame.picture));
        writeln!(out, "\n{}\n{board}", caption(frame, length))?;
    }
    match (positions, frame.next) {
        _ if is_last => writeln!(out, "{}", frame::key(frame.picture)),
        (Positions::Ends, Some(next)) => writeln!(out, "{:>6}  {next}", frame.played + 1),
        _ => Ok(()),
    }
}

/// A replay's first line: the solver, the board, the result and the time.
pub fn heading(record: &Record) -> String {
    let outcome = &record.outcome;
    let result = match &outcome.result {
        Ok(score) => format!("score {}", (score * 100.0).round() / 100.0),
        Err(failure) => format!("{RED}{}{RED:#}", failure.verdict),
    };
    format!(
        "{BOLD}{} on {}{BOLD:#}: {result}, {}, {}{}",
        plain(&record.entrant.label),
        plain(&record.board.name),
        wording::count(outcome.move_count, record.board.game.answer_unit()),
        wording::time(outcome.time),
        plain(&if_unusual(&record.conditions)),
    )
}

/// The line above a position: its number out of `length`, its gauges and the next move.
pub fn caption(frame: &Frame<'_>, length: usize) -> String {
    let next = match frame.next {
        Some(next) if frame.played == length => format!("; {RED}offending move: {next}{RED:#}"),
        Some(next) => format!("; next: {next}"),
        None => String::new(),
    };
    format!(
        "After {} of {length}: {}{next}",
        frame.played,
        frame::gauges(frame.picture)
    )
}

/// The text below a replay: why the play failed, its log, and the command that repeats it.
pub fn aftermath(record: &Record, transcript: &Transcript, report: &Report<'_>) -> String {
    // Indented, so that no line of a solver's can pass for the replay's own.
    let quoted = |text: &str| plain_lines(text).replace('\n', "\n    | ");
    let mut text = String::from("\n");
    if let Some(failure) = record.outcome.failure() {
        text += &format!(
            "{RED}{}{RED:#}: {}\n",
            failure.verdict,
            quoted(&failure.to_string())
        );
    }
    if !transcript.log.is_empty() {
        text += &format!("Log:\n    | {}\n", quoted(&transcript.log));
    }
    text + &format!(
        "To play it again: {}\n",
        plain(&report.repeat_command(record))
    )
}
