//! What only Windows does: DLLs with dependencies, `cmd` lines, and clean-up by a Job Object.
#![cfg(windows)]

use std::fs;
use std::process::Stdio;

use crate::bench::{
    BOARDBENCH, Bench, NEARLY_SOLVED, assert_contains, assert_verdict, eventually, game_of,
};

fn bench_with_board() -> Bench {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench
}

#[test]
fn a_dll_finds_what_it_needs_beside_it_or_names_what_is_missing() {
    let bench = bench_with_board();
    let helper = bench.compile("needs_helper", "helper", &["-DHELPER"]);
    bench.compile("needs_helper", "needy", &["plugins/helper.dll"]);
    assert!(!bench.ok("list").contains("helper"));
    assert_verdict(&bench.games("needy --boards board.txt")[0], "ok", "");

    fs::remove_file(helper).unwrap();
    let games = bench.games("needy --boards board.txt --fresh");
    assert_verdict(&games[0], "load-error", "it needs helper.dll");
}

#[test]
fn programs_get_the_board_their_settings_and_their_verdicts() {
    let bench = bench_with_board();
    bench.write("plugins/the move.txt", "Invert(1, 1, 1, 1)\r\n");
    bench.write("plugins/notes.txt", "not a program");
    bench.write("plugins/batch.cmd", "@type \"the move.txt\"\r\n");
    let host = std::path::absolute(BOARDBENCH).unwrap();
    let nested = format!(r#""{}" stdio protein-greedy"#, host.display());
    let programs = [
        (r#"type "the move.txt""#, "ok", ""),
        (r".\batch.cmd", "ok", ""),
        ("echo Invert %width% 1 1 1", "ok", ""),
        (&*nested, "ok", ""),
        ("echo no move", "illegal-move", "'no move'"),
        (
            "echo oh no 1>&2 & exit 7",
            "crash",
            "status 7 after 0 moves; it printed 'oh no'",
        ),
        ("notes.txt", "load-error", "cannot start"),
    ];
    let names: Vec<String> = (0..programs.len())
        .map(|number| format!("p{number}"))
        .collect();
    for (name, (command, _, _)) in names.iter().zip(programs) {
        let mut manifest = format!("game = 'protein'\ncommand = '{command}'\n");
        if command.ends_with(".cmd") {
            manifest += "files = ['the move.txt']";
        }
        bench.write(&format!("plugins/{name}.toml"), manifest);
    }
    let line = "--boards board.txt --param width=1 --time-limit 1m";
    let games = bench.games(&format!("{} {line}", names.join(" ")));
    for (name, (_, verdict, detail)) in names.iter().zip(programs) {
        assert_verdict(game_of(&games, name), verdict, detail);
    }
}

/// The file that `spawns.c` has its process hold cannot be removed while that lives.
fn is_clean(bench: &Bench) -> bool {
    let _ = fs::remove_file(bench.path("held"));
    !bench.path("held").exists() && fs::read_dir(bench.path("tmp")).unwrap().count() == 0
}

fn start(bench: &Bench, line: &str) -> std::process::Child {
    fs::create_dir(bench.path("tmp")).unwrap();
    let mut command = bench.command(line);
    let folder = bench.path("").display().to_string().replace('\\', "/");
    command.args(["--param", &format!("folder={folder}")]);
    command.env("TMP", bench.path("tmp"));
    command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

#[test]
fn nothing_is_left_after_a_normal_end() {
    let bench = bench_with_board();
    bench.compile("windows/spawns", "spawns", &[]);
    let mut host = start(
        &bench,
        "run spawns --boards board.txt --time-limit 1h --strict",
    );
    assert!(host.wait().unwrap().success());
    eventually("all is cleaned up", || is_clean(&bench));
}

#[test]
fn nothing_is_left_after_the_host_is_killed() {
    let bench = bench_with_board();
    bench.compile("windows/spawns", "spawns", &["-DHANG"]);
    let mut host = start(&bench, "run spawns --boards board.txt --time-limit 1h");
    eventually("the solver starts a process", || {
        bench.path("spawned").exists()
    });
    assert!(fs::remove_file(bench.path("held")).is_err());
    host.kill().unwrap();
    host.wait().unwrap();
    eventually("all is cleaned up", || is_clean(&bench));
}

#[test]
fn one_warning_says_that_solvers_are_not_contained() {
    let bench = Bench::new();
    let line = "run protein-simple --boards protein-8:1-3 --fresh";
    let warned = bench.run(line).expect(0).stderr;
    assert_contains(&warned, "--no-sandbox");
    assert_eq!(warned.matches("not contained").count(), 1);
    let unasked = bench.run(&format!("{line} --no-sandbox")).expect(0).stderr;
    assert!(!unasked.contains("not contained"));
}
