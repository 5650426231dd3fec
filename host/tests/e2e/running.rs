//! Choosing solvers and boards, and what `run`, `list` and `score` print.

use std::env::consts::DLL_SUFFIX;
use std::fs;

use serde_json::{Value, json};

use crate::bench::{Bench, NEARLY_SOLVED, assert_contains, assert_verdict, game_of, json_lines};

#[test]
fn boards_and_solver_seeds_are_the_same_at_any_number_of_jobs() {
    let bench = Bench::new();
    bench.add_fixture("wins");
    let play = |flags: &str| {
        let games = bench.games(&format!(
            "wins protein-simple --boards protein-8:1-8 --fresh {flags}"
        ));
        let told =
            |game: &Value| ["board", "solver", "moves", "log"].map(|key| game[key].to_string());
        let mut told: Vec<_> = games.iter().map(told).collect();
        told.sort();
        told
    };
    let one_job = play("--jobs 1 --seed 5");
    assert_contains(&one_job[1][3], "protein 8x8 seed ");
    assert_ne!(one_job[1][3], one_job[3][3]);
    assert_eq!(one_job, play("--jobs 3 --seed 5"));
    assert_ne!(one_job, play("--jobs 1 --seed 6"));
}

#[test]
fn each_combination_of_parameters_is_an_entry_of_its_own() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.add_fixture("wins");
    let games = bench.games("wins 'wins[b=9]' --boards board.txt --param a=x --param b=1,2");
    assert_eq!(games.len(), 3);
    for b in [1, 2, 9] {
        let log = &game_of(&games, &format!("wins[b={b}]"))["log"];
        assert_contains(log.as_str().unwrap(), &format!(" a=x b={b}"));
    }
}

#[test]
fn every_bundled_solver_plays_and_refuses_an_unknown_parameter_by_name() {
    let bench = Bench::new();
    let boards = "--boards protein-8:1 --boards crystal:1 --time-limit 2s";
    let played = bench.games(boards);
    let refused = bench.games(&format!("{boards} --param wdith=3"));
    assert_eq!((played.len(), refused.len()), (6, 6));
    played
        .iter()
        .for_each(|game| assert_verdict(game, "ok", ""));
    refused
        .iter()
        .for_each(|game| assert_verdict(game, "gave-up", "unknown parameter wdith"));
}

#[test]
fn two_libraries_with_one_name_are_told_apart_and_a_library_shadows_a_built_in() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    fs::copy(
        bench.add_fixture("wins"),
        bench.path(&format!("plugins/copy{DLL_SUFFIX}")),
    )
    .unwrap();
    bench.compile("gives_up", "protein-simple", &[]);
    let games = bench.games("--boards board.txt");
    for file in ["copy", "wins"] {
        let label = format!("wins ({file}{DLL_SUFFIX})");
        assert_verdict(game_of(&games, &label), "ok", "");
        assert_contains(&bench.ok("list"), &label);
    }
    assert_verdict(game_of(&games, "protein-simple"), "gave-up", "too hard");
    assert_contains(&bench.ok("compare wins copy --boards board.txt"), "copy");
}

#[test]
fn a_piped_ranking_has_whole_names_and_a_failure_comes_with_the_command_that_repeats_it() {
    let bench = Bench::new();
    let long_name = "a-solver-with-a-name-that-is-far-too-long-for-the-table-to-show";
    bench.compile("gives_up", long_name, &[]);
    let line =
        format!("run {long_name} protein-simple --boards protein-8:3 --seed 4 --out 'my results'");
    let report = bench.run(&format!("{line} --strict")).expect(1).stdout;
    let lines: Vec<&str> = report.lines().collect();
    assert_contains(lines[3], long_name);
    assert!(
        lines[2].contains("protein-simple") && lines[3].ends_with("eliminated"),
        "{report}"
    );
    assert_contains(
        &report,
        "on protein-8:3: gave-up: gave up at move 1: too hard\n",
    );

    let command = lines
        .iter()
        .find_map(|line| line.strip_prefix("    boardbench run "))
        .unwrap();
    let again = bench.games(command);
    let first = json_lines(&bench.ok(&format!("{line} --json")));
    assert_eq!(again[0]["reused"], false);
    for key in ["board", "solver_seed", "detail"] {
        assert_eq!(again[0][key], game_of(&first, long_name)[key]);
    }
}

