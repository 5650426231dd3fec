//! A session's part in a plan that is played on several machines.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use boardbench_sandbox as sandbox;

use super::{Ending, Plan, Session, Shard, Task};
use crate::model::record::{Record, RecordId};
use crate::model::setup::Setup;
use crate::store::{PlannedBoard, StoredPlan};

impl Session {
    /// Records the plays of all the shards, so that any one store tells which are missing.
    pub fn note_shards(&self, plan: &Plan) -> Result<()> {
        let entrants = self.enter(&plan.solvers)?;
        let mut parts: BTreeMap<_, StoredPlan> = BTreeMap::new();
        for (place, (set, board)) in plan.boards().enumerate() {
            let (boards, conditions) = &plan.sets[set];
            let board = boards.board(board)?;
            let new_part = || StoredPlan {
                shard_count: plan.shard.count,
                boards: Vec::new(),
                series: (plan.solvers.iter().zip(&entrants))
                    .filter(|(it, _)| it.is_ready())
                    .filter(|(it, _)| it.plays(&board.id.game.name))
                    .map(|(_, entrant)| (entrant.clone(), conditions.clone()))
                    .collect(),
            };
            let part = parts.entry((set, board.id.game.name.clone()));
            part.or_insert_with(new_part).boards.push(PlannedBoard {
                shard: Shard::holder(place, plan.shard.count),
                name: board.id.name.clone(),
                hash: board.id.hash,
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
        let reusable = self.reusable(plan, &self.enter(&plan.solvers)?, Some(since))?;
        let mut found = BTreeMap::new();
        let tasks: Vec<Task> = plan.tasks().collect();
        for tasks in tasks.chunk_by(Task::shares_board) {
            let hash = plan.sets[tasks[0].set].0.board(tasks[0].board)?.id.hash;
            for &task in tasks {
                if let Some(&id) = reusable[task.set][task.solver].get(&hash) {
                    found.insert(task, id);
                }
            }
        }
        Ok(found)
    }

    /// Like [`Self::play`], for the plays of [`Self::stored_plays`] alone.
    pub fn recall(&self, plan: &Plan, since: RecordId) -> Result<Vec<Record>> {
        let entrants = self.enter(&plan.solvers)?;
        let here = Arc::new(Setup::here(sandbox::processor()));
        let recall = |(task, id): (Task, RecordId)| {
            let ((boards, conditions), entrant) = (&plan.sets[task.set], &entrants[task.solver]);
            let board = boards.board(task.board)?;
            let mut played =
                self.complete(Ending::Stored(id), board, entrant, conditions, &here)?;
            played.record.reused = id <= since;
            Ok(played.record)
        };
        let stored = self.stored_plays(plan, since)?;
        let records: Vec<Record> = stored.into_iter().map(recall).collect::<Result<_>>()?;
        self.store.list(&records)?;
        Ok(records)
    }
}
