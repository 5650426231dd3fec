//! `compare`, and what the ranking says of its own certainty. Crystal scores do not depend on time,
//! so every figure here is exact.

use serde_json::{Value, json};

use crate::bench::{Bench, assert_contains};

/// The lantern's cost on each board of the folder `own`, whose widths go up from 3.
const COSTS: [u32; 12] = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8];

fn bench() -> Bench {
    let bench = Bench::new();
    bench.compile("spends", "s", &[]);
    for (index, cost) in COSTS.iter().enumerate() {
        let row = ".".repeat(3 + index);
        let board = format!("2\n{row}\n{row}\n{cost}\n3\n2\n0\n0\n");
        bench.write(&format!("own/{index}.txt"), board);
    }
    bench
}

#[track_caller]
fn compare(bench: &Bench, line: &str) -> Value {
    let line = format!("compare {line} --time-limit 60s --json");
    serde_json::from_str(&bench.ok(&line)).unwrap()
}

#[track_caller]
fn assert_has(found: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(found.get(key), Some(value), "{key} of {found:#}");
    }
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-6, "{found}");
}

#[test]
fn the_difference_is_b_minus_a_with_the_interval_that_scipy_gives() {
    let found = compare(&bench(), "s s[buy=all] --boards own");
    assert_has(
        &found,
        json!({"boards": 12, "better": "A", "wins": 0, "ties": 0, "losses": 12}),
    );
    assert_near(&found["mean_difference"], -52.0 / 12.0);
    assert_near(&found["interval"][0], -5.943_747);
    assert_near(&found["interval"][1], -2.722_920);
    assert_has(&found["regressions"][0], json!({"a": 0.0, "b": -9.0}));
    let narrow = json!({"feature": "cells", "from": 6, "to": 12, "boards": 4});
    assert_has(&found["breakdown"][0], narrow);
    assert_near(&found["breakdown"][0]["mean_difference"], -2.25);
}

#[test]
fn a_lower_score_wins_where_lower_is_better() {
    let found = compare(
        &Bench::new(),
        "protein-simple protein-greedy --boards protein-32:1-10",
    );
    assert_has(&found, json!({"better": "B", "goal": "lower"}));
    assert!(found["interval"][1].as_f64().unwrap() < 0.0);
}

#[test]
fn the_solvers_of_a_game_take_turns_to_play_first() {
    let bench = bench();
    bench.add_fixture("gives_up");
    let line = "s[a=1] s[a=2] gives_up --boards crystal-10:1-4 --boards protein-8:1 --jobs 1";
    let games = bench.games(line);
    let order: Vec<_> = games
        .iter()
        .filter_map(|game| game["params"]["a"].as_str())
        .collect();
    assert_eq!(order, ["1", "2", "2", "1", "1", "2", "2", "1"]);
}

#[test]
fn the_terminal_shows_the_whole_comparison() {
    let line = "compare s[buy=odd] s[buy=even] --boards own";
    insta::assert_snapshot!(bench().ok(line));
}

#[test]
fn one_board_and_all_ties_and_all_failures_claim_nothing() {
    let bench = bench();
    for (line, interval, words) in [
        (
            "s s[buy=all] --boards own/0.txt",
            json!(null),
            "one board proves nothing",
        ),
        (
            "s s[buy=none] --boards own",
            json!([0.0, 0.0]),
            "tied on all 12",
        ),
        (
            "s s --boards own --until-sure",
            json!([0.0, 0.0]),
            "the same version",
        ),
        (
            "s s[buy=all] --param quit=all --boards own",
            json!(null),
            "no board was solved",
        ),
    ] {
        let found = compare(&bench, line);
        assert_has(&found, json!({"better": null, "interval": interval}));
        let gate = bench.run(&format!("compare {line} --fail-if-worse"));
        gate.expect(i32::from(line.contains("quit=all")));
        let text = bench.ok(&format!("compare {line}"));
        assert_contains(&text, words);
        assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
    }
}