#[test]
fn a_failure_counts_as_zero_in_the_relative_score() {
    let bench = Bench::new();
    bench.write("boards/a.txt", "1\n4.\n10\n0\n0\n0\n0\n");
    bench.write("boards/b.txt", "1\n.4\n10\n0\n0\n0\n0\n");
    bench.add_fixture("lanterns");
    bench.ok("run lanterns 'exec:echo 1&& echo 0 0 4' --boards boards");
    let report: Value = serde_json::from_str(&bench.ok("report --format json")).unwrap();
    let standings = report["rankings"][0]["standings"].as_array().unwrap();
    let figures =
        |row: &Value| json!([row["mean_score"], row["relative_score"], row["eliminated"]]);
    assert_eq!(
        standings.iter().map(figures).collect::<Value>(),
        json!([[5.0, 0.5, false], [10.0, 0.5, false]])
    );
}

#[test]
fn json_and_csv_tie_each_game_to_one_ranking_and_setup() {
    let bench = Bench::new();
    bench.write("data", "");
    let choices = [
        "",
        "--seed 5",
        "--time-limit 1m",
        "--memory-limit 2GiB",
        "--no-sandbox",
        "--allow-read data",
    ];
    for flags in choices {
        bench.ok(&format!(
            "run protein-greedy[width=2] --boards protein-8:1 {flags}"
        ));
    }
    let report: Value = serde_json::from_str(&bench.ok("report --format json")).unwrap();
    let keys = [
        "game",
        "set",
        "seed",
        "time_limit",
        "memory_limit",
        "sandbox",
        "allow_read",
    ];
    let rankings = report["rankings"].as_array().unwrap();
    assert_eq!(rankings.len(), choices.len());
    for game in report["games"].as_array().unwrap() {
        let is_its = |ranking: &&Value| keys.iter().all(|key| ranking[key] == game[key]);
        let own: Vec<&Value> = rankings.iter().filter(is_its).collect();
        assert_eq!(own.len(), 1, "{game}");
        assert_eq!(own[0]["standings"][0]["version"], 1);
        assert_eq!(own[0]["standings"][0]["params"], json!({"width": "2"}));
        assert_eq!(game["setup"], report["setups"][0]);
    }
    let csv = bench.ok("report --format csv");
    let rows: Vec<&str> = csv.lines().collect();
    for (row, part) in [
        (0, ",ended,sandbox,allow_read,"),
        (1, "Z,true,,"),
        (5, "Z,false,,"),
        (6, "data,"),
    ] {
        assert!(rows[row].contains(part), "{csv}");
    }
}

#[test]
fn the_sets_in_the_boards_folder_are_the_built_in_ones() {
    let bench = Bench::new();
    for set in ["protein-8", "protein-16", "protein-32", "crystal"] {
        let file = format!("{}/../boards/{set}.toml", env!("CARGO_MANIFEST_DIR"));
        bench.write("copy.toml", fs::read(file).unwrap());
        let boards = |argument: &str| -> Vec<Value> {
            let games = bench.games(&format!("'exec:echo 0' --jobs 1 --boards {argument}"));
            games.iter().map(|game| game["board"].clone()).collect()
        };
        assert_eq!(boards(set).len(), 20);
        assert_eq!(boards(set), boards("copy.toml"));
    }
}

