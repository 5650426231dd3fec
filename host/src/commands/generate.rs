//! `boardbench generate`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use boardbench_sandbox::interrupt;

use super::Status;
use super::options::Plugins;
use super::output::bytes_to_stdout;
use boardbench_games::Registry;
use boardbench_games::boards;
use boardbench_model::seeds;
use boardbench_model::text::wording;

/// Print the board for a seed, or write many into a folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench generate protein --seed 7 --size 16 > board.txt")]
pub struct Args {
    /// The game's name, then any [OPTION=VALUE,…] for its generator
    game: String,

    /// Which board; with --dir, a list such as 0-99
    #[arg(long, value_name = "SEEDS", visible_alias = "seeds")]
    seed: String,

    /// Writes each board here, as SEED.txt with four digits or more
    #[arg(long, value_name = "DIR", visible_alias = "out")]
    dir: Option<PathBuf>,

    /// The number of rows and columns [default: as in the game's contest]
    #[arg(long, value_name = "N")]
    size: Option<usize>,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games(None)?;
    let seeds = seeds::parse(&args.seed).context("in --seed")?;
    ensure!(
        args.dir.is_some() || seeds.len() == 1,
        "several boards need a folder: add --dir DIR"
    );
    interrupt::watch();
    args.each_board(&seeds, games, |seed, bytes| {
        ensure!(!interrupt::requested(), "stopped before seed {seed}");
        let Some(folder) = &args.dir else {
            return bytes_to_stdout(bytes);
        };
        let file = folder.join(format!("{seed:04}.txt"));
        let is_other = fs::read(&file).is_ok_and(|present| present != bytes);
        ensure!(
            !is_other,
            "{} holds another board, and is left as it is",
            file.display()
        );
        let written = fs::create_dir_all(folder).and_then(|()| fs::write(&file, bytes));
        written.with_context(|| format!("cannot write {}", file.display()))
    })?;
    if let Some(folder) = &args.dir {
        log::info!(
            "Wrote {} to {}.",
            wording::count(seeds.len(), "board"),
            folder.display()
        );
    }
    Ok(Status::Done)
}

impl Args {
    fn each_board(
        &self,
        seeds: &[u64],
        games: &Registry,
        take: impl Fn(u64, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let name = self.game.split('[').next().unwrap_or_default();
        if let Some(rules) = games.find(name)?.rules().filter(|_| name == self.game) {
            let board = |seed| anyhow::Ok(rules.board_file(&rules.generate(self.size, seed)?));
            return seeds
                .iter()
                .try_for_each(|&seed| take(seed, board(seed)?.as_bytes()));
        }
        ensure!(
            self.size.is_none(),
            "--size is for the built-in games; write GAME[OPTION=VALUE]"
        );
        let set = boards::find(&format!("{}:{}", self.game, self.seed), games)?;
        (seeds.iter().enumerate())
            .try_for_each(|(index, &seed)| take(seed, &set.board(index)?.bytes))
    }
}
