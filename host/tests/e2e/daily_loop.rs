//! A competitor's loop of edit and run: what it shows, and the short forms of its commands.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown};
use std::process::Command;

use serde_json::json;

use crate::bench::{BOARDBENCH, Printed, assert_contains, eventually, json_lines};
use crate::project::{PLAIN_JUDGE, Project};
use crate::score_game::fields;

pub const FIRST: &str = "echo $((1000 + 100 * n))";
pub const SECOND: &str = "echo $((1090 + 101 * n))";

/// The game `g` with the seeds 0 to 7, and the solver `main`.
pub fn contest() -> Project {
    let project = Project::with(&[("solver.toml", "name = 'main'\ncommand = 'sh main.sh'")]);
    project.set_game(&["seeds = '0-7'\ngenerate = 'echo {seed}'", PLAIN_JUDGE]);
    solve_by(&project, FIRST);
    project
}

/// The script finds the seed in `$n`.
pub fn solve_by(project: &Project, script: &str) {
    project.bench.write("main.sh", source(script));
}

fn source(script: &str) -> String {
    format!("read n\n{script}\n")
}

pub fn read(project: &Project, file: &str) -> String {
    fs::read_to_string(project.bench.path(file)).unwrap()
}

#[track_caller]
fn ok(project: &Project, line: &str) -> String {
    project.run(line).expect(0).stdout
}

/// What `boardbench run` leaves on a terminal, without its colours and with every time the same.
fn on_a_terminal(project: &Project) -> String {
    let bench = &project.bench;
    let mut command = Command::new(bench.compile_program("terminal", &[]));
    command.args([BOARDBENCH, "run", "--jobs", "1"]);
    command.current_dir(bench.path("")).env("TERM", "xterm");
    command.env("BOARDBENCH_CACHE", bench.cache.path());
    let printed = Printed::from(command.output().unwrap()).expect(0).stdout;
    // The progress bar erases its line before anything else is printed there.
    let lines = printed
        .lines()
        .filter_map(|line| line.rsplit("\x1b[2K").next());
    let lines = lines.map(|line| console::strip_ansi_codes(line).replace('\r', ""));
    let is_about_load = |line: &String| line.contains("short of time") || line.contains("busy");
    let lines: Vec<String> = lines.filter(|line| !is_about_load(line)).collect();
    assert!(
        lines.iter().all(|line| line.chars().count() <= 80),
        "{lines:#?}"
    );
    let lines: Vec<String> = lines.iter().map(|line| without_time(line)).collect();
    lines.join("\n")
}

fn without_time(line: &str) -> String {
    if let Some(rest) = line.strip_prefix("Slowest: ") {
        let (_, rest) = rest.split_once(" of 1m, on seed ").unwrap();
        return format!("Slowest: TIME of 1m, on seed N{}", &rest[1..]);
    }
    let Some(unit) = [" ms  ", " s  "]
        .into_iter()
        .find(|unit| line.contains(unit))
    else {
        return line.to_owned();
    };
    let (before, after) = line.split_once(unit).unwrap();
    let (before, number) = before.rsplit_once(' ').unwrap();
    let width = 1 + number.len() + unit.len();
    format!("{before}{:>width$}{after}", "TIME  ")
}

#[test]
fn a_first_run_shows_each_seed_and_nothing_to_compare_it_with() {
    insta::assert_snapshot!("first_run", on_a_terminal(&contest()));
}

#[test]
fn an_improvement_shows_its_change_from_the_version_before() {
    let project = contest();
    ok(&project, "run");
    solve_by(&project, SECOND);
    insta::assert_snapshot!("improvement", on_a_terminal(&project));
}

#[test]
fn a_failure_comes_with_the_shortest_command_that_repeats_it() {
    let project = contest();
    ok(&project, "run");
    let script = "[ $n != 5 ] || { echo 'oops' >&2; exit 3; }\necho $((900 + 130 * n))";
    solve_by(&project, script);
    let screen = on_a_terminal(&project);
    insta::assert_snapshot!("one_failure", screen);
    let (_, command) = screen.split_once("    boardbench ").unwrap();
    let repeated = ok(&project, command.lines().next().unwrap());
    assert_contains(&repeated, "main on seed 5: crash");
}

