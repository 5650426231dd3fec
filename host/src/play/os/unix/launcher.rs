//! The host's side of a keeper: starts it, contains it, and replaces it if need be.

use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::containment::Cell;
use super::input::Input;
use super::kernel;
use super::process::Process;
use super::wire::{self, Reply};
use crate::play::job::Job;
use crate::play::os::{Attachment, Bounds, Exit, Status, WORKER_ARGUMENT};

/// As much as a pipe holds.
const BUFFER: usize = 64 << 10;

pub struct Launcher {
    pub(super) keeper: Keeper,
    temporary: PathBuf,
    pub(super) buffer: Vec<u8>,
}

pub(super) struct Keeper {
    process: Child,
    pub socket: UnixStream,
    /// Set once the keeper is contained, which cannot be undone.
    pub cell: Option<Cell>,
    pub input: Input,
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
            input: Input::default(),
        })
    }

    fn contain(&mut self, temporary: &Path, bounds: &Bounds<'_>) -> io::Result<Cell> {
        let cell = Cell::new(temporary, Pid::from_child(&self.process), bounds)?;
        wire::send_order(&self.socket, wire::CONTAIN)?;
        self.socket.write_all(&bounds.memory_limit.to_le_bytes())?;
        let mut number = [0; 4];
        self.socket.read_exact(&mut number)?;
        match i32::from_le_bytes(number) {
            0 => Ok(cell),
            number => Err(io::Error::from_raw_os_error(number)),
        }
    }

    pub fn processes(&self) -> Vec<Pid> {
        super::descendants(Pid::from_child(&self.process))
    }

    pub fn resume(&self) {
        let _ = kill_process(Pid::from_child(&self.process), Signal::CONT);
    }

    pub fn kill(&mut self) {
        for process in self.processes() {
            let _ = kill_process(process, Signal::KILL);
        }
        let _ = self.process.kill();
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = wire::send_order(&self.socket, wire::QUIT);
        let _ = self.process.wait();
    }
}

impl Launcher {
    pub fn new(core: usize, temporary: &Path) -> io::Result<Self> {
        kernel::pin(core);
        kernel::fix_addresses();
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

    pub fn spawn<'a>(
        &'a mut self,
        job: &'a Job,
        attachment: Attachment,
    ) -> io::Result<Process<'a>> {
        Process::start(self, job, attachment)
    }

    /// Reads how a start turned out. A keeper that has been killed is replaced.
    pub(super) fn read_reply(&mut self) -> io::Result<Reply> {
        let mut bytes = wire::ReplyBytes::default();
        if self.keeper.socket.read_exact(&mut bytes).is_ok() {
            let mut reply = wire::decode_reply(&bytes)?;
            if let (Reply::Ended(exit), Some(cell)) = (&mut reply, &self.keeper.cell) {
                exit.peak_memory = exit.peak_memory.max(cell.clear()?);
            }
            return Ok(reply);
        }
        // A keeper that gave up by itself is the host's failure; a killed one may be the solver's.
        if let Some(code) = self.keeper.process.wait()?.code() {
            return Err(io::Error::other(format!(
                "its keeper exited with status {code}"
            )));
        }
        self.keeper = Keeper::start(&self.temporary)?;
        Ok(Reply::Ended(Exit {
            status: Status::Unwatched,
            cpu_time: Duration::ZERO,
            peak_memory: 0,
        }))
    }
}
