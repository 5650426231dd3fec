//! One list of a program's files makes its version, and is what it can read.
#![cfg(unix)]

use std::fs;

use serde_json::Value;

use crate::bench::{Bench, assert_contains, assert_verdict};

/// An empty answer, `0`, is a legal one on this board.
const BOARD: &str = "--boards crystal:1 --time-limit 10m";

fn play(bench: &Bench, solver: &str) -> Value {
    bench.games(&format!("{solver} {BOARD}")).remove(0)
}

fn with_files(files: &[(&str, &str)]) -> Bench {
    let bench = Bench::new();
    for (name, content) in files {
        bench.write(name, content);
    }
    bench
}

/// Those of `files` that make a new version when they change.
#[track_caller]
fn hashed<'a>(bench: &Bench, solver: &str, files: &[&'a str]) -> Vec<&'a str> {
    assert_verdict(&play(bench, solver), "ok", "");
    let is_hashed = |name: &&str| {
        let content = fs::read(bench.path(name)).unwrap_or_default();
        bench.write(name, [&content[..], b"\n"].concat());
        play(bench, solver)["reused"] == false
    };
    files.iter().copied().filter(is_hashed).collect()
}

fn has(runtime: &str) -> bool {
    let is_there = which::which(runtime).is_ok();
    assert!(is_there || std::env::var_os("CI").is_none(), "no {runtime}");
    is_there
}

#[test]
fn a_broken_module_is_never_taken_for_the_one_that_played() {
    #[rustfmt::skip]
    let languages = [
        ("perl", ("s.pl", "use lib '.'; use Helper;"), ("Helper.pm", "print qq(0\\n);")),
        ("python3", ("s.py", "__import__('hel' + 'per')"), ("helper.py", "print(0)")),
        ("node", ("s.js", "require('./hel' + 'per')"), ("helper.js", "console.log(0)")),
        ("ruby", ("s.rb", "require_relative 'hel' + 'per'"), ("helper.rb", "puts 0")),
        ("lua", ("s.lua", "require('hel' .. 'per')"), ("helper.lua", "print(0)")),
        ("sh", ("s.sh", ". ./hel''per.sh"), ("helper.sh", "echo 0")),
    ];
    for (runtime, script, module) in languages.into_iter().filter(|language| has(language.0)) {
        let bench = with_files(&[script, module]);
        assert_breaks(&bench, &format!("{runtime} {}", script.0), module.0);
    }
    if has("javac") {
        let source = "class Main { public static void main(String[] words) { Helper.go(); } }\n\
                      class Helper { static void go() { System.out.println(0); } }";
        let bench = with_files(&[("Main.java", source)]);
        let mut javac = std::process::Command::new("javac");
        let status = javac.arg("Main.java").current_dir(bench.path("")).status();
        assert!(status.unwrap().success());
        assert_breaks(&bench, "java Main", "Helper.class");
    }
}

#[track_caller]
fn assert_breaks(bench: &Bench, command: &str, module: &str) {
    let solver = format!("'exec:{command}'");
    assert_verdict(&play(bench, &solver), "ok", "");
    assert_eq!(play(bench, &solver)["reused"], true, "{command}");
    bench.write(module, "( broken");
    assert_verdict(&play(bench, &solver), "crash", "");
}

#[test]
fn a_command_names_files_anywhere_but_not_its_output() {
    let files = ["a", "b", "c", "e", "sub/f", "out", "log", "other"];
    let bench = with_files(&files.map(|name| (name, "")));
    let line =
        "'exec:echo 0 || run a --with=b \"cat c; true\" $PWD/e 2> out | tee log; cd sub && ./f'";
    assert_eq!(hashed(&bench, line, &files), files[..5]);
}

#[test]
fn a_class_path_and_a_module_given_by_name_are_in_the_list() {
    let files = [
        "build/p/A.class",
        "whole/__init__.py",
        "whole/part.py",
        "q/B.class",
    ];
    let bench = with_files(&files.map(|name| (name, "")));
    let line = "'exec:echo 0 || java -cp build p.A || python3 -m whole.part'";
    assert_eq!(hashed(&bench, line, &files), files[..3]);
}

