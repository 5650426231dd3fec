//! `boardbench score`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::Status;
use super::output::to_stdout;
use crate::boards;
use crate::games::Registry;
use crate::games::grid::answer;
use crate::games::grid::referee::Referee;
use crate::model::outcome::Verdict;
use crate::report::json;
use crate::text::Text;
use crate::text::wording;

/// Judge a file of moves; time counts as zero
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench score crystal:1 answer.txt")]
pub struct Args {
    /// A board file, or NAME:SEED
    board: String,

    /// The moves, one a line; - reads stdin
    moves: PathBuf,

    /// Prints the verdict, score and detail as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Judgement {
    verdict: &'static str,
    score: Option<f64>,
    detail: Option<String>,
}

pub fn run(args: &Args, games: &Registry) -> Result<Status> {
    let mut referee = Referee::new(&games.grid(&boards::find_one(&args.board, games)?)?)?;
    let played = answer::play_file(&mut referee, &Text::read(&args.moves, answer::MAX_FILE)?);
    let result = played.and_then(|()| referee.score(Duration::ZERO).transpose());
    let moves = wording::count(referee.move_count(), "move");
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
