//! Runs somebody else's build command as a solver is run: contained, and under limits.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use boardbench_sandbox::{
    self as sandbox, CommandLine, Containment, Event, ExitReason, Invocation, Launcher, Stdin,
    interrupt,
};

use super::capped_log::CappedLog;
use super::containments::Containments;
use super::hidden::HiddenPaths;
use super::job::Code;
use boardbench_model::cause::Cause;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::Failure;
use boardbench_model::text::wording;

/// How often the limits are checked.
const TICK: Duration = Duration::from_millis(20);
/// Compilers need more than most solvers.
const LEAST_MEMORY: u64 = 2 << 30;
/// The first errors are the useful ones.
const MOST_CHARACTERS: usize = 8000;

#[derive(Clone)]
pub struct Builder {
    hidden: HiddenPaths,
    conditions: Conditions,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new(HiddenPaths::default(), &Conditions::default(), None)
    }
}

impl Builder {
    pub fn time_limit(&self) -> Duration {
        self.conditions.time_limit
    }

    /// A build may read what solvers may under these conditions.
    pub fn new(hidden: HiddenPaths, plays: &Conditions, time_limit: Option<Duration>) -> Self {
        let conditions = Conditions {
            time_limit: time_limit.unwrap_or(Duration::from_secs(120)),
            memory_limit: plays.memory_limit.max(LEAST_MEMORY),
            ..plays.clone()
        };
        Self { hidden, conditions }
    }

    /// The command may write in its own folder, whose path is real, and can read nothing else in
    /// `closed`. An error that is a `Failure` is the fault of what was built.
    pub fn run(&self, command: &CommandLine, closed: &Path, temporary: &Path) -> Result<()> {
        let Conditions {
            time_limit,
            memory_limit,
            ..
        } = self.conditions;
        let containment = self.containment(command.folder.as_ref(), closed, temporary)?;
        let mut launcher = Launcher::new(temporary)?;
        let invocation = Invocation::Command(command);
        let mut process = launcher.start(invocation, Stdin::Nothing, containment.as_ref())?;
        let (mut words, mut next_check) = (CappedLog::default(), Duration::ZERO);
        let failure = loop {
            match process.poll()? {
                Some(Event::Output(bytes) | Event::Log(bytes)) => words.push(&bytes),
                Some(Event::Exited(exit)) if exit.reason == ExitReason::Code(0) => return Ok(()),
                Some(Event::Exited(_)) => break Failure::to_compile(),
                None => sandbox::wait(&[&process], &[], &[], TICK)?,
            }
            ensure!(!interrupt::requested(), "the build was interrupted");
            let elapsed = process.started.elapsed();
            if elapsed > time_limit {
                break Failure::to_build_within(time_limit);
            }
            if elapsed >= next_check {
                next_check = elapsed + TICK;
                if process.memory(memory_limit).is_past(memory_limit) {
                    break Cause::BuildOverMemory {
                        limit: memory_limit,
                    }
                    .into();
                }
            }
        };
        let words = wording::excerpt(words.into_text().trim(), MOST_CHARACTERS);
        let words = Some(words).filter(|it| !it.is_empty());
        Err(failure.with_words(words).into())
    }

    fn containment(
        &self,
        folder: &Path,
        closed: &Path,
        temporary: &Path,
    ) -> Result<Option<Arc<Containment>>> {
        let (mut hidden, mut conditions) = (self.hidden.clone(), self.conditions.clone());
        hidden.hide(closed);
        (conditions.sandbox.iter_mut()).for_each(|allowed| allowed.extend(toolchains()));
        let mut containments = Containments::new(hidden.into(), temporary)?;
        // A built-in solver has no files of its own, so it gets just what all may read.
        let common = containments.of(&Code::BuiltIn(String::new()), &conditions);
        Ok(common.map(|common| {
            Arc::new(Containment {
                readable: common.readable.clone(),
                listable: common.listable.clone(),
                writable: Some(folder.to_owned()),
                memory_limit: conditions.memory_limit,
            })
        }))
    }
}

/// What compilers need beyond the folders of their commands.
fn toolchains() -> impl Iterator<Item = PathBuf> {
    let rustup = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    let rustup = rustup.or_else(|| Some(env::home_dir()?.join(".rustup")));
    let real = |command| which::which(command).ok()?.canonicalize().ok();
    let dotnet = real("dotnet").into_iter();
    let dotnet = dotnet.flat_map(|it| ["sdk", "packs"].map(|part| it.with_file_name(part)));
    let go = real("go").into_iter();
    let go =
        go.flat_map(|it| ["../src", "../pkg", "../go.env"].map(|part| it.with_file_name(part)));
    let all = rustup.into_iter().chain(dotnet).chain(go);
    all.flat_map(|path| path.canonicalize())
}
