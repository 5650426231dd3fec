//! No result is lost, and no store is overwritten, whatever happens to the host or the disk.

use std::collections::BTreeSet;
use std::fs;
use std::process::Stdio;
use std::time::Duration;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use rusqlite::Connection;

use crate::bench::{Bench, Printed, assert_contains, eventually};

const STORE: &str = "results/results.sqlite";

fn count(bench: &Bench, query: &str) -> usize {
    let store = Connection::open(bench.path(STORE)).unwrap();
    store.query_row(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn fifty_kills_at_random_moments_leave_every_game_exactly_once() {
    const GAMES: usize = 3000;
    let bench = Bench::new();
    bench.add_fixture("gives_up");
    let line = format!("gives_up --boards protein-8:1-{GAMES}");
    let mut random = SmallRng::seed_from_u64(50);
    let mut announced = BTreeSet::new();
    for round in 0..50 {
        let output = fs::File::create(bench.path("games.jsonl")).unwrap();
        let mut host = bench
            .command(&format!("run {line} --json"))
            .stdout(output)
            .spawn()
            .unwrap();
        // However slow the machine, half of the kills come after the first game.
        let has_printed = || fs::metadata(bench.path("games.jsonl")).unwrap().len() > 0;
        eventually("a game is printed", || round % 2 == 0 || has_printed());
        std::thread::sleep(Duration::from_micros(random.random_range(0..80_000)));
        host.kill().unwrap();
        host.wait().unwrap();
        let printed = fs::read_to_string(bench.path("games.jsonl")).unwrap();
        for game in printed
            .lines()
            .flat_map(serde_json::from_str::<serde_json::Value>)
        {
            let is_new = announced.insert(game["board"].to_string());
            assert!(
                is_new || game["reused"] == true,
                "announced, then lost: {game}"
            );
        }
    }
    assert!(!announced.is_empty());
    assert_eq!(bench.games(&line).len(), GAMES);
    assert_eq!(count(&bench, "SELECT count(*) FROM games"), GAMES);
    assert_eq!(
        count(
            &bench,
            "SELECT count(DISTINCT board) FROM games WHERE verdict = 'gave-up'"
        ),
        GAMES
    );
}

#[test]
fn runs_at_once_into_one_folder_all_finish() {
    let bench = Bench::new();
    bench.add_fixture("gives_up");
    let start = |seeds| {
        let mut command = bench.command(&format!("run gives_up --boards protein-8:{seeds}"));
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for host in ["1-200", "1-200", "101-300"].map(start) {
        assert_contains(
            &Printed::from(host.wait_with_output().unwrap())
                .expect(0)
                .stdout,
            "0/200",
        );
    }
    assert_eq!(count(&bench, "SELECT count(*) FROM games"), 300);
}

#[test]
fn a_damaged_foreign_or_newer_store_is_refused_and_left_as_it_is() {
    let bench = Bench::new();
    bench.ok("run protein-simple --boards protein-8");
    let sound = fs::read(bench.path(STORE)).unwrap();
    let with = |at: usize, bytes: &[u8]| [&sound[..at], bytes, &sound[at + bytes.len()..]].concat();
    for (bytes, message) in [
        (b"these are my notes".repeat(50), "damaged"),
        (sound[..sound.len() / 2].to_vec(), "damaged"),
        (with(sound.len() - 8192, &[0xAA; 8192]), "damaged"),
        (
            with(60, &4u32.to_be_bytes()),
            "format version 4, from a newer boardbench",
        ),
        (with(68, b"else"), "not a boardbench store"),
    ] {
        bench.write(STORE, &bytes);
        for line in [
            "run protein-simple --boards protein-8:21",
            "report",
            "prune --keep 0",
        ] {
            let refusal = bench.refusal(line);
            assert_contains(&refusal, "results.sqlite: ");
            assert_contains(&refusal, message);
            assert!(
                fs::read(bench.path(STORE)).unwrap() == bytes,
                "{line} changed the store"
            );
        }
    }
}

#[test]
fn results_from_different_setups_are_flagged() {
    let bench = Bench::new();
    assert!(
        !bench
            .ok("run protein-simple --boards protein-8:1")
            .contains("different setups")
    );
    let store = Connection::open(bench.path(STORE)).unwrap();
    store
        .execute("UPDATE setups SET processor = 'Abacus'", [])
        .unwrap();
    for line in ["run protein-simple --boards protein-8:1-2", "report"] {
        assert_contains(&bench.ok(line), "different setups");
        assert_contains(&bench.ok(line), "1 game on Abacus");
    }
}

#[cfg(unix)]
mod disks {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;
    use crate::bench::{BOARDBENCH, json_lines};

    /// A limit on the size of files stands in for a full disk, which takes privileges to make.
    #[test]
    fn a_full_disk_is_an_error_of_the_run_and_loses_nothing() {
        let bench = Bench::new();
        let line = "protein-simple --boards protein-8:1-1500";
        let mut limited = Command::new("sh");
        limited.args([
            "-c",
            "trap '' XFSZ; ulimit -f 2000 && exec \"$@\"",
            "sh",
            BOARDBENCH,
            "run",
            "--json",
        ]);
        let output = limited
            .args(line.split(' '))
            .current_dir(bench.path(""))
            .output();
        let printed = Printed::from(output.unwrap()).expect(2);
        assert_contains(&printed.stderr, "results.sqlite: the disk is full");
        let saved = json_lines(&printed.stdout).len();
        assert!(saved > 0 && saved <= count(&bench, "SELECT count(*) FROM games"));
        assert!(bench.games(line).iter().all(|game| game["verdict"] == "ok"));
        assert_eq!(count(&bench, "SELECT count(*) FROM games"), 1500);
    }

    #[test]
    fn a_read_only_folder_is_reported_on_but_not_run_into() {
        let bench = Bench::new();
        bench.ok("run protein-simple --boards protein-8:1");
        let before = fs::read(bench.path(STORE)).unwrap();
        let set_mode =
            |name, mode| fs::set_permissions(bench.path(name), fs::Permissions::from_mode(mode));
        // Permissions don't hold root back, so root runs a copy of the host as nobody.
        let is_root = rustix::process::geteuid().is_root();
        let host = if is_root {
            bench.path("host")
        } else {
            BOARDBENCH.into()
        };
        if is_root {
            assert!(
                Command::new("cp")
                    .arg(BOARDBENCH)
                    .arg(&host)
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let unprivileged = |line: &str| {
            let mut command = Command::new(&host);
            if is_root {
                command.uid(65534);
            }
            Printed::from(
                command
                    .args(line.split(' '))
                    .current_dir(bench.path(""))
                    .output()
                    .unwrap(),
            )
        };
        for (name, mode) in [("", 0o755), (STORE, 0o444), ("results", 0o555)] {
            set_mode(name, mode).unwrap();
        }
        assert_contains(
            &unprivileged("run protein-simple").expect(2).stderr,
            "read-only",
        );
        assert_contains(&unprivileged("report").expect(0).stdout, "protein-simple");
        assert!(fs::read(bench.path(STORE)).unwrap() == before);
        set_mode("results", 0o755).unwrap();
    }
}
