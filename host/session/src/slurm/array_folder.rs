//! The files through which a job array gets its work and gives back its results.
//!
//! They hold the host's executable, the copies of the solvers and games, and the boards themselves, so
//! nothing that the user does while the job waits can change what it plays. What solvers read outside
//! their copies stays where it is, and a node plays only if that has not changed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use boardbench_model::real_path::RealPath;
use boardbench_sandbox as sandbox;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::folder;
use crate::stage::with_solvers_hidden;
use crate::{Plan, Session, Shard, Task};
use boardbench_games::Registry;
use boardbench_games::boards::BoardSet;
use boardbench_games::programs::PackedGame;
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_package::Outside;
use boardbench_play::HiddenPaths;
use boardbench_solvers::Solver;

/// Its one argument is the array's folder, so it holds no text of the user's.
const SCRIPT: &str = "#!/bin/sh\nexec \"$1/boardbench\" __shard \"$1\" \"$SLURM_ARRAY_TASK_ID\"\n";

/// The folder of one job array. Shards are counted from 1.
pub struct ArrayFolder {
    pub folder: PathBuf,
}

/// What all the shards read.
#[derive(Serialize, Deserialize)]
struct SharedPart {
    games: Vec<PackedGame>,
    solvers: Vec<Solver>,
    sets: Vec<(String, Arc<Conditions>)>,
    runs: usize,
    hidden: HiddenPaths,
    outside: Outside,
}

/// What one shard is to play.
pub struct ShardWork {
    pub plan: Plan,
    /// What its solvers must not read.
    pub hidden: HiddenPaths,
    /// What they can read outside their copies, as it was when the job was submitted.
    pub outside: Outside,
    pub tasks: Vec<Task>,
}

/// A board, and the solvers that are to play it.
#[derive(Serialize, Deserialize)]
struct Deal {
    set: usize,
    name: String,
    game: String,
    bytes: Arc<[u8]>,
    reference: Option<Arc<[u8]>>,
    /// The indices of a run and a solver.
    plays: Vec<(usize, usize)>,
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
        session: &Session,
        tasks: &[Task],
        shards: usize,
    ) -> Result<usize> {
        let executable = self.folder.join("boardbench");
        sandbox::own_executable()
            .and_then(|own| fs::copy(own, &executable))
            .and_then(|_| File::open(&executable)?.sync_all())
            .and_then(|()| fs::write(self.script(), SCRIPT))
            .with_context(|| format!("cannot write to {}", self.folder.display()))?;
        folder::write(&self.folder.join("terms"), &self.pack(plan, session)?)?;

        let mut boards: Vec<&[Task]> = tasks.chunk_by(Task::shares_board).collect();
        // A few boards with many runs can still fill the shards.
        if boards.len() < shards {
            let shares_run =
                |one: &Task, other: &Task| one.shares_board(other) && one.run == other.run;
            boards = tasks.chunk_by(shares_run).collect();
        }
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

    /// Duplicates the copies of a plan's solvers and games in this folder.
    fn pack(&self, plan: &Plan, session: &Session) -> Result<SharedPart> {
        let copies = self.folder.real_path()?.join("copies");
        let mut hidden = with_solvers_hidden(&session.hidden, &plan.solvers);
        let mut solvers = Vec::new();
        for (index, solver) in plan.solvers.iter().enumerate() {
            // A solver that plays with several sets of parameters has one copy.
            let first = plan
                .solvers
                .iter()
                .position(|other| other.copy_root() == solver.copy_root());
            let root = copies.join(format!("solver-{}", first.unwrap_or(index)));
            solvers.push(solver.duplicated_in(&root)?);
            if let Some(original) = solver.copy_root() {
                hidden.hide_in_duplicate(original, &root);
            }
        }
        let mut games = Vec::new();
        for (index, game) in plan.program_games().enumerate() {
            games.push(game.pack(&copies.join(format!("game-{index}")))?);
        }
        let sets = plan
            .sets
            .iter()
            .map(|(set, conditions)| (set.name.clone(), conditions.clone()));
        Ok(SharedPart {
            games,
            solvers,
            sets: sets.collect(),
            runs: plan.runs,
            hidden,
            outside: session.outside.clone(),
        })
    }

    /// Reads what one shard is to play.
    pub fn read(&self, shard: usize) -> Result<ShardWork> {
        let shared: SharedPart = required(&self.folder.join("terms"))?;
        let mut games = Registry::built_in();
        for game in shared.games {
            games.add(game.unpack()?)?;
        }
        let sets = shared.sets.into_iter();
        let mut plan = Plan {
            games,
            solvers: shared.solvers,
            entrants: Vec::new(),
            sets: sets
                .map(|(name, conditions)| (BoardSet::new(name), conditions))
                .collect(),
            runs: shared.runs,
            shard: Shard::WHOLE,
            keeps_long_logs: false,
            is_cancelled: Default::default(),
        };
        let mut tasks = Vec::new();
        for deal in required::<Vec<Deal>>(&self.deals(shard))? {
            let set = deal.set;
            let (boards, _) = &mut plan.sets[set];
            let game = plan.games.find(&deal.game)?;
            let board = boards.len();
            boards.add(game.board_with_reference(
                deal.name,
                &boards.name,
                deal.bytes,
                deal.reference,
            )?);
            let plays = deal.plays.into_iter();
            tasks.extend(plays.map(|(run, solver)| Task {
                set,
                board,
                run,
                solver,
            }));
        }
        Ok(ShardWork {
            plan,
            hidden: shared.hidden,
            outside: shared.outside,
            tasks,
        })
    }
}

/// `tasks` share a board.
fn deal(plan: &Plan, tasks: &[Task]) -> Result<Deal> {
    let Task { set, board, .. } = tasks[0];
    let Board {
        id,
        bytes,
        reference,
    } = plan.sets[set].0.board(board)?;
    Ok(Deal {
        set,
        name: id.name.clone(),
        game: id.game.name.clone(),
        bytes,
        reference,
        plays: tasks.iter().map(|task| (task.run, task.solver)).collect(),
    })
}

fn required<T: DeserializeOwned>(path: &Path) -> Result<T> {
    folder::read(path)?.with_context(|| format!("{} is missing", path.display()))
}
