//! `check --debug` leads from a program's crash to its line.

use std::fs;
use std::process::Command;

use crate::bench::{Printed, assert_contains, is_available};
use crate::score_game::{GENERATED, ScoreGame};

/// It writes past its array in line 6, on the board 2 alone.
const OVERRUN: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n\
    int n, *cells = malloc(2 * sizeof n);\n\
    if (scanf(\"%d\", &n) == 1) fprintf(stderr, \"thinking of %d\\n\", n);\n\
    ((volatile int *)cells)[n] = n;\n\
    if (n == 2) abort();\n\
    printf(\"%d\\n\", n);\n}\n";

const PANIC: &str = "fn main() {\n    let none = std::env::args().count() - 1;\n    \
                     println!(\"{}\", none - 1);\n}\n";

fn game_with(build: &str, command: &str) -> ScoreGame {
    let game = ScoreGame::new(&["goal = 'higher'", "seeds = '1-2'", GENERATED]);
    let manifest = format!("name = 'mine'\nbuild = '{build}'\ncommand = '{command}'");
    game.bench.write("solver.toml", manifest);
    game
}

fn has_sanitizers(game: &ScoreGame) -> bool {
    let mut compiler = Command::new("cc");
    compiler.args(["-fsanitize=address,undefined", "main.c", "-o", "/dev/null"]);
    let built = compiler.current_dir(game.bench.path("")).output();
    is_available("the sanitizers", built.unwrap().status.success())
}

fn debug(game: &ScoreGame) -> Printed {
    game.bench.run("check --debug --board g:2").expect(1)
}

#[test]
fn a_crash_points_to_the_command_that_shows_its_line() {
    let game = game_with("cc -O2 -s main.c -o solver", "./solver");
    let bench = &game.bench;
    bench.write("main.c", OVERRUN);
    if !has_sanitizers(&game) {
        return;
    }
    let ran = bench.run("run");
    let ran = ran.stdout + &ran.stderr;
    let (_, flags) = ran.split_once("boardbench check ").expect(&ran);
    let kept =
        || ["solver", "results/results.sqlite"].map(|file| fs::read(bench.path(file)).unwrap());
    let before = kept();

    let printed = bench.run(&format!("check {}", flags.lines().next().unwrap()));
    assert_contains(&printed.stderr, "thinking of 2\n");
    assert_contains(&printed.stderr, "heap-buffer-overflow");
    assert_contains(&printed.expect(1).stdout, "\nat main.c:6\n");
    assert!(before == kept());
}

#[test]
fn a_build_behind_a_script_gets_the_flags_too() {
    let game = game_with("sh build.sh", "out/solver");
    game.bench.write("main.c", OVERRUN);
    let script = "mkdir -p out && cc -O2 -c main.c -o out/main.o && cc out/main.o -o out/solver";
    game.bench.write("build.sh", script);
    if has_sanitizers(&game) {
        assert_contains(&debug(&game).stdout, "\nat main.c:6\n");
        assert!(!game.bench.path("results").exists());
    }
}

#[test]
fn a_build_that_refuses_the_sanitizers_is_debugged_without_them() {
    let game = game_with("cc main.c -o solver", "./solver");
    let refusal = "#ifdef __SANITIZE_ADDRESS__\n#error no sanitizers\n#endif\n";
    game.bench.write("main.c", format!("{refusal}{OVERRUN}"));
    let printed = debug(&game);
    assert_contains(&printed.stderr, "does not build with the sanitizers");
    assert_contains(&printed.stdout, "SIGABRT");
}

#[test]
fn rust_is_checked_for_overflow_alone_and_under_cargo() {
    let cargo = "cargo build --release --quiet --target-dir target";
    for (build, command) in [
        ("rustc -O src/main.rs", "./main"),
        (cargo, "target/release/mine"),
    ] {
        let game = game_with(build, command);
        let package = "[package]\nname = 'mine'\nversion = '1.0.0'\nedition = '2021'\n[workspace]";
        game.bench.write("Cargo.toml", package);
        game.bench.write("src/main.rs", PANIC);
        let log = debug(&game).stderr;
        assert_contains(&log, "subtract with overflow");
        assert_contains(&log, "src/main.rs:3:");
        assert_contains(&log, "stack backtrace");
    }
}

#[test]
fn an_entry_and_a_plugin_are_refused_with_what_to_do() {
    let game = game_with("true", "true");
    game.entry("theirs", "echo 1");
    let refusal = game.bench.refusal("check entry:entries/theirs --debug");
    assert_contains(&refusal, "no containment");
    game.bench.add_fixture("segfaults");
    assert_contains(&game.bench.refusal("check segfaults --debug"), "gdb");
}
