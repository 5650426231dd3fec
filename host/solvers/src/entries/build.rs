//! Builds an entry in its copy, as a solver is run: contained, and under limits.

use std::path::Path;
use std::time::Duration;
use std::{fmt, fs};

use anyhow::{Result, ensure};
use boardbench_model::outcome::Failure;
use boardbench_package::build::{BuildCommand, BuildLimits, Runner};
use boardbench_package::environment;
use boardbench_package::folder::{BUILT, file_name, is_binary, shebang, write_if_changed};
use boardbench_package::walk::{FoundKind, walk};
use boardbench_play::build_containment;

use crate::preparer::EntryBuilds;
use boardbench_sandbox::containment_shortcoming;

/// The time that a build has unless `--build-time-limit` gives another.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(120);
/// A build gets at least this much memory, since compilers need more than most solvers.
const MIN_MEMORY: u64 = 2 << 30;

/// This system's containment has made an entry's build fail. That is no verdict on the entry.
#[derive(Debug)]
pub(crate) struct CannotBuildHere {
    entry: String,
    reason: &'static str,
}

impl fmt::Display for CannotBuildHere {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cannot be built here: {}", self.entry, self.reason)
    }
}

impl EntryBuilds {
    pub(super) fn limits(&self) -> BuildLimits {
        BuildLimits {
            time: self.time_limit.unwrap_or(DEFAULT_TIME_LIMIT),
            memory: self.conditions.memory_limit.max(MIN_MEMORY),
        }
    }

    /// Runs the build command of the entry `name` in `folder`, the only one that it may write in. It can read nothing in
    /// `entries`, the folder of all that was handed in.
    pub(super) fn run(&self, name: &str, line: &str, folder: &Path, entries: &Path) -> Result<()> {
        let limits = self.limits();
        let mut hidden = self.hidden.clone();
        hidden.hide(entries);
        let runner = Runner {
            variables: environment::clean(&self.conditions.passed),
            limits: Some(limits),
            containment: build_containment(&hidden, &self.conditions, folder, limits.memory),
        };
        let mut command = BuildCommand::new(line, folder).command_line()?;
        if line.contains("dotnet") {
            command.variables = prepare_dotnet(&folder.join(BUILT))?;
        }
        runner.run(&command).map_err(|error| {
            let words = error
                .downcast_ref::<Failure>()
                .and_then(|failure| failure.words.as_deref());
            let words = words.filter(|_| runner.containment.is_some());
            match words.and_then(containment_shortcoming) {
                Some(reason) => anyhow::Error::msg(CannotBuildHere {
                    entry: name.to_owned(),
                    reason,
                }),
                None => error,
            }
        })?;
        settle(folder)
    }
}

/// The variables for a build with the .NET SDK. It would make its own settings and scratch folder,
/// but stops when it may not set their modes.
fn prepare_dotnet(built: &Path) -> Result<Vec<(String, String)>> {
    write_if_changed(
        &built.join(".nuget/NuGet/NuGet.Config"),
        b"<configuration/>",
    )?;
    let home = &*built.to_string_lossy();
    let variables = [
        ("DOTNET_CLI_HOME", home),
        ("NUGET_SCRATCH", home),
        ("DOTNET_NOLOGO", "1"),
        ("UseAppHost", "false"),
    ];
    Ok(variables
        .map(|(name, value)| (name.into(), value.into()))
        .into())
}

/// Marks the programs that a build has made as executable, since a contained linker cannot, and
/// refuses a link that would lead the host to read something else.
fn settle(folder: &Path) -> Result<()> {
    let mut stray = None;
    let found = walk(folder, |found| {
        let is_own = found.kind != FoundKind::Unreadable && found.real.starts_with(folder);
        if !is_own && !cfg!(windows) {
            stray.get_or_insert_with(|| file_name(&found.path));
        }
        is_own
    })?;
    ensure!(
        stray.is_none(),
        "its build made {}, which is no file of its own",
        stray.unwrap_or_default()
    );
    let files = found.iter().filter(|found| found.is_file());
    for program in files.filter(|found| is_binary(&found.path) || shebang(&found.path).is_some()) {
        let permissions = program.path.metadata()?.permissions();
        #[cfg(unix)]
        let permissions = {
            use std::os::unix::fs::PermissionsExt;
            fs::Permissions::from_mode(permissions.mode() | 0o755)
        };
        fs::set_permissions(&program.path, permissions)?;
    }
    Ok(())
}
