//! Puts two solvers' results back into the order of their boards.

use std::collections::HashMap;
use std::hash::Hash;

/// Holds results back until those of every earlier board are in. Quick plays end first, and a
/// test that saw them first would be biased towards whatever makes a play quick.
pub struct BoardOrder<Board, T> {
    /// The boards still to come, the last first.
    boards: Vec<Board>,
    waiting: HashMap<Board, [Option<T>; 2]>,
}

impl<Board: Eq + Hash, T> BoardOrder<Board, T> {
    /// A board may be given several times in a row.
    pub fn new(boards: impl Iterator<Item = Board>) -> Self {
        let mut boards: Vec<Board> = boards.collect();
        boards.dedup();
        boards.reverse();
        let waiting = HashMap::new();
        Self { boards, waiting }
    }

    /// `solver` is 0 or 1.
    pub fn add(&mut self, board: Board, solver: usize, result: T) {
        self.waiting.entry(board).or_default()[solver] = Some(result);
    }

    /// Takes the results of the next board, if both are in.
    pub fn next_pair(&mut self) -> Option<[T; 2]> {
        let is_complete = |pair: &[Option<T>; 2]| pair.iter().all(Option::is_some);
        let board = self
            .boards
            .pop_if(|board| self.waiting.get(board).is_some_and(is_complete))?;
        let [a, b] = self.waiting.remove(&board)?;
        Some([a?, b?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_plays_wait_for_the_boards_before_them() {
        let mut queue = BoardOrder::new([0, 0, 2, 2].into_iter());
        for (board, solver, result) in [(2, 1, "b2"), (0, 1, "b0"), (2, 0, "a2")] {
            queue.add(board, solver, result);
            assert_eq!(queue.next_pair(), None);
        }
        queue.add(0, 0, "a0");
        assert_eq!(queue.next_pair(), Some(["a0", "b0"]));
        assert_eq!(queue.next_pair(), Some(["a2", "b2"]));
        assert_eq!(queue.next_pair(), None);
    }
}
