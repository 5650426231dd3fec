//! A process as the host sees it: its start, what it writes, and its end.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::activity::{Activity, Usage};
use crate::child::Instructions;
use crate::exit::{Error, Exit};
use crate::invocation::{Containment, Invocation, Stdin};
use crate::memory::Memory;
use crate::system::{self, Backend, Reader, WaitSet, Writer};

/// The most bytes that are read after a process's end. Only an escaped child could write more.
const MAX_READ_AFTER_EXIT: usize = 4 << 20;
/// How often a process that was dropped while running is polled, until it has ended.
const DROP_POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Starts processes on one core, one after another.
pub struct Launcher(Backend);

impl Launcher {
    /// Creates a launcher whose processes run on the calling thread's cores, so [`pin`](crate::pin)
    /// that thread first. `temporary` holds the scratch folders, and is removed if the host dies.
    /// `variables` is the whole environment that its processes start from: they get none of the host's.
    pub fn new(temporary: &Path, variables: Vec<(OsString, OsString)>) -> io::Result<Self> {
        Backend::new(temporary, variables).map(Self)
    }

    /// Lets the stack of each later process grow to this many bytes, whatever the host's own limit
    /// is. On Windows a stack's size is fixed in its executable.
    pub fn allow_stack(&mut self, bytes: u64) -> Result<(), Error> {
        Ok(self.0.allow_stack(bytes)?)
    }

    /// The empty scratch folder of the next process, if that will have one under `containment`.
    /// Files may be put there for it. Call [`Self::allow_stack`] first, since that may move it.
    pub fn scratch_folder(
        &mut self,
        containment: Option<&Arc<Containment>>,
    ) -> Result<Option<PathBuf>, Error> {
        Ok(self.0.prepare(containment)?.map(Path::to_owned))
    }

    /// Starts a process, which must be used on the calling thread. The paths of a `containment` are
    /// looked up once for each `Arc`, so reuse it, but make a new one if a file in it is replaced.
    pub fn start(
        &mut self,
        invocation: Invocation<'_>,
        stdin: Stdin<'_>,
        containment: Option<&Arc<Containment>>,
    ) -> Result<Process<'_>, Error> {
        let (command, bytes, own_files) = match invocation {
            Invocation::Command(command) => (Some(command.clone()), &[][..], &[][..]),
            Invocation::Call(bytes, files) | Invocation::Filter(bytes, files) => {
                (None, bytes, files)
            }
        };
        let pipe_if = |is_wanted: bool| is_wanted.then(system::pipe).transpose();
        let (output, stdout) = pipe_if(!matches!(invocation, Invocation::Call(..)))?.unzip();
        let (piped, input) = pipe_if(matches!(stdin, Stdin::Pipe))?.unzip();
        let output = output.map(Reader::new).transpose()?;
        let input = input.map(Writer::new).transpose()?;
        let stdin = match stdin {
            Stdin::File(file) => Some(file),
            Stdin::Nothing | Stdin::Pipe => piped.as_ref(),
        };
        let request = Instructions {
            has_stdin: stdin.is_some(),
            command,
            bytes,
        };
        let request = postcard::to_stdvec(&request).map_err(io::Error::other)?;
        let instructions = system::file_holding(&request)?;
        let files = [Some(&instructions), stdin, stdout.as_ref()];
        let files = files.into_iter().flatten().chain(own_files.iter().copied());
        let is_program = matches!(invocation, Invocation::Command(_))
            || containment.is_some_and(|containment| containment.starts_programs);
        let files: Vec<&File> = files.collect();
        let (log, started) = self.0.start(&files, containment, is_program)?;
        Ok(Process {
            started,
            uncharged: Usage::default(),
            input,
            output,
            log,
            backend: &mut self.0,
            instructions,
            instructions_length: request.len() as u64,
            ended: None,
            is_stopped: false,
            read_since_exit: 0,
            wanted_file: None,
            kept_file: None,
        })
    }
}

/// A running process, with all that it starts. Dropping it kills them all.
pub struct Process<'a> {
    /// When the process was told to start, after the sandbox's own preparation.
    pub started: Instant,
    /// What the process had used when its clock was restarted.
    uncharged: Usage,
    /// The process's stdin, if that is a pipe.
    pub input: Option<Writer>,
    output: Option<Reader>,
    log: Reader,
    backend: &'a mut Backend,
    /// The file that told the process what to run. It appends an [`Error`] if it cannot start.
    instructions: File,
    instructions_length: u64,
    ended: Option<(Exit, Instant)>,
    is_stopped: bool,
    read_since_exit: usize,
    /// The file that is to be opened when the process has ended, until then.
    wanted_file: Option<PathBuf>,
    kept_file: Option<File>,
}

