//! Plays `protein-beam` in this process, under the plain rules. The examples use it too.

use std::time::{Duration, Instant};

use boardbench_plugin_api::protein::{Board, Move};
use boardbench_plugin_api::{Action, Setup, Solver, Turn};
use boardbench_protein_beam::ProteinBeam;
use cpu_time::ThreadTime;

/// The moves that solved the board, or why it was not solved. The time is this thread's CPU time,
/// the referee's small share included: other programs disturb that less than they do the clock.
pub fn play(
    mut board: Board,
    setup: &Setup,
    limit: Duration,
) -> Result<(Vec<Move>, Duration), String> {
    let started = Instant::now();
    let cpu = ThreadTime::now();
    let mut moves = Vec::new();
    let mut solver = ProteinBeam::new(setup).map_err(|error| error.to_string())?;
    while !board.is_solved() {
        let turn = Turn::new(moves.len(), limit.saturating_sub(started.elapsed()));
        match solver.next_move(&board, &turn) {
            Action::Play(played) => {
                board
                    .play(played)
                    .map_err(|rule| format!("{played}: {rule}"))?;
                moves.push(played);
            }
            other => return Err(format!("{other:?}")),
        }
    }
    Ok((moves, cpu.elapsed()))
}
