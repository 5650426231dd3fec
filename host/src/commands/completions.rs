//! `boardbench completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::output::to_stdout;
use super::{Cli, Status, VERSION};

const NAME: &str = "boardbench";

/// Print a script that completes boardbench's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(boardbench completions bash)")]
pub struct Args {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Status> {
    let all = Cli::command();
    // The generator would offer hidden subcommands too.
    let visible = all
        .get_subcommands()
        .filter(|command| !command.is_hide_set());
    let mut command = clap::Command::new(NAME)
        .version(VERSION.as_str())
        .subcommands(visible.cloned());
    // It also panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, NAME, &mut script);
    to_stdout(|out| Ok(out.write_all(&script)?))?;
    Ok(Status::Done)
}
