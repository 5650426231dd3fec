//! What any contest allows a program is allowed here, and what cannot work says what to do.
#![cfg(target_os = "linux")]

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::Value;

use crate::bench::{
    BOARDBENCH, Bench, NEARLY_SOLVED, Printed, assert_contains, assert_verdict, game_of,
    is_available, json_lines,
};
use crate::containment::guards_files;

/// An empty answer, `0`, is a legal one on this board.
pub const BOARD: &str = "--boards crystal:1 --time-limit 10m";

/// Runs a shell's line, in which `$0` is boardbench.
pub fn shell(bench: &Bench, line: &str) -> Printed {
    let mut shell = Command::new("sh");
    shell.args(["-c", line, BOARDBENCH]);
    shell.env("BOARDBENCH_CACHE", bench.cache.path());
    shell.current_dir(bench.path("")).output().unwrap().into()
}

/// Plays deeds of `fixtures/ordinary.c`, each given with its verdict and a part of its detail.
#[track_caller]
pub fn do_deeds(deeds: &[(&str, &str, &str)]) -> Vec<Value> {
    let bench = Bench::new();
    bench.compile_program("ordinary", &[]);
    let play = |&(deed, verdict, detail): &(&str, &str, &str)| {
        let line = format!("exec:./ordinary {BOARD} --memory-limit 256MiB --param deed={deed}");
        let game = bench.games(&line).remove(0);
        assert_verdict(&game, verdict, detail);
        game
    };
    deeds.iter().map(play).collect()
}

#[test]
fn harmless_calls_succeed() {
    do_deeds(&[
        ("schedule", "ok", ""),
        ("sparse", "ok", ""),
        ("reserve", "ok", ""),
        (
            "reserve-too-much",
            "memory-limit",
            "most of it in scratch files",
        ),
    ]);
}

#[test]
fn the_stack_grows_to_the_memory_limit_whatever_the_shells_limit() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.compile_program("ordinary", &[]);
    bench.add_fixture("recurses");
    for solver in [
        "exec:./ordinary --param deed=recurse --boards crystal:1",
        "recurses --boards board.txt",
    ] {
        for flag in ["", "--no-sandbox"] {
            let line =
                format!("ulimit -Ss 1024; \"$0\" run {solver} {flag} --time-limit 10m --json");
            let games = json_lines(&shell(&bench, &line).expect(0).stdout);
            assert_verdict(&games[0], "ok", "");
        }
    }
    do_deeds(&[("recurse-without-end", "memory-limit", "stack")]);
}

#[test]
fn every_process_reads_its_own_folder_in_proc_and_no_other() {
    let bench = Bench::new();
    if !guards_files() {
        return;
    }
    bench.write("private.txt", "");
    let host = std::process::id();
    let script = format!(
        "set -e; grep -q stack /proc/self/maps; cat /proc/thread-self/stat /proc/meminfo >/dev/null
         sh -c 'exec cat /proc/$$/status' >/dev/null; ls /proc/self/task >/dev/null
         for path in {host}/cmdline self/../{host}/cmdline self/cwd/private.txt; do
             cat /proc/$path >/dev/null && exit 9
         done; echo 0"
    );
    bench.write("look.sh", script);
    let play = |flag| bench.games(&format!("'exec:sh look.sh' {BOARD} {flag}"));
    assert_verdict(&play("")[0], "ok", "");
    assert_verdict(&play("--no-sandbox")[0], "crash", "status 9");
}

#[test]
fn a_sanitised_program_plays_behind_a_shell() {
    let bench = Bench::new();
    bench.write("a.c", "#include <stdio.h>\nint main(void) { puts(\"0\"); }");
    let built = shell(&bench, "cc -fsanitize=address a.c && ./a.out");
    if is_available("AddressSanitizer", built.status == Some(0)) {
        let games = bench.games(&format!("'exec:./a.out 2>/dev/null' {BOARD}"));
        assert_verdict(&games[0], "ok", "");
    }
}

