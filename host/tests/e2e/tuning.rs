//! `boardbench tune`. The search itself is tested in its own crate.
#![cfg(unix)]

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::bench::{Bench, assert_contains, eventually};

/// A game whose board is its seed and a size, and whose score is the answer.
const GAME: &str = "name = 'g'
goal = 'higher'
measure = 'relative'
time_limit = '10m'
generate = 'sh generate.sh {seed}'
judge = 'sh judge.sh {answer}'
features = ['seed', 'size']";

/// Its best `x` is 20 on small boards and 20 + `shift` on large ones. It fails if `x` is above 90.
const SOLVER: &str = r#"read seed size
x=${x:-70}
[ "$x" -le 90 ] || exit 3
miss=$((x - 20 - ${shift:-0} * size))
[ "${style:-plain}" = bold ] && bonus=300 || bonus=0
echo $(((30000 - miss * miss + bonus + (seed * 7 + x * 13) % 5) * (1 + seed % 3)))"#;

const TUNE: &str = "tune 'exec:sh solve.sh' --jobs 2";

fn project() -> Bench {
    let bench = Bench::new();
    bench.write("game.toml", GAME);
    bench.write("generate.sh", "echo $1 $(($1 % 2))");
    bench.write("judge.sh", "read score < \"$1\"; echo Score = $score");
    bench.write("solve.sh", SOLVER);
    bench
}

fn tune(bench: &Bench, flags: &str) -> Value {
    serde_json::from_str(&bench.ok(&format!("{TUNE} --json {flags}"))).unwrap()
}

/// The first column of a query's rows. There are none while the store is being made.
fn column(bench: &Bench, query: &str) -> Vec<String> {
    let rows = || {
        let flags = rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE;
        let file = boardbench_store::file_in(&bench.path("results"));
        let connection = rusqlite::Connection::open_with_flags(file, flags)?;
        let mut statement = connection.prepare(query)?;
        statement.query_map([], |row| row.get(0))?.collect()
    };
    let rows: rusqlite::Result<_> = rows();
    rows.unwrap_or_default()
}

fn search_games(bench: &Bench) -> HashSet<String> {
    let query = "SELECT concat_ws(' ', round, board, board_name, params, score) FROM search_games";
    column(bench, query).into_iter().collect()
}

#[track_caller]
fn assert_near(value: &Value, expected: i64) {
    assert!((value.as_i64().unwrap() - expected).abs() <= 4, "{value}");
}

