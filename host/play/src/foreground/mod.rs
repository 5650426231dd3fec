//! Plays one board with no worker, no containment and no limits, for debuggers and profilers.

mod contest;
#[cfg(unix)]
mod debugger;
mod grid;
mod program;

use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use super::job::{Code, Job};
use boardbench_games::Game;
use boardbench_games::grid::Grid;
use boardbench_games::programs::JudgeKind;
use boardbench_model::board::Board;
use boardbench_model::conditions::Conditions;
use boardbench_model::outcome::{Failure, Outcome};
use boardbench_model::params::Params;
use program::RunningProgram;

/// Where a contest program runs.
pub enum Seat {
    /// In a plain child.
    Child,
    /// In this process if a debugger is attached to it, and else in a child. The command then
    /// starts a referee, which plays the same board as [`Seat::Parent`].
    Debugged(Command),
    /// In the process that started this one.
    Parent,
}

/// A plugin runs on the calling thread. The solver is told of the time limit, but not held to it.
pub fn play(
    (code, params): (&Code, &Params),
    (game, board): (&dyn Game, &Board),
    conditions: &Conditions,
    seat: Seat,
) -> Result<Outcome> {
    let job = Job::new((code, params), &board.id, conditions);
    game.programs().map(|it| it.prepare()).transpose()?;
    let is_whole = (game.programs()).is_none_or(|it| it.settings.kind == JudgeKind::Judge);
    let program = match code {
        Code::Program(command) => {
            let input = is_whole.then_some(&*board.bytes);
            match RunningProgram::start(&job.command_line(command), input, seat)? {
                Ok(program) => Some(program),
                Err(failure) => return Ok(Outcome::unplayed(failure)),
            }
        }
        _ => None,
    };
    match game.programs() {
        Some(game) => contest::play(&job, program, game, board),
        None => grid::play(&job, program, &Grid::of(game, board)?),
    }
}

fn outcome(result: Result<f64, Failure>, time: Duration, move_count: usize) -> Outcome {
    Outcome {
        result,
        time,
        cpu_time: Duration::ZERO,
        waited: Duration::ZERO,
        peak_memory: 0,
        move_count,
    }
}
