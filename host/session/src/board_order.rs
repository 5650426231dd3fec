//! Puts two solvers' results back into the order of their boards.

use std::collections::HashMap;
use std::hash::Hash;

use crate::Task;
use boardbench_model::record::Record;
use boardbench_stats::BoardScore;
use boardbench_stats::confirmation::Scores;

/// Holds results back until those of every earlier board are in. Quick plays end first, and a
/// test that saw them first would be biased towards whatever makes a play quick.
pub struct BoardOrder<Board, T> {
    /// The boards still to come, the last first.
    boards: Vec<Board>,
    runs: usize,
    /// For each run on a board, both solvers' results.
    waiting: HashMap<Board, Vec<[Option<T>; 2]>>,
}

impl<Board: Eq + Hash, T> BoardOrder<Board, T> {
    /// A board may be given several times in a row.
    pub fn new(boards: impl Iterator<Item = Board>, runs: usize) -> Self {
        let mut boards: Vec<Board> = boards.collect();
        boards.dedup();
        boards.reverse();
        Self {
            boards,
            runs,
            waiting: HashMap::new(),
        }
    }

    /// The task's solver is 0 or 1.
    pub fn add(&mut self, board: Board, task: Task, result: T) {
        let runs = self.waiting.entry(board).or_default();
        runs.resize_with(self.runs, Default::default);
        runs[task.run][task.solver] = Some(result);
    }

    /// Takes both results of each run on the next board, if all are in.
    pub fn next_board(&mut self) -> Option<Vec<[T; 2]>> {
        let is_complete = |runs: &Vec<[Option<T>; 2]>| runs.iter().flatten().all(Option::is_some);
        let board = self
            .boards
            .pop_if(|board| self.waiting.get(board).is_some_and(is_complete))?;
        let runs = self.waiting.remove(&board)?.into_iter();
        runs.map(|[a, b]| Some([a?, b?])).collect()
    }
}

/// A's and B's scores on a board, given their plays in each of its runs.
pub fn scores(runs: &[[Record; 2]]) -> Scores {
    [0, 1].map(|side| BoardScore::of_runs(runs.iter().map(|plays| plays[side].outcome.score())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(queue: &mut BoardOrder<usize, usize>, [board, run, solver]: [usize; 3]) {
        let task = Task {
            set: 0,
            board,
            run,
            solver,
        };
        queue.add(board, task, 100 * board + 10 * run + solver);
    }

    #[test]
    fn quick_plays_wait_for_the_boards_before_them() {
        let mut queue = BoardOrder::new([0, 0, 2, 2].into_iter(), 1);
        for play in [[2, 0, 1], [0, 0, 1], [2, 0, 0]] {
            add(&mut queue, play);
            assert_eq!(queue.next_board(), None);
        }
        add(&mut queue, [0, 0, 0]);
        assert_eq!(queue.next_board(), Some(vec![[0, 1]]));
        assert_eq!(queue.next_board(), Some(vec![[200, 201]]));
        assert_eq!(queue.next_board(), None);
    }

    #[test]
    fn a_board_waits_for_all_its_runs() {
        let mut queue = BoardOrder::new([0].into_iter(), 2);
        for play in [[0, 1, 1], [0, 0, 1], [0, 0, 0]] {
            add(&mut queue, play);
            assert_eq!(queue.next_board(), None);
        }
        add(&mut queue, [0, 1, 0]);
        assert_eq!(queue.next_board(), Some(vec![[0, 1], [10, 11]]));
    }
}