#[test]
fn a_compile_error_is_all_that_is_shown() {
    let project = contest();
    let compiler = "echo 'main.c:3:5: error: expected ;' >&2\nexit 1";
    project.bench.write("compile.sh", compiler);
    project.edit("solver.toml", "command", "build = 'sh compile.sh'\ncommand");
    insta::assert_snapshot!("compile_error", on_a_terminal(&project));
}

#[test]
fn a_version_that_was_stopped_early_is_no_baseline_for_a_whole_run() {
    let project = contest();
    ok(&project, "run");
    solve_by(&project, "echo 1");
    assert_contains(&ok(&project, "run --boards 0-2"), "Against main@1: -99.91%");
    solve_by(&project, SECOND);
    let printed = ok(&project, "run");
    assert_contains(&printed, "Against main@1: +6.93%, won 8, tied 0, lost 0.");
    assert_eq!(printed.lines().count(), 3, "{printed}");
    assert_contains(
        &ok(&project, "run --boards 6-9"),
        "Against main@1 on 2 boards:",
    );
}

#[test]
fn seeds_and_versions_need_no_names() {
    let project = contest();
    let games = project.games("--boards 8,2-3 --jobs 1");
    assert_eq!(
        fields(&games, &["board"]),
        json!([["g:8"], ["g:2"], ["g:3"]])
    );
    assert_eq!(ok(&project, "replay main 8 --format answer"), "1800\n");
    assert_eq!(ok(&project, "replay 8 --format answer"), "1800\n");
    solve_by(&project, SECOND);
    assert_contains(&ok(&project, "diff"), &format!("-{FIRST}\n+{SECOND}\n"));
    for line in ["compare", "compare main", "compare main@1"] {
        let printed = ok(&project, line);
        for part in ["A  main@1 ", "B  main@2 ", "B is better"] {
            assert_contains(&printed, part);
        }
    }
}

#[test]
fn a_solvers_seed_is_told_from_a_boards() {
    let printed = contest().run("run --seed 8").expect(0);
    assert_contains(&printed.stdout, "main@1 (--seed 8): 8/8 solved");
    assert_contains(&printed.stderr, "use --boards 8");
}

#[test]
fn a_contests_lists_and_hints_leave_out_the_built_in_games() {
    let project = contest();
    for line in [
        "list",
        "run nosuch",
        "run --boards nosuch",
        "run --game nosuch",
    ] {
        let Printed { stdout, stderr, .. } = project.run(line);
        let text = stdout + &stderr;
        assert!(text.contains("main") || text.contains("try g"), "{text}");
        assert!(
            !text.contains("protein") && !text.contains("crystal"),
            "{text}"
        );
    }
    assert_eq!(
        project.games("protein-simple --boards protein-8:1").len(),
        1
    );
}

#[test]
fn json_can_leave_out_the_moves_and_the_log() {
    let project = contest();
    let mut whole = project.games("--boards 1").remove(0);
    let short = project.games("--boards 1 --no-moves").remove(0);
    let fields = whole.as_object_mut().unwrap();
    assert!(fields.remove("moves").is_some() && fields.remove("log").is_some());
    assert!(fields.keys().eq(short.as_object().unwrap().keys()));
    assert_eq!(short["score"], 1100.0);
}

fn run_in(project: &Project, folder: &str, line: &str) -> Printed {
    let mut command = project.bench.command(line);
    command.current_dir(project.bench.path(folder));
    command.output().unwrap().into()
}

#[test]
fn a_subfolder_plays_the_contest_above_and_its_paths_lead_from_there() {
    let project = contest();
    project.bench.write("try/deep/board.txt", "40\n");
    project.bench.write("try/deep/main.sh", "echo 5");
    let games = |line: &str| {
        let printed = run_in(&project, "try/deep", &format!("run {line} --json"));
        fields(&json_lines(&printed.expect(0).stdout), &["board", "score"])
    };
    assert_eq!(games("--boards 3"), json!([["g:3", 1300.0]]));
    assert_eq!(read(&project, "results/out/0003.txt"), "1300\n");
    let expected = json!([["try/deep/board.txt", 5000.0]]);
    assert_eq!(games("--boards board.txt --write ."), expected);
    assert_eq!(read(&project, "try/deep/out/board.txt"), "5000\n");
    assert_eq!(games("'exec:sh main.sh' --boards 3"), json!([["g:3", 5.0]]));
    run_in(&project, "try", "restore main@1 old").expect(0);
    assert_eq!(read(&project, "try/old/main.sh"), source(FIRST));
    assert!(!project.bench.path("try/deep/results").exists());
}

