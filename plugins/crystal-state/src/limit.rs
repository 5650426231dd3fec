//! The limit on mirrors, or on obstacles, turned into a price.
//!
//! Under a hard limit the first acceptable cells use the items up. A premium that rises while too
//! many are placed, and falls while some are spare, moves them to where they earn the most.

/// A premium that keeps an item off the board.
const PROHIBITIVE: f32 = 1e7;
/// Even a free item costs a little, so that one which does nothing is not kept.
const MIN_PRICE: f32 = 0.5;

// These were tuned with crystal-anneal, on boards with seeds from 1001.
/// About what the last mirror or obstacle earns on a contest board.
const INITIAL_PRICE: f32 = 22.0;
/// The rise in price from none placed to the limit. It holds the count near the limit.
const STIFFNESS: f32 = 8.0;
/// How far the premium moves in one pass over the board, if the count is off by the whole limit.
const DRIFT: f32 = 1.1;
/// Added to [`DRIFT`] in the first passes, while the premium is still a guess.
const EARLY_DRIFT: f32 = 8.0;
/// Added to the limit before dividing by it, so that a limit of 1 or 2 does not make the price jump.
const LIMIT_PADDING: i32 = 4;

/// The limit on one kind of item, and the price that holds a search near it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ItemLimit {
    cost: f32,
    limit: i32,
    premium: f32,
}

impl ItemLimit {
    pub(crate) fn new(cost: f32, limit: usize) -> Self {
        Self {
            cost: cost.max(MIN_PRICE),
            limit: limit as i32,
            premium: (INITIAL_PRICE - cost).max(0.0),
        }
    }

    /// How far `placed` is over the limit. It is negative while some items are spare.
    #[inline]
    pub(crate) fn excess(&self, placed: i32) -> i32 {
        placed - self.limit
    }

    /// The price of one item while `placed` of them are on the board.
    #[inline]
    pub(crate) fn price(&self, placed: i32) -> f32 {
        if self.limit == 0 {
            return PROHIBITIVE;
        }
        self.cost + (self.premium + STIFFNESS * self.share(self.excess(placed))).max(0.0)
    }

    /// Raises the premium if `placed` is over the limit, and lowers it if under. `work` is the share
    /// of the board covered since the last call, and `passes` the number of passes so far.
    pub(crate) fn adjust(&mut self, placed: i32, work: f32, passes: f32) {
        let excess = self.excess(placed);
        // Only a placement within the limit counts, so being over it weighs more.
        let error = self.share(excess + i32::from(excess > 0));
        let rate = DRIFT + EARLY_DRIFT / (passes + 1.0);
        self.premium = (self.premium + rate * work * error).max(0.0);
    }

    #[inline]
    fn share(&self, items: i32) -> f32 {
        items as f32 / (self.limit + LIMIT_PADDING) as f32
    }
}
