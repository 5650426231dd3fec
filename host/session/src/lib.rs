//! Plays a plan against a store: reuses what is there, and saves the rest as it ends.
//!
//! A [`Workspace`] turns a [`RunRequest`] into a [`Plan`] and the [`Session`] that plays it.

mod answer_files;
mod answer_folder;
mod attempts;
mod baseline;
mod board_order;
mod elsewhere;
mod enter;
mod entries;
pub mod finals;
mod narrow;
mod one_off;
mod plan;
mod player;
mod published;
mod put_back;
mod request;
mod reuse;
mod runner;
pub mod side_by_side;
pub mod slurm;
mod stage;
pub mod tuning;
pub mod until_sure;
mod workspace;
mod written;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use anyhow::{Context, Result};
use boardbench_sandbox::{self as sandbox, interrupt};

pub use answer_files::AnswerFiles;
pub use baseline::Baseline;
pub use enter::Marks;
pub use narrow::require_names;
pub use one_off::OneOff;
pub use plan::{Plan, Shard, Task};
use player::{Ending, Player, Shared};
pub use put_back::{PutBack, put_back};
pub use request::{Reuse, Rules, RunRequest};
use reuse::StoredPlays;
pub use workspace::Workspace;

use boardbench_model::board::{Board, Features};
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::Entrant;
use boardbench_model::record::{Played, Provenance, Record, RecordId, RunId};
use boardbench_model::setup::Setup;
use boardbench_model::transcript::Transcript;
use boardbench_package::Outside;
use boardbench_play::HiddenPaths;
use boardbench_store::{Duplicate, PlayResult, Store};
use tempfile::TempDir;

/// The store and the surroundings in which a plan is played.
pub struct Session {
    pub store: Store,
    /// What solvers must not read, apart from each other.
    hidden: HiddenPaths,
    /// What every solver can read outside its copy, as it was hashed into the plan's conditions.
    pub outside: Outside,
    /// How many games are played at once.
    pub jobs: usize,
    pub reuse: Reuse,
    /// Whether the store is a temporary one.
    is_unsaved: bool,
    /// Holds the solvers' scratch folders. It is dropped last, since a temporary store lies there too.
    temporary: TempDir,
}

/// Makes a folder that is removed when it is dropped, and when the host is cut off.
pub fn temporary_folder() -> Result<TempDir> {
    let parent = std::path::absolute(std::env::temp_dir())?;
    let folder =
        TempDir::with_prefix_in("boardbench-", parent).context("cannot make a temporary folder")?;
    interrupt::remove_if_cut_off(folder.path());
    Ok(folder)
}

impl Session {
    /// Plays until the tasks end, the listener breaks or the user interrupts. The listener hears
    /// of each play once it is saved, with its transcript unless it was reused. Returns the
    /// records by set, board, run and solver.
    pub fn play(
        &self,
        plan: &Plan,
        tasks: impl Iterator<Item = Task> + Send,
        listen: impl FnMut(Task, &Record, Option<&Transcript>) -> Result<ControlFlow<()>>,
    ) -> Result<Vec<Record>> {
        for game in plan.program_games() {
            self.store.note_scoring(game.info())?;
        }
        let listings = plan.sets.iter().flat_map(|(set, _)| set.listings());
        self.store.note_sets(listings)?;
        self.store.note_runs(plan.set_runs())?;
        let duplicate = match self.reuse {
            Reuse::All => Duplicate::Skip,
            Reuse::Solved | Reuse::Nothing => Duplicate::Supersede,
        };
        let stored = StoredPlays::read(&self.store, plan, self.reuse, None)?;
        let records = self.play_with(plan, tasks, stored, Some(duplicate), listen);
        if !self.is_unsaved {
            written::keep(plan, self.store.folder());
        }
        records
    }

    /// Like [`Self::play`], but reuses nothing. With `saves`, the new plays replace the stored
    /// ones; without, the store is left as it is.
    fn play_again(
        &self,
        plan: &Plan,
        tasks: impl Iterator<Item = Task> + Send,
        saves: bool,
        listen: impl FnMut(Task, &Record, Option<&Transcript>) -> Result<ControlFlow<()>>,
    ) -> Result<Vec<Record>> {
        let saving = saves.then_some(Duplicate::Supersede);
        self.play_with(plan, tasks, StoredPlays::default(), saving, listen)
    }

