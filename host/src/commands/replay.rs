//! `boardbench replay`

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;

use super::options::{Out, Plugins, parse_memory_limit};
use super::output::to_stdout;
use super::{Status, versions};
use crate::params::{self, Params};
use crate::record::{Conditions, Record, Version};
use crate::report::replay::print::{self, Positions};
use crate::report::replay::{Replay, player};
use crate::report::{Report, html};
use crate::store::Store;
use crate::{boards, wording};

/// Watch a stored game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench replay protein-beam protein-32:7")]
pub struct Args {
    /// NAME for its latest stored version, or NAME@VERSION; then any [KEY=VALUE,…]
    solver: String,

    /// A board's name, such as crystal:7, or a board file
    board: String,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    plugins: Plugins,

    /// The form to show [default: a player on a terminal, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Prints only the position after N moves
    #[arg(long = "move", value_name = "N", conflicts_with = "format")]
    after: Option<usize>,

    /// Picks the game played with this seed [default: the latest game]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Picks the game played under this time limit
    #[arg(long, value_name = "TIME", value_parser = boards::parse_time_limit)]
    time_limit: Option<Duration>,

    /// Picks the game played under this memory limit
    #[arg(long, value_name = "SIZE", value_parser = parse_memory_limit)]
    memory_limit: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The first and last positions, and the moves between
    Text,
    /// Every position
    Frames,
    /// A page with this game, and the other solvers' games on its board
    Html,
}

pub fn run(args: &Args) -> Result<Status> {
    let store = Store::open(&args.out.out)?;
    let mut records = store.records()?;
    let game = args.find(&store, &records)?.clone();
    records.retain(|it| it.board.hash == game.board.hash && it.conditions == game.conditions);
    let report = Report::new(&records, store.folder());
    let replay = Replay::load(&game, &store)?;
    let as_text = |positions| to_stdout(|out| print::write(&replay, &report, positions, out));
    match (args.format, args.after) {
        (Some(Format::Html), _) => to_stdout(|out| html::write_replay(&report, &game, &store, out)),
        (Some(Format::Frames), _) => as_text(Positions::All),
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

impl Args {
    /// The latest game that fits, preferring one with no parameters but those named.
    fn find<'a>(&self, store: &Store, records: &'a [Record]) -> Result<&'a Record> {
        let (version, params) = find_solver(store, &self.solver, &self.plugins)?;
        let on_board = games_on(&self.board, records)?;
        let fitting = on_board.iter().filter(|game| {
            let entrant = &game.entrant;
            (&entrant.version.name, entrant.version.hash) == (&version.name, version.hash)
                && params
                    .iter()
                    .all(|(key, value)| entrant.params.get(key) == Some(value))
                && self.allows(&game.conditions)
        });
        if let Some(game) = fitting.max_by_key(|game| (game.entrant.params == params, game.id)) {
            return Ok(game);
        }
        let (solver, board) = (&self.solver, &self.board);
        let mut played: Vec<&str> = on_board.iter().map(|game| &*game.entrant.label).collect();
        played.sort_unstable();
        played.dedup();
        let others = match played.join(", ") {
            names if names.is_empty() => names,
            names => format!(" (it has games by {})", wording::excerpt(&names, 200)),
        };
        let run = wording::command_line(["boardbench", "run", solver, "--boards", board]);
        bail!(
            "{} holds no such game of {solver} on {board}{others}; to play it: {run}",
            store.folder().display()
        )
    }

    fn allows(&self, conditions: &Conditions) -> bool {
        self.seed.is_none_or(|seed| seed == conditions.seed)
            && self
                .time_limit
                .is_none_or(|limit| limit == conditions.time_limit)
            && self
                .memory_limit
                .is_none_or(|limit| limit == conditions.memory_limit)
    }
}

/// A solver by its stored name, or by the path or command that it was run as.
fn find_solver(store: &Store, argument: &str, plugins: &Plugins) -> Result<(Version, Params)> {
    let stored = store.versions(None)?;
    let find = |solver: &str| {
        let named = stored.iter().find(|it| it.version.name == solver);
        match named.or(stored.iter().find(|it| it.version.selector == solver)) {
            Some(stored) => Ok(stored.version.clone()),
            None => versions::find(store, solver, plugins).map(|stored| stored.version),
        }
    };
    match (
        find(argument),
        argument
            .strip_suffix(']')
            .and_then(|rest| rest.rsplit_once('[')),
    ) {
        (Err(_), Some((solver, list))) => {
            let params = params::parse(list).with_context(|| format!("in {argument}"))?;
            Ok((find(solver)?, params))
        }
        (version, _) => Ok((version?, Params::new())),
    }
}

/// By the name that the store knows, so that the board's file may be gone; else by its content.
fn games_on<'a>(board: &str, records: &'a [Record]) -> Result<Vec<&'a Record>> {
    let hash = match records.iter().rfind(|game| game.board.name == board) {
        Some(game) => game.board.hash,
        None => boards::find_one(board)?.id.hash,
    };
    let fits = |game: &&Record| game.board.hash == hash || game.board.name == board;
    Ok(records.iter().filter(fits).collect())
}
