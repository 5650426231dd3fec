//! A .NET assembly with a `Move` method plays as a plugin, on .NET and on Mono. `.ci/languages`
//! installs both and runs these tests.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::Value;

use crate::bench::{
    Bench, NEARLY_SOLVED, Printed, assert_cause, assert_contains, assert_verdict, game_of,
    json_lines,
};
use crate::text_plugins::doubling;

const RUNTIMES: [&str; 2] = ["dotnet", "mono"];

/// A solver of both built-in games, which does what its parameter `deed` says.
const DEEDS: &str = r#"
using System; using System.Collections.Generic; using System.IO; using System.Threading;
public class Solver {
    static readonly string Deed = Environment.GetEnvironmentVariable("deed");
    int calls;
    public Solver() {
        if (Deed == "throw-at-first") throw new ArgumentException("no start");
        if (Deed == "slow-start") Thread.Sleep(300);
    }
    public string Move(string[] rows, int[] numbers) {
        bool isProtein = numbers.Length == 4;
        switch (Deed) {
            case "give-up": return null;
            case "throw": throw new InvalidOperationException("no luck");
            case "illegal": return isProtein ? "Invert(0, 0, 0, 0)" : "999 999 1";
            case "unreadable": return "castle";
            case "exit": Environment.Exit(3); break;
            case "abort": Environment.FailFast("enough"); break;
            case "hang": while (true) Thread.Sleep(1000);
            case "trespass": File.ReadAllText(Environment.GetEnvironmentVariable("file")); break;
            case "hoard":
                for (var kept = new List<byte[]>(); ; ) {
                    var block = new byte[1 << 20];
                    for (int at = 0; at < block.Length; at += 512) block[at] = 1;
                    kept.Add(block);
                }
            case "print":
                Console.WriteLine("seen " + rows.Length + " rows");
                Console.OpenStandardOutput().Write(new byte[] { 114, 97, 119 }, 0, 3);
                break;
        }
        return isProtein ? "Invert(1, 1, 1, 1)" : calls++ == 0 ? "0 0 1" : "";
    }
}"#;

/// A lantern at the top left lights the blue crystal, for 20 points less its cost of 3.
const CRYSTALS: &str = "2\n.1\n..\n3\n3\n3\n0\n0\n";

/// Compiles C# with Mono's compiler, whose assemblies run on both runtimes.
fn compile(bench: &Bench, source: &str, assembly: &str, flags: &[&str]) {
    bench.write("source.cs", source);
    bench.write(assembly, "");
    let mut compiler = Command::new("mcs");
    compiler
        .args(["-target:library", "source.cs", &format!("-out:{assembly}")])
        .args(flags)
        .current_dir(bench.path(""));
    Printed::from(compiler.output().unwrap()).expect(0);
}

/// Runs a command with nothing on the PATH but these tools, and those that the tests' games need.
fn run_with(bench: &Bench, tools: &[&str], line: &str) -> Printed {
    let folder = bench.cache.path().join(tools.join("-")).join("bin");
    fs::create_dir_all(&folder).unwrap();
    for tool in tools
        .iter()
        .chain(&["sh", "bash", "cat", "mkfifo", "printf", "sed"])
    {
        let _ = symlink(which::which(tool).unwrap(), folder.join(tool));
    }
    let output = bench.command(line).env("PATH", folder).output();
    output.unwrap().into()
}

fn games_on(bench: &Bench, runtime: &str, arguments: &str) -> Vec<Value> {
    let line = format!("run {arguments} --fresh --json");
    json_lines(&run_with(bench, &[runtime], &line).expect(0).stdout)
}

fn with_deeds() -> Bench {
    let bench = Bench::new();
    compile(&bench, DEEDS, "plugins/deeds.dll", &[]);
    bench.write("protein.txt", NEARLY_SOLVED);
    bench.write("crystal.txt", CRYSTALS);
    bench
}

#[test]
#[ignore = "needs .NET and Mono"]
fn each_way_to_fail_has_its_own_cause_on_both_runtimes_and_both_games() {
    let bench = with_deeds();
    let secret = bench.write("secret.txt", "");
    let trespass = format!("trespass,file={}", secret.display());
    let cases = [
        ("print", "ok", "", ""),
        ("give-up", "gave-up", "gave-up", "Move returned null"),
        (
            "throw",
            "crash",
            "threw",
            "threw an exception at move 1: System.InvalidOperationException: no luck",
        ),
        (
            "throw-at-first",
            "crash",
            "threw",
            "System.ArgumentException: no start",
        ),
        ("illegal", "illegal-move", "broken-rule", "move 1"),
        ("unreadable", "illegal-move", "unreadable-move", "castle"),
        ("exit", "crash", "exit-status", "3"),
        ("abort", "crash", "signal", "SIGABRT"),
        (&trespass, "crash", "threw", "UnauthorizedAccessException"),
    ];
    for runtime in RUNTIMES {
        for board in ["protein.txt", "crystal.txt"] {
            let play = |deed: &str, limit: &str| {
                let arguments = format!("'deeds[deed={deed}]' --boards {board} {limit}");
                games_on(&bench, runtime, &arguments).remove(0)
            };
            for (deed, verdict, cause, words) in cases {
                let game = play(deed, "--time-limit 10m");
                assert_cause(&game, verdict, cause, words);
                if deed == "print" {
                    assert_contains(game["log"].as_str().unwrap(), " rows\nraw");
                    assert_eq!(board == "crystal.txt", game["score"] == 17.0);
                }
            }
            assert_verdict(&play("hang", "--time-limit 300ms"), "timeout", "");
            let hoarded = play("hoard", "--time-limit 10m --memory-limit 256MiB");
            assert_verdict(&hoarded, "memory-limit", "");
        }
    }
}

