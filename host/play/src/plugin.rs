//! A plugin as a source of moves: the host's reading of the worker's journal.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardbench_games::grid::Grid;
use boardbench_games::grid::referee::Referee;
use boardbench_model::cause::{Cause, SolverProgress};
use boardbench_model::outcome::Failure;
use boardbench_plugin_api::Step;
use boardbench_plugin_api::abi::{
    BOARDBENCH_FINISH, BOARDBENCH_GIVE_UP, BOARDBENCH_PANIC, BOARDBENCH_PLAY, BoardbenchMove,
};
use boardbench_sandbox::{CPU_TIME_ERROR, Exit, Stdin};

use crate::assembly;
use crate::job::{Code, Opening};
use crate::journal::{Journal, WorkerStage};
use crate::source::{Conclusion, MoveSource};
use crate::start::Start;
use crate::verdict::{self, AnswerFacts, Stop};
use crate::watchdog::Watchdog;

/// The wall clock's deadline is this much later than the limit, and later by
/// [`Overhead::wall_per_move`] for each move. The limit itself is applied exactly.
const WALL_GRACE: Duration = Duration::from_millis(100);
/// The wall clock starts when the worker reaches the solver's code, or after this long.
const SLOWEST_START: Duration = Duration::from_secs(2);
/// The CPU time that the system takes to give a worker's memory back at its exit.
const OWN_CPU_PER_MIB: Duration = Duration::from_micros(100);

/// The time that is the worker's and not the solver's. Each figure is a few times what it measures.
struct Overhead {
    /// The CPU time of starting and ending.
    cpu: Duration,
    /// The CPU time of asking for a move and applying it.
    cpu_per_move: Duration,
    wall_per_move: Duration,
}

impl Overhead {
    const OF_LIBRARY: Self = Self {
        cpu: Duration::from_millis(2),
        cpu_per_move: Duration::from_micros(4),
        wall_per_move: Duration::from_micros(20),
    };
    /// The runtime compiles the runner's loop on its first turn, and each move crosses two pipes.
    const OF_ASSEMBLY: Self = Self {
        cpu: Duration::from_millis(40),
        cpu_per_move: Duration::from_micros(40),
        wall_per_move: Duration::from_micros(150),
    };
}

/// Reads a plugin's moves from its worker's journal, once the worker is gone.
pub struct PluginSource {
    pub journal: Journal,
    time_limit: Duration,
    overhead: Overhead,
    /// When the worker's process started.
    spawned: Instant,
    /// When the worker was first seen to have reached the solver's code.
    started: Option<Instant>,
}

impl PluginSource {
    pub fn new(grid: &Grid, time_limit: Duration) -> Result<Self> {
        let journal = Journal::new(grid.rules.move_limit(&grid.layout));
        Ok(Self {
            journal: journal.context("cannot start a worker")?,
            time_limit,
            overhead: Overhead::OF_LIBRARY,
            spawned: Instant::now(),
            started: None,
        })
    }
}

impl MoveSource for PluginSource {
    fn start<'a>(&mut self, start: Start<'a>, grid: &Grid) -> Result<Watchdog<'a>> {
        if matches!(start.job.code, Code::Assembly(_)) {
            self.overhead = Overhead::OF_ASSEMBLY;
        }
        let opening = Opening::Grid(grid.layout.clone());
        let watchdog = start.launch_worker(&opening, &mut self.journal, Stdin::Nothing)?;
        self.spawned = watchdog.process.started;
        Ok(watchdog)
    }

    fn tick(&mut self, _: &mut Referee) -> Result<Option<Stop>> {
        let header = self.journal.header()?;
        match header.stage {
            WorkerStage::Ended | WorkerStage::LoadFailed => return Ok(Some(Stop::Answered)),
            WorkerStage::Starting if self.spawned.elapsed() < SLOWEST_START => {
                return Ok(None);
            }
            _ => {}
        }
        let elapsed = self.started.get_or_insert_with(Instant::now).elapsed();
        let grace = WALL_GRACE + self.overhead.wall_per_move * header.answer_count as u32;
        Ok((elapsed > self.time_limit + grace).then_some(Stop::Overdue(elapsed)))
    }

    fn conclude(&mut self, referee: &mut Referee, exit: &Exit) -> Result<Conclusion> {
        let header = self.journal.header()?;
        let message = self.journal.message()?;
        // Work in a background thread or a child process shows only in the kernel's accounts.
        let own_cpu = self.overhead.cpu
            + CPU_TIME_ERROR
            + self.overhead.cpu_per_move * header.answer_count as u32
            + OWN_CPU_PER_MIB * (exit.peak_memory >> 20) as u32;
        let time = header.time.max(exit.cpu_time.saturating_sub(own_cpu));
        let fault = if header.stage == WorkerStage::LoadFailed {
            Some(Cause::NotLoaded { reason: message }.into())
        } else {
            let answers = self.journal.answers(header.answer_count)?;
            apply_all(referee, answers, &message).err()
        };
        let progress = match (header.stage, referee.move_count()) {
            (WorkerStage::Starting | WorkerStage::Loading, 0) => SolverProgress::Loading,
            (_, moves) => SolverProgress::Moves(moves),
        };
        let answer = AnswerFacts {
            fault,
            ..AnswerFacts::new(progress)
        };
        Ok(Conclusion { time, answer })
    }
}

fn apply_all(
    referee: &mut Referee,
    answers: Vec<BoardbenchMove>,
    message: &str,
) -> Result<(), Failure> {
    for answer in answers {
        // The worker asks for no move after the end, so the plugin wrote any more itself.
        if referee.is_over() {
            break;
        }
        apply(referee, answer, message)?;
    }
    Ok(())
}

/// Carries out what one call of a plugin returned, with the `message` that the call left.
pub fn apply(referee: &mut Referee, answer: BoardbenchMove, message: &str) -> Result<(), Failure> {
    let at_move = Some(referee.move_count() + 1);
    match answer.action {
        BOARDBENCH_PLAY => referee.play(Step {
            operation: answer.operation,
            arguments: answer.arguments,
        }),
        BOARDBENCH_FINISH => referee.finish(),
        BOARDBENCH_GIVE_UP => {
            let message = message.to_owned();
            Err(Cause::GaveUp { at_move, message }.into())
        }
        BOARDBENCH_PANIC => Err(verdict::cause_of_panic(at_move, message.to_owned()).into()),
        assembly::THREW => Err(verdict::cause_of_exception(at_move, message.to_owned()).into()),
        assembly::UNREADABLE if referee.rules().read_move(message).is_err() => {
            referee.play_written(message)
        }
        action => Err(Cause::UnknownAction { at_move, action }.into()),
    }
}
