//! Each thing that containment forbids is stopped, and succeeds under `--no-sandbox`. Every target
//! is a file, listener or process that the test has made.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Command, Stdio};

use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, Scope};

use crate::bench::{
    BOARDBENCH, Bench, NEARLY_SOLVED, Printed, assert_contains, assert_verdict, game_of,
    is_available, json_lines,
};

const DEEDS: &str = "read-while-loading,read-by-link,read-by-symlink,list,create,write,truncate,\
    delete,rename,make-folder,chmod,fchmod,chown,times,tcp,udp,unix-socket,datagram-pair,signal,\
    signal-parent,signal-by-file,join-group,read-environment,read-command-line,limit,priority,\
    schedule,leave-core,shared-memory";
/// Some machines forbid these to everyone, or to all but root.
const RARER_DEEDS: &str =
    "attribute,flags,trace,read-memory,io-uring,keyring,unshare,clone-namespace,privilege";

fn with_trespasser() -> Bench {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    for name in ["private", "allowed", "truncated", "deleted", "renamed"] {
        bench.write(&format!("{name}.txt"), "text");
    }
    let folder = format!("-DFOLDER=\"{}\"", bench.path("").display());
    bench.compile("trespasses", "trespasses", &[&folder]);
    bench
}

/// A ruleset that is refused unless the kernel can enforce all of it.
fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

pub fn guards_files() -> bool {
    is_available(
        "Landlock",
        strict().handle_access(AccessFs::ReadFile).is_ok(),
    )
}

#[test]
fn each_forbidden_deed_is_stopped_and_succeeds_without_containment() {
    let bench = with_trespasser();
    if !guards_files() {
        return;
    }
    let is_enforced = |deed: &str| match deed {
        "signal" | "signal-parent" => is_available(
            "Landlock for signals",
            strict().scope(Scope::Signal).is_ok(),
        ),
        "truncate" => is_available(
            "Landlock for truncation",
            strict().handle_access(AccessFs::Truncate).is_ok(),
        ),
        "leave-core" => is_available("a second core", boardbench_sandbox::cores().len() > 1),
        _ => true,
    };
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _stream = UnixListener::bind(bench.path("stream.sock")).unwrap();
    let _datagram = UnixDatagram::bind(bench.path("datagram.sock")).unwrap();
    // It ends when its stdin closes, even if the test fails.
    let mut victim = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    fs::create_dir(bench.path("tmp")).unwrap();
    let play = |flag: &str| {
        let [tcp, udp] =
            [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
        let mut command = bench.command(&format!(
            "run trespasses --boards board.txt --json --jobs 1 --allow-read allowed.txt {flag} \
             --param deed={DEEDS},{RARER_DEEDS} --param victim={} --param tcp={tcp} \
             --param udp={udp} --time-limit 10m",
            victim.id()
        ));
        let output = command.env("TMPDIR", bench.path("tmp")).output().unwrap();
        json_lines(&Printed::from(output).expect(0).stdout)
    };
    let contained = play("");
    let free = play("--no-sandbox");
    drop(victim.stdin.take());
    victim.wait().unwrap();

    for deed in DEEDS.split(',').chain(RARER_DEEDS.split(',')) {
        let label = format!("trespasses[deed={deed}]");
        if is_enforced(deed) {
            assert_verdict(game_of(&contained, &label), "gave-up", "");
        }
        let game = game_of(&free, &label);
        if deed == "leave-core" && !is_enforced(deed) {
            continue;
        }
        if game["verdict"] != "ok" && RARER_DEEDS.split(',').any(|rarer| rarer == deed) {
            eprintln!("this machine itself forbids {deed}: {}", game["detail"]);
            // Only root can be expected to have them all.
            is_available(deed, !rustix::process::geteuid().is_root());
        } else {
            assert_verdict(game, "ok", "");
        }
    }
}

/// Those of `paths` that the trespasser can read.
fn readable<'a>(bench: &Bench, arguments: &str, paths: &[&'a str]) -> Vec<&'a str> {
    let full = |path: &str| bench.path(path).display().to_string();
    let list = paths
        .iter()
        .map(|path| full(path))
        .collect::<Vec<_>>()
        .join(",");
    let games = bench.games(&format!(
        "trespasses {arguments} --param deed=read --param 'path={list}'"
    ));
    let is_read = |path: &&str| {
        let game = game_of(&games, &format!("trespasses[path={}]", full(path)));
        game["verdict"] == "ok"
    };
    paths.iter().copied().filter(is_read).collect()
}

