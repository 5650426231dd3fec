//! Runs a game's programs. They are trusted, but have a deadline and leave no process behind.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use boardbench_sandbox::{
    self as sandbox, CommandLine, Event, ExitReason, Invocation, Launcher, Stdin, interrupt,
};
use tempfile::TempDir;

use super::deadline::Deadline;
use crate::ending::{self, ProgramError};
use boardbench_model::text::wording;
use boardbench_model::transcript::MAX_ANSWER;
use boardbench_package::environment;

/// How often a deadline and a request to stop are checked.
pub const TICK: Duration = Duration::from_millis(20);
/// The most that a program may print beside its real output. A tester may repeat a whole exchange.
pub const MOST_PRINTED: usize = 4 * MAX_ANSWER;
/// How much of the end of a failed program's stderr is quoted, in bytes.
const QUOTED: usize = 4000;
/// A program that prints without end repeats itself, so less of that is quoted.
const QUOTED_OF_A_FLOOD: usize = 100;

/// What one thread starts games' programs with. They run on that thread's core.
struct Station {
    launcher: Launcher,
    /// The last call's folder, if it could be emptied. To make one costs more.
    spare: Option<Scratch>,
    /// Dropped after the launcher, which removes it if the host dies.
    temporary: TempDir,
}

/// Gives `work` the calling thread's launcher, and an empty folder for one call.
pub fn with_launcher<T>(work: impl FnOnce(&mut Launcher, &Scratch) -> Result<T>) -> Result<T> {
    thread_local! {
        static STATION: RefCell<Option<Station>> = const { RefCell::new(None) };
    }
    STATION.with_borrow_mut(|station| {
        let Station {
            launcher,
            spare,
            temporary,
        } = match station {
            Some(station) => station,
            None => {
                let temporary = private_folder(&std::env::temp_dir());
                let temporary = temporary.context("cannot make a temporary folder")?;
                let launcher = Launcher::new(temporary.path(), environment::clean(&[]))
                    .context("cannot start a keeper")?;
                station.insert(Station {
                    launcher,
                    spare: None,
                    temporary,
                })
            }
        };
        let new = || Scratch::new_in(temporary.path());
        let scratch = spare.take().map_or_else(new, Ok)?;
        let done = work(launcher, &scratch);
        *spare = scratch.empty().is_ok().then_some(scratch);
        done
    })
}

/// A temporary folder that no other user can enter, since boards may be secret.
pub fn private_folder(parent: &Path) -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = (builder.prefix("boardbench-")).tempdir_in(path::absolute(parent)?)?;
    if parent == std::env::temp_dir() {
        interrupt::remove_if_cut_off(folder.path());
    }
    Ok(folder)
}

/// The folder of one call, which is removed when this is dropped.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new_in(parent: &Path) -> Result<Self> {
        let folder = private_folder(parent).context("cannot make a temporary folder")?;
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    fn empty(&self) -> std::io::Result<()> {
        fs::read_dir(self.path())?.try_for_each(|entry| fs::remove_file(entry?.path()))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path().join(name);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}

/// A program that is to run to its end and succeed.
pub struct Call {
    pub command: CommandLine,
    pub stdin: Option<File>,
    pub deadline: Duration,
    /// The most bytes that it may print on stdout. `None` quotes them with its stderr instead.
    pub most_output: Option<usize>,
}

impl Call {
    /// Returns its stdout. An error quotes the end of its stderr.
    pub fn run(&self, launcher: &mut Launcher) -> Result<Vec<u8>> {
        let stdin = self.stdin.as_ref().map_or(Stdin::Nothing, Stdin::File);
        let program = self.command.executable.display();
        let cannot_start =
            |error| ending::start_error(error).context(format!("cannot start {program}"));
        let process = launcher.start(Invocation::Command(&self.command), stdin, None);
        let mut process = process.map_err(cannot_start)?;
        let mut output = Vec::new();
        let mut words = VecDeque::new();
        let mut printed = 0;
        let due = Instant::now() + self.deadline;
        let mut deadline = Deadline::new(&process, self.deadline);
        let summary = loop {
            match (process.poll().map_err(cannot_start)?, self.most_output) {
                (Some(Event::Output(bytes)), Some(most)) => {
                    let limit = || wording::exact_memory(most as u64);
                    ensure!(
                        output.len() + bytes.len() <= most,
                        "it printed over {}",
                        limit()
                    );
                    output.extend(bytes);
                }
                (Some(Event::Output(bytes) | Event::Log(bytes)), _) => {
                    words.extend(&bytes[bytes.len().saturating_sub(QUOTED)..]);
                    words.drain(..words.len().saturating_sub(QUOTED));
                    printed += bytes.len();
                    if printed > MOST_PRINTED {
                        words.drain(..words.len().saturating_sub(QUOTED_OF_A_FLOOD));
                        let limit = wording::exact_memory(MOST_PRINTED as u64);
                        break format!("it printed over {limit} of messages");
                    }
                }
                (Some(Event::Exited(exit)), _) if exit.reason == ExitReason::Code(0) => {
                    return Ok(output);
                }
                (Some(Event::Exited(exit)), _) => break format!("it {}", ending::of(exit.reason)),
                (None, _) => sandbox::wait(&[&process], &[], &[], TICK)?,
            }
            ensure!(!interrupt::requested(), ProgramError::Interrupted);
            if deadline.is_missed(&process, due.elapsed()) {
                break format!(
                    "it passed its deadline of {}",
                    wording::exact_time(self.deadline)
                );
            }
        };
        let output = String::from_utf8_lossy(words.make_contiguous())
            .trim()
            .to_owned();
        bail!(ProgramError::Failed { summary, output })
    }
}
