//! `boardbench check`

mod bad_answers;
mod debug_log;
mod game;
mod in_process;
mod lines;
mod subject;
mod trials;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use boardbench_sandbox::interrupt;

use super::Status;
use super::options::{ConditionFlags, Out, Plugins};
use boardbench_games::boards::{self};
use boardbench_games::grid::{Awkward, Grid};
use boardbench_games::{Game, Registry};
use boardbench_model::board::Board;
use boardbench_model::text::wording;
use boardbench_package::folder::MANIFEST;
use boardbench_session::OneOff;
use boardbench_solvers::{Origin, Preparer, Solver, Source};
use in_process::DebugRole;

/// The name of the first practice board among the awkward ones.
const USUAL: &str = "usual";
/// How many boards are tried of a game that knows no awkward ones.
const PRACTICE_TRIALS: usize = 3;
/// How many of its solvers are asked for a sound answer, when a game is checked.
const SOLVERS_ASKED: usize = 4;

/// Find out in seconds what would fail in a solver, or in a game of your own
#[derive(clap::Args)]
#[command(after_help = "Examples:
  boardbench check mine
  boardbench check plugins/maze/game.toml
  boardbench check --debug --board 7
  gdb --args boardbench check mine --in-process --board largest")]
pub struct Args {
    /// A solver (a name, NAME@VERSION, a library, a source file or exec:COMMAND), or a game (a name or
    /// the path of a game.toml) [default: ./game.toml, or with --debug ./solver.toml]
    #[arg(value_name = "SOLVER|GAME")]
    subject: Option<String>,

    /// Plays one board in this process, with no limits and no containment, for gdb and perf
    #[arg(long)]
    in_process: bool,

    /// Builds a copy of a program with debug information and sanitizers, and plays one board as
    /// --in-process does, with its log on the screen
    #[arg(long)]
    debug: bool,

    /// Judges the program that the parent process has become, under a debugger
    #[arg(long, hide = true)]
    referee: bool,

    /// Plays only this board: a name that check prints, a board file or SET:SEED
    #[arg(long)]
    board: Option<String>,

    /// The game of a solver that names none, such as exec:COMMAND
    #[arg(long)]
    game: Option<String>,

    /// Lets the build of a folder in plugins/ run, from now on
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

pub fn run(args: &Args) -> Result<Status> {
    let games = args.plugins.games(args.game.as_deref())?;
    let own_solver = format!("./{MANIFEST}");
    let own_solver = (args.debug && Path::new(&own_solver).exists()).then_some(&own_solver);
    let subject = args.subject.as_ref().or(own_solver).map(String::as_str);
    match subject::find(subject, games, &args.plugins)? {
        (Some(solver), games) => check_solver(args, solver, &games),
        (None, games) => check_game(args, &games),
    }
}

fn check_game(args: &Args, games: &Registry) -> Result<Status> {
    let game = games.chosen().expect("it is the subject");
    ensure!(
        !args.is_unsupervised() && args.board.is_none(),
        "{} is a game, and --debug, --in-process and --board are for checking a solver",
        game.name()
    );
    interrupt::watch();
    let workspace = args.plugins.workspace(&args.out, games, args.build)?;
    let one_off = OneOff::new(&workspace, args.rules.rules(&args.plugins))?;
    let manifest = game
        .programs()
        .map(|game| game.file.with_file_name(MANIFEST));
    let mut candidates = manifest
        .map(|path| workspace.catalog.present(&path.to_string_lossy()))
        .unwrap_or_default();
    let beside = candidates.first().map(|candidate| candidate.origin.clone());
    let others = workspace.catalog.candidates.iter();
    candidates.extend(
        others
            .filter(|other| Some(&other.origin) != beside.as_ref())
            .cloned(),
    );
    let mut solvers: Vec<Solver> = Vec::new();
    for candidate in &candidates {
        // A plugin tells its game only once it is built.
        let may_play = match &candidate.game {
            Some(name) => name == game.name(),
            None => matches!(candidate.origin, Origin::SourceFolder(_)),
        };
        if may_play && solvers.len() < SOLVERS_ASKED {
            let solver = one_off.solver(&candidate.origin.selector())?;
            solvers.extend((solver.game.as_deref() == Some(game.name())).then_some(solver));
        }
    }
    let conditions = one_off.conditions(game.limits());
    game::check(game, &solvers, |solver, board| {
        one_off.play(solver, board, &conditions)
    })
}

fn check_solver(args: &Args, argument: &str, games: &Registry) -> Result<Status> {
    // In process, Ctrl-C must end a solver that never returns.
    if !args.is_unsupervised() {
        interrupt::watch();
    }
    let workspace = args.plugins.workspace(&args.out, games, args.build)?;
    let mut rules = args.rules.rules(&args.plugins);
    rules.is_contained &= !args.is_unsupervised();
    let one_off = OneOff::new(&workspace, rules)?;
    let mut solver = one_off.solver(argument)?;
    if let Source::Broken(failure) = &solver.source {
        return trials::refuse(failure);
    }
    if args.debug {
        let mut preparer = Preparer::new(&workspace.catalog);
        preparer.opened = args.rules.rules(&args.plugins).opened()?;
        preparer.passed = args.plugins.pass_env.clone();
        solver = preparer.for_debugging(&solver)?;
    }
    let trials = args.trials(&solver, games)?;
    let game = games.find(&trials[0].board.id.game.name)?;
    let plays = solver.plays(game.name());
    ensure!(plays, "{} does not play {}", solver.name, game.name());
    let conditions = one_off.conditions(game.limits());
    if args.is_unsupervised() {
        let board = &trials[0].board;
        return in_process::play(&solver, board, games, &conditions, args.role());
    }
    trials::play(&solver, &trials, |board| {
        one_off.play(&solver, board, &conditions)
    })
}

impl Args {
    /// Whether one board is played with no limits and no containment.
    fn is_unsupervised(&self) -> bool {
        self.in_process || self.debug
    }

