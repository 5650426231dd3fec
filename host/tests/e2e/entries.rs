//! A class's submissions, as learning platforms export them.
#![cfg(target_os = "linux")]

mod course_exports;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::bench::{Bench, NEARLY_SOLVED, assert_contains, assert_verdict, game_of, json_lines};
use crate::contest::contest;
use crate::tutorial;

pub const RUN: &str = "run --entries class --boards final.toml";

/// A sealed final of the game `guess`, and its fingerprint.
pub fn sealed() -> (Bench, String) {
    let bench = contest("judge");
    // The seeds are random, so each board holds all of its own.
    bench.write("gen.sh", "echo $(($1 % 100)) 0 0 none $1");
    let fingerprint = bench.ok("seal final.toml --count 2");
    (bench, fingerprint.trim().to_owned())
}

pub fn script(guess: usize) -> String {
    format!("#!/bin/sh\necho 'thought-{guess}-over' >&2\necho '! {guess}'\n")
}

pub fn c_program(guess: usize) -> String {
    format!("#include <stdio.h>\nint main(void) {{ puts(\"! {guess}\"); }}\n")
}

/// By entry.
pub fn standings(bench: &Bench, flags: &str) -> BTreeMap<String, Value> {
    let rows = json_lines(&bench.ok(&format!("report --standings --format json {flags}")));
    let named = |row: &Value| (row["entry"].as_str().unwrap().to_owned(), row.clone());
    let by_entry = BTreeMap::from_iter(rows.iter().map(named));
    assert_eq!(by_entry.len(), rows.len());
    by_entry
}

/// Each entry's name, and a part of the reason for its failure, if it has one.
fn hand_in_by_moodle(bench: &Bench) -> Vec<(String, &'static str)> {
    let mut class = Vec::new();
    let mut moodle = |student: &str, files: &[(&str, &str)], reason| {
        let name = format!("{student}_{}_assignsubmission_file_", 4100 + class.len());
        fs::create_dir_all(bench.path(&format!("class/{name}"))).unwrap();
        for (file, text) in files {
            bench.write(&format!("class/{name}/{file}"), text);
        }
        class.push((name.clone(), reason));
        bench.path(&format!("class/{name}"))
    };
    let impostor = "name = 'doejane_11'\ncommand = 'sh a.sh'";
    let built = "command = './a'\nbuild = 'cc a.c -o a'";
    let deep = [
        ("hw 3/src/go.c", &*c_program(1002)),
        ("__MACOSX/x/go.c", "?"),
        ("._go.c", "?"),
    ];
    moodle(
        "Zoë Müller",
        &[("run.sh", &script(1001)), ("notes.pdf", "%PDF")],
        "",
    );
    moodle("José Núñez", &deep, "");
    moodle("Sam Lee", &[("a.sh", &script(1003))], "");
    moodle("Sam Lee", &[("a.sh", &script(1004))], "");
    moodle(
        "Ida Mask",
        &[("p/solver.toml", impostor), ("p/a.sh", &script(1005))],
        "",
    );
    moodle(
        "Bo Make",
        &[("solver.toml", built), ("a.c", &c_program(1006))],
        "",
    );
    moodle("Copy Cat", &[("mine.sh", &script(1001))], "");
    moodle("<img src=x> & co", &[("a.sh", &script(1007))], "");
    moodle(
        "=SUM(A1)",
        &[("main.sh", &script(1008)), ("old.sh", "#!/bin/sh")],
        "",
    );
    moodle(
        "Pia Paper",
        &[("essay.pdf", "%PDF")],
        "no solver, only essay.pdf",
    );
    moodle(
        "Zak Zip",
        &[("all.zip", "PK")],
        "all.zip is an archive; unpack it",
    );
    moodle(
        "Tom Two",
        &[("a.c", ""), ("b.py", "")],
        "2 candidates: a.c, b.py",
    );
    moodle(
        "Eve Error",
        &[("a.c", "int main( {")],
        "it does not compile",
    );
    moodle("Nil Nothing", &[], "it is empty");
    moodle(
        "Cy Crash",
        &[("a.sh", "#!/bin/sh\nkill -SEGV $$")],
        "crash on final.toml:1",
    );
    moodle(
        "Gus Game",
        &[
            ("g/game.toml", "judge = 'python3 judge.py'"),
            ("g/judge.py", ""),
        ],
        "it holds a game",
    );
    moodle(
        "Ty Typo",
        &[("solver.toml", "comand = 'a'")],
        "solver.toml:1:1",
    );
    let linked = moodle(
        "Lin Link",
        &[("a.sh", &script(1009))],
        "the link data leads out",
    );
    symlink(bench.path("final.toml"), linked.join("data")).unwrap();
    let other = moodle("Otto Other", &[], "it plays protein");
    fs::rename(bench.add_fixture("wins"), other.join("wins.so")).unwrap();
    class
}

