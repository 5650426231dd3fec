//! Slurm's own commands: `sbatch`, `squeue` and `scancel`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Cluster;
use super::array_folder::ArrayFolder;

/// The options of `sbatch`, with their short forms, that users may not pass. With them it would not
/// submit the array, print its number and return.
const RESERVED: [(&str, Option<char>); 8] = [
    ("--array", Some('a')),
    ("--wait", Some('W')),
    ("--quiet", Some('Q')),
    ("--help", Some('h')),
    ("--version", Some('V')),
    ("--wrap", None),
    ("--test-only", None),
    ("--usage", None),
];
/// The other short options of `sbatch` that take no value, so that more may follow in the same
/// word.
const FLAG_LETTERS: [char; 4] = ['H', 'O', 's', 'v'];

/// A job array that has been submitted.
#[derive(Serialize, Deserialize)]
pub struct ArrayJob {
    pub id: u64,
    /// The cluster that the job runs on, if `--clusters` sent it to another one.
    cluster: Option<String>,
}

/// Fails unless Slurm's commands are on the `PATH`.
pub fn require_commands() -> Result<()> {
    for command in ["sbatch", "squeue", "scancel"] {
        ensure!(
            which::which(command).is_ok(),
            "--slurm needs {command}, which is not on the PATH. Run it on a cluster's login node"
        );
    }
    Ok(())
}

/// Refuses any of the user's `sbatch` options that is [reserved](RESERVED).
pub fn check_options(options: &[OsString]) -> Result<()> {
    for option in options.iter().map(|option| option.to_string_lossy()) {
        let word = option.split('=').next().unwrap_or_default();
        // sbatch takes any unambiguous start of a long name.
        let matches_word = |(name, letter): &(&str, Option<char>)| match word.strip_prefix('-') {
            Some(rest) if rest.starts_with('-') => rest.len() > 1 && name.starts_with(word),
            Some(rest) => letter
                .is_some_and(|letter| rest.trim_start_matches(FLAG_LETTERS).starts_with(letter)),
            None => false,
        };
        if let Some((long, letter)) = RESERVED.iter().find(|reserved| matches_word(reserved)) {
            let shown = letter
                .filter(|_| !word.starts_with("--"))
                .map_or(long.to_string(), |letter| format!("-{letter}"));
            bail!(
                "sbatch's {shown} cannot be used: --slurm N makes the job array, reads its \
                 number, and waits for it"
            );
        }
    }
    Ok(())
}

impl ArrayJob {
    /// Submits an array of `shards` tasks, which write their logs into the folder `logs`.
    pub fn submit(
        cluster: &Cluster<'_>,
        files: &ArrayFolder,
        shards: usize,
        logs: &Path,
    ) -> Result<Self> {
        let logs = logs.to_str().filter(|path| !path.contains('\\'));
        let logs = logs.context("Slurm cannot write logs to this folder; choose another --out")?;
        let mut sbatch = Command::new("sbatch");
        // A lost shard is submitted anew, so that no store is ever opened on a second node.
        sbatch.args(["--job-name=boardbench", "--no-requeue"]);
        sbatch.arg(format!("--output={}/%A_%a.log", logs.replace('%', "%%")));
        sbatch.args(cluster.jobs.map(|jobs| format!("--cpus-per-task={jobs}")));
        // Of an option that is given twice, sbatch takes the last.
        sbatch.args(cluster.sbatch_options);
        sbatch.args(["--parsable", &format!("--array=1-{shards}")]);
        sbatch.arg(files.script()).arg(&files.folder);
        // If this process is itself in a job, the shards must not inherit that job's size.
        sbatch.env_remove("SLURM_CPUS_PER_TASK");
        // This stands for --wait, with which the number would be read only at the job's end.
        sbatch.env_remove("SBATCH_WAIT");
        let printed = run_command(&mut sbatch)?;
        let job = printed.lines().rev().find_map(Self::parse);
        job.with_context(|| {
            format!(
                "sbatch gave no job number: '{}'. If `squeue --name=boardbench` shows the job, \
                 cancel it",
                printed.trim()
            )
        })
    }

    /// Parses a line of `sbatch --parsable`, which is `ID` or `ID;CLUSTER`.
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.trim().split(';');
        Some(Self {
            id: fields.next()?.parse().ok()?,
            cluster: fields.next().map(str::to_owned),
        })
    }

    /// The path of a shard's log, given the folder `logs` that was passed to [`Self::submit`].
    pub fn log(&self, logs: &Path, shard: usize) -> PathBuf {
        logs.join(format!("{}_{shard}.log", self.id))
    }

    /// The state of each task that has not ended.
    pub fn states(&self) -> Result<Vec<String>> {
        let mut squeue = self.command("squeue");
        squeue.args(["--noheader", "--array", "--all", "--format=%F %T"]);
        let printed = match run_command(squeue.arg(format!("--jobs={}", self.id))) {
            // Slurm forgets a job some minutes after its end.
            Err(error) if error.to_string().contains("Invalid job id") => String::new(),
            printed => printed?,
        };
        let prefix = format!("{} ", self.id);
        let states = printed
            .lines()
            .map(|line| line.trim().strip_prefix(&prefix));
        Ok(states.flatten().map(str::to_owned).collect())
    }

    pub fn cancel(&self) -> Result<()> {
        run_command(self.command("scancel").arg(self.id.to_string())).map(drop)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.args(
            self.cluster
                .iter()
                .map(|cluster| format!("--clusters={cluster}")),
        );
        // A user's status filter, such as SQUEUE_PARTITION, could hide a live task.
        let prefix = format!("{}_", program.to_uppercase());
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with(&prefix) {
                command.env_remove(name);
            }
        }
        command
    }
}

/// Runs a command and returns its stdout. If it fails, the error holds its stderr.
fn run_command(command: &mut Command) -> Result<String> {
    // Ctrl-C must not end sbatch between submitting a job and giving its number.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program} failed ({}): {}",
        output.status,
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
