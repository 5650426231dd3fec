//! All that it takes to start one solver's process.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use boardbench_games::programs::Scratch;
use boardbench_sandbox::{CommandLine, Containment, Invocation, Launcher, Process, Stdin};

use super::arguments::{self, BoardFile};
use super::capped_log::CappedLog;
use super::debug_mode::Debugging;
use super::interference::Interference;
use super::job::{Code, Job, Opening};
use super::journal::{Journal, WorkerStage};
use super::stall::Stall;
use super::watchdog::Watchdog;
use boardbench_model::cause::Cause;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::Failure;

const NO_FILES_IN_A_DIALOGUE: &str =
    "an interactive game gives no {board} and takes no {answer}; talk on stdin and stdout";

/// A full stack must be clearly past the memory limit, since the system counts pages only roughly.
const SPARE_STACK: u64 = 4 << 20;

/// A runtime that takes longer than this to start is charged for the rest.
const SLOWEST_RUNTIME_START: Duration = Duration::from_secs(30);
const RUNTIME_POLL_INTERVAL: Duration = Duration::from_millis(1);

pub struct Start<'a> {
    pub launcher: &'a mut Launcher,
    pub containment: Option<Arc<Containment>>,
    pub job: Job,
    /// A folder that is removed if the host dies.
    pub temporary: &'a Path,
    /// The limits that are enforced. The job has those that the solver is told of.
    pub conditions: &'a Conditions,
    pub cancelled: &'a dyn Fn() -> bool,
    pub debugging: Option<Debugging<'a>>,
    pub keeps_long_log: bool,
    /// Where the watchdog leaves what it saw of the machine.
    pub interference: &'a Cell<Interference>,
}

impl<'a> Start<'a> {
    fn stack_limit(&self) -> u64 {
        self.job.memory_limit.saturating_add(SPARE_STACK)
    }

    /// Starts a contest program with its placeholders filled in. `board` is `None` in a dialogue,
    /// where the board may hold what the solver must not see.
    pub fn launch_program(
        self,
        program: &CommandLine,
        board: Option<BoardFile<'_>>,
        stdin: Stdin<'_>,
    ) -> Result<Watchdog<'a>> {
        let mut program = program.clone();
        arguments::fill_numbers(&mut program, &self.job);
        if !arguments::takes_files(&program.arguments) {
            return self.launch_filled(&program, stdin);
        }
        let board = board.ok_or_else(|| {
            Failure::from(Cause::NotStarted {
                program: Path::new(&program.executable).display().to_string(),
                reason: NO_FILES_IN_A_DIALOGUE.to_owned(),
            })
        })?;
        self.launcher.allow_stack(self.stack_limit())?;
        let mut own_folder = None;
        let folder = match self.launcher.scratch_folder(self.containment.as_ref())? {
            Some(scratch) => scratch,
            None => {
                let made = Scratch::new_in(self.temporary)?;
                own_folder.insert(made).path().to_owned()
            }
        };
        let answer_file = arguments::fill_files(&mut program, board, &folder)?;
        let mut watchdog = self.launch_filled(&program, stdin)?;
        watchdog.files_folder = own_folder;
        if let Some(file) = answer_file {
            watchdog.take_answer_from(file);
        }
        Ok(watchdog)
    }

    /// Starts a contest program, or its stand-in if the program is to run under a debugger.
    fn launch_filled(self, program: &CommandLine, stdin: Stdin<'_>) -> Result<Watchdog<'a>> {
        let Some(parent) = self
            .debugging
            .and_then(|debugging| debugging.debugged_parent)
        else {
            return self.launch(Invocation::Command(program), stdin);
        };
        let opening = Opening::StandIn {
            program: program.clone(),
            stack_limit: self.stack_limit(),
        };
        let job = postcard::to_stdvec(&(&self.job, opening))?;
        self.launch(Invocation::Filter(&job, &[parent]), stdin)
    }

    /// Starts a worker for a plugin. An assembly's clock starts only once its runtime is up.
    pub fn launch_worker(
        self,
        opening: &Opening,
        journal: &mut Journal,
        stdin: Stdin<'_>,
    ) -> Result<Watchdog<'a>> {
        let job = postcard::to_stdvec(&(&self.job, opening))?;
        let file = journal.file().try_clone()?;
        let files = &[&file];
        let invocation = match opening {
            Opening::Board | Opening::Dialogue => Invocation::Filter(&job, files),
            _ => Invocation::Call(&job, files),
        };
        let is_assembly = matches!(self.job.code, Code::Assembly(_));
        let cancelled = self.cancelled;
        self.launch_then(invocation, stdin, |process| {
            if is_assembly {
                await_runtime(process, journal, cancelled)?;
            }
            Ok(())
        })
    }

    /// Starts the solver's process under a watchdog.
    fn launch(self, invocation: Invocation<'_>, stdin: Stdin<'_>) -> Result<Watchdog<'a>> {
        self.launch_then(invocation, stdin, |_| Ok(()))
    }

    /// Like [`Self::launch`], and calls `prepare` before the watchdog takes the process over.
    fn launch_then(
        self,
        invocation: Invocation<'_>,
        stdin: Stdin<'_>,
        prepare: impl FnOnce(&mut Process<'a>) -> Result<()>,
    ) -> Result<Watchdog<'a>> {
        self.launcher.allow_stack(self.stack_limit())?;
        let mut process = self
            .launcher
            .start(invocation, stdin, self.containment.as_ref())?;
        prepare(&mut process)?;
        let stall = Stall::new(&process, self.conditions.time_limit, self.interference);
        Ok(Watchdog::new(
            process,
            stall,
            CappedLog::new(self.keeps_long_log),
            self.conditions,
            self.cancelled,
            self.debugging,
        ))
    }
}

/// Waits until a worker has started an assembly's runtime or has failed to, and starts the clock anew.
fn await_runtime(
    process: &mut Process<'_>,
    journal: &mut Journal,
    cancelled: &dyn Fn() -> bool,
) -> Result<()> {
    while journal.header()?.stage == WorkerStage::Starting
        && process.started.elapsed() < SLOWEST_RUNTIME_START
        && !cancelled()
    {
        std::thread::sleep(RUNTIME_POLL_INTERVAL);
    }
    process.restart_clock();
    Ok(journal.start_clock()?)
}
