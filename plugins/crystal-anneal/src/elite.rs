//! The elite placement, which combines the best version so far of each part of the board.
//!
//! During annealing a placement is never at its best everywhere at once, but each part of it is at
//! some time.

use boardbench_crystal_state::{Change, Search, Snapshot, Tally};

/// The elite placement and its totals.
pub(crate) struct Elite {
    placement: Snapshot,
    tally: Tally,
    /// The pass over the board in which improvements were last collected.
    collected_in_pass: u64,
}

impl Elite {
    pub(crate) fn new(search: &mut Search<'_>) -> Self {
        Self {
            placement: Snapshot::new(&mut search.state),
            tally: search.state.tally(),
            collected_in_pass: 0,
        }
    }

    /// Copies improvements from the search's placement, unless that was already done in this pass.
    /// Collecting compares every cell, which costs as much as a sweep of the whole board.
    pub(crate) fn collect_once_a_pass(&mut self, search: &mut Search<'_>) {
        if search.passes() > self.collected_in_pass {
            self.collected_in_pass = search.passes();
            self.collect(search);
        }
    }

    /// Replaces the search's placement with the elite one. It stops early if the budget runs out.
    pub(crate) fn restore(mut self, search: &mut Search<'_>) {
        // Until a pass is complete, the elite would only undo the little that was done.
        if search.passes() == 0 {
            return;
        }
        for change in self.collect(search) {
            if search.is_over() {
                break;
            }
            self.placement.revert(&mut search.state, &change);
        }
    }

    /// Adopts each difference in the search's placement that does not lower the score, and returns
    /// the other differences.
    fn collect(&mut self, search: &mut Search<'_>) -> Vec<Change> {
        let mut differences = self.placement.differences(&search.state);
        differences.retain(|change| {
            let is_loss = search.gain_between(self.tally, self.tally + change.tally) < 0.0;
            if !is_loss {
                self.placement.keep(&search.state, change);
                self.tally = self.tally + change.tally;
            }
            is_loss
        });
        search.record_snapshot(&self.placement, self.tally);
        differences
    }
}
