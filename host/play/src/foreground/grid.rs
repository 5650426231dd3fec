//! A built-in game in the foreground.

use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::program::RunningProgram;
use crate::job::Job;
use crate::journal::MESSAGE_CAPACITY;
use crate::load::{self, Caller};
use crate::plugin;
use boardbench_games::grid::Grid;
use boardbench_games::grid::answer::Answer;
use boardbench_games::grid::referee::Referee;
use boardbench_model::outcome::{Failure, Outcome, Verdict};

/// With no `program`, the job is a plugin's.
pub fn play(job: &Job, program: Option<RunningProgram>, grid: &Grid) -> Result<Outcome> {
    let mut referee = Referee::new(grid)?;
    let (started, mut time) = (Instant::now(), Duration::ZERO);
    let played = match program {
        Some(program) => {
            let played = follow(program, &mut referee)?;
            time = started.elapsed();
            played
        }
        None => call_plugin(job, &mut referee, &mut time),
    };
    let result = played.and_then(|()| referee.score(time).expect("the play is over"));
    Ok(super::outcome(result, time, referee.move_count()))
}

fn call_plugin(job: &Job, referee: &mut Referee, time: &mut Duration) -> Result<(), Failure> {
    let (function, loading) = load::load(&job.code).map_err(Failure::to_load)?;
    *time = loading;
    let mut caller = Caller::new(function, job, MESSAGE_CAPACITY);
    while !referee.is_over() {
        let (started, left) = (Instant::now(), job.time_limit.saturating_sub(*time));
        let answer = caller.call(referee.view(), referee.move_count(), left);
        *time += started.elapsed();
        let message = String::from_utf8_lossy(caller.message());
        plugin::pass(referee, answer, &message)?;
    }
    Ok(())
}

fn follow(program: RunningProgram, referee: &mut Referee) -> Result<Result<(), Failure>> {
    let mut output = BufReader::new(program.output);
    let (mut answer, mut played) = (Answer::default(), Ok(()));
    // It runs to its own end, since a profiler writes its results there.
    while let bytes @ [_, ..] = output.fill_buf()? {
        played = played.and_then(|()| answer.feed(referee, bytes));
        let length = bytes.len();
        output.consume(length);
    }
    let status = program.child.map(|mut it| it.wait()).transpose()?;
    let status = status.map(|it| format!(" ({it})")).unwrap_or_default();
    let played = played.and_then(|()| answer.end_line(referee));
    Ok(played.and_then(|()| match referee.is_over() {
        true => Ok(()),
        false => Err(Verdict::Crash.because(format!("it ended before the game did{status}"))),
    }))
}
