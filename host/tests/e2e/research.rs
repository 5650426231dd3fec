//! Repeated runs, published scores and the table by board.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::bench::{Bench, assert_contains, json_lines};
use crate::score_game::{FIXED, GENERATED, ScoreGame, fields, rows};
use crate::tutorial;

/// The board's number, plus a digit that follows the solver's seed.
const NOISY: &str = "echo $((n + $(printf %s $BOARDBENCH_SEED | tail -c 1)))";

/// Boards `a`, `b_1%` and `c`, which hold 100, 200 and 400, and the solvers `exact` and `noisy`.
fn instances(keys: &[&str]) -> ScoreGame {
    let game = ScoreGame::new(&[&["goal = 'lower'", FIXED], keys].concat());
    for (name, number) in [("a", "100\n"), ("b_1%", "200\n"), ("c", "400\n")] {
        game.bench.write(&format!("in/{name}.txt"), number);
    }
    game.solver("exact", "echo $n");
    game.solver("noisy", NOISY);
    game
}

fn rankings(game: &ScoreGame, flags: &str) -> Vec<Value> {
    rows(&game.json(&format!("report --format json {flags}"))["rankings"]).to_vec()
}

/// The title and the table that a command prints first.
fn first_table(printed: &str) -> Vec<&str> {
    printed.lines().take(4).collect()
}

fn scores(plays: &[Value], solver: &str, board: &str) -> Vec<f64> {
    let plays = plays
        .iter()
        .filter(|play| play["solver"] == solver && play["board"] == board);
    plays.map(|play| play["score"].as_f64().unwrap()).collect()
}

#[test]
fn runs_are_one_ranking_of_as_many_boards_and_report_shows_the_same() {
    let game = instances(&[]);
    game.bench.ok("run --seed 7");
    let plays = game.bench.games("--runs 4 --seed 5");
    let seeds: BTreeSet<_> = plays
        .iter()
        .map(|play| play["seed"].as_str().unwrap())
        .collect();
    assert_eq!(seeds, BTreeSet::from(["5", "6", "7", "8"]));
    assert_eq!(
        plays.iter().filter(|play| play["reused"] == true).count(),
        6
    );

    let all = rankings(&game, "");
    assert_eq!(
        fields(&all, &["seed", "runs", "boards"]),
        json!([["5", 4, 3]])
    );
    let noisy = &all[0]["standings"][1];
    let boards = ["in/a.txt", "in/b_1%.txt", "in/c.txt"];
    let sum: f64 = boards
        .iter()
        .flat_map(|board| scores(&plays, "noisy", board))
        .sum();
    assert_eq!(noisy["solved"], 3);
    assert!((noisy["mean_score"].as_f64().unwrap() - sum / 12.0).abs() < 1e-9);

    let printed = game.bench.ok("run --runs 4 --seed 5");
    assert_contains(&printed, "3 boards, 4 runs each");
    assert_contains(&printed, &first_table(&game.bench.ok("report")).join("\n"));
}

#[test]
fn a_command_with_one_run_takes_nobodys_place_and_loses_no_runs() {
    let game = instances(&[]);
    game.bench.ok("run --runs 3");
    game.bench.ok("compare exact noisy");
    assert_eq!(fields(&rankings(&game, ""), &["runs"]), json!([[3]]));

    game.solver("late", "echo $((n + 50))");
    game.bench.ok("run late");
    assert_eq!(
        fields(&game.standings(""), &["place", "runs"]),
        json!([[1, 1], [2, 1], [3, 1]])
    );
    assert_contains(&game.bench.ok("report"), "run --runs 3 ranks them all");

    game.bench.ok("run exact --runs 2");
    let places = json!([["exact", 1], ["noisy", 2], ["late", null]]);
    assert_eq!(fields(&game.standings(""), &["entry", "place"]), places);
}

#[test]
fn a_comparison_pairs_the_means_of_the_runs_and_confirms_them_all() {
    let game = ScoreGame::new(&["goal = 'lower'", GENERATED, "seeds = '1-12'"]);
    game.solver("noisy", NOISY);
    game.solver("worse", &format!("n=$((n + 20)); {NOISY}"));
    game.bench.ok("run noisy --runs 2");
    let names = [
        "boards",
        "runs",
        "mean_difference",
        "better",
        "confirmed",
        "confirming_games",
    ];
    let comparison = game.json("compare noisy worse --runs 2 --json");
    assert_eq!(
        fields([&comparison], &names),
        json!([[12, 2, 20.0, "A", true, 8]])
    );

    let comparison = game.json("compare noisy worse --runs 2 --until-sure --max-boards 3 --json");
    assert_eq!(
        fields([&comparison], &["boards", "runs", "better"]),
        json!([[3, 2, null]])
    );
}

