//! The host's side of a worker: starts it in a Job Object and reads what it writes.
//!
//! A worker runs none of the solver's code until it gets its order, and by then it is in its job.
//! If the host dies before that, the worker's stdin ends and so does the worker.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    DUPLICATE_SAME_ACCESS, DuplicateHandle, HANDLE_FLAG_INHERIT, SetHandleInformation,
};
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, GetCurrentProcess};

use super::janitor::Janitor;
use super::job_object::{self, JobObject};
use super::{check, child, pin};
use crate::play::job::{Job, JobFile, Refusal};
use crate::play::os::{self, Attachment, Bounds, Event, Exit, WORKER_ARGUMENT};

/// As much as a pipe holds.
const BUFFER: usize = 64 << 10;
/// How many reads may wait for the supervisor, which bounds memory under a flood.
const BACKLOG: usize = 4;
/// How long the processes of an ended job, and then their pipes, are waited for. Only a process
/// that got away could hold a pipe longer.
const SLOWEST_END: Duration = Duration::from_secs(10);

pub struct Launcher {
    core: usize,
    waiting: Option<Worker>,
    _janitor: Janitor,
}

/// A worker that has started, and waits for its order.
struct Worker {
    process: Child,
    job: Arc<JobObject>,
    log: File,
}

enum Report {
    Log(Vec<u8>),
    Output(Vec<u8>),
    Ended(io::Result<Exit>),
}

impl Launcher {
    pub fn new(core: usize, temporary: &Path) -> io::Result<Self> {
        pin(core);
        let streams = [
            io::stdin().as_raw_handle(),
            io::stdout().as_raw_handle(),
            io::stderr().as_raw_handle(),
        ];
        for stream in streams {
            // SAFETY: the call takes no pointer. Without it each worker would hold the host's own
            // streams, beside those that it is given.
            unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
        }
        Ok(Self {
            core,
            waiting: None,
            _janitor: Janitor::start(temporary)?,
        })
    }

    /// Call before each [`Self::spawn`], with `None` for a worker that is not to be capped. The
    /// worker starts now, so that the many milliseconds that this takes are on no solver's clock.
    pub fn contain(&mut self, bounds: Option<&Bounds<'_>>) -> io::Result<()> {
        if bounds.is_some() {
            os::warn_of_no_containment();
        }
        let job = JobObject::new(self.core, bounds.map(|bounds| bounds.memory_limit))?;
        self.waiting = Some(Worker::start(job)?);
        Ok(())
    }

    pub fn spawn(&mut self, job: &Job, attachment: Attachment) -> io::Result<Process> {
        let job_file = job.to_file()?;
        let mut worker = self.waiting.take().ok_or(io::ErrorKind::NotFound)?;
        let (sender, reports) = mpsc::sync_channel(BACKLOG);
        let own_cpu = worker.job.cpu_time();
        match &attachment {
            Attachment::Journal(journal) => worker.order(&[&job_file.file, journal])?,
            Attachment::Input(input) => {
                let (output, writer) = pipe()?;
                self.forward(output, Report::Output, sender.clone())?;
                let input = os::file_holding(input.as_bytes())?;
                worker.order(&[&job_file.file, &input, &writer])?;
            }
        }
        let Worker { process, job, log } = worker;
        let running = Process {
            job: job.clone(),
            job_file,
            reports,
            bytes: Vec::new(),
            ended: None,
        };
        self.forward(log, Report::Log, sender.clone())?;
        let report_end = move || sender.send(Report::Ended(await_end(process, &job, own_cpu)));
        thread::Builder::new().spawn(report_end)?;
        Ok(running)
    }

    /// Nothing can wait on several such pipes at once, so each has a thread, on the game's core.
    fn forward(
        &self,
        mut pipe: File,
        report: fn(Vec<u8>) -> Report,
        sender: SyncSender<Report>,
    ) -> io::Result<()> {
        let core = self.core;
        let read = move || {
            pin(core);
            let mut buffer = vec![0; BUFFER];
            while let Ok(length) = pipe.read(&mut buffer) {
                let has_ended = length == 0 && is_closed(&pipe);
                if has_ended || sender.send(report(buffer[..length].to_vec())).is_err() {
                    break;
                }
            }
        };
        thread::Builder::new().spawn(read).map(drop)
    }
}

