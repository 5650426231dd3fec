//! Plays one board after another on one core, each in a fresh process under the watchdog.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use boardbench_sandbox::{self as sandbox, Launcher};

use super::containments::Containments;
use super::hidden::HiddenPaths;
use super::job::{Code, Job};
use super::start::Start;
use super::{advice, contest, grid};
use crate::games::Game;
use crate::games::grid::Grid;
use crate::model::board::Board;
use crate::model::conditions::Conditions;
use crate::model::outcome::{Failure, Outcome, Verdict};
use crate::model::params::Params;
use crate::model::transcript::Transcript;

const UNSTARTED: &str =
    "check that it is executable, and that its first line names an interpreter and has no CR";

pub struct Supervisor {
    launcher: Launcher,
    containments: Containments,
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
        })
    }

    /// Plays one board, or returns `None` as soon as `cancelled` says so.
    pub fn play(
        &mut self,
        (code, params): (&Code, &Params),
        (game, board): (&dyn Game, &Board),
        conditions: &Conditions,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<(Outcome, Transcript)>> {
        let start = Start {
            containment: self.containments.of(code, conditions),
            launcher: &mut self.launcher,
            job: Job::new((code, params), &board.id, conditions),
            conditions,
            cancelled,
        };
        let played = match game.programs() {
            Some(game) => contest::play(start, game, board),
            None => grid::play(start, &Grid::of(game, board)?),
        };
        let (mut outcome, transcript) = match played {
            Ok(Some(played)) => played,
            Ok(None) => return Ok(None),
            Err(error) => {
                let failure = failure_to_start(error, code)?;
                return Ok(Some((Outcome::unplayed(failure), Transcript::default())));
            }
        };
        outcome.result =
            (outcome.result).map_err(|it| advice::add(it, &transcript.log, code, conditions));
        // What ended the run may have ended the solver too.
        Ok((outcome.result.is_ok() || !cancelled()).then_some((outcome, transcript)))
    }
}

/// A program that cannot be started is the solver's failure. Any other error ends the run.
fn failure_to_start(error: anyhow::Error, code: &Code) -> Result<Failure> {
    match (error.downcast_ref(), code) {
        (Some(sandbox::Error::Program(cause)), Code::Program(command)) => {
            let cause = format!("cannot start {}: {cause}", command.executable.display());
            Ok(Verdict::LoadError.because(cause).with_advice(UNSTARTED))
        }
        (Some(sandbox::Error::Containment(_)), _) => {
            Err(error.context("cannot contain a worker; --no-sandbox plays without containment"))
        }
        (Some(_), _) => Err(error.context("cannot run a worker")),
        (None, _) => Err(error),
    }
}
