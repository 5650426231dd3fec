//! `new`, `run --build` and `run --watch`.

mod own_projects;

use std::env::consts::DLL_SUFFIX;
use std::fs::{self, File};
use std::time::SystemTime;

use crate::bench::{Bench, Printed, assert_contains, assert_verdict, game_of};

const BOARD: &str = "--boards protein-8:1";

fn with_solvers(language: &str, names: &[&str]) -> Bench {
    let bench = Bench::new();
    for name in names {
        bench.ok(&format!("new {name} --lang {language}"));
    }
    bench
}

fn edit(bench: &Bench, file: &str, from: &str, to: &str) {
    let text = fs::read_to_string(bench.path(file)).unwrap();
    assert_contains(&text, from);
    bench.write(file, text.replace(from, to));
}

/// What a run says on stderr.
fn remarks(bench: &Bench, line: &str) -> String {
    bench.run(&format!("run {line} {BOARD}")).expect(0).stderr
}

fn library_time(bench: &Bench, name: &str) -> Option<SystemTime> {
    let library = bench.path(&format!("plugins/{name}{DLL_SUFFIX}"));
    fs::metadata(library)
        .and_then(|metadata| metadata.modified())
        .ok()
}

#[test]
fn new_refuses_bad_or_taken_names_and_overwrites_nothing() {
    let bench = with_solvers("c", &["mine"]);
    let source = bench.write("plugins/mine/solver.c", "my work");
    bench.write(&format!("plugins/theirs{DLL_SUFFIX}"), "their work");
    for name in ["mine", "MINE", "theirs", "protein-beam"] {
        assert_contains(&bench.refusal(&format!("new {name}")), "already exists");
    }
    for name in ["../out", "a@b", "'a\"b'", "''", &"a".repeat(64)] {
        assert_contains(&bench.refusal(&format!("new {name}")), "cannot be");
    }
    assert_contains(&bench.refusal("new x --game protien"), "protein?");
    assert_contains(&bench.refusal("new x --program"), "--lang cpp");
    assert_eq!(fs::read_to_string(source).unwrap(), "my work");
    assert!(!bench.path("plugins/x").exists());
}

#[test]
fn new_prints_a_command_that_works_for_another_folder() {
    let bench = Bench::new();
    let printed = bench.ok("new mine --lang c --plugins 'my solvers'");
    let (_, next) = printed.rsplit_once("boardbench ").unwrap();
    bench.ok(&format!("{} {BOARD} --strict", next.trim()));
}

#[test]
fn the_command_that_repeats_a_failure_names_the_plugins_folder() {
    let bench = Bench::new();
    bench.write("my solvers/bad/solver.c", "not valid here;");
    let repeated = |command: &str| {
        let printed = bench.ok(&format!("{command} --plugins 'my solvers' {BOARD}"));
        let (_, rest) = printed.split_once("boardbench run ").unwrap();
        bench.games(rest.lines().next().unwrap()).remove(0)
    };
    assert_verdict(
        &repeated("run bad protein-simple --build"),
        "load-error",
        "not valid here",
    );

    // In the usual folder, this takes the built-in's place.
    bench.compile("gives_up", "protein-greedy", &[]);
    let again = repeated("compare protein-simple protein-greedy[wdith=1]");
    assert_verdict(&again, "gave-up", "unknown parameter");
}

#[test]
fn only_named_solvers_are_built_and_an_unbuilt_one_asks_for_it() {
    let bench = with_solvers("c", &["one", "two", "three"]);
    // Another user has not agreed to these builds.
    fs::remove_dir_all(bench.cache.path().join("consent")).unwrap();
    assert_contains(&bench.refusal("run one"), "not built yet; add --build");
    remarks(&bench, "'one[a=1]' protein-simple --build");
    assert!(library_time(&bench, "one").is_some() && library_time(&bench, "two").is_none());

    edit(&bench, "plugins/two/solver.c", "\"two\"", "\"renamed\"");
    assert_contains(&remarks(&bench, "renamed --build"), "Building two");
    edit(&bench, "plugins/two/solver.c", "bool", "_Bool");
    edit(&bench, "plugins/two/solver.c", "std_Bool", "stdbool");
    assert_contains(&remarks(&bench, "renamed --build"), "Building two");
}