/// The next thing that a process did.
#[derive(Debug)]
pub enum Event {
    /// A program wrote this to its stdout.
    Output(Vec<u8>),
    /// The process wrote this to its log.
    Log(Vec<u8>),
    /// The process and all that it started are gone, and all that they wrote has been delivered.
    Exited(Exit),
}

impl Process<'_> {
    /// Flushes the process's input, and returns its next event, if there is one. This never blocks.
    /// A failure to start may also be returned here, instead of [`Event::Exited`].
    pub fn poll(&mut self) -> Result<Option<Event>, Error> {
        self.input.iter_mut().for_each(Writer::flush);
        // Output is the commonest event, so it is looked for before asking whether the process
        // ended.
        if self.ended.is_none()
            && !self.is_stopped
            && let Some(bytes) = self.output.as_mut().map_or(Ok(None), Reader::read)?
        {
            return Ok(Some(Event::Output(bytes)));
        }
        if self.ended.is_none() {
            let exit = self.backend.exit();
            let exit = exit.inspect_err(|_| self.ended = Some((Exit::default(), Instant::now())));
            self.ended = exit?.map(|mut exit| {
                exit.cpu_time = exit.cpu_time.saturating_sub(self.uncharged.cpu_time);
                (exit, Instant::now())
            });
        }
        if self.read_since_exit < MAX_READ_AFTER_EXIT {
            // The output comes first, so that a flood in the log cannot delay it.
            let read = match self.output.as_mut().map_or(Ok(None), Reader::read)? {
                Some(bytes) => Some((bytes.len(), Event::Output(bytes))),
                None => self
                    .log
                    .read()?
                    .map(|bytes| (bytes.len(), Event::Log(bytes))),
            };
            if let Some((length, event)) = read {
                self.read_since_exit += self.ended.map_or(0, |_| length);
                return Ok(Some(event));
            }
        }
        let is_read = self.readers().all(Reader::has_ended);
        let ended = self
            .ended
            .filter(|(_, at)| is_read || at.elapsed() >= system::PIPE_CLOSE_TIMEOUT);
        let Some((mut exit, at)) = ended else {
            return Ok(None);
        };
        if let Some(path) = self.wanted_file.take() {
            // A link could lead the host to a file that the process itself may not read.
            let is_plain = path.symlink_metadata().is_ok_and(|found| found.is_file());
            self.kept_file = is_plain.then(|| File::open(path).ok()).flatten();
        }
        // The scratch folder is emptied only now, so that doing it delays no output.
        exit.include(self.backend.clear_scratch()?);
        exit.at = Some(at);
        self.ended = Some((exit, at));
        let mut appended = Vec::new();
        self.instructions
            .seek(SeekFrom::Start(self.instructions_length))?;
        self.instructions.read_to_end(&mut appended)?;
        postcard::from_bytes(&appended).map_or(Ok(Some(Event::Exited(exit))), Err)
    }

    /// Counts the process's wall time and CPU time from now on, as if it had only just started.
    pub fn restart_clock(&mut self) {
        self.uncharged = self.backend.usage();
        // Not every system tells a living process's CPU time, and the wall time is close to it.
        if self.uncharged.cpu_time.is_zero() {
            self.uncharged.cpu_time = self.started.elapsed();
        }
        self.started = Instant::now();
    }

    /// Keeps a file that the process is to write, even if it lies in the scratch folder.
    pub fn keep_file(&mut self, path: PathBuf) {
        self.wanted_file = Some(path);
    }

    /// After [`Event::Exited`], the file that was to be kept, if the process left a plain file there.
    pub fn take_kept_file(&mut self) -> Option<File> {
        self.kept_file.take()
    }

    /// Asks the process to end, on systems that have SIGTERM. On Linux the signal passes over shells
    /// and other parents that have no handler, since their death would end the program below them.
    pub fn send_sigterm(&self) {
        if self.ended.is_none() {
            self.backend.send_sigterm();
        }
    }

    /// Samples the memory of the process and all that it has started, with the files that they have
    /// written if they are contained. The result is for finding the peak: it may be too low where
    /// measuring would slow them, and is more exact the nearer they are to `limit`.
    pub fn memory(&mut self, limit: u64) -> Memory {
        self.backend.memory(limit)
    }

    /// What the process and its descendants are doing, and whether any is blocked reading `pipe`.
    /// `None` where the system does not say.
    pub fn activity(&self, pipe: Option<&Writer>) -> Option<Activity> {
        self.backend.activity(pipe)
    }

    /// The time that the living threads have run and queued. All zero where the system does not
    /// say.
    pub fn usage(&self) -> Usage {
        let usage = self.backend.usage();
        Usage {
            cpu_time: usage.cpu_time.saturating_sub(self.uncharged.cpu_time),
            queued: usage.queued.saturating_sub(self.uncharged.queued),
        }
    }

    /// Whether any of its threads is on a core or waits for one. False where the system does not
    /// say.
    pub fn wants_core(&self) -> bool {
        self.ended.is_none() && self.backend.wants_core()
    }

    /// The CPU time of the process and all that it has started, alive or not. While it runs this
    /// may be some clock ticks short, and is zero where the system does not say.
    pub fn cpu_time(&self) -> Duration {
        match self.ended {
            Some((exit, _)) => exit.cpu_time,
            None => self
                .backend
                .cpu_time()
                .saturating_sub(self.uncharged.cpu_time),
        }
    }

    /// The free space in the temporary folder when the process ended, in bytes, before its scratch
    /// folder was emptied. Call it only after the end.
    pub fn room(&self) -> Option<u64> {
        self.backend.room()
    }

    /// Whether the process is known to have ended. Some of its output may still be undelivered.
    pub fn has_ended(&self) -> bool {
        self.ended.is_some()
    }

    /// Whether the process has closed its output, and all of that has been delivered.
    pub fn has_output_ended(&self) -> bool {
        self.output.as_ref().is_none_or(Reader::has_ended)
    }

    /// Ends the process and all that it started; [`Event::Exited`] follows.
    pub fn stop(&mut self) {
        if self.ended.is_none() {
            self.is_stopped = true;
            self.backend.stop();
        }
    }

    fn readers(&self) -> impl Iterator<Item = &Reader> {
        self.output.iter().chain([&self.log])
    }

    /// Adds the process's pipes and its exit to what `wait_set` waits for.
    fn add_to<'a>(&'a self, wait_set: &mut WaitSet<'a>) {
        if self.ended.is_none() {
            self.readers()
                .for_each(|reader| wait_set.add_reader(reader));
            self.input
                .iter()
                .for_each(|writer| wait_set.add_writer(writer));
            wait_set.add_backend(self.backend);
        }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        self.stop();
        while self.ended.is_none() && matches!(self.backend.exit(), Ok(None)) {
            let mut wait_set = WaitSet::new();
            wait_set.add_backend(self.backend);
            let _ = wait_set.wait(DROP_POLL_INTERVAL);
        }
        let _ = self.backend.clear_scratch();
    }
}

