//! Each way for a plugin to misbehave gets its verdict, and harms no other game.

use std::env::consts::DLL_SUFFIX;
use std::fs;

use serde_json::json;

use crate::bench::{Bench, NEARLY_SOLVED, assert_contains, assert_verdict, game_of};

/// Each C fixture, with its verdict and a part of its detail.
const FIXTURES: &[(&str, &str, &str)] = &[
    ("wins", "ok", ""),
    (
        "illegal",
        "illegal-move",
        "move 3, Rotate90(1, 1, 1, 0): only squares rotate",
    ),
    ("nonsense", "illegal-move", "move 1, action 2139062143"),
    ("gives_up", "gave-up", "gave up at move 1: too hard"),
    ("loops", "timeout", "after 2 moves; the limit is 3s"),
    ("sleeps", "timeout", "after 0 moves"),
    ("late", "timeout", "the limit is 3s"),
    ("idles", "move-limit", "no end after 10000 moves"),
    ("aborts", "crash", "after 0 moves"),
    ("segfaults", "crash", "(bad memory access) after 2 moves"),
    #[cfg(target_os = "linux")]
    ("overflows", "memory-limit", "stack"),
    #[cfg(windows)]
    ("overflows", "crash", "stack"),
    ("exits", "crash", "exited with status 0 after 2 moves"),
    ("hangs_loading", "timeout", "while loading"),
    ("hangs_unloading", "ok", ""),
    ("hogs", "memory-limit", "the limit is 64MiB"),
    ("floods", "timeout", ""),
    (
        "future_abi",
        "load-error",
        "ABI version 2, but this host has version 1",
    ),
    #[cfg(unix)]
    ("forks", "ok", ""),
    #[cfg(target_os = "linux")]
    (
        "unresolved",
        "load-error",
        "undefined symbol: boardbench_test_missing_function",
    ),
];

/// What [`add_other_troubles`] makes.
const OTHERS: &[(&str, &str, &str)] = &[
    (
        "bad_operation",
        "illegal-move",
        "the game has no such operation",
    ),
    ("huge_rectangle", "illegal-move", "outside the protein"),
    ("negative_rectangle", "illegal-move", "negative size"),
    ("panics", "crash", "panicked at move 3: out of ideas"),
    ("changed_layout", "load-error", "layout"),
    ("truncated", "load-error", "truncated"),
    ("text", "load-error", "not a library"),
];

fn add_other_troubles(bench: &Bench) {
    bench.compile("nonsense", "bad_operation", &["-DFILL=0x80", "-DKEEP=4"]);
    bench.compile("nonsense", "huge_rectangle", &["-DFILL=0x7f", "-DKEEP=8"]);
    bench.compile(
        "nonsense",
        "negative_rectangle",
        &["-DFILL=0x80", "-DKEEP=8"],
    );
    bench.add_rust_fixture("panics");
    bench.add_rust_fixture("changed_layout");
    let whole = fs::read(bench.add_fixture("wins")).unwrap();
    bench.write(&format!("plugins/truncated{DLL_SUFFIX}"), &whole[..4096]);
    bench.write(&format!("plugins/text{DLL_SUFFIX}"), "not a solver\n");
}

#[test]
fn every_misbehaviour_gets_its_verdict_beside_a_good_solver() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.write("plugins/notes.txt", "a stray file");
    bench.write("plugins/settings.toml", "colour = 'red'");
    let alone = bench.games("protein-greedy --boards board.txt --out alone");
    let add_fixtures = |is_late: bool| -> Vec<&str> {
        let chosen = FIXTURES.iter().filter(|it| (it.1 == "timeout") == is_late);
        let names = chosen.map(|it| it.0);
        names
            .inspect(|name| drop(bench.add_fixture(name)))
            .collect()
    };
    add_fixtures(false);
    add_other_troubles(&bench);

    // Only those that are to run out of time get a limit that a busy machine could reach.
    let line = "--boards board.txt --memory-limit 64MiB";
    let mut games = bench.games(&format!("{line} --time-limit 10m"));
    let late = add_fixtures(true).join(" ");
    games.extend(bench.games(&format!("{late} {line} --time-limit 3s")));
    for (name, verdict, detail) in FIXTURES.iter().chain(OTHERS) {
        assert_verdict(game_of(&games, name), verdict, detail);
    }
    let bundled = games
        .iter()
        .filter(|it| it["solver"].as_str().unwrap().starts_with("protein-"));
    assert_eq!(games.len(), FIXTURES.len() + OTHERS.len() + bundled.count());
    assert_verdict(game_of(&games, "protein-greedy"), "ok", "");
    assert_eq!(
        game_of(&games, "protein-greedy")["moves"],
        alone[0]["moves"]
    );

    let crashed = game_of(&games, "segfaults");
    assert_eq!(
        crashed["moves"],
        json!(["FlipH(1, 1, 0, 0)", "FlipH(1, 1, 0, 0)"])
    );
    assert_contains(crashed["log"].as_str().unwrap(), "last words");
}

#[test]
fn gigabytes_of_output_leave_a_small_log_with_its_head_and_tail() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.compile("floods", "floods", &["-DMEBIBYTES=2048"]);
    let games = bench.games("floods --boards board.txt --time-limit 10m");
    assert_verdict(&games[0], "ok", "");
    let log = games[0]["log"].as_str().unwrap();
    assert!(log.starts_with("first") && log.trim_end().ends_with("last") && log.len() < 17_000);
    assert_contains(log, "bytes left out");
}

#[test]
fn a_plugin_in_c_needs_nothing_but_the_header() {
    let bench = Bench::new();
    bench.write("board.txt", "2\n.4.\n...\n3\n7\n5\n0\n0\n");
    bench.compile(
        "lanterns",
        "lanterns",
        &["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"],
    );
    let games = bench.games("lanterns --boards board.txt");
    assert_eq!(
        (&games[0]["moves"], &games[0]["score"]),
        (&json!(["0 2 4"]), &json!(17.0))
    );
}

#[test]
#[cfg(unix)]
fn a_solver_that_kills_its_parent_ends_only_its_own_game() {
    let bench = Bench::new();
    bench.add_fixture("kills_parent");
    let games =
        bench.games("kills_parent protein-simple --boards protein-8:1-2 --jobs 1 --no-sandbox");
    let verdicts: Vec<_> = games.iter().map(|game| &game["verdict"]).collect();
    assert_eq!(verdicts, ["crash", "ok", "ok", "crash"]);
}