#[test]
fn runtimes_are_told_the_memory_limit_and_where_to_keep_a_cache() {
    let bench = Bench::new();
    let script = "touch \"$XDG_CACHE_HOME/a\" \"$NUMBA_CACHE_DIR/b\" && echo 0\n\
                  echo $BOARDBENCH_MEMORY_LIMIT_MIB $GOMEMLIMIT $NODE_OPTIONS $PYPY_GC_MAX >&2";
    bench.write("look.sh", script);
    let line = format!(
        "unset GOMEMLIMIT; NODE_OPTIONS=--mine PYPY_GC_MAX=1GB \"$0\" run 'exec:sh look.sh' {BOARD} \
         --memory-limit 256MiB --json"
    );
    let games = json_lines(&shell(&bench, &line).expect(0).stdout);
    assert_verdict(&games[0], "ok", "");
    let told = "256 192MiB --max-old-space-size=192 --mine 1GB\n";
    assert_eq!(games[0]["log"], told);
}

#[test]
fn a_command_that_builds_in_every_game_is_told_what_to_write() {
    let bench = Bench::new();
    let tool = bench.write("cargo", "#!/bin/sh\ncat src$(echo /)main.rs");
    std::fs::set_permissions(tool, PermissionsExt::from_mode(0o755)).unwrap();
    bench.write("src/main.rs", "0\n");
    for flag in ["", "--no-sandbox"] {
        let printed = bench
            .run(&format!("run 'exec:./cargo -q run' {BOARD} --json {flag}"))
            .expect(0);
        assert_contains(&printed.stderr, "exec:target/release/NAME");
        assert_verdict(
            &json_lines(&printed.stdout)[0],
            "crash",
            "instead run `cargo build --release`",
        );
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_32_bit_program_is_told_why_it_cannot_play() {
    let bench = Bench::new();
    bench.write(
        "a.s",
        ".globl _start\n_start: mov $1, %eax\nxor %ebx, %ebx\nint $0x80\n",
    );
    let built = shell(&bench, "cc -m32 -nostdlib -static a.s && ./a.out");
    if is_available("32-bit programs", built.status == Some(0)) {
        for game in bench.games(&format!("exec:./a.out 'exec:./a.out; exit $?' {BOARD}")) {
            assert_verdict(&game, "crash", "a 32-bit program cannot play contained");
        }
    }
}

#[test]
fn a_module_may_be_a_link_to_the_users_own_library() {
    let bench = Bench::new();
    let library = Bench::new();
    if !guards_files() || !is_available("Python", shell(&bench, "python3 -V").status == Some(0)) {
        return;
    }
    for module in [
        "one",
        "pack/__init__",
        "pack/inner",
        "loose/other",
        "loose/deep/part",
        "private",
    ] {
        library.write(&format!("{module}.py"), "");
    }
    let program = format!(
        "import one, pack.inner, loose.deep.part\n\
         try: open({:?} + 'priv' 'ate.py')\nexcept PermissionError: print(0)",
        library.path("")
    );
    for folder in [".", "plugins/entry"] {
        bench.write(&format!("{folder}/sol.py"), &program);
        for link in ["one.py", "pack", "loose"] {
            symlink(library.path(link), bench.path(folder).join(link)).unwrap();
        }
    }
    let manifest = "game = 'crystal'\ncommand = 'python3 sol.py'";
    bench.write("plugins/entry/solver.toml", manifest);
    let line = format!("'exec:python3 sol.py' entry {BOARD}");
    let games = bench.games(&line);
    assert_verdict(game_of(&games, "exec:python3 sol.py"), "ok", "");
    assert_verdict(game_of(&games, "entry"), "crash", "`files`");

    library.write("loose/deep/part.py", "raise SystemExit('edited')");
    let games = bench.games(&line);
    assert_verdict(game_of(&games, "exec:python3 sol.py"), "crash", "edited");
}

#[test]
fn a_refusal_above_a_backtrace_still_brings_advice() {
    let bench = Bench::new();
    let script = "echo 'open table.bin: permission denied' >&2; seq 20 >&2; exit 1";
    bench.write("fail.sh", script);
    let games = bench.games(&format!("'exec:sh fail.sh' {BOARD}"));
    assert_verdict(&games[0], "crash", "it is contained: --allow-read");
}
