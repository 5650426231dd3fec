//! Plugins and programs in games made of programs, under the watchdog and in the foreground.
#![cfg(target_os = "linux")]

use std::process::Command;

use serde_json::Value;

use crate::bench::{BOARDBENCH, Bench, Printed, assert_contains, assert_verdict, is_available};
use crate::contest::{INTERACTIVE, KINDS};

/// Tells the count and the first number in one write, and the second after the answer to the first.
/// It then ends its output, and scores the two answers' sum.
const DIALOGUE: &str = r#"trap '' PIPE
read count; read first; read second
refuse() { echo "Invalid = not a number" >&5; exit; }
printf '%s\n%s\n' $count $first >&4
a=$(sed -u 1q <&3); [ "$a" -ge 0 ] 2>/dev/null || refuse
echo $second >&4
exec 4>&-
b=$(cat <&3); [ "$b" -ge 0 ] 2>/dev/null || refuse
echo Score = $((a + b)) >&5"#;

/// The game `doubling`, whose board of seed N is the lines 2, N and 4.
pub fn doubling(kind: &str) -> Bench {
    let bench = Bench::new();
    let opening = match kind {
        "judge" => "exec 3<\"$2\" 4>/dev/null 5>&1 <\"$1\"",
        "interactor" => "exec 3<&0 4>&1 5>&2 <\"$1\" >/dev/null",
        _ => {
            "in=${1%/*}/to out=${1%/*}/from; mkfifo \"$in\" \"$out\"\n\
             \"$2\" <\"$in\" >\"$out\" & exec 4>\"$in\" 3<\"$out\" 5>&1"
        }
    };
    bench.write("judge.sh", format!("{opening}\n{DIALOGUE}"));
    let last = match kind {
        "judge" => "{answer}",
        "interactor" => "",
        _ => "{solver}",
    };
    let game = format!(
        "name = 'doubling'\ngoal = 'higher'\nseeds = '3'\ntime_limit = '5m'\n\
         generate = ['printf', '2\\n%s\\n4\\n', '{{seed}}']\n\
         {kind} = 'bash judge.sh {{board}} {last}'"
    );
    bench.write("game.toml", game);
    bench
}

#[track_caller]
fn play(bench: &Bench, solver: &str) -> Value {
    bench.games(&format!("'{solver}'")).remove(0)
}

/// The same verdict and detail in the foreground as under the watchdog.
#[track_caller]
fn assert_both_ways(bench: &Bench, solver: &str, verdict: &str, detail: &str) {
    let played = play(bench, solver);
    assert_verdict(&played, verdict, detail);
    let printed = bench.run(&format!("check '{solver}' --in-process"));
    let printed = printed.expect(i32::from(verdict != "ok")).stdout;
    match played["score"].as_f64() {
        Some(score) => assert_contains(&printed, &format!("ok: score {score} in")),
        None => assert_contains(&printed, &format!(": {verdict}: ")),
    }
    assert_contains(&printed, detail);
}

#[test]
fn cells_start_as_the_whole_board_under_a_judge_and_stay_so() {
    let bench = doubling("judge");
    bench.add_fixture("converses");
    let played = play(&bench, "converses[do=L6N8F]");
    assert_eq!(played["score"], 14.0);
    assert_eq!(played["moves"], serde_json::json!(["6", "8"]));
    assert_eq!(played["log"], "6x1[2\n3\n4\n]".repeat(5));
}

#[test]
fn cells_start_empty_in_a_dialogue_and_each_listen_adds_one_line_until_the_end() {
    let [two, three] = ["4x1[2\n3\n]", "6x1[2\n3\n4\n]"];
    let shown = format!("0x1[]2x1[2\n]{}{}", two.repeat(3), three.repeat(5));
    for kind in INTERACTIVE {
        let bench = doubling(kind);
        bench.add_fixture("converses");
        let played = play(&bench, "converses[do=LL6NLLL18F]");
        assert_eq!(played["score"], 24.0, "{kind}: {played}");
        assert_eq!(played["log"], shown, "{kind}");
        let printed = bench.ok("check 'converses[do=LL6NLLL18F]' --in-process");
        assert!(printed.starts_with(&shown), "{kind}: {printed}");
    }
}

#[test]
fn a_plugin_has_the_verdict_of_its_actions() {
    for kind in KINDS {
        let bench = doubling(kind);
        bench.add_fixture("converses");
        for (script, verdict, detail) in [
            ("LLBB6NL8NF", "ok", ""),
            ("LF", "illegal-move", "not a number"),
            ("LLxNLLLF", "illegal-move", "not a number"),
            ("LG", "gave-up", "too hard"),
            ("LP", "illegal-move", "5 (say), 6 (listen)"),
        ] {
            println!("{kind}: {script}");
            assert_both_ways(&bench, &format!("converses[do={script}]"), verdict, detail);
        }
    }
}

