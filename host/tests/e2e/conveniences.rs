//! Files of moves and of boards, late answers, and a large store's page.

use std::fs;

use crate::bench::{Bench, NEARLY_SOLVED, assert_contains};

#[test]
fn a_file_of_moves_is_replayed_without_a_store() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.write("moves.txt", "Invert(1, 1, 1, 1)\n");
    let shown = bench.ok("replay --moves moves.txt board.txt");
    assert_contains(&shown, "moves.txt on board.txt: score 1, 1 move");
    assert_contains(&shown, "boardbench score board.txt moves.txt");
    assert_contains(
        &bench.ok("replay --moves moves.txt board.txt --format html"),
        "replay-0-0-0",
    );
    assert!(!bench.path("results").exists());
}

#[test]
fn a_range_of_boards_is_written_to_a_folder_and_replaces_no_other() {
    let bench = Bench::new();
    bench.ok("generate crystal --seed 9-11 --dir in");
    let tenth = fs::read_to_string(bench.path("in/0010.txt")).unwrap();
    assert_eq!(tenth, bench.ok("generate crystal --seed 10"));
    assert_eq!(fs::read_dir(bench.path("in")).unwrap().count(), 3);
    assert_contains(
        &bench.refusal("generate protein --seed 10 --dir in"),
        "another board",
    );
    assert_contains(&bench.refusal("generate protein --seed 1-2"), "--dir");
}

#[cfg(target_os = "linux")]
#[test]
fn a_late_answer_shows_what_it_would_score() {
    let bench = crate::contest::contest("judge");
    for script in ["echo '! 3'; sleep 60", "sleep 4; echo '! 3'"] {
        let play = bench.play_script(script, "guess:7 --time-limit 4s");
        crate::bench::assert_verdict(&play, "timeout", "would score 5");
    }
    let play = &bench.games("'exec:sleep 4; echo 0' --boards crystal:1 --time-limit 4s")[0];
    crate::bench::assert_verdict(play, "timeout", "would score 0");
}

#[test]
fn a_short_run_into_a_large_store_leaves_a_page_of_the_latest_games_and_says_so() {
    let bench = Bench::new();
    let page = || fs::read_to_string(bench.path("results/report.html")).unwrap();
    bench.ok("run protein-simple --boards protein-4:1-2");
    let store = rusqlite::Connection::open(bench.path("results/results.sqlite")).unwrap();
    // Plays that have been played again since.
    let pad =
        "CREATE TEMP TABLE pad AS SELECT games.* FROM games, json_each(?1) WHERE games.id = 1";
    store.execute(pad, [format!("{:?}", [0; 1000])]).unwrap();
    store
        .execute_batch("UPDATE pad SET id = NULL, current = 0; INSERT INTO games SELECT * FROM pad")
        .unwrap();
    assert!(page().contains("protein-4:2") && !page().contains("the latest 1"));
    bench.ok("run protein-simple --boards protein-4:1");
    assert!(page().contains("protein-4:1") && !page().contains("protein-4:2"));
    assert_contains(&page(), "This page has the last run");
    assert_contains(&bench.ok("report --format html"), "protein-4:2");
    assert_contains(
        &bench.ok("replay protein-simple protein-4:2"),
        "protein-simple on protein-4:2",
    );
}
