//! `new-game`, the bundled game, and `check` on a game.

use std::fs;

use crate::bench::{Bench, assert_contains, assert_verdict};
use crate::checking::marked;

/// A time limit so long that a loaded machine fails no game.
const PATIENCE: &str = "--time-limit 5m";

fn with_bundled_game() -> Bench {
    let bench = Bench::new();
    for folder in ["plugins/courier", "plugins/courier-greedy"] {
        let bundled = format!("{}/../{folder}", env!("CARGO_MANIFEST_DIR"));
        let files = fs::read_dir(bundled).unwrap().map(Result::unwrap);
        for file in files.filter(|entry| entry.path().is_file()) {
            let copy = format!("{folder}/{}", file.file_name().display());
            bench.write(&copy, fs::read(file.path()).unwrap());
        }
    }
    bench
}

#[track_caller]
fn assert_all_is_ok(printed: &str) {
    assert_eq!(marked(printed, "ok").len(), 13, "{printed}");
    assert_eq!(printed.lines().count(), 13, "{printed}");
}

#[test]
fn new_game_refuses_bad_or_taken_names_and_overwrites_nothing() {
    let bench = Bench::new();
    bench.ok("new-game maze");
    let judge = bench.write("plugins/maze/judge.py", "my work");
    bench.write("plugins/cave-example/notes.txt", "my notes");
    for name in [
        "maze",
        "MAZE",
        "cave",
        "crystal",
        "protein-8",
        "protein-beam",
    ] {
        let refusal = bench.refusal(&format!("new-game {name} --interactive"));
        assert_contains(&refusal, "already exists");
    }
    for name in ["../out", "a:b", "''", &"a".repeat(32)] {
        assert_contains(&bench.refusal(&format!("new-game {name}")), "cannot be");
    }
    assert_eq!(fs::read_to_string(judge).unwrap(), "my work");
    assert_eq!(fs::read_dir(bench.path("plugins")).unwrap().count(), 3);
}