/// Sleeps until one of the processes or pipes may be ready for a poll, a read or a flush, or for at
/// most `timeout`. Call it only after a round in which none of them gave anything.
pub fn wait(
    processes: &[&Process<'_>],
    readers: &[&Reader],
    writers: &[&Writer],
    timeout: Duration,
) -> io::Result<()> {
    let readers = readers.iter().copied();
    let writers = writers.iter().copied();
    wait_for_which(None, processes, readers, writers, timeout).map(drop)
}

/// Like [`wait`], but returns whether `first` may be ready, and whether any of the others may be.
/// It may follow a round that gave something, unless a process [has ended](Process::has_ended).
pub fn wait_for_which<'a>(
    first: Option<&'a Process<'_>>,
    processes: &[&'a Process<'_>],
    readers: impl Iterator<Item = &'a Reader>,
    writers: impl Iterator<Item = &'a Writer>,
    timeout: Duration,
) -> io::Result<[bool; 2]> {
    let mut wait_set = WaitSet::new();
    if let Some(process) = first {
        process.add_to(&mut wait_set);
    }
    wait_set.end_first_group();
    readers.for_each(|reader| wait_set.add_reader(reader));
    writers.for_each(|writer| wait_set.add_writer(writer));
    for process in processes {
        process.add_to(&mut wait_set);
    }
    wait_set.wait(timeout)
}
