//! The commands of docs/guides/first-solver.md, in an empty folder, for each language and game.

use std::fs;

use crate::bench::{Bench, assert_contains, assert_verdict};

/// A time limit so long that a loaded machine fails no game.
const PATIENCE: &str = "--time-limit 5m";

/// The arguments of each `boardbench` command in the shell blocks of a guide.
pub fn commands(page: &str) -> Vec<String> {
    let page = format!("{}/../docs/guides/{page}.md", env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(page).unwrap();
    let blocks = page.split("```sh\n").skip(1);
    let lines = blocks.flat_map(|block| block.split("```").next().unwrap().lines());
    let commands = lines.filter_map(|line| line.strip_prefix("boardbench "));
    commands.map(str::to_owned).collect()
}

fn follow(game: &str, language: &str) {
    let bench = Bench::new();
    fs::remove_dir(bench.path("plugins")).unwrap();
    let mut commands = commands("first-solver");
    // The others play only protein, or need the reader's edit.
    commands.retain(|command| command.contains(" mine"));
    for command in commands {
        let choice = format!("--game {game} --lang {language}");
        let mut command = command.replace("--game protein --lang c", &choice);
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
#[ignore = "needs a C++ compiler"]
fn as_a_cpp_program() {
    follow_for_both_games("cpp --program");
}

#[test]
#[ignore = "needs a JDK"]
fn in_java() {
    follow_for_both_games("java");
}

#[test]
#[ignore = "needs .NET or Mono"]
fn in_csharp() {
    follow_for_both_games("csharp");
}

/// A board that it followed wrongly would leave the referee's unsolved.
#[test]
#[ignore = "needs .NET or Mono"]
fn the_csharp_protein_board_follows_every_operation() {
    let bench = Bench::new();
    bench.ok("new mine --lang csharp");
    let source = fs::read_to_string(bench.path("plugins/mine/Main.cs")).unwrap();
    let (before, body) = source
        .split_once("public Move Move(Board board)\n    {")
        .unwrap();
    let stirring = "int calls;
        public Move Move(Board board) {
            Rect all = board.Protein;
            int side = Math.Min(all.Width, all.Height);
            if (++calls % 7 == 0 && calls < 300)
                return new Move((Operation)(calls / 7 % 6), new Rect(all.Left, all.Top, side, side));";
    bench.write("plugins/mine/Main.cs", [before, stirring, body].concat());
    for played in bench.games(&format!("mine --build --boards protein-16:1-3 {PATIENCE}")) {
        assert_verdict(&played, "ok", "");
        assert_contains(&played["moves"].to_string(), "Rotate270");
    }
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