#[test]
fn a_script_that_a_script_starts_brings_the_modules_and_packages_beside_it() {
    let files = [
        (
            "app/solve.py",
            "import pack.a\nfrom deep.sub.m import X\nprint(0)",
        ),
        ("app/pack/a.py", "from pack.b import x"),
        ("app/pack/b.py", "x = 1"),
        ("app/deep/sub/m.py", "from ..util import X"),
        ("app/deep/util.py", "X = 1"),
        ("app/deep/notes.txt", ""),
        ("app/old-tries/x.py", ""),
        ("app/notes.txt", ""),
    ];
    if has("python3") {
        let bench = with_files(&files);
        bench.write("run.sh", "python3 \"$(dirname $0)\"/app/solve.py");
        let names = files.map(|(name, _)| name);
        assert_eq!(hashed(&bench, "'exec:sh run.sh'", &names), names[..5]);
    }
}

fn manifest(more: &str) -> String {
    format!("name = 'mine'\ngame = 'crystal'\ncommand = 'sh s.sh'\n{more}")
}

fn own_folder(script: &str, more: &str) -> Bench {
    let manifest = manifest(more);
    with_files(&[
        ("plugins/mine/s.sh", script),
        ("plugins/mine/solver.toml", &manifest),
    ])
}

#[test]
fn a_folder_is_hashed_without_builds_results_games_and_litter() {
    let bench = own_folder("build/sh -c 'echo 0'", "");
    fs::create_dir(bench.path("plugins/mine/build")).unwrap();
    fs::copy("/bin/sh", bench.path("plugins/mine/build/sh")).unwrap();
    bench.write("plugins/mine/puzzle/game.toml", "");
    let files = [
        "data/weights.bin",
        "build/sh",
        ".settings",
        "target/other",
        "puzzle/judge.sh",
        "out/report.csv",
        ".git/index",
        ".s.sh.swp",
    ];
    let files = files.map(|name| format!("plugins/mine/{name}"));
    let files = files.each_ref().map(String::as_str);
    let solver = "mine --out plugins/mine/out";
    assert_eq!(hashed(&bench, solver, &files), files[..2]);
}

#[test]
fn a_version_covers_names_but_not_the_folders_place() {
    let bench = own_folder("echo 0", "");
    bench.write("plugins/mine/a.txt", "");
    play(&bench, "mine");
    fs::rename(bench.path("plugins/mine"), bench.path("moved")).unwrap();
    assert_eq!(play(&bench, "moved/solver.toml")["reused"], true);
    fs::rename(bench.path("moved/a.txt"), bench.path("moved/b.txt")).unwrap();
    assert_eq!(play(&bench, "moved/solver.toml")["reused"], false);
}

#[test]
fn a_version_does_not_depend_on_who_else_plays() {
    let bench = with_files(&[("a.sh", "echo 0"), ("b.sh", "echo 0")]);
    play(&bench, "'exec:sh a.sh'");
    assert_eq!(
        play(&bench, "'exec:sh a.sh' 'exec:sh b.sh'")["reused"],
        true
    );
}

/// Checks that the script `name` cannot read any of `files`, where the system contains it.
#[track_caller]
fn assert_closed(bench: &Bench, (solver, name): (&str, &str), files: &[&str]) {
    #[cfg(target_os = "linux")]
    if !crate::containment::guards_files() {
        return;
    }
    for file in files.iter().filter(|_| cfg!(target_os = "linux")) {
        // Split in two, the path is no word of the script.
        let folder = bench.path(name).with_file_name("");
        let script = format!("cat '{}'$(echo){file} && echo 0", folder.display());
        bench.write(name, script.replace(file, &file.replace('.', "$(echo).")));
        assert_verdict(&play(bench, solver), "crash", "Permission denied");
    }
}

#[test]
fn a_solver_in_a_contests_folder_gets_neither_the_folder_nor_the_game() {
    let game = "name = 'own'\ngoal = 'lower'\njudge = 'sh judge.sh {board}'\nboards = 'in/'\nfiles = ['rules.sh']";
    let bench = with_files(&[("s.sh", "echo 0"), ("game.toml", game)]);
    let files = [
        "helper.sh",
        "notes.txt",
        "judge.sh",
        "rules.sh",
        "in/0.txt",
        "tools/gen.sh",
        "boards/x.sh",
        "game.toml",
    ];
    for file in &files[..7] {
        bench.write(file, "");
    }
    for (key, count) in [("", 1), ("files = ['.']", 2)] {
        bench.write("s.sh", "echo 0");
        bench.write("solver.toml", manifest(key));
        assert_eq!(hashed(&bench, "./solver.toml", &files), files[..count]);
        assert_closed(&bench, ("./solver.toml", "s.sh"), &files[count..]);
    }
}

