//! Builds and plays with tools and systems that are not what their names promise.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::Value;

use crate::bench::{
    BOARDBENCH, Bench, Printed, assert_contains, assert_verdict, is_available, json_lines,
};
use crate::score_game::{GENERATED, ScoreGame};

fn game() -> ScoreGame {
    ScoreGame::new(&["goal = 'higher'", "seeds = '1'", GENERATED])
}

impl Bench {
    /// Installs a shell script as a command for [`Self::run_with_tools`].
    pub fn add_tool(&self, name: &str, script: &str) {
        let tool = self.write(
            &format!(".tools/bin/{name}"),
            format!("#!/bin/sh\n{script}\n"),
        );
        fs::set_permissions(tool, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Runs a command with those scripts first on the `PATH`.
    pub fn run_with_tools(&self, line: &str, variables: &[(&str, &str)]) -> Printed {
        let path = std::env::var("PATH").unwrap();
        let path = format!("{}:{path}", self.path(".tools/bin").display());
        let mut command = self.command(line);
        command
            .env("PATH", path)
            .env_remove("CXX")
            .env_remove("CARGO");
        command.envs(variables.iter().copied());
        command.output().unwrap().into()
    }
}

fn only_game(printed: Printed) -> Value {
    json_lines(&printed.expect(0).stdout).remove(0)
}

#[test]
fn gcc_is_found_under_its_version_where_its_plain_name_is_another_compiler() {
    let bench = game().bench;
    bench.add_tool("g++", "echo \"'bits/stdc++.h' file not found\" >&2; exit 1");
    let gcc = "case $1 in -E) echo fine ;; *) cc -x c main.cpp -o \"$(echo \"$@\" | sed 's/.* //')\" ;; esac";
    bench.add_tool("g++-17", gcc);
    bench.write(
        "main.cpp",
        "#include <stdio.h>\nint main(void) { puts(\"7\"); }",
    );
    assert_eq!(
        only_game(bench.run_with_tools("run main.cpp --json", &[]))["score"],
        7.0
    );
}

#[test]
fn a_compiler_without_gccs_header_gets_one_that_includes_its_own() {
    let bench = game().bench;
    bench.write(
        "library/vector",
        "int puts(const char *);\n#define ANSWER \"8\"",
    );
    // The C compiler stands in for Clang, with a standard library of one header.
    let clang = "for word; do shift; case $word in -std=*) ;; c++) set -- \"$@\" c ;; \
                 *) set -- \"$@\" \"$word\" ;; esac; done; exec cc -nostdinc -Ilibrary -x c \"$@\"";
    bench.add_tool("other++", clang);
    bench.write(
        "main.cpp",
        "#include <bits/stdc++.h>\nint main(void) { puts(ANSWER); }",
    );
    let printed = bench.run_with_tools("run main.cpp --json", &[("CXX", "other++")]);
    assert_eq!(only_game(printed)["score"], 8.0);
}

#[test]
fn a_python3_that_only_opens_a_shop_is_passed_over() {
    let bench = game().bench;
    bench.add_tool("python3", "echo 'Python was not found' >&2; exit 49");
    bench.add_tool("python", "echo 9");
    bench.write("main.py", "print(9)");
    let printed = bench.run_with_tools("run main.py --json --no-sandbox", &[]);
    assert_eq!(only_game(printed)["score"], 9.0);
    bench.run_with_tools("new-game maze", &[]).expect(0);
    let written = fs::read_to_string(bench.path("plugins/maze/game.toml")).unwrap();
    assert_contains(&written, "\"python judge.py");
}

#[test]
fn javas_heap_is_capped_where_it_sizes_itself_by_the_whole_machine() {
    if !is_available(
        "Java",
        Command::new("javac").arg("-version").output().is_ok(),
    ) {
        return;
    }
    let bench = game().bench;
    let source = "class Main { public static void main(String[] words) { \
                  System.out.println(Runtime.getRuntime().maxMemory() >> 20); } }";
    bench.write("Main.java", source);
    // The later option wins, so Java sees a large machine whatever it was told before.
    let machine = [("JAVA_TOOL_OPTIONS", "-XX:MaxRAM=16g")];
    let played = only_game(bench.run_with_tools("run Main.java --json", &machine));
    let mebibytes = played["score"].as_f64().unwrap();
    assert!((800.0..1024.0).contains(&mebibytes), "{played}");
}

#[test]
fn a_csharp_project_says_that_it_needs_the_sdk() {
    let game = game();
    let bench = &game.bench;
    // A runtime alone lists no SDK, and exits with status 0.
    bench.add_tool("dotnet", "true");
    for folder in ["", "entries/theirs/"] {
        bench.write(&format!("{folder}Mine.csproj"), "<Project/>");
        bench.write(&format!("{folder}Program.cs"), "Console.WriteLine(1);");
    }
    for solver in ["Program.cs", "--entries entries"] {
        let played = only_game(bench.run_with_tools(&format!("run {solver} --json"), &[]));
        assert_verdict(&played, "load-error", "Mine.csproj needs the .NET SDK");
    }
    let init = "init --goal higher --time-limit 1s --solver Program.cs";
    assert_contains(
        &bench.run_with_tools(init, &[]).expect(2).stderr,
        "needs the .NET SDK",
    );
}

#[test]
fn a_kernel_that_refuses_a_builds_moves_gives_no_verdict() {
    let bench = game().bench;
    let library = bench.compile("first_landlock", "first_landlock", &["-ldl"]);
    // The loader cuts a preloaded path at a space.
    let folder = tempfile::tempdir().unwrap();
    let preloaded = folder.path().join("first_landlock.so");
    fs::copy(&library, &preloaded).unwrap();
    fs::remove_file(library).unwrap();
    let manifest =
        "build = 'mkdir made && echo 5 >made/score && ln made/score .'\ncommand = 'cat score'";
    bench.write("entries/mover/solver.toml", manifest);
    let run = "run --entries entries --json";
    let variables = [("LD_PRELOAD", preloaded.to_str().unwrap()), ("LC_ALL", "C")];
    let refusal = bench.run_with_tools(run, &variables).expect(2);
    assert_contains(&refusal.stderr, "mover cannot be built here");
    assert_eq!(refusal.stdout, "");
    assert_eq!(only_game(bench.run(run))["score"], 5.0);
}

#[test]
fn many_jobs_play_under_a_low_limit_on_open_files() {
    let bench = game().bench;
    let under = |limit: &str| -> Printed {
        let run = "run 'exec:sleep 1; echo 1' --boards g:1-12 --jobs 12 --no-save --json";
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("ulimit {limit} 48 && exec \"$0\" {run}"),
            BOARDBENCH,
        ]);
        shell.env("BOARDBENCH_CACHE", bench.cache.path());
        shell.current_dir(bench.path("")).output().unwrap().into()
    };
    assert_eq!(json_lines(&under("-Sn").expect(0).stdout).len(), 12);
    assert_contains(&under("-n").expect(2).stderr, "ulimit -n");
}

#[test]
fn a_failure_under_anothers_seccomp_listener_names_that_cause() {
    let bench = game().bench;
    let holder = bench.compile_program("holds_listener", &[]);
    let under_listener = |flags: &str| -> Printed {
        let mut command = Command::new(&holder);
        command
            .args([BOARDBENCH, "run", "--json"])
            .args(shlex::split(flags).unwrap());
        command.env("BOARDBENCH_CACHE", bench.cache.path());
        command.current_dir(bench.path("")).output().unwrap().into()
    };
    let reader = "cat /proc/self/stat >/dev/null && echo 5";
    let played = only_game(under_listener(&format!("'exec:{reader}'")));
    assert_verdict(&played, "crash", "mirrored networking");

    let manifest = format!("build = '{reader}'\ncommand = 'echo 5'");
    bench.write("entries/reader/solver.toml", manifest);
    let refusal = under_listener("--entries entries").expect(2).stderr;
    assert_contains(&refusal, "reader cannot be built here");
    assert_eq!(bench.games("--entries entries")[0]["score"], 5.0);
}
