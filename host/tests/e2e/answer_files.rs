//! The answers and logs that a run leaves in `out/` and `err/`.
#![cfg(target_os = "linux")]

use std::fs;

use crate::bench::assert_contains;
use crate::daily_loop::{FIRST, SECOND, contest, read, solve_by};
use crate::project::Project;

fn files_in(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.bench.path(folder))
        .into_iter()
        .flatten();
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn the_files_are_of_one_version_and_follow_reused_games() {
    let project = contest();
    project.games("--boards 1-2");
    project.games("--boards 3");
    assert_eq!(
        files_in(&project, "results/out"),
        ["0001.txt", "0002.txt", "0003.txt"]
    );
    solve_by(&project, SECOND);
    project.games("--boards 2");
    for folder in ["results/out", "results/err"] {
        assert_eq!(files_in(&project, folder), ["0002.txt"]);
    }
    assert_eq!(read(&project, "results/out/0002.txt"), "1292\n");
    solve_by(&project, FIRST);
    assert_eq!(project.games("--boards 1")[0]["reused"], true);
    assert_eq!(files_in(&project, "results/out"), ["0001.txt"]);
    assert_eq!(read(&project, "results/out/0001.txt"), "1100\n");
    project.games("--boards 2 --param width=3");
    assert_eq!(files_in(&project, "results/out"), ["0002.txt"]);
    assert_eq!(read(&project, "results/.gitignore"), "*\n");
}

#[test]
fn a_log_is_whole_even_when_its_game_is_reused() {
    let project = contest();
    solve_by(&project, "seq 100000 >&2\necho 1");
    let expected: String = (1..=100_000).map(|line| format!("{line}\n")).collect();
    let game = project.games("--boards 7").remove(0);
    assert_contains(game["log"].as_str().unwrap(), "bytes left out");
    assert!(read(&project, "results/err/0007.txt") == expected);
    assert_eq!(project.games("--boards 7 --write again")[0]["reused"], true);
    assert!(read(&project, "again/err/0007.txt") == expected);
}

#[test]
fn the_files_follow_games_that_a_comparison_plays_again() {
    let project = contest();
    let noise = "$(od -An -N2 -tu2 /dev/urandom)";
    for base in [1_000_000, 9_000_000] {
        solve_by(&project, &format!("echo $(({base} + {noise}))"));
        project.games("");
    }
    assert_contains(&project.run("compare").expect(0).stdout, "side by side");
    for seed in 0..8 {
        let stored = project
            .run(&format!("replay {seed} --format answer"))
            .stdout;
        assert_eq!(
            read(&project, &format!("results/out/000{seed}.txt")),
            stored
        );
    }
}

#[test]
fn a_file_of_the_users_is_never_replaced() {
    let project = contest();
    project.bench.write("out/0001.txt", "mine");
    let refusal = project.run("run --write .").expect(2).stderr;
    assert_contains(&refusal, "0001.txt is yours");
    let warning = project.run("run --out .").expect(0).stderr;
    assert_contains(&warning, "0001.txt is yours");
    assert_eq!(files_in(&project, "out"), ["0001.txt"]);
    project.games("--boards 2 --out .");
    solve_by(&project, SECOND);
    project.games("--boards 3 --out .");
    assert_eq!(files_in(&project, "out"), ["0001.txt", "0003.txt"]);
    assert_eq!(read(&project, "out/0001.txt"), "mine");
    assert!(!project.bench.path(".gitignore").exists());
}

#[test]
fn any_one_solver_can_be_written_but_not_two() {
    let project = contest();
    project.games("'exec:echo 4' --boards 1");
    assert_eq!(files_in(&project, "results/out"), [""; 0]);
    project.games("'exec:echo 4' --boards 1 --write four --no-save");
    assert_eq!(read(&project, "four/out/0001.txt"), "4\n");
    let refusal = project.run("run main 'exec:echo 4' --write both").expect(2);
    assert_contains(&refusal.stderr, "--write takes one solver");
}

#[test]
fn a_sealed_board_is_written_only_when_asked_for() {
    let project = contest();
    solve_by(&project, "echo $n >&2\necho 1");
    project.run("seal final.toml --count 2").expect(0);
    project.games("--boards final.toml");
    assert_eq!(files_in(&project, "results/out"), [""; 0]);
    assert_eq!(files_in(&project, "results/err"), [""; 0]);
    project.games("--boards final.toml --write asked");
    assert_eq!(files_in(&project, "asked/err").len(), 2);
}

#[test]
fn solvers_cannot_read_the_files_and_do_not_change_with_them() {
    let project = contest();
    project.edit("solver.toml", "command", "files = ['.']\ncommand");
    let home = project.bench.path("");
    let paths =
        ["results/out", "kept/out"].map(|folder| format!("'{}{folder}/0001.txt'", home.display()));
    solve_by(
        &project,
        &format!("cat {} 2>/dev/null || echo 7", paths.join(" ")),
    );
    for line in ["--boards 1-2 --write kept", "--boards 1", "--boards 3"] {
        for game in project.games(&format!("{line} --allow-read . --jobs 1")) {
            assert_eq!(game["moves"], serde_json::json!(["7"]), "{line}");
            assert_eq!(game["version"], 1);
        }
    }
    assert_eq!(
        project.games("--boards 3 --allow-read .")[0]["reused"],
        true
    );
}
