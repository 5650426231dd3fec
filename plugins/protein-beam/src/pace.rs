//! Narrows the beam when, and only when, its full width would overrun the time limit.

use std::time::Duration;

/// The share of the time limit that the search may use.
const USABLE_SHARE: f64 = 0.93;
/// The share of the time limit during which a slow layer is taken for a stall of the machine.
const GRACE_SHARE: f64 = 0.02;
/// During that grace period, the most positions in a layer for each second of the time limit.
const GRACE_POSITIONS: f64 = 10_000.0;
/// The weight that the measured speed keeps from one layer to the next.
const DECAY: f64 = 0.8;

/// Measures the search's speed, and chooses the width of each layer.
pub struct Pace {
    limit: f64,
    /// When the last layer ended, in seconds from the start.
    elapsed: f64,
    /// The time and the positions of the layers so far, as sums that decay by [`DECAY`].
    seconds: f64,
    positions: f64,
}

impl Pace {
    pub fn new(limit: Duration) -> Self {
        Self {
            limit: limit.as_secs_f64(),
            elapsed: 0.0,
            seconds: 0.0,
            positions: 0.0,
        }
    }

    /// Records that a layer of this many positions ended, `elapsed` after the search's start.
    pub fn record(&mut self, positions: usize, elapsed: Duration) {
        self.seconds = self.seconds * DECAY + elapsed.as_secs_f64() - self.elapsed;
        self.positions = self.positions * DECAY + positions as f64;
        self.elapsed = elapsed.as_secs_f64();
    }

    /// The width for the next layer: `wanted`, unless that is too slow for the layers left.
    pub fn width(&self, wanted: usize, layers_left: f32) -> usize {
        if self.elapsed < self.limit * GRACE_SHARE {
            return ((self.limit * GRACE_POSITIONS) as usize).clamp(1, wanted);
        }
        let per_layer =
            (self.limit * USABLE_SHARE - self.elapsed) / f64::from(layers_left).max(1.0);
        ((per_layer * self.positions / self.seconds) as usize).clamp(1, wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays 200 layers at 1 µs a position. Returns the time taken and the narrowest width.
    fn play(limit: Duration, wanted: usize, stall: Duration) -> (Duration, usize) {
        let mut pace = Pace::new(limit);
        let mut elapsed = stall;
        let mut narrowest = wanted;
        for layers_left in (1..=200).rev() {
            let width = pace.width(wanted, layers_left as f32);
            elapsed += Duration::from_micros(width as u64);
            pace.record(width, elapsed);
            narrowest = narrowest.min(width);
        }
        (elapsed, narrowest)
    }

    #[test]
    fn a_beam_that_fits_keeps_its_width_through_a_stall() {
        let (_, narrowest) = play(Duration::from_secs(10), 300, Duration::from_millis(100));
        assert_eq!(narrowest, 300);
    }

    #[test]
    fn the_first_layer_cannot_overrun_a_short_limit() {
        let limit = Duration::from_millis(20);
        assert!(play(limit, 100_000, Duration::ZERO).0 < limit);
    }

    #[test]
    fn a_beam_that_does_not_fit_uses_most_of_the_limit() {
        let (elapsed, _) = play(Duration::from_secs(10), 200_000, Duration::ZERO);
        assert!((9.0..9.5).contains(&elapsed.as_secs_f64()), "{elapsed:?}");
    }
}
