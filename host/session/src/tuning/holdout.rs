//! The winner of a search meets the defaults, side by side on boards that the search never saw.

use std::collections::HashSet;
use std::ops::ControlFlow;

use anyhow::Result;
use boardbench_model::record::Record;
use boardbench_sandbox::interrupt;
use boardbench_tune::Optimum;

use super::state::Tuning;
use crate::slurm::Cluster;
use crate::{Marks, Plan, Reuse, Session};

impl Tuning {
    /// For each group, a plan in which the defaults are A and its winner is B. A plan has no boards
    /// if the two are the same.
    pub fn holdout_plans(&self, plan: &Plan, optima: &[Optimum]) -> Result<Vec<Plan>> {
        let mut plans = Vec::new();
        for (optimum, mut boards) in optima.iter().zip(self.supply.holdout()?) {
            let defaults = plan.solvers[0].clone();
            let winner = self.candidate(plan, &optimum.setting);
            if winner.params == defaults.params {
                boards.clear();
            }
            let mut sets = self.supply.holdout_sets.clone();
            for (index, (set, _)) in sets.iter_mut().enumerate() {
                let of_set = boards.iter().filter(|place| place.set == index);
                set.select(of_set.map(|place| place.board));
            }
            sets.retain(|(set, _)| !set.is_empty());
            plans.push(plan.for_others(vec![defaults, winner], sets));
        }
        Ok(plans)
    }
}

impl Session {
    /// A's and B's play on each board of a plan of two solvers. Stored plays count only where both
    /// were made in one run. Every other board is played by both now.
    pub fn play_in_pairs(
        &mut self,
        mut plan: Plan,
        cluster: Option<&Cluster<'_>>,
        on_play: &mut dyn FnMut(&Record),
    ) -> Result<Vec<[Record; 2]>> {
        if plan.sets.is_empty() || interrupt::requested() {
            return Ok(Vec::new());
        }
        self.enter(&mut plan, Marks::default())?;
        let mut pairs = pair_up(&self.recall(&plan, self.store.last_play()?)?);
        pairs.retain(|[a, b]| a.is_comparable_with(b));
        pairs.iter().flatten().for_each(&mut *on_play);
        let settled: HashSet<&String> = pairs.iter().map(|[a, _]| &a.board.name).collect();
        for (set, _) in &mut plan.sets {
            let open = (0..set.len()).filter(|&index| !settled.contains(&set.name_of(index)));
            set.select(open.collect::<Vec<_>>());
        }
        plan.sets.retain(|(set, _)| !set.is_empty());

        let reuse = std::mem::replace(&mut self.reuse, Reuse::Nothing);
        let records = match cluster {
            Some(cluster) => cluster
                .play(self, &plan, &|_| ())
                .and_then(|since| self.recall(&plan, since)),
            None => self.play(&plan, plan.tasks(), |_, record, _| {
                on_play(record);
                Ok(ControlFlow::Continue(()))
            }),
        };
        self.reuse = reuse;
        pairs.extend(pair_up(&records?));
        Ok(pairs)
    }
}

/// `records` are in the order of their tasks.
fn pair_up(records: &[Record]) -> Vec<[Record; 2]> {
    let boards = records.chunk_by(|a, b| {
        (&a.board.set, &a.board.name) == (&b.board.set, &b.board.name) && a.entrant != b.entrant
    });
    boards
        .filter_map(|board| board.first_chunk().cloned())
        .collect()
}