#[test]
fn shards_with_runs_merge_into_one_ranking_and_a_missing_one_is_named() {
    let game = instances(&["best_known = 'best.csv'"]);
    game.bench.write("best.csv", "a,50");
    for shard in [1, 2] {
        game.bench
            .ok(&format!("run --runs 3 --shard {shard}/2 --out part{shard}"));
    }
    let complaints = game.bench.run("merge part1").stderr;
    assert_contains(
        &complaints,
        "shard 2/2 is missing 1 game of noisy (--seed 2",
    );
    assert!(!complaints.contains("different flags"), "{complaints}");
    game.bench.ok("merge part2");
    game.remove("game.toml");
    assert_eq!(
        fields(&rankings(&game, ""), &["runs", "shared_boards"]),
        json!([[3, 3]])
    );
    let table = game.bench.ok("report --by-board --format csv");
    assert_contains(&table, "in/a.txt,exact,3,3,100,100,50,100,100,published");
}

#[test]
fn a_final_with_runs_verifies_until_a_run_is_dropped() {
    let game = ScoreGame::new(&["goal = 'lower'", GENERATED]);
    game.solver("one", "echo 1");
    game.bench.write(
        "final.toml",
        format!(
            "game = 'g'\nseeds = '1-2'\nsecret = '{}'",
            "5f1c0a9e".repeat(8)
        ),
    );
    let fingerprint = game.bench.ok("fingerprint final.toml");
    game.bench.ok("run one --boards final.toml --runs 3");
    game.bench.ok("publish public --boards final.toml");
    let verify = format!("verify --out public --fingerprint {}", fingerprint.trim());
    assert_contains(&game.bench.ok(&verify), "2 boards, 3 runs each");
    assert_eq!(
        fields(&rankings(&game, "--out public"), &["runs"]),
        json!([[3]])
    );

    let store = rusqlite::Connection::open(game.bench.path("public/results.sqlite")).unwrap();
    let drop_last = "DELETE FROM games WHERE series IN (SELECT id FROM series WHERE seed = '2')";
    store.execute(drop_last, []).unwrap();
    drop(store);
    assert_contains(
        &game.bench.run(&verify).expect(1).stdout,
        "one lacks some of the 3 runs",
    );
}

#[test]
fn gaps_are_to_the_published_score_or_else_the_best_here() {
    let game = instances(&["best_known = 'best.csv'"]);
    game.bench.write(
        "best.csv",
        "Optima\r\nname;best\r\na;80\r\nb_1%.txt;250\r\n",
    );
    let printed = game.bench.run("run --runs 4").expect(0);
    assert_contains(&printed.stderr, "best.csv has no score for in/c.txt");
    assert_contains(&printed.stdout, "is the best here for in/c.txt");
    assert_contains(
        &printed.stdout,
        "exact beats the published score on in/b_1%.txt (200 against 250)",
    );

    let table = game.bench.ok("report --by-board --format csv");
    let runs = scores(&game.bench.games("--runs 4"), "noisy", "in/a.txt");
    let mean = runs.iter().sum::<f64>() / 4.0;
    let best = runs.into_iter().fold(f64::INFINITY, f64::min);
    let [mean_gap, best_gap] = [mean, best].map(|score| (score - 80.0) * 1.25);
    for row in [
        "board,solver,runs,solved,mean,best,best_known,mean_gap,best_gap,",
        &format!("in/a.txt,noisy,4,4,{mean},{best},80,{mean_gap},{best_gap},published,"),
        "in/b_1%.txt,exact,4,4,200,200,250,-20,-20,published,",
        "in/c.txt,exact,4,4,400,400,400,0,0,here,",
        "total,exact,12,12,",
    ] {
        assert_contains(&table, row);
    }
    let latex = game.bench.ok("report --by-board --format latex");
    assert_contains(&latex, r"b\_1\% & exact & 4 & 4 & 200.0");
    assert_contains(&latex, r"& 250 & $-$20.00\% & $-$20.00\% \\");
    assert_contains(
        &game.bench.ok("report --by-board --format markdown"),
        "| †400 | 0.00% |",
    );

    // The file is no part of the game's version, and `report` reads it as it is now.
    game.bench
        .write("best.csv", "a : 50\nb_1% : 100\nc : 200\n");
    assert_eq!(rankings(&game, "")[0]["standings"][0]["of_best"], 0.5);
    assert_contains(&game.bench.ok("report"), "of published");
    assert!(
        game.bench
            .games("--runs 4")
            .iter()
            .all(|play| play["reused"] == true)
    );
    game.bench.write("best.csv", "a,1\nc,4OO\n");
    assert_contains(
        &game.bench.refusal("run"),
        "best.csv:2: '4OO' is not a number",
    );
}

#[test]
fn a_solver_without_a_score_on_some_board_has_no_totals() {
    let game = instances(&[]);
    game.solver("partial", "[ $n = 400 ] && exit 1; echo $n");
    game.bench.ok("run exact partial --runs 2");
    let table = game.bench.ok("report --by-board --format csv");
    assert_contains(&table, "in/c.txt,partial,2,0,,,400,,,here");
    assert_contains(&table, "total,partial,6,4,,,");
}

