//! `run --slurm`, against the stand-ins in `fixtures/slurm/`. `.ci/slurm` uses a real one.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::bench::{Bench, NEARLY_SOLVED, Printed, assert_contains, eventually, json_lines};
use crate::shards::essence;

/// A program that places nothing. While `gate` exists, it hangs in every game but its first.
const GATED: &str = "echo >> played
while [ -e gate ] && [ $(wc -l < played) -gt 1 ]; do sleep 0.05; done
echo 0";
const GATED_RUN: &str =
    "'exec:sh gated' --boards crystal:1-4 --no-sandbox --time-limit 1h --slurm 1 --json";

fn cluster(conditions: &[&str]) -> Bench {
    let bench = Bench::new();
    fs::create_dir(bench.path("queue")).unwrap();
    bench.write_signalling("gated", GATED);
    for file in conditions {
        bench.write(file, "");
    }
    bench
}

fn command(bench: &Bench, line: &str) -> Command {
    let mocks = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/slurm/bin");
    let path = format!("{}:{}", mocks.display(), std::env::var("PATH").unwrap());
    let mut command = bench.command(&format!("run {line}"));
    command
        .env("PATH", path)
        .env("MOCK_SLURM", bench.path("queue"));
    command.env("TMPDIR", bench.path(""));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn start(bench: &Bench, line: &str) -> Child {
    command(bench, line).spawn().unwrap()
}

fn finish(host: Child) -> Printed {
    host.wait_with_output().unwrap().into()
}

fn run(bench: &Bench, line: &str) -> Printed {
    finish(start(bench, line))
}

fn lines_in(bench: &Bench, file: &str) -> Vec<String> {
    let text = fs::read_to_string(bench.path(file)).unwrap_or_default();
    text.lines().map(str::to_owned).collect()
}

/// Whether the state of a run holds a file of this name, at any depth.
fn holds(folder: &Path, name: &str) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name() == name || holds(&entry.path(), name))
}

fn await_file(bench: &Bench, name: &str) {
    eventually(name, || holds(&bench.path("results/slurm"), name));
}

/// Starts [`GATED_RUN`], and returns when one game is saved and the next hangs.
fn start_gated(bench: &Bench, flags: &str) -> Child {
    let host = start(bench, &format!("{GATED_RUN} {flags}"));
    await_file(bench, "progress-1");
    await_file(bench, "ticket");
    eventually("the task can be cancelled", || {
        !lines_in(bench, "queue/101_1.pid").is_empty()
    });
    eventually("a game hangs", || lines_in(bench, "played").len() == 2);
    host
}

fn solved(printed: &Printed) -> usize {
    let games = json_lines(&printed.stdout);
    games.iter().filter(|game| game["verdict"] == "ok").count()
}

#[test]
fn an_array_gives_the_games_and_report_of_a_local_run() {
    let bench = cluster(&[]);
    bench.add_fixture("gives_up");
    bench.write("bad.so", "not a library");
    bench.write("board.txt", NEARLY_SOLVED);
    let line = "protein-simple 'gives_up[a=1]' 'gives_up[a=2]' ./bad.so --seed 3 \
                --boards protein-8:1-4 --boards board.txt";
    let printed = run(&bench, &format!("{line} --slurm 3 --json --strict")).expect(1);
    assert_eq!(
        printed.stderr,
        "Submitted 15 games as job 101, in 3 shards.\nPlots and replays: results/report.html\n"
    );
    let remote = json_lines(&printed.stdout);
    let local = bench.games(&format!("{line} --out local"));
    assert_eq!(essence(&remote), essence(&local));
    assert!(remote.iter().all(|game| game["reused"] == false));
    assert!(!bench.path("results/slurm").exists());

    let report = run(&bench, &format!("{line} --slurm 3")).expect(0).stdout;
    assert_eq!(report, bench.ok(&format!("run {line}")));
    assert!(!bench.path("queue/102.args").exists());
}

