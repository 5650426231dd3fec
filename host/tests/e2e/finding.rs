//! What in the plugins folder is a solver. Nothing that is meant as one is skipped in silence.

use std::env::consts::DLL_SUFFIX;
use std::fs;

use crate::bench::{Bench, NEARLY_SOLVED, assert_contains, assert_verdict, game_of, json_lines};

#[test]
fn a_library_plays_from_a_folder_of_its_name_and_any_other_gets_a_warning() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    let library = fs::read(bench.add_fixture("wins")).unwrap();
    fs::remove_file(bench.path(&format!("plugins/wins{DLL_SUFFIX}"))).unwrap();
    for file in ["alice/alice", "alice/needed", "bob/solver"] {
        bench.write(&format!("plugins/{file}{DLL_SUFFIX}"), &library);
    }
    bench.write("plugins/carol/solver.c", "");

    let run = bench.run("run --boards board.txt --json").expect(0);
    assert_verdict(game_of(&json_lines(&run.stdout), "wins"), "ok", "");
    assert_verdict(&bench.games("alice --boards board.txt")[0], "ok", "");
    for warnings in [
        run.stderr,
        bench.run("list").stderr,
        bench.refusal("run bob"),
    ] {
        assert_contains(&warnings, &format!("solver{DLL_SUFFIX} is left out"));
        assert_contains(&warnings, "carol is not built yet");
        assert!(!warnings.contains("needed"), "{warnings}");
    }
}

#[test]
fn a_mistyped_solver_file_is_a_load_error() {
    let bench = Bench::new();
    bench.write("plugins/empty/solver.toml", "");
    bench.write("plugins/inner/solver.toml", "game: 'crystal'");
    bench.write("plugins/outer.toml", "game: 'crystal'\ncommand: 'echo 0'");
    bench.write("plugins/rustfmt.toml", "max_width = 100");
    let games = bench.games("empty inner outer --boards crystal:1");
    for name in ["empty", "inner", "outer"] {
        assert_verdict(game_of(&games, name), "load-error", ".toml:");
    }
    assert!(!bench.ok("list").contains("rustfmt"));
}

#[test]
#[cfg(unix)]
fn a_link_that_leads_nowhere_is_a_load_error_or_a_warning() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    fs::create_dir(bench.path("plugins/c")).unwrap();
    for link in ["a.so", "b.toml", "c/solver.toml", "folder"] {
        std::os::unix::fs::symlink("gone", bench.path("plugins").join(link)).unwrap();
    }
    let run = bench
        .run("run --boards board.txt --json --strict")
        .expect(1);
    let games = json_lines(&run.stdout);
    for name in ["a", "b", "c"] {
        assert_verdict(game_of(&games, name), "load-error", "cannot read");
    }
    assert_contains(&run.stderr, "plugins/folder is a link that leads nowhere");
}
