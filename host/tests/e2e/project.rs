//! A competitor's folder: the game `g`, whose score is whatever the solver prints, and one solver.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime};

use serde_json::Value;

use crate::bench::{Bench, Printed, eventually, is_available, json_lines};

/// All of `game.toml` but its judge and its source of boards.
const GAME: &str = "name = 'g'\ngoal = 'higher'\ntime_limit = '60s'\nscore_pattern = '(\\S+)'\n";
pub const ONE_SEED: &str = "seeds = '1'\ngenerate = 'echo {seed}'";
pub const PLAIN_JUDGE: &str = "judge = 'cat {answer}'";

pub struct Project {
    pub bench: Bench,
    /// The variables that its commands are run with.
    pub variables: Vec<(&'static str, String)>,
}

impl Project {
    /// A folder with a game of one board, and these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self {
            bench: Bench::new(),
            variables: Vec::new(),
        };
        project.set_game(&[ONE_SEED, PLAIN_JUDGE]);
        for (name, content) in files {
            project.bench.write(name, content);
        }
        project
    }

    pub fn set_game(&self, keys: &[&str]) {
        self.bench.write("game.toml", game_file(keys));
    }

    pub fn set_variable(&mut self, name: &'static str, value: impl Into<String>) {
        self.variables.retain(|(known, _)| *known != name);
        self.variables.push((name, value.into()));
    }

    /// Puts a script into a `bin` folder on the `PATH`. Returns what holds that folder, and the script's path.
    pub fn install_own_command(&mut self, name: &str, script: &str) -> (Bench, String) {
        let elsewhere = Bench::new();
        let file = elsewhere
            .write(&format!("bin/{name}"), script)
            .display()
            .to_string();
        self.shell(&format!("chmod +x '{file}'"));
        let path = std::env::var("PATH").unwrap();
        self.set_variable(
            "PATH",
            format!("{}:{path}", elsewhere.path("bin").display()),
        );
        (elsewhere, file)
    }

    /// Replaces some text in a file, as an editor would.
    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.bench.path(file)).unwrap();
        assert!(text.contains(old), "{file} lacks {old}");
        self.bench.write(file, text.replace(old, new));
    }

    /// Moves a file that was written a day ago into place.
    pub fn put_back(&self, file: &str, content: &str) {
        let backup = self.bench.write("backup", content);
        let yesterday = SystemTime::now() - Duration::from_hours(24);
        let opened = File::options().write(true).open(&backup).unwrap();
        opened.set_modified(yesterday).unwrap();
        fs::rename(backup, self.bench.path(file)).unwrap();
    }

    /// Runs a shell's line in the folder, as its user would.
    #[track_caller]
    pub fn shell(&self, line: &str) {
        let mut command = Command::new("sh");
        command.args(["-ec", line]).current_dir(self.bench.path(""));
        Printed::from(command.output().unwrap()).expect(0);
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.bench.command(line);
        command.envs(self.variables.clone());
        // Fixtures that Cargo builds keep their products to themselves.
        command.env_remove("CARGO_TARGET_DIR");
        command
    }

    pub fn run(&self, line: &str) -> Printed {
        let printed = self.command(line).output().unwrap().into();
        self.bench.forget_waits(line);
        printed
    }

    #[track_caller]
    pub fn games(&self, arguments: &str) -> Vec<Value> {
        json_lines(
            &self
                .run(&format!("run {arguments} --json"))
                .expect(0)
                .stdout,
        )
    }

    /// The score on the first board, which must be solved.
    #[track_caller]
    pub fn score(&self, arguments: &str) -> f64 {
        let game = self.games(arguments).remove(0);
        game["score"].as_f64().unwrap_or_else(|| panic!("{game}"))
    }

    /// Checks that the score is 1 and is then reused, and that it is 2 once `change` has been made.
    #[track_caller]
    pub fn assert_follows(&mut self, arguments: &str, change: impl FnOnce(&mut Self)) {
        assert_eq!(self.score(arguments), 1.0);
        assert_eq!(self.games(arguments)[0]["reused"], true);
        change(self);
        assert_eq!(self.score(arguments), 2.0);
    }

    /// Like [`Self::assert_follows`], where the change turns each 1 in a file into a 2.
    #[track_caller]
    pub fn assert_follows_edit(&mut self, arguments: &str, file: &str) {
        self.assert_follows(arguments, |project| project.edit(file, "1", "2"));
    }

    /// A line for a judge's script, at which it waits while a run is [held](Self::hold).
    pub fn gate(&self) -> String {
        let gate = self.bench.cache.path().join("gate");
        let gate = gate.display();
        format!("while [ -e '{gate}' ]; do : > '{gate}-reached'; sleep 0.02; done\n")
    }

    /// Starts `run`, and returns once its first judge waits at the [gate](Self::gate).
    pub fn hold(&self, arguments: &str) -> HeldRun<'_> {
        let gate = self.bench.cache.path().join("gate");
        let reached = gate.with_file_name("gate-reached");
        let _ = fs::remove_file(&reached);
        fs::write(&gate, "").unwrap();
        let mut command = self.command(&format!("run {arguments} -j1 --json"));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        eventually("a judge reaches the gate", || {
            reached.exists() || child.try_wait().unwrap().is_some()
        });
        HeldRun {
            project: self,
            child,
        }
    }
}

pub struct HeldRun<'a> {
    project: &'a Project,
    child: Child,
}

impl HeldRun<'_> {
    pub fn finish(self) -> Printed {
        fs::remove_file(self.project.bench.cache.path().join("gate")).unwrap();
        let printed = self.child.wait_with_output().unwrap().into();
        self.project.bench.forget_waits("run");
        printed
    }

    /// Lets the run go on to its end, and returns its scores.
    #[track_caller]
    pub fn scores(self) -> Vec<Option<f64>> {
        scores(&json_lines(&self.finish().expect(0).stdout))
    }
}

pub fn game_file(keys: &[&str]) -> String {
    format!("{GAME}{}\n", keys.join("\n"))
}

/// The scores of some games, in the order of their boards' names.
pub fn scores(games: &[Value]) -> Vec<Option<f64>> {
    let mut games: Vec<&Value> = games.iter().collect();
    games.sort_by_key(|game| game["board"].as_str());
    games.iter().map(|game| game["score"].as_f64()).collect()
}

pub fn has(command: &str) -> bool {
    is_available(command, which::which(command).is_ok())
}