#[test]
#[ignore = "needs .NET and Mono"]
fn the_runtimes_start_is_free_and_the_solvers_own_is_charged() {
    let bench = with_deeds();
    let text_game = doubling("judge");
    compile(&text_game, DOUBLER, "plugins/doubler.dll", &[]);
    for runtime in RUNTIMES {
        let slow = games_on(
            &bench,
            runtime,
            "'deeds[deed=slow-start]' --boards protein.txt",
        );
        assert!(slow[0]["seconds"].as_f64().unwrap() >= 0.3);
    }
    // This runtime takes longer to start than the whole time limit.
    for (bench, solver) in [
        (&bench, "deeds --boards protein.txt"),
        (&text_game, "doubler --boards 1"),
    ] {
        let [sleep, mono] = ["sleep", "mono"].map(|tool| which::which(tool).unwrap());
        let script = format!(
            "#!/bin/sh\n{} 4\nexec {} \"$@\"\n",
            sleep.display(),
            mono.display()
        );
        let late = bench.cache.path().join("mono/bin/mono");
        fs::create_dir_all(late.with_file_name("")).unwrap();
        let _ = fs::remove_file(&late);
        let mut install = Command::new("install");
        install.arg(bench.write("late", script)).arg(&late);
        assert!(install.status().unwrap().success());
        let games = games_on(bench, "mono", &format!("{solver} --time-limit 3s"));
        assert_verdict(&games[0], "ok", "");
    }
}

#[test]
#[ignore = "needs .NET and Mono"]
fn what_cannot_play_is_told_what_it_lacks() {
    let bench = with_deeds();
    let moves = "public string Move(string[] rows, int[] numbers) => null;";
    let sources = [
        (
            "none",
            "public class A { public int Move(int x) => x; }".to_owned(),
            "has no Move method",
        ),
        (
            "two",
            format!("public class A {{ {moves} }} public class B {{ {moves} }}"),
            "several classes have a Move method (A, B)",
        ),
        (
            "needy",
            format!("public class A {{ public A(int x) {{}} {moves} }}"),
            "A needs a public constructor",
        ),
        ("text", DOUBLER.to_owned(), "does not suit this game"),
    ];
    for (name, source, _) in &sources {
        compile(&bench, source, &format!("plugins/{name}.dll"), &[]);
    }
    let program = "class A { static void Main() {} }";
    compile(&bench, program, "plugins/program.dll", &["-target:exe"]);
    for runtime in RUNTIMES {
        let games = games_on(
            &bench,
            runtime,
            "none two needy text program --boards protein.txt",
        );
        for (name, _, words) in &sources {
            assert_verdict(game_of(&games, name), "load-error", words);
        }
        assert_verdict(game_of(&games, "program"), "load-error", "with a Main");
    }

    let line = "run deeds --boards protein.txt --time-limit 10m --json";
    let without = json_lines(&run_with(&bench, &[], line).expect(0).stdout);
    assert_verdict(&without[0], "load-error", "neither `dotnet` nor `mono`");
    assert_verdict(&json_lines(&bench.ok(line))[0], "ok", "");
}

#[test]
#[ignore = "needs .NET and Mono"]
fn an_entry_plays_its_latest_upload_and_its_most_derived_public_class() {
    let bench = Bench::new();
    bench.write("protein.txt", NEARLY_SOLVED);
    let gives_up = "public string Move(string[] rows, int[] numbers) => null;";
    let source = format!(
        "public abstract class Base {{\n\
             public string Move(string[] rows, int[] numbers) => Answer;\n\
             protected abstract string Answer {{ get; }} }}\n\
         public class Mine : Base {{ protected override string Answer => \"Invert(1, 1, 1, 1)\"; }}\n\
         class Old {{ {gives_up} }}"
    );
    let earlier = format!("public class Mine {{ {gives_up} }}");
    for (upload, source) in [("9001_Mine", &earlier), ("9002_Mine-1", &source)] {
        compile(&bench, source, &format!("canvas/ann_11_{upload}.dll"), &[]);
    }
    // A project comes with what its author last built, which may be stale.
    bench.write("canvas/project/Mine.csproj", "");
    bench.write("canvas/project/Mine.cs", &source);
    for folder in ["bin/Debug", "obj"] {
        compile(
            &bench,
            &earlier,
            &format!("canvas/project/{folder}/Mine.dll"),
            &[],
        );
    }
    let whole = fs::read(bench.path("canvas/project/obj/Mine.dll")).unwrap();
    bench.write("canvas/cut.dll", &whole[..whole.len() / 2]);
    let games = bench.games("--entries canvas --boards protein.txt --time-limit 10m");
    for entry in ["ann_11", "project"] {
        assert_verdict(game_of(&games, entry), "ok", "");
    }
    assert_verdict(game_of(&games, "cut"), "load-error", "truncated");
}