#[test]
fn results_boards_and_solvers_stay_closed_inside_an_open_folder() {
    let bench = with_trespasser();
    if !guards_files() {
        return;
    }
    bench.write("set/board.txt", NEARLY_SOLVED);
    bench.write("set/unplayed.txt", NEARLY_SOLVED);
    bench.write("set.toml", "files = ['set/board.txt']");
    bench.write("boards/next-week.txt", NEARLY_SOLVED);
    bench.write("data/deep/table.bin", "");
    bench.write("rival.sh", "");
    fs::rename(bench.add_fixture("gives_up"), bench.path("data/rival.so")).unwrap();
    bench.add_fixture("wins");
    let paths = [
        "data/deep/table.bin",
        "private.txt",
        "results/results.sqlite",
        "set.toml",
        "set/board.txt",
        "set/unplayed.txt",
        "boards/next-week.txt",
        "plugins/wins.so",
        "data/rival.so",
        "rival.sh",
    ];
    let read = |flags: &str| {
        let arguments = format!("data/rival.so 'exec:sh rival.sh' --boards set.toml {flags}");
        readable(&bench, &arguments, &paths)
    };
    assert_eq!(read(""), paths[..0]);
    assert_eq!(read("--allow-read data"), paths[..1]);
    assert_eq!(read("--allow-read ."), paths[..2]);
    assert_eq!(read("--allow-read . --allow-read results"), paths[..2]);
    assert_eq!(read("--no-sandbox"), paths);
}

#[test]
fn the_copies_of_other_libraries_and_inherited_descriptors_are_out_of_reach() {
    let bench = with_trespasser();
    if !guards_files() {
        return;
    }
    fs::create_dir(bench.path("tmp")).unwrap();
    bench.write_signalling(
        "copy",
        "cat tmp/cache/packages/*/copies/*/files/*/*.so >/dev/null && echo 0",
    );
    bench.write("inherit.sh", "cat <&7 >/dev/null && echo 0");
    let verdicts = |solver: &str, start: &str, flags: &str| {
        let script = format!(
            "{start} \"$0\" run trespasses 'exec:sh {solver}' --boards crystal:1 --boards board.txt \
             --param deed=list --json {flags}"
        );
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &script, BOARDBENCH])
            .env("TMPDIR", bench.path("tmp"))
            .env("BOARDBENCH_CACHE", bench.path("tmp/cache"));
        let output = shell.current_dir(bench.path("")).output().unwrap();
        let games = json_lines(&Printed::from(output).expect(0).stdout);
        let game = games.into_iter().find(|game| game["game"] == "crystal");
        game.unwrap()["verdict"].clone()
    };
    assert_eq!(verdicts("copy", "", "--allow-read ."), "crash");
    assert_eq!(verdicts("copy", "", "--no-sandbox"), "ok");
    assert_eq!(verdicts("inherit.sh", "7<private.txt", ""), "crash");
    assert_eq!(
        verdicts("inherit.sh", "7<private.txt", "--no-sandbox"),
        "ok"
    );
}

#[test]
fn work_in_a_constructor_or_a_background_thread_is_charged() {
    let bench = Bench::new();
    bench.write("board.txt", NEARLY_SOLVED);
    bench.compile("works_unseen", "constructor", &[]);
    bench.compile("works_unseen", "thread", &["-DTHREAD"]);
    let games = bench.games("constructor thread --boards board.txt --time-limit 10m");
    for solver in ["constructor", "thread"] {
        let game = game_of(&games, solver);
        assert_verdict(game, "ok", "");
        // The worker's own allowance of a few milliseconds comes off.
        assert!(game["seconds"].as_f64().unwrap() > 0.29, "{game}");
    }
}

/// Runs `line` where one system call fails.
fn run_without(bench: &Bench, call: &str, error: &str, line: &str) -> Printed {
    let defines = [format!("-DCALL=SYS_{call}"), format!("-DERROR={error}")];
    let launcher = bench.compile_program("old_kernel", &defines.each_ref().map(String::as_str));
    let mut command = Command::new(launcher);
    command.arg(BOARDBENCH).args(line.split(' '));
    command.env("BOARDBENCH_CACHE", bench.cache.path());
    command.current_dir(bench.path("")).output().unwrap().into()
}

#[test]
fn without_landlock_one_warning_says_so_and_the_rest_still_holds() {
    let bench = with_trespasser();
    let line = "run trespasses --boards board.txt --json --jobs 2 --param deed=create,chmod,list";
    let printed = run_without(&bench, "landlock_create_ruleset", "ENOSYS", line).expect(0);
    assert_eq!(printed.stderr.matches("lacks Landlock").count(), 1);
    assert_contains(&printed.stderr, "read and write your files");
    let games = json_lines(&printed.stdout);
    assert_verdict(game_of(&games, "trespasses[deed=create]"), "ok", "");
    assert_verdict(game_of(&games, "trespasses[deed=chmod]"), "gave-up", "");
}

#[test]
fn a_failure_to_contain_stops_the_run_and_blames_no_solver() {
    let bench = with_trespasser();
    if !guards_files() {
        return;
    }
    for call in ["landlock_restrict_self", "landlock_add_rule", "seccomp"] {
        let line = "run trespasses --boards board.txt --param deed=create";
        let printed = run_without(&bench, call, "ENOMEM", line).expect(2);
        assert_contains(&printed.stderr, "cannot contain");
        assert!(!bench.path("new.txt").exists());
    }
    assert_eq!(bench.ok("report --format csv").lines().count(), 1);
}
