//! Under each kind of judge, a verdict is the doing of the one that it names.
#![cfg(target_os = "linux")]

mod instances;
mod problems;

use std::fs;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::bench::{
    BOARDBENCH, Bench, Printed, assert_cause, assert_contains, assert_verdict, eventually,
};
use crate::contest::{INTERACTIVE, KINDS, contest};

const GOOD: &str = "read first; echo '! 0'";

#[test]
fn a_solver_that_ends_has_the_verdict_of_what_it_did() {
    for kind in KINDS {
        let bench = contest(kind);
        for (script, verdict, cause, figure) in [
            ("read first; kill -SEGV $$", "crash", "signal", "SIGSEGV"),
            ("read first; exit 3", "crash", "exit-status", "3"),
            (
                "read first; echo '! 0'; exit 3",
                "crash",
                "exit-status",
                "3",
            ),
            ("read first", "illegal-move", "rejected", "no answer"),
            (
                "read first; echo Score = 1",
                "illegal-move",
                "rejected",
                "that is no move",
            ),
            (
                "read first; echo what; echo Score = 1 >&2",
                "illegal-move",
                "rejected",
                "that is no move",
            ),
        ] {
            println!("{kind}: {script}");
            assert_cause(
                &bench.play_script(script, "guess:7"),
                verdict,
                cause,
                figure,
            );
        }
        for script in [
            GOOD,
            "echo '! 0'",
            "printf '! 0'",
            "echo '! 0'; echo Score = 1 >&2",
        ] {
            let play = bench.play_script(script, "guess:7");
            assert_eq!(play["score"], 8.0, "{kind}: {script}: {play}");
        }
    }
}

/// A game whose `interactor` tells the solver a line, reads its answer, and goes on with `ending`.
fn interactive_game(ending: &str) -> Bench {
    let bench = contest("interactor");
    let game = "name = 'guess'\ngoal = 'lower'\ngenerate = 'echo {seed}'\ntime_limit = '1m'\n\
                interactor = 'sh judge.sh {board}'\n";
    bench.write("game.toml", game);
    bench.write("judge.sh", format!("echo 0; read answer; {ending}"));
    bench
}

/// An interactor that accepts and exits at once, and one that first closes its output.
const ACCEPTANCES: [&str; 2] = [
    "echo Score = 1 >&2",
    "exec >&-; sleep 0.1; echo Score = 1 >&2",
];

#[test]
fn a_solver_whose_answer_is_accepted_must_still_exit_well_and_in_time() {
    for ending in ACCEPTANCES {
        let bench = interactive_game(ending);
        let play = |rest: &str, flags: &str| {
            println!("{ending}: {rest}");
            bench.play_script(&format!("{GOOD}; {rest}"), &format!("guess:7 {flags}"))
        };
        assert_cause(&play("sleep 0.6; exit 1", ""), "crash", "exit-status", "1");
        assert_cause(
            &play("sleep 0.1; kill -SEGV $$", ""),
            "crash",
            "signal",
            "SIGSEGV",
        );
        assert_cause(
            &play("read more; sleep 3; exit 1", ""),
            "crash",
            "exit-status",
            "1",
        );
        for endless in ["sleep 600", "while :; do read more; done"] {
            assert_cause(
                &play(endless, "--time-limit 1s"),
                "timeout",
                "over-time",
                "accepted",
            );
        }
        let slow = play("sleep 0.6", "");
        assert_verdict(&slow, "ok", "");
        assert!(slow["seconds"].as_f64().unwrap() > 0.3, "{slow}");
    }
}

#[test]
fn a_solver_may_fail_of_the_end_of_its_input_once_its_answer_is_accepted() {
    for ending in ACCEPTANCES {
        let play = interactive_game(ending)
            .play_script(&format!("{GOOD}; read more || exit 1"), "guess:7");
        assert_verdict(&play, "ok", "");
    }
}

#[test]
fn an_accepted_answer_stands_where_the_exit_status_is_ignored() {
    let bench = interactive_game(ACCEPTANCES[0]);
    bench.set_game_key("exit_status = 'ignored'");
    for rest in ["exit 1", "sleep 0.6; exit 1", "sleep 600"] {
        let play = bench.play_script(&format!("{GOOD}; {rest}"), "guess:7");
        assert_verdict(&play, "ok", "");
    }
}

#[test]
fn a_solver_that_waits_for_a_reply_to_a_line_that_it_never_sent_is_told_to_flush() {
    for kind in INTERACTIVE {
        let bench = contest(kind);
        let play = |script| bench.play_script(script, "guess:7 --time-limit 500ms");
        assert_cause(
            &play("read first; read reply"),
            "timeout",
            "over-time",
            "flush",
        );
        assert_cause(
            &play("read first; printf '?'; read reply"),
            "timeout",
            "over-time",
            "flush",
        );
        let asleep = play("read first; sleep 600");
        assert!(
            !asleep["detail"].as_str().unwrap().contains("flush"),
            "{asleep}"
        );
    }
}

