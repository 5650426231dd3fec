//! A game's own picture of a play.

use anyhow::{Context, Result, ensure};

use super::ProgramGame;
use super::run::{Call, with_launcher};
use boardbench_model::board::Board;
use boardbench_model::text;

/// The largest picture, in bytes.
const MAX_PICTURE: usize = 16 << 20;

impl ProgramGame {
    /// SVG or HTML that nobody has checked, or `None` if the game draws nothing.
    pub fn draw(&self, board: &Board, answer: &[u8]) -> Result<Option<String>> {
        let Some(command) = &self.settings.draw else {
            return Ok(None);
        };
        let copy = self.drawing_copy()?;
        let picture = with_launcher(|launcher, scratch| {
            let (substitutions, _) = self.substitutions(scratch, board, answer)?;
            let drawn = &self.settings.drawn;
            // Two calls must not write one file.
            let folder = if drawn.is_empty() {
                self.working_folder(copy, scratch)
            } else {
                scratch.path()
            };
            let call = Call {
                command: self.command(command, &substitutions, copy, folder)?,
                stdin: None,
                deadline: self.settings.deadline,
                most_output: drawn.is_empty().then_some(MAX_PICTURE),
            };
            let printed = call.run(launcher)?;
            let mut files = drawn.iter().map(|name| folder.join(name));
            let picture = match files.find(|file| file.is_file()) {
                Some(file) => text::read_bytes(&file, MAX_PICTURE as u64)?,
                None => printed,
            };
            ensure!(!picture.is_empty(), "it drew nothing");
            Ok(String::from_utf8_lossy(&picture).into_owned())
        });
        let failed = || format!("{}: drawing failed", self.keys.place("draw"));
        let picture = picture.map_err(|error| self.explain_error(error, copy));
        picture.map(Some).with_context(failed)
    }
}