impl Worker {
    fn start(job: JobObject) -> io::Result<Self> {
        let (mut log, writer) = pipe()?;
        let process = Command::new(super::own_executable()?)
            .arg(WORKER_ARGUMENT)
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            // So that Ctrl-C reaches only the host, which decides what stops.
            .creation_flags(CREATE_NEW_PROCESS_GROUP)
            .spawn()?;
        job.admit(&process)?;
        (log.read_exact(&mut [0])).map_err(|_| io::Error::other("it ended as it started"))?;
        let job = Arc::new(job);
        Ok(Self { process, job, log })
    }

    /// Gives the worker handles of its own for `files`, and closes its stdin.
    fn order(&mut self, files: &[&File]) -> io::Result<()> {
        let mut order = child::Order::default();
        for (file, number) in files.iter().zip(&mut order) {
            let (worker, mut theirs) = (self.process.as_raw_handle(), null_mut());
            // SAFETY: the handles are open, and the copy is a mere number in this process.
            check(unsafe {
                let (host, ours) = (GetCurrentProcess(), file.as_raw_handle());
                DuplicateHandle(
                    host,
                    ours,
                    worker,
                    &raw mut theirs,
                    0,
                    0,
                    DUPLICATE_SAME_ACCESS,
                )
            })?;
            *number = (theirs as usize).to_ne_bytes();
        }
        let mut stdin = self.process.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        stdin.write_all(order.as_flattened())
    }
}

/// The reading end, then the writing end.
fn pipe() -> io::Result<(File, File)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: both pointers are to live locals, and both new handles are ours.
    unsafe {
        check(CreatePipe(
            &raw mut reader,
            &raw mut writer,
            null(),
            BUFFER as u32,
        ))?;
        Ok((File::from_raw_handle(reader), File::from_raw_handle(writer)))
    }
}

/// A read of nothing is either the pipe's end or a write of nothing.
fn is_closed(pipe: &File) -> bool {
    let none = null_mut();
    // SAFETY: the handle is open, and nothing is asked for.
    unsafe { PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, none, none, none) == 0 }
}

/// Waits until the worker exits. Then nothing of the game is left.
fn await_end(mut worker: Child, job: &JobObject, own_cpu: Duration) -> io::Result<Exit> {
    let code = worker.wait()?.code().unwrap_or(1);
    let peak_memory = (job_object::memory_of(&worker).PeakWorkingSetSize as u64).max(job.memory());
    drop(worker);
    job.terminate();
    let started = Instant::now();
    while !job.is_empty() && started.elapsed() < SLOWEST_END {
        thread::sleep(Duration::from_millis(1));
    }
    Ok(Exit {
        status: super::status_of(code),
        cpu_time: job.cpu_time().saturating_sub(own_cpu),
        peak_memory,
    })
}

/// A running worker, with all that it starts.
pub struct Process {
    job: Arc<JobObject>,
    job_file: JobFile,
    reports: Receiver<Report>,
    bytes: Vec<u8>,
    ended: Option<(Exit, Instant)>,
}

impl Process {
    /// Waits for at most `patience`.
    pub fn next(&mut self, patience: Duration) -> io::Result<Event<'_>> {
        if let Some((exit, _)) = self.ended.filter(|(_, at)| at.elapsed() > SLOWEST_END) {
            return Ok(Event::Exited(exit));
        }
        Ok(match self.reports.recv_timeout(patience) {
            Ok(Report::Log(bytes)) => {
                self.bytes = bytes;
                Event::Log(&self.bytes)
            }
            Ok(Report::Output(bytes)) if !bytes.is_empty() => {
                self.bytes = bytes;
                Event::Output(&self.bytes)
            }
            Ok(Report::Ended(exit)) => {
                self.ended = Some((exit?, Instant::now()));
                Event::Quiet
            }
            Ok(Report::Output(_)) | Err(RecvTimeoutError::Timeout) => Event::Quiet,
            Err(RecvTimeoutError::Disconnected) => {
                Event::Exited(self.ended.ok_or(io::ErrorKind::BrokenPipe)?.0)
            }
        })
    }

    /// Why the worker, now gone, never got to the solver's code.
    pub fn refusal(&mut self) -> io::Result<Option<Refusal>> {
        self.job_file.refusal()
    }

    /// The resident bytes of the worker and all that it has started.
    pub fn memory(&self, _limit: u64) -> u64 {
        self.job.memory()
    }

    /// Ends the worker and all that it started; [`Event::Exited`] follows.
    pub fn stop(&mut self) {
        self.job.terminate();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}
