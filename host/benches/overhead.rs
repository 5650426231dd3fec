//! What the host adds to a game and to a large run. docs/performance.md has the method.
//!
//! `cargo bench --bench overhead [-- games memory sampling scale]`

#[cfg(target_os = "linux")]
#[path = "../tests/e2e/bench.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod bench;

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("This benchmark reads /proc, so it runs only on Linux.");
}

#[cfg(target_os = "linux")]
fn main() {
    linux::main();
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::process::{Command, Stdio};
    use std::sync::mpsc;
    use std::time::{Duration, Instant};

    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
    use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

    use crate::bench::{Bench, NEARLY_SOLVED};

    /// How often each case is measured. The cases take turns, and each one's median is reported.
    const ROUNDS: usize = 7;
    const GAMES_IN_A_ROUND: usize = 2000;

    /// The measurements of one `boardbench run` into an empty store.
    struct Run {
        seconds: f64,
        /// Processor time of the thread that saves games and writes the reports.
        saving_seconds: f64,
        peak_kib: u64,
    }

    pub fn main() {
        let mut build = Command::new(env!("CARGO"));
        build.args(["build", "--quiet", "--release", "--example", "nothing"]);
        assert!(build.status().unwrap().success());
        let bench = Bench::new();
        bench.add_rust_fixture("nothing");
        bench.compile("gives_up", "gives_up", &["-O2"]);

        // On one core, no part of the host's work can hide beside the games.
        let mut core = CpuSet::new();
        core.set(sched_getcpu());
        sched_setaffinity(None, &core).unwrap();

        let wanted: Vec<String> = std::env::args()
            .skip(1)
            .filter(|argument| argument != "--bench")
            .collect();
        let parts = [
            ("games", games as fn(&Bench)),
            ("memory", memory),
            ("sampling", sampling),
            ("scale", scale),
        ];
        for (name, part) in parts {
            if wanted.is_empty() || wanted.iter().any(|argument| argument == name) {
                part(&bench);
            }
        }
    }

    fn games(bench: &Bench) {
        let source = bench.write("trivial.c", "int main(void) { return 0; }");
        let trivial = bench.path("trivial");
        let compiled = Command::new("cc")
            .arg("-O2")
            .arg(source)
            .arg("-o")
            .arg(&trivial)
            .status();
        assert!(compiled.unwrap().success());
        let spawn = || {
            // cargo's library path would slow the bare program's loader.
            let mut command = Command::new(&trivial);
            command.env_remove("LD_LIBRARY_PATH");
            let started = Instant::now();
            for _ in 0..GAMES_IN_A_ROUND {
                assert!(command.status().unwrap().success());
            }
            started.elapsed().as_secs_f64()
        };
        let cases = [
            "gives_up",
            "gives_up --no-sandbox",
            "nothing",
            "nothing --no-sandbox",
        ];
        let play = |case| {
            run(
                bench,
                &format!("{case} --boards protein-32:1-{GAMES_IN_A_ROUND}"),
            )
        };
        let rounds: Vec<_> = (0..ROUNDS).map(|_| (spawn(), cases.map(play))).collect();

        let each = |seconds: f64| seconds / GAMES_IN_A_ROUND as f64 * 1e6;
        println!(
            "bare spawn and wait: {:.0} µs",
            each(median(rounds.iter().map(|(bare, _)| *bare)))
        );
        for (index, case) in cases.iter().enumerate() {
            let game = each(median(rounds.iter().map(|(_, runs)| runs[index].seconds)));
            let ratio = median(rounds.iter().map(|(bare, runs)| runs[index].seconds / bare));
            println!("a game of {case}: {game:.0} µs, {ratio:.2} times bare");
        }
    }

    fn memory(bench: &Bench) {
        bench.write("board.txt", NEARLY_SOLVED);
        for mebibytes in [64, 4096] {
            bench.compile("floods", "floods", &[&format!("-DMEBIBYTES={mebibytes}")]);
            let peak = run(bench, "floods --boards board.txt").peak_kib;
            println!(
                "host memory while a solver prints {mebibytes} MiB: {:.1} MiB",
                peak as f64 / 1024.0
            );
        }
    }

    fn sampling(bench: &Bench) {
        bench.compile_program("ordinary", &["-O2"]);
        for deed in ["work", "work-with-child", "work-with-files"] {
            let line = format!("exec:./ordinary --boards crystal:1 --fresh --param deed={deed}");
            let lost = (0..ROUNDS).map(|_| {
                let log = bench.games(&line)[0]["log"].take();
                log.as_str().unwrap().parse().unwrap()
            });
            println!("{deed}: loses {:.2}% of its core", median(lost) * 100.0);
        }
    }

    fn scale(bench: &Bench) {
        for games in [10_000, 100_000] {
            let run = run(bench, &format!("gives_up --boards protein-32:1-{games}"));
            let megabytes = |name| fs::metadata(bench.path(name)).unwrap().len() as f64 / 1e6;
            println!(
                "{games} games: {:.0} µs a game, saving and reports add {:.1}%, host {} MiB, \
                 store {:.0} MB, page {:.1} MB",
                run.seconds / f64::from(games) * 1e6,
                run.saving_seconds / (run.seconds - run.saving_seconds) * 100.0,
                run.peak_kib / 1024,
                megabytes("results/results.sqlite"),
                megabytes("results/report.html"),
            );
        }
    }

    fn run(bench: &Bench, arguments: &str) -> Run {
        let _ = fs::remove_dir_all(bench.path("results"));
        let mut command = bench.command(&format!("run {arguments}"));
        command
            .env_remove("LD_LIBRARY_PATH")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let started = Instant::now();
        let mut host = command.spawn().unwrap();
        let folder = format!("/proc/{}", host.id());
        let status = format!("{folder}/status");
        let (running, has_ended) = mpsc::channel::<()>();
        let sampler = std::thread::spawn(move || {
            let mut peak = 0;
            while has_ended.recv_timeout(Duration::from_millis(5))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                peak = first_number_after(&status, "VmHWM:").unwrap_or(peak);
            }
            peak
        });
        // Left unreaped for a moment, so that its main thread's time can still be read.
        let exited = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(Pid::from_child(&host)), exited).unwrap();
        let seconds = started.elapsed().as_secs_f64();
        let nanoseconds = first_number_after(&format!("{folder}/schedstat"), "").unwrap();
        drop(running);
        assert!(host.wait().unwrap().success());
        Run {
            seconds,
            saving_seconds: nanoseconds as f64 / 1e9,
            peak_kib: sampler.join().unwrap(),
        }
    }

    fn first_number_after(file: &str, label: &str) -> Option<u64> {
        let text = fs::read_to_string(file).ok()?;
        text.split_once(label)?
            .1
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    }

    fn median(values: impl Iterator<Item = f64>) -> f64 {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    }
}
