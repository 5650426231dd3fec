//! The host's side of a keeper: starts workers through it and reads what they write.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process};

use super::containment::Cell;
use super::{kernel, wire};
use crate::worker::os::{Bounds, Event, Exit, Files, Status, WORKER_ARGUMENT};

/// A keeper that has not ended its worker by now has been stopped, and is replaced.
const SLOWEST_STOP: Duration = Duration::from_secs(10);
/// As much as a pipe holds.
const BUFFER: usize = 64 << 10;
/// The most that is read after the worker's end. Only a process that got away could write more.
const MOST_LEFT_IN_PIPES: usize = 4 << 20;

pub struct Launcher {
    keeper: Keeper,
    temporary: PathBuf,
    buffer: Vec<u8>,
}

struct Keeper {
    process: Child,
    socket: UnixStream,
    /// Set once the keeper is contained, which cannot be undone.
    cell: Option<Cell>,
}

impl Keeper {
    fn start(temporary: &Path) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(kernel::own_executable()?);
        command
            .arg0("boardbench")
            .arg(WORKER_ARGUMENT)
            .arg(temporary);
        command
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // In a group of its own, so that Ctrl-C reaches only the host, which decides what stops.
        let process = command.process_group(0).spawn()?;
        Ok(Self {
            process,
            socket,
            cell: None,
        })
    }

    fn contain(&mut self, temporary: &Path, bounds: &Bounds<'_>) -> io::Result<Cell> {
        let cell = Cell::new(temporary, Pid::from_child(&self.process), bounds)?;
        wire::send_order(&self.socket, wire::CONTAIN, &[])?;
        self.socket.write_all(&bounds.memory_limit.to_le_bytes())?;
        let mut number = [0; 4];
        self.socket.read_exact(&mut number)?;
        match i32::from_le_bytes(number) {
            0 => Ok(cell),
            number => Err(io::Error::from_raw_os_error(number)),
        }
    }

    fn order_start(&self, order: &[u8], files: &[BorrowedFd<'_>]) -> io::Result<()> {
        let ruleset = self.cell.as_ref().and_then(Cell::ruleset);
        wire::send(&self.socket, order, &[files, ruleset.as_slice()].concat())
    }

    fn processes(&self) -> Vec<Pid> {
        super::descendants(Pid::from_child(&self.process))
    }

    fn kill(&mut self) {
        for process in self.processes() {
            let _ = kill_process(process, Signal::KILL);
        }
        let _ = self.process.kill();
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = wire::send_order(&self.socket, wire::QUIT, &[]);
        let _ = self.process.wait();
    }
}

impl Launcher {
    pub fn new(core: usize, temporary: &Path) -> io::Result<Self> {
        kernel::pin(core);
        let keeper = Keeper::start(temporary)?;
        Ok(Self {
            keeper,
            temporary: temporary.to_owned(),
            buffer: vec![0; BUFFER],
        })
    }

    /// Call before each [`Self::spawn`], with `None` for a worker that is not to be contained.
    pub fn contain(&mut self, bounds: Option<&Bounds<'_>>) -> io::Result<()> {
        if let Some(cell) = &self.keeper.cell
            && !bounds.is_some_and(|bounds| cell.suits(bounds))
        {
            self.keeper = Keeper::start(&self.temporary)?;
        }
        let Some(bounds) = bounds else {
            return Ok(());
        };
        let cell = match self.keeper.cell.take() {
            Some(cell) => cell,
            None => self.keeper.contain(&self.temporary, bounds)?,
        };
        self.keeper.cell.insert(cell).admit(bounds)
    }

    pub fn spawn(&mut self, files: &Files<'_>) -> io::Result<Process<'_>> {
        let (log, log_writer) = io::pipe()?;
        let keeper = &self.keeper;
        let output = match *files {
            Files::Plugin { job, journal } => {
                let files = [job.as_fd(), log_writer.as_fd(), journal.as_fd()];
                keeper.order_start(&[wire::START_PLUGIN], &files)?;
                None
            }
            Files::Program { job, input } => {
                let (output, writer) = io::pipe()?;
                let files = [
                    job.as_fd(),
                    log_writer.as_fd(),
                    input.as_fd(),
                    writer.as_fd(),
                ];
                let order = Vec::from([wire::START_PROGRAM]);
                #[cfg(target_os = "linux")]
                let order = super::direct::order(job).unwrap_or(order);
                keeper.order_start(&order, &files)?;
                Some(output)
            }
        };
        Ok(Process {
            launcher: self,
            pipes: [output, Some(log)],
            exit: None,
            read_since_exit: 0,
            stopped_at: None,
        })
    }
}

/// A running worker, with all that it starts.
pub struct Process<'a> {
    launcher: &'a mut Launcher,
    /// The output and the log, each until its end. The output comes first, so that a flood in the
    /// log cannot delay an answer.
    pipes: [Option<PipeReader>; 2],
    exit: Option<Exit>,
    read_since_exit: usize,
    stopped_at: Option<Instant>,
}

