//! How much a search may do: a span of time, or a number of steps.

use std::time::{Duration, Instant};

/// The longest that a busy machine is expected to keep a solver waiting: a few time slices.
const STALL: Duration = Duration::from_millis(60);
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
        let (start, allowed) = (Instant::now(), search_time(time_left, cells));
        let by_time = move || start.elapsed().div_duration_f32(allowed);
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

fn search_time(time_left: Duration, cells: usize) -> Duration {
    let margin = STALL + time_left / 250 + ANSWERING * cells as u32;
    (time_left - margin.min(time_left / 5 * 3)).max(Duration::from_nanos(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_most_of_a_short_limit_and_little_of_a_long_one() {
        let millis = |limit, cells| search_time(Duration::from_millis(limit), cells).as_millis();
        assert_eq!(millis(50, 100), 20);
        assert_eq!(millis(10_000, 10_000), 9_899);
        assert_eq!(millis(1_000, 250_000), 911);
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