/// The same for files that lie side by side.
fn hand_in_by_canvas(bench: &Bench) -> Vec<(String, &'static str)> {
    let mut class = Vec::new();
    let mut canvas = |file: &str, name: &str, text: &str, reason| {
        bench.write(&format!("class/{file}"), text);
        class.push((name.to_owned(), reason));
    };
    canvas("doejane_11_901_main.c", "doejane_11", &c_program(1010), "");
    canvas("roe_LATE_12_902_my try-1.sh", "roe_12", &script(1011), "");
    canvas("twin_13_903_a.sh", "twin_13", &script(1012), "");
    canvas("twin_23_923_a.zip", "twin_23", "PK", "unpack it");
    canvas("ång_14_904_hw.zip", "ång_14", "PK", "is an archive");
    canvas("bad_15_905_lib.so", "bad_15", "text", "");
    canvas(
        "wrong_16_906_a.sh",
        "wrong_16",
        "#!/bin/sh\necho hm",
        "illegal-move",
    );
    for number in 17..21 {
        let name = format!("pupil_{number}");
        canvas(
            &format!("{name}_9{number}_solver.sh"),
            &name,
            &script(1000 + number),
            "",
        );
    }
    bench.write("class/__MACOSX/._a.c", "?");
    bench.write("class/.DS_Store", "?");
    class
}

#[test]
fn thirty_entries_get_thirty_rows_and_thirty_private_pages() {
    let (bench, fingerprint) = sealed();
    let class = [hand_in_by_moodle(&bench), hand_in_by_canvas(&bench)].concat();
    let ranking = bench.ok(RUN);
    let rows = standings(&bench, "");
    assert_eq!((class.len(), rows.len()), (30, 30), "{ranking}");
    for (name, reason) in &class {
        assert_contains(&ranking, name);
        let row = &rows[name];
        let works = reason.is_empty() && !name.starts_with("bad");
        assert_eq!(row["status"] == "ok", works, "{row}");
        assert_contains(row["reason"].as_str().unwrap(), reason);
    }
    let first = &class[0].0;
    let copy = &class[6].0;
    assert_contains(&ranking, &format!("identical: {copy}, {first}."));
    assert_eq!(
        (&rows[first]["place"], &rows[first]["same_as"][0]),
        (&1.into(), &(**copy).into())
    );
    let csv = bench.ok("report --standings --format csv");
    assert_eq!(csv.lines().count(), 31);
    assert_contains(&csv, ",'=SUM(A1)_");

    assert_contains(&bench.ok("report --pages pages"), "Wrote 30 pages");
    assert_contains(&bench.refusal("report --pages pages"), "not empty");
    let escape = |name: &str| {
        name.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    };
    for (name, _) in &class {
        let file = format!("pages/{}.html", name.replace(['<', '>'], "_"));
        let page = fs::read_to_string(bench.path(&file)).unwrap();
        assert_contains(&page, &format!("<h1>{}</h1>", escape(name)));
        assert_contains(&page, &format!("{} of 30", rows[name]["place"]));
        for (other, _) in class.iter().filter(|entry| entry.0 != *name) {
            assert!(!page.contains(&escape(other)), "{other} is in {page}");
        }
        let is_author = name == first || name == copy;
        assert_eq!(page.contains("thought-1001-over"), is_author, "{page}");
        assert_eq!(page.contains("! 1001"), is_author, "{page}");
    }

    bench.ok("publish public --boards final.toml");
    bench.ok(&format!("verify --out public --fingerprint {fingerprint}"));
    assert_eq!(standings(&bench, "--out public").len(), 30);
    let again = bench.run(RUN).expect(0);
    assert!(!again.stderr.contains("Building José"), "{again:?}");
    assert!(!again.stdout.contains("played again"), "{again:?}");
}

#[test]
fn an_entry_and_its_build_reach_only_its_own_files() {
    let (bench, _) = sealed();
    let place = |name: &str| bench.path(name).display().to_string();
    let set = place("final.toml");
    let other = place("class/honest/a.sh");
    let mark = place("mark");
    let toml = |name: &str, keys: String| bench.write(&format!("class/{name}/solver.toml"), keys);
    bench.write("class/honest/a.sh", script(1001));
    bench.write("class/includes.c", format!("#include \"{set}\"\n"));
    toml(
        "writes",
        format!("command = 'true'\nbuild = \"touch '{mark}'\""),
    );
    toml(
        "copies",
        format!("command = 'true'\nbuild = \"cp '{other}' b\""),
    );
    toml(
        "links",
        format!("command = 'true'\nbuild = \"ln -s '{set}' b\""),
    );
    toml("borrows", format!("command = \"sh '{other}'\""));
    let peek = "#!/bin/sh\ncat ../*/main ../../honest/* >&2; ls .. ../.. >&2; echo '! 0'";
    bench.write("class/peeks.sh", peek);

    let games = bench.games("--entries class --boards final.toml:1");
    assert_verdict(game_of(&games, "honest"), "ok", "");
    for name in ["includes", "writes", "copies"] {
        assert_verdict(game_of(&games, name), "load-error", "Permission denied");
    }
    assert_verdict(game_of(&games, "links"), "load-error", "no file of its own");
    assert_verdict(
        game_of(&games, "borrows"),
        "load-error",
        "outside its own folder",
    );
    let log = bench.ok("replay peeks final.toml:1");
    assert_contains(&log, "Permission denied");
    assert!(
        !log.contains("thought") && !log.contains("borrows"),
        "{log}"
    );
    assert!(!bench.path("mark").exists());
}