#[test]
fn only_games_that_the_store_lacks_are_submitted_unless_fresh() {
    let bench = cluster(&[]);
    bench.add_fixture("gives_up");
    bench.ok("run gives_up --boards protein-8:1-3");
    let line = "gives_up --boards protein-8:1-5 --slurm 3 --json";
    let reused = |printed: &Printed| -> Vec<Value> {
        let games = json_lines(&printed.stdout);
        games.iter().map(|game| game["reused"].clone()).collect()
    };
    let printed = run(&bench, line).expect(0);
    assert_contains(&printed.stderr, "Submitted 2 games as job 101, in 2 shards");
    assert_eq!(reused(&printed), [true, true, true, false, false]);
    let printed = run(&bench, &format!("{line} --fresh")).expect(0);
    assert_eq!(reused(&printed), [false; 5]);
}

#[test]
fn an_earlier_program_brings_its_own_files_to_the_nodes() {
    let bench = cluster(&[]);
    let manifest = "game = 'crystal'\ncommand = 'sh mine.sh'";
    bench.write("plugins/mine/solver.toml", manifest);
    bench.write("plugins/mine/mine.sh", "cat word >&2; echo $a >&2; echo 0");
    for word in ["old", "new"] {
        bench.write("plugins/mine/word", word);
        bench.ok("run mine --boards crystal:1");
    }
    let line = "'mine@1[a=1]' 'mine@1[a=2]' mine --boards crystal:2-3 --slurm 2 --json";
    let printed = run(&bench, line).expect(0);
    assert_contains(&printed.stderr, "Submitted 6 games as job 101, in 2 shards");
    let games = json_lines(&printed.stdout);
    let logs = games
        .iter()
        .map(|game| game["log"].as_str().unwrap().trim());
    assert_eq!(logs.collect::<Vec<_>>(), ["old1", "old2", "new"].repeat(2));
    assert_eq!(games[0]["version"], 1);
}

#[test]
fn reused_games_count_in_their_new_set() {
    let bench = cluster(&[]);
    bench.add_fixture("gives_up");
    bench.write("week.toml", "game = 'protein'\nsize = 8\nseeds = '1-4'");
    bench.ok("run gives_up --boards protein-8:1-2");
    run(&bench, "gives_up --boards week.toml --slurm 1").expect(0);
    assert_contains(&bench.ok("report"), "week (protein): 4 boards");
}

#[test]
fn a_killed_shard_keeps_its_games_and_the_rest_are_submitted_again() {
    let bench = cluster(&["gate"]);
    let host = start_gated(&bench, "");
    // The hanging game must not end by itself, nor the next array's games hang.
    bench.write("queue/hold", "");
    let task = lines_in(&bench, "queue/101_1.pid")[0].parse().unwrap();
    kill_process(Pid::from_raw(task).unwrap(), Signal::KILL).unwrap();
    eventually("a second array", || bench.path("queue/102.args").exists());
    for file in ["gate", "queue/hold"] {
        fs::remove_file(bench.path(file)).unwrap();
    }
    let printed = finish(host).expect(0);
    assert_contains(&printed.stderr, "shard 1: task ended with status 137");
    assert_contains(&printed.stderr, "Submitted 3 games again as job 102");
    assert_eq!((solved(&printed), lines_in(&bench, "played").len()), (4, 5));
}

#[test]
fn shards_that_are_always_lost_are_given_up() {
    let bench = cluster(&["queue/lose"]);
    let printed = run(&bench, &format!("{GATED_RUN} --slurm-retries 1")).expect(2);
    let complaint = "4 games did not come back from Slurm in 2 submissions";
    assert_contains(&printed.stderr, complaint);
    assert!(!bench.path("queue/103.args").exists());
}

#[test]
fn ctrl_c_cancels_the_job_and_the_same_command_resumes() {
    let bench = cluster(&["gate"]);
    let host = start_gated(&bench, "--fresh");
    kill_process(Pid::from_child(&host), Signal::INT).unwrap();
    let printed = finish(host).expect(130);
    let advice = "Stopped after 1 of 4 games. The same command goes on from here.";
    assert_contains(&printed.stderr, advice);
    assert_eq!(solved(&printed), 1);
    assert!(!bench.path("queue/101_1.pid").exists());

    fs::remove_file(bench.path("gate")).unwrap();
    let printed = run(&bench, &format!("{GATED_RUN} --fresh")).expect(0);
    assert_contains(&printed.stderr, "earlier --fresh run, which lacks 3 games");
    assert_contains(&printed.stderr, "Submitted 3 games as job 102");
    assert_eq!(solved(&printed), 4);
}

