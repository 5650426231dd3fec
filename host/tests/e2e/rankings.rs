//! What rankings, standings and `versions` say of a store that has seen mended boards, a mended
//! judge, runs of different lengths, failures and awkward scores.
#![cfg(unix)]

use std::fs;

use serde_json::{Value, json};

use crate::bench::{assert_contains, json_lines};
use crate::score_game::{FIXED, GENERATED, ScoreGame, fields, rows};

const HIGHER: &str = "goal = 'higher'";
const LOWER: &str = "goal = 'lower'";
const RELATIVE: &str = "measure = 'relative'";

/// The one ranking of `report`.
#[track_caller]
fn ranking(game: &ScoreGame, flags: &str) -> Value {
    let report = game.json(&format!("report --format json {flags}"));
    assert_eq!(
        rows(&report["rankings"]).len(),
        1,
        "{:#}",
        report["rankings"]
    );
    report["rankings"][0].clone()
}

/// The data of the one tab of the page that the last run left.
fn page(game: &ScoreGame) -> Value {
    let html = fs::read_to_string(game.bench.path("results/report.html")).unwrap();
    let (_, rest) = html.split_once("id=\"summary\">").unwrap();
    let summary: Value = serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
    assert_eq!(rows(&summary["contests"]).len(), 1);
    summary["contests"][0].clone()
}

fn with_board_files(boards: &[(&str, &str)]) -> ScoreGame {
    let game = ScoreGame::new(&[HIGHER, FIXED]);
    for (name, content) in boards {
        game.bench.write(&format!("in/{name}"), content);
    }
    game
}

#[test]
fn a_mended_board_counts_by_its_latest_content_and_a_deleted_one_not_at_all() {
    let game = with_board_files(&[("1.txt", "1\n"), ("2.txt", "bad\n"), ("3.txt", "odd\n")]);
    game.entry("strong", "case $n in [0-9]) echo 100;; *) exit 1;; esac");
    game.entry("weak", "echo 10");
    game.bench.ok("run --entries entries");
    assert_eq!(game.standings("")[1]["status"], "eliminated");

    game.bench.write("in/2.txt", "2\n");
    game.remove("in/3.txt");
    game.bench.ok("run --entries entries");
    let columns = ["entry", "solved", "boards", "status"];
    let expected = json!([["strong", 2, 2, "ok"], ["weak", 2, 2, "ok"]]);
    assert_eq!(fields(&game.standings(""), &columns), expected);
    assert_eq!(page(&game)["solvers"][0]["name"], "strong");
    game.bench.ok("publish public");
    assert_eq!(fields(&game.standings("--out public"), &columns), expected);
    game.bench.ok("merge results --out merged");
    assert_eq!(fields(&game.standings("--out merged"), &columns), expected);

    let all = fields(&game.standings("--all"), &["entry", "solved", "boards"]);
    assert_eq!(all, json!([["weak", 4, 4], ["strong", 2, 4]]));
    let report = game.json("report --format json");
    let former = rows(&report["games"])
        .iter()
        .filter(|play| play["present"] == false);
    assert_eq!((rows(&report["games"]).len(), former.count()), (8, 4));
    assert_contains(&game.bench.ok("report"), "Left out: 4 games");

    // The earlier content is reused, and is the latest again.
    game.bench.write("in/2.txt", "bad\n");
    game.bench.ok("run --entries entries");
    assert_eq!(game.standings("")[0]["entry"], "weak");
}

#[test]
fn a_mended_judge_leaves_one_ranking_which_can_be_published_and_verified() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-2'"]);
    game.entry("a", "echo 1");
    game.entry("b", "echo 2");
    game.set_judge("echo -$(cat \"$1\")");
    game.bench.ok("run --entries entries");
    game.set_judge("cat \"$1\"");
    game.bench.ok("run --entries entries");

    let found = fields(&game.standings(""), &["entry", "score"]);
    assert_eq!(found, json!([["b", 2.0], ["a", 1.0]]));
    let all = game.standings("--all");
    assert_ne!(all[0]["game_version"], all[2]["game_version"]);
    assert_contains(&game.bench.ok("publish public"), "Copied 4 games");
    assert_contains(&game.bench.ok("verify --out public"), "agrees with 4 games");
    assert_contains(&game.bench.ok("verify"), "4 games under an earlier version");

    game.set_judge("echo -$(cat \"$1\")");
    game.bench.ok("run --entries entries");
    assert_eq!(game.standings("")[0]["entry"], "a");
}

