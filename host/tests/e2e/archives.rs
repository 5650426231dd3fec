//! Any version comes back: its source, its note, and its play on new boards.
#![cfg(target_os = "linux")]

use std::fs;

use serde_json::json;

use crate::bench::{Bench, assert_contains, assert_verdict, game_of};
use crate::contest::contest;

fn count(bench: &Bench, store: &str, table: &str) -> usize {
    let store = rusqlite::Connection::open(bench.path(store).join("results.sqlite")).unwrap();
    store
        .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| {
            row.get(0)
        })
        .unwrap()
}

/// Five versions of a C program, of which the Nth guesses N.
fn with_five_versions() -> Bench {
    let bench = contest("judge");
    let manifest = "name = 'mine'\ngame = 'guess'\nbuild = 'cc main.c -o main'\ncommand = './main'";
    bench.write("solver.toml", manifest);
    bench.write(
        "say.h",
        "#include <stdio.h>\n#define SAY(n) printf(\"! %d\\n\", n)\n",
    );
    for number in 1..=5 {
        bench.write(
            "main.c",
            format!("#include \"say.h\"\nint main(void) {{\n\tSAY({number});\n}}\n"),
        );
        bench.ok(&format!(
            "run --build --boards guess:9 --note 'try {number}'"
        ));
    }
    bench
}

#[test]
fn the_third_of_five_versions_is_restored_built_and_played() {
    let bench = with_five_versions();
    assert_contains(&bench.ok("restore mine@3 third"), "3 files of mine@3");
    assert!(!bench.path("third/main").exists());
    let restored = bench.games("third/solver.toml --build --boards guess:9 --out other");
    assert_eq!(restored[0]["moves"], json!(["! 3"]));
    assert_contains(&bench.refusal("restore mine@2 third"), "not empty");

    let earlier = bench.games("mine@3 --boards guess:20");
    assert_eq!(
        (&earlier[0]["moves"], &earlier[0]["version"]),
        (&json!(["! 3"]), &json!(3))
    );
    assert_eq!(
        bench.games("mine@3 --boards guess:20 --fresh")[0]["reused"],
        false
    );

    let diff = bench.ok("diff mine@3 mine");
    assert_contains(&diff, "--- a/main.c\n+++ b/main.c\n");
    assert_contains(&diff, "\n-\tSAY(3);\n+\tSAY(5);\n");
    assert!(!diff.contains("b/say.h"), "{diff}");
    let versions = bench.ok("versions");
    let fourth = versions
        .lines()
        .find(|line| line.starts_with("mine@4"))
        .unwrap();
    assert!(
        fourth.contains(" 6.0 ") && fourth.contains(" +1.0 ") && fourth.ends_with("try 4"),
        "{versions}"
    );

    // The header and the TOML file once, and five sources and five programs.
    assert_eq!(count(&bench, "results", "contents"), 12);
    bench.ok("merge results --out merged");
    assert_contains(&bench.ok("diff mine@1 mine@2 --out merged"), "SAY(2)");
    bench.ok("publish public");
    assert_eq!(
        count(&bench, "public", "contents") + count(&bench, "public", "notes"),
        0
    );
    assert_contains(
        &bench.refusal("restore mine@3 x --out public"),
        "is not stored",
    );
    let fresh = bench
        .run("run mine@3 --boards guess:9 --fresh --out public")
        .expect(0);
    assert_contains(&fresh.stderr, "--fresh cannot play that version");
    bench.ok("publish open --with-sources");
    bench.ok("restore mine@3 x --out open");
    assert_contains(
        &bench.run("prune mine@1 mine@2 mine@1").expect(0).stderr,
        "Deleted 2 versions",
    );
    assert_eq!(count(&bench, "results", "contents"), 8);
}

