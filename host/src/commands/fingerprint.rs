//! `boardbench fingerprint`

use anyhow::Result;

use super::Status;
use super::options::GameFlags;
use super::output::to_stdout;
use boardbench_games::Registry;
use boardbench_games::boards;
use boardbench_session::finals;

/// Print the fingerprint of a set's boards
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench fingerprint final.toml")]
pub struct Args {
    /// A set's name, NAME:SEEDS, a TOML set, a board file or a folder
    set: String,

    #[command(flatten)]
    found: GameFlags,
}

pub fn run(args: &Args) -> Result<Status> {
    print(&args.set, &args.found.games()?)
}

pub fn print(set: &str, games: &Registry) -> Result<Status> {
    let set = boards::find(set, games)?;
    let fingerprint = finals::fingerprint(&finals::contents(&set)?);
    to_stdout(|out| Ok(writeln!(out, "{fingerprint}")?))?;
    Ok(Status::Done)
}