    fn role(&self) -> DebugRole {
        if self.referee {
            DebugRole::Referee
        } else if self.board.as_deref() == Some("-") {
            // A referee could not read that board again.
            DebugRole::Host
        } else {
            DebugRole::HostOrProgram
        }
    }

    fn trials(&self, solver: &Solver, games: &Registry) -> Result<Vec<Trial>> {
        let game = self.game.as_ref().or(solver.game.as_ref());
        let game = game
            .map(|name| games.find(name))
            .transpose()?
            .or(games.chosen());
        let is_named = |game: &Arc<Game>| {
            games
                .chosen()
                .is_some_and(|chosen| chosen.name() == game.name())
        };
        let unnamed = game.filter(|game| game.programs().is_some() && !is_named(game));
        if let (Some(game), None) = (unnamed, &self.board) {
            bail!("{}", Registry::advice_to_name(game.name()));
        }
        let all = game
            .filter(|_| unnamed.is_none())
            .map(|game| trials_of(game, games))
            .transpose()?;
        let no_game = || format!("{} names no game, so add --game", solver.name);
        let Some(wanted) = &self.board else {
            return all.with_context(no_game);
        };
        let mut all = all.unwrap_or_default();
        if let Some(index) = all.iter().position(|trial| trial.board.id.name == *wanted) {
            return Ok(vec![all.swap_remove(index)]);
        }
        if is_unknown_word(wanted, games) {
            ensure!(!all.is_empty(), no_game());
            let hint = wording::suggest(wanted, all.iter().map(|trial| &trial.board.id.name));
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
            .all(|letter| letter.is_alphabetic() || "-_ ".contains(letter))
        && !Path::new(board).exists()
        && games.find(board).is_err()
        && !boards::names(games).iter().any(|name| name == board)
}

fn trials_of(game: &Arc<Game>, games: &Registry) -> Result<Vec<Trial>> {
    let practice = boards::practice(game)?;
    if game.programs().is_some() {
        let trial = |index| {
            Ok(Trial {
                board: practice.board(index)?,
                about: "a practice board",
            })
        };
        return (0..practice.len().min(PRACTICE_TRIALS))
            .map(trial)
            .collect();
    }
    let usual = practice.board(0)?;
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
