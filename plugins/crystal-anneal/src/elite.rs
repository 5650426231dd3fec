//! The placement that is put together from the best of each part of the board.
//!
//! A warm placement is never at its best everywhere at once, but each part of it is at some time.

use boardbench_crystal_state::{Change, Search, Snapshot, Tally};

pub(crate) struct Elite {
    placement: Snapshot,
    tally: Tally,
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

    /// This compares every cell, which costs as much as a sweep of the whole board.
    pub(crate) fn collect_once_a_pass(&mut self, search: &mut Search<'_>) {
        if search.passes() > self.collected_in_pass {
            self.collected_in_pass = search.passes();
            self.collect(search);
        }
    }

    /// Makes the elite placement the search's own, as far as time allows.
    pub(crate) fn restore(mut self, search: &mut Search<'_>) {
        // Until a pass is complete, the elite would only undo the little that was done.
        if search.passes() == 0 {
            return;
        }
        for change in self.collect(search) {
            if search.is_over() {
                break;
            }
            self.placement.take_back(&mut search.state, &change);
        }
    }

    /// Adopts each difference of the search's placement that is no loss, and returns the others.
    fn collect(&mut self, search: &mut Search<'_>) -> Vec<Change> {
        let mut differences = self.placement.differences(&search.state);
        differences.retain(|change| {
            let is_loss = search.verdict(self.tally, self.tally + change.tally) < 0.0;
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
