//! `boardbench stdio`

use std::io::{self, BufRead};

use anyhow::Result;

use super::Status;
use super::options::{Out, Plugins, Rules};
use super::output::to_stdout;
use crate::boards::Board;
use crate::session::{self, OneOff};
use crate::solvers::Shelf;
use crate::text::{self, Text};
use crate::{answer, games, interrupt, wording};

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
    rules: Rules,

    #[command(flatten)]
    out: Out,
}

pub fn run(args: &Args) -> Result<Status> {
    let board = read_board(io::stdin().lock())?;
    interrupt::watch();
    let shelf = Shelf::new()?;
    let catalog = args.plugins.catalog(None)?;
    let solver = args
        .rules
        .one_solver(&args.solver, &catalog, &shelf, &args.out)?;
    let game = board.game();
    let private = session::surroundings(&args.out.out, &args.plugins.plugins, &catalog);
    let played = OneOff::new(&solver, &shelf, private)?.play(&board, &args.rules.conditions()?)?;
    let Some((outcome, transcript)) = played else {
        return Ok(Status::Done);
    };
    if !transcript.log.is_empty() {
        wording::tell(&transcript.log);
    }
    if let Some(failure) = outcome.failure() {
        wording::tell(format!(
            "{}: {}: {}",
            solver.name, failure.verdict, failure.detail
        ));
    }
    // A tester waits for an answer, so even a failed game gives it what there is.
    to_stdout(|out| Ok(out.write_all(answer::write(game, &transcript.moves).as_bytes())?))?;
    Ok(Status::fault_if(outcome.result.is_err()))
}

/// Reads no further than the board's last line, since a tester keeps stdin open.
fn read_board(input: impl BufRead) -> Result<Board> {
    let mut input = input.take(text::MAX_FILE);
    let (mut bytes, mut lines, mut rows) = (Vec::new(), 0usize, None);
    loop {
        let has_ended = input.read_until(b'\n', &mut bytes)? == 0;
        if lines == 0 {
            rows = text::lone_number(&String::from_utf8_lossy(&bytes));
        }
        let after_rows = rows.and_then(|rows| lines.checked_sub(rows));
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
