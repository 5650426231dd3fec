//! The bookkeeping that every method shares: the budget, the limits and the best placement so far.

use boardbench_plugin_api::crystal::{Board, Item};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::limit::ItemLimit;
use crate::window::{self, Window};
use crate::{Budget, Cell, Piece, Prices, Snapshot, State, Tally, best_of};

/// From this share of the budget on, no change may go further over an item limit.
const STRICT_LIMITS_FROM: f32 = 0.9;
/// The half-lit bonus in each sweep of [`Search::light_quickly`]. A half-lit crystal counts +5 in
/// the first, and its true −10 in the others.
const FIRST_LIGHT_BONUSES: [f32; 3] = [15.0, 0.0, 0.0];
const FIRST_LIGHT_WINDOW: usize = 24;

/// One search on one board.
pub struct Search<'a> {
    /// The placement being worked on. It may be a little over the limits.
    pub state: State,
    /// The only source of randomness.
    pub random: Xoshiro256PlusPlus,
    /// How many steps have been evaluated. The method adds to this as it works.
    pub steps: u64,
    board: &'a Board,
    budget: Budget,
    spent: f32,
    mirrors: ItemLimit,
    obstacles: ItemLimit,
    tiles: Vec<Window>,
    passes: f64,
    best: Vec<Piece>,
    best_score: i64,
}

impl<'a> Search<'a> {
    /// Starts with no items, on as much of the board as the budget can light.
    pub fn new(board: &'a Board, seed: u64, budget: Budget) -> Self {
        let state = State::new(board, budget.max_cells() / board.width());
        let mut search = Self {
            mirrors: ItemLimit::new(state.prices.mirror, board.max_mirrors()),
            obstacles: ItemLimit::new(state.prices.obstacle, board.max_obstacles()),
            state,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            steps: 0,
            board,
            budget,
            spent: 0.0,
            tiles: Vec::new(),
            passes: 0.0,
            best: Vec::new(),
            best_score: 0,
        };
        search.reprice();
        search
    }

    /// Whether the budget is spent. This reads the clock, and updates [`spent`](Self::spent).
    pub fn is_over(&mut self) -> bool {
        self.spent = self.budget.spent(self.steps);
        self.spent >= 1.0
    }

    /// The share of the budget that was spent when the clock was last read.
    pub fn spent(&self) -> f32 {
        self.spent.min(1.0)
    }

    /// How many times the windows returned so far would cover the board.
    pub fn passes(&self) -> u64 {
        self.passes as u64
    }

    /// Lights the whole board greedily, placing every lantern that gains by itself. This is many
    /// times quicker than a pass of any method, so even the shortest budget leaves no part dark.
    pub fn light_quickly(&mut self) {
        for tile in window::tiles(&self.state.grid, FIRST_LIGHT_WINDOW, &mut self.random) {
            if self.is_over() {
                break;
            }
            let cells = tile.free_cells(&self.state);
            for bonus in FIRST_LIGHT_BONUSES {
                self.state.set_half_lit_bonus(bonus);
                for &cell in &cells {
                    let (lantern, gain) = best_of(self.state.lantern_gains(cell), Piece::LANTERNS);
                    if gain > 0.0 {
                        self.state.place(cell, lantern);
                    }
                }
                self.steps += cells.len() as u64;
            }
            self.state.commit();
        }
        self.record();
        self.budget.adapt_margin_to_stalls();
    }

    /// Records the placement if it is the best so far, and returns the next window to work on, of
    /// up to `side` rows and columns. Returns `None` once the budget is spent.
    pub fn next_window(&mut self, side: usize) -> Option<Window> {
        self.record();
        // Counting the window keeps a budget of steps moving where there is no cell to evaluate.
        self.steps += 1;
        if self.is_over() {
            return None;
        }
        if self.tiles.is_empty() {
            self.tiles = window::tiles(&self.state.grid, side, &mut self.random);
        }
        let window = self.tiles.pop()?;
        let work = window.area() as f32 / (self.state.grid.height * self.state.grid.width) as f32;
        let tally = self.state.tally();
        self.mirrors.adjust(tally.mirrors, work, self.passes as f32);
        self.obstacles
            .adjust(tally.obstacles, work, self.passes as f32);
        self.passes += f64::from(work);
        self.reprice();
        Some(window)
    }

    /// Updates the state's prices for the numbers of mirrors and obstacles that it now holds.
    #[inline]
    pub fn reprice(&mut self) {
        self.state.prices = self.prices(self.state.tally());
    }

    #[inline]
    fn prices(&self, tally: Tally) -> Prices {
        Prices {
            lantern: self.state.prices.lantern,
            mirror: self.mirrors.price(tally.mirrors),
            obstacle: self.obstacles.price(tally.obstacles),
        }
    }

    /// The gain in going from the totals `before` to `after`, without the half-lit bonus. Near the
    /// end of the budget, going further over an item limit is an infinite loss.
    pub fn gain_between(&self, before: Tally, after: Tally) -> f32 {
        if self.spent >= STRICT_LIMITS_FROM && self.excess(after) > self.excess(before) {
            return f32::NEG_INFINITY;
        }
        let gain_at = |tally| self.prices(tally).gain(after - before);
        f32::midpoint(gain_at(before), gain_at(after))
    }

    fn excess(&self, tally: Tally) -> i32 {
        self.mirrors.excess(tally.mirrors).max(0) + self.obstacles.excess(tally.obstacles).max(0)
    }

    /// Remembers the placement if it is the best so far within the limits.
    fn record(&mut self) {
        if self.update_best_score(self.state.tally()) {
            let pieces = self.state.pieces.before(self.state.grid.end());
            pieces.clone_into(&mut self.best);
        }
    }

    /// Remembers a snapshot with these totals if it is the best so far within the limits.
    pub fn record_snapshot(&mut self, snapshot: &Snapshot, tally: Tally) {
        if self.update_best_score(tally) {
            let pieces = snapshot.pieces.before(self.state.grid.end());
            pieces.clone_into(&mut self.best);
        }
    }

    /// Whether `tally` is within the limits and beats the best score, which it then replaces.
    fn update_best_score(&mut self, tally: Tally) -> bool {
        let score = tally.score(self.board);
        let is_record = score > self.best_score && self.excess(tally) == 0;
        if is_record {
            self.best_score = score;
        }
        is_record
    }

    /// Ends the search, and returns the best placement found that is within the limits.
    pub fn finish(mut self) -> Vec<Item> {
        self.state.set_half_lit_bonus(0.0);
        let tally = self.state.tally();
        self.remove_excess(self.mirrors.excess(tally.mirrors), Piece::is_mirror);
        let is_obstacle = |piece| piece == Piece::Obstacle;
        self.remove_excess(self.obstacles.excess(tally.obstacles), is_obstacle);
        self.record();
        self.state.items_of(&self.best)
    }

    /// Removes the `excess` items that earn the least, among those that `is_kind` accepts.
    fn remove_excess(&mut self, excess: i32, is_kind: impl Fn(Piece) -> bool) {
        let Ok(excess @ 1..) = usize::try_from(excess) else {
            return;
        };
        let state = &mut self.state;
        let placed = state
            .grid
            .cells()
            .filter(|&cell| is_kind(state.piece(cell)));
        let gain = |cell| (state.cross(cell).gains().as_array()[0], cell);
        let mut gains: Vec<(f32, Cell)> = placed.map(gain).collect();
        gains.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for &(_, cell) in &gains[..excess] {
            state.reshape(&state.cross(cell), Piece::Empty);
        }
    }
}
