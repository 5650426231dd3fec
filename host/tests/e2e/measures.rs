//! One measure everywhere, the best scores known, and counters and features, in a game whose
//! boards are their seeds and whose answers are their own scores.
#![cfg(unix)]

use std::fs;

use serde_json::{Value, json};

use crate::bench::{Bench, assert_contains, json_lines};

fn write_game(bench: &Bench, keys: &str) {
    let game = format!(
        "name = 'echo'\ntime_limit = '60s'\nseeds = '1-4'\ngenerate = 'sh generate.sh {{seed}}'\n\
         judge = 'sh judge.sh {{answer}}'\n{keys}"
    );
    bench.write("game.toml", game);
    bench.write("generate.sh", "echo $1");
    bench.write("judge.sh", "read score <\"$1\"; echo Score = $score");
}

fn bench(goal: &str) -> Bench {
    let bench = Bench::new();
    write_game(&bench, &format!("goal = '{goal}'\nfeatures = ['n']"));
    bench
}

/// `script` finds the board in `$n`.
fn write_solver(bench: &Bench, name: &str, script: &str) {
    let manifest = "game = 'echo'\ncommand = 'sh solve.sh'";
    bench.write(&format!("plugins/{name}/solver.toml"), manifest);
    bench.write(
        &format!("plugins/{name}/solve.sh"),
        format!("read n\n{script}"),
    );
}

#[track_caller]
fn json(bench: &Bench, line: &str) -> Value {
    serde_json::from_str(&bench.ok(line)).unwrap()
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[field].clone())
        .collect()
}

#[track_caller]
fn boards_played(bench: &Bench, line: &str) -> Value {
    column(&bench.games(&format!("{line} --jobs 1")).into(), "board")
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-9, "{found}");
}

#[test]
fn the_ranking_compare_the_gate_and_until_sure_follow_the_measure() {
    let bench = Bench::new();
    write_solver(&bench, "a", "echo $((n % 5 ? 10 : 100000))");
    write_solver(&bench, "b", "echo $((n % 5 ? 20 : 99000))");
    let compare = "compare a b --boards echo:1-30";
    for (measure, better, difference, words) in [
        ("mean", "A", -192.0, "A is better by mean score."),
        ("rank", "B", -0.6, "B is better by mean rank."),
        ("relative", "B", 0.398, "B is better by relative score."),
    ] {
        write_game(&bench, &format!("goal = 'higher'\nmeasure = '{measure}'"));
        let found = json(&bench, &format!("{compare} --json"));
        assert_eq!([&found["measure"], &found["better"]], [measure, better]);
        assert_near(&found["measure_difference"], difference);
        assert_near(&found["mean_difference"], -192.0);
        let gate = bench.run(&format!("{compare} --fail-if-worse"));
        assert_contains(&gate.expect(i32::from(better == "A")).stdout, words);
        let first = &json(&bench, "report --format json")["rankings"][0]["standings"][0];
        assert_eq!(first["solver"], better.to_lowercase());
        let undecided = bench.ok("compare a b --boards echo:1");
        assert_eq!(undecided.matches(", which decides: ").count(), 1);
    }
    let found = json(&bench, &format!("{compare} --until-sure --json"));
    assert_eq!([&found["better"], &found["stopped"]], ["B", "sure"]);

    let found = json(&bench, &format!("{compare} --margin 60% --json"));
    assert_eq!(found["more_boards"], 30);
    assert_eq!(
        [&found["margin"], &found["margin_percent"]],
        [&json!(null), &json!(60.0)]
    );
    let found = json(&bench, &format!("{compare} --margin 60 --json"));
    assert_eq!(found["better"], "B");
}

#[test]
fn a_lone_solver_is_shown_against_the_best_of_any_version_and_limit() {
    let bench = bench("lower");
    write_solver(&bench, "mine", "echo 100");
    assert!(!bench.ok("run mine --time-limit 50s").contains("record"));
    write_solver(&bench, "mine", "echo $((n * 50))");
    let text = bench.ok("run mine");
    assert_contains(&text, "79.17% of best, 1 new record.");
    assert_contains(&text, "Weakest: 50.00% of best, on echo:4.");
    let ranking = bench.ok("report --solver mine@2");
    assert_contains(&ranking, "79.17%      2/4");
    assert_contains(&ranking, "gain on echo:4 (50.00%), echo:3 (66.67%).");
    assert!(!bench.ok("run mine").contains("record"));

    let report = json(&bench, "report --format json --solver mine@2");
    assert_eq!(
        column(&report["games"], "name"),
        json!(["mine", "mine", "mine", "mine"])
    );
    let games = report["games"].as_array().unwrap();
    let standing = &report["rankings"][0]["standings"][0];
    let slowest = games.iter().map(|game| game["seconds"].as_f64().unwrap());
    assert_eq!(standing["slowest_seconds"], slowest.fold(0.0, f64::max));
    assert_eq!(bench.games("mine --boards echo:4")[0]["best"], 100.0);

    assert_eq!(
        boards_played(&bench, "mine --worst 2"),
        json!(["echo:3", "echo:4"])
    );
    write_solver(&bench, "mine", "echo 1");
    assert_eq!(boards_played(&bench, "mine --worst 1"), json!(["echo:4"]));
    assert_contains(
        &bench.refusal("run mine --worst 1 --boards echo:9"),
        "have none",
    );
}

