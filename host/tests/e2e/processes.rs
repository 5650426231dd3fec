//! However the host ends, it leaves no process and no temporary file.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::bench::{
    BOARDBENCH, Bench, NEARLY_SOLVED, Printed, assert_contains, eventually, json_lines,
};

fn with_own_temporary_folder(bench: &Bench, line: &str) -> Command {
    fs::create_dir_all(bench.path("tmp")).unwrap();
    let mut command = bench.command(line);
    command
        .env("TMPDIR", bench.path("tmp"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn is_clean(bench: &Bench) -> bool {
    bench.processes().count() == 0 && fs::read_dir(bench.path("tmp")).unwrap().count() == 0
}

#[test]
fn nothing_is_left_after_a_normal_end() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.add_fixture("forks");
    for flag in ["", "--no-sandbox"] {
        let line = format!("run forks --boards board.txt --strict {flag}");
        Printed::from(with_own_temporary_folder(&bench, &line).output().unwrap()).expect(0);
        assert!(is_clean(&bench));
    }
}

#[test]
fn nothing_is_left_after_any_signal() {
    /// The host, the keeper, the worker and its grandchild.
    const RUNNING: usize = 4;
    let bench = Bench::new();
    bench.compile("forks", "forks", &["-DHANG"]);
    let endings = [
        (Signal::INT, Some(130)),
        (Signal::TERM, Some(143)),
        (Signal::KILL, None),
    ];
    for (signal, status) in endings {
        for flag in ["", "--no-sandbox"] {
            let line = format!("run forks --boards protein-8 --jobs 1 --time-limit 1h {flag}");
            let mut host = with_own_temporary_folder(&bench, &line).spawn().unwrap();
            eventually("the solver forks", || bench.processes().count() >= RUNNING);
            kill_process(Pid::from_child(&host), signal).unwrap();
            assert_eq!(host.wait().unwrap().code(), status);
            eventually("all is cleaned up", || is_clean(&bench));
        }
    }
    assert_eq!(
        bench.ok("report --format csv").lines().count(),
        1,
        "a stopped game has no verdict"
    );
}

#[test]
fn ctrl_c_prints_the_ranking_so_far() {
    let bench = Bench::new();
    bench.add_fixture("sleeps");
    let line = "run protein-simple sleeps --boards protein-8 --jobs 1 --time-limit 1h";
    let mut host = with_own_temporary_folder(&bench, line).spawn().unwrap();
    eventually("a game is saved", || {
        bench.run("report --format csv").stdout.lines().count() == 2
    });
    kill_process(Pid::from_child(&host), Signal::INT).unwrap();
    let lines = BufReader::new(host.stderr.take().unwrap()).lines();
    let said: String = lines.map(Result::unwrap).collect();
    assert_contains(&said, "Stopped after 1 of 40 games");
    assert_contains(
        &Printed::from(host.wait_with_output().unwrap())
            .expect(130)
            .stdout,
        "1  protein-simple",
    );
}

#[test]
fn five_thousand_failing_games_need_only_a_few_descriptors() {
    let bench = Bench::new();
    for name in ["aborts", "exits", "gives_up", "illegal"] {
        bench.add_fixture(name);
    }
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "ulimit -n 64 && exec \"$@\"", "sh", BOARDBENCH])
        .current_dir(bench.path(""));
    limited.args(
        "run aborts exits gives_up illegal --boards protein-8:1-1250 --jobs 2 --json".split(' '),
    );
    let games = json_lines(&Printed::from(limited.output().unwrap()).expect(0).stdout);
    let count = |verdict| {
        games
            .iter()
            .filter(|game| game["verdict"] == verdict)
            .count()
    };
    assert_eq!(
        ["crash", "gave-up", "illegal-move"].map(count),
        [2500, 1250, 1250]
    );
}

#[test]
fn a_game_that_the_host_slept_through_is_played_again() {
    let bench = Bench::new();
    bench.write_signalling(
        "solve",
        "echo >> starts; until [ -e go ]; do sleep 0.05; done; echo 0",
    );
    let line = "run 'exec:sh solve' --boards crystal:1 --time-limit 1h --no-sandbox --strict";
    let host = with_own_temporary_folder(&bench, line).spawn().unwrap();
    let starts = || fs::read(bench.path("starts")).unwrap_or_default().len();
    eventually("the game starts", || starts() == 1);
    for signal in [Signal::STOP, Signal::CONT] {
        kill_process(Pid::from_child(&host), signal).unwrap();
    }
    eventually("the game starts again", || starts() == 2);
    bench.write("go", "");
    Printed::from(host.wait_with_output().unwrap()).expect(0);
}

#[test]
fn memory_that_forked_processes_share_counts_once() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.add_fixture("shares");
    bench.ok("run shares --boards board.txt --memory-limit 128MiB --strict");
}
