//! Where the moves of a built-in game come from: a plugin's journal or a program's output.

use std::time::Duration;

use anyhow::Result;
use boardbench_games::grid::Grid;
use boardbench_games::grid::referee::Referee;
use boardbench_sandbox::Exit;

use crate::start::Start;
use crate::verdict::{AnswerFacts, Stop};
use crate::watchdog::Watchdog;

/// A kind of solver, as a built-in game's referee hears it.
pub trait MoveSource {
    /// Starts the solver's process on this board.
    fn start<'a>(&mut self, start: Start<'a>, grid: &Grid) -> Result<Watchdog<'a>>;

    /// Takes what the solver wrote to its stdout, and says whether to stop it.
    fn output(&mut self, _referee: &mut Referee, _bytes: &[u8]) -> Option<Stop> {
        None
    }

    /// Checks the solver's time and progress, and says whether to stop it. Called at each tick.
    fn tick(&mut self, referee: &mut Referee) -> Result<Option<Stop>>;

    /// Passes the last moves to the referee, once the process is gone.
    fn conclude(&mut self, referee: &mut Referee, exit: &Exit) -> Result<Conclusion>;
}

/// What a [`MoveSource`] knows of a play that has ended.
pub struct Conclusion {
    /// The time to charge the solver.
    pub time: Duration,
    pub answer: AnswerFacts,
}
