//! The files through which a job array gets its work and gives back its results.
//!
//! They hold the host's executable, the libraries, earlier programs and the boards themselves, so
//! nothing that the user does while the job waits can change what it plays. Other programs, of
//! solvers and of games, stay where they are, and a node plays only if they have not changed.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use boardbench_sandbox as sandbox;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::folder;
use crate::{Plan, Shard, Task};
use boardbench_games::boards::BoardSet;
use boardbench_games::programs::ProgramGame;
use boardbench_games::{Game, Registry};
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_play::HiddenPaths;
use boardbench_solvers::{LibraryCache, Solver};

/// Its one argument is the array's folder, so it holds no text of the user's.
const SCRIPT: &str = "#!/bin/sh\nexec \"$1/boardbench\" __shard \"$1\" \"$SLURM_ARRAY_TASK_ID\"\n";

/// The folder of one job array. Shards are counted from 1.
pub struct ArrayFolder {
    pub folder: PathBuf,
}

/// What all the shards read.
#[derive(Serialize, Deserialize)]
struct SharedPart {
    games: Vec<GameFile>,
    solvers: Vec<Solver>,
    sets: Vec<(String, Arc<Conditions>)>,
    hidden: HiddenPaths,
}

/// Where a node finds a game of programs.
#[derive(Serialize, Deserialize)]
struct GameFile {
    path: PathBuf,
    is_whole: bool,
    version: Option<Fingerprint>,
}

impl GameFile {
    fn of(game: &ProgramGame) -> Result<Self> {
        Ok(Self {
            path: path::absolute(&game.file)?,
            is_whole: game.is_whole,
            version: game.info().version,
        })
    }

    fn read(&self) -> Result<ProgramGame> {
        let (game, file) = (
            ProgramGame::read(&self.path, self.is_whole)?,
            self.path.display(),
        );
        ensure!(
            game.info().version == self.version,
            "the game of {file} has changed since the job was submitted"
        );
        Ok(game)
    }
}

/// A board, and the solvers that are to play it.
#[derive(Serialize, Deserialize)]
struct Deal {
    set: usize,
    name: String,
    game: String,
    bytes: Arc<[u8]>,
    solvers: Vec<usize>,
}

impl ArrayFolder {
    pub fn script(&self) -> PathBuf {
        self.folder.join("shard.sh")
    }

    /// The shard's results folder, which nobody else opens while the shard is in the queue.
    pub fn results(&self, shard: usize) -> PathBuf {
        self.folder.join(format!("results-{shard}"))
    }

    /// The file that holds how many plays the shard has saved.
    pub fn progress(&self, shard: usize) -> PathBuf {
        self.folder.join(format!("progress-{shard}"))
    }

    fn deals(&self, shard: usize) -> PathBuf {
        self.folder.join(format!("boards-{shard}"))
    }

    /// Deals the tasks' boards to at most `shards` shards, and returns how many got any.
    pub fn write(
        &self,
        plan: &Plan,
        hidden: HiddenPaths,
        tasks: &[Task],
        shards: usize,
    ) -> Result<usize> {
        let executable = self.folder.join("boardbench");
        sandbox::own_executable()
            .and_then(|own| fs::copy(own, &executable))
            .and_then(|_| File::open(&executable)?.sync_all())
            .and_then(|()| fs::write(self.script(), SCRIPT))
            .with_context(|| format!("cannot write to {}", self.folder.display()))?;
        (plan.solvers.iter()).try_for_each(|solver| solver.pack(&self.folder))?;
        let sets = plan.sets.iter();
        let shared = SharedPart {
            games: plan
                .program_games()
                .map(GameFile::of)
                .collect::<Result<_>>()?,
            solvers: plan.solvers.clone(),
            sets: sets
                .map(|(set, it)| (set.name.clone(), it.clone()))
                .collect(),
            hidden,
        };
        folder::write(&self.folder.join("terms"), &shared)?;

        let boards: Vec<&[Task]> = tasks.chunk_by(Task::shares_board).collect();
        let shards = shards.min(boards.len());
        let mut shares = vec![Vec::new(); shards];
        for (place, tasks) in boards.into_iter().enumerate() {
            shares[Shard::holder(place, shards) - 1].push(tasks);
        }
        for (shard, share) in (1..).zip(shares) {
            let deals = share.into_iter().map(|tasks| deal(plan, tasks));
            folder::write(&self.deals(shard), &deals.collect::<Result<Vec<_>>>()?)?;
        }
        Ok(shards)
    }

    /// One shard's plan, what its solvers must not read, and the tasks that are to be played.
    pub fn read(
        &self,
        shard: usize,
        libraries: &LibraryCache,
    ) -> Result<(Plan, HiddenPaths, Vec<Task>)> {
        let shared: SharedPart = required(&self.folder.join("terms"))?;
        let unpack = |solver: Solver| {
            let mut solver = solver.unpack(&self.folder, libraries)?;
            // The sets differ only in their time limits.
            solver.prepare_for(&shared.sets[0].1);
            Ok(solver)
        };
        let solvers = shared
            .solvers
            .into_iter()
            .map(unpack)
            .collect::<Result<_>>()?;
        let sets = shared.sets.into_iter();
        let mut games = Registry::built_in();
        for game in &shared.games {
            games.add(game.read()?)?;
        }
        let mut plan = Plan {
            games,
            solvers,
            entrants: Vec::new(),
            sets: sets.map(|(name, it)| (BoardSet::new(name), it)).collect(),
            shard: Shard::WHOLE,
        };
        let mut tasks = Vec::new();
        for deal in required::<Vec<Deal>>(&self.deals(shard))? {
            let (set, boards) = (deal.set, &mut plan.sets[deal.set].0);
            let (game, board) = (plan.games.find(&deal.game)?, boards.len());
            boards.add(game.board(deal.name, &boards.name, deal.bytes.to_vec())?);
            let solvers = deal.solvers.into_iter();
            tasks.extend(solvers.map(|solver| Task { set, board, solver }));
        }
        Ok((plan, shared.hidden, tasks))
    }
}

/// `tasks` share a board.
fn deal(plan: &Plan, tasks: &[Task]) -> Result<Deal> {
    let Task { set, board, .. } = tasks[0];
    let Board { id, bytes } = plan.sets[set].0.board(board)?;
    Ok(Deal {
        set,
        name: id.name.clone(),
        game: id.game.name.clone(),
        bytes,
        solvers: tasks.iter().map(|task| task.solver).collect(),
    })
}

fn required<T: DeserializeOwned>(path: &Path) -> Result<T> {
    folder::read(path)?.with_context(|| format!("{} is missing", path.display()))
}
