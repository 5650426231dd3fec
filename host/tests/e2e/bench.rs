//! A user's folder, in which the real executable is run.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const BOARDBENCH: &str = env!("CARGO_BIN_EXE_boardbench");

const C_COMPILER: &str = if cfg!(windows) { "gcc" } else { "cc" };

pub struct Bench {
    folder: TempDir,
    /// Stands in for the user's cache, which holds the copies that play.
    pub cache: TempDir,
    /// Whether a solved game that was short of time stays marked. Such a game is never reused, so
    /// without this the mark is removed, and tests of reuse pass on a busy machine too.
    pub keeps_waits: bool,
}

/// What a finished command printed.
#[derive(Debug)]
pub struct Printed {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Bench {
    pub fn new() -> Self {
        let folder = TempDir::with_prefix("bench é ").unwrap();
        fs::create_dir(folder.path().join("plugins")).unwrap();
        Self {
            folder,
            cache: TempDir::with_prefix("cache é ").unwrap(),
            keeps_waits: false,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Writes a shell script that works in this folder and not in its copy, for a solver that signals to
    /// a test under `--no-sandbox`. Give it a name with no ending, so that its words name no files.
    #[cfg(unix)]
    pub fn write_signalling(&self, name: &str, script: &str) {
        self.write(name, format!("cd '{}'\n{script}", self.path("").display()));
    }

    /// The folders in `/proc` of the live processes that work in this folder or in its cache, as all
    /// that the host starts do.
    #[cfg(target_os = "linux")]
    pub fn processes(&self) -> impl Iterator<Item = PathBuf> {
        let folders =
            [&self.folder, &self.cache].map(|folder| folder.path().canonicalize().unwrap());
        let all = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| entry.path());
        all.filter(move |process| {
            let working_folder = fs::read_link(process.join("cwd")).unwrap_or_default();
            folders
                .iter()
                .any(|folder| working_folder.starts_with(folder))
        })
    }

    /// `boardbench` with the words of `line`, split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BOARDBENCH);
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.folder.path());
        command
            .env("BOARDBENCH_CACHE", self.cache.path())
            .env_remove("RUST_BACKTRACE")
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Printed {
        let printed: Printed = self.command(line).output().unwrap().into();
        let is_marked = [&printed.stdout, &printed.stderr]
            .iter()
            .any(|text| text.contains("short of time"));
        if is_marked && !self.keeps_waits {
            self.forget_waits(line);
        }
        printed
    }

