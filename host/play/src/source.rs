//! Where a play's moves come from: a plugin's journal or a program's output.

use std::time::Duration;

use anyhow::Result;
use boardbench_sandbox::Exit;

use super::start::Start;
use super::verdict::Decision;
use super::watchdog::Watchdog;
use boardbench_games::grid::Grid;
use boardbench_games::grid::referee::Referee;
use boardbench_model::cause::Note;
use boardbench_model::outcome::Failure;

pub trait MoveSource {
    fn start<'a>(&mut self, start: Start<'a>, grid: &Grid) -> Result<Watchdog<'a>>;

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
    /// What a program's answer lacks.
    pub missing: Option<Note>,
}