#[test]
fn bad_input_is_refused_with_its_place_or_the_nearest_name() {
    let bench = Bench::new();
    bench.write("q.txt", "GRBG\nRRBB\nGGQO\nRGOR\n");
    bench.write("ragged.txt", "GRBG\nRRB\nGGOO\nRGOR\n");
    bench.write("set.toml", "game = 'protein'\nsize = 7\nseeds = [1]");
    for (line, message) in [
        (
            "run --boards q.txt",
            "q.txt:3:3: 'Q' is not an amino acid (R, B, G or O)",
        ),
        (
            "run --boards ragged.txt",
            "ragged.txt:2: this row has 3 cells",
        ),
        ("run --boards set.toml", "set.toml:2:8: "),
        ("run --boards protien-32", "did you mean protein-32?"),
        ("run --boards crystal:0-5", "a crystal seed is from 1"),
        ("run protein-baem", "did you mean protein-beam?"),
        (
            "run protein-beam --boards crystal",
            "protein-beam plays protein",
        ),
        ("run ./missing.so", "./missing.so: no such file"),
        ("run protein-beam[width=1,2]", "needs --param width=1,2"),
        ("check protein-beam --board larget", "did you mean largest?"),
        ("check protein-beam --board protein", "has 20 boards"),
        ("check exec:echo --board largest", "add --game"),
        ("run exec:echo", "add --boards"),
        ("run --plugins nowhere", "no such folder"),
        ("run --time-limt 1s", "--time-limit"),
        ("run --time-limit 0", "from 1ms to 24h"),
        ("run --memory-limit lots", "like 1GiB"),
        ("run --jobs 0", "--jobs"),
        ("run --shard 5/4", "K is from 1 to N"),
        ("generate crystl --seed 1", "did you mean crystal?"),
        ("generate protein --seed 1 --size 66", "from 4 to 64"),
        ("report", "holds no results"),
    ] {
        assert_contains(&bench.refusal(line), message);
    }
    assert!(!bench.path("results").exists());
}

#[test]
fn a_board_that_may_dead_end_gets_a_warning_and_is_played() {
    let bench = Bench::new();
    bench.write("stuck.txt", "GGGG\nGRRG\nGRRG\nGGGG\n");
    let printed = bench.run("run --boards stuck.txt --json").expect(0);
    assert_contains(
        &printed.stderr,
        "warning: stuck.txt: the board may dead-end",
    );
    let games = json_lines(&printed.stdout);
    assert_eq!(games.len(), 3);
    games
        .iter()
        .for_each(|game| assert_verdict(game, "gave-up", ""));
}

#[test]
fn score_judges_a_file_of_moves() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    for (moves, status, verdict, detail) in [
        ("FlipH(1, 1, 0, 0)\nInvert(1, 1, 1, 1)\n", 0, "ok", ""),
        ("FlipH(1, 1, 0, 0)\n", 1, "unfinished", "after 1 move"),
        (
            "\nRotate90(1, 1, 0, 1)\n",
            1,
            "illegal-move",
            "moves.txt:2: move 1, Rotate90(1, 1, 0, 1)",
        ),
        (
            "Invert(1, 1, 1, 1)\nInvert(1, 1, 1, 1)\n",
            1,
            "illegal-move",
            "already over",
        ),
    ] {
        bench.write("moves.txt", moves);
        let judged = &json_lines(
            &bench
                .run("score board.txt moves.txt --json")
                .expect(status)
                .stdout,
        )[0];
        assert_verdict(judged, verdict, detail);
        assert_eq!(
            judged["score"],
            if status == 0 { json!(2.0) } else { Value::Null }
        );
    }
}

#[test]
fn names_and_logs_stay_text_in_the_terminal_markdown_and_csv() {
    let bench = Bench::new();
    let manifest = r#"name = "=cmd()|\u001b[2J</script>"
                      game = "crystal"
                      command = ["echo", "\u001b]0;x\u0007<b>*"]"#;
    bench.write("plugins/rude.toml", manifest);
    let table = bench
        .command("run rude --boards crystal:1")
        .env("CLICOLOR_FORCE", "1")
        .output();
    let table = String::from_utf8(table.unwrap().stdout).unwrap();
    assert_contains(&table, "\x1b[1m");
    assert_contains(&table, r"=cmd()|\u{1b}[2J</script>");
    assert!(!table.contains("\x1b[2J") && !table.contains('\x07'));

    let markdown = bench.ok("report --format markdown");
    assert_contains(&markdown, r"=cmd()\|\\u{1b}\[2J&lt;/script&gt;");
    assert!(!markdown.contains(['<', '\x1b', '\x07']));
    assert_contains(
        &bench.ok("report --format csv"),
        "\n'=cmd()|\\u{1b}[2J</script>,crystal,",
    );
}
