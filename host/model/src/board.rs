//! A board is bytes, which only its game can read.

use std::sync::Arc;

use super::fingerprint::Fingerprint;
use super::game::GameInfo;
use super::numbers::Numbers;

#[derive(Clone)]
pub struct Board {
    pub id: Arc<BoardId>,
    /// What a contest program is given.
    pub bytes: Arc<[u8]>,
}

/// What records say of a board.
#[derive(Clone)]
pub struct BoardId {
    /// An argument for `--boards` that gives just this board.
    pub name: String,
    /// The set that it came from. Rankings are made set by set.
    pub set: String,
    pub game: Arc<GameInfo>,
    /// Of the content and the game's version, whatever the board is called.
    pub hash: Fingerprint,
}

/// The largest board.
pub const MAX_BOARD: usize = 32 << 20;

/// The named numbers by which boards are filtered and grouped.
pub type Features = Numbers;
