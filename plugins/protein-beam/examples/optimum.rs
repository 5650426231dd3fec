//! Compares `protein-beam` with the shortest games on 4×4 boards, found by exhaustive search.

#[path = "../tests/play/mod.rs"]
mod play;

use std::collections::HashSet;
use std::error::Error;
use std::time::Duration;

use boardbench_plugin_api::Setup;
use boardbench_plugin_api::protein::{Board, Move, Operation, Rect, generate};

const BOARDS: u32 = 500;

fn main() -> Result<(), Box<dyn Error>> {
    let mut played = 0;
    let mut shortest = 0;
    let mut optimal = 0;
    let mut worst = 0;
    for seed in 1..=BOARDS {
        let board = generate(4, seed.into())?;
        let (moves, _) = play::play(board.clone(), &Setup::new(0), Duration::from_secs(10))?;
        let fewest = fewest_moves(board, moves.len());
        played += moves.len();
        shortest += fewest;
        optimal += u32::from(fewest == moves.len());
        worst = worst.max(moves.len() - fewest);
    }
    let mean = |total: usize| total as f64 / f64::from(BOARDS);
    println!(
        "mean moves: {:.3} played, {:.3} at best",
        mean(played),
        mean(shortest)
    );
    println!("optimal on {optimal} of {BOARDS} boards, and at worst {worst} over");
    Ok(())
}

/// The fewest moves that solve `start`, by breadth-first search, given a solution of `known` moves.
fn fewest_moves(start: Board, known: usize) -> usize {
    let mut positions = HashSet::from([start]);
    for length in 1..known {
        let mut next = HashSet::new();
        for position in &positions {
            for played in legal_moves(position.protein()) {
                let mut after = position.clone();
                after.play(played).expect("the move is legal");
                if after.is_solved() {
                    return length;
                }
                if length + 1 < known {
                    next.insert(after);
                }
            }
        }
        positions = next;
    }
    known
}

fn legal_moves(protein: Rect) -> impl Iterator<Item = Move> {
    let far_corner = (protein.right(), protein.bottom());
    let rects = protein.cells().flat_map(move |corner| {
        Rect::spanning(corner, far_corner)
            .cells()
            .map(move |other| Rect::spanning(corner, other))
    });
    let moves = rects.flat_map(|rect| Operation::ALL.map(|operation| Move::new(operation, rect)));
    moves.filter(move |played| played.check(protein).is_ok())
}
