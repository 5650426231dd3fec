//! Plays one board after another on one core, each in a fresh process under the watchdog.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use boardbench_sandbox::{self as sandbox, Launcher};

use super::containments::Containments;
use super::hidden::HiddenPaths;
use super::interference::{self, Interference};
use super::job::{Code, Job};
use super::start::Start;
use super::warm_up;
use super::{advice, contest, grid};
use boardbench_games::Game;
use boardbench_games::grid::Grid;
use boardbench_model::board::Board;
use boardbench_model::cause::Cause;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::{Failure, Outcome};
use boardbench_model::params::Params;
use boardbench_model::transcript::{Finished, Transcript};

const UNSTARTED: &str =
    "check that it is executable, and that its first line names an interpreter and has no CR";

pub struct Supervisor {
    launcher: Launcher,
    containments: Containments,
    temporary: PathBuf,
    /// In the last play.
    interference: Cell<Interference>,
    warmed_up: Vec<Code>,
}

impl Supervisor {
    /// Solvers run on the calling thread's core, so that their output is never read at the expense
    /// of another play. `temporary` is removed if the host dies.
    pub fn new(temporary: &Path, hidden: Arc<HiddenPaths>) -> Result<Self> {
        let launcher = Launcher::new(temporary).context("cannot start a worker")?;
        let containments = Containments::new(hidden, temporary).context("cannot start a worker")?;
        Ok(Self {
            launcher,
            containments,
            temporary: temporary.to_owned(),
            interference: Cell::default(),
            warmed_up: Vec::new(),
        })
    }

    /// Plays one board, or returns `None` as soon as `cancelled` says so.
    pub fn play(
        &mut self,
        solver: (&Code, &Params),
        (game, board): (&dyn Game, &Board),
        conditions: &Conditions,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Finished> {
        let play = |start: Start<'_>| match game.programs() {
            Some(game) => contest::play(start, game, board),
            None => grid::play(start, &Grid::of(game, board)?),
        };
        self.oversee(solver, board, conditions, cancelled, play)
    }

    /// Like [`Self::play`], with a judge that is not ours. `board` gives only its name and game.
    pub fn relay(
        &mut self,
        solver: (&Code, &Params),
        (judge, board): (&contest::Outsider<'_>, &Board),
        conditions: &Conditions,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Finished> {
        let relay = |start: Start<'_>| contest::relay(start, judge);
        self.oversee(solver, board, conditions, cancelled, relay)
    }

    fn oversee(
        &mut self,
        (code, params): (&Code, &Params),
        board: &Board,
        conditions: &Conditions,
        cancelled: &dyn Fn() -> bool,
        play: impl FnOnce(Start<'_>) -> Result<Finished>,
    ) -> Result<Finished> {
        let job = || Job::new((code, params), &board.id, conditions);
        interference::require_files(&self.temporary, code)?;
        if warm_up::IS_NEEDED && matches!(code, Code::Library(_)) && !self.warmed_up.contains(code)
        {
            self.warmed_up.push(code.clone());
            warm_up::load(self.start(job(), conditions, cancelled))?;
        }
        let played = play(self.start(job(), conditions, cancelled));
        interference::require_files(&self.temporary, code)?;
        let (mut outcome, transcript) = match played {
            Ok(Some(played)) => played,
            Ok(None) => return Ok(None),
            Err(error) => {
                let failure = failure_to_start(error, code)?;
                return Ok(Some((Outcome::unplayed(failure), Transcript::default())));
            }
        };
        let seen = self.interference.get();
        seen.require_room((&outcome, &transcript.log), conditions, &self.temporary)?;
        seen.mark(&mut outcome, conditions.time_limit);
        outcome.result =
            (outcome.result).map_err(|it| advice::add(it, &transcript.log, code, conditions));
        // What ended the run may have ended the solver too.
        Ok((outcome.result.is_ok() || !cancelled()).then_some((outcome, transcript)))
    }

    /// Whether the last play's solver or its keeper was killed, and not by the watchdog.
    pub fn was_solver_killed(&self) -> bool {
        self.interference.get().was_killed
    }

    fn start<'a>(
        &'a mut self,
        job: Job,
        conditions: &'a Conditions,
        cancelled: &'a dyn Fn() -> bool,
    ) -> Start<'a> {
        self.interference.take();
        Start {
            containment: self.containments.of(&job.code, conditions),
            launcher: &mut self.launcher,
            job,
            conditions,
            cancelled,
            interference: &self.interference,
        }
    }
}

/// A program that cannot be started is the solver's failure. Any other error ends the run.
fn failure_to_start(error: anyhow::Error, code: &Code) -> Result<Failure> {
    match (error.downcast_ref(), code) {
        (Some(sandbox::Error::Program(cause)), Code::Program(command)) => {
            let cause = Cause::NotStarted {
                program: command.executable.display().to_string(),
                reason: cause.clone(),
            };
            Ok(Failure::from(cause).with_advice(UNSTARTED))
        }
        (Some(sandbox::Error::Containment(_)), _) => {
            Err(error.context("cannot contain a worker; --no-sandbox plays without containment"))
        }
        (Some(_), _) => Err(error.context("cannot run a worker")),
        (None, _) => Err(error),
    }
}
