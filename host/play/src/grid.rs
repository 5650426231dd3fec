//! A play of a built-in game: the referee checks the solver's moves as they come.

use anyhow::Result;
use boardbench_sandbox::ExitReason;

use super::job::Code;
use super::plugin::PluginSource;
use super::program::ProgramSource;
use super::source::{Conclusion, MoveSource};
use super::start::Start;
use super::verdict::Decision;
use super::verdict::Observed;
use super::watchdog::News;
use boardbench_games::grid::Grid;
use boardbench_games::grid::referee::Referee;
use boardbench_model::cause::{Note, Progress};
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::{Failure, Outcome, Verdict};
use boardbench_model::transcript::{Finished, Transcript};

pub fn play(start: Start<'_>, grid: &Grid) -> Result<Finished> {
    let (mut referee, conditions) = (Referee::new(grid)?, start.conditions);
    let mut source: Box<dyn MoveSource> = match &start.job.code {
        Code::Program(command) => Box::new(ProgramSource::new(&start.job, command)),
        _ => Box::new(PluginSource::new(grid, conditions.time_limit)?),
    };
    let observed = source.start(start, grid)?.follow(|news| match news {
        News::Output(bytes) => Ok(source.output(&mut referee, &bytes)),
        _ => source.tick(&mut referee),
    })?;
    let mut conclusion = source.conclude(&mut referee, &observed.exit)?;
    match observed.stopped {
        Decision::Cancelled => return Ok(None),
        Decision::Overdue(elapsed) => conclusion.time = conclusion.time.max(elapsed),
        _ => {}
    }
    let outcome = Outcome {
        time: conclusion.time,
        cpu_time: observed.exit.cpu_time,
        waited: std::time::Duration::ZERO,
        peak_memory: observed.exit.peak_memory,
        move_count: referee.move_count(),
        result: judge(conclusion, &observed, &referee, conditions),
    };
    let transcript = Transcript {
        answer: referee.into_moves().into(),
        log: observed.log,
        counters: observed.counters,
        ..Transcript::default()
    };
    Ok(Some((outcome, transcript)))
}

pub(super) fn judge(
    Conclusion {
        time,
        failure,
        loading,
        missing,
    }: Conclusion,
    observed: &Observed,
    referee: &Referee,
    conditions: &Conditions,
) -> Result<f64, Failure> {
    let when = match loading {
        true => Progress::Loading,
        false => Progress::Moves(referee.move_count()),
    };
    let result = (observed.within_limits(failure, time, when, conditions))
        .map_err(|it| {
            let late = referee
                .score(time)
                .and_then(Result::ok)
                .filter(|_| it.verdict == Verdict::Timeout);
            it.with_note(late.map(Note::LateScore))
        })
        .and_then(|()| (referee.score(time)).unwrap_or_else(|| Err(observed.crash(when))));
    result.map_err(|mut failure| {
        // Its author may think that it has answered.
        let is_unexplained = failure.verdict == Verdict::Timeout
            || (failure.verdict == Verdict::Crash && observed.exit.reason == ExitReason::Code(0));
        if let Some(missing) = missing.filter(|_| is_unexplained) {
            failure.notes.push(missing);
        }
        failure
    })
}
