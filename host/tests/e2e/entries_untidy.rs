//! Submissions as students, their archivers and their platforms leave them.
#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::bench::{assert_contains, assert_verdict, game_of};
use crate::entries::{RUN, c_program, script, sealed, standings};

/// The arguments of the commands under the failures.
fn repeats(printed: &str) -> Vec<&str> {
    let lines = printed.lines();
    lines
        .filter_map(|line| line.strip_prefix("    boardbench run "))
        .collect::<Vec<_>>()
}

#[test]
fn what_was_written_on_windows_plays() {
    let (bench, _) = sealed();
    let windows = |text: &str| text.replace('\n', "\r\n");
    bench.write("class/loud/MAIN.C", c_program(1001));
    bench.write("class/pair/Main.C", "#include \"B.C\"\n");
    bench.write("class/pair/B.C", c_program(1002));
    bench.write("class/direct/run", windows(&script(1003)));
    bench.write("class/env.sh", windows("#!/usr/bin/env sh\necho '! 1'\n"));
    bench.write("class/named/Solver.TOML", windows("command = 'sh a.sh'\n"));
    bench.write(
        "class/named/a.sh",
        windows("if true\nthen echo '! 1'\nfi\n"),
    );
    let games = bench.games("--entries class --boards guess:1");
    assert_eq!(games.len(), 5);
    for game in &games {
        assert_verdict(game, "ok", "");
    }
}

#[test]
fn names_that_are_not_unicode_stay_apart_and_their_commands_work() {
    let (bench, _) = sealed();
    fs::create_dir(bench.path("class")).unwrap();
    for name in [b"Zo\xe9.sh", b"Zo\xeb.sh"] {
        let file = bench.path("class").join(OsStr::from_bytes(name));
        fs::write(file, format!("#!/bin/sh\nexit {}", name[2] - 0xe0)).unwrap();
    }
    let printed = bench.ok(RUN);
    let games: Vec<_> = repeats(&printed)
        .into_iter()
        .flat_map(|line| bench.games(line))
        .collect();
    assert_verdict(game_of(&games, "Zo%E9"), "crash", "status 9");
    assert_verdict(game_of(&games, "Zo%EB"), "crash", "status 11");
}

#[test]
fn a_solver_inside_the_games_folder_plays_and_that_game_does_not() {
    let (bench, _) = sealed();
    for folder in ["flat", "deep/guess", "beside/guess", "bare/guess"] {
        let game = "name = 'guess'\ngoal = 'lower'\njudge = './judge.sh {answer}'";
        bench.write(&format!("class/{folder}/game.toml"), game);
        bench.write(
            &format!("class/{folder}/judge.sh"),
            "#!/bin/sh\necho Score = -5",
        );
    }
    bench.write("class/beside/guess/helper.py", "");
    for folder in ["flat", "deep/guess", "beside"] {
        bench.write(&format!("class/{folder}/mine.sh"), script(1001));
    }
    bench.write("class/plain.sh", script(1001));
    let games = bench.games("--entries class --boards guess:1");
    for name in ["flat", "deep", "beside"] {
        assert_verdict(game_of(&games, name), "ok", "");
        assert_eq!(
            game_of(&games, name)["score"],
            game_of(&games, "plain")["score"]
        );
    }
    assert_verdict(
        game_of(&games, "bare"),
        "load-error",
        "a game, and no solver",
    );
}

#[test]
fn entries_that_cannot_play_are_identical_by_their_bytes_and_not_by_their_failure() {
    let (bench, _) = sealed();
    bench.write("class/Al/a.c", "int main( {");
    bench.write("class/Bo/hw/b.c", "int main( {");
    bench.write("class/Bo/essay.pdf", "mine");
    bench.write("class/Cy/a.c", "int main( {\n// mine");
    for (name, bytes) in [("Di", "PK1"), ("Ed", "PK1"), ("Flo", "PK2")] {
        bench.write(&format!("class/{name}/all.zip"), bytes);
    }
    for name in ["class/Gus", "class/Hal"] {
        fs::create_dir(bench.path(name)).unwrap();
    }
    bench.ok(RUN);
    let same = standings(&bench, "")
        .into_values()
        .map(|row| row["same_as"].clone());
    assert_eq!(
        json!(same.collect::<Vec<_>>()),
        json!([["Bo"], ["Al"], [], ["Ed"], ["Di"], [], [], []])
    );
}