#[test]
fn a_rust_solver_plays_under_each_kind_of_judge() {
    for kind in KINDS {
        let bench = doubling(kind);
        bench.add_rust_fixture("doubler");
        let long = play(&bench, "doubler[padding=200000]");
        assert_eq!(long["score"], 14.0, "{kind}: {}", long["detail"]);
        assert_eq!(long["moves"][1], format!("{}8", " ".repeat(200_000)));
        assert!(long["log"].as_str().unwrap().starts_with("seed "));
        assert_both_ways(&bench, "doubler", "ok", "");
        assert_both_ways(&bench, "doubler[do=panic]", "crash", "cannot double 3");
        assert_both_ways(&bench, "doubler[do=stop]", "gave-up", "too hard");
        assert_both_ways(&bench, "doubler[padding=x]", "gave-up", "bad parameter");
    }
}

#[test]
fn a_program_plays_in_the_foreground_under_each_kind_of_judge() {
    for kind in KINDS {
        let bench = doubling(kind);
        for (script, verdict, detail) in [
            ("read n; while read x; do echo $((2 * x)); done", "ok", ""),
            ("read n; echo what", "illegal-move", "not a number"),
        ] {
            println!("{kind}: {script}");
            bench.write("mine.sh", script);
            assert_both_ways(&bench, "exec:sh mine.sh", verdict, detail);
        }
        bench.write("mine.sh", "read n; echo aside >&2; exit 3");
        let printed = bench.run("check 'exec:sh mine.sh' --in-process").expect(1);
        assert_contains(&printed.stdout, "crash: exited with status 3");
        assert_contains(&printed.stderr, "aside");
    }
}

/// What gdb and `check SOLVER --in-process` print, with a stop in the function `answer`.
fn debug(bench: &Bench, flags: &[&str]) -> Option<String> {
    let has_gdb = Command::new("gdb").arg("--version").output().is_ok();
    is_available("gdb", has_gdb).then(|| {
        bench.compile_program("debugged", &["-g"]);
        let mut gdb = Command::new("gdb");
        gdb.args(["-nx", "-batch", "-iex", "set auto-solib-add off"]);
        for step in ["set breakpoint pending on", "break answer", "run", "cont"] {
            gdb.args(["-ex", step]);
        }
        gdb.args(["--args", BOARDBENCH, "check", "exec:./debugged"]);
        gdb.arg("--in-process").args(flags);
        Printed::from(gdb.current_dir(bench.path("")).output().unwrap()).stdout
    })
}

#[test]
fn gdb_stops_in_a_program_whose_answer_is_still_judged() {
    let built_in = (Bench::new(), &["--game", "crystal"][..], "ok: score 0");
    let contests = KINDS.map(|kind| (doubling(kind), &[][..], "ok: score 8"));
    for (bench, flags, ending) in [built_in].into_iter().chain(contests) {
        if let Some(printed) = debug(&bench, flags) {
            assert_contains(&printed, "Breakpoint 1, answer ()");
            assert_contains(&printed, ending);
        }
    }
}

/// Follows the command that `new` prints, in a game that accepts 0 and in one that refuses it.
fn skeleton_plays(language: &str) {
    for (kind, judge, verdict) in [
        ("judge", "sed 's/^/Score = /' {answer}", "ok"),
        (
            "interactor",
            "cat {board}; sed 's/^/Invalid = /' >&2",
            "illegal-move",
        ),
    ] {
        let bench = Bench::new();
        let game = format!(
            "name = 'echo'\ngoal = 'lower'\nseeds = '7'\ntime_limit = '5m'\n\
             generate = 'echo {{seed}} 8'\n{kind} = \"{judge}\""
        );
        let flag = if kind == "judge" { "" } else { "--game echo" };
        let folder = if kind == "judge" { "." } else { "plugins/echo" };
        bench.write(&format!("{folder}/game.toml"), game);
        let printed = bench.ok(&format!("new mine {flag} --lang {language}"));
        let (_, next) = printed.rsplit_once("boardbench run ").unwrap();
        let played = bench.games(next.trim()).remove(0);
        assert_verdict(&played, verdict, "");
        assert_eq!(played["moves"], serde_json::json!(["0"]));
        assert_eq!(played["log"], "The input starts with: 7 8\n");
    }
}

#[test]
fn the_skeleton_in_c_plays() {
    skeleton_plays("c");
}

#[test]
#[ignore = "needs each language's tools"]
fn the_skeletons_in_the_other_languages_play() {
    for language in [
        "cpp",
        "cpp --program",
        "python",
        "java",
        "csharp",
        "csharp --library",
        "rust",
    ] {
        skeleton_plays(language);
    }
}
