//! A fault of the machine is never a solver's verdict, and never goes unsaid.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rusqlite::Connection;
use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::bench::{
    BOARDBENCH, Bench, NEARLY_SOLVED, Printed, assert_contains, assert_verdict, eventually,
    is_available, json_lines,
};
use crate::contest::contest;

/// Says who started it, and answers crystal once the file `go` exists.
const GATED: &str = "echo $PPID >> parents; until [ -e go ]; do sleep 0.05; done; echo 0";
const RUN_GATED: &str = "run 'exec:sh gated' --time-limit 1h --no-sandbox -j1 --boards";

fn spawn(mut command: Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn finish(host: Child) -> Printed {
    host.wait_with_output().unwrap().into()
}

fn count(bench: &Bench, out: &str, rows: &str) -> usize {
    let store = Connection::open(bench.path(out).join("results.sqlite")).unwrap();
    let select = format!("SELECT count(*) FROM {rows}");
    store.query_row(&select, [], |row| row.get(0)).unwrap()
}

/// Returns when the gated solver has started for the `number`th time, with its keeper.
fn await_start(bench: &Bench, number: usize) -> Pid {
    let parents = || fs::read_to_string(bench.path("parents")).unwrap_or_default();
    eventually("a game starts", || {
        parents().matches('\n').count() >= number
    });
    Pid::from_raw(parents().lines().last().unwrap().parse().unwrap()).unwrap()
}

/// Runs a script, in which `$BOARDBENCH` is the host, after some words that start its shell.
fn shell(bench: &Bench, before: &[&str], script: &str) -> Command {
    let mut command = Command::new("env");
    command.args(before).args(["sh", "-ec", script]);
    command.env("BOARDBENCH", BOARDBENCH);
    command.env("BOARDBENCH_CACHE", bench.cache.path());
    command.current_dir(bench.path("")).stdin(Stdio::null());
    command
}

/// Runs a script whose mounts nobody else sees. `None` if this machine does not allow that.
pub fn with_own_mounts(bench: &Bench, script: &str) -> Option<Printed> {
    let run = |script| finish(spawn(shell(bench, &["unshare", "-rm"], script)));
    let is_allowed = run("mount -t tmpfs none plugins").status == Some(0);
    is_available("user namespaces", is_allowed).then(|| run(script))
}

/// Root is held back by neither modes nor a limit on processes, so it gives way to another user.
pub fn without_privileges(bench: &Bench, before: &[&str], script: &str) -> Printed {
    let mut command = shell(bench, before, script);
    if geteuid().is_root() {
        let mut copy = Command::new("cp");
        assert!(
            copy.arg(BOARDBENCH)
                .arg(bench.path("host"))
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(bench.path(""), fs::Permissions::from_mode(0o777)).unwrap();
        // Root's own cache is closed to that user.
        fs::set_permissions(bench.cache.path(), fs::Permissions::from_mode(0o777)).unwrap();
        command.env("BOARDBENCH_CACHE", bench.cache.path().join("unprivileged"));
        // Tests that run elsewhere on the machine must not use up this user's processes.
        let user = 50_000 + std::process::id() % 10_000;
        command.uid(user).gid(user).env("BOARDBENCH", "./host");
    }
    finish(spawn(command))
}

#[test]
fn runs_that_start_together_take_different_cores() {
    let bench = Bench::new();
    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    if !is_available("two cores", allowed.count() > 1) {
        return;
    }
    bench.write_signalling(
        "meet",
        "grep Cpus_allowed_list /proc/self/status >> cores
         until [ $(wc -l < cores) = 2 ]; do sleep 0.05; done; echo 0",
    );
    // With its own copy of the cores' folders, it does not compete with the other tests.
    let script = r#"cd /sys/devices/system/cpu; all=$(echo cpu[0-9]*); cd - > /dev/null
        mount -t tmpfs none /sys/devices/system/cpu; (cd /sys/devices/system/cpu; mkdir $all)
        for round in 1 2 3 4; do
            : > cores
            for out in a b; do
                "$BOARDBENCH" run 'exec:sh meet' --boards crystal:$round -j1 --no-sandbox \
                    --time-limit 1m --out $out > /dev/null &
            done
            wait; sort -u cores | wc -l
        done"#;
    if let Some(printed) = with_own_mounts(&bench, script) {
        assert_eq!(printed.expect(0).stdout, "2\n2\n2\n2\n");
    }
}

#[test]
fn a_results_folder_that_is_deleted_or_replaced_ends_the_run() {
    for is_replaced in [false, true] {
        let bench = Bench::new();
        bench.write_signalling("gated", GATED);
        let host = spawn(bench.command(&format!("{RUN_GATED} crystal:1-3")));
        await_start(&bench, 1);
        fs::remove_dir_all(bench.path("results")).unwrap();
        if is_replaced {
            bench.ok("run protein-simple --boards protein-8:1");
        }
        bench.write("go", "");
        let said = finish(host).expect(2).stderr;
        assert_contains(&said, "results.sqlite was deleted, moved or replaced");
        assert!(!is_replaced || count(&bench, "results", "games") == 1);
    }
}

#[test]
fn a_game_whose_keeper_is_killed_is_played_again() {
    let bench = Bench::new();
    bench.write_signalling("gated", GATED);
    let host = spawn(bench.command(&format!("{RUN_GATED} crystal:1 --json")));
    kill_process(await_start(&bench, 1), Signal::KILL).unwrap();
    await_start(&bench, 2);
    bench.write("go", "");
    assert_verdict(&json_lines(&finish(host).expect(0).stdout)[0], "ok", "");
}

#[test]
fn a_temporary_folder_that_is_emptied_ends_the_run_with_no_verdict() {
    let bench = Bench::new();
    bench.write_signalling("gated", GATED);
    bench.add_fixture("lanterns");
    fs::create_dir(bench.path("tmp")).unwrap();
    let mut command = bench.command(&format!("{RUN_GATED} crystal:1-2 lanterns"));
    command.env("TMPDIR", bench.path("tmp"));
    let host = spawn(command);
    await_start(&bench, 1);
    finish(spawn(shell(&bench, &[], "rm -r tmp/*; : > go"))).expect(0);
    assert_contains(&finish(host).expect(2).stderr, "was emptied in mid-run");
    assert_eq!(count(&bench, "results", "games"), 0);
}

#[test]
fn a_scratch_folder_that_is_deleted_ends_the_run_with_no_verdict() {
    let bench = Bench::new();
    bench.write(
        "waits.sh",
        "cd \"$TMPDIR\"; : > started
         while [ -d \"$TMPDIR\" ]; do sleep 0.05; done
         : > notes && echo 0",
    );
    fs::create_dir(bench.path("tmp")).unwrap();
    let mut command = bench.command("run 'exec:sh waits.sh' --time-limit 1h --boards crystal:1");
    command.env("TMPDIR", bench.path("tmp"));
    let host = spawn(command);
    let delete = "test -e tmp/*/scratch-*/started && rm -r tmp/*/scratch-*";
    eventually("the scratch folder is deleted", || {
        shell(&bench, &[], delete).status().unwrap().success()
    });
    let printed = finish(host).expect(2);
    assert_contains(&printed.stderr, "cannot empty the scratch folder");
    assert_eq!(count(&bench, "results", "games"), 0);
}

#[test]
fn a_full_temporary_folder_ends_the_run_with_no_verdict() {
    let bench = Bench::new();
    bench.write(
        "keeps.sh",
        "head -c 3000000 /dev/zero > \"$TMPDIR/notes\" && echo 0",
    );
    bench.write(
        "tidies.sh",
        "trap 'rm \"$TMPDIR/notes\"' EXIT; head -c 3000000 /dev/zero > \"$TMPDIR/notes\" && echo 0",
    );
    for solver in ["keeps.sh", "tidies.sh"] {
        let line = format!("'exec:sh {solver}' --boards crystal:1 --time-limit 1m");
        let script = format!(
            "mkdir -p small; mount -t tmpfs -o size=1m none small
             TMPDIR=$PWD/small \"$BOARDBENCH\" run {line}"
        );
        if let Some(printed) = with_own_mounts(&bench, &script) {
            assert_contains(&printed.expect(2).stderr, "small was full");
            assert_verdict(&bench.games(&line)[0], "ok", "");
        }
    }
}

#[test]
fn prune_needs_no_temporary_room_and_a_repeat_frees_what_was_left() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    for flag in ["-O0", "-O1", "-O2"] {
        bench.compile("wins", "mine", &[flag, &format!("-Wl,-soname,{flag}")]);
        bench.ok("run mine --boards board.txt");
    }
    let change = |statement| {
        let store = Connection::open(bench.path("results/results.sqlite")).unwrap();
        store.execute_batch(statement).unwrap();
    };
    let megabytes = || {
        bench
            .path("results/results.sqlite")
            .metadata()
            .unwrap()
            .len()
            / 1_000_000
    };
    change("UPDATE libraries SET bytes = zeroblob(5000000)");
    let script = "mkdir small; mount -t tmpfs -o size=1m none small
                  TMPDIR=$PWD/small \"$BOARDBENCH\" prune --keep 2";
    if let Some(printed) = with_own_mounts(&bench, script) {
        printed.expect(0);
        assert_eq!(megabytes(), 10);
    }
    change("DELETE FROM libraries");
    bench.ok("prune --keep 5");
    assert_eq!(megabytes(), 0);
}

#[test]
fn a_solver_that_uses_up_the_users_processes_harms_no_other_game() {
    let bench = Bench::new();
    bench.compile_program("crowds", &[]);
    bench.write("plain.sh", "sleep 0.05; echo 0 | cat");
    // In a namespace of its own, the user's other processes do not count.
    let before = ["unshare", "-U", "prlimit", "--nproc=40"];
    let is_allowed = finish(spawn(shell(&bench, &before, ":"))).status == Some(0);
    if is_available("user namespaces", is_allowed) {
        let script = "\"$BOARDBENCH\" run exec:./crowds 'exec:sh plain.sh' --boards crystal:1-8 \
                      -j2 --time-limit 1m --no-sandbox --strict --json";
        let before = if geteuid().is_root() {
            &before[2..]
        } else {
            &before
        };
        let printed = without_privileges(&bench, before, script).expect(0);
        assert_eq!(json_lines(&printed.stdout).len(), 16);
    }
}

#[test]
fn merges_of_one_source_at_once_add_each_game_once() {
    let bench = Bench::new();
    bench.ok("run protein-simple --boards protein-8:1-200 --out source");
    let merges = [(); 3].map(|()| spawn(bench.command("merge source --out all")));
    let added = merges.map(|merge| {
        let summary = finish(merge).expect(0).stdout;
        summary.split(' ').nth(1).unwrap().parse::<usize>().unwrap()
    });
    assert_eq!(added.iter().sum::<usize>(), 200);
    assert_eq!(count(&bench, "all", "games"), 200);
}

#[test]
fn a_shard_of_a_million_boards_makes_only_its_own() {
    let bench = contest("judge");
    let notes = Bench::new();
    let made = notes.path("made");
    let generator = format!("echo $1 >> '{}'; echo $1 0 0 none", made.display());
    bench.write("gen.sh", generator);
    bench.ok("run mine --boards guess:1-1000000 --shard 7/500000 -j1 --strict");
    assert_eq!(fs::read_to_string(made).unwrap(), "7\n500007\n");
}

#[test]
fn two_seeds_that_give_one_board_leave_no_gap() {
    let bench = contest("judge");
    for shard in [1, 2] {
        bench.ok(&format!(
            "run mine --boards guess:1,101,201,2 --shard {shard}/2 --out s{shard}"
        ));
    }
    assert_contains(&bench.ok("merge s1 --out half"), "2 missing");
    bench.ok("merge s1 s2 --out all --strict");
}

#[test]
fn a_file_system_without_locks_is_named() {
    for error in ["-DERROR=ENOLCK", "-DERROR=ENOSYS"] {
        let bench = Bench::new();
        bench.compile_program("no_locks", &[error]);
        let run = shell(
            &bench,
            &["./no_locks", "/usr/bin/env"],
            "\"$BOARDBENCH\" run protein-simple",
        );
        assert_contains(&finish(spawn(run)).expect(2).stderr, "has no locks");
    }
}

#[test]
fn a_limit_on_file_size_is_named_and_is_no_verdict() {
    let bench = Bench::new();
    bench.write(
        "notes.sh",
        "head -c 30000000 /dev/zero > \"$TMPDIR/notes\" && echo 0",
    );
    for (blocks, line) in [
        (100, "protein-simple"),
        (
            10000,
            "'exec:sh notes.sh' --boards crystal:1 --time-limit 1m",
        ),
    ] {
        let script = format!("ulimit -f {blocks}; \"$BOARDBENCH\" run {line}");
        let said = finish(spawn(shell(&bench, &[], &script))).expect(2).stderr;
        assert_contains(&said, "`ulimit -f`");
    }
    assert_eq!(count(&bench, "results", "games WHERE verdict != 'ok'"), 0);
}

#[test]
fn ctrl_c_ends_a_run_that_waits_for_its_store_and_leaves_no_temporary_file() {
    let bench = Bench::new();
    bench.write_signalling("gated", GATED);
    fs::create_dir(bench.path("tmp")).unwrap();
    let mut command = bench.command(&format!("{RUN_GATED} crystal:1-2"));
    command.env("TMPDIR", bench.path("tmp"));
    let host = spawn(command);
    await_start(&bench, 1);
    let store = Connection::open(bench.path("results/results.sqlite")).unwrap();
    store.execute_batch("BEGIN IMMEDIATE").unwrap();
    bench.write("go", "");
    await_start(&bench, 2);
    kill_process(Pid::from_child(&host), Signal::INT).unwrap();
    // Had it waited for the lock, it would have complained of it.
    assert_eq!(finish(host).expect(130).stderr, "");
    assert_eq!(fs::read_dir(bench.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_program_that_can_be_run_but_not_read_plays() {
    let bench = Bench::new();
    let program = bench.compile_program("works", &[]);
    fs::set_permissions(program, fs::Permissions::from_mode(0o111)).unwrap();
    let script = "\"$BOARDBENCH\" run 'exec:./works 0' --boards crystal:1 --time-limit 1m --strict";
    without_privileges(&bench, &[], script).expect(0);
}
