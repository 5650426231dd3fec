//! `boardbench new-game`

use anyhow::{Result, ensure};

use super::Status;
use super::options::Plugins;
use super::output::to_stdout;
use boardbench_games::boards;
use boardbench_games::programs::examples;
use boardbench_model::text::wording;
use boardbench_solvers::scaffold;

/// Write a small, working game in Python, and a solver for it, into the plugins folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench new-game maze --interactive")]
pub struct Args {
    /// The name of the game and of its folder
    name: String,

    /// Makes a game whose judge talks with the solver, and keeps part of the board from it
    #[arg(long)]
    interactive: bool,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games(None)?;
    let name = args.name.as_str();
    let mut sets = boards::names(games).into_iter();
    ensure!(
        games.find(name).is_err() && !sets.any(|set| set.eq_ignore_ascii_case(name)),
        "a game or a board set called {name} already exists; choose another name"
    );
    let example = if args.interactive {
        &examples::INTERACTIVE
    } else {
        &examples::BATCH
    };
    let [game, solver] = scaffold::create_game(&args.plugins.plugins, name, example, games)?;
    let text = format!(
        "Wrote the game {} and the solver {}. Play it with:\n  {}\n\
         Its rules are at the top of its game.toml. After you change them, try it with:\n  {}",
        game.display(),
        solver.display(),
        args.plugins.command_line(&["run", "--game", name]),
        args.plugins.command_line(&["check", name]),
    );
    to_stdout(|out| Ok(writeln!(out, "{}", wording::plain_lines(&text))?))?;
    Ok(Status::Done)
}
