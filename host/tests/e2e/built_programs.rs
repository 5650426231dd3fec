//! Programs that are built: the `build` key, and a source file as a solver.

use serde_json::Value;

use crate::bench::{Bench, assert_contains, assert_verdict, game_of, json_lines};

const MANIFEST: &str = "command = './a.out'\nbuild = 'cc main.c -o a.out'\n";
const MAIN: &str = "#include <stdio.h>\n#include \"lib/n.h\"\nint main() { printf(\"%d\\n\", N); }";

/// A game whose score is the answer, and a C program that answers 7.
fn contest() -> Bench {
    let bench = Bench::new();
    bench.write(
        "game.toml",
        "name = 'echo'\ngoal = 'higher'\ntime_limit = '20s'\nseeds = '1'\n\
         generate = 'echo {seed}'\njudge = 'sh judge.sh {answer}'\n",
    );
    bench.write("judge.sh", "echo \"Score = $(cat \"$1\")\"");
    bench.write("main.c", MAIN);
    bench.write("lib/n.h", "#define N 7\n");
    bench
}

/// The one game of a run, and what the run says on stderr.
fn play(bench: &Bench, line: &str) -> (Value, String) {
    let printed = bench.run(&format!("run {line} --json")).expect(0);
    let mut games = json_lines(&printed.stdout);
    assert_eq!(games.len(), 1, "{games:?}");
    (games.remove(0), printed.stderr)
}

#[test]
fn a_build_needs_no_flag_and_runs_only_when_something_has_changed() {
    let bench = contest();
    // Clang lists what it has read only if it is asked to.
    let manifest = MANIFEST.replace("cc ", "cc -MD ");
    bench.write("solver.toml", &manifest);
    let (first, said) = play(&bench, "");
    assert_eq!(first["score"], 7.0);
    assert_contains(&said, "Building bench é");
    for line in ["--build", ""] {
        let (_, said) = play(&bench, line);
        assert!(!said.contains("uild"), "{said}");
    }
    bench.write("lib/n.h", "#define N 8\n");
    assert_eq!(play(&bench, "").0["score"], 8.0);
    bench.write("solver.toml", manifest.replace("cc ", "cc -O1 "));
    assert_contains(&play(&bench, "").1, "Building");
}

#[test]
fn a_build_among_the_plugins_needs_consent_once() {
    let bench = contest();
    bench.write("plugins/theirs/solver.toml", MANIFEST);
    bench.write("plugins/theirs/main.c", MAIN);
    bench.write("plugins/theirs/lib/n.h", "#define N 3\n");
    assert_contains(&bench.refusal("run theirs"), "not built yet; add --build");
    assert!(!bench.path("plugins/theirs/a.out").exists());
    assert_eq!(play(&bench, "theirs --build").0["score"], 3.0);
    bench.write("plugins/theirs/lib/n.h", "#define N 4\n");
    assert_eq!(play(&bench, "theirs").0["score"], 4.0);
}

#[test]
fn a_comment_in_the_source_makes_a_new_version_and_an_unrelated_file_does_not() {
    let bench = contest();
    bench.write("solver.toml", MANIFEST);
    let version = || {
        play(&bench, "--build").0["hash"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let first = version();
    bench.write("other.c", "another solver");
    assert_eq!(version(), first);
    bench.write("main.c", format!("{MAIN} // tuned"));
    assert_ne!(version(), first);
}

#[test]
fn a_failed_build_is_a_load_error_and_the_old_program_is_not_scored() {
    let bench = contest();
    bench.write("solver.toml", MANIFEST);
    play(&bench, "--build");
    bench.write("main.c", "not valid here;");
    for line in ["--build", "./solver.toml --build", "main.c"] {
        assert_verdict(&play(&bench, line).0, "load-error", "not valid here");
    }
}

#[test]
fn a_build_that_names_no_source_depends_on_all_in_its_folder() {
    let bench = contest();
    bench.write(
        "plugins/mine/solver.toml",
        "command = './a.out'\nbuild = 'sh make.sh'",
    );
    bench.write("plugins/mine/make.sh", "cc src/*.c -o a.out");
    for score in [3, 4] {
        let source = format!("#include <stdio.h>\nint main() {{ puts(\"{score}\"); }}");
        bench.write("plugins/mine/src/a.c", source);
        assert_eq!(play(&bench, "mine --build").0["score"], f64::from(score));
    }
}

#[test]
fn a_source_file_is_built_and_played_without_a_flag() {
    let bench = contest();
    bench.write("my dir/b.rs", "fn main() { println!(\"9\") }");
    let games = bench.games("./main.c 'my dir/b.rs'");
    assert_eq!(game_of(&games, "main.c")["score"], 7.0);
    assert_eq!(game_of(&games, "my dir/b.rs")["score"], 9.0);
    bench.write("lib/n.h", "#define N 8\n");
    assert_eq!(play(&bench, "main.c").0["score"], 8.0);
    assert_contains(&bench.ok("compare main.c 'my dir/b.rs'"), "b.rs");
    bench.ok("check main.c");
}

#[test]
fn watch_follows_the_source_also_after_a_failed_build() {
    for solver in ["", "main.c"] {
        let bench = contest();
        bench.write("solver.toml", MANIFEST);
        bench.write("lib/n.h", "not valid here;");
        let mut running = bench.start(&format!("run {solver} --watch"));
        assert_contains(&running.wait_for("Watching"), "not valid here");
        bench.write("lib/n.h", "#define N 765\n");
        running.wait_for("765");
    }
}

#[test]
fn a_solver_toml_here_takes_its_folders_name_and_needs_a_game_from_somewhere() {
    let bench = Bench::new();
    bench.write("solver.toml", "game = 'crystal'\ncommand = 'echo 0'");
    let folder = bench.path("").canonicalize().unwrap();
    for path in ["solver.toml", "./solver.toml", "plugins/../solver.toml"] {
        let (game, _) = play(&bench, &format!("{path} --boards crystal:1"));
        assert_eq!(
            game["solver"].as_str(),
            folder.file_name().unwrap().to_str()
        );
    }
    bench.write("solver.toml", "command = 'echo 0'");
    let (game, _) = play(&bench, "solver.toml --boards crystal:1");
    assert_verdict(&game, "load-error", "missing field `game`");
}