#[test]
fn best_says_which_version_of_a_reissued_game_a_row_is_of() {
    let bench = bench("lower");
    write_solver(&bench, "mine", "echo 100");
    let version = || {
        let play = bench.games("mine --boards echo:1").remove(0);
        play["game_version"].as_str().unwrap()[..12].to_owned()
    };
    let first = version();
    assert!(!bench.ok("best").contains("game version"));
    write_game(&bench, "goal = 'higher'");
    let second = version();
    let table = bench.ok("best --all");
    let ends = table.lines().map(|line| line.rsplit("  ").next().unwrap());
    assert_eq!(ends.collect::<Vec<_>>(), ["game version", &first, &second]);
}

#[test]
fn best_answers_outlive_prune_and_merge_but_a_false_one_is_refused() {
    let bench = bench("higher");
    write_solver(&bench, "mine", "echo $((n * 10))");
    bench.ok("run mine --boards echo:1-5");
    write_solver(&bench, "mine", "echo 25");
    bench.ok("run mine");
    bench.ok("prune mine@1");
    bench.ok("merge results --out merged");
    bench.ok("publish public");
    let bests = |flags: &str| {
        column(
            &json_lines(&bench.ok(&format!("best --json {flags}"))).into(),
            "best",
        )
    };
    for out in ["results", "merged"] {
        let found = bests(&format!("--out {out} --write {out}-answers"));
        assert_eq!(found, json!([25.0, 25.0, 30.0, 40.0, 50.0]));
        let answer =
            |seed| fs::read_to_string(bench.path(&format!("{out}-answers/echo-{seed}.out")));
        assert_eq!([1, 5].map(|seed| answer(seed).unwrap()), ["25\n", "50\n"]);
    }
    assert_eq!(bests("--out public"), json!([25.0, 25.0, 25.0, 25.0]));

    let store = rusqlite::Connection::open(bench.path("results/results.sqlite")).unwrap();
    store
        .execute("UPDATE bests SET score = 99 WHERE score = 50", [])
        .unwrap();
    drop(store);
    let refusal = bench.run("merge results --out merged").expect(1).stderr;
    assert_contains(&refusal, "the best answer of mine on echo:5 is left out");
    assert_eq!(bests("--out merged")[4], 50.0);
}

#[test]
fn a_built_in_game_s_best_answer_is_judged_again_after_prune() {
    let bench = Bench::new();
    // Time counts in these scores, so either may have the best.
    let games = bench.games("protein-greedy protein-simple --boards protein-8:1");
    let best = &games[usize::from(games[1]["score"].as_f64() < games[0]["score"].as_f64())];
    bench.ok(&format!("prune {}@1", best["solver"].as_str().unwrap()));
    bench.ok("merge results --out merged");
    assert_eq!(
        json(&bench, "best --out merged --write b --json")["best"],
        best["score"]
    );
    assert_contains(
        &bench.ok("score protein-8:1 b/protein-8-1.out --json"),
        "\"ok\"",
    );
}

const COUNTING: &str = "yes filler | head -n 5000 >&2
echo \"[DATA] iters = $((n * 100))\" >&2
yes filler | head -n 5000 >&2
echo 'heat = 1' >&2; echo 'heat=0.5' >&2
echo $n";

#[test]
fn counters_and_features_are_exported_without_the_game_and_counters_stay_private() {
    let bench = bench("higher");
    write_solver(&bench, "mine", COUNTING);
    let game = bench.games("mine --boards echo:3").remove(0);
    assert!(!game["log"].as_str().unwrap().contains("iters"));
    let counters = json!({"iters": 300, "heat": 0.5});
    assert_eq!(
        [&game["counters"], &game["features"]],
        [&counters, &json!({"n": 3})]
    );
    bench.ok("publish public");
    bench.ok("publish open --with-logs");
    bench.ok("merge results --out merged");

    fs::remove_file(bench.path("game.toml")).unwrap();
    for (out, counters) in [
        ("merged", &counters),
        ("open", &counters),
        ("public", &json!({})),
    ] {
        let game = &json(&bench, &format!("report --format json --out {out}"))["games"][0];
        assert_eq!(
            [&game["counters"], &game["features"]],
            [counters, &json!({"n": 3})]
        );
    }
    let csv = bench.ok("report --format csv");
    assert_contains(
        &csv,
        ",name,best,sets,present,outside,run,published,feature:n,counter:iters,counter:heat\n",
    );
    assert_contains(&csv, ",mine,3,echo,true,,1,,3,300,0.5\n");
    assert_contains(
        &bench.ok("report"),
        "mean counters  iters  heat\nmine             300   0.5",
    );
}