#[test]
fn games_played_elsewhere_do_not_finish_an_interrupted_fresh_run() {
    let bench = cluster(&["gate"]);
    let host = start_gated(&bench, "--fresh");
    kill_process(Pid::from_child(&host), Signal::INT).unwrap();
    finish(host).expect(130);
    fs::remove_file(bench.path("gate")).unwrap();
    run(&bench, &GATED_RUN.replace("--slurm 1", "--fresh")).expect(0);

    let printed = run(&bench, &format!("{GATED_RUN} --fresh")).expect(0);
    assert_contains(&printed.stderr, "Submitted 4 games as job 102");
    assert!(!printed.stderr.contains("Going on"), "{}", printed.stderr);
}

#[test]
fn a_job_outlives_a_killed_host_and_the_same_command_takes_it_over() {
    let bench = cluster(&["gate"]);
    let mut host = start_gated(&bench, "");
    let rival = run(&bench, GATED_RUN).expect(2);
    assert_contains(&rival.stderr, "already running these games");
    host.kill().unwrap();
    host.wait().unwrap();
    let other = run(&bench, "protein-simple --boards protein-8:1 --slurm 1").expect(0);
    assert_contains(&other.stderr, "job 101 is an array of other solvers");

    bench.write("queue/outage", "");
    let host = start(&bench, GATED_RUN);
    eventually("squeue fails", || {
        lines_in(&bench, "queue/failed").len() > 1
    });
    for file in ["queue/outage", "gate"] {
        fs::remove_file(bench.path(file)).unwrap();
    }
    let printed = finish(host).expect(0);
    assert_contains(&printed.stderr, "Going on with job 101");
    assert_eq!((solved(&printed), lines_in(&bench, "played").len()), (4, 4));
}

#[test]
fn changes_while_the_job_waits_mix_no_versions_or_boards() {
    let bench = cluster(&["queue/hold"]);
    bench.write("board.txt", NEARLY_SOLVED);
    bench.write("mine.sh", "echo 'Invert(1, 1, 1, 1)'");
    bench.compile("wins", "mine", &[]);
    let host = start(
        &bench,
        "mine 'exec:sh mine.sh' --boards board.txt --slurm 1 --json",
    );
    await_file(&bench, "ticket");
    bench.compile("gives_up", "mine", &[]);
    bench.write("mine.sh", "echo rebuilt");
    bench.write("board.txt", "spoilt");
    fs::remove_file(bench.path("queue/hold")).unwrap();
    let printed = finish(host).expect(0);
    assert_eq!((solved(&printed), printed.stdout.lines().count()), (2, 2));
}

#[test]
fn options_pass_through_and_users_text_stays_text() {
    let bench = cluster(&[]);
    let text = "a $(touch x) `touch x` %j \"; touch x";
    let line = format!(
        "protein-simple --boards protein-8:1 --out '{text}' --slurm 1 --jobs 3 --strict \
         -- -pshort '--comment={text}'"
    );
    let printed = run(&bench, &line).expect(0);
    assert!(!printed.stderr.contains("warning"), "{}", printed.stderr);
    assert!(!bench.path("x").exists());
    let given = lines_in(&bench, "queue/101.args");
    for option in ["--cpus-per-task=3", "-pshort", &format!("--comment={text}")] {
        assert!(
            given.iter().any(|word| word == option),
            "{option}: {given:?}"
        );
    }
    assert_contains(&given.concat(), " %%j ");
}

#[test]
fn a_run_keeps_to_the_cores_that_slurm_gave_it() {
    let bench = cluster(&[]);
    bench.write_signalling("alone", "mkdir busy && sleep 0.1 && rmdir busy && echo 0");
    let mut host = bench.command("run 'exec:sh alone' --boards crystal:1-4 --no-sandbox --strict");
    Printed::from(host.env("SLURM_CPUS_PER_TASK", "1").output().unwrap()).expect(0);
    let line = "'exec:sh alone' --boards crystal:5-8 --no-sandbox --strict --slurm 1";
    run(&bench, line).expect(0);
}

