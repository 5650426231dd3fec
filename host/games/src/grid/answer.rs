//! Moves as text, in the contest's format: what a program prints, and what a file of moves holds.

use anyhow::Result;

use super::Rules;
use super::referee::Referee;
use boardbench_model::cause::{Cause, FailureNote};
use boardbench_model::outcome::Failure;
use boardbench_model::text::wording;
use boardbench_model::text::{self, Line, Text};

/// The most bytes in a file of moves.
pub const MAX_FILE: u64 = 32 << 20;
/// The most bytes in a line that a program prints.
const MAX_LINE: usize = 4096;

/// Splits a program's output into lines, and plays each as a move through a [`Referee`].
#[derive(Default)]
pub struct Answer {
    /// How many moves the first line announced, in a game that the solver finishes.
    announced: Option<usize>,
    /// What has been printed since the last newline.
    partial_line: Vec<u8>,
}

impl Answer {
    /// Plays the complete lines in the next piece of a program's output. Whatever follows the end
    /// of the play is ignored.
    pub fn feed(&mut self, referee: &mut Referee, output: &[u8]) -> Result<(), Failure> {
        for piece in output.split_inclusive(|&byte| byte == b'\n') {
            if referee.is_over() {
                break;
            }
            self.partial_line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.partial_line.len() > MAX_LINE {
                self.end_line(referee)?;
            }
        }
        Ok(())
    }

    /// A note on what the answer lacks, or `None` if it is complete.
    pub fn missing(&self, referee: &Referee) -> Option<FailureNote> {
        let given = referee.move_count();
        match self.announced {
            _ if referee.is_over() => None,
            Some(announced) => Some(FailureNote::MissingMoves { announced, given }),
            None if given == 0 => Some(FailureNote::NoAnswer),
            None => Some(FailureNote::GameNotOver),
        }
    }

    /// Plays the last line without waiting for its newline, if it looks like a whole move. Call
    /// this once the program is known to print nothing more.
    pub fn pause(&mut self, referee: &mut Referee) -> Result<(), Failure> {
        let game = referee.rules();
        let line = String::from_utf8_lossy(&self.partial_line);
        let is_whole = if self.awaits_count(game) {
            line.trim() == "0"
        } else if self
            .announced
            .is_some_and(|announced| announced > referee.move_count() + 1)
        {
            false
        } else {
            let rewritten = game
                .read_move(&line)
                .ok()
                .and_then(|step| game.write_move(step));
            rewritten.is_some_and(|written| text::words(&written).eq(text::words(&line)))
                || line.ends_with(')')
        };
        if is_whole {
            self.end_line(referee)
        } else {
            Ok(())
        }
    }

    /// Plays what has been printed since the last newline as a line.
    pub fn end_line(&mut self, referee: &mut Referee) -> Result<(), Failure> {
        let bytes = std::mem::take(&mut self.partial_line);
        if bytes.len() > MAX_LINE {
            return Err(Cause::LineTooLong { limit: MAX_LINE }.into());
        }
        let line = String::from_utf8_lossy(&bytes);
        match text::content_of(&line) {
            Some(line) if !referee.is_over() => self.play_line(referee, line),
            _ => Ok(()),
        }
    }

    fn awaits_count(&self, game: &dyn Rules) -> bool {
        game.solver_finishes() && self.announced.is_none()
    }

    fn play_line(&mut self, referee: &mut Referee, line: &str) -> Result<(), Failure> {
        if self.awaits_count(referee.rules()) {
            self.announced = Some(text::lone_number(line).ok_or_else(|| {
                let line = wording::excerpt(line.trim(), 40);
                Cause::MissingCount { line }
            })?);
        } else {
            referee.play_written(line)?;
        }
        if self.announced == Some(referee.move_count()) {
            referee.finish()?;
        }
        Ok(())
    }
}

/// Plays a file of moves. It may open with a title, and need not give the number of its moves.
pub fn play_file(referee: &mut Referee, file: &Text) -> Result<(), Failure> {
    let game = referee.rules();
    let resembles_move = |text: &str| {
        let unreadable = game.read_move(text).err();
        is_count(game, text) || unreadable.is_none_or(|error| error.resembles_move)
    };
    let titles = file.titles("move", resembles_move).len();
    let mut lines = file.lines().skip(titles).peekable();
    let count = lines
        .peek()
        .copied()
        .filter(|line| is_count(game, line.text));
    if let Some(count) = count {
        warn_of_wrong_count(file, count, lines.clone().count() - 1);
    }
    let mut answer = Answer::default();
    let has_count = count.is_some();
    for line in lines {
        // A tester reads no further than the count says, and neither does a run.
        if has_count && referee.is_over() {
            break;
        }
        let played = if has_count {
            answer.play_line(referee, line.text)
        } else {
            referee.play_written(line.text)
        };
        played.map_err(|failure| {
            failure.with_note(FailureNote::Place {
                file: file.name().to_owned(),
                line: line.number,
            })
        })?;
    }
    if game.solver_finishes() && !has_count && referee.move_count() > 0 {
        referee.finish()?;
    }
    Ok(())
}

/// Warns if the count on a file's first line is not the number of moves `found`. A contest's tester
/// would silently drop the moves past the count, or wait for the missing ones.
fn warn_of_wrong_count(file: &Text, count: Line<'_>, found: usize) {
    if let Some(announced) = text::lone_number(count.text).filter(|&number| number != found) {
        let announced = wording::count(announced, "move");
        let cause = format!("this line promises {announced}, but the file has {found}");
        log::warn!("{}", file.error(count.number, cause));
    }
}

fn is_count(game: &dyn Rules, line: &str) -> bool {
    game.solver_finishes() && text::lone_number(line).is_some()
}

/// The answer that a contest program would print for `moves`, which has one move on each line.
pub fn write(game: &dyn Rules, moves: &str) -> String {
    if game.solver_finishes() {
        format!("{}\n{moves}", moves.lines().count())
    } else {
        moves.to_owned()
    }
}
