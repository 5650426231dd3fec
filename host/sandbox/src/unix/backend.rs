//! The host's side of a keeper: starts it, contains it, and replaces it if need be.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;
use rustix::net::{RecvFlags, recv};
use rustix::process::{Pid, Signal, kill_process};

use super::containment::Enforcement;
use super::meter::Meter;
use super::pipes::{Reader, Writer, pipe};
use super::wire::{self, Reply, Request};
use super::{descendants, kernel, stack};
use crate::SERVE_ARGUMENT;
use crate::activity::{Activity, Usage};
use crate::exit::{Error, Exit};
use crate::invocation::Containment;
use crate::memory::Memory;

/// A keeper that takes this long to kill its process may have been suspended, and gets SIGCONT.
const RESUME_KEEPER_AFTER: Duration = Duration::from_millis(10);
/// A keeper that takes this long to kill its process is itself killed, and replaced.
const KILL_KEEPER_AFTER: Duration = Duration::from_secs(10);

/// The host's handle on one keeper, which runs one process at a time.
pub struct Backend {
    keeper: Child,
    socket: UnixStream,
    temporary: PathBuf,
    /// The keeper's whole environment.
    variables: Vec<(OsString, OsString)>,
    /// Set once the keeper is contained, which cannot be undone.
    enforcement: Option<Enforcement>,
    /// The stack limit that the keeper was started with, or `None` if it has the host's own.
    stack: Option<u64>,
    /// The memory meter, from a process's start until its scratch folder has been emptied.
    meter: Option<Meter>,
    stopped_at: Option<Instant>,
    /// The free space in the temporary folder, before the last process's files were removed.
    room: Option<u64>,
}

impl Backend {
    pub fn new(temporary: &Path, variables: Vec<(OsString, OsString)>) -> io::Result<Self> {
        Self::with_stack(temporary, variables, None)
    }

    /// Replaces the keeper with a new one that is not contained, and has this stack limit.
    fn restart(&mut self, stack: Option<u64>) -> io::Result<()> {
        *self = Self::with_stack(&self.temporary, self.variables.clone(), stack)?;
        Ok(())
    }

    pub fn allow_stack(&mut self, bytes: u64) -> io::Result<()> {
        if self.stack != Some(bytes) {
            self.restart(Some(bytes))?;
        }
        Ok(())
    }

