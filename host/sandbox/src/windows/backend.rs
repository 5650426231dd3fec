//! The host's side of a process: starts it in a Job Object, and hands it its files.
//!
//! A process runs nothing of the host's choosing until it has its files, and by then it is in its
//! job. If the host dies before that, the process's stdin ends and so does the process.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    DUPLICATE_SAME_ACCESS, DuplicateHandle, HANDLE_FLAG_INHERIT, SetHandleInformation,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, GetCurrentProcess};

use super::janitor::Janitor;
use super::job_object::{self, JobObject};
use super::pipes::{Reader, Writer, pipe};
use super::{CORE, check};
use crate::SERVE_ARGUMENT;
use crate::activity::{Activity, Usage};
use crate::exit::{Error, Exit, ExitReason};
use crate::invocation::Containment;
use crate::memory::Memory;

/// The longest wait for the processes of a terminated job to go.
const TERMINATE_TIMEOUT: Duration = Duration::from_secs(10);

/// Starts and supervises one process at a time.
pub struct Backend {
    running: Option<(Arc<JobObject>, Receiver<io::Result<Exit>>)>,
    /// The whole environment of each process.
    variables: Vec<(OsString, OsString)>,
    _janitor: Janitor,
}

impl Backend {
    pub fn new(temporary: &Path, variables: Vec<(OsString, OsString)>) -> io::Result<Self> {
        let streams = [
            io::stdin().as_raw_handle(),
            io::stdout().as_raw_handle(),
            io::stderr().as_raw_handle(),
        ];
        for stream in streams {
            // SAFETY: the call takes no pointer. Without it each process would hold the host's own
            // streams, beside those that it is given.
            unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
        }
        Ok(Self {
            running: None,
            variables,
            _janitor: Janitor::start(temporary)?,
        })
    }

    pub fn allow_stack(&mut self, _bytes: u64) -> io::Result<()> {
        Ok(())
    }

    /// Starts a process with these files. Returns its log, and the moment at which it was ready,
    /// since starting takes many milliseconds.
    pub fn start(
        &mut self,
        files: &[&File],
        containment: Option<&Arc<Containment>>,
        _is_program: bool,
    ) -> Result<(Reader, Instant), Error> {
        let memory_limit = containment.map(|containment| containment.memory_limit);
        let memory_limit = memory_limit.inspect(|_| crate::warn_of_no_containment());
        let job = Arc::new(JobObject::new(CORE.get(), memory_limit)?);
        let (mut log, writer) = pipe()?;
        let mut process = Command::new(super::own_executable()?)
            .arg(SERVE_ARGUMENT)
            .env_clear()
            .envs(self.variables.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            // So that Ctrl-C reaches only the host, which decides what stops.
            .creation_flags(CREATE_NEW_PROCESS_GROUP)
            .spawn()?;
        job.admit(&process)?;
        (log.read_exact(&mut [0])).map_err(|_| io::Error::other("it ended as it started"))?;

        let log = Reader::new(log)?;
        let own_cpu = job.cpu_time();
        let started = Instant::now();
        let handles = files.iter().map(|file| duplicate_into(&process, file));
        let handles = handles.collect::<io::Result<Vec<_>>>()?;
        let stdin = process.stdin.take().expect("it is piped");
        postcard::to_io(&handles, stdin).map_err(io::Error::other)?;
        let (sender, receiver) = mpsc::channel();
        let owner = thread::current();
        let watched_job = job.clone();
        thread::Builder::new().spawn(move || {
            let _ = sender.send(await_end(process, &watched_job, own_cpu));
            owner.unpark();
        })?;
        self.running = Some((job, receiver));
        Ok((log, started))
    }

    /// The process's exit, or `None` while it runs.
    pub fn exit(&mut self) -> io::Result<Option<Exit>> {
        let ended = self
            .running
            .as_ref()
            .and_then(|(_, end)| end.try_recv().ok());
        ended.inspect(|_| self.running = None).transpose()
    }

    /// Does nothing, since a process has no scratch folder on Windows.
    pub fn clear_scratch(&mut self) -> io::Result<Memory> {
        Ok(Memory::default())
    }

    pub fn memory(&mut self, _limit: u64) -> Memory {
        Memory::resident(self.running.as_ref().map_or(0, |(job, _)| job.memory()))
    }

    pub fn activity(&self, _pipe: Option<&Writer>) -> Option<Activity> {
        None
    }

    pub fn usage(&self) -> Usage {
        Usage::default()
    }

    pub fn wants_core(&self) -> bool {
        false
    }

    pub fn cpu_time(&self) -> Duration {
        Duration::ZERO
    }

    pub fn room(&self) -> Option<u64> {
        None
    }

    /// There is nothing to prepare, and no scratch folder.
    pub fn prepare(
        &mut self,
        _containment: Option<&Arc<Containment>>,
    ) -> Result<Option<&Path>, Error> {
        Ok(None)
    }

    /// Does nothing, since Windows has no such signal.
    pub fn send_sigterm(&self) {}

    pub fn stop(&mut self) {
        self.running.iter().for_each(|(job, _)| job.terminate());
    }
}

/// Duplicates a file's handle into a process, and returns the handle's number there.
fn duplicate_into(process: &Child, file: &File) -> io::Result<usize> {
    let mut theirs = null_mut();
    // SAFETY: the handles are open, and the copy is a mere number in this process.
    check(unsafe {
        DuplicateHandle(
            GetCurrentProcess(),
            file.as_raw_handle(),
            process.as_raw_handle(),
            &raw mut theirs,
            0,
            0,
            DUPLICATE_SAME_ACCESS,
        )
    })?;
    Ok(theirs as usize)
}

/// Waits until the process exits, and then kills all that it started. `own_cpu` is the CPU time
/// of its startup, which is not charged to it.
fn await_end(mut process: Child, job: &JobObject, own_cpu: Duration) -> io::Result<Exit> {
    let code = process.wait()?.code().unwrap_or(1);
    let peak_memory = (job_object::memory_of(&process).PeakWorkingSetSize as u64).max(job.memory());
    drop(process);
    job.terminate();
    let started = Instant::now();
    while !job.is_empty() && started.elapsed() < TERMINATE_TIMEOUT {
        thread::sleep(Duration::from_millis(1));
    }
    Ok(Exit {
        reason: ExitReason::of(code),
        cpu_time: job.cpu_time().saturating_sub(own_cpu),
        peak_memory,
        ..Exit::default()
    })
}
