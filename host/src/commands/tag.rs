//! `boardbench tag`

use anyhow::Result;

use super::options::{Out, Plugins};
use super::{Status, versions};
use boardbench_store::{self as store, Store};

/// Name a stored version, for use as NAME@TAG
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench tag my-solver@previous baseline")]
pub struct Args {
    /// NAME for its latest stored version, or NAME@VERSION
    #[arg(value_name = "VERSION")]
    solver: String,

    /// The tag; another version of that solver loses it
    #[arg(value_parser = store::check_tag)]
    tag: String,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games_if_any();
    let store = Store::edit(&args.out.out)?;
    let version = versions::find(&store, &args.solver, &args.plugins, games)?.version;
    store.tag(&version, &args.tag)?;
    let name = &version.name;
    let number = version.number;
    log::info!("{name}@{} is {name}@{number}.", args.tag);
    Ok(Status::Done)
}