#[test]
fn an_earlier_script_plays_with_its_own_files_wherever_they_lay() {
    let bench = Bench::new();
    let typed = format!("exec:sh \"{}\"", bench.path("work/s.sh").display());
    for answer in ["0", "what"] {
        bench.write("work/s.sh", format!("echo {answer}"));
        bench.ok(&format!(
            "run '{typed}' exec:'sh work/s.sh' --boards crystal:1"
        ));
    }
    fs::remove_dir_all(bench.path("work")).unwrap();
    for solver in [&typed, "exec:sh work/s.sh"] {
        assert_verdict(
            &bench.games(&format!("'{solver}@1' --boards crystal:2"))[0],
            "ok",
            "",
        );
    }
}

#[test]
fn a_plugins_source_is_restored_and_builds_again() {
    let bench = Bench::new();
    bench.ok("new mine --game crystal --lang c");
    let before = bench.games("mine --build --boards crystal:1");
    fs::remove_dir_all(bench.path("plugins")).unwrap();
    bench.ok("restore mine plugins/mine");
    assert_eq!(
        bench.games("mine --build --boards crystal:1 --fresh")[0]["moves"],
        before[0]["moves"]
    );
}

#[test]
fn a_stored_path_cannot_lead_out_of_the_folder() {
    let bench = contest("judge");
    bench.ok("run");
    let store = rusqlite::Connection::open(bench.path("results/results.sqlite")).unwrap();
    store
        .execute(
            "UPDATE files SET path = 'a/../../b' WHERE path = 'mine.sh'",
            [],
        )
        .unwrap();
    assert_contains(&bench.refusal("restore mine old"), "a/../../b");
    assert!(!bench.path("old").exists() && !bench.path("b").exists());
}

#[test]
fn no_version_reads_the_game_or_the_boards_that_lie_in_its_folder() {
    let bench = contest("judge");
    let manifest = "name = 'mine'\ngame = 'guess'\ncommand = 'sh mine.sh'\nfiles = ['.']";
    bench.write("solver.toml", manifest);
    for file in ["tools/in/0000.txt", "extra/a.txt", "lone.txt", "own.txt"] {
        bench.write(file, format!("7 0 0 none {file}"));
    }
    let script = "cat game.toml gen.sh tools/in/* extra/a.txt lone.txt own.txt >&2 2>/dev/null\n\
                  echo '! 0'";
    let read_by = |solver: &str| {
        let plays = bench.games(&format!(
            "{solver} --boards extra --boards lone.txt --fresh"
        ));
        assert_eq!(plays[0]["reused"], false);
        plays[0]["log"].as_str().unwrap().trim().to_owned()
    };
    bench.write("mine.sh", script);
    assert_eq!(read_by("mine"), "7 0 0 none own.txt");
    bench.write("mine.sh", "echo '! 1'");
    assert_eq!(read_by("mine@1"), "7 0 0 none own.txt");
}

#[test]
fn a_library_under_two_names_is_stored_once_and_outlives_either() {
    let bench = Bench::new();
    let library = fs::read(bench.add_fixture("gives_up")).unwrap();
    for name in ["a", "b", "c"] {
        bench.write(&format!("class/{name}.so"), &library);
    }
    bench.ok("run --entries class --boards protein-8:1");
    bench.ok("merge results --out merged");
    fs::remove_dir_all(bench.path("class")).unwrap();
    for store in ["results", "merged"] {
        assert_eq!(count(&bench, store, "libraries"), 1);
        bench.ok(&format!("prune a@1 b@1 --out {store}"));
        let plays = bench.games(&format!("c@1 --boards protein-8:2 --out {store}"));
        assert_verdict(&plays[0], "gave-up", "");
        bench.ok(&format!("prune c@1 --out {store}"));
        assert_eq!(count(&bench, store, "libraries"), 0);
    }
}

#[test]
fn a_tag_goes_to_the_present_version_and_not_to_its_baseline() {
    let bench = contest("judge");
    bench.ok("run --boards guess:1 --tag good");
    bench.write("mine.sh", "echo '! 1'");
    let plays = bench.games("mine mine@good --boards guess:1 --tag good");
    assert_eq!(game_of(&plays, "mine@1")["version"], 1);
    assert_eq!(bench.games("mine@good --boards guess:1")[0]["version"], 2);
}
