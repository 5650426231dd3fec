//! Plays a plan against a store: reuses what is there, and saves the rest as it ends.

mod attempts;
mod board_order;
mod elsewhere;
mod enter;
pub mod finals;
mod hiding;
mod narrow;
mod one_off;
mod plan;
mod player;
mod runner;
pub mod side_by_side;
pub mod slurm;
pub mod until_sure;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use boardbench_sandbox::{self as sandbox, interrupt};

pub use enter::Marks;
pub use hiding::surroundings;
pub use narrow::require_names;
pub use one_off::{play_once, relay_once};
pub use plan::{Plan, Shard, Task};
use player::{Ending, Player, Reusable, Shared};

use boardbench_games::Game;
use boardbench_model::board::{Board, Features};
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::Entrant;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::{Origin, Played, Record, RecordId, RunId};
use boardbench_model::setup::Setup;
use boardbench_model::transcript::Transcript;
use boardbench_play::HiddenPaths;
use boardbench_solvers::{LibraryCache, Solver};
use boardbench_store::{Duplicate, PlayResult, Store};

pub struct Session {
    pub store: Store,
    pub libraries: LibraryCache,
    /// What solvers must not read, apart from what a plan brings.
    pub hidden: HiddenPaths,
    pub jobs: usize,
    /// Whether stored plays are repeated.
    pub fresh: bool,
    /// Whether stored failures are.
    pub retries_failures: bool,
}

impl Session {
    /// Plays until the tasks end, the listener breaks or the user interrupts. The listener hears
    /// of each play once it is saved, with its transcript unless it was reused. Returns the
    /// records by set, board and solver.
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
        let duplicate = if self.fresh || self.retries_failures {
            Duplicate::Supersede
        } else {
            Duplicate::Skip
        };
        self.play_with(
            plan,
            tasks,
            self.reusable(plan, None)?,
            Some(duplicate),
            listen,
        )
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
        let nothing = vec![vec![Default::default(); plan.solvers.len()]; plan.sets.len()];
        self.play_with(
            plan,
            tasks,
            nothing,
            saves.then_some(Duplicate::Supersede),
            listen,
        )
    }

    /// Plays the tasks that are not `reusable`, and saves them unless `saving` is `None`.
    fn play_with(
        &self,
        plan: &Plan,
        tasks: impl Iterator<Item = Task> + Send,
        reusable: Reusable,
        saving: Option<Duplicate>,
        mut listen: impl FnMut(Task, &Record, Option<&Transcript>) -> Result<ControlFlow<()>>,
    ) -> Result<Vec<Record>> {
        interrupt::watch();
        let entrants = &plan.entrants;
        let run = RunId::now();
        let shared = Shared {
            plan,
            reusable,
            has_dropped_out: entrants.iter().map(|_| false.into()).collect(),
            turns: attempts::Turns::default(),
            temporary: self.libraries.folder(),
            hidden: Arc::new(self.hidden_in(plan)),
        };
        let cores = sandbox::cores();
        let setup = Arc::new(Setup::here(sandbox::processor()).with_jobs(self.jobs, cores.len()));

        let mut records = Vec::new();
        let claimed = sandbox::Cores::claim(self.jobs);
        let new_player = |job: usize| Player::new(&shared, claimed.numbers[job]);
        runner::run(self.jobs, tasks, new_player, Player::play, |batch| {
            let complete = |(task, board, ending): (Task, Board, Ending)| {
                let (entrant, conditions) = (&entrants[task.solver], &plan.sets[task.set].1);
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

    /// The stored plays that need not be repeated. Those saved after `since` are the run's own,
    /// and always count.
    fn reusable(&self, plan: &Plan, since: Option<RecordId>) -> Result<Reusable> {
        let of = |entrant: &Entrant, solver: &Solver, conditions: &Conditions| {
            let is_replayed = |verdict| {
                solver.is_ready()
                    && (self.fresh || (self.retries_failures && verdict != Verdict::Ok))
            };
            let counts = |&(id, verdict, is_reusable): &(RecordId, Verdict, bool)| {
                since.is_some_and(|since| id > since) || (is_reusable && !is_replayed(verdict))
            };
            let plays = self.store.verdicts(entrant, conditions)?.into_iter();
            let counted = plays.filter(|(_, play)| counts(play));
            Ok(counted.map(|(board, (id, ..))| (board, id)).collect())
        };
        let sets = plan.sets.iter().map(|(_, conditions)| {
            let solvers = plan.entrants.iter().zip(&plan.solvers);
            solvers
                .map(|(entrant, it)| of(entrant, it, conditions))
                .collect()
        });
        sets.collect()
    }

    /// They are found for a reused play too, since its game may have named others since.
    fn features(&self, plan: &Plan, played: &Played) -> Result<Features> {
        let (game, board) = (
            plan.games.find(&played.board.id.game.name)?,
            &played.board.bytes,
        );
        let features = game.features(board, played.transcript.replies.bytes())?;
        let has_names = (game.programs()).is_some_and(|it| !it.settings.features.is_empty());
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
                    origin: Origin::default(),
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
