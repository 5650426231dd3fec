//! Starts a game's judge, with the files and the streams that its kind needs.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use boardbench_model::board::Board;
use boardbench_sandbox::{self as sandbox, Invocation, Launcher, Relay, Stdin};

use super::{Judge, Ruling};
use crate::ending;
use crate::programs::ProgramGame;
use crate::programs::run::{Scratch, with_launcher};
use crate::programs::settings::JudgeKind;
use crate::programs::template::path_word;

impl ProgramGame {
    /// Starts the judge on `board`, and lends it to `work`. Only a batch judge is given `answer`.
    pub fn with_judge<T>(
        &self,
        board: &Board,
        answer: &[u8],
        work: impl FnOnce(Judge<'_>) -> Result<T>,
    ) -> Result<T> {
        self.prepare()?;
        with_launcher(|launcher, scratch| work(self.start_judge(launcher, scratch, board, answer)?))
    }

    /// The judge's ruling on a whole answer, or `None` if `cancelled` says so. An interactive judge
    /// is told the answer all at once, and its replies are dropped.
    pub fn rule(
        &self,
        board: &Board,
        answer: &[u8],
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Ruling>> {
        self.with_judge(board, answer, |mut judge| {
            judge.finish(answer, self.settings.deadline, cancelled)
        })
    }

    fn start_judge<'a>(
        &'a self,
        launcher: &'a mut Launcher,
        scratch: &Scratch,
        board: &Board,
        answer: &[u8],
    ) -> Result<Judge<'a>> {
        let copy = self.copy()?;
        let folder = self.working_folder(copy, scratch);
        let (mut substitutions, [board_file, answer_file]) =
            self.substitutions(scratch, board, answer)?;
        if self.settings.judge.takes("reference") {
            let reference = board.reference.as_deref().unwrap_or_default();
            let file = scratch.write("reference.txt", reference)?;
            substitutions.push(("reference", path_word(&file)));
        }
        // Each call has a folder of its own already, and a judge with `own_folder` runs in it.
        let feedback = scratch.path();
        substitutions.push(("feedback", path_word(feedback)));
        let mut relay = None;
        let stdin_file = match self.settings.kind {
            JudgeKind::Judge => Some(File::open(answer_file)?),
            JudgeKind::Interactor => None,
            JudgeKind::Tester => {
                let new =
                    Relay::new(scratch.path()).context("cannot make a relay for the solver")?;
                substitutions.push(("solver", vec![relay_command(&new, folder)]));
                relay = Some(new);
                Some(File::open(board_file)?)
            }
        };
        let command = self.command(&self.settings.judge, &substitutions, copy, folder);
        let command = command.map_err(|error| self.explain_error(error, copy));
        let command = command.with_context(|| self.cannot_start_judge())?;
        let stdin = stdin_file.as_ref().map_or(Stdin::Pipe, Stdin::File);
        let process = launcher.start(Invocation::Command(&command), stdin, None);
        let process = process.map_err(|error| self.judges_error(error))?;
        Ok(Judge::new(self, process, relay, feedback.to_owned()))
    }

    /// The host's error for a judge's process that did not start.
    pub(super) fn judges_error(&self, error: sandbox::Error) -> anyhow::Error {
        ending::start_error(error).context(self.cannot_start_judge())
    }

    fn cannot_start_judge(&self) -> String {
        let name = self.settings.kind.name();
        format!("{}: cannot start the {name}", self.keys.place(name))
    }
}

/// The command by which a tester in `folder` starts the relay. It is a relative path if it can be,
/// since some testers split the command at white space, which the folder's own path may hold.
fn relay_command(relay: &Relay, folder: &Path) -> String {
    let path = match relay.program().strip_prefix(folder) {
        Ok(relative) => Path::new(".").join(relative),
        Err(_) => relay.program().to_owned(),
    };
    path.to_string_lossy().into_owned()
}
