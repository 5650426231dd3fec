//! `boardbench replay`

mod choice;
mod player;

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::ValueEnum;

use super::Status;
use super::options::Out;
use super::output::to_stdout;
use crate::games::Registry;
use crate::report::replay::Replay;
use crate::report::replay::print::{self, Positions};
use crate::report::{Report, html};
use crate::store::Store;
use choice::Choice;

/// Watch a stored game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench replay protein-beam protein-32:7")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    out: Out,

    /// The form to show [default: a player on a terminal, else text]
    #[arg(long, value_enum)]
    format: Option<ReplayFormat>,

    /// Prints only the position after N moves
    #[arg(long = "move", value_name = "N", conflicts_with = "format")]
    after: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReplayFormat {
    /// The first and last positions, and the moves between
    Text,
    /// Every position
    Frames,
    /// A page with this game, and the other solvers' games on its board
    Html,
}

pub fn run(args: &Args, games: &Registry) -> Result<Status> {
    let store = Store::open(&args.out.out)?;
    let mut records = store.records()?;
    let play = args.choice.find(&store, &records, games)?.clone();
    records.retain(|it| it.board.hash == play.board.hash && it.conditions == play.conditions);
    let report = Report::new(&records, store.folder());
    let replay = Replay::load(&play, &store, games)?;
    let as_text = |positions| to_stdout(|out| print::write(&replay, &report, positions, out));
    match (args.format, args.after) {
        (Some(ReplayFormat::Html), _) => {
            to_stdout(|out| html::write(&report, Some(&play), &store, games, out))
        }
        (Some(ReplayFormat::Frames), _) => as_text(Positions::All),
        (_, Some(moves)) => as_text(Positions::After(moves)),
        (None, _) if has_screen() => {
            player::play(&replay)?;
            let (heading, aftermath) =
                (print::heading(&replay), print::aftermath(&replay, &report));
            to_stdout(|out| Ok(write!(out, "{heading}{aftermath}")?))
        }
        _ => as_text(Positions::Ends),
    }?;
    Ok(Status::Done)
}

fn has_screen() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}
