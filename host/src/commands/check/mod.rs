//! `boardbench check`

mod in_process;
mod trials;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use boardbench_sandbox::interrupt;

use super::Status;
use super::options::{ConditionFlags, Out, Plugins};
use crate::boards::{self};
use crate::games::Registry;
use crate::games::grid::{Awkward, Grid};
use crate::model::board::Board;
use crate::model::conditions::Conditions;
use crate::session;
use crate::solvers::{LibraryCache, Solver, Source};
use crate::text::wording;

/// The name of the first practice board among the awkward ones.
const USUAL: &str = "usual";

/// Find out in seconds what would fail: loading, awkward boards, and two runs that differ
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardbench check mine --build
  gdb --args boardbench check mine --in-process --board largest")]
pub struct Args {
    /// A name, NAME@VERSION, the path of a library or exec:COMMAND
    solver: String,

    /// Plays one board in this process, with no limits and no containment, for gdb and perf
    #[arg(long)]
    in_process: bool,

    /// Plays only this board: a name that check prints, a board file or SET:SEED
    #[arg(long)]
    board: Option<String>,

    /// The game of a solver that names none, such as exec:COMMAND
    #[arg(long)]
    game: Option<String>,

    /// First builds the solver's source folder
    #[arg(long)]
    build: bool,

    #[command(flatten)]
    plugins: Plugins,

    #[command(flatten)]
    rules: ConditionFlags,

    #[command(flatten)]
    out: Out,
}

/// A board, and what makes it worth trying.
struct Trial {
    board: Board,
    about: &'static str,
}

pub fn run(args: &Args, games: &Registry) -> Result<Status> {
    // In process, Ctrl-C must end a solver that never returns.
    if !args.in_process {
        interrupt::watch();
    }
    let libraries = LibraryCache::new()?;
    let to_build = args.build.then(|| std::slice::from_ref(&args.solver));
    let catalog = args.plugins.catalog(to_build, games)?;
    let solver = (args.rules).one_solver(&args.solver, &catalog, &libraries, &args.out)?;
    if let Source::Broken(failure) = &solver.source {
        return trials::refuse(failure);
    }
    let trials = args.trials(&solver, games)?;
    let game = games.find(&trials[0].board.id.game.name)?;
    let plays = solver.plays(game.name());
    ensure!(plays, "{} does not play {}", solver.name, game.name());
    let mut conditions: Conditions = args.rules.conditions()?;
    let time_limit = args.rules.time_limit.or(game.practice().time_limit);
    conditions.time_limit = time_limit.unwrap_or(conditions.time_limit);
    if args.in_process {
        return in_process::play(&solver, libraries, &trials[0].board, games, &conditions);
    }
    let hidden = session::surroundings(&args.out.out, &args.plugins.plugins, &catalog);
    let play = |board: &Board| {
        let hidden = hidden.clone();
        session::play_once(&solver, board, &conditions, games, &libraries, hidden)
    };
    trials::play(&solver, &trials, play)
}

impl Args {
    fn trials(&self, solver: &Solver, games: &Registry) -> Result<Vec<Trial>> {
        let game = self.game.as_ref().or(solver.game.as_ref());
        let all = game.map(|game| trials_of(game, games)).transpose()?;
        let no_game = || format!("{} names no game, so add --game", solver.name);
        let Some(wanted) = &self.board else {
            return all.with_context(no_game);
        };
        let mut all = all.unwrap_or_default();
        if let Some(index) = all.iter().position(|it| it.board.id.name == *wanted) {
            return Ok(vec![all.swap_remove(index)]);
        }
        if is_unknown_word(wanted, games) {
            ensure!(!all.is_empty(), no_game());
            let hint = wording::suggest(wanted, all.iter().map(|it| &it.board.id.name));
            bail!("there is no board '{wanted}': {hint}");
        }
        Ok(vec![Trial {
            board: boards::find_one(wanted, games)?,
            about: "from --board",
        }])
    }
}

/// Whether `--board` can only have been meant as the name of a trial.
fn is_unknown_word(board: &str, games: &Registry) -> bool {
    board.starts_with(char::is_alphabetic)
        && board
            .chars()
            .all(|it| it.is_alphabetic() || "-_ ".contains(it))
        && !Path::new(board).exists()
        && games.find(board).is_err()
        && !boards::names(games).iter().any(|name| name == board)
}

fn trials_of(game: &str, games: &Registry) -> Result<Vec<Trial>> {
    let usual = boards::practice(games.find(game)?)?.board(0)?;
    let Grid { rules, layout } = games.grid(&usual)?;
    let usual = Awkward::new(USUAL, "the first practice board", layout);
    let trial = |Awkward {
                     name,
                     about,
                     layout,
                 }| {
        let board = games.board(name.into(), "check", &Grid { rules, layout })?;
        Ok(Trial { board, about })
    };
    [usual]
        .into_iter()
        .chain(rules.awkward_boards())
        .map(trial)
        .collect()
}
