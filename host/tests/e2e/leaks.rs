//! What is private reaches no solver and no page, and no command costs the user a file.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use walkdir::WalkDir;

use crate::bench::{Bench, assert_contains, assert_verdict};
use crate::containment::guards_files;
use crate::machine::{with_own_mounts, without_privileges};
use crate::project::{ONE_SEED, Project, has};
use crate::score_game::fields;

const TOKEN: &str = "hunter2-4f9c1e";
const OLD_STORE: &[u8] = include_bytes!("../stores/v2/results.sqlite");

fn holds(folder: &Path, text: &str) -> bool {
    let files = WalkDir::new(folder).into_iter().flatten();
    let mut contents = files.flat_map(|entry| fs::read(entry.path()));
    contents.any(|bytes| {
        bytes
            .windows(text.len())
            .any(|window| window == text.as_bytes())
    })
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    let mut names: Vec<String> = entries
        .map(|entry| entry.file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn neither_an_entry_nor_its_build_gets_the_organisers_variables() {
    let mut project = Project::with(&[
        ("entries/prints/solver.toml", "command = 'sh s.sh'"),
        (
            "entries/prints/s.sh",
            "echo \"x$SOME_TOKEN\"; env >&2; cat /proc/*/environ >&2; exit 1",
        ),
        (
            "entries/builds/solver.toml",
            "build = 'env; false'\ncommand = 'true'",
        ),
        (
            "entries/asks/solver.toml",
            "command = 'printenv SOME_TOKEN'\nenv = ['SOME_TOKEN']",
        ),
    ]);
    project.set_variable("SOME_TOKEN", TOKEN);
    let flags = if guards_files() { "" } else { "--no-sandbox" };
    let games = project.games(&format!("--entries entries {flags}"));
    assert_verdict(
        crate::bench::game_of(&games, "asks"),
        "load-error",
        "cannot ask for variables",
    );
    if flags.is_empty() {
        project.run("publish public --with-logs").expect(0);
        project.run("report --pages pages").expect(0);
        assert!(!holds(&project.bench.path(""), TOKEN));
        assert!(!serde_json::to_string(&games).unwrap().contains(TOKEN));
    }
}

#[test]
fn a_passed_variable_is_stored_only_as_a_hash() {
    let mut project = Project::with(&[(
        "solver.toml",
        "name = 'mine'\ncommand = 'echo 1'\nenv = ['FIRST']",
    )]);
    project.set_variable("FIRST", TOKEN);
    project.set_variable("SECOND", TOKEN);
    assert_contains(
        &project.run("run --pass-env SECOND").expect(0).stdout,
        "--pass-env SECOND",
    );
    assert!(!holds(&project.bench.path("results"), TOKEN));
    assert_contains(
        &project.bench.refusal("run --pass-env A=1"),
        "name a variable",
    );
}

#[test]
fn a_sealed_set_and_a_store_stay_closed_inside_an_opened_folder() {
    let project = Project::with(&[("open.txt", "1")]);
    project.run("seal final.toml --game g --count 3").expect(0);
    project.run("run 'exec:echo 1' --out other").expect(0);
    project
        .shell("mkdir notes; cp final.toml notes/final.bak; cp other/results.sqlite notes/old.db");
    let files = [
        "open.txt",
        "final.toml",
        "notes/final.bak",
        "other/results.sqlite",
        "notes/old.db",
    ];
    for (index, file) in files.iter().enumerate() {
        let script = format!(
            "cat '{}' > /dev/null && echo 1",
            project.bench.path(file).display()
        );
        project
            .bench
            .write(&format!("entries/e{index}/s.sh"), script);
        project.bench.write(
            &format!("entries/e{index}/solver.toml"),
            "command = 'sh s.sh'",
        );
    }
    if guards_files() {
        let mut games = project.games("--entries entries --allow-read .");
        games.sort_by_key(|game| game["solver"].to_string());
        let expected = serde_json::json!([["ok"], ["crash"], ["crash"], ["crash"], ["crash"]]);
        assert_eq!(fields(&games, &["verdict"]), expected);
    }
    let refusal = project
        .bench
        .refusal("run --entries entries --allow-read final.toml");
    assert_contains(&refusal, "never opened to solvers");
}

#[test]
fn a_solver_cannot_import_a_judges_helper() {
    if has("python3") {
        let project = Project::with(&[
            ("judge.py", "print(__import__('ru' + 'les').ANSWER)"),
            ("rules.py", "ANSWER = 1"),
            ("s.py", "import rules\nprint(rules.ANSWER)"),
        ]);
        project.set_game(&[ONE_SEED, "judge = 'python3 judge.py'"]);
        assert_verdict(
            &project.games("s.py")[0],
            "judge-error",
            "add it to `files`",
        );
        project.set_game(&[ONE_SEED, "judge = 'python3 judge.py'\nfiles = ['rules.py']"]);
        assert_verdict(
            &project.games("s.py")[0],
            "crash",
            "No module named 'rules'",
        );
    }
}

#[test]
fn hidden_files_in_a_solvers_folder_are_not_stored() {
    let project = Project::with(&[
        ("plugins/mine/solver.toml", "game = 'g'\ncommand = 'echo 1'"),
        ("plugins/mine/.env", TOKEN),
        ("plugins/mine/.secrets/key", TOKEN),
    ]);
    project.score("mine");
    project.run("restore mine old").expect(0);
    assert_eq!(names_in(&project.bench.path("old")), ["solver.toml"]);

    let project = Project::with(&[("run.sh", ". ./.env; echo $VALUE"), (".env", "VALUE=1")]);
    assert_eq!(project.score("'exec:sh run.sh'"), 1.0);
    assert_contains(
        &project.run("restore 'exec:sh run.sh' old").expect(0).stderr,
        ".env is not stored",
    );
    assert_eq!(names_in(&project.bench.path("old")), ["run.sh"]);
}

#[test]
fn a_command_that_saves_nothing_leaves_an_old_store_as_it_is() {
    let bench = Bench::new();
    let store = bench.write("results/results.sqlite", OLD_STORE);
    let unsaved = "run protein-simple --boards protein-8:1 --no-save";
    bench.ok(unsaved);
    assert_contains(&bench.ok("prune --keep 0 --dry-run"), "adder@2");
    assert!(fs::read(&store).unwrap() == OLD_STORE);

    let set_mode =
        |path: &Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(&store, 0o444);
    set_mode(&bench.path("results"), 0o555);
    let printed = without_privileges(&bench, &[], &format!("\"$BOARDBENCH\" {unsaved}"));
    set_mode(&bench.path("results"), 0o755);
    printed.expect(0);
}

#[test]
fn the_users_own_files_are_not_written_over() {
    let project = Project::with(&[("g-1.out", "mine"), ("report.html", "<p>mine</p>")]);
    let printed = project.run("run 'exec:echo 1' --out .").expect(0);
    assert_contains(&printed.stderr, "report.html is not a page of boardbench's");
    assert_contains(
        &project.bench.refusal("best --out . --write ."),
        "g-1.out holds no answer",
    );
    let content = |file| fs::read_to_string(project.bench.path(file)).unwrap();
    assert_eq!(
        [content("g-1.out"), content("report.html")],
        ["mine", "<p>mine</p>"]
    );

    project.run("best --out . --write answers").expect(0);
    project.run("run 'exec:echo 2' --out .").expect(0);
    project.run("best --out . --write answers").expect(0);
    assert_eq!(content("answers/g-1.out"), "2\n");
}

#[test]
fn a_full_disk_leaves_no_half_of_a_restore_a_publication_or_a_game_file() {
    let project = Project::with(&[
        ("mine/solver.toml", "game = 'g'\ncommand = 'echo 1'"),
        ("mine/a.txt", "small"),
        ("mine/z.txt", &"large ".repeat(100_000)),
    ]);
    project.score("mine/solver.toml");
    let script = r#"mkdir small; mount -t tmpfs -o size=64k none small
        ! "$BOARDBENCH" restore mine small/old
        ! "$BOARDBENCH" publish small/public
        ls -A small
        cd small; : > tester.jar; cat /dev/zero > filler || true
        ! "$BOARDBENCH" init --goal lower --time-limit 2s --name h
        ls -A; rm filler tester.jar; cd ..
        mount -o remount,size=8m small
        "$BOARDBENCH" restore mine small/old > /dev/null; ls -A small/old"#;
    if let Some(printed) = with_own_mounts(&project.bench, script) {
        assert_eq!(
            printed.expect(0).stdout,
            "filler\ntester.jar\na.txt\nsolver.toml\nz.txt\n"
        );
    }
}

#[test]
fn what_a_killed_restore_has_left_is_no_obstacle() {
    let project = Project::with(&[
        ("mine/solver.toml", "game = 'g'\ncommand = 'echo 1'"),
        (".new.boardbench-draft/solver.toml", "half"),
        ("empty/.boardbench-draft/solver.toml", "half"),
    ]);
    project.score("mine/solver.toml");
    for folder in ["new", "empty"] {
        project.run(&format!("restore mine {folder}")).expect(0);
        assert_eq!(names_in(&project.bench.path(folder)), ["solver.toml"]);
    }
    assert!(!project.bench.path(".new.boardbench-draft").exists());
}

#[test]
fn a_full_disk_gives_an_entry_no_verdict() {
    let source = "#include <stdio.h>\nchar table[3000000] = {1};\nint main(void) { puts(\"1\"); }";
    let project = Project::with(&[("entries/ann/main.c", source)]);
    let script = r#"mkdir small; mount -t tmpfs -o size=512k none small
        BOARDBENCH_CACHE=small "$BOARDBENCH" run --entries entries"#;
    if let Some(printed) = with_own_mounts(&project.bench, script) {
        let printed = printed.expect(2);
        assert_contains(&printed.stderr, "make room there");
        assert!(!printed.stdout.contains("does not compile"));
    }
}

#[test]
fn the_organisers_copy_of_an_entry_does_not_take_its_row() {
    let project = Project::with(&[(
        "entries/a.c",
        "#include <stdio.h>\nint main(void) { puts(\"1\"); }",
    )]);
    project.games("--entries entries");
    project.shell("mkdir try; sed s/1/9/ entries/a.c > try/a.c");
    let game = project.games("entry:try/a.c").remove(0);
    assert_eq!(
        (&game["solver"], &game["score"]),
        (&"try/a.c".into(), &9.0.into())
    );
    let again = project.games("entry:entries/a.c").remove(0);
    assert_eq!(
        (&again["solver"], &again["reused"]),
        (&"a".into(), &true.into())
    );
}
