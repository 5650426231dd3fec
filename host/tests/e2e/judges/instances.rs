//! Fixed instances: patterns of boards, their references, and solvers that take files or a signal.

use std::fs;

use serde_json::{Value, json};

use crate::bench::{Bench, assert_cause, assert_contains, game_of};
use crate::score_game::{ScoreGame, fields};

/// The score is the answer plus the reference.
const SUM_GAME: &str = "name = 'sum'\ngoal = 'higher'\ntime_limit = '60s'\nboards = 'data/*.in'\n\
    reference = '{stem}.ans'\njudge = 'sh judge.sh {answer} {reference}'\n";
const SUM_JUDGE: &str = "echo \"length = $(cat \"$1\")\" >&2\n\
    echo \"Score = $(($(cat \"$1\") + $(cat \"$2\")))\"\n";

fn sum_game() -> Bench {
    let bench = Bench::new();
    bench.write("game.toml", SUM_GAME);
    bench.write("judge.sh", SUM_JUDGE);
    for (name, board, reference) in [("1", "1", "100"), ("2", "2", "200"), ("10", "1", "300")] {
        bench.write(&format!("data/{name}.in"), format!("{board}\n"));
        bench.write(&format!("data/{name}.ans"), format!("{reference}\n"));
    }
    bench
}

/// The games of a run, in the order of their boards' names.
fn sorted_games(bench: &Bench, line: &str) -> Vec<Value> {
    let mut games = bench.games(line);
    games.sort_by_key(|game| game["board"].to_string());
    games
}

#[test]
fn an_edited_reference_plays_only_its_board_again() {
    let bench = sum_game();
    let games = sorted_games(&bench, "exec:cat");
    assert_eq!(
        fields(&games, &["score"]),
        json!([[101.0], [301.0], [202.0]])
    );
    bench.write("data/2.ans", "500\n");
    let games = sorted_games(&bench, "exec:cat");
    assert_eq!(
        fields(&games, &["reused"]),
        json!([[true], [true], [false]])
    );
    assert_eq!(games[2]["score"], 502.0);
}

#[test]
fn patterns_name_boards_on_the_command_line_and_in_sets() {
    let bench = sum_game();
    bench.write("set.toml", "files = ['data/?.in']");
    for (boards, expected) in [
        ("'data/1*.in'", json!([["data/1.in"], ["data/10.in"]])),
        ("set.toml", json!([["data/1.in"], ["data/2.in"]])),
        ("sum:10", json!([["data/10.in"]])),
        (
            "data",
            json!([["data/1.in"], ["data/10.in"], ["data/2.in"]]),
        ),
    ] {
        let games = sorted_games(&bench, &format!("exec:cat --boards {boards}"));
        assert_eq!(fields(&games, &["board"]), expected, "{boards}");
    }
    let refusal = bench.refusal("run exec:cat --boards 'data/*.txt'");
    assert_contains(&refusal, "no board file matches");
    fs::remove_file(bench.path("data/2.ans")).unwrap();
    assert_contains(
        &bench.refusal("run exec:cat"),
        "its reference data/2.ans is missing",
    );
}

#[test]
fn a_reference_goes_with_its_board_into_merged_and_published_stores() {
    let bench = sum_game();
    bench.ok("run exec:cat --out shard");
    fs::remove_file(bench.path("data/2.ans")).unwrap();
    bench.ok("merge shard");
    bench.ok("publish public");
    assert_contains(&bench.ok("verify --out public"), "3 games");
    let store = rusqlite::Connection::open(bench.path("public/results.sqlite")).unwrap();
    let forge = "UPDATE boards SET reference = CAST('0200' AS BLOB) WHERE bytes = x'320a'";
    assert_eq!(store.execute(forge, []).unwrap(), 1);
    let printed = bench.run("verify --out public").expect(1);
    assert_contains(
        &(printed.stdout + &printed.stderr),
        "does not match its hash",
    );
}

