//! Each way for a plugin to misbehave gets its verdict, and harms no other game.

use std::env::consts::DLL_SUFFIX;
use std::fs;

use serde_json::json;

use crate::bench::{Bench, NEARLY_SOLVED, assert_cause, assert_contains, assert_verdict, game_of};

/// A solver's name, its verdict, the type of its cause, and a figure or quotation in its detail.
type Expectation = (&'static str, &'static str, &'static str, &'static str);

/// Under Wine, the whole of the host's debug executable counts as a worker's memory.
const MEMORY_LIMIT: &str = if cfg!(windows) { "256MiB" } else { "64MiB" };

/// The C fixtures.
#[rustfmt::skip]
const FIXTURES: &[Expectation] = &[
    ("wins", "ok", "", ""),
    ("illegal", "illegal-move", "broken-rule", "3, Rotate90(1, 1, 1, 0): only squares rotate"),
    ("nonsense", "illegal-move", "unknown-action", "2139062143"),
    ("gives_up", "gave-up", "gave-up", "1: too hard"),
    ("loops", "timeout", "over-time", "2 moves"),
    ("sleeps", "timeout", "over-time", "0 moves"),
    ("late", "timeout", "over-time", "3s"),
    ("idles", "move-limit", "too-many-moves", "10000"),
    ("aborts", "crash", "signal", "0 moves"),
    ("segfaults", "crash", "signal", "(bad memory access) after 2 moves"),
    #[cfg(target_os = "linux")]
    ("overflows", "memory-limit", "over-memory", "stack"),
    #[cfg(windows)]
    ("overflows", "crash", "signal", "stack"),
    ("exits", "crash", "early-exit", "2 moves"),
    ("hangs_loading", "timeout", "over-time", "loading"),
    ("hangs_unloading", "ok", "", ""),
    ("hogs", "memory-limit", "over-memory", MEMORY_LIMIT),
    ("floods", "timeout", "over-time", ""),
    ("future_abi", "load-error", "not-loaded", "ABI version 2, but this host has version 1"),
    #[cfg(unix)]
    ("forks", "ok", "", ""),
    #[cfg(target_os = "linux")]
    ("unresolved", "load-error", "not-loaded", "undefined symbol: boardbench_test_missing_function"),
];

/// The solvers that [`add_other_troubles`] makes.
#[rustfmt::skip]
const OTHERS: &[Expectation] = &[
    ("bad_operation", "illegal-move", "broken-rule", "no such operation"),
    ("huge_rectangle", "illegal-move", "broken-rule", "outside the protein"),
    ("negative_rectangle", "illegal-move", "broken-rule", "negative size"),
    ("panics", "crash", "panicked", "3: out of ideas"),
    ("changed_layout", "load-error", "not-loaded", "layout"),
    ("truncated", "load-error", "not-loaded", "truncated"),
    ("text", "load-error", "not-loaded", "not a library"),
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
        let mut names = Vec::new();
        for &(name, verdict, ..) in FIXTURES {
            if (verdict == "timeout") == is_late {
                bench.add_fixture(name);
                names.push(name);
            }
        }
        names
    };
    add_fixtures(false);
    add_other_troubles(&bench);

    // Only those that are to run out of time get a limit that a busy machine could reach.
    let line = format!("--boards board.txt --memory-limit {MEMORY_LIMIT}");
    let mut games = bench.games(&format!("{line} --time-limit 10m"));
    let late = add_fixtures(true).join(" ");
    games.extend(bench.games(&format!("{late} {line} --time-limit 3s")));
    for (name, verdict, cause, figure) in FIXTURES.iter().chain(OTHERS) {
        if cfg!(windows) && *name == "aborts" {
            // Some of Windows's C libraries abort with an exception, and some with status 3.
            assert_verdict(game_of(&games, name), verdict, figure);
        } else {
            assert_cause(game_of(&games, name), verdict, cause, figure);
        }
    }
    let bundled = games
        .iter()
        .filter(|game| game["solver"].as_str().unwrap().starts_with("protein-"));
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
    assert_eq!(games[0]["moves"], json!(["0 2 4"]));
    assert_eq!(games[0]["score"], 17.0);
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