#[test]
fn the_winner_is_confirmed_on_unseen_boards_and_its_argument_plays_it() {
    let bench = project();
    let flags = "--param x=0..110 --param style=plain,bold --param unread=0.0..1.0 \
                 --max-games 150 --holdout 15";
    let result = tune(&bench, flags);
    assert_near(&result["params"]["x"], 20);
    assert_eq!(result["params"]["style"], "bold");
    assert_eq!(result["games"], 150);
    assert_eq!(result["confirmed"], true);
    assert_eq!(result["holdout"]["boards"], 15);
    assert_eq!(result["holdout"]["a"]["params"], json!({}));

    let seen: HashSet<_> = column(&bench, "SELECT board_name FROM search_games")
        .into_iter()
        .collect();
    let unseen = column(&bench, "SELECT board_name FROM games");
    assert_eq!((seen.len(), unseen.len()), (19, 30));
    assert!(unseen.iter().all(|board| !seen.contains(board)));

    let argument = result["solver"].as_str().unwrap();
    let again = bench.games(&format!("'{argument}' --boards {}", unseen[0]));
    assert_eq!(again[0]["reused"], true);

    let text = bench.ok(&format!("{TUNE} {flags}"));
    assert_contains(&text, "unread had no effect");
    assert_contains(&text, "failed. The first was ");
    assert_contains(&text, "they beat the defaults on 15 unseen boards");
    assert_contains(&text, argument);
    assert_eq!(column(&bench, "SELECT board_name FROM games").len(), 30);
    let page = fs::read_to_string(bench.path("results/report.html")).unwrap();
    assert_contains(&page, r#""name":"unread""#);
}

#[test]
fn good_defaults_are_kept_and_an_optimum_at_the_edge_is_named() {
    let text = project()
        .ok("tune 'exec:sh solve.sh[x=20]' --param x=40..80 --max-games 60 --holdout 15 --jobs 2");
    assert_contains(&text, "The best x lies at the lower edge of 40..80");
    assert_contains(&text, "Keep the defaults: they beat these values");
    assert_contains(&text, "'exec:sh solve.sh[x=40]'");
}

#[test]
fn a_killed_search_goes_on_and_a_larger_budget_extends_it() {
    let bench = project();
    let flags = "--param x=0..90 --holdout 0";
    let running = bench.start(&format!("{TUNE} {flags} --max-games 100000"));
    eventually("some games", || search_games(&bench).len() >= 20);
    drop(running);
    let mut before = search_games(&bench);
    for budget in [before.len() + 21, before.len() + 50] {
        let result = tune(&bench, &format!("{flags} --max-games {budget}"));
        assert_eq!(result["confirmed"], false);
        assert_eq!(result["holdout"], Value::Null);
        let after = search_games(&bench);
        assert!(after.is_superset(&before));
        assert_eq!(after.len(), budget);
        before = after;
    }
    let fresh = tune(&bench, &format!("{flags} --max-games 16 --fresh"));
    assert_eq!(fresh["games"], 16);
}

#[test]
fn an_edited_solver_or_range_starts_a_new_search() {
    let bench = project();
    let flags = "--max-games 16 --holdout 0";
    tune(&bench, &format!("--param x=0..90 {flags}"));
    tune(&bench, &format!("--param x=0..80 {flags}"));
    bench.write("solve.sh", format!("{SOLVER}\n"));
    tune(&bench, &format!("--param x=0..80 {flags}"));
    assert_eq!(column(&bench, "SELECT params FROM search_games").len(), 48);
}

#[test]
fn fixed_boards_are_played_again_with_new_seeds_and_some_are_held_out() {
    let bench = project();
    for seed in 1..=6 {
        bench.write(&format!("in/{seed}.txt"), format!("{seed} 0\n"));
    }
    bench.write("solve.sh", "echo $BOARDBENCH_SEED | cut -c1-9");
    let result = tune(&bench, "--param x=0.0..1.0 --boards in --max-games 64");
    assert_eq!(result["holdout"]["boards"], 2);
    assert_eq!(result["confirmed"], false);
    let seen = column(&bench, "SELECT DISTINCT board_name FROM search_games");
    let unseen = column(&bench, "SELECT DISTINCT board_name FROM games");
    assert_eq!(seen.len(), 4);
    assert!(unseen.iter().all(|board| !seen.contains(board)));
    // All candidates get one seed in each run of a board, and the next run has another.
    let scores = column(&bench, "SELECT DISTINCT concat(score) FROM search_games");
    assert_eq!(scores.len(), 8);
}

#[test]
fn each_range_of_a_feature_gets_its_own_values() {
    let bench = project();
    let flags = "--param x=0..90 --param shift=40 --by size --max-games 130 --holdout 16";
    let result = tune(&bench, flags);
    let groups = result["groups"].as_array().unwrap();
    assert_eq!(groups.len(), 2);
    assert_eq!(groups[0]["up_to"], 0.0);
    assert_near(&groups[0]["params"]["x"], 20);
    assert_near(&groups[1]["params"]["x"], 60);
    assert_eq!(result["holdout"]["boards"], 16);
    assert_contains(&bench.ok(&format!("{TUNE} {flags}")), "size <= 0 ");

    let flags = "--param x=0..90 --param shift=40 --where size=1 --max-games 60 --holdout 0";
    assert_near(&tune(&bench, flags)["params"]["x"], 60);
}

#[test]
fn a_budget_of_time_ends_the_search() {
    let bench = project();
    let run = bench.run(&format!("{TUNE} --param x=0..90 --max-time 1ms"));
    assert_contains(&run.expect(2).stderr, "too few to go by");
}

#[test]
fn a_search_in_which_all_games_fail_names_the_cause_and_is_not_kept() {
    let bench = project();
    let refusal = bench.refusal(&format!("{TUNE} --param x=91..99 --max-games 16"));
    assert_contains(&refusal, "all 16 games failed. The first was x=9");
    assert_contains(&refusal, "crash");
    assert!(search_games(&bench).is_empty());
}

#[test]
fn bad_requests_are_refused_before_any_game() {
    let bench = project();
    bench.write("in/1.txt", "1 0\n");
    for (flags, cause) in [
        ("--param x=9..1", "--param x=9..1: a range's first end"),
        ("--param x=0..9:log", "must start above 0"),
        ("--param x=5", "nothing to tune"),
        ("--param x=1..5 --param x=1..6", "given twice"),
        ("--param x=1..5 --param x=3", "given twice"),
        ("--param x=1..5 --max-games 3", "needs at least 16"),
        ("--param x=1..5 --max-time 0s", "above zero"),
        ("--param x=1..5 --runs 2", "no --runs"),
        ("--param x=1..5 --by sise", "no feature 'sise'"),
        ("--param x=1..5 --by size --boards g:2,4", "it is 0 on all"),
        ("--param x=1..5 --boards in --holdout 1", "leaves none"),
    ] {
        assert_contains(&bench.refusal(&format!("{TUNE} {flags}")), cause);
    }
    assert!(search_games(&bench).is_empty());
}

#[test]
fn a_search_on_slurm_leaves_only_its_holdout_in_the_rankings() {
    let bench = project();
    fs::create_dir(bench.path("queue")).unwrap();
    let mocks = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/slurm/bin");
    let path = format!("{}:{}", mocks.display(), std::env::var("PATH").unwrap());
    let mut command = bench.command(
        "tune 'exec:sh solve.sh' --param x=0..90 --boards g:1-3 --max-games 100 --holdout 12 \
         --slurm 2 --json",
    );
    command.env("PATH", path);
    command.env("MOCK_SLURM", bench.path("queue"));
    let printed = crate::bench::Printed::from(command.output().unwrap()).expect(0);
    let result: Value = serde_json::from_str(&printed.stdout).unwrap();
    assert_near(&result["params"]["x"], 20);
    assert_eq!(result["confirmed"], true);
    assert!((76..=100).contains(&search_games(&bench).len()));
    assert_eq!(column(&bench, "SELECT board_name FROM games").len(), 24);
    assert!(!bench.path("results/slurm").exists());
}

#[test]
fn a_poor_score_is_shown_as_its_loss_and_not_as_a_failure() {
    let bench = project();
    bench.write("solve.sh", "echo $((16000 - (x - 20) * (x - 20)))");
    let result = tune(&bench, "--param x=0..100 --max-games 300 --holdout 0");
    let effect = &result["effects"][0];
    let importance = effect["importance"].as_f64().unwrap();
    assert!((0.3..0.5).contains(&importance), "{importance}");
    let curve = effect["curve"].as_array().unwrap();
    assert!(curve.iter().all(|point| point["failure_chance"] == 0.0));
}