#[test]
fn what_cannot_be_submitted_is_refused_with_its_cause() {
    let bench = cluster(&["queue/refuse"]);
    for (line, cause) in [
        ("--slurm 2", "invalid partition"),
        ("--slurm 0", "--slurm"),
        ("--slurm 2 --shard 1/2", "cannot be used with"),
        ("--slurm 2 -- --array=1-9", "--array cannot be used"),
        ("--slurm 2 -- --quiet", "--quiet cannot be used"),
        ("--slurm 2 -- --qui", "--quiet cannot be used"),
        ("--slurm 2 -- -vQ", "-Q cannot be used"),
        ("--slurm 2 -- --test", "--test-only cannot be used"),
        (
            "--slurm 2 -- -Jqueue --wait-all-nodes=1",
            "invalid partition",
        ),
        ("-- --time=5", "--slurm"),
    ] {
        let printed = run(&bench, &format!("protein-simple {line}")).expect(2);
        assert_contains(&printed.stderr, cause);
    }
    let output = bench.command("run --slurm 2").env("PATH", "").output();
    let printed = Printed::from(output.unwrap()).expect(2);
    assert_contains(&printed.stderr, "--slurm needs sbatch");
}

#[cfg(target_os = "linux")]
#[test]
fn the_nodes_play_a_game_of_programs() {
    let bench = crate::contest::contest("tester");
    fs::create_dir(bench.path("queue")).unwrap();
    assert_eq!(solved(&run(&bench, "--slurm 2 --json").expect(0)), 4);
}

#[cfg(target_os = "linux")]
#[test]
fn the_nodes_play_the_game_as_it_was_and_refuse_opened_data_that_has_changed() {
    let bench = crate::contest::contest("judge");
    bench.write("queue/hold", "");
    bench.write("data", "1");
    let change_while_waiting = |flags: &str, file: &str| {
        bench.write("queue/hold", "");
        let host = start(
            &bench,
            &format!("--slurm 1 --slurm-retries 0 --json {flags}"),
        );
        await_file(&bench, "ticket");
        let before = fs::read(bench.path(file)).unwrap();
        bench.write(file, "spoilt");
        fs::remove_file(bench.path("queue/hold")).unwrap();
        let printed = finish(host);
        bench.write(file, before);
        printed
    };
    assert_eq!(solved(&change_while_waiting("", "toolkit").expect(0)), 4);
    let refused = change_while_waiting("--allow-read data", "data").expect(2);
    assert_contains(&refused.stderr, "4 games did not come back");
}

#[test]
fn the_runs_on_one_board_fill_the_shards_and_are_ranked_as_one() {
    let bench = cluster(&[]);
    let line = "protein-greedy --boards protein-16:1 --runs 3 --time-limit 1h --slurm 3";
    let printed = run(&bench, line).expect(0);
    assert_contains(&printed.stderr, "in 3 shards");
    assert_contains(&printed.stdout, "1/1 solved in 3 runs each");
    let report: Value = serde_json::from_str(&bench.ok("report --format json")).unwrap();
    assert_eq!(report["rankings"].as_array().unwrap().len(), 1);
    assert_eq!(report["rankings"][0]["runs"], 3);
    assert_eq!(report["games"].as_array().unwrap().len(), 3);
}

#[test]
fn a_board_takes_its_reference_to_the_nodes() {
    let bench = cluster(&[]);
    let game = "name = 'g'\ngoal = 'higher'\nboards = 'data/*.in'\nreference = '{stem}.ans'\n\
                judge = 'cat {reference}'";
    bench.write("game.toml", game);
    bench.write("data/1.in", "1\n");
    bench.write("data/1.ans", "Score = 5\n");
    let printed = run(&bench, "exec:cat --slurm 1 --json").expect(0);
    assert_eq!(json_lines(&printed.stdout)[0]["score"], 5.0);
}
