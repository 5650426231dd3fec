//! `boardbench fingerprint`

use anyhow::Result;

use super::Status;
use super::output::to_stdout;
use crate::games::Registry;
use crate::{boards, finals};

/// Print the fingerprint of a set's boards
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench fingerprint final.toml")]
pub struct Args {
    /// A set's name, NAME:SEEDS, a TOML set, a board file or a folder
    set: String,
}

pub fn run(args: &Args, games: &Registry) -> Result<Status> {
    print(&args.set, games)
}

pub fn print(set: &str, games: &Registry) -> Result<Status> {
    let fingerprint = finals::fingerprint(&finals::contents(&boards::find(set, games)?)?);
    to_stdout(|out| Ok(writeln!(out, "{fingerprint}")?))?;
    Ok(Status::Done)
}
