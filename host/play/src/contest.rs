//! A play of a game made of programs: the solver gives its answer, and the game's judge rules.

use std::fs::File;
use std::time::Instant;

use anyhow::Result;
use boardbench_games::programs::{Judge, JudgeKind, ProgramGame};
use boardbench_model::board::Board;
use boardbench_model::cause::{Cause, FailureNote, SolverProgress};
use boardbench_model::conditions::{Conditions, with_overtime};
use boardbench_model::outcome::{Outcome, Verdict};
use boardbench_model::transcript::{Finished, Transcript, count_lines};
use boardbench_sandbox::{self as sandbox, Stdin, file_holding};

use crate::arguments::BoardFile;
use crate::debug_mode::UNLIMITED_TIME;
use crate::dialogue::{DialogueRules, LiveDialogue};
use crate::job::{Code, Opening};
use crate::journal::{Journal, WorkerStage};
use crate::start::Start;
use crate::text_plugin;
use crate::verdict::{self, AnswerFacts, JudgeFacts, Observation, Stop};
use crate::watchdog::{News, Watchdog};

/// The two ends of a dialogue with a judge that the host did not start.
pub struct Outsider<'a> {
    /// What the judge says, which becomes the solver's stdin.
    pub input: &'a File,
    /// Takes each piece of the solver's answer to the judge.
    pub hear: &'a dyn Fn(&[u8]) -> Result<()>,
}

/// Plays the solver of `start` on one board of a game made of programs.
pub fn play(start: Start<'_>, game: &ProgramGame, board: &Board) -> Result<Finished> {
    match game.settings.kind {
        JudgeKind::Judge => play_batch(start, game, board),
        JudgeKind::Interactor | JudgeKind::Tester => {
            game.with_judge(board, &[], |judge| play_interactive(start, game, judge))
        }
    }
}

/// Gives the solver the whole board, and then the judge the whole answer. The solver is charged
/// the wall time until it exits, since nothing else says that it is done.
fn play_batch(start: Start<'_>, game: &ProgramGame, board: &Board) -> Result<Finished> {
    let Start {
        conditions,
        cancelled,
        ..
    } = start;
    let input = file_holding(&board.bytes)?;
    let (mut solver, journal) = launch(start, Stdin::File(&input), Some(board))?;
    let grace = game.settings.grace;
    // A plugin is told how much time it has left, and its worker would die of the signal.
    if grace.is_some() && journal.is_none() {
        solver.sigterm_after = Some(conditions.time_limit);
    }
    let longest = match grace {
        Some(grace) => conditions.time_limit.saturating_add(grace),
        None => with_overtime(conditions.time_limit),
    };
    let started = solver.process.started;
    let mut transcript = Transcript::default();
    let process = solver.follow(|news| {
        let elapsed = started.elapsed();
        Ok(match news {
            News::Output(bytes) if !transcript.add_answer(&bytes) => Some(Stop::Unwanted),
            _ if elapsed > longest => Some(Stop::Overdue(elapsed)),
            _ => None,
        })
    })?;
    if process.is_cancelled() {
        return Ok(None);
    }
    let mut observed = Observation {
        time: match process.stop {
            Some(Stop::Overdue(time)) => time,
            _ => process.exit.at.unwrap_or_else(Instant::now) - started,
        },
        process,
        answer: answer_facts(&transcript, journal)?,
        judge: JudgeFacts {
            heeds_exit: game.settings.heeds_exit_status,
            grace,
            ..JudgeFacts::default()
        },
    };
    // A late answer is judged too, so that the timeout can say what it would have scored.
    let has_late_answer = observed.outcome(conditions).verdict() == Verdict::Timeout
        && !transcript.answer.is_empty()
        && !transcript.is_full();
    let depends_on_ruling = verdict::depends_on_ruling(&observed, conditions);
    if game.settings.reference.is_some() && board.reference.is_none() {
        // Only `stdio` has such a board. It cannot be judged, so as in `relay` a good end scores 0.
        observed.judge.ruling = depends_on_ruling.then_some(Ok(0.0));
    } else if has_late_answer || depends_on_ruling {
        let answer = &transcript.answer;
        observed.judge.ruling = game.with_judge(board, answer, |mut judge| {
            let ruling = judge.finish(answer, game.settings.deadline, cancelled)?;
            observed.process.add_counters_of(&judge);
            Ok(ruling)
        })?;
        if observed.judge.ruling.is_none() {
            return Ok(None);
        }
    }
    Ok(conclude(observed, transcript, conditions))
}

