//! `boardbench generate`

use anyhow::{Result, ensure};
use boardbench_sandbox::interrupt;

use super::Status;
use super::options::Plugins;
use super::output::bytes_to_stdout;
use crate::boards;

/// Print the board for a seed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench generate protein --seed 7 --size 16 > board.txt")]
pub struct Args {
    /// The game's name, then any [OPTION=VALUE,…] for its generator
    game: String,

    /// Which board
    #[arg(long, value_name = "N")]
    seed: u64,

    /// The number of rows and columns [default: as in the game's contest]
    #[arg(long, value_name = "N")]
    size: Option<usize>,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games(None)?;
    let bytes = match games.find(&args.game).map(|game| game.rules()) {
        Ok(Some(rules)) => rules
            .board_file(&rules.generate(args.size, args.seed)?)
            .into_bytes()
            .into(),
        _ => {
            ensure!(
                args.size.is_none(),
                "--size is for the built-in games; write GAME[OPTION=VALUE]"
            );
            let name = args.game.split('[').next().unwrap_or_default();
            games.find(name)?;
            interrupt::watch();
            boards::find_one(&format!("{}:{}", args.game, args.seed), games)?.bytes
        }
    };
    bytes_to_stdout(&bytes)?;
    Ok(Status::Done)
}
