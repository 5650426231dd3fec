//! The command line. Each subcommand has a file that parses, calls and prints.

mod best;
mod check;
mod compare;
mod completions;
mod diff;
mod fingerprint;
mod generate;
mod init;
mod list;
mod lone_run;
mod merge;
mod messages;
mod new;
mod new_game;
mod options;
mod output;
mod playing;
mod prepare;
mod progress;
mod prune;
mod publish;
mod replay;
mod report;
mod restore;
mod run;
mod score;
mod seal;
mod selection;
mod slurm;
mod stdio;
mod subfolder;
mod tag;
mod tune;
mod unsaved;
mod verify;
mod version_pair;
mod versions;
mod watch;

use std::process::ExitCode;
use std::sync::LazyLock;

use anyhow::Result;
use boardbench_games::ending::ProgramError;
use boardbench_plugin_api::abi::BOARDBENCH_ABI_VERSION;
use boardbench_sandbox::{disk, interrupt};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use boardbench_play::child;

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let version = env!("CARGO_PKG_VERSION");
    format!("{version} (plugin ABI {BOARDBENCH_ABI_VERSION})")
});

/// Run solvers on boards under a watchdog, and compare their scores.
#[derive(Parser)]
#[command(name = "boardbench", version = VERSION.as_str(), max_term_width = 100)]
#[command(after_help = "Example:\n  boardbench run --boards protein-16")]
struct Cli {
    #[command(subcommand)]
    command: Action,
}

#[derive(Subcommand)]
enum Action {
    Run(run::Args),
    Init(init::Args),
    New(new::Args),
    NewGame(new_game::Args),
    Check(check::Args),
    List(list::Args),
    Generate(generate::Args),
    Score(score::Args),
    Report(report::Args),
    Compare(compare::Args),
    Tune(tune::Args),
    Best(best::Args),
    Replay(replay::Args),
    Stdio(stdio::Args),
    Versions(versions::Args),
    Tag(tag::Args),
    Restore(restore::Args),
    Diff(diff::Args),
    Prune(prune::Args),
    Merge(merge::Args),
    Seal(seal::Args),
    Fingerprint(fingerprint::Args),
    Publish(publish::Args),
    Verify(verify::Args),
    #[command(name = "__shard", hide = true)]
    Shard(slurm::Args),
    Completions(completions::Args),
}

/// How a command that ran to its end exits. An error is status 2.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    /// A solver or its moves are at fault.
    Fault = 1,
}

impl Status {
    fn fault_if(is_at_fault: bool) -> Self {
        if is_at_fault { Self::Fault } else { Self::Done }
    }
}

/// Runs the `boardbench` command with this process's arguments.
pub fn main() -> ExitCode {
    if let Some(code) = boardbench_sandbox::serve(child::prepare) {
        return code;
    }
    messages::start();
    disk::survive_file_limit();
    let command = match subfolder::parse_and_enter(Cli::command()) {
        Ok(matches) => {
            Cli::from_arg_matches(&matches)
                .unwrap_or_else(|error| error.exit())
                .command
        }
        Err(error) => {
            log::error!("{error:#}");
            return ExitCode::from(2);
        }
    };
    let only_prints = matches!(
        command,
        Action::List(_)
            | Action::Generate(_)
            | Action::Report(_)
            | Action::Best(_)
            | Action::Replay(_)
            | Action::Versions(_)
            | Action::Diff(_)
            | Action::Completions(_)
    );
    let status = match dispatch(command) {
        Ok(status) => status as u8,
        // The reader has all that it wanted, as with `| head`, but work cut short is no success.
        Err(error) if output::is_closed(&error) && only_prints => 0,
        Err(error) if output::is_closed(&error) => 2,
        // The exit status then tells of the signal.
        Err(error) if matches!(error.downcast_ref(), Some(ProgramError::Interrupted)) => 2,
        Err(error) if disk::has_met_file_limit() => {
            log::error!(
                "{error:#}; a file has reached the limit on file size, so raise `ulimit -f`"
            );
            2
        }
        Err(error) if format!("{error:#}").contains("Too many open files") => {
            log::error!("{error:#}; raise `ulimit -n`, or play fewer games at once with --jobs");
            2
        }
        Err(error) => {
            log::error!("{error:#}");
            2
        }
    };
    ExitCode::from(interrupt::exit_status().unwrap_or(status))
}

fn dispatch(command: Action) -> Result<Status> {
    match command {
        Action::Run(args) => run::run(&args),
        Action::Init(args) => init::run(&args),
        Action::New(args) => new::run(&args),
        Action::NewGame(args) => new_game::run(&args),
        Action::Check(args) => check::run(&args),
        Action::List(args) => list::run(&args),
        Action::Generate(args) => generate::run(&args),
        Action::Score(args) => score::run(&args),
        Action::Report(args) => report::run(&args),
        Action::Compare(args) => compare::run(&args),
        Action::Tune(args) => tune::run(&args),
        Action::Best(args) => best::run(&args),
        Action::Replay(args) => replay::run(&args),
        Action::Stdio(args) => stdio::run(&args),
        Action::Versions(args) => versions::run(&args),
        Action::Tag(args) => tag::run(&args),
        Action::Restore(args) => restore::run(&args),
        Action::Diff(args) => diff::run(&args),
        Action::Prune(args) => prune::run(&args),
        Action::Merge(args) => merge::run(&args),
        Action::Seal(args) => seal::run(&args),
        Action::Fingerprint(args) => fingerprint::run(&args),
        Action::Publish(args) => publish::run(&args),
        Action::Verify(args) => verify::run(&args),
        Action::Shard(args) => slurm::run(&args),
        Action::Completions(args) => completions::run(&args),
    }
}
