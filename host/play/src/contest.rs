//! A play of a game made of programs: the solver says its answer, and the game's judge rules.

use std::fs::File;
use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_sandbox::{self as sandbox, ExitReason, Invocation, Stdin, file_holding};

use super::dialogue::Dialogue;
use super::job::{Code, Opening};
use super::journal::{Journal, Stage};
use super::start::Start;
use super::text_plugin;
use super::verdict::{Decision, Observed};
use super::watchdog::{News, Watchdog};
use boardbench_games::programs::{Judge, JudgeKind, ProgramGame, Ruling};
use boardbench_model::board::Board;
use boardbench_model::cause::{Cause, Note, Progress};
use boardbench_model::conditions::{Conditions, with_overtime};
use boardbench_model::outcome::{Failure, Outcome, Verdict};
use boardbench_model::transcript::{Finished, Transcript, count_lines};

pub fn play(start: Start<'_>, game: &ProgramGame, board: &Board) -> Result<Finished> {
    match game.settings.kind {
        JudgeKind::Judge => answer_then_judge(start, game, board),
        _ => game.with_judge(board, &[], |judge| converse(start, game, judge)),
    }
}

/// The solver is charged the wall time until it exits, since nothing else says that it is done.
fn answer_then_judge(start: Start<'_>, game: &ProgramGame, board: &Board) -> Result<Finished> {
    let (conditions, cancelled) = (start.conditions, start.cancelled);
    let input = file_holding(&board.bytes)?;
    let (solver, journal) = launch(start, Stdin::File(&input), Opening::Board)?;
    let (started, mut transcript) = (solver.process.started, Transcript::default());
    let observed = solver.follow(|news| {
        Ok(match news {
            News::Output(bytes) if !transcript.add_answer(&bytes) => Decision::Done,
            _ if started.elapsed() > with_overtime(conditions.time_limit) => {
                Decision::Overdue(started.elapsed())
            }
            _ => Decision::Continue,
        })
    })?;
    let time = match observed.stopped {
        Decision::Overdue(time) => time,
        _ => observed.exit.at.unwrap_or_else(Instant::now) - started,
    };
    let ended = Ended::new(observed, time, transcript, journal)?;
    let ruling = match ended.failure(conditions, game.settings.heeds_exit_status) {
        _ if ended.observed.stopped == Decision::Cancelled => None,
        Some(failure) if failure.verdict == Verdict::Timeout && ended.lines > 0 => {
            let late = game.rule(board, &ended.transcript.answer, cancelled)?;
            late.map(|late| Err(failure.with_note(late.ok().map(Note::LateScore))))
        }
        Some(failure) => Some(Err(failure)),
        None => {
            let ruling = game.rule(board, &ended.transcript.answer, cancelled)?;
            ruling.map(|ruling| ended.explain(ruling, conditions, true))
        }
    };
    Ok(ruling.map(|ruling| ended.conclude(ruling)))
}

fn converse(start: Start<'_>, game: &ProgramGame, mut judge: Judge<'_>) -> Result<Finished> {
    let (conditions, cancelled, settings) = (start.conditions, start.cancelled, &game.settings);
    if !judge.await_start(cancelled)? {
        let failure = judge
            .finish(&[], settings.deadline, cancelled)?
            .and_then(Result::err);
        return Ok(failure.map(|it| (Outcome::unplayed(it), Transcript::default())));
    }
    let (solver, journal) = launch(start, Stdin::Pipe, Opening::Dialogue)?;
    let mut dialogue = Dialogue::new(solver, judge, conditions.time_limit, settings.deadline);
    let time = dialogue.hold()?;
    let has_exited_badly = |it: &Dialogue<'_, '_>| {
        (it.solver.exit).is_some_and(|exit| exit.reason != ExitReason::Code(0))
    };
    if dialogue.has_hung_up {
        dialogue.let_solver_end()?;
    } else if has_exited_badly(&dialogue) {
        dialogue.let_judge_catch_up(cancelled)?;
    }
    let time_left = dialogue.judges_time_left();
    let Dialogue {
        solver,
        judge,
        transcript,
        has_hung_up,
        has_input_ended,
        ..
    } = dialogue;
    let observed = solver.follow(|_| Ok(Decision::Continue))?;
    let ended = Ended::new(observed, time, transcript, journal)?;
    let heeds_exit = settings.heeds_exit_status;
    let ruling = match ended.failure(conditions, heeds_exit && !has_hung_up) {
        _ if ended.observed.stopped == Decision::Cancelled => None,
        Some(failure) => Some(Err(failure)),
        None => judge.finish(&[], time_left, cancelled)?,
    };
    // A judge that hung up had all that it wanted, so its refusal came before any crash. If it
    // accepts, the exit status still counts, unless the solver only took its input's end amiss.
    let ruling = ruling.map(|ruling| {
        let late = ended.failure(conditions, heeds_exit && !has_input_ended);
        ruling.and_then(|score| late.map_or(Ok(score), Err))
    });
    let ruling = ruling.map(|ruling| ended.explain(ruling, conditions, !has_hung_up));
    Ok(ruling.map(|ruling| ended.conclude(ruling)))
}

