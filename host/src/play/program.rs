//! A contest program as a source of moves: the board on its stdin, the answer on its stdout.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_sandbox::{
    self as sandbox, CommandLine, Containment, Exit, ExitReason, Invocation, Launcher, Process,
    Stdin,
};

use super::job::{Command, Job};
use super::source::{Conclusion, Decision, MoveSource};
use crate::games::grid::Grid;
use crate::games::grid::answer::Answer;
use crate::games::grid::referee::Referee;
use crate::model::outcome::Failure;

/// A program is charged the wall time from its start to the last byte of its answer.
pub struct ProgramSource {
    command: CommandLine,
    input: String,
    answer: Answer,
    failure: Option<Failure>,
    time_limit: Duration,
    started: Instant,
    last_output: Duration,
    printed_since_tick: bool,
}

impl ProgramSource {
    pub fn new(grid: &Grid, job: &Job, command: &Command) -> Self {
        Self {
            command: job.command_line(command),
            input: grid.layout.input(),
            answer: Answer::default(),
            failure: None,
            time_limit: job.time_limit,
            started: Instant::now(),
            last_output: Duration::ZERO,
            printed_since_tick: false,
        }
    }

    fn is_decided(&self, referee: &Referee) -> bool {
        self.failure.is_some() || referee.is_over()
    }

    fn watch(&self, referee: &Referee, elapsed: Duration) -> Decision {
        if self.is_decided(referee) {
            Decision::Done
        } else if elapsed > self.time_limit {
            Decision::Overdue(elapsed)
        } else {
            Decision::Continue
        }
    }
}

impl MoveSource for ProgramSource {
    fn start<'a>(
        &mut self,
        launcher: &'a mut Launcher,
        _: &Job,
        containment: Option<&Arc<Containment>>,
    ) -> Result<Process<'a>, sandbox::Error> {
        // A file and not a pipe, so that a program may map it.
        let input = sandbox::file_holding(self.input.as_bytes())?;
        let command = Invocation::Command(&self.command);
        let process = launcher.start(command, Stdin::File(&input), containment)?;
        self.started = process.started;
        Ok(process)
    }

    fn output(&mut self, referee: &mut Referee, bytes: &[u8]) -> Decision {
        if !referee.is_over() {
            self.last_output = self.started.elapsed();
            self.printed_since_tick = true;
            if self.last_output <= self.time_limit {
                self.failure = self.answer.feed(referee, bytes).err();
            }
        }
        self.watch(referee, self.last_output)
    }

    fn tick(&mut self, referee: &mut Referee) -> Result<Decision> {
        let elapsed = self.started.elapsed();
        if !std::mem::take(&mut self.printed_since_tick) || elapsed > self.time_limit {
            self.failure = self.answer.pause(referee).err();
        }
        Ok(self.watch(referee, elapsed))
    }

    fn conclude(&mut self, referee: &mut Referee, exit: &Exit) -> Result<Conclusion> {
        // A program that died may have been cut off in mid-line, which is no illegal move.
        if !self.is_decided(referee) {
            let last_line = self.answer.end_line(referee);
            self.failure = last_line
                .err()
                .filter(|_| exit.reason == ExitReason::Code(0));
        }
        let time = match self.is_decided(referee) {
            true => self.last_output,
            false => self.started.elapsed(),
        };
        Ok(Conclusion {
            time,
            failure: self.failure.take(),
            loading: false,
        })
    }
}