#[test]
fn the_command_under_a_failure_builds_as_the_run_did() {
    let (bench, _) = sealed();
    bench.write(
        "class/slow/solver.toml",
        "command = 'true'\nbuild = 'sleep 600'",
    );
    bench.write("class/wrong.sh", "#!/bin/sh\necho hm");
    let printed = bench.ok(&format!("{RUN} --build-time-limit 100ms"));
    assert_contains(&printed, "run entry:class/wrong.sh");
    for line in repeats(&printed) {
        assert_contains(line, "--build-time-limit 100ms");
    }
    let stored = bench.ok("report --solver slow");
    let games = bench.games(repeats(&stored)[0]);
    assert_verdict(&games[0], "load-error", "its build took over 100ms");

    bench.write("plugins/v1.2/solver.c", "not valid here;");
    bench.ok("run v1.2 --build --boards guess:1");
    let printed = bench.ok("report --solver v1.2");
    let games = bench.games(repeats(&printed)[0]);
    assert_verdict(&games[0], "load-error", "not valid here");

    bench.write("plugins/typo.toml", "game = 'guess'\ncomand = 'true'");
    bench.ok("run typo --boards guess:1");
    let printed = bench.ok("report --solver typo");
    assert!(!repeats(&printed)[0].contains("--build"), "{printed}");
}

#[test]
fn an_entry_that_leaves_its_folder_leaves_the_standings_until_it_is_back() {
    let (bench, fingerprint) = sealed();
    let first = "doe_early";
    let second = "doe_late";
    let names = |flags| standings(&bench, flags).into_keys().collect::<Vec<_>>();
    let earlier = bench.write(&format!("class/{first}.sh"), script(1001));
    bench.write("other/roe.sh", script(1003));
    bench.ok("run --entries other --boards final.toml");
    bench.write(&format!("class/{second}.sh"), script(1002));
    let warnings = bench.run(RUN).expect(0).stderr;
    assert_contains(&warnings, "roe came from another folder");

    fs::remove_file(&earlier).unwrap();
    bench.ok(&format!("{RUN} --no-save"));
    assert_eq!(names(""), [first, second, "roe"]);
    let warnings = bench.run(RUN).expect(0).stderr;
    assert_contains(&warnings, &format!("{first} is no longer in class"));
    assert!(!bench.run(RUN).expect(0).stderr.contains(first));
    assert_contains(&bench.ok(&format!("replay {first} final.toml:1")), "1001");
    bench.ok("merge results --out merged");
    bench.ok("publish public --boards final.toml");
    bench.ok(&format!("verify --out public --fingerprint {fingerprint}"));
    for flags in ["", "--out merged", "--out public"] {
        assert_eq!(names(flags), [second, "roe"]);
    }

    fs::write(earlier, script(1001)).unwrap();
    assert_contains(&bench.ok(RUN), "4 of 4 games reused");
    assert_eq!(names(""), [first, second, "roe"]);
}

#[test]
fn check_and_suggestions_know_a_stored_entry_by_its_name() {
    let (bench, _) = sealed();
    bench.write("class/Ann_41/a.sh", "#!/bin/sh\necho hm");
    bench.ok(RUN);
    assert_contains(&bench.refusal("run Ann"), "did you mean Ann_41?");
    let checked = bench.run("check Ann_41 --game guess --board guess:1");
    assert_contains(&checked.expect(1).stdout, "illegal-move");
}

#[test]
fn a_name_that_looks_like_parameters_or_a_version_is_still_a_name() {
    let (bench, _) = sealed();
    bench.write("class/ann/a.sh", script(1001));
    for (name, status) in [("ann[x=1]", 3), ("ann@1", 4), ("bob[=]", 5)] {
        let fails = format!("#!/bin/sh\nexit {status}");
        bench.write(&format!("class/{name}/a.sh"), fails);
    }
    let printed = bench.ok(RUN);
    assert_eq!(standings(&bench, "").len(), 4);
    let games: Vec<_> = repeats(&printed)
        .into_iter()
        .flat_map(|line| bench.games(line))
        .collect();
    for (name, status) in [("ann[x=1]", 3), ("ann@1", 4), ("bob[=]", 5)] {
        assert_verdict(game_of(&games, name), "crash", &format!("status {status}"));
    }
}

#[test]
fn a_solver_among_builds_is_named_as_passed_over() {
    let (bench, _) = sealed();
    bench.write("class/ann/build/main.c", c_program(1001));
    bench.write("class/bob/x/target/run", script(1001));
    let games = bench.games("--entries class --boards guess:1");
    for (name, file) in [("ann", "build/main.c"), ("bob", "x/target/run")] {
        let reason = format!("{file} lies in a folder of builds");
        assert_verdict(game_of(&games, name), "load-error", &reason);
    }
}
