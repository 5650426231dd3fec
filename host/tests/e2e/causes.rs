//! A verdict names its real cause, and the log is whole.
#![cfg(target_os = "linux")]

use crate::bench::{Bench, NEARLY_SOLVED, assert_verdict, is_available};
use crate::ordinary_programs::{BOARD, do_deeds, shell};

const CRYSTALS: &str = "2\n.4.\n...\n3\n7\n5\n0\n0\n";

#[test]
fn what_a_program_logs_after_its_answer_is_kept() {
    let bench = Bench::new();
    bench.write("late.sh", "echo 0; sleep 0.02; echo 'iters = 5' >&2");
    for game in bench.games("'exec:sh late.sh' --boards crystal:1-20 --time-limit 10m") {
        assert_verdict(&game, "ok", "");
        assert_eq!(game["log"], "iters = 5\n");
    }
}

#[test]
fn an_uncaught_exception_is_named_also_with_the_released_header() {
    let bench = Bench::new();
    if !is_available("C++", shell(&bench, "c++ --version").status == Some(0)) {
        return;
    }
    bench.write("board.txt", NEARLY_SOLVED);
    let source = r#"#include <vector>
        #include "boardbench.h"
        BOARDBENCH_PLUGIN("throws", "protein");
        static int at_load = LOAD;
        BoardbenchMove boardbench_move_v1(const BoardbenchBoard *) { return {MOVE, at_load, {}}; }"#;
    bench.write("throws.cpp", source);
    let (past_end, huge) = ("std::vector<int>(1).at(5)", "std::vector<char>(1ul<<46)[0]");
    let named = "uncaught std::out_of_range: vector::_M_range_check";
    for (load, play, verdict, detail) in [
        ("0", past_end, "crash", named),
        (past_end, "0", "crash", named),
        ("0", huge, "memory-limit", "uncaught std::bad_alloc"),
    ] {
        let header = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen");
        let line = format!(
            "c++ -w -Wno-narrowing -shared -fPIC -I '{header}' '-DLOAD={load}' '-DMOVE={play}' \
             throws.cpp -o plugins/throws.so"
        );
        shell(&bench, &line).expect(0);
        let games = bench.games("throws --boards board.txt --time-limit 10m");
        assert_verdict(&games[0], verdict, detail);
    }
}

#[test]
fn a_pause_in_mid_line_changes_no_verdict() {
    let bench = Bench::new();
    bench.write("board.txt", CRYSTALS);
    for (first, rest, verdict, detail) in [
        ("1\\n0 2 4", "4\\n", "illegal-move", "'0 2 44'"),
        ("0", "1\\n0 2 4\\n", "ok", ""),
    ] {
        bench.write(
            "slow.sh",
            format!("printf '{first}'; sleep 0.3; printf '{rest}'"),
        );
        let games = bench.games("'exec:sh slow.sh' --boards board.txt --time-limit 10m");
        assert_verdict(&games[0], verdict, detail);
        assert!(verdict != "ok" || games[0]["score"] == 17.0);
    }
}

#[test]
fn an_answer_that_stops_short_is_told_what_it_lacks() {
    let bench = Bench::new();
    bench.write("board.txt", CRYSTALS);
    for (answer, detail) in [
        ("2\\n0 2 4\\n", "announces 2 items, and 1 is missing"),
        ("", "no answer on stdout"),
    ] {
        bench.write("short.sh", format!("printf '{answer}'"));
        let games = bench.games("'exec:sh short.sh' --boards board.txt --time-limit 10m");
        assert_verdict(&games[0], "crash", detail);
    }
}

#[test]
fn a_page_is_counted_once() {
    let games = do_deeds(&[
        ("map", "ok", ""),
        ("map-nameless", "ok", ""),
        ("share", "ok", ""),
    ]);
    for (game, mebibytes) in games.iter().zip([150, 150, 100]) {
        let peak = game["peak_memory"].as_u64().unwrap() >> 20;
        assert!((mebibytes..mebibytes + 20).contains(&peak), "{game}");
    }
}

#[test]
fn pages_that_are_not_shared_add_up() {
    do_deeds(&[
        ("map-and-share", "memory-limit", "the limit is 256MiB"),
        ("copy", "memory-limit", "the limit is 256MiB"),
    ]);
}

#[test]
fn too_many_scratch_files_are_named_as_such() {
    let games = do_deeds(&[("files", "memory-limit", "the limit is 10,000 files")]);
    assert!(games[0]["peak_memory"].as_u64().unwrap() < 64 << 20);
}

#[test]
fn a_runtime_that_runs_out_of_heap_is_past_the_memory_limit() {
    let bench = Bench::new();
    let script = "echo 'java.lang.OutOfMemoryError: Java heap space' >&2; seq 20 >&2; exit 1";
    bench.write("full.sh", script);
    let games = bench.games(&format!("'exec:sh full.sh' {BOARD}"));
    assert_verdict(&games[0], "memory-limit", "Java heap space");
}