impl Process<'_> {
    /// Waits for at most `patience`.
    pub fn next(&mut self, patience: Duration) -> io::Result<Event<'_>> {
        if self.exit.is_none()
            && self
                .stopped_at
                .is_some_and(|at| at.elapsed() > SLOWEST_STOP)
        {
            self.launcher.keeper.kill();
        }
        let patience = if self.exit.is_some() {
            Duration::ZERO
        } else {
            patience
        };
        let (has_replied, readable) = self.poll(patience)?;
        if has_replied && self.exit.is_none() {
            self.exit = Some(self.read_reply()?);
            return Ok(Event::Quiet);
        }
        let Some(index) = readable.filter(|_| self.read_since_exit < MOST_LEFT_IN_PIPES) else {
            return Ok(self.exit.map_or(Event::Quiet, Event::Exited));
        };
        let (pipe, buffer) = (&mut self.pipes[index], &mut self.launcher.buffer);
        let length = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
        self.read_since_exit += if self.exit.is_some() { length } else { 0 };
        Ok(match (index, length) {
            (_, 0) => {
                *pipe = None;
                Event::Quiet
            }
            (0, _) => Event::Output(&buffer[..length]),
            _ => Event::Log(&buffer[..length]),
        })
    }

    /// Whether the keeper has replied, and the first pipe that can be read.
    fn poll(&self, patience: Duration) -> io::Result<(bool, Option<usize>)> {
        let open = || {
            (0..)
                .zip(&self.pipes)
                .filter_map(|(index, pipe)| Some((index, pipe.as_ref()?)))
        };
        let mut waits = vec![PollFd::new(&self.launcher.keeper.socket, PollFlags::IN)];
        waits.extend(open().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)));
        let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
        while let Err(error) = poll(&mut waits, Some(&timeout)) {
            if error != Errno::INTR {
                return Err(error.into());
            }
        }
        let is_ready = |wait: &PollFd<'_>| !wait.revents().is_empty();
        let readable = open().zip(&waits[1..]).find(|(_, wait)| is_ready(wait));
        Ok((is_ready(&waits[0]), readable.map(|((index, _), _)| index)))
    }

    fn read_reply(&mut self) -> io::Result<Exit> {
        let mut reply = wire::Reply::default();
        if self.launcher.keeper.socket.read_exact(&mut reply).is_ok() {
            let mut exit = wire::decode_reply(&reply)?;
            if let Some(cell) = &self.launcher.keeper.cell {
                exit.peak_memory = exit.peak_memory.max(cell.clear()?);
            }
            return Ok(exit);
        }
        // A keeper that gave up by itself is the host's failure; a killed one may be the solver's.
        if let Some(code) = self.launcher.keeper.process.wait()?.code() {
            return Err(io::Error::other(format!(
                "its keeper exited with status {code}"
            )));
        }
        self.launcher.keeper = Keeper::start(&self.launcher.temporary)?;
        Ok(Exit {
            status: Status::Unwatched,
            cpu_time: Duration::ZERO,
            peak_memory: 0,
        })
    }

    /// The resident bytes of the worker and all that it has started, and if it is contained, the
    /// bytes that they have written.
    /// Past `limit`, pages that they share are counted once, which is slow to find out.
    pub fn memory(&self, limit: u64) -> u64 {
        let keeper = &self.launcher.keeper;
        let processes = keeper.processes();
        let stored = keeper
            .cell
            .as_ref()
            .map_or(0, |cell| cell.stored(&processes));
        let total =
            |size: fn(Pid) -> u64| stored + processes.iter().copied().map(size).sum::<u64>();
        match total(kernel::resident_memory) {
            resident if resident > limit && processes.len() > 1 => {
                total(kernel::proportional_memory)
            }
            resident => resident,
        }
    }

    /// Ends the worker and all that it started; [`Event::Exited`] follows.
    pub fn stop(&mut self) {
        self.stopped_at.get_or_insert_with(Instant::now);
        let keeper = &self.launcher.keeper;
        let _ = wire::send_order(&keeper.socket, wire::STOP, &[]);
        let _ = kill_process(Pid::from_child(&keeper.process), Signal::CONT);
    }
}
