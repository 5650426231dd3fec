//! A stored score never outlives a change to the game that gave it.
#![cfg(target_os = "linux")]

use std::fs;

use walkdir::WalkDir;

use crate::bench::{assert_contains, assert_verdict};
use crate::project::{ONE_SEED, PLAIN_JUDGE, Project, game_file, has, scores};

const ZERO: &str = "'exec:echo 0'";

/// Checks that a game fails and names the cure while `files` lacks its helper, and that with the key
/// each edit of the helper counts.
#[track_caller]
fn assert_needs_files(mut project: Project, keys: &str, listed: &str, edited: &str) {
    project.set_game(&[ONE_SEED, keys]);
    let printed = project.run(&format!("run {ZERO} --json"));
    let said = printed.stdout + &printed.stderr;
    assert_contains(&said, "add it to `files` in game.toml");
    assert!(!said.contains("\"verdict\":\"ok\""), "{said}");
    project.set_game(&[ONE_SEED, keys, &format!("files = ['{listed}']")]);
    project.assert_follows_edit(ZERO, edited);
}

#[test]
fn a_built_judges_module_must_be_listed_and_then_counts() {
    let project = Project::with(&[
        (
            "judge.rs",
            "mod rules; fn main() { println!(\"{}\", rules::SCORE); }",
        ),
        ("rules.rs", "pub const SCORE: u8 = 1;"),
    ]);
    let keys = "build = 'rustc judge.rs'\njudge = './judge'";
    assert_needs_files(project, keys, "*.rs", "rules.rs");
}

#[test]
fn a_judges_module_in_another_folder_must_be_listed_and_then_counts() {
    if has("python3") {
        let project = Project::with(&[
            (
                "judge.py",
                "import sys\nsys.path.insert(0, 'lib')\nimport rules\nprint(rules.SCORE)",
            ),
            ("lib/rules.py", "SCORE = 1"),
        ]);
        assert_needs_files(project, "judge = 'python3 judge.py'", "lib", "lib/rules.py");
    }
}

#[test]
fn a_judges_data_and_the_script_that_it_starts_must_be_listed_and_then_count() {
    let project = Project::with(&[("judge.sh", "cat solutions"), ("solutions", "1")]);
    assert_needs_files(project, "judge = 'sh judge.sh'", "solutions", "solutions");

    let project = Project::with(&[("judge.sh", "./vis"), ("vis", "#!/bin/sh\necho 1")]);
    project.shell("chmod +x vis");
    assert_needs_files(project, "judge = 'sh judge.sh'", "vis", "vis");
}

#[test]
fn a_judge_that_is_named_by_its_full_path_plays_from_the_copy() {
    let mut project = Project::with(&[("judge.sh", "echo 1")]);
    let judge = format!(
        "judge = ['sh', '{}']",
        project.bench.path("judge.sh").display()
    );
    project.set_game(&[ONE_SEED, &judge]);
    project.assert_follows_edit(ZERO, "judge.sh");
}

#[test]
fn a_judge_gets_a_variable_only_by_asking_and_its_value_is_in_the_version() {
    let mut project = Project::with(&[("judge.sh", "echo ${WEIGHT:-7}")]);
    project.set_variable("WEIGHT", "1");
    project.set_game(&[ONE_SEED, "judge = 'sh judge.sh'"]);
    assert_contains(
        &project.run(&format!("run {ZERO}")).stderr,
        "--pass-env WEIGHT",
    );
    assert_eq!(project.score(ZERO), 7.0);
    project.set_game(&[ONE_SEED, "judge = 'sh judge.sh'", "env = ['WEIGHT']"]);
    project.assert_follows(ZERO, |project| project.set_variable("WEIGHT", "2"));
}

#[test]
fn tools_that_are_saved_in_mid_run_are_built_by_the_next_run() {
    let project = Project::with(&[("tools/src/score", "1")]);
    project
        .bench
        .write("judge.sh", project.gate() + "cat \"$1\"/score");
    project.set_game(&[
        "seeds = '1-3'\ngenerate = 'echo {seed}'\nfiles = ['tools/src']",
        "build = 'cp tools/src/score {built}'\njudge = 'sh judge.sh {built}'",
    ]);
    let run = project.hold(ZERO);
    project.edit("tools/src/score", "1", "2");
    assert_eq!(run.scores(), [Some(1.0); 3]);
    assert_eq!(scores(&project.games(ZERO)), [Some(2.0); 3]);

    let mut watch = project.bench.start(&format!("run {ZERO} --watch"));
    watch.wait_for("Watching for changes");
    project.edit("tools/src/score", "2", "345");
    watch.wait_for("345");
}

