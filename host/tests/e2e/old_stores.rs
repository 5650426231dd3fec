//! A store of each released format opens whole. Never write these fixtures again: add new ones.

use serde_json::Value;

use crate::bench::{Bench, assert_contains, json_lines};

fn with_version_1() -> Bench {
    let bench = Bench::new();
    bench.write(
        "results/results.sqlite",
        include_bytes!("../stores/v1/results.sqlite"),
    );
    bench
}

#[test]
fn version_1_gives_back_every_field_of_every_game() {
    let bench = with_version_1();
    assert_whole(&bench, include_str!("../stores/v1/games.jsonl"));
    bench.ok("verify");
    let after = std::fs::read(bench.path("results/results.sqlite")).unwrap();
    assert!(after == include_bytes!("../stores/v1/results.sqlite"));
}

#[cfg(unix)]
#[test]
fn version_2_gives_back_its_games_and_sources_and_knows_its_game_again() {
    let bench = Bench::new();
    bench.write(
        "results/results.sqlite",
        include_bytes!("../stores/v2/results.sqlite"),
    );
    assert_whole(&bench, include_str!("../stores/v2/games.jsonl"));
    assert_contains(&bench.ok("versions adder"), "adds them");
    assert_contains(&bench.ok("diff adder@first adder@2"), "$((a * b))");
    assert_contains(&bench.ok("replay adder@first sum:2"), "< 3 2\n> 5\n");

    bench.write("game.toml", include_str!("../stores/v2/game.toml"));
    bench.write("judge.sh", include_str!("../stores/v2/judge.sh"));
    bench.ok("verify");
    assert_contains(
        &bench.ok("run adder@first --boards sum:1,2,9"),
        "2 of 3 games reused",
    );
}

#[cfg(unix)]
#[test]
fn version_3_gives_back_its_runs_references_and_published_scores() {
    let bench = Bench::new();
    bench.write(
        "results/results.sqlite",
        include_bytes!("../stores/v3/results.sqlite"),
    );
    assert_whole(&bench, include_str!("../stores/v3/games.jsonl"));
    assert_contains(&bench.ok("diff main@first main@2"), "${x:-3}");

    bench.write("game.toml", include_str!("../stores/v3/game.toml"));
    bench.write("judge.sh", include_str!("../stores/v3/judge.sh"));
    bench.write("best.csv", "1,11\n2,22\n");
    for board in [1, 2] {
        bench.write(&format!("in/{board}.in"), format!("{board}\n"));
        bench.write(&format!("in/{board}.ans"), format!("{board}0\n"));
    }
    assert_contains(&bench.ok("verify"), "agrees with");
    let games = bench.games("main@2 --runs 2");
    let reused: Vec<&Value> = games.iter().map(|game| &game["reused"]).collect();
    assert_eq!(reused, [true; 4]);
}

fn assert_whole(bench: &Bench, games: &str) {
    let report: Value = serde_json::from_str(&bench.ok("report --format json")).unwrap();
    let expected = json_lines(games);
    assert_eq!(report["games"].as_array().unwrap().len(), expected.len());
    for (index, game) in expected.iter().enumerate() {
        for (field, value) in game.as_object().unwrap() {
            assert_eq!(
                report["games"][index][field], *value,
                "{field} of game {index}"
            );
        }
    }
}

#[test]
fn version_1_is_reused_and_added_to() {
    let bench = with_version_1();
    let ranking = bench.ok("run mine@first --boards protein-8:1-3");
    // The stored library is for x86-64 Linux; elsewhere it is a load error.
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert_contains(&ranking, "2 of 3 games reused");
        assert_contains(
            &bench.ok("run mine@first --boards protein-8:9"),
            "illegal-move",
        );
    }
    bench.compile("gives_up", "mine", &[]);
    bench.ok("run mine --boards protein-8:1");
    assert_contains(&bench.ok("versions mine"), "mine@3");
}

#[test]
fn reports_read_as_they_should() {
    let bench = with_version_1();
    insta::assert_snapshot!("table", bench.ok("report"));
    insta::assert_snapshot!("markdown", bench.ok("report --format markdown"));
}

#[test]
fn version_1_gains_features_and_best_scores() {
    let bench = with_version_1();
    let report: Value = serde_json::from_str(&bench.ok("report --format json")).unwrap();
    let games = report["games"].as_array().unwrap();
    for game in games.iter().filter(|game| game["set"] == "protein-8") {
        let rivals = games.iter().filter(|rival| rival["board"] == game["board"]);
        let best = rivals
            .filter_map(|rival| rival["score"].as_f64())
            .reduce(f64::min);
        assert_eq!(
            (game["best"].as_f64(), &game["features"]["size"]),
            (best, &8.into())
        );
    }
    let crystal = games.iter().find(|game| game["game"] == "crystal").unwrap();
    assert_eq!(crystal["features"]["cells"], 144);
}
