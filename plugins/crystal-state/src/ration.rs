//! The limit on mirrors, or on obstacles, turned into a price.
//!
//! Under a plain limit the first passable places use the items up. A premium that rises while too
//! many are placed, and falls while some are spare, moves them to where they earn the most.

/// A premium that keeps an item off the board.
const PROHIBITIVE: f32 = 1e7;
/// Even a free item costs a little, so that one which does nothing is not kept.
const LEAST_PRICE: f32 = 0.5;

// These were tuned with crystal-anneal, on boards with seeds from 1001.
/// About what the last mirror or obstacle earns on a contest board.
const FIRST_PRICE: f32 = 22.0;
/// The rise in price from none placed to the limit. It holds the count near the limit.
const STIFFNESS: f32 = 8.0;
/// How far the premium moves in one pass over the board, if the count is off by the whole limit.
const DRIFT: f32 = 1.1;
/// More of that in the first passes, while the premium is still a guess.
const EARLY_DRIFT: f32 = 8.0;
/// Keeps a limit of one or two from making the price jump.
const LIMIT_PADDING: i32 = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ration {
    cost: f32,
    limit: i32,
    premium: f32,
}

impl Ration {
    pub(crate) fn new(cost: f32, limit: usize) -> Self {
        Self {
            cost: cost.max(LEAST_PRICE),
            limit: limit as i32,
            premium: (FIRST_PRICE - cost).max(0.0),
        }
    }

    /// How many too many `placed` is. It is negative while some are spare.
    #[inline]
    pub(crate) fn excess(&self, placed: i32) -> i32 {
        placed - self.limit
    }

    #[inline]
    pub(crate) fn price(&self, placed: i32) -> f32 {
        if self.limit == 0 {
            return PROHIBITIVE;
        }
        self.cost + (self.premium + STIFFNESS * self.share(self.excess(placed))).max(0.0)
    }

    /// Moves the premium after `work` passes over the board, of `passes` so far.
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
