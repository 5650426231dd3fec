//! The kits testlib and kattis, from `init` on, with judges of our own that have their habits.

use std::fs;

use crate::bench::{Bench, assert_cause, assert_contains, game_of, is_available};

const JUDGE: &str = include_str!("../../fixtures/problems/guess.c");

/// Plays four entries on a board of 2 whose reference is 8, and checks each way of ruling.
fn assert_rulings(bench: &Bench) {
    let scripts = [
        ("part", "$n"),
        ("best", "8"),
        ("greedy", "9"),
        ("breaks", "-1"),
    ];
    for (name, answer) in scripts {
        bench.write(
            &format!("entries/{name}/solver.toml"),
            "command = 'sh solve.sh'",
        );
        bench.write(
            &format!("entries/{name}/solve.sh"),
            format!("read n; echo {answer}"),
        );
    }
    let games = bench.games("--entries entries");
    assert_eq!(game_of(&games, "part")["score"], 0.25, "{games:?}");
    assert_eq!(game_of(&games, "best")["score"], 1.0);
    assert_eq!(game_of(&games, "best")["memory_limit"], 256 << 20);
    let greedy = game_of(&games, "greedy");
    assert_cause(greedy, "illegal-move", "rejected", "wrong answer too much");
    assert_cause(
        game_of(&games, "breaks"),
        "judge-error",
        "no-ruling",
        "FAIL lost",
    );
    bench.ok("verify");
}

fn has_cpp_compiler() -> bool {
    let output = std::process::Command::new("c++").arg("--version").output();
    is_available("a C++ compiler", output.is_ok())
}

/// A problem whose judge begins with these lines, and whose header lies in another folder.
fn testlib_problem(file: &str, first_lines: &str) -> Bench {
    let bench = Bench::new();
    let header = "#define registerTestlibCmd\n#define registerInteraction\n";
    bench.write("judge/include/testlib.h", header);
    bench.write(
        file,
        format!("#include \"testlib.h\"\n{first_lines}\n{JUDGE}"),
    );
    bench.write("config.yaml", "time: 60s\nmemory: 256m\n");
    bench.write("testdata/1.in", "2\n");
    bench.write("testdata/1.ans", "8\n");
    bench
}

#[test]
fn a_testlib_checker_plays_with_no_edit() {
    if has_cpp_compiler() {
        let bench = testlib_problem("chk.cc", "registerTestlibCmd // not registerInteraction");
        assert_contains(&bench.ok("init --name p"), "found no solver");
        assert_rulings(&bench);
    }
}

#[test]
fn a_testlib_interactor_plays_with_no_edit_whatever_its_file_is_called() {
    if has_cpp_compiler() {
        let bench = testlib_problem("chk.cc", "registerInteraction\n#define INTERACTOR");
        bench.ok("init --name p");
        assert_rulings(&bench);
    }
}

#[test]
fn a_checker_scores_what_an_interactor_has_written() {
    if has_cpp_compiler() {
        let bench = testlib_problem("check.cpp", "registerTestlibCmd");
        let interactor = "#include <stdio.h>\n#include \"testlib.h\"\nregisterInteraction\n\
            int main(int, char **argv) {\n\
                int answer; puts(\"2\"); fflush(stdout); scanf(\"%d\", &answer);\n\
                fprintf(fopen(argv[2], \"w\"), \"%d\", answer); fputs(\"ok passed on\\n\", stderr);\n}";
        bench.write("interactor.cpp", interactor);
        fs::remove_dir_all(bench.path("testdata")).unwrap();
        bench.write("tests/01", "2\n");
        bench.write("tests/01.a", "8\n");
        bench.ok("init --name p");
        assert_rulings(&bench);
    }
}

#[test]
fn the_testlib_kit_serves_a_judge_of_ones_own() {
    let bench = Bench::new();
    let game = "name = 'p'\ngoal = 'higher'\nkit = 'testlib'\nmemory_limit = '256MiB'\n\
                build = 'cc check.c -o {built}/check'\n\
                judge = '{built}/check {board} {answer} {reference}'";
    bench.write("game.toml", game);
    bench.write("check.c", JUDGE);
    bench.write("testdata/1.in", "2\n");
    bench.write("testdata/1.ans", "8\n");
    assert_rulings(&bench);
}

fn kattis_package(metadata: &str) -> Bench {
    let bench = Bench::new();
    bench.write(
        "problem.yaml",
        format!("{metadata}\nlimits:\n  memory: 256\n"),
    );
    bench.write("data/secret/group/1.in", "2\n");
    bench.write("data/secret/group/1.ans", "8\n");
    bench
}

#[test]
fn kattis_packages_of_both_formats_play_with_no_edit() {
    for (metadata, file, definition) in [
        (
            "validation: custom score",
            "output_validators/own/validate.c",
            "",
        ),
        (
            "type: [scoring, interactive]",
            "output_validator/validate.c",
            "#define INTERACTOR",
        ),
    ] {
        let bench = kattis_package(metadata);
        bench.write(file, format!("#define KATTIS\n{definition}\n{JUDGE}"));
        assert_contains(&bench.refusal("init --name p"), "--time-limit");
        bench.ok("init --name p --time-limit 60s");
        assert_rulings(&bench);
    }
}

#[test]
fn a_kattis_package_without_a_validator_is_refused() {
    let bench = kattis_package("name: Plain");
    let refusal = bench.refusal("init --name p --time-limit 1s");
    assert_contains(&refusal, "has no output validator");
    assert!(!bench.path("game.toml").exists());
}
