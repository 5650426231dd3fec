//! How much a search may do: a span of time, or a number of steps.

use std::time::{Duration, Instant};

/// The longest that a busy machine is expected to keep a solver waiting: a few time slices.
const STALL: Duration = Duration::from_millis(60);
/// After a longer wait the margin grows to this many times that wait, up to `MOST_STALL`.
const STALL_FACTOR: u32 = 3;
const MOST_STALL: Duration = Duration::from_secs(1);
/// For each cell: collecting and handing out the items. A quiet machine needs a third of this.
const ANSWERING: Duration = Duration::from_nanos(100);
/// For each cell: building the state and lighting it once, with a like allowance.
const FIRST_PASS: Duration = Duration::from_nanos(300);

/// Says what share of itself is spent.
pub struct Budget {
    spent: Box<dyn FnMut(u64) -> f32>,
    pub(crate) cells: usize,
}

impl Budget {
    /// Any clock: a function from the number of steps judged to the share spent.
    pub fn new(spent: impl FnMut(u64) -> f32 + 'static) -> Self {
        Self {
            spent: Box::new(spent),
            cells: usize::MAX,
        }
    }

    /// The time left, less a margin for answering on a board of this many cells. With `steps`, the
    /// search is paced by those alone, and so repeatable, unless the time ends first.
    pub fn within(time_left: Duration, cells: usize, steps: Option<u64>) -> Self {
        let (start, mut timer) = (Instant::now(), Timer::new(time_left, cells));
        let allowed = timer.allowed;
        let mut by_time = move || timer.spent(start.elapsed());
        let budget = Self::new(move |done| match (steps, by_time()) {
            (Some(steps), ..1.0) => done as f32 / steps as f32,
            (_, spent) => spent,
        });
        Self {
            cells: allowed.div_duration_f32(FIRST_PASS) as usize,
            ..budget
        }
    }

    pub(crate) fn spent(&mut self, steps: u64) -> f32 {
        (self.spent)(steps)
    }
}

/// Turns readings of the clock into the share spent, and learns from their gaps how busy the
/// machine is.
struct Timer {
    limit: Duration,
    allowed: Duration,
    last_reading: Duration,
}

impl Timer {
    fn new(limit: Duration, cells: usize) -> Self {
        let margin = STALL + limit / 250 + ANSWERING * cells as u32;
        Self {
            limit,
            allowed: limit - margin.min(limit / 5 * 3),
            last_reading: Duration::ZERO,
        }
    }

    fn spent(&mut self, elapsed: Duration) -> f32 {
        let gap = elapsed - std::mem::replace(&mut self.last_reading, elapsed);
        let margin = (gap * STALL_FACTOR).min(MOST_STALL).min(self.limit / 5 * 4);
        self.allowed = self.allowed.min(self.limit - margin);
        elapsed.div_duration_f32(self.allowed.max(Duration::from_nanos(1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_most_of_a_short_limit_and_little_of_a_long_one() {
        let millis = |limit, cells| {
            let timer = Timer::new(Duration::from_millis(limit), cells);
            timer.allowed.as_millis()
        };
        assert_eq!(millis(50, 100), 20);
        assert_eq!(millis(10_000, 10_000), 9_899);
        assert_eq!(millis(1_000, 250_000), 911);
    }

    #[test]
    fn a_long_wait_widens_the_margin_for_good() {
        let mut timer = Timer::new(Duration::from_secs(10), 100);
        let mut allowed_after = |millis| {
            timer.spent(Duration::from_millis(millis));
            timer.allowed.as_millis()
        };
        assert_eq!(allowed_after(10), 9_899);
        assert_eq!(allowed_after(110), 9_700);
        assert_eq!(allowed_after(120), 9_700);
        assert_eq!(allowed_after(5_000), 9_000);
    }

    #[test]
    fn steps_pace_a_search_only_while_there_is_time() {
        let hour = Duration::from_secs(3600);
        assert_eq!(Budget::within(hour, 100, Some(1000)).spent(250), 0.25);
        let mut none = Budget::within(Duration::ZERO, 100, Some(1000));
        std::thread::sleep(Duration::from_micros(1));
        assert!(none.spent(250) >= 1.0);
    }
}
