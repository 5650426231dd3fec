//! Plays one board after another on one core, each in a fresh process under the watchdog.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use boardbench_games::Game;
use boardbench_games::grid::Grid;
use boardbench_model::board::Board;
use boardbench_model::cause::Cause;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::{Failure, Outcome};
use boardbench_model::params::Params;
use boardbench_model::transcript::{Finished, Transcript};
use boardbench_package::environment;
use boardbench_sandbox::{self as sandbox, Launcher};

use crate::containments::Containments;
use crate::contest::{self, Outsider};
use crate::debug_mode::Debugging;
use crate::hidden::HiddenPaths;
use crate::interference::{self, Interference};
use crate::job::{Code, Job};
use crate::start::Start;
use crate::{advice, grid, warm_up};

const ADVICE_IF_NOT_STARTED: &str =
    "check that it is executable, and that its first line names an interpreter and has no CR";

/// One solver, and the board that it is to play.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    pub code: &'a Code,
    pub params: &'a Params,
    pub game: &'a Game,
    pub board: &'a Board,
    pub conditions: &'a Conditions,
}

impl Pairing<'_> {
    pub(crate) fn job(&self) -> Job {
        Job::new(self.code, self.params, &self.board.id, self.conditions)
    }

    fn play(&self, start: Start<'_>) -> Result<Finished> {
        match self.game.programs() {
            Some(game) => {
                let mut played = contest::play(start, game, self.board)?;
                if let Some((
                    Outcome {
                        result: Err(failure),
                        ..
                    },
                    _,
                )) = &mut played
                {
                    game.explain(failure);
                }
                Ok(played)
            }
            None => grid::play(start, &Grid::of(self.game, self.board)?),
        }
    }
}

/// Starts and watches the solvers of one thread.
pub struct Supervisor {
    /// Whether transcripts get their `long_log`.
    pub keeps_long_logs: bool,
    launcher: Launcher,
    containments: Containments,
    temporary: PathBuf,
    /// What the machine did to the last play.
    interference: Cell<Interference>,
    /// The libraries that have been loaded once already, on systems that need it.
    warmed_up: Vec<Code>,
}

/// How one play is watched.
#[derive(Clone, Copy)]
struct Supervision<'a> {
    /// The limits and the containment that are enforced.
    conditions: &'a Conditions,
    cancelled: &'a dyn Fn() -> bool,
    debugging: Option<Debugging<'a>>,
}

impl Supervisor {
    /// Solvers will run on the calling thread's core, so that their output is never read at the
    /// expense of another play. `temporary` is a folder that is removed if the host dies. Solvers get
    /// the usual few variables, and those that `passed` names.
    pub fn new(temporary: &Path, hidden: &HiddenPaths, passed: &[String]) -> Result<Self> {
        let launcher = Launcher::new(temporary, environment::clean(passed))
            .context("cannot start a worker")?;
        let containments = Containments::new(hidden, temporary);
        Ok(Self {
            keeps_long_logs: false,
            launcher,
            containments,
            temporary: temporary.to_owned(),
            interference: Cell::default(),
            warmed_up: Vec::new(),
        })
    }

    /// Plays one board, or returns `None` as soon as `cancelled` says so.
    pub fn play(&mut self, pairing: Pairing<'_>, cancelled: &dyn Fn() -> bool) -> Result<Finished> {
        let supervision = Supervision {
            conditions: pairing.conditions,
            cancelled,
            debugging: None,
        };
        self.supervise(pairing.job(), supervision, |start| pairing.play(start))
    }

    /// Like [`Self::play`], with a judge that the host did not start. The board gives only its name.
    pub fn relay(
        &mut self,
        pairing: Pairing<'_>,
        judge: &Outsider<'_>,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Finished> {
        let supervision = Supervision {
            conditions: pairing.conditions,
            cancelled,
            debugging: None,
        };
        self.supervise(pairing.job(), supervision, |start| {
            contest::relay(start, judge)
        })
    }

    /// Like [`Self::play`], but holds the solver to `enforced` and not to what it is told.
    pub(crate) fn debug(
        &mut self,
        pairing: Pairing<'_>,
        enforced: &Conditions,
        debugging: Debugging<'_>,
    ) -> Result<Finished> {
        let supervision = Supervision {
            conditions: enforced,
            cancelled: &|| false,
            debugging: Some(debugging),
        };
        self.supervise(pairing.job(), supervision, |start| pairing.play(start))
    }

    /// Whether the last play's solver or its keeper was killed, and not by the watchdog.
    pub fn was_solver_killed(&self) -> bool {
        self.interference.get().was_killed
    }

    /// Does what every kind of play needs around `play`: keeps the machine's faults apart from the
    /// solver's, and adds advice to a failure.
    fn supervise(
        &mut self,
        job: Job,
        supervision: Supervision<'_>,
        play: impl FnOnce(Start<'_>) -> Result<Finished>,
    ) -> Result<Finished> {
        let Supervision {
            conditions,
            cancelled,
            ..
        } = supervision;
        let code = &job.code;
        if warm_up::is_needed(code) && !self.warmed_up.contains(code) {
            self.warmed_up.push(code.clone());
            warm_up::load(self.start(job.clone(), supervision))?;
        }
        let played = play(self.start(job.clone(), supervision));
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
        if let Err(failure) = outcome.result {
            // The signal that ended the run may have ended the solver too.
            if cancelled() {
                return Ok(None);
            }
            outcome.result = Err(advice::add(failure, &transcript.log, conditions));
        }
        Ok(Some((outcome, transcript)))
    }

    fn start<'a>(&'a mut self, job: Job, supervision: Supervision<'a>) -> Start<'a> {
        self.interference.take();
        Start {
            containment: self.containments.of(&job.code, supervision.conditions),
            launcher: &mut self.launcher,
            job,
            temporary: &self.temporary,
            conditions: supervision.conditions,
            cancelled: supervision.cancelled,
            debugging: supervision.debugging,
            keeps_long_log: self.keeps_long_logs,
            interference: &self.interference,
        }
    }
}

/// The solver's failure, if `error` says that its program cannot be started. Any other error is
/// the host's, and is passed on.
fn failure_to_start(error: anyhow::Error, code: &Code) -> Result<Failure> {
    match (error.downcast_ref(), code) {
        (Some(sandbox::Error::Program(reason)), Code::Program(command)) => {
            let cause = Cause::NotStarted {
                program: command.executable.display().to_string(),
                reason: reason.clone(),
            };
            Ok(Failure::from(cause).with_advice(ADVICE_IF_NOT_STARTED))
        }
        (Some(sandbox::Error::Containment(_)), _) => {
            Err(error.context("cannot contain a worker; --no-sandbox plays without containment"))
        }
        (Some(_), _) => Err(error.context("cannot run a worker")),
        (None, _) => error.downcast(),
    }
}
