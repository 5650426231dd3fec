//! How much a search may do: a span of time, or a number of steps.

use std::time::{Duration, Instant};

/// The longest that a busy machine is expected to keep a solver waiting: a few time slices.
const EXPECTED_STALL: Duration = Duration::from_millis(90);
/// After a longer stall the safety margin grows to this many times that stall, up to
/// [`MAX_STALL_MARGIN`].
const STALL_FACTOR: u32 = 3;
const MAX_STALL_MARGIN: Duration = Duration::from_secs(1);
/// The time reserved for each cell to collect and return the items. An idle machine needs a third.
const ANSWER_TIME_PER_CELL: Duration = Duration::from_nanos(100);
/// The time for each cell to build the state and light the board once, even on a busy machine.
const FIRST_PASS_TIME_PER_CELL: Duration = Duration::from_nanos(600);

/// The limit on a search, in time or in steps. It reports the share that has been spent.
pub struct Budget {
    /// Maps the number of steps so far to the share spent, if the search is paced by steps.
    pace: Option<Box<dyn FnMut(u64) -> f32>>,
    timer: Option<(Instant, Timer)>,
}

impl Budget {
    /// A budget with no time limit. `pace` maps the number of steps evaluated to the share spent.
    pub fn new(pace: impl FnMut(u64) -> f32 + 'static) -> Self {
        Self {
            pace: Some(Box::new(pace)),
            timer: None,
        }
    }

    /// A budget of `time_left`, less a margin for answering on a board of `cells` cells. With
    /// `steps` the search is paced by its steps, and so is repeatable unless the time ends first.
    pub fn within(time_left: Duration, cells: usize, steps: Option<u64>) -> Self {
        let by_steps = |steps| Self::new(move |done| done as f32 / steps as f32);
        Self {
            pace: steps.and_then(|steps| by_steps(steps).pace),
            timer: Some((Instant::now(), Timer::new(time_left, cells))),
        }
    }

    /// How many cells there is time to light at least once.
    pub(crate) fn max_cells(&self) -> usize {
        let cells =
            |timer: &Timer| timer.allowed.div_duration_f32(FIRST_PASS_TIME_PER_CELL) as usize;
        self.timer
            .as_ref()
            .map_or(usize::MAX, |(_, timer)| cells(timer))
    }

    /// Lets the safety margin grow after a stall. Call this once there is an answer to return:
    /// until then, stopping early is no better than a timeout.
    pub(crate) fn adapt_margin_to_stalls(&mut self) {
        if let Some((_, timer)) = &mut self.timer {
            timer.adapts_margin = true;
        }
    }

    /// The share of the budget that is spent after `steps` steps. At 1 or more, the search must end.
    pub(crate) fn spent(&mut self, steps: u64) -> f32 {
        let timer = self.timer.as_mut();
        let by_time = timer.map_or(0.0, |(start, timer)| timer.spent(start.elapsed()));
        match &mut self.pace {
            Some(pace) if by_time < 1.0 => pace(steps),
            _ => by_time,
        }
    }
}

/// Turns readings of the clock into the share spent, and learns from their gaps how busy the
/// machine is.
struct Timer {
    limit: Duration,
    /// The limit less the safety margin.
    allowed: Duration,
    last_reading: Duration,
    longest_gap: Duration,
    adapts_margin: bool,
}

impl Timer {
    fn new(limit: Duration, cells: usize) -> Self {
        let margin = EXPECTED_STALL + limit / 250 + ANSWER_TIME_PER_CELL * cells as u32;
        Self {
            limit,
            allowed: limit - margin.min(limit / 5 * 2),
            last_reading: Duration::ZERO,
            longest_gap: Duration::ZERO,
            adapts_margin: false,
        }
    }

    fn spent(&mut self, elapsed: Duration) -> f32 {
        let gap = elapsed - std::mem::replace(&mut self.last_reading, elapsed);
        self.longest_gap = self.longest_gap.max(gap);
        if self.adapts_margin {
            let margin = (self.longest_gap * STALL_FACTOR).min(MAX_STALL_MARGIN);
            self.allowed = self
                .allowed
                .min(self.limit - margin.min(self.limit / 5 * 4));
        }
        elapsed.div_duration_f32(self.allowed.max(Duration::from_nanos(1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_much_of_a_short_limit_and_little_of_a_long_one() {
        let millis = |limit, cells| {
            let timer = Timer::new(Duration::from_millis(limit), cells);
            timer.allowed.as_millis()
        };
        assert_eq!(millis(50, 100), 30);
        assert_eq!(millis(10_000, 10_000), 9_869);
        assert_eq!(millis(1_000, 250_000), 881);
    }

    #[test]
    fn a_long_wait_widens_the_margin_once_there_is_an_answer() {
        let mut timer = Timer::new(Duration::from_secs(10), 100);
        let mut allowed_after = |millis, adapts_margin| {
            timer.adapts_margin = adapts_margin;
            timer.spent(Duration::from_millis(millis));
            timer.allowed.as_millis()
        };
        assert_eq!(allowed_after(100, false), 9_869);
        assert_eq!(allowed_after(110, true), 9_700);
        assert_eq!(allowed_after(5_000, true), 9_000);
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
