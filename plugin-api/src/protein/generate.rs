//! Random boards that are certified solvable.

use super::board::{centre, check_size};
use super::{Acid, Board};
use crate::BoardError;

/// The board for a seed. It is the same on every platform and in every version, which is why the
/// random numbers (SplitMix64) are written out here and do not come from a crate.
pub fn generate(size: usize, seed: u64) -> Result<Board, BoardError> {
    let mut state = seed;
    generate_from(size, || {
        state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    })
}

/// Generates random boards until one has no dead end, and returns it. Its centre is `RB` over
/// `GO`. `random` must return uniformly random words.
pub fn generate_from(size: usize, mut random: impl FnMut() -> u64) -> Result<Board, BoardError> {
    check_size(size)?;
    loop {
        let draw = |_| Acid::ALL[(random() >> 62) as usize] as u8;
        let mut cells: Vec<u8> = (0..size * size).map(draw).collect();
        for ((x, y), acid) in centre(size).cells().zip(Acid::ALL) {
            cells[y as usize * size + x as usize] = acid as u8;
        }
        let board = Board::new(size, &cells)?;
        if board.dead_end().is_none() {
            return Ok(board);
        }
    }
}