#[test]
fn a_board_given_twice_counts_once() {
    let found = compare(&bench(), "s s[buy=all] --boards own --boards own/3.txt");
    assert_has(&found, json!({"boards": 12, "unpaired_boards": 0}));
}

#[test]
fn failures_that_eliminate_are_counted_apart_and_outweigh_scores() {
    let bench = bench();
    let found = compare(&bench, "s[buy=all] s[quit=odd] --boards own");
    assert_has(
        &found,
        json!({"failure": "zero", "wins": 6, "losses": 6, "better": null}),
    );
    bench.write("strict.toml", "files = 'own'\nfailure = 'eliminate'");
    let line = "s[buy=all] s[quit=odd] --boards strict.toml";
    let found = compare(&bench, line);
    assert_has(&found, json!({"boards": 12, "scored_boards": 6, "wins": 6}));
    assert_has(&found, json!({"better": "A", "finding": "fails-less"}));
    assert_has(&found["b"]["failures"][5], json!({"verdict": "gave-up"}));
    let text = bench.ok(&format!("compare {line}"));
    assert_contains(&text, "0 of A alone, 6 of B alone, 0 of both");
    assert_contains(&text, "--param quit=odd");
    assert_contains(&text, "B, 6 times, first on own/");
}

#[test]
fn the_gate_fails_only_when_b_is_worse() {
    let bench = bench();
    for (line, status) in [
        ("s s[buy=all] --boards own", 1),
        ("s s[buy=all] --boards own --margin 7", 0),
        ("s[buy=all] s --boards own", 0),
        ("s[buy=odd] s[buy=even] --boards own", 0),
        ("s s[quit=all] --boards own/0.txt", 1),
    ] {
        bench
            .run(&format!("compare {line} --fail-if-worse"))
            .expect(status);
    }
}

#[test]
fn versions_are_compared_and_only_missing_games_are_played() {
    let bench = bench();
    bench.ok("run s --boards own/0.txt --boards own/1.txt --tag first");
    bench.compile("spends", "s", &["-DBUYS=\"all\""]);
    let text = bench.ok("compare s@previous s --boards own");
    assert_contains(&text, "2 of 24 games reused");
    assert_contains(&text, "A is better");
    assert_has(
        &compare(&bench, "s s@first --boards own"),
        json!({"better": "B"}),
    );
}

#[test]
fn a_list_of_two_values_compares_two_settings() {
    let found = compare(&bench(), "s s --param buy=all,none --boards own");
    assert_eq!(found["a"]["solver"], "s[buy=all]");
    assert_eq!(found["better"], "B");
}

#[test]
fn until_sure_stops_at_the_same_board_at_any_number_of_jobs() {
    let bench = bench();
    let line = "s s[buy=all] --boards crystal-10 --until-sure --fresh";
    let found = compare(&bench, &format!("{line} --jobs 1"));
    assert_has(&found, json!({"better": "A", "stopped": "sure"}));
    assert!((11..200).contains(&found["boards"].as_u64().unwrap()));
    assert_eq!(compare(&bench, &format!("{line} --jobs 4")), found);
}

#[test]
fn until_sure_goes_on_past_a_named_set_until_the_margin_is_proved() {
    let line = "s s[buy=none] --boards crystal-10 --until-sure --margin 0.5";
    let expected = json!({"boards": 60, "finding": "within-margin", "better": null});
    assert_has(&compare(&bench(), line), expected);
}

#[test]
fn a_margin_that_lacks_only_boards_says_how_many() {
    let found = compare(&bench(), "s s[buy=all] --boards own --margin 7");
    let summary = "Can't tell yet: within the margin so far, but proving it takes 48 more boards.";
    let expected = json!({"margin": 7.0, "more_boards": 48, "summary": summary});
    assert_has(&found, expected);
}

#[test]
fn the_json_names_each_build_and_a_side_that_scores_better_but_fails() {
    let bench = bench();
    let files = [0, 1, 3, 5, 7, 9, 11].map(|number| format!("own/{number}.txt"));
    bench.write(
        "strict.toml",
        format!("files = {files:?}\nfailure = 'eliminate'"),
    );
    let found = compare(&bench, "s[buy=all] s[quit=odd] --boards strict.toml");
    let expected = json!({"finding": "scores-better-but-fails", "finding_side": "B"});
    assert_has(&found, expected);
    let hash = &bench.games("s --boards own/0.txt")[0]["hash"];
    assert_eq!([&found["a"]["hash"], &found["b"]["hash"]], [hash; 2]);
}

