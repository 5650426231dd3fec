//! `boardbench score`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use boardbench_sandbox::interrupt;
use serde::Serialize;

use super::Status;
use super::options::GameFlags;
use super::output::to_stdout;
use crate::boards;
use crate::games::grid::answer;
use crate::games::grid::referee::Referee;
use crate::model::outcome::Verdict;
use crate::model::transcript::MAX_ANSWER;
use crate::report::json;
use crate::text::{self, Text, wording};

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
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.found.games()?;
    interrupt::watch();
    let board = boards::find_one(&args.board, games)?;
    let (result, move_count) = match games.find(&board.id.game.name)?.programs() {
        Some(game) => {
            let answer = text::read_bytes(&args.moves, MAX_ANSWER as u64)?;
            let Some(ruling) = game.rule(&board, &answer, &interrupt::requested)? else {
                return Ok(Status::Done);
            };
            (
                ruling.map(Some),
                String::from_utf8_lossy(&answer).lines().count(),
            )
        }
        None => {
            let mut referee = Referee::new(&games.grid(&board)?)?;
            let played =
                answer::play_file(&mut referee, &Text::read(&args.moves, answer::MAX_FILE)?);
            (
                played.and_then(|()| referee.score(Duration::ZERO).transpose()),
                referee.move_count(),
            )
        }
    };
    let moves = wording::count(move_count, "move");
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
