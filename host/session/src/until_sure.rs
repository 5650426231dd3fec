//! Plays two solvers board after board, until a sequential test is settled or a budget ends.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use boardbench_sandbox::interrupt;

use super::{Plan, Session};
use boardbench_model::game::GameInfo;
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
        match interrupt::requested() {
            true => Self::Interrupted,
            false => Self::OutOfBoards,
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
    game: &GameInfo,
    limits: &Limits,
    mut listen: impl FnMut(&Record),
) -> Result<(Vec<Record>, Stop)> {
    let started = Instant::now();
    let mut paired = Paired::new(game.goal, game.measure);
    let mut queue = BoardOrder::new(plan.tasks().map(|task| task.board));
    let (mut seen, mut counted, mut stop) = (HashSet::new(), Vec::new(), None);
    session.play(plan, plan.tasks(), |task, record, _| {
        listen(record);
        queue.add(task.board, task.solver, record.clone());
        while stop.is_none()
            && let Some([a, b]) = queue.next_pair()
        {
            if seen.insert(a.board.hash) {
                paired.push(a.outcome.score(), b.outcome.score());
                counted.extend([a, b]);
                let is_settled = paired.is_settled(limits.margin, limits.is_gate);
                stop = is_settled.then_some(Stop::Sure);
            }
        }
        if limits.time.is_some_and(|time| started.elapsed() >= time) && !counted.is_empty() {
            stop.get_or_insert(Stop::OutOfTime);
        }
        // A program that is edited plays no more, so no later pair would ever be complete.
        if plan.solvers.iter().any(|it| it.change().is_some()) {
            stop.get_or_insert(Stop::Interrupted);
        }
        Ok(stop.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(())))
    })?;
    Ok((counted, stop.unwrap_or_else(Stop::unsettled)))
}

/// Holds results back until those of every earlier board are in. Quick plays end first, and a
/// test that saw them first would be biased towards whatever makes a play quick.
struct BoardOrder<T> {
    /// The boards still to come, the last first.
    boards: Vec<usize>,
    waiting: HashMap<usize, [Option<T>; 2]>,
}

impl<T> BoardOrder<T> {
    fn new(boards: impl Iterator<Item = usize>) -> Self {
        let mut boards: Vec<usize> = boards.collect();
        boards.dedup();
        boards.reverse();
        let waiting = HashMap::new();
        Self { boards, waiting }
    }

    fn add(&mut self, board: usize, solver: usize, result: T) {
        self.waiting.entry(board).or_default()[solver] = Some(result);
    }

    fn next_pair(&mut self) -> Option<[T; 2]> {
        let is_complete = |pair: &[Option<T>; 2]| pair.iter().all(Option::is_some);
        let board =
            (self.boards).pop_if(|board| self.waiting.get(board).is_some_and(is_complete))?;
        let [a, b] = self.waiting.remove(&board)?;
        Some([a?, b?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_plays_wait_for_the_boards_before_them() {
        let mut queue = BoardOrder::new([0, 0, 2, 2].into_iter());
        for (board, solver, result) in [(2, 1, "b2"), (0, 1, "b0"), (2, 0, "a2")] {
            queue.add(board, solver, result);
            assert_eq!(queue.next_pair(), None);
        }
        queue.add(0, 0, "a0");
        assert_eq!(queue.next_pair(), Some(["a0", "b0"]));
        assert_eq!(queue.next_pair(), Some(["a2", "b2"]));
        assert_eq!(queue.next_pair(), None);
    }
}