#[test]
fn until_sure_as_a_gate_plays_on_while_a_loss_may_be_within_the_margin() {
    let bench = bench();
    let line = "s s[buy=all] --boards crystal-10:1-400 --until-sure --margin 15";
    assert_has(&compare(&bench, line), json!({"better": "A"}));
    let found = compare(&bench, &format!("{line} --fail-if-worse"));
    let expected = json!({"finding": "within-margin", "stopped": "sure"});
    assert_has(&found, expected);
}

#[test]
fn until_sure_keeps_to_its_budgets() {
    let bench = bench();
    let tie = |flags| compare(&bench, &format!("s s[buy=none] --until-sure {flags}"));
    for (flags, boards) in [
        ("--boards crystal-10 --max-boards 25", 25),
        ("--boards crystal-10 --max-boards 3", 3),
        ("--boards crystal-10:5-8", 4),
        ("--boards own", 12),
    ] {
        let expected = json!({"boards": boards, "stopped": "out-of-boards", "better": null});
        assert_has(&tie(flags), expected);
    }
    let alone = compare(&bench, "s s --until-sure --boards own");
    assert_has(&alone, json!({"stopped": "out-of-boards"}));
    let hurried = tie("--boards crystal-10 --max-time 1ms");
    assert_has(&hurried, json!({"stopped": "out-of-time", "better": null}));
    let fresh = bench.ok("compare s s[buy=none] --until-sure --max-time 1ms --fresh");
    assert_contains(
        &fresh,
        "The time ran out. Without --fresh, the same command",
    );
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let bench = bench();
    bench.write(
        &format!("plugins/text{}", std::env::consts::DLL_SUFFIX),
        "no library",
    );
    for (line, cause) in [
        (
            "s protein-simple",
            "s plays crystal, but protein-simple plays protein",
        ),
        ("s text", "text cannot play"),
        ("s crystal-gredy", "did you mean crystal-greedy?"),
        ("s crystal-greedy --param buy=odd,even", "make 4 solvers"),
        ("s exec:echo --boards protein-8", "no board in common"),
        (
            "exec:echo 'exec:echo 0' --boards own --boards protein-8",
            "one game at a time",
        ),
        (
            "s s --until-sure --boards own --boards crystal",
            "takes one set",
        ),
        ("s s --margin -1", "0 or more"),
        ("s s --margin NaN", "0 or more"),
        ("s s --max-boards 5", "--until-sure"),
    ] {
        assert_contains(&bench.refusal(&format!("compare {line}")), cause);
    }
}

#[test]
fn the_ranking_shows_intervals_and_marks_places_that_it_cannot_separate() {
    let bench = bench();
    let table = bench.ok("run s --param buy=none,odd,even --boards own");
    let is_marked = |text: &str| -> Vec<bool> {
        let rows = text.lines().filter(|line| line.contains("buy=")).take(3);
        rows.map(|row| row.contains('≈')).collect()
    };
    assert_eq!(is_marked(&table), [false, false, true], "{table}");
    assert!(table.lines().all(|line| line.chars().count() <= 80));
    assert_eq!(
        is_marked(&bench.ok("report --format markdown")),
        [false, false, true]
    );

    let report: Value = serde_json::from_str(&bench.ok("report --format json")).unwrap();
    let standings = report["rankings"][0]["standings"].as_array().unwrap();
    let separated: Value = standings
        .iter()
        .map(|standing| standing["separated_from_above"].clone())
        .collect();
    assert_eq!(separated, json!([null, true, false]));
    assert_eq!(standings[0]["score_interval"], json!([0.0, 0.0]));
    assert_near(&standings[1]["relative_interval"][1], 0.831_811);
    assert_contains(&table, "0.3318");
}