    /// Plays the tasks for which no `stored` play stands in, and saves them unless `saving` is `None`.
    fn play_with(
        &self,
        plan: &Plan,
        tasks: impl Iterator<Item = Task> + Send,
        stored: StoredPlays,
        saving: Option<Duplicate>,
        mut listen: impl FnMut(Task, &Record, Option<&Transcript>) -> Result<ControlFlow<()>>,
    ) -> Result<Vec<Record>> {
        interrupt::watch();
        let entrants = &plan.entrants;
        let run = RunId::now();
        let shared = self.shared(plan, stored);
        let cores = sandbox::cores();
        let setup = Arc::new(Setup::here(sandbox::processor()).with_jobs(self.jobs, cores.len()));

        let mut outsides = self.outsides(plan);
        let mut records = Vec::new();
        let claimed = sandbox::Cores::claim(self.jobs);
        let new_player = |job: usize| Player::new(&shared, claimed.numbers[job]);
        let is_cancelled = || plan.is_cancelled.load(Ordering::Relaxed);
        let tasks = tasks.take_while(|_| !is_cancelled());
        let play = |player: &mut Player<'_>, task, is_stopped: &dyn Fn() -> bool| {
            player.play(task, &|| is_stopped() || is_cancelled())
        };
        let size_of = |(_, board, ending): &(Task, Board, Ending)| match ending {
            Ending::Played(_, transcript) => board.size() + transcript.size(),
            Ending::Stored(_) => board.size(),
        };
        runner::run(self.jobs, tasks, new_player, play, size_of, |batch| {
            if batch
                .iter()
                .any(|(_, _, ending)| matches!(ending, Ending::Played(..)))
            {
                outsides
                    .iter_mut()
                    .try_for_each(Outside::require_unchanged)?;
            }
            let complete = |(task, board, ending): (Task, Board, Ending)| {
                let entrant = &entrants[task.solver];
                let conditions = &plan.conditions(task.set, task.run);
                let mut played = self.complete(ending, board, entrant, conditions, &setup)?;
                if !played.record.reused {
                    played.record.origin.run = Some(run);
                }
                played.features = self.features(plan, &played)?;
                Ok((task, played))
            };
            let mut plays = batch
                .into_iter()
                .map(complete)
                .collect::<Result<Vec<_>>>()?;
            if let Some(duplicate) = saving {
                self.store
                    .save(plays.iter_mut().map(|(_, played)| played), duplicate)?;
                self.store
                    .note_boards(plays.iter().map(|(_, played)| &*played.board.id))?;
            }

            let mut reply = ControlFlow::Continue(());
            for (task, played) in plays {
                let transcript = (!played.record.reused).then_some(&played.transcript);
                if listen(task, &played.record, transcript)?.is_break() {
                    reply = ControlFlow::Break(());
                }
                records.push((task, played.record));
            }
            Ok(reply)
        })?;
        records.sort_unstable_by_key(|(task, _)| *task);
        Ok(records.into_iter().map(|(_, record)| record).collect())
    }

    fn shared<'a>(&'a self, plan: &'a Plan, stored: StoredPlays) -> Shared<'a> {
        Shared {
            plan,
            stored,
            has_dropped_out: plan.solvers.iter().map(|_| false.into()).collect(),
            turns: attempts::Turns::default(),
            temporary: self.temporary.path(),
            hidden: stage::with_solvers_hidden(&self.hidden, &plan.solvers),
        }
    }

    /// All that a plan's solvers can read outside their copies, which must not change in mid-run.
    fn outsides(&self, plan: &Plan) -> Vec<Outside> {
        let of_solvers = plan.solvers.iter().map(|solver| &solver.outside);
        of_solvers.chain([&self.outside]).cloned().collect()
    }

    /// The features of a play's board. They are found for a reused play too, since its game may have
    /// named others since.
    fn features(&self, plan: &Plan, played: &Played) -> Result<Features> {
        let game = plan.games.find(&played.board.id.game.name)?;
        let board = &played.board.bytes;
        let features = game.features(board, played.transcript.replies.bytes())?;
        let has_names = game
            .programs()
            .is_some_and(|game| !game.settings.features.is_empty());
        if features.is_empty() && has_names && played.record.reused {
            let stored = self.store.transcript(played.record.id)?;
            return game.features(board, stored.replies.bytes());
        }
        Ok(features)
    }

    /// A stored play's transcript is left in the store, since few listeners want it.
    fn complete(
        &self,
        ending: Ending,
        board: Board,
        entrant: &Arc<Entrant>,
        conditions: &Arc<Conditions>,
        here: &Arc<Setup>,
    ) -> Result<Played> {
        let (stored, result, transcript) = match ending {
            Ending::Played(outcome, transcript) => {
                let result = PlayResult {
                    setup: here.clone(),
                    ended: SystemTime::now(),
                    origin: Provenance {
                        solver_seed: board
                            .id
                            .game
                            .version
                            .map(|_| conditions.solver_seed(&board.id)),
                        ..Provenance::default()
                    },
                    outcome,
                };
                (None, result, transcript)
            }
            Ending::Stored(id) => (Some(id), self.store.result(id)?, Transcript::default()),
        };
        let record = Record {
            id: stored.unwrap_or(RecordId::default()),
            entrant: entrant.clone(),
            board: board.id.clone(),
            conditions: conditions.clone(),
            setup: result.setup,
            outcome: result.outcome,
            ended: result.ended,
            origin: result.origin,
            reused: stored.is_some(),
        };
        Ok(Played {
            record,
            board,
            features: Features::new(),
            transcript,
        })
    }
}