    fn with_stack(
        temporary: &Path,
        variables: Vec<(OsString, OsString)>,
        stack: Option<u64>,
    ) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let mut keeper = Command::new(kernel::own_executable()?);
        if let Some(bytes) = stack {
            stack::allow(&mut keeper, bytes);
        }
        let keeper = keeper
            .arg0("boardbench")
            .arg(SERVE_ARGUMENT)
            .arg(temporary)
            .env_clear()
            .envs(variables.iter().cloned())
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // So that Ctrl-C reaches only the host, which decides what stops.
            .process_group(0)
            .spawn()?;
        Ok(Self {
            keeper,
            socket,
            temporary: temporary.to_owned(),
            variables,
            enforcement: None,
            stack,
            meter: None,
            stopped_at: None,
            room: None,
        })
    }

    /// Makes the keeper ready to start a process under `containment`, and returns the scratch folder
    /// that the process will have, if any.
    pub fn prepare(
        &mut self,
        containment: Option<&Arc<Containment>>,
    ) -> Result<Option<&Path>, Error> {
        if self.keeper.try_wait()?.is_some() {
            self.restart(self.stack)?;
        }
        let memory_limit = containment.map(|containment| containment.memory_limit);
        if self
            .enforcement
            .as_ref()
            .is_some_and(|current| Some(current.memory_limit) != memory_limit)
        {
            self.restart(self.stack)?;
        }
        if let (None, Some(limit)) = (&self.enforcement, memory_limit) {
            self.enforcement = Some(self.contain(limit).map_err(not_contained)?);
        }
        Ok(self.enforcement.as_ref().and_then(Enforcement::scratch))
    }

    /// Has the keeper start a process with these files. Returns its log, and the time of the
    /// request.
    pub fn start(
        &mut self,
        files: &[&File],
        containment: Option<&Arc<Containment>>,
        is_program: bool,
    ) -> Result<(Reader, Instant), Error> {
        self.prepare(containment)?;
        let ruleset = match self.enforcement.as_mut().zip(containment) {
            Some((enforcement, paths)) => enforcement.ruleset(paths).map_err(not_contained)?,
            None => None,
        };
        let (log, writer) = pipe()?;
        let files = files.iter().copied().chain([&writer]).map(File::as_fd);
        let files: Vec<_> = files.chain(ruleset).collect();
        let has_ruleset = ruleset.is_some();
        let log = Reader::new(log)?;
        let started = Instant::now();
        let request = Request::Start {
            has_ruleset,
            is_program,
        };
        wire::send(&self.socket, &request, &files)?;
        let scratch = self.enforcement.as_ref().and_then(Enforcement::scratch);
        self.meter = Some(Meter::new(scratch));
        self.stopped_at = None;
        Ok((log, started))
    }

    fn contain(&self, memory_limit: u64) -> io::Result<Enforcement> {
        let enforcement = Enforcement::new(&self.temporary, self.id(), memory_limit)?;
        wire::send(&self.socket, &Request::Contain { memory_limit }, &[])?;
        let (reply, _) = wire::receive::<Reply>(&self.socket)?;
        reply.map_err(io::Error::from_raw_os_error)?;
        Ok(enforcement)
    }

    /// The process's exit, or `None` while it runs. A keeper that has been killed is replaced.
    pub fn exit(&mut self) -> io::Result<Option<Exit>> {
        let peek = RecvFlags::PEEK | RecvFlags::DONTWAIT;
        if recv(&self.socket, &mut [0], peek) == Err(Errno::AGAIN) {
            self.escalate_stop();
            return Ok(None);
        }
        if let Ok((reply, _)) = wire::receive::<Reply>(&self.socket) {
            self.room = crate::disk::room_in(&self.temporary);
            return reply.map(Some).map_err(io::Error::from_raw_os_error);
        }
        // A keeper that gave up is the host's failure; a killed one may be the process's doing.
        if let Some(code) = self.keeper.wait()?.code() {
            let cause = format!("its keeper exited with status {code}");
            return Err(io::Error::other(cause));
        }
        self.restart(self.stack)?;
        Ok(Some(Exit::default()))
    }

    /// Resumes or kills a keeper that is slow to answer a request to stop.
    fn escalate_stop(&self) {
        let waited = self.stopped_at.map_or(Duration::ZERO, |at| at.elapsed());
        if waited > KILL_KEEPER_AFTER {
            for process in descendants(self.id()).into_iter().chain([self.id()]) {
                let _ = kill_process(process, Signal::KILL);
            }
        } else if waited > RESUME_KEEPER_AFTER {
            let _ = kill_process(self.id(), Signal::CONT);
        }
    }

    /// Empties the scratch folder after a process has ended, and returns the size of what it held.
    pub fn clear_scratch(&mut self) -> io::Result<Memory> {
        let Some(left) = self.meter.take().map(|mut meter| meter.left_behind()) else {
            return Ok(Memory::default());
        };
        // Also when nothing was counted: a folder that has vanished must be an error, not a verdict.
        self.enforcement.iter().try_for_each(Enforcement::clear)?;
        Ok(left)
    }

    pub fn memory(&mut self, limit: u64) -> Memory {
        let keeper = self.id();
        self.meter
            .as_mut()
            .map_or_else(Memory::default, |meter| meter.measure(keeper, limit))
    }

    pub fn activity(&self, pipe: Option<&Writer>) -> Option<Activity> {
        kernel::activity(&descendants(self.id()), pipe.and_then(Writer::inode))
    }

    pub fn usage(&self) -> Usage {
        kernel::usage(&descendants(self.id()))
    }

    /// Whether the process or its descendants are running or ready to run. The keeper counts too,
    /// since it starts the process and reports its end.
    pub fn wants_core(&self) -> bool {
        super::load::wants_core(&[vec![self.id()], descendants(self.id())].concat())
    }

    pub fn cpu_time(&self) -> Duration {
        super::load::cpu_time(&descendants(self.id()))
    }

    pub fn room(&self) -> Option<u64> {
        self.room
    }

    pub fn send_sigterm(&self) {
        let mut receivers = sigterm_handlers(self.id());
        if receivers.is_empty() {
            receivers = kernel::children(self.id());
        }
        for process in receivers {
            let _ = kill_process(process, Signal::TERM);
        }
    }

    pub fn stop(&mut self) {
        self.stopped_at.get_or_insert_with(Instant::now);
        let _ = wire::send(&self.socket, &Request::Stop, &[]);
    }

    pub(super) fn poll_fd(&self) -> PollFd<'_> {
        PollFd::new(&self.socket, PollFlags::IN)
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.keeper)
    }
}

fn not_contained(error: io::Error) -> Error {
    Error::Containment(error.to_string())
}

/// The topmost processes below `parent` that have a handler for SIGTERM.
fn sigterm_handlers(parent: Pid) -> Vec<Pid> {
    let topmost = |child| {
        if kernel::handles_sigterm(child) {
            vec![child]
        } else {
            sigterm_handlers(child)
        }
    };
    kernel::children(parent)
        .into_iter()
        .flat_map(topmost)
        .collect()
}

impl Drop for Backend {
    fn drop(&mut self) {
        let _ = wire::send(&self.socket, &Request::Quit, &[]);
        let _ = self.keeper.wait();
    }
}
