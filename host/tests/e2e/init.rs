//! `init` and the kits, on small toolkits that have the real ones' habits.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::bench::{Bench, Printed, assert_contains, assert_verdict, json_lines};

const INIT: &str = "init --goal lower --time-limit 20s --name above";

/// It answers with the board and `more`.
fn c_solver(more: i32) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ int n; if (scanf(\"%d\", &n)) printf(\"%d\\n\", n + {more}); }}"
    )
}

fn package(name: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n")
}

/// A toolkit in `folder` with `gen` and one judge. An odd one needs an option, and says "Cost".
fn add_toolkit(bench: &Bench, folder: &str, judge: &str, is_odd: bool) {
    bench.write(&format!("{folder}/Cargo.toml"), package("tools"));
    let shared = include_str!("../fixtures/toolkit/tools.rs");
    bench.write(&format!("{folder}/src/tools.rs"), shared);
    let word = if is_odd { "Cost" } else { "Score" };
    let judging = if judge == "tester" { "test" } else { "judge" };
    for (name, function) in [("gen", "generate"), (judge, judging)] {
        let source = format!(
            "#![allow(dead_code)]\n#[path = \"../tools.rs\"]\nmod tools;\n\
             const NEEDS_OPTION: bool = {is_odd};\nconst WORD: &str = {word:?};\n\
             fn main() {{ tools::{function}() }}"
        );
        bench.write(&format!("{folder}/src/bin/{name}.rs"), source);
    }
}

