//! Gathers plays that are copied between stores, so that each transaction saves many of them and
//! memory holds few.

use boardbench_model::record::Played;

/// A batch is full once its boards, answers and logs take this many bytes, or it has this many plays.
const MAX_BYTES: usize = 4 << 20;
const MAX_PLAYS: usize = 1000;

#[derive(Default)]
pub struct PlayBatch {
    plays: Vec<Played>,
    bytes: usize,
}

impl PlayBatch {
    pub fn add(&mut self, played: Played) {
        self.bytes += played.size();
        self.plays.push(played);
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= MAX_BYTES || self.plays.len() >= MAX_PLAYS
    }

    /// Empties the batch, and returns its plays.
    pub fn take(&mut self) -> Vec<Played> {
        std::mem::take(self).plays
    }
}
