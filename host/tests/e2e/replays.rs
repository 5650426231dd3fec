//! `replay`, and the page as a file. The page at work is tested in `tests/browser`.

use std::fs;

use serde_json::Value;

use crate::bench::{Bench, NEARLY_SOLVED, assert_contains};

const LIT: &str = "3\n...3\n.X.1\n2..4\n1 2 3 5 5\n";

/// A program that prints an answer, whatever the board.
fn answering(bench: &Bench, answer: &str) -> &'static str {
    bench.write("answer.txt", answer);
    if cfg!(windows) {
        "'exec:type answer.txt'"
    } else {
        "'exec:cat answer.txt'"
    }
}

#[test]
fn a_crystal_replay_shows_items_rays_and_how_each_crystal_is_lit() {
    let bench = Bench::new();
    bench.write("lit.txt", LIT);
    let solver = answering(&bench, "3\n0 0 1\n1 2 1\n2 2 \\\n");
    bench.ok(&format!("run {solver} --boards lit.txt"));
    let shown = bench.ok(&format!("replay {solver} lit.txt"));
    insta::assert_snapshot!(shown.split_once('\n').unwrap().1);
}

#[test]
#[cfg(unix)]
fn a_failed_game_shows_the_offending_move_and_its_log_as_text() {
    let bench = Bench::new();
    bench.write("square.txt", "RRRR\nRRBR\nRGOR\nRRRR\n");
    bench.write(
        "bad.sh",
        r"printf '\033[2Jone\ntwo' >&2; echo 'FlipV(1,1,0,0)'; echo 'Invert(0,1,1,0)'",
    );
    bench.ok("run 'exec:sh bad.sh' --boards square.txt");
    let shown = bench.ok("replay 'exec:sh bad.sh' square.txt --format frames");
    insta::assert_snapshot!(shown.split_once('\n').unwrap().1);
}

#[test]
fn a_game_is_picked_by_its_version_parameters_and_limits() {
    let bench = Bench::new();
    bench.write("lit.txt", LIT);
    let solver = answering(&bench, "1\n0 0 1\n");
    bench.ok(&format!("run {solver} --boards lit.txt --tag old"));
    answering(&bench, "0\n");
    bench.ok(&format!("run {solver} --boards lit.txt --time-limit 20s"));
    bench.ok(&format!("run {solver} --boards lit.txt --time-limit 30s"));
    bench.ok(&format!("run {solver} --boards lit.txt --param depth=1,2"));
    for (arguments, part) in [
        (" lit.txt", "--time-limit 30s"),
        (" ./lit.txt --time-limit 20s", "--time-limit 20s"),
        ("@old lit.txt", "After 1 of 1"),
        ("[depth=1] lit.txt", "--param depth=1"),
    ] {
        assert_contains(&bench.ok(&format!("replay {solver}{arguments}")), part);
    }
    for (arguments, part) in [
        ("crystal:1", "to play it: boardbench run"),
        ("lit.txt --seed 5", "holds no such game"),
        ("lit.txt --move 1", "the game has 0 legal moves"),
    ] {
        assert_contains(
            &bench.refusal(&format!("replay {solver} {arguments}")),
            part,
        );
    }
}

#[test]
fn the_game_on_a_files_present_content_comes_first_and_an_older_one_is_called_so() {
    let bench = Bench::new();
    let solver = answering(&bench, "1\n0 0 1\n");
    let [dear, dearer] = ["7", "9"].map(|cost| LIT.replace("\n1 2", &format!("\n{cost} 2")));
    for content in [LIT, &dear] {
        bench.write("lit.txt", content);
        bench.ok(&format!("run {solver} --boards lit.txt"));
    }
    let check = |score: &str, is_older: bool| {
        for name in ["lit.txt", "./lit.txt"] {
            let printed = bench.run(&format!("replay {solver} {name}")).expect(0);
            assert_contains(&printed.stdout, &format!("score {score},"));
            assert_eq!(printed.stderr.contains("its older content"), is_older);
        }
    };
    for (content, score, is_older) in [
        (LIT, "-21", false),
        (&dearer, "-27", true),
        ("no board", "-27", true),
    ] {
        bench.write("lit.txt", content);
        check(score, is_older);
    }
    fs::remove_file(bench.path("lit.txt")).unwrap();
    check("-27", false);
}

