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
    pub set: String,
}

pub fn run(args: &Args, games: &Registry) -> Result<Status> {
    let set = boards::find(&args.set, games)?;
    let fingerprint = finals::fingerprint(&finals::contents(&set)?);
    to_stdout(|out| Ok(writeln!(out, "{fingerprint}")?))?;
    Ok(Status::Done)
}
