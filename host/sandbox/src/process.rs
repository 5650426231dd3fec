//! A process as the host sees it: its start, what it writes, and its end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::activity::{Activity, Usage};
use crate::child::Instructions;
use crate::exit::{Error, Exit};
use crate::invocation::{Containment, Invocation, Stdin};
use crate::memory::Memory;
use crate::system::{self, Awaited, Backend, Reader, Writer};

/// The most that is read after a process's end. Only one that got away could write more.
const MOST_LEFT_IN_PIPES: usize = 4 << 20;
/// How often a process that was dropped while it ran is looked at, until it has ended.
const PATIENCE: Duration = Duration::from_millis(20);

/// Starts processes on one core, one after another.
pub struct Launcher(Backend);

impl Launcher {
    /// Its processes run where the calling thread may, so [`pin`](crate::pin) that first.
    /// `temporary` holds the scratch folders, and is removed if the host dies.
    pub fn new(temporary: &Path) -> io::Result<Self> {
        Backend::new(temporary).map(Self)
    }

    /// Lets the stack of each later process grow to this many bytes, whatever the host's own limit
    /// is. On Windows a stack's size is fixed in its executable.
    pub fn allow_stack(&mut self, bytes: u64) -> Result<(), Error> {
        Ok(self.0.allow_stack(bytes)?)
    }

    /// Starts a process, for use on the calling thread. Give the same `Arc` again to save looking
    /// up its paths, and a new one once a file that it names has been replaced.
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
        let asked = Instructions {
            has_stdin: stdin.is_some(),
            command,
            bytes,
        };
        let asked = postcard::to_stdvec(&asked).map_err(io::Error::other)?;
        let instructions = system::file_holding(&asked)?;
        let files = [Some(&instructions), stdin, stdout.as_ref()];
        let files = files.into_iter().flatten().chain(own_files.iter().copied());
        let is_program = matches!(invocation, Invocation::Command(_));
        let (log, started) = (self.0).start(&Vec::from_iter(files), containment, is_program)?;
        Ok(Process {
            started,
            input,
            output,
            log,
            backend: &mut self.0,
            instructions: (instructions, asked.len() as u64),
            ended: None,
            is_stopped: false,
            read_since_exit: 0,
        })
    }
}

/// A process, with all that it starts. To drop it ends them.
pub struct Process<'a> {
    /// When it was let go. What the sandbox itself had to prepare came before.
    pub started: Instant,
    /// Its stdin, if that is a pipe.
    pub input: Option<Writer>,
    output: Option<Reader>,
    log: Reader,
    backend: &'a mut Backend,
    /// With their length.
    instructions: (File, u64),
    ended: Option<(Exit, Instant)>,
    is_stopped: bool,
    read_since_exit: usize,
}

/// The next thing that a process did.
#[derive(Debug)]
pub enum Event {
    /// A program wrote this to its stdout.
    Output(Vec<u8>),
    /// It wrote this to its log.
    Log(Vec<u8>),
    /// It and all that it started are gone, and all that they wrote has been delivered.
    Exited(Exit),
}

