//! One game's worker, as the host sees it: its start, what it writes, and its end.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, retry_on_intr};
use rustix::process::Pid;

use super::containment::Cell;
use super::kernel;
use super::launcher::Launcher;
use super::wire::{self, Reply};
use crate::play::job::{Job, JobFile, Refusal};
use crate::play::os::{Attachment, Event, Exit};

/// A keeper that has not ended its worker by now may have been stopped, and is told to go on.
const SLOW_STOP: Duration = Duration::from_millis(10);
/// By now it is replaced.
const SLOWEST_STOP: Duration = Duration::from_secs(10);
/// The most that is read after the worker's end. Only a process that got away could write more.
const MOST_LEFT_IN_PIPES: usize = 4 << 20;

/// The host keeps both ends, so that a pipe never wakes it merely by ending.
struct Pipe {
    reader: PipeReader,
    writer: PipeWriter,
}

impl Pipe {
    fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        // A solver can open its pipe for reading too, and take what the host was about to read.
        ioctl_fionbio(&reader, true)?;
        Ok(Self { reader, writer })
    }

    /// How many bytes were there to read, if any.
    fn read(&self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        match (&self.reader).read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            read => read.map(Some),
        }
    }
}

/// A running worker, with all that it starts.
pub struct Process<'a> {
    launcher: &'a mut Launcher,
    job: &'a Job,
    /// A program that the keeper starts directly needs none.
    job_file: Option<JobFile>,
    /// Kept for a second start, should the direct one fail.
    attachment: Attachment,
    /// Only a program has one.
    output: Option<Pipe>,
    log: Pipe,
    exit: Option<Exit>,
    read_since_exit: usize,
    stopped_at: Option<Instant>,
}

impl<'a> Process<'a> {
    pub(super) fn start(
        launcher: &'a mut Launcher,
        job: &'a Job,
        attachment: Attachment,
    ) -> io::Result<Self> {
        let is_program = matches!(attachment, Attachment::Input(_));
        let mut process = Self {
            launcher,
            job,
            job_file: None,
            attachment,
            output: is_program.then(Pipe::new).transpose()?,
            log: Pipe::new()?,
            exit: None,
            read_since_exit: 0,
            stopped_at: None,
        };
        #[cfg(target_os = "linux")]
        let direct_order = super::direct::order(job);
        #[cfg(not(target_os = "linux"))]
        let direct_order = None;
        process.order_start(direct_order)?;
        Ok(process)
    }

    fn order_start(&mut self, direct_order: Option<Vec<u8>>) -> io::Result<()> {
        let keeper = &mut self.launcher.keeper;
        let (order, attached) = match &self.attachment {
            Attachment::Journal(journal) => (wire::START_PLUGIN, &**journal),
            Attachment::Input(input) => (
                wire::START_PROGRAM,
                keeper.input.fill(&self.job.code, input.as_bytes())?,
            ),
        };
        if direct_order.is_none() {
            self.job_file = Some(self.job.to_file()?);
        }
        let files = [
            self.job_file.as_ref().map(|job| job.file.as_fd()),
            Some(self.log.writer.as_fd()),
            Some(attached.as_fd()),
            self.output.as_ref().map(|pipe| pipe.writer.as_fd()),
        ];
        let files = files.into_iter().flatten().collect();
        let order = direct_order.unwrap_or_else(|| vec![order]);
        let ruleset = keeper.cell.as_ref().and_then(Cell::ruleset);
        wire::send_start(&keeper.socket, order, files, ruleset)
    }

    /// Waits for at most `patience`.
    pub fn next(&mut self, patience: Duration) -> io::Result<Event<'_>> {
        match self
            .stopped_at
            .filter(|_| self.exit.is_none())
            .map(|at| at.elapsed())
        {
            Some(waited) if waited > SLOWEST_STOP => self.launcher.keeper.kill(),
            Some(waited) if waited > SLOW_STOP => self.launcher.keeper.resume(),
            _ => {}
        }
        let [has_replied, has_log, has_output] = match self.exit {
            None => self.poll(patience)?,
            Some(exit) if self.read_since_exit >= MOST_LEFT_IN_PIPES => {
                return Ok(Event::Exited(exit));
            }
            Some(_) => [false, true, true],
        };
        if has_replied {
            return self.take_reply().map(|()| Event::Quiet);
        }
        // The output comes first, so that a flood in the log cannot delay an answer.
        let pipes = [
            (self.output.as_ref().filter(|_| has_output), true),
            (Some(&self.log).filter(|_| has_log), false),
        ];
        let buffer = &mut self.launcher.buffer;
        for (pipe, is_output) in pipes {
            if let Some(length) = pipe.map_or(Ok(None), |pipe| pipe.read(buffer))? {
                self.read_since_exit += if self.exit.is_some() { length } else { 0 };
                return Ok(match is_output {
                    true => Event::Output(&buffer[..length]),
                    false => Event::Log(&buffer[..length]),
                });
            }
        }
        Ok(self.exit.map_or(Event::Quiet, Event::Exited))
    }

    /// Whether the keeper, the log and the output each have something to read.
    fn poll(&self, patience: Duration) -> io::Result<[bool; 3]> {
        let output = self.output.as_ref().unwrap_or(&self.log);
        let mut waits = [
            PollFd::new(&self.launcher.keeper.socket, PollFlags::IN),
            PollFd::new(&self.log.reader, PollFlags::IN),
            PollFd::new(&output.reader, PollFlags::IN),
        ];
        let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
        retry_on_intr(|| poll(&mut waits, Some(&timeout)))?;
        Ok(waits.map(|wait| !wait.revents().is_empty()))
    }

    fn take_reply(&mut self) -> io::Result<()> {
        match self.launcher.read_reply()? {
            Reply::Ended(exit) => self.exit = Some(exit),
            Reply::NotStarted => {
                self.order_start(None)?;
                if self.stopped_at.is_some() {
                    self.stop();
                }
            }
        }
        Ok(())
    }

    /// Why the worker, now gone, never got to the solver's code.
    pub fn refusal(&mut self) -> io::Result<Option<Refusal>> {
        self.job_file.as_mut().map_or(Ok(None), JobFile::refusal)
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
        if self.exit.is_none() {
            self.stopped_at.get_or_insert_with(Instant::now);
            let _ = wire::send_order(&self.launcher.keeper.socket, wire::STOP);
        }
    }
}