/// The other ends of a dialogue whose judge is not ours.
pub struct Outsider<'a> {
    pub input: &'a File,
    pub hear: &'a dyn Fn(&[u8]) -> Result<()>,
}

/// The judge's turns cannot be seen, so the solver is charged its processor time. Nor can its
/// ruling, so a solver that ends well scores 0.
pub fn relay(start: Start<'_>, judge: &Outsider<'_>) -> Result<Finished> {
    let (conditions, mut transcript) = (start.conditions, Transcript::default());
    let (mut solver, journal) = launch(start, Stdin::File(judge.input), Opening::Dialogue)?;
    while solver.exit.is_none() {
        match solver.poll()? {
            Some(News::Output(bytes)) if transcript.add_answer(&bytes) => (judge.hear)(&bytes)?,
            Some(News::Output(_)) => solver.decide(Decision::Done),
            Some(News::Tick) if solver.process.cpu_time() > conditions.time_limit => {
                solver.decide(Decision::Overdue(solver.process.cpu_time()));
            }
            Some(_) => {}
            None => sandbox::wait(&[&solver.process], &[], &[], solver.until_tick())?,
        }
    }
    let observed = solver.follow(|_| Ok(Decision::Continue))?;
    let (time, is_wanted) = (
        observed.exit.cpu_time,
        observed.stopped != Decision::Cancelled,
    );
    let ended = Ended::new(observed, time, transcript, journal)?;
    let result = ended.failure(conditions, true).map_or(Ok(0.0), Err);
    Ok(is_wanted.then(|| ended.conclude(result)))
}

/// A plugin comes with the journal in which its worker notes how it ended.
fn launch<'a>(
    start: Start<'a>,
    stdin: Stdin<'_>,
    opening: Opening,
) -> Result<(Watchdog<'a>, Option<Journal>)> {
    if let Code::Program(command) = &start.job.code {
        let command = start.job.command_line(command);
        return Ok((start.launch(Invocation::Command(&command), stdin)?, None));
    }
    let (job, journal) = (
        postcard::to_stdvec(&(&start.job, opening))?,
        Journal::new(1)?,
    );
    let solver = start.launch(Invocation::Filter(&job, &[journal.file()]), stdin)?;
    Ok((solver, Some(journal)))
}

/// A solver whose process is gone.
struct Ended {
    observed: Observed,
    time: Duration,
    transcript: Transcript,
    lines: usize,
    /// A failure that needs no judge: its answer's length, or a plugin's own word.
    own_failure: Option<Failure>,
    /// Whether it ended by itself, and not well.
    has_died: bool,
}

impl Ended {
    fn new(
        observed: Observed,
        time: Duration,
        transcript: Transcript,
        journal: Option<Journal>,
    ) -> Result<Self> {
        let (mut own_failure, mut is_well) = (None, observed.exit.reason == ExitReason::Code(0));
        if let Some(mut journal) = journal {
            let (header, message) = (journal.header()?, journal.message()?);
            match (header.stage, journal.answers(header.answer_count)?.pop()) {
                (Stage::LoadFailed, _) => {
                    own_failure = Some(Cause::NotLoaded { reason: message }.into())
                }
                (Stage::Ended, Some(last)) => {
                    own_failure = text_plugin::ending(last, &message).err()
                }
                _ => is_well = false,
            }
        }
        if transcript.is_full() {
            own_failure = Some(Transcript::too_long());
        }
        Ok(Self {
            has_died: !is_well && observed.stopped == Decision::Continue,
            lines: count_lines(&transcript.answer),
            observed,
            time,
            transcript,
            own_failure,
        })
    }

    /// What is wrong whatever the judge says. `heeds_exit` makes a bad end part of that.
    fn failure(&self, conditions: &Conditions, heeds_exit: bool) -> Option<Failure> {
        let when = Progress::Lines(self.lines);
        let own = self.own_failure.clone();
        let own =
            own.filter(|it| it.verdict != Verdict::GaveUp || self.time <= conditions.time_limit);
        let limits = self
            .observed
            .within_limits(own, self.time, when, conditions);
        (limits.err()).or_else(|| (heeds_exit && self.has_died).then(|| self.observed.crash(when)))
    }

    /// With `ended_first`, a death explains why the judge had nothing to accept.
    fn explain(&self, ruling: Ruling, conditions: &Conditions, ended_first: bool) -> Ruling {
        ruling.map_err(|it| self.failure(conditions, ended_first).unwrap_or(it))
    }

    fn conclude(mut self, result: Ruling) -> (Outcome, Transcript) {
        let outcome = Outcome {
            result,
            time: self.time,
            cpu_time: self.observed.exit.cpu_time,
            waited: Duration::ZERO,
            peak_memory: self.observed.exit.peak_memory,
            move_count: self.lines,
        };
        self.transcript.log = self.observed.log;
        self.transcript.counters = self.observed.counters;
        (outcome, self.transcript)
    }
}
