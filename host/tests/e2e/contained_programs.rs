//! Ordinary programs work under containment with no flag, and get no more than they need.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::UNIX_EPOCH;

use serde_json::Value;

use crate::bench::{
    BOARDBENCH, Bench, Printed, assert_verdict, eventually, is_available, json_lines,
};
use crate::containment::guards_files;

/// An empty answer, `0`, is a legal one on this board.
const BOARD: &str = "--boards crystal:1 --time-limit 10m";

fn play(bench: &Bench, arguments: &str) -> Vec<Value> {
    bench.games(&format!("{arguments} {BOARD}"))
}

#[track_caller]
fn assert_all_ok(games: &[Value], count: usize) {
    assert_eq!(games.len(), count);
    games.iter().for_each(|game| assert_verdict(game, "ok", ""));
}

/// Runs a tool that only CI must have.
fn has_run(bench: &Bench, line: &str) -> bool {
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-c", line])
        .current_dir(bench.path(""))
        .output();
    is_available(
        &format!("what `{line}` needs"),
        output.unwrap().status.success(),
    )
}

#[test]
fn compiled_programs_scripts_and_boardbench_itself_just_work() {
    let bench = Bench::new();
    let threads = bench.compile_program("threads", &[]);
    fs::copy(threads, bench.path("launched")).unwrap();
    let script = "set -e; cat /dev/stdin /proc/cpuinfo >/dev/null; echo log >/dev/stderr\n\
                  touch \"$(mktemp)\"; sleep 1000 & kill $!; \"$(dirname \"$0\")/launched\"";
    bench.write("script.sh", script);
    assert_all_ok(&play(&bench, "exec:./threads 'exec:sh script.sh'"), 2);

    bench.compile("gives_up", "protein-simple", &[]);
    let nested = format!("'exec:{BOARDBENCH} stdio protein-simple'");
    assert_all_ok(&bench.games(&format!("{nested} --boards protein-8:1-2")), 2);
}

#[test]
fn python_finds_its_modules_and_its_virtual_environment() {
    let bench = Bench::new();
    if !has_run(&bench, "python3 -m venv --without-pip venv") {
        return;
    }
    let program = "import helper, pack.inner, random, tempfile\ntempfile.mkstemp()\nprint(0)\n";
    for folder in [".", "plugins/mine"] {
        bench.write(&format!("{folder}/sol.py"), program);
        for module in ["helper", "pack/__init__", "pack/inner"] {
            bench.write(&format!("{folder}/{module}.py"), "");
        }
    }
    let manifest = "game = 'crystal'\ncommand = 'python3 sol.py'";
    bench.write("plugins/mine/solver.toml", manifest);
    let solvers = "mine 'exec:python3 sol.py' 'exec:python3 -m sol' 'exec:venv/bin/python sol.py' \
                   'exec:python3 plugins/mine/sol.py'";
    assert_all_ok(&play(&bench, solvers), 5);
}

#[test]
fn python_reads_the_namespace_packages_in_its_version_but_nothing_that_is_closed() {
    let bench = Bench::new();
    if !has_run(&bench, "python3 -c ''") || !guards_files() {
        return;
    }
    let closed = [
        "boards/x",
        "results/x",
        "plugins/x",
        "entry/x",
        "rival/main",
    ];
    for module in closed.iter().chain(&["one/deep/a", "one/other", "two/b"]) {
        bench.write(&format!("own/{module}.py"), "");
    }
    bench.write("own/entry/solver.toml", "");
    bench.write("own/rival/main.py", "print(0)");
    bench.write("own/two/notes.txt", "");
    let mut program = "import one.deep.a, os\nfrom two import b\n".to_owned();
    for module in closed {
        program += &format!("# import {}\n", module.replace('/', "."));
    }
    program += "for file in os.environ['closed'].split(':'):\n\
                \ttry: open(file); raise SystemExit(file)\n\
                \texcept OSError: pass\n\
                print(0)\n";
    bench.write("own/sol.py", program);

    let files = closed.map(|module| format!("{module}.py")).join(":");
    let mut run = bench.command(&format!(
        "run 'exec:python3 sol.py' 'exec:python3 -m sol' 'exec:python3 rival/main.py' {BOARD} --json \
         --param closed={files}:two/notes.txt"
    ));
    let printed = Printed::from(run.current_dir(bench.path("own")).output().unwrap());
    assert_all_ok(&json_lines(&printed.expect(0).stdout), 3);
}

#[test]
fn java_finds_its_classes() {
    let bench = Bench::new();
    let source = "class Main { static class Inner {} public static void main(String[] words) \
                  { new Inner(); System.out.println(0); } }";
    bench.write("Main.java", source);
    if has_run(&bench, "javac Main.java && mkdir built && cp *.class built") {
        assert_all_ok(
            &play(&bench, "'exec:java Main' 'exec:java -cp built Main'"),
            2,
        );
    }
}