#[test]
fn a_board_that_is_mended_under_another_sets_name_counts_in_its_own_set_too() {
    let game = with_board_files(&[("1.txt", "1\n"), ("2.txt", "bad\n")]);
    game.entry("strong", "case $n in [0-9]) echo 100;; *) exit 1;; esac");
    game.bench.ok("run --entries entries");
    game.bench.write("in/2.txt", "2\n");
    game.bench.ok("run --entries entries --boards in/2.txt");
    game.bench.ok("publish public");
    for flags in ["", "--out public"] {
        let found = fields(&game.standings(flags), &["solved", "boards"]);
        assert!(rows(&found).contains(&json!([2, 2])), "{found}");
    }
}

#[test]
fn a_solver_that_has_not_played_under_a_mended_judge_is_named() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-2'"]);
    game.solver("early", "echo 1");
    game.solver("late", "echo 2");
    game.bench.ok("run early late");
    game.set_judge("echo $(cat \"$1\")");
    game.bench.ok("run late");
    assert_contains(&game.bench.ok("report"), "until they play again: early.");
}

#[test]
fn a_failure_that_counts_as_zero_does_not_beat_negative_scores() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "failure = 'zero'", "seeds = '1-6'"]);
    game.solver("plays", "echo -5");
    game.solver("quits", "exit 1");
    assert_contains(&game.bench.ok("run plays quits"), "the mean rank decides");
    assert_eq!(game.standings("")[0]["entry"], "plays");
    assert_contains(&game.bench.ok("compare quits plays"), "B is better");
}

#[test]
fn a_long_run_takes_nobodys_place_and_a_short_one_wins_none() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-8'"]);
    for (script, flags) in [
        ("echo $((10 + n))", ""),
        ("echo $((20 + n))", ""),
        ("[ $n != 30 ] && echo $((30 + n))", "--boards g:1-30"),
        ("echo 999", "--boards g:1-2"),
        ("exit 1", "--boards g:1-30"),
    ] {
        game.solver("mine", script);
        game.bench.ok(&format!("run mine {flags}"));
    }
    let ranking = ranking(&game, "");
    assert_eq!([&ranking["shared_boards"], &ranking["boards"]], [8, 30]);
    let columns = ["version", "place", "mean_score", "eliminated"];
    let expected = json!([
        [3, 1, 34.5, false],
        [2, 2, 24.5, false],
        [1, 3, 14.5, false],
        [4, null, null, false],
        [5, 5, null, true]
    ]);
    assert_eq!(fields(rows(&ranking["standings"]), &columns), expected);
    assert_eq!(page(&game)["headline"], "mine@3 is ahead, unconfirmed");
    assert_contains(&game.bench.ok("report"), "mine@3 on g:30: crash");
}

#[test]
fn further_seeds_count_once_every_solver_has_them_and_until_the_whole_set_is_run() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-2'"]);
    game.solver("a", "echo 1");
    game.solver("b", "echo 2");
    for (run, boards) in [
        ("a b", 2),
        ("a --boards g:1-5", 2),
        ("b --boards g:1-4", 4),
        ("a b", 2),
    ] {
        game.bench.ok(&format!("run {run}"));
        assert_eq!(ranking(&game, "")["shared_boards"], boards, "{run}");
    }
    game.bench.ok("publish public");
    assert_eq!(ranking(&game, "--out public")["shared_boards"], 2);
}

