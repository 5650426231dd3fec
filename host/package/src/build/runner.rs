//! Runs a build command to its end, and leaves no process of it behind.

use std::path::{self, Path};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use boardbench_model::outcome::Failure;
use boardbench_model::text::wording;
use boardbench_sandbox::{
    self as sandbox, CommandLine, Containment, Event, ExitReason, Invocation, Launcher, Stdin,
    disk, interrupt,
};

use crate::cache::CacheError;
use crate::environment::Variables;

/// How often the limits and a request to stop are checked.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How many characters of a compiler's words are shown. The first errors are the useful ones, and a
/// C++ template can give megabytes.
const MAX_SHOWN: usize = 8000;
/// How many bytes are kept of each of a build's two streams.
const MAX_KEPT: usize = 16 << 20;
/// With less room than this, a disk is the likely cause of any failed build.
const NO_ROOM: u64 = 1 << 20;
/// With less room than this, a build is believed when it says that the disk is full. A compiler
/// deletes its half-written files, so some room is free again by then.
const LITTLE_ROOM: u64 = 512 << 20;

/// How build commands are run.
pub struct Runner {
    /// The whole environment of the build.
    pub variables: Variables,
    pub limits: Option<BuildLimits>,
    pub containment: Option<Arc<Containment>>,
}

#[derive(Clone, Copy)]
pub struct BuildLimits {
    pub time: Duration,
    /// The memory limit, in bytes.
    pub memory: u64,
}

/// What a build command printed, and how it ended.
pub struct BuildOutput {
    pub stdout: Vec<u8>,
    pub stderr: String,
    ending: ExitReason,
}

impl Runner {
    /// A runner with the user's rights and no limits.
    pub fn trusting(variables: Variables) -> Self {
        Self {
            variables,
            limits: None,
            containment: None,
        }
    }

    /// Runs a command that must succeed. An error that is a [`Failure`] is the fault of the source.
    pub fn run(&self, command: &CommandLine) -> Result<BuildOutput> {
        let output = self.output(command)?;
        if output.is_success() {
            return Ok(output);
        }
        // Some compilers, such as .NET's, speak on stdout.
        let words = output.stderr.clone() + &String::from_utf8_lossy(&output.stdout);
        Err(match words.trim() {
            "" => BuildOutput::refusal(&output.describe_ending()),
            words => BuildOutput::refusal(words),
        })
    }

    /// Runs a command that may fail. It is an error if it passes a limit, or the disk is full.
    pub fn output(&self, command: &CommandLine) -> Result<BuildOutput> {
        let parent = path::absolute(std::env::temp_dir())?;
        let temporary = tempfile::TempDir::with_prefix_in("boardbench-", &parent);
        let temporary = temporary.with_context(|| CacheError(parent.clone()))?;
        interrupt::remove_if_cut_off(temporary.path());
        let mut launcher = Launcher::new(temporary.path(), self.variables.clone())?;
        let cannot_run = || format!("cannot run {}", command.executable.display());
        let invocation = Invocation::Command(command);
        let mut process = launcher.start(invocation, Stdin::Nothing, self.containment.as_ref())?;
        let mut stdout = Vec::new();
        let mut stderr = Vec::new();
        let mut next_check = Duration::ZERO;
        let ending = loop {
            match process.poll().with_context(cannot_run)? {
                Some(Event::Output(bytes)) if stdout.len() < MAX_KEPT => stdout.extend(bytes),
                Some(Event::Log(bytes)) if stderr.len() < MAX_KEPT => stderr.extend(bytes),
                Some(Event::Output(_) | Event::Log(_)) => {}
                Some(Event::Exited(exit)) => break exit.reason,
                None => sandbox::wait(&[&process], &[], &[], POLL_INTERVAL)?,
            }
            ensure!(!interrupt::requested(), "the build was interrupted");
            let elapsed = process.started.elapsed();
            let Some(limits) = self.limits.filter(|_| elapsed >= next_check) else {
                continue;
            };
            next_check = elapsed + POLL_INTERVAL;
            let failure = if elapsed > limits.time {
                Failure::to_build_within(limits.time)
            } else if process.memory(limits.memory).is_past(limits.memory) {
                Failure::to_build_in_memory(limits.memory)
            } else {
                continue;
            };
            let words = wording::excerpt(String::from_utf8_lossy(&stderr).trim(), MAX_SHOWN);
            return Err(failure
                .with_words(Some(words).filter(|words| !words.is_empty()))
                .into());
        };
        let output = BuildOutput {
            stdout,
            stderr: String::from_utf8_lossy(&stderr).into_owned(),
            ending,
        };
        for folder in [Path::new(&command.folder), &parent] {
            if !output.is_success() && output.has_filled(folder) {
                let error = anyhow::anyhow!("the disk is full, so the build could not finish");
                return Err(error.context(CacheError(folder.to_owned())));
            }
        }
        Ok(output)
    }
}

impl BuildOutput {
    pub fn is_success(&self) -> bool {
        self.ending == ExitReason::Code(0)
    }

    /// What to say of a build that failed and printed nothing.
    fn describe_ending(&self) -> String {
        match self.ending {
            ExitReason::Code(status) => format!("the build exited with status {status}"),
            ExitReason::Fault(fault) => format!("the build died of {}", sandbox::fault_name(fault)),
            ExitReason::Unwatched => "the build lost its parent process".to_owned(),
        }
    }

    /// Whether the build failed for want of room in this folder. Its own words alone do not show
    /// that, since an entry can make a compiler say anything.
    fn has_filled(&self, folder: &Path) -> bool {
        let phrases = [
            "No space left",
            "quota exceeded",
            "File too large",
            "File size limit",
        ];
        let stdout = String::from_utf8_lossy(&self.stdout);
        let says_so = |phrase: &&str| self.stderr.contains(phrase) || stdout.contains(phrase);
        disk::room_in(folder).is_some_and(|room| {
            room < NO_ROOM || (room < LITTLE_ROOM && phrases.iter().any(says_so))
        })
    }

    /// The failure of source that does not compile, with the compiler's words.
    pub fn refusal(words: &str) -> anyhow::Error {
        let words = wording::excerpt(words.trim(), MAX_SHOWN);
        Failure::to_compile().with_words(Some(words)).into()
    }

    /// Shows the user a compiler's warnings.
    pub fn show_warnings(warnings: &str) {
        if !warnings.trim().is_empty() {
            log::info!("{}", wording::excerpt(warnings.trim(), MAX_SHOWN));
        }
    }
}
