//! A program in each contest language plays contained with no flag: directly and behind a script,
//! in a batch game and in an interactive one. `.ci/languages` installs them and runs these tests.
#![cfg(target_os = "linux")]

mod installed_tools;

use std::process::Command;

use crate::bench::{Bench, Printed, assert_verdict};

/// Both games give 3 and then 4, and want each doubled. The interactor waits for the first reply.
const GAMES: [(&str, &str); 2] = [
    (
        "judge = 'sh judge.sh {answer}'",
        "{ read a; read b; } <\"$1\"; echo Score = $a$b",
    ),
    (
        "interactor = 'sh judge.sh'",
        "echo 3; read a; echo 4; read b; echo Score = $a$b >&2",
    ),
];

const C: &str = r#"#include <stdio.h>
int main(void) {
  int threads = 0, n;
#pragma omp parallel num_threads(3) reduction(+ : threads)
  threads++;
  for (int i = 0; i < 2 && scanf("%d", &n) == 1; i++) { printf("%d\n", 2 * n); fflush(stdout); }
  return threads == 0;
}"#;
const RUST: &str = r#"fn main() {
    for line in std::io::stdin().lines().take(2) {
        println!("{}", 2 * line.unwrap().parse::<i32>().unwrap());
    }
}"#;
const PYTHON: &str = "for _ in range(2): print(2 * int(input()), flush=True)";
const NUMBA: &str = "import numba, numpy
@numba.njit(cache=True)
def total(numbers): return numbers.sum()
for _ in range(2): print(total(numpy.full(2, int(input()))), flush=True)";
const JAVA: &str = r#"public class Main {
  static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }
  public static void main(String[] words) throws Exception {
    depth(1000000);
    java.io.File.createTempFile("table", null);
    java.util.Scanner in = new java.util.Scanner(System.in);
    for (int i = 0; i < 2; i++) System.out.println(2 * in.nextInt());
  }
}"#;
const C_SHARP: &str = r#"using System;
class Program {
  static int Depth(int n) { return n == 0 ? 0 : Depth(n - 1) + 1; }
  static void Main() {
    Depth(1000000);
    System.Threading.Tasks.Task.Run(() => System.IO.Path.GetTempFileName()).Wait();
    for (int i = 0; i < 2; i++) Console.WriteLine(2 * int.Parse(Console.ReadLine()));
  }
}"#;
const GO: &str = r#"package main
import "fmt"
func main() {
	for i, n := 0, 0; i < 2; i++ { fmt.Scan(&n); fmt.Println(2 * n) }
}"#;
const NODE: &str = "let left = 2;
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  console.log(2 * line);
  if (--left === 0) process.exit();
});";
const RUBY: &str = "$stdout.sync = true\n2.times { puts 2 * gets.to_i }";

const PROJECT: &str = "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><OutputType>Exe</OutputType>\
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>\
    <NuGetAudit>false</NuGetAudit></PropertyGroup></Project>";
const DOTNET_BUILD: &str = "dotnet build -c Release -o build --source . --disable-build-servers";

fn built(file: &str, source: &str, build: &str) -> Bench {
    let bench = Bench::new();
    bench.write(file, source);
    bench.write("Main.csproj", PROJECT);
    let mut shell = Command::new("sh");
    shell.args(["-c", build]).current_dir(bench.path(""));
    Printed::from(shell.output().unwrap()).expect(0);
    bench
}

#[track_caller]
fn plays(bench: &Bench, command: &str) {
    bench.write("start.sh", format!("{command}\nexit $?"));
    for (key, judge) in GAMES {
        let rest = "name = 'double'\ngoal = 'higher'\nseeds = '1'\ngenerate = 'sh board.sh {seed}'";
        bench.write("plugins/double/game.toml", format!("{rest}\n{key}"));
        bench.write("plugins/double/board.sh", "seq 3 4");
        bench.write("plugins/double/judge.sh", judge);
        // In one run, the first's files would be closed to the second.
        for command in [command, "sh start.sh"] {
            let line = format!("'exec:{command}' --boards double:1 --time-limit 10m");
            let game = &bench.games(&line)[0];
            assert_verdict(game, "ok", "");
            assert_eq!(game["score"], 68.0, "{key}: {game}");
            assert_eq!(game["log"].as_str().unwrap_or_default(), "", "{key}");
        }
    }
}

