//! A session's part in a plan that is played on several machines.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use boardbench_sandbox as sandbox;

use super::reuse::StoredPlays;
use super::{Ending, Plan, Session, Shard, Task};
use boardbench_model::record::{Record, RecordId};
use boardbench_model::setup::Setup;
use boardbench_store::{PlannedBoard, PlannedSeeds, StoredPlan};

impl Session {
    /// Records the plays of all the shards, so that any one store tells which are missing. It
    /// generates no board.
    pub fn note_shards(&self, plan: &Plan) -> Result<()> {
        let mut parts: BTreeMap<_, StoredPlan> = BTreeMap::new();
        let mut all = plan.boards().enumerate().peekable();
        while let Some((place, (set, board))) = all.next() {
            let (boards, _) = &plan.sets[set];
            let game = boards.game(board);
            let new_part = || StoredPlan {
                shard_count: plan.shard.count,
                boards: Vec::new(),
                seeds: Vec::new(),
                series: (plan.solvers.iter().zip(&plan.entrants))
                    .filter(|(solver, _)| solver.is_ready() && solver.plays(&game.name))
                    .flat_map(|(_, entrant)| {
                        (0..plan.runs).map(|run| (entrant.clone(), plan.conditions(set, run)))
                    })
                    .collect(),
            };
            let part = parts.entry((set, &game.name)).or_insert_with(new_part);
            let Some((generator, first)) = boards.seed(board) else {
                let board = boards.board(board)?;
                part.boards.push(PlannedBoard {
                    shard: Shard::holder(place, plan.shard.count),
                    name: board.id.name.clone(),
                    hash: board.id.hash,
                });
                continue;
            };
            let follows = |&(_, (next_set, next)): &(usize, (usize, usize))| {
                next_set == set
                    && boards.seed(next).is_some_and(|(next_generator, seed)| {
                        Arc::ptr_eq(next_generator, generator)
                            && seed.checked_sub(first) == Some((next - board) as u64)
                    })
            };
            part.seeds.push(PlannedSeeds {
                place,
                game_version: game.version,
                prefix: generator.prefix(),
                first,
                count: 1 + std::iter::from_fn(|| all.next_if(follows)).count(),
            });
        }
        for part in parts.values() {
            self.store.note_plan(part)?;
        }
        Ok(())
    }

    /// The stored plays that a run of the plan counts: those saved after `since`, and the earlier
    /// ones that it may reuse.
    pub fn stored_plays(&self, plan: &Plan, since: RecordId) -> Result<BTreeMap<Task, RecordId>> {
        let stored = StoredPlays::read(&self.store, plan, self.reuse, Some(since))?;
        let mut found = BTreeMap::new();
        let tasks: Vec<Task> = plan.tasks().collect();
        for tasks in tasks.chunk_by(Task::shares_board) {
            // A board is made only to be looked for.
            if !tasks.iter().any(|&task| stored.has_any_like(task)) {
                continue;
            }
            let board = plan.sets[tasks[0].set].0.board(tasks[0].board)?;
            for &task in tasks {
                found.extend(stored.find(plan, task, &board.id).map(|id| (task, id)));
            }
        }
        Ok(found)
    }

    /// Like [`Self::play`], for the plays of [`Self::stored_plays`] alone.
    pub fn recall(&self, plan: &Plan, since: RecordId) -> Result<Vec<Record>> {
        let here = Arc::new(Setup::here(sandbox::processor()));
        let recall = |(task, id): (Task, RecordId)| {
            let entrant = &plan.entrants[task.solver];
            let conditions = &plan.conditions(task.set, task.run);
            let board = plan.board(task)?;
            let mut played =
                self.complete(Ending::Stored(id), board, entrant, conditions, &here)?;
            played.record.reused = id <= since;
            Ok(played.record)
        };
        let stored = self.stored_plays(plan, since)?;
        let records: Vec<Record> = stored.into_iter().map(recall).collect::<Result<_>>()?;
        self.store.list(&records)?;
        self.store
            .note_boards(records.iter().map(|record| &*record.board))?;
        Ok(records)
    }
}
