//! Plays a search on this machine. All its rounds share one queue, and the next round is worked out
//! on a thread of its own before the last has ended, so no core waits.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardbench_model::outcome::Outcome;
use boardbench_package::Outside;
use boardbench_sandbox::{self as sandbox, interrupt};
use boardbench_store::Store;
use boardbench_tune::{Batching, Round};

use super::state::{Assignment, Tuning, TuningProgress};
use crate::player::Player;
use crate::reuse::StoredPlays;
use crate::{Plan, Session, Task, runner, written};

/// A core that has found the queue empty for so long says so, which has the queue refilled.
const IDLE_INTERVAL: Duration = Duration::from_millis(5);

/// Keeps the queue filled, within the budget.
struct Feeder {
    /// `None` once the budget's last game is in the queue.
    queue: Option<Sender<Assignment>>,
    /// How many games are in the queue or being played.
    under_way: usize,
    /// The first round whose games have not been queued.
    next_round: usize,
    proposal: Option<JoinHandle<Round>>,
    cores: usize,
}

impl Feeder {
    fn refill(&mut self, tuning: &mut Tuning, store: &Store, plan: &Plan) -> Result<()> {
        if let Some(proposal) = self.proposal.take_if(|proposal| proposal.is_finished()) {
            let round = proposal
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            tuning.add_round(store, round)?;
        }
        let Some(queue) = &self.queue else {
            return Ok(());
        };
        let rounds = tuning.search.rounds();
        let reserve = 2 * self.cores + rounds.last().map_or(0, Round::games) / 10;
        for round in self.next_round..rounds.len() {
            let allowed = tuning.games_left() - self.under_way;
            for assignment in tuning.assignments(plan, round, allowed)? {
                self.under_way += 1;
                // The cores stop taking games when the time is up.
                let _ = queue.send(assignment);
            }
            self.next_round += 1;
        }
        if self.under_way == tuning.games_left() {
            self.queue = None;
        } else if self.under_way <= reserve && self.proposal.is_none() {
            let search = tuning.search.clone();
            let batching = Batching::Queue { cores: self.cores };
            let proposal = thread::Builder::new().spawn(move || search.propose(batching));
            self.proposal = Some(proposal.context("cannot start a thread")?);
        }
        Ok(())
    }
}

impl Tuning {
    /// Plays until the budget ends or the user interrupts.
    pub fn play(
        &mut self,
        session: &Session,
        plan: &Plan,
        show: &dyn Fn(&TuningProgress),
    ) -> Result<()> {
        if self.is_over() {
            return Ok(());
        }
        interrupt::watch();
        let (sender, receiver) = mpsc::channel();
        let mut feeder = Feeder {
            queue: Some(sender),
            under_way: 0,
            next_round: 0,
            proposal: None,
            cores: session.jobs,
        };
        feeder.refill(self, &session.store, plan)?;
        let deadline = self.deadline();
        // A task of `None` stands for a moment in which the queue was empty.
        let tasks = std::iter::from_fn(move || match receiver.recv_timeout(IDLE_INTERVAL) {
            Ok(assignment) => Some(Some(assignment)),
            Err(RecvTimeoutError::Timeout) => Some(None),
            Err(RecvTimeoutError::Disconnected) => None,
        });
        let tasks = tasks.take_while(|_| deadline.is_none_or(|time| Instant::now() < time));

        let shared = session.shared(plan, StoredPlays::default());
        let mut outsides = session.outsides(plan);
        let claimed = sandbox::Cores::claim(session.jobs);
        let new_player = |job: usize| Player::new(&shared, claimed.numbers[job]);
        let play = |player: &mut Player<'_>, task, cancelled: &dyn Fn() -> bool| match task {
            Some(assignment) => Ok(play_one(player, plan, assignment, cancelled)?.map(Some)),
            None => Ok(Some(None)),
        };
        let played = runner::run(
            session.jobs,
            tasks,
            new_player,
            play,
            size_of_val,
            |batch| {
                let games: Vec<_> = batch.into_iter().flatten().collect();
                if !games.is_empty() {
                    outsides
                        .iter_mut()
                        .try_for_each(Outside::require_unchanged)?;
                    feeder.under_way -= games.len();
                    self.save(&session.store, plan, games)?;
                    show(&self.progress());
                }
                if self.is_hopeless() || interrupt::requested() {
                    return Ok(ControlFlow::Break(()));
                }
                feeder.refill(self, &session.store, plan)?;
                Ok(ControlFlow::Continue(()))
            },
        );
        written::keep(plan, session.store.folder());
        played?;
        self.save(&session.store, plan, Vec::new())
    }
}

/// Gives up with `None` once `cancelled` returns true.
fn play_one(
    player: &mut Player<'_>,
    plan: &Plan,
    assignment: Assignment,
    cancelled: &dyn Fn() -> bool,
) -> Result<Option<(Assignment, Outcome)>> {
    let task = Task {
        set: assignment.board.set,
        board: assignment.board.board,
        solver: 0,
        run: 0,
    };
    let conditions = assignment.board.conditions(plan);
    let outcome = player.play_variant(task, &assignment.params, &conditions, cancelled)?;
    Ok(outcome.map(|outcome| (assignment, outcome)))
}