#[test]
fn the_command_for_a_missing_game_plays_that_game() {
    let bench = Bench::new();
    bench.ok("run protein-simple --boards protein-8:1 --out other");
    let replay = "replay protein-simple protein-8:1 --out other --seed 3 --no-sandbox";
    let refusal = bench.refusal(replay);
    bench.ok(refusal.split_once("to play it: boardbench").unwrap().1);
    bench.ok(replay);
}

/// The tabs in the summary of the page.
fn tabs(bench: &Bench) -> Vec<Value> {
    let page = bench.ok("report --format html");
    let (_, list) = page.split_once(r#""contests":"#).unwrap();
    let mut values = serde_json::Deserializer::from_str(list).into_iter();
    values.next().unwrap().unwrap()
}

#[test]
fn a_set_of_two_games_has_tabs_of_different_names() {
    let bench = Bench::new();
    bench.write("mix/c.txt", LIT);
    bench.write("mix/p.txt", NEARLY_SOLVED);
    bench.ok("run 'exec:echo 0' --boards mix");
    bench.ok("run protein-simple --boards mix --seed 1");
    let tabs = tabs(&bench);
    let mut names: Vec<_> = tabs.iter().flat_map(|tab| tab["name"].as_str()).collect();
    names.sort_unstable();
    assert_eq!(
        names,
        ["mix (crystal)", "mix (protein)", "mix (protein) --seed 1"]
    );
}

#[test]
fn each_tabs_replay_command_finds_that_tabs_game() {
    let bench = Bench::new();
    bench.write("data", "");
    for flags in [
        "",
        "--allow-read data",
        "--no-sandbox",
        "--allow-read data --allow-read plugins",
    ] {
        bench.ok(&format!("run protein-simple --boards protein-8:1 {flags}"));
    }
    let tabs = tabs(&bench);
    assert_eq!(tabs.len(), 4);
    for tab in tabs {
        let flags = tab["replayFlags"]
            .as_str()
            .unwrap()
            .replace("--format html", "");
        let shown = bench.ok(&format!("replay protein-simple protein-8:1 {flags}"));
        let conditions = |line: &str| Some(line.split_once('(')?.1.to_owned());
        assert_eq!(
            conditions(shown.lines().next().unwrap()),
            conditions(tab["title"].as_str().unwrap())
        );
    }
}

#[test]
fn each_run_leaves_the_page_that_report_prints() {
    let bench = Bench::new();
    for boards in ["protein-8:1", "protein-8:2"] {
        bench.ok(&format!("run protein-greedy --boards {boards}"));
    }
    let page = fs::read_to_string(bench.path("results/report.html")).unwrap();
    assert_eq!(page.matches("id=\"replay-").count(), 2);
    assert!(page == bench.ok("report --format html"));
}

#[test]
fn a_page_that_cannot_be_written_is_a_warning_and_leaves_no_draft() {
    let bench = Bench::new();
    bench.write("results/report.html/in the way", "");
    let printed = bench
        .run("run protein-greedy --boards protein-8:1")
        .expect(0);
    assert_contains(&printed.stderr, "warning: cannot write results/report.html");
    let mut files = fs::read_dir(bench.path("results")).unwrap();
    assert!(!files.any(|file| file.unwrap().file_name().to_string_lossy().starts_with('.')));
}

#[test]
fn the_middle_of_an_endless_game_is_left_out_of_the_page() {
    let bench = Bench::new();
    let solver = answering(&bench, &"FlipH(3, 3, 0, 0)\n".repeat(10_000));
    bench.ok(&format!("run {solver} --boards protein-8:1"));
    let frames = |page: &str| page.matches(r"FlipH(3, 3, 0, 0)\n").count();
    let page = bench.ok("report --format html");
    assert_contains(&page, "jumps from move 2500 to move 7500");
    assert_eq!(frames(&page), 5001);
    assert_eq!(
        frames(&bench.ok(&format!("replay {solver} protein-8:1 --format html"))),
        10_000
    );
}
