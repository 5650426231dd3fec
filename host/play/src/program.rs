//! A contest program as a source of moves: the board on its stdin, the answer on its stdout.

use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_games::grid::Grid;
use boardbench_games::grid::answer::Answer;
use boardbench_games::grid::referee::Referee;
use boardbench_model::cause::SolverProgress;
use boardbench_model::conditions::with_overtime;
use boardbench_model::outcome::Failure;
use boardbench_sandbox::{self as sandbox, CommandLine, Exit, Stdin};

use crate::arguments::BoardFile;
use crate::source::{Conclusion, MoveSource};
use crate::start::Start;
use crate::verdict::{AnswerFacts, Stop};
use crate::watchdog::Watchdog;

/// A last line with no newline may yet grow, so it counts only when the program exits, its time is
/// up, or it has been silent for this long.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// Reads a program's moves from its stdout. The program is charged the wall time from its start to
/// the last byte of its answer.
pub struct ProgramSource {
    command: CommandLine,
    answer: Answer,
    /// Why the referee refused the answer, if it has.
    fault: Option<Failure>,
    time_limit: Duration,
    started: Instant,
    /// How long after its start the program last added to its answer.
    last_output: Duration,
}

impl ProgramSource {
    pub fn new(command: CommandLine, time_limit: Duration) -> Self {
        Self {
            command,
            answer: Answer::default(),
            fault: None,
            time_limit,
            started: Instant::now(),
            last_output: Duration::ZERO,
        }
    }

    fn has_answered(&self, referee: &Referee) -> bool {
        self.fault.is_some() || referee.is_over()
    }

    fn reason_to_stop(&self, referee: &Referee, elapsed: Duration) -> Option<Stop> {
        if self.has_answered(referee) {
            Some(Stop::Answered)
        } else if elapsed > with_overtime(self.time_limit) {
            Some(Stop::Overdue(elapsed))
        } else {
            None
        }
    }
}

impl MoveSource for ProgramSource {
    fn start<'a>(&mut self, start: Start<'a>, grid: &Grid) -> Result<Watchdog<'a>> {
        // A file and not a pipe, so that a program may map it.
        let text = grid.layout.input();
        let input = sandbox::file_holding(text.as_bytes())?;
        let board = BoardFile {
            name: "board.txt",
            bytes: text.as_bytes(),
        };
        let watchdog = start.launch_program(&self.command, Some(board), Stdin::File(&input))?;
        self.started = watchdog.process.started;
        Ok(watchdog)
    }

    fn output(&mut self, referee: &mut Referee, bytes: &[u8]) -> Option<Stop> {
        if !referee.is_over() {
            self.last_output = self.started.elapsed();
            self.fault = self.answer.feed(referee, bytes).err();
        }
        self.reason_to_stop(referee, self.last_output)
    }

    fn tick(&mut self, referee: &mut Referee) -> Result<Option<Stop>> {
        let elapsed = self.started.elapsed();
        let has_gone_quiet = elapsed > self.time_limit.min(self.last_output + LONGEST_PAUSE);
        if has_gone_quiet && self.last_output <= self.time_limit {
            self.fault = self.answer.pause(referee).err();
        }
        Ok(self.reason_to_stop(referee, elapsed))
    }

    fn conclude(&mut self, referee: &mut Referee, exit: &Exit) -> Result<Conclusion> {
        let mut unended_line_fault = None;
        if !self.has_answered(referee) {
            unended_line_fault = self.answer.end_line(referee).err();
        }
        let time = if self.has_answered(referee) {
            self.last_output
        } else {
            exit.at.unwrap_or_else(Instant::now) - self.started
        };
        let answer = AnswerFacts {
            is_fault_in_unended_line: unended_line_fault.is_some(),
            fault: self.fault.take().or(unended_line_fault),
            missing: self.answer.missing(referee),
            ..AnswerFacts::new(SolverProgress::Moves(referee.move_count()))
        };
        Ok(Conclusion { time, answer })
    }
}
