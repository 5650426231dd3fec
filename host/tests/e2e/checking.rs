//! `check`, and the command line's own help.

use crate::bench::{Bench, assert_contains};

/// A crystal solver in C, from the body of its function.
fn with_solver(body: &str) -> Bench {
    let bench = Bench::new();
    let source = format!(
        r#"#include <stdio.h>
        #include <time.h>
        #include "boardbench.h"
        BOARDBENCH_PLUGIN("mine", "crystal");
        BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {{
            {body}
            return (BoardbenchMove){{.action = BOARDBENCH_FINISH}};
        }}"#
    );
    bench.write("plugins/mine/solver.c", source);
    bench
}

/// The names on the lines of `check` that open with `mark`.
pub fn marked<'a>(printed: &'a str, mark: &str) -> Vec<&'a str> {
    let lines = printed.lines().filter_map(|line| line.strip_prefix(mark));
    lines
        .filter_map(|rest| rest.split_whitespace().next())
        .collect()
}

#[test]
fn a_sound_solver_passes_and_nothing_is_stored() {
    let bench = Bench::new();
    let printed = bench.ok("check protein-greedy --time-limit 5m");
    assert_eq!(marked(&printed, "ok").len(), printed.lines().count());
    for part in ["ABI 1", "bonded-start", "chained-bonds", "the same moves"] {
        assert_contains(&printed, part);
    }
    assert!(!bench.path("results").exists());
}

#[test]
fn a_solver_that_assumes_a_mirror_fails_on_that_board_and_the_hint_shows_it_again() {
    let bench = with_solver(
        r#"fputs("thinking\n", stderr);
        for (int at = 0; board->moves_made == 0 && at < (int)board->width; at++)
            if (board->cells[at] == '.') return (BoardbenchMove){BOARDBENCH_PLAY, '/', {0, at}};"#,
    );
    let printed = bench.run("check mine --build --time-limit 5m").expect(1);
    assert_eq!(marked(&printed.stdout, "FAIL"), ["no-mirrors"]);
    assert_contains(&printed.stdout, "| thinking");

    let (_, flags) = printed.stderr.trim().rsplit_once("add: ").unwrap();
    let again = bench.run(&format!("check mine {flags}")).expect(1);
    assert_contains(&again.stdout, "too many mirrors");
    assert_contains(&again.stderr, "thinking");
}

#[test]
#[cfg(unix)]
fn runs_that_differ_are_a_warning() {
    let bench = with_solver(
        r#"struct timespec now;
        timespec_get(&now, TIME_UTC);
        if (board->moves_made < 3) {
            int seen = 0, wanted = board->moves_made * 1000 + now.tv_nsec / 100 % 997;
            for (int at = 0; at < 10000; at++)
                if (board->cells[at] == '.' && seen++ == wanted)
                    return (BoardbenchMove){BOARDBENCH_PLAY, 'X', {at / 100, at % 100}};
        }"#,
    );
    let printed = bench.ok("check mine --build --board largest --time-limit 5m");
    assert_eq!(marked(&printed, "warn"), ["two"]);
}

#[test]
fn a_failure_to_load_or_a_timeout_ends_the_check_early() {
    let bench = with_solver("for (volatile int spin = 1; spin;) {}");
    let printed = bench.run("check mine --build --time-limit 20ms").expect(1);
    assert_eq!(marked(&printed.stdout, "FAIL"), ["usual"]);
    assert_eq!(marked(&printed.stdout, "skip"), ["other"]);

    let library = bench.add_fixture("future_abi");
    let name = library.file_name().unwrap().display();
    let printed = bench.run(&format!("check plugins/{name}")).expect(1);
    assert_eq!(marked(&printed.stdout, "FAIL"), ["loading"]);
    assert_contains(&printed.stdout, "this host has version 1");
}

#[test]
#[cfg(target_os = "linux")]
fn in_process_loads_a_lasting_file_into_the_host_with_no_limit() {
    let bench = with_solver(
        r#"char line[4096];
        FILE *maps = fopen("/proc/self/maps", "r"), *stat = fopen("/proc/self/stat", "r");
        while (fgets(line, sizeof line, maps)) fputs(line, stderr);
        while (fgets(line, sizeof line, stat)) fputs(line, stderr);
        nanosleep(&(struct timespec){0, 30000000}, NULL);"#,
    );
    let printed = bench.run("check mine --build --in-process --time-limit 1ms");
    let printed = printed.expect(0);
    assert_contains(&printed.stdout, "mine on usual: ok");
    // A profiler looks for symbols by that path, after the process has ended.
    let mapped = printed
        .stderr
        .lines()
        .find(|line| line.ends_with("/mine.so"))
        .unwrap();
    assert!(std::path::Path::new(&mapped[mapped.find('/').unwrap()..]).exists());
    assert_contains(&printed.stderr, &format!(") R {} ", std::process::id()));
}

#[test]
#[cfg(unix)]
fn a_bare_command_needs_a_game_and_can_play_in_process() {
    let bench = Bench::new();
    let solver = "'exec:echo 0; echo aside >&2'";
    assert_contains(&bench.refusal(&format!("check {solver}")), "add --game");
    let line = format!("check {solver} --game crystal --in-process");
    let printed = bench.run(&line).expect(0);
    assert_contains(&printed.stdout, "ok: score 0");
    assert_contains(&printed.stderr, "aside");
}

#[test]
fn every_help_has_an_example_and_every_command_is_completed() {
    let bench = Bench::new();
    let help = bench.ok("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let rows = listed.take_while(|line| !line.is_empty());
    let names = rows.filter_map(|row| row.strip_prefix("  ")?.split(' ').next());
    let names: Vec<&str> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(names.contains(&"run") && names.contains(&"completions"));
    let scripts = ["bash", "zsh", "fish", "powershell"];
    let scripts = scripts.map(|shell| bench.ok(&format!("completions {shell}")));
    assert!(scripts.iter().all(|script| !script.contains("__shard")));
    for name in names {
        let help = bench.ok(&format!("{name} --help"));
        let (_, example) = help.split_once("\nExample").expect(name);
        assert_contains(example, &format!("boardbench {name}"));
        for script in &scripts {
            assert_contains(script, name);
        }
    }
    assert_contains(&help, "Example:");
}

#[test]
fn the_version_names_the_abi() {
    let version = format!("boardbench {} (plugin ABI 1)\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(Bench::new().ok("--version"), version);
}
