//! A course's export plays as it comes, with one row for each student.

use std::process::Command;

use serde_json::{Value, json};

use crate::bench::{Bench, assert_contains, is_available, json_lines};
use crate::score_game::{GENERATED, ScoreGame};

/// A program that prints what another file's function gives.
const MAIN: &str =
    "#include <stdio.h>\nint answer(void);\nint main(void) { printf(\"%d\\n\", answer()); }";

fn helper(answer: u32) -> String {
    format!("int answer(void) {{ return {answer}; }}")
}

fn script(answer: u32) -> String {
    format!("#!/bin/sh\necho {answer}\n")
}

fn class_of(files: &[(&str, &str)]) -> Bench {
    let bench = ScoreGame::new(&["goal = 'higher'", "seeds = '1'", GENERATED]).bench;
    for (name, text) in files {
        bench.write(&format!("class/{name}"), text);
    }
    bench
}

/// Each entry's score or else its failure, and what the run said.
fn play(bench: &Bench) -> (Value, String) {
    let printed = bench.run("run --entries class --json").expect(0);
    let result = |play: Value| {
        let result = play["score"]
            .as_f64()
            .map_or(play["detail"].clone(), |score| json!(score as u32));
        (play["solver"].as_str().unwrap().to_owned(), result)
    };
    let results = json_lines(&printed.stdout).into_iter().map(result);
    (Value::Object(results.collect()), printed.stderr)
}

#[test]
fn moodles_typed_text_is_no_entry_and_its_flat_files_belong_together() {
    let (mut results, said) = play(&class_of(&[
        ("Al Ng_101_assignsubmission_file/a.sh", &script(1)),
        (
            "Al Ng_101_assignsubmission_onlinetext/onlinetext.html",
            "Hello",
        ),
        ("Bo_102_assignsubmission_file_hw.c", MAIN),
        ("Bo_102_assignsubmission_file_solver.c", &helper(2)),
        (
            "Bo_102_assignsubmission_onlinetext_onlinetext.html",
            "Hello",
        ),
        (
            "Cy_103_assignsubmission_onlinetext/onlinetext.html",
            "Sorry",
        ),
    ]));
    let only_text = results.as_object_mut().unwrap().remove("Cy_103").unwrap();
    assert_contains(only_text.as_str().unwrap(), "only onlinetext.html");
    assert_eq!(
        results,
        json!({"Al Ng_101_assignsubmission_file": 1, "Bo_102": 2})
    );
    assert_contains(&said, "export from Moodle, with 3 students");
}

#[test]
fn a_canvas_student_is_one_entry_by_any_of_their_files() {
    let bench = class_of(&[
        ("al_11_9001_main.c", MAIN),
        ("al_11_9002_lib.c", &helper(1)),
        ("al_LATE_11_9100_lib-1.c", &helper(2)),
        ("al_11_9003_report.pdf", "%PDF"),
        ("anon_aB3xZ_9004_a.sh", &script(3)),
        ("by hand.sh", &script(4)),
    ]);
    let (results, said) = play(&bench);
    assert_eq!(results, json!({"al_11": 2, "anon_aB3xZ": 3, "by hand": 4}));
    assert_contains(&said, "al_LATE_11_9100_lib-1.c is of al_11");
    for item in ["al_11_9001_main.c", "al_11"] {
        let alone = bench.games(&format!("entry:class/{item}")).remove(0);
        assert_eq!(
            json!([alone["solver"], alone["score"]]),
            json!(["al_11", 2.0])
        );
    }
}

#[test]
fn blackboards_latest_attempt_plays() {
    let manifest = "command = 'sh go.sh'";
    let (results, said) = play(&class_of(&[
        ("HW 1_al_attempt_2026-10-01-12-00-00_main.sh", &script(1)),
        ("HW 1_al_attempt_2026-10-01-12-00-00.txt", "A receipt"),
        ("HW 1_al_attempt_2026-10-02-08-00-00_go.sh", "echo 2"),
        ("HW 1_al_attempt_2026-10-02-08-00-00_solver.toml", manifest),
        ("HW 1_al_attempt_2026-10-02-08-00-00.txt", "A receipt"),
        ("HW 1_bo_attempt_2026-10-01-12-00-00_main.sh", &script(3)),
    ]));
    assert_eq!(results, json!({"al": 2, "bo": 3}));
    assert_contains(&said, "Left out 3 items");
}

#[test]
fn gradescopes_index_names_the_entries_and_is_none() {
    let row = |number: u32, name: &str, address: &str| {
        format!("submission_{number}:\n  :submitters:\n  - :name: {name}\n    :email: {address}\n")
    };
    let index = [
        row(99, "Al", "a@x"),
        row(111, "Al", "a@x"),
        row(112, "Bo", "b@x"),
        row(113, "Bo", "c@x"),
    ];
    let (results, _) = play(&class_of(&[
        ("submission_metadata.yml", &index.concat()),
        ("submission_99/a.sh", &script(1)),
        ("submission_111/a.sh", &script(2)),
        ("submission_112/a.sh", &script(3)),
        ("submission_113/a.sh", &script(4)),
    ]));
    assert_eq!(
        results,
        json!({"Al": 2, "Bo (submission_112)": 3, "Bo (submission_113)": 4})
    );
}

#[test]
fn an_entry_is_built_from_its_parts_and_keeps_a_document_that_it_names() {
    let (results, _) = play(&class_of(&[
        ("al/main.c", &format!("#include \"included.c\"\n{MAIN}")),
        ("al/included.c", "int defined_once(void) { return 0; }"),
        ("al/lib/answer.c", &helper(1)),
        ("al/test.c", "int main(void) { return 1; }"),
        ("bo/a.sh", "#!/bin/sh\ncat data.md"),
        ("bo/data.md", "2\n"),
    ]));
    assert_eq!(results, json!({"al": 1, "bo": 2}));
}

#[test]
fn several_files_of_csharp_go_and_java_build_together_in_any_encoding() {
    let is_installed = |tool: &&str| Command::new(tool).arg("--help").output().is_ok();
    if !is_available(
        "dotnet, go and javac",
        ["dotnet", "go", "javac"].iter().all(is_installed),
    ) {
        return;
    }
    let bench = class_of(&[
        (
            "cs/Main.cs",
            "class Start { static void Main() { System.Console.WriteLine(Util.Answer); } }",
        ),
        (
            "cs/My Util.cs",
            "class Util { public const int Answer = 1; }",
        ),
        (
            "go/hw.go",
            "package main\nimport \"fmt\"\nfunc main() { fmt.Println(answer) }",
        ),
        ("go/util.go", "package main\nconst answer = 2"),
        ("go/util_test.go", "package main\nnot valid here"),
        (
            "java/Main.java",
            "class Main { public static void main(String[] words) { System.out.println(Util.ANSWER); } }",
        ),
    ]);
    bench.write(
        "class/java/Util.java",
        b"// caf\xe9\nclass Util { static int ANSWER = 3; }",
    );
    assert_eq!(play(&bench).0, json!({"cs": 1, "go": 2, "java": 3}));
}
