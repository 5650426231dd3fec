//! `run --shard` and `merge`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::bench::{Bench, NEARLY_SOLVED, assert_contains};

const RUN: &str = "protein-simple gives_up --boards protein-8:1-10";

fn with_shards(shards: &[usize]) -> Bench {
    let bench = Bench::new();
    bench.add_fixture("gives_up");
    for shard in shards {
        bench.ok(&format!("run {RUN} --shard {shard}/4 --out s{shard}"));
    }
    bench
}

/// What is the same whenever and wherever a repeatable solver plays.
pub fn essence(games: &[Value]) -> Vec<String> {
    let fields = [
        "solver",
        "board",
        "verdict",
        "detail",
        "moves",
        "hash",
        "solver_seed",
    ];
    let line = |game: &Value| json!(fields.map(|field| &game[field])).to_string();
    let mut lines: Vec<String> = games.iter().map(line).collect();
    lines.sort();
    lines
}

fn stored(bench: &Bench, out: &str) -> Vec<Value> {
    let report = bench.ok(&format!("report --format json --out {out}"));
    let report: Value = serde_json::from_str(&report).unwrap();
    report["games"].as_array().unwrap().clone()
}

fn connect(bench: &Bench, out: &str) -> Connection {
    Connection::open(bench.path(out).join("results.sqlite")).unwrap()
}

fn files(bench: &Bench, folder: &str) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(bench.path(folder)).unwrap().flatten();
    let read = |entry: fs::DirEntry| (entry.file_name(), fs::read(entry.path()).unwrap());
    entries.map(read).collect()
}

#[test]
fn four_shards_merged_give_the_moves_and_verdicts_of_one_run() {
    let bench = with_shards(&[1, 2, 3, 4]);
    for (shard, boards) in [("s1", 3), ("s2", 3), ("s3", 2), ("s4", 2)] {
        let games = stored(&bench, shard);
        let names = BTreeSet::from_iter(games.iter().map(|game| game["board"].as_str()));
        assert_eq!((names.len(), games.len()), (boards, 2 * boards));
    }
    let merged = bench.run("merge s1 s2 s3 s4 --out all --strict").expect(0);
    assert_eq!(merged.stdout, "Added 20 games to all.\n");
    assert_eq!(merged.stderr, "Plots and replays: all/report.html\n");
    assert_eq!(essence(&stored(&bench, "all")), essence(&bench.games(RUN)));
    let again = bench.games(&format!("{RUN} --out all"));
    assert!(again.iter().all(|game| game["reused"] == true));
}

#[test]
fn merging_again_changes_nothing_even_for_a_load_error() {
    let bench = with_shards(&[1, 2]);
    bench.write("bad.so", "not a library");
    bench.ok("run ./bad.so --boards protein-8:1 --out s1");
    bench.ok("merge s1 s2 --out all");
    let first = bench.ok("report --format json --out all");
    let again = bench.ok("merge s2 all s1 s1 --out all");
    assert_contains(&again, "Added 0 games to all, 20 already there");
    assert_eq!(bench.ok("report --format json --out all"), first);
    let count = "SELECT count(*) FROM games";
    let rows = connect(&bench, "all").query_row(count, [], |row| row.get(0));
    assert_eq!(rows, Ok(13));
}

#[test]
fn a_shard_that_never_came_is_named_even_through_a_second_merge() {
    let bench = with_shards(&[1, 2, 4]);
    bench.ok("merge s1 s2 --out some");
    let merged = bench.run("merge some s4 --out all").expect(0);
    assert_eq!(merged.stdout, "Added 16 games to all, 4 missing.\n");
    for solver in ["protein-simple", "gives_up"] {
        let gap = format!("shard 3/4 is missing 2 games of {solver}: protein-8:3, protein-8:7\n");
        assert_contains(&merged.stderr, &gap);
    }
    bench.run("merge s1 --out all --strict").expect(1);
    bench.ok(&format!("run {RUN} --shard 3/4 --out s3"));
    bench.ok("merge s3 --out all --strict");
}

#[test]
fn shards_that_were_given_different_flags_are_named_as_the_cause() {
    let bench = with_shards(&[]);
    bench.ok("run gives_up --boards protein-8:1-2 --shard 1/2 --out s1");
    bench.ok("run gives_up --boards protein-8:1-2 --shard 2/2 --out s2 --time-limit 50s");
    let said = bench.run("merge s1 s2").expect(0).stderr;
    assert_contains(&said, "1 game of gives_up (--time-limit 50s): protein-8:1");
    assert_contains(&said, "ranked apart: the defaults; --time-limit 50s");
}

#[test]
fn a_game_that_two_plans_lack_is_missing_once_even_from_the_target_itself() {
    let bench = with_shards(&[]);
    for shard in ["1/2", "1/3"] {
        bench.ok(&format!(
            "run gives_up --boards protein-8:1-2 --shard {shard}"
        ));
    }
    assert_contains(&bench.ok("merge results --out all"), ", 1 missing.");
    let alone = bench.run("merge all --out all --strict").expect(1);
    assert_contains(&alone.stdout, ", 1 missing.");
}

#[test]
fn a_shard_beyond_the_last_board_says_so() {
    let printed = with_shards(&[]).run("run gives_up --boards protein-8:1-2 --shard 3/3");
    assert_contains(&printed.expect(0).stderr, "Shard 3/3 has no games to play.");
}

