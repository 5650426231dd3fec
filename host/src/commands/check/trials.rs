//! Plays the boards of `check` under the watchdog, and prints a line as each ends.

use anyhow::Result;
use boardbench_plugin_api::abi::BOARDBENCH_ABI_VERSION;

use super::lines::{self, FAIL, OK, SKIP, WARN, figures, line};
use super::{Status, Trial};
use boardbench_model::board::Board;
use boardbench_model::outcome::{Failure, Outcome, Verdict};
use boardbench_model::text::wording;
use boardbench_model::transcript::Transcript;
use boardbench_play::Code;
use boardbench_solvers::{Solver, Source};

/// How much of a failed play's log is shown.
const LOG_LINES: usize = 5;

/// Reports a solver that cannot be loaded.
pub fn refuse(failure: &Failure) -> Result<Status> {
    line(FAIL, "loading", &failure.to_string())?;
    Ok(Status::Fault)
}

pub fn play(
    solver: &Solver,
    trials: &[Trial],
    play: impl Fn(&Board) -> Result<Option<(Outcome, Transcript)>>,
) -> Result<Status> {
    let mut failed = None;
    let mut first_solved = None;
    for (index, trial) in trials.iter().enumerate() {
        let Some((outcome, transcript)) = play(&trial.board)? else {
            return Ok(Status::Done);
        };
        match outcome.failure() {
            Some(failure) if failure.verdict == Verdict::LoadError => return refuse(failure),
            _ if index == 0 => {
                line(OK, "loading", &identity(solver, trial))?;
                lines::files(solver.file_places())?;
            }
            _ => {}
        }
        report(&trial.board.id.name, trial.about, &outcome, &transcript)?;
        match outcome.verdict() {
            Verdict::Ok => _ = first_solved.get_or_insert((trial, transcript.moves().into_owned())),
            _ => _ = failed.get_or_insert(trial),
        }
        if outcome.verdict() == Verdict::Timeout && index + 1 < trials.len() {
            let why = "each could take as long; --time-limit gives more time";
            line(SKIP, "other boards", why)?;
            break;
        }
    }
    if let Some((trial, moves)) = first_solved {
        let Some((outcome, transcript)) = play(&trial.board)? else {
            return Ok(Status::Done);
        };
        if outcome.result.is_ok() {
            agreement(&moves, &transcript.moves())?;
        } else {
            report(
                "two runs",
                "only the first ended well",
                &outcome,
                &transcript,
            )?;
            failed.get_or_insert(trial);
        }
    }
    if let Some(trial) = failed {
        let is_program = matches!(solver.source, Source::Ready(Code::Program(_)));
        let mode = if is_program && !solver.is_entry() {
            "--debug"
        } else {
            "--in-process"
        };
        let flags = wording::command_line([mode, "--board", &trial.board.id.name]);
        log::info!("To debug the first failure, add: {flags}");
    }
    Ok(Status::fault_if(failed.is_some()))
}

fn identity(solver: &Solver, trial: &Trial) -> String {
    let kind = match &solver.source {
        Source::Ready(Code::Program(_)) => "a contest program".to_owned(),
        Source::Ready(Code::Assembly(_)) => "a .NET assembly".to_owned(),
        _ => format!("a plugin of ABI {BOARDBENCH_ABI_VERSION}"),
    };
    let game = &trial.board.id.game.name;
    let hash = solver.hash.short();
    format!("{} ({hash}), {kind} for {game}", solver.name)
}

fn report(name: &str, about: &str, outcome: &Outcome, transcript: &Transcript) -> Result<()> {
    let Some(failure) = outcome.failure() else {
        return line(OK, name, &format!("{:<26}{about}", figures(outcome)));
    };
    let log: Vec<&str> = transcript.log.lines().collect();
    let tail = log[log.len().saturating_sub(LOG_LINES)..].iter();
    let tail: String = tail
        .map(|line| format!("\n| {}", wording::excerpt(line, 200)))
        .collect();
    line(
        FAIL,
        name,
        &format!("{about}\n{}: {failure}{tail}", failure.verdict),
    )
}

/// A solver that searches until its time is up differs from run to run, and is not at fault.
fn agreement(first: &str, second: &str) -> Result<()> {
    if first == second {
        return line(OK, "two runs", "the same moves");
    }
    let pairs = first.lines().zip(second.lines());
    let number = pairs.take_while(|(a, b)| a == b).count() + 1;
    let text = format!(
        "they differ from move {number} on, with the same seed\n\
         That is normal if it goes by the clock. If not, look for\n\
         unseeded random numbers or uninitialised memory."
    );
    line(WARN, "two runs", &text)
}