impl Process<'_> {
    /// Passes on its input, and says what it did, if anything. This never blocks. A failure to
    /// start may come here too, in place of the exit.
    pub fn poll(&mut self) -> Result<Option<Event>, Error> {
        self.input.iter_mut().for_each(Writer::flush);
        // Most often this is all, and the question whether it has ended can wait.
        if self.ended.is_none()
            && !self.is_stopped
            && let Some(bytes) = self.output.as_mut().map_or(Ok(None), Reader::read)?
        {
            return Ok(Some(Event::Output(bytes)));
        }
        if self.ended.is_none() {
            let exit = self.backend.exit();
            let exit = exit.inspect_err(|_| self.ended = Some((Exit::default(), Instant::now())));
            self.ended = exit?.map(|exit| (exit, Instant::now()));
        }
        if self.read_since_exit < MOST_LEFT_IN_PIPES {
            // The output comes first, so that a flood in the log cannot delay it.
            let read = match self.output.as_mut().map_or(Ok(None), Reader::read)? {
                Some(bytes) => Some((bytes.len(), Event::Output(bytes))),
                None => self.log.read()?.map(|it| (it.len(), Event::Log(it))),
            };
            if let Some((length, event)) = read {
                self.read_since_exit += self.ended.map_or(0, |_| length);
                return Ok(Some(event));
            }
        }
        let is_read = self.readers().all(Reader::has_ended);
        let ended = (self.ended).filter(|(_, at)| is_read || at.elapsed() >= system::SLOWEST_PIPE);
        let Some((mut exit, at)) = ended else {
            return Ok(None);
        };
        // Only now, so that the time it takes delays no output.
        exit.include(self.backend.tidy()?);
        exit.at = Some(at);
        self.ended = Some((exit, at));
        let ((instructions, length), mut appended) = (&mut self.instructions, Vec::new());
        instructions.seek(SeekFrom::Start(*length))?;
        instructions.read_to_end(&mut appended)?;
        postcard::from_bytes(&appended).map_or(Ok(Some(Event::Exited(exit))), Err)
    }

    /// The resident bytes of the process and all that it has started, and if it is contained, the
    /// bytes that they have written. It is for finding the peak: where measuring would slow them,
    /// it gives less, and takes the more care the nearer they are to `limit`.
    pub fn memory(&mut self, limit: u64) -> Memory {
        self.backend.memory(limit)
    }

    /// `pipe` is the one whose readers are of interest. `None` where the system does not say.
    pub fn activity(&self, pipe: Option<&Writer>) -> Option<Activity> {
        self.backend.activity(pipe)
    }

    /// All zero where the system does not say.
    pub fn usage(&self) -> Usage {
        self.backend.usage()
    }

    /// Whether any of its threads is on a core or waits for one. False where the system does not say.
    pub fn wants_core(&self) -> bool {
        self.ended.is_none() && self.backend.wants_core()
    }

    /// With that of all that it has started, alive or not. Until its end this may be some clock
    /// ticks short, and is zero where the system does not say.
    pub fn cpu_time(&self) -> Duration {
        (self.ended).map_or_else(|| self.backend.cpu_time(), |(exit, _)| exit.cpu_time)
    }

    /// Once it has ended: the bytes that a new file in the temporary folder could then have held.
    pub fn room(&self) -> Option<u64> {
        self.backend.room()
    }

    /// Whether its end has been seen. What it wrote may still be to come.
    pub fn has_ended(&self) -> bool {
        self.ended.is_some()
    }

    /// Whether it has closed its output, and all of that has been delivered.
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

    fn join<'a>(&'a self, awaited: &mut Awaited<'a>) {
        if self.ended.is_none() {
            self.readers().for_each(|it| awaited.add_reader(it));
            self.input.iter().for_each(|it| awaited.add_writer(it));
            awaited.add_backend(self.backend);
        }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        self.stop();
        while self.ended.is_none() && matches!(self.backend.exit(), Ok(None)) {
            let mut awaited = Awaited::new();
            awaited.add_backend(self.backend);
            let _ = awaited.wait(PATIENCE);
        }
        let _ = self.backend.tidy();
    }
}

/// Sleeps until one of these may be worth a poll, a read or a flush, or for at most `patience`.
/// Call it only after a round in which none of them gave anything.
pub fn wait(
    processes: &[&Process<'_>],
    readers: &[&Reader],
    writers: &[&Writer],
    patience: Duration,
) -> io::Result<()> {
    let (readers, writers) = (readers.iter().copied(), writers.iter().copied());
    wait_for_which(None, processes, readers, writers, patience).map(drop)
}

/// Like [`wait`], and says which has news: `first`, or any of the rest. This may follow a round that
/// gave something, unless a process [has ended](Process::has_ended).
pub fn wait_for_which<'a>(
    first: Option<&'a Process<'_>>,
    processes: &[&'a Process<'_>],
    readers: impl Iterator<Item = &'a Reader>,
    writers: impl Iterator<Item = &'a Writer>,
    patience: Duration,
) -> io::Result<[bool; 2]> {
    let mut awaited = Awaited::new();
    first.iter().for_each(|it| it.join(&mut awaited));
    awaited.end_first_part();
    readers.for_each(|it| awaited.add_reader(it));
    writers.for_each(|it| awaited.add_writer(it));
    processes.iter().for_each(|it| it.join(&mut awaited));
    awaited.wait(patience)
}