#[test]
fn no_solver_gets_a_reference() {
    let bench = sum_game();
    let reference = bench.path("data/1.ans");
    let reference = shlex::try_quote(reference.to_str().unwrap())
        .unwrap()
        .into_owned();
    let scripts = [
        ("relative", "cat data/1.ans || echo 0".to_owned()),
        ("absolute", format!("cat {reference} || echo 0")),
    ];
    for (name, script) in scripts {
        bench.write(&format!("{name}.sh"), script);
        let games = bench.games(&format!(
            "'exec:sh {name}.sh' --boards sum:1 --allow-read ."
        ));
        assert_eq!(games[0]["score"], 100.0, "{name}");
    }
    bench.write(
        "link.sh",
        format!("ln -s {reference} \"$1\"; echo 7 > \"$1.other\""),
    );
    let games = bench.games("'exec:sh link.sh {answer}' --boards sum:1");
    assert_eq!(games[0]["moves"], json!([]), "{}", games[0]);
}

#[test]
fn a_judges_counter_replaces_the_solvers_of_that_name() {
    let bench = sum_game();
    bench.write(
        "solve.sh",
        "echo 'length = 9' >&2; echo 'steps = 4' >&2; echo 5",
    );
    let games = bench.games("'exec:sh solve.sh' --boards sum:1");
    let counters = games[0]["counters"].as_object().unwrap();
    assert_eq!(counters.len(), 2);
    assert_eq!([&counters["length"], &counters["steps"]], [5.0, 4.0]);
}

#[test]
fn a_games_memory_limit_holds_unless_a_flag_gives_another() {
    let bench = sum_game();
    bench.write("game.toml", format!("{SUM_GAME}memory_limit = '64MiB'"));
    bench.write("solve.sh", "echo $BOARDBENCH_MEMORY_LIMIT_MIB");
    for (flag, score) in [("", 164.0), ("--memory-limit 1GiB", 1124.0)] {
        let games = bench.games(&format!("'exec:sh solve.sh' --boards sum:1 {flag}"));
        assert_eq!(games[0]["score"], score);
    }
}

#[test]
fn a_solver_may_take_its_files_its_seed_and_its_limit_as_arguments() {
    let bench = sum_game();
    let script = "[ \"$3\" = \"$BOARDBENCH_SEED\" ] && [ \"$4\" = 60 ] && [ \"$5\" -lt 2147483648 ] \\\n\
        && [ \"${1##*.}\" = in ] && [ \"$6\" = '{other}' ] || exit 1\n\
        echo chatter; cp \"$1\" \"$2.part\"; mv \"$2.part\" \"$2\"";
    bench.write("solve.sh", script);
    let solver = "'exec:sh solve.sh {board} {answer} {seed} {time_limit} {short_seed} {other}'";
    for flag in ["", "--no-sandbox"] {
        let games = bench.games(&format!(
            "{solver} 'exec:cat {{board}} > {{answer}}' --boards sum:2 {flag}"
        ));
        assert_eq!(
            [&games[0]["score"], &games[1]["score"]],
            [202.0, 202.0],
            "{games:?}"
        );
        assert!(
            games.iter().any(|game| game["log"] == "chatter\n"),
            "{games:?}"
        );
    }
}

#[test]
fn a_built_in_game_takes_an_answer_from_a_file_too() {
    let bench = Bench::new();
    bench.write("board.txt", crate::bench::NEARLY_SOLVED);
    bench.write(
        "solve.sh",
        "grep -q GRBG \"$1\" && echo 'Invert(1, 1, 1, 1)' > \"$2\"",
    );
    let games = bench.games("'exec:sh solve.sh {board} {answer}' --boards board.txt");
    assert_cause(&games[0], "ok", "", "");
}

#[test]
fn an_interactive_game_gives_no_solver_its_board() {
    let bench = sum_game();
    let game = SUM_GAME.replace(
        "judge = 'sh judge.sh {answer} {reference}'",
        "interactor = 'cat'",
    );
    bench.write("game.toml", game);
    let games = bench.games("'exec:cat {board}' --boards sum:1");
    assert_cause(&games[0], "load-error", "not-started", "gives no {board}");
}

