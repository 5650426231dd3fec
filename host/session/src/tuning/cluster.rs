//! Plays a search on a Slurm cluster, one job array for each round.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::sync::Arc;

use anyhow::Result;
use boardbench_sandbox::interrupt;
use boardbench_store::Store;
use boardbench_tune::Batching;

use super::state::{Assignment, Tuning, TuningProgress};
use super::supply::BoardRun;
use crate::slurm::Cluster;
use crate::{Marks, Plan, Reuse, Session, Task, temporary_folder};

impl Tuning {
    /// Plays until the budget ends or the user interrupts. A round that has begun is finished,
    /// whatever the time.
    pub fn play_on(
        &mut self,
        cluster: &Cluster<'_>,
        session: &Session,
        plan: &Plan,
        show: &dyn Fn(&TuningProgress),
    ) -> Result<()> {
        let cores = cluster.shards * cluster.jobs.map_or(1, usize::from);
        let mut round = 0;
        while !self.is_over() && !interrupt::requested() {
            if round == self.search.rounds().len() {
                let next = self.search.propose(Batching::Jobs { cores });
                self.add_round(&session.store, next)?;
            }
            let mut assignments = self.assignments(plan, round, usize::MAX)?;
            // An array plays whole boards, so the budget's last few games may go unused.
            let left = self.games_left();
            let first_left_out = assignments.get(left).map(|game| game.seat.board);
            assignments.retain(|game| first_left_out.is_none_or(|board| game.seat.board < board));
            if !assignments.is_empty() {
                self.play_array(cluster, session, plan, assignments)?;
                show(&self.progress());
            }
            if first_left_out.is_some() {
                break;
            }
            round += 1;
        }
        Ok(())
    }

    /// The shards' stores are merged into a store of the round's own, which is deleted once its
    /// scores are saved. Until then, the same command finds the array there and goes on with it.
    fn play_array(
        &mut self,
        cluster: &Cluster<'_>,
        session: &Session,
        plan: &Plan,
        assignments: Vec<Assignment>,
    ) -> Result<()> {
        let round = assignments[0].seat.round;
        let name = format!("search-{}-{round}", self.hash.short());
        let folder = session.store.folder().join("slurm").join(name);
        let of_round = Session {
            store: Store::create(&folder)?,
            hidden: session.hidden.clone(),
            outside: session.outside.clone(),
            jobs: session.jobs,
            reuse: Reuse::All,
            is_unsaved: false,
            temporary: temporary_folder()?,
        };
        let (mut array, tasks) = self.array_plan(plan, &assignments);
        of_round.enter(&mut array, Marks::default())?;
        let since = cluster.play(&of_round, &array, &|_| ())?;
        let stored = of_round.stored_plays(&array, since)?;
        let mut games = Vec::new();
        for (assignment, task) in assignments.into_iter().zip(tasks) {
            if let Some(&id) = stored.get(&task) {
                games.push((assignment, of_round.store.result(id)?.outcome));
            }
        }
        self.save(&session.store, plan, games)?;
        drop(of_round);
        // All that matters is in the main store by now, so whatever resists is left.
        let _ = fs::remove_dir_all(&folder);
        let _ = folder.parent().map(fs::remove_dir);
        Ok(())
    }

    /// A plan in which a round's candidates play the assignments' boards, and each assignment's task.
    fn array_plan(&self, plan: &Plan, assignments: &[Assignment]) -> (Plan, Vec<Task>) {
        let round = &self.search.rounds()[assignments[0].seat.round];
        // Each run of a set has a seed of its own, and so is a set of its own in the plan.
        let mut runs: BTreeMap<(usize, u64), Vec<&Assignment>> = BTreeMap::new();
        for board in assignments.chunk_by(|a, b| a.seat.board == b.seat.board) {
            let BoardRun { set, run, .. } = board[0].board;
            runs.entry((set, run)).or_default().push(&board[0]);
        }
        let mut sets = Vec::new();
        let mut places = HashMap::new();
        for boards in runs.values() {
            for (place, first) in boards.iter().enumerate() {
                places.insert(first.seat.board, (sets.len(), place));
            }
            let mut set = plan.sets[boards[0].board.set].0.clone();
            set.select(boards.iter().map(|first| first.board.board));
            sets.push((set, Arc::new(boards[0].board.conditions(plan))));
        }
        let task = |assignment: &Assignment| {
            let (set, board) = places[&assignment.seat.board];
            let solver = assignment.seat.candidate;
            Task {
                set,
                board,
                solver,
                run: 0,
            }
        };
        let candidates = round.candidates.iter();
        let solvers = candidates.map(|at| self.candidate(plan, at)).collect();
        let array = plan.for_others(solvers, sets);
        (array, assignments.iter().map(task).collect())
    }
}
