//! `check --in-process` gives a program the verdict that `run` gives it, with or without a debugger.
#![cfg(target_os = "linux")]

mod debug_builds;

use std::process::Command;

use crate::bench::{BOARDBENCH, Bench, Printed, assert_cause, assert_contains, is_available};
use crate::contest::{KINDS, contest};

/// Plays `mine.sh` on a board in a run and in process, and expects the same failure of both.
#[track_caller]
fn assert_fails_both_ways(bench: &Bench, board: &str, verdict: &str, cause: &str) {
    let solver = "'exec:sh mine.sh'";
    let play = bench
        .games(&format!("{solver} --boards {board} --time-limit 5m"))
        .remove(0);
    assert_cause(&play, verdict, cause, "");
    let checked = bench.run(&format!("check {solver} --board {board} --in-process"));
    let detail = play["detail"].as_str().unwrap();
    assert_contains(&checked.expect(1).stdout, &format!(": {verdict}: {detail}"));
}

/// What gdb prints, with the verdict, when it takes `steps` on a check of `solver`.
fn under_gdb(bench: &Bench, solver: &str, steps: &[&str]) -> Option<String> {
    let has_gdb = Command::new("gdb").arg("--version").output().is_ok();
    if !is_available("gdb", has_gdb) {
        return None;
    }
    let mut gdb = Command::new("gdb");
    gdb.args(["-nx", "-batch", "-iex", "set auto-solib-add off"]);
    for step in steps {
        gdb.args(["-ex", step]);
    }
    gdb.args(["--args", BOARDBENCH, "check", solver, "--in-process"]);
    let printed = Printed::from(gdb.current_dir(bench.path("")).output().unwrap());
    Some(printed.stdout + &printed.stderr)
}

/// Whether the kernel tells a process how another, which is not its child, has ended.
fn keeps_exit_statuses() -> bool {
    let release = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap();
    let version: Vec<u32> = release
        .split(['.', '-'])
        .map_while(|part| part.parse().ok())
        .collect();
    version[..] >= [6, 15][..]
}

#[test]
fn a_program_of_a_built_in_game_fails_as_in_a_run() {
    let bench = Bench::new();
    for (script, verdict, cause) in [
        ("printf '2\\n0 2'; kill -ABRT $$", "crash", "signal"),
        ("printf '2\\n0 2'", "illegal-move", "unreadable-move"),
        ("echo 2", "crash", "early-exit"),
        (
            "echo MemoryError >&2; exit 1",
            "memory-limit",
            "allocation-failed",
        ),
    ] {
        bench.write("mine.sh", script);
        assert_fails_both_ways(&bench, "crystal:1", verdict, cause);
    }
}

#[test]
fn a_program_that_ends_badly_after_its_answer_fails_as_in_a_run() {
    for kind in KINDS {
        let bench = contest(kind);
        bench.write("mine.sh", "echo '! 0'; sleep 0.4; exit 3");
        assert_fails_both_ways(&bench, "guess:7", "crash", "exit-status");
    }
}

#[test]
fn a_program_is_told_of_its_limits_but_runs_to_its_end() {
    let bench = Bench::new();
    bench.write(
        "mine.sh",
        "sleep 0.1; echo 0; sleep 0.6; echo told $BOARDBENCH_TIME_LIMIT_MS >&2",
    );
    let line = "check 'exec:sh mine.sh' --game crystal --in-process --time-limit 5ms";
    assert_contains(&bench.run(line).expect(0).stderr, "told 5\n");
}

#[test]
fn a_fault_under_gdb_is_a_crash() {
    for kind in KINDS {
        let bench = contest(kind);
        bench.compile_program("faults_late", &["-g"]);
        for (steps, signal) in [(&["run", "cont"][..], "SIGSEGV"), (&["run"], "SIGKILL")] {
            let Some(printed) = under_gdb(&bench, "exec:./faults_late", steps) else {
                return;
            };
            assert_contains(&printed, "faults_late.c:");
            if keeps_exit_statuses() {
                assert_contains(&printed, &format!("crash: died of {signal}"));
            } else {
                assert_contains(&printed, "Linux before 6.15");
            }
        }
    }
}

#[test]
fn a_program_that_cannot_start_under_gdb_is_a_load_error() {
    let bench = contest("judge");
    bench.write("notes.txt", "not a program");
    if let Some(printed) = under_gdb(&bench, "exec:./notes.txt", &["run"]) {
        assert_contains(&printed, "load-error: cannot start");
    }
}
