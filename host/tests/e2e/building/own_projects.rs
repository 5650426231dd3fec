//! Plugins that their authors build in projects of their own, as docs/reference/plugins.md describes.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use crate::bench::{Bench, NEARLY_SOLVED, Printed, assert_verdict, game_of, is_available};

const RUN: &str = "--boards board.txt --time-limit 5m";

fn bench_with_board() -> Bench {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench
}

/// The block of code in the manual's page on plugins that holds `part`.
fn example(part: &str) -> &'static str {
    let page = include_str!("../../../../docs/reference/plugins.md");
    let mut blocks = page.split("```").skip(1).step_by(2);
    let block = blocks.find(|block| block.contains(part)).unwrap();
    block.split_once('\n').unwrap().1
}

fn run_shell(bench: &Bench, script: &str) {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(bench.path(""));
    Printed::from(shell.env_remove("CARGO_TARGET_DIR").output().unwrap()).expect(0);
}

#[test]
fn a_library_that_a_plugin_links_to_plays_with_it_and_is_not_ranked() {
    let bench = bench_with_board();
    bench.compile("needs_helper", "libhelper", &["-DHELPER"]);
    let flags = ["-Lplugins", "-lhelper", "-Wl,-rpath,$ORIGIN"];
    bench.compile("needs_helper", "needy", &flags);
    assert!(!bench.ok("list").contains("libhelper"));
    assert_verdict(&bench.games(&format!("needy {RUN}"))[0], "ok", "");

    fs::remove_file(bench.path("plugins/needy.so")).unwrap();
    let alone = bench.games(&format!("libhelper {RUN}"));
    assert_verdict(&alone[0], "load-error", "add BOARDBENCH_PLUGIN(");
}

#[test]
fn the_manuals_go_plugin_plays() {
    if !is_available("Go", Command::new("go").arg("version").output().is_ok()) {
        return;
    }
    let bench = bench_with_board();
    bench.ok("new first --lang c");
    bench.write("mine/main.go", example("package main"));
    bench.write("mine/glue.c", example("_cgo_export.h"));
    run_shell(&bench, example("-buildmode=c-shared"));
    let games = bench.games(&format!("mine {RUN}"));
    assert_verdict(game_of(&games, "mine"), "ok", "");
}