#[test]
#[ignore = "needs Python"]
fn the_commands_that_new_game_prints_work_and_a_skeleton_is_accepted() {
    for (kind, option) in [("", "houses"), ("--interactive", "probes")] {
        let bench = Bench::new();
        let printed = bench.ok(&format!("new-game maze {kind} --plugins 'my games'"));
        let commands = printed
            .lines()
            .filter_map(|line| line.strip_prefix("  boardbench "));
        let [run, check] = commands.collect::<Vec<_>>()[..] else {
            panic!("{printed}");
        };
        let ranking = bench.ok(&format!("{run} {PATIENCE} --strict"));
        assert_contains(&ranking, "20/20");
        assert_all_is_ok(&bench.ok(&format!("{check} {PATIENCE}")));

        bench.ok("new zero --game maze --lang c --plugins 'my games'");
        let board = format!("--boards 'maze[{option}=9]:1' --plugins 'my games' {PATIENCE}");
        for played in bench.games(&format!("zero maze-example --build {board}")) {
            assert_verdict(&played, "ok", "");
            assert_eq!(played["score"] == 0.0, played["solver"] == "zero");
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn the_manual_s_commands_work() {
    let bench = Bench::new();
    for mut command in crate::tutorial::commands("own-puzzle") {
        if command.starts_with("run") || command.starts_with("check") {
            command = format!("{command} {PATIENCE}");
        }
        bench.ok(&command);
    }
    assert_contains(&bench.ok("report"), "maze-example");
}

#[test]
#[ignore = "needs Python"]
fn the_bundled_game_passes_its_check_and_its_solver_earns_fees() {
    let bench = with_bundled_game();
    assert_all_is_ok(&bench.ok(&format!("check courier --build {PATIENCE}")));
    let games = bench.games(&format!("--game courier --strict {PATIENCE}"));
    assert_eq!(games.len(), 20);
    assert!(games.iter().all(|game| game["score"].as_f64() > Some(0.0)));
}

#[test]
fn a_run_that_does_not_name_the_bundled_game_starts_none_of_its_programs() {
    let bench = with_bundled_game();
    // Source in a game's folder is no solver's.
    bench.write("plugins/courier/helper.c", "not valid here;");
    let line = format!("run protein-simple courier-greedy --build {PATIENCE}");
    let printed = bench.run(&line).expect(0);
    assert!(!printed.stdout.contains("courier"), "{printed:?}");
    assert!(!bench.path("plugins/courier/.boardbench").exists());
    assert_eq!(bench.run("list").expect(0).stderr, "");
}

#[test]
fn check_says_what_it_needs_to_be_given() {
    let bench = Bench::new();
    bench.write("plugins/bad/game.toml", "\ngoal = 'sideways'");
    for (arguments, advice) in [
        ("", "name a solver or a game"),
        ("protein", "built-in game"),
        ("lost/game.toml", "no such file"),
        ("bad", "game.toml:2:"),
    ] {
        assert_contains(&bench.refusal(&format!("check {arguments}")), advice);
    }
}

#[cfg(target_os = "linux")]
mod findings {
    use super::*;
    use crate::contest::{KINDS, contest};

    /// A sound game in `sums/`, with some of its lines replaced.
    fn check(changed: &[&str], status: i32) -> String {
        let bench = Bench::new();
        let usual = [
            "goal = 'lower'",
            "generate = 'echo {seed}'",
            "judge = 'sh judge.sh {answer}'",
            "draw = \"echo '<svg/>'\"",
        ];
        let is_kept = |line: &&str| !changed.iter().any(|new| new[..4] == line[..4]);
        let lines = usual.into_iter().filter(is_kept).chain(changed.to_vec());
        bench.write("sums/game.toml", lines.collect::<Vec<_>>().join("\n"));
        let judge = "grep -qx 12 \"$1\" && echo Score = 12 || echo Invalid = wrong";
        bench.write("sums/judge.sh", judge);
        bench.write("sums/solver.toml", "game = 'sums'\ncommand = 'echo 12'");
        let printed = bench.run(&format!("check sums/game.toml {PATIENCE}"));
        assert!(!bench.path("results").exists());
        printed.expect(status).stdout
    }

    #[test]
    fn a_sound_game_passes_under_each_kind_of_judge() {
        for kind in KINDS {
            let bench = contest(kind);
            bench.set_game_key("draw = \"echo '<svg/>'\"");
            for subject in ["", "guess"] {
                assert_all_is_ok(&bench.ok(&format!("check {subject}")));
            }
        }
        assert_all_is_ok(&check(&[], 0));
    }

    #[test]
    fn each_fault_of_a_game_fails_its_own_line() {
        for (line, failed, words) in [
            (
                "generate = 'date +{seed}-%s'",
                "same",
                "two different boards",
            ),
            ("generate = 'expr {seed} / 99 + 1'", "other", "use the seed"),
            (
                "generate = 'false {seed}'",
                "loading",
                "the generator failed",
            ),
            (
                "judge = 'date \"+Score = %N\"'",
                "same",
                "judge answers again",
            ),
            ("draw = 'false'", "picture", "drawing failed"),
            ("draw = 'echo hello'", "picture", "no SVG or HTML"),
        ] {
            let printed = check(&[line], 1);
            assert_eq!(marked(&printed, "FAIL"), [failed], "{printed}");
            assert_contains(&printed, words);
        }
    }

    #[test]
    fn a_judge_that_crashes_or_hangs_on_a_bad_answer_fails() {
        let crashes = "judge = 'grep -qx 12 {answer} && echo Score = 1 || echo boom >&2'";
        let printed = check(&[crashes], 1);
        let failed = ["empty", "cut", "garbled", "out", "not"];
        assert_eq!(marked(&printed, "FAIL"), failed, "{printed}");
        assert_contains(&printed, "boom");

        let hangs = "judge = 'grep -qx 12 {answer} && echo Score = 1 || sleep 600'";
        let printed = check(&[hangs, "deadline = '3s'"], 1);
        assert_eq!(marked(&printed, "FAIL"), ["empty"], "{printed}");
        assert_eq!(marked(&printed, "skip"), ["other"]);
    }

    #[test]
    fn an_empty_answer_that_wins_is_a_warning() {
        let printed = check(&["judge = 'echo Score = $(wc -c < {answer})'"], 0);
        assert_eq!(marked(&printed, "warn"), ["empty"], "{printed}");
    }

    #[test]
    fn a_board_that_is_only_a_seed_is_known_by_what_the_solver_is_told() {
        for (opening, status) in [("echo {seed}", 0), ("date +{seed}-%N", 1)] {
            let bench = Bench::new();
            let tester = format!("{opening} | {{solver}} > /dev/null; echo Score = 1");
            let game = format!("name = 'seeded'\ngoal = 'lower'\ntester = '{tester}'");
            bench.write("game.toml", game);
            let printed = bench.run("check").expect(status).stdout;
            assert_contains(&printed, "boards all differ");
            assert_eq!(printed.contains("two different boards"), status == 1);
        }
    }
}