/// The program keeps 80 MB and makes 2 GB of garbage, then prints a crystal answer.
#[track_caller]
fn collects_in_time(bench: &Bench, command: &str) {
    let line = format!("'exec:{command}' --boards crystal:1 --time-limit 10m --memory-limit");
    assert_verdict(&bench.games(&format!("{line} 256MiB"))[0], "ok", "");
    assert_verdict(
        &bench.games(&format!("{line} 64MiB"))[0],
        "memory-limit",
        "",
    );
}

#[test]
#[ignore = "needs the runtimes of .ci/languages"]
fn c_and_cpp_play_static_sanitised_and_with_openmp() {
    for compiler in [
        "cc -static",
        "c++ -x c++ -fsanitize=address,undefined",
        "c++ -x c++ -fopenmp",
    ] {
        plays(
            &built("main.c", C, &format!("{compiler} main.c")),
            "./a.out",
        );
    }
}

#[test]
#[ignore = "needs the runtimes of .ci/languages"]
fn rust_plays() {
    plays(&built("main.rs", RUST, "rustc main.rs"), "./main");
}

#[test]
#[ignore = "needs the runtimes of .ci/languages"]
fn python_plays_with_numpy_and_numbas_cache() {
    plays(&built("main.py", NUMBA, ""), "python3 main.py");
}

#[test]
#[ignore = "needs the runtimes of .ci/languages"]
fn pypy_plays() {
    plays(&built("main.py", PYTHON, ""), "pypy3 main.py");
    let garbage =
        "kept = [None] * 800\nfor i in range(20000): kept[i % 800] = [i] * 12500\nprint(0)";
    collects_in_time(&built("main.py", garbage, ""), "pypy3 main.py");
}

#[test]
#[ignore = "needs the runtimes of .ci/languages"]
fn java_plays() {
    plays(&built("Main.java", JAVA, "javac Main.java"), "java Main");
    let garbage = "class Main { public static void main(String[] words) {
        long[][] kept = new long[800][];
        for (int i = 0; i < 20000; i++) kept[i % 800] = new long[12500];
        System.out.println(kept[0][0]); } }";
    collects_in_time(&built("Main.java", garbage, "javac Main.java"), "java Main");
}

#[test]
#[ignore = "needs the runtimes of .ci/languages"]
fn c_sharp_plays_on_dotnet() {
    let bench = built("Main.cs", C_SHARP, DOTNET_BUILD);
    plays(&bench, "dotnet build/Main.dll");
    plays(&bench, "build/Main");
    let garbage = "var kept = new long[800][];
        for (int i = 0; i < 20000; i++) System.Array.Fill(kept[i % 800] = new long[12500], 1);
        System.Console.WriteLine(kept[0][0] - 1);";
    collects_in_time(
        &built("Main.cs", garbage, DOTNET_BUILD),
        "dotnet build/Main.dll",
    );
}

#[test]
#[ignore = "needs the runtimes of .ci/languages"]
fn c_sharp_plays_on_mono() {
    plays(&built("Main.cs", C_SHARP, "mcs Main.cs"), "mono Main.exe");
}

#[test]
#[ignore = "needs the runtimes of .ci/languages"]
fn go_plays() {
    plays(&built("main.go", GO, "go build main.go"), "./main");
}

#[test]
#[ignore = "needs the runtimes of .ci/languages"]
fn node_plays() {
    plays(&built("main.js", NODE, ""), "node main.js");
    let garbage = "const kept = [];
        for (let i = 0; i < 20000; i++) kept[i % 800] = new Array(12500).fill(i);
        console.log(0);";
    collects_in_time(&built("main.js", garbage, ""), "node main.js");
}

#[test]
#[ignore = "needs the runtimes of .ci/languages"]
fn ruby_plays() {
    plays(&built("main.rb", RUBY, ""), "ruby main.rb");
}
