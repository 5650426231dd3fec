//! Games are reused, and a rebuilt solver is a new version beside the old.

use serde_json::Value;

use crate::bench::{Bench, NEARLY_SOLVED, assert_contains, assert_verdict, game_of};

fn reused(games: &[Value]) -> usize {
    games.iter().filter(|game| game["reused"] == true).count()
}

#[test]
fn a_game_is_reused_only_if_nothing_that_it_depends_on_has_changed() {
    let bench = Bench::new();
    bench.add_fixture("gives_up");
    let play =
        |flags: &str| reused(&bench.games(&format!("gives_up --boards protein-8:1-3 {flags}")));
    assert_eq!([play(""), play("--jobs 1"), play("--fresh")], [0, 3, 0]);
    assert_eq!(bench.ok("report --format csv").lines().count(), 4);
    assert_contains(
        &bench.ok("run gives_up --boards protein-8:3-4"),
        "1 of 2 games reused",
    );
    for flags in [
        "--seed 1",
        "--time-limit 9s",
        "--memory-limit 2GiB",
        "--param a=1",
        "--no-sandbox",
    ] {
        assert_eq!(play(flags), 0, "{flags}");
    }
    bench.write(
        "renamed.txt",
        bench.ok("generate protein --size 8 --seed 2"),
    );
    assert_eq!(reused(&bench.games("gives_up --boards renamed.txt")), 1);
}

#[test]
fn earlier_versions_are_named_played_tagged_and_pruned() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.compile("gives_up", "mine", &[]);
    bench.ok("run mine --boards protein-8:1 --tag first");
    bench.compile("illegal", "mine", &[]);
    bench.ok("run mine --boards protein-8:1");
    bench.compile("wins", "mine", &[]);

    for _ in 0..2 {
        let games = bench.games("mine mine@previous mine@first --boards board.txt");
        assert_verdict(game_of(&games, "mine"), "ok", "");
        assert_verdict(game_of(&games, "mine@2"), "illegal-move", "");
        assert_verdict(game_of(&games, "mine@first"), "gave-up", "");
    }
    assert_contains(&bench.refusal("run mine@frist"), "did you mean first?");
    assert_contains(&bench.refusal("prune mine"), "name a version");

    let listed = || -> Vec<String> {
        let table = bench.ok("versions mine");
        table
            .lines()
            .skip(1)
            .map(|row| row[..6].to_owned())
            .collect()
    };
    bench.ok("prune --keep 1 --dry-run");
    assert_eq!(listed(), ["mine@3", "mine@2", "mine@1"]);
    bench.ok("prune --keep 1");
    assert_eq!(listed(), ["mine@3", "mine@1"]);
    bench.ok("tag mine first");
    bench.ok("prune mine --keep 1");
    assert_eq!(listed(), ["mine@3"]);
    assert_eq!(bench.ok("report --format csv").lines().count(), 2);
}

#[test]
fn previous_is_one_version_to_every_command() {
    let bench = Bench::new();
    for source in ["gives_up", "illegal"] {
        bench.compile(source, "mine", &[]);
        bench.ok("run mine --boards protein-8:1");
    }
    bench.compile("wins", "mine", &[]);
    let tagged = || bench.run("tag mine@previous x --plugins plugins").expect(0);
    let games = bench.games("mine@previous --boards protein-8:1");
    assert_eq!(games[0]["version"], 2);
    assert_eq!(tagged().stderr, "mine@x is mine@2.\n");
    assert_contains(&bench.ok("prune mine@previous --dry-run"), "mine@2");
    assert_contains(
        &bench.ok("replay mine@previous protein-8:1"),
        "illegal-move",
    );

    std::fs::rename(bench.path("plugins"), bench.path("moved")).unwrap();
    assert_contains(&bench.ok("prune mine@previous --dry-run"), "mine@1");
    assert_contains(&bench.ok("prune mine@previous --plugins moved"), "mine@2");
}

#[test]
fn merged_versions_keep_their_order_and_a_failed_build_is_never_previous() {
    let bench = Bench::new();
    let play = |source, out| {
        let library = bench.compile(source, "mine", &[]);
        bench.ok(&format!("run mine --boards protein-8:1 --out {out}"));
        library
    };
    let verdict = |solver: &str, out: &str| {
        bench.games(&format!("{solver} --boards protein-8:1 --out {out}"))[0]["verdict"].clone()
    };
    play("aborts", "old");
    std::fs::write(play("gives_up", "old"), "").unwrap();
    bench.ok("run mine --boards protein-8:1 --out old");
    play("illegal", "new");

    bench.ok("merge old --out empty");
    bench.ok("publish public --out old --with-libraries");
    bench.ok("merge old --out new");
    for out in ["empty", "public", "new", "new"] {
        assert_eq!(verdict("mine@previous", out), "gave-up", "{out}");
    }
    bench.compile("gives_up", "mine", &[]);
    for out in ["empty", "public"] {
        assert_eq!(verdict("mine@previous", out), "crash", "{out}");
    }

    // With only merged versions left, a new build still comes after them.
    bench.ok("prune mine@1 --out new");
    bench.ok("prune mine@4 --out new");
    play("illegal", "new");
    assert_eq!(verdict("mine@latest", "new"), "illegal-move");
}