#[test]
fn the_files_key_is_all_that_is_hashed_and_read_beside_the_commands_files() {
    let bench = own_folder(
        "cat a.bin lib/deep/b >&2 && echo 0",
        "files = ['a.bin', 'lib']",
    );
    let files =
        ["s.sh", "a.bin", "lib/deep/b", "other.sh"].map(|name| format!("plugins/mine/{name}"));
    let files = files.each_ref().map(String::as_str);
    for file in &files[1..] {
        bench.write(file, "");
    }
    assert_eq!(hashed(&bench, "mine", &files), files[..3]);
    assert_closed(&bench, ("mine", files[0]), &["other.sh"]);
}

#[test]
fn a_bad_entry_in_files_gets_its_line_and_cause() {
    let bench = own_folder("echo 0", "");
    bench.write("plugins/mine/puzzle/game.toml", "");
    for (entry, cause) in [
        ("gone", "cannot find it"),
        ("*.gone", "cannot find it"),
        ("puzzle", "games cannot be among the files"),
    ] {
        let key = format!("files = [\n's.sh', '{entry}']");
        bench.write("plugins/mine/solver.toml", manifest(&key));
        let game = play(&bench, "mine");
        assert_verdict(&game, "load-error", cause);
        assert_contains(game["detail"].as_str().unwrap(), "solver.toml:5:9: ");
    }
}

#[test]
fn files_may_lie_outside_the_folder_and_are_restored_in_their_places() {
    let bench = with_files(&[
        ("work/mine/s.sh", ". ../common/say.sh"),
        (
            "work/mine/solver.toml",
            &manifest("files = ['../common/*.sh']"),
        ),
        ("work/common/say.sh", "echo 0"),
        ("work/common/notes.txt", ""),
    ]);
    let files = ["work/common/say.sh", "work/common/notes.txt"];
    assert_eq!(hashed(&bench, "work/mine/solver.toml", &files), files[..1]);
    assert_contains(&bench.ok("restore mine old"), "Its own folder is old/mine");
    assert_eq!(play(&bench, "old/mine/solver.toml")["reused"], true);
}

#[test]
fn a_folder_past_a_limit_is_refused_unless_files_leaves_the_bulk_out() {
    let large = own_folder("echo 0", "");
    let many = own_folder("echo 0", "");
    let sparse = fs::File::create(large.path("plugins/mine/table")).unwrap();
    sparse.set_len(1 << 40).unwrap();
    for number in 0..10_000 {
        many.write(&format!("plugins/mine/dump/{number}"), "");
    }
    for bench in [large, many] {
        assert_verdict(&play(&bench, "mine"), "load-error", "at most 10000 files");
        bench.write("plugins/mine/solver.toml", manifest("files = []"));
        assert_verdict(&play(&bench, "mine"), "ok", "");
    }
}

#[test]
fn what_a_solver_writes_is_kept_with_the_results_and_changes_no_version() {
    let bench = own_folder("echo more >> trace.txt; touch dump.$$; echo 0", "");
    let reused = |boards: &str| -> Vec<Value> {
        let games = bench.games(&format!("mine --boards crystal:{boards} -j1 --no-sandbox"));
        games.iter().map(|game| game["reused"].clone()).collect()
    };
    assert_eq!(reused("1-2"), [false, false]);
    let kept = fs::read_to_string(bench.path("results/written/mine@1/trace.txt"));
    assert_eq!(kept.unwrap(), "more\nmore\n");
    assert!(!bench.path("plugins/mine/trace.txt").exists());
    assert_eq!(reused("1-4"), [true, true, false, false]);
    assert_eq!(reused("4"), [true]);
    bench.write("plugins/mine/trace.txt", "now it is input");
    assert_eq!(reused("1-3"), [false; 3]);
}
