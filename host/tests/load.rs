//! Other work on a solver's core is noticed, and is never held against the solver.
//!
//! These tests keep a core busy on purpose. Cargo runs one test binary at a time, so in a binary of
//! their own they cannot make the solvers of other tests time out.
#![cfg(target_os = "linux")]

#[allow(dead_code, reason = "shared with the end-to-end tests")]
#[path = "e2e/bench.rs"]
mod bench;
#[allow(dead_code, reason = "shared with the end-to-end tests")]
#[path = "e2e/contest.rs"]
mod contest;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
use serde_json::Value;

use crate::bench::{Bench, NEARLY_SOLVED, assert_contains, assert_verdict, game_of};
use crate::contest::{KINDS, contest};

const KEPT_WAITING: &str = "other work kept it waiting for its core";

/// Does some work on one core, beside 8 busy loops. One test does so at a time.
fn under_load<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let is_done = AtomicBool::new(false);
    let started = Instant::now();
    let mut core = CpuSet::new();
    core.set(sched_getcpu());
    let pin = || sched_setaffinity(None, &core).unwrap();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                pin();
                while !is_done.load(Ordering::Relaxed) && started.elapsed().as_secs() < 30 {
                    std::hint::spin_loop();
                }
            });
        }
        let worker = scope.spawn(|| {
            pin();
            work()
        });
        let done = worker.join();
        is_done.store(true, Ordering::Relaxed);
        done.unwrap()
    })
}

fn waited(game: &Value) -> Duration {
    Duration::from_secs_f64(game["waited_seconds"].as_f64().unwrap())
}

/// The machine that runs the tests may never be idle, but then the game has to say so.
#[track_caller]
fn assert_played_again(game: &Value) {
    assert_eq!(game["reused"], false, "{game}");
    if game["verdict"] != "ok" {
        assert_verdict(game, "timeout", KEPT_WAITING);
    }
}

#[test]
fn a_timeout_under_load_is_named_and_never_reused() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.add_fixture("works");
    bench.compile_program("works", &[]);
    let plugin = "plugins/works.so --boards board.txt --time-limit 300ms";
    let program = "'exec:./works 0' --boards crystal:1 --time-limit 300ms";
    for line in [plugin, program] {
        let games = under_load(|| bench.games(line));
        assert_verdict(&games[0], "timeout", KEPT_WAITING);
        assert!(!waited(&games[0]).is_zero());
        assert_contains(&bench.ok("report"), "The machine was busy");
        assert_played_again(&bench.games(line)[0]);
    }
}

#[test]
fn a_timeout_under_load_is_never_reused_under_any_kind_of_judge() {
    let script = "./works '! 0'";
    let board = "guess:7 --time-limit 250ms --no-sandbox";
    for kind in KINDS {
        let bench = contest(kind);
        bench.compile_program("works", &[]);
        let play = under_load(|| bench.play_script(script, board));
        assert_verdict(&play, "timeout", KEPT_WAITING);
        assert_played_again(&bench.play_script(script, board));
    }
}

#[test]
fn a_solver_of_many_short_processes_is_seen_to_wait_and_is_played_three_times_at_most() {
    let bench = Bench::new();
    bench.write_signalling("forks", "echo >> starts; while :; do /bin/true; done");
    let line = "'exec:sh forks' --boards crystal:1 --time-limit 300ms --no-sandbox";
    assert_verdict(
        &under_load(|| bench.games(line))[0],
        "timeout",
        KEPT_WAITING,
    );
    assert_eq!(std::fs::read(bench.path("starts")).unwrap().len(), 3);
}

#[test]
fn a_solver_that_sleeps_past_its_limit_is_late_whatever_the_load() {
    let bench = Bench::new();
    let line = "'exec:sleep 60' --boards crystal:1 --time-limit 1s";
    let games = under_load(|| bench.games(line));
    assert_verdict(&games[0], "timeout", "the limit is 1s");
    assert_eq!(waited(&games[0]), Duration::ZERO);
    assert_eq!(bench.games(line)[0]["reused"], true);
}

#[test]
fn a_solved_game_that_was_short_of_time_is_reported_and_played_again() {
    for work in ["-DMILLISECONDS=150", "-DMILLISECONDS=11"] {
        let mut bench = Bench::new();
        bench.keeps_waits = true;
        bench.compile_program("works", &[work]);
        let line = "'exec:./works 0' --boards crystal:1 --time-limit 1m";
        let printed = under_load(|| bench.ok(&format!("run {line} --strict")));
        assert_contains(&printed, "short of time in 1 solved game");
        assert_contains(&bench.ok("report --standings"), "short of time in 1 game");
        assert_eq!(bench.games(line)[0]["reused"], false);
    }
}

#[test]
fn a_judge_and_a_generator_that_were_kept_waiting_are_not_late() {
    let bench = Bench::new();
    bench.compile_program("works", &[]);
    bench.write(
        "game.toml",
        "name = 'slow'\ngoal = 'lower'\nseeds = '1'\ndeadline = '500ms'\n\
         generate = './works {seed}'\njudge = \"./works 'Score = 1' {answer}\"",
    );
    let games = under_load(|| bench.games("exec:true --boards slow:1 --time-limit 1m"));
    assert_verdict(&games[0], "ok", "");
}

#[test]
fn retry_failed_plays_only_the_failures_again() {
    let bench = Bench::new();
    bench.add_fixture("gives_up");
    let line = "gives_up protein-simple --boards protein-8:1";
    bench.games(line);
    let second = bench.games(&format!("{line} --retry-failed"));
    assert_eq!(game_of(&second, "protein-simple")["reused"], true);
    assert_eq!(game_of(&second, "gives_up")["reused"], false);
    let seconds = |games: &[Value]| game_of(games, "gives_up")["seconds"].clone();
    assert_eq!(seconds(&bench.games(line)), seconds(&second));
}
