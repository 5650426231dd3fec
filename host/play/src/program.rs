//! A contest program as a source of moves: the board on its stdin, the answer on its stdout.

use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_sandbox::{self as sandbox, CommandLine, Exit, ExitReason, Invocation, Stdin};

use super::job::{Command, Job};
use super::source::{Conclusion, MoveSource};
use super::start::Start;
use super::verdict::Decision;
use super::watchdog::Watchdog;
use boardbench_games::grid::Grid;
use boardbench_games::grid::answer::Answer;
use boardbench_games::grid::referee::Referee;
use boardbench_model::conditions::with_overtime;
use boardbench_model::outcome::Failure;

/// A last line with no newline may yet grow, so it counts only when the program exits, its time is
/// up, or it has been silent for this long.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// A program is charged the wall time from its start to the last byte of its answer.
pub struct ProgramSource {
    command: CommandLine,
    answer: Answer,
    failure: Option<Failure>,
    time_limit: Duration,
    started: Instant,
    last_output: Duration,
}

impl ProgramSource {
    pub fn new(job: &Job, command: &Command) -> Self {
        Self {
            command: job.command_line(command),
            answer: Answer::default(),
            failure: None,
            time_limit: job.time_limit,
            started: Instant::now(),
            last_output: Duration::ZERO,
        }
    }

    fn is_decided(&self, referee: &Referee) -> bool {
        self.failure.is_some() || referee.is_over()
    }

    fn is_late(&self) -> bool {
        self.last_output > self.time_limit
    }

    fn watch(&self, referee: &Referee, elapsed: Duration) -> Decision {
        if self.is_decided(referee) {
            Decision::Answered
        } else if elapsed > with_overtime(self.time_limit) {
            Decision::Overdue(elapsed)
        } else {
            Decision::Continue
        }
    }
}

impl MoveSource for ProgramSource {
    fn start<'a>(&mut self, start: Start<'a>, grid: &Grid) -> Result<Watchdog<'a>> {
        // A file and not a pipe, so that a program may map it.
        let input = sandbox::file_holding(grid.layout.input().as_bytes())?;
        let watchdog = start.launch(Invocation::Command(&self.command), Stdin::File(&input))?;
        self.started = watchdog.process.started;
        Ok(watchdog)
    }

    fn output(&mut self, referee: &mut Referee, bytes: &[u8]) -> Decision {
        if !referee.is_over() {
            self.last_output = self.started.elapsed();
            self.failure = self.answer.feed(referee, bytes).err();
        }
        self.watch(referee, self.last_output)
    }

    fn tick(&mut self, referee: &mut Referee) -> Result<Decision> {
        let elapsed = self.started.elapsed();
        if !self.is_late() && elapsed > self.time_limit.min(self.last_output + LONGEST_PAUSE) {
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
            false => exit.at.unwrap_or_else(Instant::now) - self.started,
        };
        Ok(Conclusion {
            time,
            // Whatever is wrong with what came late, the timeout came first.
            failure: self.failure.take().filter(|_| !self.is_late()),
            loading: false,
            missing: self.answer.missing(referee),
        })
    }
}