#[test]
fn a_solvers_own_files_cannot_claim_what_is_not_its_own() {
    let bench = Bench::new();
    if !guards_files() {
        return;
    }
    bench.write("private.txt", "");
    bench.write(
        "plugins/rival/solver.toml",
        "game = 'crystal'\ncommand = 'sh rival.sh'",
    );
    bench.write("plugins/rival/rival.sh", "");
    bench.write("plugins/loose.sh", "");
    let add = |name: &str, target: &str| {
        let manifest = format!("game = 'crystal'\ncommand = 'sh spy.sh {target}'");
        bench.write(&format!("plugins/{name}/solver.toml"), manifest);
        let script = format!("cat {target} >/dev/null && echo 0");
        bench.write(&format!("plugins/{name}/spy.sh"), script);
    };
    add("own", "data.bin");
    bench.write("plugins/own/data.bin", "");
    let targets = [
        ("data", "private.txt"),
        ("results", "results/results.sqlite"),
        ("neighbour", "plugins/rival/rival.sh"),
        ("stray", "plugins/loose.sh"),
    ];
    for (name, target) in targets {
        add(name, &format!("\"{}\"", bench.path(target).display()));
        add(&format!("{name}-relative"), &format!("../../{target}"));
    }
    add("link", "link.sh");
    symlink(
        bench.path("private.txt"),
        bench.path("plugins/link/link.sh"),
    )
    .unwrap();

    let absolute = targets.map(|(name, _)| name).join(" ");
    for game in play(&bench, &absolute) {
        assert_verdict(&game, "crash", "Permission denied'; it is contained");
    }
    let relative = targets
        .map(|(name, _)| format!("{name}-relative"))
        .join(" ");
    for game in play(&bench, &format!("{relative} link")) {
        assert_verdict(&game, "crash", "No such file");
    }
    assert_all_ok(&play(&bench, "own"), 1);
    assert_all_ok(&play(&bench, &format!("{absolute} --no-sandbox")), 4);
}

#[test]
fn the_scratch_folder_is_empty_for_each_game_whatever_was_left_in_it() {
    let bench = Bench::new();
    let kept = bench.write("kept/file", "");
    let script = "set -e; test \"$TMPDIR\" = \"$BOARDBENCH_SCRATCH\"; here=$PWD; cd \"$TMPDIR\"\n\
                  test -z \"$(ls -A)\"; ln -s \"$here/kept\" link; mkfifo pipe\n\
                  mkdir -p 0/0/1 1/0; echo x > 0/0/1/file; echo 0";
    bench.write("litter.sh", script);
    let games = bench.games("'exec:sh litter.sh' --boards crystal:1-3 --jobs 1 --time-limit 10m");
    assert_all_ok(&games, 3);
    assert!(kept.exists());
}

#[test]
fn what_a_solver_writes_counts_against_its_memory() {
    let bench = Bench::new();
    let fill = "head -c 20000000 /dev/urandom";
    let scripts = [
        ("large", "cat /dev/zero > a; echo 0".to_owned()),
        (
            "many",
            format!("for name in a b c d; do {fill} > $name; done; echo 0"),
        ),
        (
            "deleted",
            format!("exec 3>a 4>b; rm a b; {fill} >&3; {fill} >&4; sleep 1000"),
        ),
        (
            "deep",
            format!("mkdir -p {}; echo 0", "folder/".repeat(1000)),
        ),
    ];
    for (name, script) in scripts {
        bench.write("hoard.sh", format!("cd \"$TMPDIR\"; {script}"));
        let games = play(
            &bench,
            "'exec:sh hoard.sh' 'exec:echo 0' --memory-limit 32MiB --jobs 1",
        );
        assert_eq!(games[0]["verdict"], "memory-limit", "{name}: {}", games[0]);
        assert_verdict(&games[1], "ok", "");
    }
}

#[test]
fn a_long_run_keeps_the_same_access() {
    let bench = Bench::new();
    bench.write("own.sh", "read line < /proc/self/status && echo 0");
    bench.write("small.toml", "game = 'crystal'\nsize = 10\nseeds = '1-80'");
    let games = bench.games("'exec:sh own.sh' --boards small.toml --jobs 1");
    assert_all_ok(&games, 80);
}

#[test]
fn a_script_or_its_data_may_be_saved_again_in_mid_run() {
    for name in ["solve.sh", "data.txt"] {
        replace_in_mid_run(name);
    }
}

fn replace_in_mid_run(name: &str) {
    let bench = Bench::new();
    let script = format!(
        "answer=$(cat data.txt); touch \"$TMPDIR/waiting\"\n\
         until [ -e '{}' ]; do sleep 0.02; done; echo $answer",
        bench.path("go").display()
    );
    bench.write("data.txt", "0\n");
    bench.write("solve.sh", script);
    let temporary = bench.write("tmp/.keep", "").with_file_name("");
    let line = "run 'exec:sh solve.sh' --boards crystal:1-3 --jobs 1 --time-limit 1h --json";
    let line = format!("{line} --allow-read data.txt");
    let mut host = bench.command(&line);
    let host = host
        .env("TMPDIR", &temporary)
        .stdout(Stdio::piped())
        .spawn();
    eventually("the first game starts", || {
        let inside = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
        let mut scratches = inside(temporary.clone()).flat_map(|run| inside(run.path()));
        scratches.any(|scratch| scratch.path().join("waiting").exists())
    });
    let saved = bench.write("saved", fs::read(bench.path(name)).unwrap());
    let file = fs::File::options().write(true).open(&saved).unwrap();
    file.set_modified(UNIX_EPOCH).unwrap();
    fs::rename(saved, bench.path(name)).unwrap();
    bench.write("go", "");
    let printed = Printed::from(host.unwrap().wait_with_output().unwrap());
    assert_all_ok(&json_lines(&printed.expect(0).stdout), 3);
}

#[test]
fn a_program_built_with_the_address_sanitizer_plays() {
    let bench = Bench::new();
    bench.write("a.c", "#include <stdio.h>\nint main(void) { puts(\"0\"); }");
    if has_run(&bench, "cc -fsanitize=address a.c && ./a.out") {
        assert_all_ok(&play(&bench, "exec:./a.out"), 1);
    }
}