#[test]
fn versions_are_compared_with_a_reference_on_the_boards_that_both_played() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-8'"]);
    for (script, flags) in [
        ("echo $((40 * n))", ""),
        ("echo $((41 * n))", ""),
        ("echo $((10 * n))", "--boards g:7-20"),
        ("echo $((10 * n + 1))", "--boards g:50-52"),
    ] {
        game.solver("mine", script);
        game.bench.ok(&format!("run mine {flags}"));
    }
    let versions =
        |flags: &str| json_lines(&game.bench.ok(&format!("versions mine --json {flags}")));
    let columns = [
        "version",
        "shared_boards",
        "mean_score",
        "reference_mean_score",
        "result",
    ];
    let expected = json!([
        [4, 0, null, null, null],
        [3, 2, 75.0, 307.5, "worse"],
        [2, 8, 184.5, 184.5, null],
        [1, 8, 180.0, 184.5, "worse"]
    ]);
    assert_eq!(fields(&versions(""), &columns), expected);
    let against_first = &versions("--against mine@1")[2];
    let found = fields([against_first], &["reference", "result", "confirmed"]);
    assert_eq!(found, json!([["mine@1", "better", false]]));
    let printed = game.bench.run("versions mine").expect(0);
    assert_contains(&printed.stderr, "compared with mine@2");
    assert_contains(&printed.stdout, "worse?");
    assert_contains(
        &game.bench.refusal("versions --against mine@9"),
        "no mine@9",
    );
}

#[test]
fn versions_leaves_out_the_games_of_a_wrong_goal() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-2'"]);
    game.solver("mine", "echo 5");
    game.bench.ok("run mine --boards g:1-6");
    game.set_keys(&[LOWER, GENERATED, "seeds = '1-2'"]);
    game.bench.ok("run mine");
    game.solver("mine", "echo $((4 - n))");
    game.bench.ok("run mine");
    let versions = json_lines(&game.bench.ok("versions --json"));
    let found = fields(&versions, &["version", "games", "shared_boards"]);
    assert_eq!(found, json!([[2, 2, 2], [1, 2, 2]]));
}

#[test]
fn a_failure_costs_what_the_game_or_the_set_says_and_changes_no_version() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, RELATIVE, "seeds = '1-20'"]);
    game.solver("strong", "[ $n != 7 ] && echo 100");
    game.solver("weak", "echo 10");
    let outcome = |boards: &str| {
        let line = format!("compare weak strong {boards} --json --fail-if-worse");
        let printed = game.bench.run(&line);
        let comparison: Value = serde_json::from_str(&printed.stdout).unwrap();
        let set = if boards.is_empty() { "g" } else { "strict" };
        let first = &game.standings(&format!("--set {set}"))[0]["entry"];
        json!([first, comparison["better"], printed.status])
    };
    assert_eq!(outcome(""), json!(["strong", "B", 0]));
    let row = &game.standings("")[0];
    assert_eq!(
        fields([row], &["relative", "solved", "status"]),
        json!([[0.95, 19, "ok"]])
    );
    assert_contains(row["reason"].as_str().unwrap(), "crash on g:7");
    assert_contains(&game.bench.ok("report"), "strong on g:7: crash");

    game.bench.write(
        "strict.toml",
        "game = 'g'\nseeds = '1-20'\nfailure = 'eliminate'",
    );
    assert_eq!(outcome("--boards strict.toml"), json!(["weak", null, 1]));
    assert_eq!(game.standings("--set g")[0]["entry"], "strong");
    game.bench.ok("publish public --boards strict.toml");
    assert_eq!(game.standings("--out public")[0]["entry"], "weak");

    game.set_keys(&[
        HIGHER,
        GENERATED,
        RELATIVE,
        "seeds = '1-20'",
        "failure = 'eliminate'",
    ]);
    assert_eq!(outcome(""), json!(["weak", null, 1]));
    assert_eq!(
        game.standings("--set g")[0]["game_version"],
        row["game_version"]
    );

    game.set_keys(&[HIGHER, GENERATED, "seeds = '1-20'", "failure = 'zero'"]);
    assert_eq!(outcome(""), json!(["strong", "B", 0]));
    assert_eq!(game.standings("--set g")[0]["score"], 95.0);
}