#[test]
fn a_judge_that_prints_short_lines_without_end_is_refused_for_that() {
    let bench = contest("judge");
    let game = "name = 'guess'\ngoal = 'lower'\ngenerate = 'echo {seed}'\njudge = 'yes <{answer}'";
    bench.write("game.toml", game);
    let play = bench.play_script(GOOD, "guess:7 --time-limit 1m");
    assert_cause(&play, "judge-error", "judge-printed-too-much", "y; y");
}

#[test]
fn ctrl_c_in_a_generator_prints_the_ranking_so_far() {
    let bench = contest("judge");
    let generator = format!(
        "[ $1 = 2 ] && touch '{}' && sleep 600; echo $1 0 0 none",
        bench.path("reached").display()
    );
    bench.write("gen.sh", generator);
    let mut run = bench.command("run --jobs 1");
    let host = run
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    eventually("the generator hangs", || bench.path("reached").exists());
    kill_process(Pid::from_child(&host), Signal::INT).unwrap();
    let printed = Printed::from(host.wait_with_output().unwrap()).expect(130);
    assert_contains(&printed.stderr, "Stopped after 2 of 4 games");
    assert!(!printed.stderr.contains("failed"), "{}", printed.stderr);
    assert_contains(&printed.stdout, "mine");
}

#[test]
fn a_flood_is_refused_at_the_limit_of_an_answer() {
    for kind in KINDS {
        let bench = contest(kind);
        bench.write("mine.sh", "yes \"#$(printf %0150d 0)\"");
        assert_contains(&bench.ok("run --boards guess:7"), "illegal-move");
        assert_contains(&bench.ok("report --format csv"), "the limit of 32MiB");
    }
}

#[test]
fn a_solver_that_does_not_end_is_late() {
    for kind in KINDS {
        let bench = contest(kind);
        for script in ["sleep 60", "while :; do :; done", "exec >&-; sleep 60"] {
            let play = bench.play_script(script, "guess:7 --time-limit 300ms");
            // An interactive judge refuses an answer that has ended.
            let is_refused = script.starts_with("exec") && play["verdict"] == "illegal-move";
            assert!(
                play["verdict"] == "timeout" || is_refused,
                "{kind}: {script}: {play}"
            );
        }
    }
}

#[test]
fn a_solver_that_reads_to_the_end_of_its_input_waits_at_its_own_cost() {
    let script = "cat > /dev/null; echo '! 0'";
    assert_verdict(&contest("judge").play_script(script, "guess:7"), "ok", "");
    for kind in INTERACTIVE {
        let play = contest(kind).play_script(script, "guess:7 --time-limit 300ms");
        assert_cause(&play, "timeout", "over-time", "");
    }
}

#[test]
fn the_refusal_of_a_move_stands_whatever_the_solver_does_next() {
    for kind in INTERACTIVE {
        let bench = contest(kind);
        for script in [
            "echo what; sleep 60",
            "read first; echo what; read reply || exit 9",
        ] {
            assert_cause(
                &bench.play_script(script, "guess:7"),
                "illegal-move",
                "rejected",
                "no move",
            );
        }
    }
}

#[test]
fn a_solver_cannot_read_what_the_judge_hides() {
    for kind in INTERACTIVE {
        let bench = contest(kind);
        // Paths that start with a variable name no file until the solver runs. A plain pattern
        // would be opened to it, and would match the boards of tests that run at the same time.
        let script = &format!(
            "here='{}'; root=/; cat \"$here\"game.toml \"$here\"gen.sh \
             \"$here\".boardbench/boards/*/*/7 \"$root\"proc/*/cwd/board.txt \
             \"$root\"tmp/boardbench-*/*/board.txt >&2; echo '! 0'",
            bench.path("").display()
        );
        let play = bench.play_script(script, "guess:7");
        let log = play["log"].as_str().unwrap();
        assert_contains(log, "game.toml': Permission denied");
        assert!(
            !log.contains("7 0 0 none") && !log.contains("eval"),
            "{log}"
        );
        let free = bench.play_script(script, "guess:7 --no-sandbox");
        assert_contains(free["log"].as_str().unwrap(), "7 0 0 none");
    }
}

#[test]
fn a_judge_that_gives_no_ruling_is_flagged_and_never_reused() {
    for kind in KINDS {
        let bench = contest(kind);
        for (fault, cause, figure) in [
            ("crash", "judge-died", "the judge's last words"),
            ("silent", "no-ruling", "0"),
            ("nan", "unreadable-score", "NaN"),
            ("flood", "judge-printed-too-much", "128MiB"),
        ] {
            let play = bench.play_script(GOOD, &format!("guess[fault={fault}]:7"));
            assert_cause(&play, "judge-error", cause, figure);
        }
        let again = bench.play_script(GOOD, "guess[fault=nan]:7");
        assert_eq!(again["reused"], false);
        for format in ["table", "markdown", "html"] {
            assert_contains(
                &bench.ok(&format!("report --format {format}")),
                "gave no ruling",
            );
        }
        bench.set_game_key("deadline = '1s'");
        let play = bench.play_script(GOOD, "guess[fault=hang]:7");
        assert_cause(&play, "judge-error", "judge-over-time", "1s");
    }
}