#[test]
fn data_that_is_changed_in_mid_run_and_changed_back_leaves_no_trace() {
    let project = Project::with(&[("plugins/other/table", "1")]);
    let keys = game_file(&["seeds = '1-6'\ngenerate = 'echo {seed}'\njudge = 'sh judge.sh'"]);
    project
        .bench
        .write("plugins/other/game.toml", keys.replace("'g'", "'other'"));
    project
        .bench
        .write("plugins/other/judge.sh", project.gate() + "cat table");
    let arguments = format!("{ZERO} --game other");
    let run = project.hold(&arguments);
    project.edit("plugins/other/table", "1", "2");
    assert_eq!(run.scores(), [Some(1.0); 6]);
    project.edit("plugins/other/table", "2", "1");
    assert_eq!(scores(&project.games(&arguments)), [Some(1.0); 6]);
}

#[test]
fn a_word_in_a_judges_script_takes_no_file_from_the_solver() {
    let project = Project::with(&[
        ("judge.sh", "# scores what the solver printed\ncat \"$1\""),
        ("solver", "#!/bin/sh\necho 1"),
    ]);
    project.shell("chmod +x solver");
    project.set_game(&[ONE_SEED, "judge = 'sh judge.sh {answer}'"]);
    assert_eq!(project.score("exec:./solver"), 1.0);
}

#[test]
fn a_board_files_seed_comes_from_its_name_however_its_path_is_typed() {
    let project = Project::with(&[
        ("inst/a.txt", "1\n"),
        ("other/b.txt", "1\n"),
        ("s.sh", "echo 1; echo $BOARDBENCH_SEED >&2"),
    ]);
    let play = |boards: &str| {
        let game = project
            .games(&format!("'exec:sh s.sh' --boards {boards}"))
            .remove(0);
        assert_eq!(game["solver_seed"], game["log"].as_str().unwrap().trim());
        (game["solver_seed"].clone(), game["reused"] == true)
    };
    let (seed, _) = play("inst");
    assert_eq!(play("./inst"), (seed.clone(), true));
    assert_eq!(play("other/../inst/a.txt"), (seed.clone(), true));
    let (other_seed, is_reused) = play("other");
    assert!(other_seed != seed && !is_reused);
}

#[test]
fn a_kept_board_that_was_cut_and_a_tool_that_was_deleted_are_made_again() {
    let project = Project::with(&[("tool.sh", "cat \"$1\"")]);
    project.set_game(&[
        "seeds = '12345'\ngenerate = 'echo {seed}'",
        "build = 'cp tool.sh {built}/tool'\njudge = 'sh {built}/tool {answer}'",
    ]);
    assert_eq!(project.score("exec:cat"), 12345.0);
    let file_called = |folder, name: &str| {
        let mut entries = WalkDir::new(folder).into_iter().flatten();
        entries
            .find(|entry| entry.file_name() == name)
            .unwrap()
            .into_path()
    };
    let board = file_called(project.bench.path(".boardbench/boards"), "12345");
    let bytes = fs::read(&board).unwrap();
    fs::write(&board, &bytes[..bytes.len() - 3]).unwrap();
    fs::remove_file(file_called(project.bench.cache.path().to_owned(), "tool")).unwrap();
    assert_eq!(project.score("exec:cat --fresh"), 12345.0);
}

#[test]
fn a_generator_that_is_edited_makes_new_boards() {
    let mut project = Project::with(&[("gen.sh", "echo 1")]);
    project.set_game(&["seeds = '7'\ngenerate = 'sh gen.sh {seed}'", PLAIN_JUDGE]);
    project.assert_follows_edit("exec:cat", "gen.sh");
}

#[test]
fn what_only_draws_is_not_there_for_the_judge_and_makes_no_new_version() {
    let project = Project::with(&[("draw.sh", "echo '<svg/>'"), ("judge.sh", "echo 1")]);
    project.set_game(&[ONE_SEED, "judge = 'sh judge.sh'\ndraw = 'sh draw.sh'"]);
    project.games(ZERO);
    project.edit("draw.sh", "svg", "svg id=\"new\"");
    assert_eq!(project.games(ZERO)[0]["reused"], true);
    project
        .bench
        .write("judge.sh", "sh draw.sh > /dev/null && echo 1");
    assert_verdict(&project.games(ZERO)[0], "judge-error", "add it to `files`");
}

#[test]
fn code_that_a_judge_reaches_by_an_absolute_path_or_on_the_path_counts() {
    let mut project = Project::with(&[("lib/rules.sh", "echo 1")]);
    let rules = project.bench.path("lib/rules.sh");
    project
        .bench
        .write("judge.sh", format!("sh '{}'", rules.display()));
    project.set_game(&[ONE_SEED, "judge = 'sh judge.sh'"]);
    project.assert_follows_edit(ZERO, "lib/rules.sh");
    project.bench.write(
        "judge.sh",
        format!("cd '{}'; sh lib/rules.sh", project.bench.path("").display()),
    );
    assert_contains(
        &project.bench.refusal("run exec:true"),
        "use a relative path",
    );

    let mut project = Project::with(&[]);
    let (_elsewhere, command) = project.install_own_command("checker", "#!/bin/sh\necho 1");
    project.set_game(&[ONE_SEED, "judge = 'checker {answer}'"]);
    project.assert_follows_edit(ZERO, &command);
}
