//! Plays one board with no worker, no containment and no limits, for debuggers and profilers.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_sandbox::file_holding;

use super::job::{Code, Command, Job};
use super::load::{self, Caller};
use super::plugin;
use crate::games::grid::Grid;
use crate::games::grid::answer::Answer;
use crate::games::grid::referee::Referee;
use crate::model::board::BoardId;
use crate::model::conditions::Conditions;
use crate::model::outcome::{Failure, Outcome, Verdict};
use crate::model::params::Params;

/// A plugin runs on the calling thread, and a program as a plain child. The solver is told of
/// the time limit, but not held to it.
pub fn play(
    (code, params): (&Code, &Params),
    (board, grid): (&BoardId, &Grid),
    conditions: &Conditions,
) -> Result<Outcome> {
    let job = Job::new((code, params), (board, grid), conditions);
    let mut referee = Referee::new(grid)?;
    let mut time = Duration::ZERO;
    let played = match code {
        Code::Program(command) => {
            let started = Instant::now();
            let played = run_program(&job, command, &mut referee)?;
            time = started.elapsed();
            played
        }
        _ => call_plugin(&job, &mut referee, &mut time),
    };
    let result = played.and_then(|()| referee.score(time).expect("the play is over"));
    Ok(Outcome {
        result,
        time,
        cpu_time: Duration::ZERO,
        peak_memory: 0,
        move_count: referee.move_count(),
    })
}

fn call_plugin(job: &Job, referee: &mut Referee, time: &mut Duration) -> Result<(), Failure> {
    let (function, loading) = load::load(&job.code).map_err(Failure::to_load)?;
    *time = loading;
    let mut caller = Caller::new(function, job);
    while !referee.is_over() {
        let (started, left) = (Instant::now(), job.time_limit.saturating_sub(*time));
        let answer = caller.call(referee.view(), referee.move_count(), left);
        *time += started.elapsed();
        let message = caller.message().split(|&byte| byte == 0).next();
        let message = String::from_utf8_lossy(message.unwrap_or_default());
        plugin::pass(referee, answer, &message)?;
    }
    Ok(())
}

fn run_program(job: &Job, command: &Command, referee: &mut Referee) -> Result<Result<(), Failure>> {
    let input = file_holding(job.layout.input().as_bytes())?;
    let mut program = job.command_line(command).to_command();
    let mut program = match program.stdin(input).stdout(Stdio::piped()).spawn() {
        Ok(program) => program,
        Err(error) => {
            let detail = format!("cannot start {}: {error}", command.executable.display());
            return Ok(Err(Verdict::LoadError.because(detail)));
        }
    };
    let mut output = BufReader::new(program.stdout.take().expect("it is piped"));
    let (mut answer, mut played) = (Answer::default(), Ok(()));
    // It runs to its own end, since a profiler writes its results there.
    while let bytes @ [_, ..] = output.fill_buf()? {
        played = played.and_then(|()| answer.feed(referee, bytes));
        let length = bytes.len();
        output.consume(length);
    }
    let status = program.wait()?;
    let played = played.and_then(|()| answer.end_line(referee));
    Ok(played.and_then(|()| match referee.is_over() {
        true => Ok(()),
        false => Err(Verdict::Crash.because(format!("it ended before the game did ({status})"))),
    }))
}
