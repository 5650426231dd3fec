//! `boardbench stdio`

use std::io::{self, BufRead};

use anyhow::Result;
use boardbench_sandbox::interrupt;

use super::Status;
use super::options::{ConditionFlags, Out, Plugins};
use super::output::to_stdout;
use crate::boards::Board;
use crate::games;
use crate::games::answer;
use crate::session::{self, OneOff};
use crate::solvers::LibraryCache;
use crate::text::{self, Text};

/// No game's input has more lines than this after its rows.
const MOST_LINES_AFTER_ROWS: usize = 16;

/// Act as a contest program: read a board on stdin, and print a solver's answer
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  boardbench generate crystal --seed 2 | boardbench stdio crystal-anneal"
)]
pub struct Args {
    /// A name, NAME@VERSION or the path of a library
    solver: String,

    #[command(flatten)]
    plugins: Plugins,

    #[command(flatten)]
    rules: ConditionFlags,

    #[command(flatten)]
    out: Out,
}

pub fn run(args: &Args) -> Result<Status> {
    let board = read_board(io::stdin().lock())?;
    interrupt::watch();
    let libraries = LibraryCache::new()?;
    let catalog = args.plugins.catalog(None)?;
    let solver = args
        .rules
        .one_solver(&args.solver, &catalog, &libraries, &args.out)?;
    let game = board.game();
    let hidden = session::surroundings(&args.out.out, &args.plugins.plugins, &catalog);
    let played =
        OneOff::new(&solver, &libraries, hidden)?.play(&board, &args.rules.conditions()?)?;
    let Some((outcome, transcript)) = played else {
        return Ok(Status::Done);
    };
    if !transcript.log.is_empty() {
        log::info!("{}", &transcript.log);
    }
    if let Some(failure) = outcome.failure() {
        log::info!("{}: {}: {}", solver.name, failure.verdict, failure.detail);
    }
    // A tester waits for an answer, so even a failed game gives it what there is.
    to_stdout(|out| Ok(out.write_all(answer::write(game, &transcript.moves).as_bytes())?))?;
    Ok(Status::fault_if(outcome.result.is_err()))
}

/// Reads no further than the board's last line, since a tester keeps stdin open.
fn read_board(input: impl BufRead) -> Result<Board> {
    let mut input = input.take(text::MAX_FILE);
    // Blank lines and comments are not counted.
    let (mut bytes, mut lines, mut last_row) = (Vec::new(), 0usize, None);
    loop {
        let start = bytes.len();
        let has_ended = input.read_until(b'\n', &mut bytes)? == 0;
        match text::content_of(&String::from_utf8_lossy(&bytes[start..])) {
            Some(line) if last_row.is_none() && lines <= text::MAX_TITLE_LINES => {
                last_row = text::lone_number(line).map(|rows| rows.saturating_add(lines));
            }
            None if !has_ended => continue,
            _ => {}
        }
        let after_rows = last_row.and_then(|last| lines.checked_sub(last));
        lines += 1;
        let is_last_chance = has_ended || after_rows == Some(MOST_LINES_AFTER_ROWS);
        if after_rows.is_some() || is_last_chance {
            let read =
                Text::decode("stdin".into(), &bytes).and_then(|text| games::read_board(&text));
            if read.is_ok() || is_last_chance {
                let (game, layout) = read?;
                return Ok(Board::new("stdin".into(), "stdin".into(), game, layout));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_is_read_to_its_last_line_past_titles_comments_and_blank_lines() {
        let gap = "\n# a note\n".repeat(MOST_LINES_AFTER_ROWS);
        for board in ["4\nGRBG\nRRBB\nGGOO\nRGOR", "2\n1.\n.2\n1\n3\n2\n0\n0"] {
            let clean = read_board(board.as_bytes()).unwrap();
            for top in ["", "\n// a note\n", "Round two, the first one\n"] {
                let text = format!("{top}{}\nunread", board.replace('\n', &gap));
                let mut input = text.as_bytes();
                assert_eq!(read_board(&mut input).unwrap().id.hash, clean.id.hash);
                assert_eq!(input, b"unread");
            }
        }
    }
}