#[test]
fn a_rule_that_is_unknown_or_would_reward_a_failure_is_refused_with_its_place() {
    let game = ScoreGame::new(&[LOWER, GENERATED, "failure = 'zero'"]);
    game.solver("mine", "echo 1");
    let refusal = game.bench.refusal("run mine");
    assert_contains(&refusal, "game.toml:7:11: where lower is better");
    game.set_keys(&[LOWER, GENERATED]);
    for (rule, cause) in [
        ("zero", "where lower is better"),
        ("skip", "failure is \"zero\" or"),
    ] {
        game.bench.write(
            "week.toml",
            format!("game = 'g'\nseeds = 1\nfailure = '{rule}'"),
        );
        let refusal = game.bench.refusal("run mine --boards week.toml");
        assert_contains(&refusal, &format!("week.toml:3:11: {cause}"));
    }
}

#[test]
fn tables_tell_scores_apart_at_any_size_and_exports_do_not_group_them() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-2'"]);
    for (index, (scores, shown, exported)) in [
        (["0.851", "0.949"], ["0.851", "0.949"], "0.851"),
        (["0.00002", "0.012"], ["0.0000200", "0.0120000"], "0.00002"),
        (
            ["1234567.01", "1e18"],
            ["1,234,567.0", "1,000,000,000,000,000,000"],
            "1234567.01",
        ),
        (["1e308", "1.5e308"], ["1.000e308", "1.500e308"], "1e308"),
    ]
    .into_iter()
    .enumerate()
    {
        game.solver("a", &format!("echo {}", scores[0]));
        game.solver("b", &format!("echo {}", scores[1]));
        for command in ["compare a b", "report", "report --standings"] {
            let text = game.bench.ok(&format!("{command} --out {index}"));
            shown
                .iter()
                .for_each(|score| assert_contains(&text, &format!(" {score}")));
            assert!(text.lines().all(|line| line.len() < 200), "{text}");
            assert!(!text.contains("inf") && !text.contains("NaN"), "{text}");
        }
        for form in ["--standings --format csv", "--format csv"] {
            let csv = game.bench.ok(&format!("report {form} --out {index}"));
            assert_contains(&csv, &format!(",{exported},"));
        }
    }
}

#[test]
fn a_whole_score_that_must_be_rounded_is_named() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-2'"]);
    game.solver("mine", "echo 9007199254740992");
    assert!(
        !game
            .bench
            .run("run mine")
            .expect(0)
            .stderr
            .contains("rounded")
    );
    game.solver("mine", "echo 9007199254740993");
    let warnings = game.bench.run("run mine").expect(0).stderr;
    assert_eq!(
        warnings
            .matches("9007199254740993, which counts as 9007199254740992")
            .count(),
        1
    );
}

#[test]
fn scores_that_have_no_ratios_are_ranked_by_their_mean_and_every_form_says_so() {
    for (goal, better, worse) in [
        (HIGHER, "echo -101", "echo $((n == 1 ? -90000 : -10))"),
        (
            LOWER,
            "echo $((n % 3 ? 1 : 0))",
            "echo $((n % 3 ? 0 : 500))",
        ),
    ] {
        let game = ScoreGame::new(&[goal, GENERATED, RELATIVE, "seeds = '1-6'"]);
        game.solver("better", better);
        game.solver("worse", worse);
        for command in [
            "run better worse",
            "report --standings",
            "compare worse better",
        ] {
            assert_contains(&game.bench.ok(command), "so the mean score decides");
        }
        let found = fields(&game.standings(""), &["entry", "measure", "relative"]);
        assert_eq!(
            found,
            json!([["better", "mean", null], ["worse", "mean", null]])
        );
        assert_eq!(page(&game)["measure"], "mean");

        game.solver("quits", "exit 1");
        assert_contains(
            &game.bench.ok("run better worse quits"),
            "so the mean rank decides",
        );
        assert_eq!(game.standings("")[2]["entry"], "quits");
    }
}

