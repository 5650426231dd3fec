//! `boardbench generate`

use anyhow::Result;

use super::Status;
use super::output::to_stdout;
use crate::games::Registry;

/// Print the board for a seed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench generate protein --seed 7 --size 16 > board.txt")]
pub struct Args {
    /// The game's name
    game: String,

    /// Which board
    #[arg(long, value_name = "N")]
    seed: u64,

    /// The number of rows and columns [default: as in the game's contest]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
}

pub fn run(args: &Args, games: &Registry) -> Result<Status> {
    let game = games.find(&args.game)?;
    let board = game.board(String::new(), "", game.generate(args.size, args.seed)?)?;
    let grid = games.grid(&board)?;
    to_stdout(|out| Ok(out.write_all(grid.rules.board_file(&grid.layout).as_bytes())?))?;
    Ok(Status::Done)
}
