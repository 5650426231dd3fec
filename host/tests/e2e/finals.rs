//! An organiser seals, plays and publishes a final, and anyone can verify it.

use std::fs;

use crate::bench::{Bench, assert_contains};

const SECRET: &str = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

/// Plays a final among three solvers, one of which crashes, and returns its fingerprint.
fn play_final(bench: &Bench) -> String {
    let sealed = bench.ok("seal final.toml --game protein --size 8 --count 3 --time-limit 10m");
    bench.add_fixture("segfaults");
    bench.ok("run protein-simple protein-greedy segfaults --boards final.toml");
    sealed.trim().to_owned()
}

/// Whether any file in a folder holds these bytes.
fn holds(bench: &Bench, folder: &str, bytes: &[u8]) -> bool {
    let mut files = fs::read_dir(bench.path(folder)).unwrap().flatten();
    files.any(|file| {
        let content = fs::read(file.path()).unwrap_or_default();
        content.windows(bytes.len()).any(|window| window == bytes)
    })
}

#[test]
fn a_published_final_verifies_and_gives_nothing_away() {
    let bench = Bench::new();
    let fingerprint = play_final(&bench);
    assert_eq!(bench.ok("fingerprint final.toml").trim(), fingerprint);
    bench.ok("run protein-simple --boards protein-8:1");
    assert_contains(&bench.ok("publish public --boards final.toml"), "9 games");
    bench.ok("publish whole --with-libraries --with-logs");

    let set = fs::read_to_string(bench.path("final.toml")).unwrap();
    let secret = set.rsplit('"').nth(1).unwrap();
    assert_eq!(secret.len(), 64);
    for folder in ["results", "public", "whole"] {
        assert!(!holds(&bench, folder, &secret.as_bytes()[..16]), "{folder}");
        for authors in ["last words", "boardbench_move_v1"] {
            let is_there = holds(&bench, folder, authors.as_bytes());
            assert_eq!(is_there, folder != "public", "{authors} in {folder}");
        }
    }
    for format in ["csv", "json", "html"] {
        let report = bench.ok(&format!("report --format {format}"));
        assert!(report.contains("final.toml:3") && !report.contains(&secret[..16]));
    }

    assert!(bench.path("public/report.html").is_file());
    fs::remove_file(bench.path("final.toml")).unwrap();
    let upper = fingerprint.to_uppercase();
    let verified = bench.ok(&format!("verify --out public --fingerprint {upper}"));
    assert_eq!(
        verified,
        format!(
            "final: 3 boards, 3 solvers, fingerprint {fingerprint} (as promised)\n\
             Verified: the referee agrees with 9 games.\n"
        )
    );
    let with_practice = bench.ok(&format!("verify --fingerprint {fingerprint}"));
    assert_contains(&with_practice, "(NOT a promised set)");
    assert_contains(&bench.ok("report --out public"), "eliminated");
}