    /// Removes the marks of a busy machine from the solved games in a command's store.
    pub fn forget_waits(&self, line: &str) {
        let words = shlex::split(line).unwrap();
        let out = words.iter().skip_while(|word| *word != "--out").nth(1);
        let file = self
            .path(out.map_or("results", String::as_str))
            .join("results.sqlite");
        if file.exists() {
            let store = rusqlite::Connection::open(file).unwrap();
            store
                .execute("UPDATE games SET waited_ns = 0 WHERE verdict = 'ok'", [])
                .unwrap();
        }
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Printed {
        let mut command = self.command(line);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // Kept open until the command ends, as a contest's tester keeps it.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).expect(0).stdout
    }

    /// The stderr of a command that must refuse its input.
    #[track_caller]
    pub fn refusal(&self, line: &str) -> String {
        self.run(line).expect(2).stderr
    }

    /// The games of `boardbench run LINE --json`.
    #[track_caller]
    pub fn games(&self, line: &str) -> Vec<Value> {
        json_lines(&self.ok(&format!("run {line} --json")))
    }

    /// Compiles `fixtures/NAME.c` into `plugins/`.
    pub fn add_fixture(&self, name: &str) -> PathBuf {
        self.compile(name, name, &[])
    }

    /// Compiles `fixtures/SOURCE.c` into `plugins/`, with `NAME` defined as the solver's name.
    pub fn compile(&self, source: &str, name: &str, flags: &[&str]) -> PathBuf {
        let host = Path::new(env!("CARGO_MANIFEST_DIR"));
        let library = format!("plugins/{name}{DLL_SUFFIX}");
        let mut compiler = Command::new(std::env::var_os("CC").unwrap_or(C_COMPILER.into()));
        compiler.args([
            "-shared",
            "-fPIC",
            "-pthread",
            &format!("-DNAME=\"{name}\""),
        ]);
        compiler.arg("-I").arg(host.join("../plugin-api/include"));
        compiler.arg(host.join(format!("tests/fixtures/{source}.c")));
        Printed::from(
            compiler
                .args(flags)
                .arg("-o")
                .arg(&library)
                .current_dir(self.folder.path())
                .output()
                .unwrap(),
        )
        .expect(0);
        self.path(&library)
    }

    /// Compiles `fixtures/NAME.c` into a program called `NAME`.
    #[cfg(target_os = "linux")]
    pub fn compile_program(&self, name: &str, flags: &[&str]) -> PathBuf {
        let source = format!("{}/tests/fixtures/{name}.c", env!("CARGO_MANIFEST_DIR"));
        let mut compiler = Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
        compiler.args(flags).args([&source, "-pthread", "-o"]);
        Printed::from(compiler.arg(self.path(name)).output().unwrap()).expect(0);
        self.path(name)
    }

    /// Copies a Rust fixture, which `cargo test` builds as an example, into `plugins/`.
    pub fn add_rust_fixture(&self, name: &str) -> PathBuf {
        let file = format!("{}{name}{DLL_SUFFIX}", std::env::consts::DLL_PREFIX);
        let built = Path::new(BOARDBENCH).with_file_name("examples").join(file);
        let bytes = fs::read(built).expect("`cargo build --examples` makes the Rust fixtures");
        self.write(&format!("plugins/{name}{DLL_SUFFIX}"), bytes)
    }
}

impl From<Output> for Printed {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Printed {
    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// Waits for something that must happen. The patience is for a hang, not a measure of speed.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(60), "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Passes on whether this machine has something that a test needs. In CI it must.
#[cfg(target_os = "linux")]
#[track_caller]
pub fn is_available(what: &str, is_here: bool) -> bool {
    if !is_here {
        assert!(std::env::var_os("CI").is_none(), "CI lacks {what}");
        eprintln!("left out, since this machine lacks {what}");
    }
    is_here
}

/// A protein board that `Invert(1, 1, 1, 1)` solves.
pub const NEARLY_SOLVED: &str = "GRBG\nRRBB\nGGOO\nRGOR\n";

/// The one game of a solver.
#[track_caller]
pub fn game_of<'a>(games: &'a [Value], solver: &str) -> &'a Value {
    let found: Vec<&Value> = games
        .iter()
        .filter(|game| game["solver"] == solver)
        .collect();
    assert_eq!(found.len(), 1, "{solver} in {games:?}");
    found[0]
}

/// Checks a game's verdict and a part of its detail.
#[track_caller]
pub fn assert_verdict(game: &Value, verdict: &str, detail: &str) {
    let found = game["detail"].as_str().unwrap_or_default();
    assert_eq!(game["verdict"], verdict, "{}: {found}", game["solver"]);
    assert_contains(found, detail);
    assert_eq!(game["score"].is_number(), verdict == "ok");
}

/// Checks a game's verdict and the type of its cause, which is empty for `ok`. `figure` is a
/// number, a name or a quotation that the detail must pass on.
#[track_caller]
pub fn assert_cause(game: &Value, verdict: &str, cause: &str, figure: &str) {
    assert_verdict(game, verdict, figure);
    let found = game["cause"].as_str().unwrap_or_default();
    assert_eq!(found, cause, "{}: {}", game["solver"], game["detail"]);
}

/// A command that does not end by itself. It is killed when dropped.
pub struct Running {
    child: std::process::Child,
    output: PathBuf,
    seen: usize,
}

impl Bench {
    pub fn start(&self, line: &str) -> Running {
        let output = self.path("running.log");
        let file = fs::File::create(&output).unwrap();
        let mut command = self.command(line);
        command.stdout(file.try_clone().unwrap()).stderr(file);
        Running {
            child: command.spawn().unwrap(),
            output,
            seen: 0,
        }
    }
}

impl Running {
    /// What it has printed since the last call, up to `words`.
    #[track_caller]
    pub fn wait_for(&mut self, words: &str) -> String {
        let mut text = String::new();
        eventually(words, || {
            text = String::from_utf8_lossy(&fs::read(&self.output).unwrap()[self.seen..]).into();
            assert_eq!(self.child.try_wait().unwrap(), None, "{text}");
            text.contains(words)
        });
        text.truncate(text.find(words).unwrap() + words.len());
        self.seen += text.len();
        text
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
