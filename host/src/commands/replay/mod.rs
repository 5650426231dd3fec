//! `boardbench replay`

mod choice;
mod given;
mod player;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::Status;
use super::options::Out;
use super::output::{bytes_to_stdout, to_stdout};
use boardbench_games::Registry;
use boardbench_model::game::GameKind;
use boardbench_model::record::Played;
use boardbench_report::replay::print::{self, Positions};
use boardbench_report::replay::{Replay, exchange};
use boardbench_report::{Report, html};
use boardbench_store::{Scope, Store};
use choice::Choice;

/// How many bytes from each end of a board, an answer or a dialogue are shown on a terminal.
const ENDS_ON_A_SCREEN: usize = 2000;

/// Watch a stored game, or a file of moves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boardbench replay 8\n  boardbench replay protein-beam protein-32:7"
)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    out: Out,

    /// Shows the answer in this file, in place of a stored game: replay --moves FILE BOARD
    #[arg(long, value_name = "FILE")]
    moves: Option<PathBuf>,

    /// The form to show [default: a player on a terminal, else text]
    #[arg(long, value_enum)]
    format: Option<ReplayFormat>,

    /// Prints only the position after N moves
    #[arg(long = "move", value_name = "N", conflicts_with = "format")]
    after: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReplayFormat {
    /// The first and last positions and the moves between, or all that judge and solver said
    Text,
    /// Every position
    Frames,
    /// A page with this game, and the other solvers' games on its board
    Html,
    /// The board, byte for byte
    Board,
    /// The solver's answer, byte for byte
    Answer,
    /// What the game's own program draws
    Picture,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.choice.plugins.games_if_any();
    let temporary = args
        .moves
        .as_ref()
        .map(|_| tempfile::tempdir())
        .transpose()?;
    let store = match &temporary {
        Some(folder) => Store::create(folder.path())?,
        None => Store::open(&args.out.out)?,
    };
    let play = match &args.moves {
        Some(file) => given::play(file, &args.choice.solver, games, &store)?,
        None => args.choice.find(&store, games)?,
    };
    let mut records = vec![play.clone()];
    if matches!(args.format, Some(ReplayFormat::Html)) {
        records = store.records_in(&Scope::Beside(play.id))?;
        records.retain(|record| record.conditions == play.conditions);
    }
    let same_play = records.iter().find(|record| record.id == play.id);
    let play = same_play.cloned().unwrap_or(play);
    let mut report = Report::new(&records, &args.out.out)
        .with_plugins(args.choice.plugins.unusual())
        .with_shorthand(games, false);
    let score = |file: &PathBuf| {
        args.choice
            .plugins
            .command_line(&["score", &args.choice.solver, &file.to_string_lossy()])
    };
    report.judged_by = args.moves.as_ref().map(score);
    match args.format {
        Some(ReplayFormat::Html) => {
            to_stdout(|out| html::write(&report, Some(&play), &store, games, out))
        }
        Some(ReplayFormat::Board) => bytes_to_stdout(&store.board(&play.board)?.bytes),
        Some(ReplayFormat::Answer) => {
            bytes_to_stdout(&games.answer(&play.board.game, store.transcript(play.id)?)?)
        }
        Some(ReplayFormat::Picture) => {
            let picture = exchange::picture(&store.played(&play)?, games)?;
            let lack = || {
                format!(
                    "{} has no draw program; try --format html",
                    play.board.game.name
                )
            };
            bytes_to_stdout(picture.with_context(lack)?.as_bytes())
        }
        _ if play.board.game.kind() == GameKind::Programs => {
            args.show_exchange(&store.played(&play)?, &report, games)
        }
        _ => args.show_positions(&Replay::load(&play, &store, games)?, &report),
    }?;
    Ok(Status::Done)
}

impl Args {
    fn show_positions(&self, replay: &Replay<'_>, report: &Report<'_>) -> Result<()> {
        let as_text = |positions| to_stdout(|out| print::write(replay, report, positions, out));
        match (self.format, self.after) {
            (Some(ReplayFormat::Frames), _) => as_text(Positions::All),
            (_, Some(moves)) => as_text(Positions::After(moves)),
            (None, _) if has_screen() => {
                player::play(replay)?;
                let heading = print::heading(replay.record);
                let aftermath = print::aftermath(replay.record, &replay.transcript, report);
                to_stdout(|out| Ok(write!(out, "{heading}{aftermath}")?))
            }
            _ => as_text(Positions::Ends),
        }
    }

    fn show_exchange(&self, played: &Played, report: &Report<'_>, games: &Registry) -> Result<()> {
        let Played {
            record, transcript, ..
        } = played;
        ensure!(
            self.after.is_none(),
            "--move is for the built-in games, whose positions are known"
        );
        let ends = if self.format.is_some() || !has_screen() {
            usize::MAX
        } else {
            ENDS_ON_A_SCREEN
        };
        let heading = print::heading(record);
        let words = exchange::text(played, ends);
        let aftermath = print::aftermath(record, transcript, report);
        to_stdout(|out| Ok(write!(out, "{heading}\n\n{words}{aftermath}")?))?;
        if exchange::can_draw(played, games) {
            log::info!("For its picture, add: --format html > replay.html");
        }
        Ok(())
    }
}

fn has_screen() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}
