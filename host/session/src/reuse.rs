//! Decides which of a plan's plays are taken from the store.

use std::collections::HashMap;

use anyhow::Result;
use boardbench_model::board::BoardId;
use boardbench_model::conditions::Conditions;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::RecordId;
use boardbench_store::{Store, StoredPlay};

use crate::request::Reuse;
use crate::{Plan, Task};

/// The stored plays of a plan's solvers, as they were when it was made.
#[derive(Default)]
pub struct StoredPlays {
    /// By the indices of a set, a run and a solver in the plan, and then by a board's hash.
    plays: HashMap<[usize; 3], HashMap<Fingerprint, StoredPlay>>,
    reuse: Reuse,
    /// The plays that were saved after this one are the run's own, and always count.
    since: Option<RecordId>,
}

impl StoredPlays {
    pub fn read(store: &Store, plan: &Plan, reuse: Reuse, since: Option<RecordId>) -> Result<Self> {
        let mut plays = HashMap::new();
        for set in 0..plan.sets.len() {
            for run in 0..plan.runs {
                let conditions = plan.conditions(set, run);
                for (solver, entrant) in plan.entrants.iter().enumerate() {
                    plays.insert([set, run, solver], store.plays_of(entrant, &conditions)?);
                }
            }
        }
        Ok(Self {
            plays,
            reuse,
            since,
        })
    }

    /// Whether any play is stored of a task's solver under the task's conditions.
    pub fn has_any_like(&self, task: Task) -> bool {
        self.plays
            .get(&[task.set, task.run, task.solver])
            .is_some_and(|plays| !plays.is_empty())
    }

    /// The stored play that stands in for a task, if one does.
    pub fn find(&self, plan: &Plan, task: Task, board: &BoardId) -> Option<RecordId> {
        let play = self
            .plays
            .get(&[task.set, task.run, task.solver])?
            .get(&board.hash)?;
        let can_play = plan.solvers[task.solver].is_ready();
        self.counts(play, board, &plan.conditions(task.set, task.run), can_play)
            .then_some(play.id)
    }

    fn counts(
        &self,
        play: &StoredPlay,
        board: &BoardId,
        conditions: &Conditions,
        can_play: bool,
    ) -> bool {
        if self.since.is_some_and(|since| play.id > since) {
            return true;
        }
        if !can_play {
            // The stored play is all that will ever be known of this version.
            return play.verdict.is_reusable(play.was_kept_waiting)
                && play.has_seed_of(board, conditions);
        }
        let is_wanted = match self.reuse {
            Reuse::All => true,
            Reuse::Solved => play.verdict == Verdict::Ok,
            Reuse::Nothing => false,
        };
        is_wanted && play.is_reusable_on(board, conditions)
    }
}

#[cfg(test)]
mod tests {
    use boardbench_games::{Registry, boards};
    use boardbench_model::game::GameInfo;

    use super::*;

    /// A board of a game of programs, whose solver seed comes from its name.
    fn board(name: &str) -> BoardId {
        let built_in = boards::find_one("protein-16:1", &Registry::built_in())
            .unwrap()
            .id;
        let game = GameInfo {
            version: Some(built_in.hash),
            ..(*built_in.game).clone()
        };
        BoardId {
            name: name.to_owned(),
            game: game.into(),
            ..(*built_in).clone()
        }
    }

    fn is_reused(reuse: Reuse, verdict: Verdict, played_as: &str, wanted_as: &str) -> bool {
        let conditions = Conditions::default();
        let play = StoredPlay {
            id: RecordId(1),
            verdict,
            was_kept_waiting: false,
            solver_seed: Some(conditions.solver_seed(&board(played_as))),
        };
        let stored = StoredPlays {
            reuse,
            ..StoredPlays::default()
        };
        stored.counts(&play, &board(wanted_as), &conditions, true)
    }

    #[test]
    fn a_play_is_reused_however_its_path_was_typed_but_not_under_another_name() {
        assert!(is_reused(Reuse::All, Verdict::Ok, "in/7.txt", "./in/7.txt"));
        assert!(!is_reused(Reuse::All, Verdict::Ok, "in/7.txt", "g:7"));
        assert!(!is_reused(
            Reuse::All,
            Verdict::Ok,
            "g[a=x/z]:7",
            "g[a=y/z]:7"
        ));
    }

    #[test]
    fn a_crash_is_played_again_except_in_a_sealed_set() {
        assert!(!is_reused(Reuse::All, Verdict::Crash, "g:1", "g:1"));
        assert!(is_reused(
            Reuse::All,
            Verdict::Crash,
            "final.toml:1",
            "final.toml:1"
        ));
        assert!(!is_reused(
            Reuse::Solved,
            Verdict::Crash,
            "final.toml:1",
            "final.toml:1"
        ));
    }

    #[test]
    fn the_request_decides_which_verdicts_are_reused() {
        let reused = |reuse| {
            [Verdict::Ok, Verdict::IllegalMove]
                .map(|verdict| is_reused(reuse, verdict, "g:1", "g:1"))
        };
        assert_eq!(reused(Reuse::All), [true, true]);
        assert_eq!(reused(Reuse::Solved), [true, false]);
        assert_eq!(reused(Reuse::Nothing), [false, false]);
    }
}
