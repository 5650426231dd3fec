//! A contest program as a source of moves: the board on its stdin, the answer on its stdout.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::os::{self, Attachment, Exit};
use super::supervisor::{Conclusion, Decision, MoveSource};
use crate::games::grid::Grid;
use crate::games::grid::answer::Answer;
use crate::games::grid::referee::Referee;
use crate::model::outcome::Failure;

/// A program is charged the wall time from its start to the last byte of its answer.
pub struct ProgramSource {
    /// Written out before the clock starts.
    input: Arc<String>,
    answer: Answer,
    failure: Option<Failure>,
    time_limit: Duration,
    started: Instant,
    last_output: Duration,
    printed_since_tick: bool,
}

impl ProgramSource {
    pub fn new(grid: &Grid, time_limit: Duration) -> Self {
        Self {
            input: grid.layout.input().into(),
            answer: Answer::default(),
            failure: None,
            time_limit,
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
    fn attachment(&self) -> Attachment {
        Attachment::Input(self.input.clone())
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
                .filter(|_| exit.status == os::Status::Code(0));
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