#[test]
fn only_the_latest_outside_files_are_ranked_unless_all_is_asked_for() {
    let game = instances(&[]);
    let data = game.bench.path("data/bonus");
    game.solver(
        "reader",
        &format!("echo $((n + $(cat '{}')))", data.display()),
    );
    for bonus in [3, 6, 3] {
        game.bench.write("data/bonus", bonus.to_string());
        game.bench
            .ok("run reader --allow-read data --boards in/a.txt");
        assert_eq!(
            fields(&game.standings(""), &["score"]),
            json!([[100.0 + f64::from(bonus)]])
        );
    }
    let both = game.standings("--all");
    assert_ne!(both[0]["outside"], both[1]["outside"]);
    let printed = game.bench.ok("report --all");
    for row in &both {
        let hash = row["outside"].as_str().unwrap();
        assert_contains(&printed, &format!("outside {}", &hash[..6]));
        assert_contains(&game.bench.ok("report --format csv"), hash);
    }
}

#[test]
fn best_lists_the_boards_that_are_there_now() {
    let game = instances(&[]);
    game.bench.ok("run exact");
    game.bench.write("in/a.txt", "150\n");
    game.remove("in/b_1%.txt");
    fs::rename(game.bench.path("in/c.txt"), game.bench.path("in/d.txt")).unwrap();
    game.bench.ok("run exact");
    let listed = json_lines(&game.bench.ok("best --json"));
    assert_eq!(
        fields(&listed, &["board", "best"]),
        json!([["in/a.txt", 150.0], ["in/d.txt", 400.0]])
    );
    assert_eq!(game.bench.ok("best --json --all").lines().count(), 4);
}

/// The manual's files are the blocks that follow a line with their names.
#[test]
#[ignore = "needs Python"]
fn the_manual_leads_from_a_folder_of_instances_to_the_table() {
    let bench = Bench::new();
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/guides/paper.md");
    let page = fs::read_to_string(page).unwrap();
    let parts: Vec<&str> = page.split("`:\n\n```").collect();
    for pair in parts.windows(2) {
        let name = pair[0].rsplit('`').next().unwrap();
        let (_, block) = pair[1].split_once('\n').unwrap();
        bench.write(name, block.split("```").next().unwrap());
    }
    // Both solvers go round a square, so their tours are four sides long.
    for (name, side) in [("berlin52", 3771), ("eil51", 213)] {
        let corners = format!("1 0 0\n2 {side} {side}\n3 0 {side}\n4 {side} 0");
        let instance = format!("NAME : {name}\nNODE_COORD_SECTION\n{corners}\nEOF\n");
        bench.write(&format!("instances/{name}.tsp"), instance);
    }
    for line in tutorial::commands("paper") {
        let (command, file) = line.split_once(" > ").unwrap_or((&line, "printed"));
        bench.write(file, bench.ok(command));
    }
    let read = |file| fs::read_to_string(bench.path(file)).unwrap();
    assert_contains(
        &read("table.csv"),
        "instances/eil51.tsp,sweep.py,10,10,852,852,426,100,100,",
    );
    assert_contains(
        &read("table.tex"),
        r"berlin52 & nearest.py & 10 & 10 & 15,084.0 & 15,084 & 7,542 & 100.00\%",
    );
    assert_contains(&read("printed"), "2 boards, 10 runs each");
}

#[test]
fn published_scores_among_the_boards_are_no_board_and_reach_unsaved_runs_and_publications() {
    let game = instances(&["best_known = 'in/best.csv'"]);
    game.bench.write("in/best.csv", "a,50\nb_1%,100\nc,200\n");
    let unsaved = game.bench.ok("run exact --no-save");
    assert_contains(&unsaved, "3/3 solved");
    assert_contains(&unsaved, "50.00%");

    game.bench.ok("run exact");
    game.bench.write("in/best.csv", "a,77\nb_1%,100\nc,200\n");
    game.bench.ok("publish public");
    game.remove("game.toml");
    let report = game.json("report --out public --format json");
    assert!(
        rows(&report["games"])
            .iter()
            .any(|play| play["published"] == 77.0)
    );
}

#[test]
fn a_published_score_that_could_mean_two_boards_is_refused() {
    let game = instances(&["best_known = 'best.csv'"]);
    game.bench.write("best.csv", "a,50\n");
    game.bench.write("hard/a.txt", "900\n");
    let refusal = game.bench.refusal("run exact --boards in --boards hard");
    assert_contains(&refusal, "'a' could mean both in/a.txt and hard/a.txt");
}

#[test]
fn an_entrys_page_withholds_a_reason_that_may_quote_the_reference() {
    let game = instances(&["reference = '{stem}.ans'"]);
    let toml = fs::read_to_string(game.bench.path("game.toml")).unwrap();
    game.bench
        .write("game.toml", toml.replace("{answer}", "{reference}"));
    for name in ["a", "b_1%", "c"] {
        game.bench.write(&format!("in/{name}.ans"), "HIDDEN\n");
    }
    game.set_judge("echo expected $(cat \"$1\") >&2; exit 1");
    game.entry("ann", "echo 1");
    assert_contains(&game.bench.ok("run --entries entries"), "expected HIDDEN");
    game.bench.ok("report --pages pages");
    let page = fs::read_to_string(game.bench.path("pages/ann.html")).unwrap();
    assert_contains(&page, "words are withheld");
    assert!(!page.contains("HIDDEN"));
}
