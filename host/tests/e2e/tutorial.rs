//! The tutorial's own commands, in an empty folder, for each language and game.

use std::fs;

use crate::bench::{Bench, assert_contains, assert_verdict};

/// So that a loaded machine fails no game.
const PATIENCE: &str = "--time-limit 5m";

/// Those in the shell blocks of a page of the manual.
pub fn commands(page: &str) -> Vec<String> {
    let page = format!("{}/../docs/{page}.md", env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(page).unwrap();
    let blocks = page.split("```sh\n").skip(1);
    let lines = blocks.flat_map(|block| block.split("```").next().unwrap().lines());
    let commands = lines.map(|line| line.strip_prefix("boardbench ").unwrap().to_owned());
    commands.collect()
}

fn follow(game: &str, language: &str) {
    let bench = Bench::new();
    fs::remove_dir(bench.path("plugins")).unwrap();
    for command in commands("tutorial") {
        let choice = format!("--game {game} --lang {language}");
        let mut command = command.replace("--game protein --lang rust", &choice);
        if command.starts_with("run") || command.starts_with("check") {
            command = format!("{command} {PATIENCE}");
        }
        if command.contains("--watch") {
            bench.start(&command).wait_for("Watching");
        } else {
            let printed = bench.run(&command).expect(0);
            assert!(!printed.stderr.contains("plugins/mine"), "{printed:?}");
        }
    }
    assert_contains(&bench.ok("report"), game);
    let games = bench.games(&format!("mine {PATIENCE}"));
    assert!(games.len() >= 10);
    for played in &games {
        assert_verdict(played, "ok", "");
        assert!(played["game"] == game && played["score"].as_f64() > Some(0.0));
    }
}

fn follow_for_both_games(language: &str) {
    follow("protein", language);
    follow("crystal", language);
}

#[test]
fn in_c() {
    follow_for_both_games("c");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn in_cpp() {
    follow_for_both_games("cpp");
}

#[test]
#[ignore = "needs Python"]
fn in_python() {
    follow_for_both_games("python");
}

#[test]
#[ignore = "compiles the plugin API"]
fn in_rust() {
    follow_for_both_games("rust");
}