#[test]
#[ignore = "needs .NET and Mono"]
fn a_helper_assembly_comes_along_and_is_not_ranked() {
    let bench = Bench::new();
    bench.write("protein.txt", NEARLY_SOLVED);
    let helper = |size: u32| {
        format!(
            "public class Helper {{ public static string Move() => \"Invert(1, 1, {size}, 1)\"; }}"
        )
    };
    compile(&bench, &helper(1), "plugins/helper.dll", &[]);
    let solver = "[assembly: System.Reflection.AssemblyMetadata(\"boardbench.game\", \"protein\")]\n\
                  public static class A { public static string Move(string[] r, int[] n) => Helper.Move(); }";
    compile(
        &bench,
        solver,
        "plugins/mine.dll",
        &["-r:plugins/helper.dll"],
    );
    assert!(!bench.ok("list").contains("helper"));
    for runtime in RUNTIMES {
        let games = games_on(
            &bench,
            runtime,
            "mine --boards protein.txt --boards crystal:1",
        );
        assert_verdict(game_of(&games, "mine"), "ok", "");
    }
    compile(&bench, &helper(9), "plugins/helper.dll", &[]);
    let games = bench.games("mine@1 mine --boards protein.txt --fresh");
    let mut verdicts: Vec<_> = games.iter().map(|game| game["verdict"].as_str()).collect();
    verdicts.sort();
    assert_eq!(verdicts, [Some("illegal-move"), Some("ok")]);
}

#[test]
#[ignore = "needs .NET and Mono"]
fn the_templates_play_as_those_in_c_do_and_can_be_handed_in() {
    let bench = Bench::new();
    for (game, board, tools) in [
        ("protein", "protein-8:1", &["dotnet"][..]),
        ("crystal", "crystal:1", &["mcs", "mono"]),
    ] {
        bench.ok(&format!("new {game}-c --game {game} --lang c"));
        bench.ok(&format!(
            "new {game}-net --game {game} --lang csharp --library"
        ));
        let flags = format!("--boards {board} --time-limit 10m");
        let expected = &bench.games(&format!("{game}-c {flags}"))[0]["moves"];
        let line = format!("run {game}-net {flags} --json");
        let games = json_lines(&run_with(&bench, tools, &line).expect(0).stdout);
        assert_verdict(&games[0], "ok", "");
        assert_eq!(&games[0]["moves"], expected);

        let read = |file: &str| fs::read(bench.path(&format!("plugins/{game}-net{file}"))).unwrap();
        bench.write(&format!("{game}/built.dll"), read(".dll"));
        bench.write(&format!("{game}/source/Mine.cs"), read("/Solver.cs"));
        bench.write(&format!("{game}/source/Other.cs"), "class Other {}");
        let line = format!("run --entries {game} {flags} --json");
        let entries = json_lines(&run_with(&bench, tools, &line).expect(0).stdout);
        for entry in ["built", "source"] {
            assert_verdict(game_of(&entries, entry), "ok", "");
            assert_eq!(&game_of(&entries, entry)["moves"], expected);
        }
    }
    let line = "run ./plugins/protein-net.dll --boards protein-8:1 --json";
    fs::remove_dir_all(bench.path("plugins/protein-net")).unwrap();
    let on_mono = json_lines(&run_with(&bench, &["mono"], line).expect(0).stdout);
    assert_verdict(&on_mono[0], "load-error", "built for .NET");
    assert_contains(
        &bench.ok("check protein-net --in-process --board protein-8:1"),
        ": ok",
    );
}

/// A solver of the game of [`doubling`].
const DOUBLER: &str = r#"
public class Doubler {
    int left = -1;
    public string Move(System.IO.TextReader input) {
        if (left < 0) left = int.Parse(input.ReadLine());
        return left-- == 0 ? "" : (2 * int.Parse(input.ReadLine())).ToString();
    }
}"#;

#[test]
#[ignore = "needs .NET and Mono"]
fn a_game_made_of_programs_is_played_under_each_kind_of_judge() {
    for kind in ["judge", "interactor", "tester"] {
        let bench = doubling(kind);
        compile(&bench, DOUBLER, "plugins/doubler.dll", &[]);
        for runtime in RUNTIMES {
            let games = games_on(&bench, runtime, "doubler --boards 1 --time-limit 10m");
            assert_verdict(&games[0], "ok", "");
        }
    }
}
