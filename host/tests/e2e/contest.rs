//! A contest's folder, with `fixtures/toolkit.c` for its judge.
#![cfg(target_os = "linux")]

use std::fs;

use serde_json::Value;

use crate::bench::Bench;

pub const KINDS: [&str; 3] = ["judge", "interactor", "tester"];
pub const INTERACTIVE: [&str; 2] = ["interactor", "tester"];

const GENERATOR: &str = r#"seed=$1 bulk=0 thinking=0 fault=none
shift; eval "$@"
echo $((seed % 100)) $bulk $thinking $fault"#;

/// The game `guess`, and its solver `mine`, which scores 1 more than the seed.
pub fn contest(kind: &str) -> Bench {
    let bench = Bench::new();
    bench.compile_program("toolkit", &[]);
    bench.write("gen.sh", GENERATOR);
    let arguments = match kind {
        "judge" => "{board} {answer}",
        "interactor" => "{board}",
        _ => "{solver}",
    };
    let game = format!(
        "name = 'guess'\ngoal = 'lower'\nseeds = '0-3'\ntime_limit = '1m'\nfeatures = ['target']\n\
         generate = 'sh gen.sh {{seed}} {{options}}'\noption = '{{key}}={{value}}'\n\
         {kind} = './toolkit {kind} {arguments}'\n"
    );
    bench.write("game.toml", game);
    bench.write(
        "solver.toml",
        "name = 'mine'\ngame = 'guess'\ncommand = 'sh mine.sh'",
    );
    bench.write("mine.sh", "read first; echo '! 0'");
    bench
}

impl Bench {
    /// Adds a line to `./game.toml`.
    pub fn set_game_key(&self, line: &str) {
        let before = fs::read_to_string(self.path("game.toml")).unwrap();
        self.write("game.toml", format!("{before}{line}\n"));
    }

    /// The play of `mine`, as this script, on one board. Flags may follow the board.
    #[track_caller]
    pub fn play_script(&self, script: &str, board: &str) -> Value {
        self.write("mine.sh", script);
        let mut plays = self.games(&format!("mine --boards {board}"));
        assert_eq!(plays.len(), 1);
        plays.remove(0)
    }
}