/// A game that sends SIGTERM after a second.
fn sigterm_game(grace: &str) -> ScoreGame {
    let grace = format!("grace = '{grace}'");
    let source = "generate = 'echo {seed}'\nseeds = 1";
    ScoreGame::new(&["goal = 'higher'", source, "time_up = 'sigterm'", &grace])
}

const IDLE: &str = "while :; do sleep 0.05; done";

#[test]
fn an_answer_within_the_grace_period_is_ok_and_verifies() {
    let game = sigterm_game("60s");
    game.solver(
        "exits",
        &format!("trap 'sleep 0.5; echo 7; exit' TERM; {IDLE}"),
    );
    game.solver(
        "dies",
        &format!("trap 'echo 8; trap - TERM; kill $$' TERM; {IDLE}"),
    );
    game.solver("deaf", "exec sleep 100");
    let games = game.bench.games("exits dies deaf --time-limit 1s");
    assert_eq!(game_of(&games, "exits")["score"], 7.0, "{games:?}");
    assert_eq!(game_of(&games, "dies")["score"], 8.0, "{games:?}");
    assert_cause(
        game_of(&games, "deaf"),
        "timeout",
        "over-time",
        "catch that signal",
    );
    game.bench.ok("verify");
}

#[test]
fn sigterm_reaches_a_solver_below_a_shell() {
    let game = sigterm_game("60s");
    game.bench
        .write("inner.sh", format!("trap 'echo 7; exit' TERM; {IDLE}"));
    let games = game.bench.games("'exec:sh inner.sh | cat' --time-limit 1s");
    assert_eq!(games[0]["score"], 7.0, "{games:?}");
}

#[test]
fn a_solver_that_ignores_sigterm_is_a_timeout_and_leaves_no_process() {
    let game = sigterm_game("200ms");
    let script =
        format!("trap '' TERM; sleep 100 & echo \"child = $!\" >&2; echo \"own = $$\" >&2; {IDLE}");
    game.solver("stubborn", &script);
    let games = game.bench.games("stubborn --time-limit 1s");
    assert_cause(&games[0], "timeout", "over-time", "grace period of 200ms");
    for name in ["child", "own"] {
        let id = games[0]["counters"][name].as_f64().unwrap();
        assert!(!fs::exists(format!("/proc/{id}")).unwrap(), "{name}");
    }
}

#[test]
fn keys_that_cannot_work_are_refused_with_their_place() {
    let bench = sum_game();
    let without_reference = SUM_GAME.replace("reference = '{stem}.ans'", "");
    let interactive = SUM_GAME
        .replace("judge =", "interactor =")
        .replace("{answer}", "");
    for (game, line, cause) in [
        (
            SUM_GAME,
            "grace = '1s'",
            "game.toml:7:9: grace is the time after a SIGTERM",
        ),
        (
            SUM_GAME,
            "memory_limit = 'lots'",
            "game.toml:7:16: a memory limit",
        ),
        (
            SUM_GAME,
            "accept_status = 'ok'",
            "accept_status is an exit status",
        ),
        (
            SUM_GAME,
            "accept_status = 1\nreject_status = [1]",
            "both accept and reject",
        ),
        (SUM_GAME, "score_file = '../score'", "without a folder"),
        (SUM_GAME, "interactive = true", "the game has the key judge"),
        (&without_reference, "", "say which file {reference} is"),
        (&interactive, "time_up = 'sigterm'", "needs a judge"),
    ] {
        bench.write("game.toml", format!("{game}{line}"));
        assert_contains(&bench.refusal("run exec:cat"), cause);
    }
}

#[test]
fn a_generator_that_floods_its_log_is_refused_before_its_deadline() {
    let source = "generate = 'yes {seed} >&2'\nseeds = 1\ndeadline = '1h'";
    let game = ScoreGame::new(&["goal = 'higher'", source]);
    assert_contains(
        &game.bench.refusal("run exec:cat"),
        "it printed over 128MiB",
    );
}