#[test]
fn content_decides_what_is_built_even_outside_the_folder() {
    let bench = with_solvers("c", &["mine"]);
    let header = bench.write("outside/width.h", "#define UNUSED 1\n");
    let include = "#include \"../../outside/width.h\"\n#include <stdlib.h>";
    let source = "plugins/mine/solver.c";
    edit(&bench, source, "#include <stdlib.h>", include);
    assert_contains(&remarks(&bench, "mine --build"), "Building mine");
    let built = library_time(&bench, "mine");

    bench.write(source, fs::read(bench.path(source)).unwrap());
    assert!(!remarks(&bench, "mine --build").contains("mine"));

    fs::write(&header, "#define UNUSED 2\n").unwrap();
    let header = File::options().write(true).open(header).unwrap();
    header.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert_contains(&remarks(&bench, "mine"), "Building mine");
    assert_eq!(library_time(&bench, "mine"), built);
    assert!(!remarks(&bench, "mine").contains("mine"));

    bench.write("plugins/mine/compile_flags.txt", "-O0\r\n");
    remarks(&bench, "mine --build");
    assert_ne!(library_time(&bench, "mine"), built);
}

#[test]
#[cfg(unix)]
fn a_changed_static_library_is_linked_again() {
    let bench = Bench::new();
    let source = r#"#include <stdio.h>
        #include "boardbench.h"
        BOARDBENCH_PLUGIN("mine", "protein");
        int k(void);
        BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
            fprintf(stderr, "%d", k());
            return (BoardbenchMove){.action = BOARDBENCH_FINISH};
        }"#;
    bench.write("plugins/mine/solver.c", source);
    bench.write("plugins/mine/compile_flags.txt", "-L../../outside\n-lk\n");
    for value in ["1", "2"] {
        bench.write("outside/k.c", format!("int k(void) {{ return {value}; }}"));
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "cc -fPIC -c k.c && ar rcs libk.a k.o"]);
        Printed::from(shell.current_dir(bench.path("outside")).output().unwrap()).expect(0);
        assert_eq!(
            bench.games(&format!("mine --build {BOARD}"))[0]["log"],
            value
        );
        assert!(!remarks(&bench, "mine --build").contains("Building"));
    }
}

/// Breaks one of two solvers that have both compiled before, and mends it again.
fn fails_alone(language: &str, file: &str, words: &str) {
    let bench = with_solvers(language, &["good", "bad"]);
    let line = format!("good bad --build {BOARD} --time-limit 5m");
    assert_verdict(game_of(&bench.games(&line), "bad"), "ok", "");
    let file = format!("plugins/bad/{file}");
    let source = fs::read_to_string(bench.path(&file)).unwrap();
    bench.write(&file, format!("{source}\nnot valid here;\n"));
    for _ in 0..2 {
        let games = bench.games(&line);
        assert_verdict(game_of(&games, "good"), "ok", "");
        assert_verdict(game_of(&games, "bad"), "load-error", words);
    }
    bench.write(&file, source);
    assert_verdict(game_of(&bench.games(&line), "bad"), "ok", "");
}

#[test]
fn a_c_error_fails_that_solver_alone() {
    fails_alone("c", "solver.c", "not valid here");
}

#[test]
#[ignore = "needs Python"]
fn a_python_error_fails_that_solver_alone() {
    fails_alone("python", "solver.py", "SyntaxError");
}

#[test]
#[ignore = "compiles the plugin API"]
fn a_rust_error_fails_that_solver_alone() {
    fails_alone("rust", "src/lib.rs", "not valid here");
}

#[test]
fn a_missing_compiler_fails_only_the_solvers_that_need_it() {
    let bench = with_solvers("c", &["mine"]);
    let mut command = bench.command(&format!("run mine protein-simple --build {BOARD} --json"));
    let output = command.env("CC", "no-such-compiler").output().unwrap();
    let games = crate::bench::json_lines(&String::from_utf8(output.stdout).unwrap());
    let words = "cannot run no-such-compiler";
    assert_verdict(game_of(&games, "mine"), "load-error", words);
    assert_verdict(game_of(&games, "protein-simple"), "ok", "");
}

#[test]
#[ignore = "needs Python"]
fn a_change_in_an_imported_module_is_a_new_version() {
    let bench = with_solvers("python", &["mine"]);
    edit(
        &bench,
        "plugins/mine/solver.py",
        "import sys",
        "import sys, extra",
    );
    let line = format!("mine {BOARD} --time-limit 5m");
    bench.write("plugins/mine/extra.py", "");
    assert_verdict(&bench.games(&line)[0], "ok", "");
    bench.write("plugins/mine/extra.py", "raise SystemExit(3)");
    assert_verdict(&bench.games(&line)[0], "crash", "status 3");
}