#[test]
#[ignore = "needs the compilers of C++, Java, C# and Go"]
fn source_in_each_language_is_built_contained_under_a_platforms_name() {
    let (bench, _) = sealed();
    let java = r#"public class Foo { public static void main(String[] a) { System.out.println("! 0"); } }"#;
    let sources = [
        ("cpp", "#include <cstdio>\nint main() { puts(\"! 0\"); }"),
        ("rs", r#"fn main() { println!("! 0"); }"#),
        ("java", java),
        (
            "cs",
            r#"class P { static void Main() { System.Console.WriteLine("! 0"); } }"#,
        ),
        (
            "go",
            "package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"! 0\") }",
        ),
    ];
    for (ending, text) in sources {
        bench.write(&format!("class/{ending}_1_2_my Foo-1.{ending}"), text);
    }
    let games = bench.games("--entries class --boards guess:1 --build-time-limit 10m");
    assert_eq!(games.len(), sources.len());
    for game in &games {
        assert_verdict(game, "ok", "");
    }
}

#[test]
fn a_build_has_a_time_limit() {
    let (bench, _) = sealed();
    bench.write(
        "class/slow/solver.toml",
        "command = 'true'\nbuild = 'sleep 3'",
    );
    bench.ok("run entry:class/slow --boards guess:1 --no-save");
    let games = bench.games("--entries class --build-time-limit 100ms");
    assert_verdict(&games[0], "load-error", "its build took over 100ms");
}

#[test]
fn plugins_play_under_their_files_names_and_built_in_solvers_only_when_named() {
    let bench = Bench::new();
    bench.ok("new mine --lang c");
    fs::create_dir(bench.path("class")).unwrap();
    fs::rename(bench.path("plugins/mine"), bench.path("class/Bo")).unwrap();
    fs::rename(bench.add_fixture("wins"), bench.path("class/Anna_4106.so")).unwrap();
    bench.write("board.txt", NEARLY_SOLVED);
    let line = "--entries class --boards board.txt --time-limit 1m";
    let games = bench.games(line);
    assert_eq!(games.len(), 2);
    assert_verdict(game_of(&games, "Bo"), "ok", "");
    assert_verdict(game_of(&games, "Anna_4106"), "ok", "");
    assert_eq!(bench.games(&format!("protein-simple {line}")).len(), 3);
    for name in [
        "Anna_4106",
        "Anna_4106.so",
        "class/Anna_4106.so",
        "entry:class/Anna_4106.so",
    ] {
        for command in [
            "versions NAME",
            "report --solver NAME",
            "replay NAME board.txt",
        ] {
            assert_contains(&bench.ok(&command.replace("NAME", name)), "Anna_4106");
        }
    }
}

#[test]
fn a_resubmission_replaces_the_earlier_one_even_if_it_is_broken() {
    let (bench, fingerprint) = sealed();
    bench.write("class/Bo/a.sh", script(1002));
    for (text, place) in [(script(1001), 1), (script(1003), 2), ("an essay".into(), 2)] {
        bench.write("class/Ann/a.sh", text);
        bench.ok(RUN);
        let rows = standings(&bench, "");
        assert_eq!((rows.len(), &rows["Ann"]["place"]), (2, &place.into()));
        assert!(!bench.ok("report").contains("Ann@"));
    }
    assert_eq!(standings(&bench, "")["Ann"]["status"], "load-error");
    bench.ok("publish public --boards final.toml");
    assert!(!bench.ok("report --out public").contains("Ann@"));
    bench.ok(&format!("verify --out public --fingerprint {fingerprint}"));
}

#[test]
fn looking_into_a_failure_changes_nothing_and_playing_it_again_is_told() {
    let (bench, _) = sealed();
    let luck = bench.path("luck");
    let answer = format!("[ -d '{}' ] && echo '! 1000' || echo hm", luck.display());
    bench.write(
        "class/Ann.sh",
        format!("#!/bin/sh\necho musing >&2; {answer}"),
    );
    let lucky = |line: &str| {
        fs::create_dir(&luck).unwrap();
        let printed = bench.ok(line);
        fs::remove_dir(&luck).unwrap();
        printed
    };
    let ranking = bench.ok(RUN);
    let mut commands = ranking
        .lines()
        .filter_map(|line| line.strip_prefix("    boardbench "));
    let looked = lucky(commands.next().unwrap());
    assert_contains(&looked, ": score ");
    assert_contains(&looked, "| musing");
    assert_eq!(standings(&bench, "")["Ann"]["solved"], 0);

    bench.ok("merge results --out before");
    let told = "played again: Ann on final.toml:1: illegal-move, then ok";
    assert_contains(&lucky(&format!("{RUN} --fresh")), told);
    bench.ok("publish public --boards final.toml");
    // In whatever order and however often the plays arrive, each is told once.
    bench.ok("merge results --out merged");
    bench.ok("merge results before results --out backwards");
    bench.ok("merge results results --out before");
    bench.ok("run --entries class --boards final.toml --out first");
    lucky("run --entries class --boards final.toml --out second");
    bench.ok("merge second first first --out apart");
    for command in [
        "verify --out merged",
        "verify --out backwards",
        "verify --out before",
        "verify --out apart",
        "report",
        "verify",
        "report --out public",
        "verify --out public",
    ] {
        let printed = bench.ok(command);
        assert_contains(&printed, told);
        assert_eq!(printed.matches(", then ").count(), 2, "{printed}");
    }
}

#[test]
fn what_is_left_out_of_the_plugins_gets_a_line() {
    let bench = contest("judge");
    bench.add_fixture("wins");
    bench.write("plugins/loose.py", "");
    bench.write("plugins/Ann/src/Main.java", "");
    bench.write("plugins/Bo/run.sh", "echo");
    bench.write("plugins/Cy/hw/run", "#!/bin/sh");
    bench.write("plugins/Di/hw/solver.toml", "command = 'true'");
    bench.write("plugins/LOUD.C", "");
    bench.write("plugins/weights/a.txt", "1");
    let warnings = bench.run("run --boards guess:1").expect(0).stderr;
    for line in [
        "wins plays protein",
        "loose.py is left out",
        "Ann is left out",
        "Bo is left out",
        "Cy is left out",
        "Di is left out",
        "LOUD.C is left out",
    ] {
        assert_eq!(warnings.matches(line).count(), 1, "{warnings}");
    }
    assert!(!warnings.contains("weights"), "{warnings}");
}

#[test]
#[ignore = "needs Python"]
fn the_organisers_page_leads_from_a_new_puzzle_to_published_results() {
    let bench = Bench::new();
    for line in tutorial::commands("class") {
        if line.contains("--entries") && !bench.path("submissions").exists() {
            let example = fs::read(bench.path("plugins/maze-example/solver.py")).unwrap();
            bench.write("submissions/Ada_41_assignsubmission_file_/maze.py", example);
            bench.write(
                "submissions/Ben_42_assignsubmission_file_/essay.pdf",
                "%PDF",
            );
        }
        let patience = if line.starts_with("seal") {
            "--time-limit 5m"
        } else {
            ""
        };
        let (line, file) = line.split_once(" > ").unwrap_or((&line, "printed.txt"));
        let fingerprint = fs::read_to_string(bench.path("fingerprint.txt")).unwrap_or_default();
        let line = line.replace("$(cat fingerprint.txt)", fingerprint.trim());
        let line = line.replace("--count 20", "--count 2");
        bench.write(file, bench.ok(&format!("{line} {patience}")));
    }
    let read = |name: &str| fs::read_to_string(bench.path(name)).unwrap();
    assert_contains(
        &read("standings.csv"),
        "1,Ada_41_assignsubmission_file_,2,2,",
    );
    assert_contains(
        &read("pages/Ben_42_assignsubmission_file_.html"),
        "only essay.pdf",
    );
    assert_contains(&read("printed.txt"), "Verified");
}

#[test]
fn an_entry_keeps_its_row_from_a_later_document_and_from_a_plugin_of_its_name() {
    let (bench, _) = sealed();
    bench.write("class/al.sh", script(1));
    bench.ok(RUN);
    bench.write("class/al.pdf", "a report");
    bench.ok(RUN);
    bench.write("plugins/al.toml", "game = 'guess'\ncommand = 'true'");
    assert_contains(
        &bench.refusal("run al --boards final.toml"),
        "an entry's name",
    );
    let rows = standings(&bench, "");
    assert_eq!(rows.keys().collect::<Vec<_>>(), ["al", "al.pdf"]);
    assert_eq!(rows["al"]["status"], "ok");
    assert_eq!(rows["al"]["conditions"], "--time-limit 1m");
}
