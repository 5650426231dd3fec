//! Plays two solvers board after board, until a sequential test is settled or a budget ends.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_sandbox::interrupt;

use super::board_order::{self, BoardOrder};
use super::{Plan, Session};
use boardbench_model::record::Record;
use boardbench_stats::{Margin, Paired};

/// Why play ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    Sure,
    OutOfBoards,
    OutOfTime,
    Interrupted,
}

impl Stop {
    /// Why play has ended, if neither the test nor the clock ended it.
    pub fn unsettled() -> Self {
        if interrupt::requested() {
            Self::Interrupted
        } else {
            Self::OutOfBoards
        }
    }
}

/// When to stop, short of the plan's last board.
pub struct Limits {
    pub margin: Option<Margin>,
    /// Whether a loss by B beyond the margin is what is being looked for.
    pub is_gate: bool,
    pub time: Option<Duration>,
}

/// Plays a plan of two solvers and one set. Returns the plays that the test saw: those of the first
/// boards, with no gap. Others that ended early are stored all the same.
pub fn play(
    session: &Session,
    plan: &Plan,
    limits: &Limits,
    mut listen: impl FnMut(&Record),
) -> Result<(Vec<Record>, Stop)> {
    let started = Instant::now();
    let mut paired = None;
    let mut queue = BoardOrder::new(plan.tasks().map(|task| task.board), plan.runs);
    let mut seen = HashSet::new();
    let mut counted = Vec::new();
    let mut stop = None;
    session.play(plan, plan.tasks(), |task, record, _| {
        listen(record);
        queue.add(task.board, task, record.clone());
        while stop.is_none()
            && let Some(runs) = queue.next_board()
        {
            let board = &runs[0][0].board;
            if seen.insert(board.hash) {
                let paired = paired.get_or_insert_with(|| Paired::new(board.scoring()));
                let [a, b] = board_order::scores(&runs);
                paired.push(a, b);
                counted.extend(runs.into_iter().flatten());
                let is_settled = paired.is_settled(limits.margin, limits.is_gate);
                stop = is_settled.then_some(Stop::Sure);
            }
        }
        if limits.time.is_some_and(|time| started.elapsed() >= time) && !counted.is_empty() {
            stop.get_or_insert(Stop::OutOfTime);
        }
        Ok(stop.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(())))
    })?;
    Ok((counted, stop.unwrap_or_else(Stop::unsettled)))
}
