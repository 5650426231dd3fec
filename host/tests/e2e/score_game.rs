//! The game `g`, whose score is whatever the solver prints, and solvers for it in shell.
#![cfg(unix)]

use std::fs;

use serde_json::Value;

use crate::bench::{Bench, json_lines};

/// A board is its seed.
pub const GENERATED: &str = "generate = 'echo {seed}'";
/// The boards are the files in `in/`.
pub const FIXED: &str = "boards = 'in'";

pub struct ScoreGame {
    pub bench: Bench,
}

impl ScoreGame {
    /// `keys` are lines of `game.toml`, and must give a goal and a source of boards.
    pub fn new(keys: &[&str]) -> Self {
        let game = Self {
            bench: Bench::new(),
        };
        game.set_keys(keys);
        game.set_judge("cat \"$1\"");
        game
    }

    pub fn set_keys(&self, keys: &[&str]) {
        let common = "name = 'g'\ntime_limit = '60s'\njudge = 'sh judge.sh {answer}'\n\
                      score_pattern = '(\\S+)'";
        self.bench
            .write("game.toml", format!("{common}\n{}\n", keys.join("\n")));
    }

    /// The script finds the answer's file in `$1`, and prints the score.
    pub fn set_judge(&self, script: &str) {
        self.bench.write("judge.sh", script);
    }

    /// Writes a solver into `plugins/`. The script finds the board's first line in `$n`.
    pub fn solver(&self, name: &str, script: &str) {
        self.write_program(&format!("plugins/{name}"), script);
    }

    /// Like [`Self::solver`], for an entry in `entries/`.
    pub fn entry(&self, name: &str, script: &str) {
        self.write_program(&format!("entries/{name}"), script);
    }

    fn write_program(&self, folder: &str, script: &str) {
        let manifest = "game = 'g'\ncommand = 'sh solve.sh'";
        self.bench.write(&format!("{folder}/solver.toml"), manifest);
        self.bench
            .write(&format!("{folder}/solve.sh"), format!("read n\n{script}\n"));
    }

    pub fn remove(&self, file: &str) {
        fs::remove_file(self.bench.path(file)).unwrap();
    }

    /// What a command prints as one JSON value.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.bench.ok(line)).unwrap()
    }

    /// The rows of `report --standings`.
    #[track_caller]
    pub fn standings(&self, flags: &str) -> Vec<Value> {
        json_lines(
            &self
                .bench
                .ok(&format!("report --standings --format json {flags}")),
        )
    }
}

/// Some fields of each row, as an array of arrays.
pub fn fields<'a>(rows: impl IntoIterator<Item = &'a Value>, names: &[&str]) -> Value {
    let of_row = |row: &Value| {
        names
            .iter()
            .map(|name| row[name].clone())
            .collect::<Value>()
    };
    rows.into_iter().map(of_row).collect()
}

/// The elements of a JSON array.
#[track_caller]
pub fn rows(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}
