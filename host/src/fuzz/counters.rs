//! The fuzz target for the counters in a solver's log.

use boardbench_games::counters::CounterReader;

use super::{Target, texts};

pub const COUNTERS: Target = Target {
    name: "counters",
    run: read_counters,
    samples: || texts(&["iters = 1\n[DATA] temp = -2.5e1\r\nn = 4 ms\n  iters=7\nlast = 9"]),
};

/// Reads the counters in a log. Checks that each has a name of its own and a finite value, and that
/// it makes no difference how a pipe splits the log.
fn read_counters(log: &[u8]) {
    let read = |chunk_size: usize| {
        let mut reader = CounterReader::default();
        for chunk in log.chunks(chunk_size) {
            reader.push(chunk);
        }
        reader.finish()
    };
    let counters = read(usize::MAX);
    assert_eq!(read(3), counters);
    for (index, (name, value)) in counters.iter().enumerate() {
        assert!(!name.is_empty() && value.is_finite());
        assert!(counters[..index].iter().all(|(other, _)| other != name));
    }
}
