//! `boardbench score`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use boardbench_sandbox::interrupt;
use serde::Serialize;

use super::Status;
use super::options::GameFlags;
use super::output::to_stdout;
use boardbench_games::Registry;
use boardbench_games::boards;
use boardbench_games::grid::answer;
use boardbench_games::grid::referee::Referee;
use boardbench_model::board::Board;
use boardbench_model::outcome::{Failure, Verdict};
use boardbench_model::text::{self, Text, wording};
use boardbench_model::transcript::{MAX_ANSWER, count_lines};
use boardbench_report::json;

/// Judge an answer in a file; time counts as zero
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench score crystal:1 answer.txt")]
pub struct Args {
    /// A board file, or NAME:SEED
    board: String,

    /// The answer, or a built-in game's moves, one a line; - reads stdin
    moves: PathBuf,

    /// Prints the verdict, score and detail as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    found: GameFlags,
}

#[derive(Serialize)]
struct Judgement {
    verdict: &'static str,
    score: Option<f64>,
    detail: Option<String>,
    cause: Option<String>,
}

/// What a game makes of an answer in a file.
pub struct Judged {
    /// There is no score if the game has not ended.
    pub result: Result<Option<f64>, Failure>,
    pub move_count: usize,
    /// The answer's bytes, as a play's transcript holds them.
    pub answer: Vec<u8>,
}

/// `None` if the user interrupts.
pub fn judge(board: &Board, file: &Path, games: &Registry) -> Result<Option<Judged>> {
    if let Some(game) = games.find(&board.id.game.name)?.programs() {
        let answer = text::read_bytes(file, MAX_ANSWER as u64)?;
        let ruling = game.rule(board, &answer, &interrupt::requested)?;
        return Ok(ruling.map(|ruling| Judged {
            result: ruling.map(Some),
            move_count: count_lines(&answer),
            answer,
        }));
    }
    let mut referee = Referee::new(&games.grid(board)?)?;
    let played = answer::play_file(&mut referee, &Text::read(file, answer::MAX_FILE)?);
    Ok(Some(Judged {
        result: played.and_then(|()| referee.score(Duration::ZERO).transpose()),
        move_count: referee.move_count(),
        answer: referee.into_moves().into(),
    }))
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.found.games()?;
    interrupt::watch();
    let board = boards::find_one(&args.board, games)?;
    let Some(Judged {
        result, move_count, ..
    }) = judge(&board, &args.moves, games)?
    else {
        return Ok(Status::Done);
    };
    let moves = wording::count(move_count, board.id.game.answer_unit());
    let cause = result.as_ref().err().map(|failure| failure.cause.name());
    let (verdict, score, detail) = match result {
        Ok(Some(score)) => (Verdict::Ok.name(), Some(score), None),
        Ok(None) => (
            "unfinished",
            None,
            Some(format!("the game has not ended after {moves}")),
        ),
        Err(failure) => (failure.verdict.name(), None, Some(failure.to_string())),
    };
    to_stdout(|out| {
        if args.json {
            return json::write_line(
                &Judgement {
                    verdict,
                    score,
                    detail,
                    cause,
                },
                out,
            );
        }
        let words = detail.or(score.map(|score| format!("score {score} in {moves}")));
        Ok(writeln!(
            out,
            "{verdict}: {}",
            wording::plain(&words.unwrap_or_default())
        )?)
    })?;
    Ok(Status::fault_if(score.is_none()))
}