#[test]
fn somebody_elses_contest_above_is_not_entered() {
    let project = contest();
    project.bench.write("below/file", "");
    let game = project.bench.path("game.toml");
    // Only root can give a file away. Anyone else can link to one of root's.
    if chown(&game, Some(1), None).is_err() {
        fs::remove_file(&game).unwrap();
        std::os::unix::fs::symlink("/etc/passwd", &game).unwrap();
    }
    let printed = run_in(&project, "below", "run --boards 3").expect(2);
    assert_contains(&printed.stderr, "game.toml is not yours");
    assert!(!project.bench.path("results").exists());
}

#[test]
fn a_restore_in_place_first_stores_an_edit_that_never_played() {
    let project = contest();
    ok(&project, "run --boards 1");
    solve_by(&project, SECOND);
    let script = project.bench.path("main.sh");
    fs::set_permissions(&script, fs::Permissions::from_mode(0o700)).unwrap();
    let printed = ok(&project, "restore main@1");
    assert_contains(&printed, "To undo this: boardbench restore main@2");
    assert_eq!(read(&project, "main.sh"), source(FIRST));
    assert_eq!(
        script.metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
    assert_eq!(project.games("main@2 --boards 1")[0]["score"], 1191.0);
    assert_contains(&ok(&project, "restore main@2"), "Put back main@2: main.sh.");
    assert_eq!(read(&project, "main.sh"), source(SECOND));
}

#[test]
fn going_back_and_forth_between_built_versions_makes_no_new_one() {
    // The source is the larger file, since archives are ordered by size in memory and by path in the store.
    let program =
        |score: u32| format!("#include <stdio.h>\nint main() {{ puts(\"{score:<99}\"); }}");
    let manifest = "name = 'main'\nbuild = 'cc main.c -o main'\ncommand = './main'";
    let project = Project::with(&[("solver.toml", manifest), ("main.c", &program(1))]);
    ok(&project, "run");
    project.bench.write("main.c", program(2));
    ok(&project, "run");
    assert_contains(&ok(&project, "restore main@1"), "restore main@2");
    assert_contains(&ok(&project, "restore main@2"), "restore main@1");
}

#[test]
fn a_restore_in_place_loses_neither_broken_source_nor_files_that_left_the_list() {
    let program = "#include <stdio.h>\n#include \"n.h\"\nint main() { printf(\"%d\", N); }";
    let manifest = "name = 'main'\nbuild = 'cc main.c -o main'\ncommand = './main'";
    let project = Project::with(&[
        ("solver.toml", manifest),
        ("main.c", program),
        ("n.h", "#define N 1"),
        ("weights", "old"),
    ]);
    project.edit(
        "solver.toml",
        "command",
        "files = ['main.c', 'n.h', 'weights']\ncommand",
    );
    ok(&project, "run");
    project.edit("solver.toml", "'weights'", "'new.h'");
    for file in ["main.c", "weights", "new.h"] {
        project.bench.write(file, "not C");
    }
    let printed = ok(&project, "restore main@1");
    assert_contains(&printed, "though not of main@1: new.h.");
    assert_eq!(read(&project, "new.h"), "not C");
    let games = project.games("");
    assert_eq!(fields(&games, &["version", "score"]), json!([[1, 1.0]]));
    ok(&project, "restore main@2 saved");
    for file in ["saved/main.c", "saved/weights"] {
        assert_eq!(read(&project, file), "not C");
    }
}

#[test]
fn a_save_drops_the_run_that_is_being_watched() {
    let project = contest();
    project.edit("game.toml", "60s", "1h");
    solve_by(&project, "[ $n = 0 ] || sleep 3000\necho 1");
    let mut watch = project.bench.start("run --watch --jobs 1");
    let answer = project.bench.path("results/out/0000.txt");
    eventually("the first game", || answer.exists());
    solve_by(&project, SECOND);
    let printed = watch.wait_for("Watching for changes");
    assert_contains(&printed, "this run is dropped");
    assert_contains(&printed, "main@2: 8/8 solved");
    assert!(!printed.contains("main@1: 1"), "{printed}");
}
