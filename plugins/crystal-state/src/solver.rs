//! Turns a search method into a solver, which searches in its first call and then returns one item
//! in each call.

use std::time::Instant;
use std::vec;

use boardbench_plugin_api::crystal::{Board, Crystal, Item};
use boardbench_plugin_api::{Action, Setup, SetupError, Solver, Turn};

use crate::{Budget, Search};

/// A way to search, with its settings.
pub trait Method: Sized + Send + 'static {
    /// The solver's name.
    const NAME: &'static str;
    /// The keys of the method's parameters, apart from `steps` and `log`.
    const PARAMETERS: &'static [&'static str];

    /// Creates the method from the user's parameters.
    fn new(setup: &Setup) -> Result<Self, SetupError>;

    /// Improves the placement until the budget is spent.
    fn improve(&self, search: &mut Search<'_>);
}

/// A [`Solver`] that searches with the method `M`.
#[derive(Debug)]
pub struct SearchSolver<M> {
    method: M,
    seed: u64,
    steps: Option<u64>,
    /// Whether to log the number of steps. It is off by default: a write wakes its reader, which
    /// on a busy machine can cost a time slice.
    log: bool,
    answer: Option<vec::IntoIter<Item>>,
}

impl<M: Method> SearchSolver<M> {
    /// Returns the best placement found within `budget`, and the number of steps evaluated.
    pub fn search(&self, board: &Board, budget: Budget) -> (Vec<Item>, u64) {
        let mut search = Search::new(board, self.seed, budget);
        search.light_quickly();
        if !search.is_over() {
            self.method.improve(&mut search);
        }
        let steps = search.steps;
        (search.finish(), steps)
    }
}

impl<M: Method> Solver for SearchSolver<M> {
    type Game = Crystal;
    const NAME: &'static str = M::NAME;

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        setup.allow_only(&[M::PARAMETERS, &["steps", "log"]].concat())?;
        Ok(Self {
            method: M::new(setup)?,
            seed: setup.seed(),
            steps: setup.param_in("steps", 1..)?,
            log: setup.param("log")?.unwrap_or(false),
            answer: None,
        })
    }

    fn next_move(&mut self, board: &Board, turn: &Turn) -> Action<Item> {
        if self.answer.is_none() {
            let start = Instant::now();
            let budget = Budget::within(turn.time_left(), board.cells().len(), self.steps);
            let (items, steps) = self.search(board, budget);
            if self.log {
                eprintln!("{steps} steps in {:.3} s", start.elapsed().as_secs_f64());
            }
            self.answer = Some(items.into_iter());
        }
        let item = self.answer.as_mut().and_then(Iterator::next);
        item.map_or(Action::Finish, Action::Play)
    }
}
