//! Which stored play the arguments of `replay` mean.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use crate::commands::options::Plugins;
use crate::commands::{version_pair, versions};
use boardbench_games::Registry;
use boardbench_games::boards;
use boardbench_model::conditions::Conditions;
use boardbench_model::conditions::{parse_memory_limit, parse_time_limit};
use boardbench_model::entrant::Version;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::params::{self, Params};
use boardbench_model::real_path::RealPath;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_report as report;
use boardbench_solvers as solvers;
use boardbench_store::Scope;
use boardbench_store::Store;

#[derive(clap::Args)]
pub struct Choice {
    /// NAME for its latest stored version, or NAME@VERSION; then any [KEY=VALUE,…]. Alone,
    /// it is the board, played by this folder's solver or by --moves
    pub solver: String,

    /// A seed, a board's name such as crystal:7, or a board file
    #[arg(conflicts_with = "moves")]
    board: Option<String>,

    #[command(flatten)]
    pub plugins: Plugins,

    /// Picks the game played with this seed [default: the latest game]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Picks the game played under this time limit
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,

    /// Picks the game played under this memory limit
    #[arg(long, value_name = "SIZE", value_parser = parse_memory_limit)]
    memory_limit: Option<u64>,

    /// Picks the game played with --no-sandbox
    #[arg(long, conflicts_with_all = ["sandbox", "allow_read"])]
    no_sandbox: bool,

    /// Picks the game played without --no-sandbox, and with no --allow-read but those given here
    #[arg(long)]
    sandbox: bool,

    /// Picks the game whose solver could read just these paths; may be repeated
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
}

impl Choice {
    /// The latest play that fits. One on the board as it is now comes first, and then one with no
    /// parameters but those named.
    pub fn find(&self, store: &Store, games: &Registry) -> Result<Record> {
        let (named, board) = match &self.board {
            Some(board) => (self.solver.clone(), board),
            None => (
                version_pair::implied_solver(&self.plugins, games)?,
                &self.solver,
            ),
        };
        let solver = find_solver(store, &named, &self.plugins, games)?;
        let typed_board = board;
        let board = &*boards::in_full(board, games);
        let present = || boards::find_one(board, games).map(|found| found.id.hash);
        // Nobody is waiting to type a stored board in again.
        let present = (board != "-").then(present);
        if let Some(Ok(hash)) = present {
            let likely = store.records_in(&Scope::OfSolver(&solver.0, &solver.1, hash))?;
            if let Some(play) = self.best_of(likely.iter(), &solver, Some(hash)) {
                return Ok(play.clone());
            }
        }
        // The board's file may be gone or changed, so it is looked for by its name too.
        let records = store.records()?;
        let is_named = |play: &&Record| without_dot(&play.board.name) == without_dot(board);
        let stored = records.iter().rfind(is_named).map(|play| play.board.hash);
        let present = match (stored, present) {
            (None, None) => Some(boards::find_one(board, games)?.id.hash),
            (None, Some(present)) => Some(present?),
            (Some(_), present) => present.and_then(Result::ok),
        };
        let is_on_board =
            |play: &&Record| is_named(play) || [stored, present].contains(&Some(play.board.hash));
        let on_board = records.iter().filter(is_on_board).collect::<Vec<_>>();
        let play = self.best_of(on_board.iter().copied(), &solver, present);
        let play =
            play.ok_or_else(|| self.no_such_play(&named, typed_board, store.folder(), &on_board))?;
        // A file that is there but is no longer a board has changed too.
        if Some(play.board.hash) != present && (present.is_some() || Path::new(board).is_file()) {
            log::warn!("{board} has changed; this game was played on its older content");
        }
        Ok(play.clone())
    }

    fn best_of<'a>(
        &self,
        plays: impl Iterator<Item = &'a Record>,
        (version, params): &(Version, Params),
        present: Option<Fingerprint>,
    ) -> Option<&'a Record> {
        let sandbox = self.wanted_sandbox();
        let fitting = plays.filter(|play| {
            let Record {
                entrant,
                conditions,
                ..
            } = play;
            (&entrant.version.name, entrant.version.hash) == (&version.name, version.hash)
                && params
                    .iter()
                    .all(|(key, value)| entrant.params.get(key) == Some(value))
                && self.allows_seed_and_limits(conditions)
                && sandbox
                    .as_ref()
                    .is_none_or(|wanted| *wanted == conditions.sandbox)
        });
        let is_present = |play: &Record| Some(play.board.hash) == present;
        fitting.max_by_key(|play| (is_present(play), play.entrant.params == *params, play.id))
    }

    fn allows_seed_and_limits(&self, played: &Conditions) -> bool {
        self.seed.is_none_or(|seed| seed == played.seed)
            && self
                .time_limit
                .is_none_or(|limit| limit == played.time_limit)
            && self
                .memory_limit
                .is_none_or(|limit| limit == played.memory_limit)
    }

    /// The containment that the play must have had, as [`Conditions`] hold it, or `None` if any
    /// will do. Its paths may be gone by now.
    fn wanted_sandbox(&self) -> Option<Option<Vec<PathBuf>>> {
        let resolve = |path: &PathBuf| path.real_path().unwrap_or_else(|_| path.clone());
        let mut readable: Vec<PathBuf> = self.allow_read.iter().map(resolve).collect();
        readable.sort();
        readable.dedup();
        let is_contained = self.sandbox || !readable.is_empty();
        (is_contained || self.no_sandbox).then(|| is_contained.then_some(readable))
    }

    fn no_such_play(
        &self,
        solver: &str,
        board: &str,
        out: &Path,
        on_board: &[&Record],
    ) -> anyhow::Error {
        let mut played: Vec<&str> = on_board.iter().map(|play| &*play.entrant.label).collect();
        played.sort_unstable();
        played.dedup();
        let others = match played.join(", ") {
            names if names.is_empty() => names,
            names => format!(" (it has games by {})", wording::excerpt(&names, 200)),
        };
        let start = ["boardbench", "run", solver, "--boards", board].map(str::to_owned);
        let sandbox = (!self.no_sandbox).then_some(&self.allow_read[..]);
        let flags = report::spell_flags(self.seed, self.time_limit, self.memory_limit, sandbox);
        let run = wording::command_line(
            start
                .into_iter()
                .chain(flags)
                .chain(report::folder_flags(self.plugins.unusual(), out)),
        );
        let out = out.display();
        anyhow!("{out} holds no such game of {solver} on {board}{others}; to play it: {run}")
    }
}

/// A solver by its stored name, or by the path or command that it was run as.
fn find_solver(
    store: &Store,
    argument: &str,
    plugins: &Plugins,
    games: &Registry,
) -> Result<(Version, Params)> {
    let find =
        |solver: &str| versions::find(store, solver, plugins, games).map(|stored| stored.version);
    match (find(argument), solvers::bracketed(argument)) {
        (Err(_), Some((solver, list))) => {
            let params = params::parse(list).with_context(|| format!("in {argument}"))?;
            Ok((find(solver)?, params))
        }
        (version, _) => Ok((version?, Params::new())),
    }
}

fn without_dot(name: &str) -> &Path {
    let path = Path::new(name);
    path.strip_prefix(".").unwrap_or(path)
}
