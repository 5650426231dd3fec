//! No winner comes from the machine's drift between runs. The tests stand in for a slow hour by
//! changing the stored games.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::bench::assert_contains;
use crate::score_game::{GENERATED, ScoreGame, fields};

const FINDING: [&str; 3] = ["better", "confirmed", "confirming_games"];

fn game() -> ScoreGame {
    ScoreGame::new(&["goal = 'higher'", GENERATED, "seeds = '1-16'"])
}

/// Makes the stored games of a solver look as if the machine had been slower for them: their scores
/// are 10 less, and their answers are not the ones that it gives now.
fn slow_down(game: &ScoreGame, solver: &str) {
    let store = rusqlite::Connection::open(game.bench.path("results/results.sqlite")).unwrap();
    let update = "UPDATE games SET score = score - 10, answer = x'' WHERE series IN
                  (SELECT series.id FROM series JOIN versions ON versions.id = version WHERE name = ?1)";
    assert!(store.execute(update, [solver]).unwrap() > 0);
}

fn leads(game: &ScoreGame) -> Value {
    let second = &game.json("report --format json")["rankings"][0]["standings"][1];
    fields([second], &["separated_from_above", "confirmed"])[0].clone()
}

#[test]
fn a_slow_hour_makes_no_winner_of_one_of_two_equal_solvers() {
    for flags in ["", "--until-sure --max-boards 16"] {
        let game = game();
        game.solver("a", "echo $((100 + n))");
        game.solver("b", "echo $((100 + n)) # the same");
        game.bench.ok("run a");
        game.bench.ok("run b");
        slow_down(&game, "b");
        assert_eq!(leads(&game), json!([null, false]));
        assert_contains(&game.bench.ok("report"), "Unconfirmed leads: a over b.");

        let found = game.json(&format!("compare a b --fail-if-worse --json {flags}"));
        assert_eq!(fields([&found], &FINDING), json!([[null, true, 36]]));
        assert_eq!(found["ties"], 16);
        assert_eq!(leads(&game), json!([false, null]));
    }
}

#[test]
fn a_real_gain_is_found_side_by_side_and_play_stops_once_it_is_sure() {
    let game = game();
    game.solver("a", "echo $((100 + n))");
    game.solver("b", "echo $((103 + n))");
    game.bench.ok("run b --boards g:1-200");
    slow_down(&game, "b");
    let line = "compare a b --boards g:1-200 --jobs 1 --json";
    let found = game.json(line);
    let expected = json!([["B", true, 11, 3.0]]);
    assert_eq!(
        fields(
            [&found],
            &["better", "confirmed", "boards", "mean_difference"]
        ),
        expected
    );
    assert!(found["confirming_games"].as_u64().unwrap() < 200);
}

#[test]
fn repeatable_solvers_are_confirmed_once_in_four_games() {
    let game = game();
    game.solver("a", "echo $((100 + n))");
    game.solver("b", "echo $((100 + 2 * n))");
    game.bench.ok("run a");
    for extra_games in [4, 0] {
        let found = game.json("compare a b --json");
        assert_eq!(
            fields([&found], &FINDING),
            json!([["B", true, extra_games]])
        );
        assert_eq!(found["boards"], 16);
    }
    assert_eq!(leads(&game), json!([true, true]));
}

#[test]
fn a_confirmed_lead_stays_confirmed_where_time_is_part_of_the_score() {
    let game = game();
    game.solver("a", "echo $((100 + n))");
    game.solver("b", "echo $((200 + n))");
    game.solver("c", "echo $((100 + n)) # the same");
    for solver in ["a", "b", "c"] {
        game.bench.ok(&format!("run {solver}"));
    }
    // As under a slower clock, the stored answers of `a` scored a little less than they do now.
    let store = rusqlite::Connection::open(game.bench.path("results/results.sqlite")).unwrap();
    let update = "UPDATE games SET score = score - 0.5 WHERE series IN
                  (SELECT series.id FROM series JOIN versions ON versions.id = version WHERE name = 'a')";
    store.execute(update, []).unwrap();
    for (pair, extra_games) in [("a b", 4), ("a b", 0), ("c b", 4)] {
        let found = game.json(&format!("compare {pair} --json"));
        let expected = json!([["B", true, extra_games]]);
        assert_eq!(fields([&found], &FINDING), expected);
    }
    assert_contains(&game.bench.ok("report"), "Unconfirmed leads: c over a.");
}

#[test]
fn games_of_one_run_and_games_that_show_no_winner_are_not_played_again() {
    let game = game();
    game.solver("a", "echo $((100 + n))");
    game.solver("b", "echo $((100 + 2 * n))");
    game.solver("c", "echo $((100 + n)) # the same");
    let found = game.json("compare a b --json");
    assert_eq!(fields([&found], &FINDING), json!([["B", true, 0]]));
    let found = game.json("compare a c --json");
    assert_eq!(fields([&found], &FINDING), json!([[null, false, 0]]));
}

#[test]
fn a_winner_is_unconfirmed_where_a_side_cannot_play_again() {
    let game = game();
    game.solver("mine", "echo $((100 + n))");
    game.bench.ok("run mine");
    game.bench.ok("publish public");
    game.solver("mine", "echo $((100 + 2 * n))");
    let found = game.json("compare mine@1 mine --out public --json");
    assert_eq!(fields([&found], &FINDING), json!([["B", false, 0]]));
    assert_contains(found["summary"].as_str().unwrap(), "unconfirmed");
}

#[test]
fn confirming_changes_no_result_of_a_final() {
    let game = game();
    game.solver("a", "echo 100");
    game.solver("b", "echo 100 # the same");
    game.bench.ok("seal final.toml --game g --count 12");
    game.bench.ok("run b --boards final.toml");
    slow_down(&game, "b");
    let found = game.json("compare a b --boards final.toml --json");
    assert_eq!(fields([&found], &FINDING), json!([[null, true, 28]]));
    assert_eq!(
        fields(&game.standings(""), &["score"]),
        json!([[100.0], [90.0]])
    );
}

#[test]
fn watch_confirms_a_winner_before_it_names_it() {
    let game = game();
    game.solver("mine", "echo $((100 + n))");
    let mut watch = game.bench.start("run mine --watch");
    watch.wait_for("Watching for changes");
    game.bench
        .write("plugins/mine/solve.sh", "read n; echo $((100 + 2 * n))");
    let printed = watch.wait_for("Watching for changes");
    assert_contains(&printed, "Both repeated their answers in 4 games");
    assert_contains(&printed, "Looks better.\n");
    assert_contains(&printed, "It is better.\n");
}
