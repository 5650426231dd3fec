//! A seeded property test: whatever a store has been through, after a last full run its standings
//! are those of a fresh store that was given only that run.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::score_game::{FIXED, GENERATED, ScoreGame};

const HISTORIES: u64 = 8;
const STEPS: usize = 16;
const ENTRIES: [&str; 3] = ["ann", "bo", "cy"];
/// Few of each, so that earlier boards, judges and submissions come back and are reused.
const MOST_BOARDS: u32 = 6;
const JUDGES: [&str; 2] = ["cat \"$1\"", "echo $((50 - $(cat \"$1\")))"];
const SCRIPTS: [&str; 4] = [
    "echo $n",
    "echo $((n * n % 7))",
    "[ $((n % 3)) != 0 ] && echo 20",
    "echo $((9 - n % 4))",
];
const RULES: [&str; 4] = [
    "measure = 'mean'",
    "measure = 'relative'",
    "measure = 'rank'",
    "measure = 'relative'\nfailure = 'eliminate'",
];

struct History {
    game: ScoreGame,
    random: Random,
    /// Whether the boards are files. Otherwise they are generated.
    has_files: bool,
    /// The numbers of the board files, or the practice seeds.
    boards: BTreeSet<u32>,
    rules: &'static str,
    /// What has happened, for a failure's message.
    log: Vec<String>,
}

impl History {
    fn new(seed: u64) -> Self {
        let mut history = Self {
            game: ScoreGame::new(&[]),
            random: Random::seed_from_u64(seed),
            has_files: seed.is_multiple_of(2),
            boards: BTreeSet::new(),
            rules: RULES[(seed / 2) as usize % RULES.len()],
            log: Vec::new(),
        };
        (1..=3).for_each(|number| history.write_board(number));
        ENTRIES.iter().for_each(|name| history.submit(name));
        history
    }

    /// Adds a board, or mends its file.
    fn write_board(&mut self, number: u32) {
        self.boards.insert(number);
        let content = 10 * number + self.random.random_range(0..3);
        if self.has_files {
            self.game
                .bench
                .write(&format!("in/{number}.txt"), format!("{content}\n"));
        }
        self.log.push(format!("board {number} holds {content}"));
        self.write_game();
    }

    fn delete_board(&mut self) {
        let number = *self.boards.iter().choose(&mut self.random).unwrap();
        if self.boards.len() > 1 {
            self.boards.remove(&number);
            if self.has_files {
                self.game.remove(&format!("in/{number}.txt"));
            }
            self.log.push(format!("board {number} is deleted"));
            self.write_game();
        }
    }

    fn write_game(&self) {
        let seeds = format!(
            "{GENERATED}\nseeds = {:?}",
            self.boards.iter().collect::<Vec<_>>()
        );
        let source = if self.has_files { FIXED } else { &seeds };
        self.game.set_keys(&["goal = 'higher'", source, self.rules]);
    }

    fn submit(&mut self, name: &str) {
        let script = SCRIPTS.choose(&mut self.random).unwrap();
        self.game.entry(name, script);
        // Now and then an entry does not build.
        let manifest = self.game.bench.path(&format!("entries/{name}/solver.toml"));
        if self.random.random_bool(0.15) {
            fs::write(manifest, "command = 'sh solve.sh'\nbuild = 'false'").unwrap();
        }
        self.log.push(format!("{name} submits {script}"));
    }

    /// Plays one entry or all, on some of the boards, on more seeds, or on the whole set.
    fn run(&mut self) {
        let one = format!(
            "entry:entries/{}",
            ENTRIES.choose(&mut self.random).unwrap()
        );
        let solvers = if self.random.random_bool(0.3) {
            &one
        } else {
            "--entries entries"
        };
        let length = self.random.random_range(1..=2 * MOST_BOARDS);
        let boards = if self.random.random_bool(0.5) {
            String::new()
        } else if self.has_files {
            let numbers = self.boards.iter().take(length as usize / 2 + 1);
            numbers
                .map(|number| format!(" --boards g:{number}"))
                .collect()
        } else {
            format!(" --boards g:1-{length}")
        };
        let line = format!("run {solvers}{boards}");
        self.game.bench.ok(&line);
        self.log.push(line);
    }

    fn step(&mut self) {
        match self.random.random_range(0..10) {
            0 | 1 => {
                let number = self.random.random_range(1..=MOST_BOARDS);
                self.write_board(number);
            }
            2 => self.delete_board(),
            3 => {
                let judge = JUDGES.choose(&mut self.random).unwrap();
                self.game.set_judge(judge);
                self.log.push(format!("the judge is {judge}"));
            }
            4 => {
                let name = ENTRIES.choose(&mut self.random).unwrap();
                self.submit(name);
            }
            _ => self.run(),
        }
    }

    /// The standings after a full run, without what depends on the store's count or the machine.
    fn final_standings(&self, out: &str) -> Vec<Value> {
        self.game
            .bench
            .ok(&format!("run --entries entries --out {out}"));
        let mut standings = self.game.standings(&format!("--out {out}"));
        for row in &mut standings {
            row["version"].take();
            row["short_of_time"].take();
        }
        standings
    }
}

#[test]
fn after_a_full_run_the_standings_are_those_of_a_fresh_store() {
    for seed in 0..HISTORIES {
        let mut history = History::new(seed);
        (0..STEPS).for_each(|_| history.step());
        let fresh = history.final_standings("fresh");
        assert_eq!(fresh.len(), ENTRIES.len());
        let log = history.log.join("\n");
        assert_eq!(
            history.final_standings("results"),
            fresh,
            "seed {seed}:\n{log}"
        );
    }
}
