//! `boardbench completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::output::to_stdout;
use super::{Cli, Status};

/// Print a script that completes boardbench's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(boardbench completions bash)")]
pub struct Args {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Status> {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "boardbench", &mut script);
    to_stdout(|out| Ok(out.write_all(&script)?))?;
    Ok(Status::Done)
}