/// Runs a command where `java` is a stand-in for a Topcoder tester.
fn with_java(bench: &Bench, line: &str) -> Printed {
    let java = bench.write(".bin/java", include_str!("../fixtures/toolkit/java.sh"));
    fs::set_permissions(java, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!(
        "{}:{}",
        bench.path(".bin").display(),
        std::env::var("PATH").unwrap()
    );
    bench
        .command(line)
        .env("PATH", path)
        .output()
        .unwrap()
        .into()
}

fn read(bench: &Bench, file: &str) -> String {
    fs::read_to_string(bench.path(file)).unwrap()
}

fn scores(games: &[Value]) -> Vec<f64> {
    let mut scores: Vec<f64> = games
        .iter()
        .map(|game| game["score"].as_f64().unwrap())
        .collect();
    scores.sort_by(f64::total_cmp);
    scores
}

#[test]
fn a_batch_contest_plays_with_no_edit_and_its_folder_is_left_as_it_was() {
    let bench = Bench::new();
    add_toolkit(&bench, "tools", "vis", false);
    bench.write("tools/in/0000.txt", "the user's own");
    bench.write("main.c", c_solver(1));
    bench.write("plot.py", "a helper");
    let mut init = bench.command(INIT);
    let printed = Printed::from(
        init.env("CARGO_TARGET_DIR", bench.path("shared"))
            .output()
            .unwrap(),
    );
    let printed = printed.expect(0).stdout;
    assert_contains(&printed, "for main.c (C)");
    assert_contains(&printed, "passed over plot.py");
    assert_contains(&printed, "score 11 in");
    insta::assert_snapshot!(read(&bench, "game.toml"));

    let games = bench.games("--build");
    assert_eq!(scores(&games), (11..61).map(f64::from).collect::<Vec<_>>());
    assert_eq!(read(&bench, "tools/in/0000.txt"), "the user's own");
    for made in [
        "shared",
        "tools/target",
        "tools/Cargo.lock",
        "vis.html",
        "in",
    ] {
        assert!(!bench.path(made).exists(), "{made}");
    }
    // Its score of 0 would be the best of all.
    bench.write("main.c", c_solver(0));
    let games = bench.games("--build --boards above:5");
    assert_verdict(&games[0], "illegal-move", "not above 15");
}

#[test]
fn an_interactive_contest_plays_below_a_workspace_with_a_cargo_solver() {
    let bench = Bench::new();
    add_toolkit(&bench, "kit/local tools", "tester", false);
    let program = "[[bin]]\nname = 'above-a'\npath = 'src/bin/a.rs'\n[workspace]\n";
    bench.write("Cargo.toml", package("mine") + program);
    bench.write(
        "src/bin/a.rs",
        "fn main() { println!(\"{}\", mine::ANSWER) }",
    );
    bench.write("src/bin/tune.rs", "fn main() {}");
    bench.write("src/lib.rs", "pub const ANSWER: u64 = 1 << 40;");
    assert_contains(&bench.ok(INIT), "score 1099511627776 in");
    assert_contains(&read(&bench, "solver.toml"), "target/release/above-a");
    let play = |answer: &str| {
        bench.write(
            "src/lib.rs",
            format!("pub const ANSWER: &str = {answer:?};"),
        );
        bench.games("--build --boards above:5").remove(0)
    };
    assert_eq!(play("99")["score"], 99.0);
    assert_verdict(&play("3"), "illegal-move", "not above 15");
    assert_verdict(&play("what"), "illegal-move", "no number");
    bench.write(
        "late.c",
        "#include <stdio.h>\nint main() { puts(\"99\"); return 3; }",
    );
    assert_verdict(&bench.games("late.c --boards above:5")[0], "crash", "3");
}

#[test]
fn an_odd_toolkit_is_mended_line_by_line_as_init_advises() {
    let bench = Bench::new();
    add_toolkit(&bench, "tools", "score", true);
    bench.write("a.c", c_solver(1));
    let edit = |from: &str, to: &str| {
        let text = read(&bench, "game.toml");
        assert_contains(&text, from);
        bench.write("game.toml", text.replace(from, to));
    };
    let refusal = bench.refusal(INIT);
    assert_contains(&refusal, "--add is required");
    assert_contains(&refusal, "set options =");
    edit("# options = \"N=10\"", "options = \"add=100\"");
    let printed = bench.run(INIT).expect(1).stdout;
    assert_contains(&printed, "Cost = 111");
    assert_contains(&printed, "Could not work out how these tools rule");
    edit("# score_pattern = 'Score", "score_pattern = 'Cost");
    assert_contains(&bench.ok(INIT), "score 111 in");
}

#[test]
fn a_topcoder_contest_plays_and_its_minus_one_is_a_failure() {
    let bench = Bench::new();
    bench.write("gradle/wrapper/gradle-wrapper.jar", "");
    bench.write("local/AboveTester.jar", "");
    bench.write("AboveTester.java", "void main() {}");
    bench.write("src/Above.c", c_solver(1));
    bench.write("src/sample.c", c_solver(0));
    assert_contains(&with_java(&bench, INIT).expect(0).stdout, "score 12 in");
    assert_contains(&read(&bench, "game.toml"), "local/AboveTester.jar");
    let printed = with_java(&bench, "run src/sample.c --boards above:1 --json").expect(0);
    assert_verdict(&json_lines(&printed.stdout)[0], "illegal-move", "too low");
}

#[test]
fn init_overwrites_nothing_and_names_what_is_missing() {
    let bench = Bench::new();
    assert_contains(&bench.refusal(INIT), "found no contest's tools");
    bench.write("tools.zip", "");
    assert_contains(&bench.refusal(INIT), "Unpack tools.zip");
    bench.write("tester.jar", "");
    assert_contains(&bench.refusal("init --goal lower"), "--time-limit");
    assert_contains(&bench.refusal(&INIT.replace("above", "crystal")), "--name");
    assert_contains(
        &bench.refusal(&format!("{INIT} --solver tools.zip")),
        ".cpp",
    );
    assert_contains(
        &bench.refusal(&format!("{INIT} --toolkit plugins")),
        "no Cargo package",
    );
    assert!(!bench.path("game.toml").exists());

    let unnamed = "init --goal higher --time-limit 20s";
    assert_contains(
        &with_java(&bench, unnamed).expect(0).stdout,
        "found no solver",
    );
    let game = read(&bench, "game.toml");
    assert_contains(&game, "name = \"bench-é-");
    assert!(!bench.path("solver.toml").exists());

    bench.write("main.c", "not valid here; int main() {}");
    assert_contains(&with_java(&bench, INIT).expect(0).stdout, "not valid here");
    let mine = "command = 'echo 77' # mine";
    bench.write("solver.toml", mine);
    assert_contains(&with_java(&bench, INIT).expect(0).stdout, "score 77 in");
    assert_eq!(
        (read(&bench, "game.toml"), read(&bench, "solver.toml")),
        (game, mine.into())
    );
}

#[test]
fn the_manuals_contest_week_runs_from_init_to_submission() {
    let bench = Bench::new();
    add_toolkit(&bench, "tools", "vis", false);
    bench.write("main.c", c_solver(9));
    let mut printed = String::new();
    for command in crate::tutorial::commands("contest-week") {
        if command.contains("--watch") {
            bench.start(&command).wait_for("Watching");
            bench.write("main.c", c_solver(1));
        } else {
            // So that a loaded machine fails no game.
            printed += &bench.ok(&command.replace("--time-limit 3s", "--time-limit 1m"));
        }
    }
    for part in ["stop early", "> 12\n", "--- a/main.c", "20/20"] {
        assert_contains(&printed, part);
    }
    assert_eq!(read(&bench, "submission/main.c"), c_solver(1));
}

/// It answers 100 more under each of AtCoder's defines.
const DEFINES_IN_C: &str = "#include <stdio.h>\nint main() { int answer = 100;\n\
    #ifdef ONLINE_JUDGE\nanswer += 100;\n#endif\n#ifdef ATCODER\nanswer += 100;\n#endif\n\
    printf(\"%d\\n\", answer); }";

/// Only the edition of 2024 allows `let` in a chain.
const DEFINES_IN_RUST: &str = "fn main() { if let Some(answer) = Some(400) && cfg!(atcoder) { \
                               println!(\"{answer}\") } }";

#[test]
fn solvers_are_built_with_atcoders_defines_until_the_user_removes_them() {
    let bench = Bench::new();
    add_toolkit(&bench, "tools", "vis", false);
    let address = "https://img.atcoder.jp/ahc000/a1B2.html?lang=en";
    let readme = format!("[Tools](https://img.atcoder.jp/ahc000/a.zip), [pictures]({address}).");
    bench.write("tools/README.md", readme);
    bench.write("main.c", DEFINES_IN_C);
    let printed = bench.ok(INIT);
    assert_contains(&printed, "score 300 in");
    assert_contains(&printed, &format!(" {address}\n"));

    bench.write("old.c", DEFINES_IN_C);
    bench.write("other.rs", DEFINES_IN_RUST);
    let score = |solver: &str| scores(&bench.games(&format!("{solver} --boards above:1")))[0];
    assert_eq!(["old.c", "other.rs"].map(score), [300.0, 400.0]);
    let manifest = read(&bench, "solver.toml").replace(" -DONLINE_JUDGE", "");
    bench.write("solver.toml", manifest);
    assert_eq!(["main", "old.c"].map(score), [200.0, 200.0]);
}

#[cfg(target_os = "linux")]
#[test]
fn init_writes_only_the_flags_that_the_compiler_takes() {
    let bench = Bench::new();
    bench.write("game.toml", "kit = 'atcoder'");
    bench.write("main.cpp", "int main() {}");
    let older = "case \"$*\" in *gnu++23* | *native*) exit 1 ;; esac; echo fine";
    bench.add_tool("g++", older);
    bench.run_with_tools(INIT, &[]);
    let flags = "g++ -std=gnu++2b -O2 -DONLINE_JUDGE -DATCODER -pthread";
    assert_contains(&read(&bench, "solver.toml"), flags);
}

#[cfg(target_os = "linux")]
#[test]
fn a_cargo_solver_is_set_up_by_an_old_cargo_and_never_in_spite_of_one_that_fails() {
    let bench = Bench::new();
    add_toolkit(&bench, "tools", "vis", false);
    bench.write("Cargo.toml", package("mine") + "what?");
    let source = "fn main() { println!(\"{}\", if cfg!(atcoder) { 500 } else { 50 }) }";
    bench.write("src/main.rs", source);
    let refusal = bench.refusal(INIT);
    assert_contains(&refusal, "Cargo cannot read Cargo.toml");
    assert_contains(&refusal, "what?");
    assert!(!bench.path("solver.toml").exists());

    bench.write("Cargo.toml", package("mine"));
    let cargo = env!("CARGO");
    let old = format!(
        "[ $1 = metadata ] || exec '{cargo}' \"$@\"\n\
         '{cargo}' \"$@\" | sed 's/workspace_default_members/unknown/'"
    );
    bench.add_tool("cargo", &old);
    assert_contains(
        &bench.run_with_tools(INIT, &[]).expect(0).stdout,
        "score 500 in",
    );
}

#[test]
fn the_crates_that_a_toolkit_names_by_path_are_part_of_the_game() {
    let bench = Bench::new();
    add_toolkit(&bench, "tools", "vis", false);
    let with = |name: &str, path: &str| format!("[dependencies]\n{name} = {{ path = '{path}' }}\n");
    bench.write(
        "tools/Cargo.toml",
        package("tools") + &with("rules", "../rules"),
    );
    bench.write("rules/Cargo.toml", package("rules") + &with("grid", "grid"));
    bench.write("rules/src/lib.rs", "");
    bench.write("rules/grid/Cargo.toml", package("grid"));
    bench.write("rules/grid/src/lib.rs", "");
    bench.write("main.c", c_solver(1));
    assert_contains(&bench.ok(INIT), "score 11 in");

    let listed = read(&bench, "game.toml");
    bench.write("game.toml", listed.replace("\nfiles =", "\n# files ="));
    let refusal = bench.refusal("run");
    assert_contains(&refusal, "add it to `files`");
    let cache = bench.cache.path().file_name().unwrap().to_str().unwrap();
    assert!(!refusal.contains(cache), "{refusal}");
}

#[test]
fn a_topcoder_option_may_be_a_range() {
    let bench = Bench::new();
    bench.write("tester.jar", "");
    bench.write("main.c", c_solver(1));
    with_java(&bench, INIT).expect(0);
    let printed = with_java(&bench, "run --boards 'above[N=10,20]:1' --json").expect(0);
    let play = json_lines(&printed.stdout).remove(0);
    assert_eq!(play["board"], "above[N=10,20]:1");
    assert_eq!(play["score"], 32.0);
}