#[test]
#[ignore = "compiles the plugin API"]
fn copies_of_one_crate_inside_a_workspace_stay_apart() {
    let bench = with_solvers("rust", &["one"]);
    bench.write("Cargo.toml", "[workspace]\n");
    for file in ["Cargo.toml", "src/lib.rs"] {
        let text = fs::read_to_string(bench.path(&format!("plugins/one/{file}"))).unwrap();
        let text = text.replace("\"one\"", "\"two\"");
        bench.write(&format!("plugins/two/{file}"), text);
    }
    fs::remove_dir_all(bench.path("plugins/.boardbench")).unwrap();
    let games = bench.games(&format!("one two --build {BOARD}"));
    assert_verdict(game_of(&games, "one"), "ok", "");
    assert_verdict(game_of(&games, "two"), "ok", "");
    assert!(!remarks(&bench, "one two --build").contains("Building"));
}

/// A workspace like this project's: solvers are examples of members that share a crate.
fn workspace_with(names: [&str; 2]) -> Bench {
    let bench = Bench::new();
    let package = |name: &str| format!("[package]\nname = '{name}'\nedition = '2021'\n");
    let members = "members = ['outside', 'plugins/*']\ndefault-members = ['outside']";
    let workspace =
        format!("[workspace]\nresolver = '2'\nexclude = ['plugins/.boardbench']\n{members}");
    bench.write("Cargo.toml", workspace);
    bench.write("outside/Cargo.toml", package("outside"));
    bench.write("outside/src/lib.rs", "pub const ACTION: i32 = 2;");
    for name in names {
        let rest = format!(
            "[dependencies]\noutside.path = '../../outside'\n\
             [[example]]\nname = '{name}'\npath = 'plugin.rs'\ncrate-type = ['cdylib']"
        );
        bench.write(&format!("plugins/{name}/Cargo.toml"), package(name) + &rest);
        let description = format!("{name:\0<64}{:\0<32}", "crystal");
        let source = format!(
            "#[repr(C)] pub struct Plugin(u32, [u8; 96]);
             #[repr(C)] pub struct Move([i32; 8]);
             #[no_mangle] static boardbench_plugin: Plugin = Plugin(1, *b{description:?});
             #[no_mangle] extern \"C\" fn boardbench_move_v1(_: *const u8) -> Move {{
                 Move([outside::ACTION; 8])
             }}"
        );
        bench.write(&format!("plugins/{name}/plugin.rs"), source);
    }
    bench
}

#[test]
#[ignore = "runs cargo"]
fn members_of_a_workspace_are_built_together_follow_their_dependencies_and_fail_alone() {
    let bench = workspace_with(["one", "two"]);
    let line = "one two --build --boards crystal:1";
    let built = bench.run(&format!("run {line} --strict")).expect(0);
    assert_contains(&built.stderr, "Building one, two");
    let warnings = || bench.run("run two --boards crystal:1").expect(0).stderr;
    assert!(!warnings().contains("Building"));

    edit(&bench, "outside/src/lib.rs", "= 2", "= 3");
    assert_contains(&warnings(), "Building two");
    edit(&bench, "plugins/one/plugin.rs", "ACTION", "MISSPELT");
    let games = bench.games(line);
    assert_verdict(game_of(&games, "one"), "load-error", "MISSPELT");
    assert_verdict(game_of(&games, "two"), "gave-up", "");
}

#[test]
#[ignore = "runs cargo"]
fn cargos_flags_are_followed_wherever_they_are_set() {
    let bench = workspace_with(["one", "two"]);
    let is_built = |variables: &[(&str, &str)]| {
        let mut command = bench.command("run one --build --boards crystal:1 --strict");
        let output = command.envs(variables.iter().copied()).output().unwrap();
        Printed::from(output).expect(0).stderr.contains("Building")
    };
    assert!(is_built(&[]) && !is_built(&[]));
    bench.write(".cargo/config.toml", "build.rustflags = ['-Copt-level=1']");
    assert!(is_built(&[]) && !is_built(&[]));
    assert!(is_built(&[("CARGO_BUILD_RUSTFLAGS", "-Cdebuginfo=1")]));
}

#[test]
fn a_watch_compares_each_save_with_the_last_version_that_played() {
    let bench = Bench::new();
    bench.ok("new mine --game crystal --lang c");
    let source = "plugins/mine/solver.c";
    let mut watch = bench.start("run mine --watch --boards crystal:1-8");
    assert_contains(&watch.wait_for("Watching"), "8/8 solved");

    edit(
        &bench,
        source,
        "to_beat = board->numbers[0]",
        "to_beat = oops",
    );
    assert_contains(&watch.wait_for("Watching"), "oops");

    edit(&bench, source, "oops", "1000");
    let printed = watch.wait_for("Watching");
    assert_contains(&printed, "mine@1");
    assert_contains(&printed, "It is worse");
}
