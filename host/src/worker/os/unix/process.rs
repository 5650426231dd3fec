//! One game's worker, as the host sees it: its start, what it writes, and its end.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::Pid;

use super::containment::Cell;
use super::kernel;
use super::launcher::Launcher;
use super::wire::{self, Reply};
use crate::worker::job::{Job, JobFile, Refusal};
use crate::worker::os::{Attachment, Event, Exit};

/// A keeper that has not ended its worker by now may have been stopped, and is told to go on.
const SLOW_STOP: Duration = Duration::from_millis(10);
/// By now it is replaced.
const SLOWEST_STOP: Duration = Duration::from_secs(10);
/// The most that is read after the worker's end. Only a process that got away could write more.
const MOST_LEFT_IN_PIPES: usize = 4 << 20;

const OUTPUT: usize = 0;

/// A running worker, with all that it starts.
pub struct Process<'a> {
    launcher: &'a mut Launcher,
    job: &'a Job,
    /// A program that the keeper starts directly needs none.
    job_file: Option<JobFile>,
    /// Kept for a second start, should the direct one fail.
    attachment: Attachment,
    /// Each until its end. The output comes first, so that a flood in the log cannot delay an
    /// answer.
    pipes: [Option<PipeReader>; 2],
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
        let mut process = Self {
            launcher,
            job,
            job_file: None,
            attachment,
            pipes: [None, None],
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
        let (log, log_writer) = io::pipe()?;
        let (order, attached, output) = match &self.attachment {
            Attachment::Journal(journal) => (wire::START_PLUGIN, &**journal, None),
            Attachment::Input(input) => {
                let input = keeper.input.fill(input.as_bytes())?;
                (wire::START_PROGRAM, input, Some(io::pipe()?))
            }
        };
        let (output, output_writer) = output.unzip();
        if direct_order.is_none() {
            self.job_file = Some(self.job.to_file()?);
        }
        let files = [
            self.job_file.as_ref().map(|job| job.file.as_fd()),
            Some(log_writer.as_fd()),
            Some(attached.as_fd()),
            output_writer.as_ref().map(AsFd::as_fd),
        ];
        let ruleset = keeper.cell.as_ref().and_then(Cell::ruleset);
        self.pipes = [output, Some(log)];
        let order = direct_order.unwrap_or_else(|| vec![order]);
        wire::send_start(
            &keeper.socket,
            order,
            files.into_iter().flatten().collect(),
            ruleset,
        )
    }

    /// Waits for at most `patience`.
    pub fn next(&mut self, patience: Duration) -> io::Result<Event<'_>> {
        let readable = match self.exit {
            Some(exit) => {
                let is_left = self.pipes.iter().any(Option::is_some)
                    && self.read_since_exit < MOST_LEFT_IN_PIPES;
                match if is_left {
                    self.poll(Duration::ZERO)?.1
                } else {
                    None
                } {
                    None => return Ok(Event::Exited(exit)),
                    readable => readable,
                }
            }
            None => {
                match self.stopped_at.map(|at| at.elapsed()) {
                    Some(waited) if waited > SLOWEST_STOP => self.launcher.keeper.kill(),
                    Some(waited) if waited > SLOW_STOP => self.launcher.keeper.resume(),
                    _ => {}
                }
                match self.poll(patience)? {
                    (true, _) => return self.take_reply().map(|()| Event::Quiet),
                    (false, readable) => readable,
                }
            }
        };
        let Some(index) = readable else {
            return Ok(Event::Quiet);
        };
        let (pipe, buffer) = (&mut self.pipes[index], &mut self.launcher.buffer);
        let length = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
        self.read_since_exit += if self.exit.is_some() { length } else { 0 };
        Ok(match (index, length) {
            (_, 0) => {
                *pipe = None;
                Event::Quiet
            }
            (OUTPUT, _) => Event::Output(&buffer[..length]),
            _ => Event::Log(&buffer[..length]),
        })
    }

    /// Whether the keeper has replied, and the first pipe that can be read. Closes those that
    /// have ended.
    fn poll(&mut self, patience: Duration) -> io::Result<(bool, Option<usize>)> {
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
        let has_replied = !waits[0].revents().is_empty();
        let mut events = [PollFlags::empty(); 2];
        for ((index, _), wait) in open().zip(&waits[1..]) {
            events[index] = wait.revents();
        }
        for (pipe, events) in self.pipes.iter_mut().zip(&mut events) {
            if *events == PollFlags::HUP {
                (*pipe, *events) = (None, PollFlags::empty());
            }
        }
        Ok((has_replied, events.iter().position(|it| !it.is_empty())))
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