#[test]
fn a_ruling_stands_with_any_exit_status_but_not_after_a_signal() {
    let bench = contest("judge");
    let game =
        "name = 'guess'\ngoal = 'lower'\ngenerate = 'echo {seed}'\njudge = 'sh judge.sh {answer}'";
    bench.write("game.toml", game);
    for (judge, verdict, cause, figure) in [
        ("echo Score = 1; exit 1", "ok", "", ""),
        (
            "echo Invalid = no; exit 1",
            "illegal-move",
            "rejected",
            "no",
        ),
        (
            "echo Score = 1; kill -SEGV $$",
            "judge-error",
            "judge-died",
            "SIGSEGV",
        ),
    ] {
        bench.write("judge.sh", judge);
        let play = bench.play_script(GOOD, "guess:7 --time-limit 1m");
        assert_cause(&play, verdict, cause, figure);
    }
}

#[test]
fn stdio_talks_with_a_tester_that_the_user_starts() {
    let bench = contest("tester");
    let board = bench.write("board", "7 0 0 none");
    let tested = |script: &str| {
        bench.write("mine.sh", script);
        let mut tester = Command::new(bench.path("toolkit"));
        tester.args(["tester", BOARDBENCH, "stdio", "mine"]);
        tester.current_dir(bench.path(""));
        Printed::from(
            tester
                .stdin(fs::File::open(&board).unwrap())
                .output()
                .unwrap(),
        )
    };
    let printed = tested("read first; echo '?'; read reply; echo told $reply >&2; echo '! 2'");
    assert_contains(&printed.stdout, "Score = 6\n");
    assert_contains(&printed.stderr, "told ok");
    assert_contains(&tested("exit 3").stderr, "crash: exited with status 3");

    bench.write("mine.sh", "while :; do :; done");
    let endless = bench.run("stdio mine --time-limit 100ms").expect(1);
    assert_contains(&endless.stderr, "mine: timeout");
}

#[test]
fn ten_megabytes_pass_each_way_though_both_write_before_they_read() {
    let script =
        "yes \"#$(printf %098d 0)\" | head -n 100000; head -n 100001 | wc -c >&2; echo '! 0'";
    for kind in INTERACTIVE {
        let bench = contest(kind);
        let play = bench.play_script(script, "guess[bulk=100000]:7");
        assert_verdict(&play, "ok", "");
        assert_eq!(play["log"].as_str().unwrap().trim(), "10000007");
        let deaf = bench.play_script("echo '! 0'", "guess[bulk=100000]:7");
        assert_verdict(&deaf, "ok", "");
        bench.ok("verify");
    }
}

#[test]
fn the_time_that_a_judge_takes_to_start_and_to_think_is_free() {
    let script = "read first; echo '?'; read reply; echo '! 0'";
    for kind in INTERACTIVE {
        let play = contest(kind).play_script(script, "guess[thinking=2000]:7 --time-limit 1500ms");
        assert_verdict(&play, "ok", "");
    }
}

#[test]
fn thinking_is_free_though_the_reply_comes_while_the_host_looks_at_the_judge() {
    let bench = Bench::new();
    bench.compile_program("threaded_judge", &[]);
    let game = "name = 'slow'\ngoal = 'lower'\ninteractor = './threaded_judge {seed}'";
    bench.write("game.toml", game);
    let games = bench.games("'exec:head -n 1' --boards slow:1-4 --time-limit 1500ms");
    assert_eq!(games.len(), 4);
    games.iter().for_each(|game| assert_verdict(game, "ok", ""));
}

#[test]
fn no_process_outlives_a_killed_host() {
    for kind in KINDS {
        let bench = contest(kind);
        let names_here = || -> Vec<String> {
            bench
                .processes()
                .filter_map(|process| fs::read_to_string(process.join("comm")).ok())
                .collect()
        };
        bench.write("mine.sh", if kind == "judge" { GOOD } else { "sleep 600" });
        fs::create_dir(bench.path("tmp")).unwrap();
        let mut command = bench.command("run --boards guess[fault=hang]:7");
        command
            .env("TMPDIR", bench.path("tmp"))
            .stderr(Stdio::null());
        let mut host = command.spawn().unwrap();
        let last = if kind == "judge" {
            "toolkit\n"
        } else {
            "sleep\n"
        };
        eventually("all have started", || {
            names_here().iter().any(|name| name == last)
        });
        host.kill().and_then(|()| host.wait()).unwrap();
        eventually("all have ended", || names_here().is_empty());
        eventually("their files are gone", || {
            fs::read_dir(bench.path("tmp")).unwrap().count() == 0
        });
    }
}
