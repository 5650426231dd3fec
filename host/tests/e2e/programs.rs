//! Contest programs play under the same watchdog, and plugins act as contest programs.
#![cfg(unix)]

use serde_json::json;

use crate::bench::{Bench, NEARLY_SOLVED, assert_cause, assert_contains, assert_verdict, game_of};

const CRYSTALS: &str = "2\n.4.\n...\n3\n7\n5\n0\n0\n";

/// Plays shell scripts, each given with its verdict and a part of its detail.
fn judge(game: &str, board: &str, scripts: &[(&str, &str, &str, &str)]) {
    let bench = Bench::new();
    bench.write("board.txt", board);
    let names: Vec<String> = (0..scripts.len())
        .map(|index| format!("script{index}"))
        .collect();
    for (name, (script, ..)) in names.iter().zip(scripts) {
        bench.write(&format!("plugins/{name}.sh"), script);
        bench.write(
            &format!("plugins/{name}.toml"),
            format!("game = '{game}'\ncommand = 'sh {name}.sh'"),
        );
    }
    let mut games = Vec::new();
    for (is_late, limit) in [(false, "10m"), (true, "3s")] {
        let chosen = names.iter().zip(scripts);
        let chosen = chosen.filter(|(_, (_, verdict, ..))| (*verdict == "timeout") == is_late);
        let chosen: String = chosen.map(|(name, _)| format!("{name} ")).collect();
        if !chosen.is_empty() {
            games.extend(bench.games(&format!("{chosen} --boards board.txt --time-limit {limit}")));
        }
    }
    for (name, (_, verdict, cause, figure)) in names.iter().zip(scripts) {
        assert_cause(game_of(&games, name), verdict, cause, figure);
    }
}

#[test]
fn crystal_programs_get_their_verdicts() {
    judge(
        "crystal",
        CRYSTALS,
        &[
            (
                "read rows; read first; [ $rows$first = 2.4. ] && echo 0",
                "ok",
                "",
                "",
            ),
            ("printf '1\\r\\n0 2 4\\r\\n'; sleep 1000", "ok", "", ""),
            ("printf '1\\n0 2 4'; sleep 1000", "ok", "", ""),
            ("sleep 1000 & echo 0; echo more; exit 3", "ok", "", ""),
            (
                "printf '2\\n0 2 4\\n'; sleep 1000",
                "timeout",
                "over-time",
                "1 move;",
            ),
            ("exec >&-; sleep 1000", "timeout", "over-time", "0 moves"),
            ("printf '2\\n0 2 4\\n'", "crash", "early-exit", "1 move"),
            (
                "printf '2\\n0 2'; echo oh no >&2; exit 7",
                "crash",
                "exit-status",
                "7 after 0 moves; it printed 'oh no'",
            ),
            (
                "echo MemoryError >&2; exit 1",
                "memory-limit",
                "allocation-failed",
                "MemoryError",
            ),
            ("yes garbage", "illegal-move", "missing-count", "'garbage'"),
            ("cat /dev/zero", "illegal-move", "line-too-long", "4096"),
            (
                "printf '1\\n0 2 7\\n'",
                "illegal-move",
                "unreadable-move",
                "unknown item",
            ),
            (
                "printf '2\\n0 2 4\\n1 2 1\\n'",
                "illegal-move",
                "illegal-position",
                "(0, 2) lights the one at (1, 2)",
            ),
        ],
    );
}

#[test]
fn protein_programs_get_their_verdicts() {
    judge(
        "protein",
        NEARLY_SOLVED,
        &[
            (
                "read n; read row; [ $n$row = 4GRBG ] && echo 'Invert(1, 1, 1, 1)'",
                "ok",
                "",
                "",
            ),
            ("printf 'Invert(1,1,1,1)'; sleep 1000", "ok", "", ""),
            (
                "yes 'FlipH(1, 1, 0, 0)'",
                "move-limit",
                "too-many-moves",
                "10000",
            ),
            (
                "echo 'Invert(0, 0, 0, 0)'",
                "illegal-move",
                "broken-rule",
                "1, Invert(0, 0, 0, 0): outside",
            ),
        ],
    );
}

#[test]
fn a_program_that_never_reads_a_large_board_still_plays() {
    let games = Bench::new().games("'exec:echo 0' --boards crystal-500:4");
    assert_eq!(
        (&games[0]["solver"], &games[0]["score"]),
        (&json!("exec:echo 0"), &json!(0.0))
    );
}

#[test]
fn a_program_that_cannot_start_is_a_load_error() {
    let bench = Bench::new();
    bench.write("notes.txt", "not a program");
    bench.write("plugins/typo.toml", "game = 'crystol'\ncommand = 'true'");
    let games = bench.games("exec:no-such-program exec:./notes.txt typo --boards crystal:1");
    assert_verdict(
        game_of(&games, "exec:no-such-program"),
        "load-error",
        "no program",
    );
    assert_verdict(
        game_of(&games, "exec:./notes.txt"),
        "load-error",
        "Permission denied",
    );
    assert_verdict(
        game_of(&games, "typo"),
        "load-error",
        "typo.toml:1:8: there is no game",
    );
}

#[test]
fn parameters_and_limits_reach_a_program_through_its_environment() {
    let line = "'exec:echo $max_width $BOARDBENCH_PARAMS $BOARDBENCH_TIME_LIMIT_MS >&2; echo 0' \
                --boards crystal:1 --param max-width=3 --param mode=a --time-limit 20s";
    assert_eq!(
        Bench::new().games(line)[0]["log"],
        "3 max-width=3,mode=a 20000\n"
    );
}

#[test]
fn a_program_starts_alike_whatever_the_length_of_its_command() {
    let bench = Bench::new();
    // A program that inherited the host's SIGPIPE setting would live to print its last line.
    let script = "echo $LANG $(env | grep -c ^LANG=) ${#long} >&2; kill -PIPE $$; echo 0";
    bench.write("look.sh", script);
    for length in [1, 40_000] {
        let params = format!("--param LANG=C --param long={}", "x".repeat(length));
        let line = format!("run 'exec:sh look.sh' --boards crystal:1 {params} --json");
        let output = bench.command(&line).env("LANG", "POSIX").output().unwrap();
        let game: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_verdict(&game, "crash", "SIGPIPE");
        assert_eq!(game["log"], format!("C 1 {length}\n"));
    }
}

#[test]
fn stdio_answers_without_waiting_for_the_end_of_input() {
    let bench = Bench::new();
    bench.add_fixture("lanterns");
    assert_eq!(
        bench
            .run_with_input("stdio lanterns", CRYSTALS)
            .expect(0)
            .stdout,
        "1\n0 2 4\n"
    );

    let board = bench.ok("generate protein --seed 3 --size 8");
    let answer = bench
        .run_with_input("stdio protein-greedy", &format!("8\n{board}"))
        .expect(0);
    bench.write("moves.txt", answer.stdout);
    assert_contains(&bench.ok("score protein-8:3 moves.txt"), "ok: score");
}