#[test]
fn mixed_setups_and_builds_are_named() {
    let bench = with_shards(&[1]);
    bench.compile("gives_up", "gives_up", &["-O2"]);
    bench.ok(&format!("run {RUN} --shard 2/4 --out s2"));
    let elsewhere = "UPDATE setups SET processor = 'Z80'";
    connect(&bench, "s2").execute(elsewhere, []).unwrap();
    let said = bench.run("merge s1 s2 --out all").expect(0).stderr;
    assert_contains(&said, "6 games on Z80");
    assert_contains(&said, "2 different builds of gives_up");
}

#[test]
fn a_game_that_the_referee_disagrees_with_is_left_out() {
    let bench = with_shards(&[1]);
    let edits = "UPDATE games SET score = 1 WHERE board_name = 'protein-8:1' AND verdict = 'ok';
                 UPDATE games SET verdict = 'ok', score = 0
                 WHERE board_name = 'protein-8:5' AND verdict != 'ok'";
    connect(&bench, "s1").execute_batch(edits).unwrap();
    let merged = bench.run("merge s1 --out all").expect(1);
    assert_contains(&merged.stdout, "Added 4 games to all, 2 refused");
    let refusal =
        "s1: the game of protein-simple on protein-8:1 is left out: it claims a score of 1,";
    assert_contains(&merged.stderr, refusal);
    assert_eq!(stored(&bench, "all").len(), 4);
}

#[test]
fn sources_are_not_changed_though_their_last_games_are_in_the_log() {
    let bench = with_shards(&[1]);
    // An open connection keeps the next run from folding its log in, as a kill would.
    let reader = connect(&bench, "s1");
    reader.execute_batch("SELECT count(*) FROM games").unwrap();
    bench.ok(&format!("run {RUN} --shard 2/4 --out s1"));
    for name in ["results.sqlite", "results.sqlite-wal"] {
        let bytes = fs::read(bench.path("s1").join(name)).unwrap();
        bench.write(&format!("killed/{name}"), bytes);
    }
    drop(reader);
    for source in ["killed", "s1"] {
        let before = files(&bench, source);
        let merged = bench.ok(&format!("merge {source} --out from-{source}"));
        assert_contains(&merged, "Added 12 games");
        assert!(files(&bench, source) == before);
    }
}

#[test]
fn versions_libraries_and_tags_come_along() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.compile("wins", "mine", &[]);
    bench.ok("run mine --boards board.txt --tag base --out old");
    bench.compile("gives_up", "mine", &[]);
    bench.ok("run mine --boards board.txt --tag base --out new");
    fs::remove_dir_all(bench.path("plugins")).unwrap();
    let verdict = |solver: &str, out: &str| {
        let games = bench.games(&format!("{solver} --boards board.txt --fresh --out {out}"));
        games[0]["verdict"].clone()
    };

    let said = bench.run("merge old new --out a").expect(0).stderr;
    assert_contains(&said, "mine@base is another version in new than in a");
    assert_eq!(verdict("mine@latest", "a"), "gave-up");
    assert_eq!(verdict("mine@base", "a"), "ok");
    bench.ok("merge new old --out b");
    assert_eq!(verdict("mine@latest", "b"), "gave-up");
}

#[test]
fn of_two_plays_of_a_game_the_later_counts_in_any_order() {
    let bench = Bench::new();
    let play = |out| bench.games(&format!("protein-simple --boards protein-8:1 --out {out}"));
    let [earlier, mut later] = ["a", "b"].map(play);
    // The best score is kept, whichever play counts.
    if earlier[0]["best"].as_f64() < later[0]["best"].as_f64() {
        later[0]["best"] = earlier[0]["best"].clone();
    }
    for (sources, out) in [("a b", "ab"), ("b a", "ba")] {
        bench.ok(&format!("merge {sources} --out {out}"));
        assert_eq!(stored(&bench, out), later);
    }
}

#[test]
fn a_game_that_two_stores_hold_in_different_sets_counts_in_both_in_any_order() {
    let bench = with_shards(&[]);
    bench.write("week.toml", "game = 'protein'\nsize = 8\nseeds = '1-4'");
    bench.ok("run gives_up --boards protein-8:1-2 --out a");
    bench.ok("run gives_up --boards week.toml --out b");
    for (sources, out) in [("a b", "ab"), ("b a", "ba")] {
        bench.ok(&format!("merge {sources} --out {out}"));
        let report = bench.ok(&format!("report --out {out}"));
        assert_contains(&report, "protein-8: 2 boards");
        assert_contains(&report, "week (protein): 4 boards");
    }
}

#[test]
fn a_refused_game_is_listed_in_no_set() {
    let bench = with_shards(&[]);
    bench.write("week.toml", "game = 'protein'\nsize = 8\nseeds = 1");
    bench.ok("run gives_up --boards protein-8:1 --out all");
    for boards in ["protein-8:1", "week.toml"] {
        bench.ok(&format!("run protein-simple --boards {boards} --out a"));
    }
    let doctor = "UPDATE games SET score = 1";
    connect(&bench, "a").execute(doctor, []).unwrap();
    bench.run("merge a --out all").expect(1);
    let count = "SELECT (SELECT count(*) FROM listings), (SELECT count(*) FROM series)";
    let rows = connect(&bench, "all").query_row(count, [], |row| row.try_into());
    assert_eq!(rows, Ok((0, 1)));
}

#[test]
fn a_bad_source_is_named() {
    let bench = with_shards(&[1]);
    assert_contains(&bench.refusal("merge s1 typo"), "typo holds no results");
    assert!(!bench.path("results").exists());
    bench.write("junk/results.sqlite", "junk ".repeat(1000));
    assert_contains(&bench.refusal("merge junk"), "the store is damaged");
    let swap = "UPDATE libraries SET bytes = x'00'";
    connect(&bench, "s1").execute(swap, []).unwrap();
    assert_contains(&bench.refusal("merge s1"), "does not match its hash");
}
