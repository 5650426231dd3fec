//! Entry points for the targets in `host/fuzz/`. Each takes any bytes, and panics only on a bug.

mod boards;
mod counters;
mod files;
mod games;
mod solvers;

pub use boards::{SEEDS, SET};
pub use counters::COUNTERS;
pub use files::{BOARD, MOVES, OUTPUT, TEXT};
pub use games::{GAME, RULING, TEMPLATE};
pub use solvers::{ARGUMENT, LIBRARY, MANIFEST, PARAMS};

use boardbench_games::Registry;
use boardbench_games::grid::Grid;
use boardbench_model::text::Text;
use boardbench_play as play;

/// One parser under test.
pub struct Target {
    pub name: &'static str,
    /// Feeds one input to the parser, and asserts what must hold of the result.
    pub run: fn(&[u8]),
    /// Returns valid inputs for a fuzzer to start from.
    pub samples: fn() -> Vec<Vec<u8>>,
}

pub const JOB: Target = Target {
    name: "job",
    run: play::fuzz::read_job,
    samples: || small_boards().iter().map(play::fuzz::job).collect(),
};

pub const JOURNAL: Target = Target {
    name: "journal",
    run: |bytes| on_each_board(|grid| play::fuzz::judge_journal(grid, bytes).expect("a verdict")),
    samples: || {
        let moves = [(0, [4, 4, 0, 0, 0, 0]), (49, [0, 1, 0, 0, 0, 0])];
        Vec::from(moves.map(|(operation, numbers)| play::fuzz::journal(operation, numbers)))
    },
};

pub const ALL: [Target; 16] = [
    TEXT, BOARD, MOVES, OUTPUT, SEEDS, SET, MANIFEST, PARAMS, ARGUMENT, LIBRARY, JOB, JOURNAL,
    GAME, TEMPLATE, RULING, COUNTERS,
];

fn texts(samples: &[&str]) -> Vec<Vec<u8>> {
    samples.iter().map(|text| text.as_bytes().into()).collect()
}

fn file(bytes: &[u8]) -> Option<Text> {
    Text::decode("fuzz".into(), bytes).ok()
}

fn small_boards() -> Vec<Grid> {
    let games = Registry::built_in();
    let small = |rules: &'static dyn boardbench_games::grid::Rules| {
        let layout = rules.generate(Some(10), 1).expect("a small board");
        Grid { rules, layout }
    };
    let all = games.all().iter().filter_map(|game| game.rules());
    all.map(small).collect()
}

/// Calls `play` with a small board of each built-in game.
fn on_each_board(play: impl FnMut(&Grid)) {
    thread_local! {
        static BOARDS: Vec<Grid> = small_boards();
    }
    BOARDS.with(|boards| boards.iter().for_each(play));
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn every_target_survives_its_samples_and_small_changes_to_them() {
        let mut random = StdRng::seed_from_u64(1);
        for target in super::ALL {
            for sample in (target.samples)() {
                (target.run)(&sample);
                for _ in 0..100 {
                    let mut changed = sample.clone();
                    let [at, from] = [(); 2].map(|()| random.random_range(0..sample.len()));
                    match random.random_range(0..4) {
                        0 => changed[at] = random.random(),
                        1 => changed.insert(at, sample[from]),
                        2 => drop(changed.remove(at)),
                        _ => changed.truncate(at),
                    }
                    (target.run)(&changed);
                }
            }
        }
    }
}
