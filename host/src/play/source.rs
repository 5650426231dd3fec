//! Where a play's moves come from: a plugin's journal or a program's output.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use boardbench_sandbox::{self as sandbox, Containment, Exit, Launcher, Process};

use super::job::Job;
use crate::games::grid::referee::Referee;
use crate::model::outcome::Failure;

pub trait MoveSource {
    fn start<'a>(
        &mut self,
        launcher: &'a mut Launcher,
        job: &Job,
        containment: Option<&Arc<Containment>>,
    ) -> Result<Process<'a>, sandbox::Error>;

    /// Takes what the solver wrote to an output of its own, and says whether that is enough.
    fn output(&mut self, _referee: &mut Referee, _bytes: &[u8]) -> Decision {
        Decision::Continue
    }

    /// Called whenever the limits are checked.
    fn tick(&mut self, referee: &mut Referee) -> Result<Decision>;

    /// Passes the last moves to the referee once the process is gone. Gives the time to charge,
    /// and a failure that the moves or the worker's own words show.
    fn conclude(&mut self, referee: &mut Referee, exit: &Exit) -> Result<Conclusion>;
}

pub struct Conclusion {
    pub time: Duration,
    pub failure: Option<Failure>,
    /// Whether the solver's code was still being loaded.
    pub loading: bool,
}

/// Whether a process may go on, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Continue,
    /// The play is decided.
    Done,
    /// The wall clock has passed the deadline, after this long.
    Overdue(Duration),
    OverMemory,
    Cancelled,
}
