//! The commands, on games of programs.
#![cfg(target_os = "linux")]

use std::fs;

use serde_json::{Value, json};

use crate::bench::{Bench, assert_contains, assert_verdict};
use crate::contest::{KINDS, contest};

fn scores(plays: &[Value]) -> Vec<f64> {
    let mut scores: Vec<_> = plays
        .iter()
        .map(|play| play["score"].as_f64().unwrap())
        .collect();
    scores.sort_by(f64::total_cmp);
    scores
}

/// A game among the plugins that echoes: the answer is its own ruling.
fn add_echo(bench: &Bench, keys: &str) {
    bench.write(
        "plugins/echo/game.toml",
        format!("goal = 'higher'\njudge = 'cat {{answer}}'\n{keys}"),
    );
}

#[test]
fn a_bare_run_plays_the_game_here_and_reuses_it_until_the_game_changes() {
    let bench = contest("judge");
    let plays = bench.games("");
    assert_eq!(scores(&plays), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(
        (&plays[0]["moves"], &plays[0]["time_limit"]),
        (&json!(["! 0"]), &json!(60.0))
    );
    let is_reused = || bench.games("--boards guess:1")[0]["reused"] == true;
    bench.set_game_key("measure = 'rank' # and a remark");
    assert!(is_reused());
    assert_contains(&bench.ok("report --format json"), r#""measure":"rank""#);
    bench.set_game_key("invalid_score = 4");
    assert!(!is_reused() && is_reused());
    bench.write("gen.sh", "echo $1 0 0 none");
    assert!(!is_reused());
    assert_verdict(&bench.games("--boards guess:3")[0], "illegal-move", "");
    assert_verdict(
        &bench.games("protein-greedy --boards protein-8:1")[0],
        "ok",
        "",
    );
}

#[test]
fn boards_are_made_in_batches_and_once() {
    let bench = Bench::new();
    let calls = bench.path("calls");
    let script = format!(
        "echo $(cat \"$1\") >> '{}'; mkdir in; n=1000\nwhile read seed; do n=$((n + 1)); echo Score = $seed > in/$n.txt; done < \"$1\"",
        calls.display()
    );
    add_echo(&bench, "generate = 'sh gen.sh {seeds}'\ngenerated = 'in'");
    bench.write("plugins/echo/gen.sh", script);
    for _ in 0..2 {
        let plays = bench.games("exec:cat --boards echo:5,9,20-22 --fresh --jobs 1");
        assert_eq!(scores(&plays), [5.0, 9.0, 20.0, 21.0, 22.0]);
        assert_eq!(fs::read_to_string(&calls).unwrap(), "5 9 20 21 22\n");
    }
    // Whichever job asks first makes its own board and all later ones.
    bench.write("calls", "");
    bench.games("exec:cat --boards echo:20-25 --jobs 2");
    let calls = fs::read_to_string(&calls).unwrap();
    let mut seeds: Vec<_> = calls.split_whitespace().collect();
    seeds.sort_unstable();
    assert_eq!(seeds, ["23", "24", "25"]);
}

#[test]
fn boards_and_answers_pass_through_byte_for_byte() {
    let bench = Bench::new();
    let board = b"\xef\xbb\xbf# a title\r\n\n\x1b[1m\xff\0\nScore = 5000000000\n\n";
    add_echo(&bench, "boards = 'in'");
    bench.write("plugins/echo/in/0007.txt", board);
    bench.write("own/0007.txt", board);
    assert_eq!(scores(&bench.games("exec:cat --game echo")), [5e9]);
    assert_eq!(
        bench.games("exec:cat --game echo --boards own/0007.txt")[0]["reused"],
        true
    );
    for line in [
        "replay exec:cat echo:7 --format board",
        "replay exec:cat echo:7 --format answer",
        "generate echo --seed 7",
    ] {
        assert_eq!(
            bench.command(line).output().unwrap().stdout,
            board,
            "{line}"
        );
    }
    assert!(!bench.ok("replay exec:cat echo:7").contains('\x1b'));
}

#[test]
fn a_board_may_be_only_its_seed_and_options() {
    let bench = Bench::new();
    let game =
        "goal = 'lower'\nfeatures = ['n']\ninteractor = 'sh say.sh {seed} {options}'\nname = 'say'";
    bench.write("game.toml", game);
    bench.write(
        "say.sh",
        "echo $(($1 + $3)); read answer; echo Score = $answer >&2",
    );
    assert_eq!(
        scores(&bench.games("'exec:head -n 1' --boards say[N=10]:1-2")),
        [11.0, 12.0]
    );
    bench.ok("verify");
}

#[test]
fn a_game_among_the_plugins_runs_only_where_it_is_named() {
    let bench = Bench::new();
    add_echo(&bench, "generate = 'sh gen.sh {seed}'\nseeds = '4'");
    let mark = bench.path("ran");
    bench.write(
        "plugins/echo/gen.sh",
        format!("touch '{}'; echo Score = $1", mark.display()),
    );
    bench.write("plugins/cat.toml", "game = 'echo'\ncommand = 'cat'");
    assert_contains(&bench.ok("list"), "echo");
    assert_contains(&bench.refusal("run cat"), "add --game echo");
    assert_contains(&bench.refusal("check cat"), "add --game echo");
    bench.ok("run cat protein-greedy");
    assert!(!mark.exists());
    assert_eq!(scores(&bench.games("--game echo")), [4.0]);

    bench.write(
        "game.toml",
        "name = 'Echo'\ngoal = 'lower'\nboards = 'plugins'\njudge = 'cat'",
    );
    assert_contains(&bench.refusal("run"), "is taken by game.toml");
}

#[test]
fn a_bad_game_file_is_refused_with_its_line_and_cause() {
    let bench = Bench::new();
    for (line, cause) in [
        ("judge = 'cat {anser}'", "answer"),
        ("jduge = 'cat'", "jduge"),
        ("measure = 'best'\njudge = 'cat'", "\"relative\""),
        ("tester = 'cat'", "{solver}"),
        ("kit = 'atcodre'", "atcoder"),
        ("judge = cat", "quote"),
    ] {
        bench.write(
            "game.toml",
            format!("goal = 'lower'\ngenerate = 'echo {{seed}}'\n{line}\nname = 'bad'"),
        );
        let refusal = bench.refusal("run exec:cat");
        assert_contains(&refusal, "game.toml:3:");
        assert_contains(&refusal, cause);
    }
}

#[test]
fn a_game_whose_files_take_in_the_solver_gets_a_warning() {
    for (entry, is_warned) in [(".", true), ("./", true), ("gen.sh", false)] {
        let bench = contest("judge");
        bench.set_game_key(&format!("files = ['{entry}']"));
        let said = bench.run("list").expect(0).stderr;
        assert_eq!(said.contains("takes in the solver"), is_warned, "{said}");
    }
}

#[test]
fn a_board_past_the_limit_is_refused() {
    let bench = Bench::new();
    add_echo(&bench, "generate = 'yes {seed}'");
    assert_contains(&bench.refusal("run exec:cat --boards echo:1"), "over 32MiB");
}

#[test]
fn an_answer_scores_the_same_alone_and_in_a_replay() {
    for kind in KINDS {
        let bench = contest(kind);
        bench.play_script("read first; echo '# hello'; echo '! 2'", "guess:7");
        bench.write("answer", bench.ok("replay mine guess:7 --format answer"));
        assert_eq!(bench.ok("score guess:7 answer"), "ok: score 6 in 2 lines\n");
        bench.write("answer", "what\n");
        assert_contains(
            &bench.run("score guess:7 answer").expect(1).stdout,
            "no move",
        );
        let given = if kind == "judge" { "7 0 0 none" } else { "0" };
        assert_contains(
            &bench.ok("replay mine guess:7"),
            &format!("\n< {given}\n> # hello\n> ! 2\n"),
        );
    }
}

#[test]
fn an_answer_is_counted_in_lines_everywhere() {
    let bench = contest("judge");
    let play = bench.play_script("printf '# a\\n# b'; exit 3", "guess:7");
    assert_verdict(&play, "crash", "after 2 lines");
    assert_contains(&bench.ok("replay mine guess:7"), "crash, 2 lines, ");
}

#[test]
fn only_the_games_that_are_shown_are_drawn() {
    let bench = contest("judge");
    let drawn = bench.path("plugins/drawn");
    bench.write(
        "draw.sh",
        format!(
            "echo >> '{}'; echo \"<svg>$(cat \"$1\")</svg>\"",
            drawn.display()
        ),
    );
    bench.set_game_key("draw = 'sh draw.sh {answer}'");
    bench.ok("run --boards guess:1-20");
    assert_eq!(fs::read_to_string(&drawn).unwrap().len(), 3);
    assert_eq!(
        bench.ok("replay mine guess:9 --format picture"),
        "<svg>! 0</svg>\n"
    );
    assert_contains(
        &bench.ok("replay mine guess:9 --format html"),
        r"\u003csvg>! 0",
    );
}

#[test]
fn parameters_are_compared_until_sure() {
    let bench = contest("interactor");
    bench.write("mine.sh", "read first; echo \"! $guess\"");
    let line = "compare mine[guess=500] mine[guess=400] --until-sure --json";
    let comparison: Value = serde_json::from_str(&bench.ok(line)).unwrap();
    assert_eq!(
        (&comparison["mean_difference"], &comparison["stopped"]),
        (&json!(-100.0), &json!("sure"))
    );
}

#[test]
fn a_watch_plays_again_when_the_game_changes() {
    let bench = contest("judge");
    let mut watch = bench.start("run --watch --boards guess:1");
    assert_contains(&watch.wait_for("Watching"), "score 2 in");
    bench.write("gen.sh", "echo 40 0 0 none");
    assert_contains(&watch.wait_for("Watching"), "score 41 in");
}

#[test]
fn shards_are_judged_again_as_they_merge_or_else_trusted_with_a_warning() {
    let bench = contest("tester");
    bench.ok("run --shard 1/2 --out one");
    bench.ok("run --shard 2/2 --out two");
    assert_contains(&bench.ok("merge one two --strict"), "Added 4 games");
    let store = rusqlite::Connection::open(bench.path("two/results.sqlite")).unwrap();
    store
        .execute("UPDATE games SET score = 1 WHERE score = 4", [])
        .unwrap();
    drop(store);
    assert_contains(
        &bench.run("merge two --out third").expect(1).stdout,
        "1 refused",
    );

    fs::remove_file(bench.path("game.toml")).unwrap();
    assert_contains(
        &bench.run("merge one --out fourth").expect(0).stderr,
        "taken on trust",
    );
    assert_contains(&bench.ok("report"), "guess: 4 boards, lower is better");
    assert_contains(&bench.ok("replay mine guess:1"), "> ! 0");
}

#[test]
fn a_sealed_final_keeps_its_seeds_secret_and_verifies_with_the_same_game_only() {
    let bench = contest("interactor");
    bench.write("gen.sh", "echo 5 0 0 none $1");
    let fingerprint = bench.ok("seal final.toml --count 3");
    assert_eq!(scores(&bench.games("--boards final.toml")), [6.0; 3]);
    let board = bench.ok("replay mine final.toml:2 --format board");
    let seed = board.split_whitespace().last().unwrap();
    assert!(seed.parse::<i64>().unwrap() > 1000);
    assert!(!bench.ok("report --format html").contains(seed));
    assert!(!bench.ok("report --format json").contains(seed));
    bench.ok("publish public --boards final.toml");
    let verify = format!("verify --out public --fingerprint {fingerprint}");
    assert_contains(&bench.ok(&verify), "agrees with 3 games");

    bench.set_game_key("invalid_score = 9");
    assert_ne!(bench.ok("fingerprint final.toml"), fingerprint);
    assert_contains(&bench.refusal(&verify), "the game guess");
}

#[test]
fn whatever_a_judge_is_made_of_is_part_of_the_game() {
    let ruling = |score: i32| format!("Score = {score}\n");
    let header = |score: i32| format!("#define RULING \"Score = {score}\"");
    let cases = [
        (
            "judge = 'cat ruling.txt'",
            "ruling.txt",
            ruling as fn(i32) -> String,
        ),
        (
            "judge = 'sh judge.sh'\ndraw = 'cat ruling.txt'\nfiles = ['ruling.txt']",
            "ruling.txt",
            ruling,
        ),
        (
            "judge = './judge'\nbuild = 'cc judge.c -o judge'\nfiles = ['*.h']",
            "ruling.h",
            header,
        ),
    ];
    let start = "name = 'own'\ngoal = 'higher'\nseeds = '1'\ngenerate = 'echo {seed}'\n";
    for (keys, file, content) in cases {
        let bench = Bench::new();
        bench.write("game.toml", format!("{start}{keys}"));
        bench.write("judge.sh", "cat ruling.txt");
        bench.write(
            "judge.c",
            "#include <stdio.h>\n#include \"ruling.h\"\nint main(void) { puts(RULING); }",
        );
        for score in [1, 2] {
            bench.write(file, content(score));
            assert_eq!(
                scores(&bench.games("exec:true")),
                [f64::from(score)],
                "{keys}"
            );
        }
    }
    let bench = Bench::new();
    bench.write("judge.c", "");
    bench.write(
        "game.toml",
        format!("{start}judge = './judge'\nbuild = 'cc judge$(echo .c)'"),
    );
    assert_contains(&bench.refusal("run exec:true"), "add it to `files`");

    bench.write(
        "game.toml",
        format!("{start}judge = './judge'\nbuild = 'true'\nfiles = ['judge']"),
    );
    let version = |program: &str| {
        fs::copy(program, bench.path("judge")).unwrap();
        bench.games("exec:true").remove(0)["game_version"].clone()
    };
    assert_ne!(version("/bin/true"), version("/bin/false"));
}