#[test]
fn every_way_to_doctor_the_results_is_a_mismatch() {
    const FIRST_WIN: &str = "WHERE id = (SELECT min(id) FROM games WHERE verdict = 'ok')";
    const FIRST_LOSS: &str = "WHERE id = (SELECT min(id) FROM games WHERE verdict = 'crash')";
    let bench = Bench::new();
    let fingerprint = play_final(&bench);
    let cases = [
        (
            "UPDATE games SET score = score - 1",
            FIRST_WIN,
            "claims a score",
        ),
        (
            "UPDATE games SET time_ns = time_ns / 2",
            FIRST_WIN,
            "claims a score",
        ),
        (
            "UPDATE games SET answer = x'', move_count = 0",
            FIRST_WIN,
            "its moves give",
        ),
        (
            "UPDATE games SET verdict = 'ok', score = 2",
            FIRST_LOSS,
            "its moves give",
        ),
        (
            "UPDATE games SET verdict = 'illegal-move', detail = ''",
            FIRST_WIN,
            "a finished game",
        ),
        (
            "UPDATE games SET verdict = 'gave-up', detail = ''",
            FIRST_WIN,
            "a finished game",
        ),
        (
            "UPDATE games SET verdict = 'crash', detail = ''",
            FIRST_WIN,
            "a finished game",
        ),
        (
            "UPDATE games SET verdict = 'load-error', detail = ''",
            FIRST_WIN,
            "a solver that loaded",
        ),
        (
            "UPDATE games SET board_set = 'other'",
            "WHERE series = 1",
            "other solvers or limits",
        ),
        ("UPDATE series SET time_limit_ns = 1", "", "passed its time"),
        (
            "UPDATE series SET seed = '7'",
            "WHERE id = 1",
            "same seed and limits",
        ),
        (
            "DELETE FROM games",
            FIRST_LOSS,
            "segfaults has no game on final.toml:",
        ),
        ("UPDATE games SET current = 0", FIRST_WIN, "has no game on"),
        (
            "UPDATE games SET board_set = 'other'",
            FIRST_WIN,
            "has no game on",
        ),
        (
            "DELETE FROM games",
            "WHERE board = 2",
            "no set has the fingerprint",
        ),
        ("DELETE FROM games", "", "no set has the fingerprint"),
        (
            "UPDATE boards SET bytes = (SELECT bytes FROM boards WHERE id = 2)",
            "WHERE id = 1",
            "does not match its hash",
        ),
    ];
    for (index, (change, rows, cause)) in cases.into_iter().enumerate() {
        bench.ok(&format!("publish {index}"));
        let store = rusqlite::Connection::open(bench.path(&format!("{index}/results.sqlite")));
        let changed = store.unwrap().execute(&format!("{change} {rows}"), []);
        assert!(changed.unwrap() > 0, "{change}");
        let verified = bench.run(&format!("verify --out {index} --fingerprint {fingerprint}"));
        assert_contains(&verified.expect(1).stdout, cause);
    }
}

#[test]
fn boards_that_are_only_listed_in_a_final_are_added_boards() {
    let bench = Bench::new();
    let promised = bench.ok("seal final.toml --game protein --size 8 --count 2");
    bench.ok("run protein-simple --boards final.toml --boards protein-8:1");
    let list = "INSERT INTO listings SELECT series, board, 'final', 'final.toml:3' FROM games
                WHERE board_set = 'protein-8'";
    let store = rusqlite::Connection::open(bench.path("results/results.sqlite"));
    store.unwrap().execute(list, []).unwrap();
    let verified = bench.run(&format!("verify --fingerprint {promised}"));
    assert_contains(&verified.expect(1).stdout, "no set has the fingerprint");
}

#[test]
fn an_entry_that_met_the_boards_under_another_name_stays_in_the_final() {
    let bench = Bench::new();
    let promised = bench.ok("seal final.toml --game protein --size 8 --count 2");
    bench.add_fixture("gives_up");
    fs::copy(bench.path("final.toml"), bench.path("trial.toml")).unwrap();
    bench.ok("run gives_up --boards trial.toml:1");
    bench.ok("run gives_up protein-simple --boards final.toml");
    for (out, flags) in [("one", "--boards final.toml"), ("all", "")] {
        bench.ok(&format!("publish {out} {flags}"));
        let verified = bench.ok(&format!("verify --out {out} --fingerprint {promised}"));
        assert_contains(&verified, "final: 2 boards, 2 solvers");
        assert_eq!(verified.contains("trial"), out == "all");
    }
}

#[test]
fn publish_warns_of_a_rehearsal_that_would_spoil_the_final() {
    let bench = Bench::new();
    bench.ok("seal final.toml --game protein --size 8 --count 2");
    bench.add_fixture("gives_up");
    bench.ok("run gives_up --boards final.toml");
    let said = |out| bench.run(&format!("publish {out} --boards final.toml"));
    assert!(!said("fair").expect(0).stderr.contains("warning"));
    bench.ok("run gives_up --boards final.toml:1 --time-limit 1h");
    assert_contains(&said("unfair").expect(0).stderr, "same seed and limits");
}