#[test]
fn a_renamed_feature_reaches_the_stored_games() {
    let bench = bench("higher");
    write_solver(&bench, "mine", "echo 1");
    bench.ok("run mine --boards echo:2");
    write_game(&bench, "goal = 'higher'\nfeatures = ['size']");
    let game = bench.games("mine --boards echo:2").remove(0);
    assert_eq!(
        [&game["reused"], &game["features"]],
        [&json!(true), &json!({"size": 2})]
    );
}

#[test]
fn report_compare_and_run_filter_and_group_by_features_and_counters() {
    let bench = bench("higher");
    write_solver(&bench, "a", COUNTING);
    write_solver(&bench, "b", "echo $((5 - n))");
    let compare = |flags: &str| json(&bench, &format!("compare a b --json {flags}"));
    let report = |flags: &str| json(&bench, &format!("report --format json {flags}"));

    assert_near(&compare("--where 'n<=2'")["mean_difference"], 2.0);
    assert_eq!(report("")["games"].as_array().unwrap().len(), 4);
    assert_near(&compare("--where 'iters>200'")["mean_difference"], -2.0);
    assert_eq!(
        compare("--until-sure --max-boards 4 --where n=2..3")["boards"],
        2
    );
    let groups = &compare("--by iters --groups 2")["breakdown"];
    assert_eq!(column(groups, "from"), json!([100, 300]));
    assert_eq!(column(groups, "mean_difference"), json!([2.0, -2.0]));

    let rankings = &report("--by n --groups 2")["rankings"];
    assert_eq!(rankings[1]["group"], json!({"by": "n", "from": 3, "to": 4}));
    let leaders = [0, 1].map(|group| &rankings[group]["standings"][0]["solver"]);
    assert_eq!(leaders, ["b", "a"]);
    assert_eq!(
        column(&report("--where iters=400")["games"], "board"),
        json!(["echo:4", "echo:4"])
    );
    assert_eq!(
        column(&report("--where n=4 --solver b")["games"], "score"),
        json!([1.0])
    );
    bench.write("own/x.txt", "4\n");
    bench.ok("run b --boards own");
    assert_eq!(
        column(&report("--set own")["games"], "board"),
        json!(["own/x.txt"])
    );

    let played = boards_played(&bench, "a --fresh --where 'iters>=200' --where 'n!=3'");
    assert_eq!(played, json!(["echo:2", "echo:4"]));
    assert_eq!(
        boards_played(&bench, "a --boards echo:7-9 --where 'n>8'"),
        json!(["echo:9"])
    );

    for (line, cause) in [
        ("report --where 'itres>1'", "did you mean iters?"),
        ("report --by size", "no feature or counter 'size'"),
        ("report --where n", "a test is a name"),
        ("report --where 'n>9'", "no board has n>9"),
        ("report --solver c", "no game of c"),
        ("report --set eco", "did you mean echo?"),
        ("run a --where 'n>9'", "no board has n>9"),
        (
            "compare a b --until-sure --max-boards 4 --where 'iters>1'",
            "only features",
        ),
    ] {
        assert_contains(&bench.refusal(line), cause);
    }
}

#[test]
fn a_shuffle_plays_the_same_boards_in_an_order_of_its_own() {
    let bench = Bench::new();
    let order = |flags: &str| {
        boards_played(
            &bench,
            &format!("protein-simple --boards protein-8:1-8 {flags}"),
        )
    };
    let plain = order("");
    let first = order("--shuffle 1");
    assert_eq!(first, order("--shuffle 1"));
    assert!(first != plain && first != order("--shuffle 2"));
    let mut sorted = first.as_array().unwrap().clone();
    sorted.sort_by_key(Value::to_string);
    assert_eq!(Value::from(sorted), plain);
}

#[test]
fn failures_with_one_cause_are_listed_once() {
    let bench = bench("higher");
    write_solver(
        &bench,
        "mine",
        "echo \"stuck at $n\" >&2; exit $((n == 1 ? 4 : 3))",
    );
    let text = bench.ok("run mine");
    assert_contains(
        &text,
        "mine@1, 3 times, first on echo:2: crash: exited with status 3",
    );
    assert_contains(&text, "mine@1 on echo:1: crash: exited with status 4");
    assert_eq!(text.matches("boardbench run").count(), 2);
}
