//! A verdict names its real cause, and the log is whole.
#![cfg(target_os = "linux")]

use crate::bench::{
    Bench, NEARLY_SOLVED, Printed, assert_cause, assert_contains, assert_verdict, is_available,
    json_lines,
};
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
    let past_end = "std::vector<int>(1).at(5)";
    let huge = "std::vector<char>(1ul<<46)[0]";
    let named = "uncaught std::out_of_range: vector::_M_range_check";
    for (load, play, verdict, cause, quoted) in [
        ("0", past_end, "crash", "signal", named),
        (past_end, "0", "crash", "signal", named),
        (
            "0",
            huge,
            "memory-limit",
            "allocation-failed",
            "uncaught std::bad_alloc",
        ),
    ] {
        let header = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen");
        let line = format!(
            "c++ -w -Wno-narrowing -shared -fPIC -I '{header}' '-DLOAD={load}' '-DMOVE={play}' \
             throws.cpp -o plugins/throws.so"
        );
        shell(&bench, &line).expect(0);
        let games = bench.games("throws --boards board.txt --time-limit 10m");
        assert_cause(&games[0], verdict, cause, quoted);
    }
}

#[test]
fn a_pause_in_mid_line_changes_no_verdict() {
    let bench = Bench::new();
    bench.write("board.txt", CRYSTALS);
    for (first, rest, verdict, cause, quoted) in [
        (
            "1\\n0 2 4",
            "4\\n",
            "illegal-move",
            "unreadable-move",
            "'0 2 44'",
        ),
        ("0", "1\\n0 2 4\\n", "ok", "", ""),
    ] {
        bench.write(
            "slow.sh",
            format!("printf '{first}'; sleep 0.3; printf '{rest}'"),
        );
        let games = bench.games("'exec:sh slow.sh' --boards board.txt --time-limit 10m");
        assert_cause(&games[0], verdict, cause, quoted);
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
        assert_cause(&games[0], "crash", "early-exit", detail);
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
    for game in do_deeds(&[
        ("map-and-share", "memory-limit", ""),
        ("copy", "memory-limit", ""),
    ]) {
        assert_cause(&game, "memory-limit", "over-memory", "256MiB");
    }
}

#[test]
fn too_many_scratch_files_are_named_as_such() {
    let games = do_deeds(&[("files", "memory-limit", "")]);
    assert_cause(&games[0], "memory-limit", "too-many-files", "10,000");
    assert!(games[0]["peak_memory"].as_u64().unwrap() < 64 << 20);
}

#[test]
fn a_runtime_that_runs_out_of_heap_is_past_the_memory_limit() {
    let bench = Bench::new();
    let script = "echo 'java.lang.OutOfMemoryError: Java heap space' >&2; seq 20 >&2; exit 1";
    bench.write("full.sh", script);
    let games = bench.games(&format!("'exec:sh full.sh' {BOARD}"));
    assert_cause(
        &games[0],
        "memory-limit",
        "allocation-failed",
        "Java heap space",
    );
}

#[test]
fn a_sanitizers_report_is_quoted_by_its_summary() {
    let bench = Bench::new();
    let source =
        "#include <stdlib.h>\nint main(void) { volatile char *p = malloc(4); return p[4]; }";
    bench.write("overruns.c", source);
    let built = shell(&bench, "cc -g -fsanitize=address overruns.c -o overruns");
    if is_available("AddressSanitizer", built.status == Some(0)) {
        let games = bench.games(&format!("exec:./overruns {BOARD}"));
        let quoted = "it printed 'AddressSanitizer: heap-buffer-overflow";
        assert_cause(&games[0], "crash", "exit-status", quoted);
    }
}

#[test]
fn a_panic_is_quoted_by_its_message_whatever_backtrace_follows() {
    let bench = Bench::new();
    bench.write("stuck.rs", "fn main() { panic!(\"no way out\") }");
    shell(&bench, "rustc stuck.rs").expect(0);
    for backtrace in ["0", "1", "full"] {
        let games = bench.games(&format!(
            "'exec:RUST_BACKTRACE={backtrace} ./stuck; exit' {BOARD}"
        ));
        assert_cause(
            &games[0],
            "crash",
            "exit-status",
            "stuck.rs:1:13: no way out'",
        );
    }
}

#[test]
fn the_advice_on_a_missing_python_package_works() {
    let bench = Bench::new();
    if !is_available("Python", shell(&bench, "python3 -V").status == Some(0)) {
        return;
    }
    bench.write("mine.py", "import absent_package\nprint(0)");
    let elsewhere = Bench::new();
    elsewhere.write("absent_package.py", "");
    let line = format!("'exec:python3 mine.py' {BOARD}");
    assert_mended_by_search_path(&bench, &line, "PYTHONPATH", &elsewhere);
}

#[test]
fn the_advice_on_a_plugins_missing_library_works() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    let elsewhere = Bench::new();
    let helper = elsewhere.compile("needs_helper", "helper", &["-DHELPER"]);
    std::fs::rename(helper, elsewhere.path("libhelper.so")).unwrap();
    let folder = format!("-L{}", elsewhere.path("").display());
    bench.compile(
        "needs_helper",
        "needy",
        &[&folder, "-lhelper", "-Wl,-rpath,$ORIGIN"],
    );
    let line = "needy --boards board.txt --time-limit 5m";
    assert_mended_by_search_path(&bench, line, "LD_LIBRARY_PATH", &elsewhere);
}

/// Expects a run to fail with advice that names `variable` and does not blame containment, and to
/// succeed once that variable names `folder`.
#[track_caller]
fn assert_mended_by_search_path(bench: &Bench, line: &str, variable: &str, folder: &Bench) {
    let failed = bench.games(line).remove(0);
    let detail = failed["detail"].as_str().unwrap();
    assert_contains(detail, variable);
    assert!(!detail.contains("contained"), "{detail}");
    let mut run = bench.command(&format!("run {line} --json --fresh"));
    let printed = Printed::from(run.env(variable, folder.path("")).output().unwrap());
    assert_verdict(&json_lines(&printed.expect(0).stdout)[0], "ok", "");
}

#[test]
fn a_cause_comes_back_from_the_store_as_it_went_in() {
    let bench = Bench::new();
    bench.write("board.txt", CRYSTALS);
    bench.write("short.sh", "echo 2; echo stuck >&2");
    let played = bench.games("'exec:sh short.sh' --boards board.txt --time-limit 10m");
    let report: serde_json::Value =
        serde_json::from_str(&bench.ok("report --format json")).unwrap();
    let stored = &report["games"][0];
    assert_cause(stored, "crash", "early-exit", "stuck");
    assert_eq!(stored["detail"], played[0]["detail"]);
}