/// Lets the solver and an interactive judge talk until both are done.
fn play_interactive(
    start: Start<'_>,
    game: &ProgramGame,
    mut judge: Judge<'_>,
) -> Result<Finished> {
    let Start {
        conditions,
        cancelled,
        ..
    } = start;
    let settings = &game.settings;
    if !judge.await_start(cancelled)? {
        let ruling = judge.finish(&[], settings.deadline, cancelled)?;
        let failure = ruling.and_then(Result::err);
        return Ok(failure.map(|failure| (Outcome::unplayed(failure), Transcript::default())));
    }
    let is_debugged = start.debugging.is_some();
    let rules = DialogueRules {
        time_limit: conditions.time_limit,
        judges_deadline: if is_debugged {
            UNLIMITED_TIME
        } else {
            settings.deadline
        },
        awaits_exit: settings.heeds_exit_status || is_debugged,
        is_plugin: !matches!(start.job.code, Code::Program(_)),
    };
    let (solver, journal) = launch(start, Stdin::Pipe, None)?;
    let mut ended = LiveDialogue::new(solver, judge, rules).run(cancelled)?;
    if ended.process.is_cancelled() {
        return Ok(None);
    }
    let mut observed = Observation {
        process: ended.process,
        time: ended.time,
        answer: AnswerFacts {
            missing: ended.is_deadlocked.then_some(FailureNote::Deadlock),
            ..answer_facts(&ended.transcript, journal)?
        },
        judge: JudgeFacts {
            ruling: ended.judge.ruling()?,
            has_hung_up: ended.has_judge_hung_up,
            heeds_exit: settings.heeds_exit_status,
            grace: None,
            has_solver_ended_at_eof: ended.has_solver_ended_at_eof,
        },
    };
    let is_ruling_wanted =
        ended.has_judge_hung_up || verdict::depends_on_ruling(&observed, conditions);
    if observed.judge.ruling.is_none() && is_ruling_wanted {
        let time_left = ended.judges_time_left.min(settings.deadline);
        let Some(ruling) = ended.judge.finish(&[], time_left, cancelled)? else {
            return Ok(None);
        };
        observed.judge.ruling = Some(ruling);
    }
    observed.process.add_counters_of(&ended.judge);
    Ok(conclude(observed, ended.transcript, conditions))
}

/// Lets the solver talk with a judge that the host did not start. That judge's turns cannot be
/// seen, so the solver is charged its processor time. Nor can its ruling, so a solver that ends
/// well scores 0.
pub fn relay(start: Start<'_>, judge: &Outsider<'_>) -> Result<Finished> {
    let conditions = start.conditions;
    let mut transcript = Transcript::default();
    let (mut solver, journal) = launch(start, Stdin::File(judge.input), None)?;
    while solver.exit.is_none() {
        match solver.poll()? {
            Some(News::Output(bytes)) if transcript.add_answer(&bytes) => (judge.hear)(&bytes)?,
            Some(News::Output(_)) => solver.request_stop(Stop::Unwanted),
            Some(News::Tick) if solver.process.cpu_time() > conditions.time_limit => {
                solver.request_stop(Stop::Overdue(solver.process.cpu_time()));
            }
            Some(_) => {}
            None => sandbox::wait(&[&solver.process], &[], &[], solver.until_tick())?,
        }
    }
    let process = solver.finish()?;
    if process.is_cancelled() {
        return Ok(None);
    }
    let mut observed = Observation {
        time: process.exit.cpu_time,
        process,
        answer: answer_facts(&transcript, journal)?,
        judge: JudgeFacts {
            heeds_exit: true,
            ..JudgeFacts::default()
        },
    };
    if verdict::depends_on_ruling(&observed, conditions) {
        observed.judge.ruling = Some(Ok(0.0));
    }
    Ok(conclude(observed, transcript, conditions))
}

/// Starts the solver on a whole `board`, or with none in a dialogue. A plugin comes with the journal
/// in which its worker notes how it ended.
fn launch<'a>(
    start: Start<'a>,
    stdin: Stdin<'_>,
    board: Option<&Board>,
) -> Result<(Watchdog<'a>, Option<Journal>)> {
    if let Code::Program(command) = &start.job.code {
        let command = start.job.command_line(command);
        let file = board.map(|board| BoardFile {
            name: &board.id.name,
            bytes: &board.bytes,
        });
        return Ok((start.launch_program(&command, file, stdin)?, None));
    }
    let opening = board.map_or(Opening::Dialogue, |_| Opening::Board);
    let mut journal = Journal::new(1)?;
    let solver = start.launch_worker(&opening, &mut journal, stdin)?;
    Ok((solver, Some(journal)))
}

/// What a solver's answer shows without a judge, with what a plugin's `journal` says of its end.
pub fn answer_facts(transcript: &Transcript, journal: Option<Journal>) -> Result<AnswerFacts> {
    let mut facts = AnswerFacts::new(SolverProgress::Lines(count_lines(&transcript.answer)));
    if let Some(mut journal) = journal {
        let header = journal.header()?;
        let message = journal.message()?;
        match (header.stage, journal.answers(header.answer_count)?.pop()) {
            (WorkerStage::LoadFailed, _) => {
                facts.fault = Some(Cause::NotLoaded { reason: message }.into())
            }
            (WorkerStage::Ended, Some(last)) => facts.fault = text_plugin::fault(last, message),
            _ => facts.is_cut_short = true,
        }
    }
    if transcript.is_full() {
        facts.fault = Some(Transcript::too_long());
    }
    Ok(facts)
}

fn conclude(observed: Observation, transcript: Transcript, conditions: &Conditions) -> Finished {
    let outcome = observed.outcome(conditions);
    let transcript = Transcript {
        log: observed.process.log,
        long_log: observed.process.long_log,
        counters: observed.process.counters,
        ..transcript
    };
    Some((outcome, transcript))
}