#[test]
fn the_exports_name_every_set_that_a_game_counts_in() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-2'"]);
    game.solver("mine", "echo 1");
    game.bench.write("week.toml", "game = 'g'\nseeds = '2-3'");
    game.bench.ok("run mine --jobs 1");
    game.bench.ok("run mine --boards week.toml");
    let report = game.json("report --format json");
    let expected = json!([["g:1", ["g"]], ["g:2", ["g", "week"]], ["g:3", ["week"]]]);
    assert_eq!(fields(rows(&report["games"]), &["board", "sets"]), expected);
    assert_contains(&game.bench.ok("report --format csv"), ",g;week,true,");
}

#[test]
fn a_numbered_board_is_the_file_of_that_number_and_equal_files_are_named() {
    let game = with_board_files(&[
        ("0000.txt", "5\n"),
        ("0001.txt", "6\n"),
        ("sample.txt", "5\n"),
    ]);
    game.solver("mine", "echo $n");
    assert_eq!(
        game.bench.games("mine --boards g:1")[0]["board"],
        "in/0001.txt"
    );
    assert_contains(
        &game.bench.refusal("run mine --boards g:2"),
        "no board number 2",
    );
    for command in ["run mine", "report"] {
        assert_contains(
            &game.bench.ok(command),
            "count once: in/0000.txt, in/sample.txt.",
        );
    }
    game.bench.write("in/1.txt", "7\n");
    assert_contains(
        &game.bench.refusal("run mine --boards g:1"),
        "have the number 1",
    );
}

#[test]
fn an_entry_that_does_not_compile_has_solved_none_of_all_the_boards_in_every_form() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-14'"]);
    game.entry("good", "echo 1");
    game.bench.write("entries/bad.c", "int main( {");
    assert_contains(&game.bench.ok("run --entries entries"), " 0/14 ");
    for command in ["report", "report --standings", "report --format markdown"] {
        assert_contains(&game.bench.ok(command), " 0/14 ");
    }
    assert_eq!(
        fields([&page(&game)["solvers"][1]], &["solved", "played"]),
        json!([[0, 14]])
    );
    game.bench.ok("report --pages pages");
    assert_contains(
        &fs::read_to_string(game.bench.path("pages/bad.html")).unwrap(),
        "0 of 14",
    );
    game.bench.ok("publish public");
    assert_eq!(
        game.standings("--out public")[1]["reason"],
        "it does not compile"
    );
}

#[test]
fn a_game_that_was_short_of_time_is_marked_until_the_next_run_plays_it_again() {
    let mut game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-2'"]);
    game.bench.keeps_waits = true;
    game.entry("mine", "echo 1");
    game.bench.ok("run --entries entries");
    let store = rusqlite::Connection::open(game.bench.path("results/results.sqlite")).unwrap();
    let update = "UPDATE games SET waited_ns = 20000000 * (board_name = 'g:2')";
    store.execute(update, []).unwrap();
    assert_eq!(game.standings("")[0]["short_of_time"], 1);
    assert_contains(
        &game.bench.ok("report --standings"),
        "short of time in 1 game",
    );

    let again = game.bench.games("--entries entries --jobs 1");
    assert_eq!(fields(&again, &["reused"]), json!([[true], [false]]));
    let is_short_again = again[1]["waited_seconds"] != 0.0;
    assert_eq!(
        game.standings("")[0]["short_of_time"],
        u8::from(is_short_again)
    );
}

#[test]
fn a_run_is_set_against_a_restored_version_and_one_that_played_its_boards() {
    let game = ScoreGame::new(&[HIGHER, GENERATED, "seeds = '1-3'"]);
    let run = |script: &str, flags: &str| {
        game.solver("main", script);
        game.bench.ok(&format!("run {flags}"))
    };
    run("echo 5", "main");
    run("echo 1", "main");
    game.bench.ok("restore main@1");
    assert_contains(&run("echo 3", "main"), "Against main@1");
    run("echo 4", "main --boards g:7-12");
    assert_contains(&run("echo 6", "main"), "Against main@3");
    assert_contains(&run("echo 6", "main[x=2]"), "main@5[x=2]");
}
