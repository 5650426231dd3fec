//! `boardbench stdio`

use std::fs::File;
use std::io::{self, BufRead};

use anyhow::Result;
use boardbench_sandbox::interrupt;

use super::Status;
use super::options::{ConditionFlags, GameFlags, Out};
use super::output::bytes_to_stdout;
use boardbench_games::Registry;
use boardbench_games::grid::Grid;
use boardbench_games::programs::{self, JudgeKind};
use boardbench_model::text::{self, Text};
use boardbench_play::Outsider;
use boardbench_session::OneOff;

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
    found: GameFlags,

    #[command(flatten)]
    rules: ConditionFlags,

    #[command(flatten)]
    out: Out,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.found.games()?;
    let programs = games.chosen().and_then(|game| game.programs());
    let workspace = args.found.plugins.workspace(&args.out, games, false)?;
    let is_for_grids = |game: &String| games.find(game).is_ok_and(|game| game.rules().is_some());
    let plays_grids = workspace
        .catalog
        .named(&args.solver)
        .iter()
        .any(|solver| solver.game.as_ref().is_some_and(is_for_grids));
    let one_off = OneOff::new(&workspace, args.rules.rules(&args.found.plugins))?;
    let programs = programs.filter(|_| !plays_grids);
    let is_dialogue = programs.is_some_and(|game| game.settings.kind != JudgeKind::Judge);
    let board = match programs {
        Some(game) => {
            let bytes = if is_dialogue {
                Vec::new()
            } else {
                programs::read_board("-".as_ref())?
            };
            games
                .find(&game.settings.name)?
                .board("stdin".into(), "stdin", bytes)?
        }
        None => games.board(
            "stdin".into(),
            "stdin",
            &read_board(io::stdin().lock(), games)?,
        )?,
    };
    interrupt::watch();
    let solver = one_off.solver(&args.solver)?;
    let of_programs = games.chosen().filter(|_| programs.is_some());
    let conditions = one_off.conditions(of_programs.map(|game| game.limits()).unwrap_or_default());
    let played = if is_dialogue {
        let judge = Outsider {
            input: &stdin_as_file()?,
            hear: &bytes_to_stdout,
        };
        one_off.relay(&solver, &board, &conditions, &judge)?
    } else {
        one_off.play(&solver, &board, &conditions)?
    };
    let Some((outcome, transcript)) = played else {
        return Ok(Status::Done);
    };
    if !transcript.log.is_empty() {
        log::info!("{}", &transcript.log);
    }
    if let Some(failure) = outcome.failure() {
        log::info!("{}: {}: {}", solver.name, failure.verdict, failure);
    }
    // A tester waits for an answer, so even a failed play gives it what there is.
    if !is_dialogue {
        bytes_to_stdout(&games.answer(&board.id.game, transcript)?)?;
    }
    Ok(Status::fault_if(outcome.result.is_err()))
}

fn stdin_as_file() -> io::Result<File> {
    #[cfg(unix)]
    let own = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let own = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    own.map(File::from)
}

/// Reads no further than the board's last line, since a tester keeps stdin open.
fn read_board(input: impl BufRead, games: &Registry) -> Result<Grid> {
    let mut input = input.take(text::MAX_FILE);
    // The number, if any, that each line holds alone. Blank lines and comments are not counted.
    let mut bytes = Vec::new();
    let mut numbers = Vec::new();
    loop {
        let start = bytes.len();
        let has_ended = input.read_until(b'\n', &mut bytes)? == 0;
        match text::content_of(&String::from_utf8_lossy(&bytes[start..])) {
            None if !has_ended => continue,
            line => numbers.push(line.and_then(text::lone_number)),
        }
        let titles = text::count_titles(&numbers, |number, _| number.is_some());
        let after_count = numbers.len() - titles - 1;
        let after_rows = numbers[titles].and_then(|rows| after_count.checked_sub(rows));
        let is_last_chance = has_ended || after_rows == Some(MOST_LINES_AFTER_ROWS);
        if after_rows.is_some() || is_last_chance {
            let read = Text::decode("stdin".into(), &bytes).and_then(|text| games.recognise(&text));
            if read.is_ok() || is_last_chance {
                return read;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_is_read_to_its_last_line_past_titles_comments_and_blank_lines() {
        let games = &Registry::built_in();
        let gap = "\n# a note\n".repeat(MOST_LINES_AFTER_ROWS);
        for board in ["4\nGRBG\nRRBB\nGGOO\nRGOR", "2\n1.\n.2\n1\n3\n2\n0\n0"] {
            let clean = read_board(board.as_bytes(), games).unwrap();
            for top in ["", "\n// a note\n", "Round two, the first one\n"] {
                let text = format!("{top}{}\nunread", board.replace('\n', &gap));
                let mut input = text.as_bytes();
                assert_eq!(read_board(&mut input, games).unwrap().layout, clean.layout);
                assert_eq!(input, b"unread");
            }
        }
    }
}