#[test]
fn honest_games_on_other_boards_do_not_match_the_fingerprint() {
    let bench = Bench::new();
    let promised = bench.ok("seal final.toml --game protein --size 8 --count 3");
    let other = bench.ok("seal other/final.toml --game protein --size 8 --count 3");
    assert_ne!(promised, other);
    for (out, boards) in [
        ("swapped", "other/final.toml"),
        ("fewer", "final.toml:1-2"),
        ("more", "final.toml:1-4"),
    ] {
        bench.ok(&format!("run protein-simple --boards {boards} --out {out}"));
        bench.ok(&format!("verify --out {out}"));
        let verified = bench.run(&format!("verify --out {out} --fingerprint {promised}"));
        assert_contains(&verified.expect(1).stdout, "no set has the fingerprint");
    }
}

#[test]
fn a_final_played_in_shards_verifies_once_all_are_merged() {
    let bench = Bench::new();
    let promised = bench.ok("seal final.toml --game crystal --size 10 --count 4");
    bench.write("plugins/broken.so", "not a library");
    for (shard, status) in [(1, 1), (2, 0)] {
        let solvers = "plugins/broken.so 'exec:echo 0'";
        bench.ok(&format!(
            "run {solvers} --boards final.toml --shard {shard}/2 --out {shard}"
        ));
        bench.ok(&format!("merge {shard}"));
        let verified = bench.run(&format!("verify --fingerprint {promised}"));
        verified.expect(status);
    }
}

/// A fingerprint that an older release printed must still hold.
#[test]
fn a_secret_always_gives_the_same_boards() {
    let bench = Bench::new();
    for (game, fingerprint) in [
        (
            "protein",
            "1c68ff6e11b63706ed0c9aacbfe701ae249c8c3a6aa0b3dd9fedb10f61afdec2",
        ),
        (
            "crystal",
            "bde38edeb74433b57ad8de6c0decc454ee5b5d21fb8c891a8f96cc16e1c94f8b",
        ),
    ] {
        let set = format!("game = '{game}'\nseeds = '1-2'\nsecret = '{SECRET}'\n");
        bench.write("final.toml", set);
        assert_eq!(bench.ok("fingerprint final.toml").trim(), fingerprint);
    }
}

#[test]
fn mistakes_are_refused_without_losing_or_showing_a_secret() {
    let bench = Bench::new();
    bench.ok("seal final.toml --game protein --size 8 --count 1");
    let sealed = fs::read(bench.path("final.toml")).unwrap();
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(
            bench.path("final.toml").metadata().unwrap().mode() & 0o077,
            0
        );
    }
    bench.ok("run protein-simple --boards final.toml");
    bench.write(
        "weak.toml",
        "game = 'protein'\nseeds = 1\nsecret = 'swordfish'\n",
    );
    bench.write(
        "bare.toml",
        format!("game = 'protein'\nseeds = 1\nsecret = {SECRET}\n"),
    );
    for (line, cause) in [
        ("seal final.toml --game crystal", "exists"),
        ("seal final.txt --game crystal", ".toml"),
        ("seal new.toml --game protein --size 1", "size"),
        (
            "fingerprint weak.toml",
            "weak.toml:3:10: a secret has at least 32",
        ),
        ("fingerprint bare.toml", "bare.toml:3"),
        ("verify --fingerprint abc", "64 hexadecimal digits"),
        ("publish results", "already holds results"),
        ("publish public --boards protein-8", "no games of protein-8"),
    ] {
        let refusal = bench.refusal(line);
        assert_contains(&refusal, cause);
        assert!(!refusal.contains("swordfish") && !refusal.contains(&SECRET[..16]));
    }
    assert_eq!(fs::read(bench.path("final.toml")).unwrap(), sealed);
    assert!(!bench.path("new.toml").exists() && !bench.path("public").exists());
}
