//! A play of a built-in game: the referee checks the solver's moves as they come.

use anyhow::Result;
use boardbench_games::grid::Grid;
use boardbench_games::grid::referee::Referee;
use boardbench_model::transcript::{Finished, Transcript};

use crate::job::Code;
use crate::plugin::PluginSource;
use crate::program::ProgramSource;
use crate::source::{Conclusion, MoveSource};
use crate::start::Start;
use crate::verdict::{EndedProcess, JudgeFacts, Observation, Stop};
use crate::watchdog::News;

/// Plays the solver of `start` on one board of a built-in game.
pub fn play(start: Start<'_>, grid: &Grid) -> Result<Finished> {
    let conditions = start.conditions;
    let mut referee = Referee::new(grid)?;
    let mut source: Box<dyn MoveSource> = match &start.job.code {
        Code::Program(command) => {
            let command = start.job.command_line(command);
            Box::new(ProgramSource::new(command, conditions.time_limit))
        }
        _ => Box::new(PluginSource::new(grid, conditions.time_limit)?),
    };
    let process = source.start(start, grid)?.follow(|news| match news {
        News::Output(bytes) => Ok(source.output(&mut referee, &bytes)),
        _ => source.tick(&mut referee),
    })?;
    if process.is_cancelled() {
        return Ok(None);
    }
    let conclusion = source.conclude(&mut referee, &process.exit)?;
    let observed = observe(process, conclusion, &referee);
    let outcome = observed.outcome(conditions);
    let transcript = Transcript {
        answer: referee.into_moves().into(),
        log: observed.process.log,
        long_log: observed.process.long_log,
        counters: observed.process.counters,
        ..Transcript::default()
    };
    Ok(Some((outcome, transcript)))
}

/// Puts together what the watchdog, the source of the moves and the referee saw.
pub fn observe(process: EndedProcess, conclusion: Conclusion, referee: &Referee) -> Observation {
    let time = match process.stop {
        Some(Stop::Overdue(elapsed)) => conclusion.time.max(elapsed),
        _ => conclusion.time,
    };
    Observation {
        process,
        time,
        answer: conclusion.answer,
        judge: JudgeFacts::of_referee(referee.score(time)),
    }
}