#[test]
#[cfg(unix)]
fn a_programs_version_covers_the_files_that_its_command_names() {
    let bench = Bench::new();
    let play = || {
        bench
            .games("'exec:sh solve.sh' --boards crystal:1")
            .remove(0)
    };
    bench.write("solve.sh", "echo 0");
    assert_eq!([&play()["reused"], &play()["reused"]], [false, true]);
    bench.write("solve.sh", "echo 1");
    assert_verdict(&play(), "crash", "");

    // As in a store of format 1, which kept no program's files.
    let store = rusqlite::Connection::open(bench.path("results/results.sqlite")).unwrap();
    store.execute("DELETE FROM archives", []).unwrap();
    let earlier = bench
        .run("run 'exec:sh solve.sh@previous' --boards crystal:1-2")
        .expect(0);
    assert_contains(&earlier.stdout, "@1 on crystal:1: score 0");
    assert_contains(&earlier.stderr, "left out");
    let gate = "run 'exec:sh solve.sh@previous' --boards crystal:1-2 --strict";
    assert_contains(&bench.refusal(gate), "only 1 of 2 games");
}

#[test]
#[cfg(unix)]
fn files_replaced_in_mid_run_mix_no_versions() {
    let bench = Bench::new();
    bench.compile("gives_up", "mine", &[]);
    bench.compile("aborts", "other", &[]);
    bench.write("solve.sh", "echo before");
    bench.write_signalling(
        "meddle",
        "cp plugins/other.* plugins/mine.*; echo 'echo and after' > solve.sh",
    );
    let line =
        "mine 'exec:sh solve.sh' 'exec:sh meddle' --boards protein-8:1-3 --jobs 1 --no-sandbox";
    let games = bench.games(line);
    let of = |solver: &'static str| games.iter().filter(move |game| game["solver"] == solver);
    assert_eq!(
        of("mine")
            .filter(|game| game["verdict"] == "gave-up")
            .count(),
        3
    );
    assert_eq!(of("exec:sh solve.sh").count(), 3);
    of("exec:sh solve.sh").for_each(|game| assert_verdict(game, "illegal-move", "before"));
    assert_verdict(
        &bench.games("plugins/mine.so --boards protein-8:1")[0],
        "crash",
        "",
    );
}

#[test]
fn a_game_counts_in_every_set_that_holds_its_board() {
    let bench = Bench::new();
    bench.write("week.toml", "game = 'protein'\nsize = 8\nseeds = '1-4'");
    bench.add_fixture("gives_up");
    for boards in ["protein-8:1-2", "week.toml", "protein-8:4 --fresh"] {
        bench.ok(&format!("run gives_up --boards {boards}"));
    }
    bench.ok("merge results --out merged");
    for out in ["results", "merged"] {
        let report = bench.ok(&format!("report --out {out}"));
        assert_contains(&report, "protein-8: 3 boards");
        assert_contains(&report, "week (protein): 4 boards");
        assert_eq!(
            bench
                .ok(&format!("report --out {out} --format csv"))
                .lines()
                .count(),
            5
        );
    }
}

#[test]
fn neither_a_copy_nor_a_broken_build_takes_a_solvers_history() {
    let bench = Bench::new();
    let library = bench.compile("gives_up", "mine", &[]);
    bench.ok("run mine --boards protein-8:1 --tag best");
    let copy = library
        .with_file_name("old")
        .with_extension(library.extension().unwrap());
    std::fs::copy(&library, &copy).unwrap();
    assert_eq!(reused(&bench.games("mine --boards protein-8:1")), 1);

    std::fs::remove_file(copy).unwrap();
    std::fs::write(&library, "").unwrap();
    bench.ok("run mine --boards protein-8:1 --tag best");
    assert_verdict(
        &bench.games("mine@best --boards protein-8:1")[0],
        "gave-up",
        "",
    );
    bench.compile("gives_up", "mine", &[]);
    assert_contains(&bench.refusal("run mine@previous"), "no other version");
}

#[test]
fn a_solver_that_solved_nothing_does_not_decide_which_boards_count() {
    let bench = Bench::new();
    bench.add_fixture("gives_up");
    bench.ok("run protein-simple --boards protein-8:1-2");
    bench.ok("run gives_up --boards protein-8:11-20");
    let report = bench.ok("report");
    assert_contains(&report, "\n1  protein-simple");
    assert_contains(&report, "\n-  gives_up");
}
