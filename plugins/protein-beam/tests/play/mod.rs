//! Plays `protein-beam` in this process, under the plain rules. The examples use it too.

use std::time::{Duration, Instant};

use boardbench_plugin_api::protein::{Board, Move};
use boardbench_plugin_api::{Action, Setup, Solver, Turn};
use boardbench_protein_beam::ProteinBeam;

/// The moves that solved the board and the time that the solver took, or why it failed.
pub fn play(
    mut board: Board,
    setup: &Setup,
    limit: Duration,
) -> Result<(Vec<Move>, Duration), String> {
    let mut solver = ProteinBeam::new(setup).map_err(|error| error.to_string())?;
    let (mut moves, mut spent) = (Vec::new(), Duration::ZERO);
    while !board.is_solved() {
        let started = Instant::now();
        let action = solver.next_move(&board, &Turn::new(moves.len(), limit.saturating_sub(spent)));
        spent += started.elapsed();
        let Action::Play(played) = action else {
            return Err(format!("{action:?}"));
        };
        board
            .play(played)
            .map_err(|rule| format!("{played}: {rule}"))?;
        moves.push(played);
    }
    Ok((moves, spent))
}
